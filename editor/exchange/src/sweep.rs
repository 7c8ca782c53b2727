//! A sweep's results as text, CSV and JSON.

use gasworks_analysis::balance::{
    Aim, BatchFault, Bound, Cell, Grid, ORDER_ADVICE, OrderEffect, Reading, Setting, Summary, Tally, reading_words,
};
use gasworks_analysis::report::{counted, number};
use gasworks_core::authoring::*;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::columns::{aligned, printable};
use super::table::{csv_text, text_cell};

const FIGURES: [&str; 7] = ["mean", "ci95", "min", "p5", "p50", "p95", "max"];

fn figures(Summary { mean, ci95, min, p5, p50, p95, max, .. }: Summary) -> [f64; 7] {
    // Adding zero turns -0 into 0.
    [mean, ci95, min, p5, p50, p95, max].map(|figure| figure + 0.0)
}

/// The names of the figures that are only such a bound on the true ones (K7).
fn bounded(summary: Summary, wanted: Bound) -> Vec<&'static str> {
    let spread = FIGURES[2..].iter().zip(summary.spread().map(|figure| figure.bound));
    let all = [(&FIGURES[0], summary.bound)].into_iter().chain(spread);
    all.filter(|(_, bound)| *bound == wanted).map(|(name, _)| *name).collect()
}

#[derive(Serialize)]
pub(super) struct SummaryJson {
    #[serde(flatten)]
    figures: IndexMap<&'static str, f64>,
    at_least: Vec<&'static str>,
    at_most: Vec<&'static str>,
}

pub(super) fn summary_json(summary: Option<Summary>) -> Option<SummaryJson> {
    summary.map(|summary| SummaryJson {
        figures: FIGURES.into_iter().zip(figures(summary)).collect(),
        at_least: bounded(summary, Bound::AtLeast),
        at_most: bounded(summary, Bound::AtMost),
    })
}

/// How the runs of a batch ended.
#[derive(Serialize)]
pub(super) struct RunsJson {
    #[serde(flatten)]
    tally: Tally,
    faults: Vec<Value>,
}

pub(super) fn faults_json(faults: &[BatchFault]) -> Vec<Value> {
    let fault = |fault: &BatchFault| {
        let mut json = fault.report.json();
        (json["seed"], json["runs"]) = (fault.seed.into(), fault.runs.into());
        json
    };
    faults.iter().map(fault).collect()
}

pub(super) fn runs_json(tally: Tally, faults: &[BatchFault]) -> RunsJson {
    RunsJson { tally, faults: faults_json(faults) }
}

pub struct SweepResults<'a> {
    pub scenario: &'a Name,
    /// Of the first run of each cell.
    pub seed: u64,
    pub grid: &'a Grid,
    pub cells: &'a [Cell],
    /// A metric's index, and the lowest and highest mean that it should have.
    pub target: Option<(usize, f64, f64)>,
}

#[derive(Serialize)]
struct SweepJson<'a> {
    scenario: &'a Name,
    seed: u64,
    cells: Vec<CellJson<'a>>,
}

#[derive(Serialize)]
struct CellJson<'a> {
    values: IndexMap<String, Value>,
    #[serde(flatten)]
    runs: RunsJson,
    metrics: IndexMap<&'a Name, Option<SummaryJson>>,
    /// The metrics that the order of the actors decides.
    decided_by_order: Vec<&'a Name>,
}

fn summaries(cell: &Cell) -> impl Iterator<Item = Option<Summary>> {
    cell.readings.iter().map(|reading| reading.ok())
}

