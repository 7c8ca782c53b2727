//! Giving abilities and taking them back (E10).

use smallvec::SmallVec;

use crate::asset::AbilityRemoval;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::{Age, EntryId};
use crate::sim::observe::Happening;
use crate::sim::store::{Entry, Giver, Grant, Spec};
use crate::sim::values::{Context, whole};

impl Sim<'_> {
    /// In the order they were granted.
    pub(in crate::sim) fn granted(&self, actor: ActorId, wanted: impl Fn(&Grant) -> bool) -> SmallVec<[AbilityId; 4]> {
        let mut found = SmallVec::new();
        for grant in &self.store.actors[actor].grants {
            if wanted(grant) {
                found.push(grant.ability);
            }
        }
        found
    }

    pub(in crate::sim) fn grant(&mut self, actor: ActorId, granted: &GrantDef, level: f64, entry: Option<Age>) {
        let entry = if granted.removal == AbilityRemoval::Keep { None } else { entry };
        self.give(actor, granted.ability, Giver { entry, level, input: granted.input });
    }

    pub fn give(&mut self, actor: ActorId, ability: AbilityId, giver: Giver) {
        if self.store.actors[actor].is_gone {
            return;
        } else if self.store.grant_of(actor, ability).is_some() {
            return self.store.change_grant(actor, ability, |grant| {
                match grant.givers.iter_mut().find(|held| held.entry == giver.entry) {
                    Some(held) if held.entry.is_some() => *held = giver,
                    Some(held) => (held.level, held.input) = (held.level.max(giver.level), held.input.or(giver.input)),
                    None => grant.givers.push(giver),
                }
            });
        }
        let definition = &self.library.abilities[ability];
        if definition.is_per_actor && !definition.variables.is_empty() {
            self.store.keep_variables(self.library, actor, ability);
        }
        let seen = definition.triggers.iter().map(|&trigger| self.is_spent_at_grant(actor, trigger)).collect();
        let charges = self.charges_at_level(actor, ability, giver.level);
        self.store.add_grant(self.library, actor, Grant { ability, givers: [giver].into(), charges, seen });
        self.tell(actor, Happening::Granted { ability });
    }

    /// Something that its `charges` reads has changed.
    pub(in crate::sim) fn recount_charges(&mut self, actor: ActorId, ability: AbilityId) {
        let Some((level, old)) = self.store.grant_of(actor, ability).map(|grant| (grant.level(), grant.charges)) else {
            return;
        };
        let charges = self.quietly(|this| this.charges_at_level(actor, ability, level));
        if charges != old {
            self.store.change_grant(actor, ability, |grant| grant.charges = charges);
            self.step();
        }
    }

    /// For `cooldown(…)` to go by between attempts.
    fn charges_at_level(&mut self, actor: ActorId, ability: AbilityId, level: f64) -> u32 {
        let (spec, target) =
            (Spec::of_ability(actor, level, ability), self.store.actors[actor].target.unwrap_or(actor));
        let context = Context { variables: self.variables_for_attempt(actor, ability), ..Context::new(&spec, target) };
        whole(self.dry_run(actor, |this| this.evaluate(&this.library.abilities[ability].charges, &context))).max(1)
    }

    #[inline(always)]
    pub(in crate::sim) fn grant_abilities(&mut self, entry: EntryId) {
        let Entry { effect, target, age, .. } = self.store.entries[entry];
        for (row, granted) in self.library.effects[effect].granted_abilities.iter().enumerate() {
            self.grant(target, granted, self.store.entries[entry].ability_levels[row], Some(age));
        }
    }

    #[inline]
    pub(in crate::sim) fn revoke_abilities(&mut self, entry: EntryId) {
        let Entry { effect, target, age, .. } = self.store.entries[entry];
        let mut cancelled = Vec::new();
        for &GrantDef { ability, removal, .. } in &self.library.effects[effect].granted_abilities {
            if self.take_back(target, ability, Some(age)) && removal == AbilityRemoval::CancelImmediately {
                cancelled.push(ability);
            }
        }
        if !cancelled.is_empty() {
            self.cancel_where(target, |ability| cancelled.contains(&ability));
        }
    }

    /// Says whether that was its last giver.
    pub fn take_back(&mut self, actor: ActorId, ability: AbilityId, entry: Option<Age>) -> bool {
        let Some(grant) = self.store.grant_of(actor, ability) else { return false };
        let is_last = grant.givers.iter().all(|giver| giver.entry == entry);
        if is_last {
            self.store.remove_grant(self.library, actor, ability);
            self.tell(actor, Happening::Revoked { ability });
        } else {
            self.store.change_grant(actor, ability, |grant| grant.givers.retain(|giver| giver.entry != entry));
        }
        is_last
    }
}
