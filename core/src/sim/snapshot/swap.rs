//! Carries a running world over to another library.
//!
//! Under the old library, what cannot stay ends by the usual rules. The rest goes through a document, and under
//! the new library takes on its new definitions. Restoring a save of another library is only that second half.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Document, document as saved, restore};
use crate::library::code::Who;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::{Age, EntryId, Maker};
use crate::sim::index::ValueNode;
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::store::Entry;
use crate::sim::values::Context;

/// What the old library leaves for the new one to take up.
#[derive(Default)]
pub(crate) struct Carryover {
    /// Abilities that were stopped while they ran. A passive one starts again.
    pub(super) stopped: Vec<(ActorId, AbilityKey)>,
    /// Of the entries of these ages, the variables that have no value yet.
    pub new_variables: FxHashSet<(Age, usize)>,
    /// So many stacks of the entries of these ages were linked to something that could not stay.
    pub unlinked: Vec<(ActorId, Age, u32)>,
    /// The same of these actors.
    pub dismissed: Vec<ActorId>,
    /// Entries whose areas give another effect now.
    pub other_gifts: Vec<(ActorId, Age)>,
    /// Entries whose cues were stopped, because they have others now.
    silenced: Vec<(ActorId, Age)>,
    /// The game knows nothing of what the world is waiting for.
    pub(super) asks_again: bool,
}

impl Carryover {
    pub fn of_restore() -> Self {
        Self { asks_again: true, ..Self::default() }
    }
}

/// Under the old library.
impl Sim<'_> {
    pub fn wind_down(&mut self, new: &Library) -> Carryover {
        let (old, mut carryover) = (self.library, Carryover::default());
        let can_run_on = |ability: AbilityId| {
            let same = new.catalogue.ability(old.catalogue[ability]);
            same.is_ok_and(|same| new.catalogue.shapes[same] == old.catalogue.shapes[ability])
        };
        let lasting = |effect: EffectId| {
            let same = &new.effects[new.catalogue.effect(old.catalogue[effect]).ok()?];
            (!same.is_instant).then_some(same)
        };
        for actor in self.store.actors.ids() {
            self.chain(|this| {
                for ability in this.store.runs_on(actor).map(|run| this.store.runs[run].ability) {
                    if !can_run_on(ability) {
                        carryover.stopped.push((actor, old.catalogue[ability]));
                    }
                }
                this.cancel_where(actor, |ability| !can_run_on(ability));
                for entry in this.store.entries_on(actor).collect::<Vec<_>>() {
                    if lasting(this.store.entries[entry].effect).is_none() {
                        this.remove_entry(entry);
                    }
                }
            });
        }
        for projectile in self.store.in_flight().collect::<Vec<_>>() {
            if !can_run_on(self.store.projectiles[projectile].ability) {
                self.chain(|this| this.end_flight(projectile));
            }
        }
        for entry in self.all_entries() {
            let Entry { effect, target, age, is_on, .. } = self.store.entries[entry];
            let old_cues = old.effects[effect].cues.iter().map(|cue| new.catalogue.tag(old.catalogue[cue.tag]).ok());
            let new_cues = lasting(effect).into_iter().flat_map(|same| &same.cues).map(|cue| Some(cue.tag));
            if self.store.entries[entry].contacts().is_some() && lasting(effect).is_some_and(|same| same.area.is_none())
            {
                self.tell_of_end_of_task(target, age);
            }
            if is_on && !old_cues.eq(new_cues) {
                carryover.silenced.push((target, age));
                self.entry_cues(entry, CueMoment::Removed);
            }
        }
        carryover
    }

    /// Oldest first.
    fn all_entries(&self) -> Vec<EntryId> {
        let mut entries: Vec<EntryId> = self.store.entries.iter().map(|(entry, _)| entry).collect();
        entries.sort_by_key(|&entry| self.store.entries[entry].age);
        entries
    }
}

