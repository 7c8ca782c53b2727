//! What actors decide for themselves, and when each has its turn (R4, P9, P10).
//!
//! A rule that fails sleeps until something changes that its failed check reads. Trying it again before
//! that could only fail again, so those tries are left out, and so are instants in which all sleep.

mod bit_set;
mod memory;
mod retargeting;
mod rotations;
mod walking;

use bit_set::BitSet;
use smallvec::SmallVec;

use crate::library::code::Who;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::geometry::Vector;
use crate::sim::ids::SleeperId;
use crate::sim::store::Ai;

/// The bits of an agent's first sleeper that no rule has. Each is cleared by the signal of its name.
const PROMPT: u64 = 1 << 63;
const WALK: u64 = 1 << 62;
/// By what its speed reads, and by its defeat.
const SPEED: u64 = 1 << 61;
const DEFEAT: u64 = 1 << 60;

#[derive(Clone, Debug)]
pub(crate) struct Agents<'l> {
    /// In the order of spawning.
    agents: Vec<Agent<'l>>,
    /// For each sleeper up to the last of theirs, its agent.
    owners: Ids<SleeperId, Option<usize>>,
    /// Those that may have a rule that is awake, or choose targets.
    awake: BitSet,
    /// Those that are to be tried in this instant, whether it is a multiple of `think` or not.
    prompted: BitSet,
    /// Those that can walk, and those that may have to choose how in this instant.
    walkers: BitSet,
    stirred: BitSet,
    think: (f64, SiteId),
    /// The next multiple of `think` is this one.
    think_count: u64,
    next_think: Time,
    is_thinking: bool,
    /// In an instant of thought, those from here on have yet to have their turn, and all have yet to walk.
    turn: usize,
    is_time_to_walk: bool,
}

#[derive(Clone, Debug)]
struct Agent<'l> {
    actor: ActorId,
    serial: u32,
    rules: &'l [RuleDef],
    retarget: Option<&'l RetargetDef>,
    movement: Option<&'l MovementDef>,
    /// It has a sleeper for each group of its rules, from this one on, and at least one.
    first_sleeper: SleeperId,
    /// For each group, the checks that it cannot sleep on. It is empty if it watches other actors.
    restless: SmallVec<[u64; 1]>,
    /// What went in the instant `used_at`.
    used: SmallVec<[AbilityId; 4]>,
    used_at: Time,
    /// As of its latest choice of how to walk, and whether it has to choose again whatever its speed is.
    speed: f64,
    must_choose: bool,
    /// How often it has set off for a new target, since that time.
    starts: (u32, Time),
    /// The targets on which it watches what its speed reads.
    watched: Vec<ActorId>,
}

impl<'l> Agents<'l> {
    /// With no agent yet. It takes in the world's summons by itself.
    pub fn new(think: f64, think_site: SiteId) -> Self {
        let (agents, owners, awake, prompted, walkers, stirred) = Default::default();
        Self {
            agents,
            owners,
            awake,
            prompted,
            walkers,
            stirred,
            think: (think, think_site),
            think_count: 0,
            next_think: Time::NEVER,
            is_thinking: false,
            turn: usize::MAX / 2,
            is_time_to_walk: false,
        }
    }

