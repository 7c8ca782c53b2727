//! T6: runaway assets neither hang nor overflow the stack, which is 2 MB on a test's thread.

use super::*;

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// The actor `a` activates `Loop`, whose first node is `n`.
#[track_caller]
fn check_loop(nodes: &str, expect: &str) {
    let fields = format!(
        r#"effects: {{"Buff": (duration: Infinite)}}, abilities: {{"Loop": (start: ["n"], nodes: {{{nodes}}})}},
        scenarios: {{"S": (actors: {{"a": (abilities: [(ability: "Loop")])}}, script: [(do: [Activate(ability: "Loop")])],
            expect: [(that: "count(Fault)", is: 1), (that: "count(Cancelled, a, Loop)", is: 1), {expect}])}}"#
    );
    check(&bundle(&fields), &RunOptions::default());
}

#[test]
fn a_loop_of_zero_delays_is_one_chain() {
    check_loop(r#""n": Delay(seconds: 0, then: ["n"])"#, "");
}

#[test]
fn a_loop_with_many_wires_does_not_fill_the_memory() {
    check_loop(&format!(r#""n": Branch(condition: 1, then: [{}])"#, each(5000, |_| r#""n""#.into())), "");
}

#[test]
fn a_loop_that_fills_an_actor_stops_at_10_000_entries() {
    let nodes = r#""n": Do(actions: [ApplyEffect(effect: "Buff")], then: ["n"])"#;
    check_loop(nodes, r#"(that: "stacks_of(a, Buff)", is: 10000)"#);
}

#[test]
fn an_ability_whose_last_node_is_dropped_is_cancelled() {
    let fields = r#"
        effects: {"Fork": (on_application: [ApplyEffect(effect: "Fork"), ApplyEffect(effect: "Fork")])},
        abilities: {"Cast": (start: ["n"], nodes: {"n": Do(actions: [ApplyEffect(effect: "Fork")])})},
        scenarios: {"S": (actors: {"a": (abilities: [(ability: "Cast")])}, script: [(do: [Activate(ability: "Cast")])],
            expect: [(that: "count(Fault)", is: 1), (that: "count(Cancelled, a, Cast)", is: 1)])}"#;
    check(&bundle(fields), &RunOptions::default());
}

#[test]
fn cancellations_that_set_each_other_off_nest_only_64_deep() {
    let link = |index| {
        let rest = r#"start: ["n"], nodes: {"n": Delay(seconds: 99)}"#;
        format!(r#""A{index}": (triggers: [TagPresent("T{index}")], owned_tags: ["T{}"], {rest})"#, index + 1)
    };
    let fields = format!(
        r#"abilities: {{{}}}, scenarios: {{"S": (actors: {{"a": (abilities: [{}])}},
            script: [(do: [AddTag(tag: "T50"), AddTag(tag: "T0"), RemoveTag(tag: "T50")]), (at: 1, do: [RemoveTag(tag: "T0")])],
            expect: [(at: 0, that: "is_active(a, A99)"), (that: "count(Fault)", is: 1), (that: "is_active(a, A64) && !is_active(a, A63)")])}}"#,
        each(100, link),
        each(100, |index| format!(r#"(ability: "A{index}")"#)),
    );
    check(&bundle(&fields), &RunOptions::default());
}

#[test]
fn the_deepest_calculations_inside_the_deepest_applications_fit_the_stack() {
    let deep = format!("{}1{}", "abs(1 + ".repeat(60), ")".repeat(60));
    let calculation = |index| match index {
        63 => format!(r#""C63": (result: "{deep}", actions: [ApplyEffect(effect: "E")])"#),
        _ => format!(r#""C{index}": (result: "calc(C{0})", actions: [Calculate(calculation: "C{0}")])"#, index + 1),
    };
    let fields = format!(
        r#"calculations: {{{}}},
        effects: {{"E": (duration: Infinite, condition: "calc(C0)", on_application: [ApplyEffect(effect: "E", when: "stacks_of(target, E) < 62"),
            Calculate(calculation: "C0", when: "stacks_of(target, E) < 65")])}},
        scenarios: {{"S": (actors: {{"a": (effects: ["E"])}}, expect: [(that: "count(Fault)", is: 1)])}}"#,
        each(64, calculation),
    );
    check(&bundle(&fields), &traced());
}

#[test]
fn calculations_that_double_at_each_link_give_up() {
    let calculation = |index| match index {
        60 => r#""C60": (result: 1)"#.into(),
        _ => format!(r#""C{index}": (result: "calc(C{0}) + calc(C{0})")"#, index + 1),
    };
    let scenario = r#"(actors: {"a": ()}, script: [(do: [Modify(attribute: "Health", op: Override, magnitude: "calc(C0)")])],
        expect: [(that: "a.Health", is: 0), (that: "count(Fault)", at_least: 1)])"#;
    let fields = format!(r#"calculations: {{{}}}, scenarios: {{"S": {scenario}}}"#, each(61, calculation));
    check(&bundle(&fields), &RunOptions::default());
}

#[test]
fn a_long_chain_of_live_values_needs_no_stack() {
    let fields = format!(
        r#"attribute_sets: {{"Chain": (attributes: {{{}}})}}, effects: {{"E": (duration: Infinite, modifiers: [{}])}},
        scenarios: {{"S": (actors: {{"a": (effects: ["E"])}}, expect: [(that: "a.A0", is: 5000)])}}"#,
        each(5001, |index| format!(r#""A{index}": ()"#)),
        each(5000, |index| format!(r#"(attribute: "A{index}", magnitude: "target.A{} + 1")"#, index + 1)),
    );
    check(&bundle(&fields), &RunOptions::default());
}

#[test]
fn a_run_stops_at_its_limit() {
    let fields = r#"scenarios: {"S": (duration: 1e9, actors: {"a": ()}, script: [(every: 1, do: [])])}"#;
    let run = simulation(&bundle(fields)).unwrap().run(&RunOptions { max_work: 1000, ..RunOptions::default() });
    assert_eq!((run.ending, run.passed()), (Ending::Limit, false));
}

#[test]
fn a_full_trace_is_cut_short_and_the_run_goes_on() {
    let fields = format!(
        r#"effects: {{"E": (duration: Infinite, period: (seconds: 0.002), cues: [{}])}},
        scenarios: {{"S": (actors: {{"a": (effects: ["E"])}})}}"#,
        each(1000, |_| r#"(tag: "Cue")"#.into()),
    );
    let run = simulation(&bundle(&fields)).unwrap().run(&traced());
    assert_eq!(run.ending, Ending::Elapsed);
    assert!(run.trace.unwrap().is_cut_short);
}

/// Each of a crowd walks and thinks, which takes about 20 units a second.
fn crowd_with(effects: &str, script: &str) -> Simulation {
    let fields = format!(
        r#"effects: {{{effects}}}, actors: {{"Cell": (abilities: [(ability: "Split")], rotation: [(ability: "Split")])}},
        abilities: {{"Split": (start: ["wait"], nodes: {{
            "wait": Delay(seconds: 0.01, then: ["split"]), "split": Do(actions: [Spawn(actor: "Cell", count: 20)]),
        }})}},
        scenarios: {{"Fight": (
            duration: 60, actors: {{"a": (), "crowd": (count: 50, movement: (speed: 1), retarget: ())}}, script: [{script}],
        )}}"#
    );
    simulation(&bundle(&fields)).unwrap()
}

#[test]
fn p6_the_defeated_cost_no_work() {
    let fields = r#"vitals: (defeated: "Dead"), scenarios: {"Fight": (
        duration: 2000, actors: {"a": (), "heap": (count: 100, tags: ["Dead"], movement: (speed: 1), retarget: ())},
    )}"#;
    let run = simulation(&bundle(fields)).unwrap().run(&RunOptions { max_work: 2000, ..RunOptions::default() });
    assert_eq!(run.ending, Ending::Elapsed);
}

#[test]
fn r9_a_crowd_goes_on_past_the_limit_of_work_and_a_runaway_in_it_does_not() {
    let options = RunOptions { max_work: 10_000, ..RunOptions::default() };
    assert_eq!(crowd_with("", "").run(&options).ending, Ending::Elapsed);

    let ticking = r#""Tick": (duration: Infinite, period: (seconds: 0.001, execute_on_application: false), executions: [ApplyEffect(effect: "Tick")])"#;
    for script in [r#"(at: 50, do: [ApplyEffect(effect: "Tick")])"#, r#"(at: 50, do: [Spawn(actor: "Cell")])"#] {
        let run = crowd_with(ticking, script).run(&options);
        assert!(run.ending == Ending::Limit && (50.0..50.1).contains(&run.end.seconds()), "{script}: {:?}", run.end);
    }
}
