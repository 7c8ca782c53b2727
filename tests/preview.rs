//! The quick preview of an effect, and the sentence that describes one, as plain data.

use std::sync::Arc;

use gasworks_analysis::preview::{Choices, Outcome, Request, preview};
use gasworks_analysis::report::{Lane, MarkKind, Turn, ability_sentence, effect_sentence, on_scale};
use gasworks_core::authoring::{Asset, AssetId, Bundle, Kind, Modifier, Name, Number, Walk};
use gasworks_project::{Folder, Project, ScenarioTemplate, problems, starter};

const BURN: &str = r#"duration: Seconds(5), period: (seconds: 1), modifiers: [(attribute: "Damage", magnitude: 10)]"#;

/// A project whose effect `It` has these fields.
fn project(fields: &str) -> Arc<Project> {
    let text = format!(
        r#"Bundle(
            format: 1,
            attribute_sets: {{"Vitals": (attributes: {{
                "Health": (min: 0, max: 200, starts_full: true),
                "Speed": (default: 600),
                "Damage": (meta: true, after_execute: [Modify(attribute: "Health", magnitude: "-value")]),
            }})}},
            effects: {{
                "It": ({fields}),
                "Stun": (duration: Seconds(1), granted_tags: ["State.Stun"]),
                "Hex": (duration: Seconds(10), granted_tags: ["Curse"]),
            }},
        )"#
    );
    Arc::new(Bundle::from_ron(&text).unwrap().into())
}

fn request(fields: &str) -> Request {
    let subject = AssetId::new(Kind::Effect, "It");
    Request::new(project(fields), subject)
}

fn run(fields: &str) -> Outcome {
    run_with(fields, Choices::default())
}

fn run_with(fields: &str, choices: Choices) -> Outcome {
    preview(&Request { choices, ..request(fields) }).outcome.unwrap()
}

/// The target's, at first and at last.
fn health(outcome: &Outcome) -> (f64, f64) {
    let curve = outcome.timeline.curve(&"target".into(), &"Health".into()).unwrap();
    (curve.points[0].current, curve.last().current)
}

fn lane<'a>(outcome: &'a Outcome, effect: &str) -> &'a Lane {
    outcome.timeline.lanes.iter().find(|lane| lane.topic.name() == effect).unwrap()
}

fn times(lane: &Lane, is_wanted: fn(&MarkKind) -> bool) -> Vec<f64> {
    lane.marks.iter().filter(|mark| is_wanted(&mark.kind)).map(|mark| mark.time).collect()
}

#[test]
fn totals_count_the_ticks_and_sum_what_was_written() {
    let outcome = run(BURN);
    assert_eq!(outcome.totals, ["6 ticks", "60 Damage", "Health −60"]);
    assert_eq!(health(&outcome), (200.0, 140.0));
    assert!(outcome.timeline.end > 5.0 && !outcome.was_cut_short);
}

