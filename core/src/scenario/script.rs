//! A scenario's script (R3).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{AddedStep, Simulation};
use crate::library::{ActorId, Id, NameHash, StepDef, StepTarget, numbered};
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::observe::Happening;
use crate::sim::store::{Payload, Spec};
use crate::sim::values::Context;

#[derive(Clone)]
pub(super) struct Script<'l> {
    steps: Vec<Step<'l>>,
    /// When each is next due, by its place in the file.
    upcoming: BinaryHeap<Reverse<(Time, usize)>>,
}

#[derive(Clone)]
struct Step<'l> {
    definition: &'l StepDef,
    /// These three are the definition's, unless the step was added.
    target: Option<StepTarget>,
    walk: Option<(f64, f64)>,
    aim: Option<(f64, f64)>,
    start: Time,
    every: f64,
    done: u32,
    times: u32,
}

/// A step's source and its target.
fn cast(sim: &Sim, step: &StepDef, target: Option<StepTarget>) -> (ActorId, ActorId) {
    let source = step.source.unwrap_or(ActorId::at(0));
    let target = target.and_then(|target| match target {
        StepTarget::Written(actor) => Some(actor),
        StepTarget::Numbered(stem, number) => {
            sim.tally.numbered.get(&(stem, number)).copied().filter(|&actor| !sim.store.actors[actor].is_gone)
        }
    });
    (source, target.or(sim.store.actors[source].target).unwrap_or(source))
}

impl<'l> Script<'l> {
    pub fn new(sim: &mut Sim, steps: &'l [StepDef]) -> Self {
        let steps: Vec<Step> = steps.iter().map(|step| sim.chain(|sim| schedule(sim, step))).collect();
        let due = steps.iter().enumerate().filter(|(_, step)| step.times > 0);
        Self { upcoming: due.map(|(index, step)| Reverse((step.start, index))).collect(), steps }
    }

    pub fn add(&mut self, simulation: &'l Simulation, &AddedStep { at, like, ref target, walk, aim }: &AddedStep) {
        let Some(definition) = simulation.compiled.script.get(like) else { return };
        let target = target.as_ref().and_then(|name| {
            let written = simulation.actors().find(|&actor| simulation.actor_name(actor).matches(name));
            let one_of_many = || numbered(name).map(|(stem, number)| StepTarget::Numbered(NameHash::of(&stem), number));
            written.map(StepTarget::Written).or_else(one_of_many)
        });
        self.upcoming.push(Reverse((at, self.steps.len())));
        self.steps.push(Step { definition, target, walk, aim, start: at, every: 0.0, done: 0, times: 1 });
    }

    #[inline]
    pub fn next_time(&self) -> Time {
        self.upcoming.peek().map_or(Time::NEVER, |next| next.0.0)
    }

    /// Runs the first step that is due, and says whether there was one.
    #[inline]
    pub fn run_step(&mut self, sim: &mut Sim) -> bool {
        let is_due = self.upcoming.peek().is_some_and(|next| next.0.0 <= sim.now());
        if is_due && let Some(Reverse((_, index))) = self.upcoming.pop() {
            self.run(sim, index);
        }
        is_due
    }

    fn run(&mut self, sim: &mut Sim, index: usize) {
        let step = &mut self.steps[index];
        step.done += 1;
        let next = step.start.lap(step.done.into(), step.every);
        if step.done < step.times && next != Time::NEVER {
            self.upcoming.push(Reverse((next, index)));
        }
        let Step { definition, target, walk, aim, .. } = *step;
        let (source, target) = cast(sim, definition, target);
        sim.chain(|sim| {
            let spec = Spec { point: aim.into(), ..sim.plain_spec(source) };
            let payload = &Payload { is_aimed: aim.is_some(), ..Payload::NOTHING };
            if let Some(way) = walk {
                sim.store.set_steering(source, Some(way.into()));
            }
            sim.because(source, Happening::Scripted { step: definition.site }, |sim| {
                sim.run_actions(&definition.actions, &Context { payload, ..Context::new(&spec, target) });
            });
        });
    }
}

fn schedule<'l>(sim: &mut Sim, definition: &'l StepDef) -> Step<'l> {
    let (source, target) = cast(sim, definition, definition.target);
    let spec = sim.plain_spec(source);
    let context = Context::new(&spec, target);
    let start = Time::wait(sim.evaluate(&definition.at, &context));
    let every = definition.every.as_ref().map(|every| {
        let seconds = sim.evaluate(every, &context);
        sim.interval(seconds, source, every.site)
    });
    let times = sim.count_or_all(&definition.times, &context);
    Step {
        definition,
        target: definition.target,
        walk: definition.walk,
        aim: definition.aim,
        start,
        every: every.unwrap_or(0.0),
        done: 0,
        times: if every.is_some() { times } else { times.min(1) },
    }
}
