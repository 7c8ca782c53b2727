//! Turns on the timeline, the marks of live lengths and buffers, and setting vitals where they are missed.

use egui::Key;
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const GAME: &str = r#"Bundle(
    format: 2,
    tags: {"Tags": (tags: {"Turn.End": ""})},
    attribute_sets: {"Stats": (attributes: {"Haste": (default: 1), "Health": (min: 0, max: 100, starts_full: true)})},
    effects: {
        "Poison": (duration: Events(tag: "Turn.End", count: 3), period: (on: "Turn.End", execute_on_application: false),
            modifiers: [(attribute: "Health", magnitude: -5)]),
        "Rot": (duration: Seconds(12), period: (seconds: "live(3 / source.Haste)", execute_on_application: false, partial: true),
            modifiers: [(attribute: "Health", magnitude: -9)]),
        "Rest": (duration: Seconds(2)),
    },
    abilities: {"Sting": (cooldown: "Rest", buffer: 0.4, start: ["pay"], nodes: {
        "pay": Commit(then: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Poison")]),
    })},
    scenarios: {"Decay": (duration: 4, actors: {"a": (target: "b"), "b": ()},
        script: [(do: [Modify(attribute: "Haste", magnitude: 1, to: Source), ApplyEffect(effect: "Rot")])])},
)"#;

fn window_on(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(GAME)));
    window.open(asset);
    window
}

#[test]
fn a_poison_for_three_turns_previews_at_once_on_an_axis_of_turns() {
    let mut window = window_on("Poison");
    window.see_health(100.0, 85.0);
    window.see("Turn ruler");
    window.command("State");
    window.press(Key::Home);
    window.see("target's Poison: 3 turns from source");
    window.click("Turns");
    window.see("Time ruler");
    window.command("Count turns or seconds");
    window.see("Turn ruler");

    window.open("Rot");
    assert!(window.shows("Time ruler") && !window.shows("Turn ruler"));
}

#[test]
fn a_click_on_a_mark_says_what_moved_a_tick_or_made_a_press_wait() {
    let mut window = window_on("Rot");
    window.click_at(window.place_of("Rot retimed at 4 s"));
    window.see("Haste moved the next tick from 6 s to 5 s");
    window.click_at(window.place_of("Rot ticks in part at 12 s"));
    window.see("two thirds of a tick");

    let mut window = window_on("Sting");
    window.click_at(window.place_of("Sting waits at 1.7 s"));
    window.see("source waits to start Sting, because it is on cooldown for 0.3 s more");
    window.click("Show the working");
    window.see("It could not start, so it waited, and started at 2 s");
}

#[test]
fn the_stage_offers_to_set_the_vitals_and_that_is_one_step_to_undo() {
    let mut window = window_on("Decay");
    window.click("Watch on the stage");
    assert!(window.shows("No health bars") && !window.shows("b's health is"));
    window.click("Use Health as health");
    assert!(window.shows("b's health is 82 of 100") && !window.shows("No health bars"));
    assert_eq!(window.undo_all(), ["set the vitals"]);
    assert!(window.document().project().bundle.vitals.is_empty());
}

#[test]
fn the_breakdown_counts_health_once_it_is_told_which_that_is() {
    let mut window = window_on("Decay");
    window.ctrl(Key::B);
    window.click("Breakdown");
    window.see("That is only the first to change");
    window.click("Use Health as health");
    window.see("Rot: 2, 18, 100%");
}

#[test]
fn a_new_scenario_takes_turns_and_ends_in_a_defeat() {
    let mut window = window_on("Poison");
    window.choose("Edit", "New scenario…");
    window.click("Use Health as health");
    window.click("Take turns");
    window.enter("Bout");
    assert_eq!(window.problems(), [""; 0]);
    assert_eq!(window.asset::<Scenario>("Bout").stop_when, Some("hero.Health <= 0 || foe.Health <= 0".into()));
    window.see("Turn ruler");
    window.see("foe is defeated at 16 s");
}
