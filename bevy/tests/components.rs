//! Components, observers and reflection.

use std::time::Duration;

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::{CueMoment, EventKind};
use gasworks_bevy::*;

use crate::game::{BUNDLE, Game};

#[derive(Resource, Default)]
struct Changes([u32; 3]);

fn count_changes<C: Component, const PLACE: usize>(changed: Query<(), Changed<C>>, mut changes: ResMut<Changes>) {
    changes.0[PLACE] += changed.count() as u32;
}

#[test]
fn components_follow_the_actor_and_change_only_when_it_does() {
    let mut game = Game::new();
    game.write(BUNDLE.replace("duration: Seconds(4),", r#"duration: Seconds(4), granted_tags: ["State.Burning"],"#))
        .unwrap();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    let counters = (count_changes::<Attributes, 0>, count_changes::<ActorTags, 1>, count_changes::<ActiveEffects, 2>);
    game.app.init_resource::<Changes>().add_systems(Last, counters).update();
    game.app.insert_resource(Changes::default());

    game.tell(dummy, |dummy| dummy.apply_effect("Burn", hero));
    game.frames(150, Duration::from_nanos(16_666_667));
    let entity = game.app.world().entity(dummy);
    let (tags, burn) =
        (entity.get::<ActorTags>().unwrap(), entity.get::<ActiveEffects>().unwrap().get("burn").unwrap());
    assert_eq!(entity.get::<Attributes>().unwrap().get("health"), Some(70.0));
    assert!(tags.has("state") && tags.has("State.Burning") && !tags.has("Input"));
    assert_eq!((burn.stacks, burn.source, burn.ends_at), (1, Some(hero), Some(Duration::from_secs(4))));
    assert_eq!(game.app.world().resource::<Changes>().0, [3, 1, 1]);
}

#[test]
fn components_follow_a_rollback_and_a_renaming_reload() {
    let mut game = Game::new();
    let dummy = game.spawn("Dummy");
    let snapshot = game.simulation().snapshot();
    game.tell(dummy, |commands| commands.apply_effect("Burn", dummy));
    game.simulation_mut().roll_back(&snapshot);
    game.app.update();
    assert_eq!(game.app.world().get::<ActiveEffects>(dummy).unwrap().iter().count(), 0);

    let renamed = r#"format: 2, renamed: [(kind: "attribute", from: "Health", to: "Life")]"#;
    game.write(BUNDLE.replace("Health", "Life").replace("format: 1", renamed)).unwrap();
    game.app.update();
    let attributes = game.app.world().get::<Attributes>(dummy).unwrap();
    assert_eq!((&attributes.iter().next().unwrap().name[..], attributes.get("Health")), ("Life", Some(100.0)));
}

#[derive(Resource, Default)]
struct Seen(Vec<(CueMoment, Option<f64>)>);

#[test]
fn observers_hear_their_own_entity_and_find_its_components_up_to_date() {
    let mut game = Game::new();
    let (watched, other) = (game.spawn("Dummy"), game.spawn("Dummy"));
    let note = |cue: On<ActorCue>, attributes: Query<&Attributes>, mut seen: ResMut<Seen>| {
        seen.0.push((cue.moment, attributes.get(cue.entity).ok().and_then(|own| own.get("Health"))));
    };
    game.app.init_resource::<Seen>().world_mut().entity_mut(watched).observe(note);
    // Each burn is put out after its first tick.
    game.app.add_observer(|event: On<ActorEvent>, mut commands: Commands| {
        if matches!(event.kind, EventKind::Executed { .. }) && event.time >= Duration::from_secs(1) {
            commands.entity(event.entity).remove_effect("Burn");
        }
    });
    for entity in [watched, other] {
        game.tell(entity, |commands| commands.apply_effect("Burn", entity));
    }
    game.wait(3);
    use CueMoment::*;
    let expected = [(Active, 90.0), (Executed, 90.0), (Executed, 80.0), (Removed, 80.0)];
    assert_eq!(game.app.world().resource::<Seen>().0, expected.map(|(moment, health)| (moment, Some(health))));

    // The last events of one that has despawned reach only the observers of all entities.
    game.app.add_observer(note).insert_resource(Seen::default());
    game.run(|commands| commands.entity(other).apply_effect("Burn", other).despawn());
    assert_eq!(game.app.world().resource::<Seen>().0.last(), Some(&(Removed, None)));
}

#[test]
fn an_inspector_finds_the_values_by_reflection() {
    let mut game = Game::new();
    let dummy = game.spawn("Dummy");
    game.tell(dummy, |commands| commands.apply_effect("Burn", dummy));
    let registry = game.app.world().resource::<AppTypeRegistry>().read();
    let reflected = |name| {
        let component = registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap();
        component.reflect(game.app.world().entity(dummy)).unwrap()
    };
    assert_eq!(reflected("Attributes").path::<f64>("values[0].current"), Ok(&90.0));
    assert_eq!(reflected("ActiveEffects").path::<String>("entries[0].name").unwrap(), "Burn");
    assert_eq!(reflected("Actor").path::<Option<String>>("template"), Ok(&Some("Dummy".to_owned())));
}

#[test]
fn a_rollback_takes_back_names_and_ties() {
    let mut game = Game::new();
    let unnamed = |game: &mut Game| game.run(|commands| commands.spawn(Actor::new("Dummy")).id());
    unnamed(&mut game);
    let snapshot = game.simulation().snapshot();
    let (undone, save) = (unnamed(&mut game), game.simulation().save());
    game.simulation_mut().roll_back(&snapshot);
    assert_eq!(game.simulation().actor(undone), Err(ActorError::NoActor(undone)));
    unnamed(&mut game);
    assert!(game.simulation().save() == save);
}

#[test]
fn a_restored_actor_hears_of_its_looping_cues_as_they_began() {
    let mut game = Game::new();
    let old = game.spawn("Dummy");
    game.tell(old, |it| it.apply_effect("Burn", old));
    let loops = |game: &mut Game| -> Vec<_> {
        let started = game.heard::<ActorCue>().into_iter().filter(|cue| cue.moment == CueMoment::Active);
        started.map(|cue| (cue.tag, cue.level, cue.magnitude, cue.source == Some(cue.entity))).collect()
    };
    let (began, save, actor) = (loops(&mut game), game.simulation().save(), game.simulation().actor(old).unwrap());
    game.simulation_mut().restore(&save).unwrap();
    game.run(|commands| commands.spawn(Actor::existing(actor)).id());
    assert_eq!((began.len(), loops(&mut game)), (1, began));
}
