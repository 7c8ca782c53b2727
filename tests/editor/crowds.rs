//! A crowd as one row, in the timeline, State and the breakdown, and unfolded to its members.

use egui::Key;

use super::window::{Window, name, unplaced};
use crate::crowds::HORDE;

fn fight(scenario: &str, pack: u32) -> Window {
    let project = HORDE.replace(r#""pack": 40"#, &format!(r#""pack": {pack}"#));
    let mut window = Window::sized([1600.0, 1200.0], Some(unplaced(&project)));
    window.open(scenario);
    window
}

fn count(window: &Window, start: &str) -> usize {
    window.nodes().filter(|node| name(node).starts_with(start)).count()
}

#[test]
fn a_crowd_is_one_row_and_unfolds_to_the_members_in_sight() {
    let mut window = fight("Horde", 500);
    window.see("Crowd rats: 498 of 500 stand, Health 10");
    assert_eq!((count(&window, "Lane of rats"), count(&window, "Curve of rats")), (0, 0));
    window.click("Members of rats");
    window.idle();
    assert!((1..60).contains(&count(&window, "Lane of rats")), "{}", count(&window, "Lane of rats"));
    window.scroll_to("Lanes of rats");
    window.click("Lanes of rats");
    window.see("Plot of Health");
    window.see("Lane of Strike on rats");
}

#[test]
fn state_folds_a_crowd_and_says_why_an_actor_has_its_target() {
    let mut window = fight("Horde", 40);
    window.command("State");
    assert!(!window.shows("rats#2's Target"));
    window.click("rats: 38 of 40 stand, Health 10");
    window.click("rats#2");
    window.click("rats#2's Target: hero");
    window.see("rats#2 has targeted hero from the start");
}

#[test]
fn state_has_a_summon_and_its_owner_only_while_it_is_there() {
    let mut window = fight("Hunt", 40);
    window.command("State");
    assert_eq!(count(&window, "Wolf: "), 0);
    window.click_at(window.place_of("Script step 1"));
    window.command("State");
    window.click("Wolf: 2 of 2 stand, Health 1000");
    window.click("Wolf#1");
    window.click("Wolf#1's Owner: hunter");
    window.see("At 1 s, Wolf#1 was spawned by the script.");
}

#[test]
fn a_breakdown_lists_a_summons_damage_under_its_owner() {
    let mut window = fight("Hunt", 40);
    window.ctrl(Key::B);
    window.click("Breakdown");
    window.see("Actor hunter: 17 damage");
    window.see("Wolf: Strike › Hit: 4, 12, 71%");
    window.click("Crowd Wolf: 12 damage");
    window.see("also count for hunter");
    window.click("Crowd Wolf: 12 damage");
    window.click("Actor Wolf#2: 6 damage");
    window.see("Strike › Hit: 2, 6, 100%");
}
