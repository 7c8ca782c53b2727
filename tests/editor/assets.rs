//! The browser, the Tags panel and the list of problems.

use egui::Key;

use super::window::{Window, name, small_folder, unplaced};

#[test]
fn duplicating_moving_and_deleting_reach_the_files_at_the_next_save() {
    let folder = small_folder();
    let has = |file: &str| folder.path().join(file).exists();
    let mut window = Window::on(&folder);
    window.ctrl(Key::D);
    window.enter("Blaze");
    assert_eq!(window.effect("Blaze"), window.effect("Burn"));
    window.choose("Edit", "Move to folder…");
    window.enter("fire/big");
    window.click("effect Hit");
    window.choose("Edit", "Delete…");
    window.click("Delete");
    assert!(!window.shows("effect Hit"));
    assert!(has("Hit.effect.ron") && !has("fire"));

    window.ctrl(Key::S);
    assert!(has("fire/big/Blaze.effect.ron") && !has("Blaze.effect.ron") && !has("Hit.effect.ron"));
    assert_eq!(window.undo_all(), ["delete Hit", "move Blaze", "duplicate Burn"]);
    window.ctrl(Key::S);
    assert!(has("Hit.effect.ron") && !has("fire/big/Blaze.effect.ron"));
}

#[test]
fn a_name_that_is_taken_is_refused() {
    let mut window = Window::small();
    window.ctrl(Key::D);
    window.enter("hit");
    window.see("Duplicate Burn");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn deleting_says_what_it_will_break() {
    let mut window = Window::small();
    window.choose("Edit", "Delete…");
    window.see("This will break Ember.");
    window.click("Cancel");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_tag_is_added_and_described_in_the_tags_panel() {
    let mut window = Window::small();
    window.choose("View", "Tags");
    window.fill("Search or add a tag", "State.Wet");
    window.write("Soaked");
    let declared = window.document().project().declared_tags().find(|(tag, ..)| tag.as_str() == "State.Wet");
    assert_eq!(declared.map(|(_, comment, _)| comment), Some("Soaked"));
    assert_eq!(window.undo_all(), ["describe State.Wet", "add State.Wet"]);
}

#[test]
fn a_problems_row_opens_its_asset_and_unfolds_its_field() {
    let bundle = r#"Bundle(format: 1, effects: {"Burn": (), "Odd": (duration: Infinite, stacking: (limit: "2 +"))})"#;
    let mut window = Window::new(Some(unplaced(bundle)));
    window.choose("View", "Problems");
    let row = window.nodes().map(|node| name(&node)).find(|name| name.starts_with("Odd: ")).unwrap();
    window.click(&row);
    assert_eq!(window.value("Limit"), "2 +");

    window.fill("Limit", "2");
    window.see("No problems");
}
