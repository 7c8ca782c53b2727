//! Builds, matchups, stat weights, breakdowns and the report, against cases with a closed form.

mod answers;
mod breakdowns;
mod builds;
mod commands;
mod matchups;
mod weights;

use gasworks_core::authoring::*;

/// A hit takes Power, or twice that with a chance of Crit. Fighters strike once a second, from time 0.
pub const ARMOURY: &str = r#"Bundle(
    format: 2,
    name: "Armoury",
    vitals: (health: "Health", defeated: "Dead"),
    tags: {"All": (tags: {"Dead": "", "Resting": ""})},
    attribute_sets: {"Stats": (attributes: {
        "Health": (min: 0, max: "target.MaxHealth", starts_full: true,
            after_execute: [ApplyEffect(effect: "Death", when: "target.Health <= 0 && !has_tag(target, Dead)")]),
        "MaxHealth": (default: 100),
        "Power": (default: 10),
        "Crit": (max: 1),
        "Charm": (default: 3),
    })},
    effects: {
        "Death": (duration: Infinite, granted_tags: ["Dead"]),
        "Hit": (modifiers: [(attribute: "Health", magnitude: "-source.Power * (1 + chance(source.Crit))")]),
        "Rest": (duration: Seconds(1), granted_tags: ["Resting"]),
        "Sword": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: 10)]),
        "Dagger": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: 4)]),
        "Rage": (duration: Infinite, modifiers: [(attribute: "Power", op: MultiplyCompound, magnitude: 1.5)]),
        "Ring": (duration: Infinite, modifiers: [(attribute: "Power", op: AddFinal, magnitude: 1)]),
        "Curse": (duration: Infinite, modifiers: [(attribute: "Power", op: AddFinal, magnitude: -2)]),
    },
    abilities: {"Strike": (cooldown: "Rest", start: ["pay"], nodes: {
        "pay": Commit(then: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
    })},
    actors: {
        "Fighter": (team: "Heroes", abilities: [(ability: "Strike")], rotation: [(ability: "Strike")]),
        "Brute": (parent: "Fighter", attributes: {"Power": 40}),
        "Gambler": (parent: "Fighter", attributes: {"Power": 50, "Crit": 0.5}),
        "Giant": (parent: "Fighter", attributes: {"Power": 60}),
        "Statue": (attributes: {"MaxHealth": 100000}),
    },
    scenarios: {
        "Swing": (
            duration: 0.5,
            actors: {"hero": (parent: "Fighter", target: "foe"), "foe": (parent: "Statue")},
            metrics: {"damage": "dealt(hero)"},
            searches: {"gear": (
                role: "hero",
                slots: {"hand": (effects: ["Sword", "Dagger"]), "charms": (effects: ["Rage", "Ring", "Curse"], pick: 2)},
                prices: {"Sword": 3, "Dagger": 1, "Rage": 2, "Ring": 1},
                budget: 5,
            )},
        ),
        "Duel": (
            duration: 30,
            stop_when: "has_tag(a, Dead) || has_tag(b, Dead)",
            actors: {"a": (parent: "Fighter", target: "b"), "b": (parent: "Fighter", team: "Rivals", target: "a")},
            metrics: {"a_wins": "has_tag(b, Dead)", "length": "time"},
            matchups: {"all": (roles: ("a", "b"), actors: ["Fighter", "Brute", "Giant"])},
        ),
    },
)"#;

/// With each first text replaced by the second.
#[track_caller]
pub fn armoury_text(changes: &[(&str, &str)]) -> String {
    let mut text = ARMOURY.to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "there is no {old}");
        text = text.replace(old, new);
    }
    text
}

#[track_caller]
fn armoury(changes: &[(&str, &str)]) -> Bundle {
    Bundle::from_ron(&armoury_text(changes)).unwrap()
}

/// Of the hero of `Swing`.
const CRITS: (&str, &str) =
    (r#"(parent: "Fighter", target: "foe")"#, r#"(parent: "Fighter", target: "foe", attributes: {"Crit": 0.25})"#);

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected} ± {within}");
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
