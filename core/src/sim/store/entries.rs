//! Entries: lasting specs on their targets.

use smallvec::SmallVec;

use super::*;
use crate::asset::StackBy;
use crate::library::*;
use crate::sim::clock::{Subject, Time};
use crate::sim::index::{Dependent, Derivation, Modifier, StackKey, ValueNode};

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub effect: EffectId,
    pub target: ActorId,
    pub age: Age,
    pub spec: Spec,
    pub stacks: u32,
    pub variables: Option<VariablesId>,
    pub ability_levels: Vec<f64>,
    /// Of its lasting modifiers, as they were last evaluated. In a loop, evaluating again would give others (T5).
    pub magnitudes: SmallVec<[f64; 2]>,
    /// What a restart at expiry runs for.
    pub duration: Option<Time>,
    /// When it next loses a stack, or ends.
    pub end: Option<Time>,
    /// Its duration and its ends are counts of events: see [`Entry::present`].
    pub counts_events: bool,
    pub ticks: Option<Ticks>,
    pub extras: Option<Box<Extras>>,
    pub is_on: bool,
    /// It was removed in this chain.
    pub is_gone: bool,
    /// Already queued for a recheck of its requirements (T4).
    pub is_queued: bool,
}

/// Tells one entry from every other in the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryNumber(pub(crate) Age);

impl Entry {
    #[inline]
    pub fn number(&self) -> EntryNumber {
        EntryNumber(self.age)
    }
}

/// A series of ticks, of which the one numbered `next` is at `due`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticks {
    pub start: Time,
    pub interval: f64,
    pub next: u64,
    pub due: Time,
}

impl Ticks {
    #[inline]
    pub fn new(start: Time, interval: f64, next: u64) -> Self {
        Self { start, interval, next, due: start.lap(next, interval) }
    }
}

/// The source that tells an entry from others of its effect.
#[inline]
fn stack_source(definition: &EffectDef, source: ActorId) -> Option<ActorId> {
    definition.stacking.as_ref().is_some_and(|stacking| stacking.by == StackBy::Source).then_some(source)
}

impl Store {
    /// Oldest first.
    #[inline]
    pub fn entries_on(&self, actor: ActorId) -> impl Iterator<Item = EntryId> {
        self.index.actors[actor].entries.values()
    }

    pub fn entry_count(&self, actor: ActorId) -> usize {
        self.index.actors[actor].entries.len()
    }

    pub fn entry_of_age(&self, actor: ActorId, age: Age) -> Option<EntryId> {
        self.index.actors[actor].entries.get(age)
    }

    /// Oldest first, unless the effect stacks by source.
    #[inline]
    pub fn entries_of(&self, actor: ActorId, effect: EffectId, from: Option<ActorId>) -> impl Iterator<Item = EntryId> {
        let from_first = self.index.actors[actor].entries_by_effect.iter_from(StackKey::new(effect, None, 0));
        let of_effect = from_first.map_while(move |(key, entry)| (key.effect() == effect).then_some(entry));
        of_effect.filter(move |&entry| from.is_none_or(|from| from == self.facts.entries[entry].spec.source))
    }

    /// The entry that an application of a stacking effect from this source would join (S1).
    pub fn stack_of(&self, library: &Library, actor: ActorId, effect: EffectId, source: ActorId) -> Option<EntryId> {
        let wanted = StackKey::new(effect, stack_source(&library.effects[effect], source), 0);
        let (key, entry) = self.index.actors[actor].entries_by_effect.iter_from(wanted).next()?;
        key.is_of_same_stack(wanted).then_some(entry)
    }

    /// It starts off, with no end and no ticks.
    pub fn add_entry(&mut self, library: &Library, effect: EffectId, target: ActorId, spec: Spec) -> EntryId {
        let (age, mut magnitudes) = (self.next_age(), SmallVec::new());
        for _ in library.effects[effect].lasting_modifiers() {
            magnitudes.push(0.0);
        }
        let entry = self.facts.entries.insert(Entry {
            effect,
            target,
            age,
            spec,
            stacks: 1,
            variables: None,
            ability_levels: Vec::new(),
            magnitudes,
            duration: None,
            end: None,
            counts_events: library.effects[effect].counted_event.is_some(),
            ticks: None,
            extras: None,
            is_on: false,
            is_gone: false,
            is_queued: false,
        });
        self.list_entry(library, entry, true);
        entry
    }

    /// Switches it off too.
    pub fn remove_entry(&mut self, library: &Library, entry: EntryId, listener: &mut TagListener) {
        self.list_entry(library, entry, false);
        if self.has_links() {
            self.list_links(entry, false);
        }
        let removed = &mut self.facts.entries[entry];
        removed.is_gone = true;
        if let Some(variables) = removed.variables {
            self.ended.push(Ended::Variables(variables));
        }
        self.ended.push(Ended::Entry(entry));
        if removed.is_on {
            self.switch_entry(library, entry, false, listener);
        }
    }

