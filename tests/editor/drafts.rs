//! Typing that does not read, and all else that can reach its asset meanwhile.

use std::fs;

use egui::{Key, Modifiers};
use gasworks_core::authoring::{AssetId, Effect, Kind};
use gasworks_project::{Disk, Document, Overwrite, Side};
use tempfile::TempDir;

use super::window::{Window, small_folder};

const SOUND: &str = "(duration: Seconds(3), granted_tags: [\"State.Burning\"])\n";
const BROKEN: &str = "(duration: Seconds(4) ?, granted_tags: [\"State.Burning\"])\n";

fn with_a_draft(folder: &TempDir) -> Window {
    let mut window = Window::on(folder);
    window.click("Text");
    [SOUND, BROKEN].into_iter().for_each(|text| window.retype(text));
    window
}

fn burn() -> AssetId {
    AssetId::new(Kind::Effect, "Burn")
}

#[test]
fn no_edit_gets_behind_a_draft_where_mending_would_revert_it() {
    let folder = small_folder();
    let mut window = with_a_draft(&folder);
    let before = window.document().project().clone();
    window.choose("View", "Tables");
    window.click("Duration of Burn");
    window.write("9");
    window.press(Key::Enter);
    window.see("Cannot change Burn: the text of “Burn” has an error");
    window.press(Key::Escape);

    window.click("Tab of Problems");
    window.choose("View", "Tags");
    window.click("State.Burning");
    window.press(Key::F2);
    window.enter("Hot");
    window.see("The text of Burn.effect.ron has an error");
    window.press(Key::Escape);

    window.choose("Edit", "Delete…");
    window.click("Also remove 1 use from plain tag lists");
    window.click("Delete");
    window.see("This would change Burn, whose text has an error");
    assert_eq!(*window.document().project(), before);
    window.click("Mend the text");
    assert_eq!(window.value("Text of the file"), BROKEN);
}

#[test]
fn a_draft_goes_and_comes_back_with_its_asset() {
    let folder = small_folder();
    let mut window = with_a_draft(&folder);
    window.choose("Edit", "Delete…");
    window.click("Delete");
    assert!(window.document().project().drafts.is_empty() && !window.document().project().contains(&burn()));
    window.ctrl(Key::Z);
    assert_eq!(window.document().project().draft_of(&burn()), Some(BROKEN));
}

#[test]
fn a_draft_is_a_problem_and_a_save_says_what_it_left_out() {
    let folder = small_folder();
    let mut window = with_a_draft(&folder);
    window.ctrl(Key::S);
    window.see("All else is saved, and so is Burn as it last read");
    assert!(!window.shows("as they were"));
    assert_eq!(fs::read_to_string(folder.path().join("Burn.effect.ron")).unwrap(), SOUND);
    window.click("Cancel");

    window.open("Hit");
    window.choose("View", "Problems");
    let row = window.nodes().map(|node| super::window::name(&node)).find(|name| name.starts_with("Burn.effect.ron: "));
    window.click(&row.unwrap());
    assert_eq!(window.value("Text of the file"), BROKEN);
    window.ctrl(Key::S);
    window.click("Discard that typing");
    assert!(!window.document().has_unsaved_work() && window.problems().is_empty());
}

#[test]
fn saving_on_the_way_out_does_not_close_over_a_draft() {
    let folder = small_folder();
    let mut window = with_a_draft(&folder);
    assert!(!window.close());
    window.click("Save changes");
    window.click("Mend the text");
    assert_eq!(window.value("Text of the file"), BROKEN);
    assert!(!window.close());
}

#[test]
fn saving_elsewhere_does_not_pass_over_a_draft() {
    let (folder, other) = (small_folder(), TempDir::new().unwrap());
    let mut window = with_a_draft(&folder);
    window.tap(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.harness.run();
    window.enter(other.path().to_str().unwrap());
    window.see("Your typing in Burn was not saved");
}

#[test]
fn undo_does_not_put_an_old_draft_over_a_reloaded_asset() {
    let folder = small_folder();
    let mut document = Document::open(folder.path()).unwrap();
    document.step("type", |project| project.retype(&burn(), BROKEN));
    document.step("edit", |project| project.update("Hit".into(), |hit: &mut Effect| hit.description = "x".into()));
    document.step("discard", |project| project.drop_draft(&burn()));
    fs::write(folder.path().join("Burn.effect.ron"), SOUND).unwrap();
    document.take_in(Disk::open(folder.path()).unwrap());
    document.undo();
    assert_eq!((document.undo_label(), document.has_unsaved_work()), (None, false));
}

#[test]
fn mending_a_file_that_someone_else_changes_meanwhile_is_a_conflict() {
    let mine = "(description: \"Mine\")";
    for (theirs, side, kept) in
        [(SOUND, Side::Mine, mine), (SOUND, Side::Theirs, SOUND), ("??", Side::Mine, mine), ("??", Side::Theirs, "??")]
    {
        let folder = small_folder();
        let file = folder.path().join("Burn.effect.ron");
        fs::write(&file, BROKEN).unwrap();
        let mut document = Document::open(folder.path()).unwrap();
        document.step("type", |project| _ = project.drafts.insert("Burn.effect.ron".into(), mine.into()));
        fs::write(&file, theirs).unwrap();
        document.take_in(Disk::open(folder.path()).unwrap());
        assert!(!document.save(Overwrite::Never).is_empty());
        assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
        document.resolve(&burn(), side);
        assert!(document.save(Overwrite::Never).is_empty());
        assert_eq!(fs::read_to_string(&file).unwrap(), kept);
    }
}
