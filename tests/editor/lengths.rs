//! The forms for live lengths, turns, conditions, exclusive groups, links and vitals.

use egui::{Key, vec2};
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 2,
    tags: {"Tags": (tags: {"Round.Over": "", "State.Dead": ""})},
    attribute_sets: {"Stats": (attributes: {"Health": (default: 100), "Haste": (default: 2), "Power": (default: 8)})},
    effects: {
        "Burn": (duration: Seconds(4), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Guard": (duration: Events(tag: "Round.Over", count: 1), modifiers: [(attribute: "Power", magnitude: 1)]),
        "Might": (
            duration: Seconds(5),
            modifiers: [(attribute: "Power", magnitude: 5)],
            while: "target.Health > 10",
            exclusive: (group: "Blessing", strength: 3),
        ),
        "Greater": (parent: "Might"),
        "Hit": (on_application: [ApplyEffect(effect: "Boon")]),
        "Boon": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: 5)]),
    },
    abilities: {"Swing": (start: ["swing"], nodes: {"swing": Montage(seconds: 2, notifies: [(at: 0.5)], windows: [(from: 0, until: 0.5, tag: "State.Dead")])})},
    actors: {"Knight": (abilities: [(ability: "Swing")])},
)"#;

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(asset);
    window
}

fn seconds(text: &str) -> Duration {
    Duration::Seconds(text.into())
}

#[test]
fn every_kind_of_value_is_edited_inside_a_live_length() {
    let mut window = opened("Burn");
    window.click("Duration is live");
    window.fill("Duration", "3");
    assert_eq!(window.effect("Burn").duration, seconds("live(3)"));
    window.click("Duration by level");
    window.enter("2 / 6");
    assert_eq!(window.effect("Burn").duration, seconds("live(by_level(2, 6))"));
    window.see_health(100.0, 70.0);
    window.choose("Kind of Duration", "Attribute based");
    window.pick("Duration attribute", "Haste");
    assert_eq!(window.effect("Burn").duration, seconds("live(source.Haste)"));

    window.choose("Kind of Duration", "Formula");
    window.write("max(1, 8 / source.Haste) + 1");
    assert_eq!(window.effect("Burn").duration, seconds("live(max(1, 8 / source.Haste) + 1)"));
    window.click("Duration is live");
    assert_eq!(window.effect("Burn").duration, seconds("max(1, 8 / source.Haste) + 1"));

    window.fill("Duration", "live(max(1, 2))");
    assert_eq!(window.effect("Burn").duration, seconds("live(max(1, 2))"), "the brackets may be typed too");
    assert_eq!(window.value("Duration"), "max(1, 2)");
}

#[test]
fn turns_are_counted_by_the_projects_own_event() {
    let mut window = opened("Burn");
    window.choose("Duration policy", "Turns");
    window.choose("Period kind", "At each");
    let burn = window.effect("Burn");
    assert_eq!(burn.duration, Duration::Events { tag: "Round.Over".into(), count: 3.0.into() });
    assert_eq!(
        burn.period.as_ref().map(|period| (&period.seconds, &period.on)),
        Some((&None, &Some("Round.Over".into())))
    );
    assert_eq!(window.problems(), [""; 0]);
    window.see_health(100.0, 70.0);
    window.click("Graph");
    window.see("For 3 rounds");
    window.see("Ticks at Round.Over");

    window.open("Swing");
    window.fill("Cooldown", "2");
    window.choose("Cooldown unit", "turns");
    assert_eq!(
        window.effect("SwingCooldown").duration,
        Duration::Events { tag: "Round.Over".into(), count: 2.0.into() }
    );
}

#[test]
fn each_new_component_starts_without_a_problem() {
    for component in ["Works while", "Ends when", "Strongest only"] {
        let mut window = opened("Hit");
        window.choose("Add component", component);
        assert_ne!(window.effect("Hit").duration, Duration::Instant);
        assert_eq!(window.problems(), [""; 0], "{component}");
        assert!(window.outcome().faults.is_empty() && !window.outcome().timeline.lanes.is_empty(), "{component}");
        assert_eq!(window.undo_all(), [format!("add {component} in Hit")]);
    }
}

#[test]
fn an_effect_joins_a_group_that_the_project_has() {
    let mut window = opened("Guard");
    window.choose("Add component", "Strongest only");
    window.pick("Exclusive group", "bless");
    window.choose("A weaker one", "Is refused");
    window.see("Greater, Might and its own other applications");
    let joined = Exclusive { group: "Blessing".into(), strength: "level".into(), weaker: Weaker::Refuse };
    assert_eq!(window.effect("Guard").exclusive, Some(joined));
}

