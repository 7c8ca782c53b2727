//! The values of attributes, and the bookkeeping that settles them.

use super::*;
use crate::formula::tolerance::{equal, is_zero};
use crate::library::*;
use crate::sim::index::{Dependent, Derivation, Freshness, Modifiers, ValueNode, ValuePart};

/// An attribute on an actor, or a snapshot of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Values {
    pub base: f64,
    pub current: f64,
    pub min: f64,
    pub max: f64,
    /// An actor that has despawned has none, though its last values can still be read.
    pub is_present: bool,
}

impl Values {
    pub const ABSENT: Self = Self::plain(0.0);

    pub const fn plain(value: f64) -> Self {
        Self { base: value, current: value, min: f64::NEG_INFINITY, max: f64::INFINITY, is_present: false }
    }

    /// `max` wins over `min` (V9). None of the three is NaN.
    #[inline]
    pub fn clamp(&self, value: f64) -> f64 {
        let value = if value < self.min { self.min } else { value };
        if value > self.max { self.max } else { value }
    }

    /// What a write of `base` leaves, which is within the bounds unless the attribute says otherwise.
    #[inline]
    pub fn clamp_base(&self, definition: &AttributeDef, base: f64) -> f64 {
        let base = self.snap(base);
        if definition.clamp_base { self.clamp(base) } else { base }
    }

    /// A base that equals 0 or a bound is put exactly there, so that a pool really empties (K1).
    #[inline]
    pub fn snap(&self, base: f64) -> f64 {
        if is_zero(base) {
            0.0
        } else if equal(base, self.max) {
            self.max
        } else if equal(base, self.min) {
            self.min
        } else {
            base
        }
    }
}

impl Store {
    #[inline(always)]
    pub fn slot(&self, actor: ActorId, attribute: AttributeId) -> SlotId {
        SlotId::of(actor, attribute, self.stride as usize)
    }

    #[inline(always)]
    pub fn values_of(&self, actor: ActorId, attribute: AttributeId) -> &Values {
        &self.facts.values[self.slot(actor, attribute)]
    }

    #[inline]
    pub fn owner_of(&self, slot: SlotId) -> (ActorId, AttributeId) {
        let links = self.index.live.links(slot);
        (links.actor, links.attribute)
    }

    #[inline]
    pub fn modifiers(&self, slot: SlotId) -> &Modifiers {
        &self.index.live.links(slot).modifiers
    }

    /// The current value, unless it is stale or depends on its reader.
    #[inline(always)]
    pub fn plain_value(&self, slot: SlotId) -> Option<f64> {
        let status = self.index.live.status(slot);
        let is_plain = status.freshness[ValuePart::Current as usize] == Freshness::Settled && !status.is_reaggregated;
        if is_plain { Some(self.facts.values[slot].current) } else { None }
    }

    pub fn add_attribute(&mut self, library: &Library, actor: ActorId, attribute: AttributeId, base: f64) {
        let slot = self.slot(actor, attribute);
        (self.facts.values[slot].is_present, self.facts.values[slot].base) = (true, base);
        self.link_attribute(library, actor, attribute, true);
        self.index.live.status_mut(slot).has_new_base = true;
        self.index.live.invalidate(ValueNode::base(slot));
    }

    pub(super) fn remove_attribute(&mut self, library: &Library, actor: ActorId, attribute: AttributeId) {
        let slot = self.slot(actor, attribute);
        if std::mem::take(&mut self.facts.values[slot].is_present) {
            self.link_attribute(library, actor, attribute, false);
            let status = self.index.live.status_mut(slot);
            (status.freshness, status.has_new_inputs) = ([Freshness::Settled; 2], false);
        }
    }

    #[inline]
    pub(super) fn link_attribute(&mut self, library: &Library, actor: ActorId, attribute: AttributeId, link: bool) {
        let slot = self.slot(actor, attribute);
        self.index.live.status_mut(slot).is_present = link;
        let reader = Dependent { age: 0, row: attribute.index() as u32, node: ValueNode::base(slot) };
        self.link_reader(reader, &library.attributes[attribute].bounds_read, [actor, actor], link);
    }

    /// Starts or stops a live formula following what it reads of its source and its target.
    #[inline]
    pub(super) fn link_reader(
        &mut self,
        reader: Dependent,
        reads: &[Dependency],
        [source, target]: [ActorId; 2],
        link: bool,
    ) {
        let Self { facts, index, stride, .. } = self;
        let actor = |who| facts.actor_among(who, &[source, target, target]);
        let slot = |who, attribute| SlotId::of(actor(who), attribute, *stride as usize);
        for &read in reads {
            let (slot, part) = match read {
                Dependency::Current(who, attribute) => (slot(who, attribute), ValuePart::Current),
                Dependency::Base(who, attribute) => (slot(who, attribute), ValuePart::Base),
                Dependency::Signal(who, signal) => {
                    index.actors[actor(who)].watchers.set(signal, Watcher::Value(reader), link);
                    continue;
                }
            };
            index.live.links_mut(slot).readers.set((reader, part), (), link);
        }
    }

