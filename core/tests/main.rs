//! Core's tests, in one binary. The workspace's `tests/conformance` holds the common cases.

mod ai;
mod api;
mod arena_in_games;
mod assets;
mod carrying_on;
mod corrections;
mod crowds;
mod errors;
mod generated;
mod hud;
mod lengths_in_games;
mod limits;
mod observers;
mod physics;
mod places;
mod properties;
mod random_calls;
mod random_game;
mod reading;
mod recorded;
mod renames;
mod replays;
mod rules;
mod runaways;
mod swaps;
mod trace;

use gasworks_core::authoring::*;

/// A bundle with these fields, and the attributes `Health` (100, at least 0) and `Score`.
fn bundle_text(fields: &str) -> String {
    let stats = r#"{"Stats": (attributes: {"Health": (default: 100, min: 0), "Score": ()})}"#;
    let stats = if fields.contains("attribute_sets:") { String::new() } else { format!("attribute_sets: {stats},") };
    format!("Bundle(format: 1, {stats} {fields})")
}

#[track_caller]
fn bundle(fields: &str) -> Bundle {
    Bundle::from_ron(&bundle_text(fields)).unwrap()
}

/// Compiles the bundle's first scenario.
#[track_caller]
fn simulation(bundle: &Bundle) -> Result<Simulation, Vec<Diagnostic>> {
    let (name, scenario) = bundle.all::<Scenario>().next().unwrap();
    Simulation::new(bundle, name, scenario)
}

fn traced() -> RunOptions {
    RunOptions { trace: true, ..RunOptions::default() }
}

/// Every scenario of the bundle must run to its end and meet its expectations.
#[track_caller]
fn check(bundle: &Bundle, options: &RunOptions) {
    let mut failures = Vec::new();
    for (name, scenario) in bundle.all::<Scenario>() {
        let run = Simulation::new(bundle, name, scenario).unwrap().run(options);
        if run.ending == Ending::Limit {
            failures.push(format!("{name}: it reached the limit"));
        }
        if run.has_unexpected_faults() {
            failures.push(format!("{name}: {:?}", run.faults));
        }
        for (expected, verdict) in scenario.expect.iter().zip(run.expectations).filter(|(_, verdict)| !verdict.passed) {
            failures.push(format!("{name}: {} is {:?}", expected.that, verdict.actual));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
