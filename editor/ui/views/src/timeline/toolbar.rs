//! Above the timeline: the transport, what is on show, and the tools.

use egui::{Align, Layout, Rect, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Outcome, Pressing, Preview};
use gasworks_analysis::report::expecting::{of_metric, of_totals};
use gasworks_analysis::report::{Category, counted, number};
use gasworks_core::authoring::*;
use intents::playback::{Control, SPEEDS, Selection};
use intents::{Command, Panel, View};
use widgets::theme::{self, ROW};

use crate::fight::expecting;

/// In a narrower toolbar, the tools are icons alone, and the name of what is in front makes way for its totals.
const ROOM_FOR_WORDS: f32 = 1000.0;
/// In a narrower one still, zooming is left to the wheel.
const ROOM_FOR_ZOOM: f32 = 700.0;

/// A tool's button, with its name beside its icon if there is room.
pub fn tool(ui: &mut Ui, glyph: &str, name: &str, is_roomy: bool) -> egui::Response {
    if is_roomy {
        return widgets::quiet_button(ui, glyph, name);
    }
    widgets::icon_button(ui, glyph, name)
}

fn button(ui: &mut Ui, view: &View, command: Command, icon: &str) {
    let keys = command.keys(ui.ctx()).map(|keys| format!(" ({keys})")).unwrap_or_default();
    let response =
        ui.add_enabled_ui(view.is_enabled(command), |ui| widgets::glyph_button(ui, icon, view.palette.text)).inner;
    if widgets::named(response, &command.label()).on_hover_text(command.label() + &keys).clicked() {
        view.run(command);
    }
}

pub fn show(ui: &mut Ui, view: &View, preview: &Preview) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let is_roomy = ui.available_width() >= ROOM_FOR_WORDS;
        tools(ui, view, preview, is_roomy);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            transport(ui, view);
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.add_space(8.0);
            subject(ui, view, preview, is_roomy);
            totals(ui, view, preview);
        });
    });
}

pub fn transport(ui: &mut Ui, view: &View) {
    button(ui, view, Command::Rewind, icon::SKIP_BACK);
    button(ui, view, Command::PreviousEvent, icon::CARET_LEFT);
    button(ui, view, Command::Play, if view.playback.is_playing { icon::PAUSE } else { icon::PLAY });
    button(ui, view, Command::NextEvent, icon::CARET_RIGHT);
    let speed =
        ui.add(egui::Button::new(RichText::new(format!("{}×", view.playback.speed)).weak()).frame_when_inactive(false));
    widgets::menu(&widgets::named(speed, "Speed").on_hover_text("How fast it plays"), |ui| {
        for speed in SPEEDS
            .into_iter()
            .filter(|speed| ui.selectable_label(*speed == view.playback.speed, format!("{speed}×")).clicked())
        {
            view.control(Control::Speed(speed));
        }
    });
}

fn subject(ui: &mut Ui, view: &View, preview: &Preview, is_roomy: bool) {
    let is_pinned = view.playback.pinned.is_some();
    if is_roomy || view.active != Some(&preview.subject) {
        let (icon, color) = view.palette.kind(preview.subject.kind);
        let icon = if preview.playtest.is_some() { crate::playtest::ICON } else { icon };
        ui.label(RichText::new(icon).color(color));
        widgets::strong(ui, &widgets::shortened(preview.subject.name.as_str(), 32));
    }
    let pin = egui::Button::selectable(
        is_pinned,
        if is_pinned && is_roomy { format!("{} Pinned", icon::PUSH_PIN) } else { icon::PUSH_PIN.to_owned() },
    );
    if widgets::named(ui.add(pin), &Command::Pin.label())
        .on_hover_text("While it is pinned, it stays here and runs again whatever you edit")
        .clicked()
    {
        view.run(Command::Pin);
    }
    if let Some(variation) = &view.playback.variation {
        let chip = widgets::chip(
            ui,
            &widgets::shortened(&variation.words(), (ui.available_width() / 12.0).clamp(8.0, 56.0) as usize),
            view.palette.accent,
        );
        chip.response.on_hover_text(format!(
            "One fight from the Balance panel: {}. The project is not changed.",
            variation.words()
        ));
        chip.is_removed.then(|| view.control(Control::Unvary));
    }
}

