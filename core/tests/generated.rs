//! What holds for any game. The games and the calls are made up from seeds, so every run tries the same.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::*;
use gasworks_core::{ActorHandle, Library, World};

use super::random_calls::make_a_call;
use super::random_game::{Dice, random_game};
use super::{bundle_text, simulation, traced};

/// Those whose fight is no runaway, which is too slow to play many times.
fn games(count: u64) -> impl Iterator<Item = (u64, String, Simulation)> {
    // In 2447, a change that is no step wakes a buffered attempt. In 6529, an actor starves again after its defeat.
    (0..count).chain([2447, 6529]).filter_map(|seed| {
        let text = random_game(seed);
        let fight = simulation(&Bundle::from_ron(&text).unwrap()).unwrap();
        let ending = fight.run(&RunOptions { max_work: 10_000, ..RunOptions::default() }).ending;
        (ending != Ending::Limit).then_some((seed, text, fight))
    })
}

/// `between` is run after each call. Returns the events, and the last save.
fn play(
    text: &str,
    seed: u64,
    mut between: impl FnMut(&mut World, &[ActorHandle]),
) -> (Vec<gasworks_core::Event>, Vec<u8>) {
    let mut world = World::new(Arc::new(Library::from_ron(text).unwrap()), seed);
    // Low enough that some games reach it.
    world.limit_work(Some(20));
    let (mut actors, mut dice, mut events) = (Vec::new(), Dice(seed), Vec::new());
    for _ in 0..120 {
        _ = make_a_call(&mut world, &mut actors, &mut dice);
        events.extend(world.drain_events());
        between(&mut world, &actors);
    }
    (events, world.save())
}

#[test]
fn each_index_equals_a_rebuilt_one_after_every_call_and_every_swap() {
    for (seed, text, _) in games(120) {
        let (other, mut calls) = (Arc::new(Library::from_ron(&random_game(seed + 1 + seed / 2 % 2)).unwrap()), 0);
        play(&text, seed, |world, _| {
            verify_indexes(world);
            calls += 1;
            if calls % 40 == 0 {
                let mut swapped = world.clone();
                swapped.swap_library(other.clone());
                verify_indexes(&swapped);
                verify_indexes(&World::restore(other.clone(), &world.save()).unwrap());
            }
        });
    }
}

#[test]
fn a_world_that_is_questioned_and_restored_after_every_call_comes_to_the_same_events_and_bytes() {
    for (seed, text, _) in games(120) {
        let disturbed = play(&text, seed, |world, actors| {
            let (library, save) = (world.library().clone(), world.save());
            for name in ["A0", "A1", "A2"] {
                _ = world.obstacles(actors[0], library.ability(name).unwrap(), None);
                _ = world.ability_status(actors[0], library.ability(name).unwrap(), None);
                _ = world.ability_text(actors[0], library.ability(name).unwrap());
            }
            _ = world.effect_text(library.effect("E0").unwrap(), actors[0], actors[0]);
            _ = world.buffs(actors[0]);
            assert!(world.save() == save, "questions changed game {seed}");
            let (checksum, pending) = (world.checksum(), world.pending());
            *world = World::restore(library, &save).unwrap();
            assert!(world.checksum() == checksum && world.drain_events().eq(pending), "game {seed}");
            assert!(world.save() == save, "restoring changed game {seed}");
        });
        assert!(disturbed == play(&text, seed, |_, _| {}), "game {seed}");
    }
}

#[test]
fn a_world_that_goes_astray_and_is_rolled_back_after_every_call_comes_to_the_same_events_and_bytes() {
    for (seed, text, _) in games(120) {
        let (mut dice, other) = (Dice(!seed), Arc::new(Library::from_ron(&random_game(seed + 1)).unwrap()));
        let disturbed = play(&text, seed, |world, actors| {
            let (snapshot, mut actors) = (world.snapshot(), actors.to_vec());
            for _ in 0..2 {
                _ = make_a_call(world, &mut actors, &mut dice);
            }
            if dice.below(50) == 0 {
                world.swap_library(other.clone());
            }
            world.roll_back(&snapshot);
            verify_indexes(world);
        });
        assert!(disturbed == play(&text, seed, |_, _| {}), "game {seed}");
    }
}

