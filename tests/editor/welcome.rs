//! The welcome screen, and the ways into the example games.

use std::path::Path;

use egui::{Key, Modifiers};
use gasworks_core::authoring::{Effect, Scenario};
use gasworks_project::disk::recovery::{Orphan, Shelter};
use gasworks_project::{Document, Example};
use gasworks_ui::App;
use tempfile::TempDir;

use super::window::{Window, name};

impl Window {
    /// As the program starts for someone who has never opened a project.
    fn first_run(recovery: &Path) -> Self {
        let builder = egui_kittest::Harness::builder().with_size([1440.0, 900.0]).with_step_dt(0.05).with_max_steps(40);
        let start = |ctx: &egui::Context| App::new(ctx, None, None).patient().welcoming().recovering_in(recovery);
        Self { harness: builder.build_eframe(|cc| start(&cc.egui_ctx)) }
    }

    #[track_caller]
    fn see_the_main_fight_of(&self, example: Example) {
        assert_eq!(self.harness.state().preview().unwrap().subject, example.main_fight());
        assert!(self.outcome().faults.is_empty());
    }
}

#[test]
fn a_first_run_offers_the_examples_and_a_card_opens_one_on_its_fight() {
    let recovery = TempDir::new().unwrap();
    let mut window = Window::first_run(recovery.path());
    window.see("Welcome to Gasworks");
    window.click("Open the Raid example");
    window.see_the_main_fight_of(Example::Raid);
    assert!(!window.shows("Welcome to Gasworks") && !window.document().has_unsaved_work());

    // Both games have a Death, whose tab must not take the place of the next one's fight.
    window.open("Death");
    window.command("Example games");
    window.click("Open the Tactics example");
    window.see_the_main_fight_of(Example::Tactics);
}

#[test]
fn the_cards_are_reached_by_keyboard_when_no_asset_is_open() {
    let mut window = Window::small();
    window.ctrl(Key::W);
    window.press(Key::F6);
    let is_on_card = |window: &Window| window.nodes().any(|node| node.is_focused() && name(&node).contains("MOBA"));
    for _ in 0..5 {
        if !is_on_card(&window) {
            window.tap(Modifiers::NONE, Key::Tab);
            window.harness.run();
        }
    }
    window.press(Key::Enter);
    window.see_the_main_fight_of(Example::Moba);
}

#[test]
fn a_card_asks_before_it_leaves_unsaved_work() {
    let mut window = Window::small();
    window.fill("Magnitude", "-3");
    window.command("Example games");
    window.click("Open the Tactics example");
    window.see("Save your changes?");
    window.click("Cancel");
    assert_eq!(window.document().project().bundle.name, "Small");
}

#[test]
fn a_new_project_can_be_a_copy_of_an_example() {
    let (mut window, parent) = (Window::small(), TempDir::new().unwrap());
    let folder = parent.path().join("Skirmish");
    window.command("New project");
    window.write(&folder.display().to_string());
    window.choose("Start with", "Tactics");
    window.click("Create");
    window.see_the_main_fight_of(Example::Tactics);
    assert_eq!(window.document().project().bundle.name, "Skirmish");
    assert!(folder.join("scenarios/Ambush.scenario.ron").is_file());
}

#[test]
fn unsaved_work_on_an_example_is_restored_to_that_example() {
    let recovery = TempDir::new().unwrap();
    let mut document = Document::of_example(Example::Tactics);
    document.step("reseed", |project| project.update("Ambush".into(), |fight: &mut Scenario| fight.seed = 77));
    Shelter::new(recovery.path()).unwrap().keep(document.unsaved().as_ref()).unwrap();
    // A process that another test is starting may still hold the lock.
    while Orphan::all(recovery.path()).is_empty() {
        std::thread::yield_now();
    }
    let mut window = Window::first_run(recovery.path());
    window.see("without saving Ambush, in the Tactics example");
    window.click("Restore");
    assert_eq!(window.asset::<Scenario>("Ambush").seed, 77);
    assert!(window.document().project().bundle.get::<Effect>(&"Burn".into()).is_none(), "it is not the starter");
}