/// How a quick preview was run, as fully as can be and then more briefly.
fn setup_words(view: &View, preview: &Preview) -> Vec<String> {
    let (Some(setup), None) = (&preview.setup, &view.playback.live) else { return Vec::new() };
    let times = match (preview.subject.kind, setup.pressing) {
        (Kind::Ability, Pressing::Once) => ", once".to_owned(),
        (Kind::Ability, Pressing::Held) => format!(", held for {} s", number(setup.hold)),
        _ if setup.applications > 1 => format!(", ×{} every {} s", setup.applications, number(setup.gap)),
        _ => String::new(),
    };
    let mut levels = number(setup.cast.level);
    if let Some(other) = setup.other_level.filter(|_| setup.applications > 1 && preview.subject.kind != Kind::Ability) {
        levels += &format!(" and {}", number(other));
    }
    if let Some(ranks) = preview.outcome.as_ref().ok().and_then(|outcome| outcome.ranks) {
        levels += &format!(" of {ranks}");
    }
    let later = setup.later_words().map(|words| format!(", {}", widgets::shortened(&words, 48))).unwrap_or_default();
    vec![format!("level {levels}{times}{later}"), format!("level {levels}{times}"), format!("level {levels}")]
}

/// As many of them as fit whole. How the preview was run takes the room that they leave.
fn totals(ui: &mut Ui, view: &View, preview: &Preview) {
    let all = match &preview.outcome {
        Ok(_) if view.playback.live.is_some() => return,
        Ok(outcome) => outcome.totals.clone(),
        Err(errors) => vec![format!("Cannot run: {}", counted(errors.len(), "error"))],
    };
    let (room, font, whole) = (ui.available_width() - 6.0, theme::strong(theme::TEXT), all.join(",  "));
    let width =
        |text: &str| ui.painter().layout_no_wrap(text.into(), font.clone(), egui::Color32::PLACEHOLDER).size().x;
    let mut shorter = (1..all.len()).rev().map(|count| format!("{} …", all[..count].join(",  ")));
    let shown = match width(&whole) <= room {
        true => whole.clone(),
        false => {
            shorter.find(|text| width(text) <= room).unwrap_or_else(|| widgets::elided(ui, &whole, &font, room).into())
        }
    };
    let (setups, left) = (setup_words(view, preview), room - width(&shown) - 6.0);
    if let Some(words) = setups.iter().find(|words| widgets::text_width(ui, words) <= left) {
        let label = widgets::subdued(ui, words).on_hover_text(&setups[0]);
        ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(&*setups[0]));
    }
    let label = ui.add(egui::Label::new(RichText::new(shown).font(font)).extend().sense(egui::Sense::click()));
    ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(&*whole));
    let Ok(outcome) = &preview.outcome else { return };
    if preview.playtest.is_some() {
        if label.on_hover_text(format!("{whole}.\nClick for the comparison.")).clicked() {
            view.run(Command::Stage);
            view.control(Control::Select(preview.subject.clone(), Selection::Nothing));
            view.run(Command::Show(Panel::Details));
        }
        return;
    }
    let lines = setups.first().into_iter().chain(&all).map(String::as_str).chain(["Click to expect one of these."]);
    let label = label.on_hover_ui(|ui| _ = ui.label(lines.collect::<Vec<_>>().join("\n")));
    widgets::menu(&label, |ui| expectable_totals(ui, view, preview, outcome));
    if label.secondary_clicked() {
        egui::Popup::open_id(ui.ctx(), egui::Popup::default_response_id(&label));
        ui.ctx().request_repaint();
    }
}

fn expectable_totals(ui: &mut Ui, view: &View, preview: &Preview, outcome: &Outcome) {
    const MOST_OFFERED: usize = 20;
    let (recording, mut offers) = (&outcome.recording, Vec::new());
    if preview.setup.is_some() {
        offers = of_totals(recording, &preview.subject, &outcome.timeline);
    }
    for (metric, name) in outcome.scenario.metrics.names().enumerate() {
        offers.extend(of_metric(recording, metric).map(|expected| (name.to_string(), expected)));
    }
    if offers.is_empty() {
        ui.weak("There is no total to expect. A scenario's totals are its metrics.");
    }
    for (title, expected) in offers.into_iter().take(MOST_OFFERED) {
        expecting::item(ui, view, &format!("{}: {title}", expecting::LABEL), Some(expected));
    }
}