/// Under the new library.
impl<'l> Sim<'l> {
    /// Of a world that has just been restored from `document`.
    pub(super) fn take_over(&mut self, document: &Document, carryover: &Carryover) {
        let mut gained = Vec::new();
        for (actor, saved) in self.store.actors.ids().zip(&document.actors) {
            self.take_over_attributes(actor, &mut gained);
            self.tell_of_changed_tags(actor, saved, document);
            self.take_over_triggers(actor, carryover);
        }
        self.chain(|this| {
            this.aim_all_again();
            for entry in this.all_entries() {
                this.take_over_entry(entry, carryover);
            }
            this.settle();
            for (actor, attribute, template) in gained {
                let (base, values) =
                    (this.first_base(actor, template, attribute), *this.store.values_of(actor, attribute));
                let base = if template.fills(this.library, attribute) { values.max } else { values.clamp(base) };
                this.store.set_base(this.store.slot(actor, attribute), base);
                this.settle();
            }
            for &(actor, age) in &carryover.silenced {
                if let Some(entry) = this.store.entry_of_age(actor, age) {
                    this.entry_cues(entry, CueMoment::Active);
                }
            }
        });
        for &(actor, age, stacks) in &carryover.unlinked {
            if let Some(entry) = self.store.entry_of_age(actor, age) {
                self.chain(|this| this.unlink(entry, stacks));
            }
        }
        // They take back what they gave, and all in them come in again.
        for &(actor, age) in &carryover.other_gifts {
            if let Some(entry) = self.store.entry_of_age(actor, age) {
                self.chain(|this| {
                    this.close_area(entry);
                    this.release_links(Maker::Area(entry));
                });
            }
        }
        for &actor in &carryover.dismissed {
            self.chain(|this| this.dismiss(actor, false));
        }
        for actor in self.store.actors.ids() {
            self.chain(|this| {
                this.store.recheck_everything_of(actor);
                this.step();
                this.watch_areas_around(actor);
            });
        }
    }

