//! Delivers gameplay events (X8).

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::index::Watcher;
use crate::sim::observe::Happening;
use crate::sim::store::{Aim, Origin, Payload};
use crate::sim::values::Context;

#[derive(Clone, Copy)]
pub(crate) struct GameplayEvent {
    pub to: ActorId,
    pub tag: TagId,
    pub value: f64,
    pub other: Option<ActorId>,
    pub sender: Origin,
}

type Listeners = SmallVec<[Watcher; 4]>;

impl<'l> Sim<'l> {
    /// Returns the value as the last `Reply` left it.
    #[inline(always)]
    pub(in crate::sim) fn send_event(&mut self, event: GameplayEvent, site: SiteId) -> f64 {
        self.nested(
            event.to,
            site,
            #[inline(always)]
            |this| Some(this.deliver_event(event)),
        )
        .unwrap_or(event.value)
    }

    #[inline(always)]
    pub fn deliver_event(&mut self, event: GameplayEvent) -> f64 {
        let GameplayEvent { to, tag, value, other, .. } = event;
        self.because(to, Happening::Event { tag, value, other }, |this| {
            let is_heard = this.library.tags.lineage(tag).any(|tag| this.store.is_watched(to, Signal::event(tag)));
            if is_heard { this.deliver_to_listeners(event) } else { value }
        })
    }

    /// Each kind of listener is looked for when its turn comes, so that it finds what the earlier ones began.
    fn deliver_to_listeners(&mut self, event: GameplayEvent) -> f64 {
        let GameplayEvent { to, tag, value, other, sender } = event;
        let (outer, latest) = (std::mem::replace(&mut self.scratch.event_value, value), self.store.latest_age);
        let handover = |this: &Self| Payload {
            value: this.scratch.event_value,
            index: 0.0,
            sender,
            can_reply: true,
            is_aimed: false,
        };
        let mut listeners = Listeners::new();

        self.find_listeners(to, tag, &mut listeners);
        let handlers = self.handlers(&listeners, tag);
        for &(entry, handler) in &handlers {
            if self.store.entries[entry].is_on {
                let (spec, payload) = (self.store.entries[entry].spec.clone(), &handover(self));
                let context = Context {
                    roles: [spec.source, to, other.unwrap_or(to)],
                    payload,
                    ..self.entry_context(entry, &spec)
                };
                self.run_actions(&handler.actions, &context);
            }
        }

        if self.library.has_abilities_that_hear_events {
            if !handlers.is_empty() {
                self.find_listeners(to, tag, &mut listeners);
            }
            for &listener in &listeners {
                if let Watcher::Wait(_, wait) = listener {
                    self.wake(wait, Aim::at(other), handover(self));
                }
            }
            self.find_listeners(to, tag, &mut listeners);
            let is_triggered = |ability| listeners.binary_search(&Watcher::Trigger(ability)).is_ok();
            for ability in self.granted(to, |grant| is_triggered(grant.ability)) {
                self.activate(to, ability, Aim::at(other), &handover(self));
            }
        }
        // On a client, entries change only as the server says.
        if self.library.has_effects_that_count_events && !self.is_a_client() {
            self.find_listeners(to, tag, &mut listeners);
            self.count_event(tag, &listeners, latest);
        }
        std::mem::replace(&mut self.scratch.event_value, outer)
    }

    /// Each once, and the oldest of each kind first.
    fn find_listeners(&self, actor: ActorId, tag: TagId, listeners: &mut Listeners) {
        listeners.clear();
        for signal in self.library.tags.lineage(tag).map(Signal::event) {
            for listener in self.store.watchers(actor, signal) {
                listeners.push(listener);
            }
        }
        if listeners.len() > 1 {
            listeners.sort();
            listeners.dedup();
        }
    }

    /// Highest priority first, then oldest entry.
    fn handlers(&self, listeners: &[Watcher], tag: TagId) -> SmallVec<[(EntryId, &'l HandlerDef); 4]> {
        let (library, mut found) = (self.library, SmallVec::<[_; 4]>::new());
        for &listener in listeners {
            let Watcher::Entry(_, entry) = listener else { continue };
            for handler in &library.effects[self.store.entries[entry].effect].on_event {
                if library.tags.any_under([&tag], handler.tag) {
                    found.push((entry, handler));
                }
            }
        }
        found.sort_by_key(|(_, handler)| Reverse(handler.priority));
        found
    }
}
