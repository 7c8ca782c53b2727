//! Runs every scenario against its expectations.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::report::{Recording, number, verdict_words};

#[derive(Default)]
pub struct Suite {
    pub results: Arc<Vec<Checked>>,
    /// The scenarios that have passed since the project was opened. One of them that fails has been broken.
    pub have_passed: HashSet<AssetId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    pub scenario: AssetId,
    pub expectations: usize,
    /// What is wrong, and where.
    pub failures: Vec<(String, AssetId, FieldPath)>,
}

pub fn run_all(bundle: &Bundle) -> Vec<Checked> {
    let check = |(name, scenario): (&Name, &Scenario)| {
        let id = AssetId::new(Kind::Scenario, name.clone());
        let run = Simulation::new(bundle, name, scenario)
            .map(|simulation| (simulation.run(&RunOptions::default()), simulation));
        let failures = match run {
            Err(errors) => errors
                .into_iter()
                .map(|error| (format!("{}: {}", error.asset.name, error.message), error.asset, error.path))
                .collect(),
            Ok((run, simulation)) if run.ending == Ending::Limit => {
                let start = Recording::new(
                    bundle,
                    simulation,
                    RunOptions { max_work: 100_000, max_events: 100_000, ..RunOptions::default() },
                );
                let cause = start.runaway().map(|(cause, _)| format!(": {cause}")).unwrap_or_default();
                vec![(
                    format!("it reaches the limit at {} s{cause}", number(run.end.seconds())),
                    id.clone(),
                    FieldPath::default(),
                )]
            }
            Ok((run, _)) => {
                let judged = scenario.expect.iter().zip(&run.expectations).enumerate();
                let failure = |(index, (expected, verdict))| {
                    (verdict_words(expected, verdict), id.clone(), FieldPath::of("expect").join(index))
                };
                judged.filter(|(_, (_, verdict))| !verdict.passed).map(failure).collect()
            }
        };
        Checked { scenario: id, expectations: scenario.expect.len(), failures }
    };
    bundle.all::<Scenario>().map(check).collect()
}
