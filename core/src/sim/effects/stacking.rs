//! Restacks, overflow and losing stacks (S1 to S5, S7, S8).

use super::apply::{ApplyResult, EvaluatedSpec};
use crate::asset::{StackDuration, StackPeriod};
use crate::formula::{Reason, Reasons};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::observe::{Cause, CueMoment, Evidence, Happening};
use crate::sim::store::{Spec, StackEnd};
use crate::sim::values::{Context, whole};

/// An entry that an application is about to join.
pub(super) struct Stack<'l> {
    pub entry: EntryId,
    pub stacking: &'l StackingDef,
    pub limit: u32,
}

impl<'l> Sim<'l> {
    /// Also evaluates the variables and the limit, and leaves in `context` the count as it will be afterwards (E4).
    pub(super) fn find_stack(
        &mut self,
        effect: EffectId,
        stacking: &'l StackingDef,
        added: u32,
        context: &mut Context,
    ) -> Option<Stack<'l>> {
        let definition = &self.library.effects[effect];
        let joined = self.store.stack_of(self.library, context.target(), effect, context.spec.source);
        context.stacks = joined.map_or(0, |entry| self.store.entries[entry].stacks).saturating_add(added);
        if stacking.limit_reads_variables {
            self.evaluate_variables(definition, joined, context);
        }
        let limit = stacking.limit.as_ref().map_or(u32::MAX, |limit| whole(self.evaluate(limit, context)).max(1));
        if !stacking.limit_reads_variables || context.stacks > limit {
            context.stacks = context.stacks.min(limit);
            self.evaluate_variables(definition, joined, context);
        }
        joined.map(|entry| Stack { entry, stacking, limit })
    }

    /// The entry that the application being evaluated would join.
    pub(in crate::sim) fn entry_to_join(&self, context: &Context) -> Option<EntryId> {
        let effect = context.spec.origin.effect.filter(|&effect| self.library.effects[effect].stacking.is_some())?;
        self.store.stack_of(self.library, context.target(), effect, context.spec.source)
    }

    pub(super) fn join_stack(&mut self, stack: Stack, mut terms: EvaluatedSpec, context: &Context) -> ApplyResult {
        let Stack { entry, stacking, limit } = stack;
        if self.store.entries[entry].stacks >= limit {
            let reasons = self.overflow(entry, stacking, context);
            if !reasons.is_empty() {
                return ApplyResult::Refused(reasons);
            }
            terms.stacks = self.store.entries[entry].stacks.saturating_add(terms.added).min(limit);
            // The overflow's actions may have ended its maker.
            terms.link = terms.link.filter(|&maker| self.is_lasting(maker));
        }
        self.restack(entry, stacking, context.spec.clone(), terms);
        ApplyResult::Entry(self.store.entries[entry].age)
    }

    /// Unless it gives a reason to refuse the application, that goes on as a restack (S5).
    fn overflow(&mut self, entry: EntryId, stacking: &StackingDef, context: &Context) -> Reasons {
        let full = &self.store.entries[entry];
        let (effect, variables) = (full.effect, if stacking.deny { full.variables } else { context.variables });
        self.because(full.target, Happening::Overflowed { effect, entry: full.number() }, |this| {
            this.run_actions(&stacking.on_overflow, &Context { entry: Some(entry), variables, ..*context });
            if stacking.clear {
                this.remove_entry(entry);
            }
        });
        let mut reasons = Reasons::default();
        if stacking.deny || self.store.entries[entry].is_gone {
            self.fail(&mut reasons, Reason::Overflow, |this| {
                let site = this.field(this.library.effects[effect].site, "stacking").field("limit");
                (site, Evidence::Held(vec![this.entry_holder(entry, None)]))
            });
        }
        reasons
    }

    fn restack(&mut self, entry: EntryId, stacking: &StackingDef, spec: Spec, terms: EvaluatedSpec) {
        let old = &self.store.entries[entry];
        let (target, age, was_on, before) = (old.target, old.age, old.is_on, old.stacks);
        let (definition, now) = (&self.library.effects[old.effect], old.present(self.now()));
        let change = f64::from(terms.stacks) - f64::from(old.stacks);
        let mut end = old.end.zip(terms.duration).map(|(end, duration)| {
            let end = match stacking.duration {
                StackDuration::Refresh | StackDuration::Separate => now + duration,
                StackDuration::Keep => end,
                StackDuration::Extend => end + duration,
                StackDuration::Longest => end.max(now + duration),
            };
            terms.max_duration.map_or(end, |most| end.min(now + most))
        });
        // A charge that is coming back keeps the duration that its turn began with (L4).
        let duration = if terms.is_charge { old.duration } else { terms.duration };
        if definition.has_extras {
            self.set_extras(entry, &terms, false);
            if stacking.duration == StackDuration::Separate {
                let added = end.map(|at| StackEnd { at, stacks: terms.added, link: terms.link });
                end = added.map(|added| self.add_separate_stacks(entry, added, [before, terms.stacks]));
            }
        }
        if let Some(maker) = terms.link {
            self.store.add_link(entry, maker, terms.added, terms.stacks.saturating_sub(before));
        }
        self.store.restack(self.library, entry, spec, terms.stacks);
        self.store.set_terms(entry, duration, terms.ability_levels);
        if let Some(variables) = terms.variables {
            self.store.set_entry_variables(self.library, entry, variables);
        }
        self.because(target, self.applied(entry), |this| {
            this.keep_cause(Cause::OfAge(age));
            if let Some(end) = end {
                this.set_end(entry, end);
            }
            match (terms.interval, stacking.period) {
                (Some(interval), StackPeriod::Reset) => this.start_period(entry, interval),
                (Some(interval), StackPeriod::Keep) => this.change_period(entry, interval),
                (None, _) => {}
            }
            if definition.exclusive.is_some() {
                this.elect_leader(entry);
            }
            if was_on && this.store.entries[entry].is_on {
                this.grant_abilities(entry);
                this.settle();
                if !stacking.suppress_cues {
                    this.entry_cues(entry, CueMoment::Active);
                }
            }
            this.step();
            this.stacks_changed(entry, change);
            this.finish_application(entry, stacking.period == StackPeriod::Reset);
        });
    }

    /// Removes the entry if that leaves none.
    pub fn remove_stacks(&mut self, entry: EntryId, count: u32) {
        let held = &self.store.entries[entry];
        if held.is_gone || count >= held.stacks {
            return self.remove_entry(entry);
        }
        let stacks = held.stacks - count;
        self.because(
            held.target,
            Happening::StacksDropped { effect: held.effect, entry: held.number(), stacks },
            |this| {
                this.store.set_stacks(this.library, entry, stacks);
                if this.store.entries[entry].extras.is_some() {
                    this.drop_separate_stacks(entry, count);
                }
                this.step();
                this.stacks_changed(entry, -f64::from(count));
            },
        );
    }

    pub(super) fn stacks_changed(&mut self, entry: EntryId, change: f64) {
        let held = &self.store.entries[entry];
        if let Some(stacking) = &self.library.effects[held.effect].stacking
            && change != 0.0
            && !held.is_gone
        {
            self.run_entry_hook(entry, &stacking.on_change, change);
        }
    }
}
