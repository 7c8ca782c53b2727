//! Carries a running world over to another library.
//!
//! What is kept gets the new library's ids. Modifiers, granted tags and watchers are not kept:
//! they are put on again from the new definitions.

use std::collections::HashMap;
use std::sync::Arc;

use super::arena::{EntryKey, WaitKey};
use super::context::Origin;
use super::settle::Slot;
use super::state::{HeldTag, Variables};
use super::waits::Waiting;
use super::*;
use crate::library::code::{Captured, Who};
use crate::library::*;

/// From the old ids to the new.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub old: &'a Catalogue,
    pub new: &'a Library,
}

impl Passage<'_> {
    fn tag(self, tag: TagId) -> Option<TagId> {
        self.new.catalogue.tag(self.old[tag]).ok()
    }

    fn attribute(self, attribute: AttributeId) -> Option<AttributeId> {
        self.new.catalogue.attribute(self.old[attribute]).ok()
    }

    fn effect(self, effect: EffectId) -> Option<EffectId> {
        self.new.catalogue.effect(self.old[effect]).ok()
    }

    fn ability(self, ability: AbilityId) -> Option<AbilityId> {
        self.new.catalogue.ability(self.old[ability]).ok()
    }

    /// An effect whose entries can stay.
    fn lasting(self, effect: EffectId) -> Option<EffectId> {
        self.effect(effect).filter(|&effect| !self.new.effects[effect].is_instant)
    }

    /// An ability whose runs can go on.
    fn running(self, ability: AbilityId) -> Option<AbilityId> {
        self.ability(ability).filter(|&new| self.new.catalogue.shapes[new] == self.old.shapes[ability])
    }

    fn origin(self, Origin { effect, ability }: Origin) -> Origin {
        Origin {
            effect: effect.and_then(|effect| self.effect(effect)),
            ability: ability.and_then(|ability| self.ability(ability)),
        }
    }

    fn spec(self, spec: &mut Spec) {
        spec.origin = self.origin(spec.origin);
        spec.launch.iter_mut().for_each(|launch| self.spec(Arc::make_mut(launch)));
        spec.set_by_caller.retain(|(tag, _)| renumber(tag, |tag| self.tag(tag)));
        spec.source_tags.retain(|tag| renumber(tag, |tag| self.tag(tag)));
        spec.snapshots.retain_mut(|(capture, values)| {
            values.modifiers.retain_mut(|modifier| {
                renumber(&mut modifier.effect, |effect| self.effect(effect))
                    && (modifier.row as usize) < self.new.effects[modifier.effect].modifiers.len()
            });
            match &mut capture.what {
                Captured::Attribute(attribute) => renumber(attribute, |attribute| self.attribute(attribute)),
                Captured::TagCount(tag) => renumber(tag, |tag| self.tag(tag)),
                Captured::Stacks(effect, _) => renumber(effect, |effect| self.effect(effect)),
            }
        });
    }
}

/// Says whether there is a new one.
fn renumber<I: Copy>(id: &mut I, new: impl Fn(I) -> Option<I>) -> bool {
    new(*id).map(|new| *id = new).is_some()
}

/// What the old library leaves for the new one to take up.
#[derive(Default)]
pub(super) struct Handoff {
    /// Abilities that were stopped while they ran. A passive one starts again.
    stopped: Vec<(ActorId, AbilityKey)>,
    /// Entries whose cues were stopped, because they have others now.
    silenced: Vec<EntryKey>,
}

