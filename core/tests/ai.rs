//! Rotations, target choice and walking in a game.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::{Bundle, RunOptions};
use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "Dead"),
    tags: {"Tags": (tags: {"Dead": ""})},
    attribute_sets: {"Stats": (attributes: {
        "Health": (default: 100, min: 0, after_execute: [AddTag(tag: "Dead", when: "target.Health <= 0")]), "Speed": (default: 100),
    })},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: "-roll(1, 6)")]),
        "Slow": (duration: Seconds(0.45), modifiers: [(attribute: "Speed", op: MultiplyCompound, magnitude: 0.5)]),
        "Rest": (duration: Seconds(0.75)), "LongRest": (duration: Seconds(2.33)),
    },
    abilities: {
        "Bite": (cooldown: "Rest", range: 90, start: ["pay"], nodes: {"pay": Commit(then: ["n"]), "n": Do(actions: [ApplyEffect(effect: "Hit")])}),
        "Shoot": (cooldown: "Rest", start: ["pay"], nodes: {"pay": Commit(then: ["n"]),
            "n": Projectile(speed: 700, range: 900, actions: [ApplyEffect(effect: "Hit"), ApplyEffect(effect: "Slow")])}),
        "Call": (cooldown: "LongRest", start: ["pay"], nodes: {"pay": Commit(then: ["n"]), "n": Do(actions: [Spawn(actor: "Wolf", seconds: 3)])}),
    },
    actors: {
        "Wolf": (abilities: [(ability: "Bite")], rotation: [(ability: "Bite")], retarget: (), movement: (speed: "2 * self.Speed")),
        "Archer": (abilities: [(ability: "Shoot"), (ability: "Call")], rotation: [(ability: "Call"), (ability: "Shoot")],
            retarget: (always: true), movement: (speed: "self.Speed", approach: 500, retreat: 300)),
        "Post": (),
    },
    scenarios: {"Hunt": (duration: 12, seed: 7,
        actors: {"archer": (parent: "Archer"), "wolf": (parent: "Wolf", position: (700, 100)), "cub": (parent: "Wolf", position: (-900, 0))},
        metrics: {"a": "archer.Health", "w": "wolf.Health", "c": "cub.Health", "d": "distance(archer, cub)"},
    )},
)"#;

fn new_world() -> World {
    World::new(Arc::new(Library::from_ron(GAME).unwrap()), 7)
}

fn health(world: &World, actor: ActorHandle) -> f64 {
    world.value(actor, world.library().attribute("Health").unwrap()).unwrap()
}

#[test]
fn actors_with_ai_fight_just_as_they_do_in_a_scenario_through_frames_saves_and_rollbacks() -> Result<(), Error> {
    let previewed = super::simulation(&Bundle::from_ron(GAME).unwrap()).unwrap().run(&RunOptions::default()).metrics;
    assert!(previewed[..3].iter().all(|&health| health < Some(100.0)), "{previewed:?}");
    for frames in [1, 750] {
        let mut world = new_world();
        let cast = [("Archer", "archer", [0.0, 0.0]), ("Wolf", "wolf", [700.0, 100.0]), ("Wolf", "cub", [-900.0, 0.0])];
        let actors = cast.map(|(template, name, place)| world.spawn_at(template, name, place, None).unwrap());
        for actor in actors.into_iter().rev() {
            world.set_ai(actor, Ai::ALL)?;
        }
        for frame in 0..frames {
            world.advance(Duration::from_secs(12) / frames);
            world =
                if frame % 2 == 0 { world.clone() } else { World::restore(world.library().clone(), &world.save())? };
        }
        let ([x, y], [far_x, far_y]) = (world.place(actors[0])?.0, world.place(actors[2])?.0);
        assert_eq!(actors.map(|actor| Some(health(&world, actor))), previewed[..3]);
        assert!((((far_x - x) * (far_x - x) + (far_y - y) * (far_y - y)).sqrt() - previewed[3].unwrap()).abs() < 1e-9);
    }
    Ok(())
}

