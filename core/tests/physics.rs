//! P14: a game that has its own physics.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "Dead"),
    tags: {"Tags": (tags: {"Dead": "", "Ghost": "", "Key": ""})},
    attribute_sets: {"Stats": (attributes: {"Health": (default: 100), "Power": (default: 10), "Done": ()})},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Weak": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: -5)]),
        "Dread": (duration: Seconds(5), area: (effect: "Weak", radius: "20 * source.Power", tags: (ignore: ["Ghost"]))),
    },
    abilities: {
        "Thrust": (start: ["n"], nodes: {"n": Targets(shape: Sweep(length: 200, radius: 30), each: ["hit"], then: ["done"]), NODES}),
        "Breath": (start: ["n"], nodes: {"n": Targets(shape: Cone(radius: 300, degrees: 180), each: ["hit"]), NODES}),
        "Slash": (start: ["n"], nodes: {"n": WeaponTrace(reach: 150, from: -90, until: 90, seconds: 0.2, each: ["hit"], then: ["done"]), NODES}),
        "Roll": (start: ["n"], nodes: {"n": Dash(distance: 300, seconds: 0.5, then: ["done"]), NODES}),
        "Arrow": (start: ["n"], nodes: {"n": Projectile(speed: 100, range: 200, pierce: 1, tags: (ignore: ["Ghost"]),
            actions: [ApplyEffect(effect: "Hit")])}),
        "Star": (start: ["n"], nodes: {"n": Projectile(speed: 100, range: 2000, bounces: 1, actions: [ApplyEffect(effect: "Hit")])}),
        "Wave": (start: ["n"], nodes: {"n": Montage(name: "Wave", seconds: 1, then: ["done"]), NODES}),
    },
    actors: {
        "Hero": (team: "Blue", abilities: [(ability: "Thrust", input: "Key"), (ability: "Breath"), (ability: "Slash"),
            (ability: "Roll"), (ability: "Arrow"), (ability: "Star"), (ability: "Wave")]),
        "Friend": (team: "Blue"), "Foe": (),
    },
)"#;

const NODES: &str = r#""hit": Do(actions: [ApplyEffect(effect: "Hit")]), "done": Do(actions: [Modify(attribute: "Done", magnitude: 1, to: Source)])"#;

fn library(text: &str) -> Arc<Library> {
    Arc::new(Library::from_ron(&text.replace("NODES", NODES)).unwrap())
}

/// The hero, a friend and two foes. The stage would find only `near`, which is the hero's target, straight above it.
fn arena() -> Result<(World, [ActorHandle; 4]), Error> {
    let mut world = World::new(library(GAME), 0);
    world.leave_targets_to_game(true);
    world.leave_montages_to_game(true);
    world.leave_traces_to_game(true);
    world.leave_projectiles_to_game(true);
    world.leave_dashes_to_game(true);
    world.leave_areas_to_game(true);
    let (hero, friend) = (world.spawn("Hero", "hero")?, world.spawn("Friend", "friend")?);
    let (near, far) =
        (world.spawn_at("Foe", "near", [0.0, 100.0], None)?, world.spawn_at("Foe", "far", [1000.0, 100.0], None)?);
    world.set_target(hero, Some(near))?;
    world.drain_events().count();
    Ok((world, [hero, friend, near, far]))
}

fn value(world: &World, actor: ActorHandle, attribute: &str) -> f64 {
    world.value(actor, world.library().attribute(attribute).unwrap()).unwrap()
}

/// Activates it, and returns what the game is asked.
fn ask(world: &mut World, hero: ActorHandle, ability: &str) -> EventKind {
    assert!(world.activate(hero, world.library().ability(ability).unwrap(), None).unwrap().is_empty());
    let request = world.pending().pop().unwrap();
    assert!(world.drain_events().any(|event| event == request));
    request.kind
}

fn has_ended(world: &mut World, wanted: TaskHandle) -> bool {
    world.drain_events().any(|event| matches!(event.kind, EventKind::TaskEnded { task, .. } if task == wanted))
}

