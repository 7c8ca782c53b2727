//! What a run keeps count of, whoever observes it. None of it is part of a save.

use rustc_hash::FxHashMap;

use super::observe::{FaultLog, Happening};
use crate::library::code::Total;
use crate::library::*;
use crate::sim::Sim;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// A scenario's parameters, and the totals of the library's counters.
    pub parameters: Vec<f64>,
    pub counts: Vec<u64>,
    /// By actor, then by [`Total`]. It ends at the last actor that has any.
    totals: Vec<[f64; 3]>,
    /// Some draw so far could have come out otherwise with another seed.
    pub is_random: bool,
    pub faults: FaultLog,
    /// For each of a scenario's summons that has an owner, the first in its line of owners.
    pub first_owners: FxHashMap<ActorId, ActorId>,
    /// A scenario's actors that have a number after their name, by those two.
    pub numbered: FxHashMap<(NameHash, u32), ActorId>,
    /// It has asked for more actors than there may be.
    pub is_overcrowded: bool,
}

impl Tally {
    pub fn reset(&mut self, library: &Library) {
        self.parameters.clear();
        self.counts.clear();
        self.totals.clear();
        self.numbered.clear();
        self.first_owners.clear();
        self.counts.resize(library.counters.len(), 0);
        (self.is_random, self.is_overcrowded, self.faults) = (false, false, FaultLog::default());
    }

    pub fn total(&self, actor: ActorId, total: Total) -> f64 {
        self.totals.get(actor.index()).map_or(0.0, |totals| totals[total as usize])
    }
}

impl Sim<'_> {
    /// Of a write to the base of health. Those that set an actor up are no part of the fight.
    #[inline(never)]
    pub(super) fn add_to_totals(&mut self, source: ActorId, target: ActorId, change: f64) {
        if self.store.actors[source].is_starting || self.store.actors[target].is_starting {
            return;
        }
        if change > 0.0 {
            self.credit(source, None, Total::Healed, change);
        } else if change < 0.0 {
            self.add_to_total(target, Total::Taken, -change);
            self.credit(source, Some(target), Total::Dealt, -change);
        }
    }

    /// What a summon does counts for its owner and its first owner too, but nobody deals damage to itself.
    fn credit(&mut self, source: ActorId, victim: Option<ActorId>, total: Total, amount: f64) {
        let owner = self.store.actors[source].owner;
        let first_owner = owner.and_then(|owner| self.tally.first_owners.get(&owner).copied());
        for actor in [Some(source), owner, first_owner].into_iter().take_while(|&actor| actor != victim).flatten() {
            self.add_to_total(actor, total, amount);
        }
    }

    fn add_to_total(&mut self, actor: ActorId, total: Total, amount: f64) {
        let totals = &mut self.tally.totals;
        totals.resize(totals.len().max(actor.index() + 1), [0.0; 3]);
        totals[actor.index()][total as usize] += amount;
        self.store.signal(actor, Signal::TOTALS);
    }

    #[inline(never)]
    pub(super) fn count(&mut self, actor: ActorId, happening: &Happening) {
        let actor = if let Happening::Summoned { by, .. } = *happening { by } else { actor };
        for (index, counter) in self.library.counters.iter().enumerate() {
            let Some((topic, reasons)) = happening.counted_as(counter.kind) else { continue };
            let is_about = counter.about.is_none_or(|(who, wanted)| {
                who == actor
                    && match (topic, wanted) {
                        (Some(Topic::Tag(tag)), Topic::Tag(ancestor)) => self.library.tags.any_under([&tag], ancestor),
                        _ => topic == Some(wanted),
                    }
            });
            if is_about && counter.reason.is_none_or(|reason| reasons.contains(reason)) {
                self.tally.counts[index] += 1;
                // A crowd's `count` can fault before there is any actor.
                if !self.store.actors.is_empty() {
                    self.store.signal(ActorId::at(0), Signal::count(index));
                }
            }
        }
    }
}
