//! Steps, and the reactions that they make due (T4).

use super::Sim;
use super::clock::Chore;
use super::ids::{EntryId, WaitId};
use super::index::Recheck;
use crate::library::{AbilityId, ActorId, TriggerDef};

#[derive(Clone, Copy, Debug)]
pub(super) enum Reaction {
    Entry(EntryId),
    Trigger { actor: ActorId, ability: AbilityId, trigger: TriggerDef, fires: bool },
    Wait(WaitId),
    Charges(ActorId, AbilityId),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// Queued reactions; a nested step appends its own and runs them first.
    reactions: Vec<Reaction>,
    /// Always empty, and kept for its memory.
    rechecks: Vec<Recheck>,
}

impl Sim<'_> {
    /// Ends a step: values settle, and then the reactions that it made due run.
    #[inline(always)]
    pub fn step(&mut self) {
        self.settle();
        if self.store.has_rechecks() {
            self.run_reactions();
        }
    }

    #[inline(never)]
    fn run_reactions(&mut self) {
        if self.is_rebuilding() {
            return;
        }
        let first = self.scratch.reactions.reactions.len();
        let mut rechecks = std::mem::take(&mut self.scratch.reactions.rechecks);
        self.store.take_rechecks(&mut rechecks);
        rechecks.dedup_by(|one, other| match (one, other) {
            (Recheck::Triggers { actor: one, .. }, Recheck::Triggers { actor: other, .. }) => one == other,
            _ => false,
        });
        self.limits.bill(rechecks.len(), Chore::Evaluation);
        for recheck in rechecks.drain(..) {
            self.queue_if_due(recheck);
        }
        self.scratch.reactions.rechecks = rechecks;

        for index in first..self.scratch.reactions.reactions.len() {
            self.react(self.scratch.reactions.reactions[index]);
        }
        self.scratch.reactions.reactions.truncate(first);
    }

    /// Some changes to grants, runs and tags are no step. What waits for those may not be left for whichever step comes
    /// next, since a save would lose it.
    #[cold]
    #[inline(never)]
    pub(super) fn finish_rechecks(&mut self) {
        if self
            .store
            .rechecks()
            .iter()
            .any(|recheck| !matches!(recheck, Recheck::Entry { .. } | Recheck::Triggers { .. } | Recheck::Wait { .. }))
        {
            self.step();
        }
    }

    pub(super) fn queue_reaction(&mut self, reaction: Reaction) {
        self.scratch.reactions.reactions.push(reaction);
    }

    /// What was signalled in an earlier chain may have gone since, so its age has to match.
    fn queue_if_due(&mut self, recheck: Recheck) {
        match recheck {
            // On a client, entries change only as the server says.
            Recheck::Entry { age, entry, .. } => {
                let Some(held) = self.store.entries.get(entry).filter(|held| held.age == age && !held.is_gone) else {
                    return;
                };
                if self.is_a_client() {
                    return;
                }
                let is_queued = held.is_queued;
                if self.library.effects[held.effect].has_extras {
                    self.retime_entry(entry);
                    self.review_area(entry);
                }
                if !is_queued && self.entry_must_react(entry) {
                    self.store.set_entry_queued(entry, true);
                    self.queue_reaction(Reaction::Entry(entry));
                }
            }
            Recheck::Triggers { actor, .. } => self.queue_due_triggers(actor),
            Recheck::Charges { actor, ability, .. } => self.queue_reaction(Reaction::Charges(actor, ability)),
            Recheck::Buffered { actor, .. } => self.wake_buffered(actor),
            Recheck::Presence { actor, .. } => self.review_presence(actor),
            Recheck::Wait { age, wait, .. } => {
                let is_open = self.store.waits.get(wait).is_some_and(|held| held.age == age && !held.is_queued);
                if is_open && !self.retime_wait(wait) && self.wait_is_met(wait) {
                    self.store.set_wait_queued(wait, true);
                    self.queue_reaction(Reaction::Wait(wait));
                }
            }
        }
    }

    /// Each is tested again, because an earlier reaction may have undone what made it due.
    fn react(&mut self, reaction: Reaction) {
        match reaction {
            Reaction::Entry(entry) => {
                self.store.set_entry_queued(entry, false);
                let held = &self.store.entries[entry];
                let (actor, site) = (held.target, self.library.effects[held.effect].site);
                if self.entry_must_react(entry) && self.spend(actor, site) {
                    self.nested(actor, site, |this| this.entry_reacts(entry));
                }
            }
            Reaction::Trigger { actor, ability, trigger, fires } => {
                if self.spend(actor, self.library.abilities[ability].site) {
                    self.trigger_reacts(actor, ability, trigger, fires);
                }
            }
            Reaction::Charges(actor, ability) => self.recount_charges(actor, ability),
            Reaction::Wait(wait) => {
                self.store.set_wait_queued(wait, false);
                if self.wait_is_met(wait) {
                    self.wait_reacts(wait);
                }
            }
        }
    }
}
