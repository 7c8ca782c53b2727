//! Runs action lists (X3 to X7).

use smallvec::SmallVec;

use super::context::Scoped;
use super::*;
use crate::asset::{Edge, RemovalOrder};
use crate::library::code::Code;
use crate::library::*;

impl Engine<'_> {
    #[inline]
    pub fn run_actions(&mut self, actions: &[ActionDef], mut context: Context) {
        context.reply = 0.0;
        for action in actions {
            let has_ended = context.instance.is_some_and(|key| self.state.instances[key].has_ended);
            if has_ended || !self.spend(context.actor(action.to), action.site) {
                break;
            }
            if self.holds(action.when.as_ref(), &context)
                && (self.state.part.is_none() || self.is_run_here(action, &context))
            {
                let outer = self.state.acting.replace(action.site);
                self.run_action(action, &mut context);
                self.state.acting = outer;
            }
        }
    }

    fn run_action(&mut self, action: &ActionDef, context: &mut Context) {
        let (to, other) = (context.actor(action.to), context.other_than(action.to));
        match &action.deed {
            Deed::ApplyEffect { effect, by, level, set_by_caller, stacks, delay } => {
                let mut spec = self.make_spec(context.spec, *effect, context.actor(*by), to);
                if let Some(level) = level {
                    spec.level = self.evaluate(level, context);
                }
                for (tag, value) in set_by_caller {
                    spec.set_caller_value(*tag, self.evaluate(value, context));
                }
                match (whole(self.evaluate(stacks, context)), self.evaluate(delay, context)) {
                    (0, _) => {}
                    (stacks, delay) if delay > 0.0 => self.apply_later(spec, *effect, to, stacks, Time::wait(delay)),
                    (stacks, _) => _ = self.apply(spec, *effect, to, stacks),
                }
            }
            Deed::RemoveEffects { matching, stacks, limit, order } => {
                let (stacks, limit) = (self.count_or_all(stacks, context), self.count_or_all(limit, context));
                let mut found =
                    self.find_entries(to, |this, entry| stacks > 0 && this.matches(matching, context, &entry.spec));
                match order {
                    RemovalOrder::Oldest => {}
                    RemovalOrder::Newest => found.reverse(),
                    RemovalOrder::Soonest => {
                        found.sort_by_key(|&key| self.state.entries[key].end.unwrap_or(Time::NEVER))
                    }
                }
                found.into_iter().take(limit as usize).for_each(|key| self.remove_stacks(key, stacks));
            }
            Deed::AdjustDuration { matching, seconds } => {
                let by = Time::from_seconds(self.evaluate(seconds, context));
                let found = self.find_entries(to, |this, entry| this.matches(matching, context, &entry.spec));
                found.into_iter().for_each(|key| self.move_end(key, by));
            }
            Deed::Modify { attribute, op, magnitude } => {
                let write = self.evaluate_write(*attribute, *op, magnitude, context);
                self.write(to, write, context);
            }
            Deed::SendEvent { tag, value } => {
                let value = self.evaluate(value, context);
                context.reply = self.send_event(to, *tag, value, other, context.spec.origin, action.site);
            }
            Deed::PlayCue { tag, value } => {
                let (source, magnitude) = (context.spec.source, self.evaluate(value, context));
                self.record(
                    to,
                    Happening::Cue { moment: CueMoment::Executed, tag: *tag, source, level: 1.0, magnitude },
                );
            }
            Deed::AddTag(tag) => self.change_loose_tag(to, *tag, true),
            Deed::RemoveTag(tag) => self.change_loose_tag(to, *tag, false),
            Deed::SetLevel { level, ability } => {
                let level = self.evaluate(level, context);
                self.because(to, Happening::LevelSet { ability: *ability, level }, |this| {
                    this.set_level(to, *ability, level)
                });
            }
            Deed::Activate { ability, tag } => self.activate_matching(to, *ability, *tag, other),
            Deed::Cancel(tags) => self.cancel_tagged(to, tags, None),
            Deed::Press(input) => self.input(to, *input, Edge::Press, other),
            Deed::Release(input) => self.input(to, *input, Edge::Release, other),
            Deed::Calculate { calculation, inputs, scoped } => {
                self.nested_calculation(to, action.site, |this| this.calculate(*calculation, inputs, scoped, context));
            }
            Deed::Set { variable, value } => self.set_variable(*variable, value, context),
            Deed::Reply(value) => {
                let value = self.evaluate(value, context);
                if context.handed.can_reply {
                    self.state.event_value = value;
                }
            }
            Deed::RemoveSelf => {
                if let Some(key) = context.entry {
                    self.remove_entry(key, false);
                }
            }
        }
    }

    pub fn count_or_all(&mut self, count: &Option<Code>, context: &Context) -> u32 {
        count.as_ref().map_or(u32::MAX, |count| whole(self.evaluate(count, context)))
    }

    pub(super) fn change_loose_tag(&mut self, actor: ActorId, tag: TagId, add: bool) {
        // All that follows is a result of the tag's change.
        let (outer, changed) = (self.state.cause, self.change_tag(actor, tag, add, true));
        (self.state.cause, self.state.acting) = (changed.or(outer), None);
        self.step();
        self.state.cause = outer;
    }

    pub(super) fn set_level(&mut self, actor: ActorId, ability: Option<AbilityId>, level: f64) {
        match ability {
            Some(ability) => self.set_ability_level(actor, ability, level),
            None => {
                self.state.actors[actor].level = level;
                self.level_changed(actor);
            }
        }
        self.step();
    }

    fn set_variable(&mut self, variable: usize, code: &Code, context: &Context) {
        let Some(variables) = context.variables else { return };
        let value = self.evaluate(code, context);
        self.state.variables[variables][variable] = value;
        let holder = if context.entry.is_some() { context.target } else { context.spec.source };
        self.because(holder, Happening::VariableSet { site: code.site, value }, |this| {
            context.entry.inspect(|&key| this.renew_modifiers(key));
            this.touch(holder);
            this.step();
        });
    }

    fn calculate(
        &mut self,
        calculation: CalculationId,
        inputs: &[(usize, Code)],
        scoped: &[ScopedDef],
        caller: &Context,
    ) {
        let (definition, locals) = (&self.library.calculations[calculation], self.state.stack.len());
        let scoped: SmallVec<[Scoped; 2]> = scoped
            .iter()
            .map(|&ScopedDef { of, attribute, op, ref magnitude }| Scoped {
                of,
                attribute,
                op,
                magnitude: self.evaluate(magnitude, caller),
            })
            .collect();
        let context = Context { locals, scoped: &scoped, ..*caller };
        self.state.stack.extend_from_slice(&definition.defaults);
        let ((), inputs) = self.with_inputs(|this| {
            for (input, code) in inputs {
                this.state.stack[locals + input] = this.evaluate(code, caller);
            }
            this.state.guards.calls = 0;
            this.evaluate_steps(definition, &context);
        });
        self.because(caller.target, Happening::Calculated { calculation, inputs }, |this| {
            this.run_actions(&definition.actions, context)
        });
        self.state.stack.truncate(locals);
    }
}
