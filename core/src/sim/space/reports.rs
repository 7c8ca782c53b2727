//! What a game that has its own physics reports (P14). The rest of each node's rule still applies to it.

use super::*;
use crate::sim::ids::{EntryId, ProjectileId, WaitId};
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Flow, Progress, Wait};

impl Sim<'_> {
    /// `targets` are in their order for a tie, and each is there once.
    pub fn answer_targets(&mut self, wait: WaitId, mut targets: Actors) {
        let held @ &Wait { owner, run, flow, age, .. } = &self.store.waits[wait];
        let node = held.definition(self.library);
        let Task::Targets(wanted) = &node.task else { return };
        self.resume_cause(Cause::OfAge(age));
        let spec = self.store.runs[run].spec.clone();
        targets.retain(|target| self.may_target(owner, wanted.side, &wanted.tags, *target));
        let context = self.flow_context(run, &spec, &flow);
        let limit = self.count_or_all(&wanted.limit, &context);
        self.pick_targets(wanted, &mut targets, limit, &flow, &context);
        self.resume_flow(wait, false, |this, run| {
            let left = this.store.leave_target(this.library, flow);
            for (lap, &target) in targets.iter().enumerate() {
                this.run_pin(run, &node.other, Flow { target, ..left }.on_lap(lap));
            }
            this.run_pin(run, &node.then, flow);
        });
    }

    /// A weapon trace has touched these, each of which is there once.
    pub fn report_swing(&mut self, wait: WaitId, mut touched: Actors) {
        self.catch_swing_up(wait);
        let held @ &Wait { owner, flow, age, .. } = &self.store.waits[wait];
        let (node, swing) = (held.definition(self.library), held.swing());
        let Task::WeaponTrace { side, ref tags, .. } = node.task else { return };
        touched.retain(|&mut actor| {
            actor != owner && !swing.hit.contains(&actor) && self.may_target(owner, side, tags, actor)
        });
        let earlier_hits = swing.hit.len();
        if let Progress::Swing(swing) = self.store.progress_mut(wait) {
            swing.hit.extend_from_slice(&touched);
        }
        self.resume_cause(Cause::OfAge(age));
        self.resume_flow(wait, true, |this, run| {
            for (lap, &target) in (earlier_hits..).zip(&touched) {
                if !this.store.runs[run].has_ended {
                    let flow = this.store.leave_target(this.library, flow);
                    this.because(owner, Happening::Hit { site: node.site, target }, |this| {
                        this.run_pin(run, &node.other, Flow { target, ..flow }.on_lap(lap));
                    });
                }
            }
        });
    }

    /// So that a trace has the blade as far as it has come.
    fn catch_swing_up(&mut self, wait: WaitId) {
        let Wait { started, progress: Progress::Swing(ref swing), .. } = self.store.waits[wait] else { return };
        let tests = ((self.now() - started).min(swing.length).seconds() / swing.interval) as u64;
        self.pass_tests(wait, tests);
    }

    /// Of a weapon trace or a dash.
    pub fn finish_wait(&mut self, wait: WaitId) {
        self.catch_swing_up(wait);
        let held @ &Wait { flow, age, .. } = &self.store.waits[wait];
        let node = held.definition(self.library);
        self.resume_cause(Cause::OfAge(age));
        self.resume_flow(wait, false, |this, run| this.run_pin(run, &node.then, flow));
    }

    /// Whether a projectile that touches the actor hits it, or passes through it for good. `None` if it takes no
    /// notice.
    pub fn would_hit(&self, id: ProjectileId, victim: ActorId) -> Option<bool> {
        let projectile = &self.store.projectiles[id];
        self.can_hit(projectile, victim).then(|| self.passes(victim, &projectile.definition(self.library).1.tags))
    }

    /// A projectile has touched an actor that it takes notice of, with its centre at `place`.
    pub fn report_hit(&mut self, id: ProjectileId, victim: ActorId, place: Vector) {
        if self.would_hit(id, victim) != Some(true) {
            return self.store.pass_through(id, victim);
        }
        let projectile = self.store.take_projectile(self.library, id);
        self.resume_cause(Cause::OfAge(projectile.age));
        self.hit(projectile, victim, place);
    }

    /// These touch an area now, and no others do.
    pub fn report_area(&mut self, entry: EntryId, touching: &[ActorId]) {
        for actor in self.store.set_contacts(entry, Some(touching)) {
            self.watch_crossing(entry, actor);
        }
    }
}
