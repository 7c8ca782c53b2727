//! Odds, sweeps, comparisons and the solver, from the window.

use egui::Key;
use egui::accesskit::Toggled;
use egui_kittest::kittest::NodeT;
use gasworks_core::authoring::*;

use super::window::{Window, name, unplaced};
use crate::balance::PROJECT;
use crate::faults::{HIDDEN_FAULT, RARE_KILL};

fn lab(scenario: &str, page: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(scenario);
    window.ctrl(Key::B);
    window.click(page);
    window
}

fn set_hit(window: &mut Window, magnitude: &str) {
    window.open("Hit");
    window.fill("Magnitude", magnitude);
    window.ctrl(Key::B);
}

fn from_a_number(window: &mut Window, effect: &str, item: &str) {
    window.open(effect);
    let field = window.field("Magnitude").rect().center();
    window.right_click(field);
    window.click(item);
}

#[test]
fn the_highest_run_opens_on_the_timeline_without_changing_the_project() {
    let mut window = lab("Swing", "Odds");
    window.see("Histogram of damage");
    window.click("Highest run");
    assert_eq!(window.outcome().recording.run.metrics, [Some(2.0)]);
    window.see("Curve of foe.Health: 100 → 98");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn runs_that_did_not_finish_are_counted_and_can_be_watched() {
    let mut window = lab("Lucky", "Odds");
    window.see("time_to_kill: at least 0.8");
    window.see(", 0.5, 0.5, ≥1, ≥1, ≥1");
    let caution = window.nodes().map(|node| name(&node)).find(|name| name.contains("of 100 runs did not finish"));
    window.click(&caution.unwrap());
    assert_eq!(window.outcome().recording.run.ending, Ending::Elapsed);
    assert_eq!(window.outcome().totals, ["did not finish"]);
}

#[test]
fn a_fault_shows_over_the_preview_and_over_each_page_of_figures() {
    let mut window = Window::new(Some(unplaced(HIDDEN_FAULT)));
    window.open("Survives");
    window.see("Fault in Hit at 1 s: the formula gave no finite number");
    assert_eq!(
        window.outcome().totals,
        ["failed with a fault", "1 of 1 expectation met", "left 100", "per_armor has no value"]
    );
    let beside = |metric: &str| {
        let field = (AssetId::new(Kind::Scenario, "Survives"), FieldPath::of("metrics").join(&Name::from(metric)));
        window.outcome().values.get(&field).map(|samples| samples.most)
    };
    assert_eq!([beside("left"), beside("per_armor")], [Some(100.0), None]);
    assert!(window.outcome().values.keys().all(|(asset, _)| asset.kind != Kind::Effect));
    assert_eq!(
        gasworks_analysis::preview::SuiteRunner::default().run(window.document().project())[0].failures.len(),
        1
    );
    window.ctrl(Key::B);
    for page in ["Breakdown", "Sensitivity", "Odds"] {
        window.click(page);
        window.see("Modifiers › 1 › Magnitude, with seed 0");
    }
    window.see("per_armor: no value");
    window.click("Compare");
    window.see("Modifiers › 1 › Magnitude, with seed 0");
    window.click("Sweep");
    window.pick("Across", "Health › Default");
    window.see("Magnitude, with Stats › Attributes › Health › Default");
    window.click("Solve");
    window.pick("Number to solve for", "Health › Default");
    window.fill("Goal", "50");
    window.see("Magnitude, with Stats › Attributes › Health › Default");
    window.see("It is not known what gives 50");
}

#[test]
fn a_saved_sweep_that_varies_nothing_holds_its_metric_to_the_target() {
    let mut window = Window::new(Some(unplaced(RARE_KILL)));
    window.open("Gamble");
    window.click("Form");
    window.see("≥ 60");
    window.ctrl(Key::B);
    window.click("Sweep");
    window.see("The target is 4 to 8. It is above that.");
    window.see("time_to_kill at least 59.");
}

#[test]
fn a_heat_map_follows_an_edit_and_a_cell_opens_its_fight() {
    let mut window = lab("Kill", "Sweep");
    from_a_number(&mut window, "Hit", "Sweep this");
    window.see("Chart of time_to_kill");
    window.fill("Values across", "-10,-20");
    window.pick("Down", "gap");
    window.fill("Values down", "1,3");
    window.see("magnitude -10, gap 3. Did not finish");
    window.click("Hit.modifiers[0].magnitude -20, gap 3. time_to_kill 15");
    assert_eq!(window.outcome().recording.run.metrics, [Some(15.0), Some(0.0)]);
    assert!(!window.document().has_unsaved_work());

    window.ctrl(Key::B);
    window.click("Stop varying Hit › Modifiers › 1 › Magnitude");
    window.pick("Down", "foe");
    window.pick("Add an actor", "Hard");
    window.see("gap 1, foe Hard. time_to_kill 10");
    set_hit(&mut window, "-25");
    window.see("gap 1, foe Hard. time_to_kill 4");
    assert_eq!(window.outcome().recording.run.metrics, [Some(4.0), Some(0.0)], "the edit has ended the varied fight");
}

#[test]
fn a_sweep_is_saved_with_its_scenario_and_says_what_is_wrong_with_it() {
    let mut window = lab("Kill", "Sweep");
    window.pick("Across", "gap");
    window.fill("Values across", "1..two");
    window.see("“two” is not a number");
    window.fill("Values across", "1..2");
    window.click("Add a target");
    window.click("Save with the scenario");
    let saved = window.document().project().bundle.to_ron();
    let sweep = &window.asset::<Scenario>("Kill").sweeps[0];
    assert_eq!(sweep.1.vary, [Vary::Parameter { name: "gap".into(), values: "1..2".into() }]);
    assert_eq!(window.undo_all(), ["save the sweep by_gap in Kill"]);

    let mut window = Window::new(Some(unplaced(&saved)));
    window.open("Kill");
    window.ctrl(Key::B);
    window.click("Sweep");
    window.see("Chart of time_to_kill");
    assert_eq!(window.value("Values across"), "1..2");
}

#[test]
fn an_edit_is_compared_with_the_saved_project_or_a_pinned_state() {
    let mut window = lab("Kill", "Compare");
    window.see("Nothing has moved in 5 scenarios");
    set_hit(&mut window, "-20");
    window.see("time_to_kill: 10, 5, -5, -50.0%, ▼ lower");
    window.click("Pin the present state");
    window.see("Nothing has moved");
    set_hit(&mut window, "-8");
    window.see("time_to_kill: 5, 13, +8");
    window.see("no longer holds: it is 13");

    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("report.md"), "My notes").unwrap();
    window.click("Save a report…");
    window.enter(folder.path().join("report.md").to_str().unwrap());
    window.see("it is not an earlier report");
    window.click("Replace it");
    let report = std::fs::read_to_string(folder.path().join("report.md")).unwrap();
    assert!(report.contains("-20") && report.contains("+8"), "{report}");
}

