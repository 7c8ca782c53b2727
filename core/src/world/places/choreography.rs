//! What a trace keeps of places, for the stage to draw, and of what was missed.

use super::{Capsule, Motion, Vector};
use crate::library::*;
use crate::world::{Engine, Happening, Time};

/// Each list is in order of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choreography {
    pub placings: Vec<Placing>,
    pub probes: Vec<Probe>,
    pub flights: Vec<Flight>,
}

/// An actor's motion and facing, until its next placing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub time: Time,
    pub actor: ActorId,
    pub motion: Motion,
    /// Radians from +x.
    pub facing: f64,
}

/// A shape as it was tested.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub time: Time,
    pub owner: ActorId,
    pub site: SiteId,
    pub shape: Capsule,
    /// One of a swing's.
    pub is_swung: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    pub owner: ActorId,
    pub site: SiteId,
    pub radius: f64,
    pub from: Vector,
    pub velocity: Vector,
    pub since: Time,
    /// `None` if it outlasts the run.
    pub until: Option<Time>,
}

/// Why an actor was not hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// This far from the shape at the nearest.
    By(f64),
    /// The swing went through it between two tests, the nearer of which was this far off.
    BetweenTests(f64),
    /// The projectile fell this far short.
    Short(f64),
    Tags,
    /// Nearer actors took up the limit.
    Limit,
    /// The projectile hit another first.
    Blocked(ActorId),
}

impl Engine<'_> {
    fn choreography(&mut self) -> Option<&mut Choreography> {
        let trace = self.state.trace.as_mut().filter(|trace| !trace.is_cut_short)?;
        let Choreography { placings, probes, flights } = &trace.choreography;
        (placings.len() + probes.len() + flights.len() < trace.room).then_some(&mut trace.choreography)
    }

    pub(in crate::world) fn note_place(&mut self, actor: ActorId) {
        let (time, motion, facing) = (self.state.now, self.state.actors[actor].motion, self.state.actors[actor].facing);
        if let Some(kept) = self.choreography() {
            kept.placings.push(Placing { time, actor, motion, facing });
        }
    }

    pub(super) fn note_probe(&mut self, owner: ActorId, site: SiteId, shape: Capsule, is_swung: bool) {
        let time = self.state.now;
        if let Some(kept) = self.choreography() {
            kept.probes.push(Probe { time, owner, site, shape, is_swung });
        }
    }

    /// Returns its place among the flights.
    pub(super) fn note_flight(&mut self, flight: Flight) -> Option<usize> {
        let flights = &mut self.choreography()?.flights;
        flights.push(flight);
        Some(flights.len() - 1)
    }

    /// `tags` are those of the node at `site`.
    pub(super) fn note_miss(&mut self, owner: ActorId, site: SiteId, target: ActorId, miss: Miss, tags: &Test) {
        if miss == Miss::Tags {
            self.note(Some(crate::formula::Reason::TargetTags), |this| {
                (this.field(site, "tags"), this.deciding_tags(target, tags, None))
            });
        }
        self.record(owner, Happening::Missed { site, target, miss });
    }
}
