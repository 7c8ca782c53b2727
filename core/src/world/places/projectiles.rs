//! Projectiles (P5). Each has one timer, for its first contact or its end, which is worked out again when an actor's
//! motion changes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::geometry::{TOUCHING, first_contact};
use super::targeting::ACTORS_PER_UNIT;
use super::*;
use crate::library::code::Who;
use crate::world::arena::{InstanceKey, ProjectileKey, VariablesKey};
use crate::world::context::Handover;
use crate::world::flows::Flow;
use crate::world::state::Ended;
use crate::world::timers::Alarm;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::world) struct Projectile {
    /// Its ability's, with the launch.
    pub spec: Spec,
    pub ability: AbilityId,
    pub node: u32,
    pub flow: Flow,
    pub variables: Option<VariablesKey>,
    pub age: u64,
    pub radius: f64,
    from: Vector,
    pub velocity: Vector,
    launched: Time,
    /// Seconds in which it covers its range.
    lifetime: f64,
    /// Whom it is to touch first, and how many seconds after the launch.
    contact: Option<(f64, ActorId)>,
    due: Option<Time>,
    /// Those whose tags let it through.
    pub passed: SmallVec<[ActorId; 2]>,
    /// The nearest that it has come to the flow's target, up to a time.
    nearest: (f64, Time),
    cause: Option<EventId>,
    flight: Option<usize>,
}

impl Projectile {
    pub fn at(&self, time: Time) -> Vector {
        self.from + self.velocity * (time - self.launched).seconds().min(self.lifetime)
    }
}

