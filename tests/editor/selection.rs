//! Commands act on what is seen to be selected, and Back goes through what was seen.

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;

use super::window::{Window, name};

impl Window {
    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.tap(modifiers, key);
        self.harness.run();
    }

    /// Ends in Relationships.
    #[track_caller]
    fn see_commands_act_on(&mut self, noun: &str, wanted: &str) {
        self.choose("Edit", "Delete…");
        self.see(&format!("Delete {wanted}?"));
        self.press(Key::Escape);
        self.press(Key::F2);
        self.see(&format!("Rename {noun} {wanted}"));
        self.press(Key::Escape);
        self.press_with(Modifiers::SHIFT, Key::F12);
        self.click("Rename…");
        self.see(&format!("Rename {noun} {wanted}"));
        self.press(Key::Escape);
    }

    #[track_caller]
    fn see_commands_disabled(&mut self) {
        self.press(Key::F2);
        assert!(!self.shows("New name"));
        self.click("Edit");
        for command in ["Rename…", "Duplicate…", "Move to folder…", "Delete…", "Find usages"] {
            let item = self.nodes().filter(|node| name(node) == command).last().unwrap();
            assert!(item.accesskit_node().is_disabled(), "{command}");
        }
        self.press(Key::Escape);
    }
}

#[test]
fn commands_act_on_a_tag_from_the_palette_the_tree_or_relationships() {
    let mut window = Window::small();
    window.ctrl(Key::K);
    window.enter("Data.Damage");
    window.see_commands_act_on("tag", "Data.Damage");

    window.open("Hit");
    window.choose("View", "Tags");
    window.click("State.Burning");
    window.see_commands_act_on("tag", "State.Burning");

    window.click("Under tag State");
    window.see_commands_act_on("tag", "State");
}

#[test]
fn a_click_on_an_assets_canvas_takes_the_commands_back_from_the_tag_tree() {
    let mut window = Window::small();
    window.click("Graph");
    window.choose("View", "Tags");
    window.click("State.Burning");
    window.click_at(window.rect_of("Middle").right_bottom() - egui::vec2(40.0, 40.0));
    window.see_commands_act_on("effect", "Burn");
}

#[test]
fn commands_act_on_the_one_selected_row_of_a_table() {
    let mut window = Window::small();
    window.choose("View", "Tables");
    window.see_commands_disabled();
    window.click("Select all");
    window.see_commands_disabled();
    window.click("Name of Hit");
    window.press(Key::F2);
    window.see("Rename effect Hit");
    window.press(Key::Escape);
    window.see_commands_act_on("effect", "Hit");
}

#[test]
fn a_tool_hides_the_asset_behind_it_from_commands_and_is_on_the_way_back() {
    let mut window = Window::small();
    window.choose("View", "Relationships");
    window.see_commands_disabled();
    window.open("Hit");
    for (key, is_tool) in [(Key::ArrowLeft, true), (Key::ArrowLeft, false), (Key::ArrowRight, true)] {
        window.press_with(Modifiers::ALT, key);
        assert_eq!(window.shows("The whole project"), is_tool);
    }
    window.ctrl(Key::W);
    assert!(!window.shows("The whole project"));
    window.press_with(Modifiers::ALT, Key::ArrowLeft);
    window.see("The whole project");
}
