use gasworks_analysis::balance::search_builds;
use gasworks_exchange::BuildResults;

use super::batches::*;
use super::staging::{Output, Staging};
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// One of the scenario's searches [default: its first]
    search: Option<String>,
    /// How many builds to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    /// The most seeds to run one build on [default: the search's]
    #[arg(long, value_name = "N", value_parser = run_count)]
    runs: Option<u32>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
}

pub fn run(Arguments { staging, search, top, runs, format }: &Arguments) -> Outcome {
    let staged = Staged::new(staging)?;
    let Staged { disk, bundle, name: scenario, .. } = &staged;
    let (name, search) = staged.question("search", search.as_deref(), &staged.scenario.searches)?;
    let seeds = staged.seeds(runs.unwrap_or(search.runs));
    let standings =
        with_progress_bar(|progress| search_builds(bundle, scenario, search, seeds, *top as usize, progress, None))
            .map_err(|stopped| failure(disk, stopped))?;
    let results = BuildResults { scenario, search: name, standings: &standings };
    match format {
        Output::Text => emit(&results.text())?,
        Output::Json => emit_json(&results.json())?,
        Output::Csv => emit_csv(results.csv())?,
    }
    staged.conclude(&standings.faults, standings.cut_short)
}
