//! Nodes that are waiting, and what wakes them (A9, A11).

use smallvec::SmallVec;

use super::Visit;
use crate::formula::tolerance::equal;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Chore;
use crate::sim::clock::Time;
use crate::sim::geometry::Area;
use crate::sim::ids::{Age, RunId, WaitId};
use crate::sim::journal::Question;
use crate::sim::observe::Cause;
use crate::sim::store::{Aim, Alarm, Flow, Payload, Progress, Wait};

impl Sim<'_> {
    #[inline]
    pub(in crate::sim) fn add_wait(&mut self, visit: Visit, progress: Progress, until: Option<Time>) -> Option<WaitId> {
        let owner = self.store.runs[visit.run].spec.source;
        if !self.has_room(self.store.wait_count(owner), owner, visit.node.site) {
            return None;
        }
        let wait = self.store.add_wait(self.library, visit.run, visit.index, *visit.flow, progress, self.now());
        let age = self.store.waits[wait].age;
        self.keep_cause(Cause::OfAge(age));
        if let Some(until) = until {
            self.set_alarm(wait, until, age);
        }
        self.tell_of_wait(wait);
        Some(wait)
    }

    /// Of the wait that is about to be added for a node whose kind is left to the game.
    pub(in crate::sim) fn asks_game_at(&mut self, visit: Visit, numbers: &[f64], ground: Option<Area>) -> bool {
        let (actor, age) = (self.store.runs[visit.run].spec.source, self.store.latest_age + 1);
        self.asks_game(Question { actor, age, numbers, ground })
    }

    #[inline]
    pub(in crate::sim) fn set_alarm(&mut self, wait: WaitId, at: Time, age: Age) {
        let alarm = self.store.set_alarm(wait, Alarm { at, age });
        self.set_timer(alarm);
    }

    /// Takes a wait away and closes its windows. Its flow still counts until it is finished.
    pub(super) fn drop_wait(&mut self, wait: WaitId) {
        self.tell_of_end_of_wait(wait);
        self.end_dash(wait);
        while let Some(&tag) = self.store.waits[wait].open_windows.first() {
            self.turn_window(wait, tag, false);
        }
        self.store.remove_wait(self.library, wait);
    }

    pub(super) fn drop_waits_of(&mut self, run: RunId) {
        let owner = self.store.runs[run].spec.source;
        self.limits.bill(self.store.held(owner) as usize, Chore::Glance);
        let waits = self.store.waits_on(owner);
        for wait in waits.filter(|&wait| self.store.waits[wait].run == run).collect::<SmallVec<[WaitId; 4]>>() {
            self.drop_wait(wait);
        }
    }

    /// Runs pins from a wait, which goes first unless it `stays`.
    #[inline]
    pub fn resume_flow(&mut self, wait: WaitId, stays: bool, run_pins: impl FnOnce(&mut Self, RunId)) {
        let held @ &Wait { owner, run, .. } = &self.store.waits[wait];
        self.nested(owner, held.definition(self.library).site, |this| {
            if stays {
                this.store.add_flow(run);
            } else {
                this.drop_wait(wait);
                this.step();
            }
            run_pins(this, run);
            this.flow_finished(run);
        });
    }

    /// What it waited for has come. What `aim` has replaces the flow's target, and the run's point.
    pub(in crate::sim) fn wake(&mut self, wait: WaitId, aim: Aim, payload: Payload) {
        let held @ &Wait { run, mut flow, is_gone: false, .. } = &self.store.waits[wait] else { return };
        let node = held.definition(self.library);
        let stays = matches!(node.task, Task::WaitEvent { once: false, .. } | Task::WaitAttribute { once: false, .. });
        if let Some(target) = aim.target.filter(|&target| target != flow.target) {
            flow = Flow { target, ..self.store.leave_target(self.library, flow) };
        }
        if aim.point.get().is_some() {
            self.store.set_run_point(run, aim.point);
            flow.payload.is_aimed = true;
        }
        flow.payload = Payload { index: flow.payload.index, is_aimed: flow.payload.is_aimed, ..payload };
        self.resume_flow(wait, stays, |this, run| this.run_pin(run, &node.then, flow));
    }

    pub(in crate::sim) fn wait_is_met(&mut self, wait: WaitId) -> bool {
        let held @ &Wait { owner, run, flow, is_gone: false, .. } = &self.store.waits[wait] else { return false };
        match (&held.definition(self.library).task, &held.progress) {
            (&Task::WaitAttribute { attribute, .. }, &Progress::Seen(seen)) => {
                !equal(self.store.values_of(owner, attribute).current, seen)
            }
            (Task::WaitUntil(condition), _) => {
                let spec = self.store.runs[run].spec.clone();
                self.holds(Some(condition), &self.flow_context(run, &spec, &flow))
            }
            _ => false,
        }
    }

    pub(in crate::sim) fn wait_reacts(&mut self, wait: WaitId) {
        let held @ &Wait { owner, mut flow, .. } = &self.store.waits[wait];
        if let Task::WaitAttribute { attribute, .. } = held.definition(self.library).task {
            let current = self.store.values_of(owner, attribute).current;
            if let Progress::Seen(seen) = self.store.progress_mut(wait) {
                flow = flow.with_value(current - std::mem::replace(seen, current));
            }
        }
        self.wake(wait, Aim::NONE, flow.payload);
    }

    pub(in crate::sim) fn fire_wait_timer(&mut self, wait: WaitId) {
        self.store.clear_alarm(wait);
        let held @ &Wait { age, flow, started, .. } = &self.store.waits[wait];
        let node = held.definition(self.library);
        self.resume_cause(Cause::OfAge(age));
        let (wires, flow) = match node.task {
            Task::Montage { .. } => return self.reach_mark(wait),
            Task::WeaponTrace { .. } => return self.test_swing(wait),
            Task::Repeat { .. } => return self.run_lap(wait),
            Task::Delay(_) | Task::Dash { .. } => (&node.then, flow),
            Task::WaitInput { .. } => (&node.other, flow.with_value((self.now() - started).seconds())),
            _ => (&node.other, flow),
        };
        self.resume_flow(wait, false, |this, run| this.run_pin(run, wires, flow));
    }

    fn run_lap(&mut self, wait: WaitId) {
        let held @ &Wait { flow, started, progress: Progress::Laps { every, next: lap, times }, .. } =
            &self.store.waits[wait]
        else {
            return;
        };
        let (node, next) = (held.definition(self.library), lap.saturating_add(1));
        *self.store.progress_mut(wait) = Progress::Laps { every, next, times };
        let is_last = next == times;
        if !is_last {
            // Each lap is a timer set anew, and so goes after those that were set before it (T2).
            let age = self.store.next_age();
            self.set_alarm(wait, started.lap(u64::from(lap) + 1, every), age);
        }
        self.resume_flow(wait, !is_last, |this, run| {
            this.run_pin(run, &node.other, flow.on_lap(lap as usize));
            if is_last {
                this.run_pin(run, &node.then, flow);
            }
        });
    }
}
