//! Changing an actor's motion, and what has to be worked out again then.
//!
//! Each actor has one alarm, for the first instant in which it may have to stop, or may enter or leave an area. A
//! change of motion only ever brings it forward, so a crowd that chooses ten times a second sets few timers.

use super::*;
use crate::sim::clock::Time;
use crate::sim::geometry::TOUCHING;
use crate::sim::store::{Actor, Goal};

impl Goal {
    /// The distance up to which two actors count as near, and whether that is what it wants.
    fn threshold(self) -> (f64, bool) {
        match self {
            Self::Within(distance) => (distance + TOUCHING, true),
            Self::Beyond(distance) => (distance - TOUCHING, false),
        }
    }

    pub(in crate::sim) fn is_met_at(self, distance: f64) -> bool {
        let (threshold, wants_near) = self.threshold();
        (distance <= threshold) == wants_near
    }
}

impl Sim<'_> {
    /// Swings, projectiles, areas and walkers have looked ahead at who is where, so they have to look again.
    pub(in crate::sim) fn set_motion(&mut self, actor: ActorId, motion: Motion, gait: Gait) {
        self.stop_skipping_tests();
        self.note_near_misses(actor);
        self.store.set_motion(self.library, actor, motion, gait);
        self.note_place(actor);
        self.aim_again_at(actor);
        self.watch_stop(actor);
        if !self.store.pursuers(actor).is_empty() {
            self.watch_pursuers(actor);
        }
        if self.library.uses.areas {
            self.watch_areas_around(actor);
            for entry in self.store.areas_held_by(actor) {
                self.watch_all_near(entry);
            }
        }
    }

    /// Where it is.
    pub(in crate::sim) fn halt(&mut self, actor: ActorId) {
        if self.store.actors[actor].gait != Gait::Still {
            self.set_motion(actor, Motion::still(self.position(actor), self.now()), Gait::Still);
        }
    }

    /// Whatever moves it goes on from there.
    pub fn put_at(&mut self, actor: ActorId, place: Vector) {
        let (&Actor { motion: old, gait, .. }, now) = (&self.store.actors[actor], self.now());
        let to = place + (old.to - old.at(now));
        self.set_motion(actor, Motion { from: place, to, since: now, until: old.until.max(now) }, gait);
    }

    /// Of an actor that has just spawned.
    pub(in crate::sim) fn enter_stage(&mut self, actor: ActorId) {
        self.stop_skipping_tests();
        self.note_place(actor);
        if let Some(target) = self.store.actors[actor].target {
            self.turn_along(actor, self.offset(actor, target));
        }
        self.aim_again_at(actor);
        self.watch_areas_around(actor);
    }

    /// No later than then. A client's actors go only where the server says.
    #[inline]
    pub(super) fn review_place_by(&mut self, actor: ActorId, at: Time) {
        if !self.is_a_client()
            && let Some(alarm) = self.store.advance_alarm(actor, at)
        {
            self.set_timer(alarm);
        }
    }

    #[inline(never)]
    fn watch_pursuers(&mut self, actor: ActorId) {
        let pursuers: Vec<ActorId> = self.store.pursuers(actor).iter().map(|(pursuer, ())| pursuer).collect();
        self.count_bodies(pursuers.len());
        for pursuer in pursuers {
            self.watch_stop(pursuer);
        }
    }

    fn watch_stop(&mut self, actor: ActorId) {
        let (walker, now) = (&self.store.actors[actor], self.now());
        if walker.gait == Gait::Push {
            return self.review_place_by(actor, walker.motion.until.max(now));
        }
        let Some((pursued, goal)) = walker.pursued.zip(walker.goal) else { return };
        let ((threshold, wants_near), other) = (goal.threshold(), &self.store.actors[pursued].motion);
        let is_near = walker.motion.is_within(threshold, other, now);
        let at = if is_near == wants_near { now } else { walker.motion.next_crossing(threshold, other, now, is_near) };
        self.review_place_by(actor, at);
    }

    /// Its alarm has gone off.
    #[inline(never)]
    pub(in crate::sim) fn review_place(&mut self, actor: ActorId) {
        let Actor { gait, goal, pursued, .. } = self.store.actors[actor];
        if gait == Gait::Push && !self.is_moving(actor) {
            self.halt(actor);
            self.store.signal(actor, Signal::WALK);
        } else if let Some((pursued, goal)) = pursued.zip(goal)
            && goal.is_met_at(self.offset(pursued, actor).norm())
        {
            self.stop_at(actor, pursued, goal);
        }
        if self.library.uses.areas {
            self.cross_areas(actor);
        }
        // Only now, so that none of the above sets it again for what is being done.
        self.store.clear_place_alarm(actor);
        if !self.store.actors[actor].is_gone && !self.limits.is_chain_dropped() {
            self.watch_stop(actor);
            self.watch_areas_around(actor);
        }
    }

    /// It takes back what it overshot in the last microsecond, so that the distance is just the figure (P10).
    fn stop_at(&mut self, actor: ActorId, pursued: ActorId, goal: Goal) {
        let (Goal::Within(figure) | Goal::Beyond(figure)) = goal;
        let (offset, mut place) = (self.offset(pursued, actor), self.position(actor));
        let speed = |actor: ActorId| self.store.actors[actor].motion.velocity().norm();
        let overshoot = (offset.norm() - figure).abs();
        if overshoot > 0.0
            && overshoot <= 2e-6 * (speed(actor) + speed(pursued))
            && let Some(away) = offset.direction()
        {
            place = self.position(pursued) + away * figure;
        }
        self.set_motion(actor, Motion::still(place, self.now()), Gait::Still);
        self.store.signal(actor, Signal::PROMPT);
    }
}
