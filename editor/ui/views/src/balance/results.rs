//! What every page does with its results: says what went wrong, puts them in cells, and opens one fight of them.

use egui::Ui;
use gasworks_analysis::balance::{
    Bound, Figure, Findings, ORDER_ADVICE, OrderEffect, Reading, Setting, Stopped, Variation, reading_words,
};
use gasworks_analysis::report::{rounded, tidy};
use gasworks_core::authoring::{Name, Severity};
use gasworks_project::Problem;
use intents::lab::Desk;
use intents::{Command, Intent, View};
use widgets::table::{Cell, Column, Shown};

use crate::{faults, problems};

/// More rows are too slow to sort in every frame.
pub const MOST_SORTED: usize = 1000;

/// What has been found, under its faults and whatever stopped the work, and faded while it is out of date.
pub fn findings<'a>(ui: &mut Ui, view: &View<'a>) -> Option<&'a Findings> {
    let desk: &'a Desk = &view.lab.desk;
    match &desk.ending {
        Some(Err(Stopped::Errors(errors))) => {
            errors.iter().take(2).for_each(|error| problems::row(ui, view, &Problem::Field(error.clone())))
        }
        Some(Err(Stopped::Refused(reason))) => {
            widgets::note(ui, view.palette.severity(Severity::Error), &forms::problem_text(reason, None));
        }
        Some(Err(Stopped::Crashed(crash))) => {
            widgets::note(ui, view.palette.severity(Severity::Error), &forms::problem_text(&crash.to_string(), None));
            return None;
        }
        _ => {}
    }
    if desk.is_stale && (desk.ending.is_some() || desk.progress().is_some()) {
        ui.multiply_opacity(0.45);
    }
    if let Some(findings) = &desk.findings {
        faults::of_batch(ui, view, &view.lab.plan.scenario, &findings.faults(), faults::MOST_ROWS);
    }
    desk.findings.as_ref()
}

/// Says so if the order of the actors decides the metric.
pub fn note_order<'a>(ui: &mut Ui, view: &View, effects: impl IntoIterator<Item = &'a OrderEffect>, metric: &Name) {
    if let Some(sentence) = OrderEffect::sentence(effects, metric) {
        widgets::note(ui, view.palette.severity(Severity::Warning), &format!("{sentence} {ORDER_ADVICE}"));
    }
}

pub fn watch(view: &View, seed: u64, settings: Vec<Setting>) {
    view.ask(Intent::WatchFight(Variation { scenario: view.lab.plan.scenario.clone(), seed, settings }));
}

/// A table has the keyboard once a fight is picked from it, and Space should still play that fight.
pub fn play_on_space(ui: &Ui, view: &View, table: &Shown) {
    if table.is_listening && view.is_enabled(Command::Play) && widgets::is_pressed(ui, egui::Key::Space) {
        view.run(Command::Play);
    }
}

/// The fight of this scenario that is on the timeline, if it was picked from a chart.
pub fn watched<'a>(view: &View<'a>) -> Option<&'a Variation> {
    view.playback.variation.as_ref().filter(|fight| fight.scenario.matches(&view.lab.plan.scenario))
}

/// One that is only a bound says so in a copy too, or a spreadsheet would take it for the value.
pub fn bounded(Figure { value, bound }: Figure, text: String) -> Cell {
    let copied = (bound != Bound::Exact).then(|| format!("{}{}", bound.sign(), tidy(value)));
    Cell { copied, ..Cell::number(value, text) }
}

pub fn mean_cell(reading: &Reading) -> Cell {
    match reading {
        Ok(summary) => bounded(Figure { value: summary.mean, bound: summary.bound }, summary.to_string()),
        Err(_) => Cell::text(reading_words(reading)),
    }
}

/// A copy has the mean and its interval apart.
pub fn reading_columns() -> impl Iterator<Item = Column> {
    let mut mean = Column::number("Mean ± 95%");
    mean.heading.copied = Some("Mean".into());
    let spread = ["Lowest", "5%", "Median", "95%", "Highest"].map(Column::number);
    [mean, Column::number("± 95%").hidden()].into_iter().chain(spread)
}

pub const READING_COLUMNS: usize = 7;

/// For one of the [`reading_columns`].
pub fn reading_cell(reading: &Reading, column: usize) -> Cell {
    match (reading, column) {
        (_, 0) => mean_cell(reading),
        (Err(_), _) => Cell::default(),
        (Ok(summary), 1) => Cell::number(summary.ci95, ""),
        (Ok(summary), _) => {
            let figure = summary.spread()[column - 2];
            bounded(figure, format!("{}{}", figure.bound.sign(), rounded(figure.value)))
        }
    }
}
