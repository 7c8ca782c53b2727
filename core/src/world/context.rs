//! Who and what a formula or an action is about.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Engine;
use super::arena::{EntryKey, InstanceKey, VariablesKey};
use super::values::Values;
use crate::asset::Op;
use crate::library::code::{Capture, Captured, Who};
use crate::library::*;

/// An effect with a source, a level and set-by-caller values. Abilities, scripts and actors act
/// through one too, with no effect.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spec {
    pub(super) origin: Origin,
    pub(super) source: ActorId,
    pub(super) level: f64,
    pub(super) set_by_caller: SmallVec<[(TagId, f64); 2]>,
    /// Only those that some requirement may ask about.
    pub(super) source_tags: SmallVec<[TagId; 4]>,
    pub(super) snapshots: Vec<(Capture, Values)>,
    /// Of a projectile: its source's tags and snapshots from when it was launched (P5).
    pub(super) launch: Option<Arc<Spec>>,
}

impl Spec {
    pub(super) fn caller_value(&self, tag: TagId) -> Option<f64> {
        self.set_by_caller.iter().find(|(set, _)| *set == tag).map(|(_, value)| *value)
    }

    /// Stacks from the target stay as they are now, since the launch did not know whom it would hit.
    #[cold]
    fn date_back_to(&mut self, launch: &Spec, library: &Library) {
        self.source_tags = launch.source_tags.iter().chain(self.origin.tags(library)).copied().collect();
        let is_own = |capture: &Capture| !matches!(capture.what, Captured::Stacks(_, Some(Who::Target)));
        for (capture, values) in self.snapshots.iter_mut().filter(|(capture, _)| is_own(capture)) {
            launch
                .snapshots
                .iter()
                .filter(|(frozen, _)| frozen == capture)
                .for_each(|(_, then)| values.clone_from(then));
        }
    }

    pub(super) fn set_caller_value(&mut self, tag: TagId, value: f64) {
        self.set_by_caller.retain(|(set, _)| *set != tag);
        self.set_by_caller.push((tag, value));
    }
}

/// The effect, and the ability that set it off, whose tags `effect_tag` and `event_tag` read.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Origin {
    pub effect: Option<EffectId>,
    pub ability: Option<AbilityId>,
}

impl Origin {
    pub fn tags(self, library: &Library) -> impl Iterator<Item = &TagId> {
        let of_effect = self.effect.map_or(&[][..], |effect| &library.effects[effect].asset_tags);
        of_effect.iter().chain(self.ability.map_or(&[][..], |ability| &library.abilities[ability].tags))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scoped {
    pub of: Who,
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: f64,
}

/// What an event, a hook or a waiting node hands over.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Handover {
    pub value: f64,
    pub index: f64,
    pub sender: Origin,
    /// The event is still being delivered, so `Reply` reaches its sender.
    pub can_reply: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'s> {
    pub(super) spec: &'s Spec,
    pub(super) target: ActorId,
    pub(super) other: ActorId,
    pub(super) entry: Option<EntryKey>,
    pub(super) instance: Option<InstanceKey>,
    /// The stack count while there is no entry to ask.
    pub(super) stacks: u32,
    pub(super) variables: Option<VariablesKey>,
    /// Where the running calculation's inputs and steps start on the stack.
    pub(super) locals: usize,
    pub(super) scoped: &'s [Scoped],
    pub(super) handed: Handover,
    pub(super) reply: f64,
    /// Under an effect's `executions`: writes scale with stacks and count for its cues.
    pub(super) is_executing: bool,
    /// A hook is outside its writer's effect, so its snapshots are plain reads (V6).
    pub(super) is_hook: bool,
}

impl<'s> Context<'s> {
    pub fn new(spec: &'s Spec, target: ActorId) -> Self {
        Self {
            spec,
            target,
            other: target,
            entry: None,
            instance: None,
            stacks: 1,
            variables: None,
            locals: 0,
            scoped: &[],
            handed: Handover::default(),
            reply: 0.0,
            is_executing: false,
            is_hook: false,
        }
    }

