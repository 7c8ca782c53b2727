//! Works out for a trace why an attack missed. No rule depends on any of it.

use super::{Happening, Probe};
use crate::formula::Reason;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::geometry::{Capsule, TOUCHING, Vector, first_contact};
use crate::sim::ids::{ProjectileId, WaitId};
use crate::sim::store::{Projectile, Wait};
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
    /// Nearer actors took up the limit.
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

    /// Of a `Targets` node that has found these.
    pub(in crate::sim) fn note_targeting(
        &mut self,
        node: &NodeDef,
        context: &Context,
        shape: Capsule,
        found: &[ActorId],
    ) {
        let (&Task::Targets { side, ref tags, .. }, true) = (&node.task, self.is_traced()) else { return };
        let (time, owner) = (self.now(), context.spec.source);
        if let Some(kept) = self.spatial() {
            kept.probes.push(Probe { time, owner, site: node.site, shape, is_swung: false });
        }
        // The one it was meant for, or else the nearest if it found nobody.
        let may_miss = |&actor: &ActorId| self.is_other_on_side(owner, side, actor);
        let mut meant = Some(context.target()).filter(may_miss);
        if meant.is_none() && found.is_empty() {
            let gap = |actor| self.gap(&shape, actor);
            meant = self.store.actors.ids().filter(may_miss).min_by(|&one, &other| gap(one).total_cmp(&gap(other)));
        }
        if let Some(missed) = meant.filter(|meant| !found.contains(meant)) {
            let miss = match self.gap(&shape, missed) {
                gap if gap > TOUCHING => Miss::By(gap),
                _ if self.passes(missed, tags) => Miss::Limit,
                _ => Miss::Tags,
            };
            self.note_miss(owner, node.site, missed, miss, tags);
        }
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
            kept.probes.push(Probe { time, owner, site, shape, is_swung: true });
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
        let mut ages = self.record(|recorder| recorder.aimed_at.remove(&actor)).unwrap_or_default();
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
        let node = projectile.definition(self.library);
        let (&Task::Projectile { side, ref tags, .. }, true) = (&node.task, self.is_traced()) else { return };
        let (age, owner, aim) = (projectile.age, projectile.spec.source, projectile.flow.target);
        let victim = projectile.contact.map(|(_, victim)| victim);
        if victim != Some(aim) && self.is_other_on_side(owner, side, aim) && !projectile.passed.contains(&aim) {
            let nearest = self.nearest_so_far(projectile).max(TOUCHING);
            let reach = projectile.radius + self.store.actors[aim].radius;
            let is_ahead =
                first_contact(self.position(aim) - projectile.at(now), projectile.velocity * -1.0, reach).is_some();
            let miss = match victim {
                _ if !is_ahead => Miss::By(nearest),
                Some(victim) => Miss::Blocked(victim),
                None => Miss::Short(nearest),
            };
            self.note_miss(owner, node.site, aim, miss, tags);
        }
        self.record(|recorder| {
            recorder.nearest.remove(&age);
            if let Some(place) = recorder.flights.remove(&age) {
                recorder.trace.spatial.flights[place].until = Some(now);
            }
        });
    }
}
