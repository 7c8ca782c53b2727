//! Cooldowns and charges (A5).

use crate::asset::StackExpiration;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::observe::Holder;
use crate::sim::store::{Entry, Store};

impl Sim<'_> {
    #[inline(always)]
    pub(super) fn is_on_cooldown(&self, actor: ActorId, cooldown: EffectId, charges: u32) -> bool {
        match self.library.effects[cooldown].cooldown_tags(charges) {
            Some(tags) => tags.iter().any(|&tag| self.has_tag(actor, tag)),
            None => self.stacks_of(actor, cooldown, None) >= f64::from(charges),
        }
    }

    /// What keeps it on cooldown.
    pub(super) fn cooldown_holders(&self, actor: ActorId, cooldown: EffectId, charges: u32) -> Vec<Holder> {
        match self.library.effects[cooldown].cooldown_tags(charges) {
            Some(tags) => self.holders_under(actor, tags),
            None => self.store.entries_of(actor, cooldown, None).map(|entry| self.entry_holder(entry, None)).collect(),
        }
    }
}

impl Store {
    /// Seconds until the cooldown lets it activate.
    pub(crate) fn cooldown_left(&self, library: &Library, actor: ActorId, ability: AbilityId, now: Time) -> f64 {
        let Some(cooldown) = library.abilities[ability].cooldown else { return 0.0 };
        let charges = self.grant_of(actor, ability).map_or(1, |grant| grant.charges);
        if let Some(tags) = library.effects[cooldown].cooldown_tags(charges) {
            let grants_one = |&entry: &EntryId| {
                let Entry { effect, is_on, .. } = self.entries[entry];
                is_on && library.tags.any_under_any(&library.effects[effect].granted_tags, tags)
            };
            return self.longest_left(self.entries_on(actor).filter(grants_one), now);
        }
        // It is free again when all but `charges - 1` stacks have gone.
        let expiration = library.effects[cooldown].stacking.as_ref().map(|stacking| stacking.expiration);
        let mut drops = Vec::new();
        for entry in self.entries_of(actor, cooldown, None) {
            let Entry { end, duration, stacks, .. } = self.entries[entry];
            let gap =
                if expiration == Some(StackExpiration::RemoveOne) { duration.map_or(0.0, Time::seconds) } else { 0.0 };
            let latest = (0..stacks).rev().take(charges.min(10_000) as usize);
            drops.extend(latest.map(|stack| end.map(|end| end.lap(stack.into(), gap))));
        }
        drops.sort_unstable_by_key(|&at| (at.is_none(), at));
        let free_at = drops.into_iter().rev().nth(charges as usize - 1).flatten();
        free_at.map_or(0.0, |at| (at - now).seconds())
    }
}
