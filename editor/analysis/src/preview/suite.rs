//! Runs every scenario against its expectations.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::report::{FaultReport, Recording, field_words, number, verdict_words};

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
        let failures = match Simulation::new(bundle, name, scenario) {
            Ok(simulation) => failures(bundle, simulation),
            Err(errors) => errors
                .into_iter()
                .map(|error| (format!("{}: {}", error.asset.name, error.message), error.asset, error.path))
                .collect(),
        };
        Checked { scenario: AssetId::new(Kind::Scenario, name.clone()), expectations: scenario.expect.len(), failures }
    };
    bundle.all::<Scenario>().map(check).collect()
}

fn failures(bundle: &Bundle, simulation: Simulation) -> Vec<(String, AssetId, FieldPath)> {
    let (id, run, mut failures) = (simulation.id(), simulation.run(&RunOptions::default()), Vec::new());
    if run.has_unexpected_faults() {
        for fault in FaultReport::all(&simulation, &run) {
            let words = format!("{} ({})", fault.sentence(&fault.when()), field_words(&fault.site.path));
            failures.push((words, fault.site.asset, fault.site.path));
        }
    }
    if run.ending == Ending::Limit {
        let options = RunOptions { max_work: 100_000, max_events: 100_000, ..RunOptions::default() };
        let start = Recording::new(bundle, simulation, options);
        let cause = start.runaway().map(|(cause, _)| format!(": {cause}")).unwrap_or_default();
        let words = format!("it reaches the limit at {} s{cause}", number(run.end.seconds()));
        failures.push((words, id, FieldPath::default()));
        return failures;
    }
    for (index, (expected, verdict)) in simulation.scenario().expect.iter().zip(&run.expectations).enumerate() {
        if !verdict.passed {
            failures.push((verdict_words(expected, verdict), id.clone(), FieldPath::of("expect").join(index)));
        }
    }
    failures
}
