//! A matchup's records as text, CSV and JSON.

use gasworks_analysis::balance::{Matchups, Record};
use gasworks_analysis::report::{counted, percent};
use gasworks_core::authoring::*;
use serde::Serialize;
use serde_json::Value;

use super::columns::{aligned, printable};
use super::sweep::faults_json;
use super::table::{csv_text, text_cell};

pub struct MatchupResults<'a> {
    pub scenario: &'a Name,
    pub matchup: &'a Name,
    pub results: &'a Matchups,
}

#[derive(Serialize)]
struct MatchupJson<'a> {
    scenario: &'a Name,
    matchup: &'a Name,
    seed: u64,
    pairs: Vec<PairJson<'a>>,
    beats_all: Option<&'a ActorName>,
    beat_none: Vec<&'a ActorName>,
    faults: Vec<Value>,
}

#[derive(Serialize)]
struct PairJson<'a> {
    actor: &'a ActorName,
    opponent: &'a ActorName,
    runs: usize,
    wins: usize,
    losses: usize,
    draws: usize,
    win_rate: Option<f64>,
    ci95: Option<f64>,
    unfinished: usize,
    cut_short: usize,
    failed: bool,
}

impl<'a> MatchupResults<'a> {
    fn pairs(&self) -> impl Iterator<Item = PairJson<'a>> {
        let results = self.results;
        results.pairs().filter_map(|pair| {
            let Record { runs, wins, losses, draws, unfinished, cut_short, win_rate, has_failed: failed, .. } =
                *results.record(pair)?;
            let [actor, opponent] = pair.map(|place| &results.actors[place]);
            let (win_rate, ci95) = win_rate.map(|rate| (rate.mean, rate.ci95)).unzip();
            Some(PairJson { actor, opponent, runs, wins, losses, draws, win_rate, ci95, unfinished, cut_short, failed })
        })
    }

    /// A last column says what a row is worth, if one of them cannot be taken as it stands.
    pub fn csv(&self) -> Result<String, csv::Error> {
        let note = |pair: &PairJson| match pair.win_rate {
            _ if pair.failed => "fault",
            None => "no value",
            Some(_) => "",
        };
        let has_notes = self.pairs().any(|pair| !note(&pair).is_empty());
        let header = ["actor", "opponent", "runs", "wins", "losses", "draws", "win_rate", "ci95"];
        let header = header.into_iter().chain(has_notes.then_some("note")).map(String::from).collect();
        let row = |pair: PairJson| {
            let names = [pair.actor, pair.opponent].map(|name| text_cell(name.as_str()).into_owned());
            let counts = [pair.runs, pair.wins, pair.losses, pair.draws].map(|count| count.to_string());
            let rate = [pair.win_rate, pair.ci95].map(|figure| figure.map(|it| it.to_string()).unwrap_or_default());
            [&names[..], &counts, &rate, has_notes.then(|| note(&pair).to_owned()).as_slice()].concat()
        };
        csv_text([header].into_iter().chain(self.pairs().map(row)))
    }

    pub fn json(&self) -> impl Serialize {
        MatchupJson {
            scenario: self.scenario,
            matchup: self.matchup,
            seed: self.results.first_seed,
            pairs: self.pairs().collect(),
            beats_all: self.results.beats_all(),
            beat_none: self.results.beat_none(),
            faults: faults_json(&self.results.faults()),
        }
    }

    pub fn text(&self) -> String {
        let results = self.results;
        let header = ["wins against".to_owned()].into_iter().chain(results.actors.iter().map(ToString::to_string));
        let mut rows = vec![header.chain(["all others".into()]).collect::<Vec<_>>()];
        for (actor, name) in results.actors.iter().enumerate() {
            let mut row = vec![name.to_string()];
            let records = (0..results.actors.len()).filter_map(|opponent| results.record([actor, opponent]));
            row.extend(records.map(|record| record.rate_and_fault_words()));
            row.extend(results.overall(actor).map(percent));
            rows.push(row);
        }
        let (seeds, first) = (counted(results.seeds, "seed"), results.first_seed);
        let verdicts: Vec<String> = results.verdicts().iter().map(|verdict| printable(verdict) + "\n").collect();
        format!(
            "{}, {}: {seeds} from {first}, each from both sides\n{}A draw counts half, and ± is the 95% interval.\n{}",
            self.scenario,
            self.matchup,
            aligned("", &rows),
            verdicts.concat()
        )
    }
}
