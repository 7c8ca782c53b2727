//! What a game sees of live lengths, turns, links and buffers, and what a library swap makes of them.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::verify_indexes;
use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 2,
    attribute_sets: {"Stats": (attributes: {"Haste": (default: 1), "Might": (), "MaxHealth": ()})},
    effects: {
        "Hex": (duration: Seconds(8), modifiers: [(attribute: "Might", magnitude: "level")]),
        "Poison": (duration: Events(tag: "Turn", count: 3)),
        "Rest": (duration: Seconds(1)),
        "Gift": (duration: Infinite, modifiers: [(attribute: "Might", magnitude: 5)]),
        "Aura": (duration: Infinite, on_application: [ApplyEffect(effect: "Gift", linked: true, to: Source)]),
    },
    abilities: {
        "Bash": (cooldown: "Poison"),
        "Jab": (cooldown: "Rest", buffer: 0.5),
        "Swing": (start: ["play"], nodes: {"play": Montage(seconds: 2, rate: "live(self.Haste)")}),
        "Lend": (start: ["give"], nodes: {"give": Do(actions: [ApplyEffect(effect: "Gift", linked: true)], then: ["hold"]), "hold": Delay(seconds: 9)}),
    },
    actors: {"Hero": (
        grows: true, attributes: {"MaxHealth": "100 * level"},
        abilities: [(ability: "Bash"), (ability: "Jab", level: "2 * level"), (ability: "Swing"), (ability: "Lend")],
    )},
)"#;

const HEX: &str = "duration: Seconds(8),";

fn edited(old: &str, new: &str) -> Arc<Library> {
    assert!(GAME.contains(old));
    Library::from_ron(&GAME.replace(old, new)).unwrap().into()
}

fn start(library: Arc<Library>) -> Result<(World, ActorHandle), Error> {
    let mut world = World::new(library, 0);
    let hero = world.spawn("Hero", "hero")?;
    world.drain_events().for_each(drop);
    Ok((world, hero))
}

fn game() -> Result<(World, Arc<Library>, ActorHandle), Error> {
    let library = edited(HEX, HEX);
    let (world, hero) = start(library.clone())?;
    Ok((world, library, hero))
}

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

#[test]
fn turns_are_told_as_counts_and_never_as_time() -> Result<(), Error> {
    let (mut world, library, hero) = game()?;
    let bash = library.ability("Bash")?;
    world.activate(hero, bash, None)?;
    world.send_event(hero, library.tag("Turn")?, 0.0, None)?;
    world.advance(seconds(100.0));
    let entry = world.entries(hero)?.next().unwrap();
    assert_eq!((entry.events_left, entry.remaining, entry.duration), (Some(2), None, None));
    assert_eq!((world.cooldown_events(hero, bash)?, world.cooldown(hero, bash)?), (2, Duration::ZERO));
    Ok(())
}

#[test]
fn a_buffered_activation_tells_how_it_went() -> Result<(), Error> {
    let (mut world, library, hero) = game()?;
    let jab = library.ability("Jab")?;
    for wait in [0.2, 0.6, 2.0] {
        let obstacles = world.activate(hero, jab, None)?;
        assert_eq!(obstacles.contains(Obstacle::Cooldown), world.time() > Duration::ZERO);
        world.advance(seconds(wait));
    }
    let told = world.drain_events().filter_map(|event| match event.kind {
        EventKind::Activated { .. } => Some((event.time, true)),
        EventKind::Failed { .. } => Some((event.time, false)),
        _ => None,
    });
    assert_eq!(told.collect::<Vec<_>>(), [(seconds(0.0), true), (seconds(0.7), false), (seconds(1.0), true)]);
    Ok(())
}

#[test]
fn a_game_hears_of_each_new_rate_and_plays_its_own_montage_by_its_own_seconds() -> Result<(), Error> {
    for is_left_to_game in [false, true] {
        let (mut world, library, hero) = game()?;
        let (swing, haste) = (library.ability("Swing")?, library.attribute("Haste")?);
        world.leave_montages_to_game(is_left_to_game);
        for base in [0.0, 4.0] {
            world.set_base(hero, haste, base)?;
            world.activate(hero, swing, None)?;
            world.advance(seconds(0.4));
        }
        let rates = world.drain_events().filter_map(|event| match event.kind {
            EventKind::MontageStarted { task, rate, seconds: 2.0, .. } => Some((task, rate)),
            EventKind::MontageRateChanged { task, rate, .. } => Some((task, rate)),
            _ => None,
        });
        let [(task, 0.0), (_, 4.0)] = rates.collect::<Vec<_>>()[..] else { panic!() };
        world.advance(seconds(0.1));
        assert_eq!(world.is_active(hero, swing)?, is_left_to_game);
        if is_left_to_game {
            world.play_montage_to(task, 1.9)?;
            assert!(world.is_active(hero, swing)?);
            world.play_montage_to(task, 2.0)?;
            assert!(!world.is_active(hero, swing)?);
        }
    }
    Ok(())
}

