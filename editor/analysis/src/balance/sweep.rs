//! A batch for each value of up to three things that are varied.

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::*;
use crate::report::{counted, number, tidy};

const MOST_VALUES: usize = 10_000;
pub const MOST_AXES: usize = 3;

/// Reads `a..b`, `a..b:step` or `a,b,c`. A range takes in both its ends, and steps by 1 unless it says otherwise.
pub fn values(text: &str) -> Result<Vec<f64>, String> {
    let read = |word: &str| {
        let value = word.trim().replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite());
        value.ok_or_else(|| format!("`{}` is not a number; write values as 1..18, 0..1:0.25 or 10,20,50", word.trim()))
    };
    let Some((from, rest)) = text.split_once("..") else {
        return text.trim().trim_end_matches(',').split(',').map(read).collect();
    };
    let (until, step) = rest.trim_start_matches('=').split_once(':').unwrap_or((rest.trim_start_matches('='), "1"));
    let (from, until, step) = (read(from)?, read(until)?, read(step)?.abs());
    let steps = ((until - from).abs() / step + 1e-9).floor();
    if step == 0.0 {
        return Err("a step of 0 gets nowhere".into());
    } else if steps >= MOST_VALUES as f64 {
        return Err(format!("`{}` is over the limit of 10,000 values", text.trim()));
    } else if steps == 0.0 && from != until {
        return Err(format!(
            "`{}` has only one value; give a smaller step, such as {from}..{until}:{}",
            text.trim(),
            number((until - from).abs() / 10.0)
        ));
    }
    Ok((0..=steps as u32).map(|index| tidy(from + f64::from(index) * step.copysign(until - from))).collect())
}

/// Its lower end first, whichever way it is written.
pub fn target_of(sweep: &Sweep) -> Option<(f64, f64)> {
    sweep.target.map(|(one, other)| (one.0.min(other.0), one.0.max(other.0)))
}

