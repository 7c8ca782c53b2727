//! The Compare page: every scenario's metrics, before and after the edits since a baseline.

use egui::{Id, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{BatchFault, Bound, Change, Comparison, Findings, Judgement};
use gasworks_analysis::report::counted;
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::{Command, Intent, View};
use widgets::Picture;
use widgets::table::{Cell, Column, Table};
use widgets::theme::Palette;

use super::layout;
use super::results::mean_cell;
use super::settings::row;
use crate::faults;

/// What stands under a scenario's name, or that name.
enum Line<'a> {
    Scenario,
    Metric(&'a Change),
    /// The first of these, which also counts the others.
    Faults(&'a [BatchFault]),
    Remark(String),
}

/// The page and its settings share whether what stayed the same is shown.
fn shows_all<R>(ui: &mut Ui, show: impl FnOnce(&mut Ui, &mut bool) -> R) -> R {
    widgets::remembering(ui, Id::new("compares all"), show)
}

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan) {
    row(ui, "Against", |ui| {
        if ui.selectable_label(plan.pinned.is_none(), "The saved project").clicked() {
            plan.pinned = None;
        }
        let words = if plan.pinned.is_some() { "A pinned state" } else { "Pin the present state" };
        let pin = ui.add(egui::Button::selectable(plan.pinned.is_some(), format!("{} {words}", icon::PUSH_PIN)));
        let help = "Compare with the project as it is now, whatever is saved later";
        if widgets::named(pin, "Pin the present state").on_hover_text(help).clicked() {
            view.run(Command::PinBaseline);
        }
    });
    row(ui, "", |ui| _ = shows_all(ui, |ui, shows_all| widgets::checkbox(ui, shows_all, "Show what stayed the same")));
    row(ui, "", |ui| {
        let save = |ui: &mut Ui| widgets::quiet_button(ui, icon::EXPORT, "Save a report…");
        if ui.add_enabled_ui(view.is_enabled(Command::SaveReport), save).inner.clicked() {
            view.run(Command::SaveReport);
        }
    });
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(Findings::Compare(comparisons)) = super::results::findings(ui, view) else { return };
    let lines = lines(comparisons, shows_all(ui, |_, shows_all| *shows_all));
    if lines.is_empty() && view.lab.desk.ending == Some(Ok(())) {
        let title = format!("Nothing has moved in {}", counted(comparisons.len(), "scenario"));
        let advice = "Edit any asset, and what that does shows here.";
        return widgets::empty_state(ui, icon::EQUALS, &title, advice, |_| {});
    }
    let (picture, baseline) = (Picture("comparison"), if view.lab.plan.pinned.is_some() { "pinned" } else { "saved" });
    layout::title(ui, picture, &format!("Since the project was {baseline}"), &["on the same seeds".into()], |_| {});
    let mut columns = vec![Column::text("Metric"), Column::text("Scenario").hidden()];
    columns.extend(["Before", "After", "Change ± 95%", "Share"].map(Column::number));
    columns[4].heading.copied = Some("Change".into());
    columns.push(Column::text("").filling());
    let largest =
        lines.iter().filter_map(|(_, line)| if let Line::Metric(change) = line { share(change) } else { None });
    let largest = largest.fold(0.0, f64::max);
    let cell = |row: usize, column: usize| match (&lines[row], column) {
        ((comparison, Line::Scenario), 0) => Cell { is_link: true, ..Cell::title(comparison.scenario.as_str()) }
            .icon(view.palette.kind(Kind::Scenario))
            .help("Click to watch it"),
        ((_, Line::Faults(_)), 0) => Cell { spans_row: true, ..Cell::field("") },
        ((_, Line::Remark(text)), 0) => {
            Cell { spans_row: true, depth: 1, ..Cell::text(text) }.icon(view.palette.severity(Severity::Warning))
        }
        ((comparison, Line::Metric(_)), 1) => Cell::text(comparison.scenario.as_str()),
        ((_, Line::Metric(change)), _) => metric(view.palette, change, column, largest),
        _ => Cell::default(),
    };
    let shown = Table::new("comparison", columns, lines.len(), cell)
        .fill()
        .menu(|ui, _| picture.item(ui))
        .drawing(|ui, place, rect| {
            if let Some((comparison, Line::Faults(faults))) = place.row.map(|row| &lines[row]) {
                let room = UiBuilder::new().id_salt(place).max_rect(rect.with_min_x(rect.left() + 16.0));
                faults::of_batch(&mut ui.new_child(room), view, &comparison.scenario, faults, 1);
            }
        })
        .show(ui);
    if let Some(row) = shown.chosen() {
        view.ask(Intent::Watch(AssetId::new(Kind::Scenario, lines[row].0.scenario.clone())));
    }
}

fn lines(comparisons: &[Comparison], shows_all: bool) -> Vec<(&Comparison, Line<'_>)> {
    let mut shown = Comparison::worth_telling(comparisons);
    if shows_all {
        shown.extend(
            comparisons.iter().filter(|comparison| !comparison.metrics.is_empty() && comparison.is_uneventful()),
        );
    }
    let mut lines = Vec::new();
    for comparison in shown {
        let mut own = vec![Line::Scenario];
        let metrics = comparison.metrics.iter().filter(|change| shows_all || change.judgement != Judgement::Same);
        own.extend(metrics.map(Line::Metric));
        let (first, others) = comparison.faults()[1].split_at(comparison.faults()[1].len().min(1));
        own.extend([first, others].into_iter().filter(|faults| !faults.is_empty()).map(Line::Faults));
        own.extend(comparison.changes().iter().map(|remark| Line::Remark(widgets::prose(remark))));
        lines.extend(own.into_iter().map(|line| (comparison, line)));
    }
    lines
}

/// How far a metric moved, against what it was. It stops at the whole, so that one leap does not flatten the rest.
fn share(change: &Change) -> Option<f64> {
    let (Judgement::Moved, Some(by), [Some(before), _]) = (change.judgement, change.difference, change.summaries())
    else {
        return None;
    };
    Some((by.mean / before.mean).abs().min(1.0))
}

fn metric(palette: &Palette, change: &Change, column: usize, largest: f64) -> Cell {
    let (ink, way) = match (change.judgement, change.difference) {
        (Judgement::Moved, Some(by)) if by.mean < 0.0 => (palette.hues[5], "▼ lower"),
        (Judgement::Moved, Some(_)) => (palette.hues[1], "▲ higher"),
        _ => (palette.label, ""),
    };
    match column {
        0 => Cell { depth: 1, ..Cell::text(change.metric.as_str()) },
        2 | 3 => [change.before, change.after][column - 2].as_ref().map_or_else(|| Cell::text("none"), mean_cell),
        4 => {
            let exact = change.difference.filter(|by| by.bound == Bound::Exact);
            Cell { number: exact.map(|by| by.mean), ..Cell::text(change.figures().change) }.color(ink)
        }
        5 => Cell::text(change.figures().note).color(ink),
        _ => Cell { bar: share(change).map(|share| (share / largest, ink)), ..Cell::text(way) },
    }
}
