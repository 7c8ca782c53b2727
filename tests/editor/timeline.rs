//! Staging a fight, scrubbing it, asking why, and playing it by hand.

use egui::{Event, Key, Modifiers, Pos2, pos2};
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    tags: {"Tags": (tags: {"State.Stun": "", "Input.Attack": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    effects: {
        "Blast": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Cut": (modifiers: [(attribute: "Health", magnitude: "-caller(State.Stun)")]),
        "Stun": (duration: Seconds(1), granted_tags: ["State.Stun"]),
        "Ward": (duration: Seconds(4), immunity: [(owning_tags: (any: ["State.Stun"]))]),
    },
    abilities: {"Combo": (variables: {"step": 1}, start: ["hit"], on_end: [Set(variable: "step", value: 1)], nodes: {
        "hit": Do(actions: [ApplyEffect(effect: "Cut", set_by_caller: {"State.Stun": "step"}), Set(variable: "step", value: "step * 2")], then: ["window"]),
        "window": WaitInput(timeout: 1, then: ["hit"]),
    })},
    scenarios: {"Fight": (
        parameters: {"hits": 2},
        actors: {"hero": (target: "foe", abilities: [(ability: "Combo", input: "Input.Attack")]), "foe": (target: "hero")},
        script: [
            (at: 1, do: [ApplyEffect(effect: "Ward")]),
            (at: 3, do: [ApplyEffect(effect: "Stun")]),
            (at: 6, every: 1, times: "hits", do: [ApplyEffect(effect: "Blast")]),
        ],
        expect: [(that: "foe.Health", at_most: 80)],
    )},
)"#;

fn fight() -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open("Fight");
    window
}

impl Window {
    /// Where a row is at some time, going by where the first two script steps stand.
    fn at(&self, row: &str, seconds: f32) -> Pos2 {
        let [one, three] = ["Script step 1", "Script step 2"].map(|step| self.place_of(step).x);
        pos2(one + (three - one) * (seconds - 1.0) / 2.0, self.place_of(row).y)
    }

    fn foes_health(&self) -> Vec<(f64, f64)> {
        let curve = self.outcome().timeline.curve(&"foe".into(), &"Health".into()).expect("it changes");
        curve.points[1..].iter().map(|point| (point.time, point.current)).collect()
    }

    fn key(&mut self, key: Key, pressed: bool) {
        self.frame([Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }]);
    }
}

#[test]
fn why_leads_from_a_refused_stun_to_the_immunity_that_refused_it() {
    let mut window = fight();
    window.click_at(window.place_of("Stun refused at 3 s"));
    window.see("At 3 s, foe does not get Stun, because hero's Ward makes foe immune.");
    window.click("Show the working");
    window.see("Ward from hero, 2 s left, applied at 1 s");
    window.click("Immune: the target is immune (Ward)");
    window.see("Effects with State.Stun");
    assert_eq!(
        window.harness.state().preview().unwrap().subject.name.as_str(),
        "Fight",
        "the fight stays in the preview"
    );

    window.click("Remove Immunity");
    window.see("That does not happen in this run");
    assert!(!window.shows("Stun refused"));
}

#[test]
fn a_combo_that_is_played_live_replays_the_same() {
    let mut window = fight();

    window.click_without_rest("Play it");
    for pause in [3, 8, 8, 30, 4] {
        window.harness.run_steps(pause);
        window.key(Key::Num1, true);
        window.key(Key::Num1, false);
    }
    window.harness.run_steps(3);
    let played = window.foes_health();
    assert_eq!(played[..5].iter().map(|(_, health)| *health).collect::<Vec<_>>(), [99.0, 97.0, 93.0, 92.0, 90.0]);

    window.click_without_rest("Keep as script steps");
    window.harness.run();
    assert!(!window.shows("You are hero"));
    assert_eq!(window.asset::<Scenario>("Fight").script.len(), 3 + 10);
    // What was being played went only a little past the playhead.
    assert_eq!(window.foes_health()[..played.len()], played);
    assert_eq!(window.undo_all(), ["keep what was played in Fight"]);
}

