//! Above the timeline: the transport, what is on show, and the tools.

use egui::{Align, Layout, Rect, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Pressing, Preview};
use gasworks_analysis::report::{Category, counted, number};
use gasworks_core::authoring::*;
use intents::playback::{Control, SPEEDS};
use intents::{Command, View};
use widgets::theme::{self, ROW};

const ROOM_FOR_LATER: f32 = 560.0;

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
        tools(ui, view, preview);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            transport(ui, view);
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.add_space(8.0);
            subject(ui, view, preview);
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

fn subject(ui: &mut Ui, view: &View, preview: &Preview) {
    let (icon, color) = view.palette.kind(preview.subject.kind);
    ui.label(RichText::new(icon).color(color));
    widgets::strong(ui, &widgets::shortened(preview.subject.name.as_str(), 32));
    let is_pinned = view.playback.pinned.is_some();
    let pin = egui::Button::selectable(
        is_pinned,
        if is_pinned { format!("{} Pinned", icon::PUSH_PIN) } else { icon::PUSH_PIN.to_owned() },
    );
    if widgets::named(ui.add(pin), &Command::Pin.label())
        .on_hover_text("While it is pinned, it stays here and runs again whatever you edit")
        .clicked()
    {
        view.run(Command::Pin);
    }
    if let Some(variation) = &view.playback.variation {
        let chip = widgets::chip(ui, &widgets::shortened(&variation.words(), 56), view.palette.accent);
        chip.response.on_hover_text(format!(
            "One fight from the Balance panel: {}. The project is not changed.",
            variation.words()
        ));
        chip.is_removed.then(|| view.control(Control::Unvary));
    }
    if let Some(setup) = preview.setup.as_ref().filter(|_| view.playback.live.is_none()) {
        let times = match (preview.subject.kind, setup.pressing) {
            (Kind::Ability, Pressing::Once) => ", once".to_owned(),
            (Kind::Ability, Pressing::Held) => format!(", held for {} s", number(setup.hold)),
            _ if setup.applications > 1 => format!(", ×{} every {} s", setup.applications, number(setup.gap)),
            _ => String::new(),
        };
        let mut levels = number(setup.cast.level);
        if let Some(other) =
            setup.other_level.filter(|_| setup.applications > 1 && preview.subject.kind != Kind::Ability)
        {
            levels += &format!(" and {}", number(other));
        }
        if let Some(ranks) = preview.outcome.as_ref().ok().and_then(|outcome| outcome.ranks) {
            levels += &format!(" of {ranks}");
        }
        // It gives way to the totals in a narrow panel.
        let later = setup.later_words().filter(|_| ui.available_width() > ROOM_FOR_LATER);
        let later = later.map(|words| format!(", {}", widgets::shortened(&words, 48))).unwrap_or_default();
        widgets::subdued(ui, format!("level {levels}{times}{later}"));
    }
    let totals = match &preview.outcome {
        Ok(_) if view.playback.live.is_some() => String::new(),
        Ok(outcome) => outcome.totals.join(",  "),
        Err(errors) => format!("Cannot run: {}", counted(errors.len(), "error")),
    };
    ui.add(egui::Label::new(RichText::new(totals).font(theme::strong(theme::TEXT))).truncate());
}

/// Laid out from the right.
fn tools(ui: &mut Ui, view: &View, preview: &Preview) {
    button(ui, view, Command::WholeRun, icon::ARROWS_HORIZONTAL);
    button(ui, view, Command::Closer, icon::MAGNIFYING_GLASS_PLUS);
    button(ui, view, Command::Wider, icon::MAGNIFYING_GLASS_MINUS);
    let is_searched = !view.playback.lanes.search.is_empty();
    let filter = widgets::quiet_button(ui, icon::FUNNEL, if is_searched { "Filtered" } else { "Filter" });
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
    super::network::button(ui, view, outcome);
    let plot = widgets::quiet_button(ui, icon::FUNCTION, "Plot").on_hover_text("Draw any formula over time");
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
        let spread = egui::Button::selectable(
            view.playback.shows_bands,
            (RichText::new(icon::DICE_FIVE).weak(), RichText::new("Spread").weak()),
        );
        let spread = widgets::named(ui.add(spread), "Spread")
            .on_hover_text("Shade where each curve is in 9 runs of 10, from 5% to 95%");
        spread.clicked().then(|| view.run(Command::Bands));
    }
    super::live::button(ui, view, outcome);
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
