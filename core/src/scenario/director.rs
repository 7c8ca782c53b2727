//! Takes a run from instant to instant, in the order of T2.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use super::script::Script;
use super::*;
use crate::formula::tolerance::is_zero;
use crate::library::code::Code;
use crate::net::Client;
use crate::sim::Sim;
use crate::sim::actors::Starter;
use crate::sim::agents::Agents;
use crate::sim::ids::SleeperId;
use crate::sim::index::Sides;
use crate::sim::observe::{Observer, Recorder};
use crate::sim::prediction::Link;
use crate::sim::store::Ai;
use crate::sim::values::Context;

/// How often a plotted formula is looked at besides, since it may follow the time itself.
pub const PLOT_SAMPLES: f64 = 600.0;

/// Each actor beyond so many gives back this much work in each second, for this long.
const SMALL_FIGHT: u32 = 10;
pub(super) const WORK_PER_SECOND: u64 = 400;
const LONG_FIGHT: Time = Time::from_microseconds(600_000_000);

pub(super) struct Director<'a> {
    simulation: &'a Simulation,
    sim: Sim<'a>,
    max_work: u64,
    /// The work at which the run stops, as things stand.
    work_limit: u64,
    script: Script<'a>,
    agents: Agents<'a>,
    /// With the rotation of its actor, which stands for the player.
    client: Option<Box<(Client<'a>, Agents<'a>)>>,
    /// It sleeps while it is false, until something that it reads changes.
    stop_when: Option<(&'a Code, SleeperId)>,
    pause: Option<Pause>,
    plots: Vec<Vec<(Time, Option<f64>)>>,
    verdicts: Vec<Verdict>,
    starters: Vec<Starter<'a>>,
    seed: u64,
}

pub(super) type Frames<'a> = &'a mut dyn FnMut() -> Frame;

/// With a pause, it also gives the world as it was then. `memory` is taken for the run, and left for the next.
pub(super) fn run(
    simulation: &Simulation,
    memory: &mut State,
    options: &RunOptions,
    pause: Option<Pause>,
    frames: Option<Frames>,
) -> (Run, Option<Moment>) {
    let mut director = Director::new(simulation, std::mem::take(memory), options, pause);
    let ending = director.play(if let Some(Pause::At(time)) = pause { time } else { Time::NEVER }, frames);
    director.finish(ending, memory)
}

impl<'a> Director<'a> {
    /// With its actors set up.
    pub fn new(simulation: &'a Simulation, memory: State, options: &RunOptions, pause: Option<Pause>) -> Self {
        let Simulation { library, compiled, scenario, .. } = simulation;
        let link = options.client.as_ref().and_then(|(name, latency)| {
            let actor = simulation.actors().find(|&actor| simulation.actor_name(actor).matches(name))?;
            Some(Link { actor, latency: Time::wait(*latency) })
        });
        let seed = options.seed.unwrap_or(scenario.seed);
        let mut observer = Observer::Nothing;
        if options.trace || link.is_some() {
            let pause_after = if let Some(Pause::After(event)) = pause { Some(event) } else { None };
            observer = Observer::Trace(Recorder::new(options.max_events, pause_after).into());
        }
        let mut sim = Sim::new(library, seed, observer, memory);
        for (name, default) in scenario.parameters.iter() {
            let chosen = options.parameters.iter().rfind(|(set, _)| set.matches(name));
            sim.tally.parameters.push(chosen.map_or(default.0, |(_, value)| *value));
        }

        let starters = sim.spawn_scenario(&compiled.actors);
        sim.record(|recorder| recorder.trace.setup_length = recorder.trace.events.len());
        let is_remote = |actor| link.is_some_and(|link| link.actor == actor && link.latency > Time::ZERO);
        let mut agents = Agents::new(scenario.think.0, compiled.think_site);
        for &Starter { actor, definition, is_in_crowd, .. } in &starters {
            // In the network view, a player's rotation runs on its client, and its walking on the server.
            let duties = Ai { rotation: !is_remote(actor), ..Ai::ALL };
            agents.add(&mut sim, actor, definition, duties, is_in_crowd);
            if options.follows_rules && !is_in_crowd && duties.rotation {
                sim.follow_rules(actor, &definition.rotation.rules);
            }
        }
        let client = link.map(|link| {
            let replications = starters.iter().map(|starter| (starter.actor, starter.definition.replication));
            let mut client = Client::new(&mut sim, link, replications);
            let mut player = Agents::new(scenario.think.0, compiled.think_site);
            if is_remote(link.actor) {
                let definition = &compiled.actors[link.actor.index()].definition;
                player.add(&mut client.sim, link.actor, definition, Ai { walking: false, ..Ai::ALL }, false);
            }
            Box::new((client, player))
        });
        let mut director = Self {
            simulation,
            max_work: options.max_work,
            work_limit: options.max_work,
            script: Script::new(&mut sim, &compiled.script),
            agents,
            client,
            stop_when: compiled.stop_when.as_ref().map(|condition| (condition, watch(&mut sim, condition))),
            pause,
            plots: vec![Vec::new(); options.plotted.min(compiled.metrics.len())],
            verdicts: vec![Verdict::default(); scenario.expect.len()],
            starters,
            seed,
            sim,
        };
        director.add_steps(&options.added);
        director
    }

