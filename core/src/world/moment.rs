//! A world as it stands at one moment of a run, with the arithmetic behind each value.

use std::iter;

use super::values::{Channel, LastingModifier};
use super::*;
use crate::asset::Op;
use crate::formula::Reasons;
use crate::library::*;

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
    pub attributes: Vec<Breakdown>,
    /// One for each count of each tag.
    pub tags: Vec<Holder>,
    pub entries: Vec<EntryState>,
    pub abilities: Vec<AbilityState>,
    /// The nodes at which its flows wait.
    pub waiting: Vec<SiteId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AbilityState {
    pub ability: AbilityId,
    pub level: f64,
    pub input: Option<TagId>,
    pub runs: usize,
    pub cooldown_left: f64,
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

impl State {
    /// Keeps a copy, if the event that the trace is to pause after has happened.
    #[inline]
    pub(crate) fn pause_if_due(&mut self) {
        if self
            .trace
            .as_ref()
            .is_some_and(|trace| trace.pause_after.is_some_and(|event| event.index() < trace.events.len()))
        {
            self.pause();
        }
    }

    #[cold]
    pub(crate) fn pause(&mut self) {
        if let Some(mut trace) = self.trace.take_if(|_| self.paused.is_none()) {
            let copy = Self {
                trace: Some(Trace { loose_tags: trace.loose_tags.clone(), ..Trace::default() }),
                ..self.clone()
            };
            (self.paused, trace.pause_after) = (Some((trace.events.len(), copy.into())), None);
            self.trace = Some(trace);
        }
    }
}

impl Engine<'_> {
    /// Only for a copy that runs no further, since asking whether an ability could start leaves marks.
    pub fn moment(&mut self, events: usize) -> Moment {
        let actors =
            self.state.actors.ids().map(|actor| self.observe(actor, |this| this.actor_moment(actor))).collect();
        Moment { time: self.state.now, events, actors }
    }

    fn actor_moment(&mut self, id: ActorId) -> ActorMoment {
        let actor = self.state.actors[id].clone();
        let held = self.library.attributes.ids().filter(|&attribute| actor.slots[attribute].is_present);
        ActorMoment {
            id,
            level: actor.level,
            attributes: held.map(|attribute| self.breakdown(id, attribute)).collect(),
            tags: self.tag_holders(id),
            entries: actor.entries.iter().map(|&key| self.entry_state(key)).collect(),
            abilities: actor.grants.iter().map(|grant| self.ability_state(id, grant)).collect(),
            waiting: actor.waits.iter().map(|&key| self.site_of(&self.state.waits[key])).collect(),
        }
    }

    fn ability_state(&mut self, actor: ActorId, grant: &abilities::Grant) -> AbilityState {
        let ability = grant.ability;
        AbilityState {
            ability,
            level: grant.level(),
            input: grant.input(),
            runs: self.state.instances_of(actor, ability).count(),
            cooldown_left: self.state.cooldown_left(self.library, actor, ability),
            obstacles: self.clear_to_activate(actor, ability, None, Default::default()).err().unwrap_or_default(),
            checks: self.state.trace.as_mut().map(|trace| std::mem::take(&mut trace.unclaimed)).unwrap_or_default(),
        }
    }

    fn breakdown(&mut self, actor: ActorId, attribute: AttributeId) -> Breakdown {
        let (library, values) = (self.library, self.state.actors[actor].slots[attribute].values.clone());
        let counts = |modifier: &ModifierDef| modifier.counts_without_reader(&library.tags);
        let mut channels = Vec::new();
        values.aggregate_seen(library, counts, iter::empty(), |modifiers, sum, start, result| {
            let Some(first) = modifiers.first() else { return };
            let state = |(place, modifier): (usize, &LastingModifier)| {
                let definition = modifier.definition(library);
                let fate = if counts(definition) { sum.fate(place, definition) } else { Fate::Gated };
                self.modifier_state(modifier, fate)
            };
            let (modifiers, &Channel { add, multiply, divide, compound, add_final, .. }) =
                (modifiers.iter().enumerate().map(state).collect(), sum);
            channels.push(ChannelSum {
                channel: first.channel,
                start,
                modifiers,
                add,
                multiply,
                divide,
                compound,
                add_final,
                result,
            });
        });
        let would_modify = |entry: &EntryState| {
            !entry.is_on
                && library.effects[entry.effect]
                    .lasting_modifiers()
                    .iter()
                    .any(|modifier| modifier.attribute == attribute)
        };
        let inhibited =
            self.state.actors[actor].entries.iter().map(|&key| self.entry_state(key)).filter(would_modify).collect();
        Breakdown {
            attribute,
            base: values.base,
            channels,
            inhibited,
            min: values.min,
            max: values.max,
            current: values.current,
        }
    }

    fn modifier_state(&mut self, modifier: &LastingModifier, fate: Fate) -> ModifierState {
        let (definition, spec) = (modifier.definition(self.library), self.state.entries[modifier.entry].spec.clone());
        ModifierState {
            entry: self.entry_state(modifier.entry),
            op: definition.op,
            magnitude: modifier.magnitude.unwrap_or(definition.op.neutral()),
            site: definition.magnitude.site,
            inputs: self.explained(&definition.magnitude, &self.entry_context(modifier.entry, &spec)).1,
            fate,
        }
    }
}
