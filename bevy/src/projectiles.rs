//! An entity for each projectile in flight.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use gasworks_core::{AbilityKey, ActorHandle, TaskHandle};

use crate::Simulation;

/// On the entity that the plugin spawns for a projectile, with a `Transform`, and despawns when that ends.
///
/// Give it its looks in an observer of `Add`. The plugin moves it along the plane, until the game does so itself.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Projectile {
    /// The name of the ability that launched it.
    pub ability: String,
    /// Who launched it, unless they had despawned by then.
    pub source: Option<Entity>,
    /// In the game's units, as is its velocity.
    pub radius: f32,
    /// It changes at a bounce, and as a homing one turns.
    pub velocity: Vec3,
    /// What to report on, if projectiles are left to the game.
    #[reflect(ignore)]
    pub task: Option<TaskHandle>,
    /// It was left to the game, has covered its range, and waits to be finished.
    pub is_spent: bool,
}

/// After a restore or a rollback, an id alone may be another projectile's.
type Identity = (u64, AbilityKey, ActorHandle);

/// Each with where on the plane the plugin last put its entity, unless the game has moved that.
#[derive(Resource, Default)]
pub(crate) struct InFlight(HashMap<Identity, (Entity, Option<[f64; 2]>)>);

pub(crate) fn update_projectiles(
    mut commands: Commands,
    simulation: Res<Simulation>,
    mut in_flight: ResMut<InFlight>,
    mut entities: Query<(&mut Projectile, &mut Transform)>,
) {
    let (places, mut ended) = (simulation.places(), std::mem::take(&mut in_flight.0));
    for flying in simulation.projectiles() {
        let (identity, velocity) = ((flying.id, flying.ability, flying.source), places.to_game(flying.velocity));
        let put = |transform: &mut Transform| {
            places.put(transform, (flying.position, flying.velocity[1].atan2(flying.velocity[0])));
            Some(places.to_plane(transform.translation))
        };
        let Some((entity, mut last)) = ended.remove(&identity) else {
            let ability = simulation.library().ability_details(flying.ability).map_or("", |own| own.name()).into();
            let (source, radius) = (simulation.entity(flying.source), places.length(flying.radius));
            let projectile =
                Projectile { ability, source, radius, velocity, task: flying.task, is_spent: flying.is_spent };
            let mut transform = Transform::IDENTITY;
            let last = put(&mut transform);
            in_flight.0.insert(identity, (commands.spawn((projectile, transform)).id(), last));
            continue;
        };
        if let Ok((mut projectile, mut transform)) = entities.get_mut(entity) {
            if (projectile.velocity, projectile.is_spent) != (velocity, flying.is_spent) {
                (projectile.velocity, projectile.is_spent) = (velocity, flying.is_spent);
            }
            last = if last == Some(places.to_plane(transform.translation)) { put(&mut transform) } else { None };
        }
        in_flight.0.insert(identity, (entity, last));
    }
    for (entity, _) in ended.into_values() {
        commands.entity(entity).try_despawn();
    }
}