/// Laid out from the right.
fn tools(ui: &mut Ui, view: &View, preview: &Preview, is_roomy: bool) {
    let is_tight = ui.available_width() < ROOM_FOR_ZOOM;
    if !is_tight || view.is_enabled(Command::WholeRun) {
        button(ui, view, Command::WholeRun, icon::ARROWS_HORIZONTAL);
    }
    if !is_tight {
        button(ui, view, Command::Closer, icon::MAGNIFYING_GLASS_PLUS);
        button(ui, view, Command::Wider, icon::MAGNIFYING_GLASS_MINUS);
        super::PICTURE.button(ui);
    }
    let is_searched = !view.playback.lanes.search.is_empty();
    let filter = if is_searched {
        widgets::quiet_button(ui, icon::FUNNEL, "Filtered")
    } else {
        tool(ui, icon::FUNNEL, "Filter", is_roomy)
    };
    widgets::stays_open(&filter, |ui| {
        let categories = [
            Category::Values,
            Category::Abilities,
            Category::Effects,
            Category::Tags,
            Category::Cues,
            Category::Actors,
            Category::Refusals,
        ];
        let edited = ui.vertical(|ui| crate::log::filter(ui, &view.playback.lanes, "Search rows", &categories)).inner;
        if let Some(filter) = edited {
            view.control(Control::FilterLanes(filter));
        }
    });
    let Ok(outcome) = &preview.outcome else { return };
    button(ui, view, Command::Stage, icon::MAP_TRIFOLD);
    if !outcome.turns.is_empty() {
        let turns = egui::Button::selectable(view.playback.counts_turns, RichText::new("Turns").weak());
        if widgets::named(ui.add(turns), "Turns").on_hover_text("Count turns along the axis, or seconds").clicked() {
            view.run(Command::CountTurns);
        }
    }
    // The rest need a scenario to add to.
    if preview.playtest.is_some() {
        return;
    }
    super::network::button(ui, view, outcome);
    let plot = tool(ui, icon::FUNCTION, "Plot", is_roomy).on_hover_text("Draw any formula over time");
    widgets::stays_open(&plot, |ui| {
        if let Some(formula) = forms::scenario::ask_for_formula(ui, view, &outcome.scenario, plot.clicked()) {
            view.control(Control::Plots(view.playback.plots.iter().cloned().chain([formula]).collect()));
            ui.close();
        }
    });
    if view.playback.live.is_some() {
        return;
    }
    if outcome.recording.run.is_random && view.is_enabled(Command::Bands) {
        let word = if is_roomy { "  Spread" } else { "" };
        let text = RichText::new(format!("{}{word}", icon::DICE_FIVE)).weak();
        let spread = egui::Button::selectable(view.playback.shows_bands, text);
        let spread = widgets::named(ui.add(spread), "Spread")
            .on_hover_text("Spread: shade where each curve is in 9 runs of 10, from 5% to 95%");
        spread.clicked().then(|| view.run(Command::Bands));
    }
    super::live::button(ui, view, outcome, is_roomy);
    if view.is_enabled(Command::SaveAsScenario) {
        button(ui, view, Command::SaveAsScenario, icon::FILM_SLATE);
    }
}

pub fn ghost_legend(ui: &Ui, view: &View, room: Rect, ghost: Option<super::plots::Ghost>) {
    if let Some(ghost) = ghost {
        let (left, color) = (room.left_center(), view.palette.label);
        ui.painter().extend(egui::Shape::dashed_line(&[left, left + vec2(22.0, 0.0)], (1.5, color), 5.0, 3.0));
        widgets::paint_line(ui, left + vec2(28.0, 0.0), room.width() - 40.0, ghost.words(), theme::small(), color);
    }
}
