//! The Sweep page: a chart or a heat map of the metric, over the table of its cells.

use egui::{Response, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Aim, Cell, Findings, Grid, Reading, Setting, Summary, settings_words, target_of};
use gasworks_analysis::report::{capitalised, extent, number};
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::Plan;
use widgets::Picture;
use widgets::table::{self, Column, Table};

use super::chart::{Chart, Shape, legend, reading};
use super::results::{
    MOST_SORTED, READING_COLUMNS, note_order, play_on_space, reading_cell, reading_columns, watch, watched,
};
use super::{heat_map, layout, tiles};

pub struct Results<'a> {
    pub grid: &'a Grid,
    pub cells: &'a [Option<(Cell, bool)>],
    pub target: Option<(f64, f64)>,
    pub metric: usize,
    /// The cell whose fight is on the timeline.
    pub watched: Option<usize>,
    first_seed: u64,
}

impl<'a> Results<'a> {
    pub fn of(view: &View<'a>, plan: &Plan, scenario: &Scenario) -> Option<Self> {
        let Some(Findings::Sweep(grid, cells)) = &view.lab.desk.findings else { return None };
        let name = plan.metric(&view.project.bundle)?;
        let cell_of = |settings: &[Setting]| {
            let mut axes = grid.axes.iter().zip(settings);
            axes.try_fold(0, |cell, (axis, setting)| {
                Some(cell * axis.len() + axis.iter().position(|at| at == setting)?)
            })
        };
        let watched = watched(view).filter(|fight| fight.settings.len() == grid.axes.len());
        Some(Self {
            grid,
            cells,
            target: target_of(&plan.sweep),
            metric: grid.metrics.iter().position(|metric| metric == name)?,
            watched: watched.and_then(|fight| cell_of(&fight.settings)),
            first_seed: scenario.seed,
        })
    }

    /// A middling value of the metric.
    pub fn typical(&self) -> Option<f64> {
        let means: Vec<f64> = (0..self.cells.len()).filter_map(|cell| Some(self.summary(cell)?.mean)).collect();
        Some(Summary::of(&means)?.p50)
    }

    pub fn reading(&self, cell: usize) -> Option<Reading> {
        Some(self.cells[cell].as_ref()?.0.readings[self.metric])
    }

    pub fn summary(&self, cell: usize) -> Option<Summary> {
        self.reading(cell)?.ok()
    }

    pub fn aim(&self, cell: usize) -> Option<Aim> {
        self.cells[cell].as_ref()?.0.aim(self.metric, self.target?)
    }

    pub fn words(&self, index: usize) -> String {
        let mut lines = vec![settings_words(&self.grid.settings(index), Setting::name)];
        if let Some((cell, _)) = &self.cells[index] {
            lines.push(reading(self.grid.metrics[self.metric].as_str(), &cell.readings[self.metric]));
            lines.extend(cell.notes(self.metric, None).iter().map(|note| capitalised(note)));
        }
        lines.join("\n")
    }

    /// Its median fight.
    fn watch(&self, view: &View, cell: usize) {
        let typical = self.cells[cell].as_ref().and_then(|(cell, _)| cell.typical_seeds[self.metric]);
        watch(view, typical.unwrap_or(self.first_seed), self.grid.settings(cell));
    }

    pub fn offer(&self, view: &View, response: &Response, cell: usize) {
        response.clone().on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui_at_pointer(|ui| {
            ui.add(egui::Label::new(self.words(cell)).extend());
            widgets::subdued(ui, "Click to watch a typical fight");
        });
        if response.clicked() {
            self.watch(view, cell);
        }
    }
}

pub fn show(ui: &mut Ui, view: &View, plan: &Plan, scenario: &Scenario) {
    if !plan.asks_for_a_sweep() {
        let advice = "Choose a parameter, a role or any number under What varies. \
            Or right-click a number in any asset, and choose “Sweep this”.";
        return widgets::empty_state(ui, icon::GRID_NINE, "Nothing is varied yet", advice, |_| {});
    }
    let Some(results) = super::results::findings(ui, view).and_then(|_| Results::of(view, plan, scenario)) else {
        return;
    };
    let name = &results.grid.metrics[results.metric];
    note_order(ui, view, results.cells.iter().flatten().flat_map(|(cell, _)| &cell.order_effects), name);
    let (title, picture) = match &results.grid.axes[..] {
        [] => return single(ui, view, &results),
        [axis] => (format!("{name} by {}", axis[0].words()), Picture("chart")),
        [across, down, ..] => {
            (format!("{name} by {} across and {} down", across[0].words(), down[0].words()), Picture("heat map"))
        }
    };
    let tallest = if let [_, down] = &results.grid.axes[..] { tiles::tallest(down.len()) } else { f32::INFINITY };
    // Panels need the room more.
    let table_rows = if results.grid.axes.len() > 2 { 2 } else { results.cells.len() };
    let [mut upper, mut lower] = layout::chart_and_table(ui, table_rows, tallest);
    layout::title(&mut upper, picture, &title, &notes(&results), |_| {});
    if let [axis] = &results.grid.axes[..] {
        line(&mut upper, view, &results, axis, scenario, picture);
    } else {
        heat_map::show(&mut upper, view, &results, picture);
    }
    cells(&mut lower, view, &results);
}

