//! The words, explanations and lanes of targets, pushes, areas and summons, over their conformance scenarios.

use gasworks_analysis::report::why::{Explanation, Question, explain};
use gasworks_analysis::report::*;
use gasworks_core::authoring::*;

use crate::why::lines;
use crate::why_timing::{because, logged, record_in, why};

const ARENA: &str = include_str!("conformance/arena.bundle.ron");

fn record(scenario: &str) -> Recording {
    record_in(&Bundle::from_ron(ARENA).unwrap(), &scenario.into(), None)
}

/// A scenario of one's own, with the arena's assets.
fn record_own(scenario: &str) -> Recording {
    let text = ARENA.replace("scenarios: {", &format!(r#"scenarios: {{"Own": ({scenario}),"#));
    record_in(&Bundle::from_ron(&text).unwrap(), &"Own".into(), None)
}

fn about(recording: &Recording, seconds: f64, actor: &str, topic: Topic) -> Explanation {
    explain(recording, &recording.moment(Pause::At(Time::from_seconds(seconds))), &Question::About(actor.into(), topic))
}

fn stretches(recording: &Recording, actor: &str, topic: Topic) -> Vec<(f64, Option<f64>)> {
    let timeline = Timeline::whole(recording);
    let lane = timeline.lanes_of(recording, &actor.into()).iter().find(|lane| lane.topic == topic).unwrap();
    let tidy = |time: f64| (time * 1000.0).round() / 1000.0;
    lane.bars.iter().map(|bar| (tidy(bar.from), bar.until.map(tidy))).collect()
}

#[test]
fn the_usual_orders_have_words_of_their_own_and_the_rest_are_quoted() {
    for (formula, place, value, words) in [
        ("target.Health / target.MaxHealth", 0, 0.3141, "lowest Health share, 31%"),
        ("-target.Health / target.MaxHealth", 0, -0.9, "highest Health share, 90%"),
        ("-(target.Mana / target.ManaMax)", 1, -0.5, "2nd highest Mana share, 50%"),
        ("target.Health - target.MaxHealth", 0, -40.0, "most Health missing, 40"),
        ("target.Health", 11, 5.0, "12th lowest Health, 5"),
        ("-target.Threat", 0, -9.0, "highest Threat, 9"),
        ("-distance(self, target)", 0, -700.0, "the farthest, 700 away"),
        ("distance(target, source)", 2, 80.0, "the 3rd nearest, 80 away"),
        ("stacks_of(target, Burn)", 0, 0.0, "fewest stacks of Burn, 0"),
        ("random()", 0, 0.2, "at random"),
        ("target.Health / target.Armor", 0, 4.0, "lowest “target.Health / target.Armor”, 4"),
        ("distance(owner, target)", 0, 4.0, "lowest “distance(owner, target)”, 4"),
        ("-stacks_of(self, Taunted, target)", 0, -1.0, "gave it the most stacks of Taunted, 1"),
        ("target.Health + 2 * target.Armor + 3 * target.Mana + 1", 0, 9.0, "lowest “order by”, 9"),
    ] {
        let site = Site {
            asset: AssetId::new(Kind::Actor, Name::from("A")),
            path: FieldPath::default(),
            text: Some(formula.into()),
        };
        assert_eq!(ranking_words(Some(&site), &[], place, value), words);
    }
}

#[test]
fn a_choice_of_target_says_what_it_went_by_and_why_it_was_made() {
    let threat = record("ThreatDecides");
    let answer = why(&threat, "1.5 chose mage: highest Threat, 9");
    assert_eq!(answer.title, "boss chose mage at 1.5 s: highest Threat, 9");
    assert_eq!(
        lines(&answer, "Because"),
        [
            "mage, of 2 candidates: highest Threat, 9 <ThreatDecides actors[\"boss\"].retarget.order_by>",
            "order by = -target.Threat [9] <ThreatDecides actors[\"boss\"].retarget.order_by>",
            "It always chooses anew, so it let go of tank <ThreatDecides actors[\"boss\"].retarget.always>",
            "It chooses among enemies <ThreatDecides actors[\"boss\"].retarget.side>",
        ]
    );
    assert_eq!(
        about(&threat, 3.0, "boss", Topic::Target).title,
        "boss has targeted mage since 1.5 s: highest Threat, 9"
    );
    assert_eq!(about(&threat, 3.0, "tank", Topic::Target).title, "tank has no target at 3 s");
    assert_eq!(stretches(&threat, "boss", Topic::Target), [(0.0, Some(1.5)), (1.5, None)]);

    let taunt = about(&record("ATauntHolds"), 2.0, "boss", Topic::Target);
    assert_eq!(taunt.title, "boss has targeted tank since 0.5 s: set by the script");
    let rats = about(&record("TheNextTargetAfterAKill"), 0.5, "a", Topic::Target);
    assert!(lines(&rats, "Chosen")[1].starts_with("Its target, rats, was defeated"), "{rats:#?}");
}

#[test]
fn an_order_with_an_if_goes_by_the_branch_that_was_taken() {
    let recording = record_own(
        r#"actors: {
            "boss": (retarget: (order_by: "if(has_tag(self, Enraged), target.Health, -target.Threat)", always: true)),
            "tank": (attributes: {"Threat": 5}), "mage": (attributes: {"Health": 60}),
        }, script: [(at: 1, do: [AddTag(tag: "Enraged", to: Source)])]"#,
    );
    assert_eq!(
        [0.5, 2.0].map(|seconds| about(&recording, seconds, "boss", Topic::Target).title),
        ["boss has targeted tank since 0 s: highest Threat, 5", "boss has targeted mage since 1 s: lowest Health, 60"]
    );
    let first = lines(&about(&recording, 0.0, "mage", Topic::Attribute("Health".into())), "Last change");
    assert!(first[0].starts_with("mage: spawns"), "its first values come of its own arrival: {first:?}");
}

#[test]
fn a_heal_is_traced_to_the_order_that_picked_its_target() {
    let last =
        lines(&about(&record("TheWorstHurtAreHealedFirst"), 0.0, "d", Topic::Attribute("Health".into())), "Last");
    let choice = "a chose d for Mend: 2nd lowest Health, 50 <Mend nodes[\"find\"].order_by>";
    assert!(last.iter().any(|line| line == choice), "{last:#?}");
}

#[test]
fn an_ability_out_of_range_says_by_how_much() {
    assert_eq!(
        because(&record("WalkingIntoRange"), "0 Strike fails: Range (505 away, and reaches 100)"),
        [
            "Out of range: 505 away, and reaches 100 (Strike) <Strike range>",
            "b is 405 too far, from centre to centre <Strike range>"
        ]
    );
}

#[test]
fn crossing_an_area_says_how_and_leads_to_its_fields() {
    let (aura, zone) = (record("AnAuraComesAndGoes"), record("AZoneStaysOnTheGround"));
    let banner = || Topic::Area("Banner".into());
    assert_eq!(about(&aura, 3.0, "b", banner()).title, "b entered a's Banner at 2.05 s: it walked in");
    assert_eq!(about(&aura, 6.0, "b", banner()).title, "b left a's Banner at 6 s: the area closed");
    assert_eq!(stretches(&aura, "b", banner()), [(2.05, Some(6.0))]);
    // At 2.5 s it still touches the edge.
    assert_eq!(
        because(&zone, "2.500001 left a's Storm: it was pushed out"),
        [
            "It no longer touches a's Storm <Storm area.radius>",
            "it is 250 from the centre; the area's radius is 210, and its own 40 <Storm area.radius>",
            "So it loses Sleet <Storm area.effect>",
        ]
    );
    assert_eq!(
        because(&zone, "2.500001 Sleet is removed: it came with a's Storm"),
        ["It came with a's Storm, and runner left a's Storm: it was pushed out <Storm area>"]
    );
    let blink = record_own(
        r#"actors: {"a": (team: "Blue", effects: ["Banner"], target: "b"), "b": (team: "Blue", position: (100, 0))},
        script: [(at: 1, do: [Push(distance: 212, seconds: 0)])]"#,
    );
    assert_eq!(about(&blink, 2.0, "b", banner()).title, "b left a's Banner at 1 s: 12 too far");
}

#[test]
fn a_summon_is_explained_from_its_coming_to_its_going() {
    let pet = record("APetFightsForItsOwner");
    let presence = |seconds| about(&pet, seconds, "wolf#1", Topic::Presence);
    assert_eq!(presence(0.5).title, "Wolf#1 is not there yet at 0.5 s: it is spawned at 1 s");
    assert_eq!(presence(2.0).title, "Wolf#1 was spawned by the script at 1 s");
    assert_eq!(presence(5.0).title, "Wolf#1 despawned when its 3 s ran out at 4 s");
    assert_eq!(
        lines(&presence(5.0), "Despawned")[0],
        "Its 3 s ran out: it was spawned at 1 s <APetFightsForItsOwner script[0].do[0].seconds>"
    );
    assert_eq!(stretches(&pet, "Wolf#1", Topic::Presence), [(1.0, Some(4.0))]);
    let strike = lines(&about(&pet, 2.0, "Wolf#1", Topic::Ability("Strike".into())), "Latest activation");
    assert_eq!(strike[0], "Wolf#1: its rotation chooses Strike <Fighter rotation[0]>");
    assert!(!logged(&pet).iter().any(|(_, line)| line == "1 Health is 100"), "its first values are no news");
}

#[test]
fn a_summon_goes_with_its_link_or_by_an_action() {
    let text = r#"Bundle(format: 2, actors: {"Imp": ()},
        effects: {
            "Pact": (duration: Infinite, on_application: [Spawn(actor: "Imp", count: 2, linked: true)]),
            "Banish": (on_application: [Despawn(to: Target)]),
        },
        abilities: {"Call": (start: ["call"], nodes: {"call": Do(actions: [Spawn(actor: "Imp")])})},
        scenarios: {"S": (actors: {"lock": (abilities: [(ability: "Call")]), "foe": ()}, script: [
            (do: [ApplyEffect(effect: "Pact", to: Source), Activate(ability: "Call")]),
            (at: 1, do: [RemoveEffects(matching: (effect: "Pact"), to: Source)]),
            (at: 2, target: "foe", do: [ApplyEffect(effect: "Banish")]),
        ])})"#;
    let recording = record_in(&Bundle::from_ron(text).unwrap(), &"S".into(), None);
    assert_eq!(
        because(&recording, "0 spawned by lock's Call")[0],
        "A Spawn action of lock's Call made it <Call nodes[\"call\"].actions[0]>"
    );
    assert_eq!(
        because(&recording, "1 despawned: it went with Pact"),
        ["It went with Pact, whose action linked it <Pact on_application[0].linked>"]
    );
    assert_eq!(
        because(&recording, "2 despawned by Banish"),
        ["A Despawn action of Banish removed it <Banish on_application[0]>"]
    );
}

