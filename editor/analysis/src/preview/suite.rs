//! Runs every scenario against its expectations.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::expectations::{NewValue, new_values};

use super::limits::{self, SCENARIO_WORK};
use super::traced::logged;
use crate::report::{FaultReport, Recording, field_words, number, verdict_words};

#[derive(Default)]
pub struct Suite {
    /// What the results are of. The open project may be an edit ahead.
    pub project: Arc<Project>,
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
    /// For the failures that can be accepted.
    pub new_values: Vec<NewValue>,
}

/// Runs only the scenarios that the edits since its last run reach.
#[derive(Default)]
pub struct SuiteRunner {
    /// Taken out while it is updated, so after a panic it is not trusted.
    last: Option<(Arc<Project>, AssetMemos<Option<Checked>>)>,
}

impl SuiteRunner {
    pub fn run(&mut self, project: &Arc<Project>) -> Vec<Checked> {
        let (diff, mut results) = match self.last.take() {
            Some((old, results)) => (BundleDiff::between(&old.bundle, &project.bundle), results),
            None => (BundleDiff::total(), AssetMemos::default()),
        };
        let bundle = TrackedBundle::new(&project.bundle);
        results.update(&bundle, &diff, |_, id, asset| Some(check(&bundle, id, Scenario::of(asset)?)));
        let checked = results.in_order(&bundle).into_iter().filter_map(|(_, checked)| checked.clone()).collect();
        self.last = Some((project.clone(), results));
        checked
    }
}

fn check(bundle: &TrackedBundle, id: &AssetId, scenario: &Scenario) -> Checked {
    let mut values = Vec::new();
    let failures = match logged(bundle, Simulation::new(bundle.unlogged(), &id.name, scenario)) {
        Ok(simulation) => {
            let run = simulation.run(&RunOptions::default());
            values = new_values(scenario, &run);
            failures(bundle.unlogged(), simulation, &run)
        }
        Err(errors) => errors
            .into_iter()
            .map(|error| (format!("{}: {}", error.asset.name, error.message), error.asset, error.path))
            .collect(),
    };
    Checked { scenario: id.clone(), expectations: scenario.expect.len(), failures, new_values: values }
}

fn failures(bundle: &Bundle, simulation: Simulation, run: &Run) -> Vec<(String, AssetId, FieldPath)> {
    let (id, mut failures) = (simulation.id(), Vec::new());
    if run.has_unexpected_faults() {
        for fault in FaultReport::all(&simulation, run) {
            let words = format!("{} ({})", fault.sentence(&fault.when()), field_words(&fault.site.path));
            failures.push((words, fault.site.asset, fault.site.path));
        }
    }
    if run.ending == Ending::Limit {
        // The start of a runaway shows its cause. A crowd's ordinary work would fill so short a trace.
        let start = if limits::has_crowd(simulation.scenario()) {
            limits::record(bundle, simulation, RunOptions { max_work: SCENARIO_WORK, ..RunOptions::default() })
        } else {
            let options = RunOptions { max_work: 100_000, max_events: 100_000, ..RunOptions::default() };
            Recording::new(bundle, simulation, options)
        };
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
