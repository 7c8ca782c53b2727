//! What `Commands` can tell an actor to do.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use gasworks_core::{ActorHandle, Ai};

use crate::requests::Request;
use crate::{ActorError, Simulation};

/// Commands for an entity with an [`Actor`](crate::Actor). They take assets by name, in any letter case.
///
/// Those given before the bundle has loaded wait for it, and then run in order. One that cannot run,
/// because of an unknown name or a despawned entity, is logged and sent as a [`CommandFailed`](crate::CommandFailed).
pub trait ActorCommands: Sealed {
    /// Applies an effect from `source` to this entity.
    fn apply_effect(&mut self, effect: impl Into<String>, source: Entity) -> &mut Self;

    /// Removes every entry of an effect.
    fn remove_effect(&mut self, effect: impl Into<String>) -> &mut Self;

    /// Sets whom its abilities aim at unless they are given another. With none, they aim at itself.
    fn set_target(&mut self, target: Option<Entity>) -> &mut Self;

    /// Tries to activate an ability, at `target` or else at its own.
    /// If something is in the way, the event [`Failed`](gasworks_core::EventKind::Failed) says what.
    fn activate(&mut self, ability: impl Into<String>, target: Option<Entity>) -> &mut Self;

    /// The same, aimed at a point of the game's space.
    fn activate_at(&mut self, ability: impl Into<String>, point: Vec3) -> &mut Self;

    /// Cancels every run of an ability.
    fn cancel(&mut self, ability: impl Into<String>) -> &mut Self;

    /// Presses an input. That wakes the abilities that wait for it, and activates those that are on it.
    fn press(&mut self, input: impl Into<String>) -> &mut Self;

    /// The same, aimed at a point of the game's space.
    fn press_at(&mut self, input: impl Into<String>, point: Vec3) -> &mut Self;

    /// Lets go of an input.
    fn release(&mut self, input: impl Into<String>) -> &mut Self;

    /// Sends this entity a gameplay event, in which formulas see `other` as the other actor.
    fn send_event(&mut self, tag: impl Into<String>, value: f64, other: Option<Entity>) -> &mut Self;

    /// Sets what it decides for itself.
    fn set_ai(&mut self, ai: Ai) -> &mut Self;

    /// Has it walk this way at its `movement`'s speed, or stand for a zero. With `None`, that is up to its AI again.
    fn steer(&mut self, way: Option<Vec3>) -> &mut Self;

