//! Mechanics of real games, each built in the window from a blank asset and then played in a scenario.

use egui::{Key, vec2};
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Stats": (attributes: {
        "Health": (max: "self.MaxHealth", starts_full: true),
        "MaxHealth": (default: 100),
        "Haste": (default: 1),
        "Power": (default: 8),
    })},
)"#;

fn blank_effect(name: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.ctrl(Key::N);
    window.enter(name);
    window
}

/// Runs a scenario with these fields on what has been built, and holds it to its expectations.
#[track_caller]
fn play(window: &Window, seed: u64, fields: &str) -> Run {
    assert_eq!(
        window.problems().iter().filter(|problem| !problem.contains("grants this ability")).count(),
        0,
        "{:?}",
        window.problems()
    );
    let scenario = Asset::from_ron(Kind::Scenario, &format!("({fields})")).unwrap();
    let (bundle, scenario) = (&window.document().project().bundle, Scenario::of(&scenario).unwrap());
    let simulation = Simulation::new(bundle, &"Check".into(), scenario).unwrap();
    let run = simulation.run(&RunOptions { seed: Some(seed), ..RunOptions::default() });
    for (expected, verdict) in scenario.expect.iter().zip(&run.expectations) {
        assert!(verdict.passed, "{expected:?} is {:?}", verdict.actual.value());
    }
    assert!(run.passed());
    run
}

#[test]
fn a_damage_over_time_follows_haste_and_ends_on_a_part_tick() {
    let mut window = blank_effect("Rot");
    window.choose("Duration policy", "Timed");
    window.pick("Add modifier", "Health");
    window.fill("Magnitude", "-10");
    window.choose("Add component", "Period");
    window.fill("Period", "2 / source.Haste");
    window.click("Period is live");
    window.click("Tick on application");
    window.click("End on a part tick");
    assert_eq!(window.value("Period"), "2 / source.Haste");

    // Haste doubles at 3 s, which halves the second that is left (L1): ticks at 2, 3.5 and 4.5 s, and half of one.
    let scenario = r#"actors: {"a": (target: "b"), "b": ()},
        script: [(do: [ApplyEffect(effect: "Rot")]), (at: 3, do: [Modify(attribute: "Haste", magnitude: 1, to: Source)])],
        expect: [
            (at: 3.49, that: "b.Health", is: 90), (at: 3.5, that: "b.Health", is: 80),
            (at: 4.99, that: "b.Health", is: 70), (at: 5, that: "b.Health", is: 65), (that: "b.Health", is: 65),
        ]"#;
    play(&window, 0, scenario);
}

#[test]
fn a_dash_has_two_charges_that_return_in_turn() {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.choose("Edit", "New ability…");
    window.enter("Dash");
    window.fill("Cooldown", "4");
    assert!(!window.shows("Recharge"), "one charge has no order");
    window.fill("Charges", "2");
    window.choose("Recharge", "In turn");
    for (pin, node) in [("Output 0 of .start", "Commit"), ("Output 0 of commit", "Dash")] {
        window.drag_between(window.place_of(pin), window.place_of(pin) + vec2(60.0, 0.0));
        window.enter(node);
    }
    window.fill("Distance", "300");

    // The charges spent at 0 and 1 s are back at 4 and 8 s, and not at 4 and 5 s (L4).
    let scenario = r#"actors: {"a": (target: "b", abilities: [(ability: "Dash")]), "b": (position: (5000, 0))},
        script: [(every: 1, times: 9, do: [Activate(ability: "Dash")])],
        expect: [
            (at: 3.5, that: "distance(a, b)", is: 4400), (at: 3.5, that: "cooldown(a, Dash)", is: 0.5),
            (at: 7.5, that: "distance(a, b)", is: 4100), (at: 7.5, that: "cooldown(a, Dash)", is: 0.5),
            (that: "distance(a, b)", is: 3800), (that: "count(Failed, a, Dash, Cooldown)", is: 5),
        ]"#;
    play(&window, 0, scenario);
}

