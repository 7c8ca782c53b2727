//! What holds for any input. Seeded, so that every run tries the same cases.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::{Library, World};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Bundle, Ending, Run, RunOptions, bundle, bundle_text, errors, simulation, traced};

const RON_PIECES: &[&str] = &["", "(", ")", "[", "{", "\"", ",", "-", "0", "1e308", "힘", "\n", "\\", "/*", "'", "."];

const FORMULA_PIECES: &[&str] = &[
    "1",
    "0",
    "1e308",
    "15%",
    "level",
    "target.Health",
    "source.",
    "힘",
    "'",
    "(",
    ")",
    ")",
    ",",
    "+",
    "-",
    "/",
    "^",
    "!",
    "&&",
    " ",
    "pick(",
    "if(",
    "min(",
    "snapshot(",
    "up_to(",
    "caller(T",
    "count(",
    "stacks_of(target, E",
    "{",
    "}",
];

const ACTIONS: &[&str] = &[
    r#"ApplyEffect(effect: "E#")"#,
    r#"ApplyEffect(effect: "E#", stacks: 2, delay: 0.25)"#,
    r#"RemoveEffects(matching: (effect: "E#"), stacks: 1)"#,
    r#"AdjustDuration(matching: (effect: "E#"), seconds: -1)"#,
    r#"Modify(attribute: "Score", magnitude: "random()")"#,
    r#"SendEvent(tag: "T#")"#,
    r#"AddTag(tag: "T#")"#,
    r#"RemoveTag(tag: "T#")"#,
    r#"Activate(ability: "A")"#,
    r#"Cancel(tags: ["Ability"])"#,
    r#"Set(variable: "v", value: "v + 1")"#,
    "RemoveSelf()",
];

