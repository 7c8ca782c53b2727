//! Keeps live values and bounds up to date (V4, V9).
//!
//! A change marks all that follows it as stale. Settling then works each stale value out once.
//! One that reads another stale value is put off until that is done, so nothing is ever computed
//! from a half-updated value, and a long chain needs no recursion.

use std::iter;

use serde::{Deserialize, Serialize};

use super::values::{Values, scaled};
use super::*;
use crate::asset::OnMaxChange;
use crate::library::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub values: Values,
    pub(super) is_present: bool,
    /// By [`Part`].
    freshness: [Freshness; 2],
    /// Each live value that reads it, and which part it reads.
    watchers: Vec<(Part, Node)>,
    /// The base as the trace last showed it. NaN until it has been shown.
    shown_base: f64,
}

impl Slot {
    pub(super) fn absent() -> Self {
        Self {
            values: Values::plain(0.0),
            is_present: false,
            freshness: [Freshness::Settled; 2],
            watchers: Vec::new(),
            shown_base: f64::NAN,
        }
    }

    /// Its numbers alone, with no modifiers and no readers.
    pub(super) fn bare(&self) -> Self {
        Self { values: self.values.frozen(false), watchers: Vec::new(), ..*self }
    }
}

/// The two are apart so that a modifier can read its own attribute's base without a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Part {
    /// The bounds, and the base that they move.
    Base,
    Current,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Node {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Freshness {
    Settled,
    Stale,
    /// Being worked out, or waiting for what it reads. To read it is to close a loop.
    Begun,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Settling {
    stale: Vec<Node>,
    /// Values to work out, last first.
    agenda: Vec<Node>,
    is_trying: bool,
    /// The new magnitudes of the value being tried, by place. They count only if it is not put off.
    magnitudes: Vec<(usize, f64)>,
    /// The stale value that the formula being tried ran into.
    needed: Option<Node>,
    /// The faults of an attempt, which count only if it is not put off.
    faults: Vec<(ActorId, Fault, SiteId)>,
}

impl Settling {
    pub fn holds_back(&mut self, actor: ActorId, fault: Fault, site: SiteId) -> bool {
        if self.is_trying {
            self.faults.push((actor, fault, site));
        }
        self.is_trying
    }

    pub fn is_put_off(&self) -> bool {
        self.needed.is_some()
    }
}

impl Engine<'_> {
    fn slot(&mut self, node: Node) -> &mut Slot {
        &mut self.state.actors[node.actor].slots[node.attribute]
    }

    fn freshness(&mut self, node: Node) -> &mut Freshness {
        &mut self.slot(node).freshness[node.part as usize]
    }

    /// Starts or stops `watcher` following what a formula reads in this context.
    pub(super) fn watch(&mut self, watcher: Node, reads: &[Dependency], context: &Context, start: bool) {
        fn change<T: PartialEq>(list: &mut Vec<T>, item: T, add: bool) {
            if add {
                list.push(item);
            } else if let Some(index) = list.iter().rposition(|held| *held == item) {
                list.swap_remove(index);
            }
        }

        for read in reads {
            let (who, attribute, part) = match *read {
                Dependency::Current(who, attribute) => (who, attribute, Part::Current),
                Dependency::Base(who, attribute) => (who, attribute, Part::Base),
                Dependency::State(who) => {
                    change(&mut self.state.actors[context.actor(who)].watchers, watcher, start);
                    continue;
                }
            };
            change(&mut self.state.actors[context.actor(who)].slots[attribute].watchers, (part, watcher), start);
        }
    }

    /// Marks a value as stale, with all that follows it.
    pub(super) fn invalidate(&mut self, node: Node) {
        let mut next = self.state.settling.stale.len();
        self.mark(node);
        while let Some(&marked) = self.state.settling.stale.get(next) {
            next += 1;
            self.for_readers(marked, Self::mark);
        }
    }

    /// After a write to a base, whose bounds stand as they are.
    pub(super) fn base_changed(&mut self, actor: ActorId, attribute: AttributeId) {
        self.for_readers(Node { actor, attribute, part: Part::Base }, Self::invalidate);
    }

    fn for_readers(&mut self, node: Node, visit: impl Fn(&mut Self, Node)) {
        if node.part == Part::Base {
            visit(self, Node { part: Part::Current, ..node });
        }
        for index in 0..self.slot(node).watchers.len() {
            let (part, watcher) = self.slot(node).watchers[index];
            if part == node.part {
                visit(self, watcher);
            }
        }
    }

    #[inline]
    fn mark(&mut self, node: Node) {
        let slot = self.slot(node);
        if slot.is_present && slot.freshness[node.part as usize] == Freshness::Settled {
            slot.freshness[node.part as usize] = Freshness::Stale;
            self.state.settling.stale.push(node);
        }
    }

    /// Notes that a formula reads `node`, which matters only while values settle, and says whether
    /// that closes a loop.
    #[inline]
    pub(super) fn about_to_read(&mut self, node: Node, site: SiteId) -> bool {
        if !self.state.settling.is_trying {
            return false;
        }
        let freshness = *self.freshness(node);
        match freshness {
            Freshness::Settled => {}
            Freshness::Stale => _ = self.state.settling.needed.get_or_insert(node),
            Freshness::Begun => self.fault(node.actor, Fault::LiveLoop, site),
        }
        freshness == Freshness::Begun
    }

    #[inline]
    pub(super) fn settle(&mut self) {
        if !self.state.settling.stale.is_empty() {
            self.settle_stale();
        }
        self.state.pause_if_due();
    }

    fn settle_stale(&mut self) {
        let mut next = 0;
        while let Some(&node) = self.state.settling.stale.get(next) {
            next += 1;
            if *self.freshness(node) == Freshness::Settled || self.try_to_settle(node) {
                continue;
            }
            self.state.settling.agenda.insert(0, node);
            while let Some(&node) = self.state.settling.agenda.last() {
                if *self.freshness(node) == Freshness::Settled || self.try_to_settle(node) {
                    self.state.settling.agenda.pop();
                }
            }
        }
        self.state.settling.stale.clear();
    }

    /// False if it has put what it needs first on the agenda.
    fn try_to_settle(&mut self, node: Node) -> bool {
        *self.freshness(node) = Freshness::Begun;
        self.state.settling.is_trying = true;
        let is_done = match node.part {
            Part::Base => self.try_bounds(node),
            Part::Current => self.try_current(node),
        };
        self.state.settling.is_trying = false;
        if is_done {
            *self.freshness(node) = Freshness::Settled;
        } else {
            self.state.settling.faults.clear();
        }
        if !self.state.settling.faults.is_empty() {
            for (actor, fault, site) in std::mem::take(&mut self.state.settling.faults) {
                self.fault(actor, fault, site);
            }
        }
        is_done
    }

    /// Evaluates one formula. `None` if it ran into a stale value, which is now on the agenda.
    fn attempt(&mut self, evaluate: impl FnOnce(&mut Self) -> f64) -> Option<f64> {
        let value = evaluate(self);
        let settling = &mut self.state.settling;
        let Some(needed) = settling.needed.take() else { return Some(value) };
        settling.agenda.push(needed);
        None
    }

    fn try_bounds(&mut self, node: Node) -> bool {
        let definition = &self.library.attributes[node.attribute];
        let spec = self.plain_spec(node.actor);
        let context = Context::new(&spec, node.actor);
        let mut bound = |code: &Option<_>, unbounded| {
            code.as_ref().map_or(Some(unbounded), |code| self.attempt(|this| this.evaluate(code, &context)))
        };
        let (Some(min), Some(max)) = (bound(&definition.min, f64::NEG_INFINITY), bound(&definition.max, f64::INFINITY))
        else {
            return false;
        };
        let moves_base = !self.state.actors[node.actor].is_starting && !definition.meta;
        let values = &mut self.slot(node).values;
        let old_max = values.max;
        (values.min, values.max) = (min, max);
        if moves_base {
            let base = match definition.on_max_change {
                _ if max == old_max => values.base,
                OnMaxChange::Clamp => values.base,
                OnMaxChange::KeepRatio if old_max <= 0.0 => max,
                OnMaxChange::KeepRatio => values.base * max / old_max,
                OnMaxChange::KeepMissing => values.base + (max - old_max),
            };
            let base = if base.is_finite() { base } else { values.base };
            values.base = if definition.clamp_base { values.clamp(base) } else { base };
        }
        // Only a loop can have settled the current value first; it must still end within bounds.
        self.mark(Node { part: Part::Current, ..node });
        true
    }

    fn try_current(&mut self, node: Node) -> bool {
        let library = self.library;
        let base = Node { part: Part::Base, ..node };
        match (*self.freshness(base), library.attributes[node.attribute].site) {
            (Freshness::Stale, _) => {
                self.state.settling.agenda.push(base);
                return false;
            }
            (Freshness::Begun, Some(site)) => self.fault(node.actor, Fault::LiveLoop, site),
            _ => {}
        }
        if !self.try_magnitudes(node) {
            return false;
        }
        let values = &self.slot(node).values;
        let counts = |modifier: &ModifierDef| modifier.counts_without_reader(&library.tags);
        let value =
            if values.modifiers.is_empty() { values.base } else { values.aggregate(library, counts, iter::empty()) };
        if let (false, Some(site)) = (value.is_finite(), library.attributes[node.attribute].site) {
            self.fault(node.actor, Fault::AttributeNotFinite, site);
        }
        let slot = self.slot(node);
        let (base, current) =
            (slot.values.base, slot.values.clamp(if value.is_finite() { value } else { slot.values.current }) + 0.0);
        let has_changed = base != slot.shown_base || current != slot.values.current;
        (slot.shown_base, slot.values.current) = (base, current);
        if has_changed {
            self.record(node.actor, Happening::Changed { attribute: node.attribute, base, current });
        }
        self.touch(node.actor);
        true
    }

    fn try_magnitudes(&mut self, node: Node) -> bool {
        let library = self.library;
        let mut is_complete = true;
        self.state.settling.magnitudes.clear();
        for index in 0..self.slot(node).values.modifiers.len() {
            let modifier = self.slot(node).values.modifiers[index];
            let definition = modifier.definition(library);
            if modifier.magnitude.is_some() && !definition.is_live {
                continue;
            }
            let entry = &self.state.entries[modifier.entry];
            let (spec, stacks) =
                (entry.spec.clone(), if library.effects[modifier.effect].scales() { entry.stacks } else { 1 });
            let context = self.entry_context(modifier.entry, &spec);
            match self.attempt(|this| this.evaluate(&definition.magnitude, &context)) {
                Some(magnitude) => {
                    self.state.settling.magnitudes.push((index, scaled(definition.op, magnitude, stacks)))
                }
                None => is_complete = false,
            }
        }
        if is_complete {
            let modifiers = &mut self.state.actors[node.actor].slots[node.attribute].values.modifiers;
            for &(index, magnitude) in &self.state.settling.magnitudes {
                modifiers[index].magnitude = Some(magnitude);
            }
        }
        is_complete
    }
}
