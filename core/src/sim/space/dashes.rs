//! Dashes (P3).

use super::*;
use crate::sim::abilities::Visit;
use crate::sim::clock::Time;
use crate::sim::ids::WaitId;
use crate::sim::store::{Progress, Wait};

impl Sim<'_> {
    pub(in crate::sim) fn dash(&mut self, visit: Visit, distance: f64, seconds: f64) {
        let (since, until) = (self.now(), self.now() + Time::wait(seconds));
        let Some(wait) = self.add_wait(visit, Progress::None, Some(until)) else { return };
        let owner = self.store.waits[wait].owner;
        let (ahead, from) = (self.aim_at(owner, visit.flow.target), self.position(owner));
        self.set_motion(owner, Motion { from, to: from + ahead * distance.clamp(-LONGEST, LONGEST), since, until });
        // The one that it cuts short goes on, as if it had got there.
        if let Some(old) = self.store.set_dash(owner, wait) {
            let held @ &Wait { flow, .. } = &self.store.waits[old];
            let node = held.definition(self.library);
            self.resume_flow(old, false, |this, run| this.run_pin(run, &node.then, flow));
        }
    }

    /// Stops the owner where it is, if this wait is its dash.
    #[inline]
    pub(in crate::sim) fn end_dash(&mut self, wait: WaitId) {
        let owner = self.store.waits[wait].owner;
        if self.store.actors[owner].dash != Some(wait) {
            return;
        }
        if self.is_moving(owner) {
            self.set_motion(owner, Motion::still(self.position(owner), self.now()));
        } else {
            self.store.file_on_grid(self.library, owner, self.now());
        }
    }

    /// A dash goes on from there.
    pub fn put_at(&mut self, actor: ActorId, place: Vector) {
        let (old, now) = (self.store.actors[actor].motion, self.now());
        let to = place + (old.to - old.at(now));
        self.set_motion(actor, Motion { from: place, to, since: now, until: old.until.max(now) });
    }
}
