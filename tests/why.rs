//! Explanations, and the state at any point of a run.

use gasworks_analysis::report::why::{Explanation, Question, Tone, explain};
use gasworks_analysis::report::{Recording, Timeline, Topic, starting_values};
use gasworks_core::authoring::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn record(fields: &str, scenario: &str) -> Recording {
    let attributes = r#""Health": (min: 0, max: 200, starts_full: true), "Speed": (default: 100, min: 20, max: "self.Health * 2"), "Mana": (default: 30)"#;
    let text = format!(
        r#"Bundle(format: 1, attribute_sets: {{"Stats": (attributes: {{{attributes}}})}}, {fields}, scenarios: {{"S": ({scenario})}})"#
    );
    let bundle = Bundle::from_ron(&text).unwrap();
    let simulation = Simulation::new(&bundle, &"S".into(), bundle.get(&"S".into()).unwrap()).unwrap();
    Recording::new(&bundle, simulation, RunOptions { max_work: 20_000, ..RunOptions::default() })
}

fn ask(recording: &Recording, seconds: f64, topic: Topic) -> Explanation {
    explain(recording, &recording.moment(Pause::At(Time::from_seconds(seconds))), &Question::About("b".into(), topic))
}

/// The lines of the part whose title starts so, each with its amount and its field.
#[track_caller]
pub fn lines(explanation: &Explanation, title: &str) -> Vec<String> {
    let part = explanation
        .parts
        .iter()
        .find(|part| part.title.starts_with(title))
        .unwrap_or_else(|| panic!("{explanation:#?}"));
    let words = part.lines.iter().map(|line| {
        let field = line.field.as_ref().map(|(asset, path)| format!(" <{} {path}>", asset.name));
        format!(
            "{}{}{}",
            line.text,
            line.amount.map(|amount| format!(" | {amount}")).unwrap_or_default(),
            field.unwrap_or_default()
        )
    });
    words.collect()
}

fn applying(effects: &[&str]) -> String {
    let steps: String = effects
        .iter()
        .zip(1..)
        .map(|(effect, at)| format!(r#"(at: {at}, do: [ApplyEffect(effect: "{effect}")]),"#))
        .collect();
    format!(r#"actors: {{"a": (target: "b"), "b": ()}}, script: [{steps}]"#)
}

#[test]
fn a_value_is_its_base_its_modifiers_and_its_clamp() {
    let effects = r#"effects: {
        "Boots": (duration: Infinite, modifiers: [(attribute: "Speed", magnitude: "source.Mana * 10")]),
        "Slow": (duration: Infinite, modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 0.75, group: "slow")]),
        "Haste": (duration: Seconds(9), modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 1.5, group: "slow")]),
        "Wings": (duration: Infinite, ongoing: (require: ["Air"]), modifiers: [(attribute: "Speed", magnitude: 5)]),
    }"#;
    let explanation =
        ask(&record(effects, &applying(&["Boots", "Slow", "Haste", "Wings"])), 5.0, Topic::Attribute("speed".into()));
    assert_eq!(explanation.title, "b's Speed is 400 at 5 s");
    assert_eq!(
        lines(&explanation, "Its value"),
        [
            "Base | 100 <Stats attributes[\"Speed\"].default>",
            "+300  Boots from a | 300 <Boots modifiers[0].magnitude>",
            "magnitude = source.Mana [30] * 10 <Boots modifiers[0].magnitude>",
            "×1.5  Haste from a, 7 s left | 200 <Haste modifiers[0].magnitude>",
            "×0.75  Slow from a: a stronger one of its group counts instead <Slow modifiers[0].magnitude>",
            "(100 + 300) × 1.5 = 600",
            "Wings from a: it is inhibited <Wings ongoing>",
            "Held to its maximum of 400 | -200 <Stats attributes[\"Speed\"].max>",
            "Current | 400",
        ]
    );
}

