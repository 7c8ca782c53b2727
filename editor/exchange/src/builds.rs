//! A search's builds as text, CSV and JSON.

use gasworks_analysis::balance::{RankedBuild, Standings, Summary, build_words, reading_words};
use gasworks_analysis::report::{counted, number};
use gasworks_core::authoring::*;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::columns::{aligned, printable};
use super::sweep::{SummaryJson, faults_json, summary_json};
use super::table::{csv_text, text_cell};

pub struct BuildResults<'a> {
    pub scenario: &'a Name,
    pub search: &'a Name,
    pub standings: &'a Standings,
}

#[derive(Serialize)]
struct SearchJson<'a> {
    scenario: &'a Name,
    search: &'a Name,
    metric: &'a Name,
    seed: u64,
    count: usize,
    runs: usize,
    is_best_known: bool,
    builds: Vec<BuildJson<'a>>,
    top: usize,
    always: Vec<&'a EffectName>,
    never: Vec<&'a EffectName>,
    by_price: Vec<BuildJson<'a>>,
    pairs: Vec<PairJson<'a>>,
    faults: Vec<Value>,
}

#[derive(Serialize)]
struct BuildJson<'a> {
    rank: usize,
    slots: IndexMap<&'a Name, &'a Vec<EffectName>>,
    price: f64,
    runs: usize,
    mean: Option<f64>,
    ci95: Option<f64>,
    tied: bool,
    note: Option<String>,
}

#[derive(Serialize)]
struct PairJson<'a> {
    effects: &'a [EffectName; 2],
    alone: [f64; 2],
    together: f64,
    extra: Option<SummaryJson>,
}

/// Adding zero turns -0 into 0.
fn mean_and_interval(build: &RankedBuild) -> [Option<f64>; 2] {
    let summary = build.reading.ok();
    [summary.map(|it| it.mean + 0.0), summary.map(|it| it.ci95)]
}

impl BuildResults<'_> {
    /// A last column says what a mean is worth, if one of them cannot be taken as it stands.
    pub fn csv(&self) -> Result<String, csv::Error> {
        let Standings { slots, builds, .. } = self.standings;
        let has_notes = builds.iter().any(|build| build.caution().is_some());
        let mut header = vec!["rank".to_owned()];
        header.extend(slots.iter().map(|slot| text_cell(slot.as_str()).into_owned()));
        header.extend(
            ["price", "runs", "mean", "ci95", "tied"].into_iter().chain(has_notes.then_some("note")).map(Into::into),
        );
        let row = |build: &RankedBuild| {
            let mut row = vec![build.rank.to_string()];
            for effects in &build.slots {
                let names: Vec<&str> = effects.iter().map(|effect| effect.as_str()).collect();
                row.push(text_cell(&names.join("+")).into_owned());
            }
            row.extend([(build.price + 0.0).to_string(), build.runs.to_string()]);
            row.extend(mean_and_interval(build).map(|figure| figure.map(|it| it.to_string()).unwrap_or_default()));
            row.push(build.is_tied.to_string());
            row.extend(has_notes.then(|| build.caution().unwrap_or_default()));
            row
        };
        csv_text([header].into_iter().chain(builds.iter().map(row)))
    }

    pub fn json(&self) -> impl Serialize {
        let standings = self.standings;
        let build = |build| {
            let [mean, ci95] = mean_and_interval(build);
            let RankedBuild { rank, price, runs, is_tied: tied, .. } = *build;
            let slots = standings.slots.iter().zip(&build.slots).collect();
            BuildJson { rank, slots, price, runs, mean, ci95, tied, note: build.caution() }
        };
        let pairs = standings.pairs.iter().map(|pair| PairJson {
            effects: &pair.effects,
            alone: pair.alone,
            together: pair.together,
            extra: summary_json(Some(pair.extra)),
        });
        let [always, never] = standings.always_and_never();
        SearchJson {
            scenario: self.scenario,
            search: self.search,
            metric: &standings.metric,
            seed: standings.first_seed,
            count: standings.count,
            runs: standings.runs,
            is_best_known: standings.tied.is_some(),
            builds: standings.builds.iter().map(build).collect(),
            top: standings.top,
            always,
            never,
            by_price: standings.by_price.iter().map(build).collect(),
            pairs: pairs.collect(),
            faults: faults_json(&standings.faults),
        }
    }

    pub fn text(&self) -> String {
        let standings = self.standings;
        let (builds, runs) = (counted(standings.count, "build"), counted(standings.runs, "run"));
        let (scenario, search, seed) = (self.scenario, self.search, standings.first_seed);
        let mut text = format!("{scenario}, {search}: {builds} of {}, {runs} from seed {seed}\n", standings.role);
        text += &format!("{}\n\n{}", printable(&standings.headline()), self.builds_text());
        if standings.builds.iter().any(|build| build.runs > 1) {
            text += "Each mean has its 95% interval. A build that falls behind gets fewer runs.\n";
        }
        if standings.tied.is_some_and(|tied| tied > 0) {
            text += "A tied build cannot be told from the best, seed by seed.\n";
        }
        let remarks: Vec<String> = standings.remarks().iter().map(|remark| printable(remark) + "\n").collect();
        if !remarks.is_empty() {
            text += &format!("\n{}", remarks.concat());
        }
        if !standings.by_price.is_empty() {
            let mut rows = vec![vec!["price".to_owned(), "build".to_owned(), standings.metric.to_string()]];
            rows.extend(
                standings.by_price.iter().map(|it| vec![number(it.price), it.words(), reading_words(&it.reading)]),
            );
            text += &format!("\nThe best at each price:\n{}", aligned("  ", &rows));
        }
        if !standings.pairs.is_empty() {
            let mut rows = vec![["pair", "each alone", "together", "extra"].map(String::from).to_vec()];
            for pair in &standings.pairs {
                let [one, other, together] =
                    [pair.alone[0], pair.alone[1], pair.together].map(|it| pair.extra.signed_alike(it));
                rows.push(vec![
                    build_words(&pair.effects),
                    format!("{one} and {other}"),
                    together,
                    Summary::signed(&pair.extra),
                ]);
            }
            text += &format!("\nWorth more together than apart:\n{}", aligned("  ", &rows));
        }
        text + &standings.pairs_remark().map(|remark| format!("\n{remark}\n")).unwrap_or_default()
    }

    fn builds_text(&self) -> String {
        let Standings { slots, metric, builds, .. } = self.standings;
        let mut header = vec!["rank".to_owned()];
        header.extend(slots.iter().map(Name::to_string).chain(["price".into(), "runs".into(), metric.to_string()]));
        let mut rows = vec![header];
        for build in builds {
            let mut row = vec![build.rank.to_string()];
            row.extend(
                build.slots.iter().map(|effects| if effects.is_empty() { "-".into() } else { build_words(effects) }),
            );
            row.extend([
                number(build.price),
                build.runs.to_string(),
                reading_words(&build.reading),
                build.standing().into(),
            ]);
            rows.push(row);
        }
        if !self.standings.has_prices() {
            for row in &mut rows {
                row.remove(1 + slots.len());
            }
        }
        aligned("", &rows)
    }
}