/// An effect takes one of each row. `@` stands for an action, and `#` for an effect's or tag's number.
const COMPONENTS: &[&[&str]] = &[
    &["", "duration: Infinite,", "duration: Seconds(0.7),", "duration: Seconds(1),"],
    &["", "", "period: (seconds: 0.333),", "period: (seconds: 0.5, on_uninhibit: ExecuteAndResetPeriod),"],
    &[
        r#"modifiers: [(attribute: "Health", magnitude: "v - target.Score")],"#,
        r#"modifiers: [(attribute: "Score", magnitude: "source.Health / 100 + tag_count(target, T#)")],"#,
    ],
    &[
        "",
        "stacking: (limit: 2, expiration: RemoveOne, on_change: [@]),",
        "stacking: (limit: 1, period: Reset, overflow: (actions: [@], clear: true)),",
        "stacking: (duration: Extend, max_duration: 0, expiration: Refresh),",
    ],
    &["", r#"granted_tags: ["T#"],"#],
    &["", r#"ongoing: (ignore: ["T#"]),"#, r#"removal: (require: ["T#"]),"#, r#"removes: [(effect: "E#")],"#],
    &["", "executions: [@],", "on_application: [@],"],
    &["", "on_expiry: (always: [@]),", r#"on_event: [(tag: "T#", actions: [@])],"#],
    &["", r#"granted_abilities: [(ability: "A")],"#],
];

/// Three effects and an ability that set each other off.
fn tangle() -> impl Strategy<Value = String> {
    vec(any::<Index>(), 64).prop_map(|choices| {
        let mut choices = choices.iter().cycle();
        let mut choose = |options: &[&'static str]| *choices.next().unwrap().get(options);
        let mut effect = || COMPONENTS.iter().map(|row| choose(row)).collect::<String>();
        let effects = [0, 1, 2].map(|number| format!(r#""E{number}": (variables: {{"v": "v + 1"}}, {})"#, effect()));
        let mut text = format!(
            r#"effects: {{{}}},
            abilities: {{"A": (tags: ["Ability"], triggers: [TagPresent("T#")], owned_tags: ["T#"], start: ["play"], nodes: {{
                "play": Montage(seconds: 0.6, windows: [(from: 0, until: 0.3, tag: "T#")], notifies: [(at: 0.2, tag: "T#")], then: ["do"]),
                "do": Do(actions: [ApplyEffect(effect: "E#")]),
            }})}},
            actors: {{"Dummy": (effects: ["E0", "E1", "E2", "E#"])}},
            scenarios: {{"S": (duration: 2, actors: {{"a": (parent: "Dummy")}}, metrics: {{"h": "a.Health", "s": "a.Score"}})}}"#,
            effects.join(",")
        );
        for (mark, options) in [('@', ACTIONS), ('#', &["0", "1", "2"])] {
            while text.contains(mark) {
                text = text.replacen(mark, choose(options), 1);
            }
        }
        text
    })
}

fn run_if_sound(bundle: &Bundle) {
    if errors(bundle).is_empty() {
        simulation(bundle).unwrap().run(&RunOptions { max_work: 10_000, ..traced() });
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn mangled_ron_never_panics(fields in tangle(), at: Index, length in 0..4_usize, piece in select(RON_PIECES)) {
        let mut text = bundle_text(&fields);
        let start = at.index(text.len() - length);
        text.replace_range(start..start + length, piece);
        if let Ok(bundle) = Bundle::from_ron(&text) {
            errors(&bundle);
        }
    }

    #[test]
    fn mangled_formulas_never_panic(pieces in vec(select(FORMULA_PIECES), 0..8)) {
        let text = pieces.concat();
        for field in [format!(r#"chance: "{text}""#), format!(r#"ongoing: (query: "{text}")"#), format!(r#"ui: (text: "{text}")"#)] {
            run_if_sound(&bundle(&format!(
                r#"effects: {{"E": ({field})}}, scenarios: {{"S": (actors: {{"a": (effects: ["E"])}})}}"#
            )));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn t1_tangled_effects_end_and_end_the_same_however_time_is_sliced(fields in tangle(), slices in vec(0..250_000_000_u64, 0..8)) {
        let whole = simulation(&bundle(&fields)).unwrap().run(&RunOptions { max_work: 10_000, ..RunOptions::default() });
        // A runaway has now shown that it ends, and is too slow to play twice.
        if whole.ending == Ending::Limit {
            return Ok(());
        }
        let library = Arc::new(Library::from_ron(&bundle_text(&fields)).unwrap());
        let mut world = World::new(library.clone(), 0);
        let dummy = world.spawn("Dummy", "a").unwrap();
        let slices: Vec<Duration> = slices.into_iter().map(Duration::from_nanos).collect();
        slices.iter().for_each(|&slice| world.advance(slice));
        world.advance(Duration::from_secs(2) - slices.iter().sum());
        let values = ["Health", "Score"].map(|name| world.value(dummy, library.attribute(name).unwrap()).unwrap());
        prop_assert_eq!(whole.metrics, values.map(Some));
    }
}

/// Formulas that draw, fault, read the clock, count as work, or do none of that.
const TRIED_FORMULAS: &[&str] = &[
    "1",
    "1",
    "2",
    "target.Health > 60",
    "has_tag(target, Busy)",
    "chance(0.5)",
    "1 / 0",
    "time > 1.25",
    "cooldown(target, A0) < 0.3",
    "calc(One)",
];

const STOP_CONDITIONS: &[&str] = &["0", "count(Activated, a, A1) > 4", "b.Health < 20", "b.Health > 100"];

/// Two actors with a rotation of two abilities, in which `?` stands for one of those formulas.
fn rotations() -> impl Strategy<Value = String> {
    // Mostly plain, since one formula that is not keeps its rule awake.
    let formula = prop_oneof![2 => Just("1"), 1 => select(TRIED_FORMULAS)];
    let faults = select(&["0", "0", "count(Fault)"][..]);
    (vec(formula, 16), faults, select(STOP_CONDITIONS)).prop_map(|(formulas, faults, stop_when)| {
        let ability = r#"(
            cost: "Price", cooldown: "Rest", charges: ?, condition: ?, set_by_caller: {"Data": ?},
            owned_tags: ["Busy"], activation: (ignore: ["Busy"]), start: ["pay"],
            nodes: {"pay": Commit(then: ["wait"]), "wait": Delay(seconds: 0.35)},
        )"#;
        let text = format!(
            r#"calculations: {{"One": (result: 1)}},
            effects: {{
                "Price": (variables: {{"v": ?}}, modifiers: [(attribute: "Health", magnitude: "-30 * v")]),
                "Rest": (duration: Seconds(0.8), granted_tags: ["Resting"]),
            }},
            abilities: {{"A0": {ability}, "A1": {}}},
            actors: {{"Fighter": (
                abilities: [(ability: "A0"), (ability: "A1")],
                rotation: [(ability: "A0", when: ?), (ability: "A1", when: ?)],
            )}},
            scenarios: {{"S": (
                duration: 4, stop_when: "{stop_when}",
                actors: {{"a": (parent: "Fighter", target: "b"), "b": (parent: "Fighter", target: "a")}},
                script: [(at: 2.55, source: "b", do: [Modify(attribute: "Health", magnitude: 70)])],
                metrics: {{"a": "a.Health", "b": "b.Health", "uses": "count(Activated, a, A0)", "faults": "{faults}"}},
            )}}"#,
            ability.replace(r#"cooldown: "Rest","#, "")
        );
        formulas.iter().fold(text, |text, formula| match formula.parse::<f64>() {
            Ok(_) => text.replacen('?', formula, 1),
            Err(_) => text.replacen('?', &format!("{formula:?}"), 1),
        })
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn r4_a_trace_changes_no_rotation_and_no_limit(fields in rotations(), max_work in 0..600_u64) {
        let simulation = simulation(&bundle(&fields)).unwrap();
        let whole = simulation.run(&RunOptions { max_work, ..traced() });
        prop_assert_eq!(simulation.run(&RunOptions { max_work, ..RunOptions::default() }), Run { trace: None, ..whole });
    }
}
