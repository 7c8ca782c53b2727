//! Finds the figures that hang on who acts first within an instant, which is whoever the scenario lists first (T2).

use gasworks_core::authoring::*;

use super::{Batch, Judgement, Progress, Seeds, Setting, Stopped, Summary, restage, settings_words};
use crate::report::rounded;

/// A metric that moves by this share of its size or of its spread, whichever is more, is decided by the order.
const DECISIVE: f64 = 0.2;
/// A first look takes a quarter of the runs, within these.
const SCREENING_RUNS: (u32, u32) = (3, 8);
const MOST_RUNS: u32 = 100;

pub const ORDER_ADVICE: &str = "Whoever is listed first acts first; a matchup plays both sides.";

/// A metric that the order decides.
#[derive(Clone, Debug, PartialEq)]
pub struct OrderEffect {
    pub metric: Name,
    /// The metric's, among the scenario's.
    pub place: usize,
    pub settings: Vec<Setting>,
    /// Its means on the same seeds, with the actors as they are listed and in the opposite order.
    pub listed: f64,
    pub reversed: f64,
}

impl OrderEffect {
    /// Of those that are about this metric, if any is.
    pub fn sentence<'a>(all: impl IntoIterator<Item = &'a Self>, metric: &Name) -> Option<String> {
        let all: Vec<&Self> = all.into_iter().filter(|effect| effect.metric == *metric).collect();
        let Self { settings, listed, reversed, .. } = all.first()?;
        let cells = match (settings_words(settings, Setting::name), all.len() - 1) {
            (first, _) if first.is_empty() => String::new(),
            (first, 0) => format!(" with {first}"),
            (first, more) => format!(" in {} cells, such as {first}", more + 1),
        };
        let (listed, reversed) = (rounded(*listed), rounded(*reversed));
        Some(format!("The order of the actors decides {metric}{cells}: {listed} as listed, {reversed} in reverse."))
    }
}

/// `batch` is what these settings and seeds gave. Each actor's dice follow its name, so only the order differs.
pub(super) fn order_effects(
    bundle: &Bundle,
    scenario: &Name,
    settings: &[Setting],
    seeds: Seeds,
    batch: &Batch,
    progress: &Progress,
) -> Result<Vec<OrderEffect>, Stopped> {
    if batch.metrics.is_empty() || bundle.get::<Scenario>(scenario).is_none_or(|own| own.actors.len() < 2) {
        return Ok(Vec::new());
    }
    let mut reversed = bundle.clone();
    restage(&mut reversed, scenario, |staged| {
        for step in &mut staged.script {
            // R3: it would default to another actor.
            step.source.get_or_insert_with(|| staged.actors[0].0.clone());
        }
        staged.actors.reverse();
    });
    let moved = |runs: u32, least: f64, must_be_sure: bool| {
        let seeds = Seeds { runs: seeds.runs.min(runs), ..seeds };
        progress.expect_more(seeds.runs.into());
        let other = Batch::run_with(&reversed, scenario, settings, seeds, progress)?;
        let effect = |metric: usize| {
            let (listed, other) = (batch.series(metric), other.series(metric));
            let (change, Summary { p5, p95, .. }) = (other.minus(&listed)?, listed.reading().ok()?);
            let reversed = other.reading().ok()?.mean;
            let listed = reversed - change.mean;
            let is_large = change.mean.abs() > least * listed.abs().max(reversed.abs()).max(p95 - p5);
            let effect = OrderEffect {
                metric: batch.metrics[metric].clone(),
                place: metric,
                settings: settings.to_vec(),
                listed,
                reversed,
            };
            (is_large && (!must_be_sure || Judgement::of(&change) == Judgement::Moved)).then_some(effect)
        };
        Ok::<Vec<_>, Stopped>((0..batch.metrics.len()).filter_map(effect).collect())
    };
    if moved((seeds.runs / 4).clamp(SCREENING_RUNS.0, SCREENING_RUNS.1), DECISIVE / 2.0, false)?.is_empty() {
        return Ok(Vec::new());
    }
    moved(MOST_RUNS, DECISIVE, true)
}
