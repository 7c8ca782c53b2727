//! Keeps live values and bounds up to date (V4, V9).
//!
//! A change marks all that follows it as stale. Settling then works each stale value out once.
//! One that reads another stale value is put off until that is done, so nothing is ever computed
//! from a half-updated value, and a long chain needs no recursion.

use super::Context;
use super::aggregate::{aggregate, scaled};
use super::machine::{Position, short_arithmetic};
use crate::asset::OnMaxChange;
use crate::formula::tolerance::{at_most, is_finite};
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Chore;
use crate::sim::ids::SlotId;
use crate::sim::index::{Freshness, Modifier, ValueNode, ValuePart};
use crate::sim::observe::{Fault, Happening};
use crate::sim::store::Values;

#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Settling {
    is_settling: bool,
    /// Values to work out, last first.
    agenda: Vec<ValueNode>,
    /// The new magnitudes of the value being tried, by place. They count only if it is not put off.
    magnitudes: Vec<(usize, f64)>,
    /// The stale value that the formula being tried ran into.
    needed: Option<ValueNode>,
    /// The faults of an attempt, which count only if it is not put off.
    faults: Vec<(ActorId, Fault, SiteId)>,
}

impl Settling {
    pub fn holds_back(&mut self, actor: ActorId, fault: Fault, site: SiteId) -> bool {
        if self.is_settling {
            self.faults.push((actor, fault, site));
        }
        self.is_settling
    }

    pub(super) fn is_put_off(&self) -> bool {
        self.needed.is_some()
    }
}

