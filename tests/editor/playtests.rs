//! A game's recording in the window.

use egui::Key;
use gasworks_core::authoring::Effect;
use gasworks_project::Document;

use super::imports::drop_on;
use super::window::Window;
use crate::cli::Sandbox;
use crate::playtests::recordings::{from_a_save, idle, survivors, with_walls};

fn window_with(bytes: Vec<u8>) -> (Window, Sandbox) {
    let (mut window, files) =
        (Window::new(Some(Document::unplaced(survivors()))), Sandbox::new().with("night.playtest", bytes));
    window.command("Open a playtest");
    window.enter(files.path("night.playtest").to_str().unwrap());
    (window, files)
}

#[test]
fn a_playtest_is_opened_asked_why_and_replayed_on_an_edit() {
    let (mut window, _files) = window_with(with_walls());
    assert_eq!(window.front(), "night.playtest");
    window.see("Nothing would have changed.");

    window.command("Pin or unpin");
    window.open("FlareHit");
    window.fill("Magnitude", "2");
    window.see("3 results would have changed");
    assert!(window.harness.state().preview().unwrap().ghost.is_some());

    window.click("Tab of night.playtest");
    window.see("The runs part at 0.5 s.");
    window.see("Damage dealt");
    window.click_at(window.rect_of("Health: 66, 51, −15").left_center() + egui::vec2(20.0, 0.0));
    window.see("open's Health is");
    window.click("Show the working");
    window.see("the game spawned hero");

    window.ctrl(Key::Z);
    assert_eq!(window.front(), "night.playtest");
    window.see("Nothing would have changed");

    window.ctrl(Key::W);
    assert!(window.harness.state().preview().unwrap().playtest.is_none());
}

#[test]
fn its_stage_edits_nothing_and_its_time_begins_with_the_recording() {
    let (mut window, _files) = window_with(from_a_save());
    for absent in ["Play it", "Network view", "Add an actor"] {
        assert!(!window.shows(absent), "{absent}");
    }
    window.command("Back to the start");
    window.click("Tab of State");
    window.see("At 21.00 s");
    window.pick("Select an actor…", "Lamplighter");
    let stage = window.place_of("The stage");
    window.drag_between(stage, stage + egui::vec2(60.0, 40.0));
    for key in [Key::ArrowLeft, Key::Delete, Key::F5] {
        window.press(key);
    }
    window.command("Roll again");
    assert_eq!((window.document().undo_label(), window.outcome().played.is_none()), (None, true));
}

#[test]
fn a_recording_of_nobody_and_of_no_time_opens() {
    for (hours, words) in [(0, "from 5 to 5 s"), (7, "The recording reached its limit at 21605 s")] {
        let (mut window, _files) = window_with(idle(hours));
        window.see("Nothing would have changed.");
        window.see(words);
        for command in ["Zoom in on time", "Back to the start", "Next event"] {
            window.command(command);
        }
        window.click("Tab of State");
        assert!(!window.shows("stopped on a bug"));
    }
}

#[test]
fn a_dropped_file_opens_or_says_what_is_wrong_with_it() {
    let files = Sandbox::new().with("bad.playtest", "hello").with("good.playtest", with_walls());
    let mut window = Window::new(Some(Document::unplaced(survivors())));
    drop_on(&mut window, files.path("bad.playtest"));
    window.see("bad.playtest cannot be replayed: it is no recording of a game");
    window.press(Key::Escape);
    drop_on(&mut window, files.path("good.playtest"));
    assert_eq!(window.front(), "good.playtest");

    let mut broken = survivors();
    broken.update("StarHit".into(), |effect: &mut Effect| effect.modifiers[0].magnitude = "source.Powr".into());
    let mut window = Window::new(Some(Document::unplaced(broken)));
    drop_on(&mut window, files.path("good.playtest"));
    window.see("Cannot run: 1 error");
    window.see("It does not run");
}
