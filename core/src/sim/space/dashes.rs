//! Dashes (P3).

use super::*;
use crate::sim::abilities::Visit;
use crate::sim::clock::Time;
use crate::sim::ids::WaitId;
use crate::sim::store::{Progress, Wait};

impl Sim<'_> {
    pub(in crate::sim) fn dash(&mut self, visit: Visit, distance: f64, seconds: f64, context: &Context) {
        let (since, until) = (self.now(), self.now() + Time::wait(seconds));
        let Some(wait) = self.add_wait(visit, Progress::None, Some(until)) else { return };
        let owner = context.spec.source;
        let (ahead, from) = (self.take_aim(context), self.position(owner));
        let to = from + ahead * distance.clamp(-LONGEST, LONGEST);
        self.set_motion(owner, Motion { from, to, since, until }, Gait::Dash);
        if let Some(old) = self.store.set_dash(owner, wait) {
            self.cut_dash_short(old);
        }
    }

    /// It goes on, as if it had got there.
    pub(super) fn cut_dash_short(&mut self, dash: WaitId) {
        let held @ &Wait { flow, .. } = &self.store.waits[dash];
        let node = held.definition(self.library);
        self.resume_flow(dash, false, |this, run| this.run_pin(run, &node.then, flow));
    }

    /// Stops the owner where it is, if this wait is its dash.
    #[inline]
    pub(in crate::sim) fn end_dash(&mut self, wait: WaitId) {
        let owner = self.store.waits[wait].owner;
        if self.store.actors[owner].dash == Some(wait) {
            self.halt(owner);
            self.store.signal(owner, Signal::WALK);
        }
    }
}
