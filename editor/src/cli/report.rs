use gasworks_analysis::balance::{Answers, BatchFault, Bench, Overview, Seeds, Stopped};
use gasworks_exchange::balance_report;

use super::batches::*;
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    /// The web page to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many seeds to run everything on [default: 100, or a saved question's own]
    #[arg(long, value_name = "N", value_parser = run_count)]
    runs: Option<u32>,
    /// Start from this seed instead of each scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    limit: Limit,
}

pub fn run(Arguments { path, output, runs, seed, force, limit }: &Arguments) -> Outcome {
    let disk = open_and_report(path)?;
    let destination = output.as_ref().map(|file| force.destination(file, &disk));
    if let Some(destination) = &destination {
        destination.check_for_balance_report()?;
    }
    let seeds = Seeds { first: *seed, runs: runs.unwrap_or(DEFAULT_RUNS), max_work: limit.max_events };
    let overview = with_progress_bar(|progress| {
        let bench = Bench { bundle: &disk.saved.bundle, answers: &Answers::default(), progress, board: None };
        Overview::gather(bench, seeds, *runs)
    });
    let overview = overview.map_err(|stopped| failure(&disk, stopped))?;
    let page = balance_report(&overview);
    match destination {
        Some(destination) => _ = destination.write_balance_report(&page)?,
        None => emit(&page)?,
    }
    succeed_if(report_setbacks(&disk, &overview, limit) && disk.saved.unreadable.is_empty())
}

/// The page tells of them too. True if there are none.
fn report_setbacks(disk: &Disk, overview: &Overview, limit: &Limit) -> bool {
    report_errors(disk, overview.setbacks());
    let mut is_fine = overview.setbacks().next().is_none();
    for scenario in &overview.scenarios {
        let (name, mut faults, mut cut_short) = (scenario.name.as_str(), Vec::new(), 0);
        for (saved, findings) in &scenario.studies {
            match findings {
                Ok(findings) => {
                    faults.extend(findings.faults());
                    cut_short += findings.cut_short();
                }
                Err(Stopped::Errors(_)) => {}
                Err(stopped) => {
                    let saved = saved.as_ref().map(|saved| format!(", `{saved}`")).unwrap_or_default();
                    Report::error(format!("in `{name}`{saved}: {stopped}")).print();
                }
            }
        }
        is_fine &= report_runs(disk, name, &BatchFault::merged(&faults), cut_short, limit);
    }
    is_fine
}
