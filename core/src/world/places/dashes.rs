//! Dashes (P3).

use super::*;
use crate::world::arena::{InstanceKey, WaitKey};
use crate::world::flows::Flow;
use crate::world::waits::{Wait, Waiting};

impl Engine<'_> {
    pub(in crate::world) fn dash(&mut self, instance: InstanceKey, node: u32, flow: Flow, distance: f64, seconds: f64) {
        let (since, until) = (self.state.now, self.state.now + Time::wait(seconds));
        let Some(key) = self.add_wait(instance, node, flow, Waiting::Timer, Some(until)) else { return };
        let owner = self.state.waits[key].owner;
        let (ahead, from) = (self.turn_to(owner, flow.target), self.position(owner));
        self.set_motion(owner, Motion { from, to: from + ahead * distance.clamp(-LONGEST, LONGEST), since, until });
        // The one that it cuts short goes on, as if it had got there.
        if let Some(old) = self.state.actors[owner].dash.replace(key) {
            let Wait { instance, node, flow, .. } = self.state.waits[old];
            let node = self.node(instance, node);
            self.go_on(old, false, |this, instance| this.run_pin(instance, &node.then, flow));
        }
    }

    /// Stops the owner where it is, if this wait is its dash.
    #[inline]
    pub(in crate::world) fn end_dash(&mut self, owner: ActorId, key: WaitKey) {
        if self.state.actors[owner].dash.take_if(|dash| *dash == key).is_some() && self.is_moving(owner) {
            self.set_motion(owner, Motion::still(self.position(owner), self.state.now));
        }
    }

    /// A dash goes on from there.
    pub(in crate::world) fn put_at(&mut self, actor: ActorId, place: Vector) {
        let (old, now) = (self.state.actors[actor].motion, self.state.now);
        self.set_motion(
            actor,
            Motion { from: place, to: place + (old.to - old.at(now)), since: now, until: old.until.max(now) },
        );
    }
}