#[test]
fn a_query_has_its_shapes_numbers_and_can_be_aimed_at_a_point() -> Result<(), Error> {
    let (mut world, [hero, ..]) = arena()?;
    let EventKind::TargetsWanted { shape, .. } = ask(&mut world, hero, "Breath") else { panic!() };
    let (facing, width) = (std::f64::consts::FRAC_PI_2, std::f64::consts::PI);
    assert_eq!(shape, Shape::Cone { tip: [0.0, 0.0], radius: 300.0, facing, width });
    world.press_at(hero, world.library().tag("Key")?, [-5.0, 0.0])?;
    let EventKind::TargetsWanted { shape, .. } = world.pending()[1].kind else { panic!() };
    assert_eq!(shape, Shape::Capsule { from: [0.0, 0.0], to: [-200.0, 0.0], radius: 30.0 });
    Ok(())
}

#[test]
fn a_weapon_trace_hits_each_reported_enemy_once_and_lasts_until_it_is_finished() -> Result<(), Error> {
    let (mut world, [hero, friend, near, far]) = arena()?;
    let EventKind::TraceWanted { task, reach, radius, angle, arc, seconds, .. } = ask(&mut world, hero, "Slash") else {
        panic!()
    };
    assert_eq!((reach, radius, angle, arc, seconds), (150.0, 5.0, 0.0, std::f64::consts::PI, 0.2));
    for _ in 0..2 {
        world.advance(Duration::from_secs(1));
        world.report_contacts(task, [hero, friend, far, far])?;
    }
    assert_eq!([hero, friend, near, far].map(|actor| value(&world, actor, "Health")), [100.0, 100.0, 100.0, 90.0]);
    assert_eq!(value(&world, hero, "Done"), 0.0);
    world.finish_task(task)?;
    assert!(has_ended(&mut world, task) && value(&world, hero, "Done") == 1.0);
    assert!(matches!(world.report_contacts(task, [near]), Err(Error::Stale { .. })));
    Ok(())
}

#[test]
fn a_dash_moves_nobody_and_the_game_hears_when_it_is_cancelled() -> Result<(), Error> {
    let (mut world, [hero, ..]) = arena()?;
    let EventKind::DashWanted { task, to, seconds, ability, .. } = ask(&mut world, hero, "Roll") else { panic!() };
    assert_eq!((to, seconds), ([0.0, 300.0], 0.5));
    world.advance(Duration::from_secs(1));
    assert_eq!((world.place(hero)?.0, value(&world, hero, "Done")), ([0.0, 0.0], 0.0));

    let mut cancelled = world.clone();
    cancelled.cancel(hero, ability)?;
    assert!(has_ended(&mut cancelled, task) && cancelled.pending().is_empty());
    world.set_place(hero, [0.0, 60.0], 0.0)?;
    world.finish_task(task)?;
    assert_eq!((world.place(hero)?.0, value(&world, hero, "Done")), ([0.0, 60.0], 1.0));
    Ok(())
}

#[test]
fn a_projectile_hits_only_what_is_reported_and_passes_through_what_it_may_not_hit() -> Result<(), Error> {
    let (mut world, [hero, friend, near, far]) = arena()?;
    let EventKind::ProjectileWanted { task, from, velocity, radius, seconds, .. } = ask(&mut world, hero, "Arrow")
    else {
        panic!()
    };
    assert_eq!((from, velocity, radius, seconds), ([0.0, 0.0], [0.0, 100.0], 10.0, 2.0));
    world.advance(Duration::from_secs(3));
    let spent = world.projectiles().next().unwrap();
    assert_eq!(
        (spent.task, spent.is_spent, spent.position, value(&world, near, "Health")),
        (Some(task), true, [0.0, 200.0], 100.0)
    );

    let ghost = world.spawn("Foe", "ghost")?;
    world.add_tag(ghost, world.library().tag("Ghost")?)?;
    // It outlives its source.
    world.despawn(hero)?;
    let hits = [friend, ghost, far, far].map(|actor| world.report_hit(task, actor, [0.0; 2]).unwrap());
    assert!(hits == [false, false, true, false] && !has_ended(&mut world, task));
    assert!(world.report_hit(task, near, [0.0; 2])? && has_ended(&mut world, task));
    assert_eq!([friend, ghost, near, far].map(|actor| value(&world, actor, "Health")), [100.0, 100.0, 90.0, 90.0]);
    Ok(())
}

