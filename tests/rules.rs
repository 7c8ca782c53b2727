//! The rules, as scenarios: `conformance/` is the contract, and `rules/` covers its corners.

use std::fs;
use std::path::Path;

use gasworks_core::authoring::*;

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
        let failed = scenario.expect.iter().zip(&run.expectations).filter(|(_, verdict)| !verdict.passed);
        failures.extend(failed.map(|(expected, verdict)| format!("{name}: {expected:?} was {:?}", verdict.actual)));

        let mut traced = simulation.run(&RunOptions { trace: true, ..RunOptions::default() });
        let trace = traced.trace.take().unwrap();
        assert_eq!(traced, run, "tracing changed {name}");
        for event in &trace.events {
            let is_from_outside =
                matches!(event.happening, Happening::Spawned | Happening::Scripted { .. } | Happening::Rotated { .. });
            let may_be_early = matches!(event.happening, Happening::Fault { .. });
            assert!(may_be_early || event.cause.is_none() == is_from_outside, "{name}: {event:?}");
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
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
    attributes: "conformance/attributes.bundle.ron",
    events: "conformance/events.bundle.ron",
    periods: "conformance/periods.bundle.ron",
    stacking: "conformance/stacking.bundle.ron",
    tags: "conformance/tags.bundle.ron",
    unreal: "conformance/unreal.bundle.ron",
    values: "conformance/values.bundle.ron",
}
