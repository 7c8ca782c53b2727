//! The Tags panel.

use egui::Key;
use gasworks_core::authoring::{Ability, Tags};

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    tags: {
        "Abilities": (tags: {"Ability.Cast": "", "Ability.Dash": ""}),
        "States": (tags: {"State.Debuff.Stun": "Cannot act"}, redirects: {"Old.Stun": "State.Debuff.Stun"}),
    },
    effects: {
        "Stun": (duration: Seconds(2), granted_tags: ["Old.Stun"], blocked_ability_tags: ["Ability"]),
        "Daze": (parent: "Stun"),
        "Tap": (granted_tags: ["State.Debuff.Stun"], blocked_ability_tags: ["Ability"]),
        "Cleanse": (removes: [(owning_tags: (any: ["State.Debuff"])), ()]),
        "Ward": (duration: Infinite, asset_tags: ["State.Warded"], immunity: [(effect: "Stun"), (effect: "Daze", from: Source)]),
    },
    abilities: {
        "Bolt": (tags: ["Ability.Cast"], block_tags: ["Ability.Cast"], activation: (ignore: ["State.Debuff.Stun"])),
        "Dash": (tags: ["Ability.Dash"], cancel_tags: ["Ability"]),
        "Idle": (),
    },
)"#;

impl Window {
    fn with_tags() -> Self {
        let mut window = Self::new(Some(unplaced(PROJECT)));
        window.choose("View", "Tags");
        window
    }

    fn declared_in(&self, file: &str) -> Vec<String> {
        self.asset::<Tags>(file).tags.names().map(ToString::to_string).collect()
    }

    /// Whether a dialog holds this text, in a label or in a field.
    fn proposes(&self, text: &str) -> bool {
        self.shows(text) || self.nodes().any(|node| node.value().is_some_and(|value| value == text))
    }
}

#[test]
fn a_tag_lists_its_uses_by_role_and_each_goes_to_its_field() {
    let mut window = Window::with_tags();
    window.click("State.Debuff.Stun");
    ["Granted: Stun", "Granted: Tap", "Old.Stun → State.Debuff.Stun", "3 uses"]
        .iter()
        .for_each(|text| window.see(text));
    window.click("Ignored: Bolt");
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Bolt");
}

#[test]
fn tags_are_added_declared_and_moved_between_files() {
    let mut window = Window::with_tags();
    window.see("1 undeclared");
    window.click("Declare all");
    assert!(!window.shows("undeclared"));

    window.right_click(window.place_of("Ability.Cast"));
    window.click("Add child…");
    window.write("Fire");
    window.choose("Tag file", "File States");
    window.click("Add tag");
    assert_eq!(window.declared_in("States"), ["State.Debuff.Stun", "State.Warded", "Ability.Cast.Fire"]);

    window.click("State.Debuff.Stun");
    window.choose("Tag file", "File Abilities");
    assert_eq!(window.declared_in("States"), ["State.Warded", "Ability.Cast.Fire"]);
    assert_eq!(window.asset::<Tags>("Abilities").tags.last().unwrap().1, "Cannot act");
    assert_eq!(window.undo_all().len(), 3);
}

#[test]
fn deleting_says_what_uses_a_tag_and_leaves_requirements_alone() {
    let mut window = Window::with_tags();
    window.click("State.Debuff.Stun");
    window.press(Key::Delete);
    ["Granted: Stun and Tap", "Ignored: Bolt", "3 uses will be left", "Old.Stun will"]
        .iter()
        .for_each(|text| window.see(text));
    window.click("Also remove 2 uses from plain tag lists");
    window.see("1 use will be left");
    window.click("Delete");
    assert_eq!(window.declared_in("States"), ["State.Debuff"]);
    assert_eq!(window.effect("Stun").granted_tags, []);
    assert_eq!(window.asset::<Ability>("Bolt").activation.ignore.len(), 1);
    assert_eq!(window.undo_all(), ["delete State.Debuff.Stun"]);
}

#[test]
fn dragging_a_tag_asks_to_rename_it() {
    let mut window = Window::with_tags();
    window.drag_between(window.place_of("Ability"), window.place_of("Ability.Dash"));
    assert!(!window.proposes("Ability.Dash.Ability"), "a tag cannot go under itself");
    window.drag_between(window.place_of("Ability.Dash"), window.place_of("State"));
    assert!(window.proposes("State.Dash"));
}

#[test]
fn a_tag_is_renamed_and_merged_and_stays_selected() {
    let mut window = Window::with_tags();
    window.click("Ability.Dash");
    window.press(Key::F2);
    window.ctrl(Key::A);
    window.enter("Ability.Roll");
    assert_eq!(window.declared_in("Abilities"), ["Ability.Cast", "Ability.Roll"]);
    window.choose("Edit this tag", "Merge into…");
    window.enter("cast");
    window.click("Merge");
    assert_eq!(window.asset::<Ability>("Dash").tags, ["Ability.Cast".into()]);
    window.see("Labels · 2");
}

#[test]
fn a_tag_that_is_picked_in_relationships_is_selected_in_the_tree() {
    let mut window = Window::with_tags();
    window.click("Ability.Cast");
    window.choose("Edit this tag", "Find usages");
    window.click("Under tag Ability");
    window.see("Cancels: Dash");
}
