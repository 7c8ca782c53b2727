//! Where actors and projectiles are.

use super::*;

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
    /// Its size.
    pub radius: f64,
    /// If it was left to the game. Its `position` is then where it would be by itself.
    pub task: Option<TaskHandle>,
    /// It was left to the game, has covered its range, and waits to be finished.
    pub is_spent: bool,
}

/// # Places
impl World {
    /// Where an actor stands, and the way it faces in radians from +x. Dashes move it, and attacks turn it.
    pub fn place(&self, actor: ActorHandle) -> Result<([f64; 2], f64), Error> {
        let actor = &self.store().actors[self.store().find_actor(actor)?];
        Ok((actor.motion.at(self.sim().now()).into(), actor.facing))
    }

    /// How fast an actor is walking, dashing or being pushed, in units a second.
    pub fn velocity(&self, actor: ActorHandle) -> Result<[f64; 2], Error> {
        let motion = &self.store().actors[self.store().find_actor(actor)?].motion;
        Ok(if motion.until > self.sim().now() { motion.velocity().into() } else { [0.0; 2] })
    }

    /// The radius of an actor's circle.
    pub fn radius(&self, actor: ActorHandle) -> Result<f64, Error> {
        Ok(self.store().actors[self.store().find_actor(actor)?].radius)
    }

    /// Puts an actor there at once, and a walk, a dash or a push goes on from there. What it then touches is hit at the
    /// next [`advance`](Self::advance), or the next call that runs rules, such as [`press`](Self::press).
    pub fn set_place(&mut self, actor: ActorHandle, position: [f64; 2], facing: f64) -> Result<(), Error> {
        let (id, place, facing) = (self.store().find_actor(actor)?, point(position)?, finite(facing)?);
        if self.place(actor)? != (position, facing) {
            self.log_on(actor, || ActorCall::SetPlace(position, facing));
            self.change(|sim| sim.store.set_facing(id, facing));
            self.change(|sim| sim.chain(|sim| sim.put_at(id, place)));
        }
        Ok(())
    }

    /// The projectiles in flight, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> + '_ {
        self.store().in_flight().map(|projectile| {
            let (flying, now) = (&self.store().projectiles[projectile], self.sim().now());
            let (source, is_left) = (self.store().handle(flying.spec.source), flying.course.is_left_to_game);
            Projectile {
                id: flying.age,
                ability: self.library().catalogue[flying.ability],
                source,
                position: flying.at(now).into(),
                velocity: flying.velocity.into(),
                radius: flying.radius,
                task: is_left.then_some(TaskHandle { actor: source, age: flying.age }),
                is_spent: is_left && (now - flying.launched).seconds() >= flying.lifetime,
            }
        })
    }
}
