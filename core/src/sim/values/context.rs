//! Who and what a formula or an action is about.

use std::cell::Cell;

use crate::asset::Op;
use crate::library::code::Who;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::{EntryId, RunId, VariablesId};
use crate::sim::store::{Aim, Flow, Payload, Point, Spec};

/// A modifier that counts for one calculation's reads only (X4).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scoped {
    pub of: Who,
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'s> {
    pub spec: &'s Spec,
    /// The spec's source, the target, and an event's other actor.
    pub roles: [ActorId; 3],
    pub entry: Option<EntryId>,
    pub run: Option<RunId>,
    /// The stack count while there is no entry to ask.
    pub stacks: u32,
    pub variables: Option<VariablesId>,
    /// The running calculation's inputs and steps.
    pub locals: &'s [Cell<f64>],
    pub scoped: &'s [Scoped],
    pub payload: &'s Payload,
    /// Under an effect's `executions`: writes scale with stacks and count for its cues.
    pub is_executing: bool,
    /// The execution is for part of a period (L2).
    pub is_partial: bool,
    /// A hook is outside its writer's effect, so its snapshots are plain reads (V6).
    pub is_hook: bool,
}

impl<'s> Context<'s> {
    #[inline(always)]
    pub fn new(spec: &'s Spec, target: ActorId) -> Self {
        Self {
            spec,
            roles: [spec.source, target, target],
            entry: None,
            run: None,
            stacks: 1,
            variables: None,
            locals: &[],
            scoped: &[],
            payload: &Payload::NOTHING,
            is_executing: false,
            is_partial: false,
            is_hook: false,
        }
    }

    /// Of an action or a query, which can name only the three roles.
    #[inline(always)]
    pub fn actor(&self, role: Who) -> ActorId {
        role.among(&self.roles).unwrap_or(self.roles[0])
    }

    #[inline(always)]
    pub fn target(&self) -> ActorId {
        self.roles[1]
    }

    /// With a candidate in the place of the target.
    #[inline]
    pub fn at_target(&self, target: ActorId) -> Self {
        Self { roles: [self.roles[0], target, target], ..*self }
    }

    /// Only adds can be shared out (L2).
    #[inline(always)]
    pub fn leaves_out(&self, op: Op) -> bool {
        self.is_partial && !matches!(op, Op::Add | Op::AddFinal)
    }

    /// What an `Activate` or a `Press` that goes to `to` aims at (X7, R8).
    pub fn aim_for(&self, to: Who) -> Aim {
        Aim { target: self.other_than(to), point: if self.payload.is_aimed { self.spec.point } else { Point::NONE } }
    }

    /// The other actor of an action that goes to `to` (X7).
    #[inline]
    pub fn other_than(&self, to: Who) -> Option<ActorId> {
        let other = if to == Who::SOURCE { self.target() } else { self.spec.source };
        (other != self.actor(to)).then_some(other)
    }
}

impl Sim<'_> {
    /// Whom a formula means.
    #[inline(always)]
    pub fn actor_in(&self, context: &Context, who: Who) -> ActorId {
        self.store.actor_among(who, &context.roles)
    }

    /// For what an actor does with no effect or ability behind it.
    #[inline]
    pub fn plain_spec(&self, source: ActorId) -> Spec {
        Spec::new(source, self.store.actors[source].level)
    }

    /// `spec` is a copy of the entry's own.
    #[inline(always)]
    pub fn entry_context<'s>(&self, entry: EntryId, spec: &'s Spec) -> Context<'s> {
        let held = &self.store.entries[entry];
        Context { entry: Some(entry), variables: held.variables, ..Context::new(spec, held.target) }
    }

    /// `spec` is a copy of the run's own.
    #[inline(always)]
    pub fn flow_context<'s>(&self, run: RunId, spec: &'s Spec, flow: &'s Flow) -> Context<'s> {
        let variables = self.store.runs[run].variables;
        Context { run: Some(run), variables, payload: &flow.payload, ..Context::new(spec, flow.target) }
    }

    #[inline]
    pub fn stacks(&self, context: &Context) -> u32 {
        context.entry.map_or(context.stacks, |entry| self.store.entries[entry].stacks)
    }
}
