//! A fight's roster, script, waiting rules, answers and expectations.

use egui::{Event, Key, Modifiers, Pos2, pos2, vec2};
use gasworks_analysis::preview::{Outcome, Request, preview};
use gasworks_analysis::report::why::{Question, explain};
use gasworks_analysis::report::{Topic, expecting};
use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 2,
    tags: {"Tags": (tags: {"State.Stun": "", "State.Casting": "", "Spell": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 50)})},
    effects: {
        "Blast": (modifiers: [(attribute: "Health", magnitude: "-10 / 3")]),
        "Price": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "Rest": (duration: Seconds(4)),
        "Stun": (duration: Seconds(2), granted_tags: ["State.Stun"]),
    },
    abilities: {
        "Nova": (tags: ["Spell"], block_tags: ["Spell"], cooldown: "Rest", activation: (ignore: ["State.Stun"]),
            start: ["pay"], nodes: {"pay": Commit(then: ["cast"]), "cast": Delay(seconds: 1)}),
        "Bolt": (tags: ["Spell"], block_tags: ["Spell"], cost: "Price", activation: (ignore: ["State.Stun"]),
            start: ["pay"], nodes: {
                "pay": Commit(then: ["cast"]),
                "cast": Delay(seconds: 1, then: ["hit"]),
                "hit": Do(actions: [ApplyEffect(effect: "Blast")]),
            }),
        "Mend": (),
        "Jab": (range: 50),
    },
    actors: {"Mage": (
        abilities: [(ability: "Nova"), (ability: "Bolt"), (ability: "Mend"), (ability: "Jab")],
        rotation: [(ability: "Mend", when: "self.Health < 50"), (ability: "Nova"), (ability: "Bolt"), (ability: "Jab")],
    )},
    scenarios: {
        "Fight": (
            duration: 20,
            actors: {"mage": (parent: "Mage", target: "foe"), "foe": (target: "mage", position: (200, 0))},
            script: [
                (at: 2, source: "foe", target: "foe", do: [ApplyEffect(effect: "Rest")]),
                (at: 11.5, source: "foe", do: [ApplyEffect(effect: "Stun")]),
            ],
            metrics: {"left": "foe.Health"},
        ),
        "Nowhere": (actors: {"one": (target: "two"), "two": (target: "one")}),
    },
)"#;

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(asset);
    window
}

impl Window {
    /// Where a row of Fight's timeline is at some time, going by where its two steps stand at first.
    fn on_row(&self, row: &str, seconds: f32) -> Pos2 {
        let [first, second] = ["Script step 1", "Script step 2"].map(|step| self.place_of(step).x);
        pos2(first + (second - first) * (seconds - 2.0) / 9.5, self.place_of(row).y)
    }

    fn step_times(&self) -> Vec<f64> {
        self.asset::<Scenario>("Fight").script.iter().map(|step| step.at.constant().unwrap()).collect()
    }

    fn roster(&self) -> Vec<&str> {
        self.asset::<Scenario>("Fight").actors.names().map(Name::as_str).collect()
    }

    fn expect_at(&mut self, place: Pos2) {
        self.right_click(place);
        self.click("Expect this");
    }
}

fn outcome_of(project: Project, kind: Kind, name: &str) -> Outcome {
    preview(&Request::new(project.into(), AssetId::new(kind, name))).outcome.unwrap()
}

fn fight() -> Outcome {
    outcome_of(Bundle::from_ron(PROJECT).unwrap().into(), Kind::Scenario, "Fight")
}

fn answer(outcome: &Outcome, seconds: f64, actor: &str, topic: Topic) -> String {
    let moment = outcome.recording.moment(Pause::At(Time::from_seconds(seconds)));
    explain(&outcome.recording, &moment, &Question::About(actor.into(), topic)).answer.text
}

#[test]
fn a_rule_that_waits_has_its_reason_on_its_lane() {
    let outcome = fight();
    let waits = |ability: &str| -> Vec<String> {
        let lane = outcome.timeline.lanes.iter().find(|lane| lane.topic == Topic::Ability(ability.into())).unwrap();
        let words = |span: &gasworks_analysis::report::WaitSpan| {
            format!("{} to {}: {}", span.from, span.until, outcome.recording.wait_words(span.reason))
        };
        lane.rule_waits.iter().map(words).collect()
    };
    assert_eq!(waits("Mend"), ["0 to 20: its “when” is false"]);
    assert_eq!(waits("Jab"), ["0 to 20: out of range"]);
    assert_eq!(waits("Bolt")[..2], ["0 to 1: Nova went first", "3 to 11.5: too little Mana"]);
    assert_eq!(waits("Nova")[2..4], ["9 to 12: on cooldown", "12 to 13.5: blocked by State.Stun"]);
}

