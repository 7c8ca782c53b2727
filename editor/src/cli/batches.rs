//! What the commands that run many seeds share.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gasworks_analysis::balance::{BatchFault, MOST_RUNS, Progress, Seeds, Setting, Stopped};
use gasworks_core::authoring::*;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::staging::{Staging, unknown};
use super::*;

pub const DEFAULT_RUNS: u32 = 100;

pub fn run_count(text: &str) -> Result<u32, String> {
    let count = text.trim().parse().ok().filter(|count| (1..=MOST_RUNS).contains(&u64::from(*count)));
    count.ok_or_else(|| "give a whole number from 1 to the limit of 10 million runs".to_owned())
}

/// A scenario that compiles, with the parameters that were given.
pub struct Staged<'a> {
    pub disk: Disk,
    pub bundle: Bundle,
    pub name: Name,
    pub scenario: Scenario,
    pub options: RunOptions,
    limit: &'a Limit,
}

impl<'a> Staged<'a> {
    pub fn new(staging: &'a Staging) -> Result<Self, Failure> {
        let disk = staging.open()?;
        let (simulation, options) = staging.compile(&disk)?;
        let (name, mut bundle) = (simulation.id().name, disk.saved.bundle.clone());
        for (parameter, value) in &options.parameters {
            Setting::Parameter(parameter.clone(), *value).apply(&mut bundle, &name);
        }
        Ok(Self { disk, bundle, name, scenario: simulation.scenario().clone(), options, limit: &staging.limit })
    }

    pub fn first_seed(&self) -> u64 {
        self.options.seed.unwrap_or(self.scenario.seed)
    }

    pub fn seeds(&self, runs: u32) -> Seeds {
        Seeds { first: Some(self.first_seed()), runs: runs.max(1), max_work: self.options.max_work }
    }

    /// The saved question of that name, or else the first.
    pub fn question<'s, T>(
        &self,
        noun: &str,
        wanted: Option<&str>,
        all: &'s Map<Name, T>,
    ) -> Result<&'s (Name, T), Failure> {
        match wanted.map(Name::from) {
            Some(name) => all.position(&name).map(|place| &all[place]).ok_or_else(|| unknown(noun, &name, all.names())),
            None => all.first().ok_or_else(|| {
                Failure::Usage(format!(
                    "`{}` has no {noun}; add one in the editor's Balance, or in its file",
                    self.name
                ))
            }),
        }
    }

    /// Reports what went wrong in the runs, and fails if that has to.
    pub fn conclude(&self, faults: &[BatchFault], cut_short: usize) -> Outcome {
        let is_fine = report_runs(&self.disk, self.name.as_str(), faults, cut_short, self.limit);
        succeed_if(is_fine && self.disk.saved.unreadable.is_empty())
    }
}

/// The bar is drawn only if standard error is a terminal, and only for work that takes a while.
pub fn with_progress_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (working, done)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {percent}%, {msg} runs so far");
            let bar = ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while done.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(HumanCount(progress.runs_made()).to_string());
                bar.set_position((1000.0 * progress.share()) as u64);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}

pub fn failure(disk: &Disk, stopped: Stopped) -> Failure {
    let Stopped::Errors(errors) = stopped else { return Failure::Usage(stopped.to_string()) };
    Report::all(disk, errors.into_iter().map(Problem::Field)).iter().for_each(Report::print);
    Failure::Reported
}

pub fn report_faults<'a>(disk: &Disk, scenario: &str, faults: impl IntoIterator<Item = &'a BatchFault>) {
    let mut locator = Locator::new(disk);
    for fault in faults {
        Report::of_fault(&mut locator, &fault.report, &format!("in `{scenario}` {}", fault.when())).print();
    }
}

/// True if no run failed or was cut short.
pub fn report_runs(disk: &Disk, scenario: &str, faults: &[BatchFault], cut_short: usize, limit: &Limit) -> bool {
    report_faults(disk, scenario, faults);
    if cut_short > 0 {
        report_limit(scenario, cut_short, limit);
    }
    cut_short == 0 && !BatchFault::any_fails(faults)
}

pub fn report_limit(scenario: &str, runs: usize, limit: &Limit) {
    let (runs, most) = (gasworks_analysis::report::counted(runs, "run"), limit.max_events);
    Report::error(format!("{runs} of `{scenario}` reached the limit of {most} units of work; --max-events raises it"))
        .print();
}

/// Prints each of their errors once, as many scenarios may reach one broken asset. True if there are none.
pub fn report_errors<'a>(disk: &Disk, setbacks: impl Iterator<Item = &'a Stopped>) -> bool {
    let mut errors = indexmap::IndexSet::new();
    for stopped in setbacks {
        if let Stopped::Errors(found) = stopped {
            errors.extend(found.iter().cloned());
        }
    }
    Report::all(disk, errors.iter().cloned().map(Problem::Field)).iter().for_each(Report::print);
    errors.is_empty()
}
