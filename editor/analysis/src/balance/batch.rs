//! One scenario over many seeds.

use std::ops::Range;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{BatchFault, Progress, Reading, Series, Setting, Stopped, lookup, with_settings};
use crate::report::FaultReport;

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

    /// Only these runs, where run 0 has the seed `first`.
    pub(super) fn part(self, first: u64, runs: Range<u32>) -> Self {
        Self { first: Some(first.wrapping_add(runs.start.into())), runs: runs.end - runs.start, ..self }
    }

    pub(super) fn check_limit(self) -> Result<(), Stopped> {
        if u64::from(self.runs) > MOST_RUNS {
            return Err(Stopped::Refused("that is over the limit of 10 million runs".into()));
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub seed: u64,
    pub ending: Ending,
    /// `stop_when` held, if there is one, and it did not reach the limit.
    pub is_finished: bool,
    pub has_faults: bool,
    pub is_random: bool,
    pub metrics: Box<[Option<f64>]>,
    pub expectations: Box<[Verdict]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub metrics: Vec<Name>,
    /// For each metric, whether it is just `time`.
    are_times: Vec<bool>,
    pub faults: Vec<BatchFault>,
    /// In the order of their seeds. A scenario with no randomness has one.
    pub trials: Vec<Trial>,
}

/// How the runs of a batch ended.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Tally {
    pub runs: usize,
    pub finished: usize,
    /// Runs that reached the limit of work.
    pub cut_short: usize,
    /// Runs with a fault.
    pub faulted: usize,
}

pub fn compile(bundle: &Bundle, scenario: &Name) -> Result<Simulation, Stopped> {
    Simulation::new(bundle, scenario, lookup::scenario(bundle, scenario)?).map_err(Stopped::Errors)
}

/// What `read` makes of each run, and the faults of all. It uses every core, and is the same however many there are.
pub(super) fn each_run<T: Send>(
    simulation: &Simulation,
    seeds: Seeds,
    plotted: usize,
    progress: &Progress,
    read: impl Fn(Run) -> T + Sync,
) -> Result<(Vec<T>, Vec<BatchFault>), Stopped> {
    let first = seeds.first.unwrap_or(simulation.scenario().seed);
    let run = |index: u32| {
        progress.check()?;
        let run = simulation.run(&RunOptions {
            seed: Some(first.wrapping_add(index.into())),
            max_work: seeds.max_work,
            plotted,
            ..RunOptions::default()
        });
        progress.advance();
        Ok(run)
    };
    seeds.check_limit()?;
    let leader = run(0)?;
    // Until a draw matters every seed runs alike, so if none does, no other seed can differ.
    let runs = if leader.is_random { seeds.runs } else { 1 };
    progress.skip(seeds.runs.saturating_sub(runs).into());
    let read = |run: Run| (run.seed, run.expects_faults, run.faults.clone(), read(run));
    let rest: Result<Vec<_>, Stopped> = (1..runs).into_par_iter().map(|index| run(index).map(&read)).collect();
    let (mut all, mut faults) = (Vec::new(), Vec::new());
    for (seed, is_expected, records, found) in [read(leader)].into_iter().chain(rest?) {
        let reports = records.into_iter().map(|record| FaultReport::new(simulation, record, is_expected));
        for fault in BatchFault::of_run(reports, seed, &[]) {
            fault.add_to(&mut faults);
        }
        all.push(found);
    }
    Ok((all, faults))
}

impl Batch {
    pub fn run(bundle: &Bundle, scenario: &Name, seeds: Seeds, progress: &Progress) -> Result<Self, Stopped> {
        let simulation = compile(bundle, scenario)?;
        let trial = |Run { seed, ending, is_random, metrics, expectations, faults, .. }| Trial {
            seed,
            ending,
            is_random,
            is_finished: simulation.is_finish(ending),
            has_faults: !faults.is_empty(),
            metrics: metrics.into(),
            expectations: expectations.into(),
        };
        let (trials, faults) = each_run(&simulation, seeds, 0, progress, trial)?;
        let metrics: Vec<Name> = simulation.scenario().metrics.names().cloned().collect();
        let are_times = (0..metrics.len()).map(|metric| simulation.is_time(metric)).collect();
        Ok(Self { metrics, are_times, faults, trials })
    }

    pub fn run_with(
        bundle: &Bundle,
        scenario: &Name,
        settings: &[Setting],
        seeds: Seeds,
        progress: &Progress,
    ) -> Result<Self, Stopped> {
        let batch = Self::run(&with_settings(bundle, scenario, settings), scenario, seeds, progress)?;
        Ok(Self { faults: BatchFault::under(batch.faults, settings), ..batch })
    }

    pub fn tally(&self) -> Tally {
        let count = |is_counted: fn(&Trial) -> bool| self.trials.iter().filter(|trial| is_counted(trial)).count();
        Tally {
            runs: self.trials.len(),
            finished: count(|trial| trial.is_finished),
            cut_short: count(|trial| trial.ending == Ending::Limit),
            faulted: count(|trial| trial.has_faults),
        }
    }

    pub fn metric(&self, name: &Name) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.matches(name))
    }

    /// Of the runs in which it has one.
    pub fn values(&self, metric: usize) -> Vec<f64> {
        self.trials.iter().filter_map(|trial| trial.metrics[metric]).collect()
    }

    pub fn series(&self, metric: usize) -> Series {
        let is_censored = |place: &usize| self.are_times[metric] && !self.trials[*place].is_finished;
        Series {
            values: self.trials.iter().map(|trial| trial.metrics[metric].unwrap_or(f64::NAN)).collect(),
            censored: (0..self.trials.len()).filter(is_censored).collect(),
            cut_short: self.tally().cut_short,
            is_random: self.trials.iter().any(|trial| trial.is_random),
        }
    }

    pub fn reading(&self, metric: usize) -> Reading {
        self.series(metric).reading()
    }

    /// `None` if the scenario has no such metric.
    pub fn reading_of(&self, name: &Name) -> Option<Reading> {
        self.metric(name).map(|metric| self.reading(metric))
    }

    /// The seed of the run whose metric is nearest to `value`.
    pub fn nearest(&self, metric: usize, value: f64) -> Option<u64> {
        self.series(metric).nearest(value).map(|place| self.trials[place].seed)
    }
}
