//! What a game sees.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::{Error, Library, World};

use super::{bundle, bundle_text};

const GAME: &str = r#"actors: {"Dummy": ()}, effects: {"Burn": (
    duration: Seconds(2), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)],
    granted_tags: ["State.Burning"], application: (ignore: ["State.Burning"]),
)}"#;

fn library(fields: &str) -> Result<Arc<Library>, Error> {
    Library::from_ron(&bundle_text(fields)).map(Arc::new)
}

#[test]
fn a_game_applies_an_effect_and_watches_it_run() -> Result<(), Error> {
    for library in [library(GAME)?, Library::from_json(&bundle(GAME).to_json())?.into()] {
        let (burn, health, state) = (library.effect("burn")?, library.attribute("HEALTH")?, library.tag("State")?);
        let mut world = World::new(library, 0);
        let dummy = world.spawn("Dummy", "dummy")?;
        assert!(world.apply_effect(burn, dummy, dummy)?);
        assert!(!world.apply_effect(burn, dummy, dummy)?);
        let before = world.clone();
        world.advance(Duration::MAX);
        assert_eq!((before.value(dummy, health)?, before.has_tag(dummy, state)?), (90.0, true));
        assert_eq!((world.value(dummy, health)?, world.has_tag(dummy, state)?), (70.0, false));
    }
    Ok(())
}

#[test]
fn a_bundle_that_cannot_run_says_why() {
    let unreadable = Library::from_ron("Bundle(format: 1,\n efects: {})").unwrap_err();
    assert!(matches!(unreadable, Error::Unreadable { line: 2, column: 2, .. }));
    assert_eq!(unreadable.to_string(), "line 2, column 2: unknown field `efects`; did you mean `effects`?");
    let invalid = library(r#"effects: {"E": (parent: "Gone")}"#).unwrap_err();
    assert_eq!(invalid, Error::Invalid(vec!["effect `E`, parent: there is no effect `Gone`".into()]));
}

#[test]
fn unknown_names_and_foreign_ids_are_errors() -> Result<(), Error> {
    let (game, bare) = (library(GAME)?, library(r#"actors: {"Dummy": ()}"#)?);
    assert_eq!(game.effect("Chill").unwrap_err().to_string(), "there is no effect `Chill`");
    let (mut world, empty) = (World::new(bare, 0), World::new(game.clone(), 0));
    assert!(matches!(world.spawn("Ghost", "ghost"), Err(Error::UnknownName { kind: "actor", .. })));
    let dummy = world.spawn("Dummy", "dummy")?;
    assert_eq!(world.apply_effect(game.effect("Burn")?, dummy, dummy), Err(Error::ForeignId));
    assert_eq!(world.has_tag(dummy, game.tag("State")?), Err(Error::ForeignId));
    assert_eq!(empty.value(dummy, game.attribute("Health")?), Err(Error::ForeignId));
    Ok(())
}

#[test]
fn worlds_and_errors_can_cross_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Library, World, Error)>();
}
