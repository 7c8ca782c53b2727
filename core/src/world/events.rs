//! Delivers events and inputs (X8, A8).

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::arena::EntryKey;
use super::context::{Handover, Origin};
use super::*;
use crate::asset::Edge;
use crate::library::*;

impl Engine<'_> {
    /// Returns the value as the last `Reply` left it.
    pub(super) fn send_event(
        &mut self,
        to: ActorId,
        tag: TagId,
        value: f64,
        other: Option<ActorId>,
        sender: Origin,
        site: SiteId,
    ) -> f64 {
        self.nested(to, site, |this| Some(this.deliver_event(to, tag, value, other, sender))).unwrap_or(value)
    }

    pub(super) fn deliver_event(
        &mut self,
        to: ActorId,
        tag: TagId,
        value: f64,
        other: Option<ActorId>,
        sender: Origin,
    ) -> f64 {
        let outer = std::mem::replace(&mut self.state.event_value, value);
        let handover = |this: &Self| Handover { value: this.state.event_value, index: 0.0, sender, can_reply: true };
        self.because(to, Happening::Event { tag, value, other }, |this| {
            for (key, handler) in this.handlers(to, tag) {
                if this.state.entries[key].is_on {
                    let spec = this.state.entries[key].spec.clone();
                    let (other, handed) = (other.unwrap_or(to), handover(this));
                    this.run_actions(&handler.actions, Context { other, handed, ..this.entry_context(key, &spec) });
                }
            }
            for key in this.waits_for_event(to, tag) {
                this.wake(key, other, handover(this));
            }
            let is_trigger = |trigger: &TriggerDef| match *trigger {
                TriggerDef::Event(wanted) => this.library.tags.is_under(tag, wanted),
                _ => false,
            };
            for ability in this.granted(to, |_, definition| definition.triggers.iter().any(is_trigger)) {
                this.activate(to, ability, other, handover(this));
            }
        });
        std::mem::replace(&mut self.state.event_value, outer)
    }

    pub(super) fn input(&mut self, actor: ActorId, input: TagId, edge: Edge, aim: Option<ActorId>) {
        let is_pressed = edge == Edge::Press;
        let held = &mut self.state.actors[actor].held_inputs;
        held.retain(|held| *held != input);
        held.extend(is_pressed.then_some(input));
        let idle = self.granted(actor, |grant, _| {
            is_pressed && grant.input() == Some(input) && self.state.instances_of(actor, grant.ability).next().is_none()
        });
        self.because(actor, Happening::Input { input, is_pressed }, |this| {
            for key in this.waits_for_input(actor, input, edge) {
                this.wake_with_seconds(key, aim);
            }
            for ability in idle {
                this.activate(actor, ability, aim, Handover::default());
            }
        });
    }
}

impl<'a> Engine<'a> {
    /// Highest priority first, then oldest entry.
    fn handlers(&self, actor: ActorId, tag: TagId) -> SmallVec<[(EntryKey, &'a HandlerDef); 4]> {
        let library = self.library;
        let mut found = SmallVec::<[_; 4]>::new();
        for &key in &self.state.actors[actor].entries {
            for handler in &library.effects[self.state.entries[key].effect].on_event {
                if library.tags.is_under(tag, handler.tag) {
                    found.push((key, handler));
                }
            }
        }
        found.sort_by_key(|(_, handler)| Reverse(handler.priority));
        found
    }
}
