//! The commonest ticks and live values, without a context or the bookkeeping of `settle`.
//!
//! Each declines, having changed nothing, if there is any more to the case. A traced run takes
//! none, so tests can hold them to the full rules.

use super::arena::EntryKey;
use super::execute::Write;
use super::settle::{Freshness, Node, Part};
use super::state::Entry;
use super::values::{Channel, scaled};
use super::*;
use crate::asset::Op;
use crate::library::ModifierDef;
use crate::library::code::{Aspect, Code, Instruction, Who};

impl Engine<'_> {
    /// A tick that writes to one base, and has no other actions, no hook and no cue.
    #[inline(always)]
    pub(super) fn execute_one_write(&mut self, key: EntryKey) -> Option<()> {
        let (library, entry) = (self.library, &self.state.entries[key]);
        let effect = &library.effects[entry.effect];
        let ([modifier], [], [], None) =
            (&effect.modifiers[..], &effect.executions[..], &effect.cues[..], &self.state.trace)
        else {
            return None;
        };
        let ModifierDef { attribute, op, magnitude: ref code, .. } = *modifier;
        if modifier.is_gated() || !library.attributes[attribute].after_execute.is_empty() {
            return None;
        }
        let magnitude = match code.constant() {
            Some(constant) => constant,
            None => self.evaluate_one_read(code, entry)?,
        };
        let write =
            Write { attribute, op, magnitude: self.for_stacks(entry, op, magnitude), site: code.site, inputs: 0..0 };
        let (target, executed) =
            (entry.target, Happening::Executed { effect: entry.effect, entry: Some(entry.number()) });
        self.because(target, executed, |this| this.write_base(target, write, false, |_, _| {}));
        Some(())
    }

    /// After a write to the base of an attribute that has no modifiers and no readers.
    #[inline(always)]
    pub(super) fn settle_unmodified(&mut self, node: Node) -> Option<()> {
        let State { actors, settling, trace: None, .. } = &mut *self.state else { return None };
        let slot = &mut actors[node.actor].slots[node.attribute];
        if !(slot.is_present && slot.values.modifiers.is_empty() && slot.watchers.is_empty() && settling.is_idle()) {
            return None;
        }
        let news = slot.set_current(slot.values.base);
        self.announce(node, news);
        Some(())
    }

    /// A stale value with no modifier, or with one whose magnitude follows one settled attribute.
    #[inline(always)]
    pub(super) fn settle_derived(&mut self, node: Node) -> Option<()> {
        let (library, slot) = (self.library, &self.state.actors[node.actor].slots[node.attribute]);
        let (Part::Current, [Freshness::Settled, Freshness::Stale], None) =
            (node.part, slot.freshness, &self.state.trace)
        else {
            return None;
        };
        let (value, magnitude) = match &slot.values.modifiers[..] {
            [] => (slot.values.base, None),
            [modifier] => {
                let definition = Some(modifier.definition(library)).filter(|it| it.is_live && !it.is_gated())?;
                let entry = &self.state.entries[modifier.entry];
                let magnitude =
                    self.for_stacks(entry, definition.op, self.evaluate_one_read(&definition.magnitude, entry)?);
                (Channel::alone(library.rules, definition.op, magnitude, slot.values.base), Some(magnitude))
            }
            _ => return None,
        };
        if !value.is_finite() {
            return None;
        }
        let slot = &mut self.state.actors[node.actor].slots[node.attribute];
        if let [modifier] = &mut slot.values.modifiers[..] {
            modifier.magnitude = magnitude;
        }
        slot.freshness = [Freshness::Settled; 2];
        let news = slot.set_current(value);
        self.announce(node, news);
        Some(())
    }

    #[inline(always)]
    fn for_stacks(&self, entry: &Entry, op: Op, magnitude: f64) -> f64 {
        let scales = entry.stacks != 1 && self.library.effects[entry.effect].scales();
        if scales { scaled(op, magnitude, entry.stacks) } else { magnitude }
    }

    /// A formula such as `target.Strength * 2 + 10` or `2 * source.Wisdom`.
    #[inline(always)]
    fn evaluate_one_read(&self, code: &Code, entry: &Entry) -> Option<f64> {
        use Instruction::{Binary, Constant};
        let (mut value, mut rest) = match &*code.instructions {
            [Constant(left), read, Binary(operator), rest @ ..] => {
                (operator.apply(*left, self.read_settled(read, entry)?), rest)
            }
            [read, rest @ ..] => (self.read_settled(read, entry)?, rest),
            [] => return None,
        };
        while let [Constant(right), Binary(operator), later @ ..] = rest {
            (value, rest) = (operator.apply(value, *right), later);
        }
        (rest.is_empty() && value.is_finite()).then_some(value + 0.0)
    }

    #[inline(always)]
    fn read_settled(&self, read: &Instruction, entry: &Entry) -> Option<f64> {
        let Instruction::Attribute { who, attribute, aspect: Aspect::Current, frozen: false } = *read else {
            return None;
        };
        let actor = match who {
            Who::Source => entry.spec.source,
            Who::Target => entry.target,
            Who::Other | Who::Actor(_) => return None,
        };
        let slot = &self.state.actors[actor].slots[attribute];
        let is_settled = slot.freshness[Part::Current as usize] == Freshness::Settled;
        (is_settled && !self.library.attributes[attribute].is_reaggregated).then_some(slot.values.current)
    }
}
