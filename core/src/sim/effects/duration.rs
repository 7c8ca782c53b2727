//! The end of an entry's time (S6, X6).

use crate::asset::StackExpiration;
use crate::formula::tolerance;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Entry, Store};
use crate::sim::values::whole;

/// How long something has yet to run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Left {
    pub amount: f64,
    /// It is in events, not seconds (L3).
    pub counts_events: bool,
}

impl Store {
    /// Of those that have an end.
    pub(crate) fn longest_left(&self, entries: impl Iterator<Item = EntryId>, now: Time) -> Left {
        let left =
            entries.filter_map(|entry| Some((self.entries[entry].left(now)?, self.entries[entry].counts_events)));
        left.max().map_or_else(Left::default, |(left, counts_events)| Left { amount: left.seconds(), counts_events })
    }
}

impl Sim<'_> {
    /// What a value of the effect's duration comes to: on the scale of its ends, and before any rounding.
    #[inline(always)]
    pub(in crate::sim) fn duration_of(
        &mut self,
        definition: &EffectDef,
        mut value: f64,
        target: ActorId,
    ) -> (Time, f64) {
        if definition.has_extras {
            value = self.duration_with_extras(definition, value, target);
        }
        (Time::from_seconds(value).max(Time::SHORTEST), value)
    }

    #[inline(never)]
    fn duration_with_extras(&mut self, definition: &EffectDef, value: f64, target: ActorId) -> f64 {
        match definition.live_duration() {
            Some(live) => self.interval(value, target, live.site),
            None if definition.counted_event.is_some() => whole(value).max(1).into(),
            None => value,
        }
    }

    pub(in crate::sim) fn set_end(&mut self, entry: EntryId, end: Time) {
        if self.store.entries[entry].end != Some(end) {
            let expiry = self.store.set_end(entry, end);
            if !self.is_a_client() {
                self.set_timer(expiry);
            }
        }
    }

    /// `by` is in seconds, or in events for an entry that counts those.
    pub(super) fn adjust_duration(&mut self, entry: EntryId, by: f64) {
        let by = if self.store.entries[entry].counts_events { tolerance::round(by) } else { by };
        self.move_end(entry, Time::from_seconds(by));
    }

    pub(super) fn move_end(&mut self, entry: EntryId, by: Time) {
        let held @ &Entry { effect, target, end: Some(end), is_gone: false, .. } = &self.store.entries[entry] else {
            return;
        };
        let (number, present) = (held.number(), held.present(self.now()));
        let last_end = (held.last_end().unwrap_or(end) + by).max(present);
        let happening = match held.counts_events {
            true => Happening::CountedDown { effect, entry: number, left: last_end.seconds() as u32 },
            false => Happening::EndMoved { effect, entry: number, end: last_end },
        };
        self.because(target, happening, |this| {
            this.store.move_stack_ends(entry, |end| end + by);
            this.set_end(entry, (end + by).max(present));
            if end + by <= present {
                this.expire(entry, present - (end + by));
            }
        });
    }

    pub(in crate::sim) fn run_out(&mut self, entry: EntryId) {
        self.resume_cause(Cause::OfAge(self.store.entries[entry].age));
        self.expire(entry, Time::ZERO);
    }

    pub(super) fn has_run_out(&self, entry: EntryId) -> bool {
        let held = &self.store.entries[entry];
        !held.is_gone && held.end.is_some_and(|end| end <= held.present(self.now()))
    }

    /// `overdue` is how much more than its time `AdjustDuration` has cut.
    fn expire(&mut self, entry: EntryId, overdue: Time) {
        let Entry { effect, target, .. } = self.store.entries[entry];
        self.store.signal(target, Signal::PROMPT);
        let definition = &self.library.effects[effect];
        if definition.has_extras {
            return self.expire_with_extras(entry, overdue);
        }
        match self.stacks_lost(entry) {
            Some(lost) => self.restart(entry, lost),
            None => self.end_entry(entry, true),
        }
    }

    #[inline(never)]
    fn expire_with_extras(&mut self, entry: EntryId, overdue: Time) {
        if self.store.entries[entry].is_in_turn() && !self.return_charges(entry, overdue) {
            return;
        }
        if self.stacks_lost_with_extras(entry).is_none() {
            self.pay_last_tick(entry);
        }
        if !self.has_run_out(entry) {
            return;
        }
        match self.stacks_lost_with_extras(entry) {
            None => self.end_entry(entry, true),
            Some(lost) if self.stacks_run_out(entry).is_some() => self.remove_stacks(entry, lost),
            Some(lost) => self.restart(entry, lost),
        }
    }

    /// To its expiry, or `None` if that ends it (S6).
    #[inline(always)]
    fn stacks_lost(&self, entry: EntryId) -> Option<u32> {
        let Entry { effect, stacks, .. } = self.store.entries[entry];
        match self.library.effects[effect].stacking.as_ref()?.expiration {
            StackExpiration::Refresh => Some(0),
            StackExpiration::RemoveOne if stacks > 1 => Some(1),
            StackExpiration::RemoveOne | StackExpiration::ClearAll => None,
        }
    }

    fn stacks_lost_with_extras(&self, entry: EntryId) -> Option<u32> {
        let held = &self.store.entries[entry];
        let Some(lost) = self.stacks_run_out(entry).or(held.is_in_turn().then_some(1)) else {
            return self.stacks_lost(entry);
        };
        (lost < held.stacks).then_some(lost)
    }

    fn restart(&mut self, entry: EntryId, stacks_lost: u32) {
        let held = &self.store.entries[entry];
        self.set_end(entry, held.present(self.now()) + held.duration.unwrap_or(Time::NEVER));
        if stacks_lost > 0 {
            self.remove_stacks(entry, stacks_lost);
        }
    }
}
