//! One scenario over many seeds.

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Progress, Stopped, Summary, percentile};
use crate::project::free_name;
use crate::report::{Recording, Timeline};

pub const MOST_RUNS: u64 = 10_000_000;

/// Run i uses seed + i.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seeds {
    /// `None` is the scenario's own.
    pub first: Option<u64>,
    pub runs: u32,
    pub max_work: u64,
}

impl Seeds {
    pub fn new(runs: u32) -> Self {
        Self { first: None, runs, max_work: RunOptions::default().max_work }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub seed: u64,
    pub ending: Ending,
    /// `stop_when` held, if there is one, and it did not reach the limit.
    pub is_finished: bool,
    pub metrics: Box<[f64]>,
    pub expectations: Box<[Verdict]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub metrics: Vec<Name>,
    /// In the order of their seeds. A scenario with no randomness has one.
    pub trials: Vec<Trial>,
}

pub fn compile(bundle: &Bundle, scenario: &Name) -> Result<Simulation, Stopped> {
    let asset = bundle.get(scenario).ok_or_else(|| Stopped::Refused(format!("there is no scenario `{scenario}`")))?;
    Simulation::new(bundle, scenario, asset).map_err(Stopped::Errors)
}

/// What `read` makes of each run, on every core, and the same however many there are.
fn each_run<T: Send>(
    simulation: &Simulation,
    seeds: Seeds,
    plotted: usize,
    progress: &Progress,
    read: impl Fn(Run) -> T + Sync,
) -> Result<Vec<T>, Stopped> {
    let first = seeds.first.unwrap_or(simulation.scenario().seed);
    let run = |index: u32| {
        progress.check()?;
        let run = simulation.run(&RunOptions {
            seed: Some(first.wrapping_add(index.into())),
            max_work: seeds.max_work,
            plotted,
            ..RunOptions::default()
        });
        progress.advance(1);
        Ok(run)
    };
    if u64::from(seeds.runs) > MOST_RUNS {
        return Err(Stopped::Refused("that is over the limit of 10 million runs".into()));
    }
    let leader = run(0)?;
    // Until a draw matters every seed runs alike, so if none does, no other seed can differ.
    let runs = if leader.is_random { seeds.runs } else { 1 };
    progress.advance(seeds.runs.saturating_sub(runs).into());
    let rest: Result<Vec<T>, Stopped> = (1..runs).into_par_iter().map(|index| run(index).map(&read)).collect();
    Ok([read(leader)].into_iter().chain(rest?).collect())
}

/// Whether a run that ended so has metrics that mean what they say.
pub fn is_finish(scenario: &Scenario, ending: Ending) -> bool {
    ending == if scenario.stop_when.is_some() { Ending::Stopped } else { Ending::Elapsed }
}

impl Batch {
    pub fn run(bundle: &Bundle, scenario: &Name, seeds: Seeds, progress: &Progress) -> Result<Self, Stopped> {
        let simulation = compile(bundle, scenario)?;
        let trials =
            each_run(&simulation, seeds, 0, progress, |Run { seed, ending, metrics, expectations, .. }| Trial {
                seed,
                ending,
                is_finished: is_finish(simulation.scenario(), ending),
                metrics: metrics.into(),
                expectations: expectations.into(),
            })?;
        Ok(Self { metrics: simulation.scenario().metrics.names().cloned().collect(), trials })
    }

    pub fn finished(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.is_finished)
    }

    pub fn metric(&self, name: &Name) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.matches(name))
    }

    /// Of the runs that finished: one that did not has no time to kill.
    pub fn values(&self, metric: usize) -> Vec<f64> {
        self.finished().map(|trial| trial.metrics[metric]).collect()
    }

    pub fn summary(&self, metric: usize) -> Option<Summary> {
        Summary::of(&self.values(metric))
    }

    /// The seed of the finished run whose metric is nearest to `value`.
    pub fn nearest(&self, metric: usize, value: f64) -> Option<u64> {
        let distance = |trial: &&Trial| (trial.metrics[metric] - value).abs();
        self.finished().min_by(|one, other| distance(one).total_cmp(&distance(other))).map(|trial| trial.seed)
    }
}

/// Where nine runs in ten have an attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub actor: Name,
    pub attribute: Name,
    /// A time, and the 5th and 95th percentiles then. A run that has ended stays at its last value.
    pub points: Vec<[f64; 3]>,
}

/// For the attributes that change in the first run. A scenario with no randomness has none.
pub fn bands(bundle: &Bundle, name: &Name, seeds: Seeds, progress: &Progress) -> Result<Vec<Band>, Stopped> {
    const MOST_CURVES: usize = 16;
    const MOST_RUNS: u32 = 200;
    const SAMPLES: u32 = 240;
    let options = RunOptions {
        seed: seeds.first,
        max_work: seeds.max_work.min(1_000_000),
        max_events: 300_000,
        ..RunOptions::default()
    };
    let first = Recording::new(bundle, compile(bundle, name)?, options);
    let (mut curves, mut scenario) = (Timeline::whole(&first).curves, first.simulation.scenario().clone());
    curves.truncate(if first.run.is_random { MOST_CURVES } else { 0 });
    for curve in &curves {
        let read = format!("{}.{}", quoted(curve.actor.as_str()), quoted(curve.attribute.as_str()));
        let name = free_name("band", |name| scenario.metrics.find(name).is_some());
        scenario.metrics.push((name, read.as_str().into()));
    }
    let simulation = Simulation::new(bundle, name, &scenario).map_err(Stopped::Errors)?;
    let times: Vec<f64> =
        (0..=SAMPLES).map(|sample| scenario.duration.0.max(0.0) * f64::from(sample) / f64::from(SAMPLES)).collect();
    let sampled = |points: &Vec<(Time, f64)>| -> Vec<f64> {
        let at = |time: &f64| {
            points[..points.partition_point(|point| point.0.seconds() <= *time)].last().map_or(0.0, |point| point.1)
        };
        times.iter().map(at).collect()
    };
    let seeds = Seeds { runs: seeds.runs.min(MOST_RUNS), ..seeds };
    let runs =
        each_run(&simulation, seeds, curves.len(), progress, |run| run.plots.iter().map(sampled).collect::<Vec<_>>())?;
    let band = |(index, curve): (usize, crate::report::AttributeCurve)| {
        let point = |(sample, time): (usize, &f64)| {
            let mut values: Vec<f64> = runs.iter().map(|run| run[index][sample]).collect();
            values.sort_by(f64::total_cmp);
            [*time, percentile(&values, 0.05), percentile(&values, 0.95)]
        };
        Band { actor: curve.actor, attribute: curve.attribute, points: times.iter().enumerate().map(point).collect() }
    };
    Ok(curves.into_iter().enumerate().map(band).collect())
}
