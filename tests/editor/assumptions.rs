//! What the preview of an imported effect assumes is on show, can be changed, and stays out of the project.

use gasworks_core::authoring::{Calculation, Scenario};

use super::window::{Window, unplaced};
use crate::import::previews::IMPORTED;

fn window_on(effect: &str) -> Window {
    let mut window = Window::new(Some(unplaced(IMPORTED)));
    window.open(effect);
    window
}

#[test]
fn a_callers_value_and_a_placeholders_behaviour_are_changed_beside_the_curve() {
    let mut window = window_on("Shot");
    window.see("Both start from HeroStats and Derived");
    window.see_health(150.0, 130.0);
    window.fill("Assumed Data.Damage", "45");
    window.see_health(150.0, 105.0);
    window.fill("Amount of DamageExec", "2 * caller(Data.Damage)");
    window.see_health(150.0, 60.0);
    window.fill("Amount of DamageExec", "source.Nothing");
    window.press(egui::Key::Escape);
    window.see_health(150.0, 60.0);
    window.choose("What DamageExec does", "adds");
    window.see_health(30.0, 120.0);
    assert_eq!(window.undo_all(), [""; 0]);
}

#[test]
fn an_assumed_behaviour_is_written_into_its_calculation_in_one_step() {
    let mut window = window_on("Shot");
    window.click("Write it in");
    let written: &Calculation = window.asset("DamageExec");
    assert!(!written.placeholder && written.actions.len() == 1 && written.description.contains("assumed"));
    window.see_health(150.0, 130.0);
    window.open("Burn");
    window.see_health(150.0, 125.0);
    assert!(!window.shows("What DamageExec does"));
    assert_eq!(window.undo_all(), ["fill in DamageExec"]);
    window.see("What DamageExec does");
}

#[test]
fn a_saved_preview_says_what_it_assumed_and_leaves_the_placeholder_alone() {
    let mut window = window_on("Burn");
    window.command("Save the preview as a scenario");
    assert!(window.asset::<Scenario>("BurnTrial").description.contains("DamageExec takes target.Damage from Health"));
    assert!(window.asset::<Calculation>("DamageExec").actions.is_empty());
}
