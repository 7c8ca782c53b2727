//! The network view (N1 to N6).

use gasworks_analysis::report::{Recording, Timeline, Viewpoint, describe_event, starting_values};
use gasworks_core::authoring::*;

use crate::cli::{Sandbox, assert_has};

const GAME: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Stats": (attributes: {"Health": (default: 100), "Mana": (default: 50), "Speed": (default: 10), "Damage": (meta: true)})},
    effects: {
        "Cost": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "Cooldown": (duration: Seconds(2), granted_tags: ["Cooling"]),
        "Haste": (duration: Seconds(1), modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 1.5)], cues: [(tag: "Cue.Wind")]),
        "Mend": (duration: Seconds(1), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: 5)]),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)], cues: [(tag: "Cue.Hit")]),
        "Stun": (duration: Seconds(1), granted_tags: ["Stunned"], blocked_ability_tags: ["Spell"], on_application: [Cancel(tags: ["Spell"], to: Target)]),
    },
    abilities: {
        "Spell": (tags: ["Spell"], owned_tags: ["Casting"], cost: "Cost", cooldown: "Cooldown", net_policy: POLICY, start: ["pay"], nodes: {
            "pay": Commit(then: ["cast"]),
            "cast": Delay(seconds: 0.5, then: ["do"]),
            "do": Do(actions: [ApplyEffect(effect: "Haste", to: Source), ApplyEffect(effect: "Mend", to: Source), ApplyEffect(effect: "Hit"), PlayCue(tag: "Cue.Flash", to: Source)]),
        }),
    },
    scenarios: {"Fight": (
        duration: 5,
        actors: {"a": (abilities: [(ability: "Spell", input: "Input.Fire")], replication: MODE, target: "b"), "b": (replication: MODE)},
        script: [(at: 1, do: [Press(input: "Input.Fire")]), MORE],
    )},
)"#;

fn game(policy: &str, mode: &str, more: &str) -> String {
    GAME.replace("POLICY", policy).replace("MODE", mode).replace("MORE", more)
}

fn record(bundle: &Bundle, name: &Name, scenario: &Scenario, client: Option<(&str, f64)>) -> Recording {
    let options = RunOptions { client: client.map(|(name, latency)| (name.into(), latency)), ..RunOptions::default() };
    Recording::new(bundle, Simulation::new(bundle, name, scenario).unwrap(), options)
}

fn fight(policy: &str, mode: &str, more: &str) -> Recording {
    let bundle = Bundle::from_ron(&game(policy, mode, more)).unwrap();
    record(&bundle, &"Fight".into(), bundle.get(&"Fight".into()).unwrap(), Some(("a", 0.1)))
}

/// The events with these words in them, each with its time and its actor.
fn told(recording: &Recording, viewpoint: Viewpoint, words: &str) -> Vec<String> {
    let trace = recording.trace_of(viewpoint);
    let line = |(index, event): (usize, &Event)| {
        let words =
            describe_event(recording, viewpoint, EventId::from_position(index), gasworks_analysis::report::number);
        format!("{} {} {words}", event.time.seconds(), recording.actor(event.actor))
    };
    trace.events.iter().enumerate().skip(trace.setup_length).map(line).filter(|line| line.contains(words)).collect()
}

fn shown(recording: &Recording, words: &str) -> Vec<String> {
    told(recording, Viewpoint::Client, words)
}

#[test]
fn a_prediction_is_made_at_once_and_is_not_counted_twice() {
    let run = fight("LocalPredicted", "Mixed", "");
    assert_eq!(told(&run, Viewpoint::Server, "Mana is"), ["1.1 a Mana is 30"]);
    assert_eq!(shown(&run, "Mana"), ["1 a Mana is 30"]);
    assert_eq!(shown(&run, "Spell"), ["1 a Spell activates, aiming at b", "1 a Spell commits", "1.5 a Spell ends"]);
    assert_eq!(shown(&run, "Casting"), ["1 a has Casting", "1.5 a loses Casting"]);
    assert_eq!(shown(&run, "Cooldown"), ["1 a Cooldown applied by a", "3.2 a Cooldown expires"]);
    assert_eq!(shown(&run, "Speed"), ["1.5 a Speed is 15 (base 10)", "2.7 a Speed is 10"]);
    assert_eq!(
        shown(&run, "a cue"),
        ["1.5 a cue Cue.Wind starts", "1.5 a cue Cue.Flash plays", "2.7 a cue Cue.Wind stops"]
    );
    // Ticks, and what it does to others, wait for the server.
    assert_eq!(shown(&run, "Health"), ["1.7 b Health is 90", "1.7 a Health is 105", "2.7 a Health is 110"]);
    assert_eq!(shown(&run, "b cue"), ["1.7 b cue Cue.Hit plays"]);
}

