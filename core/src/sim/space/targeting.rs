//! Whom a `Targets` node finds (P2, P8).

use smallvec::SmallVec;

use super::*;
use crate::formula::tolerance::equal;
use crate::sim::abilities::Visit;
use crate::sim::geometry::{Area, Capsule, Sector, TOUCHING};
use crate::sim::store::{Flow, Progress};

pub(crate) type Actors = SmallVec<[ActorId; 8]>;

/// Those whose numbers are equal go by their keys (K1).
fn sort_lowest_first<K: Copy + Ord>(keyed: &mut [(f64, K)]) {
    keyed.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    for tied in keyed.chunk_by_mut(|one, other| equal(one.0, other.0)) {
        tied.sort_unstable_by_key(|&(_, key)| key);
    }
}

impl Sim<'_> {
    pub(in crate::sim) fn gap(&self, shape: &Capsule, actor: ActorId) -> f64 {
        shape.gap(self.position(actor), self.store.actors[actor].radius)
    }

    /// Then in spawn order.
    #[inline(always)]
    pub(super) fn sort_nearest_first(&self, actors: &mut Actors, origin: Vector) {
        if actors.len() > 1 {
            let mut keyed: SmallVec<[_; 8]> = SmallVec::with_capacity(actors.len());
            for &actor in actors.iter() {
                keyed.push(((self.position(actor) - origin).norm(), (self.store.actors[actor].serial, actor)));
            }
            sort_lowest_first(&mut keyed);
            *actors = keyed.iter().map(|&(_, (_, actor))| actor).collect();
        }
    }

    /// `None` takes in everyone. A cone is a sector of a circle.
    #[inline(never)]
    pub(in crate::sim) fn shape(&mut self, shape: &ShapeDef, context: &Context) -> Option<(Capsule, Option<Sector>)> {
        let owner = context.spec.source;
        let circle = |centre, radius| Capsule { from: centre, to: centre, radius };
        Some(match shape {
            ShapeDef::Everyone => return None,
            ShapeDef::Circle { radius, around } => {
                (circle(self.place_of(*around, context), self.length(radius, context)), None)
            }
            ShapeDef::Cone { radius, degrees } => {
                let (radius, width) = (self.length(radius, context), geometry::radians(self.length(degrees, context)));
                self.turn_to_aim(context);
                (circle(self.position(owner), radius), Some(Sector { facing: self.store.actors[owner].facing, width }))
            }
            ShapeDef::Sweep { length, radius } => {
                let (length, radius) = (self.length(length, context), self.length(radius, context));
                let (ahead, from) = (self.take_aim(context), self.position(owner));
                (Capsule { from, to: from + ahead * length, radius }, None)
            }
        })
    }

    /// Says whether the flow now waits for the game's answer.
    #[inline(never)]
    pub(in crate::sim) fn ask_for_targets(&mut self, visit: Visit, shape: Option<(Capsule, Option<Sector>)>) -> bool {
        let (mut numbers, mut ground) = (Vec::new(), Area::everywhere());
        if let Some((Capsule { from, to, radius }, sector)) = shape {
            numbers.extend([from.0, from.1, to.0, to.1, radius]);
            numbers.extend(sector.into_iter().flat_map(|sector| [sector.facing, sector.width]));
            ground = Area::along(from, to, radius);
        }
        let is_asked = self.asks_game_at(visit, &numbers, Some(ground));
        if is_asked {
            self.note_probe(self.store.runs[visit.run].spec.source, visit.node.site, shape);
            self.add_wait(visit, Progress::Query(shape), None);
        }
        is_asked
    }

    /// In the order in which `each` takes them. With `order_by`, a trace has an event for each, which is given too.
    #[inline(never)]
    pub(in crate::sim) fn targets(
        &mut self,
        (site, node): (SiteId, &TargetsDef),
        shape: Option<(Capsule, Option<Sector>)>,
        flow: &Flow,
        context: &Context,
    ) -> (Actors, Vec<Option<EventId>>) {
        let owner = context.spec.source;
        let limit = self.count_or_all(&node.limit, context);
        let (mut found, sides) = (Actors::new(), self.sides(owner, node.side));
        match &shape {
            None => self.store.for_actors_on(sides, |actor| found.push(actor)),
            Some((shape, sector)) => {
                self.store.for_actors_near(Area::along(shape.from, shape.to, shape.radius), sides, |actor| {
                    let is_ahead = |sector: Sector| sector.excess(self.position(actor) - shape.from) == 0.0;
                    if self.gap(shape, actor) <= TOUCHING && sector.is_none_or(is_ahead) {
                        found.push(actor);
                    }
                });
            }
        }
        self.count_bodies(found.len());
        found.retain(|actor| self.qualifies(*actor, &node.tags));
        self.sort_nearest_first(&mut found, shape.map_or(self.position(owner), |(shape, _)| shape.from));
        let picks = self.pick_targets(node, &mut found, limit, flow, context);
        if let Some(shape) = shape {
            self.note_targeting((site, node), flow, context, shape, &found);
        }
        (found, picks)
    }

    /// Applies `fresh`, `where`, `order_by` and the limit to candidates that are in their order for a tie.
    #[inline]
    pub(super) fn pick_targets(
        &mut self,
        node: &TargetsDef,
        found: &mut Actors,
        limit: u32,
        flow: &Flow,
        context: &Context,
    ) -> Vec<Option<EventId>> {
        if node.is_fresh {
            let mut former: Vec<ActorId> = self.store.trails.actors(flow.trail).chain([flow.target]).collect();
            self.limits.add_work(former.len() / BODIES_PER_UNIT);
            former.sort_unstable();
            found.retain(|actor| former.binary_search(actor).is_err());
        }
        if let Some(condition) = &node.r#where {
            found.retain(|actor| self.holds(Some(condition), &context.at_target(*actor)));
        }
        let mut picks = Vec::new();
        if let Some(order) = &node.order_by {
            let ranked = self.ranked(found, order, context);
            picks = self.note_picks(&ranked, limit, order, context);
            *found = ranked.into_iter().map(|(_, actor)| actor).collect();
        }
        found.truncate(limit as usize);
        picks
    }

    /// The lowest first. Those that are equal keep their order.
    fn ranked(&mut self, candidates: &[ActorId], order: &Code, context: &Context) -> Vec<(f64, ActorId)> {
        let mut ranked = Vec::with_capacity(candidates.len());
        for (place, &candidate) in candidates.iter().enumerate() {
            ranked.push((self.evaluate(order, &context.at_target(candidate)), place));
        }
        sort_lowest_first(&mut ranked);
        ranked.into_iter().map(|(value, place)| (value, candidates[place])).collect()
    }
}
