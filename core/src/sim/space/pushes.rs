//! Pushes and pulls (P10).

use super::*;
use crate::sim::clock::Time;
use crate::sim::observe::Happening;

impl Sim<'_> {
    /// Away from `by`, or the way that one faces if they stand in one place. A `distance` below 0 pulls.
    pub(in crate::sim) fn push(&mut self, actor: ActorId, by: ActorId, distance: f64, seconds: f64) {
        if self.store.actors[actor].is_gone {
            return;
        }
        let (offset, actors) = (self.offset(by, actor), &self.store.actors);
        let gap = (offset.length() - actors[by].radius - actors[actor].radius).max(0.0);
        let (distance, away) = (distance.clamp(-gap, LONGEST), offset.direction().unwrap_or_else(|| self.ahead_of(by)));
        let (from, since, length) = (self.position(actor), self.now(), Time::wait(seconds));
        self.because(actor, Happening::Pushed { by, distance, seconds: length.seconds() }, |this| {
            this.set_motion(
                actor,
                Motion { from, to: from + away * distance, since, until: since + length },
                Gait::Push,
            );
            if let Some(dash) = this.store.take_dash(actor) {
                this.cut_dash_short(dash);
            }
        });
    }
}
