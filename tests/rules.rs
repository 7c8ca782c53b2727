//! The rules, as scenarios: `conformance/` is the contract.

use std::fs;
use std::path::Path;
use std::time::Duration;

use gasworks_core::authoring::*;
use proptest::collection::btree_set;
use proptest::prelude::{ProptestConfig, prop_assert, proptest};
use proptest::test_runner::RngSeed;

fn check(file: &str) {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(file)).unwrap();
    let bundle = Bundle::from_ron(&text).unwrap();
    assert_eq!(errors(&bundle).iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(Bundle::from_ron(&bundle.to_ron()).unwrap(), bundle);
    assert_eq!(Bundle::from_json(&bundle.to_json()).unwrap(), bundle);

    let mut failures = Vec::new();
    for (name, scenario) in bundle.all::<Scenario>() {
        let simulation = Simulation::new(&bundle, name, scenario).unwrap();
        let run = simulation.run(&RunOptions::default());
        assert_ne!(run.ending, Ending::Limit, "{name}");
        assert!(!run.has_unexpected_faults(), "{name}: {:?}", run.faults);
        let failed = scenario.expect.iter().zip(&run.expectations).filter(|(_, verdict)| !verdict.passed);
        failures.extend(failed.map(|(expected, verdict)| format!("{name}: {expected:?} was {:?}", verdict.actual)));

        let mut traced = simulation.run(&RunOptions { trace: true, ..RunOptions::default() });
        let trace = traced.trace.take().unwrap();
        assert_eq!(traced, run, "tracing changed {name}");
        assert_frames_change_nothing(&simulation, &trace);
        for event in &trace.events {
            let is_from_outside = matches!(
                event.happening,
                Happening::Spawned
                    | Happening::Scripted { .. }
                    | Happening::Rotated { .. }
                    | Happening::Retargeted { .. }
            );
            let may_be_early = matches!(event.happening, Happening::Fault { .. });
            assert!(may_be_early || event.cause.is_none() == is_from_outside, "{name}: {event:?}");
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// At 30 Hz, at 144 Hz, and in uneven slices with a save and a restore before every seventh.
fn assert_frames_change_nothing(simulation: &Simulation, trace: &Trace) {
    let mut state = 1_u64;
    let mut uneven = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        Frame { length: Duration::from_nanos(state >> 36), follows_a_save: (state >> 20).is_multiple_of(7) }
    };
    let even = |hertz| move || Frame { length: Duration::from_secs(1) / hertz, follows_a_save: false };
    for frames in [&mut even(30) as &mut dyn FnMut() -> Frame, &mut even(144), &mut uneven] {
        let run = simulation.run_in_frames(&RunOptions { trace: true, ..RunOptions::default() }, frames);
        assert!(run.trace.as_ref() == Some(trace), "frames changed {}", simulation.id());
    }
}

#[test]
fn a_game_runs_the_starters_scenarios_as_the_editor_does() {
    let bundle = gasworks_project::starter().bundle;
    for (name, scenario) in bundle.all::<Scenario>() {
        let simulation = Simulation::new(&bundle, name, scenario).unwrap();
        let run = simulation.run(&RunOptions { trace: true, ..RunOptions::default() });
        assert_frames_change_nothing(&simulation, &run.trace.unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Tenths of a second meet the instants at which things happen, and the microsecond before or after.
    #[test]
    fn a_save_and_restore_at_any_instant_changes_no_mechanic(seed: u64, instants in btree_set((1..110_u64, 0..3_u64), 1..12)) {
        for text in [include_str!("mechanics.bundle.ron"), include_str!("lengths_and_conditions.bundle.ron")] {
            let bundle = Bundle::from_ron(text).unwrap();
            for (name, scenario) in bundle.all::<Scenario>().filter(|(name, _)| !name.as_str().contains("LongChain")) {
                let simulation = Simulation::new(&bundle, name, scenario).unwrap();
                let options = RunOptions { seed: Some(seed), trace: true, ..RunOptions::default() };
                let (mut ends, mut start) = (instants.iter().map(|(tenths, more)| tenths * 100_000 + more - 1), 0);
                let frames = || {
                    let end = ends.next().unwrap_or(start + 100_000_000);
                    Frame { length: Duration::from_micros(end - std::mem::replace(&mut start, end)), follows_a_save: true }
                };
                prop_assert!(simulation.run_in_frames(&options, frames) == simulation.run(&options), "{name}");
            }
        }
    }
}

macro_rules! bundles {
    ($($test:ident: $file:literal,)*) => {$(
        #[test]
        fn $test() {
            check($file);
        }
    )*};
}

bundles! {
    abilities: "conformance/abilities.bundle.ron",
    arena: "conformance/arena.bundle.ron",
    attributes: "conformance/attributes.bundle.ron",
    conditions: "conformance/conditions.bundle.ron",
    corners_of_lengths_and_conditions: "lengths_and_conditions.bundle.ron",
    corrections: "conformance/corrections.bundle.ron",
    events: "conformance/events.bundle.ron",
    lengths: "conformance/lengths.bundle.ron",
    mechanics: "mechanics.bundle.ron",
    periods: "conformance/periods.bundle.ron",
    places: "conformance/places.bundle.ron",
    corners_of_the_arena: "arena.bundle.ron",
    corners_of_places: "places.bundle.ron",
    scoped: "conformance/scoped.bundle.ron",
    stacking: "conformance/stacking.bundle.ron",
    tags: "conformance/tags.bundle.ron",
    tangents: "conformance/tangents.bundle.ron",
    unreal: "conformance/unreal.bundle.ron",
    values: "conformance/values.bundle.ron",
}