#[test]
fn what_a_despawned_actor_linked_goes_with_it() -> Result<(), Error> {
    let (mut world, library, hero) = game()?;
    let (totem, might) = (world.spawn("Hero", "totem")?, library.attribute("Might")?);
    world.apply_effect(library.effect("Aura")?, hero, totem)?;
    world.activate(totem, library.ability("Lend")?, Some(hero))?;
    assert_eq!(world.value(hero, might)?, 10.0);
    world.despawn(totem)?;
    assert_eq!(world.value(hero, might)?, 0.0);
    Ok(())
}

#[test]
fn a_link_goes_when_another_library_cannot_keep_its_maker() -> Result<(), Error> {
    let (mut world, library, hero) = game()?;
    world.activate(hero, library.ability("Lend")?, None)?;
    let (other, might) = (edited(r#""hold""#, r#""keep""#), library.attribute("Might")?);
    assert_eq!(World::restore(edited(HEX, ""), &world.save())?.value(hero, might)?, 5.0);
    assert_eq!(World::restore(other.clone(), &world.save())?.value(hero, might)?, 0.0);
    world.swap_library(other);
    assert_eq!(world.value(hero, might)?, 0.0);
    Ok(())
}

#[test]
fn a_restored_actor_still_grows() -> Result<(), Error> {
    let (world, library, hero) = game()?;
    let mut world = World::restore(library.clone(), &world.save())?;
    world.set_level(hero, 3.0)?;
    assert_eq!(world.value(hero, library.attribute("MaxHealth")?)?, 300.0);
    assert_eq!(world.abilities(hero)?.nth(1), Some((library.ability("Jab")?, 6.0)));
    Ok(())
}

/// Hexes of levels 1 and 2, at 0 and 2 s. The swap is at 4 s.
fn swapped(before: &str, after: &str) -> Result<(World, ActorHandle), Error> {
    let (mut world, hero) = start(edited(HEX, before))?;
    for level in [1.0, 2.0] {
        world.apply_effect(Application::new(world.library().effect("Hex")?).level(level), hero, hero)?;
        world.advance(seconds(2.0));
    }
    world.swap_library(edited(HEX, after));
    verify_indexes(&world);
    Ok((world, hero))
}

fn left(world: &World, hero: ActorHandle) -> Vec<(Option<f64>, Option<u32>)> {
    world
        .entries(hero)
        .unwrap()
        .map(|entry| (entry.remaining.map(|left| left.as_secs_f64()), entry.events_left))
        .collect()
}

#[test]
fn an_end_starts_again_only_where_its_unit_changes() -> Result<(), Error> {
    const TURNS: &str = r#"duration: Events(tag: "Turn", count: 5),"#;
    for (before, after, expected) in [
        (HEX, TURNS, [(None, Some(5)); 2]),
        (TURNS, HEX, [(Some(8.0), None); 2]),
        (TURNS, "duration: Infinite,", [(None, None); 2]),
        (TURNS, r#"duration: Events(tag: "Round", count: 1),"#, [(None, Some(5)); 2]),
        (HEX, r#"duration: Seconds("live(100 / target.Haste)"),"#, [(Some(4.0), None), (Some(6.0), None)]),
    ] {
        let (world, hero) = swapped(before, after)?;
        assert_eq!(left(&world, hero), expected, "{before} to {after}");
    }
    Ok(())
}

#[test]
fn a_duration_that_has_become_live_follows_from_then_on() -> Result<(), Error> {
    let (mut world, hero) = swapped(HEX, r#"duration: Seconds("live(100 / target.Haste)"),"#)?;
    world.set_base(hero, world.library().attribute("Haste")?, 2.0)?;
    assert_eq!(left(&world, hero), [(Some(2.0), None), (Some(3.0), None)]);
    Ok(())
}

#[test]
fn stacks_that_lose_their_own_ends_keep_the_last() -> Result<(), Error> {
    let [separate, together] = ["Separate", "Keep"].map(|policy| format!("{HEX} stacking: (duration: {policy}),"));
    for (before, after, stacks) in
        [(&separate, &together, 2), (&separate, &format!("{separate} "), 1), (&together, &separate, 0)]
    {
        let (mut world, hero) = swapped(before, after)?;
        world.advance(seconds(5.0));
        assert_eq!(world.entries(hero)?.map(|entry| entry.stacks).sum::<u32>(), stacks, "{before} to {after}");
    }
    Ok(())
}

#[test]
fn entries_take_on_a_new_group_or_condition_at_once() -> Result<(), Error> {
    let grouped = format!(r#"{HEX} exclusive: (group: "Hex", strength: "level"),"#);
    for (before, after, might) in [
        (HEX, &*grouped, 2.0),
        (&grouped, HEX, 3.0),
        (&grouped, &grouped.replace(r#""level""#, r#""-level""#), 1.0),
        (HEX, &format!(r#"{HEX} while: "level < 2","#), 1.0),
        (HEX, &format!(r#"{HEX} until: "level < 2","#), 2.0),
    ] {
        let (world, hero) = swapped(before, after)?;
        assert_eq!(world.value(hero, world.library().attribute("Might")?)?, might, "{before} to {after}");
    }
    Ok(())
}
