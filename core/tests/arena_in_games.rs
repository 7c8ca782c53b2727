//! Areas, cones, target choice and summons in a game that moves its own actors.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "Dead"),
    tags: {"Tags": (tags: {"Dead": ""})},
    attribute_sets: {"Stats": (attributes: {"Health": (default: 100), "Power": (default: 10)})},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Weak": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: -5)]),
        "Feeble": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: -9)]),
        "Dread": (duration: Infinite, area: (effect: "Weak", radius: 200)),
    },
    abilities: {
        "Breath": (start: ["find"], nodes: {
            "find": Targets(shape: Cone(radius: 300, degrees: 90), each: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Finish": (range: 400, start: ["find"], nodes: {
            "find": Targets(where: "target.Health < 100", order_by: "target.Health", limit: 1, each: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit"), Push(distance: 100, seconds: 1)]),
        }),
        "Call": (start: ["call"], nodes: {"call": Do(actions: [Spawn(actor: "Dummy", at: Point, seconds: 1)])}),
    },
    actors: {
        "Dragon": (effects: ["Dread"], retarget: (), abilities: [(ability: "Breath"), (ability: "Finish"), (ability: "Call")]),
        "Dummy": (),
    },
)"#;

/// The dragon is at the origin, and the other two are 1,000 to its right and 900 above it.
fn lair() -> Result<(World, [ActorHandle; 3]), Error> {
    let mut world = World::new(Arc::new(Library::from_ron(GAME)?), 0);
    let (right, above) = (world.spawn("Dummy", "right")?, world.spawn("Dummy", "above")?);
    world.set_place(right, [1000.0, 0.0], 0.0)?;
    world.set_place(above, [0.0, 900.0], 0.0)?;
    let dragon = world.spawn("Dragon", "dragon")?;
    world.drain_events().count();
    Ok((world, [dragon, right, above]))
}

fn value(world: &World, actor: ActorHandle, attribute: &str) -> f64 {
    world.value(actor, world.library().attribute(attribute).unwrap()).unwrap()
}

fn crossings(world: &mut World) -> Vec<(ActorHandle, bool)> {
    let mut found = Vec::new();
    for event in world.drain_events() {
        if let EventKind::AreaCrossed { is_inside, .. } = event.kind {
            found.push((event.actor, is_inside));
        }
    }
    found
}

#[test]
fn an_area_goes_by_the_places_and_teams_that_the_game_gives() -> Result<(), Error> {
    let (mut world, [dragon, right, above]) = lair()?;
    world.set_place(right, [240.0, 0.0], 0.0)?;
    world.advance(Duration::from_micros(1));
    assert_eq!((crossings(&mut world), value(&world, right, "Power")), (vec![(right, true)], 5.0));

    world.set_place(dragon, [0.0, 700.0], 0.0)?;
    world.advance(Duration::ZERO);
    assert_eq!(crossings(&mut world), [(right, false), (above, true)]);

    world.set_team(dragon, Some("Scales"))?;
    world.set_team(above, Some("Scales"))?;
    world.advance(Duration::ZERO);
    assert_eq!((crossings(&mut world), value(&world, above, "Power")), (vec![(above, false)], 10.0));
    Ok(())
}

#[test]
fn a_swap_changes_an_areas_gift_and_its_radius_for_those_who_are_in_it() -> Result<(), Error> {
    let (mut world, [_, right, above]) = lair()?;
    world.set_place(right, [100.0, 0.0], 0.0)?;
    world.advance(Duration::ZERO);
    let area = r#"area: (effect: "Weak", radius: 200)"#;
    for (new, powers) in
        [(r#"area: (effect: "Feeble", radius: 900)"#, [1.0, 1.0]), (area, [5.0, 10.0]), ("", [10.0; 2])]
    {
        world.swap_library(Arc::new(Library::from_ron(&GAME.replace(area, new))?));
        assert_eq!([right, above].map(|actor| value(&world, actor, "Power")), powers, "{new}");
    }
    Ok(())
}

#[test]
fn a_swap_that_deletes_an_areas_gift_gives_the_new_one() -> Result<(), Error> {
    let (mut world, [_, right, _]) = lair()?;
    world.set_place(right, [100.0, 0.0], 0.0)?;
    world.swap_library(Arc::new(Library::from_ron(&GAME.replace("-9", "-8"))?));
    world.swap_library(Arc::new(Library::from_ron(&GAME.replace("Weak", "Faint").replace("-5", "-2"))?));
    assert_eq!(value(&world, right, "Power"), 8.0);
    Ok(())
}

#[test]
fn a_line_of_summons_does_not_keep_its_ancestors() -> Result<(), Error> {
    let heir = r#"abilities: {"Bequeath": (triggers: [Granted], start: ["wait"], nodes: {
        "wait": Delay(seconds: 1, then: ["go"]), "go": Do(actions: [Spawn(actor: "Heir"), Despawn()]),
    })}, actors: {"Heir": (abilities: [(ability: "Bequeath")])}"#;
    let mut world = World::new(Arc::new(Library::from_ron(&super::bundle_text(heir))?), 0);
    world.spawn("Heir", "first")?;
    world.advance(Duration::from_secs(1000));
    assert_eq!(world.drain_events().filter(|event| event.kind == EventKind::Despawned).count(), 1000);
    assert!(world.save().len() < 10_000, "{} bytes", world.save().len());
    Ok(())
}

