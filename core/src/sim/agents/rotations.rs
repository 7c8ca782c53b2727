//! Lets actors use their abilities by priority (R4).
//!
//! A rule that fails sleeps until something changes that its failed check reads. Trying it again before
//! that could only fail again, so those tries are left out, and so are instants in which all sleep.

use super::bit_set::BitSet;
use crate::formula::{Reason, Reasons};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::SleeperId;
use crate::sim::observe::Happening;
use crate::sim::store::Payload;
use crate::sim::values::Context;

pub(crate) struct Rotations<'l> {
    rotations: Vec<Rotation<'l>>,
    /// For each sleeper, its rotation.
    owners: Ids<SleeperId, usize>,
    /// Those that may have a rule that is awake.
    awake: BitSet,
    /// Those that are to be tried in this instant, whether it is a multiple of `think` or not.
    prompted: BitSet,
    think: f64,
    /// The next multiple of `think` is this one.
    think_count: u64,
    next_think: Time,
    is_thinking: bool,
    /// In an instant of thought, those from here on have yet to have their turn.
    turn: usize,
}

struct Rotation<'l> {
    actor: ActorId,
    rules: &'l [RuleDef],
    /// It has a sleeper for each group of its rules, from this one on.
    first_sleeper: SleeperId,
    /// What went in the instant `used_at`.
    used: Vec<AbilityId>,
    used_at: Time,
}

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

impl<'l> Rotations<'l> {
    /// They have to be the world's first sleepers.
    pub fn new(sim: &mut Sim, scenario: &'l ScenarioDef, think: f64, is_here: impl Fn(ActorId) -> bool) -> Self {
        let (mut rotations, mut owners) = (Vec::new(), Ids::default());
        for (actor, (_, definition)) in sim.store.actors.ids().zip(&scenario.actors) {
            let RotationDef { rules, signals } = &definition.rotation;
            if rules.is_empty() || !is_here(actor) {
                continue;
            }
            let (first_sleeper, target) = (SleeperId::at(owners.len()), definition.target.unwrap_or(actor));
            for group in signals {
                let signals =
                    group.iter().map(|&(who, signal, bits)| (who.among(&[actor, target, target]), signal, bits));
                assert_eq!(sim.store.add_sleeper(signals), owners.push(rotations.len()));
            }
            sim.store.sleepers().wait_for(first_sleeper, PROMPT_BIT);
            rotations.push(Rotation { actor, rules, first_sleeper, used: Vec::new(), used_at: Time::ZERO });
        }
        let think = rotations.first().map_or(think, |first| sim.interval(think, first.actor, scenario.think_site));
        let (mut awake, prompted) = (BitSet::new(rotations.len()), BitSet::new(rotations.len()));
        for index in 0..rotations.len() {
            awake.set(index, true);
        }
        let next_think = if rotations.is_empty() { Time::NEVER } else { Time::ZERO };
        Self { rotations, owners, awake, prompted, think, think_count: 0, next_think, is_thinking: false, turn: 0 }
    }

    /// `None` while every rule sleeps.
    #[inline]
    pub fn next_try(&mut self, sim: &mut Sim) -> Option<Time> {
        self.drain_woken(sim);
        (!self.awake.is_empty()).then_some(self.next_think)
    }

    #[inline]
    pub fn start_instant(&mut self, now: Time) {
        if self.next_think < now {
            self.think_count = self.think_count.max((now.seconds() / self.think) as u64);
            self.next_think = Time::ZERO.lap(self.think_count, self.think);
            while self.next_think < now {
                self.pass_think();
            }
        }
        self.is_thinking = self.next_think == now;
        self.turn = if self.is_thinking { 0 } else { self.rotations.len() };
        if self.is_thinking {
            self.pass_think();
        }
    }

    #[inline]
    fn pass_think(&mut self) {
        self.think_count += 1;
        self.next_think = Time::ZERO.lap(self.think_count, self.think);
    }

