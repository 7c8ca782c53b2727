//! Which live values read which, and which are stale (V4).

use super::{Derivation, Modifiers, SortedSet};
use crate::library::{ActorId, AttributeId, Ids};
use crate::sim::ids::{Age, SlotId};

/// The two are apart so that a modifier can read its own attribute's base without a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ValuePart {
    /// The bounds, and the base that they move.
    Base,
    Current,
}

/// A value that can be stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ValueNode {
    pub slot: SlotId,
    pub part: ValuePart,
}

impl ValueNode {
    #[inline]
    pub fn base(slot: SlotId) -> Self {
        Self { slot, part: ValuePart::Base }
    }

    #[inline]
    pub fn current(slot: SlotId) -> Self {
        Self { slot, part: ValuePart::Current }
    }
}

/// A formula that makes `node`: a row of the entry of this age, or with age 0 a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dependent {
    pub age: Age,
    pub row: u32,
    pub node: ValueNode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Freshness {
    Settled,
    Stale,
    /// Being worked out, or waiting for what it reads. To read it is to close a loop.
    Begun,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Status {
    /// By [`ValuePart`].
    pub freshness: [Freshness; 2],
    pub is_present: bool,
    /// Its value depends on who reads it (V7, X4).
    pub is_reaggregated: bool,
    /// Something that its live modifiers read has changed, so they have to be evaluated again.
    pub has_new_inputs: bool,
    /// Its base has changed since observers were last told.
    pub has_new_base: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlotLinks {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub modifiers: Modifiers,
    pub derivation: Option<Derivation>,
    /// With the part that each reads.
    pub readers: SortedSet<(Dependent, ValuePart)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LiveValues {
    status: Ids<SlotId, Status>,
    /// May go on past the last slot, with memory from an earlier run.
    links: Ids<SlotId, SlotLinks>,
    /// In the order they were marked.
    stale: Vec<ValueNode>,
}

impl PartialEq for LiveValues {
    fn eq(&self, other: &Self) -> bool {
        let slots = ..self.status.len();
        self.status == other.status && (*self.links)[slots] == (*other.links)[slots]
    }
}

impl LiveValues {
    pub fn clear(&mut self) {
        self.status.clear();
        self.stale.clear();
    }

    /// Makes the next slot, or one that was in use, that of an absent attribute.
    #[inline]
    pub fn reset_slot(&mut self, slot: SlotId, actor: ActorId, attribute: AttributeId, is_reaggregated: bool) {
        let freshness = [Freshness::Settled; 2];
        let status =
            Status { freshness, is_present: false, is_reaggregated, has_new_inputs: false, has_new_base: false };
        self.status.put(slot, status);
        if self.links.holds(slot) {
            self.links[slot].modifiers.clear();
            self.links[slot].derivation = None;
            self.links[slot].readers.clear();
        } else {
            self.links.push(SlotLinks {
                actor,
                attribute,
                modifiers: Modifiers::default(),
                derivation: None,
                readers: SortedSet::default(),
            });
        }
    }

    #[inline]
    pub fn status(&self, slot: SlotId) -> &Status {
        &self.status[slot]
    }

    #[inline]
    pub fn status_mut(&mut self, slot: SlotId) -> &mut Status {
        &mut self.status[slot]
    }

    #[inline]
    pub fn links(&self, slot: SlotId) -> &SlotLinks {
        &self.links[slot]
    }

    #[inline]
    pub fn links_mut(&mut self, slot: SlotId) -> &mut SlotLinks {
        &mut self.links[slot]
    }

    #[inline]
    pub fn stale(&self) -> &[ValueNode] {
        &self.stale
    }

    /// Once all of them have settled.
    #[inline]
    pub fn forget_stale(&mut self) {
        self.stale.clear();
    }

    /// Marks a value as stale, and nothing that follows it.
    #[inline(always)]
    pub fn mark(&mut self, node: ValueNode) {
        mark(&mut self.status[node.slot], &mut self.stale, node);
    }

    /// Marks a value as stale, with all that follows it, nearest first.
    pub fn invalidate(&mut self, node: ValueNode) {
        let mut next = self.stale.len();
        self.mark(node);
        let Self { status, links, stale } = self;
        while let Some(&node) = stale.get(next) {
            next += 1;
            if node.part == ValuePart::Base {
                mark(&mut status[node.slot], stale, ValueNode::current(node.slot));
            }
            links[node.slot].readers.visit_keys(|(reader, part)| {
                if *part == node.part {
                    let status = &mut status[reader.node.slot];
                    status.has_new_inputs |= reader.node.part == ValuePart::Current;
                    mark(status, stale, reader.node);
                }
            });
        }
    }

    /// After a change to something that the reader reads.
    pub fn invalidate_reader(&mut self, reader: Dependent) {
        self.status[reader.node.slot].has_new_inputs |= reader.node.part == ValuePart::Current;
        self.invalidate(reader.node);
    }

    /// After a write to a base, whose bounds stand as they are.
    #[inline]
    pub fn invalidate_after_write(&mut self, slot: SlotId) {
        self.invalidate(ValueNode::current(slot));
        let mut is_base_read = false;
        self.links[slot].readers.visit_keys(|(_, part)| is_base_read |= *part == ValuePart::Base);
        if is_base_read {
            self.invalidate_base_readers(slot);
        }
    }

    #[inline(never)]
    fn invalidate_base_readers(&mut self, slot: SlotId) {
        let readers = self.links[slot].readers.iter().filter(|((_, part), ())| *part == ValuePart::Base);
        let readers: Vec<Dependent> = readers.map(|((reader, _), ())| reader).collect();
        for reader in readers {
            self.invalidate_reader(reader);
        }
    }
}

#[inline(always)]
fn mark(status: &mut Status, stale: &mut Vec<ValueNode>, node: ValueNode) {
    let freshness = &mut status.freshness[node.part as usize];
    if status.is_present && *freshness == Freshness::Settled {
        *freshness = Freshness::Stale;
        stale.push(node);
    }
}
