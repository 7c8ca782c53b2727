//! Projectiles (P5). Each has one timer, for its first contact or its end, which is worked out again when an actor's
//! motion changes.

use super::*;
use crate::library::code::Who;
use crate::sim::abilities::Visit;
use crate::sim::clock::Time;
use crate::sim::geometry::{Area, first_contact};
use crate::sim::ids::ProjectileId;
use crate::sim::observe::{Cause, Fault, Happening, Miss};
use crate::sim::store::{Projectile, Spec};

impl Sim<'_> {
    #[inline(never)]
    pub(in crate::sim) fn launch(&mut self, visit: Visit, context: &Context) {
        let (owner, ability) = (context.spec.source, self.store.runs[visit.run].ability);
        let Task::Projectile { speed, range, radius, actions, .. } = &visit.node.task else { return };
        let (site, speed) = (speed.site, self.length(speed, context));
        let (range, radius) = (self.length(range, context), self.length(radius, context));
        if speed <= 0.0 {
            return self.fault(owner, Fault::RateNotPositive, site);
        } else if self.is_a_client() || !self.has_room(self.store.in_transit(owner), owner, visit.node.site) {
            return;
        }
        let velocity = self.aim_at(owner, visit.flow.target) * speed;
        let variables = context.variables.map(|own| match self.library.abilities[ability].is_per_actor {
            true => own,
            false => self.store.copy_variables(own),
        });
        let age = self.store.next_age();
        let projectile = self.store.add_projectile(Projectile {
            age,
            spec: self.spec_at_launch(context.spec, visit.flow.target, actions),
            ability,
            node: visit.index,
            flow: visit.flow.for_later(),
            variables,
            radius,
            from: self.position(owner),
            velocity,
            launched: self.now(),
            lifetime: (range / speed).min(LONGEST),
            contact: None,
            due: None,
            passed: Default::default(),
        });
        self.keep_cause(Cause::OfAge(age));
        self.note_launch(projectile);
        self.aim(projectile);
    }

    /// With the owner's tags, and what the effects that `actions` may apply would freeze of it.
    fn spec_at_launch(&self, of_ability: &Spec, target: ActorId, actions: &[ActionDef]) -> Spec {
        let mut spec = of_ability.clone();
        spec.frozen_mut().source_tags = self.source_tags_of(of_ability.source);
        let (mut next, mut pending, mut seen) = (Some(actions), Vec::new(), Vec::new());
        while let Some(actions) = next {
            for action in actions {
                match action.operation {
                    Operation::ApplyEffect(ApplicationDef { effect, .. }) => {
                        self.take_snapshots(&mut spec, effect, Who::SOURCE, target);
                    }
                    Operation::Calculate(CallDef { calculation, .. }) if !seen.contains(&calculation) => {
                        seen.push(calculation);
                        pending.push(&self.library.calculations[calculation].actions[..]);
                    }
                    _ => {}
                }
            }
            next = pending.pop();
        }
        spec
    }

    /// Seconds after its launch.
    fn contact_with(&self, projectile: &Projectile, actor: ActorId) -> Option<(f64, ActorId)> {
        let Task::Projectile { side, .. } = projectile.definition(self.library).task else { return None };
        let (owner, now, body) = (projectile.spec.source, self.now(), &self.store.actors[actor]);
        if !self.is_other_on_side(owner, side, actor) || projectile.passed.contains(&actor) {
            return None;
        }
        let flown = (now - projectile.launched).seconds();
        body.motion.legs(now, (projectile.lifetime - flown).max(0.0)).find_map(|(start, length, centre, velocity)| {
            let offset = centre - (projectile.at(now) + projectile.velocity * start);
            let contact = first_contact(offset, velocity - projectile.velocity, projectile.radius + body.radius)?;
            (contact <= length).then_some((flown + start + contact, actor))
        })
    }

    fn aim(&mut self, id: ProjectileId) {
        let projectile = &self.store.projectiles[id];
        let end = projectile.from + projectile.velocity * projectile.lifetime;
        let mut first = None;
        self.store.for_actors_near(Area::along(projectile.at(self.now()), end, projectile.radius), |actor| {
            first = self.sooner(projectile, first, self.contact_with(projectile, actor));
        });
        self.expect_contact(id, first);
    }

    /// Of two that it touches at once, it takes the one it was aimed at, and then the oldest.
    fn sooner(
        &self,
        projectile: &Projectile,
        one: Option<(f64, ActorId)>,
        other: Option<(f64, ActorId)>,
    ) -> Option<(f64, ActorId)> {
        let rank = |actor: ActorId| (actor != projectile.flow.target, self.store.actors[actor].serial);
        one.into_iter()
            .chain(other)
            .min_by(|one, other| one.0.total_cmp(&other.0).then(rank(one.1).cmp(&rank(other.1))))
    }

    fn expect_contact(&mut self, id: ProjectileId, contact: Option<(f64, ActorId)>) {
        let Projectile { launched, lifetime, .. } = self.store.projectiles[id];
        let due = (launched + Time::from_seconds(contact.map_or(lifetime, |(seconds, _)| seconds))).max(self.now());
        if let Some(landing) = self.store.set_contact(id, contact, due) {
            self.set_timer(landing);
        }
    }

    pub(in crate::sim) fn aim_all_again(&mut self) {
        for projectile in self.store.in_flight().collect::<Vec<_>>() {
            self.aim(projectile);
        }
    }

    /// After a change to where an actor is going, or to whether it is there.
    pub(in crate::sim) fn aim_again_at(&mut self, actor: ActorId) {
        let around = self.store.projectiles_around(actor);
        self.limits.add_work(around.len() / BODIES_PER_UNIT);
        for id in around {
            let projectile = &self.store.projectiles[id];
            if projectile.contact.is_some_and(|(_, victim)| victim == actor) {
                self.aim(id);
            } else if let Some(contact) = self.contact_with(projectile, actor) {
                self.expect_contact(id, self.sooner(projectile, projectile.contact, Some(contact)));
            }
        }
    }

    #[inline(never)]
    pub(in crate::sim) fn land_projectile(&mut self, id: ProjectileId) {
        let projectile @ &Projectile { age, flow, contact, .. } = &self.store.projectiles[id];
        let (node, owner) = (projectile.definition(self.library), projectile.spec.source);
        let Task::Projectile { tags, actions, .. } = &node.task else { return };
        let victim = contact.map(|(_, victim)| victim);
        self.resume_cause(Cause::OfAge(age));
        if let Some(ghost) = victim
            && !self.passes(ghost, tags)
        {
            if ghost == flow.target {
                self.note_miss(owner, node.site, ghost, Miss::Tags, tags);
            }
            self.store.pass_through(id, ghost);
            return self.aim(id);
        }
        self.note_landing(id);
        let Projectile { spec, variables, .. } = self.store.take_projectile(self.library, id);
        if let Some(target) = victim
            && self.spend(owner, node.site)
        {
            let context = Context { variables, payload: &flow.payload, ..Context::new(&spec, target) };
            self.because(owner, Happening::Hit { site: node.site, target }, |this| this.run_actions(actions, &context));
        }
    }
}
