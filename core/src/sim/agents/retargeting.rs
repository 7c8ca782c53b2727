//! Choosing a target (P9).

use crate::asset::Side;
use crate::formula::tolerance::equal;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::geometry::Area;
use crate::sim::observe::Happening;
use crate::sim::values::Context;

/// Among more candidates than this, a search for the nearest begins close by.
const FEW: u32 = 64;
/// How often it looks four times as far before it looks everywhere.
const WIDENINGS: u32 = 4;

impl Sim<'_> {
    #[inline]
    pub fn wants_target(&self, actor: ActorId, retarget: &RetargetDef) -> bool {
        let qualifies = |target| target != actor && self.may_target(actor, retarget.side, &retarget.tags, target);
        retarget.is_always || !self.store.actors[actor].target.is_some_and(qualifies)
    }

    /// Whether the rule has to wait, since the actor would turn on itself what it means for an enemy.
    #[inline]
    pub(super) fn lacks_enemy_for(&self, actor: ActorId, retarget: &RetargetDef, rule: &RuleDef) -> bool {
        self.store.actors[actor].target.is_none()
            && retarget.side == Side::Enemies
            && self.library.abilities[rule.ability].range.is_some()
    }

    /// With no candidate it keeps what it has.
    pub fn choose_target(&mut self, actor: ActorId, retarget: &RetargetDef) {
        let headcount = self.store.headcount(self.sides(actor, retarget.side));
        if headcount.standing == 0 && !self.asks_for_defeated(&retarget.tags) {
            return;
        }
        let spec = self.plain_spec(actor);
        let (mut among, mut chosen) = (0, None);
        if retarget.order_by.is_none() && headcount.present > FEW {
            chosen = self.nearest_close_by(actor, retarget);
        }
        if chosen.is_none() {
            let mut candidates = self.candidates(actor, retarget, None);
            among = candidates.len() as u32;
            chosen = self.first_in_order(&mut candidates, retarget, &Context::new(&spec, actor));
        }
        if let Some((value, target)) = chosen
            && self.store.set_target(actor, Some(target))
        {
            let (site, inputs) = match &retarget.order_by {
                Some(order) => (order.site, self.note_inputs_of(order, &Context::new(&spec, target))),
                None => (retarget.site, 0..0),
            };
            self.tell(actor, Happening::Retargeted { target, among, value, site, inputs });
        }
    }

    /// Each with its distance. With no `reach`, they are in an order that the facts decide.
    fn candidates(&mut self, actor: ActorId, retarget: &RetargetDef, reach: Option<f64>) -> Vec<(f64, ActorId)> {
        let (place, sides) = (self.position(actor), self.sides(actor, retarget.side));
        let (mut found, mut looked_at) = (Vec::new(), 0);
        let look_at = |other| {
            looked_at += 1;
            if other != actor && self.qualifies(other, &retarget.tags) {
                found.push(((self.position(other) - place).norm(), other));
            }
        };
        match reach {
            Some(reach) => self.store.for_actors_near(Area::along(place, place, reach), sides, look_at),
            None => self.store.for_actors_on(sides, look_at),
        }
        self.count_bodies(looked_at);
        found
    }

    fn nearest_close_by(&mut self, actor: ActorId, retarget: &RetargetDef) -> Option<(f64, ActorId)> {
        let mut reach = (4.0 * self.store.actors[actor].radius).max(1.0);
        for _ in 0..WIDENINGS {
            // A little further, for those that tie with the nearest.
            let found = self.candidates(actor, retarget, Some(1.001 * reach));
            if let nearest @ Some((distance, _)) = self.nearest_of(&found)
                && distance <= reach
            {
                return nearest;
            }
            reach *= 4.0;
        }
        None
    }

    /// With the value that put it first.
    fn first_in_order(
        &mut self,
        candidates: &mut Vec<(f64, ActorId)>,
        retarget: &RetargetDef,
        context: &Context,
    ) -> Option<(f64, ActorId)> {
        let Some(order) = &retarget.order_by else { return self.nearest_of(candidates) };
        let values: Vec<f64> =
            candidates.iter().map(|&(_, other)| self.evaluate(order, &context.at_target(other))).collect();
        let (lowest, mut values) = (values.iter().copied().reduce(f64::min)?, values.into_iter());
        candidates.retain(|_| values.next().is_some_and(|value| equal(value, lowest)));
        self.nearest_of(candidates).map(|(_, nearest)| (lowest, nearest))
    }

    /// Of actors with their distances. Those that are equal go in spawn order (K1, P2).
    pub(in crate::sim) fn nearest_of(&self, candidates: &[(f64, ActorId)]) -> Option<(f64, ActorId)> {
        let least = candidates.iter().map(|&(distance, _)| distance).reduce(f64::min)?;
        let tied = candidates.iter().copied().filter(|&(distance, _)| equal(distance, least));
        tied.min_by_key(|&(_, actor)| self.store.actors[actor].serial)
    }

    /// The game is not told what it has done itself, but a replay's trace is.
    pub fn set_target_for_game(&mut self, actor: ActorId, target: Option<ActorId>) {
        if self.store.set_target(actor, target)
            && self.is_traced()
            && let Some(target) = target
        {
            self.tell(actor, Happening::TargetSet { target });
        }
    }

    /// The action.
    pub(in crate::sim) fn set_target(&mut self, actor: ActorId, target: ActorId) {
        if !self.store.actors[actor].is_gone && self.store.set_target(actor, Some(target)) {
            self.tell(actor, Happening::TargetSet { target });
        }
    }
}
