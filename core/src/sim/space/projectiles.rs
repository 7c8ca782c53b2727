//! Projectiles in flight (P5, P13). Each has one timer, for its first contact, its next turn or its end, which is brought
//! forward when an actor's motion changes.

use super::*;
use crate::sim::clock::Time;
use crate::sim::geometry::{Area, TOUCHING, first_contact};
use crate::sim::ids::{ProjectileId, VariablesId};
use crate::sim::journal::Question;
use crate::sim::observe::{Cause, Happening, Leg, Miss};
use crate::sim::store::{Payload, Projectile, Spec};

pub(super) const HOMING_INTERVAL: Time = Time::from_microseconds(50_000);

/// Where an actor is, how large, and at most how fast.
#[derive(Clone, Copy)]
struct Bounds {
    centre: Vector,
    radius: f64,
    speed: f64,
}

impl Projectile {
    /// False only if it cannot touch that actor until after `rival`, or its end. Most of a crowd is ruled out so.
    #[inline(always)]
    fn may_touch(&self, actor: Bounds, rival: Option<(f64, ActorId)>, now: Time) -> bool {
        let flown = (now - self.launched).microseconds() as f64 * 1e-6;
        let left = (rival.map_or(self.lifetime, |(seconds, _)| seconds) - flown).max(0.0) + 2e-6;
        let (offset, way) = (actor.centre - (self.from + self.velocity * flown), self.velocity * left);
        let reach = 1.001 * (self.radius + actor.radius + actor.speed * left) + 1e-6 * way.city_blocks() + 1e-3;
        let (ahead, aside, length) = (offset.dot(way), offset.0 * way.1 - offset.1 * way.0, way.dot(way));
        let beyond = (ahead - length).max(-ahead).max(0.0);
        beyond * beyond + aside * aside <= reach * reach * length
    }

    /// Of its first contact, or of its end.
    fn landing(&self, contact: Option<(f64, ActorId)>) -> Time {
        self.launched + Time::from_seconds(contact.map_or(self.lifetime, |(seconds, _)| seconds))
    }

    /// Begins a new straight stretch, at the same speed.
    fn head_for(&mut self, from: Vector, to: Vector, now: Time, lifetime: f64) {
        if let Some(ahead) = (to - from).direction() {
            self.velocity = ahead * self.velocity.length();
        }
        (self.from, self.launched, self.lifetime) = (from, now, lifetime.clamp(0.0, LONGEST));
    }
}