    /// Does nothing for an actor that decides nothing. One of a crowd does not watch other actors, since each change to
    /// their common target would then visit them all. Nor does one whose target may change.
    pub fn add(&mut self, sim: &mut Sim, actor: ActorId, definition: &'l ActorDef, duties: Ai, is_in_crowd: bool) {
        let RotationDef { rules, signals } = &definition.rotation;
        let (rules, signals) = if duties.rotation { (&rules[..], &signals[..]) } else { (&[][..], &[][..]) };
        let retarget = if duties.retarget { definition.retarget.as_ref() } else { None };
        let movement = if duties.walking { definition.movement.as_ref() } else { None };
        if rules.is_empty() && retarget.is_none() && movement.is_none() {
            return;
        }
        let index = self.agents.len();
        if self.next_think == Time::NEVER {
            (self.think.0, self.next_think) = (sim.interval(self.think.0, actor, self.think.1), Time::ZERO);
        }
        let watches_others = !is_in_crowd && definition.retarget.is_none() && !sim.library.uses.set_target;
        let (first_sleeper, mut restless) = (self.add_sleeper(sim, index), SmallVec::new());
        for (group, listed) in signals.iter().enumerate() {
            let sleeper = if group == 0 { first_sleeper } else { self.add_sleeper(sim, index) };
            // A rule that starved before its actor was defeated does so again when it stands.
            if let Some(defeated) = sim.library.defeated {
                sim.store.subscribe(sleeper, actor, Signal::tag(defeated), RuleCheck::LATE);
            }
            let mut unwatched = 0;
            if !watches_others {
                unwatched = listed.iter().filter(|(who, ..)| *who != Who::SOURCE).fold(0, |all, (.., bits)| all | bits);
                restless.push(unwatched);
                sim.store.subscribe(sleeper, actor, Signal::TARGET, RuleCheck::LATE);
            }
            for &(who, signal, bits) in listed.iter().filter(|(.., bits)| bits & !unwatched != 0) {
                sim.watch_as(actor, who, sleeper, signal, bits);
            }
        }
        sim.store.subscribe(first_sleeper, actor, Signal::PROMPT, PROMPT);
        if let Some(defeated) = sim.library.defeated {
            sim.store.subscribe(first_sleeper, actor, Signal::tag(defeated), DEFEAT | SPEED);
        }
        sim.store.sleepers().wait_for(first_sleeper, PROMPT | WALK | SPEED);
        self.agents.push(Agent {
            actor,
            serial: sim.store.actors[actor].serial,
            rules,
            retarget,
            movement,
            first_sleeper,
            restless,
            used: SmallVec::new(),
            used_at: Time::ZERO,
            speed: 0.0,
            must_choose: false,
            starts: (0, Time::ZERO),
            watched: Vec::new(),
        });
        self.awake.grow(index + 1);
        self.prompted.grow(index + 1);
        self.awake.set(index, true);
        if let Some(movement) = movement {
            self.add_walker(sim, index, movement);
        }
    }

    fn add_sleeper(&mut self, sim: &mut Sim, index: usize) -> SleeperId {
        let sleeper = sim.store.sleepers().add();
        while !self.owners.holds(sleeper) {
            self.owners.push(None);
        }
        self.owners[sleeper] = Some(index);
        sleeper
    }

    #[cold]
    fn take_in_newcomers(&mut self, sim: &mut Sim<'l>) {
        let serial = |&actor: &ActorId| sim.store.actors[actor].serial;
        let oldest = sim.scratch.newcomers.iter().map(serial).min();
        // Only a game changes the AI of an actor that is older than some agent, and only between two instants.
        if oldest <= self.agents.last().map(|agent| agent.serial) {
            return self.rebuild(sim);
        }
        let (mut newcomers, was_idle) = (std::mem::take(&mut sim.scratch.newcomers), self.next_think == Time::NEVER);
        newcomers.sort_by_key(|&actor| sim.store.actors[actor].serial);
        newcomers.dedup();
        self.add_newcomers(sim, newcomers);
        if was_idle {
            self.start_instant(sim.now());
        }
    }

    /// In spawn order. Each first tries its rotation, and walks, in this instant (P12).
    fn add_newcomers(&mut self, sim: &mut Sim<'l>, actors: Vec<ActorId>) {
        let first = self.agents.len();
        for actor in actors {
            let held = &sim.store.actors[actor];
            if let Some(definition) = sim.library.template_of(&held.template)
                && !held.is_gone
            {
                self.add(sim, actor, definition, held.duties(), true);
            }
        }
        for index in first..self.agents.len() {
            self.prompted.set(index, true);
        }
    }

    pub fn rotations(&self) -> Vec<(ActorId, &'l [RuleDef])> {
        self.agents.iter().map(|agent| (agent.actor, agent.rules)).collect()
    }

    /// `None` while every rule sleeps, and nobody walks.
    #[inline]
    pub fn next_try(&mut self, sim: &mut Sim) -> Option<Time> {
        self.drain_woken(sim);
        (!self.awake.is_empty() || !self.walkers.is_empty()).then_some(self.next_think)
    }

    #[inline]
    pub fn start_instant(&mut self, now: Time) {
        if self.next_think < now {
            self.think_count = self.think_count.max((now.seconds() / self.think.0) as u64);
            self.next_think = Time::ZERO.lap(self.think_count, self.think.0);
            while self.next_think < now {
                self.pass_think();
            }
        }
        self.is_thinking = self.next_think == now;
        self.turn = if self.is_thinking { 0 } else { usize::MAX / 2 };
        if self.is_thinking {
            self.is_time_to_walk = !self.walkers.is_empty();
            self.pass_think();
        }
    }

