//! Runs an ability's graph (A6, A9).

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::arena::InstanceKey;
use super::context::Handover;
use super::waits::Waiting;
use super::*;
use crate::asset::Edge;
use crate::library::*;

/// What travels along a wire.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Flow {
    pub target: ActorId,
    pub handed: Handover,
}

impl Flow {
    pub fn with_value(self, value: f64) -> Self {
        Self { handed: Handover { value, ..self.handed }, ..self }
    }

    pub fn on_lap(self, lap: usize) -> Self {
        Self { handed: Handover { index: lap as f64, ..self.handed }, ..self }
    }
}

/// The pins still to run, last first. A list and not recursion, because graphs may loop.
#[derive(Default)]
struct Agenda<'w>(SmallVec<[Pending<'w>; 4]>);

/// The rest of a pin's nodes, with their flow and their cause.
type Pending<'w> = (&'w [Wire], Flow, Option<EventId>);

impl<'w> Agenda<'w> {
    fn add(&mut self, pin: &'w [Wire], flow: Flow, cause: Option<EventId>) {
        if !pin.is_empty() {
            self.0.push((pin, flow, cause));
        }
    }

    fn next_node(&mut self) -> Option<(Wire, Flow, Option<EventId>)> {
        let (pin, flow, cause) = self.0.pop()?;
        self.add(&pin[1..], flow, cause);
        Some((pin[0], flow, cause))
    }
}

impl<'a> Engine<'a> {
    pub(super) fn node(&self, key: InstanceKey, node: u32) -> &'a NodeDef {
        &self.library.abilities[self.state.instances[key].ability].nodes[node as usize]
    }

    pub(super) fn flow_context<'s>(&self, key: InstanceKey, spec: &'s Spec, flow: Flow) -> Context<'s> {
        Context {
            instance: Some(key),
            variables: self.state.instances[key].variables,
            handed: flow.handed,
            ..Context::new(spec, flow.target)
        }
    }

    pub(super) fn flow_finished(&mut self, key: InstanceKey) {
        self.state.instances[key].flows -= 1;
        let is_cancelled = self.state.guards.is_chain_dropped();
        if is_cancelled || self.state.instances[key].flows == 0 {
            self.end_instance(key, is_cancelled);
        }
    }

    /// Runs a pin's nodes, each until it waits. The caller counts as one of the instance's flows.
    pub(super) fn run_pin(&mut self, key: InstanceKey, pin: &'a [Wire], flow: Flow) {
        let (spec, outer) = (self.state.instances[key].spec.clone(), self.state.cause);
        let mut agenda = Agenda::default();
        agenda.add(pin, flow, outer);
        while let Some((Wire { to: node, site: wire }, flow, cause)) =
            agenda.next_node().filter(|_| !self.state.instances[key].has_ended)
        {
            let site = self.node(key, node).site;
            self.state.cause = cause;
            if self.spend(spec.source, site) {
                self.because(spec.source, Happening::NodeRan { site, wire }, |this| {
                    this.run_node(key, node, &spec, flow, &mut agenda)
                });
            } else {
                self.end_instance(key, true);
            }
        }
        self.state.cause = outer;
    }

    fn run_node(&mut self, key: InstanceKey, index: u32, spec: &Spec, flow: Flow, agenda: &mut Agenda<'a>) {
        let (node, context, cause) = (self.node(key, index), self.flow_context(key, spec, flow), self.state.cause);
        let mut go = |pin: &'a Wires, flow| agenda.add(pin, flow, cause);
        let (actor, now) = (spec.source, self.state.now);
        let (waiting, wakes_at) = match &node.task {
            Task::End => return self.end_instance(key, false),
            Task::Commit(only) => {
                return go(if self.commit(key, *only, flow) { &node.then } else { &node.other }, flow);
            }
            Task::Branch(condition) => {
                return go(if self.holds(Some(condition), &context) { &node.then } else { &node.other }, flow);
            }
            Task::Do(actions) => {
                self.run_actions(actions, context);
                return go(&node.then, flow);
            }
            Task::Dash { distance, seconds } => {
                let (distance, seconds) = (self.evaluate(distance, &context), self.evaluate(seconds, &context));
                return self.dash(key, index, flow, distance, seconds);
            }
            Task::WeaponTrace { .. } => return self.begin_swing(key, index, flow, &context),
            Task::Projectile { .. } => {
                self.launch(key, index, flow, &context);
                return go(&node.then, flow);
            }
            Task::Targets { .. } if self.state.game_finds_targets => (Waiting::Targets, None),
            Task::Targets { .. } => {
                go(&node.then, flow);
                let targets = self.targets(node, &context).into_iter().enumerate();
                // Or a loop through this node could queue far more than its chain may ever run.
                self.state.guards.add_work(targets.len());
                return targets.rev().for_each(|(lap, target)| go(&node.other, Flow { target, ..flow }.on_lap(lap)));
            }
            Task::Repeat { times, every } => {
                let (times, seconds) = (self.count_or_all(times, &context), self.evaluate(every, &context));
                let every = self.interval(seconds, actor, every.site);
                if times <= 1 {
                    go(&node.then, flow);
                }
                if times > 0 {
                    go(&node.other, flow.on_lap(0));
                }
                if times <= 1 {
                    return;
                }
                (Waiting::Laps { every, next: 1, times }, Some(now.lap(1, every)))
            }
            Task::Montage { seconds, rate, .. } => {
                let (seconds, site, rate) =
                    (self.evaluate(seconds, &context), rate.site, self.evaluate(rate, &context));
                if rate > 0.0 {
                    return self.play_montage(key, index, flow, seconds, rate);
                }
                self.fault(actor, Fault::RateNotPositive, site);
                return go(&node.then, flow);
            }
            Task::Delay(seconds) => (Waiting::Timer, Some(now + Time::wait(self.evaluate(seconds, &context)))),
            Task::WaitEvent { tag, .. } => (Waiting::Event(*tag), None),
            Task::WaitInput { edge, input } => {
                let input = input.or(self.state.instances[key].input);
                if *edge == Edge::Release
                    && input.is_none_or(|input| !self.state.actors[actor].held_inputs.contains(&input))
                {
                    return go(&node.then, flow.with_value(0.0));
                }
                (Waiting::Input { input, is_press: *edge == Edge::Press }, None)
            }
            Task::WaitUntil(condition) if self.holds(Some(condition), &context) => return go(&node.then, flow),
            Task::WaitUntil(_) => (Waiting::Condition, None),
            Task::WaitAttribute { attribute, .. } => {
                (Waiting::Attribute(*attribute, self.state.actors[actor].slots[*attribute].values.current), None)
            }
        };
        let timeout = node.timeout.as_ref().map(|timeout| now + Time::wait(self.evaluate(timeout, &context)));
        self.add_wait(key, index, flow, waiting, wakes_at.or(timeout));
    }
}