#[test]
fn a_push_has_its_words_and_its_lane() {
    let meteor = record("AMeteorFallsWhereItWasAimed");
    assert_eq!(
        because(&meteor, "0 pushed 400 by a"),
        ["It goes 400 straight away from a, in 0.5 s <AMeteorFallsWhereItWasAimed script[0].do[1].distance>"]
    );
    assert_eq!(stretches(&meteor, "runner", Topic::Pushes), [(0.0, Some(0.5))]);
    assert_eq!(why(&record("APullStopsAtTheTouch"), "0 pulled 220 by a").title, "b was pulled 220 by a at 0 s");
}

#[test]
fn an_actor_that_a_shape_passes_over_is_told_why() {
    let miss = |node: &str, others: &str| {
        let text = format!(
            r#"Bundle(format: 2, vitals: (defeated: "Dead"), attribute_sets: {{"Stats": (attributes: {{"Health": (default: 95)}})}},
            abilities: {{"Arc": (start: ["find"], nodes: {{"find": Targets({node})}})}},
            scenarios: {{"S": (actors: {{"a": (abilities: [(ability: "Arc")], target: "b"), {others}}},
                script: [(do: [Activate(ability: "Arc")])])}})"#
        );
        let recording = record_in(&Bundle::from_ron(&text).unwrap(), &"S".into(), None);
        lines(&about(&recording, 0.0, "a", Topic::Ability("Arc".into())), "Latest miss").remove(0)
    };
    assert_eq!(
        miss(r#"shape: Circle(radius: 99), where: "target.Health < 90""#, r#""b": ()"#),
        "Passed over: its “where” is false of b <Arc nodes[\"find\"].where>"
    );
    assert_eq!(
        miss("shape: Circle(radius: 99)", r#""b": (tags: ["Dead"])"#),
        "Defeated: it passes over b, unless its tags ask for that <Arc nodes[\"find\"].tags>"
    );
    assert_eq!(
        miss(r#"shape: Circle(radius: 99), fresh: true, each: ["find"]"#, r#""b": (), "c": ()"#),
        "Not fresh: b is or has been this flow's target <Arc nodes[\"find\"].fresh>"
    );
    assert_eq!(
        miss(
            "shape: Cone(radius: 300, degrees: 60), fresh: true",
            r#""b": (position: (900, 0)), "c": (position: (0, 100))"#
        ),
        "Outside the cone: c stood 60° too far to the side <Arc nodes[\"find\"].shape>"
    );
}

#[test]
fn every_event_and_every_actor_has_an_answer_whose_links_lead_somewhere() {
    let bundle = Bundle::from_ron(ARENA).unwrap();
    for name in bundle.names(Kind::Scenario) {
        let recording = record_in(&bundle, name, None);
        let moment = recording.moment(Pause::At(recording.end()));
        let events = logged(&recording).into_iter().map(|(id, _)| Question::Event(recording.key(id)));
        let topics = [Topic::Presence, Topic::Target, Topic::Pushes, Topic::Attribute("Health".into())];
        let actors = recording
            .actors()
            .flat_map(|actor| topics.clone().map(|topic| Question::About(recording.actor(actor).clone(), topic)));
        for question in events.chain(actors) {
            let answer = explain(&recording, &moment, &question);
            let is_whole = !answer.parts.is_empty() || matches!(question, Question::About(_, Topic::Pushes));
            assert!(is_whole && !answer.title.contains("does not happen"), "{name}: {answer:#?}");
            for (asset, path) in answer.parts.iter().flat_map(|part| &part.lines).filter_map(|line| line.field.as_ref())
            {
                assert!(
                    bundle.assets.get(asset).is_some() && !path.to_string().contains('#'),
                    "{name}: {asset} {path}"
                );
            }
        }
    }
}
