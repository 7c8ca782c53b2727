//! An actor's attributes at each level, as they stand once its starting effects are on.

use std::collections::BTreeSet;

use super::*;
use crate::staging::idle;

/// A longer range is gone through in steps.
const MOST_LEVELS: u32 = 100;
const LEVEL: &str = "previewed_level";

#[derive(Clone, Debug, PartialEq)]
pub struct AttributeTable {
    pub levels: Vec<u32>,
    /// Those that change with the level come first. Meta attributes, which hold nothing, are left out.
    pub rows: Vec<AttributeRow>,
    /// What went wrong in setting it up, at the first level where something did.
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttributeRow {
    pub attribute: AttributeName,
    /// One for each level. `None` where the run reached its limit.
    pub values: Vec<Option<Figure>>,
}

impl AttributeRow {
    pub fn is_constant(&self) -> bool {
        self.values.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// The places of the levels at which it differs from the one before.
    fn changes(&self) -> BTreeSet<usize> {
        (1..self.values.len()).filter(|&place| self.values[place] != self.values[place - 1]).collect()
    }
}

impl AttributeTable {
    pub fn row(&self, attribute: &str) -> Option<&AttributeRow> {
        self.rows.iter().find(|row| row.attribute.matches(&attribute.into()))
    }

    pub fn is_random(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.values).flatten().any(Figure::is_random)
    }

    /// The places of the levels to show where there is `room` for only so many: both ends, every step of the
    /// attributes that have few, and round levels for as long as the others grow.
    pub fn telling_places(&self, room: usize) -> Vec<usize> {
        let levels = &self.levels;
        if levels.len() <= room.max(2) {
            return (0..levels.len()).collect();
        }
        let (mut places, mut last_unshown) = (BTreeSet::from([0, levels.len() - 1]), None);
        let mut steps: Vec<_> = self.rows.iter().map(AttributeRow::changes).collect();
        steps.sort_by_key(BTreeSet::len);
        for changes in steps {
            if places.union(&changes).count() <= room {
                places.extend(changes);
            } else {
                last_unshown = last_unshown.max(changes.last().copied());
            }
        }
        let Some(last) = last_unshown else { return places.into_iter().collect() };
        let count = |place: usize| if levels[1] - levels[0] == 1 { levels[place] as usize } else { place };
        let with_every = |step: usize| -> BTreeSet<usize> {
            let round = (0..last).filter(|&place| count(place).is_multiple_of(step));
            round.chain([last]).chain(places.iter().copied()).collect()
        };
        let fitting = [2, 3, 5, 10, 20, 25, 50].into_iter().map(with_every).find(|more| more.len() <= room);
        fitting.unwrap_or(places).into_iter().collect()
    }
}

pub(super) fn levels((one, other): (u32, u32)) -> Vec<u32> {
    let (first, last) = (one.min(other).min(HIGHEST_LEVEL), one.max(other).min(HIGHEST_LEVEL));
    let step = (last - first).div_ceil(MOST_LEVELS - 1).max(1);
    (first..last).step_by(step as usize).chain([last]).collect()
}

pub fn by_level(
    bundle: &Bundle,
    actor: &ActorName,
    levels: Vec<u32>,
    seeds: u64,
) -> Result<AttributeTable, Vec<Diagnostic>> {
    let own = idle(&TrackedBundle::for_one_use(bundle), Some(actor), Some(LEVEL.into()), None, 0.0);
    let (mut rows, mut metrics) = (Vec::new(), Map::default());
    for (_, set) in bundle.sets_of(&bundle.whole_actor(&own)) {
        for (name, _) in set.attributes.iter().filter(|(_, attribute)| !attribute.meta) {
            let read = format!("{ACTOR}.{}", quoted(name.as_str()));
            metrics.push((format!("value{}", rows.len()).as_str().into(), read.as_str().into()));
            rows.push(AttributeRow { attribute: name.clone(), values: Vec::new() });
        }
    }
    let scenario = Scenario {
        duration: Number(0.0),
        parameters: [(LEVEL.into(), Number(1.0))].into_iter().collect(),
        actors: [(ACTOR.into(), own)].into_iter().collect(),
        metrics,
        ..Scenario::default()
    };
    let simulation = Simulation::new(bundle, &SCENARIO_NAME.into(), &scenario)?;

    let mut faults = Vec::new();
    for &level in &levels {
        let run = |seed| simulation.run(&RunOptions { parameters: vec![(LEVEL.into(), level.into())], ..seeded(seed) });
        let mut runs = vec![run(0)];
        if runs[0].is_random && runs[0].ending != Ending::Limit {
            runs.extend((1..seeds).map(run));
        }
        for (metric, row) in rows.iter_mut().enumerate() {
            row.values.push(Figure::of(runs.iter().filter_map(|run| *run.metrics.get(metric)?)));
        }
        if let Some(run) = runs.iter().find(|run| !run.faults.is_empty()).filter(|_| faults.is_empty()) {
            let when = format!("at level {level}");
            faults.extend(FaultReport::all(&simulation, run).iter().map(|fault| fault_words(fault, &when)));
        }
    }
    rows.sort_by_key(AttributeRow::is_constant);
    Ok(AttributeTable { levels, rows, faults })
}
