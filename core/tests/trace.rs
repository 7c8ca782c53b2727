//! What a run records, and that looking changes nothing.

use super::*;

const FIGHT: &str = r#"
    effects: {"Burn": (
        duration: Seconds(1), period: (seconds: 1, execute_on_application: false),
        modifiers: [(attribute: "Health", magnitude: "-level * source.Score"), (attribute: "Health", magnitude: -1)],
        cues: [(tag: "Cue.Fire.Small", min_level: 1, max_level: 5, attribute: "Health")],
    )},
    cues: {"Any": (tag: "Cue"), "Flames": (tag: "Cue.Fire")},
    scenarios: {"S": (actors: {"a": (level: 2, attributes: {"Score": 7})}, script: [(at: 1, do: [ApplyEffect(effect: "Burn")])])}"#;

fn run(fields: &str) -> (Simulation, Trace) {
    let simulation = simulation(&bundle(fields)).unwrap();
    let trace = simulation.run(&traced()).trace.unwrap();
    (simulation, trace)
}

fn kind(event: &Event) -> &'static str {
    (&event.happening).into()
}

fn magnitudes(trace: &Trace) -> Vec<f64> {
    let magnitude = |event: &Event| match event.happening {
        Happening::Wrote { magnitude, .. } => Some(magnitude),
        _ => None,
    };
    trace.events.iter().filter_map(magnitude).collect()
}

#[test]
fn causes_lead_back_to_the_script_step() {
    let (_, trace) = run(FIGHT);
    let change = trace.events.iter().rfind(|event| kind(event) == "Changed").unwrap();
    assert_eq!(change.time.seconds(), 2.0);
    assert_eq!(trace.causes(change).map(kind).collect::<Vec<_>>(), ["Wrote", "Executed", "Applied", "Scripted"]);
    let uncaused = trace.events.iter().filter(|event| event.cause.is_none());
    assert_eq!(uncaused.map(kind).collect::<Vec<_>>(), ["Spawned", "Scripted"]);
}

#[test]
fn a_base_write_has_its_inputs() {
    let (simulation, trace) = run(FIGHT);
    let write = trace.events.iter().find(|event| kind(event) == "Wrote").unwrap();
    let Happening::Wrote { change, site, inputs, .. } = &write.happening else { unreachable!() };
    let site = simulation.names().site(*site);
    let text = site.text.as_deref().unwrap();
    let inputs = trace.inputs[inputs.clone()].iter().map(|input| (&text[input.span.clone().unwrap()], input.value));
    assert_eq!((*change, site.path.to_string().as_str()), (-14.0, "modifiers[0].magnitude"));
    assert_eq!(inputs.collect::<Vec<_>>(), [("level", 2.0), ("source.Score", 7.0)]);
}

#[test]
fn c3_a_cue_has_its_level_magnitude_and_nearest_asset() {
    let (simulation, trace) = run(FIGHT);
    let cue = trace.events.iter().find_map(|event| match event.happening {
        Happening::Cue { moment: CueMoment::Executed, tag, level, magnitude, .. } => {
            Some((simulation.names().cue(tag)?.as_str(), level, magnitude))
        }
        _ => None,
    });
    assert_eq!(cue, Some(("Flames", 0.25, -15.0)));
}

/// Never update these numbers: saved seeds must give the same run in every release.
#[test]
fn t3_a_seed_and_a_name_always_give_the_same_draws() {
    let (_, trace) = run(r#"scenarios: {"S": (seed: 7, actors: {"other": (), "Hero": ()},
        script: [(source: "hero", every: 1, times: 3, do: [Modify(attribute: "Score", magnitude: "random()")])])}"#);
    assert_eq!(magnitudes(&trace), [0.6346652678348603, 0.2762537715052579, 0.46945861648842724]);
}

#[test]
fn t3_observers_change_nothing() {
    let story = |ui: &str, observers: &str| {
        let (_, trace) = run(&format!(
            r#"effects: {{"Roll": (modifiers: [(attribute: "Score", magnitude: "random()")], ui: (text: "{ui}"))}},
            scenarios: {{"S": (actors: {{"a": ()}}, script: [(every: 1, do: [ApplyEffect(effect: "Roll")])], {observers})}}"#
        ));
        (trace.events.iter().map(kind).collect::<Vec<_>>(), magnitudes(&trace))
    };
    let observers = r#"stop_when: "1 / 0", expect: [(at: 0.5, that: "random() / 0")], metrics: {"m": "random()"}"#;
    assert_eq!(story("{random()} {caller(Unset)}", observers), story("", ""));
}

