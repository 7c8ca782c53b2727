//! Where actors and projectiles are.

use super::*;
use crate::sim::geometry::Vector;

/// A projectile in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    /// The same for all of its flight, and never used again.
    pub id: u64,
    /// What launched it.
    pub ability: AbilityKey,
    /// Who launched it. That actor may have despawned.
    pub source: ActorHandle,
    /// Of its centre.
    pub position: [f64; 2],
    /// In units a second.
    pub velocity: [f64; 2],
}

/// # Places
impl World {
    /// Where an actor stands, and the way it faces in radians from +x. Dashes move it, and attacks turn it.
    pub fn place(&self, actor: ActorHandle) -> Result<([f64; 2], f64), Error> {
        let actor = &self.store().actors[self.store().find_actor(actor)?];
        let Vector(x, y) = actor.motion.at(self.sim().now());
        Ok(([x, y], actor.facing))
    }

    /// Puts an actor there at once, and a dash goes on from there. What it then touches is hit at the next
    /// [`advance`](Self::advance), or the next call that runs rules, such as [`press`](Self::press).
    pub fn set_place(&mut self, actor: ActorHandle, [x, y]: [f64; 2], facing: f64) -> Result<(), Error> {
        let (actor, place, facing) = (self.store().find_actor(actor)?, Vector(finite(x)?, finite(y)?), finite(facing)?);
        self.change(|sim| sim.store.set_facing(actor, facing));
        self.change(|sim| sim.chain(|sim| sim.put_at(actor, place)));
        Ok(())
    }

    /// The projectiles in flight, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> + '_ {
        self.store().in_flight().map(|projectile| {
            let flying = &self.store().projectiles[projectile];
            let (Vector(x, y), Vector(across, up)) = (flying.at(self.sim().now()), flying.velocity);
            let (ability, source) = (self.library().catalogue[flying.ability], self.store().handle(flying.spec.source));
            Projectile { id: flying.age, ability, source, position: [x, y], velocity: [across, up] }
        })
    }
}