fn notes(results: &Results) -> Vec<String> {
    let known = || results.cells.iter().flatten().map(|(cell, _)| cell);
    let is_map = results.grid.axes.len() >= 2;
    let mut notes = vec![match (known().any(|cell| cell.tally.runs > 1), is_map) {
        (false, _) => "no randomness".into(),
        (true, true) => "mean".into(),
        (true, false) => "mean, and 5 to 95%".into(),
    }];
    if let Some((low, high)) = results.target {
        notes.push(format!("target {} to {}{}", number(low), number(high), if is_map { ", outlined" } else { "" }));
    }
    let readings = known().map(|cell| cell.readings[results.metric]);
    notes.extend(legend(readings, known().any(Cell::has_failed), if is_map { "≥" } else { "▲" }));
    if is_map && known().any(|cell| cell.is_decided_by_order(results.metric)) {
        notes.push("* decided by the order".into());
    }
    notes
}

fn cells(ui: &mut Ui, view: &View, results: &Results) {
    let axes = &results.grid.axes;
    let mut columns = Vec::new();
    for axis in axes {
        let (whole, mut column) = (axis[0].words(), Column::text(widgets::shortened(&axis[0].words(), 22)));
        (column.heading.copied, column.heading.help) = (Some(whole.clone()), Some(whole));
        columns.push(column);
    }
    columns.extend(reading_columns().chain([Column::text("Notes").filling()]));
    let cell = |row: usize, column: usize| match (column.checked_sub(axes.len()), &results.cells[row]) {
        (None, _) => {
            let setting = &results.grid.settings(row)[column];
            table::Cell::number(setting.number().unwrap_or(f64::NAN), setting.value())
        }
        (Some(_), None) => table::Cell::default(),
        (Some(READING_COLUMNS), Some((cell, is_whole))) => {
            let mut notes = cell.notes(results.metric, results.target);
            notes.extend((!is_whole).then(|| "a first estimate".to_owned()));
            table::Cell::text(capitalised(&notes.join("; "))).color(view.palette.label)
        }
        (Some(column), Some((cell, _))) => reading_cell(&cell.readings[results.metric], column),
    };
    let table = Table::new("cells", columns, results.cells.len(), cell).marked(results.watched).fill();
    let table = if results.cells.len() <= MOST_SORTED { table.sortable() } else { table };
    let shown = table.show(ui);
    play_on_space(ui, view, &shown);
    if let Some(row) = shown.chosen() {
        results.watch(view, row);
    }
}

/// Of a sweep that varies nothing, and only holds its metric to a target.
fn single(ui: &mut Ui, view: &View, results: &Results) {
    let Some(((low, high), _)) = results.target.zip(results.reading(0)) else { return };
    let verdict = format!("The target is {} to {}. {}", number(low), number(high), Aim::sentence(results.aim(0)));
    let look = match results.aim(0) {
        Some(Aim::Within) => (icon::CHECK_CIRCLE, view.palette.good),
        _ => view.palette.severity(Severity::Warning),
    };
    widgets::note(ui, look, &verdict);
    ui.label(results.words(0).trim_start());
}

fn line(ui: &mut Ui, view: &View, results: &Results, axis: &[Setting], scenario: &Scenario, picture: Picture) {
    let place = |cell: usize| axis[cell].number().unwrap_or(cell as f64);
    let mut known: Vec<usize> = (0..axis.len()).filter(|cell| results.cells[*cell].is_some()).collect();
    known.sort_by(|one, other| place(*one).total_cmp(&place(*other)));
    let now = match &axis[0] {
        Setting::Parameter(name, _) => scenario.parameters.find(name).map(|value| value.0),
        Setting::Number(knob, _) => knob.value(&view.project.bundle),
        _ => None,
    };
    let (response, nearest) = Chart {
        metric: results.grid.metrics[results.metric].as_str(),
        points: known.iter().filter_map(|cell| Some((place(*cell), results.reading(*cell)?))).collect(),
        failed: known
            .iter()
            .filter(|cell| results.cells[**cell].as_ref().is_some_and(|(cell, _)| cell.has_failed()))
            .map(|cell| place(*cell))
            .collect(),
        names: axis[0].number().is_none().then(|| axis.iter().map(Setting::value).collect()),
        span: extent((0..axis.len()).map(place)),
        target: results.target,
        mark: now.map(|now| (now, "now")),
        watched: results.watched.map(place),
        shape: Shape::Line,
    }
    .show(ui);
    picture.menu(&response);
    if let Some(point) = nearest {
        results.offer(view, &response, known[point]);
    }
}
