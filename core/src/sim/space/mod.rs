//! Where actors are, how they move, and what reaches them (P1 to P5).

mod dashes;
mod projectiles;
mod swings;
mod targeting;

use super::Sim;
use super::geometry::{self, Motion, Vector};
use super::values::Context;
use crate::library::code::Code;
use crate::library::*;

/// Far beyond any level, and small enough to square.
const LONGEST: f64 = 1e12;
/// Looking through this many actors or projectiles is one unit of work.
const BODIES_PER_UNIT: usize = 32;

impl Sim<'_> {
    #[inline]
    pub(super) fn position(&self, actor: ActorId) -> Vector {
        self.store.actors[actor].motion.at(self.now())
    }

    #[inline]
    fn offset(&self, from: ActorId, to: ActorId) -> Vector {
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

    /// Turns to `target`, if that is elsewhere (P1).
    fn turn_to(&mut self, actor: ActorId, target: ActorId) {
        let offset = self.offset(actor, target);
        if offset != Vector::ZERO {
            self.store.set_facing(actor, offset.angle());
            self.note_place(actor);
        }
    }

    /// Turns as [`turn_to`](Self::turn_to) does, and returns the way that it then faces.
    fn aim_at(&mut self, actor: ActorId, target: ActorId) -> Vector {
        self.turn_to(actor, target);
        let offset = self.offset(actor, target);
        if offset == Vector::ZERO {
            return Vector::toward(self.store.actors[actor].facing);
        }
        let length = offset.length();
        Vector(offset.0 / length, offset.1 / length)
    }

    /// Swings and projectiles have looked ahead at who is where, so they have to look again.
    fn set_motion(&mut self, actor: ActorId, motion: Motion) {
        self.stop_skipping_tests();
        self.note_near_misses(actor);
        self.store.set_motion(self.library, actor, motion, self.now());
        self.note_place(actor);
        self.aim_again_at(actor);
    }

    /// Of an actor that has just spawned.
    pub(super) fn enter_stage(&mut self, actor: ActorId) {
        self.stop_skipping_tests();
        self.note_place(actor);
        if let Some(target) = self.store.actors[actor].target {
            self.turn_to(actor, target);
        }
        self.aim_again_at(actor);
    }

    pub fn set_team(&mut self, actor: ActorId, team: Option<HashedName>) {
        self.stop_skipping_tests();
        self.store.set_team(actor, team);
        self.aim_all_again();
    }

    #[inline]
    fn length(&mut self, code: &Code, context: &Context) -> f64 {
        self.evaluate(code, context).clamp(0.0, LONGEST)
    }
}
