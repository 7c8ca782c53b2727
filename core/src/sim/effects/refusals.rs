//! Why an application is refused (E2).

use crate::formula::tolerance::is_zero;
use crate::formula::{Reason, Reasons};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::index::Watcher;
use crate::sim::observe::Evidence;
use crate::sim::store::Entry;
use crate::sim::values::Context;

impl Sim<'_> {
    #[inline(always)]
    pub(in crate::sim) fn refusals(&mut self, definition: &EffectDef, strength: f64, context: &Context) -> Reasons {
        let (target, mut reasons) = (context.target(), Reasons::default());
        if self.store.is_watched(target, Signal::APPLICATION) {
            reasons.add_if(self.is_immune(context), Reason::Immune);
        }
        if !self.passes(target, &definition.application) {
            self.fail(&mut reasons, Reason::Application, |this| {
                (this.field(definition.site, "application"), this.deciding_tags(target, &definition.application, None))
            });
        }
        if self.meets_removal(target, definition) {
            self.fail(&mut reasons, Reason::Removal, |this| this.removal_check(target, definition));
        }
        if definition.has_extras {
            self.check_extras(definition, strength, context, &mut reasons);
        }
        if let Some(condition) = &definition.condition {
            let holds = self.check_formula(condition, context, |value| !is_zero(value), Reason::Condition);
            reasons.add_if(holds.is_none(), Reason::Condition);
        }
        if let Some(code) = &definition.chance
            && reasons.is_empty()
        {
            let chance = self.evaluate(code, context);
            let roll = self.roll(chance, context.spec.source);
            if chance <= roll {
                self.fail(&mut reasons, Reason::Chance, |this| {
                    (this.library.sites[code.site].clone(), Evidence::Roll { chance, roll })
                });
            }
        }
        reasons
    }

    #[inline(never)]
    fn check_extras(&mut self, definition: &EffectDef, strength: f64, context: &Context, reasons: &mut Reasons) {
        if let Some(until) = &definition.until {
            // A restack that makes it hold lands first, and the entry is then removed (E12).
            let context = &self.entry_to_join(context).map_or(*context, |entry| {
                let Entry { stacks, variables, .. } = self.store.entries[entry];
                Context { stacks, variables, ..*context }
            });
            reasons.add_if(self.check_formula(until, context, is_zero, Reason::Removal).is_none(), Reason::Removal);
        }
        if let Some(exclusive) = &definition.exclusive {
            self.check_strength(exclusive, context.target(), strength, reasons);
        }
    }

    #[inline(never)]
    fn is_immune(&mut self, context: &Context) -> bool {
        let mut immunities: Vec<(EntryId, usize)> = Vec::new();
        for watcher in self.store.watchers(context.target(), Signal::APPLICATION) {
            let Watcher::Entry(_, entry) = watcher else { continue };
            let holder = &self.store.entries[entry];
            let asker = self.entry_context(entry, &holder.spec);
            let mut queries = self.library.effects[holder.effect].immunity.iter();
            immunities
                .extend(queries.position(|query| self.matches(query, &asker, context.spec)).map(|row| (entry, row)));
        }
        for &(entry, row) in &immunities {
            self.note_check(Some(Reason::Immune), |this| {
                let site = this.library.effects[this.store.entries[entry].effect].site;
                (this.field(site, "immunity").field(row), Evidence::Held(vec![this.entry_holder(entry, None)]))
            });
        }
        !immunities.is_empty()
    }
}
