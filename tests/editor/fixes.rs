//! Quick fixes, and silencing a warning.

use egui::Key;
use gasworks_core::authoring::Ability;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Stats": (attributes: {"Speed": (default: 100)})},
    effects: {
        "Calm": (),
        "Haste": (duration: Seconds(5), modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 20)]),
    },
    abilities: {"Dash": (start: ["wait"], nodes: {"wait": Delay(seconds: 1), "stray": End})},
)"#;

#[test]
fn a_warning_is_fixed_or_silenced_beside_its_field_in_one_step() {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open("Haste");
    window.see("This multiplies “Speed” by 20; for +20%, write 1.2.");
    window.click("Change to 1.2");
    assert_eq!(window.value("Magnitude"), "1.2");
    assert!(!window.shows("This multiplies"));
    assert_eq!(window.undo_all(), ["fix percent-as-multiplier in Haste"]);

    window.click("Silence here");
    assert_eq!(window.effect("Haste").allow, ["percent-as-multiplier".into()]);
    assert!(!window.shows("This multiplies"));
    assert_eq!(window.undo_all(), ["silence percent-as-multiplier in Haste"]);
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn the_problems_panel_fixes_assets_that_are_not_open() {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open("Calm");
    window.choose("View", "Problems");
    window.click("Change to 1.2");
    window.click("Delete the node");
    window.see("No problems");
    window.ctrl(Key::Z);
    assert_eq!(window.asset::<Ability>("Dash").nodes.len(), 2);
    assert_eq!(window.effect("Haste").modifiers[0].magnitude, 1.2.into());
}

#[test]
fn a_node_offers_its_own_fix() {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open("Dash");
    window.click("Graph");
    window.click("Delete the node");
    assert_eq!(window.asset::<Ability>("Dash").nodes.len(), 1);
    assert_eq!(window.undo_all(), ["fix unreachable-node in Dash"]);
}

#[test]
fn a_new_attribute_in_a_formula_is_created_on_the_spot_but_a_misspelt_one_is_not() {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open("Haste");
    window.fill("Magnitude", "1 + target.Sped");
    window.see("Did you mean “Speed”?");
    assert!(!window.shows("Create the attribute"));
    window.fill("Magnitude", "1.5 + target.Tenacity");
    window.click("Create the attribute");
    window.see("Speed 100 → 150");
}
