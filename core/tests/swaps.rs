//! What a running effect or ability keeps when its library is swapped, or its source despawns.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Power": (default: 10), "Mana": (default: 80)})},
    effects: {
        "Might": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: 5)]),
        "Spare": (),
        "Burn": (
            duration: Infinite, period: (seconds: 1, execute_on_application: false), asset_tags: ["Fire"],
            modifiers: [(attribute: "Health", magnitude: "-snapshot(source.Power)")],
        ),
        "Stance": (duration: Infinite, granted_tags: ["Guarding"]),
    },
    abilities: {"Guard": (triggers: [TagPresent("Guarding")], start: ["hold"], nodes: {"hold": Delay(seconds: 99)})},
    actors: {"Mage": (effects: ["Might", "Spare", "Stance"], abilities: [(ability: "Guard")]), "Dummy": ()},
)"#;

const SPARE: &str = r#""Spare": ()"#;
const FIRE_POWER: &str = r#""Spare": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: 50, source_tags: (require: ["Fire"]))])"#;

fn edited(old: &str, new: &str) -> Arc<Library> {
    assert!(GAME.contains(old));
    Library::from_ron(&GAME.replace(old, new)).unwrap().into()
}

/// The mage has set the dummy on fire.
fn burning(library: Arc<Library>) -> Result<(World, ActorHandle, ActorHandle), Error> {
    let mut world = World::new(library, 0);
    let (mage, dummy) = (world.spawn("Mage", "mage")?, world.spawn("Dummy", "dummy")?);
    world.apply_effect(world.library().effect("Burn")?, mage, dummy)?;
    Ok((world, mage, dummy))
}

fn value_after_a_tick(world: &mut World, actor: ActorHandle, attribute: &str) -> Result<f64, Error> {
    world.advance(Duration::from_secs(1));
    world.value(actor, world.library().attribute(attribute)?)
}

#[test]
fn a_snapshot_keeps_its_conditional_modifiers_when_the_source_despawns() -> Result<(), Error> {
    let (mut world, mage, dummy) = burning(edited(SPARE, FIRE_POWER))?;
    world.despawn(mage)?;
    assert_eq!(value_after_a_tick(&mut world, dummy, "Health")?, 100.0 - (10.0 + 5.0 + 50.0));
    Ok(())
}

#[test]
fn a_snapshot_keeps_its_value_when_a_swap_brings_the_first_conditional_modifier() -> Result<(), Error> {
    let (mut world, _, dummy) = burning(edited(SPARE, SPARE))?;
    world.swap_library(edited(SPARE, FIRE_POWER));
    assert_eq!(value_after_a_tick(&mut world, dummy, "Health")?, 100.0 - (10.0 + 5.0));
    Ok(())
}

#[test]
fn a_running_effect_has_its_own_tags_for_a_condition_that_a_swap_brings() -> Result<(), Error> {
    let (mut world, _, dummy) = burning(edited(SPARE, SPARE))?;
    world.swap_library(edited(r#""-snapshot(source.Power)""#, r#"-3, source_tags: (require: ["Fire"])"#));
    assert_eq!(value_after_a_tick(&mut world, dummy, "Health")?, 97.0);
    Ok(())
}

#[test]
fn a_first_maximum_only_clamps() -> Result<(), Error> {
    for rule in ["KeepRatio", "KeepMissing", "Clamp"] {
        let (mut world, mage, _) = burning(edited(SPARE, SPARE))?;
        world.swap_library(edited("default: 80", &format!("default: 80, max: 100, on_max_change: {rule}")));
        assert_eq!(value_after_a_tick(&mut world, mage, "Mana")?, 80.0, "{rule}");
    }
    Ok(())
}

#[test]
fn an_ability_ends_when_a_swap_takes_away_the_tag_that_kept_it_running() -> Result<(), Error> {
    let (mut world, mage, _) = burning(edited(SPARE, SPARE))?;
    let guard = world.library().ability("Guard")?;
    world.swap_library(edited(SPARE, FIRE_POWER));
    assert!(world.is_active(mage, guard)?);
    world.swap_library(edited(r#"granted_tags: ["Guarding"]"#, ""));
    assert!(!world.is_active(mage, guard)?);
    Ok(())
}

#[test]
fn separate_stacks_keep_their_last_end_when_their_effect_becomes_infinite() -> Result<(), Error> {
    let library = |duration: &str| {
        let fields = format!(
            r#"effects: {{"Mark": (duration: {duration}, stacking: (duration: Separate))}}, actors: {{"A": ()}}"#
        );
        Library::from_ron(&super::bundle_text(&fields)).map(Arc::new)
    };
    let mut world = World::new(library("Seconds(1)")?, 0);
    let (actor, mark) = (world.spawn("A", "a")?, world.library().effect("Mark")?);
    world.apply_effect(mark, actor, actor)?;
    world.swap_library(library("Infinite")?);
    world.apply_effect(mark, actor, actor)?;
    world.advance(Duration::from_secs(1));
    assert_eq!(world.entries(actor)?.count(), 0);
    Ok(())
}
