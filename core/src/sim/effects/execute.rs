//! Executions (X1, X2).

use smallvec::SmallVec;

use crate::library::*;
use crate::sim::Sim;
use crate::sim::observe::Happening;
use crate::sim::store::EntryNumber;
use crate::sim::values::{Context, Write};

impl Sim<'_> {
    /// An instant application or a tick.
    pub(super) fn execute(&mut self, effect: EffectId, context: &Context) {
        let (definition, target) = (&self.library.effects[effect], context.target());
        let entry = context.entry.map(|entry| self.store.entries[entry].number());
        let context = &Context { is_executing: true, ..*context };
        self.because(target, Happening::Executed { effect, entry }, |this| {
            let first_write = this.scratch.written.len();
            // All are evaluated before any is written, for which one alone needs no list.
            match &definition.modifiers[..] {
                [] => {}
                [modifier] => {
                    if let Some(write) = this.evaluate_modifier(modifier, context) {
                        this.write(target, &write, context);
                    }
                }
                _ => this.write_modifiers(definition, context),
            }
            if !definition.executions.is_empty() {
                this.run_actions(&definition.executions, context);
            }
            if !definition.cues.is_empty() {
                this.execution_cues(definition, context, first_write);
            }
            this.scratch.written.truncate(first_write);
        });
    }

    /// What `execute` comes to for such an effect, which needs no spec or context.
    #[inline]
    pub(super) fn execute_constant_write(&mut self, effect: EffectId, entry: EntryNumber, target: ActorId) {
        let ModifierDef { attribute, op, ref magnitude, .. } = self.library.effects[effect].modifiers[0];
        self.because(target, Happening::Executed { effect, entry: Some(entry) }, |this| {
            this.write_constant(target, attribute, op, magnitude);
        });
    }

    /// The `executions` of a lasting effect that has no period (X2).
    #[inline]
    pub(super) fn execute_once(&mut self, definition: &EffectDef, context: &Context) {
        if !definition.executions.is_empty() {
            let first_write = self.scratch.written.len();
            self.run_actions(&definition.executions, &Context { is_executing: true, ..*context });
            self.scratch.written.truncate(first_write);
        }
    }

    #[inline(never)]
    fn write_modifiers(&mut self, definition: &EffectDef, context: &Context) {
        let mut writes = SmallVec::new();
        self.evaluate_modifiers(definition, context, &mut writes);
        for write in &writes {
            self.write(context.target(), write, context);
        }
    }

    #[inline]
    pub(in crate::sim) fn evaluate_modifiers(
        &mut self,
        definition: &EffectDef,
        context: &Context,
        writes: &mut SmallVec<[Write; 4]>,
    ) {
        for modifier in &definition.modifiers {
            if let Some(write) = self.evaluate_modifier(modifier, context) {
                writes.push(write);
            }
        }
    }

    #[inline(always)]
    fn evaluate_modifier(&mut self, modifier: &ModifierDef, context: &Context) -> Option<Write> {
        let is_present = self.store.values_of(context.target(), modifier.attribute).is_present;
        if !is_present || context.leaves_out(modifier.op) || !self.meets_tag_conditions(modifier, context) {
            return None;
        }
        Some(self.evaluate_write(modifier.attribute, modifier.op, &modifier.magnitude, context))
    }

    /// Of a modifier that is executed (X1).
    #[inline(always)]
    pub(in crate::sim) fn meets_tag_conditions(&self, modifier: &ModifierDef, context: &Context) -> bool {
        #[inline(never)]
        fn passes(sim: &Sim, modifier: &ModifierDef, context: &Context) -> bool {
            modifier.source_tags.passes(&Listed(&sim.library.tags, context.spec.source_tags()))
                && sim.passes(context.target(), &modifier.target_tags)
        }
        !modifier.is_gated() || passes(self, modifier, context)
    }
}
