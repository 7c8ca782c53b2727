//! The stage, and the network view.

use egui::vec2;
use gasworks_core::authoring::{Ability, Node, Number, Scenario, Shape};

use super::window::{Window, unplaced};

const ARENA: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health"),
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 50)})},
    effects: {
        "Burn": (duration: Seconds(9), period: (seconds: 9), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Cost": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "Stun": (duration: Seconds(1), blocked_ability_tags: ["Spell"]),
    },
    abilities: {"Nova": (tags: ["Spell"], cost: "Cost", start: ["pay"], nodes: {
        "pay": Commit(then: ["ring"]),
        "ring": Targets(shape: Circle(radius: 200), each: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Burn")]),
    })},
    scenarios: {
        "Apart": (duration: 2, actors: {"mage": (abilities: [(ability: "Nova")], target: "foe"), "foe": (position: (275, 0))},
            script: [(at: 1, do: [Activate(ability: "Nova")])]),
        "Late": (duration: 2, actors: {"mage": (abilities: [(ability: "Nova")], target: "foe"), "foe": ()},
            script: [(at: 1, do: [Activate(ability: "Nova")]), (at: 1.05, do: [ApplyEffect(effect: "Stun", to: Source)])]),
    },
)"#;

#[test]
fn a_miss_is_explained_and_dragging_the_target_nearer_mends_it() {
    let mut window = Window::new(Some(unplaced(ARENA)));
    window.open("Apart");
    window.click("Watch on the stage");
    window.see("Nova missed at 1 s");
    window.click("Nova misses foe by 35");
    window.see("Out of reach: at the nearest, foe was 35 away from it");

    let foe = window.place_of("foe at 275, 0");
    window.drag_between(foe, foe - vec2(60.0, 0.0));
    let (x, y) = window.asset::<Scenario>("Apart").actors[1].1.position;
    assert!((100.0..240.0).contains(&x.0) && y == Number(0.0), "{x:?}, {y:?}");
    window.see("foe's health is 90 of 100");
    window.see("On foe: Burn from mage");
    window.see("Health −10");
    assert_eq!(window.undo_all(), ["move foe in Apart"]);
}

#[test]
fn a_selected_node_shows_its_reach_and_its_shape_is_edited_on_it() {
    let mut window = Window::new(Some(unplaced(ARENA)));
    window.open("Nova");
    window.click("Watch on the stage");
    window.click_at(window.place_of("Node ring"));
    window.see("The selected node's radius 200");
    window.choose("Shape", "In a sweep");
    window.fill("Length", "20");
    window.see("The selected node's length 20");
    window.see("Nova misses target by 10");
    let Node::Targets { shape, .. } = &window.asset::<Ability>("Nova").nodes[1].1 else { panic!() };
    assert_eq!(*shape, Shape::Sweep { length: 20.0.into(), radius: 50.0.into() });
}

#[test]
fn a_rollback_has_a_marker_that_why_explains() {
    let mut window = Window::new(Some(unplaced(ARENA)));
    window.open("Late");
    window.choose("Network view", "mage's client");
    window.press(egui::Key::Escape);
    window.see("Client's lane of Nova on mage");
    window.click("Nova rolled back at 1.2 s");
    window.see("The server refused Nova at 1.1 s");
    window.see("Stun from mage");

    window.click("Network view");
    window.fill("Latency", "20");
    window.see("Burn on foe is hidden from the client");
    assert!(!window.shows("Nova rolled back"));
}
