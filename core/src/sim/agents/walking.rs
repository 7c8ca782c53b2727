//! Choosing how to walk (P10, R8).

use super::*;
use crate::sim::geometry::Motion;
use crate::sim::space::LONGEST;
use crate::sim::store::{Gait, Goal};
use crate::sim::values::Context;

/// Seconds. A walk that would take longer is planned only this far.
const LONGEST_WALK: f64 = 1e9;

/// Between multiples of `think`, a walker sets off for a new target at most so often in so long.
const MOST_STARTS: u32 = 3;
const STARTS_SPAN: Time = Time::from_microseconds(100_000);

/// A straight walk.
struct Stride {
    ahead: Vector,
    speed: f64,
    end: End,
}

#[derive(Clone, Copy)]
enum End {
    At(Vector),
    /// So far, and on until after its next choice.
    Beyond(f64),
}

impl<'l> Agents<'l> {
    pub(super) fn add_walker(&mut self, sim: &mut Sim, index: usize, movement: &MovementDef) {
        let Agent { actor, first_sleeper, .. } = self.agents[index];
        sim.store.subscribe(first_sleeper, actor, Signal::WALK, WALK);
        for (who, signal) in movement.speed.reads().signals_with_level(sim.library) {
            if who != Who::TARGET {
                sim.watch_as(actor, who, first_sleeper, signal, SPEED);
            }
        }
        self.walkers.grow(index + 1);
        self.walkers.set(index, true);
        self.stirred.grow(index + 1);
        self.stirred.set(index, true);
        self.agents[index].must_choose = true;
    }

    /// Always true.
    #[inline(never)]
    pub(super) fn walk(&mut self, sim: &mut Sim<'l>) -> bool {
        let debt = sim.limits.debt();
        sim.chain(|sim| {
            // A restore stirs every walker, so only their choices add to a game's debt (T8).
            sim.limits.set_debt(debt);
            if std::mem::take(&mut self.is_time_to_walk) {
                let mut next = 0;
                while let Some(index) = self.walkers.first_from(next) {
                    self.agents[index].must_choose = true;
                    self.choose_walk(sim, index, true);
                    next = index + 1;
                }
            }
            while let Some(index) = self.stirred.first_from(0) {
                self.choose_walk(sim, index, false);
            }
        });
        true
    }

    fn choose_walk(&mut self, sim: &mut Sim, index: usize, is_thinking: bool) {
        self.stirred.set(index, false);
        let agent @ &mut Agent { actor, first_sleeper, movement: Some(movement), .. } = &mut self.agents[index] else {
            return;
        };
        let must_choose = std::mem::take(&mut agent.must_choose);
        let (debt, is_watched) = (sim.limits.debt(), sim.limits.is_watching());
        sim.limits.add_work(1);
        self.walkers.set(index, sim.store.is_standing(actor));
        if !sim.store.is_standing(actor) {
            agent.speed = f64::NAN;
            sim.limits.set_debt(debt);
            return sim.stop_walking(actor);
        } else if !must_choose && sim.speed_of(actor, movement) == agent.speed {
            return sim.limits.set_debt(debt);
        } else if is_watched && sim.is_banned(sim.own_doing(actor), actor) {
            agent.watch_target(sim, movement);
            agent.speed = sim.speed_of(actor, movement);
            sim.stop_walking(actor);
            return sim.limits.set_debt(debt);
        }
        if let Some(retarget) = agent.retarget
            && sim.wants_target(actor, retarget)
        {
            sim.choose_target(actor, retarget);
            // The choice that a new target calls for is the one below.
            sim.store.sleepers().wait_for(first_sleeper, WALK);
        }
        agent.watch_target(sim, movement);
        agent.speed = sim.speed_of(actor, movement);
        let walker = &sim.store.actors[actor];
        match walker.gait {
            Gait::Dash | Gait::Push => {}
            Gait::Still if must_choose && !is_thinking && walker.steering.is_none() => {
                agent.set_off(sim, movement, self.think.0)
            }
            Gait::Still | Gait::Walk => sim.walk(actor, movement, agent.speed, self.think.0),
        }
        if is_watched {
            sim.blame(sim.own_doing(actor), actor, debt);
        }
    }
}

