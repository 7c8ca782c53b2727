//! Works out for a trace why an attack missed. No rule depends on any of it.

use super::{Happening, Probe};
use crate::formula::Reason;
use crate::formula::tolerance::is_zero;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::geometry::{Capsule, Sector, TOUCHING, Vector, degrees, first_contact};
use crate::sim::ids::{ProjectileId, WaitId};
use crate::sim::store::{Flow, Projectile, Wait};
use crate::sim::values::Context;

/// Why an actor was not hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// This far from the shape at the nearest.
    By(f64),
    /// The swing went through it between two tests, the nearer of which was this far off.
    BetweenTests(f64),
    /// The projectile fell this far short.
    Short(f64),
    Tags,
    /// So many degrees outside a cone.
    Aside(f64),
    Defeated,
    /// The node's `where` was false.
    Where,
    /// It is or has been the flow's target, and the node is `fresh`.
    NotFresh,
    /// Actors that go before it took up the limit.
    Limit,
    /// The projectile hit another first.
    Blocked(ActorId),
}

impl Sim<'_> {
    /// `tags` are those of the node at `site`.
    pub(in crate::sim) fn note_miss(
        &mut self,
        owner: ActorId,
        site: SiteId,
        target: ActorId,
        miss: Miss,
        tags: &RequirementDef,
    ) {
        if miss == Miss::Tags {
            self.note_check(Some(Reason::TargetTags), |this| {
                (this.field(site, "tags"), this.deciding_tags(target, tags, None))
            });
        }
        self.tell(owner, Happening::Missed { site, target, miss });
    }

    pub(in crate::sim) fn note_probe(
        &mut self,
        owner: ActorId,
        site: SiteId,
        shape: Option<(Capsule, Option<Sector>)>,
    ) {
        if let (time, Some((shape, sector)), Some(kept)) = (self.now(), shape, self.spatial()) {
            kept.probes.push(Probe { time, owner, site, shape, is_swung: false, sector });
        }
    }

    /// Of a `Targets` node that has found these.
    pub(in crate::sim) fn note_targeting(
        &mut self,
        (site, node): (SiteId, &TargetsDef),
        flow: &Flow,
        context: &Context,
        (shape, sector): (Capsule, Option<Sector>),
        found: &[ActorId],
    ) {
        if !self.is_traced() {
            return;
        }
        let owner = context.spec.source;
        self.note_probe(owner, site, Some((shape, sector)));
        // The one it was meant for, or else the nearest if it found nobody. A node that makes its own choice, or was
        // given a point, was not meant for the flow's target.
        let may_miss = |actor: ActorId| self.is_other_on_side(owner, node.side, actor);
        let is_choosy = node.is_fresh
            || (node.r#where.is_some() && node.limit.is_some())
            || node.order_by.is_some()
            || flow.payload.is_aimed;
        let mut meant = (!is_choosy && may_miss(flow.target)).then_some(flow.target);
        if meant.is_none() && found.is_empty() {
            let mut gaps = Vec::new();
            self.store.for_actors_on(self.sides(owner, node.side), |actor| {
                if actor != owner && !self.is_passed_over(actor, &node.tags) && !(node.is_fresh && actor == flow.target)
                {
                    gaps.push((self.gap(&shape, actor), actor));
                }
            });
            if let Some(condition) = &node.r#where {
                gaps.retain(|&(_, actor)| !is_zero(self.look_at(condition, &context.at_target(actor))));
            }
            meant = self.nearest_of(&gaps).map(|(_, nearest)| nearest);
        }
        let Some(missed) = meant.filter(|meant| !found.contains(meant)) else { return };
        let aside = sector.map_or(0.0, |sector| sector.excess(self.position(missed) - shape.from));
        let miss = match self.gap(&shape, missed) {
            gap if gap > TOUCHING => Miss::By(gap),
            _ if aside > 0.0 => Miss::Aside(degrees(aside)),
            _ if self.is_passed_over(missed, &node.tags) => Miss::Defeated,
            _ if !self.passes(missed, &node.tags) => Miss::Tags,
            _ if node.is_fresh && self.store.trails.actors(flow.trail).any(|former| former == missed) => Miss::NotFresh,
            _ if node.r#where.as_ref().is_some_and(|code| is_zero(self.look_at(code, &context.at_target(missed)))) => {
                Miss::Where
            }
            _ => Miss::Limit,
        };
        self.note_miss(owner, site, missed, miss, &node.tags);
    }
}

