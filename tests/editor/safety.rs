//! Work is not lost: not to an outside edit, a slip in the text, a failed write or a kill.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use gasworks_core::authoring::Effect;
use gasworks_project::disk::recovery::Orphan;
use gasworks_project::{Disk, Document, Overwrite};
use gasworks_ui::App;
use tempfile::TempDir;

use super::window::{Window, small_folder};

const THEIRS: &str = "// Theirs.\n(modifiers: [(attribute: \"Health\", magnitude: -50)])\n";

impl Window {
    fn recovering(folder: &TempDir, recovery: &Path) -> Self {
        let document = Document::open(folder.path()).unwrap();
        let builder =
            egui_kittest::Harness::builder().with_size([1600.0, 1400.0]).with_step_dt(0.05).with_max_steps(40);
        Self {
            harness: builder
                .build_eframe(|cc| App::new(&cc.egui_ctx, None, Some(document)).patient().recovering_in(recovery)),
        }
    }

    /// The watcher and the recovery copy take real time.
    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
            self.harness.step();
            std::thread::sleep(Duration::from_millis(2));
        }
        self.harness.run();
    }

    pub fn retype(&mut self, text: &str) {
        self.select("Text of the file");
        self.paste(text);
        self.harness.run();
    }
}

#[test]
fn a_clean_asset_follows_its_file_and_undo_does_not_take_that_back() {
    let folder = small_folder();
    let mut window = Window::on(&folder);
    window.fill("Magnitude", "-3");
    window.ctrl(Key::S);
    fs::write(folder.path().join("Burn.effect.ron"), THEIRS).unwrap();
    fs::remove_file(folder.path().join("Hit.effect.ron")).unwrap();
    window.wait_until(|window| window.shows("Health: 100 → 50") && !window.shows("effect Hit"));
    assert!(!window.document().has_unsaved_work());
    assert_eq!(window.undo_all(), [""; 0]);
}

#[test]
fn a_modified_asset_offers_mine_or_theirs_and_no_save_decides_for_you() {
    for (choice, health) in [("Keep mine", 97.0), ("Take theirs", 50.0)] {
        let folder = small_folder();
        let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
        window.fill("Magnitude", "-3");
        fs::write(&file, THEIRS).unwrap();
        window.ctrl(Key::S);
        window.see("Modifiers › 1 › Magnitude");
        assert!(!window.shows("Duration ›") && !window.shows("not set"));
        window.click("Decide later");
        window.ctrl(Key::S);
        assert_eq!(fs::read_to_string(&file).unwrap(), THEIRS);

        window.click(choice);
        window.wait_until(|window| !window.document().has_unsaved_work());
        Window::on(&folder).see_health(100.0, health);
    }
}

#[test]
fn changes_to_different_fields_merge_without_a_question() {
    for is_saved_at_once in [false, true] {
        let folder = small_folder();
        let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
        window.fill("Magnitude", "-3");
        let theirs = format!("// Longer.\n{}", fs::read_to_string(&file).unwrap().replace("Seconds(2)", "Seconds(4)"));
        fs::write(&file, &theirs).unwrap();
        if !is_saved_at_once {
            window.wait_until(|window| window.shows("Merged with changes on disk: Burn"));
            window.see_health(100.0, 85.0);
        }
        window.ctrl(Key::S);
        window.see("Saved 1 asset");
        assert_eq!(fs::read_to_string(&file).unwrap(), theirs.replace("-10", "-3"));
        window.ctrl(Key::Z);
        window.see_health(100.0, 50.0);
    }
}

#[test]
fn each_field_that_both_changed_takes_its_own_side() {
    let folder = small_folder();
    let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
    let base = fs::read_to_string(&file).unwrap();
    window.click("Text");
    window.retype(&base.replace("-10", "-3").replace("Seconds(2)", "Seconds(9)"));
    let theirs = format!("// Theirs.\n{}", base.replace("-10", "-5").replace("Seconds(2)", "Seconds(4)"));
    fs::write(&file, &theirs).unwrap();
    window.wait_until(|window| window.shows("2 fields were changed both here and on disk"));
    window.click("Theirs for Duration");
    window.click("Merge");
    window.see("Seconds(9)");
    window.click("Mine for Modifiers › 1 › Magnitude");
    window.click("Merge");
    window.ctrl(Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs.replace("-5", "-3"));
}

#[test]
fn an_edit_of_a_file_that_is_deleted_is_asked_about_whole() {
    let folder = small_folder();
    let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
    window.fill("Magnitude", "-3");
    fs::remove_file(&file).unwrap();
    window.ctrl(Key::S);
    window.see("something else has deleted its file");
    assert!(!file.exists());
    window.click("Keep mine");
    window.ctrl(Key::S);
    Window::on(&folder).see_health(100.0, 91.0);
}

