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
    let (mut actors, mut dice, mut events) = (Vec::new(), Dice(seed), Vec::new());
    for _ in 0..80 {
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
                _ = world.ability_text(actors[0], library.ability(name).unwrap());
            }
            _ = world.effect_text(library.effect("E0").unwrap(), actors[0], actors[0]);
            assert!(world.save() == save, "questions changed game {seed}");
            *world = World::restore(library, &save).unwrap();
            assert!(world.save() == save, "restoring changed game {seed}");
        });
        assert!(disturbed == play(&text, seed, |_, _| {}), "game {seed}");
    }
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
