//! Thousands of timers keep the order of rule T2.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

use super::bundle_text;

const ACTORS: u64 = 450;
/// In milliseconds, as are all times here.
const END: u64 = 2000;
const DELAY: u64 = 500;

/// A level is a period. The echo's delay rounds to nothing, so it is set for the running instant.
const FIELDS: &str = r#"
    effects: {
        "Poison": (
            duration: Seconds(2), period: (seconds: "level / 1000", execute_on_application: false),
            executions: [ApplyEffect(effect: "Late", delay: 0.5)],
            on_expiry: (routine: [ApplyEffect(effect: "Echo", delay: 0.0000001)]),
        ),
        "Late": (),
        "Echo": (),
    },
    actors: {"Victim": ()}"#;

/// In their order within an instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum What {
    Tick,
    Expiry,
    Late,
    Echo,
}

type Log = Vec<(u64, What, ActorHandle)>;

/// Most share instants, in another order than they were set for them, and some have their own.
fn period(actor: u64) -> u64 {
    match actor % 10 {
        0 | 5 => 250,
        1 => 300 + actor,
        _ => 500,
    }
}

/// The world, and all that should happen in it. It starts with 900 timers, some of them stale.
fn crowd() -> Result<(World, Log), Error> {
    let library = Arc::new(Library::from_ron(&bundle_text(FIELDS))?);
    let (mut world, mut expected) = (World::new(library.clone(), 0), Log::new());
    for number in 0..ACTORS {
        let (actor, period) = (world.spawn("Victim", &number.to_string())?, period(number));
        let poison = Application::new(library.effect("Poison")?).level(period as f64);
        let entry = world.apply_effect(poison, actor, actor)?.entry().unwrap();
        if number % 7 == 0 {
            world.remove_entry(entry)?;
            continue;
        }
        for at in (period..=END).step_by(period as usize) {
            expected.extend([(at, What::Tick, actor), (at + DELAY, What::Late, actor)]);
        }
        expected.extend([(END, What::Expiry, actor), (END, What::Echo, actor)]);
    }
    world.drain_events().count();
    expected.sort();
    Ok((world, expected))
}

fn play(mut world: World, frame: u64, between_frames: impl Fn(&World) -> World) -> Log {
    let [poison, late] = ["Poison", "Late"].map(|name| world.library().effect(name).unwrap());
    let mut log = Log::new();
    while world.time() < Duration::from_millis(END + DELAY) {
        world = between_frames(&world);
        world.advance(Duration::from_millis(frame));
        for event in world.drain_events() {
            let what = match event.kind {
                EventKind::Executed { effect, .. } if effect == poison => What::Tick,
                EventKind::Removed { .. } => What::Expiry,
                EventKind::Applied { effect, .. } if effect == late => What::Late,
                EventKind::Applied { .. } => What::Echo,
                _ => continue,
            };
            log.push((event.time.as_millis() as u64, what, event.actor));
        }
    }
    log
}

fn restored(world: &World) -> World {
    World::restore(world.library().clone(), &world.save()).unwrap()
}

#[test]
fn a_crowds_timers_go_off_in_order_through_frames_clones_and_saves() -> Result<(), Error> {
    let (world, expected) = crowd()?;
    for frame in [END + DELAY, 250, 70] {
        for between_frames in [World::clone, restored] {
            let log = play(world.clone(), frame, between_frames);
            let difference = log.iter().zip(&expected).find(|(actual, expected)| actual != expected);
            assert_eq!((difference, log.len()), (None, expected.len()), "in frames of {frame} ms");
        }
    }
    Ok(())
}

#[test]
fn a_restored_crowd_comes_to_the_same_save() -> Result<(), Error> {
    let (mut world, _) = crowd()?;
    for _ in 0..4 {
        let mut other = restored(&world);
        [&mut world, &mut other].into_iter().for_each(|world| world.advance(Duration::from_millis(600)));
        assert!(world.save() == other.save());
    }
    Ok(())
}

#[test]
fn timers_that_refreshing_leaves_behind_are_swept_and_no_others() {
    let fields = r#"
        effects: {
            "Ward": (duration: Seconds(10), stacking: (limit: 1)),
            "Mend": (duration: Seconds(12), period: (seconds: 1), modifiers: [(attribute: "Score", magnitude: 1)]),
        },
        scenarios: {"Fight": (
            duration: 20,
            actors: {"hero": (effects: ["Mend"])},
            script: [(every: 0.001, times: 5001, do: [ApplyEffect(effect: "Ward")])],
            expect: [
                (at: 14.999, that: "stacks_of(hero, Ward)", is: 1),
                (at: 15, that: "stacks_of(hero, Ward)", is: 0),
                (that: "hero.Score", is: 13),
            ],
        )}"#;
    super::check(&super::bundle(fields), &Default::default());
}
