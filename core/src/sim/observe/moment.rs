//! A world as it stands at one moment of a run, with the arithmetic behind each value.

use super::{Check, EntryState, Holder, Input, Observer};
use crate::asset::Op;
use crate::formula::Reasons;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::index::Modifier;
use crate::sim::store::{Aim, EntryNumber, Grant, Payload, Values};
use crate::sim::values::aggregate::{Channel, aggregate};
use crate::sim::{Sim, State};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    pub time: Time,
    /// How many of the trace's events have happened.
    pub events: usize,
    pub actors: Vec<ActorMoment>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActorMoment {
    pub id: ActorId,
    pub level: f64,
    pub target: Option<ActorId>,
    pub attributes: Vec<Breakdown>,
    /// One for each count of each tag.
    pub tags: Vec<Holder>,
    pub entries: Vec<EntryState>,
    /// Why each of those that are off is, with what holds now.
    pub inhibitions: Vec<(EntryNumber, Check)>,
    pub abilities: Vec<AbilityState>,
    /// The nodes at which its flows wait.
    pub waiting: Vec<SiteId>,
    /// Its rotation. Only the end of an instant has this.
    pub rules: Vec<RuleState>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RuleState {
    pub ability: AbilityId,
    /// If its `when` is false now.
    pub failed_when: Option<Check>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AbilityState {
    pub ability: AbilityId,
    pub level: f64,
    pub input: Option<TagId>,
    pub runs: usize,
    pub cooldown_left: f64,
    /// `cooldown_left` is in events, not seconds (L3).
    pub cooldown_counts_events: bool,
    /// An attempt of it waits until then (L5).
    pub buffered_until: Option<Time>,
    /// Why it could not activate now.
    pub obstacles: Reasons,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakdown {
    pub attribute: AttributeId,
    pub base: f64,
    /// In ascending order. Each one's result is the next one's start.
    pub channels: Vec<ChannelSum>,
    /// Entries that would modify it, were they not inhibited.
    pub inhibited: Vec<EntryState>,
    pub min: f64,
    pub max: f64,
    pub current: f64,
}

/// `(start + add) × multiply ÷ divide × compound + add_final`, unless an override counts (V2).
#[derive(Clone, Debug, PartialEq)]
pub struct ChannelSum {
    pub channel: u32,
    pub start: f64,
    pub modifiers: Vec<ModifierState>,
    pub add: f64,
    pub multiply: f64,
    pub divide: f64,
    pub compound: f64,
    pub add_final: f64,
    pub result: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModifierState {
    pub entry: EntryState,
    pub op: Op,
    /// Scaled by stacks.
    pub magnitude: f64,
    pub site: SiteId,
    pub inputs: Vec<Input>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Counts,
    /// Only for a reader with certain tags (V7).
    Gated,
    /// Another of its group is further from neutral (V3).
    Weaker,
    Overridden,
}

impl Sim<'_> {
    /// Has the recorder keep this moment, if the event that it is to pause after has happened.
    #[inline(never)]
    pub fn pause_if_due(&mut self) {
        if self.recorder().is_some_and(|recorder| {
            recorder.pause_after.is_some_and(|event| event.index() < recorder.trace.events.len())
        }) {
            self.pause(&[]);
        }
    }

    /// Only the first pause counts. It looks at a copy, so that it cannot steer the run.
    pub fn pause(&mut self, rotations: &[(ActorId, &[RuleDef])]) {
        let Some(recorder) = self.recorder().filter(|recorder| recorder.moment.is_none()) else { return };
        let (events, observer) = (recorder.trace.events.len(), Observer::Trace(recorder.fork().into()));
        let mut sim = Sim::new(self.library, 0, observer, State::default());
        (sim.store, sim.clock, sim.tally) = (self.store.clone(), self.clock.clone(), self.tally.clone());
        let mut actors: Vec<ActorMoment> =
            sim.store.actors.ids().map(|actor| sim.dry_run(actor, |sim| sim.actor_moment(actor))).collect();
        for &(actor, rules) in rotations {
            for rule in rules {
                sim.dry_run(actor, |sim| sim.check_when(actor, rule));
                let failed_when = sim.record(|recorder| recorder.unclaimed.pop());
                actors[actor.index()].rules.push(RuleState { ability: rule.ability, failed_when });
            }
        }
        let moment = Moment { time: self.now(), events, actors };
        self.record(|recorder| (recorder.moment, recorder.pause_after) = (Some(moment), None));
    }

    fn actor_moment(&mut self, id: ActorId) -> ActorMoment {
        let (library, actor) = (self.library, self.store.actors[id].clone());
        let mut attributes = Vec::new();
        for attribute in library.attributes.ids() {
            if self.store.values_of(id, attribute).is_present {
                attributes.push(self.breakdown(id, attribute));
            }
        }
        let mut inhibitions = Vec::new();
        for entry in self.store.entries_on(id).filter(|&entry| !self.store.entries[entry].is_on).collect::<Vec<_>>() {
            self.note_why_off(entry);
            let checks = self.record(|recorder| std::mem::take(&mut recorder.unclaimed));
            inhibitions.extend(checks.into_iter().map(|check| (self.store.entries[entry].number(), check)));
        }
        ActorMoment {
            id,
            inhibitions,
            level: actor.level,
            target: actor.target,
            attributes,
            tags: self.tag_holders(id),
            entries: self.store.entries_on(id).map(|entry| self.entry_state(entry)).collect(),
            abilities: actor.grants.iter().map(|grant| self.ability_state(id, grant)).collect(),
            waiting: self.store.waits_on(id).map(|wait| self.store.waits[wait].definition(library).site).collect(),
            rules: Vec::new(),
        }
    }

    fn ability_state(&mut self, actor: ActorId, grant: &Grant) -> AbilityState {
        let (ability, buffered) = (grant.ability, self.store.actors[actor].buffered.as_deref().copied());
        let cooldown = self.store.cooldown_left(self.library, actor, ability, self.now());
        AbilityState {
            ability,
            level: grant.level(),
            input: grant.input(),
            runs: self.store.runs_of(actor, ability).count(),
            cooldown_left: cooldown.amount,
            cooldown_counts_events: cooldown.counts_events,
            buffered_until: buffered.filter(|buffered| buffered.ability == ability).map(|buffered| buffered.until),
            obstacles: self.clear_to_activate(actor, ability, Aim::NONE, &Payload::NOTHING).err().unwrap_or_default(),
            checks: self.record(|recorder| std::mem::take(&mut recorder.unclaimed)),
        }
    }

    fn breakdown(&mut self, actor: ActorId, attribute: AttributeId) -> Breakdown {
        let (library, slot) = (self.library, self.store.slot(actor, attribute));
        let Values { base, current, min, max, .. } = self.store.values[slot];
        let (held, mut channels) = (self.store.modifiers(slot).list().clone(), Vec::new());
        let counts = |modifier: &Modifier| modifier.definition(library).counts_without_reader(&library.tags);
        aggregate(library, base, held.iter(), counts, [].iter(), |sum, start, result| {
            let &Channel { number: channel, add, multiply, divide, compound, add_final, .. } = sum;
            let mut modifiers = Vec::new();
            for (place, modifier) in held.iter().enumerate().filter(|(_, modifier)| modifier.channel == channel) {
                let fate = if counts(modifier) { sum.fate(place, modifier.definition(library)) } else { Fate::Gated };
                modifiers.push(self.modifier_state(modifier, fate));
            }
            if !modifiers.is_empty() {
                channels.push(ChannelSum {
                    channel,
                    start,
                    modifiers,
                    add,
                    multiply,
                    divide,
                    compound,
                    add_final,
                    result,
                });
            }
        });
        let would_modify = |entry: &EntryState| {
            let modifiers = library.effects[entry.effect].lasting_modifiers();
            !entry.is_on && modifiers.iter().any(|modifier| modifier.attribute == attribute)
        };
        let inhibited =
            self.store.entries_on(actor).map(|entry| self.entry_state(entry)).filter(would_modify).collect();
        Breakdown { attribute, base, channels, inhibited, min, max, current }
    }

    fn modifier_state(&mut self, modifier: &Modifier, fate: Fate) -> ModifierState {
        let (definition, spec) = (modifier.definition(self.library), self.store.entries[modifier.entry].spec.clone());
        let first_input = self.begin_inputs(true);
        self.evaluate(&definition.magnitude, &self.entry_context(modifier.entry, &spec));
        ModifierState {
            entry: self.entry_state(modifier.entry),
            op: definition.op,
            magnitude: modifier.magnitude.unwrap_or(definition.op.neutral()),
            site: definition.magnitude.site,
            inputs: self.take_inputs(first_input),
            fate,
        }
    }
}