impl SweepResults<'_> {
    fn varied(&self) -> impl Iterator<Item = String> {
        self.grid.settings(0).into_iter().map(|setting| setting.name())
    }

    fn rows(&self) -> impl Iterator<Item = (Vec<Setting>, &Cell)> {
        self.cells.iter().enumerate().map(|(index, cell)| (self.grid.settings(index), cell))
    }

    pub fn csv(&self) -> Result<String, csv::Error> {
        let columns = self.grid.metrics.iter().flat_map(|metric| FIGURES.map(|figure| format!("{metric}_{figure}")));
        let header = self.varied().chain(["runs", "finished"].map(String::from)).chain(columns);
        let bounds = self.grid.metrics.iter().map(|metric| format!("{metric}_at_least"));
        let header = header.chain(["cut_short", "faulted"].map(String::from)).chain(bounds);
        let header = header.map(|name| text_cell(&name).into_owned()).collect();
        let rows = self.rows().map(|(settings, cell)| {
            let values = settings.iter().map(|setting| match setting.number() {
                Some(value) => (value + 0.0).to_string(),
                None => text_cell(&setting.value()).into_owned(),
            });
            let metrics = summaries(cell).flat_map(|summary| {
                summary.map(|summary| figures(summary).map(|figure| figure.to_string())).unwrap_or_default()
            });
            let bounds = summaries(cell)
                .map(|summary| summary.map(|summary| bounded(summary, Bound::AtLeast).join(" ")).unwrap_or_default());
            let Tally { runs, finished, cut_short, faulted } = cell.tally;
            let row = values.chain([runs, finished].map(|count| count.to_string())).chain(metrics);
            row.chain([cut_short, faulted].map(|count| count.to_string())).chain(bounds).collect()
        });
        csv_text([header].into_iter().chain(rows))
    }

    pub fn json(&self) -> impl Serialize {
        let value = |setting: &Setting| setting.number().map_or_else(|| json!(setting.value()), |value| json!(value));
        let cells = self.rows().map(|(settings, cell)| CellJson {
            values: settings.iter().map(|setting| (setting.name(), value(setting))).collect(),
            runs: runs_json(cell.tally, &cell.faults),
            metrics: self.grid.metrics.iter().zip(summaries(cell).map(summary_json)).collect(),
            decided_by_order: cell.order_effects.iter().map(|effect| &effect.metric).collect(),
        });
        SweepJson { scenario: self.scenario, seed: self.seed, cells: cells.collect() }
    }

    pub fn text(&self) -> String {
        let runs = self.cells.iter().map(|cell| cell.tally.runs).max().unwrap_or(0);
        let seeds = match runs as u64 {
            0 | 1 => format!("seed {}", self.seed),
            runs => format!("seeds {} to {}", self.seed, self.seed.wrapping_add(runs - 1)),
        };
        let mut text = format!("{}, {seeds}\n", self.scenario);
        text += &self.only_cell().map_or_else(|| self.grid_text(), |cell| self.batch_text(cell));
        if self.grid.metrics.is_empty() {
            text += "The scenario has no metrics.\n";
        } else if runs > 1 {
            text += "Each mean has its 95% interval.\n";
        }
        if self.cells.iter().flat_map(summaries).flatten().any(|summary| summary.bound != Bound::Exact) {
            text += "A run that did not finish counts with the time at its end, so the true times are longer.\n";
        }
        if let Some((metric, low, high)) = self.target {
            text += &format!("The target for {} is {} to {}.", self.grid.metrics[metric], number(low), number(high));
            if let Some(cell) = self.only_cell() {
                text += &format!(" {}", Aim::sentence(cell.aim(metric, (low, high))));
            }
            text += "\n";
        }
        for remark in self.order_remarks() {
            text += &format!("{}\n", printable(&remark));
        }
        text
    }

    /// A sentence for each metric that the order of the actors decides, and what to do about it.
    pub fn order_remarks(&self) -> Vec<String> {
        let effects = || self.cells.iter().flat_map(|cell| &cell.order_effects);
        let mut remarks: Vec<String> =
            self.grid.metrics.iter().filter_map(|it| OrderEffect::sentence(effects(), it)).collect();
        if !remarks.is_empty() {
            remarks.push(ORDER_ADVICE.into());
        }
        remarks
    }

    /// Of a sweep that varies nothing.
    fn only_cell(&self) -> Option<&Cell> {
        if self.grid.axes.is_empty() { self.cells.first() } else { None }
    }

    /// A row for each metric.
    fn batch_text(&self, cell: &Cell) -> String {
        let row = |(metric, reading): (&Name, &Reading)| {
            let spread = reading.iter().flat_map(Summary::spread).map(|figure| figure.to_string());
            [metric.to_string(), reading_words(reading)].into_iter().chain(spread).collect()
        };
        let mut rows: Vec<Vec<String>> = self.grid.metrics.iter().zip(&cell.readings).map(row).collect();
        if !rows.is_empty() {
            rows.insert(0, ["metric", "mean"].iter().chain(&FIGURES[2..]).map(ToString::to_string).collect());
        }
        let Tally { runs, finished, faulted, .. } = cell.tally;
        let faults = if faulted > 0 { format!(", and {faulted} had a fault") } else { String::new() };
        format!("{}{finished} of {} finished{faults}.\n", aligned("", &rows), counted(runs, "run"))
    }

    /// A row for each cell.
    fn grid_text(&self) -> String {
        let has_faults = self.cells.iter().any(|cell| cell.tally.faulted > 0);
        let mut header: Vec<String> = self.varied().chain(["finished".into()]).collect();
        header.extend(has_faults.then(|| "faulted".into()));
        header.extend(self.grid.metrics.iter().map(Name::to_string));
        header.extend(self.target.map(|_| "target".into()));
        let mut rows = vec![header];
        for (settings, cell) in self.rows() {
            let Tally { runs, finished, faulted, .. } = cell.tally;
            let mut row: Vec<String> = settings.iter().map(Setting::value).collect();
            row.push(format!("{finished}/{runs}"));
            row.extend(has_faults.then(|| format!("{faulted}/{runs}")));
            row.extend(cell.readings.iter().map(reading_words));
            if let Some((metric, low, high)) = self.target {
                row.push(cell.aim(metric, (low, high)).map_or("not known", <&str>::from).into());
            }
            rows.push(row);
        }
        aligned("", &rows)
    }
}
