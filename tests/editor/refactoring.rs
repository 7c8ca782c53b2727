//! Renaming, finding usages, and what deleting would break.

use egui::Key;
use gasworks_core::authoring::{Formula, Tags};

use super::window::{Window, unplaced};

const LINKED: &str = r#"Bundle(
    format: 1,
    tags: {"Tags": (tags: {"State.Hot": "", "State.Warm": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    curve_tables: {"Fire": (curves: {"Hit": [(1, -3)]})},
    effects: {
        "Burn": (duration: Seconds(2), granted_tags: ["State.Hot"], modifiers: [(attribute: "Health", magnitude: "curve(Fire.Hit)")]),
        "Ember": (parent: "Burn"),
    },
)"#;

fn window() -> Window {
    Window::new(Some(unplaced(LINKED)))
}

impl Window {
    #[track_caller]
    fn previewed_name(&self) -> &str {
        self.harness.state().preview().expect("something is previewed").subject.name.as_str()
    }
}

#[test]
fn an_asset_is_renamed_in_one_step_and_stays_in_front() {
    let mut window = window();
    window.press(Key::F2);
    window.enter("ember");
    window.see("The effect “Ember” already exists.");
    window.ctrl(Key::A);
    window.write("Blaze");
    window.see("Ember, Parent: Burn → Blaze");
    assert!(!window.document().has_unsaved_work());

    window.press(Key::Enter);
    assert_eq!(window.effect("Ember").parent, Some("Blaze".into()));
    assert_eq!(window.previewed_name(), "Blaze");
    window.see("Add to Granted tags");
    assert_eq!(window.undo_all(), ["rename effect Burn to Blaze"]);
    assert_eq!(window.previewed_name(), "Burn");
    window.see("Add to Granted tags");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_tag_in_a_form_is_merged_only_by_the_button() {
    let mut window = window();
    window.choose("State.Hot", "Rename…");
    window.enter("Warm");
    window.see("The tag “State.Warm” already exists.");
    assert!(!window.document().has_unsaved_work());
    window.click("Merge");
    assert_eq!(window.effect("Burn").granted_tags, ["State.Warm".into()]);
    assert_eq!(window.asset::<Tags>("Tags").tags.len(), 1);
    assert_eq!(window.undo_all(), ["merge tag State.Hot into State.Warm"]);
}

#[test]
fn typing_over_a_declared_name_carries_to_its_uses() {
    let mut window = window();
    window.open("Vitals");
    window.click("Health");
    window.fill("Name", "Life");
    window.open("Fire");
    window.click("Curve Hit");
    window.press(Key::F2);
    window.enter("Big hit");
    window.open("Tags");
    window.fill("Tag", "State.Mild");
    let modifier = &window.effect("Burn").modifiers[0];
    assert_eq!((modifier.attribute.as_str(), &modifier.magnitude), ("Life", &Formula::from("curve('Fire.Big hit')")));
    let steps =
        ["rename State.Warm in Tags", "rename curve Fire.Hit to Fire.Big hit", "rename attribute Health to Life"];
    assert_eq!(window.undo_all(), steps);
}

#[test]
fn typing_over_a_tag_that_is_used_carries_too() {
    let mut window = Window::new(Some(unplaced(&LINKED.replace(r#", "State.Warm": """#, ""))));
    window.open("Tags");
    window.fill("Tag", "Heat");
    assert_eq!(window.effect("Burn").granted_tags, ["Heat".into()]);
    assert_eq!(window.value("Tag"), "Heat");
}

#[test]
fn a_usage_leads_to_its_field() {
    let mut window = window();
    window.open("Vitals");
    window.choose("Find or rename Health", "Find usages");
    window.see("attribute, 1 use in 1 asset");
    window.click("Burn: Modifiers › 1 › Attribute");
    window.see("Add to Granted tags");
}

#[test]
fn deleting_lists_the_fields_that_would_break() {
    let mut window = window();
    window.open("Fire");
    window.choose("Edit", "Delete…");
    window.click("Burn: Modifiers › 1 › Magnitude");
    window.see("Add to Granted tags");
    assert!(!window.shows("Delete Fire?") && !window.document().has_unsaved_work());
}

#[test]
fn the_settings_list_a_rename_and_can_forget_it() {
    let mut window = window();
    window.press(Key::F2);
    window.write("Blaze");
    window.see("Saves and games will follow");
    window.press(Key::Enter);
    window.command("Project settings");
    window.see("Burn → Blaze");
    window.click("Forget the old name of effect Burn");
    window.click("Apply");
    assert_eq!(window.document().project().bundle.renamed, []);
    assert_eq!(window.undo_all(), ["change the project's settings", "rename effect Burn to Blaze"]);
}

#[test]
fn the_dialog_warns_of_taking_anothers_old_name() {
    let mut window = window();
    window.press(Key::F2);
    window.enter("Blaze");
    window.open("Ember");
    window.press(Key::F2);
    window.write("Burn");
    window.see("“Burn” is the old name of “Blaze”.");
}
