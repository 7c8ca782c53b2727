//! Runs every scenario against its expectations.

use gasworks_core::authoring::*;

use crate::report::{number, verdict_words};

#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    pub scenario: AssetId,
    pub expectations: usize,
    /// What is wrong, and where.
    pub failures: Vec<(String, AssetId, FieldPath)>,
}

/// A tenth of the command line's, so that a runaway does not hold up the others for long.
const MAX_WORK: u64 = 1_000_000;

pub fn run_all(bundle: &Bundle) -> Vec<Checked> {
    let check = |(name, scenario): (&Name, &Scenario)| {
        let id = AssetId::new(Kind::Scenario, name.clone());
        let run = Simulation::new(bundle, name, scenario)
            .map(|simulation| simulation.run(&RunOptions { max_work: MAX_WORK, ..RunOptions::default() }));
        let failures = match run {
            Err(errors) => errors
                .into_iter()
                .map(|error| (format!("{}: {}", error.asset.name, error.message), error.asset, error.path))
                .collect(),
            Ok(run) if run.ending == Ending::Limit => vec![(
                format!("it reaches the window's limit at {} s", number(run.end.seconds())),
                id.clone(),
                FieldPath::default(),
            )],
            Ok(run) => {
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
