//! Runs an ability's graph (A6, A9).

use smallvec::SmallVec;

use crate::asset::Edge;
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::RunId;
use crate::sim::observe::{Fault, Happening};
use crate::sim::store::{Flow, Progress, Spec};
use crate::sim::values::Context;

/// The rest of a pin's nodes, with their flow, and for a trace their cause.
#[derive(Clone, Copy)]
struct Pending<'l> {
    wires: &'l [Wire],
    flow: Flow,
    cause: Option<EventId>,
}

/// The pins still to run, last first. A list and not recursion, because graphs may loop.
struct Agenda<'l> {
    next: Pending<'l>,
    later: SmallVec<[Pending<'l>; 2]>,
}

impl<'l> Agenda<'l> {
    #[inline]
    fn add(&mut self, wires: &'l [Wire], flow: Flow, cause: Option<EventId>) {
        if wires.is_empty() {
            return;
        } else if !self.next.wires.is_empty() {
            self.later.push(self.next);
        }
        self.next = Pending { wires, flow, cause };
    }

    #[inline]
    fn take_node(&mut self) -> Option<(Wire, Flow, Option<EventId>)> {
        if self.next.wires.is_empty() {
            self.next = self.later.pop()?;
        }
        let wire = self.next.wires.split_off_first()?;
        Some((*wire, self.next.flow, self.next.cause))
    }
}

/// A node of a run, as a flow reaches it.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Visit<'l, 's> {
    pub run: RunId,
    pub index: u32,
    pub node: &'l NodeDef,
    pub flow: &'s Flow,
}

impl<'l> Sim<'l> {
    #[inline]
    pub(in crate::sim) fn flow_finished(&mut self, run: RunId) {
        let (left, is_cancelled) = (self.store.remove_flow(run), self.limits.is_chain_dropped());
        if is_cancelled || left == 0 {
            self.end_run(run, is_cancelled);
        }
    }

    /// Runs a pin's nodes, each until it waits. The caller counts as one of the run's flows.
    #[inline]
    pub fn run_pin(&mut self, run: RunId, wires: &'l [Wire], flow: Flow) {
        if !wires.is_empty() {
            self.run_wires(run, wires, flow);
        }
    }

    fn run_wires(&mut self, run: RunId, wires: &'l [Wire], flow: Flow) {
        let (held, outer) = (&self.store.runs[run], self.cause());
        let (spec, nodes) = (held.spec.clone(), &self.library.abilities[held.ability].nodes);
        let mut agenda = Agenda { next: Pending { wires, flow, cause: outer }, later: SmallVec::new() };
        while !self.store.runs[run].has_ended
            && let Some((Wire { to: index, site: wire }, flow, cause)) = agenda.take_node()
        {
            let node = &nodes[index as usize];
            self.with_cause(cause, |this| {
                if this.spend(spec.source, node.site) {
                    this.because(spec.source, Happening::NodeRan { site: node.site, wire }, |this| {
                        this.run_node(Visit { run, index, node, flow: &flow }, &spec, &mut agenda);
                    });
                } else {
                    this.end_run(run, true);
                }
            });
        }
    }

    #[inline(always)]
    fn run_node(&mut self, visit: Visit<'l, '_>, spec: &Spec, agenda: &mut Agenda<'l>) {
        let Visit { run, node, flow, .. } = visit;
        let (context, cause) = (&self.flow_context(run, spec, flow), self.cause());
        let mut go = |wires: &'l Wires, flow| agenda.add(wires, flow, cause);
        let pin = |holds| if holds { &node.then } else { &node.other };
        match &node.task {
            Task::End => self.end_run(run, false),
            Task::Commit(only) => go(pin(self.commit(self.store.runs[run].ability, *only, context)), *flow),
            Task::Branch(condition) => go(pin(self.holds(Some(condition), context)), *flow),
            Task::Do(actions) => {
                self.run_actions(actions, context);
                go(&node.then, *flow);
            }
            Task::Delay(length) => {
                let seconds = self.evaluate_length(length, context);
                let progress = if length.is_live { Progress::Live(seconds) } else { Progress::None };
                self.add_wait(visit, progress, Some(self.now() + Time::wait(seconds)));
            }
            Task::Repeat { times, every } => {
                let (times, seconds) = (self.count_or_all(times, context), self.evaluate(every, context));
                let every = self.interval(seconds, spec.source, every.site);
                if times <= 1 {
                    go(&node.then, *flow);
                } else {
                    self.add_wait(visit, Progress::Laps { every, next: 1, times }, Some(self.now().lap(1, every)));
                }
                if times > 0 {
                    go(&node.other, flow.on_lap(0));
                }
            }
            Task::Montage { seconds, rate, .. } => {
                let (length, speed) = (self.evaluate_length(seconds, context), self.evaluate(rate, context));
                if speed > 0.0 || rate.is_live {
                    self.play_montage(visit, length, speed, seconds.is_live || rate.is_live);
                } else {
                    self.fault(spec.source, Fault::RateNotPositive, rate.site);
                    go(&node.then, *flow);
                }
            }
            Task::WaitInput { edge: Edge::Release, input } if !self.is_held(run, *input) => {
                go(&node.then, flow.with_value(0.0));
            }
            Task::WaitUntil(condition) if self.holds(Some(condition), context) => go(&node.then, *flow),
            Task::WaitEvent { .. } | Task::WaitInput { .. } | Task::WaitUntil(_) => {
                self.wait_with_timeout(visit, context)
            }
            Task::WaitAttribute { attribute, .. } => {
                self.add_wait(visit, Progress::Seen(self.store.values_of(spec.source, *attribute).current), None);
            }
            Task::Targets(wanted) => {
                let shape = self.shape(&wanted.shape, context);
                if self.store.settings.left_to_game.targets && self.ask_for_targets(visit, shape) {
                    return;
                }
                go(&node.then, *flow);
                let (targets, picks) = self.targets((node.site, wanted), shape, flow, context);
                // Or a loop through this node could queue far more than its chain may ever run.
                self.limits.add_work(targets.len());
                let flow = self.store.leave_target(self.library, *flow);
                for (lap, &target) in targets.iter().enumerate().rev() {
                    agenda.add(
                        &node.other,
                        Flow { target, ..flow }.on_lap(lap),
                        picks.get(lap).copied().unwrap_or(cause),
                    );
                }
            }
            Task::Dash { distance, seconds } => {
                let (distance, seconds) = (self.evaluate(distance, context), self.evaluate(seconds, context));
                self.dash(visit, distance, seconds, context);
            }
            Task::WeaponTrace { .. } => self.begin_swing(visit, context),
            Task::Projectile(projectile) => {
                self.launch(visit, projectile, context);
                go(&node.then, *flow);
            }
        }
    }

    #[inline(always)]
    fn evaluate_length(&mut self, length: &Code, context: &Context) -> f64 {
        let seconds = self.evaluate(length, context);
        if length.is_live { self.interval(seconds, context.spec.source, length.site) } else { seconds }
    }

    /// The input, or else the ability's own (A8).
    fn is_held(&self, run: RunId, input: Option<TagId>) -> bool {
        let run = &self.store.runs[run];
        input.or(run.input).is_some_and(|input| self.store.actors[run.spec.source].held_inputs.contains(&input))
    }

    fn wait_with_timeout(&mut self, visit: Visit, context: &Context) {
        let timeout = visit.node.timeout.as_ref().map(|timeout| Time::wait(self.evaluate(timeout, context)));
        self.add_wait(visit, Progress::None, timeout.map(|timeout| self.now() + timeout));
    }
}