#[test]
fn a_stun_on_the_way_rolls_the_prediction_back() {
    let run =
        fight("LocalPredicted", "Mixed", r#"(at: 1.05, source: "b", target: "a", do: [ApplyEffect(effect: "Stun")])"#);
    assert_eq!(shown(&run, "Mana"), ["1 a Mana is 30", "1.2 a Mana is 50"]);
    assert_eq!(shown(&run, "Cooling"), ["1 a has Cooling", "1.2 a loses Cooling"]);
    assert_eq!(shown(&run, "Spell")[2..], ["1.2 a its client rolls back Spell", "1.2 a Spell is cancelled"]);
    assert_eq!(shown(&run, "Speed"), [""; 0]);

    let (id, _) = run
        .numbered(0..run.trace.events.len())
        .find(|(_, event)| matches!(event.happening, Happening::RolledBack { .. }))
        .unwrap();
    let why = gasworks_analysis::report::why::explain(
        &run,
        &Moment::default(),
        &gasworks_analysis::report::why::Question::Event(run.key(id)),
    );
    let because: Vec<&str> = why.parts[0].lines.iter().map(|line| line.text.as_str()).collect();
    assert_eq!(
        because[..2],
        ["The server refused Spell at 1.1 s, which the client learnt at 1.2 s", "Blocked: it is blocked (Stun)"]
    );
}

#[test]
fn what_a_cancelled_ability_went_on_to_predict_is_taken_back() {
    let run =
        fight("LocalPredicted", "Mixed", r#"(at: 1.55, source: "b", target: "a", do: [ApplyEffect(effect: "Stun")])"#);
    assert_eq!(shown(&run, "Mana"), ["1 a Mana is 30"]);
    assert_eq!(shown(&run, "Speed"), ["1.5 a Speed is 15 (base 10)", "1.65 a Speed is 10"]);
    assert_eq!(shown(&run, "Wind"), ["1.5 a cue Cue.Wind starts", "1.65 a cue Cue.Wind stops"]);
    assert_eq!(shown(&run, "rolls back"), ["1.65 a its client rolls back Spell"]);
}

#[test]
fn each_policy_shows_what_it_should() {
    let initiated = fight("ServerInitiated", "Mixed", "");
    assert_eq!(
        shown(&initiated, "Spell"),
        ["1.2 a Spell activates, aiming at b", "1.2 a Spell commits", "1.7 a Spell ends"]
    );
    assert_eq!(shown(&initiated, "Mana"), ["1.2 a Mana is 30"]);

    let hidden = fight("ServerOnly", "Mixed", "");
    assert_eq!((shown(&hidden, "Spell").len(), shown(&hidden, "Mana")), (0, vec!["1.2 a Mana is 30".to_owned()]));

    let local = fight("LocalOnly", "Mixed", "");
    assert_eq!(told(&local, Viewpoint::Server, "Spell"), [""; 0]);
    assert_eq!(shown(&local, "Casting"), ["1 a has Casting", "1.5 a loses Casting"]);
    assert_eq!((shown(&local, "cue"), shown(&local, " is ").len()), (vec!["1.5 a cue Cue.Flash plays".to_owned()], 0));
}

#[test]
fn each_replication_mode_hides_what_it_should() {
    let more = r#"(at: 0.2, do: [ApplyEffect(effect: "Haste", to: Source), ApplyEffect(effect: "Haste"), Modify(attribute: "Damage", magnitude: 3)])"#;
    for (mode, entries) in [("Full", 2), ("Mixed", 1), ("Minimal", 0)] {
        let run = fight("LocalOnly", mode, more);
        assert_eq!(shown(&run, "Haste applied"), ["0.3 a Haste applied by a", "0.3 b Haste applied by a"][..entries]);
        assert_eq!(
            (shown(&run, "Speed is 15").len(), shown(&run, "Wind starts").len(), shown(&run, "Damage").len()),
            (2, 2, 0)
        );
    }
}

fn bundles() -> impl Iterator<Item = Bundle> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance")).unwrap();
    let conformance =
        folder.map(|file| Bundle::from_ron(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap());
    conformance.chain([gasworks_project::starter().bundle])
}

#[test]
fn with_no_latency_the_client_has_the_servers_values_and_the_server_runs_as_ever() {
    for bundle in bundles() {
        for (name, scenario) in bundle.all::<Scenario>() {
            let plain = Timeline::whole(&record(&bundle, name, scenario, None)).curves;
            for actor in scenario.actors.names().take(2) {
                let run = record(&bundle, name, scenario, Some((actor.as_str(), 0.0)));
                assert!(
                    Timeline::whole(&run).curves == plain && Timeline::of_client(&run).unwrap().curves == plain,
                    "{name} as {actor}"
                );
            }
        }
    }
}

#[test]
fn with_any_latency_the_client_has_the_servers_values_once_all_is_quiet() {
    let mut compared = 0;
    for bundle in bundles() {
        for (name, scenario) in bundle.all::<Scenario>() {
            // Those that go on for ever are compared in their quiet stretches.
            let longer = Scenario {
                duration: Number(scenario.duration.0.min(30.0) + 20.0),
                stop_when: None,
                ..scenario.clone()
            };
            for (actor, latency) in scenario.actors.names().collect::<Vec<_>>().into_iter().cycle().zip([0.013, 0.21]) {
                let run = record(&bundle, name, &longer, Some((actor.as_str(), latency)));
                let (client, trip) = (run.trace_of(Viewpoint::Client), Time::from_seconds(2.0 * latency));
                let times: Vec<Time> = run.trace.events.iter().map(|event| event.time).chain([run.end()]).collect();
                for quiet in times
                    .windows(2)
                    .filter(|pair| pair[0] + trip + trip < pair[1])
                    .map(|pair| pair[0] + trip)
                    .rev()
                    .take(5)
                {
                    let values = |trace: &Trace| {
                        starting_values(&run, trace, trace.events.partition_point(|event| event.time <= quiet))
                    };
                    assert!(values(client) == values(&run.trace), "{name} as {actor} with {latency} s, at {quiet:?}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 500, "{compared}");
}

#[test]
fn a_rotation_plays_on_the_client() {
    let bundle = gasworks_project::starter().bundle;
    let run = record(&bundle, &"Duel".into(), bundle.get(&"Duel".into()).unwrap(), Some(("mage", 0.05)));
    assert_eq!(shown(&run, "activates")[0], "0 mage Empower activates, aiming at knight");
    assert_eq!(
        told(&run, Viewpoint::Server, "mage Empower activates")[0],
        "0.05 mage Empower activates, aiming at knight"
    );
    assert_eq!((shown(&run, "Slash activates").len(), run.run.ending), (0, Ending::Stopped));
}

#[test]
fn the_command_line_gives_the_clients_values() {
    let sandbox = Sandbox::new().with("g.bundle.ron", game("LocalPredicted", "Mixed", ""));
    let csv = sandbox.run("sim g.bundle.ron Fight --client A --latency 0.25 --format csv", 0).out;
    assert!(
        csv.contains("\n1,a,Mana,30,30\n") && csv.contains("\n2,b,Health,90,90\n") && !csv.contains("Damage"),
        "{csv}"
    );
    assert_has(&sandbox.run("sim g.bundle.ron Fight --client a", 0).out, "1.100 s  server  a  Spell activates");
    let json = sandbox.json("sim g.bundle.ron Fight --client a --latency 0.25", 0);
    assert_eq!(
        (&json["client"]["latency"], &json["client"]["actors"]["b"]["Health"]["current"]),
        (&0.25.into(), &90.0.into())
    );
    for (flags, flaw) in [
        ("--client c", "there is no actor `c`"),
        ("--client a --latency 80", "such as 0.08 for 80 ms"),
        ("--latency 1", "--client"),
    ] {
        assert_has(&sandbox.run(&format!("sim g.bundle.ron Fight {flags}"), 2).err, flaw);
    }
}
