//! The component that ties an entity to an actor.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use gasworks_core::ActorHandle;

use crate::requests::Request;
use crate::{ActorError, Simulation};

/// Makes an entity an actor of the [`Simulation`], as soon as the bundle has loaded.
///
/// Despawning the entity, or removing or replacing the component, despawns the actor.
/// An actor that cannot spawn sends a [`CommandFailed`](crate::CommandFailed).
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = spawn, on_discard = despawn)]
#[must_use]
pub struct Actor {
    origin: Origin,
    name: Option<String>,
    level: Option<f64>,
}

#[derive(Clone, Debug)]
enum Origin {
    Template(String),
    Existing(ActorHandle),
}

impl Actor {
    /// A new actor, made from the bundle's `Actor` asset of this name.
    pub fn new(template: impl Into<String>) -> Self {
        Self { origin: Origin::Template(template.into()), name: None, level: None }
    }

    /// An actor that the simulation has already, such as one from a [restored](Simulation::restore) save.
    /// Any other entity that had it loses it.
    pub fn existing(actor: ActorHandle) -> Self {
        Self { origin: Origin::Existing(actor), name: None, level: None }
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

    fn into_handle(self, simulation: &mut Simulation) -> Result<ActorHandle, ActorError> {
        Ok(match self.origin {
            // Any read refuses a stale handle.
            Origin::Existing(actor) => simulation.level(actor).map(|_| actor)?,
            Origin::Template(template) => {
                let name = self.name.unwrap_or_else(|| simulation.new_name());
                match self.level {
                    Some(level) => simulation.spawn_at_level(&template, &name, level)?,
                    None => simulation.spawn(&template, &name)?,
                }
            }
        })
    }
}

fn spawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(actor) = world.get::<Actor>(entity).cloned() else { return };
    let request = Request::new(entity, "spawn", move |simulation| {
        let actor = actor.into_handle(simulation)?;
        simulation.tie(entity, actor);
        Ok(())
    });
    request.submit(&mut world);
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
