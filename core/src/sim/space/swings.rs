//! Weapon traces (P4).
//!
//! After each test a swing works out the first of its later tests that could touch anyone, and sets its
//! alarm for that one. Any change to who is where has all such swings go on from their next test.

use std::f64::consts::TAU;

use super::targeting::Actors;
use super::*;
use crate::sim::abilities::Visit;
use crate::sim::clock::{Clock, Order, Subject, Time};
use crate::sim::geometry::{Area, Capsule, TOUCHING};
use crate::sim::ids::WaitId;
use crate::sim::observe::Happening;
use crate::sim::store::{Flow, Progress, Swing, Wait};

const FRAMES_A_SECOND: f64 = 60.0;
const MOST_SUBSTEPS: u32 = 1000;
const MOST_TESTS_PAID: u64 = 60_000;

impl Swing {
    /// From the swing's start.
    #[inline]
    pub(in crate::sim) fn time_of(&self, test: u64) -> Time {
        Time::ZERO.lap(test, self.interval).min(self.length)
    }

    /// Both ends are tested, even of a swing that takes no time.
    #[inline]
    pub(in crate::sim) fn is_last(&self, test: u64) -> bool {
        test > 0 && self.time_of(test) == self.length
    }

    pub(in crate::sim) fn angle_of(&self, test: u64) -> f64 {
        let elapsed = self.time_of(test);
        let is_last = test > 0 && elapsed == self.length;
        self.start
            + self.arc * if is_last { 1.0 } else { elapsed.seconds() / self.length.max(Time::SHORTEST).seconds() }
    }

    pub(in crate::sim) fn blade(&self, hilt: Vector, angle: f64) -> Capsule {
        Capsule { from: hilt, to: hilt + Vector::toward(angle) * self.reach, radius: self.radius }
    }

    /// The first test, from its next on, that may touch a circle that stands at `offset` from a hilt that stands.
    fn first_test_near(&self, offset: Vector, radius: f64, rounding: f64) -> u64 {
        let distance = offset.dot(offset).sqrt();
        let width = self.radius + radius + 2.0 * TOUCHING + 1e-6 * (distance + radius + self.radius) + rounding;
        if distance > self.reach + width {
            return u64::MAX;
        } else if distance <= 1.2 * width || self.start.abs() + self.arc.abs() > 1e6 {
            return 0;
        }
        // A little more than half the angle that it fills, which is the arcsine of this.
        let sine = width / distance;
        let half = sine * (1.0 + 0.27 * sine * sine);
        let turn =
            geometry::wrap((offset.angle() - self.angle_of(self.tests)) * self.arc.signum() + half, TAU) - 2.0 * half;
        if turn <= 0.0 {
            return 0;
        }
        let seconds = self.time_of(self.tests).seconds() + turn / self.arc.abs() * self.length.seconds();
        (((seconds - 1e-6) / self.interval) as i64).max(0) as u64 + 1
    }
}

impl Wait {
    pub(in crate::sim) fn swing(&self) -> &Swing {
        let Progress::Swing(swing) = &self.progress else { unreachable!("only a swing is asked for its swing") };
        swing
    }

