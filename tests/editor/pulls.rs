//! Changes from outside that meet a step over several files, such as a rename.

use std::fs;

use egui::Key;
use gasworks_core::authoring::{AssetId, Effect, Kind, Referent};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Disk, Document, Overwrite, Side};
use tempfile::TempDir;

use super::window::{Window, small_folder};

const THEIRS: &str = r#"// Theirs.
(duration: Seconds(7), modifiers: [(attribute: "Health", magnitude: -50)], removes: [(effect: "Burn")])
"#;

fn effect(name: &str) -> AssetId {
    AssetId::new(Kind::Effect, name)
}

fn rename(document: &mut Document, old: &str, new: &str) {
    let renaming = Renaming::new(Referent::Asset(effect(old)), new);
    document.rename(renaming.apply(document.project()).unwrap());
}

fn pull(document: &mut Document, folder: &TempDir, file: &str, text: Option<&str>) {
    let file = folder.path().join(file);
    text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
    document.take_in(Disk::open(folder.path()).unwrap());
}

fn effect_files(folder: &TempDir) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter_map(|name| Some(name.strip_suffix(".effect.ron")?.to_owned())).collect();
    names.sort();
    names
}

#[test]
fn a_rename_is_not_undone_by_halves_and_undo_says_so() {
    for (file, text) in [("Ember", "(parent: \"Blaze\", chance: 0.5)"), ("Blaze", "(duration: Seconds(7))")] {
        let folder = small_folder();
        let mut window = Window::on(&folder);
        window.open("Hit");
        window.fill("Magnitude", "-4");
        window.open("Burn");
        window.fill("Magnitude", "-3");
        window.choose("Edit", "Rename…");
        window.enter("Blaze");
        window.ctrl(Key::S);
        fs::write(folder.path().join(format!("{file}.effect.ron")), text).unwrap();
        window.wait_until(|window| window.shows("Changed on disk"));

        for step in ["“Rename effect Burn to Blaze” goes", "in Burn” goes"] {
            window.ctrl(Key::Z);
            window.see(step);
            window.click("Close");
            assert!(!window.document().has_unsaved_work());
        }
        assert_eq!(window.undo_all().len(), 1, "the edit of Hit can still be undone");
        window.ctrl(Key::S);
        assert_eq!(effect_files(&folder), ["Blaze", "Ember", "Hit"]);
    }
}

#[test]
fn undo_does_not_revert_settings_from_outside() {
    let folder = small_folder();
    let mut document = Document::open(folder.path()).unwrap();
    document.step("name", |project| project.bundle.name = "Mine".into());
    document.save(Overwrite::Never);
    pull(&mut document, &folder, "gasworks.ron", Some("(format: 1, name: \"Theirs\")"));
    document.undo();
    assert_eq!(document.project().bundle.name, "Theirs");
}

#[test]
fn an_unsaved_rename_keeps_its_name_with_either_sides_value() {
    for (choice, magnitude) in [("Keep mine", "-3"), ("Take theirs", "-50")] {
        let folder = small_folder();
        let mut window = Window::on(&folder);
        window.fill("Magnitude", "-3");
        for name in ["Flame", "Blaze"] {
            window.choose("Edit", "Rename…");
            window.enter(name);
        }
        fs::write(folder.path().join("Burn.effect.ron"), THEIRS).unwrap();
        window.ctrl(Key::S);
        window.see("Whichever you choose, it keeps the name Blaze.");
        window.click("Decide later");
        window.ctrl(Key::S);
        assert_eq!(effect_files(&folder), ["Burn", "Ember", "Hit"]);
        assert!(fs::read_to_string(folder.path().join("Ember.effect.ron")).unwrap().contains("Burn"));

        window.click(choice);
        window.ctrl(Key::S);
        assert_eq!(effect_files(&folder), ["Blaze", "Ember", "Hit"]);
        let text = fs::read_to_string(folder.path().join("Blaze.effect.ron")).unwrap();
        assert_eq!(text, THEIRS.replace("Burn", "Blaze").replace("-50", magnitude));
        assert!(!window.document().has_unsaved_work());
    }
}

#[test]
fn a_renamed_asset_whose_file_is_deleted_or_broken_ends_as_one_file_at_most() {
    for (theirs, side, files, parent) in [
        (None, Side::Mine, &["Blaze", "Ember", "Hit"][..], "Blaze"),
        (None, Side::Theirs, &["Ember", "Hit"], "Burn"),
        (Some("<<<<<<<"), Side::Mine, &["Blaze", "Ember", "Hit"], "Blaze"),
        (Some("<<<<<<<"), Side::Theirs, &["Burn", "Ember", "Hit"], "Burn"),
    ] {
        let folder = small_folder();
        let mut document = Document::open(folder.path()).unwrap();
        rename(&mut document, "Burn", "Blaze");
        pull(&mut document, &folder, "Burn.effect.ron", theirs);
        document.resolve(&effect("Burn"), side);
        document.take_in(Disk::open(folder.path()).unwrap());
        assert!(document.save(Overwrite::Never).is_empty());
        assert_eq!(effect_files(&folder), files);
        assert_eq!(document.project().bundle.get::<Effect>(&"Ember".into()).unwrap().parent, Some(parent.into()));
    }
}

#[test]
fn undoing_a_saved_rename_is_a_rename_too() {
    let folder = small_folder();
    let mut document = Document::open(folder.path()).unwrap();
    rename(&mut document, "Burn", "Blaze");
    document.save(Overwrite::Never);
    document.undo();
    pull(&mut document, &folder, "Blaze.effect.ron", Some("(chance: 0.5)"));
    document.resolve(&effect("Blaze"), Side::Theirs);
    document.save(Overwrite::Never);
    assert_eq!(effect_files(&folder), ["Burn", "Ember", "Hit"]);
    assert_eq!(fs::read_to_string(folder.path().join("Burn.effect.ron")).unwrap(), "(chance: 0.5)");
}

#[test]
fn a_name_that_was_never_saved_is_free_for_others() {
    let folder = small_folder();
    let mut document = Document::open(folder.path()).unwrap();
    document.step("add", |project| project.update("New".into(), |_: &mut Effect| {}));
    rename(&mut document, "New", "Mine");
    pull(&mut document, &folder, "New.effect.ron", Some("()"));
    assert!(document.save(Overwrite::Never).is_empty());
    assert_eq!(effect_files(&folder), ["Burn", "Ember", "Hit", "Mine", "New"]);
}
