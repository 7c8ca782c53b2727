//! Loading and hot reload.

use bevy::prelude::*;
use gasworks_bevy::*;

use crate::game::*;

fn burning_dummy(game: &mut Game) -> Entity {
    let dummy = game.spawn("Dummy");
    game.tell(dummy, |it| it.apply_effect("Burn", dummy));
    dummy
}

#[test]
fn a_changed_bundle_takes_effect_and_a_broken_one_leaves_the_old() {
    let mut game = Game::new();
    let dummy = burning_dummy(&mut game);
    assert_eq!(game.health(dummy), 90.0);

    game.write(BUNDLE.replace("-10", "-25")).unwrap();
    game.wait(1);
    assert_eq!(game.health(dummy), 65.0);

    let unreadable = game.write(BUNDLE.replace("effects:", "efects:")).unwrap_err();
    assert!(unreadable.contains("line 4, column 5: unknown field `efects`"), "{unreadable}");
    let invalid = game.write(BUNDLE.replace(r#"effect: "Hit""#, r#"effect: "Gone""#)).unwrap_err();
    assert!(invalid.contains("there is no effect `Gone`"), "{invalid}");
    game.wait(1);
    assert_eq!(game.health(dummy), 40.0);
    assert!(was_logged("unknown field `efects`"));

    game.write(BUNDLE.replace("-10", "-1")).unwrap();
    game.wait(1);
    assert_eq!(game.health(dummy), 39.0);
}

#[test]
fn a_rollback_does_not_undo_a_reload() {
    let mut game = Game::new();
    let dummy = burning_dummy(&mut game);
    let snapshot = game.simulation().clone();
    game.write(BUNDLE.replace("-10", "-25")).unwrap();
    game.wait(3);
    *game.simulation_mut() = snapshot;
    game.wait(1);
    assert_eq!(game.health(dummy), 65.0);
}

#[test]
fn json_loads_in_each_encoding() {
    let mut game = Game::without_file("my.game.bundle.json");
    let json = |name| format!("\u{feff}{{\"format\": 1, \"effects\": {{\"{name}\": {{}}}}}}");
    let utf16 = |name, bytes: fn(u16) -> [u8; 2]| json(name).encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for (name, bytes) in
        [("불", json("불").into()), ("물", utf16("물", u16::to_le_bytes)), ("흙", utf16("흙", u16::to_be_bytes))]
    {
        game.write(bytes).unwrap();
        assert!(game.simulation().library().effect(name).is_ok());
    }
    assert!(game.write(*b"\xff\xfe{").unwrap_err().contains("not UTF-8"));
    assert!(game.write(*b"{\xc0}").unwrap_err().contains("not UTF-8"));
}

#[test]
fn all_that_came_before_the_bundle_happens_in_order_once_it_loads() {
    let mut game = Game::without_file("game.bundle.ron");
    let [hero, dummy, passer] = ["Hero", "Dummy", "Dummy"].map(|template| game.spawn(template));
    game.tell(hero, |it| it.set_target(Some(dummy)).press("Input.Fire").release("Input.Fire").press("Input.Jump"));
    game.tell(dummy, |it| it.apply_effect("Burn", passer));
    game.run(|commands| commands.entity(passer).despawn());
    game.wait(5);
    assert!(!game.simulation().is_loaded() && game.simulation().time().is_zero() && game.failures().is_empty());

    game.write(format!("\u{feff}{BUNDLE}")).unwrap();
    assert_eq!((game.health(dummy), game.simulation().actor(passer)), (83.0, Err(ActorError::NoActor(passer))));
    assert_eq!(game.failures(), [(hero, "press", "there is no tag `Input.Jump`".into())]);
}