#[test]
fn a_run_is_random_if_a_draw_could_have_come_out_otherwise() {
    let is_random = |chance: &str, magnitude: &str, metric: &str| {
        let fields = format!(
            r#"effects: {{"Hit": (chance: "{chance}", modifiers: [(attribute: "Score", magnitude: "{magnitude}")])}},
            scenarios: {{"S": (actors: {{"a": ()}}, script: [(do: [ApplyEffect(effect: "Hit")])], metrics: {{"m": "{metric}"}})}}"#
        );
        simulation(&bundle(&fields)).unwrap().run(&RunOptions::default()).is_random
    };
    assert!(!is_random("1", "chance(0) + chance(-1) + chance(1) + chance(2)", "if(0, random(), 1)"));
    assert!(!is_random("0", "random()", "1"));
    assert!(is_random("0.5", "1", "1"));
    assert!(is_random("1", "chance(0.999)", "1"));
    assert!(is_random("1", "random()", "1"));
    assert!(is_random("1", "1", "chance(0.5)"));
}

/// Health pays for one cast. `Barred` and the first rule fail for more than their cost.
const ROTATION: &str = r#"
    effects: {"Price": (modifiers: [(attribute: "Score", magnitude: 1), (attribute: "Health", magnitude: -60)])},
    abilities: {"Cast": (cost: "Price"), "Twin": (cost: "Price"), "Barred": (cost: "Price", condition: 0)},
    scenarios: {"S": (duration: 3, think: 1, actors: {"a": (
        abilities: [(ability: "Cast"), (ability: "Twin"), (ability: "Barred")],
        rotation: [
            (ability: "Cast", when: 0), (ability: "Barred"),
            (ability: "Cast", when: "time != 2"), (ability: "Twin", when: "time == 1"),
        ],
    )})}"#;

#[test]
fn a_rotation_says_which_rule_it_chose() {
    let (_, trace) = run(ROTATION);
    let rules = trace.events.iter().filter_map(|event| match event.happening {
        Happening::Rotated { rule, .. } => Some(rule),
        _ => None,
    });
    assert_eq!(rules.collect::<Vec<_>>(), [2]);
}

#[test]
fn a_rule_starves_for_as_long_as_only_a_cost_stops_it() {
    let (simulation, trace) = run(ROTATION);
    let starved = trace.starved.iter().map(|&Starvation { actor, attribute, from, until }| {
        (
            simulation.actor_name(actor).as_str(),
            simulation.names().attribute(attribute).as_str(),
            from.seconds(),
            until.map(Time::seconds),
        )
    });
    // At 1 s both `Cast` and `Twin` are starved.
    let at_first = ("a", "Health", 1.0, Some(2.0));
    assert_eq!(starved.collect::<Vec<_>>(), [at_first, at_first, ("a", "Health", 3.0, None)]);
}

#[test]
fn g1_tags_are_told_apart_however_many_there_are() {
    let tags: Vec<String> = (0..200).map(|number| format!("Many.T{number}")).collect();
    let held: Vec<String> = tags.iter().map(|tag| format!("has_tag(a, {tag})")).collect();
    let effects = tags.iter().enumerate().map(|(number, tag)| {
        format!(
            r#""E{number}": (application: (ignore: ["{tag}"]), modifiers: [
                (attribute: "Score", magnitude: 1), (attribute: "Health", magnitude: 1, source_tags: (require: ["Many.T71"])),
            ]),"#
        )
    });
    let applied: Vec<String> = (0..200).map(|number| format!("E{number}")).collect();
    let fields = format!(
        r#"effects: {{{}}}, scenarios: {{"S": (
            actors: {{"a": (tags: ["Many.T7"], effects: {applied:?})}},
            expect: [(that: "{}", is: 1), (that: "a.Score", is: 199), (that: "a.Health", is: 100)],
        )}}"#,
        effects.collect::<String>(),
        held.join(" + ")
    );
    check(&bundle(&fields), &RunOptions::default());
}