/// Each value that one thing takes.
fn settings(bundle: &Bundle, scenario: &Scenario, vary: &Vary) -> Result<Vec<Setting>, Stopped> {
    let values = |text: &str| values(text).map_err(Stopped::Refused);
    match vary {
        Vary::Parameter { name, values: text } => {
            let name = lookup::key("parameter", name, &scenario.parameters)?;
            Ok(values(text)?.into_iter().map(|value| Setting::Parameter(name.clone(), value)).collect())
        }
        Vary::Field { asset, field, values: text } => {
            let knob = Knob::find(bundle, asset, field).map_err(Stopped::Refused)?;
            Ok(values(text)?.into_iter().map(|value| Setting::Number(knob.clone(), value)).collect())
        }
        Vary::Role { actors, .. } if actors.is_empty() => {
            Err(Stopped::Refused("choose the actors that fill the role".into()))
        }
        Vary::Role { name, actors } => {
            let role = lookup::key("role", name, &scenario.actors)?;
            actors
                .iter()
                .map(|it| Ok(Setting::Role(role.clone(), lookup::asset(bundle, Kind::Actor, it)?.into())))
                .collect()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// None to three.
    pub axes: Vec<Vec<Setting>>,
    pub metrics: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub tally: Tally,
    pub faults: Vec<BatchFault>,
    /// For each metric.
    pub readings: Vec<Reading>,
    /// For each metric with a value, the seed of the run nearest its median.
    pub typical_seeds: Vec<Option<u64>>,
    pub order_effects: Vec<OrderEffect>,
}

impl Cell {
    fn of(batch: Batch, order_effects: Vec<OrderEffect>) -> Self {
        let read = |metric: usize| {
            let series = batch.series(metric);
            let reading = series.reading();
            let typical = reading.ok().and_then(|summary| series.nearest(summary.p50));
            (reading, typical.map(|place| batch.trials[place].seed))
        };
        let (readings, typical_seeds) = (0..batch.metrics.len()).map(read).unzip();
        Self { tally: batch.tally(), faults: batch.faults, readings, typical_seeds, order_effects }
    }

    /// Whether a fault has failed one of its runs (K6).
    pub fn has_failed(&self) -> bool {
        BatchFault::any_fails(&self.faults)
    }

    pub fn is_decided_by_order(&self, metric: usize) -> bool {
        self.order_effects.iter().any(|effect| effect.place == metric)
    }

    /// Where it stands to a target, and what went wrong in its runs.
    pub fn notes(&self, metric: usize, target: Option<(f64, f64)>) -> Vec<String> {
        let (Tally { runs, finished, faulted, .. }, mut notes) = (self.tally, Vec::new());
        if let Some(aim) = target.and_then(|target| self.aim(metric, target)) {
            notes.push(format!("{} the target", <&str>::from(aim)));
        }
        if (1..runs).contains(&finished) {
            notes.push(format!("{} of {} did not finish", runs - finished, counted(runs, "run")));
        }
        if faulted > 0 {
            notes.push(format!("{faulted} of {} had a fault", counted(runs, "run")));
        }
        if self.is_decided_by_order(metric) {
            notes.push("decided by the order of the actors".into());
        }
        notes
    }

    /// `None` if that would rest on a run that failed, or on one that did not finish.
    pub fn aim(&self, metric: usize, target: (f64, f64)) -> Option<Aim> {
        if self.has_failed() { None } else { Aim::of(&self.readings[metric], target) }
    }
}

impl Grid {
    pub fn new(bundle: &Bundle, scenario: &Name, vary: &[Vary], seeds: Seeds) -> Result<Self, Stopped> {
        let scenario = lookup::scenario(bundle, scenario)?;
        if vary.len() > MOST_AXES {
            return Err(Stopped::Refused("a sweep varies at most three things".into()));
        }
        let axes = vary.iter().map(|vary| settings(bundle, scenario, vary)).collect::<Result<_, _>>()?;
        let grid = Self { axes, metrics: scenario.metrics.names().cloned().collect() };
        let names: Vec<String> = grid.axes.iter().map(|axis| axis[0].name()).collect();
        let refusal = match (0..names.len()).find(|axis| names[..*axis].contains(&names[*axis])) {
            Some(axis) => format!("`{}` is varied twice", names[axis]),
            None if (grid.cells() as u64).saturating_mul(seeds.runs.into()) > MOST_RUNS => {
                format!("{} cells of {} runs are over the limit of 10 million runs", grid.cells(), seeds.runs)
            }
            None => return Ok(grid),
        };
        Err(Stopped::Refused(refusal))
    }

    /// The place of the one that a saved sweep is about.
    pub fn metric_of(&self, sweep: &Sweep) -> Option<usize> {
        self.metrics.iter().position(|metric| sweep.metric.as_ref().is_none_or(|wanted| wanted.matches(metric)))
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(Vec::len).product()
    }

    /// The one at these places along the axes. Places beyond the last axis are ignored.
    pub fn cell(&self, places: &[usize]) -> usize {
        self.axes.iter().zip(places).fold(0, |cell, (axis, place)| cell * axis.len() + place)
    }

    /// The last axis changes fastest from one cell to the next.
    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        let stride = |axis: usize| self.axes[axis + 1..].iter().map(Vec::len).product::<usize>();
        self.axes.iter().enumerate().map(|(index, axis)| axis[cell / stride(index) % axis.len()].clone()).collect()
    }

    /// Every cell has the same seeds. `report` is told of each as it is done, in no order.
    pub fn run(
        &self,
        bundle: &Bundle,
        scenario: &Name,
        seeds: Seeds,
        progress: &Progress,
        report: impl Fn(usize, &Cell) + Sync,
    ) -> Result<Vec<Cell>, Stopped> {
        self.each_cell(bundle, scenario, seeds, progress, |bundle, index, batch| {
            let decided = order_effects(bundle, scenario, &self.settings(index), seeds, &batch, progress)?;
            let cell = Cell::of(batch, decided);
            report(index, &cell);
            Ok(cell)
        })
    }

    /// The same for a first look, which does not try the actors in another order.
    pub(super) fn sketch(
        &self,
        bundle: &Bundle,
        scenario: &Name,
        seeds: Seeds,
        progress: &Progress,
        report: impl Fn(usize, &Cell) + Sync,
    ) -> Result<Vec<()>, Stopped> {
        self.each_cell(bundle, scenario, seeds, progress, |_, index, batch| {
            report(index, &Cell::of(batch, Vec::new()));
            Ok(())
        })
    }

    fn each_cell<T: Send>(
        &self,
        bundle: &Bundle,
        scenario: &Name,
        seeds: Seeds,
        progress: &Progress,
        read: impl Fn(&Bundle, usize, Batch) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        progress.expect(self.cells() as u64 * u64::from(seeds.runs));
        let bundle = pared(bundle, scenario, self.axes.iter().flatten().flat_map(Setting::assets));
        let run =
            |index| read(&bundle, index, Batch::run_with(&bundle, scenario, &self.settings(index), seeds, progress)?);
        (0..self.cells()).into_par_iter().map(run).collect()
    }
}