#[test]
fn script_steps_are_dropped_dragged_and_deleted_on_the_timeline() {
    let mut window = fight();
    window.drag_between(window.place_of("effect Blast"), window.at("Lane of foe", 2.0));
    assert_eq!(window.foes_health(), [(2.0, 90.0), (6.0, 80.0), (7.0, 70.0)]);
    window.drag_between(window.place_of("Script step 4"), window.at("Lane of foe", 4.5));
    assert_eq!(window.foes_health()[0], (4.5, 90.0));
    window.click_at(window.place_of("Script step 3"));
    window.press(Key::Delete);
    assert_eq!(window.foes_health(), [(4.5, 90.0)]);

    window.drag_between(window.place_of("ability Combo"), window.at("Lane of foe", 8.0));
    window.see("Curve of hero.Health: 100 → 99");
    assert_eq!(
        window.undo_all(),
        ["add Combo to Fight", "delete a step in Fight", "retime a step in Fight", "add Blast to Fight"]
    );
}

#[test]
fn the_playhead_ties_the_state_the_log_and_the_graph_together() {
    let mut window = fight();
    window.drag_between(window.place_of("ability Combo"), window.at("Lane of hero", 2.0));
    window.choose("View", "State");
    window.click_at(window.at("Time ruler", 2.5));
    window.see("foe's Ward: 2.50 s from hero");
    window.see("hero's Combo:  running");
    window.choose("Simulate", "Next event");
    window.see("At 3.00 s");

    window.click("Pin or unpin the preview");
    window.choose("View", "Log");
    window.select("Search the log");
    window.write("foe blast");
    window.see("2 events");
    window.click("7.000 s foe: Blast applied by hero");
    window.see("At 7 s, foe gets Blast, by step 3 of the script.");
    window.choose("View", "State");
    window.see("foe's Health: 79");
}

#[test]
fn an_expected_value_is_checked_after_every_edit() {
    let mut window = fight();
    window.right_click(window.at("Plot of Health", 6.5));
    window.click("Expect this");
    window.see("At 6.5 s, foe.Health is 90");

    window.click("Pin or unpin the preview");
    window.open("Blast");
    window.fill("Magnitude", "-15");
    window.see("Expected that at 6.5 s, foe.Health is 90, but it is 85");
    window.choose("View", "Tests");
    window.see("Fight: broken by an edit");
    window.ctrl(Key::Z);
    window.see("1 passed, 0 failed");
}

#[test]
fn any_formula_is_plotted_and_a_wrong_one_spoils_nothing() {
    let mut window = fight();
    for formula in ["remaining(foe, Ward) * hits", "foe.Helth"] {
        window.click("Plot");
        window.paste(formula);

        window.write(" ");
        window.press(Key::Enter);
    }
    let curve = window.outcome().plots[0].1.as_ref().unwrap();
    assert_eq!([0.5, 1.0, 3.0, 5.0].map(|time| curve.at(time).current), [0.0, 8.0, 4.0, 0.0]);
    window.see("did you mean “Health”?");
    window.see("Curve of foe.Health: 100 → 80");
}

#[test]
fn a_quick_preview_is_saved_as_a_scenario_that_runs_the_same() {
    for asset in ["Blast", "Combo"] {
        let mut window = fight();
        window.open(asset);
        let previewed = window.outcome().timeline.curves.clone();
        window.click("Save the preview as a scenario");
        assert_eq!(
            window.harness.state().preview().unwrap().subject,
            AssetId::new(Kind::Scenario, format!("{asset}Trial").as_str())
        );
        assert_eq!((&window.outcome().timeline.curves, window.problems().len()), (&previewed, 0));
    }
}

#[test]
fn a_scenario_is_cast_in_its_form() {
    let mut window = fight();
    window.click("Form");
    window.fill("hits", "4");
    window.see("Curve of foe.Health: 100 → 60");
    window.click("Actor foe");
    window.fill("Name", "ogre");
    window.see("Curve of ogre.Health: 100 → 60");
    assert_eq!(window.asset::<Scenario>("Fight").expect[0].that, "ogre.Health".into());

    window.choose("Edit", "New scenario…");
    window.enter("Fresh");
    assert_eq!(window.problems(), [""; 0]);
}
