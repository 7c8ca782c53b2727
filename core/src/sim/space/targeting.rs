//! Who is in a shape (P2).

use smallvec::SmallVec;

use super::*;
use crate::asset::Side;
use crate::sim::geometry::{Area, Capsule, TOUCHING};

pub(super) type Actors = SmallVec<[ActorId; 8]>;

impl Sim<'_> {
    #[inline]
    pub(in crate::sim) fn is_on_side(&self, owner: ActorId, side: Side, actor: ActorId) -> bool {
        let (team, other) = (&self.store.actors[owner].team, &self.store.actors[actor]);
        let is_ally = actor == owner || (team.is_some() && other.team == *team);
        !other.is_gone && (side == Side::All || is_ally == (side == Side::Allies))
    }

    /// A weapon or a projectile never hits its owner.
    #[inline]
    pub(in crate::sim) fn is_other_on_side(&self, owner: ActorId, side: Side, actor: ActorId) -> bool {
        actor != owner && self.is_on_side(owner, side, actor)
    }

    pub fn may_target(&self, owner: ActorId, side: Side, tags: &RequirementDef, actor: ActorId) -> bool {
        self.is_on_side(owner, side, actor) && self.passes(actor, tags)
    }

    pub(in crate::sim) fn gap(&self, shape: &Capsule, actor: ActorId) -> f64 {
        shape.gap(self.position(actor), self.store.actors[actor].radius)
    }

    /// Then in spawn order.
    #[inline(always)]
    pub(super) fn sort_nearest_first(&self, actors: &mut Actors, origin: Vector) {
        if actors.len() > 1 {
            // The bits of numbers that are not negative are in the numbers' order.
            let distance = |actor| (self.position(actor) - origin).length().to_bits();
            actors.sort_by_cached_key(|&actor| (distance(actor), self.store.actors[actor].serial));
        }
    }

    /// `None` takes in everyone.
    fn shape(&mut self, shape: &ShapeDef, context: &Context) -> Option<Capsule> {
        let owner = context.spec.source;
        Some(match shape {
            ShapeDef::Everyone => return None,
            ShapeDef::Circle { radius, around } => {
                let centre = self.position(context.actor(*around));
                Capsule { from: centre, to: centre, radius: self.length(radius, context) }
            }
            ShapeDef::Sweep { length, radius } => {
                let (length, radius) = (self.length(length, context), self.length(radius, context));
                let (ahead, from) = (self.aim_at(owner, context.target()), self.position(owner));
                Capsule { from, to: from + ahead * length, radius }
            }
        })
    }

    #[inline(never)]
    pub(in crate::sim) fn targets(&mut self, node: &NodeDef, context: &Context) -> Actors {
        let Task::Targets { shape, side, tags, limit } = &node.task else { return Actors::new() };
        let (owner, shape, limit) =
            (context.spec.source, self.shape(shape, context), self.count_or_all(limit, context));
        let mut found = Actors::new();
        match &shape {
            None => found.extend(self.store.actors.ids()),
            Some(shape) => self.store.for_actors_near(Area::along(shape.from, shape.to, shape.radius), |actor| {
                if self.gap(shape, actor) <= TOUCHING {
                    found.push(actor);
                }
            }),
        }
        self.limits.add_work(found.len() / BODIES_PER_UNIT);
        found.retain(|actor| self.may_target(owner, *side, tags, *actor));
        self.sort_nearest_first(&mut found, shape.map_or(self.position(owner), |shape| shape.from));
        found.truncate(limit as usize);
        if let Some(shape) = shape {
            self.note_targeting(node, context, shape, &found);
        }
        found
    }
}
