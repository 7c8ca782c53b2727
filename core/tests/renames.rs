//! B4: saves, keys and swaps follow renames, and what they cannot follow is reported.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 2, renamed: [],
    tags: {"Tags": (tags: {"State.Blessed": ""}, redirects: {})},
    attribute_sets: {"Stats": (attributes: {"Health": (default: 100), "Gold": ()})},
    effects: {"Burn": (duration: Seconds(5), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)])},
    abilities: {"Cast": (start: ["wait"], nodes: {"wait": Delay(seconds: 1, then: ["pay"]),
        "pay": Do(actions: [Modify(attribute: "Gold", magnitude: 1)])})},
    actors: {"Mage": (grows: true, attributes: {"Health": "100 * level"}, abilities: [(ability: "Cast")])},
)"#;

const RENAMES: &str = r#"renamed: [
    (kind: "effect", from: "Burn", to: "Scorch"), (kind: "Effect", from: "scorch", to: "Inferno"),
    (kind: "attribute", from: "Health", to: "Life"), (kind: "ability", from: "Cast", to: "Conjure"),
    (kind: "actor", from: "Mage", to: "Wizard"),
]"#;

fn library(text: &str) -> Arc<Library> {
    Arc::new(Library::from_ron(text).unwrap())
}

fn with_new_names() -> String {
    let names = [("Burn", "Inferno"), ("Health", "Life"), ("Cast", "Conjure"), ("Mage", "Wizard"), ("State.", "Mood.")];
    names.iter().fold(GAME.to_owned(), |text, (old, new)| text.replace(old, new))
}

fn mid_fight() -> Result<(World, ActorHandle), Error> {
    let (old, mut world) = (library(GAME), World::new(library(GAME), 0));
    let mage = world.spawn("Mage", "mage")?;
    world.apply_effect(old.effect("Burn")?, mage, mage)?;
    world.add_tag(mage, old.tag("State.Blessed")?)?;
    world.activate(mage, old.ability("Cast")?, None)?;
    Ok((world, mage))
}

/// Carried on by a swap, and by a restore.
fn carried_on(world: &World, new: &Arc<Library>) -> [World; 2] {
    let mut swapped = world.clone();
    swapped.swap_library(new.clone());
    [swapped, World::restore(new.clone(), &world.save()).unwrap()]
}

#[test]
fn a_world_and_its_keys_follow_chains_of_renames_and_redirects() -> Result<(), Error> {
    let redirects = r#"redirects: {"State": "Status", "Status": "Mood"}"#;
    let new = library(&with_new_names().replace("renamed: []", RENAMES).replace("redirects: {}", redirects));
    let ((world, mage), old) = (mid_fight()?, library(GAME));
    for mut world in carried_on(&world, &new) {
        assert_eq!(world.dropped(), []);
        world.advance(Duration::from_secs(1));
        world.set_level(mage, 2.0)?;
        assert_eq!(
            (world.value(mage, old.attribute("Health")?)?, world.value(mage, new.attribute("Gold")?)?),
            (180.0, 1.0)
        );
        assert!(world.has_tag(mage, old.tag("State.Blessed")?)? && world.has_tag(mage, new.tag("Mood.Blessed")?)?);
        assert_eq!(world.remove_effect(mage, old.effect("Burn")?)?, 1);
        let another = world.spawn("Mage", "another")?;
        assert_eq!([world.template(mage)?, world.template(another)?], [Some("Wizard"); 2]);
    }
    assert_eq!(new.effect("burn")?, new.effect("Inferno")?);
    Ok(())
}

#[test]
fn an_old_name_that_is_in_use_again_means_the_new_thing_and_a_loop_means_nothing() -> Result<(), Error> {
    let text = with_new_names().replace("renamed: []", RENAMES);
    let reused = library(&text.replace("effects: {", r#"effects: {"Burn": (),"#));
    assert!(
        reused.effect("Burn")? != reused.effect("Inferno")? && reused.effect("Scorch")? == reused.effect("Inferno")?
    );
    assert!(library(&text.replace(r#"to: "Inferno""#, r#"to: "Burn""#)).effect("Burn").is_err());
    Ok(())
}

#[test]
fn assets_may_not_use_an_old_name_and_a_wrong_kind_has_its_place() {
    let text = with_new_names().replace("renamed: []", RENAMES);
    let error = |text: String| Library::from_ron(&text).unwrap_err().to_string();
    assert!(error(text.replace(r#"ability: "Conjure""#, r#"ability: "Cast""#)).contains("`Cast`"));
    for (kind, hint) in [("spell", "use attribute, curve"), ("tag", "redirect")] {
        let message = error(text.replace(r#"kind: "actor""#, &format!("kind: {kind:?}")));
        assert!(message.starts_with("line 5") && message.contains(hint), "{message}");
    }
}

#[test]
fn all_that_had_to_be_left_out_is_reported() -> Result<(), Error> {
    let (world, mage) = mid_fight()?;
    let report = |world: &World| -> Vec<(DroppedKind, String)> {
        assert!(world.dropped().iter().all(|dropped| dropped.actor == mage));
        world.dropped().iter().map(|dropped| (dropped.kind, dropped.name.clone().unwrap())).collect()
    };
    use DroppedKind::*;
    let lost = [(Template, "mage"), (Attribute, "Health"), (Tag, "State.Blessed"), (Effect, "Burn"), (Ability, "Cast")];
    for world in carried_on(&world, &library(&with_new_names())) {
        assert_eq!(report(&world), lost.map(|(kind, name)| (kind, name.to_owned())));
        assert_eq!(world.dropped()[3].to_string(), "effect `Burn` is gone or is now instant, so an actor lost it");
    }
    for world in carried_on(&world, &library(&GAME.replace("wait", "pause"))) {
        assert_eq!(report(&world), [(Run, "Cast".to_owned())]);
    }
    Ok(())
}
