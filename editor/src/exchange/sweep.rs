//! A sweep's results as text, CSV and JSON.

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::columns::aligned;
use super::table::text_cell;
use crate::balance::{Cell, Grid, Setting, Summary};
use crate::report::{counted, number, rounded};

const FIGURES: [&str; 7] = ["mean", "ci95", "min", "p5", "p50", "p95", "max"];

fn figures(Summary { count: _, mean, ci95, min, p5, p50, p95, max }: Summary) -> [f64; 7] {
    // Adding zero turns -0 into 0.
    [mean, ci95, min, p5, p50, p95, max].map(|figure| figure + 0.0)
}

pub(super) fn summary_json(summary: Option<Summary>) -> Option<IndexMap<&'static str, f64>> {
    summary.map(|summary| FIGURES.into_iter().zip(figures(summary)).collect())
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
    runs: usize,
    finished: usize,
    cut_short: usize,
    metrics: IndexMap<&'a Name, Option<IndexMap<&'static str, f64>>>,
}

fn summaries(cell: &Cell) -> impl Iterator<Item = Option<Summary>> {
    cell.summaries.iter().map(|summary| summary.map(|(summary, _)| summary))
}

impl SweepResults<'_> {
    fn varied(&self) -> impl Iterator<Item = String> {
        self.grid.settings(0).into_iter().map(|setting| setting.name())
    }

    fn rows(&self) -> impl Iterator<Item = (Vec<Setting>, &Cell)> {
        self.cells.iter().enumerate().map(|(index, cell)| (self.grid.settings(index), cell))
    }

    pub fn csv(&self) -> Result<String, csv::Error> {
        let mut table = csv::Writer::from_writer(Vec::new());
        let columns = self.grid.metrics.iter().flat_map(|metric| FIGURES.map(|figure| format!("{metric}_{figure}")));
        let header = self.varied().chain(["runs", "finished"].map(String::from)).chain(columns);
        table.write_record(header.map(|name| text_cell(&name).into_owned()))?;
        for (settings, cell) in self.rows() {
            let values = settings.iter().map(|setting| match setting.number() {
                Some(value) => (value + 0.0).to_string(),
                None => text_cell(&setting.value()).into_owned(),
            });
            let metrics = summaries(cell).flat_map(|summary| {
                summary.map(|summary| figures(summary).map(|figure| figure.to_string())).unwrap_or_default()
            });
            table
                .write_record(values.chain([cell.runs, cell.finished].map(|count| count.to_string())).chain(metrics))?;
        }
        table.flush()?;
        Ok(String::from_utf8_lossy(table.get_ref()).into_owned())
    }

    pub fn json(&self) -> impl Serialize {
        let value = |setting: &Setting| setting.number().map_or_else(|| json!(setting.value()), |value| json!(value));
        let cells = self.rows().map(|(settings, cell)| CellJson {
            values: settings.iter().map(|setting| (setting.name(), value(setting))).collect(),
            runs: cell.runs,
            finished: cell.finished,
            cut_short: cell.cut_short,
            metrics: self.grid.metrics.iter().zip(summaries(cell).map(summary_json)).collect(),
        });
        SweepJson { scenario: self.scenario, seed: self.seed, cells: cells.collect() }
    }

    pub fn text(&self) -> String {
        let runs = self.cells.iter().map(|cell| cell.runs).max().unwrap_or(0);
        let seeds = match runs as u64 {
            0 | 1 => format!("seed {}", self.seed),
            runs => format!("seeds {} to {}", self.seed, self.seed.wrapping_add(runs - 1)),
        };
        let body = match self.cells {
            [cell] if self.grid.axes.is_empty() => self.batch_text(cell),
            _ => self.grid_text(),
        };
        let target = self.target.map(|(metric, low, high)| {
            format!("The target for {} is {} to {}.\n", self.grid.metrics[metric], number(low), number(high))
        });
        let note = match (self.grid.metrics.is_empty(), runs) {
            (true, _) => "The scenario has no metrics.\n",
            (false, 2..) => "Each mean is of the runs that finished, with its 95% interval.\n",
            _ => "",
        };
        format!("{}, {seeds}\n{body}{note}{}", self.scenario, target.unwrap_or_default())
    }

    /// A row for each metric.
    fn batch_text(&self, cell: &Cell) -> String {
        let row = |(metric, summary): (&Name, Option<Summary>)| {
            let summary = summary?;
            let spread = figures(summary).into_iter().skip(2).map(rounded);
            Some([metric.to_string(), summary.to_string()].into_iter().chain(spread).collect())
        };
        let mut rows: Vec<Vec<String>> = self.grid.metrics.iter().zip(summaries(cell)).filter_map(row).collect();
        if !rows.is_empty() {
            rows.insert(0, ["metric", "mean"].iter().chain(&FIGURES[2..]).map(ToString::to_string).collect());
        }
        format!("{}{} of {} finished.\n", aligned("", &rows), cell.finished, counted(cell.runs, "run"))
    }

    /// A row for each cell.
    fn grid_text(&self) -> String {
        let metrics = self.grid.metrics.iter().map(Name::to_string);
        let header =
            self.varied().chain(["finished".into()]).chain(metrics).chain(self.target.map(|_| "target".into()));
        let row = |(settings, cell): (Vec<Setting>, &Cell)| {
            let means = summaries(cell).map(|summary| summary.map_or("did not finish".into(), |mean| mean.to_string()));
            let verdict = self.target.map(|(metric, low, high)| match cell.summaries[metric] {
                None => "",
                Some((Summary { mean, .. }, _)) if mean < low => "below",
                Some((Summary { mean, .. }, _)) if mean > high => "above",
                Some(_) => "within",
            });
            let values = settings.iter().map(Setting::value).chain([format!("{}/{}", cell.finished, cell.runs)]);
            values.chain(means).chain(verdict.map(String::from)).collect()
        };
        aligned("", &[header.collect()].into_iter().chain(self.rows().map(row)).collect::<Vec<_>>())
    }
}
