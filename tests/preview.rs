//! The quick preview of an effect, and the sentence that describes one, as plain data.

use std::sync::Arc;

use gasworks_analysis::preview::{Choices, Outcome, Request, preview};
use gasworks_analysis::report::{Lane, MarkKind, effect_sentence};
use gasworks_core::authoring::{Asset, AssetId, Bundle, Kind, Modifier, Name, Number, Walk};
use gasworks_project::{Project, starter};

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
