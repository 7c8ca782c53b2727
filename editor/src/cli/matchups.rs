use gasworks_analysis::balance::Matchups;
use gasworks_exchange::MatchupResults;

use super::batches::*;
use super::staging::{Output, Staging};
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// One of the scenario's matchups [default: its first]
    matchup: Option<String>,
    /// How many seeds to play each pair on, from both sides [default: the matchup's]
    #[arg(long, value_name = "N", value_parser = run_count)]
    runs: Option<u32>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
}

pub fn run(Arguments { staging, matchup, runs, format }: &Arguments) -> Outcome {
    let staged = Staged::new(staging)?;
    let Staged { disk, bundle, name: scenario, .. } = &staged;
    let (name, matchup) = staged.question("matchup", matchup.as_deref(), &staged.scenario.matchups)?;
    let seeds = staged.seeds(runs.unwrap_or(matchup.runs));
    let played = with_progress_bar(|progress| {
        Matchups::new(bundle, scenario, matchup, seeds)?.play(bundle, scenario, seeds, progress, |_| {})
    });
    let played = played.map_err(|stopped| failure(disk, stopped))?;
    let results = MatchupResults { scenario, matchup: name, results: &played };
    match format {
        Output::Text => emit(&results.text())?,
        Output::Json => emit_json(&results.json())?,
        Output::Csv => emit_csv(results.csv())?,
    }
    staged.conclude(&played.faults(), played.totals().cut_short)
}