#[test]
fn a_solved_value_is_applied_in_one_step() {
    let mut window = lab("Blast", "Solve");
    window.pick("Number to solve for", "mana");
    window.fill("Goal", "500");
    window.see("No value tried from 2.5 to 30 gives 500");
    window.fill("Goal", "27");
    window.click("Apply 13.5");
    assert_eq!(window.outcome().recording.run.metrics, [Some(27.0)]);
    assert_eq!(window.undo_all().len(), 1);
}

#[test]
fn the_breakdown_and_the_ranking_lead_to_their_assets() {
    let mut window = lab("Spend", "Breakdown");
    window.see("Mana: 7, 70%");
    window.click("Use Health as health");
    window.click("Zap › Hit: 3, 30, 100%");
    window.field("Magnitude");
    window.open("Kill");
    window.ctrl(Key::B);
    window.click("Sensitivity");
    window.click("Hit › Modifiers › 1 › Magnitude: -10");
    assert_eq!(window.value("Magnitude"), "-10");
}

#[test]
fn a_row_of_a_sweep_opens_its_fight_and_marks_its_cell() {
    let mut window = lab("Kill", "Sweep");
    window.pick("Across", "gap");
    window.fill("Values across", "1,2");
    window.pick("Down", "foe");
    window.pick("Add an actor", "Hard");
    let marked = |window: &Window| -> Vec<String> {
        let is_on = |node: &egui_kittest::Node| node.accesskit_node().toggled() == Some(Toggled::True);
        window.nodes().filter(is_on).map(|node| name(&node)).filter(|name| name.starts_with("gap ")).collect()
    };
    assert_eq!(marked(&window), [""; 0]);
    let row = window.nodes().map(|node| name(&node)).find(|name| name.starts_with("1: Hard")).unwrap();
    window.click(&row);
    assert_eq!(window.outcome().recording.run.metrics[0], Some(10.0));
    assert_eq!(marked(&window), ["gap 1, foe Hard. time_to_kill 10"]);

    window.tap(egui::Modifiers::NONE, Key::Space);
    window.harness.step();
    assert_eq!(window.harness.try_run().map_err(|_| "it plays"), Err("it plays"));
}

#[test]
fn a_value_that_was_tried_and_a_nudged_number_open_their_fights() {
    let mut window = lab("Blast", "Solve");
    window.pick("Number to solve for", "mana");
    window.fill("Goal", "27");
    window.click("Median of 2.5");
    assert_eq!(window.outcome().recording.run.metrics, [Some(5.0)]);

    window.click("Sensitivity");
    let less = window
        .nodes()
        .map(|node| name(&node))
        .find(|name| name.starts_with("▼ 10% less of ") && name.ends_with("mana"))
        .unwrap();
    window.click(&less);
    assert_eq!(window.outcome().recording.run.metrics, [Some(18.0)]);
    assert!(!window.document().has_unsaved_work());
}