    /// Adds to `gained` those that its template has gained.
    fn take_over_attributes(&mut self, actor: ActorId, gained: &mut Vec<(ActorId, AttributeId, &'l ActorDef)>) {
        let library = self.library;
        if self.store.actors[actor].is_gone {
            return;
        }
        for attribute in library.attributes.ids() {
            let slot = self.store.slot(actor, attribute);
            self.store.invalidate(ValueNode::base(slot));
            if library.attributes[attribute].meta && self.store.values[slot].is_present {
                self.store.set_base(slot, 0.0);
            }
        }
        let Some(template) = library.template_of(&self.store.actors[actor].template) else { return };
        for &attribute in template.attributes.iter() {
            if !self.store.values_of(actor, attribute).is_present {
                self.store.add_attribute(library, actor, attribute, 0.0);
                gained.push((actor, attribute, template));
            }
        }
    }

    fn tell_of_changed_tags(&mut self, actor: ActorId, saved: &saved::Actor, document: &Document) {
        let (library, mut last_heard) = (self.library, IndexMap::new());
        for tag in &saved.tags {
            if let Ok(id) = library.catalogue.tag(TagKey(restore::hashed(&document.names[tag.name as usize]).hash)) {
                *last_heard.entry(id).or_insert(0) += tag.count;
            }
        }
        for (tag, _) in self.store.tags(library, actor).iter() {
            last_heard.entry(tag).or_insert(0);
        }
        for (tag, heard) in last_heard {
            let count = self.store.tags(library, actor).exact_count(tag);
            if count != heard {
                self.tell(actor, Happening::TagChanged { tag, count });
            }
        }
    }

    /// A trigger that holds counts as having fired, unless its run was stopped.
    fn take_over_triggers(&mut self, actor: ActorId, carryover: &Carryover) {
        for grant in 0..self.store.actors[actor].grants.len() {
            let ability = self.store.actors[actor].grants[grant].ability;
            let is_it = |&(owner, key): &(ActorId, AbilityKey)| {
                (owner, self.library.catalogue.ability(key)) == (actor, Ok(ability))
            };
            let restarts = carryover.stopped.iter().any(is_it);
            for (row, &trigger) in self.library.abilities[ability].triggers.iter().enumerate() {
                // If the swap has taken its tag away, the recheck that follows cancels it (A7).
                let was_present =
                    matches!(trigger, TriggerDef::TagPresent(_)) && self.store.actors[actor].grants[grant].seen[row];
                let has_fired = if restarts {
                    self.is_spent_at_grant(actor, trigger)
                } else {
                    was_present || self.trigger_holds(actor, trigger)
                };
                self.store.set_trigger_seen(actor, grant, row, has_fired);
            }
        }
    }

    /// An entry keeps its stacks and its end. All else follows its new definition.
    fn take_over_entry(&mut self, entry: EntryId, carryover: &Carryover) {
        let Entry { effect, target, age, stacks, variables, duration, ticks, is_on, .. } = self.store.entries[entry];
        let (definition, mut spec) = (&self.library.effects[effect], self.store.entries[entry].spec.clone());
        for &tag in spec.origin.tags(self.library) {
            if self.library.tags.layout(tag).is_asked_of_sources && !spec.source_tags().contains(&tag) {
                spec.frozen_mut().source_tags.push(tag);
            }
        }
        self.take_snapshots(&mut spec, effect, Who::SOURCE, target);
        self.take_snapshots(&mut spec, effect, Who::TARGET, target);
        let context = self.entry_context(entry, &spec);
        let dry_run = |this: &mut Self, code| this.dry_run(spec.source, |this| this.evaluate(code, &context));
        for (index, code) in definition.variables.iter().enumerate() {
            if let Some(variables) = variables
                && carryover.new_variables.contains(&(age, index))
            {
                let value = dry_run(self, code);
                self.store.set_effect_variable(self.library, Some(entry), variables, index, value);
            }
        }
        let ability_levels = definition.granted_abilities.iter().map(|grant| dry_run(self, &grant.level)).collect();
        self.store.set_terms(entry, duration, ability_levels);
        match (definition.period.as_ref().and_then(|period| period.seconds.as_ref()), ticks) {
            (None, _) => self.store.stop_ticks(entry),
            // A formula was evaluated at application, and might come to something else by now.
            (Some(period), Some(ticks)) if period.constant().is_none_or(|seconds| seconds == ticks.interval) => {}
            (Some(period), _) => {
                let seconds = dry_run(self, period);
                let interval = self.interval(seconds, target, period.site);
                self.start_period(entry, interval);
            }
        }
        if let Some(exclusive) = &definition.exclusive {
            let strength = dry_run(self, &exclusive.strength);
            self.store.set_strength(exclusive, entry, strength);
        }
        self.take_over_end(entry, &context);
        self.store.restack(self.library, entry, spec, stacks);
        if is_on {
            self.grant_abilities(entry);
        }
    }

    /// It keeps its end, unless that was in seconds and is now in events, or the other way round.
    fn take_over_end(&mut self, entry: EntryId, context: &Context) {
        let held @ &Entry { effect, target, counts_events, .. } = &self.store.entries[entry];
        let (definition, mut end) = (&self.library.effects[effect], held.last_end());
        let is_in_turn = held.is_in_turn() && definition.may_recharge_in_turn;
        // Stacks that an infinite effect adds would have no ends beside the old ones.
        let has_separate_ends = definition.has_separate_ends() && definition.duration.is_some() && !is_in_turn;
        let restarts = counts_events != definition.counted_event.is_some();
        if restarts {
            self.store.clear_duration(entry, !counts_events);
            end = None;
        }
        if let Some(code) = &definition.duration
            && (restarts || code.is_live)
        {
            let (duration, seconds) = self.dry_run(context.spec.source, |this| {
                let value = this.evaluate(code, context);
                this.duration_of(definition, value, target)
            });
            self.store.set_live_duration(entry, seconds);
            if restarts {
                self.store.set_duration(entry, duration);
                end = Some(self.store.entries[entry].present(self.now()) + duration);
            }
        }
        self.store.set_in_turn(entry, is_in_turn);
        if restarts || !has_separate_ends {
            self.store.drop_stack_ends(entry, u32::MAX);
        }
        if let Some(end) = end
            && self.store.entries[entry].stack_ends().next().is_none()
        {
            if has_separate_ends {
                self.store.separate_stacks(entry, end);
            }
            self.set_end(entry, end);
        }
    }
}