#[test]
fn a_change_is_traced_from_the_input_through_each_step_to_the_write() {
    let fields = r#"
        calculations: {"Hit": (inputs: {"raw": 0}, steps: {"dealt": "raw + source.Mana"}, actions: [Modify(attribute: "Health", magnitude: "-dealt")])},
        effects: {"Blow": (executions: [Calculate(calculation: "Hit", inputs: {"raw": 5})])},
        abilities: {"Punch": (start: ["wind"], nodes: {"wind": Delay(seconds: 1, then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Blow")])})}"#;
    let scenario = r#"actors: {"a": (target: "b", abilities: [(ability: "Punch", input: "Fire")]), "b": ()}, script: [(do: [Press(input: "Fire")])]"#;
    assert_eq!(
        lines(&ask(&record(fields, scenario), 3.0, Topic::Attribute("Health".into())), "Last change, at 1 s"),
        [
            "At 0 s, a: takes step 1 of the script <S script[0]>",
            "a: presses Fire <S script[0].do[0]>",
            "a: Punch activates, aiming at b <Punch >",
            "a: Punch runs its node wind <Punch nodes[\"wind\"]>",
            "At 1 s, a: Punch runs its node hit <Punch nodes[\"hit\"]>",
            "b: Blow applied by a <Punch nodes[\"hit\"].actions[0]>",
            "b: calculates Hit <Blow executions[0]>",
            "dealt is 35, from raw [5] + source.Mana [30] <Hit steps[\"dealt\"]>",
            "b: Health −35 <Hit actions[0].magnitude>",
            "magnitude = -dealt [35] <Hit actions[0].magnitude>",
            "b: Health is 165 <Stats attributes[\"Health\"]>",
        ]
    );
}

#[test]
fn a_refusal_has_every_failed_check_and_who_is_responsible() {
    let effects = r#"effects: {
        "Ward": (duration: Seconds(5), granted_tags: ["Holy.Ward"], immunity: [(effect: "Hex"), (effect: "Stun")]),
        "Hex": (),
        "Stun": (duration: Seconds(1), application: (require: ["Alive"], ignore: ["Holy"]), condition: "target.Mana > 50"),
    }"#;
    let recording = record(effects, &applying(&["Ward", "Stun"]));
    assert_eq!(
        lines(&ask(&recording, 3.0, Topic::Effect("Stun".into())), "Latest refusal, at 2 s")[..8],
        [
            "Immune: the target is immune (Ward) <Ward immunity[1]>",
            "Ward from a, 4 s left, applied at 1 s <Ward >",
            "Application: the target's tags do not allow it (Stun) <Stun application>",
            "Holy.Ward: Ward from a, 4 s left, applied at 1 s <Ward granted_tags>",
            "b lacks Alive <Stun application>",
            "Condition: its condition is false (Stun) <Stun condition>",
            "condition = target.Mana [30] > 50 <Stun condition>",
            "it came to 0 <Stun condition>",
        ]
    );
    assert_eq!(ask(&recording, 3.0, Topic::Tag("Holy".into())).title, "b's Holy has a count of 1 at 3 s");
    assert_eq!(ask(&recording, 6.0, Topic::Tag("Holy".into())).title, "b's Holy is absent at 6 s");
}

#[test]
fn an_ability_says_what_keeps_it_from_starting() {
    let fields = r#"
        effects: {
            "Price": (modifiers: [(attribute: "Mana", magnitude: -20)]),
            "Wait": (duration: Seconds(5), granted_tags: ["Cooling"]),
            "Silence": (duration: Seconds(3), blocked_ability_tags: ["Spell"]),
        },
        abilities: {"Bolt": (tags: ["Spell.Bolt"], cost: "Price", cooldown: "Wait")}"#;
    let scenario = r#"actors: {"b": (abilities: [(ability: "Bolt")])}, script: [(every: 2, times: 2, do: [Activate(ability: "Bolt")]), (at: 1, do: [ApplyEffect(effect: "Silence")])]"#;
    let explanation = ask(&record(fields, scenario), 4.5, Topic::Ability("Bolt".into()));
    let reasons = |title: &str| -> Vec<Reason> {
        explanation
            .parts
            .iter()
            .filter(|part| part.title.starts_with(title))
            .flat_map(|part| &part.lines)
            .filter_map(|line| line.reason)
            .collect()
    };
    assert_eq!(reasons("Latest failure, at 2 s"), [Reason::Cooldown, Reason::Cost, Reason::Blocked]);
    assert_eq!(reasons("It could not start now"), [Reason::Cooldown, Reason::Cost]);
    assert_eq!(lines(&explanation, "It could not start now")[3], "it needs 20 Mana, and has 10 to spend <Bolt cost>");
}

#[test]
fn a_runaway_is_named() {
    let echoes = r#"effects: {"Ping": (on_application: [ApplyEffect(effect: "Pong")]), "Pong": (on_application: [ApplyEffect(effect: "Ping")])}"#;
    assert_eq!(record(echoes, &applying(&["Ping"])).runaway().unwrap().0, "the loop is Pong → Ping → Pong");
    let hum = r#"effects: {"Hum": (duration: Infinite, period: (seconds: 0.001))}"#;
    assert_eq!(
        record(hum, &format!("duration: 600, {}", applying(&["Hum"]))).runaway().unwrap().0,
        "most of it is Hum"
    );
    assert_eq!(record(hum, &applying(&[])).runaway(), None);
}

fn modifier() -> impl Strategy<Value = String> {
    let ops = ["Add", "MultiplyAdditive", "DivideAdditive", "MultiplyCompound", "AddFinal", "Override"];
    let magnitudes = [
        "0",
        "0.5",
        "1.25",
        "-30",
        "40",
        r#""source.Health / 150""#,
        r#""snapshot(target.Mana) / 20""#,
        r#""1 + has_tag(target, T)""#,
    ];
    let extras =
        ["", "", "channel: 1", r#"group: "g""#, r#"group: "g", channel: 1"#, r#"source_tags: (require: ["T"])"#];
    (
        select(&["Speed", "Speed", "Mana"][..]),
        select(ops.to_vec()),
        select(magnitudes.to_vec()),
        select(extras.to_vec()),
    )
        .prop_map(|(attribute, op, magnitude, extras)| {
            format!(r#"(attribute: "{attribute}", op: {op}, magnitude: {magnitude}, {extras}),"#)
        })
}

fn effect() -> impl Strategy<Value = String> {
    let durations = ["Instant", "Infinite", "Seconds(1.5)", "Seconds(3)", "Seconds(3), period: (seconds: 0.7)"];
    let extras = [
        "",
        "stacking: (limit: 3)",
        "stacking: (by: Source, expiration: RemoveOne)",
        r#"granted_tags: ["T"]"#,
        r#"ongoing: (ignore: ["T"])"#,
        r#"removal: (require: ["T"])"#,
        "chance: 0.5",
        r#"on_application: [Modify(attribute: "Health", magnitude: -70)]"#,
    ];
    (select(durations.to_vec()), vec(modifier(), 0..4), select(extras.to_vec())).prop_map(
        |(duration, modifiers, extras)| {
            format!("(duration: {duration}, modifiers: [{}], {extras})", modifiers.concat())
        },
    )
}

/// V2 and V9 as the rules write them, from the rows alone.
fn recomputed(breakdown: &Breakdown) -> f64 {
    let through = |start: f64, channel: &ChannelSum| {
        let of = |op| {
            channel
                .modifiers
                .iter()
                .filter(move |modifier| modifier.op == op && modifier.fate == Fate::Counts)
                .map(|modifier| modifier.magnitude)
        };
        let bias = |op| 1.0 + of(op).map(|magnitude| magnitude - 1.0).sum::<f64>();
        let divisor = Some(bias(Op::DivideAdditive)).filter(|divisor| divisor.abs() > 1e-8).unwrap_or(1.0);
        let sum = (start + of(Op::Add).sum::<f64>()) * bias(Op::MultiplyAdditive) / divisor
            * of(Op::MultiplyCompound).product::<f64>()
            + of(Op::AddFinal).sum::<f64>();
        of(Op::Override).next().unwrap_or(sum)
    };
    breakdown.channels.iter().fold(breakdown.base, through).max(breakdown.min).min(breakdown.max)
}

fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-7 * one.abs().max(1.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn at_every_event_the_breakdown_is_the_value_and_the_state_is_a_fresh_runs(effects in vec(effect(), 4), steps in vec((0..8, 0..4, any::<bool>()), 1..9)) {
        let effects: String = effects.iter().enumerate().map(|(index, effect)| format!(r#""E{index}": {effect},"#)).collect();
        let script: String = steps.iter().map(|(at, effect, is_own)| format!(r#"(at: {}, source: "{}", target: "b", do: [ApplyEffect(effect: "E{effect}")]),"#, f64::from(*at) / 2.0, if *is_own { "b" } else { "a" })).collect();
        let run_for = |seconds: f64, metrics: &str| record(&format!("effects: {{{effects}}}"), &format!(r#"duration: {seconds}, actors: {{"a": (), "b": ()}}, script: [{script}], metrics: {{{metrics}}}"#));
        let recording = run_for(7.0, "");
        let timeline = Timeline::whole(&recording);
        for (id, event) in recording.numbered(recording.trace.setup_length..recording.trace.events.len()) {
            let moment = recording.moment(Pause::After(id));
            let traced = starting_values(&recording, &recording.trace, moment.events);
            for breakdown in &moment.actors[1].attributes {
                prop_assert!(is_close(recomputed(breakdown), breakdown.current), "{breakdown:#?}");
                prop_assert_eq!(traced[&(moment.actors[1].id, breakdown.attribute)].current, breakdown.current);
                let name = recording.names().attribute(breakdown.attribute).clone();
                let rows = &explain(&recording, &moment, &Question::About("b".into(), Topic::Attribute(name))).parts[0].lines;
                let sum: f64 = rows.iter().filter(|row| row.tone != Tone::Total).filter_map(|row| row.amount).sum();
                prop_assert!(is_close(sum, breakdown.current), "{rows:#?}");
            }
            if recording.count_until(event.time) == id.position() + 1 {
                let (seconds, state) = (event.time.seconds(), &recording.moment(Pause::At(event.time)).actors[1]);
                let fresh = run_for(seconds, r#""h": "b.Health", "s": "b.Speed", "m": "b.Mana", "t": "tag_count(b, T)", "e": "stacks_of(b, E0) + stacks_of(b, E1) + stacks_of(b, E2) + stacks_of(b, E3)""#);
                let value = |name: &str| state.attributes.iter().find(|held| recording.names().attribute(held.attribute).as_str() == name).unwrap().current;
                let stacks: u32 = state.entries.iter().map(|entry| entry.stacks).sum();
                prop_assert_eq!(&fresh.run.metrics, &[value("Health"), value("Speed"), value("Mana"), state.tags.len() as f64, stacks.into()].map(Some));
                prop_assert!(timeline.curve(&"b".into(), &"Speed".into()).is_none_or(|curve| curve.at(seconds).current == value("Speed")));
            }
        }
    }
}
