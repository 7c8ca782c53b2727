//! An entity for each actor that a `Spawn` action makes.

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use gasworks_core::ActorHandle;

use crate::{Actor, Simulation};

/// On the entity that the plugin spawns for a summon, with an [`Actor`], and a `Transform` if places are followed.
///
/// Give it its looks in an observer of `Add`. It is despawned after the summon's last event, and despawning it earlier
/// despawns the summon. To use an entity of your own instead, give that an [`Actor::existing`].
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Summon {
    /// The name of its `Actor` asset.
    pub template: String,
    /// Whose it is, unless it was given a team.
    pub owner: Option<Entity>,
}

/// They are tied at once, so that the events of the summon's setting up find it.
pub(crate) fn spawn_entity(world: &mut DeferredWorld, summon: ActorHandle, template: &str) {
    let simulation = world.resource::<Simulation>();
    let owner = simulation.owner(summon).ok().flatten().and_then(|owner| simulation.entity(owner));
    let (component, mut transform) = (Summon { template: template.into(), owner }, Transform::IDENTITY);
    let places = simulation.followed_places();
    if let Some((places, place)) = places.zip(simulation.place(summon).ok()) {
        places.put(&mut transform, place);
    }
    let entity = match places {
        Some(_) => world.commands().spawn((component, Actor::tied(), transform)).id(),
        None => world.commands().spawn((component, Actor::tied())).id(),
    };
    world.resource_mut::<Simulation>().tie(entity, summon);
}

/// For those that no event has told of, as after a restore or a rollback.
pub(crate) fn spawn_missing_entities(mut world: DeferredWorld) {
    let (simulation, mut missing) = (world.resource::<Simulation>(), Vec::new());
    for actor in simulation.actors().filter(|&actor| simulation.is_summon(actor) == Ok(true)) {
        if simulation.entity(actor).is_none_or(|entity| world.get_entity(entity).is_err()) {
            missing.push((actor, simulation.template(actor).ok().flatten().unwrap_or_default().to_owned()));
        }
    }
    for (summon, template) in missing {
        spawn_entity(&mut world, summon, &template);
    }
}

pub(crate) fn despawn_spare_entities(
    mut commands: Commands,
    simulation: Res<Simulation>,
    summons: Query<(Entity, &mut Summon)>,
) {
    for (entity, mut summon) in summons {
        match simulation.actor(entity).map(|actor| simulation.template(actor)) {
            // Its asset has been renamed, or a rollback has given its handle to another.
            Ok(Ok(Some(template))) if template != summon.template => summon.template = template.into(),
            Ok(Ok(_)) => {}
            _ => commands.entity(entity).try_despawn(),
        }
    }
}
