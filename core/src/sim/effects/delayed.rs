//! Applications with a `delay` (X5).

use super::Stacks;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::DelayedId;
use crate::sim::observe::Cause;
use crate::sim::store::{Delayed, Spec};

impl Sim<'_> {
    pub(super) fn apply_later(&mut self, spec: Spec, effect: EffectId, target: ActorId, stacks: Stacks, delay: Time) {
        if self.has_room(self.store.in_transit(target), target, self.library.effects[effect].site) {
            let (age, due) = (self.store.next_age(), self.now() + delay);
            let Stacks { count: stacks, link } = stacks;
            let delayed = self.store.add_delayed(Delayed { age, due, spec, effect, target, stacks, link });
            self.keep_cause(Cause::OfAge(age));
            self.set_timer(delayed);
        }
    }

    pub(in crate::sim) fn apply_delayed(&mut self, delayed: DelayedId) {
        let Delayed { age, spec, effect, target, stacks, link, .. } = self.store.take_delayed(delayed);
        self.resume_cause_and_action(Cause::OfAge(age));
        if self.spend(target, self.library.effects[effect].site) {
            self.apply(spec, effect, target, Stacks { count: stacks, link });
        }
    }
}