impl Sim<'_> {
    #[inline(always)]
    pub fn settle(&mut self) {
        if !self.store.is_settled() {
            self.settle_stale();
        }
        if self.is_traced() {
            self.pause_if_due();
        }
    }

    #[inline(never)]
    fn settle_stale(&mut self) {
        self.scratch.settling.is_settling = true;
        let mut next = 0;
        while let Some(&node) = self.store.stale().get(next) {
            next += 1;
            let is_derived = node.part == ValuePart::Current && self.try_derivation(node.slot).is_some();
            if !is_derived && !self.try_to_settle(node) {
                self.work_through_agenda(node);
            }
        }
        self.scratch.settling.is_settling = false;
        self.limits.bill(next, Chore::Evaluation);
        self.store.finish_settling();
    }

    /// Settles what `put_off` needs, and then that.
    #[inline(never)]
    fn work_through_agenda(&mut self, put_off: ValueNode) {
        self.scratch.settling.agenda.insert(0, put_off);
        while let Some(&node) = self.scratch.settling.agenda.last() {
            if self.try_to_settle(node) {
                self.scratch.settling.agenda.pop();
            }
        }
    }

    /// Settles a derived attribute as `try_current` would, with no lookup. `None` if there is more to it.
    #[inline(always)]
    fn try_derivation(&mut self, slot: SlotId) -> Option<()> {
        let derivation = self.store.derivation_to_settle(slot)?;
        let first = self.store.plain_value(derivation.first)?;
        let second = match derivation.second {
            Some((binary, slot)) => Some((binary, self.store.plain_value(slot)?)),
            None => None,
        };
        let magnitude = short_arithmetic(first, second, derivation.then)?;
        let value = self.store.values[slot].base + magnitude;
        if !is_finite(value) {
            return None;
        }
        self.store.set_magnitude(slot, 0, magnitude);
        self.settle_current(slot, value);
        if self.is_traced() {
            self.sample(derivation.site, magnitude);
        }
        Some(())
    }

    /// False if it has put what it needs first on the agenda.
    #[inline(never)]
    fn try_to_settle(&mut self, node: ValueNode) -> bool {
        if self.store.freshness(node) == Freshness::Settled {
            return true;
        }
        self.store.begin_settling(node);
        let is_done = match node.part {
            ValuePart::Base => self.try_bounds(node.slot),
            ValuePart::Current => self.try_current(node.slot),
        };
        if !self.scratch.settling.faults.is_empty() {
            self.release_faults(is_done);
        }
        is_done
    }

    #[cold]
    fn release_faults(&mut self, count: bool) {
        let faults = std::mem::take(&mut self.scratch.settling.faults);
        if count {
            self.scratch.settling.is_settling = false;
            for (actor, fault, site) in faults {
                self.fault(actor, fault, site);
            }
            self.scratch.settling.is_settling = true;
        }
    }

    /// Notes that a formula reads `node`, which matters only while values settle, and says whether
    /// that closes a loop.
    pub(super) fn about_to_read(&mut self, node: ValueNode, at: Position) -> bool {
        match self.store.freshness(node) {
            Freshness::Stale if self.scratch.settling.is_settling => {
                _ = self.scratch.settling.needed.get_or_insert(node)
            }
            Freshness::Stale | Freshness::Settled => {}
            Freshness::Begun => {
                self.fault(self.store.owner_of(node.slot).0, Fault::LiveLoop, at.site());
                return true;
            }
        }
        false
    }

    /// `None` if it ran into a stale value, which is now on the agenda.
    #[inline(always)]
    fn attempt(&mut self, code: &Code, context: &Context) -> Option<f64> {
        let value = self.evaluate(code, context);
        let settling = &mut self.scratch.settling;
        let Some(needed) = settling.needed.take() else { return Some(value) };
        settling.agenda.push(needed);
        None
    }

    #[inline(never)]
    fn try_bounds(&mut self, slot: SlotId) -> bool {
        let (actor, attribute) = self.store.owner_of(slot);
        let (definition, spec) = (&self.library.attributes[attribute], self.plain_spec(actor));
        let context = Context::new(&spec, actor);
        let min = definition.min.as_ref().map_or(Some(f64::NEG_INFINITY), |min| self.attempt(min, &context));
        let max = definition.max.as_ref().map_or(Some(f64::INFINITY), |max| self.attempt(max, &context));
        let (Some(min), Some(max)) = (min, max) else { return false };

        let old = self.store.values[slot];
        let mut base = old.base;
        if !self.store.actors[actor].is_starting && !definition.meta {
            let moved = match definition.on_max_change {
                _ if max == old.max || !old.max.is_finite() => base,
                OnMaxChange::Clamp => base,
                OnMaxChange::KeepRatio if at_most(old.max, 0.0) => max,
                OnMaxChange::KeepRatio => base * max / old.max,
                OnMaxChange::KeepMissing => base + (max - old.max),
            };
            base = Values { min, max, ..old }.clamp_base(definition, if moved.is_finite() { moved } else { base });
        }
        self.store.settle_bounds(slot, min, max, base);
        true
    }

    #[inline(always)]
    fn try_current(&mut self, slot: SlotId) -> bool {
        match self.store.freshness(ValueNode::base(slot)) {
            Freshness::Settled => {}
            Freshness::Stale => {
                self.scratch.settling.agenda.push(ValueNode::base(slot));
                return false;
            }
            Freshness::Begun => self.attribute_fault(slot, Fault::LiveLoop),
        }
        let needs_evaluating = self.store.has_new_inputs(slot) || self.store.modifiers(slot).unevaluated() > 0;
        if needs_evaluating && !self.try_magnitudes(slot) {
            return false;
        }
        let Values { base, current, .. } = self.store.values[slot];
        let mut value = match self.store.modifiers(slot).exact_sum() {
            Some(sum) => base + sum,
            None => self.aggregate_without_reader(slot, base),
        };
        if !is_finite(value) {
            value = current;
            self.attribute_fault(slot, Fault::AttributeNotFinite);
        }
        self.settle_current(slot, value);
        true
    }

    #[inline(always)]
    fn settle_current(&mut self, slot: SlotId, value: f64) {
        if let Some((actor, attribute, base, current)) = self.store.settle_current(slot, value) {
            self.tell(actor, Happening::Changed { attribute, base, current });
        }
    }

    #[inline(never)]
    fn aggregate_without_reader(&mut self, slot: SlotId, base: f64) -> f64 {
        self.limits.bill(self.store.modifiers(slot).list().len(), Chore::Glance);
        let library = self.library;
        let counts = |modifier: &Modifier| {
            !modifier.is_conditional || modifier.definition(library).counts_without_reader(&library.tags)
        };
        aggregate(library, base, self.store.modifiers(slot).list().iter(), counts, [].iter(), |_, _, _| {})
    }

    #[cold]
    fn attribute_fault(&mut self, slot: SlotId, fault: Fault) {
        let (actor, attribute) = self.store.owner_of(slot);
        if let Some(site) = self.library.attributes[attribute].site {
            self.fault(actor, fault, site);
        }
    }

    /// Evaluates the modifiers that are new, and the live ones if what they read has changed.
    #[inline(always)]
    fn try_magnitudes(&mut self, slot: SlotId) -> bool {
        let list = self.store.modifiers(slot).list();
        if list.len() != 1 {
            return self.try_several_magnitudes(slot);
        }
        let Some(magnitude) = self.try_magnitude(list[0]) else { return false };
        self.store.set_magnitude(slot, 0, magnitude);
        true
    }

    #[inline(never)]
    fn try_several_magnitudes(&mut self, slot: SlotId) -> bool {
        let (modifiers, has_new_inputs) = (self.store.modifiers(slot), self.store.has_new_inputs(slot));
        let mut first = 0;
        if !has_new_inputs {
            // New ones are nearly always at the end.
            let mut unevaluated =
                modifiers.list().iter().enumerate().rev().filter(|(_, held)| held.magnitude.is_none());
            first = unevaluated.nth(modifiers.unevaluated() - 1).map_or(0, |(place, _)| place);
        }
        self.limits.bill(modifiers.list().len() - first, Chore::Evaluation);
        self.scratch.settling.magnitudes.clear();
        let mut is_complete = true;
        for place in first..modifiers.list().len() {
            let modifier = self.store.modifiers(slot).list()[place];
            if modifier.magnitude.is_none() || (has_new_inputs && modifier.is_live) {
                match self.try_magnitude(modifier) {
                    Some(magnitude) => self.scratch.settling.magnitudes.push((place, magnitude)),
                    None => is_complete = false,
                }
            }
        }
        if is_complete {
            for &(place, magnitude) in &self.scratch.settling.magnitudes {
                self.store.set_magnitude(slot, place, magnitude);
            }
        }
        is_complete
    }

    #[inline(always)]
    fn try_magnitude(&mut self, modifier: Modifier) -> Option<f64> {
        let (effect, entry) = (&self.library.effects[modifier.effect], &self.store.entries[modifier.entry]);
        let stacks = if entry.stacks != 1 && effect.scales() { entry.stacks } else { 1 };
        let spec = entry.spec.clone();
        let context = self.entry_context(modifier.entry, &spec);
        let magnitude = self.attempt(&effect.modifiers[modifier.row as usize].magnitude, &context)?;
        Some(scaled(modifier.op, magnitude, stacks))
    }
}