/// Swings.
impl Sim<'_> {
    /// Records the tests that a swing skipped before `until`. Nobody's motion has changed since the last that it made.
    #[inline]
    pub(in crate::sim) fn note_skipped_tests(&mut self, wait: WaitId, until: u64) {
        if !self.is_traced() {
            return;
        }
        for test in self.store.waits[wait].swing().tests..until {
            if self.store.waits[wait].swing().is_last(test) || self.spatial().is_none() {
                break;
            }
            self.keep_test(wait, test);
        }
    }

    #[inline]
    pub(in crate::sim) fn note_test(&mut self, wait: WaitId, test: u64) {
        if self.is_traced() {
            self.keep_test(wait, test);
        }
    }

    fn keep_test(&mut self, wait: WaitId, test: u64) {
        let held @ &Wait { owner, age, flow, started, .. } = &self.store.waits[wait];
        let (swing, site, target) = (held.swing(), held.definition(self.library).site, &self.store.actors[flow.target]);
        let time = started + swing.time_of(test);
        let shape = swing.blade(self.store.actors[owner].motion.at(time), swing.angle_of(test));
        let gap = shape.gap(target.motion.at(time), target.radius);
        self.record(|recorder| {
            let (nearest, _) = recorder.nearest.entry(age).or_insert((gap, time));
            *nearest = nearest.min(gap);
        });
        if let Some(kept) = self.spatial() {
            kept.probes.push(Probe { time, owner, site, shape, is_swung: true, sector: None });
        }
    }

    /// After its last test.
    #[inline]
    pub(in crate::sim) fn note_end_of_swing(&mut self, wait: WaitId) {
        let age = self.store.waits[wait].age;
        let Some((nearest, _)) = self.record(|recorder| recorder.nearest.remove(&age)) else { return };
        let held @ &Wait { owner, flow, .. } = &self.store.waits[wait];
        let (swing, node, target) = (held.swing(), held.definition(self.library), flow.target);
        let Task::WeaponTrace { side, ref tags, .. } = node.task else { return };
        if !self.is_other_on_side(owner, side, target) || swing.hit.contains(&target) {
            return;
        }
        // Whether the blade would have touched it somewhere on its way, had it been tested without end.
        let hilt = self.position(owner);
        let bearing = (self.position(target) - hilt).angle();
        let turn = ((bearing - swing.start) * swing.arc.signum()).rem_euclid(std::f64::consts::TAU);
        let passes_through = turn <= swing.arc.abs() && self.gap(&swing.blade(hilt, bearing), target) <= TOUCHING;
        let miss = match nearest {
            gap if gap <= TOUCHING && self.is_passed_over(target, tags) => Miss::Defeated,
            gap if gap <= TOUCHING => Miss::Tags,
            gap if passes_through && !self.is_moving(target) => Miss::BetweenTests(gap),
            gap => Miss::By(gap),
        };
        self.note_miss(owner, node.site, target, miss, tags);
    }
}

/// Projectiles.
impl Sim<'_> {
    /// Before an actor's motion changes.
    pub(in crate::sim) fn note_near_misses(&mut self, actor: ActorId) {
        let Some(mut ages) = self.record(|recorder| recorder.aimed_at.remove(&actor)) else { return };
        ages.retain(|&age| {
            let Some(projectile) = self.store.projectile_of_age(age) else { return false };
            let so_far = (self.nearest_so_far(&self.store.projectiles[projectile]), self.now());
            self.record(|recorder| recorder.nearest.insert(age, so_far));
            true
        });
        self.record(|recorder| recorder.aimed_at.insert(actor, ages));
    }

    /// To its flow's target.
    fn nearest_so_far(&self, projectile: &Projectile) -> f64 {
        let known = self.recorder().and_then(|recorder| recorder.nearest.get(&projectile.age).copied());
        let (nearest, since) = known.unwrap_or((f64::MAX, projectile.launched));
        let body = &self.store.actors[projectile.flow.target];
        let gaps = body.motion.legs(since, (self.now() - since).seconds()).map(|(start, length, centre, velocity)| {
            let from = centre - (projectile.at(since) + projectile.velocity * start);
            let relative =
                Capsule { from, to: from + (velocity - projectile.velocity) * length, radius: projectile.radius };
            relative.gap(Vector::ZERO, body.radius)
        });
        gaps.fold(nearest, f64::min)
    }

    /// Of one that has hit, or covered its range.
    pub(in crate::sim) fn note_landing(&mut self, projectile: ProjectileId) {
        let (projectile, now) = (&self.store.projectiles[projectile], self.now());
        let (site, node @ &ProjectileDef { side, ref tags, .. }) = projectile.definition(self.library);
        if !self.is_traced() || node.fan.is_some() || projectile.course.hits > 0 || projectile.flow.payload.is_aimed {
            return;
        }
        let (owner, aim) = (projectile.spec.source, projectile.flow.target);
        let victim = projectile.contact.map(|(_, victim)| victim);
        if victim != Some(aim) && self.is_other_on_side(owner, side, aim) && !projectile.has_passed(aim) {
            let nearest = self.nearest_so_far(projectile).max(TOUCHING);
            let reach = projectile.radius + self.store.actors[aim].radius;
            let is_ahead =
                first_contact(self.position(aim) - projectile.at(now), projectile.velocity * -1.0, reach).is_some();
            let miss = match victim {
                _ if self.is_passed_over(aim, tags) => Miss::Defeated,
                _ if !is_ahead => Miss::By(nearest),
                Some(victim) => Miss::Blocked(victim),
                None => Miss::Short(nearest),
            };
            self.note_miss(owner, site, aim, miss, tags);
        }
    }
}
