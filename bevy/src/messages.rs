//! The core's events as Bevy messages, and as events for observers.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use gasworks_core::{CueMoment, Event, EventKind, TagKey};

use crate::{ActorError, Simulation, summons};

/// Something happened to an entity's actor. Every event of the simulation is sent, in order, cues included.
///
/// Read it as a message, or observe it on the entity. Observers run once the entity's components are up to date.
/// The last events of an actor come after its entity has despawned. An actor without an entity sends none.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorEvent {
    /// Whom it happened to.
    pub entity: Entity,
    /// By the simulation's clock, which starts when the bundle has loaded.
    pub time: Duration,
    /// What it was. [`Simulation::entity`] gives the entities of the other actors in it.
    pub kind: EventKind,
}

/// Something to show or play on an entity. [`cue_details`](gasworks_core::Library::cue_details) gives its `Cue` asset.
///
/// Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorCue {
    /// Whom it plays on. If this cue stops because the entity despawned, the entity is gone already.
    pub entity: Entity,
    /// By the simulation's clock.
    pub time: Duration,
    /// Which cue.
    pub tag: TagKey,
    /// Whether it starts, plays once or stops.
    pub moment: CueMoment,
    /// Who caused it, unless they have despawned.
    pub source: Option<Entity>,
    /// The effect's level within the cue's range, from 0 to 1.
    pub level: f64,
    /// What the effect did to the cue's attribute.
    pub magnitude: f64,
}

/// One of [`ActorCommands`](crate::ActorCommands) could not run, or an [`Actor`](crate::Actor) could not spawn.
/// It is logged as well.
///
/// An ability on cooldown or a refused effect is no such mistake, but an [`ActorEvent`].
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommandFailed {
    /// Whom it was for.
    pub entity: Entity,
    /// The method's name, or `"spawn"`.
    pub command: &'static str,
    /// What was wrong.
    pub error: ActorError,
}

/// What has been sent as messages, and observers have yet to hear of.
#[derive(Resource, Default)]
pub(crate) struct Unobserved(Vec<(ActorEvent, Option<ActorCue>)>);

/// Sends all that has happened as messages.
pub(crate) fn deliver(world: &mut DeferredWorld) {
    for Event { time, actor, kind, .. } in world.resource_mut::<Simulation>().bypass_change_detection().take_events() {
        match &kind {
            EventKind::Fault { message, .. } | EventKind::RanAway { message, .. } => log::warn!("{message}"),
            EventKind::Spawned { summon, template, .. } if world.resource::<Simulation>().entity(*summon).is_none() => {
                summons::spawn_entity(world, *summon, template);
            }
            _ => {}
        }
        let simulation = world.resource::<Simulation>();
        let Some(entity) = simulation.entity(actor) else { continue };
        let mut cue = None;
        if let EventKind::Cue { tag, moment, source, level, magnitude, .. } = kind {
            cue = Some(ActorCue { entity, time, tag, moment, source: simulation.entity(source), level, magnitude });
            world.write_message_batch(cue.clone());
        }
        let event = ActorEvent { entity, time, kind };
        world.write_message(event.clone());
        world.resource_mut::<Unobserved>().0.push((event, cue));
    }
}

pub(crate) fn trigger_observers(world: &mut World) {
    for (event, cue) in std::mem::take(&mut world.resource_mut::<Unobserved>().0) {
        world.trigger(event);
        if let Some(cue) = cue {
            world.trigger(cue);
        }
    }
}
