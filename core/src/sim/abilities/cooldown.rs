//! Cooldowns and charges (A5).

use crate::asset::StackExpiration;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::effects::Left;
use crate::sim::ids::EntryId;
use crate::sim::observe::Holder;
use crate::sim::store::{Entry, Store};

impl Sim<'_> {
    #[inline(always)]
    pub fn is_on_cooldown(&self, actor: ActorId, cooldown: EffectId, charges: u32) -> bool {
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
    /// How long until the cooldown lets it activate.
    pub(crate) fn cooldown_left(&self, library: &Library, actor: ActorId, ability: AbilityId, now: Time) -> Left {
        let Some(cooldown) = library.abilities[ability].cooldown else { return Left::default() };
        let charges = self.grant_of(actor, ability).map_or(1, |grant| grant.charges);
        if let Some(tags) = library.effects[cooldown].cooldown_tags(charges) {
            let mut holders = self.entries_granting(library, actor, tags).peekable();
            // Charges that have yet to come back hold the tag too, and are counted below.
            if holders.peek().is_none_or(|&entry| !self.entries[entry].is_in_turn()) {
                return self.longest_left(holders, now);
            }
        }
        self.left_until_fewer(library, actor, cooldown, charges, now)
    }

    /// Those that are on, and grant one of the tags.
    pub(crate) fn entries_granting(
        &self,
        library: &Library,
        actor: ActorId,
        tags: &[TagId],
    ) -> impl Iterator<Item = EntryId> {
        self.entries_on(actor).filter(move |&entry| {
            let Entry { effect, is_on, .. } = self.entries[entry];
            is_on && library.tags.any_under_any(&library.effects[effect].granted_tags, tags)
        })
    }

    /// How long until the actor has fewer than `charges` stacks of the cooldown.
    pub(crate) fn left_until_fewer(
        &self,
        library: &Library,
        actor: ActorId,
        cooldown: EffectId,
        charges: u32,
        now: Time,
    ) -> Left {
        let expiration = library.effects[cooldown].stacking.as_ref().map(|stacking| stacking.expiration);
        let (wanted, mut drops) = (charges.min(10_000) as usize, Vec::new());
        for entry in self.entries_of(actor, cooldown, None) {
            let held @ &Entry { end, duration, stacks, .. } = &self.entries[entry];
            let present = held.present(now);
            if held.stack_ends().next().is_some() {
                let ends = held.stack_ends().rev().flat_map(|(end, stacks)| std::iter::repeat_n(end, stacks as usize));
                drops.extend(ends.take(wanted).map(|end| Some(end - present)));
                continue;
            }
            let go_in_turn = held.is_in_turn() || expiration == Some(StackExpiration::RemoveOne);
            let gap = if go_in_turn { duration.map_or(0.0, Time::seconds) } else { 0.0 };
            let latest = (0..stacks).rev().take(wanted);
            drops.extend(latest.map(|stack| end.map(|end| end.lap(stack.into(), gap) - present)));
        }
        drops.sort_unstable_by_key(|&left| (left.is_none(), left));
        let left = drops.into_iter().rev().nth(charges as usize - 1).flatten();
        Left {
            amount: left.map_or(0.0, Time::seconds),
            counts_events: library.effects[cooldown].counted_event.is_some(),
        }
    }
}