    /// Of a swing: the first test whose turn has not come, whether it is to be skipped or not.
    pub(in crate::sim) fn next_test(&self, id: WaitId, clock: &Clock) -> u64 {
        let (swing, order) = (self.swing(), Order::new(Subject::Wait(id), self.age));
        let Some(skips_to) = self.skips_to else { return swing.tests };
        let roughly = ((clock.now() - self.started).seconds() / swing.interval) as u64;
        let mut test = roughly.saturating_sub(1).clamp(swing.tests, skips_to);
        while test < skips_to && !swing.is_last(test) && clock.has_passed(self.started + swing.time_of(test), order) {
            test += 1;
        }
        test
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(in crate::sim) fn begin_swing(&mut self, visit: Visit, context: &Context) {
        let Task::WeaponTrace { reach, radius, from, until, seconds, substeps, .. } = &visit.node.task else { return };
        let (reach, radius) = (self.length(reach, context), self.length(radius, context));
        let (owner, length) = (context.spec.source, Time::wait(self.evaluate(seconds, context)));
        self.turn_to_aim(context);
        let mut swing = Swing {
            reach,
            radius,
            start: self.store.actors[owner].facing + geometry::radians(*from),
            arc: geometry::radians(until - from),
            length,
            interval: 1.0 / (FRAMES_A_SECOND * f64::from((*substeps).clamp(1, MOST_SUBSTEPS))),
            tests: 0,
            hit: Default::default(),
            is_left_to_game: false,
        };
        if self.store.settings.left_to_game.traces {
            let (hilt, numbers) = (self.position(owner), [reach, radius, swing.start, swing.arc, length.seconds()]);
            swing.is_left_to_game = self.asks_game_at(visit, &numbers, Some(Area::along(hilt, hilt, reach + radius)));
        }
        let first_test = (!swing.is_left_to_game).then_some(self.now());
        if first_test.is_some() {
            // Which tests it skips is no fact, so a game's world pays for them all now (T8).
            self.limits
                .set_debt(self.limits.debt() + ((length.seconds() / swing.interval) as u64).min(MOST_TESTS_PAID));
        }
        self.add_wait(visit, Progress::Swing(swing), first_test);
    }

    #[inline(never)]
    pub(in crate::sim) fn test_swing(&mut self, wait: WaitId) {
        self.limits.set_debt(self.limits.debt() - 1);
        // If it skipped to this test, someone is in reach or it is the last, so looking further ahead would not pay.
        let is_due = self.store.waits[wait].skips_to.is_some();
        if let Some(test) = self.store.waits[wait].skips_to {
            self.pass_tests(wait, test);
        }
        let held @ &Wait { owner, flow, .. } = &self.store.waits[wait];
        let (node, swing, hilt) = (held.definition(self.library), held.swing(), self.position(owner));
        let Task::WeaponTrace { side, ref tags, .. } = node.task else { return };
        let (test, earlier_hits, is_last) = (swing.tests, swing.hit.len(), swing.is_last(swing.tests));

        // The first test that may touch anyone whom this one does not.
        let mut first_in_reach = if self.is_moving(owner) { 0 } else { u64::MAX };
        let (mut found, mut blade) = (Actors::new(), None);
        self.store.for_actors_near(
            Area::along(hilt, hilt, swing.reach + swing.radius),
            self.sides(owner, side),
            |actor| {
                if actor == owner || swing.hit.contains(&actor) {
                    return;
                }
                let mut first = 0;
                if !is_due && first_in_reach > test && !self.is_moving(actor) {
                    let (offset, rounding) = (self.position(actor) - hilt, 1e-9 * (hilt.0.abs() + hilt.1.abs()));
                    first = swing.first_test_near(offset, self.store.actors[actor].radius, rounding);
                }
                if first <= test
                    && self.gap(blade.get_or_insert_with(|| swing.blade(hilt, swing.angle_of(test))), actor) <= TOUCHING
                    && self.qualifies(actor, tags)
                {
                    found.push(actor);
                } else {
                    first_in_reach = first_in_reach.min(first);
                }
            },
        );
        self.sort_nearest_first(&mut found, hilt);

        self.note_test(wait, test);
        if let Progress::Swing(swing) = self.store.progress_mut(wait) {
            swing.tests += 1;
            for &actor in &found {
                swing.hit.push(actor);
            }
        }
        if is_last {
            self.note_end_of_swing(wait);
        } else {
            self.plan_next_test(wait, first_in_reach);
        }
        if is_last || !found.is_empty() {
            self.resume_flow(wait, !is_last, |this, run| {
                for (lap, &target) in (earlier_hits..).zip(&found) {
                    if !this.store.runs[run].has_ended {
                        let flow = this.store.leave_target(this.library, flow);
                        this.because(owner, Happening::Hit { site: node.site, target }, |this| {
                            this.run_pin(run, &node.other, Flow { target, ..flow }.on_lap(lap));
                        });
                    }
                }
                if is_last {
                    this.run_pin(run, &node.then, flow);
                }
            });
        }
    }

    /// The last test is never skipped.
    fn plan_next_test(&mut self, wait: WaitId, first_in_reach: u64) {
        let held @ &Wait { age, started, .. } = &self.store.waits[wait];
        let swing = held.swing();
        let past_the_end = (swing.length.seconds() / swing.interval) as i64 as u64 + 2;
        let next = first_in_reach.min(past_the_end).max(swing.tests);
        let at = started + swing.time_of(next);
        if next > swing.tests {
            self.store.set_skip(wait, Some(next));
        }
        self.set_alarm(wait, at, age);
    }

    /// Ends a skip at this test.
    pub(super) fn pass_tests(&mut self, wait: WaitId, until: u64) {
        self.note_skipped_tests(wait, until);
        self.store.set_skip(wait, None);
        if let Progress::Swing(swing) = self.store.progress_mut(wait) {
            swing.tests = until;
        }
    }

    /// Before a change to who is where.
    pub fn stop_skipping_tests(&mut self) {
        while let Some(wait) = self.store.oldest_skipping_swing() {
            let held @ &Wait { age, started, alarm, .. } = &self.store.waits[wait];
            let test = held.next_test(wait, &self.clock);
            let at = started + held.swing().time_of(test);
            self.pass_tests(wait, test);
            if alarm.is_none_or(|alarm| alarm.at != at) {
                self.set_alarm(wait, at, age);
            }
        }
    }
}
