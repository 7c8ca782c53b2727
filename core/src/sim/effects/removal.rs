//! Taking entries away (E3, E8, E9).

use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::{EntryId, Maker};
use crate::sim::observe::{CueMoment, Evidence, Happening};
use crate::sim::store::{Entry, Payload};
use crate::sim::values::Context;

impl Sim<'_> {
    #[inline(always)]
    pub(super) fn meets_removal(&self, actor: ActorId, definition: &EffectDef) -> bool {
        !definition.removal.is_empty() && self.passes(actor, &definition.removal)
    }

    pub(super) fn removal_check(&self, actor: ActorId, definition: &EffectDef) -> (Site, Evidence) {
        (self.field(definition.site, "removal"), self.deciding_tags(actor, &definition.removal, None))
    }

    /// An effect's `removes`.
    pub(super) fn remove_others(&mut self, effect: EffectId, context: &Context) {
        let mut found = Vec::new();
        for query in &self.library.effects[effect].removes {
            found.extend(self.matching(context.target(), query, context));
        }
        found.retain(|&entry| self.store.entries[entry].effect != effect);
        found.sort_by_key(|&entry| self.store.entries[entry].age);
        for entry in found {
            self.remove_entry(entry);
        }
    }

    /// Prematurely.
    pub fn remove_entry(&mut self, entry: EntryId) {
        self.end_entry(entry, false);
    }

    pub(super) fn end_entry(&mut self, entry: EntryId, is_routine: bool) {
        let definition = &self.library.effects[self.store.entries[entry].effect];
        let actions = if is_routine { &definition.on_routine_expiry } else { &definition.on_premature_expiry };
        self.close_entry(entry, is_routine, [actions, &definition.on_any_expiry]);
    }

    /// Removes it without its `on_expiry` (T8).
    pub(in crate::sim) fn discard_entry(&mut self, entry: EntryId) {
        self.close_entry(entry, false, [&[], &[]]);
    }

    fn close_entry(&mut self, entry: EntryId, is_routine: bool, hooks: [&[ActionDef]; 2]) {
        let held @ &Entry { effect, target, is_on, is_gone: false, .. } = &self.store.entries[entry] else { return };
        let (definition, number) = (&self.library.effects[effect], held.number());
        let happening = match is_routine {
            true => Happening::Expired { effect, entry: number },
            false => Happening::Removed { effect, entry: number },
        };
        self.because(target, happening, |this| {
            if is_on {
                this.entry_cues(entry, CueMoment::Removed);
            }
            if definition.area.is_some() {
                this.close_area(entry);
            }
            if is_on && definition.exclusive.is_some() {
                this.remove_leader(entry);
            } else {
                this.take_away(entry);
            }
            this.release_links(Maker::Entry(entry));
            this.run_entry_hook(entry, hooks[0], 0.0);
            this.run_entry_hook(entry, hooks[1], 0.0);
        });
    }

    /// As a whole step.
    #[inline(always)]
    pub(super) fn take_away(&mut self, entry: EntryId) {
        let Entry { effect, target, is_on, .. } = self.store.entries[entry];
        self.changing_tags(target, |store, library, listener| store.remove_entry(library, entry, listener));
        if is_on && !self.library.effects[effect].granted_abilities.is_empty() {
            self.revoke_abilities(entry);
        }
        self.step();
    }

    #[inline]
    pub(super) fn run_entry_hook(&mut self, entry: EntryId, actions: &[ActionDef], value: f64) {
        if let Some(first) = actions.first() {
            let spec = self.store.entries[entry].spec.clone();
            let context = Context { payload: &Payload::of(value), ..self.entry_context(entry, &spec) };
            self.nested(context.target(), first.site, |this| this.run_actions(actions, &context));
        }
    }
}
