//! The agents of a game's world, which is saved, rolled back, and runs for ever.
//!
//! Most of an agent is an index, and is made again from the facts. Its [`Memory`] is the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::sim::snapshot::Memory;

impl Memory {
    /// That of an agent which has yet to act.
    fn fresh(serial: u32) -> Self {
        Self { serial, is_prompted: true, must_choose: true, used: Vec::new(), speed: 0.0, starts: (0, 0) }
    }

    fn is_fresh(&self) -> bool {
        *self == Self::fresh(self.serial)
    }
}

impl<'l> Agents<'l> {
    /// For every actor that is present. Any thought that was due in this instant is over.
    pub fn of_game(sim: &mut Sim<'l>, memories: &[Memory]) -> Self {
        sim.store.forget_sleepers();
        sim.scratch.newcomers.clear();
        // A game's `think` is never so short as to fault, so its site is not needed.
        let mut agents = Self { next_think: Time::ZERO, ..Self::new(sim.store.settings.think, SiteId::at(0)) };
        // The first finds any thought that is due now, and the second puts it behind.
        agents.start_instant(sim.now());
        agents.start_instant(sim.now());
        let mut actors: Vec<ActorId> = sim.store.actors.ids().collect();
        actors.sort_by_key(|&actor| sim.store.actors[actor].serial);
        agents.add_newcomers(sim, actors);

        let memories: FxHashMap<u32, &Memory> = memories.iter().map(|memory| (memory.serial, memory)).collect();
        for (index, agent) in agents.agents.iter_mut().enumerate() {
            let Some(&&Memory { serial: _, is_prompted, must_choose, ref used, speed, starts }) =
                memories.get(&agent.serial)
            else {
                continue;
            };
            agents.prompted.set(index, is_prompted);
            (agent.must_choose, agent.speed) = (must_choose, speed);
            (agent.starts, agent.used_at) = ((starts.0, Time::from_microseconds(starts.1)), sim.now());
            agent.used = used.iter().filter_map(|&rule| Some(agent.rules.get(rule as usize)?.ability)).collect();
            if let Some(movement) = agent.movement {
                agent.watch_target(sim, movement);
            }
        }
        agents
    }

    /// Between chains, and with nothing left of an instant's thought.
    pub fn memories(&self, sim: &Sim) -> Vec<Memory> {
        let changed: FxHashSet<ActorId> = sim.scratch.newcomers.iter().copied().collect();
        let mut memories = Vec::new();
        for (index, agent) in self.agents.iter().enumerate() {
            let actor = &sim.store.actors[agent.actor];
            if actor.is_gone || changed.contains(&agent.actor) {
                continue;
            }
            let signalled = !sim.store.waiting(agent.first_sleeper);
            let used = if agent.used_at == sim.now() { &agent.used[..] } else { &[] };
            let rule_of =
                |&ability| agent.rules.iter().position(|rule| rule.ability == ability).map(|rule| rule as u32);
            let memory = Memory {
                serial: agent.serial,
                is_prompted: self.prompted.has(index) || signalled & PROMPT != 0,
                must_choose: agent.movement.is_none() || agent.must_choose || signalled & WALK != 0,
                used: used.iter().filter_map(rule_of).collect(),
                speed: agent.speed,
                starts: (agent.starts.0, agent.starts.1.microseconds()),
            };
            if !memory.is_fresh() {
                memories.push(memory);
            }
        }
        memories
    }

    /// Without those that have gone, whose ids may now be used again.
    pub fn rebuild(&mut self, sim: &mut Sim<'l>) {
        let memories = self.memories(sim);
        *self = Self::of_game(sim, &memories);
    }

    /// The same agents, for a copy of their world that has its own borrow of the library.
    pub fn copy_for<'m>(&self, sim: &Sim<'m>) -> Agents<'m> {
        let copy = |agent: &Agent| {
            let &Agent { actor, serial, first_sleeper, used_at, speed, must_choose, starts, .. } = agent;
            let definition = sim.library.template_of(&sim.store.actors[actor].template);
            Agent {
                actor,
                serial,
                rules: definition.map_or(&[], |definition| &definition.rotation.rules[..agent.rules.len()]),
                retarget: agent.retarget.and(definition).and_then(|definition| definition.retarget.as_ref()),
                movement: agent.movement.and(definition).and_then(|definition| definition.movement.as_ref()),
                first_sleeper,
                restless: agent.restless.clone(),
                used: agent.used.clone(),
                used_at,
                speed,
                must_choose,
                starts,
                watched: agent.watched.clone(),
            }
        };
        let &Self { think, think_count, next_think, is_thinking, turn, is_time_to_walk, .. } = self;
        Agents {
            agents: self.agents.iter().map(copy).collect(),
            owners: self.owners.clone(),
            awake: self.awake.clone(),
            prompted: self.prompted.clone(),
            walkers: self.walkers.clone(),
            stirred: self.stirred.clone(),
            think,
            think_count,
            next_think,
            is_thinking,
            turn,
            is_time_to_walk,
        }
    }
}

impl Sim<'_> {
    /// Its steering goes with it: an actor that is steered walks, whatever its AI (R8).
    pub fn set_ai(&mut self, actor: ActorId, ai: Ai, steering: Option<Vector>) {
        let old = self.store.actors[actor].duties();
        self.store.set_ai(actor, ai);
        if self.store.actors[actor].steering != steering {
            self.store.set_steering(actor, steering);
        }
        let new = self.store.actors[actor].duties();
        if new != old {
            self.scratch.newcomers.push(actor);
        }
        if !new.walking {
            self.stop_walking(actor);
        }
    }
}
