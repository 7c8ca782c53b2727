//! What a trace keeps of places, for the stage to draw.

use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::geometry::{Capsule, Motion, Sector, Vector};
use crate::sim::ids::{Age, EntryId, ProjectileId};
use crate::sim::store::{Actor, Circle, Entry, EntryNumber, Gait, Projectile};

/// Each list is in order of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpatialTrace {
    pub placings: Vec<Placing>,
    pub probes: Vec<Probe>,
    pub flights: Vec<Flight>,
    pub zones: Vec<Zone>,
}

/// An actor's motion and facing, until its next placing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub time: Time,
    pub actor: ActorId,
    pub motion: Motion,
    /// Radians from +x.
    pub facing: f64,
    pub gait: Gait,
}

/// An effect's area, for as long as it is open and keeps its radius and its centre (P11).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub effect: EffectId,
    pub entry: EntryNumber,
    pub holder: ActorId,
    pub source: ActorId,
    /// `None` if it is round its holder.
    pub centre: Option<Vector>,
    pub radius: f64,
    pub since: Time,
    /// `None` if it outlasts the run.
    pub until: Option<Time>,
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
    /// The part of a circle that a `Cone` takes.
    pub sector: Option<Sector>,
}

/// How a straight stretch of a flight began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    Launch,
    Bounce,
    /// A homing projectile turned.
    Turn,
}

/// One straight stretch of a projectile's flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// The same for all stretches of one projectile.
    pub projectile: u64,
    pub leg: Leg,
    pub owner: ActorId,
    pub site: SiteId,
    pub radius: f64,
    pub from: Vector,
    pub velocity: Vector,
    pub since: Time,
    /// `None` if it outlasts the run.
    pub until: Option<Time>,
}

impl Sim<'_> {
    /// Unless there is no trace, or no room in it.
    pub(super) fn spatial(&mut self) -> Option<&mut SpatialTrace> {
        let recorder = self.observer.recorder_mut().filter(|recorder| !recorder.trace.is_cut_short)?;
        let SpatialTrace { placings, probes, flights, zones } = &recorder.trace.spatial;
        (placings.len() + probes.len() + flights.len() + zones.len() < recorder.room)
            .then_some(&mut recorder.trace.spatial)
    }

    #[inline]
    pub(in crate::sim) fn note_place(&mut self, actor: ActorId) {
        if self.is_traced() {
            let (time, &Actor { motion, facing, gait, .. }) = (self.now(), &self.store.actors[actor]);
            if let Some(kept) = self.spatial() {
                kept.placings.push(Placing { time, actor, motion, facing, gait });
            }
        }
    }

    /// Of a projectile that begins a straight stretch.
    pub(in crate::sim) fn note_leg(&mut self, id: ProjectileId, leg: Leg) {
        if !self.is_traced() {
            return;
        }
        let flying @ &Projectile { age, radius, from, velocity, launched: since, .. } = &self.store.projectiles[id];
        let (owner, site, target) = (flying.spec.source, flying.definition(self.library).0, flying.flow.target);
        self.note_end_of_leg(age);
        if leg == Leg::Launch {
            self.record(|recorder| recorder.aimed_at.entry(target).or_default().push(age));
        }
        if let Some(SpatialTrace { flights, .. }) = self.spatial() {
            let place = flights.len();
            flights.push(Flight { projectile: age, leg, owner, site, radius, from, velocity, since, until: None });
            self.record(|recorder| recorder.flights.insert(age, place));
        }
    }

    pub(in crate::sim) fn note_end_of_leg(&mut self, projectile: Age) {
        let now = self.now();
        self.record(|recorder| {
            recorder.nearest.remove(&projectile);
            if let Some(place) = recorder.flights.remove(&projectile) {
                recorder.trace.spatial.flights[place].until = Some(now);
            }
        });
    }

    /// Of an area that has opened, changed or closed.
    pub(in crate::sim) fn note_zone(&mut self, entry: EntryId) {
        let (held @ &Entry { effect, target: holder, age, .. }, since) = (&self.store.entries[entry], self.now());
        let (entry, circle) = (held.number(), held.circle());
        self.record(|recorder| {
            if let Some(place) = recorder.zones.remove(&age) {
                recorder.trace.spatial.zones[place].until = Some(since);
            }
        });
        if let (Some(Circle { centre, radius, source }), Some(SpatialTrace { zones, .. })) = (circle, self.spatial()) {
            let place = zones.len();
            zones.push(Zone { effect, entry, holder, source, centre, radius, since, until: None });
            self.record(|recorder| recorder.zones.insert(age, place));
        }
    }
}