#[test]
fn following_rules_changes_nothing_else_in_a_run() {
    let project = gasworks_project::starter();
    for (name, scenario) in project.bundle.all::<Scenario>() {
        let simulation = Simulation::new(&project.bundle, name, scenario).unwrap();
        let plain = RunOptions { trace: true, ..RunOptions::default() };
        let mut followed = simulation.run(&RunOptions { follows_rules: true, ..plain.clone() });
        let rules = std::mem::take(&mut followed.trace.as_mut().unwrap().rules);
        assert!(followed == simulation.run(&plain), "{name}");
        assert!(name.as_str() != "Duel" || rules.len() == 12);
    }
}

#[test]
fn each_question_is_answered_in_one_sentence() {
    let outcome = fight();
    let ability = |seconds, name: &str| answer(&outcome, seconds, "mage", Topic::Ability(name.into()));
    assert_eq!(ability(12.0, "Nova"), "At 12 s, mage cannot start Nova, because mage has State.Stun from foe's Stun.");
    assert_eq!(ability(6.0, "Nova"), "At 6 s, mage cannot start Nova, because it is on cooldown for 2 s more.");
    assert_eq!(ability(6.0, "Bolt"), "At 6 s, mage cannot start Bolt, because it costs 20 Mana and mage has 10.");
    assert_eq!(ability(6.0, "Jab"), "At 6 s, mage cannot start Jab, because foe is 200 away and it reaches 50.");
    assert_eq!(
        ability(6.0, "Mend"),
        "At 6 s, mage does not start Mend, because its rule's “when” is false (self.Health < 50)."
    );
    assert_eq!(
        ability(0.5, "Bolt"),
        "At 0.5 s, mage does not start Bolt, because Nova is above it in the rotation and went first at 0 s."
    );
    assert_eq!(ability(0.5, "Nova"), "At 0.5 s, mage is using Nova: it started at 0 s, by rule 2 of its rotation.");
    assert_eq!(
        answer(&outcome, 6.0, "foe", Topic::Attribute("Health".into())),
        "At 6 s, foe's Health is 93.3: it fell by 3.33 at 3 s, from mage's Bolt."
    );
    assert_eq!(
        answer(&outcome, 12.0, "mage", Topic::Effect("Stun".into())),
        "At 12 s, mage has Stun for 1.5 s more: it was applied at 11.5 s, by step 2 of the script."
    );
    assert_eq!(
        answer(&outcome, 15.0, "mage", Topic::Tag("State.Stun".into())),
        "At 15 s, mage does not have State.Stun: it lost it at 13.5 s, as Stun ended."
    );
}

#[test]
fn every_value_that_is_offered_is_met_at_once() {
    let project = gasworks_project::starter();
    let mut count = 0;
    for id in project.ids().filter(|id| matches!(id.kind, Kind::Scenario | Kind::Effect | Kind::Ability)) {
        let outcome = outcome_of(project.clone(), id.kind, id.name.as_str());
        let (recording, mut scenario) = (&outcome.recording, outcome.scenario.clone());
        scenario.expect.clear();
        for share in [0.1, 0.45] {
            let at = Time::from_seconds(recording.end().seconds() * share);
            let moment = recording.moment(Pause::At(at));
            for lane in &outcome.timeline.lanes {
                scenario.expect.extend(expecting::of_lane(recording, lane, at));
                let actor = moment.actors.get(recording.actor_called(&lane.actor).unwrap().position());
                scenario.expect.extend(actor.and_then(|it| expecting::of_state(recording, it, &lane.topic, Some(at))));
            }
            let curves = outcome.timeline.curves.iter();
            scenario.expect.extend(curves.filter_map(|curve| expecting::of_curve(recording, curve, Some(at))));
        }
        scenario
            .expect
            .extend((0..scenario.metrics.len()).filter_map(|metric| expecting::of_metric(recording, metric)));
        if id.kind != Kind::Scenario {
            let totals = expecting::of_totals(recording, id, &outcome.timeline);
            scenario.expect.extend(totals.into_iter().map(|(_, expected)| expected));
        }
        let run = Simulation::new(&project.bundle, &id.name, &scenario).unwrap().run(&RunOptions::default());
        for (expected, verdict) in scenario.expect.iter().zip(&run.expectations) {
            assert!(verdict.passed, "{id:?}: {expected:?} came to {:?}", verdict.actual);
        }
        count += scenario.expect.len();
    }
    assert!(count > 2000, "{count}");
}