impl Agent<'_> {
    /// Between multiples of `think`. One that backs away from the nearer of two who close in would otherwise turn
    /// from one to the other without end.
    fn set_off(&mut self, sim: &mut Sim, movement: &MovementDef, think: f64) {
        if sim.now() >= self.starts.1 + STARTS_SPAN {
            self.starts = (0, sim.now());
        }
        if self.starts.0 < MOST_STARTS {
            sim.walk(self.actor, movement, self.speed, think);
            self.starts.0 += u32::from(sim.is_moving(self.actor));
        }
    }

    /// For what its speed reads of its target. An earlier target may still stir it, which changes nothing.
    pub(super) fn watch_target(&mut self, sim: &mut Sim, movement: &MovementDef) {
        let target = sim.store.actors[self.actor].target.unwrap_or(self.actor);
        if movement.speed.constant().is_some() || self.watched.contains(&target) {
            return;
        }
        for (who, signal) in movement.speed.reads().signals(sim.library) {
            if who == Who::TARGET {
                sim.store.subscribe(self.first_sleeper, target, signal, SPEED);
                self.watched.push(target);
            }
        }
    }
}

impl Sim<'_> {
    fn speed_of(&mut self, actor: ActorId, movement: &MovementDef) -> f64 {
        let spec = self.plain_spec(actor);
        self.length(&movement.speed, &Context::new(&spec, self.store.actors[actor].target.unwrap_or(actor)))
    }

    pub(super) fn stop_walking(&mut self, actor: ActorId) {
        if self.store.actors[actor].gait == Gait::Walk {
            self.halt(actor);
        }
    }

    /// It next chooses within `think` seconds.
    fn walk(&mut self, actor: ActorId, movement: &MovementDef, speed: f64, think: f64) {
        if let Some(way) = self.store.actors[actor].steering {
            let Some(ahead) = way.direction().filter(|_| speed > 0.0) else { return self.stop_walking(actor) };
            self.turn_along(actor, ahead);
            return self.stride(actor, Stride { ahead, speed, end: End::Beyond(speed) }, None, think);
        }
        let target = self.store.actors[actor].target;
        let Some(target) = target.filter(|&target| target != actor && !self.store.actors[target].is_gone) else {
            return self.stop_walking(actor);
        };
        let (spec, offset) = (self.plain_spec(actor), self.offset(actor, target));
        let context = Context::new(&spec, target);
        let approach = match &movement.approach {
            Some(approach) => self.length(approach, &context),
            None => self.store.actors[actor].radius + self.store.actors[target].radius,
        };
        let (retreat, distance) = (self.length(&movement.retreat, &context), offset.norm());
        let (goal, sign, end) = if speed > 0.0 && !Goal::Within(approach).is_met_at(distance) {
            (Goal::Within(approach), 1.0, End::At(self.position(target)))
        } else if speed > 0.0 && !Goal::Beyond(retreat).is_met_at(distance) {
            (Goal::Beyond(retreat), -1.0, End::Beyond(retreat - distance))
        } else {
            self.turn_along(actor, offset);
            return self.stop_walking(actor);
        };
        let has_turned = offset != Vector::ZERO && self.store.set_facing(actor, offset.angle());
        let towards =
            if distance > 0.0 { Vector(offset.0 / distance, offset.1 / distance) } else { self.ahead_of(actor) };
        let before = self.store.actors[actor].motion;
        self.stride(actor, Stride { ahead: towards * sign, speed, end }, Some((target, goal)), think);
        if has_turned && self.store.actors[actor].motion == before {
            self.note_place(actor);
        }
    }

    /// A walk that is already just so is left as it is.
    fn stride(
        &mut self,
        actor: ActorId,
        Stride { ahead, speed, end }: Stride,
        goal: Option<(ActorId, Goal)>,
        think: f64,
    ) {
        let (walker, now, velocity) = (&self.store.actors[actor], self.now(), ahead * speed);
        let (old, from) = (walker.motion, self.position(actor));
        let is_far_enough = match end {
            End::At(end) => (old.to - end).norm() <= 2e-6 * speed,
            End::Beyond(_) => old.until > now + Time::wait(think) + Time::SHORTEST,
        };
        let is_same = walker.gait == Gait::Walk && walker.pursued.zip(walker.goal) == goal && old.until > now;
        if is_same && is_far_enough && (old.velocity() - velocity).norm() <= 1e-9 * speed {
            return;
        }
        let seconds = match end {
            End::At(end) => (end - from).norm() / speed,
            End::Beyond(least) => least / speed + 2.0 * think,
        };
        // In whole microseconds, and rather a little short than at another speed. What is left takes one more.
        let length = Time::from_microseconds((seconds.min(LONGEST_WALK).min(LONGEST / speed) * 1e6 + 1e-3) as i64);
        let (to, length) = match end {
            End::At(end) if length == Time::ZERO => (end, Time::SHORTEST),
            _ => (from + velocity * length.seconds(), length),
        };
        self.store.set_goal(actor, goal);
        self.set_motion(actor, Motion { from, to, since: now, until: now + length }, Gait::Walk);
    }
}