#[test]
fn of_a_buffs_five_ranks_only_the_strongest_counts() {
    let mut window = blank_effect("Rally");
    window.choose("Duration policy", "Timed");
    window.pick("Add modifier", "Power");
    window.click("Magnitude by level");
    window.write("20");
    window.press(Key::Tab);
    window.write("30");
    window.click("Add a rank to Magnitude");
    window.click("Add a rank to Magnitude");
    window.choose("Add component", "Strongest only");
    assert_eq!(window.effect("Rally").modifiers[0].magnitude, "by_level(10, 20, 30, 40, 50)".into());

    // Each lasts 5 s. Rank 3 waits under rank 5, and takes over when that ends (E14).
    let scenario = r#"actors: {"a": ()},
        script: [
            (do: [ApplyEffect(effect: "Rally", level: 2)]),
            (at: 1, do: [ApplyEffect(effect: "Rally", level: 5)]),
            (at: 3, do: [ApplyEffect(effect: "Rally", level: 3)]),
        ],
        expect: [
            (at: 0, that: "a.Power", is: 28), (at: 1, that: "a.Power", is: 58), (at: 3, that: "a.Power", is: 58),
            (at: 5.99, that: "a.Power", is: 58), (at: 6, that: "a.Power", is: 38), (at: 8, that: "a.Power", is: 8),
        ]"#;
    play(&window, 0, scenario);
}

#[test]
fn a_passive_is_on_below_30_percent_health() {
    let mut window = blank_effect("LastStand");
    window.pick("Add modifier", "Power");
    window.choose("Operation", "Multiply");
    window.fill("Magnitude", "1.5");
    window.choose("Add component", "Works while");
    assert_eq!(window.value("Works while"), "target.Health < 30% * target.MaxHealth");

    let scenario = r#"actors: {"a": (effects: ["LastStand"])},
        script: [
            (at: 1, do: [Modify(attribute: "Health", magnitude: -70)]),
            (at: 2, do: [Modify(attribute: "Health", magnitude: -1)]),
            (at: 3, do: [Modify(attribute: "Health", magnitude: 11)]),
            (at: 4, do: [Modify(attribute: "MaxHealth", magnitude: 100)]),
        ],
        expect: [
            (at: 0, that: "a.Power", is: 8), (at: 1, that: "a.Power", is: 8), (at: 2, that: "a.Power", is: 12),
            (at: 3, that: "a.Power", is: 8), (at: 4, that: "a.Power", is: 12), (that: "a.Power", is: 12),
        ]"#;
    play(&window, 0, scenario);
}

#[test]
fn a_poison_deals_2d4_for_three_turns() {
    let mut window = blank_effect("Poison");
    window.choose("Duration policy", "Turns");
    window.pick("Add modifier", "Health");
    window.fill("Magnitude", "-2d4");
    window.choose("Add component", "Period");
    window.see("3 turns");
    assert_eq!(window.value("Magnitude"), "-roll(2, 4)");

    let poisoned = r#"actors: {"a": (target: "b"), "b": ()},
        script: [(do: [ApplyEffect(effect: "Poison")]), (at: 1, every: 1, times: 5, do: [SendEvent(tag: "Turn.End")])],
        expect: [
            (at: 0.5, that: "b.Health", is: 100), (at: 1, that: "remaining(b, Poison)", is: 2),
            (at: 3, that: "count(Expired, b, Poison)", is: 1), (that: "count(Executed, b, Poison)", is: 3),
        ],
        metrics: {"lost": "100 - b.Health"}"#;
    // The same six draws from the source's stream (T3), each made into a die by the formula that defines `roll`.
    let by_hand = r#"actors: {"a": (target: "b"), "b": ()},
        script: [(every: 1, times: 6, do: [Modify(attribute: "Health", magnitude: "-1 - floor(random() * 4)")])],
        metrics: {"lost": "100 - b.Health"}"#;
    let lost = |scenario| (0..8).map(|seed| play(&window, seed, scenario).metrics[0].unwrap()).collect::<Vec<_>>();
    let losses = lost(poisoned);
    assert_eq!(losses, lost(by_hand));
    assert!(losses.iter().any(|loss| *loss != losses[0]), "{losses:?}");
}
