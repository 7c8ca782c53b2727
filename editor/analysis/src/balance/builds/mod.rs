//! The search for a role's best build (B1, B2).

mod catalogue;
mod field;
mod race;
mod standings;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Batch, Progress, Seeds, Setting, Stopped, effect_ids, lookup, pared};
use catalogue::Catalogue;
use field::Field;
use race::{Grant, Race};
pub use standings::*;

/// The first round is told of in about so many parts, of at least so many builds.
const FIRST_ROUND_PARTS: usize = 20;
const SMALLEST_PART: usize = 32;

/// Those of its slots, and those that only have a price.
pub fn effects_of(search: &Search) -> Vec<EffectName> {
    let offered = search.slots.iter().flat_map(|(_, slot)| &slot.effects);
    offered.chain(search.prices.iter().map(|(effect, _)| effect)).cloned().collect()
}

/// `seeds` has the most runs of one build, and `shown` is the most builds to list. `report` is told the standings
/// as they change.
pub fn search_builds(
    bundle: &Bundle,
    scenario: &Name,
    search: &Search,
    seeds: Seeds,
    shown: usize,
    progress: &Progress,
    report: Option<&dyn Fn(Standings)>,
) -> Result<Standings, Stopped> {
    let own = lookup::scenario(bundle, scenario)?;
    let (role, metric) =
        (lookup::key("role", &search.role, &own.actors)?, lookup::metric(own, search.metric.as_ref())?);
    seeds.check_limit()?;
    let asked = Standings {
        role: role.clone(),
        metric: own.metrics[metric].0.clone(),
        best: search.best,
        slots: search.slots.names().cloned().collect(),
        first_seed: seeds.first.unwrap_or(own.seed),
        ..Standings::default()
    };
    let mut field = Field::new(Catalogue::new(bundle, search)?, search.best);
    let bundle = pared(bundle, scenario, effect_ids(&effects_of(search)));
    let (count, runs) = (field.entrants.len(), seeds.runs.max(1));
    let mut race = Race::new(count, runs);
    progress.expect(race.allowance);

    let run_round = |field: &mut Field, race: &Race, grants: &[Grant]| {
        let run = |&(build, until): &Grant| {
            let more = seeds.part(asked.first_seed, field.entrants[build].seeds..until);
            let settings = [Setting::Build(role.clone(), field.catalogue.by_slot(build).concat())];
            let batch = Batch::run_with(&bundle, scenario, &settings, more, progress)?;
            let series = batch.series(metric);
            Ok((if series.is_random { until } else { runs }, series, batch.faults))
        };
        let results: Vec<_> = grants.par_iter().map(run).collect::<Result<_, Stopped>>()?;
        for (&(build, _), (seeds, series, faults)) in grants.iter().zip(results) {
            field.add(build, series, &faults, seeds);
        }
        if let Some(report) = report {
            report(asked.of(field, race, shown));
        }
        Ok::<(), Stopped>(())
    };
    // The dearest and largest go first, since the best is likeliest among them.
    let everyone: Vec<Grant> = (0..count).rev().map(|build| (build, race.level)).collect();
    for part in everyone.chunks((count / FIRST_ROUND_PARTS).max(SMALLEST_PART)) {
        run_round(&mut field, &race, part)?;
    }
    loop {
        let grants = race.next_round(&field);
        if grants.is_empty() {
            return Ok(Standings { is_final: true, ..asked.of(&field, &race, shown) });
        }
        run_round(&mut field, &race, &grants)?;
    }
}