impl Sim<'_> {
    /// It shares a `PerActor` ability's, and has a copy of any other's.
    pub(super) fn variables_in_flight(&mut self, ability: AbilityId, from: VariablesId) -> VariablesId {
        if self.library.abilities[ability].is_per_actor { from } else { self.store.copy_variables(from) }
    }

    /// Puts it in the air. With no `leg`, it flies on as it did.
    pub(super) fn send_off(&mut self, mut projectile: Projectile, leg: Option<Leg>) {
        if projectile.course.is_left_to_game && leg.is_some() {
            projectile.course.is_left_to_game = self.asks_game_about(&projectile);
        }
        let id = self.store.add_projectile(self.library, Projectile { contact: None, due: None, ..projectile });
        if let Some(leg) = leg {
            self.note_leg(id, leg);
            if self.store.projectiles[id].course.is_left_to_game {
                self.ask_for_projectile(id);
            }
        }
        self.aim(id);
    }

    /// Of a straight stretch that it is about to fly.
    fn asks_game_about(&mut self, projectile: &Projectile) -> bool {
        let &Projectile { age, from, velocity, radius, lifetime, course, .. } = projectile;
        let further_hits = f64::from(course.pierces_left) + f64::from(course.bounces_left);
        let numbers = &[from.0, from.1, velocity.0, velocity.1, radius, lifetime, further_hits];
        let ground = Some(Area::along(from, from + velocity * lifetime, radius));
        self.asks_game(Question { actor: projectile.spec.source, age, numbers, ground })
    }

    /// From now on the stage finds what it hits.
    pub fn take_from_game(&mut self, id: ProjectileId) {
        self.store.take_projectile_from_game(id);
        self.aim(id);
    }

    /// It hits nothing more.
    pub fn end_flight(&mut self, id: ProjectileId) {
        let projectile = self.store.take_projectile(self.library, id);
        self.tell_of_landing(&projectile);
    }

    fn tell_of_landing(&mut self, projectile: &Projectile) {
        self.note_end_of_leg(projectile.age);
        if projectile.course.is_left_to_game {
            self.tell_of_end_of_task(projectile.spec.source, projectile.age);
        }
    }

    /// The same of one that was taken out of the air, and whose variables have ended with that.
    fn send_on(&mut self, mut projectile: Projectile, leg: Option<Leg>) {
        projectile.variables = projectile.variables.map(|own| self.variables_in_flight(projectile.ability, own));
        self.send_off(projectile, leg);
    }

    #[inline(always)]
    fn bounds_of(&self, actor: ActorId) -> Bounds {
        let body = &self.store.actors[actor];
        let speed = if self.is_moving(actor) { body.motion.velocity().city_blocks() } else { 0.0 };
        Bounds { centre: self.position(actor), radius: body.radius, speed }
    }

    /// But for its `tags`, which count when it gets there. The defeated are left out, so that a heap of them costs
    /// nothing to cross.
    #[inline(always)]
    pub(super) fn can_hit(&self, projectile: &Projectile, actor: ActorId) -> bool {
        let node = projectile.definition(self.library).1;
        self.is_other_on_side(projectile.spec.source, node.side, actor)
            && !self.is_passed_over(actor, &node.tags)
            && (!node.is_homing || actor == projectile.flow.target)
            && !projectile.has_passed(actor)
    }

    /// Seconds after its launch.
    fn contact_with(&self, projectile: &Projectile, actor: ActorId) -> Option<(f64, ActorId)> {
        let (now, body) = (self.now(), &self.store.actors[actor]);
        if projectile.course.is_left_to_game || !self.can_hit(projectile, actor) {
            return None;
        }
        let flown = (now - projectile.launched).seconds();
        body.motion.legs(now, (projectile.lifetime - flown).max(0.0)).find_map(|(start, length, centre, velocity)| {
            let offset = centre - (projectile.at(now) + projectile.velocity * start);
            let contact = first_contact(offset, velocity - projectile.velocity, projectile.radius + body.radius)?;
            (contact <= length).then_some((flown + start + contact, actor))
        })
    }

    pub(in crate::sim) fn aim(&mut self, id: ProjectileId) {
        let projectile = &self.store.projectiles[id];
        let (node, mut first, mut looked_at) = (projectile.definition(self.library).1, None, 0);
        if projectile.course.is_left_to_game {
            let turn = projectile.course.next_turn.filter(|&turn| turn < projectile.landing(None));
            if let Some(turn) = self.store.set_contact(id, None, turn.unwrap_or(Time::NEVER)) {
                self.set_timer(turn);
            }
            return;
        } else if node.is_homing {
            first = self.contact_with(projectile, projectile.flow.target);
        } else {
            let end = projectile.from + projectile.velocity * projectile.lifetime;
            let path = Area::along(projectile.at(self.now()), end, projectile.radius);
            self.store.for_actors_near(path, self.sides(projectile.spec.source, node.side), |actor| {
                looked_at += 1;
                if projectile.may_touch(self.bounds_of(actor), first, self.now()) {
                    first = self.sooner(projectile, first, self.contact_with(projectile, actor));
                }
            });
        }
        self.count_bodies(looked_at);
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
        let order = |one: &(f64, ActorId), other: &(f64, ActorId)| {
            one.0.total_cmp(&other.0).then_with(|| rank(one.1).cmp(&rank(other.1)))
        };
        one.into_iter().chain(other).min_by(order)
    }

    fn expect_contact(&mut self, id: ProjectileId, contact: Option<(f64, ActorId)>) {
        let projectile = &self.store.projectiles[id];
        let due = projectile.landing(contact).min(projectile.course.next_turn.unwrap_or(Time::NEVER)).max(self.now());
        if let Some(landing) = self.store.set_contact(id, contact, due) {
            self.set_timer(landing);
        }
    }

    pub(in crate::sim) fn aim_all_again(&mut self) {
        for projectile in self.store.in_flight().collect::<Vec<_>>() {
            self.aim(projectile);
        }
    }

    /// After a change to where an actor is going, or to whether it can be hit.
    pub(in crate::sim) fn aim_again_at(&mut self, actor: ActorId) {
        if !self.store.has_projectiles() {
            return;
        }
        let (around, bounds) = (self.store.projectiles_around(actor), self.bounds_of(actor));
        self.count_bodies(around.len());
        for id in around {
            let projectile @ &Projectile { contact: old, is_in_doubt, .. } = &self.store.projectiles[id];
            let may_touch = projectile.may_touch(bounds, old, self.now());
            let (new, was_first) = (
                may_touch.then(|| self.contact_with(projectile, actor)).flatten(),
                old.is_some_and(|(_, first)| first == actor),
            );
            let is_sooner = new.is_some_and(|new| old.is_none_or(|old| new.0 < old.0));
            if is_sooner {
                self.expect_contact(id, new);
            } else if was_first {
                self.store.doubt_contact(id);
            } else if new.is_some() && !is_in_doubt {
                self.expect_contact(id, self.sooner(projectile, old, new));
            }
        }
    }

    /// Its timer has gone off.
    #[inline(never)]
    pub(in crate::sim) fn land_projectile(&mut self, id: ProjectileId) {
        self.store.clear_due(id);
        let projectile @ &Projectile { age, flow, contact, .. } = &self.store.projectiles[id];
        let ((site, node), owner) = (projectile.definition(self.library), projectile.spec.source);
        let (has_landed, is_in_doubt) = (projectile.landing(contact) <= self.now(), projectile.is_in_doubt);
        self.resume_cause(Cause::OfAge(age));
        if !has_landed {
            return self.turn_homing(id);
        } else if is_in_doubt {
            return self.aim(id);
        }
        if let Some((_, ghost)) = contact
            && !self.passes(ghost, &node.tags)
        {
            if ghost == flow.target {
                self.note_miss(owner, site, ghost, Miss::Tags, &node.tags);
            }
            self.store.pass_through(id, ghost);
            return self.aim(id);
        }
        self.note_landing(id);
        let projectile = self.store.take_projectile(self.library, id);
        match contact {
            Some((seconds, victim)) if self.spend(owner, site) => {
                let place = projectile.from + projectile.velocity * seconds;
                self.hit(projectile, victim, place);
            }
            _ => self.note_end_of_leg(age),
        }
    }

    pub(super) fn hit(&mut self, mut projectile: Projectile, victim: ActorId, place: Vector) {
        let (site, node) = projectile.definition(self.library);
        self.spare_from_fan(&projectile, victim);
        let (mut payload, variables) = (Payload { is_aimed: false, ..projectile.flow.payload }, projectile.variables);
        if node.further_hits.is_some() {
            payload.index = projectile.course.hits.into();
        }
        projectile.spec.point = place.into();
        let spec @ &Spec { source: owner, .. } = &projectile.spec;
        let context = Context { variables, payload: &payload, ..Context::new(spec, victim) };
        self.because(owner, Happening::Hit { site, target: victim }, |this| this.run_actions(&node.actions, &context));

        projectile.course.hits += 1;
        projectile.pass(victim);
        if projectile.course.bounces_left > 0
            && let Some(next) = self.next_victim(&projectile, place)
        {
            (projectile.flow.target, projectile.course.bounces_left) = (next, projectile.course.bounces_left - 1);
            projectile.course.next_turn = node.is_homing.then(|| self.now() + HOMING_INTERVAL);
            let lifetime = projectile.course.range / projectile.velocity.length();
            projectile.head_for(place, self.position(next), self.now(), lifetime);
            self.send_on(projectile, Some(Leg::Bounce));
        } else if projectile.course.pierces_left > 0 {
            projectile.course.pierces_left -= 1;
            self.send_on(projectile, None);
        } else {
            self.tell_of_landing(&projectile);
        }
    }

    /// The rest of a fan that does not overlap passes through one that has been hit.
    fn spare_from_fan(&mut self, projectile: &Projectile, victim: ActorId) {
        let Some((first, count)) = projectile.course.fan else { return };
        let rest: Vec<_> =
            self.store.in_flight_from(first).take_while(|&(age, _)| age < first + u64::from(count)).collect();
        self.limits.add_work(rest.len() / BODIES_PER_UNIT);
        for (_, other) in rest {
            self.store.pass_through(other, victim);
            if self.store.projectiles[other].contact.is_some_and(|(_, next)| next == victim) {
                self.store.doubt_contact(other);
            }
        }
    }

    /// The nearest that it could hit within its range of that place.
    pub(super) fn next_victim(&self, projectile: &Projectile, place: Vector) -> Option<ActorId> {
        let (owner, node) = (projectile.spec.source, projectile.definition(self.library).1);
        let (reach, mut candidates) = (projectile.course.range + projectile.radius, Vec::new());
        self.store.for_actors_near(Area::along(place, place, reach), self.sides(owner, node.side), |actor| {
            let distance = (self.position(actor) - place).norm();
            let is_in_range = distance <= reach + self.store.actors[actor].radius + TOUCHING;
            if is_in_range && actor != owner && !projectile.has_passed(actor) && self.qualifies(actor, &node.tags) {
                candidates.push((distance, actor));
            }
        });
        self.nearest_of(&candidates).map(|(_, nearest)| nearest)
    }

    /// Once it can no longer hit its target, it flies straight on.
    fn turn_homing(&mut self, id: ProjectileId) {
        let (mut projectile, now) = (self.store.take_projectile(self.library, id), self.now());
        let (target, can_hit) = (projectile.flow.target, self.can_hit(&projectile, projectile.flow.target));
        projectile.course.next_turn = can_hit.then(|| now + HOMING_INTERVAL);
        if can_hit {
            let left = projectile.lifetime - (now - projectile.launched).seconds();
            projectile.head_for(projectile.at(now), self.position(target), now, left);
        }
        self.send_on(projectile, can_hit.then_some(Leg::Turn));
    }
}
