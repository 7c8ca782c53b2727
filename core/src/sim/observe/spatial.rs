//! What a trace keeps of places, for the stage to draw.

use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::geometry::{Capsule, Motion, Vector};
use crate::sim::ids::ProjectileId;
use crate::sim::store::{Actor, Projectile};

/// Each list is in order of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpatialTrace {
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

impl Sim<'_> {
    /// Unless there is no trace, or no room in it.
    pub(super) fn spatial(&mut self) -> Option<&mut SpatialTrace> {
        let recorder = self.observer.recorder_mut().filter(|recorder| !recorder.trace.is_cut_short)?;
        let SpatialTrace { placings, probes, flights } = &recorder.trace.spatial;
        (placings.len() + probes.len() + flights.len() < recorder.room).then_some(&mut recorder.trace.spatial)
    }

    #[inline]
    pub(in crate::sim) fn note_place(&mut self, actor: ActorId) {
        if self.is_traced() {
            let (time, &Actor { motion, facing, .. }) = (self.now(), &self.store.actors[actor]);
            if let Some(kept) = self.spatial() {
                kept.placings.push(Placing { time, actor, motion, facing });
            }
        }
    }

    pub(in crate::sim) fn note_launch(&mut self, projectile: ProjectileId) {
        let launched @ &Projectile { age, radius, from, velocity, launched: since, .. } =
            &self.store.projectiles[projectile];
        let (owner, site) = (launched.spec.source, launched.definition(self.library).site);
        let target = launched.flow.target;
        self.record(|recorder| recorder.aimed_at.entry(target).or_default().push(age));
        if let Some(SpatialTrace { flights, .. }) = self.spatial() {
            let place = flights.len();
            flights.push(Flight { owner, site, radius, from, velocity, since, until: None });
            self.record(|recorder| recorder.flights.insert(age, place));
        }
    }
}
