//! The core's events as Bevy messages.

use std::time::Duration;

use bevy_ecs::prelude::*;
use gasworks_core::{CueMoment, Event, EventKind, TagKey};

use crate::{ActorError, Simulation};

/// Something happened to an entity's actor. Every event of the simulation is sent, in order, cues included.
///
/// The last events of an actor come after its entity has despawned. An actor without an entity sends none.
#[derive(Message, Clone, Debug, PartialEq)]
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
#[derive(Message, Clone, Debug, PartialEq)]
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

/// Messages that are about to be sent.
#[derive(Default)]
pub(crate) struct Outbox {
    pub events: Vec<ActorEvent>,
    pub cues: Vec<ActorCue>,
}

impl Outbox {
    pub fn drain(simulation: &mut Simulation) -> Self {
        let mut outbox = Self::default();
        for Event { time, actor, kind, .. } in simulation.drain_events().collect::<Vec<_>>() {
            if let EventKind::Fault { message, .. } = &kind {
                log::warn!("{message}");
            }
            let Some(entity) = simulation.entity(actor) else { continue };
            if let EventKind::Cue { tag, moment, source, level, magnitude, .. } = kind {
                let source = simulation.entity(source);
                outbox.cues.push(ActorCue { entity, time, tag, moment, source, level, magnitude });
            }
            outbox.events.push(ActorEvent { entity, time, kind });
        }
        outbox
    }
}
