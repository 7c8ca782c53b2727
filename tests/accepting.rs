//! `gasworks test --accept`.

use serde_json::{Value, json};

use crate::cli::Sandbox;

/// Health ends at 100 - 100 / 3.
fn fight(expect: &str) -> String {
    format!(
        "Bundle(\r
    format: 1,\r
    attribute_sets: {{\"Vitals\": (attributes: {{\"Health\": (default: 100)}})}},\r
    effects: {{\"Hit\": (modifiers: [(attribute: \"Health\", magnitude: \"-100 / 3\")])}},\r
    scenarios: {{\"Fight\": (\r
        duration: 3, actors: {{\"hero\": ()}},\r
        script: [(at: 1, do: [ApplyEffect(effect: \"Hit\")])],\r
        expect: [ // Agreed on.\r
            {expect}\r
        ],\r
    )}},\r
)\r
"
    )
}

#[test]
fn only_the_numbers_of_failed_expectations_change() {
    let expect = |[exact, near, rough]: [&str; 3]| {
        fight(&format!(
            "(that:\"hero.Health\",is:{exact} /* exact */), (at: 0, that: \"hero.Health\", is: 100.0),
            (that: \"hero.Health\", is: {near}, within: 0.01), (within: 5, is: {rough}, that: \"hero.Health\"),"
        ))
    };
    let sandbox = Sandbox::new().with("f.bundle.ron", expect(["80", "80", "80"]));
    sandbox.run("test f.bundle.ron", 1);
    assert_eq!(sandbox.read("f.bundle.ron"), expect(["80", "80", "80"]));

    let out = sandbox.run("test f.bundle.ron --accept", 0).out;
    assert_eq!(sandbox.read("f.bundle.ron"), expect(["66.666667", "66.67", "67"]));
    assert!(out.contains("accepted Fight, expect[2]: hero.Health is 80 → 66.67\n"), "{out}");
    assert!(out.ends_with("1 passed, 0 failed\n"), "{out}");
    sandbox.run("test f.bundle.ron", 0);
}

#[test]
fn a_bound_or_a_condition_is_never_loosened() {
    for stays in [
        "(that: \"hero.Health\", at_least: 70)",
        "(that: \"hero.Health\", at_most: 60)",
        "(that: \"hero.Health > 70\")",
        "(that: \"hero.Health\", is: 80, at_least: 70)",
        "(at: 9, that: \"hero.Health\", is: 80)",
        "(that: \"hero.Health / 0\", is: 80)",
    ] {
        let expect = |is: &str| fight(&format!("{stays}, (at: 0, that: \"hero.Health\", is: {is})"));
        let sandbox = Sandbox::new().with("f.bundle.ron", expect("90"));
        let report: Value =
            serde_json::from_str(&sandbox.run("test f.bundle.ron --accept --format json", 1).out).unwrap();
        assert_eq!(sandbox.read("f.bundle.ron"), expect("100"), "{stays}");
        assert_eq!(report["scenarios"][0]["accepted"], json!([{"field": "expect[1]", "before": 90.0, "after": 100.0}]));
        assert_eq!(report["scenarios"][0]["failures"].as_array().unwrap().len(), 1, "{stays}");
    }
}

#[test]
fn nothing_is_accepted_from_a_run_that_went_wrong() {
    let text = fight("(that: \"hero.Health\", is: 80)");
    let faulty = text.replace("-100 / 3", "-100 / (target.Health - 100)");
    let sandbox = Sandbox::new().with("faulty.bundle.ron", &faulty).with("long.bundle.ron", &text);
    sandbox.run("test faulty.bundle.ron --accept", 1);
    sandbox.run("test long.bundle.ron --accept --max-events 1", 1);
    assert_eq!((sandbox.read("faulty.bundle.ron"), sandbox.read("long.bundle.ron")), (faulty, text));
}

#[test]
fn nothing_is_accepted_while_a_file_does_not_load() {
    let scenario = "Scenario(duration: 1, actors: {\"hero\": ()}, expect: [(that: \"time\", is: 5)])";
    let sandbox = Sandbox::new().with("p/Wait.scenario.ron", scenario).with("p/Vitals.attributes.ron", "AttributeSet(");
    assert!(sandbox.run("test p --accept", 1).err.contains("nothing is accepted"));
    assert_eq!(sandbox.read("p/Wait.scenario.ron"), scenario);
}
