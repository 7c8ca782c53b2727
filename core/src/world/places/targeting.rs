//! Who is in a shape (P2).

use smallvec::SmallVec;

use super::geometry::TOUCHING;
use super::*;
use crate::asset::Side;

/// Looking through this many actors is one unit of work.
pub(super) const ACTORS_PER_UNIT: usize = 32;

impl Engine<'_> {
    pub(super) fn is_on_side(&self, owner: ActorId, side: Side, actor: ActorId) -> bool {
        let actors = &self.state.actors;
        let is_ally = actor == owner || (actors[owner].team.is_some() && actors[actor].team == actors[owner].team);
        !actors[actor].is_gone && (side == Side::All || is_ally == (side == Side::Allies))
    }

    pub(in crate::world) fn may_target(&self, owner: ActorId, side: Side, tags: &Test, actor: ActorId) -> bool {
        self.is_on_side(owner, side, actor) && self.actor_passes(actor, tags)
    }

    pub(super) fn gap(&self, shape: &Capsule, actor: ActorId) -> f64 {
        shape.gap(self.position(actor), self.state.actors[actor].radius)
    }

    /// Those that are `wanted` and touch `shape`, nearest `origin` first, then in spawn order.
    pub(super) fn touching(
        &mut self,
        origin: Vector,
        shape: Option<&Capsule>,
        wanted: impl Fn(&Self, ActorId) -> bool,
    ) -> SmallVec<[ActorId; 8]> {
        self.state.guards.add_work(self.state.actors.len() / ACTORS_PER_UNIT);
        let (actors, touches) =
            (&self.state.actors, |actor| shape.is_none_or(|shape| self.gap(shape, actor) <= TOUCHING));
        let mut found: SmallVec<[ActorId; 8]> =
            actors.ids().filter(|&actor| wanted(self, actor) && touches(actor)).collect();
        let distance = |actor| (self.position(actor) - origin).length();
        found.sort_by(|&one, &other| {
            distance(one).total_cmp(&distance(other)).then(actors[one].serial.cmp(&actors[other].serial))
        });
        found
    }

    /// `None` takes in everyone.
    pub(in crate::world) fn shape(&mut self, shape: &ShapeDef, context: &Context) -> Option<Capsule> {
        let owner = context.spec.source;
        Some(match shape {
            ShapeDef::Everyone => return None,
            ShapeDef::Circle { radius, around } => {
                let centre = self.position(context.actor(*around));
                Capsule { from: centre, to: centre, radius: self.length(radius, context) }
            }
            ShapeDef::Sweep { length, radius } => {
                let (length, radius) = (self.length(length, context), self.length(radius, context));
                let (ahead, from) = (self.turn_to(owner, context.target), self.position(owner));
                Capsule { from, to: from + ahead * length, radius }
            }
        })
    }

    pub(in crate::world) fn targets(&mut self, node: &NodeDef, context: &Context) -> SmallVec<[ActorId; 8]> {
        let Task::Targets { shape, side, tags, limit } = &node.task else { return SmallVec::new() };
        let (owner, shape, limit) =
            (context.spec.source, self.shape(shape, context), self.count_or_all(limit, context));
        let origin = shape.map_or(self.position(owner), |shape| shape.from);
        let mut found = self.touching(origin, shape.as_ref(), |this, actor| this.may_target(owner, *side, tags, actor));
        found.truncate(limit as usize);
        let Some(shape) = shape.filter(|_| self.state.trace.is_some()) else { return found };

        self.note_probe(owner, node.site, shape, false);
        // The one it was meant for, or else the nearest if it found nobody.
        let may_miss = |actor: &ActorId| *actor != owner && self.is_on_side(owner, *side, *actor);
        let nearest = || {
            self.state
                .actors
                .ids()
                .filter(may_miss)
                .min_by(|&one, &other| self.gap(&shape, one).total_cmp(&self.gap(&shape, other)))
        };
        let meant = Some(context.target).filter(may_miss).or_else(|| found.is_empty().then(nearest).flatten());
        if let Some(missed) = meant.filter(|meant| !found.contains(meant)) {
            let miss = match self.gap(&shape, missed) {
                gap if gap > TOUCHING => Miss::By(gap),
                _ if self.actor_passes(missed, tags) => Miss::Limit,
                _ => Miss::Tags,
            };
            self.note_miss(owner, node.site, missed, miss, tags);
        }
        found
    }
}