    /// What an entry is listed for while it is there, on or off.
    #[inline(always)]
    pub(super) fn list_entry(&mut self, library: &Library, entry: EntryId, list: bool) {
        let Entry { effect, target, age, ref spec, .. } = self.facts.entries[entry];
        let (definition, index) = (&library.effects[effect], &mut self.index.actors[target]);
        index.entries.set(age, entry, list);
        index.entries_by_effect.set(StackKey::new(effect, stack_source(definition, spec.source), age), entry, list);
        for handler in &definition.on_event {
            index.watchers.set(Signal::event(handler.tag), Watcher::Entry(age, entry), list);
        }
        if definition.is_watchful {
            self.watch_for_entry(definition, entry, list);
        }
        self.index.count_held(target, list);
        self.index.signal(target, Signal::entries(effect));
    }

    /// What it has to be rechecked after, the events that it counts, and its place in its group.
    #[inline(never)]
    fn watch_for_entry(&mut self, definition: &EffectDef, entry: EntryId, list: bool) {
        let Entry { target, age, spec: Spec { source, .. }, .. } = self.facts.entries[entry];
        let recheck = Watcher::Recheck(self.recheck_of(entry));
        for &(who, signal) in &definition.follows {
            let actor = self.facts.actor_among(who, &[source, target, target]);
            self.index.actors[actor].watchers.set(signal, recheck, list);
        }
        for tag in definition.counted_events() {
            self.index.actors[target].watchers.set(Signal::event(tag), Watcher::Counter(age, entry), list);
        }
        if let Some(exclusive) = &definition.exclusive {
            self.list_rival(exclusive, entry, list);
        }
    }

    fn recheck_of(&self, entry: EntryId) -> Recheck {
        let Entry { target, age, .. } = self.facts.entries[entry];
        Recheck::Entry { spawned: self.facts.actors[target].serial, age, entry }
    }

    /// Puts on or takes off all that an entry gives but its abilities (E6).
    #[inline(always)]
    pub fn switch_entry(&mut self, library: &Library, entry: EntryId, on: bool, listener: &mut TagListener) {
        let switched = &mut self.facts.entries[entry];
        switched.is_on = on;
        let (target, definition) = (switched.target, &library.effects[switched.effect]);
        self.hold_modifiers(library, entry, on);
        self.hold_defences(definition, entry, on);
        if definition.area.is_some() {
            self.index.rechecks.push(self.recheck_of(entry));
        }
        self.hold_tags(library, target, &definition.granted_tags, on, listener);
    }

    /// Its immunities, its blocks, and its being the one of its group that is on.
    #[inline(always)]
    pub(super) fn hold_defences(&mut self, definition: &EffectDef, entry: EntryId, hold: bool) {
        let Entry { target, age, .. } = self.facts.entries[entry];
        if !definition.immunity.is_empty() {
            self.index.actors[target].watchers.set(Signal::APPLICATION, Watcher::Entry(age, entry), hold);
        }
        if let Some(exclusive) = &definition.exclusive {
            self.index.actors[target].watchers.set(Signal::group(exclusive.group), Watcher::Entry(age, entry), hold);
        }
        if !definition.blocked_ability_tags.is_empty() {
            self.index.actors[target].watchers.set(Signal::ACTIVATION, Watcher::Entry(age, entry), hold);
            self.index.signal(target, Signal::BLOCKS);
        }
    }

    /// They go on unevaluated, and their attributes go stale.
    #[inline]
    fn hold_modifiers(&mut self, library: &Library, entry: EntryId, hold: bool) {
        for row in 0..self.facts.entries[entry].magnitudes.len() {
            if let Some(slot) = self.link_modifier(library, entry, row, None, hold) {
                self.index.live.invalidate(ValueNode::current(slot));
            }
        }
    }

    /// Returns its slot, unless the target lacks the attribute (V8).
    pub(super) fn link_modifier(
        &mut self,
        library: &Library,
        entry: EntryId,
        row: usize,
        magnitude: Option<f64>,
        link: bool,
    ) -> Option<SlotId> {
        let Entry { effect, target, age, spec: Spec { source, .. }, .. } = self.facts.entries[entry];
        let modifier = Modifier { magnitude, ..Modifier::new(library, entry, age, effect, row as u32) };
        let definition = modifier.definition(library);
        let slot = self.slot(target, definition.attribute);
        if !self.facts.values[slot].is_present {
            return None;
        }
        let modifiers = &mut self.index.live.links_mut(slot).modifiers;
        if link {
            modifiers.insert(modifier);
        } else {
            modifiers.remove(&modifier);
        }
        self.index.live.links_mut(slot).derivation = self.find_derivation(library, slot);
        let reader = Dependent { age, row: row as u32, node: ValueNode::current(slot) };
        self.link_reader(reader, &definition.follows, [source, target], link);
        Some(slot)
    }