#[test]
fn a_buffs_total_is_its_peak() {
    let outcome =
        run(r#"duration: Seconds(2), modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 1.25)]"#);
    assert_eq!(outcome.totals, ["Speed 600 → 750"]);
}

#[test]
fn requirements_are_met_without_being_asked() {
    let outcome = run(r#"
        application: (require: ["Wet"], any: ["Big.Boss", "Small"], ignore: ["Big"], query: "(A || B) && !C"),
        modifiers: [(attribute: "Damage", magnitude: 10, source_tags: (require: ["Angry"]), target_tags: (require: ["Cold"]))],
    "#);
    assert_eq!(health(&outcome), (200.0, 190.0));
}

#[test]
fn a_set_by_caller_value_is_suggested_until_one_is_chosen() {
    let hit = r#"modifiers: [(attribute: "Damage", magnitude: "2 * caller(Data.Hit)")]"#;
    let suggested = run(hit);
    assert_eq!((health(&suggested), suggested.faults.len()), ((200.0, 160.0), 0));
    let values = [("Data.Hit".into(), Number(3.0))].into_iter().collect();
    assert_eq!(health(&run_with(hit, Choices { set_by_caller: Some(values), ..Choices::default() })), (200.0, 194.0));
}

#[test]
fn a_heal_starts_its_target_low() {
    assert_eq!(health(&run(r#"modifiers: [(attribute: "Health", magnitude: 30)]"#)), (40.0, 70.0));
}

#[test]
fn a_lane_has_a_bar_for_each_count_of_stacks() {
    let outcome = run("duration: Seconds(4), stacking: (limit: 2, expiration: RemoveOne, overflow: (deny: true))");
    let lane = lane(&outcome, "It");
    // The third application is refused and refreshes nothing (S5); then stacks go one at a time (S6).
    let bars: Vec<_> = lane.bars.iter().map(|bar| (bar.from, bar.until, bar.stacks)).collect();
    assert_eq!(bars, [(0.0, Some(1.5), 1), (1.5, Some(5.5), 2), (5.5, Some(9.5), 1)]);
    assert_eq!(times(lane, |kind| *kind == MarkKind::Overflow), [3.0]);
    assert_eq!(times(lane, |kind| matches!(kind, MarkKind::Refusal)), [3.0]);
}

#[test]
fn an_ongoing_requirement_is_shown_failing_and_the_ticks_meanwhile_are_skipped() {
    let outcome = run(&format!(r#"{BURN}, ongoing: (ignore: ["State.Stun"])"#));
    let lane = lane(&outcome, "It");
    let inhibited: Vec<_> = lane.bars.iter().filter(|bar| bar.is_inhibited).map(|bar| (bar.from, bar.until)).collect();
    assert_eq!(inhibited, [(1.5, Some(2.5)), (3.0, Some(4.0)), (4.5, Some(5.0))]);
    // A tick comes before a stun lands or ends in the same instant (T2).
    assert_eq!(times(lane, |kind| *kind == MarkKind::Tick), [0.0, 1.0, 3.0]);
}

#[test]
fn time_that_two_entries_share_is_counted_once() {
    // It lasts 2 s, and an effect with a chance is applied 8 times, a second apart.
    let daze = Bundle::from_ron(include_str!("faults/silent-mistakes.bundle.ron")).unwrap();
    let request = Request::new(std::sync::Arc::new(daze.into()), AssetId::new(Kind::Effect, "Daze"));
    assert_eq!(preview(&request).outcome.unwrap().totals[0], "On for 9 s");
}

#[test]
fn an_immunity_is_given_something_to_refuse() {
    let outcome = run(r#"duration: Seconds(4), immunity: [(owning_tags: (any: ["State"]))]"#);
    assert_eq!(times(lane(&outcome, "Stun"), |kind| matches!(kind, MarkKind::Refusal)), [1.5, 3.0]);
    assert_eq!(outcome.totals, ["On for 4 s", "2 refused"]);
}

#[test]
fn a_cleanse_is_given_something_to_remove() {
    assert_eq!(run(r#"removes: [(owning_tags: (any: ["State"]))]"#).totals, ["1 removed"]);
}

#[test]
fn a_runaway_effect_is_cut_short() {
    let again = r#"ApplyEffect(effect: "It", delay: 0.01)"#;
    assert!(run(&format!("on_application: [{again}, {again}]")).was_cut_short);
}

#[test]
fn there_is_a_ghost_only_if_the_edit_changed_a_curve() {
    let ghost = |before: &str| preview(&Request { before: Some(project(before)), ..request(BURN) }).ghost;
    assert_eq!(ghost(&BURN.replace("10", "1")).unwrap().curves[0].last().current, 194.0);
    assert_eq!(ghost(&format!(r#"{BURN}, description: "Hot""#)), None);
}

#[test]
fn an_effect_with_an_error_gives_the_error_and_no_run() {
    let errors = preview(&request(r#"chance: "1 +""#)).outcome.unwrap_err();
    assert_eq!(errors.iter().map(|error| error.path.to_string()).collect::<Vec<_>>(), ["chance"]);
}

#[test]
fn a_sentence_says_what_an_effect_does() {
    for (fields, sentence) in [
        ("", "Does nothing yet."),
        (BURN, "Deals 10 Damage every 1 s for 5 s."),
        (
            r#"duration: Infinite, stacking: (by: Source, limit: 3), granted_tags: ["Slow"],
               modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 0.9)]"#,
            "Lowers Speed by 10% until removed, stacks to 3 per source. Grants Slow.",
        ),
        (
            r#"modifiers: [(attribute: "Health", magnitude: "2 * level")], chance: 0.25, application: (ignore: ["Dead"])"#,
            "Adds (2 * level) to Health. Lands only on a target without Dead. Lands with chance 25%.",
        ),
        // An instant effect grants nothing (E4).
        (r#"removes: [(effect: "Stun")], granted_tags: ["Clean"]"#, "Removes Stun."),
    ] {
        let bundle = &project(fields).bundle;
        assert_eq!(effect_sentence(bundle, bundle.get(&"It".into()).unwrap(), &|_| None), sentence);
    }
}

fn totals(project: &Arc<Project>, kind: Kind, name: &str) -> Vec<String> {
    preview(&Request::new(project.clone(), AssetId::new(kind, name))).outcome.unwrap().totals
}

/// `It` has this graph, and `Bolt` is set off by name, by tag or by event.
fn caster(graph: &str) -> Arc<Project> {
    let text = format!(
        r#"(format: 1, attribute_sets: {{"Vitals": (attributes: {{"Health": (default: 100)}})}},
        effects: {{"Hit": (modifiers: [(attribute: "Health", magnitude: -7)]), "Broken": (chance: "1 +")}},
        abilities: {{
            "It": (start: ["a"], nodes: {{{graph}}}),
            "Bolt": (tags: ["Spell.Bolt"], triggers: [Event("Cast")], start: ["a"],
                nodes: {{"a": Do(actions: [ApplyEffect(effect: "Hit")])}}),
        }})"#
    );
    Arc::new(Bundle::from_ron(&text).unwrap().into())
}

#[test]
fn an_ability_is_given_those_that_it_sets_off() {
    for action in
        [r#"Activate(ability: "Bolt")"#, r#"Activate(tag: "Spell")"#, r#"SendEvent(tag: "Cast.Now", to: Source)"#]
    {
        let project = caster(&format!(r#""a": Do(actions: [{action}])"#));
        assert_eq!(totals(&project, Kind::Ability, "It"), ["1 activation", "Health −7"], "{action}");
    }
}

#[test]
fn nodes_that_no_wire_leads_to_do_not_stop_a_run() {
    let project = caster(
        r#""a": Do(actions: [ApplyEffect(effect: "Hit")]),
        "new": Do(actions: [ApplyEffect(effect: "")], then: ["next", "gone"]),
        "next": Do(actions: [ApplyEffect(effect: "Broken", when: "stacks_of(target, Broken)")], then: ["a"]),
        "wait": WaitInput(input: "")"#,
    );
    assert_eq!(totals(&project, Kind::Ability, "It"), ["1 activation", "Health −7"]);
}

#[test]
fn the_effect_that_a_cleanse_removes_is_found_in_a_large_project() {
    let others: String = (0..100).map(|number| format!(r#"), "E{number}": ("#)).collect();
    let project = project(&format!(r#"removes: [(owning_tags: (any: ["State"]))]{others}"#));
    assert_eq!(totals(&project, Kind::Effect, "It"), ["1 removed"]);
}

#[test]
fn every_ability_and_effect_of_the_starter_previews_what_it_does() {
    let project = Arc::new(starter());
    for id in project.ids().filter(|id| matches!(id.kind, Kind::Ability | Kind::Effect)) {
        let outcome = preview(&Request::new(project.clone(), id.clone())).outcome.unwrap();
        println!("{id}: {:?}", outcome.totals);
        let has_failed = outcome.totals.iter().any(|total| total.contains("failed"));
        assert!(outcome.faults.is_empty() && !has_failed, "{id}: {:?}", outcome.totals);
        let is_shown = |name: &Name| outcome.timeline.lanes.iter().any(|lane| lane.topic.name() == name.as_str());
        let needed: Vec<Name> = match &project.bundle.assets[id] {
            Asset::Effect(effect) => {
                for Modifier { attribute, .. } in &effect.modifiers {
                    let is_told = outcome.totals.iter().any(|total| total.contains(attribute.as_str()));
                    assert!(is_told, "{id} shows no {attribute}: {:?}", outcome.totals);
                }
                vec![id.name.clone()]
            }
            Asset::Ability(ability) => {
                let named = ability.nodes.references().into_iter().filter_map(|reference| reference.to.asset());
                named.filter(|id| matches!(id.kind, Kind::Ability | Kind::Effect)).map(|id| id.name).collect()
            }
            _ => Vec::new(),
        };
        assert_eq!(needed.iter().find(|name| !is_shown(name)), None, "{id}");
    }
    for (kind, name, total) in [
        (Kind::Ability, "Meteor", "80 Damage"),
        (Kind::Effect, "Sunder", "Armor 10 → 5"),
        (Kind::Effect, "LastStand", "Armor 0 → 50"),
        (Kind::Effect, "PlatingRepair", "Armor 0 → 20"),
    ] {
        let totals = totals(&project, kind, name);
        assert!(totals.iter().any(|told| told == total), "{name}: {totals:?}");
    }
}

/// A project of format 2, with these further effects and abilities.
fn timed(assets: &str) -> Project {
    let attributes =
        r#""Health": (min: 0, max: 200, starts_full: true), "Speed": (default: 600), "Haste": (default: 1)"#;
    let text = format!(r#"Bundle(format: 2, attribute_sets: {{"Stats": (attributes: {{{attributes}}})}}, {assets})"#);
    Bundle::from_ron(&text).unwrap().into()
}

fn shown(assets: &str, kind: Kind) -> Outcome {
    preview(&Request::new(timed(assets).into(), AssetId::new(kind, "It"))).outcome.unwrap()
}

fn shown_effect(fields: &str) -> Outcome {
    shown(&format!(r#"effects: {{"It": ({fields})}}"#), Kind::Effect)
}

fn switches(lane: &Lane) -> Vec<(f64, bool)> {
    lane.bars.iter().map(|bar| (bar.from, !bar.is_inhibited)).collect()
}

const POISON: &str = r#"duration: Events(tag: "Turn", count: 3), period: (on: "Turn.End", execute_on_application: false),
    modifiers: [(attribute: "Health", magnitude: -5)]"#;
const FASTER: &str = r#"modifiers: [(attribute: "Speed", magnitude: 50)]"#;

#[test]
fn what_counts_turns_is_sent_them() {
    let poison = shown_effect(POISON);
    assert_eq!(poison.totals, ["3 ticks", "Health −15"]);
    assert_eq!(poison.turns[0].title(), "Turn 1");
    assert_eq!(shown_effect(r#"duration: Events(tag: "Round.Over", count: 2)"#).totals, ["Lasts 2 rounds"]);
    let shield = shown_effect(r#"duration: Events(tag: "Event.Hit", count: 2)"#);
    assert_eq!((&shield.totals[..], shield.turns.len()), (&["Lasts 2 Event.Hit events".to_owned()][..], 0));

    let bash =
        r#"effects: {"Wait": (duration: Events(tag: "Turn.End", count: 2))}, abilities: {"It": (cooldown: "Wait")}"#;
    assert_eq!(shown(bash, Kind::Ability).totals, ["2 activations", "1 failed"]);
}

#[test]
fn what_a_condition_reads_is_changed_on_the_way() {
    let desperate = shown_effect(&format!(r#"duration: Infinite, while: "target.Health < 60", {FASTER}"#));
    assert_eq!(switches(lane(&desperate, "It")), [(0.0, false), (2.0, true)]);
    assert_eq!((&desperate.totals[..], desperate.hint), (&["Speed 600 → 650".to_owned()][..], None));

    for until in ["has_tag(source, Dead)", "target.Health > 100"] {
        let blessing = shown_effect(&format!(r#"duration: Infinite, until: "{until}", {FASTER}"#));
        assert_eq!(times(lane(&blessing, "It"), |kind| *kind == MarkKind::Removal), [2.0], "{until}");
    }
    let never = shown_effect(&format!(r#"duration: Infinite, while: "target.Speed == 123", {FASTER}"#));
    assert!(never.hint.unwrap().contains("what makes target.Speed == 123 true"));
}

#[test]
fn a_live_length_is_hastened_on_the_way() {
    let rot = shown_effect(
        r#"duration: Seconds(12), period: (seconds: "live(3 / source.Haste)", execute_on_application: false, partial: true),
        modifiers: [(attribute: "Health", magnitude: -9)]"#,
    );
    assert_eq!(times(lane(&rot, "It"), |kind| *kind == MarkKind::Tick), [3.0, 5.0, 6.5, 8.0, 9.5, 11.0]);
    assert_eq!(rot.totals, ["6 ticks", "two thirds of a tick", "Health −60"]);
    let cast = r#"abilities: {"It": (start: ["cast"], nodes: {"cast": Delay(seconds: "live(3 / self.Haste)")})}"#;
    assert_eq!(lane(&shown(cast, Kind::Ability), "It").bars[0].until, Some(2.0));
}

#[test]
fn an_exclusive_effect_meets_a_rival() {
    let ranked = r#"duration: Seconds(6), modifiers: [(attribute: "Speed", magnitude: "by_level(10, 25, 45)")]"#;
    let waiting = shown_effect(&format!(r#"{ranked}, exclusive: (group: "G", strength: "level")"#));
    assert_eq!((switches(lane(&waiting, "It")), waiting.ranks), (vec![(0.0, true), (1.5, false)], Some(3)));
    let refusing = shown_effect(&format!(r#"{ranked}, exclusive: (group: "G", strength: "level", weaker: Refuse)"#));
    assert_eq!(refusing.totals, ["Speed 600 → 625", "1 refused"]);
    let pair = format!(
        r#"effects: {{"It": (duration: Seconds(9), {FASTER}, exclusive: (group: "G", strength: 1)),
        "Better": (duration: Seconds(1), exclusive: (group: "g", strength: 2))}}"#
    );
    assert_eq!(switches(lane(&shown(&pair, Kind::Effect), "It"))[..3], [(0.0, true), (1.5, false), (2.5, true)]);
}

#[test]
fn charges_are_spent_and_a_buffer_is_pressed_early() {
    let ability = |fields: &str| {
        shown(
            &format!(
                r#"effects: {{"Wait": (duration: Seconds(5))}}, abilities: {{"It": (cooldown: "Wait", {fields})}}"#
            ),
            Kind::Ability,
        )
    };
    assert_eq!(
        times(lane(&ability("charges: 2, recharge: InTurn"), "It"), |kind| *kind == MarkKind::Charge),
        [5.0, 10.0]
    );
    let wait = lane(&ability("buffer: 0.4"), "It").waits[0];
    assert_eq!((wait.from, wait.until), (4.7, Some(5.0)));
}

#[test]
fn a_rank_that_does_nothing_points_to_the_others() {
    let outcome =
        shown_effect(r#"duration: Seconds(1), modifiers: [(attribute: "Speed", magnitude: "by_level(0, 5)")]"#);
    assert!(outcome.hint.unwrap().contains("choose another"));
}

#[test]
fn sentences_tell_of_turns_pace_and_conditions() {
    for (fields, sentence) in [
        (POISON, "Lowers Health by 5 each turn for 3 turns."),
        (r#"modifiers: [(attribute: "Health", magnitude: "-roll(2, 4)")]"#, "Lowers Health by 2d4."),
        (r#"modifiers: [(attribute: "Health", magnitude: "-by_level(5, 8)")]"#, "Lowers Health by 5 / 8."),
        (r#"modifiers: [(attribute: "Health", magnitude: "by_level(-5, 8)")]"#, "Adds -5 / 8 to Health."),
        (
            r#"duration: Seconds(9), period: (seconds: "live(3 / source.Haste)", partial: true), modifiers: [(attribute: "Health", magnitude: -1)]"#,
            "Lowers Health by 1 every (3 / source.Haste) s for 9 s. Its period keeps up with Haste. Ends on a part tick.",
        ),
        (
            r#"duration: Infinite, granted_tags: ["T"], while: "target.Health < 9", until: "source.Health <= 0", exclusive: (group: "G", strength: 1)"#,
            "Grants T. Works only while target.Health < 9. Ends when source.Health <= 0. Only the strongest of the group G is on.",
        ),
    ] {
        let bundle = timed(&format!(r#"effects: {{"It": ({fields})}}"#)).bundle;
        assert_eq!(effect_sentence(&bundle, bundle.get(&"It".into()).unwrap(), &|_| None), sentence);
    }
}

#[test]
fn an_abilitys_sentence_lists_its_ranks() {
    let bundle = timed(
        r#"effects: {
            "Price": (modifiers: [(attribute: "Health", magnitude: "by_level(-40, -50)")]),
            "Rest": (duration: Seconds("by_level(8, 7.5)"), granted_tags: ["Cooldown"]),
        },
        abilities: {"It": (cost: "Price", cooldown: "Rest")}"#,
    )
    .bundle;
    let sentence = ability_sentence(&bundle, bundle.get(&"It".into()).unwrap());
    assert_eq!(sentence, "Costs 40 / 50 Health and cools down for 8 / 7.5 s.");
}

fn from_template(template: ScenarioTemplate, mut project: Project) -> Outcome {
    let before = problems(&project).len();
    template.add_to(&mut project, &"New".into(), Folder::default());
    let found: Vec<String> = problems(&project).iter().map(|problem| problem.message().to_owned()).collect();
    assert!(found.len() <= before, "{template:?}: {found:#?}");
    let outcome = preview(&Request::new(project.into(), AssetId::new(Kind::Scenario, "New"))).outcome.unwrap();
    assert!(outcome.recording.run.passed(), "{template:?}: {:?}", outcome.faults);
    outcome
}

#[test]
fn a_new_scenario_passes_in_any_project() {
    for template in [ScenarioTemplate::RealTime, ScenarioTemplate::TakeTurns] {
        assert_eq!(from_template(template, Project::empty("Bare")).scenario.stop_when, None);
        let stop_when = from_template(template, starter()).scenario.stop_when;
        assert_eq!(stop_when, Some("has_tag(hero, State.Dead) || has_tag(foe, State.Dead)".into()));
    }
}

#[test]
fn actors_that_take_turns_act_once_in_their_own_and_the_fight_is_measured() {
    let mut project = timed(
        r#"effects: {"Venom": (duration: Events(tag: "Round.End", count: 1), period: (on: "Round.End", execute_on_application: false),
            modifiers: [(attribute: "Health", magnitude: -70)])},
        abilities: {"Sting": (start: ["hit"], nodes: {"hit": Do(actions: [ApplyEffect(effect: "Venom")])})}"#,
    );
    project.bundle.vitals.health = Some("Health".into());
    let outcome = from_template(ScenarioTemplate::TakeTurns, project);
    let stings = |actor: &str| {
        let lane =
            outcome.timeline.lanes.iter().find(|lane| (lane.actor.as_str(), lane.topic.name()) == (actor, "Sting"));
        times(lane.unwrap(), |kind| *kind == MarkKind::Hit)
    };
    assert_eq!((stings("hero"), stings("foe")), (vec![0.5, 2.5, 4.5], vec![1.5, 3.5, 5.5]));
    assert_eq!(outcome.turns[3].title(), "foe's round 2");
    let second = &Turn::shared(&outcome.turns)[1];
    assert_eq!((second.from, second.until, second.title()), (2.0, 4.0, "Round 2".to_owned()));
    // The foe's third tick, at the end of its own turn, finishes it.
    let metrics: Vec<_> =
        outcome.scenario.metrics.names().map(Name::as_str).zip(outcome.recording.run.metrics.clone()).collect();
    let expected =
        [("turns", 3.0), ("hero_wins", 1.0), ("damage_dealt", 200.0), ("damage_taken", 140.0), ("healing", 0.0)];
    assert_eq!(metrics, expected.map(|(name, value)| (name, Some(value))));
    let defeats: Vec<_> =
        outcome.milestones.iter().map(|down| (outcome.recording.actor(down.actor).as_str(), down.time)).collect();
    assert_eq!(defeats, [("foe", 6.0)]);
}

#[test]
fn the_marks_of_an_axis_read_alike() {
    assert_eq!([950.04, 621_930.0, 999_700.0, 1e6, -1_234_567.0].map(on_scale), ["950", "622k", "1M", "1M", "-1.23M"]);
}
