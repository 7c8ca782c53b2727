//! Saving, closing, opening and exporting.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use egui::Key;
use gasworks_core::{Library, World};
use tempfile::TempDir;

use super::window::{Window, name, small_folder};

#[test]
fn closing_asks_only_while_there_is_unsaved_work() {
    let folder = small_folder();
    let mut window = Window::on(&folder);
    assert!(window.close());
    window.fill("Magnitude", "-3");
    assert!(!window.close());
    window.see("1 asset changed: Burn.");
    window.click("Cancel");
    assert!(!window.close());
    window.click("Save changes");
    assert!(window.close());
    Window::on(&folder).see_health(100.0, 91.0);
}

#[test]
fn discarding_closes_and_writes_nothing() {
    let folder = small_folder();
    let mut window = Window::on(&folder);
    window.fill("Magnitude", "-3");
    window.ctrl(Key::Q);
    window.click("Discard");
    assert!(window.close());
    Window::on(&folder).see_health(100.0, 70.0);
}

#[test]
fn a_first_save_that_fails_says_why_and_takes_another_path() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("notes");
    fs::write(&file, "").unwrap();
    let mut window = Window::small();
    window.fill("Magnitude", "-3");
    window.ctrl(Key::S);
    window.enter(file.join("Game").to_str().unwrap());
    window.see(file.to_str().unwrap());
    assert!(window.document().has_unsaved_work());

    window.enter(folder.path().join("Game").to_str().unwrap());
    Window::on(folder.path().join("Game")).see_health(100.0, 91.0);
}

#[test]
fn a_broken_file_is_listed_with_its_line_and_column_and_the_rest_works() {
    let folder = small_folder();
    fs::write(folder.path().join("Hit.effect.ron"), "(\n    chance: 1,\n    ?\n)").unwrap();
    let mut window = Window::on(&folder);
    window.see_health(100.0, 70.0);
    window.click("1 file did not load");
    let row = window.nodes().find(|node| name(node).starts_with("Hit.effect.ron: "));
    row.expect("the file is listed").hover();
    window.harness.run_steps(30);
    window.see("line 3, column 5");
}

#[test]
fn an_export_has_the_unsaved_edits_and_plays_in_a_game_as_in_the_preview() {
    let folder = TempDir::new().unwrap();
    let mut window = Window::small();
    window.fill("Magnitude", "-3");
    window.see_health(100.0, 91.0);
    window.choose("Edit", "New actor…");
    window.enter("Dummy");
    for file in ["Game.bundle.ron", "Game.json"] {
        let path = folder.path().join(file);
        window.ctrl(Key::E);
        window.enter(path.to_str().unwrap());
        let load = if file.ends_with("json") { Library::from_json } else { Library::from_ron };
        let library = Arc::new(load(&fs::read_to_string(path).unwrap()).unwrap());
        let mut world = World::new(library.clone(), 0);
        let dummy = world.spawn("Dummy", "dummy").unwrap();
        world.apply_effect(library.effect("Burn").unwrap(), dummy, dummy).unwrap();
        world.advance(Duration::from_secs(3));
        assert_eq!(world.value(dummy, library.attribute("Health").unwrap()).unwrap(), 91.0);
    }
}
