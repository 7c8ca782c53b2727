//! Finding entries (G4).

use smallvec::SmallVec;

use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Chore;
use crate::sim::ids::EntryId;
use crate::sim::store::Spec;
use crate::sim::values::Context;

impl Sim<'_> {
    pub fn stacks_of(&self, actor: ActorId, effect: EffectId, from: Option<ActorId>) -> f64 {
        let stacks = self.store.entries_of(actor, effect, from).map(|entry| self.store.entries[entry].stacks);
        stacks.map(f64::from).fold(0.0, |sum, stacks| sum + stacks)
    }

    /// For a formula that looks through them.
    #[inline]
    pub(in crate::sim) fn bill_entries(&mut self, actor: ActorId, effect: EffectId) {
        // Fewer would come to no unit.
        if self.limits.is_billing() && self.store.held(actor) >= 16 {
            self.limits.bill(self.store.entries_of(actor, effect, None).count(), Chore::Glance);
        }
    }

    /// The actor's entries that a query matches, oldest first.
    pub(super) fn matching(&mut self, actor: ActorId, query: &QueryDef, asker: &Context) -> SmallVec<[EntryId; 4]> {
        let (mut found, mut offered) = (SmallVec::<[EntryId; 4]>::new(), 0);
        let mut offer = |entry| {
            offered += 1;
            if self.matches(query, asker, &self.store.entries[entry].spec) {
                found.push(entry);
            }
        };
        if let Some(effect) = query.effect {
            for entry in self.store.entries_of(actor, effect, None) {
                offer(entry);
            }
        } else {
            for entry in self.store.entries_on(actor) {
                offer(entry);
            }
        }
        self.limits.bill(offered, Chore::Evaluation);
        if found.len() > 1 {
            found.sort_by_key(|&entry| self.store.entries[entry].age);
        }
        found
    }

    /// Whether a query, asked in `asker`, matches an effect's spec.
    pub(super) fn matches(&self, query: &QueryDef, asker: &Context, spec: &Spec) -> bool {
        let Some(effect) = spec.origin.effect else { return false };
        let (table, definition) = (&self.library.tags, &self.library.effects[effect]);
        let asset_tags = || Listed(table, &definition.asset_tags[..]);
        !query.is_empty
            && query.effect.is_none_or(|wanted| wanted == effect)
            && query.from.is_none_or(|from| asker.actor(from) == spec.source)
            && query.asset_tags.passes(&asset_tags())
            && query.owning_tags.passes(&(asset_tags(), Listed(table, &definition.granted_tags[..])))
            && query.source_tags.passes(&Listed(table, spec.source_tags()))
            && query.modifies.is_none_or(|wanted| definition.modifiers.iter().any(|row| row.attribute == wanted))
    }
}