    /// Leaves its bounds as they are, and makes all that follows it stale.
    #[inline]
    pub fn set_base(&mut self, slot: SlotId, base: f64) {
        let old = std::mem::replace(&mut self.facts.values[slot].base, base);
        self.index.live.status_mut(slot).has_new_base |= old != base;
        self.index.live.invalidate_after_write(slot);
    }

    /// Whether nothing modifies it, no live value reads it, and nothing else waits to settle.
    #[inline(always)]
    pub fn is_isolated(&self, slot: SlotId) -> bool {
        let links = self.index.live.links(slot);
        links.modifiers.list().is_empty() && links.readers.is_empty() && self.is_settled()
    }

    /// Sets the base of a slot that [is isolated](Self::is_isolated) and settles it. Returns its current value.
    #[inline(always)]
    pub fn set_isolated_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64) -> f64 {
        let slot = self.slot(actor, attribute);
        let values = &mut self.facts.values[slot];
        let current = values.clamp(base) + 0.0;
        (values.base, values.current) = (base, current);
        self.index.signal(actor, Signal::attribute(attribute));
        current
    }
}

/// Settling.
impl Store {
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.index.live.stale().is_empty()
    }

    /// All that have been marked since the store was last settled, in order.
    #[inline]
    pub fn stale(&self) -> &[ValueNode] {
        self.index.live.stale()
    }

    #[inline]
    pub fn finish_settling(&mut self) {
        self.index.live.forget_stale();
    }

    pub fn invalidate(&mut self, node: ValueNode) {
        self.index.live.invalidate(node);
    }

    #[inline]
    pub fn freshness(&self, node: ValueNode) -> Freshness {
        self.index.live.status(node.slot).freshness[node.part as usize]
    }

    #[inline]
    pub fn has_new_inputs(&self, slot: SlotId) -> bool {
        self.index.live.status(slot).has_new_inputs
    }

    #[inline]
    pub fn begin_settling(&mut self, node: ValueNode) {
        self.index.live.status_mut(node.slot).freshness[node.part as usize] = Freshness::Begun;
    }

    /// Settles the bounds, with the base as they have moved it.
    pub fn settle_bounds(&mut self, slot: SlotId, min: f64, max: f64, base: f64) {
        let values = &mut self.facts.values[slot];
        let status = self.index.live.status_mut(slot);
        status.has_new_base |= base != values.base;
        status.freshness[ValuePart::Base as usize] = Freshness::Settled;
        (values.min, values.max, values.base) = (min, max, base);
        // Only a loop can have settled the current value first; it must still end within bounds.
        self.index.live.mark(ValueNode::current(slot));
    }

    /// `place` is among the slot's modifiers.
    #[inline(always)]
    pub fn set_magnitude(&mut self, slot: SlotId, place: usize, magnitude: f64) {
        let (entry, row) = self.index.live.links_mut(slot).modifiers.set_magnitude(place, magnitude);
        self.facts.entries[entry].magnitudes[row as usize] = magnitude;
    }

    /// That of a stale value whose inputs have changed, and whose base and bounds have settled.
    #[inline(always)]
    pub fn derivation_to_settle(&self, slot: SlotId) -> Option<Derivation> {
        let status = self.index.live.status(slot);
        let is_ready = status.has_new_inputs && status.freshness == [Freshness::Settled, Freshness::Stale];
        if is_ready { self.index.live.links(slot).derivation } else { None }
    }

    /// Returns whose it is, with the base and the current value, if either is news.
    #[inline(always)]
    pub fn settle_current(&mut self, slot: SlotId, unclamped: f64) -> Option<(ActorId, AttributeId, f64, f64)> {
        let (values, status) = (&mut self.facts.values[slot], self.index.live.status_mut(slot));
        let (base, current) = (values.base, values.clamp(unclamped) + 0.0);
        let is_news = status.has_new_base || current != values.current;
        values.current = current;
        status.freshness[ValuePart::Current as usize] = Freshness::Settled;
        (status.has_new_inputs, status.has_new_base) = (false, false);
        let (actor, attribute) = self.owner_of(slot);
        self.index.signal(actor, Signal::attribute(attribute));
        is_news.then_some((actor, attribute, base, current))
    }
}
