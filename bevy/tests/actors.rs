//! The component.

use std::sync::Arc;

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::{self as core, CueMoment};
use gasworks_bevy::*;

use crate::game::*;

#[test]
fn an_actor_goes_with_its_entity_or_its_component() {
    let mut game = Game::new();
    let entities @ [despawned, stripped, replaced, kept] = ["Dummy"; 4].map(|template| game.spawn(template));
    let actors = entities.map(|entity| game.simulation().actor(entity).unwrap());
    game.run(|commands| {
        commands.entity(despawned).despawn();
        commands.entity(stripped).remove::<Actor>();
        commands.entity(replaced).insert(Actor::new("Hero").level(4.0));
    });
    let simulation = game.simulation();
    assert_eq!(actors.map(|actor| simulation.contains(actor)), [false, false, false, true]);
    assert_eq!(actors.map(|actor| simulation.entity(actor)), [None, None, None, Some(kept)]);
    assert_eq!(simulation.level(simulation.actor(replaced).unwrap()), Ok(4.0));
    assert_eq!(game.failures(), []);
}

#[test]
fn the_cues_of_a_despawned_entity_stop() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.tell(dummy, |it| it.apply_effect("Burn", hero));
    game.run(|commands| [hero, dummy].map(|entity| commands.entity(entity).despawn()));
    let cues: Vec<_> = game.heard::<ActorCue>().iter().map(|cue| (cue.entity, cue.moment, cue.source)).collect();
    assert_eq!(cues.first(), Some(&(dummy, CueMoment::Active, Some(hero))));
    assert_eq!(cues.last(), Some(&(dummy, CueMoment::Removed, None)));
}

#[test]
fn an_actor_that_cannot_spawn_says_why_once() {
    let mut game = Game::new();
    let ghost = game.spawn("Ghost");
    game.run(|commands| commands.entity(ghost).despawn());
    assert_eq!(game.failures(), [(ghost, "spawn", "there is no actor `Ghost`".into())]);
}

#[test]
fn actors_roll_apart_and_a_named_one_rolls_as_in_the_core() -> Result {
    let mut game = Game::new();
    let named = game.run(|commands| commands.spawn(Actor::new("Dummy").named("Ada")).id());
    let luck = [named, game.spawn("Dummy"), game.spawn("Dummy")].map(|entity| {
        game.tell(entity, |it| it.apply_effect("Roll", entity));
        game.value(entity, "Luck")
    });
    assert_ne!(luck[1], luck[2]);

    let library = Arc::new(core::Library::from_ron(BUNDLE)?);
    let mut world = core::World::new(library.clone(), SEED);
    let ada = world.spawn("Dummy", "Ada")?;
    world.apply_effect(library.effect("Roll")?, ada, ada)?;
    assert_eq!(luck[0], world.value(ada, library.attribute("Luck")?)?);
    Ok(())
}

#[test]
fn a_restored_actor_takes_a_new_entity_and_outlives_its_old_one() -> Result {
    let mut game = Game::new();
    let old = game.spawn("Dummy");
    game.tell(old, |it| it.apply_effect("Burn", old));
    let (save, actor) = (game.simulation().save(), game.simulation().actor(old)?);
    let later = game.spawn("Dummy");
    let unsaved = game.simulation().actor(later)?;
    game.wait(3);
    assert!(game.simulation_mut().restore(&save[1..]).is_err() && game.health(old) == 60.0);
    assert!(Game::without_file("game.bundle.ron").simulation_mut().restore(&save).is_err());

    game.simulation_mut().restore(&save)?;
    let [new, stale] = game.run(|commands| {
        commands.entity(old).despawn();
        [actor, unsaved].map(|actor| commands.spawn(Actor::existing(actor)).id())
    });
    game.wait(1);
    assert_eq!(game.health(new), 80.0);
    assert_eq!(game.failures(), [(stale, "spawn", "the actor is no longer there".into())]);
    Ok(())
}

#[test]
fn a_summon_takes_an_entity_which_hears_of_its_end() -> Result {
    let mut game = Game::new();
    let call = r#""Call": (executions: [Spawn(actor: "Dummy", seconds: 2)]), "Hit": ("#;
    game.write(BUNDLE.replace(r#""Hit": ("#, call))?;
    let hero = game.spawn("Hero");
    game.tell(hero, |it| it.apply_effect("Call", hero));
    let summon = game.heard::<ActorEvent>().into_iter().find_map(|event| match event.kind {
        core::EventKind::Spawned { summon, .. } if event.entity == hero => Some(summon),
        _ => None,
    });
    let pet = game.run(|commands| commands.spawn(Actor::existing(summon.unwrap())).id());
    assert_eq!(game.health(pet), 100.0);
    game.wait(2);
    assert!(
        game.heard::<ActorEvent>().iter().any(|event| event.entity == pet && event.kind == core::EventKind::Despawned)
    );
    game.run(|commands| commands.entity(pet).despawn());
    assert_eq!(game.failures(), []);
    Ok(())
}

#[test]
fn an_actor_can_move_to_another_entity() -> Result {
    let mut game = Game::new();
    let old = game.spawn("Dummy");
    let actor = game.simulation().actor(old)?;
    let new = game.run(|commands| commands.spawn(Actor::existing(actor)).id());
    game.run(|commands| commands.entity(old).despawn());
    assert_eq!((game.simulation().entity(actor), game.health(new)), (Some(new), 100.0));
    Ok(())
}

#[test]
fn without_the_plugin_an_actor_is_logged() {
    // Sets the logger.
    Game::new();
    World::new().spawn(Actor::new("Dummy")).despawn();
    assert!(was_logged("needs the GasworksPlugin"));
}
