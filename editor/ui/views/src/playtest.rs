//! Details of a playtest: what would have changed, or under that answer the asset of the selected actor.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::playtest::{Comparison, Difference, Figure};
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{Topic, number, rounded};
use gasworks_core::authoring::*;
use intents::playback::{Control, Selection};
use intents::{Command, Panel, View};
use widgets::table::{Cell, Column, Table};
use widgets::theme::{self, GAP};

pub const ICON: &str = icon::RECORD;
const NARROWEST_NUMBER: f32 = 60.0;

pub fn details(ui: &mut Ui, view: &View, id: &AssetId) {
    let Some(file) = view.playtest().filter(|file| file.id == *id) else {
        let advice = "What would have changed appears here once it is in the preview.";
        return widgets::empty_state(ui, ICON, "Not replayed yet", advice, |_| {});
    };
    let Some((outcome, comparison)) = view.outcome().and_then(|outcome| Some((outcome, outcome.comparison.as_ref()?)))
    else {
        let advice = "A playtest is replayed on all of the project's assets, so any error in them stops it.";
        return widgets::empty_state(ui, icon::WARNING, "It does not run", advice, |ui| {
            if ui.button("Show the problems").clicked() {
                view.run(Command::Show(Panel::Problems));
            }
        });
    };
    if let Some(asset) = crate::fight::selected_summon(view, id) {
        widgets::padded(ui, |ui| {
            answer(ui, comparison);
            if widgets::quiet_button(ui, icon::ARROW_LEFT, "Back to the comparison").clicked() {
                view.control(Control::Select(id.clone(), Selection::Nothing));
            }
        });
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top(), (1.0, view.palette.line));
        return forms::scenario::details::summon(ui, view, asset);
    }
    widgets::scrolling(ui, |ui| {
        widgets::padded(ui, |ui| {
            answer(ui, comparison);
            let [start, end] = [file.playtest.start, file.playtest.end].map(|time| rounded(time.seconds()));
            ui.weak(format!("The game's inputs from {start} to {end} s, replayed on the assets as they are now."))
                .on_hover_text(file.path.display().to_string());
            if let Some(time) = comparison.parts_at
                && ui.link(format!("The runs part at {} s.", rounded(time))).on_hover_text("Go there").clicked()
            {
                view.control(Control::Seek(time));
            }
            for note in &comparison.notes {
                widgets::note(ui, view.palette.severity(Severity::Warning), note);
            }
            if comparison.differences.is_empty() && comparison.parts_at.is_none() {
                ui.add_space(GAP);
                ui.weak("Edit an asset, and the same keys are pressed again at the same times, so a shorter cooldown adds no cast. Pin the timeline to keep it in sight meanwhile.");
            }
        });
        if !comparison.differences.is_empty() {
            let margin = egui::Margin::symmetric(4, 0);
            egui::Frame::NONE.inner_margin(margin).show(ui, |ui| table(ui, view, outcome, comparison));
        }
    });
}

fn answer(ui: &mut Ui, comparison: &Comparison) {
    let text = egui::RichText::new(format!("{}.", comparison.answer)).font(theme::strong(theme::TEXT));
    ui.add(egui::Label::new(text).wrap());
}

enum Line<'a> {
    Actor(&'a Name),
    Figure(&'a Difference),
}

fn table(ui: &mut Ui, view: &View, outcome: &Outcome, comparison: &Comparison) {
    let mut lines = Vec::new();
    for group in comparison.differences.chunk_by(|one, next| one.actor == next.actor) {
        lines.push(Line::Actor(&group[0].actor));
        lines.extend(group.iter().map(Line::Figure));
    }
    // Fitted columns would push the change out of a side panel.
    let width = (ui.available_width() / 5.0).clamp(NARROWEST_NUMBER, 2.0 * NARROWEST_NUMBER).floor();
    let columns = [
        Column::text("Result").width((ui.available_width() - 3.0 * width - 8.0).max(width).floor()),
        Column::number("Played").width(width),
        Column::number("Now").width(width),
        Column::number("Change").width(width + 8.0),
        // A copy leaves the titles out.
        Column::text("Actor").hidden(),
    ];
    let cell = |row: usize, column: usize| match (&lines[row], column) {
        (Line::Actor(actor), 0) => Cell::title(actor.as_str()),
        (Line::Actor(_), _) => Cell::text(""),
        // The unit stands here, since a side panel's column has no room for it beside four digits.
        (Line::Figure(row), 0) if row.figure.is_time() => Cell::text(format!("{}, s", row.figure.title())),
        (Line::Figure(row), 0) => Cell::text(row.figure.title()).help(row.figure.title()),
        (Line::Figure(row), 1..=3) => {
            let [brief, full] = [rounded, number].map(|digits| row.words(digits)[column - 1].clone());
            match [row.played, row.now, row.change()][column - 1] {
                Some(value) => Cell::number(value, brief.trim_end_matches(" s")).help(full),
                None => Cell::text(brief),
            }
        }
        (Line::Figure(row), _) => Cell::text(row.actor.as_str()),
    };
    let shown = Table::new("changes", columns, lines.len(), cell).show(ui);
    if let Some(Line::Figure(row)) = shown.followed().map(|row| &lines[row]) {
        look_into(view, outcome, row);
    }
}

/// Asks Why of a final value, and goes to the time of a defeat.
fn look_into(view: &View, outcome: &Outcome, row: &Difference) {
    match &row.figure {
        Figure::Value(attribute) if outcome.recording.actor_called(&row.actor).is_some() => {
            view.ask_about_topic(&row.actor, Topic::Attribute(attribute.clone()), Some(outcome.timeline.end));
        }
        figure if let Some(time) = row.now.or(row.played).filter(|_| figure.is_time()) => {
            view.control(Control::Seek(time));
        }
        _ => {}
    }
}
