//! `docs/tutorial.md`, step by step. Its pictures are taken on the way.

use std::fs;
use std::path::Path;

use egui::{Event, Key, vec2};
use gasworks_core::Library;
use gasworks_core::authoring::Scenario;
use tempfile::TempDir;

use super::window::{Window, is_field, name};

const SIZE: [f32; 2] = [1440.0, 900.0];

fn follow(mut window: Window, picture: fn(&mut Window, &str)) {
    let root = TempDir::new().unwrap();
    window.choose("File", "New project…");
    window.paste(root.path().join("rogue").to_str().unwrap());
    window.choose("Start with", "Nothing");
    window.click("Create");

    window.create_effect("Damage over time", "Bleed");
    window.see_health(100.0, 70.0);
    window.fill("Magnitude", "1");
    window.see_health(100.0, 94.0);
    window.choose("Add component", "Stacking");
    window.fill("Limit", "5");
    window.choose("Shared as", "One per source");
    window.see_health(100.0, 58.0);
    picture(&mut window, "tutorial/effect.png");

    window.choose("Edit", "New ability…");
    window.click("Instant");
    window.enter("Slash");
    window.fill("Cost", "10");
    window.fill("Cooldown", "2");
    let pin = window.place_of("Output 0 of hit");
    window.drag_between(pin, pin + vec2(-20.0, 110.0));
    window.enter("Apply effect");
    window.pick("Effect", "Bleed");
    window.click("Arrange");
    picture(&mut window, "tutorial/ability.png");
    window.click("Tab of Preview");
    window.see_health(100.0, 100.0 - 25.0 - 6.0);

    window.choose("Edit", "New calculation…");
    window.click("Damage pipeline");
    window.press(Key::Enter);
    window.click("Tab of Setup");
    window.click("Tab of Preview");
    for (field, value) in [("amount", "200"), ("Armor", "100"), ("Shield", "30")] {
        window.scroll_to(field);
        window.fill(field, value);
    }
    let is_health = |node: &egui_kittest::Node| is_field(node) && name(node) == "Health";
    window.nodes().find(is_health).unwrap().scroll_to_me();
    window.harness.run();
    let targets_health = window.nodes().find(is_health).unwrap().rect();
    window.click_at(targets_health.center());
    window.enter("100");
    window.see("Shield −30,  Health −70");
    window.click("Tab of Formulas");
    window.click("Frame all");
    picture(&mut window, "tutorial/calculation.png");

    window.choose("Edit", "New scenario…");
    window.enter("Fight");
    window.click("Form");
    window.fill("Lasts", "30");
    assert_eq!(window.value("Stops when"), "hero.Health <= 0 || foe.Health <= 0");
    window.click("Stage");
    window.click("Actor hero");
    window.scroll_to("Add rule");
    window.pick("Add rule", "Slash");
    assert_eq!(window.asset::<Scenario>("Fight").actors[0].1.abilities.len(), 1, "the rule brings its ability");
    window.scroll_to("Actor foe");
    window.click("Actor foe");
    window.scroll_to("Armor");
    window.fill("Armor", "100");
    // Half of seven hits of 25 and of 41 points of bleeding is the first total over 100.
    assert_eq!(window.outcome().recording.run.metrics[0], Some(12.0));
    window.click_at(window.place_of("Curve of foe.Health: 100 → 0"));
    window.click("Show the working");
    window.see("past_armor");
    picture(&mut window, "tutorial/why.png");

    window.click("Tab of Details");
    window.scroll_to("Armor");
    window.right_click(window.field("Armor").rect().center());
    window.click("Sweep this");
    window.fill("Values across", "0..200:25");
    window.see("Chart of time_to_kill");
    picture(&mut window, "tutorial/sweep.png");

    window.ctrl(Key::S);
    window.ctrl(Key::E);
    let bundle = root.path().join("rogue.bundle.ron");
    window.enter(bundle.to_str().unwrap());
    assert_eq!(window.problems(), [""; 0]);
    assert!(Library::from_ron(&fs::read_to_string(bundle).unwrap()).unwrap().ability("Slash").is_ok());
}

#[test]
fn every_step_gives_what_the_page_says() {
    follow(Window::sized(SIZE, None), |_, _| {});
}

fn photograph(window: &mut Window, file: &str) {
    window.frame([Event::PointerGone]);
    window.idle();
    window.harness.render().unwrap().save(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(file)).unwrap();
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver, and rewrites the pictures in docs/"]
fn screenshots() {
    follow(Window::on_gpu(SIZE, None), photograph);
    let mut window = Window::on_gpu(SIZE, None);
    window.open("Burn");
    window.drag("Magnitude", 40);
    photograph(&mut window, "editor.png");

    let mut window =
        Window::on_gpu(SIZE, Some(gasworks_project::Document::of_example(gasworks_project::Example::Moba)));
    window.open("Shopping");
    window.command("Builds");
    photograph(&mut window, "builds.png");
}