    #[inline]
    fn pass_think(&mut self) {
        self.think_count += 1;
        self.next_think = Time::ZERO.lap(self.think_count, self.think.0);
    }

    #[inline(always)]
    fn drain_woken(&mut self, sim: &mut Sim) {
        let sleepers = sim.store.sleepers();
        while let Some(sleeper) = sleepers.take_woken() {
            let Some(&Some(index)) = self.owners.get(sleeper.index()) else { continue };
            let agent = &mut self.agents[index];
            let cleared = !sleepers.waiting(agent.first_sleeper) & (PROMPT | WALK | SPEED);
            if cleared != 0 {
                sleepers.wait_for(agent.first_sleeper, cleared);
                if cleared & PROMPT != 0 {
                    self.prompted.set(index, true);
                }
                if cleared != PROMPT && agent.movement.is_some() {
                    agent.must_choose |= cleared & WALK != 0;
                    self.stirred.set(index, true);
                }
            }
            self.awake.set(index, true);
        }
    }

    /// Tries rules until one activates. When none is left, those walk that have to. Says whether anything was done.
    #[inline(always)]
    pub fn act(&mut self, sim: &mut Sim<'l>) -> bool {
        if !sim.scratch.newcomers.is_empty() {
            self.take_in_newcomers(sim);
        }
        self.drain_woken(sim);
        let has_thinkers = self.turn < self.agents.len() && !self.awake.is_empty();
        if (has_thinkers || !self.prompted.is_empty()) && self.take_turns(sim) {
            return true;
        }
        self.turn = usize::MAX / 2;
        (self.is_time_to_walk || !self.stirred.is_empty()) && self.walk(sim)
    }

    #[inline(never)]
    fn take_turns(&mut self, sim: &mut Sim) -> bool {
        loop {
            let index = match (self.awake.first_from(self.turn), self.prompted.first_from(0)) {
                (Some(thinking), Some(prompted)) => thinking.min(prompted),
                (Some(index), None) | (None, Some(index)) => index,
                (None, None) => return false,
            };
            self.turn = self.turn.max(index + 1);
            self.prompted.set(index, false);
            if self.awake.set(index, false) && self.take_watched_turn(sim, index) {
                // It starts over.
                self.awake.set(index, true);
                self.prompted.set(index, true);
                return true;
            }
            self.drain_woken(sim);
        }
    }

    /// Within a game's limit of work (T8).
    #[inline(always)]
    fn take_watched_turn(&mut self, sim: &mut Sim, index: usize) -> bool {
        let (actor, watched) = (self.agents[index].actor, sim.limits.is_watching().then(|| sim.limits.debt()));
        if watched.is_some() && sim.is_banned(sim.own_doing(actor), actor) {
            self.awake.set(index, true);
            return false;
        }
        let has_activated = self.take_turn(sim, index);
        if let Some(before) = watched {
            sim.blame(sim.own_doing(actor), actor, before);
        }
        has_activated
    }

    /// Says whether it activated something.
    #[inline(always)]
    fn take_turn(&mut self, sim: &mut Sim, index: usize) -> bool {
        let Agent { actor, rules, retarget, first_sleeper, .. } = self.agents[index];
        if !sim.store.is_standing(actor) {
            sim.store.sleepers().wait_for(first_sleeper, DEFEAT);
            for (place, rule) in rules.iter().enumerate() {
                sim.note_try(actor, place, false, self.is_thinking, self.next_think);
                sim.note_rule(actor, place, rule, None);
            }
            return false;
        }
        if let Some(retarget) = retarget {
            self.awake.set(index, true);
            if sim.wants_target(actor, retarget) {
                sim.chain(|sim| sim.choose_target(actor, retarget));
            } else {
                sim.limits.add_work(1);
            }
        }
        self.try_rules(sim, index)
    }
}

impl Sim<'_> {
    /// Subscribes a sleeper to a signal on whom `who` means in one of the actor's own formulas.
    fn watch_as(&mut self, actor: ActorId, who: Who, sleeper: SleeperId, signal: Signal, bits: u64) {
        let target = self.store.actors[actor].target.unwrap_or(actor);
        self.store.subscribe(sleeper, self.store.actor_among(who, &[actor, target, target]), signal, bits);
    }
}
