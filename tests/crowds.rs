//! Crowds and summons on the timeline, in the balance lab and on the command line.

use gasworks_analysis::balance::*;
use gasworks_analysis::report::*;
use gasworks_core::authoring::*;

use crate::cli::{Sandbox, assert_has};

/// The hero kills a rat with two blows, and each rat that stands bites it once a second.
pub const HORDE: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "State.Dead"),
    tags: {"Tags": (tags: {"State.Dead": ""})},
    attribute_sets: {"Stats": (attributes: {
        "Health": (default: 1000, min: 0, after_execute: [AddTag(tag: "State.Dead", when: "target.Health <= 0")]),
        "Power": (default: 1),
    })},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: "-source.Power")]),
        "Second": (duration: Seconds(1)),
    },
    abilities: {"Strike": (cooldown: "Second", start: ["pay"], nodes: {
        "pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
    })},
    actors: {
        "Fighter": (abilities: [(ability: "Strike")], rotation: [(ability: "Strike")]),
        "Rat": (parent: "Fighter", retarget: (), attributes: {"Health": 10}),
        "Wolf": (parent: "Fighter", attributes: {"Power": 3}),
    },
    scenarios: {
        "Horde": (duration: 3.5, parameters: {"pack": 40}, metrics: {"left": "standing(Vermin)"}, actors: {
            "hero": (parent: "Fighter", attributes: {"Health": 5000, "Power": 6}, retarget: ()),
            "rats": (parent: "Rat", team: "Vermin", count: "pack", spread: 300, target: "hero"),
        }),
        "Hunt": (duration: 4.5, actors: {"hunter": (parent: "Fighter", target: "boar"), "boar": ()},
            script: [(at: 1, do: [Spawn(actor: "Wolf", count: 2, seconds: 2)])]),
        "Waves": (duration: 4.5, metrics: {"health": "hero.Health"}, actors: {"hero": ()},
            script: [(every: 2, do: [Spawn(actor: "Rat", count: "roll(1, 4)", team: "Vermin")])]),
    },
)"#;

fn bundle() -> Bundle {
    Bundle::from_ron(HORDE).unwrap()
}

fn record(scenario: &str, options: RunOptions) -> Recording {
    let bundle = bundle();
    Recording::new(&bundle, compile(&bundle, &scenario.into()).unwrap(), options)
}

fn sandbox() -> Sandbox {
    Sandbox::new().with("h.bundle.ron", HORDE)
}

#[test]
fn a_crowd_is_one_party_with_how_many_stand_and_their_range_of_health() {
    let recording = record("Horde", RunOptions::default());
    let parties: Vec<_> = recording.parties().iter().map(|party| (party.name.as_str(), party.members.len())).collect();
    assert_eq!(parties, [("hero", 1), ("rats", 40)]);
    let [rats] = &Timeline::whole(&recording).crowds[..] else { panic!("there is one crowd") };
    assert_eq!(
        [-1.0, 0.5, 1.5, 2.5].map(|time| rats.words(time)),
        [
            "40 of 40 stand, Health 10",
            "40 of 40 stand, Health 4 to 10",
            "39 of 40 stand, Health 10",
            "39 of 40 stand, Health 4 to 10"
        ]
    );
    assert_eq!(rats.at(0.5).pool.unwrap().mean, 394.0 / 40.0);
    assert_eq!((rats.sampled(0.0, 3.5, 0.1).len(), rats.sampled(0.0, 3.5, 10.0).len()), (4, 2));
}

