//! What the commands that run many seeds share.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gasworks_analysis::balance::{BatchFault, MOST_RUNS, Progress, Stopped};
use indicatif::{ProgressBar, ProgressStyle};

use super::*;

pub const DEFAULT_RUNS: u32 = 100;

pub fn run_count(text: &str) -> Result<u32, String> {
    let count = text.trim().parse().ok().filter(|count| (1..=MOST_RUNS).contains(&u64::from(*count)));
    count.ok_or_else(|| "give a whole number from 1 to the limit of 10 million runs".to_owned())
}

/// The bar is drawn only if standard error is a terminal, and only for work that takes a while.
pub fn with_progress_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (working, done)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} runs, {eta} left");
            let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while done.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.counts();
                bar.update(|state| {
                    state.set_len(total);
                    state.set_pos(done);
                });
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

pub fn report_limit(scenario: &str, runs: usize, limit: &Limit) {
    let (runs, most) = (gasworks_analysis::report::counted(runs, "run"), limit.max_events);
    Report::error(format!("{runs} of `{scenario}` reached the limit of {most} units of work; --max-events raises it"))
        .print();
}
