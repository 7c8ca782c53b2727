//! R10: a game's recording, replayed on its own assets and on edited ones.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::*;
use gasworks_core::{ActorHandle, Error, EventKind, Library, World};

use super::traced;

const GAME: &str = r#"Bundle(
    format: 2, renamed: [],
    attribute_sets: {"Stats": (attributes: {"Health": (default: 30, after_execute: [Despawn(to: Target, when: "target.Health <= 0")])})},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -30)]),
        "Searing": (duration: Infinite, period: (seconds: 1, execute_on_application: false), modifiers: [(attribute: "Health", magnitude: -1)]),
        "Aura": (duration: Infinite, area: (effect: "Searing", radius: 150)),
    },
    abilities: {"Nova": (start: ["n"], nodes: {"n": Targets(shape: Circle(radius: 200), each: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")])})},
    actors: {"Hero": (effects: ["Aura"], abilities: [(ability: "Nova")]), "Rat": ()},
)"#;

/// The hero casts Nova at 0.5 s and at 3 s. One rat is in the open, one behind a wall, and one far away.
fn recording() -> Result<Vec<u8>, Error> {
    let mut world = World::new(Arc::new(Library::from_ron(GAME)?), 0);
    world.leave_targets_to_game(true);
    world.leave_areas_to_game(true);
    let hero = world.spawn("Hero", "hero")?;
    world.start_recording();
    let rats = [("open", 100.0), ("2", -100.0), ("3", 400.0)]
        .map(|(name, x)| world.spawn_at("Rat", name, [x, 0.0], None).unwrap());
    for frame in 1..=8 {
        world.advance(Duration::from_millis(500));
        if matches!(frame, 1 | 6) {
            world.activate(hero, world.library().ability("Nova")?, None)?;
        }
        for request in world.pending() {
            let seen: Vec<ActorHandle> = vec![rats[0]];
            match request.kind {
                EventKind::TargetsWanted { task, .. } => world.answer_targets(task, seen)?,
                EventKind::AreaWanted { task, .. } => world.report_contacts(task, seen)?,
                _ => {}
            }
        }
    }
    Ok(world.recording().unwrap())
}

/// What each actor has lost, by its name.
fn replayed(edited: Option<String>) -> (Vec<(String, f64)>, Departures) {
    let playtest = Arc::new(Playtest::from_bytes(&recording().unwrap()).unwrap());
    let bundle = edited.map(|text| Bundle::from_ron(&text).unwrap());
    let Run { trace, departures, end, .. } =
        Simulation::of_playtest(bundle.as_ref(), &"Test".into(), playtest).unwrap().run(&traced());
    let trace = trace.unwrap();
    let mut lost: Vec<_> = trace.roster.members().iter().map(|member| (member.name.to_string(), 0.0)).collect();
    for event in &trace.events {
        if let Happening::Wrote { change, .. } = event.happening {
            lost[event.actor.position()].1 -= change;
        }
    }
    assert_eq!(end.seconds(), 4.0);
    (lost, departures)
}

fn losses(edited: String) -> Vec<f64> {
    replayed(Some(edited)).0[1..].iter().map(|(_, lost)| *lost).collect()
}

#[test]
fn a_replay_goes_by_the_games_answers() {
    let expected =
        [("Hero", 0.0), ("open", 30.0), ("Rat 1", 0.0), ("Rat 2", 0.0)].map(|(name, lost)| (name.to_owned(), lost));
    for edited in [None, Some(GAME.to_owned())] {
        assert_eq!(replayed(edited), (expected.to_vec(), Departures::default()));
    }
    // The wall still shelters the second rat.
    assert_eq!(losses(GAME.replace("-30", "-50")), [50.0, 0.0, 0.0]);
}

#[test]
fn the_stage_answers_what_the_game_was_never_asked() {
    assert_eq!(losses(GAME.replace("radius: 200", "radius: 500")), [30.0; 3]);
    // The first rat lives on, in an aura of which the game had no more to say. The second Nova is near it.
    assert_eq!(losses(GAME.replace("-30", "-5")), [5.0 + 5.0 + 3.0, 5.0, 0.0]);
}

#[test]
fn the_games_answers_do_not_hold_for_an_actor_that_an_edit_has_sent_another_way() {
    let walker = |speed: f64| GAME.replace(r#""Rat": ()"#, &format!(r#""Rat": (movement: (speed: {speed}))"#));
    let mut world = World::new(Arc::new(Library::from_ron(&walker(100.0)).unwrap()), 0);
    world.leave_areas_to_game(true);
    world.start_recording();
    let (_, rat) = (world.spawn("Hero", "hero"), world.spawn_at("Rat", "rat", [500.0, 0.0], None).unwrap());
    world.steer(rat, Some([-1.0, 0.0])).unwrap();
    for frame in 1..=60 {
        world.advance(Duration::from_millis(100));
        let EventKind::AreaWanted { task, .. } = world.pending()[0].kind else { panic!("the aura is the game's") };
        // The game has it in the aura from 3.5 s on.
        world.report_contacts(task, (frame >= 35).then_some(rat)).unwrap();
    }
    let playtest = Arc::new(Playtest::from_bytes(&world.recording().unwrap()).unwrap());
    let ticks = [100.0, 100.001, 0.0, 140.0].map(|speed| {
        let bundle = Bundle::from_ron(&walker(speed)).unwrap();
        let run = Simulation::of_playtest(Some(&bundle), &"Test".into(), playtest.clone()).unwrap().run(&traced());
        let is_tick = |event: &&Event| matches!(event.happening, Happening::Wrote { .. });
        (run.trace.unwrap().events.iter().filter(is_tick).count(), run.departures.answered_by_stage)
    });
    // At 140 it is within 150 and its radius from about 2.2 s to 4.9 s.
    assert_eq!(ticks, [(2, 0), (2, 0), (0, 1), (2, 1)]);
}

#[test]
fn a_replay_follows_renames_and_counts_the_calls_that_it_cannot_make() {
    let renamed = GAME.replace("Nova", "Blast").replace("Rat", "Mouse");
    let list = r#"renamed: [(kind: "ability", from: "Nova", to: "Blast"), (kind: "actor", from: "Rat", to: "Mouse")]"#;
    assert_eq!(losses(renamed.replace("renamed: []", list)), [30.0, 0.0, 0.0]);
    assert_eq!(replayed(Some(renamed.replace("renamed: []", list))).0[2].0, "Mouse 1");
    assert_eq!(replayed(Some(renamed)).1.skipped_calls, 3 + 2);
}

#[test]
fn a_damaged_recording_is_refused() -> Result<(), Error> {
    let bytes = recording()?;
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        assert!(Playtest::from_bytes(&damaged).is_err() && Playtest::from_bytes(&bytes[..place]).is_err());
    }
    Ok(())
}

#[test]
fn a_recording_tells_of_a_swap_and_ends_at_its_limit() -> Result<(), Error> {
    let mut world = World::new(Arc::new(Library::from_ron(GAME)?), 0);
    world.advance(Duration::from_secs(1));
    world.start_recording();
    world.advance(Duration::from_secs(2));
    world.swap_library(Arc::new(Library::from_ron(&GAME.replace("-30", "-5"))?));
    for _ in 0..7 {
        world.advance(Duration::from_secs(3600));
    }
    let Playtest { start, end, swapped_at, is_cut_short, .. } =
        Playtest::from_bytes(&world.recording().unwrap()).unwrap();
    assert_eq!(
        (start.seconds(), swapped_at.map(Time::seconds), end.seconds(), is_cut_short),
        (1.0, Some(3.0), 18_003.0, true)
    );
    Ok(())
}