#[test]
fn each_part_can_be_switched_on_and_off_alone() -> Result<(), Error> {
    let mut world = new_world();
    let (wolf, post) = (world.spawn("Wolf", "wolf")?, world.spawn_at("Post", "post", [1000.0, 0.0], None)?);
    let mut after = |ai| {
        world.set_ai(wolf, ai).unwrap();
        world.advance(Duration::from_secs(3));
        (world.target(wolf).unwrap(), world.place(wolf).unwrap().0[0].round(), health(&world, post) < 100.0)
    };
    assert_eq!(after(Ai::NONE), (None, 0.0, false));
    assert_eq!(after(Ai { retarget: true, ..Ai::NONE }), (Some(post), 0.0, false));
    assert_eq!(after(Ai { walking: true, ..Ai::NONE }), (Some(post), 600.0, false));
    assert_eq!(after(Ai::NONE), (Some(post), 600.0, false));
    assert_eq!(after(Ai { rotation: false, ..Ai::ALL }), (Some(post), 920.0, false));
    assert_eq!(after(Ai { rotation: true, ..Ai::NONE }), (Some(post), 920.0, true));
    Ok(())
}

#[test]
fn a_player_is_steered_at_its_live_speed() -> Result<(), Error> {
    let mut world = new_world();
    let (archer, post) = (world.spawn("Archer", "archer")?, world.spawn("Post", "post")?);
    assert!(matches!(world.steer(post, Some([1.0, 0.0])), Err(Error::Misuse(_))));
    world.steer(archer, Some([0.0, -3.0]))?;
    world.advance(Duration::from_secs(1));
    assert_eq!(world.velocity(archer)?, [0.0, -100.0]);
    world.apply_effect(world.library().effect("Slow")?, archer, archer)?;
    world.advance(Duration::from_secs(1));
    world.steer(archer, None)?;
    world.advance(Duration::from_secs(1));
    assert!((world.place(archer)?.0[1] + 100.0 + 22.5 + 55.0).abs() < 1e-6);
    Ok(())
}

#[test]
fn summons_act_unless_the_game_says_otherwise_and_leave_nothing_behind() -> Result<(), Error> {
    for (ai, is_bitten) in [(None, true), (Some(Ai::NONE), false)] {
        let mut world = new_world();
        let (archer, post) = (world.spawn("Archer", "archer")?, world.spawn_at("Post", "post", [200.0, 0.0], None)?);
        if let Some(ai) = ai {
            world.set_summon_ai(ai);
        }
        for _ in 0..200 {
            world.set_base(post, world.library().attribute("Health")?, 100.0)?;
            world.activate(archer, world.library().ability("Call")?, None)?;
            world.advance(Duration::from_millis(2500));
            world = world.clone();
            assert_eq!(health(&world, post) < 100.0, is_bitten);
        }
        assert!(world.save().len() < 10_000);
    }
    Ok(())
}

#[test]
fn p12_what_is_spawned_while_a_scenario_is_set_up_acts_too() {
    let called = GAME
        .replace(r#""Rest": ("#, r#""Pack": (executions: [Spawn(actor: "Wolf")]), "Rest": ("#)
        .replace(r#"(parent: "Archer")"#, r#"(effects: ["Pack"])"#)
        .replace(r#"(parent: "Wolf", position"#, "(position");
    let run = super::simulation(&Bundle::from_ron(&called).unwrap()).unwrap().run(&RunOptions::default());
    assert!(run.metrics[1] < Some(100.0), "{:?}", run.metrics);
}

#[test]
fn an_enemy_with_nobody_to_fight_does_not_turn_on_itself() -> Result<(), Error> {
    let mut world = new_world();
    let wolf = world.spawn("Wolf", "wolf")?;
    world.set_ai(wolf, Ai::ALL)?;
    world.advance(Duration::from_secs(2));
    let post = world.spawn("Post", "post")?;
    world.advance(Duration::from_secs(2));
    assert!(health(&world, post) < 100.0);
    world.despawn(post)?;
    world.advance(Duration::from_secs(2));
    assert_eq!(health(&world, wolf), 100.0);
    Ok(())
}
