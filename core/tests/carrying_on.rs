//! A world carries on the same through frames, clones and saves, and sensibly with a new library.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::Bundle;
use gasworks_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::api::{GAME, Game};

fn edited(edits: &[(&str, &str)]) -> Arc<Library> {
    let text = edits.iter().fold(GAME.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    Library::from_ron(&text).unwrap().into()
}

/// These give every kind of thing another index.
const PRELUDES: [(&str, &str); 4] = [
    (r#"(tags: {"#, r#"(tags: {"A.First": "", "#),
    (r#"{"Vitals""#, r#"{"Soul": (attributes: {"Faith": (max: "2 * self.Power", starts_full: true)}), "Vitals""#),
    (
        "effects: {",
        r#"effects: {"Aaa": (modifiers: [(attribute: "Speed", magnitude: 1), (attribute: "Faith", magnitude: 1)]), "#,
    ),
    ("abilities: {", r#"abilities: {"Aaa": (), "#),
];

#[test]
fn a_new_library_changes_what_is_running() -> Result<(), Error> {
    let mut game = Game::new();
    let (hero, dummy) = (game.hero, game.dummy);
    let (burn, might) = (game.apply("Burn", dummy).entry().unwrap(), game.apply("Might", hero).entry().unwrap());
    game.apply("Ward", dummy);
    game.world.send_event(dummy, game.tag("Event.Hit"), 20.0, None)?;
    game.world.activate(hero, game.ability("Bolt"), None)?;
    game.wait(0.5);
    let edits = [
        (r#""Power", magnitude: 10"#, r#""Power", magnitude: 5"#),
        ("State.Burning", "State.Scorched"),
        (r#"{"left": 25}"#, r#"{"new": 1, "left": 99}"#),
        ("magnitude: -7", "magnitude: -3"),
    ];
    game.world.swap_library(edited(&[PRELUDES, edits].concat()));
    assert_eq!(
        (game.value(hero, "Power"), game.value(hero, "Faith"), game.has(dummy, "State.Scorched")),
        (15.0, 30.0, true)
    );
    assert_eq!(game.world.entry(burn)?.remaining, Some(Duration::from_millis(3500)));
    assert_eq!(game.world.send_event(dummy, game.tag("Event.Hit"), 20.0, None)?, 15.0);
    game.wait(0.5);
    assert_eq!(game.value(dummy, "Health"), 90.0 - 15.0 - 3.0);
    game.world.remove_entry(might)?;
    assert_eq!((game.value(hero, "Power"), game.value(hero, "Faith")), (10.0, 20.0));
    Ok(())
}

#[test]
fn what_a_new_library_cannot_carry_on_ends_and_a_passive_starts_again() -> Result<(), Error> {
    let mut game = Game::new();
    let (hero, dummy, burn) = (game.hero, game.dummy, game.library.effect("Burn")?);
    game.apply("Burn", dummy);
    game.world.grant_ability(dummy, game.ability("Aura"), 1.0, None)?;
    game.world.activate(hero, game.ability("Bolt"), None)?;
    let (save, library) = (
        game.world.save(),
        edited(&[(r#""Burn""#, r#""Sear""#), (r#""cast""#, r#""wind_up""#), (r#""gain""#, r#""more""#)]),
    );
    game.events();
    game.world.swap_library(library.clone());
    let events = game.events();
    assert!(events.iter().any(|event| matches!(event, EventKind::Cue { moment: CueMoment::Removed, .. })));
    assert!(events.iter().any(|event| matches!(event, EventKind::Ended { was_cancelled: true, .. })));
    for world in [game.world.clone(), World::restore(library, &save)?] {
        game.world = world;
        game.wait(2.0);
        assert_eq!((game.has(hero, "State"), game.has(dummy, "State")), (false, false));
        assert_eq!((game.value(dummy, "Health"), game.value(dummy, "Mana")), (90.0, 34.0));
        assert!(matches!(game.world.apply_effect(burn, hero, dummy), Err(Error::NotInLibrary { .. })));
    }
    Ok(())
}

#[test]
fn a_save_names_teams_and_templates_whatever_their_letter_case() -> Result<(), Error> {
    let saved = |team| {
        let mut world = World::new(Library::from_ron(r#"(format: 1, actors: {"Paladin": ()})"#)?.into(), 0);
        let hero = world.spawn("Paladin", "hero")?;
        world.set_team(hero, Some(team))?;
        Ok::<_, Error>(world.save())
    };
    assert_eq!(saved("Wardens")?, saved("WARDENS")?);
    let text = String::from_utf8_lossy(&saved("Wardens")?).into_owned();
    assert!(text.contains("wardens") && text.contains("paladin"), "{text}");
    Ok(())
}

#[test]
fn a_name_whose_lower_case_composes_with_its_accent_survives_a_save() -> Result<(), Error> {
    let name = "H\u{331}aifa";
    let library = Library::from_ron(&format!(r#"(format: 1, actors: {{"{name}": ()}})"#))?;
    let mut world = World::new(library.into(), 0);
    let hero = world.spawn(name, "hero")?;
    world.set_team(hero, Some(name))?;
    let mut restored = World::restore(world.library().clone(), &world.save())?;
    assert_eq!(restored.save(), world.save());
    restored.set_team(hero, Some(name))?;
    assert_eq!(restored.save(), world.save());
    Ok(())
}

#[test]
fn a_save_from_a_newer_version_is_refused_as_that() {
    let game = Game::new();
    let mut save = game.world.save();
    save["Gasworks".len()] += 1;
    let message = World::restore(game.library.clone(), &save).err().unwrap().to_string();
    assert!(message.contains("made by a newer version"), "{message}");
}

#[test]
fn a_damaged_save_is_refused() {
    let game = Game::new();
    let save = game.world.save();
    for place in (0..save.len()).step_by(3) {
        let mut flipped = save.clone();
        flipped[place] ^= 0x10;
        for bytes in [&flipped[..], &save[..place]] {
            assert!(matches!(World::restore(game.library.clone(), bytes), Err(Error::BadSave { .. })));
        }
    }
}

/// Makes one call, chosen by three numbers. Errors are for handles that have gone, and change nothing.
fn act(world: &mut World, actors: &mut Vec<ActorHandle>, (verb, one, other): (u8, usize, usize)) -> Result<(), Error> {
    let (library, actor, target) = (world.library().clone(), actors[one % actors.len()], actors[other % actors.len()]);
    let effect = library.effect(["Burn", "Might", "Inspire", "Ward", "Gamble", "Haste"][(one + other) % 6])?;
    let ability = library.ability(["Bolt", "Nova", "Swing", "Aura"][other % 4])?;
    match verb {
        0..=2 => _ = world.apply_effect(effect, actor, target)?,
        3 | 4 => _ = world.activate(actor, ability, Some(target))?,
        5 => _ = world.remove_effect(actor, effect)?,
        6 => world.grant_ability(actor, ability, 2.0, None)?,
        7 => _ = world.send_event(actor, library.tag("Event.Hit")?, 9.0, Some(target))?,
        8 => world.despawn(actor)?,
        _ => actors.push(world.spawn("Hero", &format!("hero {one}"))?),
    }
    Ok(())
}

type Script = [((u8, usize, usize), u32)];

/// `advance` is given each pause between calls.
fn play(script: &Script, mut advance: impl FnMut(&mut World, &[ActorHandle], Duration) -> Vec<Event>) -> Vec<Event> {
    let Game { mut world, hero, dummy, .. } = Game::new();
    let (mut actors, mut events) = (vec![hero, dummy], Vec::new());
    for &(call, milliseconds) in script {
        _ = act(&mut world, &mut actors, call);
        events.extend(world.drain_events());
        events.extend(advance(&mut world, &actors, Duration::from_millis(milliseconds.into())));
    }
    assert!(!events.is_empty());
    events
}

fn plainly(world: &mut World, _: &[ActorHandle], time: Duration) -> Vec<Event> {
    world.advance(time);
    world.drain_events().collect()
}

fn scripts() -> impl Strategy<Value = Vec<((u8, usize, usize), u32)>> {
    prop::collection::vec(((0..10_u8, 0..60_usize, 0..60_usize), 0..900_u32), 20..50)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn frames_questions_clones_and_saves_change_nothing(script in scripts(), hertz in prop::sample::select(vec![30, 144, 997])) {
        let busily = |world: &mut World, actors: &[ActorHandle], mut time: Duration| {
            let library = world.library().clone();
            *world = World::restore(library.clone(), &world.clone().save()).unwrap();
            for (&actor, ability) in actors.iter().zip(["Bolt", "Nova", "Swing"]) {
                _ = world.obstacles(actor, library.ability(ability).unwrap(), None);
                _ = world.effect_text(library.effect("Gamble").unwrap(), actor, actor);
            }
            while !time.is_zero() {
                let frame = time.min(Duration::from_secs(1) / hertz);
                world.advance(frame);
                time -= frame;
            }
            world.drain_events().collect()
        };
        prop_assert_eq!(play(&script, plainly), play(&script, busily));
    }

    #[test]
    fn swapping_in_the_same_assets_changes_nothing(script in scripts()) {
        let libraries = [edited(&[PRELUDES[0], PRELUDES[3], ("effects: {", r#"effects: {"Aaa": (), "#)]), Library::from_json(&Bundle::from_ron(GAME).unwrap().to_json()).unwrap().into()];
        let mut turns = libraries.iter().cycle();
        let swapping = |world: &mut World, actors: &[ActorHandle], time| {
            world.swap_library(turns.next().unwrap().clone());
            plainly(world, actors, time)
        };
        // Magnitudes are evaluated again, so a set-by-caller value that is missing is missed again.
        let [plain, swapped] = [play(&script, plainly), play(&script, swapping)].map(|mut events| {
            events.retain(|event| !matches!(event.kind, EventKind::Fault { .. }));
            events
        });
        prop_assert_eq!(plain, swapped);
    }

    #[test]
    fn a_world_can_go_to_an_empty_library_and_back(script in scripts()) {
        let bare = Arc::new(Library::from_ron(r#"Bundle(format: 1, attribute_sets: {"Few": (attributes: {"Speed": ()})})"#).unwrap());
        play(&script, |world, actors, time| {
            let (full, mut restored) = (world.library().clone(), World::restore(bare.clone(), &world.save()).unwrap());
            let mut swapped = world.clone();
            swapped.swap_library(bare.clone());
            for world in [&mut restored, &mut swapped] {
                world.swap_library(full.clone());
                world.advance(Duration::from_secs(20));
                for &actor in actors.iter().filter(|&&actor| world.contains(actor)) {
                    assert_eq!(world.entries(actor).unwrap().count() + world.tags(actor).unwrap().count(), 0);
                    assert_eq!(world.value(actor, full.attribute("Speed").unwrap()), Ok(5.0));
                }
            }
            plainly(world, actors, time)
        });
    }
}
