//! The end of an entry's time (S6, X6).

use crate::asset::StackExpiration;
use crate::library::Signal;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Entry, Store};

impl Store {
    /// In seconds, of those that have an end.
    pub(crate) fn longest_left(&self, entries: impl Iterator<Item = EntryId>, now: Time) -> f64 {
        entries.filter_map(|entry| self.entries[entry].end).max().map_or(0.0, |end| (end - now).seconds())
    }
}

impl Sim<'_> {
    pub(super) fn set_end(&mut self, entry: EntryId, end: Time) {
        if self.store.entries[entry].end != Some(end) {
            let expiry = self.store.set_end(entry, end);
            if !self.is_a_client() {
                self.set_timer(expiry);
            }
        }
    }

    pub(super) fn move_end(&mut self, entry: EntryId, by: Time) {
        let held @ &Entry { effect, target, end: Some(end), is_gone: false, .. } = &self.store.entries[entry] else {
            return;
        };
        let end = (end + by).max(self.now());
        self.because(target, Happening::EndMoved { effect, entry: held.number(), end }, |this| {
            if end > this.now() { this.set_end(entry, end) } else { this.expire(entry) }
        });
    }

    pub(in crate::sim) fn run_out(&mut self, entry: EntryId) {
        self.resume_cause(Cause::OfAge(self.store.entries[entry].age));
        self.expire(entry);
    }

    fn expire(&mut self, entry: EntryId) {
        let Entry { effect, target, stacks, duration, .. } = self.store.entries[entry];
        self.store.signal(target, Signal::PROMPT);
        let restart = self.now() + duration.unwrap_or(Time::NEVER);
        match self.library.effects[effect].stacking.as_ref().map(|stacking| stacking.expiration) {
            Some(StackExpiration::Refresh) => self.set_end(entry, restart),
            Some(StackExpiration::RemoveOne) if stacks > 1 => {
                self.set_end(entry, restart);
                self.remove_stacks(entry, 1);
            }
            _ => self.end_entry(entry, true),
        }
    }
}
