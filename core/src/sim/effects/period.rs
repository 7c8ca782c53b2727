//! Ticks (E5, E7, S4, K2).

use crate::asset::Rules;
use crate::formula::tolerance::equal;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::observe::Cause;
use crate::sim::store::{Entry, Ticks};

impl Sim<'_> {
    pub(in crate::sim) fn start_period(&mut self, entry: EntryId, interval: f64) {
        if !self.is_a_client() {
            self.schedule_tick(entry, Ticks::new(self.now(), interval, 1));
        }
    }

    /// At a restack that keeps the period. The pending tick keeps its time (K2), or its share if the period is live (L1).
    pub(super) fn change_period(&mut self, entry: EntryId, interval: f64) {
        // A series that is left alone goes on counting from its start, and so does not drift (T1).
        let Entry { effect, ticks: Some(ticks), .. } = self.store.entries[entry] else { return };
        let definition = &self.library.effects[effect];
        if equal(ticks.interval, interval) {
            return;
        }
        if let Some(live) = definition.live_period() {
            if !self.is_a_client() {
                self.stretch_period(entry, live, interval, 0..0);
            }
        } else if self.library.rules == Rules::Standard {
            if definition.has_extras && (ticks.next > 0 || self.store.entries[entry].pending_period().is_none()) {
                self.store.set_pending_period(entry, Some(ticks.interval));
            }
            self.store.set_interval(entry, interval);
        }
    }

    #[inline(always)]
    pub(super) fn schedule_tick(&mut self, entry: EntryId, ticks: Ticks) {
        let tick = self.store.set_ticks(entry, ticks);
        self.set_timer(tick);
    }

    #[inline]
    pub(in crate::sim) fn tick(&mut self, entry: EntryId) {
        let held = &self.store.entries[entry];
        let Some(Ticks { start, interval, next, .. }) = held.ticks else { return };
        self.resume_cause(Cause::OfAge(held.age));
        self.schedule_tick(entry, Ticks::new(start, interval, next + 1));
        self.execute_entry(entry);
    }

    /// Unless it is inhibited (E6).
    #[inline]
    pub(super) fn execute_entry(&mut self, entry: EntryId) {
        let held = &self.store.entries[entry];
        if held.is_on && held.stacks == 1 && self.library.effects[held.effect].is_constant_write {
            self.execute_constant_write(held.effect, held.number(), held.target);
        } else if held.is_on {
            let spec = held.spec.clone();
            self.execute(held.effect, &self.entry_context(entry, &spec));
        }
    }
}