#[test]
fn what_one_side_spawns_from_one_asset_is_a_crowd_that_comes_and_goes() {
    let recording = record("Hunt", RunOptions::default());
    let wolves = Timeline::whole(&recording).crowd(&"Wolf".into()).cloned().unwrap();
    assert_eq!(
        [0.5, 1.0, 3.0].map(|time| wolves.words(time)),
        ["none yet", "2 of 2 stand, Health 1000", "0 of 2 stand"]
    );

    assert!(Timeline::whole(&recording).curves_of(&recording, &"Wolf#2".into()).is_empty(), "arriving changes nothing");

    let rivals =
        HORDE.replace("seconds: 2)])", r#"seconds: 2)]), (source: "boar", do: [Spawn(actor: "Wolf", count: 3)])"#);
    let bundle = Bundle::from_ron(&rivals).unwrap();
    let recording = Recording::new(&bundle, compile(&bundle, &"Hunt".into()).unwrap(), RunOptions::default());
    let names: Vec<&str> = recording.parties().iter().map(|party| party.name.as_str()).collect();
    assert_eq!(names, ["hunter", "boar", "Wolf (boar)", "Wolf (hunter)"]);
}

#[test]
fn a_breakdown_sums_a_crowd_up_and_gives_a_summons_damage_to_its_owner() {
    let accounts_of = |scenario| {
        let recording = record(scenario, RunOptions::default());
        accounts(&recording, &Timeline::whole(&recording), &"Health".into(), Naming::Own)
    };
    let total = |account: &Account| account.damage.iter().map(|share| share.amount).sum::<f64>();
    let [hero, rats] = &accounts_of("Horde")[..] else { panic!("there are two parties") };
    assert_eq!((total(hero), rats.fate.as_str(), rats.members.len()), (20.0, "38 of 40 stand, Health 10", 40));
    assert_eq!(total(rats), rats.members.iter().map(total).sum::<f64>());
    assert_eq!(rats.casts, [("Strike".into(), total(rats) as usize)]);
    assert_eq!(rats.members[0].fate, "defeated at 1 s");

    let [hunter, wolves, _boar] = &accounts_of("Hunt")[..] else { panic!("there are three parties") };
    let shares: Vec<_> =
        hunter.damage.iter().map(|share| (share.cause.actor.as_ref().map(Name::as_str), share.amount)).collect();
    assert_eq!(shares, [(Some("Wolf"), 12.0), (None, 5.0)]);
    assert_eq!((wolves.owner.as_ref().map(Name::as_str), total(wolves)), (Some("hunter"), 12.0));
}

#[test]
fn bands_and_comparisons_hold_where_runs_differ_in_their_actors() {
    let (bundle, progress) = (bundle(), Progress::default());
    let (found, _) = bands(&bundle, &"Waves".into(), Seeds::new(30), &progress).unwrap();
    let [Band { actor, points, .. }] = &found[..] else { panic!("{found:?}") };
    let [_, low, high] = points[points.len() - 1];
    assert!(actor.as_str() == "hero" && low < high && high < 1000.0, "{low} to {high}");

    let sandbox = sandbox().with("more.bundle.ron", HORDE.replace(r#""pack": 40"#, r#""pack": 60"#));
    assert_has(&sandbox.run("diff h.bundle.ron more.bundle.ron --format html", 0).out, "left");
    let sweep = sandbox.run("sweep h.bundle.ron Horde --vary pack=10,30 --format csv", 0).out;
    assert!(sweep.contains("\n10,1,1,8,") && sweep.contains("\n30,1,1,28,"), "{sweep}");
}

#[test]
fn a_client_has_the_lanes_and_curves_of_crowds_and_summons() {
    let recording = record("Hunt", RunOptions { client: Some(("hunter".into(), 0.1)), ..RunOptions::default() });
    let (mut server, client) = (Timeline::whole(&recording), Timeline::of_client(&recording).unwrap());
    let boar = |timeline: &Timeline| timeline.curves_of(&recording, &"boar".into())[0].last().current;
    assert_eq!(boar(&client), boar(&server));
    assert!(client.curves_of(&recording, &"Wolf#2".into()).is_empty(), "arriving is no change of its values");
    server.make_room_for(&client, &recording);
    assert!(server.lanes.is_sorted_by_key(|lane| recording.actor_called(&lane.actor)));
    let text = sandbox().run("sim h.bundle.ron Horde --client hero", 0).out;
    assert_has(&text, "server  rats  39 of 40 stand");
    let changes = text.lines().filter_map(|line| Some(line.split_once(" s  client  hero  Health is")?.0.trim()));
    let later: Vec<&str> = changes.skip_while(|time| *time == "0.000").collect();
    assert_eq!(later, ["1.000", "2.000", "3.000", "3.500"], "the bites that reach the client have one line a second");
}

#[test]
fn sim_sums_a_large_crowd_up_unless_it_is_asked_for() {
    let sandbox = sandbox();
    let text = sandbox.run("sim h.bundle.ron Horde --set pack=500", 0).out;
    assert_has(&text, "    2.000 s  rats  499 of 500 stand, Health 4 to 10; Strike ×499, hero.Health −");
    assert!(text.lines().count() < 50, "{text}");
    assert_has(&sandbox.run("sim h.bundle.ron Horde --unfold", 0).out, "rats#40  Strike activates, aiming at hero");
    let one = sandbox.run("sim h.bundle.ron Horde --actor RATS#7", 0).out;
    assert!(
        one.contains("rats#7  Strike activates") && !one.contains("rats#8") && !one.contains("hero.Health"),
        "{one}"
    );
    assert_has(&sandbox.run("sim h.bundle.ron Hunt", 0).out, "3.000 s  Wolf#2  despawned when its 2 s ran out");
    assert_has(&sandbox.run("sim h.bundle.ron Horde --actor rats#41", 2).err, "there are `rats` to `rats#40`");
    assert_has(&sandbox.run("sim h.bundle.ron Horde --unfold --format csv", 2).err, "are for text");
}

#[test]
fn csv_json_and_plots_have_members_and_summons() {
    let sandbox = sandbox();
    assert_has(&sandbox.run("sim h.bundle.ron Horde --format csv", 0).out, "\n0,rats#40,Health,10,10\n");
    assert_has(&sandbox.run("sim h.bundle.ron Hunt --format csv", 0).out, "\n1,Wolf#2,Power,3,3\n");
    let json = sandbox.json("sim h.bundle.ron Hunt", 0);
    assert_eq!(json["actors"]["Wolf#1"]["Power"]["current"], 3.0);
    let wolf = serde_json::json!({
        "name": "Wolf#1", "crowd": "Wolf", "team": null, "owner": "hunter", "spawned": 1.0, "despawned": 3.0, "standing": false,
    });
    assert_eq!(json["roster"][2], wolf);
    sandbox.run("sim h.bundle.ron Horde --plot horde.svg", 0);
    let plot = sandbox.read("horde.svg");
    assert!(plot.contains("rats.standing") && !plot.contains("rats#"));
}

#[test]
fn explain_asks_about_a_member_a_summon_and_a_target() {
    let sandbox = sandbox();
    let ask = |question: &str, code| sandbox.run(&format!("explain h.bundle.ron {question}"), code);
    assert_has(&ask("Horde --at 1 rats#7.Health", 0).out, "<Rat attributes[\"Health\"]>");
    assert_has(&ask("Horde --at 0 hero.target", 0).out, "hero has targeted rats since 0 s: the nearest, 300 away");
    let wolf = ask("Hunt --at 2 Wolf#1", 0).out;
    assert!(wolf.contains("Its owner is hunter") && wolf.contains("It was spawned with boar as its target"), "{wolf}");
    assert_has(&ask("Hunt --at 0.5 Wolf#1.Health", 0).out, "Wolf#1 is not there yet");
    assert_has(&ask("Hunt --at 2 Wolf#3.Health", 2).err, "there are `Wolf#1` to `Wolf#2`");
    assert_has(&ask("Hunt --at 2 Health", 2).err, "ACTOR.NAME");
}

#[test]
fn a_crowd_that_spawns_without_end_is_a_runaway() {
    let text = r#"Bundle(format: 2, effects: {"Split": (on_application: [Spawn(actor: "Slime")])},
        actors: {"Slime": (effects: ["Split"])}, scenarios: {"S": (actors: {"slime": (parent: "Slime")})})"#;
    let bundle = Bundle::from_ron(text).unwrap();
    let recording = Recording::new(&bundle, compile(&bundle, &"S".into()).unwrap(), RunOptions::default());
    assert_has(&recording.runaway().unwrap().0, "Split → spawning Slime");
}

#[test]
fn a_large_fight_that_outgrows_its_trace_is_no_runaway() {
    let options = RunOptions { parameters: vec![("pack".into(), 500.0)], max_events: 10_000, ..RunOptions::default() };
    let recording = record("Horde", options);
    assert!(recording.is_cut_short() && recording.is_only_large());
    assert_eq!(recording.runaway(), None);
}