    pub fn add_steps(&mut self, steps: &[AddedStep]) {
        for step in steps {
            self.script.add(self.simulation, step);
        }
    }

    /// One that goes on from here by itself, with no client.
    pub fn fork(&self) -> Self {
        let (sim, script, agents) = (self.sim.clone(), self.script.clone(), self.agents.clone());
        let (plots, verdicts, starters) = (self.plots.clone(), self.verdicts.clone(), self.starters.clone());
        Self { sim, script, agents, client: None, plots, verdicts, starters, ..*self }
    }

    pub fn trace_mut(&mut self) -> Option<&mut Trace> {
        Some(&mut self.sim.observer.recorder_mut()?.trace)
    }

    /// The world as it stands, if there is a trace.
    pub fn moment(&mut self) -> Option<Moment> {
        self.sim.pause(&self.agents.rotations());
        self.sim.record(|recorder| recorder.moment.take())
    }

    pub fn finish(mut self, ending: Ending, memory: &mut State) -> (Run, Option<Moment>) {
        let simulation = self.simulation;
        for (index, expected) in simulation.scenario.expect.iter().enumerate() {
            if expected.at.is_none() && ending != Ending::Limit {
                self.verdicts[index] = self.judge(index);
            }
        }
        let metrics = match ending {
            Ending::Limit => vec![None; simulation.compiled.metrics.len()],
            Ending::Elapsed | Ending::Stopped => {
                simulation.compiled.metrics.iter().map(|metric| self.measure(metric)).collect()
            }
        };
        let mut standing = vec![false; simulation.compiled.actors.len()];
        for starter in &self.starters {
            standing[starter.first.index()] |= !self.sim.is_defeated(starter.actor);
        }

        let Self { mut sim, agents, plots, client, pause, verdicts: expectations, seed, .. } = self;
        // A trace hears of the tests that a swing has skipped only when the skip ends.
        sim.stop_skipping_tests();
        if pause.is_some() {
            sim.pause(&agents.rotations());
        }
        let (moment, trace) = match sim.set_observer(Observer::Nothing) {
            Observer::Trace(mut recorder) => (recorder.moment.take(), Some(recorder.finish())),
            Observer::Nothing | Observer::Game(_) => (None, None),
        };
        let run = Run {
            seed,
            is_random: sim.tally.is_random,
            end: sim.now(),
            ending,
            expectations,
            metrics,
            plots,
            standing,
            faults: sim.tally.faults.records(),
            expects_faults: simulation.expects_faults(),
            trace,
            client: client.map(|client| client.0.into_trace()),
            departures: Departures::default(),
        };
        *memory = sim.with_library(());
        (run, moment)
    }
}

/// A scenario's own formulas name their actors, so any will do as their source and target.
fn anyone() -> ActorId {
    ActorId::at(0)
}

fn watch(sim: &mut Sim, condition: &Code) -> SleeperId {
    let spec = sim.plain_spec(anyone());
    let (context, reads) = (Context::new(&spec, anyone()), condition.reads());
    let signals = reads.signals_with_level(sim.library);
    let sleeper = sim.store.sleepers().add();
    for (who, signal) in signals {
        sim.store.subscribe(sleeper, sim.actor_in(&context, who), signal, 1);
    }
    sleeper
}

