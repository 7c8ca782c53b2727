//! Lets actors use their abilities by priority (R4).

use super::*;
use crate::formula::{Reason, Reasons};
use crate::sim::observe::Happening;
use crate::sim::store::{Aim, Payload};
use crate::sim::values::Context;

/// What came of trying a rule.
enum Outcome {
    Activated,
    /// It will fail again until what this check reads changes.
    Failed(RuleCheck),
    /// Only its cost stood in the way.
    Starved,
    /// Another try may come out otherwise.
    Passed,
}

impl Outcome {
    fn failed_check(&self) -> Option<RuleCheck> {
        match *self {
            Self::Failed(check) => Some(check),
            Self::Starved => Some(RuleCheck::Any),
            Self::Activated | Self::Passed => None,
        }
    }
}

impl Agents<'_> {
    /// Says whether one activated.
    #[inline(always)]
    pub(super) fn try_rules(&mut self, sim: &mut Sim, index: usize) -> bool {
        let Agent { actor, rules, retarget, first_sleeper, ref restless, ref mut used, ref mut used_at, .. } =
            self.agents[index];
        for (group, grouped) in rules.chunks(RULES_PER_GROUP).enumerate() {
            let sleeper = SleeperId::at(first_sleeper.index() + group);
            let mut awake = !RuleCheck::rules_in(sim.store.sleepers().waiting(sleeper));
            while let Some(rule) = grouped.get(awake.trailing_zeros() as usize) {
                let in_group = awake.trailing_zeros() as usize;
                awake &= awake - 1;
                let place = group * RULES_PER_GROUP + in_group;
                if retarget.is_some_and(|retarget| sim.lacks_enemy_for(actor, retarget, rule)) {
                    sim.note_try(actor, place, false, self.is_thinking, self.next_think);
                    sim.note_lack_of_target(actor, place);
                    continue;
                }
                let (outcome, is_pure) = match sim.early_obstacle(actor, rule) {
                    Some(check) => (Outcome::Failed(check), true),
                    None if *used_at == sim.now() && used.contains(&rule.ability) => (Outcome::Passed, false),
                    None => sim.try_rule(actor, place, rules),
                };
                sim.note_try(actor, place, matches!(outcome, Outcome::Starved), self.is_thinking, self.next_think);
                sim.note_rule(actor, place, rule, outcome.failed_check());
                let check = match outcome {
                    Outcome::Activated => {
                        if std::mem::replace(used_at, sim.now()) != sim.now() {
                            used.clear();
                        }
                        used.push(rule.ability);
                        return true;
                    }
                    Outcome::Failed(check) if is_pure => check.bit(in_group),
                    Outcome::Starved if is_pure => RuleCheck::Any.bit(in_group),
                    _ => 0,
                };
                if check & !restless.get(group).unwrap_or(&0) != 0 {
                    sim.store.sleepers().wait_for(sleeper, check);
                } else {
                    self.awake.set(index, true);
                }
            }
        }
        false
    }
}

impl Sim<'_> {
    /// One of the checks of A1 that evaluate no formula, if it fails.
    #[inline(always)]
    fn early_obstacle(&self, actor: ActorId, rule: &RuleDef) -> Option<RuleCheck> {
        if !rule.checks_early {
            return None;
        }
        let held = self.store.tags(self.library, actor);
        for &(tag, is_required, check) in &rule.early_tags {
            if held.has(tag) != is_required {
                return Some(check);
            }
        }
        if rule.early_cooldown.is_some_and(|(cooldown, charges)| self.is_on_cooldown(actor, cooldown, charges)) {
            return Some(RuleCheck::Cooldown);
        }
        self.store.grant_of(actor, rule.ability).is_none().then_some(RuleCheck::Grant)
    }

    /// Also says whether its formulas would come out the same again.
    #[inline(never)]
    fn try_rule(&mut self, actor: ActorId, place: usize, rules: &[RuleDef]) -> (Outcome, bool) {
        let debt = self.limits.debt();
        let (outcome, is_pure) =
            self.chain(|this| this.with_purity_check(|this| this.attempt_rule(actor, place, rules)));
        // A world that was not restored might have slept through this try (T8).
        if is_pure && outcome.failed_check().is_some() {
            self.limits.set_debt(debt);
        }
        (outcome, is_pure)
    }

    /// It records no failure.
    #[inline(always)]
    fn attempt_rule(&mut self, actor: ActorId, place: usize, rules: &[RuleDef]) -> Outcome {
        let rule = &rules[place];
        if let Some(when) = &rule.when {
            let (spec, target) = (self.plain_spec(actor), self.store.actors[actor].target.unwrap_or(actor));
            if !self.holds(Some(when), &Context::new(&spec, target)) {
                return Outcome::Failed(RuleCheck::When);
            }
        }
        // A client chooses for the player, also what only the server will start.
        let (ability, starts_here) = (rule.ability, self.starts_here(actor, rule.ability));
        if !starts_here && !self.is_a_client() {
            return Outcome::Failed(RuleCheck::When);
        }
        let attempt = match self.quietly(|this| this.clear_to_activate(actor, ability, Aim::NONE, &Payload::NOTHING)) {
            Ok(attempt) => attempt,
            Err(reasons) if reasons == Reasons::from(Reason::Cost) => return Outcome::Starved,
            Err(_) => return Outcome::Failed(RuleCheck::Any),
        };
        self.note_chosen_rule(actor, place, rules);
        self.because(actor, Happening::Rotated { ability, rule: place }, |this| {
            if !starts_here || this.begin(attempt, &Payload::NOTHING).is_empty() {
                Outcome::Activated
            } else {
                // An old run was ended on the way, so this is no failure that changed nothing.
                Outcome::Passed
            }
        })
    }
}
