//! Dashes (P3).

use super::*;
use crate::sim::abilities::Visit;
use crate::sim::clock::Time;
use crate::sim::ids::WaitId;
use crate::sim::store::{Progress, Wait};

impl Sim<'_> {
    pub(in crate::sim) fn dash(&mut self, visit: Visit, distance: f64, seconds: f64, context: &Context) {
        let (owner, since, length) = (context.spec.source, self.now(), Time::wait(seconds));
        if !self.has_room(self.store.wait_count(owner), owner, visit.node.site) {
            return;
        }
        let (ahead, from) = (self.take_aim(context), self.position(owner));
        let to = from + ahead * distance.clamp(-LONGEST, LONGEST);
        let is_left = self.store.settings.left_to_game.dashes && self.asks_game_at(visit, &[to.0, to.1, seconds], None);
        let (progress, until, motion) = match is_left {
            true => (Progress::Dash { to, length }, None, Motion::still(from, since)),
            false => (Progress::None, Some(since + length), Motion { from, to, since, until: since + length }),
        };
        let Some(wait) = self.add_wait(visit, progress, until) else { return };
        self.set_motion(owner, motion, Gait::Dash);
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
