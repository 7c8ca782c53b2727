//! Builds, matchups, stat weights, breakdowns and the balance report, from the window.

use egui::Key;
use gasworks_core::authoring::*;

use super::window::{Window, is_field, unplaced};
use crate::questions::{ARMOURY, armoury_text};

fn lab_on(text: &str, scenario: &str, page: &str) -> Window {
    let mut window = Window::new(Some(unplaced(text)));
    window.open(scenario);
    window.ctrl(Key::B);
    window.click(page);
    window
}

fn lab(scenario: &str, page: &str) -> Window {
    lab_on(ARMOURY, scenario, page)
}

fn metrics(window: &Window) -> Vec<f64> {
    window.outcome().recording.run.metrics.iter().flatten().copied().collect()
}

#[test]
fn a_search_shows_its_builds_choices_prices_and_pairs_and_each_opens_a_fight() {
    let mut window = lab("Swing", "Builds");
    window.see("Best: Sword + Rage, with damage 30.");
    window.click("Build 2: Sword + Rage + Curse");
    assert_eq!(metrics(&window), [28.0]);
    window.click("Choices");
    window.see("Rage: in 4 of 5");
    window.click("By price");
    window.click("For 3: Dagger + Rage");
    assert_eq!(metrics(&window), [21.0]);
    window.click("Pairs");
    window.click("Sword + Rage: +5 extra");
    assert_eq!(metrics(&window), [30.0]);
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_search_is_made_in_the_form_and_undone_step_by_step() {
    let mut window = lab("Duel", "Builds");
    window.click("New search");
    window.see("Nothing to choose from yet");
    window.choose("Metric", "length");
    window.choose("Best", "Lowest");
    for effect in ["Sword", "Rage"] {
        window.pick("Add effects to items", effect);
    }
    window.fill("Pick of items", "2");
    window.see("Best: Sword + Rage, with length 3.");
    window.fill("Price of Rage", "7");
    window.click("Add a budget");
    window.fill("Budget", "6");
    window.see("Best: Sword, with length 4.");
    window.fill("Name of the search", "quickest");
    window.click("Remove Rage");
    let [(name, search)] = &window.asset::<Scenario>("Duel").searches[..] else { panic!("there is one") };
    assert_eq!((name.as_str(), search.prices.len(), search.budget), ("quickest", 0, Some(Number(6.0))));
    assert_eq!(window.undo_all().len(), 11);
    assert!(window.asset::<Scenario>("Duel").searches.is_empty());
}

#[test]
fn an_edit_to_an_item_changes_the_best_build() {
    let mut window = lab("Swing", "Builds");
    window.open("Dagger");
    window.fill("Magnitude", "20");
    window.ctrl(Key::B);
    window.see("Best: Dagger + Rage + Ring, with damage 46.");
}

#[test]
fn tab_goes_from_price_to_price_and_a_name_opens_its_effect() {
    let mut window = lab("Swing", "Builds");
    window.select("Price of Sword");
    window.write("4");
    window.press(Key::Tab);
    window.enter("2");
    let prices = &window.asset::<Scenario>("Swing").searches[0].1.prices;
    assert_eq!((prices[0].1, prices[1].1), (Number(4.0), Number(2.0)));
    window.click("Open Dagger");
    assert_eq!(window.front(), "Dagger");
}

#[test]
fn stat_weights_are_of_the_watched_build_until_one_of_its_effects_is_renamed() {
    let mut window = lab("Swing", "Builds");
    window.click("Build 1: Sword + Rage");
    window.click("Stat weights");
    window.see("Power: +1.5");
    window.open("Rage");
    window.press(Key::F2);
    window.enter("Fury");
    window.ctrl(Key::B);
    assert_eq!((metrics(&window), window.shows("Power: +1.5")), (vec![10.0], false));
    window.see("Power: +1");
}

#[test]
fn a_watched_build_does_not_keep_the_lab_from_another_scenario() {
    let mut window = lab("Swing", "Builds");
    window.click("Build 2: Sword + Rage + Curse");
    window.open("Duel");
    window.ctrl(Key::B);
    window.see("Duel has no search");
    assert_eq!(metrics(&window), [1.0, 9.0]);
    window.click("See that of Swing");
    window.click("Build 2: Sword + Rage + Curse");
    window.pick("Scenario", "Duel");
    assert_eq!(metrics(&window), [1.0, 9.0]);
}

#[test]
fn a_cell_of_a_matchup_opens_its_fights() {
    let mut window = lab("Duel", "Matchups");
    window.see("Giant beats all others. Fighter beats none.");
    window.see("Brute against Brute: 50%. 100 won, 100 lost, 0 drawn");
    window.click("Brute against Fighter: 100%. 200 won, 0 lost, 0 drawn. Won 100 as a, and 100 as b");
    assert_eq!(metrics(&window), [1.0, 2.0]);
    window.click("Seed 1 as b: Won");
    assert_eq!((metrics(&window), window.outcome().recording.run.seed), (vec![0.0, 2.0], 1));
    window.click("Remove Giant");
    window.see("Brute beats all others.");
}

#[test]
fn a_matchup_is_made_from_the_scenarios_actors_and_opened_from_its_form() {
    let mut window = lab_on(&armoury_text(&[(r#"matchups: {"all""#, r#"matchups: {"everyone""#)]), "Swing", "Matchups");
    window.click("New matchup");
    window.see("Fighter against Statue: 50%. 0 won, 0 lost, 200 drawn");
    window.choose("Role", "foe");
    assert_eq!(window.asset::<Scenario>("Swing").matchups[0].1.roles, ("foe".into(), "hero".into()));
    window.open("Duel");
    window.click("Form");
    window.scroll_to("everyone");
    window.click("everyone");
    window.see("Giant beats all others.");
}

#[test]
fn stat_weights_scale_to_a_chosen_attribute_and_draw_its_curve() {
    let text = armoury_text(&[("-source.Power *", "-(source.Power + 4 * min(source.Charm, 6)) *")]);
    let mut window = lab_on(&text, "Swing", "Stat weights");
    for words in ["Charm: +4", "Power: +1", "MaxHealth: nothing", "Chart of Charm", "In Charm"] {
        window.see(words);
    }
    window.choose("Scale to", "Power");
    window.see("In Power");
    window.click("Power: +1");
    window.fill("Points added", "5,6");
    let chart = window.place_of("Chart of Power");
    window.click_at(chart - egui::vec2(100.0, 0.0));
    assert_eq!(metrics(&window), [27.0]);
    window.command("Save the preview as a scenario");
    window.see("A scenario cannot keep this fight, in which Power is varied");
}

#[test]
fn a_breakdown_is_of_many_runs_or_of_the_fight_that_was_picked() {
    let text = armoury_text(&[(r#""a": (parent: "Fighter""#, r#""a": (parent: "Gambler""#)]);
    let mut window = lab_on(&text, "Duel", "Breakdown");
    window.see("a in 100 fights of");
    window.see("Overkill");
    window.choose("Actor", "b");
    window.see("a: Strike › Hit");
    window.see("Defeated in 100% of runs.");
    window.click("Odds");
    window.choose("Metric", "length");
    window.click("Highest run");
    window.click("Breakdown");
    window.choose("Over", "One fight");
    window.see("b in a fight of 1 s");
}

#[test]
fn a_third_thing_to_vary_gives_a_panel_for_each_value() {
    let vary = r#"sweeps: {"three": (vary: [
        Role(name: "a", actors: ["Fighter", "Brute"]), Role(name: "b", actors: ["Fighter", "Giant"]),
        Field(asset: (kind: Effect, name: "Rest"), field: "duration", values: "1,2"),
    ], metric: "length")}, matchups:"#;
    let mut window = lab_on(&armoury_text(&[("matchups:", vary)]), "Duel", "Sweep");
    window.click("a Brute, b Fighter, Rest.duration 2. length 4");
    assert_eq!(metrics(&window), [1.0, 4.0]);
    window.choose("Metric", "a_wins");
    window.see("The order of the actors decides a_wins in 2 cells");
}

#[test]
fn renaming_a_role_or_a_metric_reaches_its_questions() {
    let mut window = Window::new(Some(unplaced(&armoury_text(&[("budget: 5", r#"budget: 5, metric: "damage""#)]))));
    window.open("Swing");
    window.click("Actor hero");
    window.fill("Name", "knight");
    window.click("Form");
    window.scroll_to("Add metric");
    let metric = window.nodes().find(|node| is_field(node) && node.value().as_deref() == Some("damage"));
    window.click_at(metric.unwrap().rect().center());
    window.ctrl(Key::A);
    window.enter("harm");
    let search = &window.asset::<Scenario>("Swing").searches[0].1;
    assert_eq!((search.role.as_str(), &search.metric), ("knight", &Some("harm".into())));
}

#[test]
fn the_report_is_saved_from_the_window_and_asks_before_it_replaces_another_file() {
    let folder = tempfile::TempDir::new().unwrap();
    let (file, mut window) = (folder.path().join("balance.html"), lab("Swing", "Odds"));
    std::fs::write(&file, "Mine").unwrap();
    window.command("Save a balance report");
    window.fill("Path", &file.display().to_string());
    window.see("it is not an earlier balance report");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "Mine");
    window.click("Replace it");
    window.see("Saved ");
    assert!(std::fs::read_to_string(&file).unwrap().contains("Best: Sword + Rage"));
}
