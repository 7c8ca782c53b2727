//! Lets actors use their abilities by priority (R4).

use crate::library::{AbilityId, ActorId, Id, ScenarioDef};
use crate::world::{Context, Engine, Time};

pub(super) struct Rotations {
    rotations: Vec<Rotation>,
    think: f64,
    thoughts: u64,
    next_thought: Time,
}

struct Rotation {
    actor: ActorId,
    /// What has already gone in this instant.
    used: Vec<AbilityId>,
    last_failure: Option<Failure>,
}

/// A try of every rule that activated nothing. While the world's revision stands, so would another.
#[derive(Clone, Copy)]
struct Failure {
    revision: u64,
    /// A skipped try still counts, so that a run reaches its limit where a traced one does.
    work: u64,
}

impl Rotations {
    pub fn new(engine: &mut Engine, scenario: &ScenarioDef, think: f64, is_here: impl Fn(ActorId) -> bool) -> Self {
        let rotating = scenario.actors.iter().enumerate();
        let rotating =
            rotating.filter(|(index, (_, actor))| !actor.rotation.is_empty() && is_here(ActorId::at(*index)));
        let rotations: Vec<Rotation> = rotating
            .map(|(index, _)| Rotation { actor: ActorId::at(index), used: Vec::new(), last_failure: None })
            .collect();
        let think = rotations.first().map_or(think, |first| engine.interval(think, first.actor, scenario.think_site));
        Self { rotations, think, thoughts: 0, next_thought: Time::ZERO }
    }

    pub fn next_try(&self) -> Option<Time> {
        (!self.rotations.is_empty()).then_some(self.next_thought)
    }

    pub fn start_instant(&mut self, engine: &mut Engine) {
        self.rotations.iter_mut().for_each(|rotation| rotation.used.clear());
        if self.next_try() == Some(engine.state.now) {
            self.thoughts += 1;
            self.next_thought = Time::ZERO.lap(self.thoughts, self.think);
            self.rotations.iter().for_each(|rotation| engine.state.actors[rotation.actor].is_prompted = true);
        }
    }

    /// Tries one actor's rules, and says whether any actor's were due.
    pub fn try_one(&mut self, engine: &mut Engine, scenario: &ScenarioDef) -> bool {
        let is_due = |rotation: &&mut Rotation| engine.state.actors[rotation.actor].is_prompted;
        let Some(rotation) = self.rotations.iter_mut().find(is_due) else { return false };
        engine.state.actors[rotation.actor].is_prompted = match rotation.last_failure {
            Some(Failure { revision, work }) if revision == engine.state.revision => {
                engine.state.guards.work += work;
                false
            }
            _ => rotation.try_rules(engine, scenario),
        };
        true
    }
}

impl Rotation {
    /// Says whether one activated.
    fn try_rules(&mut self, engine: &mut Engine, scenario: &ScenarioDef) -> bool {
        let (actor, revision, work_before) = (self.actor, engine.state.revision, engine.state.guards.work);
        // A trace shows the value of each formula and notes each try that starves, so it takes no short cut.
        let may_skip = engine.state.trace.is_none();
        let spec = engine.plain_spec(actor);
        let context = Context::new(&spec, engine.state.actors[actor].target.unwrap_or(actor));
        for (index, rule) in scenario.actors[actor.index()].1.rotation.iter().enumerate() {
            if self.used.contains(&rule.ability) {
                continue;
            }
            if may_skip && rule.fails_unseen && engine.is_plainly_barred(actor, rule.ability) {
                // The unit that its chain would have counted.
                engine.state.guards.work += 1;
            } else if engine.chain(|engine| {
                engine.holds(rule.when.as_ref(), &context) && engine.activate_by_rotation(actor, rule.ability, index)
            }) {
                self.used.push(rule.ability);
                return true;
            }
        }
        if may_skip && self.used.is_empty() {
            self.last_failure = Some(Failure { revision, work: engine.state.guards.work - work_before });
        }
        false
    }
}
