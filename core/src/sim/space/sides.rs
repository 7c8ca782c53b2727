//! Who is whose enemy, and whom a search passes over (P1, P6).

use super::*;
use crate::asset::Side;
use crate::sim::index::Sides;

impl Sim<'_> {
    #[inline]
    pub(in crate::sim) fn sides(&self, owner: ActorId, side: Side) -> Sides {
        let own = self.store.actors[owner].side();
        match side {
            Side::Enemies => Sides::Except(own),
            Side::Allies => Sides::Only(own),
            Side::All => Sides::All,
        }
    }

    #[inline]
    pub(in crate::sim) fn is_on_side(&self, owner: ActorId, side: Side, actor: ActorId) -> bool {
        let other = &self.store.actors[actor];
        !other.is_gone && self.sides(owner, side).contains(other.side())
    }

    /// A weapon or a projectile never hits its owner.
    #[inline]
    pub(in crate::sim) fn is_other_on_side(&self, owner: ActorId, side: Side, actor: ActorId) -> bool {
        actor != owner && self.is_on_side(owner, side, actor)
    }

    pub fn is_defeated(&self, actor: ActorId) -> bool {
        self.store.has_defeated_tag(self.library, actor)
    }

    pub(in crate::sim) fn asks_for_defeated(&self, tags: &RequirementDef) -> bool {
        self.library.defeated.is_some_and(|defeated| tags.asks_for(&self.library.tags, defeated))
    }

    /// Of an actor that is present: whether it is defeated, and `tags` do not ask for that.
    #[inline(always)]
    pub(in crate::sim) fn is_passed_over(&self, actor: ActorId, tags: &RequirementDef) -> bool {
        !self.store.is_standing(actor) && (tags.is_empty() || !self.asks_for_defeated(tags))
    }

    /// Of an actor that is present.
    #[inline(always)]
    pub(in crate::sim) fn qualifies(&self, actor: ActorId, tags: &RequirementDef) -> bool {
        !self.is_passed_over(actor, tags) && self.passes(actor, tags)
    }

    pub fn may_target(&self, owner: ActorId, side: Side, tags: &RequirementDef, actor: ActorId) -> bool {
        self.is_on_side(owner, side, actor) && self.qualifies(actor, tags)
    }

    pub fn set_team(&mut self, actor: ActorId, team: Option<HashedName>) {
        self.stop_skipping_tests();
        self.store.set_team(self.library, actor, team);
        self.aim_all_again();
        for entry in self.store.all_areas(self.library) {
            if self.store.entries[entry].spec.source == actor {
                self.watch_all_near(entry);
            }
        }
        self.watch_areas_around(actor);
    }

    /// After a change to a tag that may decide whether it stands, or is in an area.
    pub(in crate::sim) fn review_presence(&mut self, actor: ActorId) {
        self.note_standing(actor);
        self.aim_again_at(actor);
        self.watch_areas_around(actor);
    }
}