    #[inline]
    pub(super) fn actor(&self, who: Who) -> ActorId {
        match who {
            Who::Source => self.spec.source,
            Who::Target => self.target,
            Who::Other => self.other,
            Who::Actor(index) => ActorId::at(index as usize),
        }
    }

    /// The other actor of an action that goes to `to` (X7).
    pub(super) fn other_than(&self, to: Who) -> Option<ActorId> {
        let other = if to == Who::Source { self.target } else { self.spec.source };
        (other != self.actor(to)).then_some(other)
    }

    pub(super) fn with_value(self, value: f64) -> Self {
        Self { handed: Handover { value, ..Handover::default() }, ..self }
    }
}

impl Engine<'_> {
    /// For what an actor does with no effect or ability behind it.
    pub fn plain_spec(&self, source: ActorId) -> Spec {
        Spec {
            origin: Origin::default(),
            source,
            level: self.state.actors[source].level,
            set_by_caller: SmallVec::new(),
            source_tags: SmallVec::new(),
            snapshots: Vec::new(),
            launch: None,
        }
    }

    /// Makes a spec, with its maker's level, set-by-caller values and ability (E1, V6, X5).
    pub(super) fn make_spec(&self, maker: &Spec, effect: EffectId, source: ActorId, target: ActorId) -> Spec {
        let origin = Origin { effect: Some(effect), ability: maker.origin.ability };
        let mut spec = Spec {
            origin,
            source,
            level: maker.level,
            set_by_caller: SmallVec::from_slice(&maker.set_by_caller),
            source_tags: SmallVec::new(),
            snapshots: Vec::new(),
            launch: None,
        };
        let (library, actor) = (self.library, &self.state.actors[source]);
        let held = if actor.tag_mask.may_meet(library.tested_source_tags) { &actor.held_tags[..] } else { &[] };
        held.iter().map(|held| &held.tag).chain(origin.tags(library)).for_each(|tag| {
            if library.tags.mask([tag]).may_meet(library.tested_source_tags) {
                spec.source_tags.push(*tag);
            }
        });
        self.take_snapshots(&mut spec, effect, Who::Source, target);
        if let Some(launch) = maker.launch.as_ref().filter(|launch| launch.source == source) {
            spec.date_back_to(launch, library);
        }
        spec
    }

    /// Freezes what the effect reads of one of its two actors.
    #[inline]
    pub(super) fn take_snapshots(&self, spec: &mut Spec, effect: EffectId, who: Who, target: ActorId) {
        if !self.library.effects[effect].captures.is_empty() {
            self.capture(spec, effect, who, target);
        }
    }

    fn capture(&self, spec: &mut Spec, effect: EffectId, who: Who, target: ActorId) {
        let actor = Context::new(spec, target).actor(who);
        for capture in self.library.effects[effect].captures.iter().filter(|capture| capture.who == who) {
            let values = match capture.what {
                Captured::Attribute(attribute) => self.state.actors[actor].slots[attribute]
                    .values
                    .frozen(self.library.attributes[attribute].is_reaggregated),
                Captured::TagCount(tag) => Values::plain(self.tag_count(actor, tag).into()),
                // There is no other actor until an event comes.
                Captured::Stacks(_, Some(Who::Other)) => continue,
                Captured::Stacks(of, from) => {
                    Values::plain(self.stacks_of(actor, of, from.map(|from| Context::new(spec, target).actor(from))))
                }
            };
            spec.snapshots.push((*capture, values));
        }
    }

    #[inline]
    pub(super) fn entry_context<'s>(&self, key: EntryKey, spec: &'s Spec) -> Context<'s> {
        let entry = &self.state.entries[key];
        Context { entry: Some(key), variables: entry.variables, ..Context::new(spec, entry.target) }
    }

    pub(super) fn stacks(&self, context: &Context) -> u32 {
        context.entry.map_or(context.stacks, |key| self.state.entries[key].stacks)
    }
}
