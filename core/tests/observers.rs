//! Ticks and live values come out the same with a trace as without.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Ending, Run, RunOptions, bundle, simulation, traced};

/// Some have a short form, and some overflow. `#` stands for an attribute.
const MAGNITUDES: &[&str] = &[
    "3",
    "target.#",
    "source.#",
    "target.# * 1.1",
    "target.# / 4 - 2",
    "7 - source.#",
    "2 / target.# + 1",
    "target.# / 0",
    "target.# * 1e307",
    "target.# + source.#",
    "(target.# + source.#) * 0.55",
    "base(target.#)",
    "snapshot(source.#) * 2",
];
const OPS: &[&str] = &["Add", "Add", "AddFinal", "MultiplyAdditive", "DivideAdditive", "MultiplyCompound", "Override"];
const EXTRAS: &[&str] = &["", "", "", "channel: 1", r#"group: "G""#, r#"target_tags: (require: ["Absent"])"#];
const TIMINGS: &[&str] =
    &["duration: Infinite", "duration: Seconds(1.2)", "duration: Seconds(2), period: (seconds: 0.3)"];
const ATTRIBUTES: &[&str] = &["Plain", "Zero", "Bounded", "Capped", "Hooked"];

fn effect() -> impl Strategy<Value = String> {
    (
        select(TIMINGS),
        select(OPS),
        select(MAGNITUDES),
        select(EXTRAS),
        [select(ATTRIBUTES), select(ATTRIBUTES)],
        any::<bool>(),
    )
        .prop_map(|(timing, op, magnitude, extra, [written, read], scale)| {
            let magnitude = magnitude.replace('#', read);
            format!(
                r#"({timing}, stacking: (limit: 3, scale: {scale}),
                    modifiers: [(attribute: "{written}", op: {op}, magnitude: "{magnitude}", {extra})])"#
            )
        })
}

/// Two actors who put four effects on each other, and stack them.
fn fields(effects: &[String]) -> String {
    let (mut named, mut script, mut metrics) = (String::new(), String::new(), String::new());
    for (number, effect) in effects.iter().enumerate() {
        named += &format!(r#""E{number}": {effect},"#);
        for (at, source) in [(0, "a"), (0, "b"), (1, "a")] {
            script += &format!(r#"(at: {at}.{number}, source: "{source}", do: [ApplyEffect(effect: "E{number}")]),"#);
        }
    }
    for attribute in ATTRIBUTES {
        metrics += &format!(r#""a {attribute}": "a.{attribute}", "b {attribute}": "b.{attribute}","#);
        metrics += &format!(r#""base {attribute}": "base(b.{attribute})","#);
    }
    format!(
        r#"attribute_sets: {{"Stats": (attributes: {{
            "Plain": (default: 5), "Zero": (), "Bounded": (default: 20, min: 1, max: 40),
            "Capped": (default: 4, max: "self.Plain"),
            "Hooked": (default: 9, after_execute: [Modify(attribute: "Zero", magnitude: "value")]),
        }})}},
        effects: {{{named}}},
        scenarios: {{"S": (
            duration: 2.25, actors: {{"a": (target: "b"), "b": (target: "a")}}, script: [{script}],
            metrics: {{{metrics} "faults": "count(Fault)", "ticks": "count(Executed, b, E0)"}},
        )}}"#
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_trace_changes_no_tick_and_no_live_value(effects in vec(effect(), 4)) {
        let simulation = simulation(&bundle(&fields(&effects))).unwrap();
        prop_assert_eq!(simulation.run(&RunOptions::default()), Run { trace: None, ..simulation.run(&traced()) });
    }
}

#[test]
fn a_draw_in_an_effects_text_does_not_make_a_traced_run_random() {
    let fields = r#"effects: {"Luck": (ui: (text: "{random()}"))},
        scenarios: {"S": (actors: {"a": ()}, script: [(do: [ApplyEffect(effect: "Luck")])])}"#;
    assert!(!simulation(&bundle(fields)).unwrap().run(&traced()).is_random);
}

#[test]
fn a_run_with_a_client_ends_where_the_trace_that_feeds_the_client_does() {
    let fields = r#"scenarios: {"S": (
        duration: 10, actors: {"a": ()}, script: [(every: 0.1, times: 99, do: [Modify(attribute: "Score", magnitude: 1)])],
    )}"#;
    let options = RunOptions { client: Some(("a".into(), 0.1)), max_events: 20, ..traced() };
    assert_eq!(simulation(&bundle(fields)).unwrap().run(&options).ending, Ending::Limit);
}