impl Engine<'_> {
    /// Under the old library: ends by the usual rules all that cannot be carried over.
    pub(super) fn wind_down(&mut self, passage: Passage) -> Handoff {
        let mut handoff = Handoff::default();
        for actor in self.state.actors.ids() {
            self.chain(|this| {
                let running = this.state.actors[actor].instances.iter().map(|&key| this.state.instances[key].ability);
                handoff.stopped.extend(
                    running
                        .filter(|&ability| passage.running(ability).is_none())
                        .map(|ability| (actor, passage.old[ability])),
                );
                this.cancel_where(actor, |_, ability| passage.running(ability).is_none());
                let lost = this.find_entries(actor, |_, entry| passage.lasting(entry.effect).is_none());
                lost.into_iter().for_each(|key| this.remove_entry(key, false));
            });
        }
        handoff.silenced.extend(self.state.entries.keys().filter(|&key| {
            let entry = &self.state.entries[key];
            let old = self.library.effects[entry.effect].cues.iter().map(|cue| passage.tag(cue.tag));
            let new = passage.lasting(entry.effect).into_iter().flat_map(|effect| &passage.new.effects[effect].cues);
            entry.is_on && !old.eq(new.map(|cue| Some(cue.tag)))
        }));
        handoff.silenced.iter().for_each(|&key| self.entry_cues(key, CueMoment::Removed));
        handoff
    }

    /// Under the new library. What cannot be carried over and is still there goes without a word.
    pub(super) fn take_over(&mut self, old: &Catalogue, mut handoff: Handoff) {
        let passage = Passage { old, new: self.library };
        self.carry_timed_things(passage, &mut handoff);
        let mut fresh = Vec::new();
        for actor in self.state.actors.ids() {
            self.carry_attributes(passage, actor, &mut fresh);
            self.carry_tags(passage, actor);
            self.carry_grants(passage, actor, &handoff);
        }
        self.chain(|this| {
            this.aim_all_again();
            let keys: Vec<EntryKey> = this.state.entries.keys().collect();
            keys.iter().for_each(|&key| this.put_on_again(key));
            this.settle();
            for (actor, attribute, template) in fresh {
                let base = this.first_base(template, attribute, &Context::new(&this.plain_spec(actor), actor));
                let values = &mut this.state.actors[actor].slots[attribute].values;
                values.base = if template.fills(this.library, attribute) { values.max } else { values.clamp(base) };
                this.base_changed(actor, attribute);
                this.settle();
            }
            for key in handoff.silenced {
                if this.state.entries.get(key).is_some() {
                    this.entry_cues(key, CueMoment::Active);
                }
            }
        });
        for actor in self.state.actors.ids() {
            self.chain(|this| {
                this.state.actors[actor].may_react = true;
                this.state_changed(actor);
                this.step();
            });
        }
    }

    fn carry_timed_things(&mut self, passage: Passage, handoff: &mut Handoff) {
        let State { actors, entries, instances, waits, delayed, variables, .. } = &mut *self.state;
        for key in delayed.keys().collect::<Vec<_>>() {
            passage.spec(&mut delayed[key].spec);
            if !renumber(&mut delayed[key].effect, |effect| passage.effect(effect)) {
                actors[delayed[key].target].delayed_count -= 1;
                delayed.remove(key);
            }
        }
        for key in entries.keys().collect::<Vec<_>>() {
            let entry = &mut entries[key];
            let (names, values) =
                (&passage.old.effect_variables[entry.effect], entry.variables.and_then(|key| variables.remove(key)));
            if !renumber(&mut entry.effect, |effect| passage.lasting(effect)) {
                actors[entry.target].entries.retain(|held| *held != key);
                entries.remove(key);
                continue;
            }
            passage.spec(Arc::make_mut(&mut entry.spec));
            // NaN marks a new variable, until there is a world to evaluate it in.
            let value = |name| {
                names
                    .iter()
                    .position(|old| old == name)
                    .zip(values.as_ref())
                    .map_or(f64::NAN, |(index, values)| values[index])
            };
            let carried: Variables = passage.new.catalogue.effect_variables[entry.effect].iter().map(value).collect();
            entry.variables = (!carried.is_empty()).then(|| variables.insert(carried));
        }
        for key in instances.keys().collect::<Vec<_>>() {
            let instance = &mut instances[key];
            let owner = instance.spec.source;
            if renumber(&mut instance.ability, |ability| passage.running(ability)) {
                passage.spec(Arc::make_mut(&mut instance.spec));
                instance.input = instance.input.and_then(|input| passage.tag(input));
            } else {
                handoff.stopped.push((owner, passage.old[instance.ability]));
                instance.variables.and_then(|key| variables.remove(key));
                actors[owner].instances.retain(|held| *held != key);
                instances.remove(key);
            }
        }
        for key in waits.keys().collect::<Vec<_>>() {
            self.carry_wait(passage, key);
        }
        for key in self.state.in_flight.clone() {
            let flying = &mut self.state.projectiles[key];
            passage.spec(&mut flying.spec);
            flying.flow.handed.sender = passage.origin(flying.flow.handed.sender);
            if !renumber(&mut flying.ability, |ability| passage.running(ability)) {
                // Freeing variables that are kept is harmless, since those go too.
                self.drop_projectile(key, false);
            }
        }
    }

    fn carry_wait(&mut self, passage: Passage, key: WaitKey) {
        let State { actors, instances, waits, now, .. } = &mut *self.state;
        let wait = &mut waits[key];
        let Some(instance) = instances.get(wait.instance) else {
            wait.listens_to().for_each(|actor| actors[actor].listeners.retain(|held| *held != key));
            actors[wait.owner].waits.retain(|held| *held != key);
            actors[wait.owner].montage.take_if(|playing| *playing == key);
            let owner = &mut actors[wait.owner];
            if owner.dash.take_if(|dash| *dash == key).is_some() {
                owner.motion = Motion::still(owner.motion.at(*now), *now);
            }
            waits.remove(key);
            return;
        };
        wait.flow.handed.sender = passage.origin(wait.flow.handed.sender);
        match (&mut wait.waiting, &passage.new.abilities[instance.ability].nodes[wait.node as usize].task) {
            (Waiting::Montage { open, .. }, _) => open.retain(|tag| renumber(tag, |tag| passage.tag(tag))),
            (Waiting::Event(awaited), Task::WaitEvent { tag, .. }) => *awaited = *tag,
            (Waiting::Input { input: awaited, .. }, Task::WaitInput { input, .. }) => {
                *awaited = input.or(instance.input)
            }
            (Waiting::Attribute(awaited, _), Task::WaitAttribute { attribute, .. }) => *awaited = *attribute,
            _ => {}
        }
    }

    /// Adds to `fresh` the attributes that its template has gained.
    fn carry_attributes<'l>(
        &mut self,
        passage: Passage<'l>,
        actor: ActorId,
        fresh: &mut Vec<(ActorId, AttributeId, &'l ActorDef)>,
    ) {
        let (library, held) = (passage.new, &mut self.state.actors[actor]);
        let old = std::mem::replace(&mut held.slots, library.attributes.iter().map(|_| Slot::absent()).collect());
        for (attribute, slot) in old.ids().zip(old.iter()) {
            if let Some(attribute) = passage.attribute(attribute) {
                held.slots[attribute] = slot.bare();
            }
        }
        held.watchers.clear();
        if let Some(template) = library.actors.get(&held.template).filter(|_| !held.is_gone) {
            for &attribute in &template.attributes {
                if !std::mem::replace(&mut held.slots[attribute].is_present, true) {
                    fresh.push((actor, attribute, template));
                }
            }
        }
        let spec = self.plain_spec(actor);
        for attribute in library.attributes.ids() {
            let slot = &mut self.state.actors[actor].slots[attribute];
            if slot.is_present {
                slot.values.base = if library.attributes[attribute].meta { 0.0 } else { slot.values.base };
                self.watch_bounds(attribute, &Context::new(&spec, actor));
            }
        }
    }

    fn carry_tags(&mut self, passage: Passage, actor: ActorId) {
        let (library, state) = (self.library, &mut *self.state);
        let held = &mut state.actors[actor];
        held.held_inputs.retain_mut(|input| renumber(input, |tag| passage.tag(tag)));
        held.held_tags.retain_mut(|held| renumber(&mut held.tag, |tag| passage.tag(tag)));
        let before: HashMap<TagId, u32> = held.held_tags.iter().map(|held| (held.tag, held.count)).collect();
        if !held.is_gone {
            held.held_tags.iter_mut().for_each(|held| held.count = held.loose);
        }
        let entries = held.entries.iter().map(|&key| &state.entries[key]).filter(|entry| entry.is_on);
        let given = (entries.flat_map(|entry| &library.effects[entry.effect].granted_tags))
            .chain(held.instances.iter().flat_map(|&key| &library.abilities[state.instances[key].ability].owned_tags))
            .chain(held.waits.iter().flat_map(|&key| state.waits[key].open_windows()));
        for &tag in given {
            match held.held_tags.iter_mut().find(|held| held.tag == tag) {
                Some(held) => held.count += 1,
                None => held.held_tags.push(HeldTag { tag, count: 1, loose: 0 }),
            }
        }
        let changed: Vec<HeldTag> =
            held.held_tags.iter().filter(|held| before.get(&held.tag) != Some(&held.count)).copied().collect();
        held.held_tags.retain(|held| held.count > 0);
        held.tag_mask = library.tags.mask(held.tags());
        changed
            .into_iter()
            .for_each(|HeldTag { tag, count, .. }| _ = self.record(actor, Happening::TagChanged { tag, count }));
    }

    fn carry_grants(&mut self, passage: Passage, actor: ActorId, handoff: &Handoff) {
        let library = self.library;
        let State { actors, variables, .. } = &mut *self.state;
        actors[actor].kept_variables.retain_mut(|(ability, key)| {
            let stays = renumber(ability, |ability| passage.running(ability));
            if !stays {
                variables.remove(*key);
            }
            stays
        });
        let mut grants = std::mem::take(&mut actors[actor].grants);
        grants.retain_mut(|grant| {
            let restarts = handoff.stopped.contains(&(actor, passage.old[grant.ability]));
            if !renumber(&mut grant.ability, |ability| passage.ability(ability)) {
                return false;
            }
            let gives = |key| {
                let rows = self
                    .state
                    .entries
                    .get(key)
                    .into_iter()
                    .flat_map(|entry| &library.effects[entry.effect].granted_abilities);
                rows.into_iter().any(|row| row.ability == grant.ability)
            };
            grant.givers.retain(|giver| giver.entry.is_none_or(gives));
            grant.givers.iter_mut().for_each(|giver| giver.input = giver.input.and_then(|input| passage.tag(input)));
            let has_fired = |&trigger: &TriggerDef| {
                self.trigger_holds(actor, trigger) && (!restarts || matches!(trigger, TriggerDef::TagAdded(_)))
            };
            grant.seen = library.abilities[grant.ability].triggers.iter().map(has_fired).collect();
            !grant.givers.is_empty()
        });
        self.state.actors[actor].grants = grants;
    }

    /// An entry keeps its stacks and its end. All else follows its new definition.
    fn put_on_again(&mut self, key: EntryKey) {
        let state::Entry { effect, target, variables, ticks, is_on, .. } = self.state.entries[key];
        let (definition, mut spec) = (&self.library.effects[effect], Spec::clone(&self.state.entries[key].spec));
        let taken = spec.snapshots.len();
        [Who::Source, Who::Target].into_iter().for_each(|who| self.take_snapshots(&mut spec, effect, who, target));
        for (capture, values) in spec.snapshots.split_off(taken) {
            if spec.snapshots.iter().all(|(held, _)| *held != capture) {
                spec.snapshots.push((capture, values));
            }
        }
        let context = self.entry_context(key, &spec);
        let look = |this: &mut Self, code| this.observe(spec.source, |this| this.evaluate(code, &context));
        if let Some(variables) = variables {
            let new: Vec<usize> = (0..definition.variables.len())
                .filter(|&index| self.state.variables[variables][index].is_nan())
                .collect();
            new.iter().for_each(|&index| self.state.variables[variables][index] = 0.0);
            new.iter()
                .for_each(|&index| self.state.variables[variables][index] = look(self, &definition.variables[index]));
        }
        self.state.entries[key].ability_levels =
            definition.granted_abilities.iter().map(|grant| look(self, &grant.level)).collect();
        match (&definition.period, ticks) {
            (None, _) => self.state.entries[key].ticks = None,
            // A formula was evaluated at application, and might come to something else by now.
            (Some(period), Some(ticks))
                if period.seconds.constant().is_none_or(|seconds| seconds == ticks.interval) => {}
            (Some(period), _) => {
                let seconds = look(self, &period.seconds);
                let interval = self.interval(seconds, target, period.seconds.site);
                self.start_period(key, interval);
            }
        }
        self.state.entries[key].spec = Arc::new(spec);
        if is_on {
            self.hold_modifiers(key, true);
            self.grant_abilities(key);
        }
    }
}