#[test]
fn a_bundle_takes_in_changes_to_its_other_assets() {
    let folder = TempDir::new().unwrap();
    let (file, text) =
        (folder.path().join("Game.bundle.ron"), r#"Bundle(format: 1, effects: {"A": (), "B": (description: "old")})"#);
    fs::write(&file, text).unwrap();
    let mut document = Document::open(&file).unwrap();
    document
        .step("edit", |project| project.update("A".into(), |effect: &mut Effect| effect.description = "mine".into()));
    fs::write(&file, text.replace("old", "theirs")).unwrap();
    assert_eq!(document.save(Overwrite::Never).len(), 1);
    document.take_in(Disk::open(&file).unwrap());
    assert!(document.save(Overwrite::Never).is_empty());
    let saved = fs::read_to_string(&file).unwrap();
    assert!(saved.contains("mine") && saved.contains("theirs"), "{saved}");
}

#[test]
fn the_text_is_in_step_with_the_form_and_keeps_typing_that_does_not_read() {
    let folder = small_folder();
    let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
    window.click("Text");
    window.retype(&THEIRS.replace("Health", "Helth"));
    window.see("Line 2: There is no attribute");
    window.retype(THEIRS);
    window.see_health(100.0, 50.0);
    window.retype(&THEIRS.replace("-50", "-50 ?"));
    window.see("Line 2: ");
    window.ctrl(Key::S);
    window.see("Your typing in Burn was not saved");
    window.click("Cancel");
    assert_eq!(fs::read_to_string(&file).unwrap(), THEIRS);

    window.click("Form");
    window.click("Discard that typing");
    window.fill("Magnitude", "-7");
    window.click("Text");
    assert_eq!(window.value("Text of the file"), THEIRS.replace("-50", "-7"));
}

#[test]
fn a_file_that_a_merge_broke_is_mended_as_text() {
    let folder = small_folder();
    let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
    fs::write(&file, format!("<<<<<<< HEAD\n()\n=======\n{THEIRS}>>>>>>> theirs\n")).unwrap();
    window.wait_until(|window| window.shows("This file did not load"));
    window.see("conflict");
    window.retype(THEIRS);
    window.click("Save and load it");
    window.see_health(100.0, 50.0);
    assert_eq!((fs::read_to_string(&file).unwrap().as_str(), window.document().has_unsaved_work()), (THEIRS, false));
}

#[test]
fn a_save_keeps_a_files_encoding_and_line_ends() {
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [String::into_bytes as fn(String) -> Vec<u8>, utf16] {
        let folder = small_folder();
        let (file, as_notepad_saves) = (folder.path().join("Burn.effect.ron"), |text: &str| {
            encode(format!("\u{feff}{}", text.replace('\n', "\r\n")))
        });
        fs::write(&file, as_notepad_saves(THEIRS)).unwrap();
        let mut window = Window::on(&folder);
        window.fill("Magnitude", "-7");
        window.ctrl(Key::S);
        assert_eq!(fs::read(&file).unwrap(), as_notepad_saves(&THEIRS.replace("-50", "-7")));
    }
}

#[test]
fn a_read_only_file_stays_whole_and_the_work_stays_in_the_window() {
    let folder = small_folder();
    let (mut window, file) = (Window::on(&folder), folder.path().join("Burn.effect.ron"));
    let (before, mut permissions) = (fs::read(&file).unwrap(), fs::metadata(&file).unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    window.fill("Magnitude", "-3");
    window.ctrl(Key::S);
    window.see("the file is read-only");
    window.see_health(100.0, 91.0);
    assert!(window.document().has_unsaved_work() && fs::read(&file).unwrap() == before);
}

/// Dropping a window tells it nothing, as a kill does not.
fn killed_with_work(folder: &TempDir, recovery: &Path) {
    let mut window = Window::recovering(folder, recovery);
    window.fill("Magnitude", "-3");
    let has_the_work =
        |entry: fs::DirEntry| fs::read_to_string(entry.path().join("work.json")).is_ok_and(|work| work.contains("-3)"));
    window.wait_until(|_| fs::read_dir(recovery).unwrap().flatten().any(has_the_work));
    assert!(Orphan::all(recovery).is_empty(), "the work of a window that is open is offered to no other");
    drop(window);
    while Orphan::all(recovery).is_empty() {
        std::thread::yield_now();
    }
}

#[test]
fn work_is_offered_after_a_kill_until_it_is_saved() {
    let (folder, recovery) = (small_folder(), TempDir::new().unwrap());
    killed_with_work(&folder, recovery.path());
    let mut window = Window::recovering(&folder, recovery.path());
    window.see("stopped without saving Burn");
    window.click("Restore");
    window.see_health(100.0, 91.0);
    window.ctrl(Key::S);
    window.wait_until(|_| {
        fs::read_dir(&recovery).unwrap().flatten().all(|entry| !entry.path().join("work.json").exists())
    });
    Window::on(&folder).see_health(100.0, 91.0);
}

#[test]
fn restored_work_does_not_overwrite_what_was_pulled_meanwhile() {
    let (folder, recovery) = (small_folder(), TempDir::new().unwrap());
    killed_with_work(&folder, recovery.path());
    fs::write(folder.path().join("Burn.effect.ron"), THEIRS).unwrap();
    let mut window = Window::recovering(&folder, recovery.path());
    window.click("Restore");
    window.see("Modifiers › 1 › Magnitude");
    window.click("Keep mine");
    window.ctrl(Key::S);
    assert_eq!(fs::read_to_string(folder.path().join("Burn.effect.ron")).unwrap(), THEIRS.replace("-50", "-3"));
}

#[test]
fn the_palette_finds_assets_and_commands_and_the_way_back_is_kept() {
    let mut window = Window::small();
    for search in ["hit", "toll", "new eff"] {
        window.ctrl(Key::K);
        window.enter(search);
    }
    window.see("Damage over time");
    window.press(Key::Escape);
    for (key, front) in [(Key::ArrowLeft, "Hit"), (Key::ArrowLeft, "Burn"), (Key::ArrowRight, "Hit")] {
        window.tap(Modifiers::ALT, key);
        window.harness.run();
        assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), front);
    }
}
