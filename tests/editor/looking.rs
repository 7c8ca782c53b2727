//! Looking at an asset never changes it.

use std::collections::HashSet;
use std::time::Duration;

use egui::accesskit::Role;
use egui::{Key, Modifiers, ViewportId};
use egui_kittest::Node;
use egui_kittest::kittest::NodeT;
use gasworks_core::authoring::{AssetId, Kind};

use super::window::{Window, is_field, name, unplaced};

/// The sections that can start folded, other than attributes.
const FOLDED: [&str; 19] = [
    "Its owner",
    "Its target",
    "For players",
    "Period",
    "Stacking",
    "Lands on a target",
    "Works on a target",
    "Ends on a target",
    "Immunity",
    "Removes",
    "On expiry",
    "Granted abilities",
    "Cues",
    "Shown to players",
    "Game data",
    "Extras",
    "Source's tags",
    "Target's tags",
    "More options",
];

/// Opens by the row and not by Enter, because assets of different kinds share names.
fn open(window: &mut Window, id: &AssetId) {
    window.ctrl(Key::F);
    window.paste(id.name.as_str());
    window.click(&format!("{} {}", id.kind.noun(), id.name));
    assert_eq!(window.front(), id.name.as_str());
    if id.kind == Kind::Scenario {
        window.click("Form");
    }
}

/// A heading does not say whether it is open, so one that shows less after a click gets another.
fn unfold(window: &mut Window, id: &AssetId) {
    let mut titles: HashSet<String> = FOLDED.map(String::from).into();
    if id.kind == Kind::AttributeSet {
        titles.extend(window.document().project().bundle.attributes().map(|(name, _)| name.to_string()));
    }
    let is_heading = |node: &Node| node.accesskit_node().role() == Role::Button && titles.contains(&name(node));
    let mut done = HashSet::new();
    loop {
        let next = window.nodes().filter(is_heading).map(|node| node.accesskit_node().id()).find(|id| done.insert(*id));
        let (Some(heading), shown) = (next, window.nodes().count()) else { return };
        for _ in 0..2 {
            window.nodes().find(|node| node.accesskit_node().id() == heading).unwrap().click_accesskit();
            window.harness.run_steps(2);
            if window.nodes().count() > shown {
                break;
            }
        }
    }
}

/// Leaves every field by Tab, and skips the buttons between them to save frames.
fn tab_through(window: &mut Window) {
    let fields: Vec<_> = window.nodes().filter(is_field).map(|node| node.accesskit_node().id()).collect();
    for field in fields {
        let node = window.nodes().find(|node| node.accesskit_node().id() == field).expect("the field is still there");
        if !node.is_focused() {
            node.focus();
            window.harness.step();
        }
        window.tap(Modifiers::NONE, Key::Tab);
    }
    window.press(Key::Escape);
}

/// Returns the names of the fields that it went through.
fn look_at(mut window: Window, is_wanted: impl Fn(Kind) -> bool) -> HashSet<String> {
    let mut fields = HashSet::new();
    let project = window.document().project().clone();
    for id in project.ids().filter(|id| is_wanted(id.kind)) {
        open(&mut window, id);
        let is_sampled = id.kind != Kind::Scenario || ["Duel", "TimeToKill", "Nobody"].contains(&id.name.as_str());
        if is_sampled {
            unfold(&mut window, id);
            assert!(!window.shows("More options"), "{id:?} is still folded");
        }
        fields.extend(window.nodes().filter(is_field).map(|field| name(&field)));
        // The starter's scenarios have thousands of fields, all of a few kinds.
        if is_sampled {
            tab_through(&mut window);
        }
        window.idle();
        assert_eq!(window.document().undo_label(), None, "{id:?}");
        assert!(*window.document().project() == project, "{id:?} has changed");
        let delay = window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
        assert_eq!(delay, Duration::MAX, "{id:?} repaints: {:?}", window.harness.ctx.repaint_causes());
    }
    fields
}

#[test]
fn looking_at_the_starters_effects_changes_nothing_and_comes_to_rest() {
    look_at(Window::new(None), |kind| kind == Kind::Effect);
}

#[test]
fn looking_at_the_rest_of_the_starter_changes_nothing_and_comes_to_rest() {
    look_at(Window::new(None), |kind| kind != Kind::Effect);
}

#[test]
fn looking_at_odd_values_changes_nothing_and_comes_to_rest() {
    let fields = look_at(Window::new(Some(unplaced(include_str!("odd.bundle.ron")))), |_| true);
    for folded_away in ["Limit", "Channel", "Query", "Weakest at level", "Ability level", "Icon", "Default"] {
        assert!(fields.contains(folded_away), "no “{folded_away}” among {fields:?}");
    }
}