#[test]
fn a_child_overrides_or_leaves_out_the_new_components() {
    let mut window = opened("Greater");
    window.click("Strongest only");
    window.fill("Strength", "9");
    window.click("Remove Works while");
    let whole = |window: &Window| window.document().project().bundle.whole_effect(window.effect("Greater"));
    assert_eq!((whole(&window).r#while, whole(&window).exclusive.unwrap().strength), (None, 9.0.into()));
    assert_eq!(window.effect("Greater").without, [EffectField::While]);

    window.click("Revert Strongest only");
    window.choose("Add component", "Works while");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn separate_stacks_have_no_choice_of_expiry() {
    let mut window = opened("Burn");
    window.choose("Add component", "Stacking");
    window.see("When time runs out");
    window.choose("Duration on restack", "Each its own");
    window.see("each stack runs out by itself");
    assert!(!window.shows("When time runs out"));
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn a_link_is_offered_where_there_is_something_to_end_with() {
    let mut window = opened("Hit");
    window.click("More options");
    assert!(!window.shows("Linked"), "an instant effect has no end");
    window.choose("Duration policy", "Timed");
    window.fill("Duration", "2");
    window.click("Linked");
    let power = window.outcome().timeline.curve(&"target".into(), &"Power".into()).unwrap().last();
    assert_eq!((power.time, power.current), (2.0, 8.0));

    window.click("Graph");
    let pin = window.place_of("Output 4 of .effect");
    window.drag_between(pin, pin + vec2(100.0, 120.0));
    window.enter("Burn");
    let linked = |action: &Action| matches!(action, Action::ApplyEffect { linked: true, .. });
    assert_eq!(window.effect("Hit").on_application.iter().filter(|action| linked(action)).count(), 2);
    window.right_click(pin);
    window.click("Cut the wires");
    assert!(window.effect("Hit").on_application.is_empty());
}

#[test]
fn a_montages_strip_keeps_its_scale_when_its_length_is_live() {
    let mut window = opened("Swing");
    let quarter = |window: &Window| window.place_of("End of window 0").x - window.place_of("Start of window 0").x;
    let fixed = quarter(&window);
    window.click("Seconds is live");
    assert_eq!(quarter(&window), fixed);
    window.fill("Seconds", "8 / self.Haste");
    assert!((quarter(&window) - fixed / 2.0).abs() < 0.5);
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn vitals_are_picked_in_the_settings_and_a_new_tag_is_declared() {
    let mut window = opened("Burn");
    window.command("Project settings");
    window.pick("Health attribute", "health");
    window.click("Defeated tag");
    window.write("State.Out");
    window.click("Create tag “State.Out”");
    window.press(Key::Enter);
    let project = window.document().project();
    assert_eq!(project.bundle.vitals, Vitals { health: Some("Health".into()), defeated: Some("State.Out".into()) });
    assert!(project.declared_tags().any(|(tag, ..)| tag.as_str() == "State.Out"));
    assert_eq!(window.undo_all(), ["change the project's settings"]);
}

#[test]
fn an_actor_grows_and_an_ability_buffers_presses() {
    let mut window = opened("Knight");
    window.click("Grows");
    window.open("Swing");
    window.fill("Input buffer", "0.3");
    assert!(window.asset::<Actor>("Knight").grows);
    assert_eq!(window.asset::<Ability>("Swing").buffer, 0.3.into());
}

#[test]
fn a_period_and_ranks_follow_their_duration_into_turns_and_back() {
    let mut window = opened("Burn");
    window.fill("Duration", "2 / 3 / 4");
    window.choose("Duration policy", "Turns");
    let Effect { duration, period, .. } = window.effect("Burn").clone();
    assert_eq!(duration, Duration::Events { tag: "Round.Over".into(), count: "by_level(2, 3, 4)".into() });
    assert_eq!(period.unwrap().on, Some("Round.Over".into()));
    window.see_health(100.0, 80.0);
    window.choose("Duration policy", "Timed");
    assert_eq!(window.effect("Burn").duration, seconds("by_level(2, 3, 4)"));
    assert_eq!(window.effect("Burn").period, Some(Period::of_seconds(Formula::ONE)));
}

#[test]
fn dice_may_be_typed_anywhere_in_a_formula() {
    let mut window = opened("Burn");
    window.choose("Kind of Magnitude", "Formula");
    window.write("-2d1 - 1");
    assert_eq!(window.effect("Burn").modifiers[0].magnitude, "-roll(2, 1) - 1".into());
    window.see_health(100.0, 85.0);
    window.see("rolled -3");
}