#[test]
fn a_cone_turns_to_the_place_that_it_is_aimed_at() -> Result<(), Error> {
    let (mut world, [dragon, right, above]) = lair()?;
    world.set_place(right, [200.0, 0.0], 0.0)?;
    world.set_place(above, [0.0, 200.0], 0.0)?;
    world.set_target(dragon, Some(right))?;
    assert!(world.activate_at(dragon, world.library().ability("Breath")?, [-10.0, 50.0])?.is_empty());
    assert_eq!([right, above].map(|actor| value(&world, actor, "Health")), [100.0, 90.0]);
    Ok(())
}

#[test]
fn an_actor_keeps_its_target_until_that_is_defeated_and_needs_it_in_range() -> Result<(), Error> {
    let (mut world, [dragon, right, above]) = lair()?;
    assert_eq!(world.retarget(dragon)?, Some(above));
    assert!(world.obstacles(dragon, world.library().ability("Finish")?, None)?.contains(Obstacle::Range));
    world.set_place(right, [300.0, 0.0], 0.0)?;
    assert_eq!(world.retarget(dragon)?, Some(above));
    world.add_tag(above, world.library().tag("Dead")?)?;
    world.drain_events().count();
    assert_eq!((world.retarget(dragon)?, world.target(dragon)?), (Some(right), Some(right)));
    assert!(
        world
            .drain_events()
            .any(|event| matches!(event.kind, EventKind::TargetChanged { target, .. } if target == right))
    );
    assert!(world.obstacles(dragon, world.library().ability("Finish")?, None)?.is_empty());
    Ok(())
}

#[test]
fn a_games_answer_is_narrowed_and_ordered_by_the_node() -> Result<(), Error> {
    let (mut world, [dragon, right, above]) = lair()?;
    let health = world.library().attribute("Health")?;
    world.set_base(right, health, 60.0)?;
    world.set_base(above, health, 50.0)?;
    world.leave_targets_to_game(true);
    world.activate(dragon, world.library().ability("Finish")?, None)?;
    let task = world.drain_events().find_map(|event| match event.kind {
        EventKind::TargetsWanted { task, .. } => Some(task),
        _ => None,
    });
    world.answer_targets(task.unwrap(), [right, above])?;
    assert_eq!([right, above].map(|actor| value(&world, actor, "Health")), [60.0, 40.0]);
    assert!(world.drain_events().any(|event| event.actor == above && matches!(event.kind, EventKind::Pushed { .. })));
    world.advance(Duration::from_millis(500));
    assert_eq!(world.place(above)?.0, [0.0, 950.0]);
    Ok(())
}

#[test]
fn a_game_hears_of_a_summon_and_of_its_end() -> Result<(), Error> {
    let (mut world, [dragon, ..]) = lair()?;
    world.activate_at(dragon, world.library().ability("Call")?, [30.0, -40.0])?;
    let summon = world.drain_events().find_map(|event| match event.kind {
        EventKind::Spawned { template, summon, .. } if event.actor == dragon && &*template == "Dummy" => Some(summon),
        _ => None,
    });
    let summon = summon.unwrap();
    assert_eq!((world.owner(summon)?, world.place(summon)?.0), (Some(dragon), [30.0, -40.0]));
    // It is the dragon's ally, and so is not in its dread.
    assert_eq!(value(&world, summon, "Power"), 10.0);

    let mut world = World::restore(world.library().clone(), &world.save())?;
    world.advance(Duration::from_secs(2));
    let ended = world.drain_events().find(|event| event.kind == EventKind::Despawned).unwrap();
    assert_eq!((ended.actor, ended.time, world.contains(summon)), (summon, Duration::from_secs(1), false));
    Ok(())
}

#[test]
fn summons_that_have_gone_leave_nothing_behind_however_time_is_sliced() -> Result<(), Error> {
    let saves = [1, 7].map(|frames| {
        let (mut world, [dragon, ..]) = lair().unwrap();
        for _ in 0..600 {
            world.activate(dragon, world.library().ability("Call").unwrap(), None).unwrap();
            for _ in 0..frames {
                world.advance(Duration::from_millis(350) / frames);
            }
        }
        world.save()
    });
    assert!(saves[0] == saves[1]);
    assert!(saves[0].len() < 10_000, "{} bytes", saves[0].len());
    Ok(())
}
