//! Scenarios that are large in one way each, as the fields of a bundle whose scenario is `Fight`.

use crate::growth::{Fields, lines};

/// Each with its size at 1×.
pub const CASES: &[(&str, usize, Fields)] = &[
    ("area attacks", 500, |actors| melee(actors, r#"Targets(shape: Circle(radius: 150), each: ["hit"])"#)),
    ("weapon traces", 100, |actors| melee(actors, r#"WeaponTrace(reach: 150, seconds: 0.3, each: ["hit"])"#)),
    ("projectiles", 500, |actors| {
        melee(actors, r#"Projectile(speed: 500, range: 400, actions: [ApplyEffect(effect: "Hit")])"#)
    }),
    ("dashes among projectiles", 500, |actors| {
        let shoot = r#"Projectile(speed: 500, range: 400, actions: [ApplyEffect(effect: "Hit")], then: ["sidestep"]),
            "sidestep": Dash(distance: "if(mod(time, 2) < 1, -20, 20)", seconds: 0.2)"#;
        melee(actors, shoot)
    }),
    ("entries of one effect", 1000, |entries| entries_of_one_effect(entries, "Add", "1")),
    ("entries that multiply", 1000, |entries| entries_of_one_effect(entries, "MultiplyCompound", "1.001")),
    ("entries of many effects", 1000, entries_of_many_effects),
    ("tags", 1000, tags),
    ("attributes", 1000, attributes),
];

const VITALS: &str = r#"attribute_sets: {"Vitals": (attributes: {"Health": (default: 1e6), "Power": (default: 10)})}"#;

/// A square of actors in two teams, each of whom attacks once a second for 10 s.
fn melee(actors: usize, attack: &str) -> String {
    let side = actors.isqrt();
    let actor = |number| {
        let (x, y, team, target) = (number % side * 100, number / side * 100, number % 2, number ^ 1);
        format!(r#""a{number}": (parent: "Fighter", position: ({x}, {y}), team: "Team{team}", target: "a{target}")"#)
    };
    format!(
        r#"{VITALS},
        effects: {{
            "Hit": (modifiers: [(attribute: "Health", magnitude: "-source.Power")]),
            "Rest": (duration: Seconds(1), granted_tags: ["Resting"]),
        }},
        abilities: {{"Attack": (cooldown: "Rest", start: ["pay"], nodes: {{
            "pay": Commit(then: ["attack"]), "attack": {attack}, "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }})}},
        actors: {{"Fighter": (abilities: [(ability: "Attack")], rotation: [(ability: "Attack")])}},
        scenarios: {{"Fight": (duration: 10, actors: {{{}}})}}"#,
        lines(actors, actor)
    )
}

fn alone(actor: &str, script: &str) -> String {
    format!(r#"scenarios: {{"Fight": (duration: 30, actors: {{"hero": ({actor})}}, script: [{script}])}}"#)
}

/// They come one by one, and then run out one by one.
fn entries_of_one_effect(entries: usize, op: &str, magnitude: &str) -> String {
    format!(
        r#"{VITALS}, effects: {{"Buff": (
            duration: Seconds(15), modifiers: [(attribute: "Power", op: {op}, magnitude: {magnitude})],
            granted_tags: ["Buffed"], removal: (require: ["Dead"]),
        )}}, {}"#,
        alone("", &format!(r#"(every: 0.001, times: {entries}, do: [ApplyEffect(effect: "Buff")])"#))
    )
}

/// Each stacks, ticks, has a tag of its own and waits for an event of its own.
fn entries_of_many_effects(entries: usize) -> String {
    let effect = |number| {
        format!(
            r#""Dot{number}": (
                duration: Seconds(10), period: (seconds: 2), modifiers: [(attribute: "Health", magnitude: -1)],
                stacking: (limit: 2), granted_tags: ["Dot.Kind{number}"], ongoing: (ignore: ["Cure.Kind{number}"]),
                on_event: [(tag: "Purge.Kind{number}", actions: [RemoveSelf()])],
            )"#
        )
    };
    let step = |number| {
        format!(
            r#"(every: 1, times: 2, do: [ApplyEffect(effect: "Dot{number}")]),
            (at: 9, do: [SendEvent(tag: "Purge.Kind{number}")])"#
        )
    };
    format!("{VITALS}, effects: {{{}}}, {}", lines(entries, effect), alone("", &lines(entries, step)))
}

fn tags(tags: usize) -> String {
    let step = |number| {
        format!(
            r#"(do: [AddTag(tag: "Many.Tag{number}")]),
            (at: 1, do: [RemoveTag(tag: "Many.Tag{number}", when: "has_tag(target, Many.Tag{number})")])"#
        )
    };
    format!("{VITALS}, {}", alone("", &lines(tags, step)))
}

/// Each is a pool that its actor sets, and is then written to.
fn attributes(attributes: usize) -> String {
    let declared = lines(attributes, |number| format!(r#""Pool{number}": (max: "100 * level", starts_full: true)"#));
    let set = lines(attributes / 2, |number| format!(r#""Pool{}": 50"#, number * 2));
    let script = lines(attributes, |number| format!(r#"(do: [Modify(attribute: "Pool{number}", magnitude: -1)])"#));
    let scenario = alone(&format!("attributes: {{{set}}}"), &script);
    format!(r#"attribute_sets: {{"Pools": (attributes: {{{declared}}})}}, {scenario}"#)
}
