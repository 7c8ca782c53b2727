//! Where actors are, how they move, and what reaches them (P).

mod areas;
mod dashes;
mod launches;
mod motion;
mod projectiles;
mod pushes;
mod reports;
mod sides;
mod swings;
mod targeting;

use super::Sim;
use super::clock::Chore;
use super::geometry::{self, Motion, Vector};
use super::store::Gait;
use super::values::Context;
use crate::library::code::{Code, Who};
use crate::library::*;
pub(crate) use targeting::Actors;

/// Far beyond any level, and small enough to square.
pub(super) const LONGEST: f64 = 1e12;
/// Looking through this many actors or projectiles is one unit of work.
const BODIES_PER_UNIT: usize = 32;

impl Sim<'_> {
    /// Of a search that has looked at so many actors or projectiles.
    #[inline]
    pub(super) fn count_bodies(&mut self, bodies: usize) {
        self.limits.add_work(bodies / BODIES_PER_UNIT);
        self.limits.bill(bodies, Chore::Evaluation);
    }

    #[inline]
    pub(super) fn position(&self, actor: ActorId) -> Vector {
        self.store.actors[actor].motion.at(self.now())
    }

    #[inline]
    pub(super) fn offset(&self, from: ActorId, to: ActorId) -> Vector {
        self.position(to) - self.position(from)
    }

    pub(super) fn distance(&self, from: ActorId, to: ActorId) -> f64 {
        self.offset(from, to).length()
    }

    pub(super) fn angle_to(&self, from: ActorId, to: ActorId) -> f64 {
        let offset = self.offset(from, to);
        if offset == Vector::ZERO {
            return 0.0;
        }
        let degrees = geometry::degrees(offset.angle() - self.store.actors[from].facing);
        180.0 - geometry::wrap(180.0 - degrees, 360.0)
    }

    #[inline]
    pub(super) fn is_moving(&self, actor: ActorId) -> bool {
        self.store.actors[actor].motion.until > self.now()
    }

    /// Where that actor stands, or with none, the spec's point (P7).
    pub(super) fn place_of(&self, anchor: Option<Who>, context: &Context) -> Vector {
        match anchor {
            Some(role) => self.position(context.actor(role)),
            None => context.spec.point.get().unwrap_or_else(|| self.position(context.target())),
        }
    }

    /// Unless `offset` is zero.
    pub(super) fn turn_along(&mut self, actor: ActorId, offset: Vector) {
        if offset != Vector::ZERO && self.store.set_facing(actor, offset.angle()) {
            self.note_place(actor);
        }
    }

    /// Turns an ability's owner to its flow's target, or to the point that it was given, if that is elsewhere (P1, R8).
    /// Returns the way from the one to the other.
    fn turn_to_aim(&mut self, context: &Context) -> Vector {
        let (owner, anchor) = (context.spec.source, (!context.payload.is_aimed).then_some(Who::TARGET));
        let offset = self.place_of(anchor, context) - self.position(owner);
        self.turn_along(owner, offset);
        offset
    }

    /// Turns as [`turn_to_aim`](Self::turn_to_aim) does, and returns the way that the owner then faces.
    fn take_aim(&mut self, context: &Context) -> Vector {
        self.turn_to_aim(context).direction().unwrap_or_else(|| self.ahead_of(context.spec.source))
    }

    pub(super) fn ahead_of(&self, actor: ActorId) -> Vector {
        Vector::toward(self.store.actors[actor].facing)
    }

    #[inline]
    pub fn length(&mut self, code: &Code, context: &Context) -> f64 {
        self.evaluate(code, context).clamp(0.0, LONGEST)
    }
}