impl Director<'_> {
    /// To the end of the instant `until`, or of the run. If that is `Elapsed`, it can be called again to go further.
    pub fn play(&mut self, until: Time, frames: Option<Frames>) -> Ending {
        let scenario = &self.simulation.scenario;
        let (end, mut frames) = (Time::wait(scenario.duration.0).min(until), frames.map(|it| (it, Duration::ZERO)));
        let mut timed = BinaryHeap::new();
        for (index, expected) in scenario.expect.iter().enumerate() {
            let at = expected.at.map(|at| Time::wait(at.0)).filter(|at| *at >= self.sim.now());
            timed.extend(at.map(|at| Reverse((at, index))));
        }
        loop {
            if !self.play_instant() {
                return Ending::Limit;
            }
            let (now, mut next) = (self.sim.now(), end);
            while let Some(&Reverse((at, index))) = timed.peek() {
                if at > now {
                    next = next.min(at);
                    break;
                }
                timed.pop();
                self.verdicts[index] = self.judge(index);
            }
            if !self.plots.is_empty() {
                next = next.min(self.plot());
            }
            let has_paused = self.pause.is_some() && self.has_paused();
            if self.must_stop() {
                break Ending::Stopped;
            } else if now >= end || has_paused {
                break Ending::Elapsed;
            }
            next = next.min(self.next_happening());
            if let Some((frames, elapsed)) = &mut frames {
                next = self.pass_frames(*frames, elapsed, next);
            }
            if self.sim.store.actors.len() > SMALL_FIGHT as usize {
                self.allow_for_crowd(now, next);
            }
            self.sim.move_clock(next);
        }
    }

    /// What is left never comes to more than `max_work`, so a runaway is stopped as soon in a crowd as in a duel (R9).
    fn allow_for_crowd(&mut self, from: Time, to: Time) {
        if self.sim.tally.is_overcrowded {
            return;
        }
        let crowd = u64::from(self.sim.store.headcount(Sides::All).present.saturating_sub(SMALL_FIGHT));
        let earned = |time: Time| (time.min(LONG_FIGHT).microseconds() as u64 * WORK_PER_SECOND) / 1_000_000;
        let most = self.sim.limits.work().saturating_add(self.max_work);
        self.work_limit = self.work_limit.saturating_add(crowd * (earned(to) - earned(from))).min(most);
    }

    /// False if the run reached its limit.
    #[inline]
    fn play_instant(&mut self) -> bool {
        self.agents.start_instant(self.sim.now());
        while self.sim.limits.work() <= self.work_limit {
            let has_acted = self.sim.fire_timer()
                || self.client.as_mut().is_some_and(|client| client.0.deliver(&mut self.sim))
                || self.script.run_step(&mut self.sim)
                || self.agents.act(&mut self.sim);
            if !has_acted {
                return self.client.is_none() || self.play_on_client();
            }
        }
        false
    }

    /// False if the run reached its limit.
    fn play_on_client(&mut self) -> bool {
        let (Some((client, rotation)), server) = (self.client.as_deref_mut(), &mut self.sim) else { return true };
        // The client hears of the server through its trace.
        if server.recorder().is_some_and(|recorder| recorder.trace.is_cut_short) {
            return false;
        }
        client.catch_up(server);
        rotation.start_instant(server.now());
        while server.limits.work() <= self.work_limit {
            if !client.ask(|sim| rotation.act(sim)) {
                client.run_timers(server);
                return true;
            }
            client.send_choice(server);
            client.run_timers(server);
        }
        false
    }

    #[inline(always)]
    fn next_happening(&mut self) -> Time {
        let sooner = |next: Time, other: Option<Time>| next.min(other.unwrap_or(Time::NEVER));
        let mut next = sooner(self.script.next_time(), self.sim.clock.next_time());
        next = sooner(next, self.agents.next_try(&mut self.sim));
        if let Some((client, rotation)) = self.client.as_deref_mut() {
            next = sooner(sooner(next, client.next_time()), rotation.next_try(&mut client.sim));
        }
        next
    }

    /// Advances as a game does, through each frame that ends before the director next has to act, and returns when
    /// that is. A restore wakes what slept, so it may be sooner than it was.
    /// `elapsed` is the end of the latest frame.
    fn pass_frames(&mut self, frames: Frames, elapsed: &mut Duration, mut until: Time) -> Time {
        while Time::from_duration(*elapsed) < until {
            self.sim.advance_to(Time::from_duration(*elapsed).max(self.sim.now()));
            let Frame { length, follows_a_save } = frames();
            *elapsed += length;
            if follows_a_save {
                self.sim.reload();
                self.agents.start_instant(self.sim.now());
                until = until.min(self.next_happening());
            }
        }
        until
    }

    fn has_paused(&mut self) -> bool {
        self.sim.pause_if_due();
        self.sim.recorder().is_some_and(|recorder| recorder.moment.is_some())
    }

    #[inline]
    fn must_stop(&mut self) -> bool {
        let Some((condition, sleeper)) = self.stop_when else { return false };
        if self.sim.store.sleepers().waiting(sleeper) != 0 {
            return false;
        }
        self.sim.store.sleepers().wait_for(sleeper, 1);
        self.measure(condition).is_some_and(|value| !is_zero(value))
    }

    /// Returns when it wants to look again.
    fn plot(&mut self) -> Time {
        let (simulation, now) = (self.simulation, self.sim.now());
        let plotted = &simulation.compiled.metrics[simulation.compiled.metrics.len() - self.plots.len()..];
        for (index, formula) in plotted.iter().enumerate() {
            let (value, points) = (self.measure(formula), &mut self.plots[index]);
            if points.last().is_none_or(|last| last.1 != value) {
                points.push((now, value));
            }
        }
        now + Time::wait(simulation.scenario.duration.0 / PLOT_SAMPLES).max(Time::SHORTEST)
    }

    fn measure(&mut self, formula: &Code) -> Option<f64> {
        let spec = self.sim.plain_spec(anyone());
        self.sim.measure(formula, &Context::new(&spec, anyone()))
    }

    fn judge(&mut self, index: usize) -> Verdict {
        let Some(value) = self.measure(&self.simulation.compiled.expect[index]) else {
            return Verdict { actual: Actual::NotFinite, passed: false };
        };
        Verdict { actual: Actual::Value(value), passed: self.simulation.scenario.expect[index].is_met_by(value) }
    }
}
