//! An actor's attributes at each level, as they stand once its starting effects are on.

use super::*;
use crate::report::{FaultReport, number};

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
}

impl AttributeTable {
    pub fn row(&self, attribute: &str) -> Option<&AttributeRow> {
        self.rows.iter().find(|row| row.attribute.matches(&attribute.into()))
    }

    pub fn is_random(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.values).flatten().any(Figure::is_random)
    }

    /// Every level, with plain numbers, for the clipboard.
    pub fn text(&self) -> String {
        let heading = ["Level".to_owned()].into_iter().chain(self.levels.iter().map(u32::to_string)).collect();
        let rows = self.rows.iter().map(|row| {
            let values = row.values.iter().map(|value| value.map(|value| number(value.mean)).unwrap_or_default());
            [row.attribute.to_string()].into_iter().chain(values).collect()
        });
        tab_separated([heading].into_iter().chain(rows))
    }
}

fn levels((one, other): (u32, u32)) -> Vec<u32> {
    let (first, last) = (one.min(other).min(HIGHEST_LEVEL), one.max(other).min(HIGHEST_LEVEL));
    let step = (last - first).div_ceil(MOST_LEVELS - 1).max(1);
    (first..last).step_by(step as usize).chain([last]).collect()
}

pub(super) fn by_level(
    bundle: &Bundle,
    actor: &ActorName,
    range: (u32, u32),
) -> Result<AttributeTable, Vec<Diagnostic>> {
    let own = idle(Some(actor), Some(LEVEL.into()), None, 0.0);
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

    let (levels, mut faults) = (levels(range), Vec::new());
    for &level in &levels {
        let run = |seed| simulation.run(&RunOptions { parameters: vec![(LEVEL.into(), level.into())], ..seeded(seed) });
        let mut runs = vec![run(0)];
        if runs[0].is_random && runs[0].ending != Ending::Limit {
            runs.extend((1..SEEDS).map(run));
        }
        for (metric, row) in rows.iter_mut().enumerate() {
            row.values.push(Figure::of(runs.iter().filter_map(|run| *run.metrics.get(metric)?)));
        }
        if let Some(run) = runs.iter().find(|run| !run.faults.is_empty()).filter(|_| faults.is_empty()) {
            let when = format!("at level {level}");
            faults.extend(FaultReport::all(&simulation, run).iter().map(|fault| fault.sentence(&when)));
        }
    }
    rows.sort_by_key(AttributeRow::is_constant);
    Ok(AttributeTable { levels, rows, faults })
}
