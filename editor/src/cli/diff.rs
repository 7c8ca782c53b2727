use gasworks_analysis::balance::{Answers, Comparison, Seeds, compare};
use gasworks_core::authoring::*;
use gasworks_exchange::diff::Diff;

use super::batches::*;
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// The version before: a project folder or a bundle
    old: PathBuf,
    /// The version after
    new: PathBuf,
    /// How many seeds to run each scenario on
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS, value_parser = run_count)]
    runs: u32,
    /// Start from this seed instead of each scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// What to write [default: as FILE ends, else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Output>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    limit: Limit,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
}

pub fn run(Arguments { old, new, runs, seed, format, output, force, limit }: &Arguments) -> Outcome {
    let disks = [open_and_report(old)?, open_and_report(new)?];
    if let Some(file) = output.as_ref().filter(|file| disks.iter().any(|disk| disk.owns(file))) {
        return Err(Failure::Usage(format!("{} is part of a project; write to another file", file.display())));
    }
    let [before, after] = disks.each_ref().map(|disk| &disk.saved.bundle);
    let seeds = Seeds { first: *seed, runs: *runs, max_work: limit.max_events };
    let mut comparisons =
        with_progress_bar(|progress| compare(before, after, seeds, &Answers::default(), progress, |_| {}))
            .map_err(|stopped| failure(&disks[1], stopped))?;

    // An asset whose file does not load has not been added or removed.
    let loads = |id: &AssetId| disks.iter().all(|disk| disk.saved.unreadable_file(id).is_none());
    comparisons.retain(|comparison| loads(&AssetId::new(Kind::Scenario, comparison.scenario.clone())));
    let mut diff = Diff::new(before, after, &comparisons);
    diff.assets.retain(|asset| loads(&asset.id));

    let named = || Output::from_str(output.as_ref()?.extension()?.to_str()?, true).ok();
    let text = match format.or_else(named).unwrap_or(Output::Text) {
        Output::Text => diff.text(),
        Output::Json => {
            serde_json::to_string_pretty(&diff.json()).map_err(|error| Failure::Usage(error.to_string()))? + "\n"
        }
        Output::Markdown => diff.markdown(),
        Output::Html => diff.html(),
    };
    match output {
        Some(file) => _ = force.destination(file, &disks[1]).write_report(&text)?,
        None => emit(&text)?,
    }
    let all_ran = report_failures(&disks[1], &comparisons, limit);
    succeed_if(all_ran && disks.iter().all(|disk| disk.saved.unreadable.is_empty()))
}

/// Only of the new version, so that a change which mends the old one passes. True if there are none.
fn report_failures(new: &Disk, comparisons: &[Comparison], limit: &Limit) -> bool {
    let mut is_cut_short = false;
    for comparison @ Comparison { scenario, batches: [_, batch], .. } in comparisons {
        if comparison.has_failed() {
            report_faults(new, scenario.as_str(), comparison.faults()[1]);
        }
        let runs = batch.as_ref().map_or(0, |batch| batch.tally().cut_short);
        if runs > 0 {
            report_limit(scenario.as_str(), runs, limit);
            is_cut_short = true;
        }
    }
    let has_no_errors = report_errors(new, comparisons.iter().filter_map(|it| it.batches[1].as_ref().err()));
    has_no_errors && !is_cut_short && !comparisons.iter().any(Comparison::has_failed)
}