#[test]
fn a_click_on_a_lane_says_why_the_spell_did_not_fire_then() {
    let mut window = opened("Fight");
    window.see("mage's Jab. From 0 s to 20 s it waits: out of range");
    window.click_at(window.on_row("Lane of Nova on mage", 12.5));
    window.see("At 12.5 s, mage cannot start Nova, because mage has State.Stun from foe's Stun.");
    assert!(!window.shows("It next starts at 13.5 s"));
    window.click("Show the working");
    window.see("It next starts at 13.5 s");
    window.click("And why?");
    window.see("At 11.5 s, mage gets Stun, by step 2 of the script.");
    window.click("Back to the question before");
    window.see("Since 12 s: blocked by State.Stun");
    window.click("Go to Nova › Activation");
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Fight");
}

#[test]
fn the_roster_the_stage_and_the_lanes_share_one_selection() {
    let mut window = opened("Fight");
    window.see("Ends at 20 s");
    window.click("Actor foe");
    assert_eq!([window.value("Name"), window.value("Name of the actor")], ["foe", "foe"]);
    window.click("Lanes of mage");
    assert_eq!([window.value("Name"), window.value("Name of the actor")], ["mage", "mage"]);
    window.fill("Name", "witch");
    assert_eq!(window.asset::<Scenario>("Fight").actors[1].1.target, Some("witch".into()));

    window.click("Duplicate witch");
    window.pick("Add actor", "plain");
    assert_eq!(window.roster(), ["witch", "foe", "witch2", "actor"]);
    assert_eq!(window.value("Name"), "actor");
    window.click("Actor witch2");
    window.press(Key::Delete);
    window.see("Ends at 20 s");
    assert_eq!(
        window.undo_all(),
        ["delete witch2 from Fight", "add actor to Fight", "duplicate witch in Fight", "rename mage in Fight"]
    );
}

#[test]
fn the_form_has_one_actor_at_a_time() {
    let mut window = opened("Fight");
    window.command("Show as a form");
    assert!(!window.shows("Rotation"));
    for actor in ["mage", "foe"] {
        window.click(&format!("Actor {actor}"));
        assert_eq!(window.value("Name"), actor);
        assert_eq!(window.nodes().filter(|node| super::window::name(node) == "Rotation").count(), 1);
    }
}

#[test]
fn a_step_is_selected_snapped_nudged_copied_and_added() {
    let mut window = opened("Fight");
    let (near_an_end, later) = (window.on_row("Script step 2", 6.04), window.on_row("Lane of foe", 15.0));
    let near_the_playhead = window.on_row("Script step 2", 11.42);
    window.click("Script step 2");
    window.see("Step 2 of the script");
    window.fill("At", "10.03");
    window.drag_between(window.place_of("Script step 2"), near_the_playhead);
    assert_eq!(window.step_times(), [2.0, 11.5], "the click left the playhead there");
    window.drag_between(window.place_of("Script step 2"), near_an_end);
    assert_eq!(window.step_times(), [2.0, 6.0], "that is when Rest ends");
    window.press(Key::ArrowRight);
    assert_eq!(window.step_times(), [2.0, 6.2]);
    window.ctrl(Key::D);
    assert_eq!(window.step_times(), [2.0, 6.2, 7.2]);
    window.press(Key::Delete);
    assert_eq!(window.step_times(), [2.0, 6.2]);

    window.right_click(pos2(later.x, window.place_of("Lane of foe").y));
    window.click("Add a step…");
    window.enter("Blast");
    assert_eq!(window.step_times(), [2.0, 6.2, 15.0]);
    window.see("Step 3 of the script");
    assert_eq!(
        window.undo_all()[..4],
        ["add Blast to Fight", "delete a step in Fight", "duplicate a step in Fight", "retime a step in Fight"]
    );
}

#[test]
fn any_value_on_show_becomes_an_expectation_that_is_met() {
    let mut window = opened("Fight");
    window.expect_at(window.place_of("left: 93.3"));
    window.expect_at(window.on_row("Lane of Stun on mage", 12.0));
    window.expect_at(window.on_row("Lane of Bolt on mage", 5.0));
    window.click_at(window.on_row("Time ruler", 12.0));
    window.command("State");
    window.expect_at(window.place_of("mage's State.Stun: ×1 Stun from foe"));
    window.click("mage's Mana: 10");
    window.command("State");
    window.frame([Event::PointerMoved(window.place_of("mage's Mana: 10"))]);
    window.tap(Modifiers::NONE, Key::E);
    window.harness.run();
    let expected = window.asset::<Scenario>("Fight").expect.iter().map(gasworks_analysis::report::describe_expectation);
    assert_eq!(
        expected.collect::<Vec<_>>(),
        [
            "at the end, foe.Health is 93.33",
            "at 12 s, stacks_of(mage, Stun) is 1",
            "at 5 s, count(Activated, mage, Bolt) is 2",
            "at 12 s, tag_count(mage, State.Stun) is 1",
            "at 12 s, mage.Mana is 10",
        ]
    );
    window.see("5 of 5 expectations met");
}

