//! Switching entries on and off as their requirements come and go (E6 to E8, E12).

use crate::asset::OnUninhibit;
use crate::formula::Reason;
use crate::formula::tolerance::is_zero;
use crate::library::code::Code;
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
    fn meets_ongoing(&self, entry: EntryId) -> bool {
        let Entry { effect, target, is_on, .. } = self.store.entries[entry];
        let definition = &self.library.effects[effect];
        definition.ongoing.is_empty() || {
            let own = if is_on { &definition.granted_tags[..] } else { &[] };
            definition.ongoing.passes(&Others { held: self.store.tags(self.library, target), own })
        }
    }

    #[inline(never)]
    fn holds_for_entry(&mut self, entry: EntryId, condition: &Code) -> bool {
        let spec = self.store.entries[entry].spec.clone();
        self.holds(Some(condition), &self.entry_context(entry, &spec))
    }

    /// But for a stronger entry of its group.
    pub(super) fn could_be_on(&mut self, entry: EntryId) -> bool {
        let condition = &self.library.effects[self.store.entries[entry].effect].r#while;
        self.meets_ongoing(entry) && condition.as_ref().is_none_or(|condition| self.holds_for_entry(entry, condition))
    }

    #[inline(always)]
    pub(super) fn should_be_on(&mut self, entry: EntryId) -> bool {
        let definition = &self.library.effects[self.store.entries[entry].effect];
        if !definition.has_extras {
            return self.meets_ongoing(entry);
        }
        self.could_be_on(entry) && self.leader_beside(entry, None).is_none_or(|leader| leader == entry)
    }

    pub(super) fn must_go(&mut self, entry: EntryId) -> bool {
        let Entry { effect, target, .. } = self.store.entries[entry];
        let definition = &self.library.effects[effect];
        self.meets_removal(target, definition)
            || definition.until.as_ref().is_some_and(|until| self.holds_for_entry(entry, until))
    }

    pub(in crate::sim) fn entry_must_react(&mut self, entry: EntryId) -> bool {
        let Entry { is_on, is_gone, .. } = self.store.entries[entry];
        !is_gone && (self.must_go(entry) || self.should_be_on(entry) != is_on)
    }

    pub(in crate::sim) fn entry_reacts(&mut self, entry: EntryId) {
        let held @ &Entry { effect, target, is_on, .. } = &self.store.entries[entry];
        let number = held.number();
        if self.must_go(entry) {
            self.note_why_removed(entry);
            return self.remove_entry(entry);
        } else if !is_on {
            return self.resume(entry);
        }
        match self.leader_beside(entry, None) {
            Some(heir) if !self.store.entries[heir].is_on => self.resume(heir),
            leader => {
                self.note_why_inhibited(entry, leader);
                self.because(target, Happening::Inhibited { effect, entry: number }, |this| this.switch_off(entry));
            }
        }
    }

    pub(super) fn start_inhibited(&mut self, entry: EntryId) {
        if self.is_traced() {
            self.note_why_off(entry);
        }
        let held = &self.store.entries[entry];
        self.tell(held.target, Happening::Inhibited { effect: held.effect, entry: held.number() });
        self.step();
    }

    pub(in crate::sim) fn note_why_off(&mut self, entry: EntryId) {
        let leader = self.dry_run(self.store.entries[entry].target, |this| this.leader_beside(entry, None));
        self.note_why_inhibited(entry, leader);
    }

    fn note_why_removed(&mut self, entry: EntryId) {
        let Entry { effect, target, .. } = self.store.entries[entry];
        let definition = &self.library.effects[effect];
        if self.meets_removal(target, definition) {
            self.note_check(Some(Reason::Removal), |this| this.removal_check(target, definition));
        } else if let Some(until) = &definition.until {
            self.note_condition(entry, until, is_zero, Some(Reason::Removal));
        }
    }

    /// The first that holds of: its `ongoing` fails, its `while` is false, `leader` is ahead of it.
    pub(super) fn note_why_inhibited(&mut self, entry: EntryId, leader: Option<EntryId>) {
        let held @ &Entry { effect, target, .. } = &self.store.entries[entry];
        let (definition, number, strength) = (&self.library.effects[effect], held.number(), held.strength());
        if !self.meets_ongoing(entry) {
            return self.note_check(None, |this| {
                (this.field(definition.site, "ongoing"), this.deciding_tags(target, &definition.ongoing, Some(number)))
            });
        }
        let condition = definition.r#while.as_ref();
        if !condition.is_some_and(|condition| self.note_condition(entry, condition, |value| !is_zero(value), None))
            && let (Some(exclusive), Some(leader)) = (&definition.exclusive, leader)
        {
            self.note_check(None, |this| this.outranked(exclusive, strength, leader));
        }
    }

    pub(super) fn resume(&mut self, entry: EntryId) {
        let held = &self.store.entries[entry];
        self.because(held.target, Happening::Resumed { effect: held.effect, entry: held.number() }, |this| {
            let executes = this.resume_period(entry);
            this.switch_on(entry);
            if executes {
                this.execute_entry(entry);
            }
        });
    }

    /// Says whether it is to execute once it is on (E7).
    pub(super) fn resume_period(&mut self, entry: EntryId) -> bool {
        let Entry { effect, ticks, .. } = self.store.entries[entry];
        let policy = self.library.effects[effect].period.as_ref().map(|period| period.on_uninhibit);
        if let Some(ticks) = ticks
            && policy != Some(OnUninhibit::NeverReset)
        {
            self.start_period(entry, ticks.interval);
        }
        policy == Some(OnUninhibit::ExecuteAndResetPeriod) && !self.is_a_client()
    }

    pub(super) fn switch_on(&mut self, entry: EntryId) {
        let Entry { effect, target, .. } = self.store.entries[entry];
        if let Some(exclusive) = &self.library.effects[effect].exclusive
            && let Some(old) = self.store.rival_that_is_on(target, exclusive.group, entry)
        {
            return self.take_over_from(old, entry);
        }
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
    pub(super) fn switch(&mut self, entry: EntryId, on: bool) {
        let target = self.store.entries[entry].target;
        self.changing_tags(target, |store, library, listener| store.switch_entry(library, entry, on, listener));
    }
}
