//! Projectiles and swings in a world that a game changes under them.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

use super::api::{GAME, Game};

/// The hero stands at the origin, and has just activated an ability with these fields at the dummy, 900 up.
fn attack(fields: &str, prepare: impl FnOnce(&mut Game) -> Result<(), Error>) -> Result<Game, Error> {
    let mut game = Game::new();
    let text = GAME.replace("abilities: {", &format!(r#"abilities: {{"Attack": ({fields}),"#));
    game.library = Arc::new(Library::from_ron(&text)?);
    game.world.swap_library(game.library.clone());
    game.world.set_place(game.dummy, [0.0, 900.0], 0.0)?;
    prepare(&mut game)?;
    game.world.grant_ability(game.hero, game.ability("Attack"), 1.0, None)?;
    assert!(game.world.activate(game.hero, game.ability("Attack"), None)?.is_empty());
    Ok(game)
}

fn spawn_at(game: &mut Game, y: f64) -> Result<ActorHandle, Error> {
    let actor = game.world.spawn("Dummy", "extra")?;
    game.world.set_place(actor, [0.0, y], 0.0).map(|()| actor)
}

/// Despawns enough actors that their ids are given out again.
fn despawn_a_crowd(game: &mut Game) -> Result<(), Error> {
    for _ in 0..40 {
        let passer = spawn_at(game, -5000.0)?;
        game.world.despawn(passer)?;
    }
    Ok(())
}

#[test]
fn a_projectile_outlives_its_owner_and_a_new_library_and_hits_whom_the_game_puts_in_its_way() -> Result<(), Error> {
    let shot = r#"abilities: {"Shoot": (start: ["go"], nodes: {
        "go": Projectile(speed: 100, range: 1000, radius: 10, actions: [ApplyEffect(effect: "Hit")])}),"#;
    let text = GAME.replace("abilities: {", shot);
    let library = Arc::new(Library::from_ron(&text)?);
    let mut world = World::new(library.clone(), 0);
    let (hero, dummy) = (world.spawn("Dummy", "hero")?, world.spawn("Dummy", "dummy")?);
    let (shoot, health) = (library.ability("Shoot")?, library.attribute("Health")?);
    world.set_place(dummy, [0.0, 900.0], 0.0)?;
    world.grant_ability(hero, shoot, 1.0, None)?;
    world.activate(hero, shoot, Some(dummy))?;
    assert_eq!(world.place(hero)?, ([0.0, 0.0], std::f64::consts::FRAC_PI_2));
    assert!(world.set_place(dummy, [f64::NAN, 0.0], 0.0).is_err());

    world.advance(Duration::from_secs(1));
    world.despawn(hero)?;
    world.swap_library(Library::from_ron(&text.replace("effects: {", r#"effects: {"Aaa": (),"#))?.into());
    let flying: Vec<_> = world.projectiles().map(|shot| (shot.source, shot.position.map(f64::round))).collect();
    assert_eq!(flying, [(hero, [0.0, 100.0])]);

    // With radii of 10 and 40, they touch when it is at 250.
    world.set_place(dummy, [0.0, 300.0], 0.0)?;
    world.advance(Duration::from_millis(1499));
    assert_eq!(world.value(dummy, health)?, 100.0);
    world.advance(Duration::from_millis(2));
    assert_eq!((world.value(dummy, health)?, world.projectiles().count()), (93.0, 0));
    Ok(())
}

#[test]
fn a_projectile_reads_its_abilitys_variables_after_its_owner_has_gone() -> Result<(), Error> {
    let shot = r#"variables: {"power": 12}, start: ["go"], nodes: {
        "go": Projectile(speed: 100, range: 1000, actions: [Modify(attribute: "Health", magnitude: "-power")])}"#;
    let mut game = attack(shot, |_| Ok(()))?;
    game.wait(1.0);
    game.world.despawn(game.hero)?;
    despawn_a_crowd(&mut game)?;
    game.wait(9.0);
    assert_eq!(game.value(game.dummy, "Health"), 88.0);
    Ok(())
}

#[test]
fn an_ally_that_changes_sides_is_hit_by_the_projectile_that_is_passing_through_it() -> Result<(), Error> {
    let shot = r#"start: ["go", "pause"], nodes: {"pause": Delay(seconds: 0),
        "go": Projectile(speed: 100, range: 1000, actions: [ApplyEffect(effect: "Hit")])}"#;
    let mut game = attack(shot, |game| {
        [game.hero, game.dummy].into_iter().try_for_each(|actor| game.world.set_team(actor, Some("Friends")))
    })?;
    game.wait(9.0);
    game.world.set_team(game.dummy, None)?;
    game.wait(0.0);
    assert_eq!(game.value(game.dummy, "Health"), 93.0);
    Ok(())
}

#[test]
fn a_newcomer_is_not_taken_for_a_despawned_actor_that_an_attack_has_passed() -> Result<(), Error> {
    let (hit, dry) = (r#"actions: [ApplyEffect(effect: "Hit")]"#, r#"tags: (ignore: ["State.Wet"])"#);
    let shot = format!(r#""go": Projectile(speed: 100, range: 1000, {dry}, {hit})"#);
    let swing =
        format!(r#""go": WeaponTrace(reach: 500, from: 0, until: 0, seconds: 9, each: ["hit"]), "hit": Do({hit})"#);
    for nodes in [shot, swing] {
        let mut game = attack(&format!(r#"start: ["go"], nodes: {{{nodes}}}"#), |_| Ok(()))?;
        game.wait(1.0);
        let passed = spawn_at(&mut game, 200.0)?;
        game.world.add_tag(passed, game.tag("State.Wet"))?;
        game.wait(2.0);
        let crowd: Vec<_> = (0..40).map(|_| spawn_at(&mut game, -5000.0)).collect::<Result<_, _>>()?;
        [passed].into_iter().chain(crowd).try_for_each(|actor| game.world.despawn(actor))?;

        let newcomers: Vec<_> = (0..40).map(|_| spawn_at(&mut game, -5000.0)).collect::<Result<_, _>>()?;
        for newcomer in newcomers {
            let mut world = game.world.clone();
            world.set_place(newcomer, [0.0, 400.0], 0.0)?;
            world.advance(Duration::from_secs(1));
            assert_eq!(world.value(newcomer, game.library.attribute("Health")?)?, 93.0, "{nodes}");
        }
    }
    Ok(())
}
