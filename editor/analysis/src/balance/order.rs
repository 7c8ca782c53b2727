//! Finds the figures that hang on who acts first within an instant, which is whoever the scenario lists first (T2).

use gasworks_core::authoring::*;

use super::{Batch, Judgement, Progress, Seeds, Series, Setting, Stopped, Summary, restage, settings_words};
use crate::report::rounded;

/// A metric that moves by this share of its size or of its spread, whichever is more, is decided by the order.
const DECISIVE: f64 = 0.2;
/// Each look goes on to so many seeds, or to the batch's own, and only if the one before it found something.
const LOOKS: [u32; 3] = [6, 32, 100];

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
    let (first, mut done) = (batch.trials[0].seed, 0);
    let listed: Vec<Series> = (0..batch.metrics.len()).map(|metric| batch.series(metric)).collect();
    let (mut others, mut effects) = (vec![Series::default(); listed.len()], Vec::new());
    for (look, until) in LOOKS.map(|runs| runs.min(seeds.runs)).into_iter().enumerate() {
        if done == 0 || (done < until && others[0].is_random) {
            let more = seeds.part(first, done..until);
            progress.expect_more(more.runs.into());
            let found = Batch::run_with(&reversed, scenario, settings, more, progress)?;
            for (metric, other) in others.iter_mut().enumerate() {
                other.extend(found.series(metric));
            }
            done = until;
        }
        let effect = |(place, (listed, other)): (usize, (&Series, &Series))| {
            let [listed, reversed] = shifted_means(listed, other, look == 0)?;
            Some(OrderEffect {
                metric: batch.metrics[place].clone(),
                place,
                settings: settings.to_vec(),
                listed,
                reversed,
            })
        };
        effects = listed.iter().zip(&others).enumerate().filter_map(effect).collect();
        if effects.is_empty() {
            break;
        }
    }
    Ok(effects)
}

/// Both means on their shared seeds, if they are far apart. At a first look, half as far will do, and need not be sure.
fn shifted_means(listed: &Series, other: &Series, is_first_look: bool) -> Option<[f64; 2]> {
    let (change, Summary { p5, p95, .. }) = (other.minus(listed)?.mean, listed.reading().ok()?);
    let reversed = other.reading().ok()?.mean;
    let least = DECISIVE * (reversed - change).abs().max(reversed.abs()).max(p95 - p5);
    let is_shifted = match is_first_look {
        true => change.abs() > least / 2.0,
        false => change.abs() > least && other.judged_against(listed) == Judgement::Moved,
    };
    is_shifted.then_some([reversed - change, reversed])
}
