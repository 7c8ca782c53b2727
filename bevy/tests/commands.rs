//! Commands, and the messages that come of them.

use gasworks_bevy::gasworks_core::{EventKind, Obstacle};
use gasworks_bevy::*;

use crate::game::*;

#[test]
fn an_effect_is_applied_and_removed() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.tell(dummy, |it| it.apply_effect("burn", hero));
    game.wait(1);
    game.tell(dummy, |it| it.remove_effect("Burn"));
    game.wait(2);
    assert_eq!((game.health(hero), game.health(dummy)), (100.0, 80.0));
    let sources: Vec<_> = (game.heard::<ActorEvent>().into_iter())
        .filter_map(|event| match event.kind {
            EventKind::Applied { source, .. } => Some((event.entity, game.simulation().entity(source))),
            _ => None,
        })
        .collect();
    assert_eq!(sources, [(dummy, Some(hero))]);
}

#[test]
fn an_entity_takes_commands_as_it_spawns() {
    let mut game = Game::new();
    let dummy = game.run(|commands| {
        let dummy = commands.spawn(Actor::new("Dummy")).id();
        commands.spawn(Actor::new("Hero")).set_target(Some(dummy)).press("Input.Fire").release("Input.Fire");
        dummy
    });
    assert_eq!(game.health(dummy), 93.0);
}

#[test]
fn an_ability_is_activated_and_cancelled() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.tell(hero, |it| it.activate("Cast", Some(dummy)).cancel("Cast"));
    game.wait(1);
    assert_eq!(game.health(dummy), 100.0);
    game.tell(hero, |it| it.activate("Cast", Some(dummy)));
    game.wait(1);
    assert_eq!(game.health(dummy), 93.0);

    game.tell(dummy, |it| it.activate("Bow", None));
    let last = game.heard::<ActorEvent>().pop().unwrap();
    assert!(matches!(last.kind, EventKind::Failed { obstacles, .. } if obstacles.contains(Obstacle::NotGranted)));
    assert_eq!((last.entity, game.failures()), (dummy, vec![]));
}

#[test]
fn an_event_carries_its_value_and_the_other_entity() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.tell(hero, |it| it.send_event("Event.Parry", 12.0, Some(dummy)));
    assert_eq!((game.health(hero), game.health(dummy)), (100.0, 88.0));
}

#[test]
fn any_other_call_is_made_by_a_command_or_directly() {
    let mut game = Game::new();
    let (dummy, health) = (game.spawn("Dummy"), game.simulation().library().attribute("Health").unwrap());
    game.tell(dummy, |it| it.with_actor(move |simulation, actor| Ok(simulation.set_base(actor, health, 50.0)?)));
    assert_eq!(game.health(dummy), 50.0);

    let actor = game.simulation().actor(dummy).unwrap();
    game.simulation_mut().set_base(actor, health, 20.0).unwrap();
    game.app.update();
    let last = game.heard::<ActorEvent>().pop().unwrap();
    assert!(last.entity == dummy && matches!(last.kind, EventKind::AttributeChanged { current: 20.0, .. }));
}

#[test]
fn a_command_that_cannot_run_is_logged_and_sent() {
    let mut game = Game::new();
    let (hero, gone) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.run(|commands| {
        commands.entity(gone).despawn();
        commands.entity(gone).press("Input.Fire");
        commands.entity(hero).apply_effect("Chill", hero).set_target(Some(gone));
        commands.entity(hero).send_event("Event.Parry", f64::NAN, None).apply_effect("Hit", hero);
    });
    let no_actor = format!("entity {gone} has no actor");
    let expected = [
        (gone, "press", no_actor.clone()),
        (hero, "apply_effect", "there is no effect `Chill`".into()),
        (hero, "set_target", no_actor),
        (hero, "send_event", "a number is NaN or infinite".into()),
    ];
    assert_eq!((game.failures(), game.health(hero)), (expected.into(), 93.0));
    assert!(was_logged(&format!("`apply_effect` on entity {hero} failed: there is no effect `Chill`")));
}

#[test]
fn a_fault_in_an_asset_is_logged() {
    let mut game = Game::new();
    let dummy = game.spawn("Dummy");
    game.tell(dummy, |it| it.apply_effect("Faulty", dummy));
    assert!(was_logged("effect `Faulty`, modifiers[0].magnitude: "));
}
