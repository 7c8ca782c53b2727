//! Switching entries on and off as their target's tags change (E6 to E8).

use crate::asset::OnUninhibit;
use crate::formula::Reason;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::index::HeldTags;
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::store::Entry;

/// An actor's tags, less one count of each of `own`.
struct Others<'s> {
    held: HeldTags<'s>,
    own: &'s [TagId],
}

impl TagSet for Others<'_> {
    fn has(&self, tag: TagId) -> bool {
        let own = self.own.iter().filter(|&own| self.held.table.any_under([own], tag));
        self.held.has(tag) && self.held.count(tag) as usize > own.count()
    }

    fn has_exactly(&self, tag: TagId) -> bool {
        self.held.exact_count(tag) > self.own.contains(&tag).into()
    }
}

impl Sim<'_> {
    /// Its own granted tags do not count (E6).
    #[inline(always)]
    pub(super) fn meets_ongoing(&self, entry: EntryId) -> bool {
        let Entry { effect, target, is_on, .. } = self.store.entries[entry];
        let definition = &self.library.effects[effect];
        definition.ongoing.is_empty() || {
            let own = if is_on { &definition.granted_tags[..] } else { &[] };
            definition.ongoing.passes(&Others { held: self.store.tags(self.library, target), own })
        }
    }

    pub(in crate::sim) fn entry_must_react(&self, entry: EntryId) -> bool {
        let Entry { effect, target, is_on, is_gone, .. } = self.store.entries[entry];
        !is_gone && (self.meets_removal(target, &self.library.effects[effect]) || self.meets_ongoing(entry) != is_on)
    }

    pub(in crate::sim) fn entry_reacts(&mut self, entry: EntryId) {
        let held = &self.store.entries[entry];
        let (effect, target, number) = (held.effect, held.target, held.number());
        let definition = &self.library.effects[effect];
        if self.meets_removal(target, definition) {
            self.note_check(Some(Reason::Removal), |this| this.removal_check(target, definition));
            self.remove_entry(entry);
        } else if held.is_on {
            self.note_ongoing_check(entry);
            self.because(target, Happening::Inhibited { effect, entry: number }, |this| this.switch_off(entry));
        } else {
            self.because(target, Happening::Resumed { effect, entry: number }, |this| this.resume(entry));
        }
    }

    pub(super) fn start_inhibited(&mut self, entry: EntryId) {
        self.note_ongoing_check(entry);
        let held = &self.store.entries[entry];
        self.tell(held.target, Happening::Inhibited { effect: held.effect, entry: held.number() });
        self.step();
    }

    fn note_ongoing_check(&mut self, entry: EntryId) {
        self.note_check(None, |this| {
            let held = &this.store.entries[entry];
            let definition = &this.library.effects[held.effect];
            let evidence = this.deciding_tags(held.target, &definition.ongoing, Some(held.number()));
            (this.field(definition.site, "ongoing"), evidence)
        });
    }

    fn resume(&mut self, entry: EntryId) {
        let Entry { effect, ticks, .. } = self.store.entries[entry];
        let policy = self.library.effects[effect].period.as_ref().map(|period| period.on_uninhibit);
        if let Some(ticks) = ticks
            && policy != Some(OnUninhibit::NeverReset)
        {
            self.start_period(entry, ticks.interval);
        }
        self.switch_on(entry);
        if policy == Some(OnUninhibit::ExecuteAndResetPeriod) {
            self.execute_entry(entry);
        }
    }

    pub(super) fn switch_on(&mut self, entry: EntryId) {
        self.switch(entry, true);
        self.grant_abilities(entry);
        self.settle();
        self.entry_cues(entry, CueMoment::Active);
        self.step();
    }

    fn switch_off(&mut self, entry: EntryId) {
        self.entry_cues(entry, CueMoment::Removed);
        self.switch(entry, false);
        self.revoke_abilities(entry);
        self.step();
    }

    #[inline]
    fn switch(&mut self, entry: EntryId, on: bool) {
        let target = self.store.entries[entry].target;
        self.changing_tags(target, |store, library, listener| store.switch_entry(library, entry, on, listener));
    }
}