#[test]
fn a_recording_replays_to_the_same_writes_wherever_it_began() {
    let mut count = 0;
    for (seed, text, _) in games(120) {
        let (mut calls, mut writes, mut last) = (0, Vec::new(), None);
        let (events, _) = play(&text, seed, |world, _| {
            calls += 1;
            if calls == 1 + seed % 3 * 20 {
                world.start_recording();
                last = Some(world.clone());
            } else if calls == 120 {
                last = Some(world.clone());
            }
        });
        let playtest = Arc::new(Playtest::from_bytes(&last.unwrap().recording().unwrap()).unwrap());
        let simulation = Arc::new(Simulation::of_playtest(None, &"Test".into(), playtest.clone()).unwrap());
        let run = simulation.run(&traced());
        for event in run.trace.unwrap().events {
            if let Happening::Wrote { change, .. } = event.happening {
                writes.push((Duration::from_micros((event.time.seconds() * 1e6).round() as u64), change));
            }
        }
        let change = |event: &gasworks_core::Event| match event.kind {
            gasworks_core::EventKind::Wrote { change, .. } => Some((event.time, change)),
            _ => None,
        };
        let played: Vec<_> = events.iter().filter_map(change).collect();
        let missed = played[..played.len().saturating_sub(writes.len())].last();
        assert!(played.ends_with(&writes) && run.departures == Departures::default(), "game {seed}");
        assert!(missed.is_none_or(|(time, _)| time.as_secs_f64() <= playtest.start.seconds() + 1e-9), "game {seed}");
        count += writes.len();

        let mut playthrough = Playthrough::default();
        for share in [0.3, 1.0] {
            let time = Time::from_seconds(playtest.start.seconds() * (1.0 - share) + playtest.end.seconds() * share);
            let moment = simulation.moment(&traced(), Pause::At(time));
            assert!(playthrough.moment(&simulation, &traced(), time) == Some(moment), "game {seed}");
        }
        let edited = Bundle::from_ron(&random_game(seed + 4)).unwrap();
        Simulation::of_playtest(Some(&edited), &"Test".into(), playtest)
            .unwrap()
            .run(&RunOptions { max_work: 20_000, ..traced() });
    }
    assert!(count > 1000, "{count}");
}

#[test]
fn the_checksum_changes_with_nearly_every_call_that_changes_a_save_and_a_forecast_changes_neither() {
    let (mut changes, mut noticed) = (0, 0);
    for (seed, text, _) in games(30) {
        let mut last = (Vec::new(), 0);
        play(&text, seed, |world, actors| {
            let now = (world.save(), world.checksum());
            (changes, noticed) = (changes + usize::from(now.0 != last.0), noticed + usize::from(now.1 != last.1));
            if changes % 16 == 0 {
                let (ability, target) = (world.library().ability("A0").unwrap(), actors[actors.len() - 1]);
                _ = world.forecast_ability(actors[0], ability, target, Duration::from_secs(1));
            }
            assert!(world.save() == now.0 && (now.0 != last.0 || now.1 == last.1));
            last = now;
        });
    }
    // The rest are settings, such as what is left to the game.
    assert!(noticed * 10 > changes * 9, "{noticed} of {changes}");
}

/// A restore wakes every rule and swing that slept, so one before each short frame leaves nothing to sleep through.
#[test]
fn a_fight_is_the_same_untraced_in_a_used_world_and_with_nothing_asleep() {
    let mut count = 0;
    for (seed, _, fight) in games(160) {
        let whole = fight.run(&traced());
        let restless =
            fight.run_in_frames(&traced(), || Frame { length: Duration::from_millis(33), follows_a_save: true });
        assert!(restless == whole, "fight {seed}");
        assert_eq!(fight.run(&RunOptions::default()), Run { trace: None, ..whole }, "fight {seed}");
        count += 1;
    }
    assert!(count > 110, "{count}");
}

#[test]
fn a_failed_attempt_that_changes_the_charges_leaves_no_value_unsettled() -> Result<(), gasworks_core::Error> {
    let fields = r#"
        attribute_sets: {"Stats": (attributes: {"Armor": (default: 5)})},
        effects: {
            "Stance": (duration: Infinite, modifiers: [(attribute: "Armor", magnitude: "is_active(target, Blink)")]),
            "Recharge": (duration: Seconds(1)),
        },
        abilities: {"Blink": (cooldown: "Recharge", charges: "1 + time", condition: "time > 9")},
        actors: {"Rogue": (effects: ["Stance"], abilities: [(ability: "Blink")])}"#;
    let library = Arc::new(Library::from_ron(&bundle_text(fields))?);
    let (mut world, blink) = (World::new(library.clone(), 0), library.ability("Blink")?);
    let rogue = world.spawn("Rogue", "rogue")?;
    world.advance(Duration::from_secs(2));
    // The attempt fails, but first finds that it has more charges.
    _ = world.activate(rogue, blink, None)?;
    verify_indexes(&world);
    Ok(())
}
