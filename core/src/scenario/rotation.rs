//! Lets actors use their abilities by priority (R4).

use crate::library::{AbilityId, ActorId, Id, ScenarioDef};
use crate::world::{Context, Engine, Time};

pub(super) struct Rotations {
    /// Those that have a rotation.
    actors: Vec<ActorId>,
    think: f64,
    next_thought: u64,
    /// What has already gone in this instant.
    used: Vec<(ActorId, AbilityId)>,
}

impl Rotations {
    pub fn new(engine: &mut Engine, scenario: &ScenarioDef, think: f64) -> Self {
        let rotating = scenario.actors.iter().enumerate().filter(|(_, (_, actor))| !actor.rotation.is_empty());
        let actors: Vec<ActorId> = rotating.map(|(index, _)| ActorId::at(index)).collect();
        let think = actors.first().map_or(think, |&actor| engine.interval(think, actor, scenario.think_site));
        Self { actors, think, next_thought: 0, used: Vec::new() }
    }

    pub fn next_try(&self) -> Option<Time> {
        (!self.actors.is_empty()).then(|| Time::ZERO.lap(self.next_thought, self.think))
    }

    pub fn start_instant(&mut self, engine: &mut Engine) {
        self.used.clear();
        if self.next_try() == Some(engine.state.now) {
            self.next_thought += 1;
            self.actors.iter().for_each(|&actor| engine.state.actors[actor].is_prompted = true);
        }
    }

    /// Tries one actor's rules, and says whether any actor's were due.
    pub fn try_one(&mut self, engine: &mut Engine, scenario: &ScenarioDef) -> bool {
        let Some(&actor) = self.actors.iter().find(|&&actor| engine.state.actors[actor].is_prompted) else {
            return false;
        };
        let (spec, target) = (engine.plain_spec(actor), engine.state.actors[actor].target.unwrap_or(actor));
        let activated =
            scenario.actors[actor.index()].1.rotation.iter().enumerate().find(|&(rule, (ability, when))| {
                !self.used.contains(&(actor, *ability))
                    && engine.chain(|engine| {
                        engine.holds(when.as_ref(), &Context::new(&spec, target))
                            && engine.activate_by_rotation(actor, *ability, rule)
                    })
            });
        self.used.extend(activated.map(|(_, (ability, _))| (actor, *ability)));
        engine.state.actors[actor].is_prompted = activated.is_some();
        true
    }
}
