//! Editing an effect, and what the preview makes of it.

use egui::Key;
use gasworks_core::authoring::{Duration, Formula};

use tempfile::TempDir;

use super::window::{Window, small_folder};

fn magnitude(window: &Window, effect: &str) -> Formula {
    window.effect(effect).modifiers[0].magnitude.clone()
}

fn health_in_ghost(window: &Window) -> Option<f64> {
    let ghost = window.harness.state().preview()?.ghost.as_ref()?;
    Some(ghost.curve(&"target".into(), &"Health".into())?.last().current)
}

#[test]
fn a_stacking_burn_is_made_previewed_undone_saved_and_opened_again() {
    let mut window = Window::new(None);
    window.create_effect("Damage over time", "Scorch");
    // E5: 5 s at a period of 1 s is 6 ticks, of 5 each.
    window.see_health(200.0, 170.0);

    window.choose("Add component", "Stacking");
    // Applied at 0, 1.5 and 3 s, each time after the tick (T2), it lasts until 8 s (S3).
    window.see_health(200.0, 200.0 - 5.0 * f64::from(1 + 1 + 2 + 2 + 5 * 3));
    window.fill("Limit", "2");
    // Applied at 0 and 1.5 s, it lasts until 6.5 s: two ticks of one stack and five of two.
    window.see_health(200.0, 200.0 - 5.0 * 12.0);
    window.fill("Magnitude", "12.5");
    window.see_health(200.0, 200.0 - 12.5 * 12.0);
    window.see("Deals 12.5 Damage every 1 s for 5 s, stacks to 2.");
    assert_eq!(health_in_ghost(&window), Some(140.0));

    let made = window.effect("Scorch").clone();
    window.choose("Edit", "Undo change Magnitude in Scorch");
    window.see_health(200.0, 140.0);
    assert_eq!(window.undo_all(), ["change Limit in Scorch", "add Stacking in Scorch", "create Scorch"]);
    assert!(!window.document().has_unsaved_work());
    window.choose("Edit", "Redo create Scorch");
    (0..3).for_each(|_| window.ctrl(Key::Y));
    assert_eq!((window.effect("Scorch"), window.document().redo_label()), (&made, None));

    let temporary = TempDir::new().unwrap();
    let folder = temporary.path().join("Game");
    window.ctrl(Key::S);
    window.see("Save the project");
    window.enter(folder.to_str().unwrap());
    assert!(!window.document().has_unsaved_work());

    let mut window = Window::new(None);
    window.ctrl(Key::O);
    window.enter(folder.to_str().unwrap());
    window.open("Scorch");
    assert_eq!(window.effect("Scorch"), &made);
    window.see_health(200.0, 50.0);
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn each_drag_is_one_step_and_its_ghost_is_from_before_it_began() {
    let mut window = Window::small();
    window.drag("Magnitude", 60);
    let first = magnitude(&window, "Burn").constant().unwrap();
    assert!(first > -10.0);
    assert_eq!(health_in_ghost(&window), Some(70.0));
    window.drag("Magnitude", 60);
    assert!(magnitude(&window, "Burn").constant().unwrap() > first);

    window.ctrl(Key::Z);
    assert_eq!(magnitude(&window, "Burn"), first.into());
    assert_eq!(window.undo_all(), ["change Magnitude in Burn"]);
    assert_eq!(magnitude(&window, "Burn"), (-10.0).into());
}

#[test]
fn each_visit_to_a_text_is_one_step() {
    let mut window = Window::small();
    for text in ["Hot", "Hotter"] {
        window.select("Description");
        window.write(text);
        window.press(Key::Escape);
    }
    assert_eq!(window.effect("Burn").description, "Hotter");
    assert_eq!(window.undo_all(), ["change Description in Burn"; 2]);
}

#[test]
fn a_child_shows_its_parents_value_until_it_is_overridden_and_after_it_is_reverted() {
    let mut window = Window::small();
    window.open("Ember");
    assert_eq!(window.value("Magnitude"), "-10");
    window.fill("Magnitude", "-4");
    window.see_health(100.0, 88.0);
    assert_eq!(magnitude(&window, "Burn"), (-10.0).into());

    window.click("Revert Modifiers");
    assert_eq!(window.value("Magnitude"), "-10");
    window.see_health(100.0, 70.0);
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn an_override_that_equals_the_default_survives_a_save() {
    let folder = small_folder();
    let mut window = Window::on(&folder);
    window.open("Ember");
    window.choose("Duration policy", "Instant");
    window.ctrl(Key::S);

    let mut window = Window::on(&folder);
    window.open("Ember");
    window.see("Revert Duration");
    window.see_health(100.0, 90.0);
    assert_eq!(window.document().project().bundle.whole_effect(window.effect("Ember")).duration, Duration::Instant);
}

#[test]
fn each_of_the_four_kinds_of_magnitude_starts_as_a_formula_that_works() {
    let mut window = Window::small();
    window.open("Hit");
    for (kind, formula, health) in [
        ("Scalable float", "-10 * curve(Fire.Hit)", 70.0),
        ("Attribute based", "source.Health", 200.0),
        ("Custom calculation", "calc(Toll)", 93.0),
        ("Set by caller", "-1 * caller(Data.Damage)", 80.0),
    ] {
        window.choose("Kind of Magnitude", kind);
        assert_eq!(magnitude(&window, "Hit").to_string(), formula);
        window.see_health(100.0, health);
        assert_eq!(window.undo_all(), ["change Magnitude in Hit"]);
    }
}

#[test]
fn a_formula_completes_names_and_shows_its_value() {
    let mut window = Window::small();
    window.open("Hit");
    window.choose("Kind of Magnitude", "Formula");
    window.write("-2 * source.Po");
    window.see("source.Power");
    window.press(Key::Tab);
    assert_eq!(window.value("Magnitude"), "-2 * source.Power");
    window.see("= -16");
    window.see_health(100.0, 84.0);
    assert_eq!(window.undo_all(), ["change Magnitude in Hit"]);
}

#[test]
fn the_tag_picker_declares_a_new_tag_in_the_step_that_uses_it() {
    let mut window = Window::small();
    window.choose("Add component", "Granted tags");
    window.click("Add to Granted tags");
    window.enter("burning");
    window.click("Add to Granted tags");
    window.write("State.Lit");
    window.click("Create tag “State.Lit”");
    assert_eq!(window.effect("Burn").granted_tags, ["State.Burning".into(), "State.Lit".into()]);
    assert_eq!(window.problems(), [""; 0]);

    assert_eq!(window.undo_all(), ["create State.Lit in Burn", "change Granted tags in Burn"]);
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_formula_typed_over_a_number_is_one_step_however_the_field_is_left() {
    for key in [Key::Enter, Key::Tab] {
        let mut window = Window::small();
        window.select("Magnitude");
        window.write("-2 * source.Power");
        window.press(key);
        window.see_health(100.0, 100.0 - 3.0 * 16.0);
        assert_eq!(health_in_ghost(&window), Some(70.0));
        assert_eq!(window.undo_all(), ["change Magnitude in Burn"]);
    }
}