#[test]
fn a_quick_previews_total_becomes_a_scenario_that_passes() {
    let mut window = opened("Blast");
    window.click_at(window.place_of("Health −3.33"));
    window.click("Expect this: target's Health at the end");
    assert_eq!(window.asset::<Scenario>("BlastTrial").expect[0].is, Some(Number(96.67)));
    window.see("1 of 1 expectation met");
}

#[test]
fn actors_with_no_places_stand_side_by_side_until_one_is_dragged() {
    let mut window = opened("Nowhere");
    window.see("These actors have no places");
    let middle = window.place_of("The stage");
    window.drag_between(middle + vec2(80.0, 0.0), middle + vec2(80.0, 80.0));
    let places: Vec<_> = window.asset::<Scenario>("Nowhere").actors.iter().map(|(_, actor)| actor.position).collect();
    assert_eq!(places, [(Number(-100.0), Number(0.0)), (Number(100.0), Number(-100.0))]);
    assert_eq!(window.undo_all().len(), 1);
}

#[test]
fn a_bosss_health_has_a_scale_of_its_own() {
    let plots = |health: &str| {
        let project = PROJECT
            .replace("position: (200, 0)", &format!(r#"attributes: {{"Health": {health}}}"#))
            .replace(r#"ApplyEffect(effect: "Stun")"#, r#"ApplyEffect(effect: "Blast")"#);
        let mut window = Window::new(Some(unplaced(&project)));
        window.open("Fight");
        window.nodes().filter(|node| super::window::name(node) == "Plot of Health").count()
    };
    assert_eq!([plots("150"), plots("15000")], [1, 2]);
}

#[test]
fn a_folded_actors_ability_is_asked_about_at_the_playhead_and_a_double_click_adds_a_step() {
    let mut window = opened("Fight");
    window.double_click_at(window.on_row("Lane of foe", 17.0));
    window.enter("empty");
    assert_eq!(window.step_times(), [2.0, 11.5, 17.0]);
    window.click_at(window.on_row("Time ruler", 6.0));
    window.click("Lanes of mage");
    window.click("mage's Jab, used 0 times");
    window.see("At 6 s, mage cannot start Jab, because foe is 200 away");
}

#[test]
fn a_plotted_formula_that_moves_all_the_time_is_expected_where_it_was_sampled() {
    let mut request =
        Request::new(Project::from(Bundle::from_ron(PROJECT).unwrap()).into(), AssetId::new(Kind::Scenario, "Fight"));
    request.plots.push("remaining(foe, Rest)".into());
    let outcome = preview(&request).outcome.unwrap();
    let (curve, mut scenario) = (outcome.plots[0].1.as_ref().unwrap(), outcome.scenario.clone());
    for seconds in [1.0, 2.01, 3.17, 5.99, 8.0] {
        scenario.expect.push(expecting::of_plot(&outcome.recording, curve, Time::from_seconds(seconds)).unwrap());
    }
    let simulation = Simulation::new(&request.project.bundle, &"Fight".into(), &scenario).unwrap();
    assert!(simulation.run(&RunOptions::default()).passed(), "{:?}", scenario.expect);
}

#[test]
fn state_and_the_log_copy_as_text() {
    let mut window = opened("Fight");
    let mut copy = |panel: &str, button: &str| {
        window.command(panel);
        window.click_without_rest(button);
        for _ in 0..3 {
            let mut commands = window.harness.output().platform_output.commands.iter();
            if let Some(egui::OutputCommand::CopyText(text)) =
                commands.find(|it| matches!(it, egui::OutputCommand::CopyText(_)))
            {
                let text = text.clone();
                window.idle();
                return text;
            }
            window.harness.step();
        }
        panic!("nothing was copied from {panel}");
    };
    let (state, log) = (copy("State", "Copy the state"), copy("Log", "Copy the events"));
    assert!(state.contains("Mana\t10\t\tmage\n"), "{state}");
    assert!(log.contains("11.5\tmage\tStun applied by foe\ttakes step 2 of the script\n"), "{log}");
}