    #[inline(always)]
    fn drain_woken(&mut self, sim: &mut Sim) {
        let sleepers = sim.store.sleepers();
        while let Some(sleeper) = sleepers.take_woken() {
            let Some(&index) = self.owners.get(sleeper.index()) else { continue };
            let first = self.rotations[index].first_sleeper;
            if sleepers.waiting(first) & PROMPT_BIT == 0 {
                sleepers.wait_for(first, PROMPT_BIT);
                self.prompted.set(index, true);
            }
            self.awake.set(index, true);
        }
    }

    /// Tries rules until one activates, and says whether one did.
    #[inline(always)]
    pub fn activate_one(&mut self, sim: &mut Sim) -> bool {
        self.drain_woken(sim);
        let has_thinkers = self.turn < self.rotations.len() && !self.awake.is_empty();
        if !has_thinkers && self.prompted.is_empty() {
            self.turn = self.rotations.len();
            return false;
        }
        self.take_turns(sim)
    }

    #[inline(never)]
    fn take_turns(&mut self, sim: &mut Sim) -> bool {
        loop {
            let index = match (self.awake.first_from(self.turn), self.prompted.first_from(0)) {
                (Some(thinking), Some(prompted)) => thinking.min(prompted),
                (Some(index), None) | (None, Some(index)) => index,
                (None, None) => {
                    self.turn = self.rotations.len();
                    return false;
                }
            };
            self.turn = self.turn.max(index + 1);
            self.prompted.set(index, false);
            if self.awake.set(index, false) && self.try_rules(sim, index) {
                // It starts over.
                self.awake.set(index, true);
                self.prompted.set(index, true);
                return true;
            }
            self.drain_woken(sim);
        }
    }

    #[inline(always)]
    fn try_rules(&mut self, sim: &mut Sim, index: usize) -> bool {
        let Rotation { actor, rules, first_sleeper, ref mut used, ref mut used_at } = self.rotations[index];
        for (group, rules) in rules.chunks(RULES_PER_GROUP).enumerate() {
            let sleeper = SleeperId::at(first_sleeper.index() + group);
            let mut awake = !RuleCheck::rules_in(sim.store.sleepers().waiting(sleeper));
            while let Some(rule) = rules.get(awake.trailing_zeros() as usize) {
                let in_group = awake.trailing_zeros() as usize;
                awake &= awake - 1;
                let place = group * RULES_PER_GROUP + in_group;
                let (outcome, is_pure) = match sim.early_obstacle(actor, rule) {
                    Some(check) => (Outcome::Failed(check), true),
                    None if *used_at == sim.now() && used.contains(&rule.ability) => (Outcome::Passed, false),
                    None => sim.try_rule(actor, place, rule),
                };
                sim.note_try(actor, place, matches!(outcome, Outcome::Starved), self.is_thinking, self.next_think);
                match outcome {
                    Outcome::Activated => {
                        if std::mem::replace(used_at, sim.now()) != sim.now() {
                            used.clear();
                        }
                        used.push(rule.ability);
                        return true;
                    }
                    Outcome::Failed(check) if is_pure => sim.store.sleepers().wait_for(sleeper, check.bit(in_group)),
                    Outcome::Starved if is_pure => sim.store.sleepers().wait_for(sleeper, RuleCheck::Any.bit(in_group)),
                    _ => _ = self.awake.set(index, true),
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
        self.store.grant_of(actor, rule.ability).is_none().then_some(RuleCheck::Grant)
    }

    /// Also says whether its formulas would come out the same again.
    #[inline(never)]
    fn try_rule(&mut self, actor: ActorId, place: usize, rule: &RuleDef) -> (Outcome, bool) {
        self.chain(|this| this.with_purity_check(|this| this.attempt_rule(actor, place, rule)))
    }

    /// It records no failure.
    #[inline(always)]
    fn attempt_rule(&mut self, actor: ActorId, place: usize, rule: &RuleDef) -> Outcome {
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
        let attempt = match self.quietly(|this| this.clear_to_activate(actor, ability, None, &Payload::NOTHING)) {
            Ok(attempt) => attempt,
            Err(reasons) if reasons == Reasons::from(Reason::Cost) => return Outcome::Starved,
            Err(_) => return Outcome::Failed(RuleCheck::Any),
        };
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