    #[inline]
    fn find_derivation(&self, library: &Library, slot: SlotId) -> Option<Derivation> {
        let list = self.modifiers(slot).list();
        let only = list.front().filter(|only| list.len() == 1 && only.is_live)?;
        let Entry { target, stacks: 1, ref spec, .. } = self.facts.entries[only.entry] else { return None };
        Derivation::of(library, only, |who, attribute| {
            self.slot(self.actor_among(who, &[spec.source, target, target]), attribute)
        })
    }

    /// Has its magnitudes and its live formulas evaluated again.
    fn renew_formulas(&mut self, library: &Library, entry: EntryId) {
        if library.effects[self.facts.entries[entry].effect].has_extras {
            self.index.rechecks.push(self.recheck_of(entry));
        }
        if self.facts.entries[entry].is_on {
            self.hold_modifiers(library, entry, false);
            self.hold_modifiers(library, entry, true);
        }
    }

    pub fn set_stacks(&mut self, library: &Library, entry: EntryId, stacks: u32) {
        let changed = &mut self.facts.entries[entry];
        changed.stacks = stacks;
        self.index.signal(changed.target, Signal::entries(changed.effect));
        self.renew_formulas(library, entry);
    }

    #[inline(never)]
    fn relist_entry(&mut self, library: &Library, entry: EntryId, list: bool) {
        self.list_entry(library, entry, list);
    }

    /// With an effect that stacks by source and has no extras, the new spec has the same source.
    pub fn restack(&mut self, library: &Library, entry: EntryId, spec: Spec, stacks: u32) {
        let Entry { effect, target, is_on, .. } = self.facts.entries[entry];
        if is_on {
            self.hold_modifiers(library, entry, false);
        }
        // Such an entry may be listed under its source, or follow its source's values.
        let has_extras = library.effects[effect].has_extras;
        if has_extras {
            self.relist_entry(library, entry, false);
        }
        let restacked = &mut self.facts.entries[entry];
        (restacked.spec, restacked.stacks) = (Spec { since: restacked.spec.since, ..spec }, stacks);
        if has_extras {
            self.relist_entry(library, entry, true);
            self.index.rechecks.push(self.recheck_of(entry));
        }
        self.index.signal(target, Signal::entries(effect));
        if is_on {
            self.hold_modifiers(library, entry, true);
        }
    }

    /// `entry` is the one that holds them, unless the effect is instant.
    pub fn set_effect_variable(
        &mut self,
        library: &Library,
        entry: Option<EntryId>,
        variables: VariablesId,
        variable: usize,
        value: f64,
    ) {
        self.facts.variables[variables][variable] = value;
        if let Some(entry) = entry {
            self.renew_formulas(library, entry);
        }
    }

    /// Takes a copy of an application's variables.
    pub fn set_entry_variables(&mut self, library: &Library, entry: EntryId, from: VariablesId) {
        match self.facts.entries[entry].variables {
            Some(own) => self.facts.variables[own] = self.facts.variables[from].clone(),
            None => self.facts.entries[entry].variables = Some(self.copy_variables(from)),
        }
        self.renew_formulas(library, entry);
    }

    pub fn set_terms(&mut self, entry: EntryId, duration: Option<Time>, ability_levels: Vec<f64>) {
        let entry = &mut self.facts.entries[entry];
        (entry.duration, entry.ability_levels) = (duration, ability_levels);
    }

    pub fn set_duration(&mut self, entry: EntryId, duration: Time) {
        self.facts.entries[entry].duration = Some(duration);
    }

    /// Leaves it with no end, for a library that measures its duration in another way.
    pub fn clear_duration(&mut self, entry: EntryId, counts_events: bool) {
        let entry = &mut self.facts.entries[entry];
        (entry.duration, entry.end, entry.counts_events) = (None, None, counts_events);
    }

    /// It needs no signal: whatever reads a countdown that is running is evaluated afresh each time.
    pub fn set_end(&mut self, entry: EntryId, end: Time) -> Subject {
        self.facts.entries[entry].end = Some(end);
        Subject::Expiry(entry)
    }

    #[inline]
    pub fn set_ticks(&mut self, entry: EntryId, ticks: Ticks) -> Subject {
        self.facts.entries[entry].ticks = Some(ticks);
        Subject::Tick(entry)
    }

    /// The pending tick keeps its time, and so its timer.
    pub fn set_interval(&mut self, entry: EntryId, interval: f64) {
        if let Some(ticks) = &mut self.facts.entries[entry].ticks {
            *ticks = Ticks::new(ticks.due, interval, 0);
        }
    }

    pub fn stop_ticks(&mut self, entry: EntryId) {
        self.facts.entries[entry].ticks = None;
    }

    pub fn set_entry_queued(&mut self, entry: EntryId, is_queued: bool) {
        self.facts.entries[entry].is_queued = is_queued;
    }
}