impl<'a> Engine<'a> {
    fn projectile_node(&self, projectile: &Projectile) -> &'a NodeDef {
        &self.library.abilities[projectile.ability].nodes[projectile.node as usize]
    }

    pub(in crate::world) fn launch(&mut self, instance: InstanceKey, node: u32, flow: Flow, context: &Context) {
        let (definition, owner, ability) =
            (self.node(instance, node), context.spec.source, self.state.instances[instance].ability);
        let Task::Projectile { speed, range, radius, actions, .. } = &definition.task else { return };
        let (site, speed) = (speed.site, self.length(speed, context));
        let (range, radius) = (self.length(range, context), self.length(radius, context));
        if speed <= 0.0 {
            return self.fault(owner, Fault::RateNotPositive, site);
        } else if self.state.is_a_client()
            || !self.has_room(self.state.actors[owner].delayed_count, owner, definition.site)
        {
            return;
        }
        self.state.actors[owner].delayed_count += 1;
        let (velocity, from, since) = (self.turn_to(owner, flow.target) * speed, self.position(owner), self.state.now);
        let variables = context.variables.map(|own| match self.library.abilities[ability].is_per_actor {
            true => own,
            false => self.state.variables.insert(self.state.variables[own].clone()),
        });
        let projectile = Projectile {
            spec: Spec { launch: Some(self.source_at_launch(owner, flow.target, actions)), ..context.spec.clone() },
            ability,
            node,
            flow: Flow { handed: Handover { can_reply: false, ..flow.handed }, ..flow },
            variables,
            age: self.state.next_serial(),
            radius,
            from,
            velocity,
            launched: since,
            lifetime: (range / speed).min(LONGEST),
            contact: None,
            due: None,
            passed: SmallVec::new(),
            nearest: (f64::MAX, since),
            cause: self.state.cause,
            flight: self.note_flight(Flight {
                owner,
                site: definition.site,
                radius,
                from,
                velocity,
                since,
                until: None,
            }),
        };
        let key = self.state.projectiles.insert(projectile);
        self.state.in_flight.push(key);
        self.aim(key);
    }

    /// The owner's tags, and what the effects that `actions` may apply would freeze of it.
    fn source_at_launch(&self, owner: ActorId, target: ActorId, actions: &'a [ActionDef]) -> Arc<Spec> {
        let mut launch =
            Spec { source_tags: self.state.actors[owner].tags().copied().collect(), ..self.plain_spec(owner) };
        let (mut pending, mut seen): (SmallVec<[&[ActionDef]; 4]>, SmallVec<[CalculationId; 4]>) =
            ([actions].into_iter().collect(), SmallVec::new());
        while let Some(actions) = pending.pop() {
            for action in actions {
                match action.deed {
                    Deed::ApplyEffect { effect, .. } => self.take_snapshots(&mut launch, effect, Who::Source, target),
                    Deed::Calculate { calculation, .. } if !seen.contains(&calculation) => {
                        seen.push(calculation);
                        pending.push(&self.library.calculations[calculation].actions);
                    }
                    _ => {}
                }
            }
        }
        launch.into()
    }

    /// Seconds after its launch.
    fn contact_with(&self, projectile: &Projectile, actor: ActorId) -> Option<f64> {
        let Task::Projectile { side, .. } = self.projectile_node(projectile).task else { return None };
        let (owner, now, body) = (projectile.spec.source, self.state.now, &self.state.actors[actor]);
        if actor == owner || !self.is_on_side(owner, side, actor) || projectile.passed.contains(&actor) {
            return None;
        }
        let flown = (now - projectile.launched).seconds();
        body.motion.legs(now, (projectile.lifetime - flown).max(0.0)).find_map(|(start, length, centre, velocity)| {
            let offset = centre - (projectile.at(now) + projectile.velocity * start);
            let contact = first_contact(offset, velocity - projectile.velocity, projectile.radius + body.radius)?;
            (contact <= length).then_some(flown + start + contact)
        })
    }

    /// Of those that it touches at once, it takes the one it was aimed at, and then the oldest.
    fn sooner(
        &self,
        projectile: &Projectile,
        contacts: impl Iterator<Item = (f64, ActorId)>,
    ) -> Option<(f64, ActorId)> {
        let rank = |actor: ActorId| (actor != projectile.flow.target, self.state.actors[actor].serial);
        contacts.min_by(|one, other| one.0.total_cmp(&other.0).then(rank(one.1).cmp(&rank(other.1))))
    }

    fn aim(&mut self, key: ProjectileKey) {
        self.state.guards.add_work(self.state.actors.len() / ACTORS_PER_UNIT);
        let projectile = &self.state.projectiles[key];
        let contacts = self.state.actors.ids().filter_map(|actor| Some((self.contact_with(projectile, actor)?, actor)));
        self.expect_contact(key, self.sooner(projectile, contacts));
    }

    fn expect_contact(&mut self, key: ProjectileKey, contact: Option<(f64, ActorId)>) {
        let projectile = &mut self.state.projectiles[key];
        let seconds = contact.map_or(projectile.lifetime, |(seconds, _)| seconds);
        let (due, age) = ((projectile.launched + Time::from_seconds(seconds)).max(self.state.now), projectile.age);
        projectile.contact = contact;
        if projectile.due.replace(due) != Some(due) {
            self.set_timer(due, age, Alarm::Projectile(key));
        }
    }

    pub(in crate::world) fn aim_all_again(&mut self) {
        self.state.in_flight.clone().into_iter().for_each(|key| self.aim(key));
    }

    /// After a change to where an actor is going, or to whether it is there.
    pub(in crate::world) fn aim_again_at(&mut self, actor: ActorId) {
        self.state.guards.add_work(self.state.in_flight.len() / ACTORS_PER_UNIT);
        for index in 0..self.state.in_flight.len() {
            let (key, projectiles) = (self.state.in_flight[index], &self.state.projectiles);
            let projectile = &projectiles[key];
            if projectile.contact.is_some_and(|(_, victim)| victim == actor) {
                self.aim(key);
            } else if let Some(seconds) = self.contact_with(projectile, actor) {
                self.expect_contact(
                    key,
                    self.sooner(projectile, projectile.contact.into_iter().chain([(seconds, actor)])),
                );
            }
        }
    }

    /// Before an actor's motion changes.
    pub(super) fn note_near_misses(&mut self, actor: ActorId) {
        for index in 0..self.state.in_flight.len() {
            let key = self.state.in_flight[index];
            if self.state.projectiles[key].flow.target == actor {
                self.state.projectiles[key].nearest =
                    (self.nearest_so_far(&self.state.projectiles[key]), self.state.now);
            }
        }
    }

    fn nearest_so_far(&self, projectile: &Projectile) -> f64 {
        let ((nearest, since), body) = (projectile.nearest, &self.state.actors[projectile.flow.target]);
        let gaps =
            body.motion.legs(since, (self.state.now - since).seconds()).map(|(start, length, centre, velocity)| {
                let from = centre - (projectile.at(since) + projectile.velocity * start);
                let relative =
                    Capsule { from, to: from + (velocity - projectile.velocity) * length, radius: projectile.radius };
                relative.gap(Vector::ZERO, body.radius)
            });
        gaps.fold(nearest, f64::min)
    }

    pub(in crate::world) fn projectile_timer(&mut self, key: ProjectileKey) {
        let Some(projectile) = self.state.projectiles.get(key).filter(|held| held.due == Some(self.state.now)) else {
            return;
        };
        let (node, owner, victim) =
            (self.projectile_node(projectile), projectile.spec.source, projectile.contact.map(|(_, victim)| victim));
        let Task::Projectile { side, tags, actions, .. } = &node.task else { return };
        let (aim, site) = (projectile.flow.target, node.site);
        self.state.cause = projectile.cause;
        if let Some(ghost) = victim.filter(|&victim| !self.actor_passes(victim, tags)) {
            if ghost == aim {
                self.note_miss(owner, site, aim, Miss::Tags, tags);
            }
            let projectile = &mut self.state.projectiles[key];
            projectile.passed.push(ghost);
            projectile.due = None;
            return self.aim(key);
        }
        let Some(projectile) = self.drop_projectile(key, self.library.abilities[projectile.ability].is_per_actor)
        else {
            return;
        };
        if aim != owner
            && victim != Some(aim)
            && self.is_on_side(owner, *side, aim)
            && !projectile.passed.contains(&aim)
        {
            let (nearest, end) = (self.nearest_so_far(&projectile).max(TOUCHING), projectile.at(self.state.now));
            let is_ahead = first_contact(
                self.position(aim) - end,
                projectile.velocity * -1.0,
                projectile.radius + self.state.actors[aim].radius,
            );
            let miss = match (victim, is_ahead) {
                (Some(victim), Some(_)) => Miss::Blocked(victim),
                (None, Some(_)) => Miss::Short(nearest),
                (_, None) => Miss::By(nearest),
            };
            self.note_miss(owner, site, aim, miss, tags);
        }
        if let Some(target) = victim.filter(|_| self.spend(owner, site)) {
            let context = Context {
                variables: projectile.variables,
                handed: projectile.flow.handed,
                ..Context::new(&projectile.spec, target)
            };
            self.because(owner, Happening::Hit { site, target }, |this| this.run_actions(actions, context));
        }
    }

    pub(in crate::world) fn drop_projectile(
        &mut self,
        key: ProjectileKey,
        shares_variables: bool,
    ) -> Option<Projectile> {
        let (projectile, now) = (self.state.projectiles.remove(key)?, self.state.now);
        self.state.in_flight.retain(|held| *held != key);
        self.state.actors[projectile.spec.source].delayed_count -= 1;
        self.state.ended.extend(projectile.variables.filter(|_| !shares_variables).map(Ended::Variables));
        if let (Some(trace), Some(place)) = (&mut self.state.trace, projectile.flight)
            && let Some(flight) = trace.choreography.flights.get_mut(place)
        {
            flight.until = Some(now);
        }
        Some(projectile)
    }
}
