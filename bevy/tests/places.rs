//! Transforms, summons and projectiles.

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::{Ai, EventKind};
use gasworks_bevy::*;

use crate::game::{Game, STEP, was_logged};

const ARENA: &str = r#"Bundle(
    format: 2,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -7)]),
        "Thorns": (duration: Infinite, area: (effect: "Hit", radius: 50)),
    },
    abilities: {
        "Call": (start: ["n"], nodes: {"n": Do(actions: [Spawn(actor: "Wolf", at: Point, seconds: 2)])}),
        "Shoot": (start: ["n"], nodes: {"n": Projectile(speed: 200, range: 400, actions: [ApplyEffect(effect: "Hit")])}),
        "Nova": (start: ["n"], nodes: {"n": Targets(each: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")])}),
    },
    actors: {
        "Druid": (effects: ["Thorns"], abilities: [(ability: "Call"), (ability: "Shoot"), (ability: "Nova")], movement: (speed: 100)),
        "Wolf": (retarget: (), movement: (speed: 100), abilities: [(ability: "Nova")]),
    },
)"#;

fn arena(places: Option<Places>) -> (Game, Entity) {
    let mut game = Game::with_places("game.bundle.ron", places);
    game.write(ARENA).unwrap();
    let druid = game.run(|commands| commands.spawn((Actor::new("Druid"), Transform::IDENTITY)).id());
    (game, druid)
}

fn transform(game: &Game, entity: Entity) -> Transform {
    *game.app.world().get::<Transform>(entity).unwrap()
}

fn place(game: &Game, entity: Entity) -> ([f64; 2], f64) {
    game.simulation().place(game.simulation().actor(entity).unwrap()).unwrap()
}

fn all<C: Component + Clone>(game: &mut Game) -> Vec<(Entity, C)> {
    let world = game.app.world_mut();
    world.query::<(Entity, &C)>().iter(world).map(|(entity, own)| (entity, own.clone())).collect()
}

#[test]
fn a_transform_and_a_place_follow_each_other_in_metres_on_the_ground() {
    let (mut game, druid) = arena(Some(Places::XZ.scale(100.0)));
    let wolf =
        game.run(|commands| commands.spawn((Actor::new("Wolf").ai(Ai::ALL), Transform::from_xyz(5.0, 1.5, 0.0))).id());
    // It never stood in the thorns at the origin.
    assert_eq!((place(&game, wolf).0, game.health(wolf)), ([500.0, 0.0], 100.0));
    game.wait(1);
    assert_eq!(transform(&game, wolf).translation, Vec3::new(4.0, 1.5, 0.0));
    assert!(transform(&game, wolf).forward().abs_diff_eq(Vec3::NEG_X, 1e-6));

    game.tell(wolf, |wolf| wolf.set_ai(Ai::NONE));
    game.tell(druid, |druid| druid.insert(Transform::from_xyz(0.0, 0.0, -2.0).looking_to(Vec3::X, Vec3::Y)));
    assert!(place(&game, druid).0 == [0.0, 200.0] && place(&game, druid).1.abs() < 1e-6);
    game.tell(druid, |druid| druid.steer(Some(Vec3::Z)));
    game.wait(3);
    assert!(transform(&game, druid).translation.abs_diff_eq(Vec3::Z, 1e-6));
}

#[test]
fn transforms_are_left_alone_unless_the_plugin_is_told_of_places() {
    let (mut game, druid) = arena(None);
    game.tell(druid, |druid| druid.insert(Transform::from_xyz(9.0, 9.0, 0.0)).steer(Some(Vec3::X)));
    game.wait(1);
    assert_eq!((place(&game, druid).0, transform(&game, druid).translation.x), ([100.0, 0.0], 9.0));
}

#[test]
fn a_summon_has_an_entity_from_its_first_event_to_its_last() {
    let (mut game, druid) = arena(Some(Places::XY));
    game.heard::<ActorEvent>();
    game.tell(druid, |druid| druid.activate_at("Call", Vec3::new(300.0, 40.0, 0.0)));
    let [(wolf, summon)] = &all::<Summon>(&mut game)[..] else { panic!() };
    assert_eq!((&summon.template[..], summon.owner), ("Wolf", Some(druid)));
    assert_eq!(transform(&game, *wolf).translation, Vec3::new(300.0, 40.0, 0.0));
    assert_eq!(game.app.world().get::<Attributes>(*wolf).unwrap().get("Health"), Some(100.0));

    game.wait(2);
    let own: Vec<EventKind> =
        game.heard::<ActorEvent>().into_iter().filter(|event| event.entity == *wolf).map(|it| it.kind).collect();
    assert!(own.iter().any(|kind| matches!(kind, EventKind::Granted { .. })) && own.contains(&EventKind::Despawned));
    assert!(all::<Summon>(&mut game).is_empty() && game.failures().is_empty());
}

#[test]
fn a_projectile_has_an_entity_that_flies_until_the_game_moves_it() {
    let (mut game, druid) = arena(Some(Places::XY));
    game.tell(druid, |druid| druid.activate_at("Shoot", Vec3::Y).activate_at("Shoot", Vec3::Y));
    let [(flown, projectile), (lobbed, _)] = &all::<Projectile>(&mut game)[..] else { panic!() };
    assert_eq!(
        (&projectile.ability[..], projectile.source, projectile.velocity),
        ("Shoot", Some(druid), 200.0 * Vec3::Y)
    );
    game.tell(*lobbed, |lobbed| lobbed.insert(Transform::from_xyz(7.0, 7.0, 0.0)));
    game.wait(1);
    assert_eq!([*flown, *lobbed].map(|entity| transform(&game, entity).translation.y), [200.0, 7.0]);
    game.frames(10, STEP);
    assert!(all::<Projectile>(&mut game).is_empty());
}

#[test]
fn after_a_restore_summons_have_entities_again_and_all_that_is_pending_is_asked_for() {
    let (mut game, druid) = arena(Some(Places::XY));
    game.simulation_mut().leave_targets_to_game(true);
    game.tell(druid, |druid| druid.activate_at("Call", Vec3::X * 300.0).activate("Nova", None).steer(Some(Vec3::Y)));
    let old_wolf = all::<Summon>(&mut game)[0].0;
    game.tell(old_wolf, |wolf| wolf.activate("Nova", None));
    game.wait(1);
    let (save, actor) = (game.simulation().save(), game.simulation().actor(druid).unwrap());

    game.write(ARENA.replace("Thorns", "Brambles")).unwrap();
    game.simulation_mut().restore(&save).unwrap();
    game.heard::<ActorEvent>();
    game.run(|commands| commands.entity(druid).despawn());
    let druid = game.run(|commands| commands.spawn((Actor::existing(actor), Transform::IDENTITY)).id());
    let [(wolf, _)] = all::<Summon>(&mut game)[..] else { panic!() };
    let asked =
        game.heard::<ActorEvent>().into_iter().filter(|event| matches!(event.kind, EventKind::TargetsWanted { .. }));
    assert_eq!(asked.map(|event| event.entity).collect::<Vec<_>>(), [wolf, druid]);
    assert!(wolf != old_wolf && transform(&game, druid).translation == 100.0 * Vec3::Y);
    assert!(was_logged("effect `Thorns` is gone"));
}
