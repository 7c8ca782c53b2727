//! The component that ties an entity to an actor.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use gasworks_core::{ActorHandle, Ai};

use crate::places::InStep;
use crate::requests::Request;
use crate::{ActiveEffects, ActorError, ActorTags, Attributes, Simulation};

/// Makes an entity an actor of the [`Simulation`], as soon as the bundle has loaded.
///
/// Despawning the entity, or removing or replacing the component, despawns the actor.
/// An actor that cannot spawn sends a [`CommandFailed`](crate::CommandFailed).
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable, on_insert = spawn, on_discard = despawn)]
#[require(Attributes, ActorTags, ActiveEffects, InStep)]
#[reflect(Component)]
#[must_use]
pub struct Actor {
    /// With neither this nor `existing`, the plugin has tied the entity to its actor already.
    template: Option<String>,
    #[reflect(ignore)]
    existing: Option<ActorHandle>,
    name: Option<String>,
    level: Option<f64>,
    #[reflect(ignore)]
    ai: Option<Ai>,
}

impl Actor {
    /// A new actor, made from the bundle's `Actor` asset of this name. If places are followed, it starts at its
    /// entity's `Transform`.
    pub fn new(template: impl Into<String>) -> Self {
        Self { template: Some(template.into()), ..Self::tied() }
    }

    /// An actor that the simulation has already, such as one from a [restored](Simulation::restore) save.
    /// Any other entity that had it loses it.
    pub fn existing(actor: ActorHandle) -> Self {
        Self { existing: Some(actor), ..Self::tied() }
    }

    pub(crate) fn tied() -> Self {
        Self { template: None, existing: None, name: None, level: None, ai: None }
    }

    /// Sets the name that seeds a new actor's random numbers.
    ///
    /// Without one, they follow from the time and order of spawning.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets a new actor's level, instead of its template's.
    pub fn level(self, level: f64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Sets what it decides for itself. With [`Ai::ALL`] it is an enemy that fights as it does in the editor.
    pub fn ai(self, ai: Ai) -> Self {
        Self { ai: Some(ai), ..self }
    }

    fn tie(self, simulation: &mut Simulation, entity: Entity, translation: Option<Vec3>) -> Result<(), ActorError> {
        let actor = match (self.template, self.existing) {
            (Some(template), _) => {
                let name = self.name.unwrap_or_else(|| simulation.new_name());
                let position = simulation.followed_places().zip(translation).map(|(places, at)| places.to_plane(at));
                match (position, self.level) {
                    (Some(position), level) => simulation.spawn_at(&template, &name, position, level)?,
                    (None, Some(level)) => simulation.spawn_at_level(&template, &name, level)?,
                    (None, None) => simulation.spawn(&template, &name)?,
                }
            }
            // Any read refuses a stale handle.
            (None, Some(actor)) => simulation.level(actor).map(|_| actor)?,
            (None, None) => return Ok(()),
        };
        simulation.tie(entity, actor);
        Ok(self.ai.map_or(Ok(()), |ai| simulation.set_ai(actor, ai))?)
    }
}

fn spawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(actor) = world.get::<Actor>(entity).cloned() else { return };
    if let Some(mut in_step) = world.get_mut::<InStep>(entity) {
        *in_step = if actor.template.is_some() { InStep::Unread } else { InStep::Unwritten };
    }
    let translation = world.get::<Transform>(entity).map(|transform| transform.translation);
    Request::new(entity, "spawn", move |simulation| actor.tie(simulation, entity, translation)).submit(&mut world);
}

fn despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let despawn = Request::new(entity, "despawn", move |simulation| match simulation.actor(entity) {
        Ok(actor) if simulation.contains(actor) => Ok(simulation.despawn(actor)?),
        _ => Ok(()),
    });
    despawn.submit(&mut world);
    // A request of its own, so that the actor's last messages still find the entity.
    let untie = Request::new(entity, "despawn", move |simulation| {
        simulation.untie(entity);
        Ok(())
    });
    untie.submit(&mut world);
}
