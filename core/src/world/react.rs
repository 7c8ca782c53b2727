//! Steps, tags, and the reactions that they make due (T4, E8, A7, A11).

use smallvec::SmallVec;

use super::arena::{EntryKey, WaitKey};
use super::state::HeldTag;
use super::*;
use crate::library::*;

#[derive(Clone, Copy, Debug)]
pub(super) enum Reaction {
    Entry(EntryKey),
    Trigger { actor: ActorId, ability: AbilityId, trigger: TriggerDef, fires: bool },
    Wait(WaitKey),
}

impl Engine<'_> {
    pub(super) fn tag_count(&self, actor: ActorId, tag: TagId) -> u32 {
        self.state.actors[actor].tag_count(&self.library.tags, tag)
    }

    #[inline]
    pub(super) fn has_tag(&self, actor: ActorId, tag: TagId) -> bool {
        let actor = &self.state.actors[actor];
        actor.tag_mask.may_meet(TagMask::of(tag)) && self.library.tags.any_under(actor.tags(), tag)
    }

    #[inline]
    pub(super) fn actor_passes(&self, actor: ActorId, test: &Test) -> bool {
        let actor = &self.state.actors[actor];
        test.outcome_within(actor.tag_mask).unwrap_or_else(|| test.clause.passes(&self.library.tags, &actor.tags()))
    }

    /// Gives or takes tags that an entry, an ability or a window holds.
    pub(super) fn hold_tags(&mut self, actor: ActorId, tags: &[TagId], hold: bool) {
        tags.iter().for_each(|&tag| _ = self.change_tag(actor, tag, hold, false));
    }

    pub(super) fn change_tag(&mut self, actor: ActorId, tag: TagId, add: bool, is_loose: bool) -> Option<EventId> {
        if is_loose && self.state.actors[actor].is_gone {
            return None;
        }
        let tags = &mut self.state.actors[actor].held_tags;
        let index = tags.iter().position(|held| held.tag == tag);
        if !add && index.is_none_or(|index| is_loose && tags[index].loose == 0) {
            return None;
        }
        let index = index.unwrap_or_else(|| {
            tags.push(HeldTag { tag, count: 0, loose: 0 });
            tags.len() - 1
        });
        let (held, change) = (&mut tags[index], if add { 1 } else { -1 });
        held.count = held.count.saturating_add_signed(change);
        held.loose = held.loose.saturating_add_signed(if is_loose { change } else { 0 });
        let count = held.count;
        if count == 0 {
            tags.remove(index);
        }
        self.state.actors[actor].tag_mask = self.library.tags.mask(self.state.actors[actor].tags());
        let event = self.record(actor, Happening::TagChanged { tag, count });
        if let Some(Trace { loose_tags, .. }) = self.state.trace.as_mut().filter(|_| is_loose) {
            if add {
                loose_tags.push((actor, tag, event));
            } else if let Some(latest) = loose_tags.iter().rposition(|held| (held.0, held.1) == (actor, tag)) {
                loose_tags.remove(latest);
            }
        }
        self.state.actors[actor].may_react = true;
        self.state_changed(actor);
        event
    }

    /// After a change to an actor's tags, entries, abilities or level.
    pub(super) fn state_changed(&mut self, actor: ActorId) {
        for index in 0..self.state.actors[actor].watchers.len() {
            self.invalidate(self.state.actors[actor].watchers[index]);
        }
        self.touch(actor);
    }

    #[inline]
    pub(super) fn touch(&mut self, actor: ActorId) {
        let state = &self.state.actors[actor];
        if (state.may_react || !state.listeners.is_empty()) && self.state.touched.last() != Some(&actor) {
            self.state.touched.push(actor);
        }
    }

    /// Ends a step: values settle, and then the reactions that it made due run.
    #[inline]
    pub(super) fn step(&mut self) {
        self.settle();
        if !self.state.touched.is_empty() {
            self.run_reactions();
        }
    }

    fn run_reactions(&mut self) {
        if self.state.is_rebuilding() {
            return;
        }
        let first = self.state.reactions.len();
        self.find_due_reactions();
        for index in first..self.state.reactions.len() {
            self.react(self.state.reactions[index]);
        }
        self.state.reactions.truncate(first);
    }

    fn find_due_reactions(&mut self) {
        let mut actors = std::mem::take(&mut self.state.touched);
        actors.sort_unstable();
        actors.dedup();
        // On a client, entries change only as the server says.
        for &actor in if self.state.is_a_client() { &[] } else { &actors[..] } {
            let count = if self.state.actors[actor].may_react { self.state.actors[actor].entries.len() } else { 0 };
            for index in 0..count {
                let key = self.state.actors[actor].entries[index];
                if self.entry_must_react(key) && !std::mem::replace(&mut self.state.entries[key].is_due, true) {
                    self.state.reactions.push(Reaction::Entry(key));
                }
            }
        }
        for &actor in &actors {
            if std::mem::take(&mut self.state.actors[actor].may_react) {
                self.find_due_triggers(actor);
            }
        }
        if actors.iter().any(|&actor| !self.state.actors[actor].listeners.is_empty()) {
            self.find_due_waits(&actors);
        }
        actors.clear();
        self.state.touched = actors;
    }

    fn find_due_waits(&mut self, actors: &[ActorId]) {
        let mut waits: SmallVec<[WaitKey; 4]> =
            actors.iter().flat_map(|&actor| &self.state.actors[actor].listeners).copied().collect();
        waits.sort_unstable_by_key(|&key| (self.state.waits[key].owner, self.state.waits[key].age));
        for key in waits {
            if !self.state.waits[key].is_due && self.wait_is_met(key) {
                self.state.waits[key].is_due = true;
                self.state.reactions.push(Reaction::Wait(key));
            }
        }
    }

    /// Each is tested again, because an earlier reaction may have undone what made it due.
    fn react(&mut self, reaction: Reaction) {
        match reaction {
            Reaction::Entry(key) => {
                let entry = &mut self.state.entries[key];
                entry.is_due = false;
                let (actor, site) = (entry.target, self.library.effects[entry.effect].site);
                if self.entry_must_react(key) && self.spend(actor, site) {
                    self.nested(actor, site, |this| this.entry_reacts(key));
                }
            }
            Reaction::Trigger { actor, ability, trigger, fires } => {
                if self.spend(actor, self.library.abilities[ability].site) {
                    self.trigger_reacts(actor, ability, trigger, fires);
                }
            }
            Reaction::Wait(key) => {
                let Some(wait) = self.state.waits.get_mut(key) else { return };
                wait.is_due = false;
                if self.wait_is_met(key) {
                    self.wait_reacts(key);
                }
            }
        }
    }
}
