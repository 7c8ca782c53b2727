//! Writes to bases (V8 to V10).

use std::ops::Range;

use super::Context;
use super::aggregate::{scaled, written};
use crate::asset::Op;
use crate::formula::tolerance::is_finite;
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::observe::{Fault, Happening};
use crate::sim::store::Payload;

/// A write to a base, with its magnitude evaluated.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: f64,
    pub site: SiteId,
    /// Where a trace has what its formula read.
    pub inputs: Range<u32>,
}

impl Sim<'_> {
    #[inline(always)]
    pub(in crate::sim) fn evaluate_write(
        &mut self,
        attribute: AttributeId,
        op: Op,
        magnitude: &Code,
        context: &Context,
    ) -> Write {
        let mut stacks = if context.is_executing { self.stacks(context) } else { 1 };
        if stacks != 1 && !context.spec.origin.effect.is_some_and(|effect| self.library.effects[effect].scales()) {
            stacks = 1;
        }
        let (mut value, inputs) = self.with_inputs(|this| this.evaluate(magnitude, context));
        if context.is_partial {
            value *= self.scratch.tick_share;
        }
        Write { attribute, op, magnitude: scaled(op, value, stacks), site: magnitude.site, inputs }
    }

    pub(in crate::sim) fn write(&mut self, actor: ActorId, write: &Write, writer: &Context) {
        self.write_base(actor, write, Some(writer));
    }

    /// Of an attribute with no hook.
    #[inline(always)]
    pub(in crate::sim) fn write_constant(&mut self, actor: ActorId, attribute: AttributeId, op: Op, code: &Code) {
        if let Some(magnitude) = code.constant()
            && self.store.values_of(actor, attribute).is_present
        {
            let ((), inputs) = self.with_inputs(|this| {
                if this.is_traced() {
                    this.sample(code.site, magnitude)
                }
            });
            self.write_base(actor, &Write { attribute, op, magnitude, site: code.site, inputs }, None);
        }
    }

    #[inline(always)]
    fn write_base(&mut self, actor: ActorId, write: &Write, writer: Option<&Context>) {
        let &Write { attribute, op, magnitude, site, ref inputs } = write;
        let (definition, values) = (&self.library.attributes[attribute], self.store.values_of(actor, attribute));
        if !values.is_present {
            return;
        }
        let (before, after) = (values.base, written(op, values.base, magnitude));
        if !is_finite(after) {
            return self.fault(actor, Fault::AttributeNotFinite, site);
        }
        let after = if self.store.actors[actor].is_starting {
            values.snap(after)
        } else {
            values.clamp_base(definition, after)
        };
        if self.is_observed && writer.is_some_and(|writer| writer.is_executing) {
            self.scratch.written.push((attribute, magnitude));
        }
        let (change, inputs) = (after - before, inputs.start as usize..inputs.end as usize);
        if self.library.totalled_health == Some(attribute)
            && let Some(writer) = writer
        {
            self.add_to_totals(writer.spec.source, actor, change);
        }
        self.because(
            actor,
            Happening::Wrote { attribute, op, magnitude, change, site, inputs },
            #[inline(always)]
            |this| {
                if !definition.meta && change != 0.0 {
                    this.move_base(actor, attribute, after);
                    this.step();
                }
                if let Some(writer) = writer
                    && let Some(first) = definition.after_execute.first()
                {
                    let payload = &Payload::of(change);
                    let context = Context { is_hook: true, payload, ..Context::new(writer.spec, actor) };
                    this.nested(actor, first.site, |this| this.run_actions(&definition.after_execute, &context));
                }
            },
        );
    }

    /// Within its bounds, with no hook. The step is still to be ended.
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64) {
        let values = self.store.values_of(actor, attribute);
        let base = values.clamp_base(&self.library.attributes[attribute], base);
        if base != values.base {
            self.move_base(actor, attribute, base);
        }
    }

    /// `base` has to differ from the present one. The step is still to be ended.
    #[inline(always)]
    pub(in crate::sim) fn move_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64) {
        let slot = self.store.slot(actor, attribute);
        if self.store.is_isolated(slot) {
            let current = self.store.set_isolated_base(actor, attribute, base);
            self.tell(actor, Happening::Changed { attribute, base, current });
        } else {
            self.store.set_base(slot, base);
        }
    }
}