#[test]
fn a_bounce_is_asked_for_from_the_reported_place_and_a_wall_ends_it() -> Result<(), Error> {
    let (mut world, [hero, _, near, _]) = arena()?;
    let EventKind::ProjectileWanted { task, .. } = ask(&mut world, hero, "Star") else { panic!() };
    world.report_hit(task, near, [50.0, 100.0])?;
    let EventKind::ProjectileWanted { task: same, from, velocity, .. } = world.drain_events().last().unwrap().kind
    else {
        panic!()
    };
    assert_eq!((same, from, velocity), (task, [50.0, 100.0], [100.0, 0.0]));
    world.finish_task(task)?;
    assert!(has_ended(&mut world, task) && world.projectiles().next().is_none());
    Ok(())
}

#[test]
fn an_area_holds_those_that_are_reported_while_they_qualify() -> Result<(), Error> {
    let (mut world, [hero, friend, near, far]) = arena()?;
    let (library, powers) =
        (world.library().clone(), |world: &World| [friend, near, far].map(|actor| value(world, actor, "Power")));
    world.apply_effect(library.effect("Dread")?, hero, hero)?;
    let EventKind::AreaWanted { task, centre: None, radius: 200.0, .. } = world.pending()[0].kind else { panic!() };
    world.report_contacts(task, [friend, far])?;
    assert_eq!(powers(&world), [10.0, 10.0, 5.0]);
    world.add_tag(far, library.tag("Ghost")?)?;
    assert_eq!(powers(&world), [10.0; 3]);
    world.remove_tag(far, library.tag("Ghost")?)?;
    assert_eq!(powers(&world), [10.0, 10.0, 5.0]);

    world.set_base(hero, library.attribute("Power")?, 20.0)?;
    assert!(world.drain_events().any(|event| matches!(event.kind, EventKind::AreaWanted { radius: 400.0, .. })));
    world.report_contacts(task, [near])?;
    assert_eq!(powers(&world), [10.0, 5.0, 10.0]);
    world.advance(Duration::from_secs(5));
    assert!(has_ended(&mut world, task) && powers(&world) == [10.0; 3]);
    Ok(())
}

#[test]
fn all_that_is_pending_is_asked_for_again_after_a_restore() -> Result<(), Error> {
    let (mut world, [hero, _, near, _]) = arena()?;
    for ability in ["Thrust", "Slash", "Roll", "Arrow", "Wave"] {
        ask(&mut world, hero, ability);
        world.advance(Duration::from_millis(10));
    }
    world.apply_effect(world.library().effect("Dread")?, hero, hero)?;
    for library in [world.library().clone(), library(&GAME.replace("-10", "-11"))] {
        let mut restored = World::restore(library, &world.save())?;
        let asked: Vec<Event> = restored.drain_events().collect();
        assert!(asked == world.pending() && asked.len() == 6, "{asked:#?}");
        let EventKind::TargetsWanted { task, .. } = asked[0].kind else { panic!() };
        restored.answer_targets(task, [near])?;
        assert!(value(&restored, near, "Health") < 100.0 && value(&restored, hero, "Done") == 1.0);
    }
    Ok(())
}

#[test]
fn a_swap_tells_of_the_tasks_that_it_ends() -> Result<(), Error> {
    let (mut world, [hero, ..]) = arena()?;
    ask(&mut world, hero, "Arrow");
    world.apply_effect(world.library().effect("Dread")?, hero, hero)?;
    let area = r#", area: (effect: "Weak", radius: "20 * source.Power", tags: (ignore: ["Ghost"]))"#;
    world.swap_library(library(
        &GAME.replace(area, "").replace(r#""Arrow": ("#, r#""Arrow": (variables: {"new": 0}, "#),
    ));
    assert_eq!(world.drain_events().filter(|event| matches!(event.kind, EventKind::TaskEnded { .. })).count(), 2);
    assert_eq!(world.pending(), []);
    Ok(())
}