    /// Makes any other calls on this entity's actor, in turn with the other commands.
    ///
    /// ```
    /// # use {bevy::prelude::*, gasworks_bevy::ActorCommands};
    /// fn recruit(commands: &mut Commands, entity: Entity) {
    ///     commands.entity(entity).with_actor(|simulation, actor| Ok(simulation.set_team(actor, Some("Heroes"))?));
    /// }
    /// ```
    fn with_actor(
        &mut self,
        call: impl FnOnce(&mut Simulation, ActorHandle) -> Result<(), ActorError> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl ActorCommands for EntityCommands<'_> {
    fn apply_effect(&mut self, effect: impl Into<String>, source: Entity) -> &mut Self {
        let effect = effect.into();
        queue(self, "apply_effect", move |simulation, actor| {
            let (effect, source) = (simulation.library().effect(&effect)?, simulation.actor(source)?);
            Ok(simulation.apply_effect(effect, source, actor).map(drop)?)
        })
    }

    fn remove_effect(&mut self, effect: impl Into<String>) -> &mut Self {
        let effect = effect.into();
        queue(self, "remove_effect", move |simulation, actor| {
            let effect = simulation.library().effect(&effect)?;
            Ok(simulation.remove_effect(actor, effect).map(drop)?)
        })
    }

    fn set_target(&mut self, target: Option<Entity>) -> &mut Self {
        queue(self, "set_target", move |simulation, actor| {
            let target = other_actor(simulation, target)?;
            Ok(simulation.set_target(actor, target)?)
        })
    }

    fn activate(&mut self, ability: impl Into<String>, target: Option<Entity>) -> &mut Self {
        let ability = ability.into();
        queue(self, "activate", move |simulation, actor| {
            let (ability, target) = (simulation.library().ability(&ability)?, other_actor(simulation, target)?);
            Ok(simulation.activate(actor, ability, target).map(drop)?)
        })
    }

    fn activate_at(&mut self, ability: impl Into<String>, point: Vec3) -> &mut Self {
        let ability = ability.into();
        queue(self, "activate_at", move |simulation, actor| {
            let (ability, place) = (simulation.library().ability(&ability)?, simulation.places().to_plane(point));
            Ok(simulation.activate_at(actor, ability, place).map(drop)?)
        })
    }

    fn cancel(&mut self, ability: impl Into<String>) -> &mut Self {
        let ability = ability.into();
        queue(self, "cancel", move |simulation, actor| {
            let ability = simulation.library().ability(&ability)?;
            Ok(simulation.cancel(actor, ability)?)
        })
    }

    fn press(&mut self, input: impl Into<String>) -> &mut Self {
        let input = input.into();
        queue(self, "press", move |simulation, actor| {
            let input = simulation.library().tag(&input)?;
            Ok(simulation.press(actor, input)?)
        })
    }

    fn press_at(&mut self, input: impl Into<String>, point: Vec3) -> &mut Self {
        let input = input.into();
        queue(self, "press_at", move |simulation, actor| {
            let (input, place) = (simulation.library().tag(&input)?, simulation.places().to_plane(point));
            Ok(simulation.press_at(actor, input, place)?)
        })
    }

    fn set_ai(&mut self, ai: Ai) -> &mut Self {
        queue(self, "set_ai", move |simulation, actor| Ok(simulation.set_ai(actor, ai)?))
    }

    fn steer(&mut self, way: Option<Vec3>) -> &mut Self {
        queue(self, "steer", move |simulation, actor| {
            let way = way.map(|way| simulation.places().to_plane(way));
            Ok(simulation.steer(actor, way)?)
        })
    }

    fn release(&mut self, input: impl Into<String>) -> &mut Self {
        let input = input.into();
        queue(self, "release", move |simulation, actor| {
            let input = simulation.library().tag(&input)?;
            Ok(simulation.release(actor, input)?)
        })
    }

    fn send_event(&mut self, tag: impl Into<String>, value: f64, other: Option<Entity>) -> &mut Self {
        let tag = tag.into();
        queue(self, "send_event", move |simulation, actor| {
            let (tag, other) = (simulation.library().tag(&tag)?, other_actor(simulation, other)?);
            Ok(simulation.send_event(actor, tag, value, other).map(drop)?)
        })
    }

    fn with_actor(
        &mut self,
        call: impl FnOnce(&mut Simulation, ActorHandle) -> Result<(), ActorError> + Send + Sync + 'static,
    ) -> &mut Self {
        queue(self, "with_actor", call)
    }
}

/// Cannot be named outside of this crate, so that [`ActorCommands`] can grow.
pub trait Sealed {}

impl Sealed for EntityCommands<'_> {}

/// Not as an entity command, which Bevy's error handler would take for a panic once the entity is gone.
fn queue<'a, 'w>(
    commands: &'a mut EntityCommands<'w>,
    command: &'static str,
    call: impl FnOnce(&mut Simulation, ActorHandle) -> Result<(), ActorError> + Send + Sync + 'static,
) -> &'a mut EntityCommands<'w> {
    let entity = commands.id();
    let request = Request::new(entity, command, move |simulation| {
        simulation.actor(entity).and_then(|actor| call(simulation, actor))
    });
    commands.commands().queue(move |world: &mut World| request.submit(&mut world.into()));
    commands
}

fn other_actor(simulation: &Simulation, entity: Option<Entity>) -> Result<Option<ActorHandle>, ActorError> {
    entity.map(|entity| simulation.actor(entity)).transpose()
}
