//! Launching projectiles, singly or in fans (P5, P13).

use super::projectiles::HOMING_INTERVAL;
use super::*;
use crate::formula::tolerance::at_most;
use crate::sim::abilities::Visit;
use crate::sim::observe::{Cause, Fault, Leg};
use crate::sim::store::{Course, Flow, Projectile, Spec};
use crate::sim::values::whole;

/// Degrees from the facing. A whole turn makes a ring, whose first is along the facing.
fn angle_in_fan(place: u32, count: u32, spread: f64) -> f64 {
    if at_most(360.0, spread) {
        360.0 * f64::from(place) / f64::from(count)
    } else if count > 1 {
        spread * (f64::from(place) / f64::from(count - 1) - 0.5)
    } else {
        0.0
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(in crate::sim) fn launch(&mut self, visit: Visit, node: &ProjectileDef, context: &Context) {
        let (owner, ability, target) = (context.spec.source, self.store.runs[visit.run].ability, visit.flow.target);
        let (speed, range) = (self.length(&node.speed, context), self.length(&node.range, context));
        let radius = self.length(&node.radius, context);
        let (mut count, mut spread, mut course) = (1, 0.0, Course::default());
        if let Some(fan) = &node.fan {
            (count, spread) = (whole(self.evaluate(&fan.count, context)), self.length(&fan.spread, context));
        }
        if let Some((pierce, bounces)) = &node.further_hits {
            course.pierces_left = whole(self.evaluate(pierce, context));
            (course.bounces_left, course.range) = (whole(self.evaluate(bounces, context)), range);
        }
        if speed <= 0.0 {
            return self.fault(owner, Fault::RateNotPositive, node.speed.site);
        }
        let held = self.store.in_transit(owner) + count as usize;
        if self.is_a_client() || count == 0 || !self.has_room(held - 1, owner, visit.node.site) {
            return;
        }
        let (mut ahead, mut from) = (self.take_aim(context), self.position(owner));
        if node.starts_at_target {
            (ahead, from) = (self.offset(owner, target).direction().unwrap_or(ahead), self.position(target));
        }
        course.fan = node.fan.iter().find(|fan| !fan.overlaps).map(|_| (self.store.latest_age + 1, count));
        course.next_turn = node.is_homing.then(|| self.now() + HOMING_INTERVAL);
        course.is_left_to_game = self.store.settings.left_to_game.projectiles;
        self.limits.add_work(count as usize - 1);
        let spec = self.spec_at_launch(context.spec, target, &node.actions);
        for (place, spec) in (0..).zip(std::iter::repeat_n(spec, count as usize)) {
            let angle = angle_in_fan(place, count, spread);
            let variables = context.variables.map(|own| self.variables_in_flight(ability, own));
            let age = self.store.next_age();
            self.keep_cause(Cause::OfAge(age));
            let mut projectile = Projectile {
                age,
                spec,
                ability,
                node: visit.index,
                flow: Flow { trail: None, ..visit.flow.for_later() },
                variables,
                radius,
                from,
                velocity: if angle == 0.0 { ahead } else { ahead.turned(geometry::radians(angle)) } * speed,
                launched: self.now(),
                lifetime: (range / speed).min(LONGEST),
                contact: None,
                is_in_doubt: false,
                due: None,
                passed: node.starts_at_target.then_some(target).into_iter().collect(),
                course,
            };
            // It passes through the flow's target, and so needs another.
            if node.is_homing && node.starts_at_target {
                projectile.flow.target = self.next_victim(&projectile, from).unwrap_or(target);
            }
            self.send_off(projectile, Some(Leg::Launch));
        }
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
}
