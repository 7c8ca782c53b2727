//! Runs action lists (X3 to X7).

use std::cell::Cell;

use super::{GameplayEvent, Stacks};
use crate::asset::{Edge, Op, RemovalOrder};
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::{Nesting, Time};
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::values::{Context, Locals, Scoped, whole};

impl Sim<'_> {
    pub fn run_actions(&mut self, actions: &[ActionDef], context: &Context) {
        let outer_reply = std::mem::take(&mut self.scratch.reply);
        for action in actions {
            let has_ended = context.run.is_some_and(|run| self.store.runs[run].has_ended);
            if has_ended || !self.spend_on(|| context.actor(action.to), action.site) {
                break;
            }
            let is_unheard = action.only_tells && !self.is_observed;
            if !is_unheard && self.holds(action.when.as_ref(), context) {
                self.run_action(action, context);
            }
        }
        self.scratch.reply = outer_reply;
    }

    #[inline(always)]
    fn run_action(&mut self, action: &ActionDef, context: &Context) {
        if self.side.is_none() || self.is_run_here(action, context) {
            self.doing(action.site, |this| this.operate(action, context));
        }
    }

    /// The commonest operations are told apart here, with nothing set up for the others.
    #[inline(always)]
    fn operate(&mut self, action: &ActionDef, context: &Context) {
        let to = context.actor(action.to);
        match &action.operation {
            Operation::ApplyEffect(application) => self.apply_by_action(application, to, context),
            Operation::Modify { attribute, op, magnitude } => self.modify(to, (*attribute, *op), magnitude, context),
            Operation::SendEvent { tag, value } => self.send_by_action(action, *tag, value, context),
            Operation::Calculate(call) => self.calculate(call, to, action.site, context),
            _ => self.operate_otherwise(action, to, context),
        }
    }

    #[inline(never)]
    fn operate_otherwise(&mut self, action: &ActionDef, to: ActorId, context: &Context) {
        match &action.operation {
            Operation::ApplyEffect(_)
            | Operation::Modify { .. }
            | Operation::SendEvent { .. }
            | Operation::Calculate(_) => {
                unreachable!("`operate` takes these")
            }
            Operation::RemoveEffects { matching, stacks, limit, order } => {
                let (stacks, limit) = (self.count_or_all(stacks, context), self.count_or_all(limit, context));
                self.remove_matching(to, matching, (stacks, limit, *order), context);
            }
            Operation::AdjustDuration { matching, seconds } => {
                let by = self.evaluate(seconds, context);
                for entry in self.matching(to, matching, context) {
                    self.adjust_duration(entry, by);
                }
            }
            Operation::PlayCue { tag, value } => {
                let (source, magnitude) = (context.spec.source, self.evaluate(value, context));
                self.tell(to, Happening::Cue { moment: CueMoment::Executed, tag: *tag, source, level: 1.0, magnitude });
            }
            Operation::AddTag(tag) => self.change_loose_tag(to, *tag, true),
            Operation::RemoveTag(tag) => self.change_loose_tag(to, *tag, false),
            Operation::SetLevel { level, ability } => {
                let level = self.evaluate(level, context);
                self.because(to, Happening::LevelSet { ability: *ability, level }, |this| {
                    this.set_level(to, *ability, level)
                });
            }
            Operation::Activate { ability, tag } => {
                self.activate_matching(to, *ability, *tag, context.aim_for(action.to))
            }
            Operation::Cancel(tags) => self.cancel_tagged(to, tags, None),
            Operation::Press(input) => self.input(to, *input, Edge::Press, context.aim_for(action.to)),
            Operation::Release(input) => self.input(to, *input, Edge::Release, context.aim_for(action.to)),
            Operation::Set { variable, value } => self.set_variable(*variable, value, context),
            Operation::Reply(value) => {
                let value = self.evaluate(value, context);
                if context.payload.can_reply {
                    self.scratch.event_value = value;
                }
            }
            Operation::Push { distance, seconds } => {
                let (distance, seconds) = (self.evaluate(distance, context), self.evaluate(seconds, context));
                if let Some(by) = context.other_than(action.to) {
                    self.push(to, by, distance, seconds);
                }
            }
            Operation::Despawn => self.dismiss(to, false),
            Operation::SetTarget => self.set_target(context.spec.source, context.target()),
            Operation::Spawn(spawn) => self.summon(action.site, spawn, context),
            Operation::RemoveSelf => {
                if let Some(entry) = context.entry {
                    self.remove_entry(entry);
                }
            }
        }
    }

    #[inline(never)]
    fn modify(&mut self, to: ActorId, (attribute, op): (AttributeId, Op), magnitude: &Code, context: &Context) {
        if !context.leaves_out(op) {
            let write = self.evaluate_write(attribute, op, magnitude, context);
            self.write(to, &write, context);
        }
    }

    #[inline(never)]
    fn send_by_action(&mut self, action: &ActionDef, tag: TagId, value: &Code, context: &Context) {
        let (to, value, other) =
            (context.actor(action.to), self.evaluate(value, context), context.other_than(action.to));
        let event = GameplayEvent { to, tag, value, other, sender: context.spec.origin };
        self.scratch.reply = self.send_event(event, action.site);
    }

    #[inline(never)]
    fn apply_by_action(&mut self, application: &ApplicationDef, to: ActorId, context: &Context) {
        let &ApplicationDef { effect, by, ref level, ref set_by_caller, ref stacks, ref delay, is_linked } =
            application;
        let mut spec = self.make_spec(context.spec, effect, context.actor(by), to);
        if self.library.uses.points && self.hands_point_on(context) {
            spec.point = context.spec.point;
        }
        if let Some(level) = level {
            spec.level = self.evaluate(level, context);
        }
        for (tag, value) in set_by_caller {
            spec.set_caller_value(*tag, self.evaluate(value, context));
        }
        let link = if is_linked { self.maker_of(context) } else { None };
        match (whole(self.evaluate(stacks, context)), self.evaluate(delay, context)) {
            (0, _) => {}
            (count, delay) if delay > 0.0 => {
                self.apply_later(spec, effect, to, Stacks { count, link }, Time::wait(delay))
            }
            (count, _) => _ = self.apply(spec, effect, to, Stacks { count, link }),
        }
    }

    /// Of effects, only one whose area is at its point does (P7).
    fn hands_point_on(&self, maker: &Context) -> bool {
        let is_at_point =
            |effect: EffectId| self.library.effects[effect].area.as_ref().is_some_and(|area| area.is_at_point);
        !maker.is_hook && maker.spec.point.get().is_some() && maker.spec.origin.effect.is_none_or(is_at_point)
    }

    #[inline(never)]
    fn remove_matching(&mut self, from: ActorId, query: &QueryDef, how: (u32, u32, RemovalOrder), context: &Context) {
        let (stacks @ 1.., limit, order) = how else { return };
        let mut found = self.matching(from, query, context);
        match order {
            RemovalOrder::Oldest => {}
            RemovalOrder::Newest => found.reverse(),
            RemovalOrder::Soonest => found.sort_by_key(|&entry| {
                let held = &self.store.entries[entry];
                (held.end.is_none(), held.counts_events, held.end)
            }),
        }
        for &entry in found.iter().take(limit as usize) {
            self.remove_stacks(entry, stacks);
        }
    }

    #[inline(never)]
    fn set_variable(&mut self, variable: usize, code: &Code, context: &Context) {
        let Some(variables) = context.variables else { return };
        let value = self.evaluate(code, context);
        let holder = if context.entry.is_some() { context.target() } else { context.spec.source };
        self.because(holder, Happening::VariableSet { site: code.site, value }, |this| {
            if context.spec.origin.effect.is_none() {
                this.store.set_ability_variable(holder, variables, variable, value);
            } else {
                this.store.set_effect_variable(this.library, context.entry, variables, variable, value);
            }
            this.step();
        });
    }

    #[inline(never)]
    fn calculate(&mut self, call: &CallDef, to: ActorId, site: SiteId, caller: &Context) {
        self.nested_in(Nesting::Calculations, to, site, |this| {
            if call.scoped.is_empty() {
                return this.run_calculation(call, &[], caller);
            }
            let scoped = this.evaluate_scoped(&call.scoped, caller);
            this.run_calculation(call, &scoped, caller);
        });
    }

    fn evaluate_scoped(&mut self, scoped: &[ScopedDef], caller: &Context) -> Vec<Scoped> {
        let mut evaluated = Vec::new();
        for &ScopedDef { of, attribute, op, ref magnitude, ref source_tags, ref target_tags } in scoped {
            if self.reader_passes(source_tags, target_tags, caller) {
                evaluated.push(Scoped { of, attribute, op, magnitude: self.evaluate(magnitude, caller) });
            }
        }
        evaluated
    }

    #[inline(always)]
    fn run_calculation(&mut self, call: &CallDef, scoped: &[Scoped], caller: &Context) {
        let (calculation, definition) = (call.calculation, &self.library.calculations[call.calculation]);
        let mut locals = Locals::from_slice(&definition.locals);
        let locals = Cell::from_mut(&mut locals[..]).as_slice_of_cells();
        let context = Context { locals, scoped, ..*caller };
        let ((), read) = self.with_inputs(
            #[inline(always)]
            |this| {
                for (input, code) in &call.inputs {
                    locals[*input].set(this.evaluate(code, caller));
                }
                this.evaluate_steps(definition, &context);
            },
        );
        let inputs = read.start as usize..read.end as usize;
        self.because(caller.target(), Happening::Calculated { calculation, inputs }, |this| {
            this.run_actions(&definition.actions, &context);
        });
    }
}
