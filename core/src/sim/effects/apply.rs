//! Applying a spec (E3 to E5).

use smallvec::smallvec;

use crate::asset::Rules;
use crate::formula::{Reason, Reasons};
use crate::library::code::Who;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::{Age, EntryId, Maker, VariablesId};
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Spec, StackEnd};
use crate::sim::values::{Context, whole};

#[derive(Clone, Copy, Default)]
pub(crate) enum ApplyResult {
    Executed,
    Entry(Age),
    Refused(Reasons),
    /// Its target has gone, or a guard of T6 stopped it.
    #[default]
    Dropped,
}

/// The stacks that an application brings, and what they are linked to (E13).
#[derive(Clone, Copy)]
pub(crate) struct Stacks {
    pub count: u32,
    pub link: Option<Maker>,
}

impl Stacks {
    pub const fn unlinked(count: u32) -> Self {
        Self { count, link: None }
    }
}

/// What an application works out before it changes anything (E4).
pub(super) struct EvaluatedSpec {
    pub added: u32,
    pub link: Option<Maker>,
    pub is_charge: bool,
    pub strength: f64,
    /// As it will be afterwards.
    pub stacks: u32,
    pub variables: Option<VariablesId>,
    pub duration: Option<Time>,
    /// The same before rounding.
    pub seconds: f64,
    pub max_duration: Option<Time>,
    pub interval: Option<f64>,
    pub ability_levels: Vec<f64>,
}

impl Sim<'_> {
    /// Applies an effect whose source, level and set-by-caller values are `maker`'s.
    pub(in crate::sim) fn apply_as(&mut self, maker: &Spec, effect: EffectId, target: ActorId) {
        self.apply(self.make_spec(maker, effect, maker.source, target), effect, target, Stacks::unlinked(1));
    }

    pub fn apply(&mut self, mut spec: Spec, effect: EffectId, target: ActorId, stacks: Stacks) -> ApplyResult {
        if self.store.actors[target].is_gone {
            return ApplyResult::Dropped;
        } else if self.is_a_client() {
            return self.apply_on_client(spec, effect, target, stacks.count);
        }
        self.nested(target, self.library.effects[effect].site, |this| {
            this.take_snapshots(&mut spec, effect, Who::TARGET, target);
            let landing = this.apply_spec(&spec, effect, target, stacks);
            if let ApplyResult::Refused(reasons) = landing {
                this.tell(target, Happening::Refused { effect, source: spec.source, reasons });
            }
            landing
        })
    }

    pub(in crate::sim) fn apply_spec(
        &mut self,
        spec: &Spec,
        effect: EffectId,
        target: ActorId,
        Stacks { count: added, link }: Stacks,
    ) -> ApplyResult {
        let definition = &self.library.effects[effect];
        let mut context = self.application_context(definition, spec, target);
        let is_charge = definition.may_recharge_in_turn && self.is_charge(effect, &context);
        let stack = match &definition.stacking {
            _ if is_charge => self.find_charges(effect, added, &mut context),
            Some(stacking) => self.find_stack(effect, stacking, added, &mut context),
            None => {
                self.evaluate_variables(definition, None, &context);
                None
            }
        };
        let strength = self.strength(definition, &context);
        // A client has checked before it predicts, and does not take a prediction back by itself.
        let reasons =
            if self.is_a_client() { Reasons::default() } else { self.refusals(definition, strength, &context) };
        if !reasons.is_empty() {
            return ApplyResult::Refused(reasons);
        }

        if definition.is_instant {
            let applied = Happening::Applied { effect, entry: None, source: spec.source, level: spec.level, stacks: 1 };
            self.because(target, applied, |this| {
                this.sample_ui_text(definition, &context);
                this.execute(effect, &context);
                this.after_application(effect, &context);
            });
            return ApplyResult::Executed;
        }
        let Some(terms) = self.terms(definition, &context) else {
            return ApplyResult::Refused(Reason::NoDuration.into());
        };
        let terms = EvaluatedSpec { added, link, is_charge, strength, ..terms };
        if let Some(stack) = stack {
            self.join_stack(stack, terms, &context)
        } else if self.has_room(self.store.entry_count(target), target, definition.site) {
            ApplyResult::Entry(self.add_entry(effect, target, Spec { since: self.now(), ..spec.clone() }, terms))
        } else {
            ApplyResult::Dropped
        }
    }

    /// Takes the target's snapshots and evaluates the variables, as an application that joins no stack would.
    #[inline]
    pub fn prepare_alone<'s>(&mut self, spec: &'s mut Spec, effect: EffectId, target: ActorId) -> Context<'s> {
        let definition = &self.library.effects[effect];
        self.take_snapshots(spec, effect, Who::TARGET, target);
        let context = self.application_context(definition, spec, target);
        self.evaluate_variables(definition, None, &context);
        context
    }

    /// Its variables are scratch, which an entry copies.
    #[inline]
    fn application_context<'s>(&mut self, definition: &EffectDef, spec: &'s Spec, target: ActorId) -> Context<'s> {
        let variables = (!definition.variables.is_empty()).then(|| self.store.scratch_variables(Default::default()));
        Context { variables, ..Context::new(spec, target) }
    }

    /// Each sees its value in the entry that the application joins, and else 0.
    #[inline(always)]
    pub fn evaluate_variables(&mut self, definition: &EffectDef, joined: Option<EntryId>, context: &Context) {
        if let Some(variables) = context.variables {
            self.fill_variables(variables, definition, joined, context);
        }
    }

    fn fill_variables(
        &mut self,
        variables: VariablesId,
        definition: &EffectDef,
        joined: Option<EntryId>,
        context: &Context,
    ) {
        *self.store.scratch_variables_mut(variables) =
            match joined.and_then(|entry| self.store.entries[entry].variables) {
                Some(old) => self.store.variables[old].clone(),
                None => smallvec![0.0; definition.variables.len()],
            };
        for (index, code) in definition.variables.iter().enumerate() {
            let value = self.evaluate(code, context);
            self.store.scratch_variables_mut(variables)[index] = value;
        }
    }

    /// In its exclusive group, if it has one (E14).
    #[inline(always)]
    pub(in crate::sim) fn strength(&mut self, definition: &EffectDef, context: &Context) -> f64 {
        definition.exclusive.as_ref().map_or(0.0, |exclusive| self.evaluate(&exclusive.strength, context))
    }

    /// `None` if it has no duration.
    #[inline]
    fn terms(&mut self, definition: &EffectDef, context: &Context) -> Option<EvaluatedSpec> {
        let (mut duration, mut seconds) = (None, 0.0);
        let rounded = |value| if definition.counted_event.is_some() { whole(value).into() } else { value };
        if let Some(code) = &definition.duration {
            let value = self.check_formula(code, context, |value| rounded(value) > 0.0, Reason::NoDuration)?;
            let length;
            (length, seconds) = self.duration_of(definition, value, context.target());
            duration = Some(length);
        }
        let max_duration = definition.stacking.as_ref().and_then(|stacking| stacking.max_duration.as_ref());
        let max_duration = max_duration.map(|most| Time::wait(rounded(self.evaluate(most, context))));
        let interval = definition.period.as_ref().and_then(|period| period.seconds.as_ref()).map(|code| {
            let seconds = self.evaluate(code, context);
            self.interval(seconds, context.target(), code.site)
        });
        let mut ability_levels = Vec::new();
        for grant in &definition.granted_abilities {
            ability_levels.push(self.evaluate(&grant.level, context));
        }
        Some(EvaluatedSpec {
            added: 1,
            link: None,
            is_charge: false,
            strength: 0.0,
            seconds,
            stacks: context.stacks,
            variables: context.variables,
            duration,
            max_duration,
            interval,
            ability_levels,
        })
    }

    fn add_entry(&mut self, effect: EffectId, target: ActorId, spec: Spec, terms: EvaluatedSpec) -> Age {
        let entry = self.store.add_entry(self.library, effect, target, spec);
        if terms.stacks != 1 {
            self.store.set_stacks(self.library, entry, terms.stacks);
        }
        if let Some(variables) = terms.variables {
            self.store.set_entry_variables(self.library, entry, variables);
        }
        if self.library.effects[effect].has_extras {
            self.set_extras(entry, &terms, true);
        }
        if let Some(maker) = terms.link {
            self.store.add_link(entry, maker, terms.added, terms.stacks);
        }
        self.store.set_terms(entry, terms.duration, terms.ability_levels);
        let age = self.store.entries[entry].age;
        self.because(target, self.applied(entry), |this| {
            this.keep_cause(Cause::OfAge(age));
            if let Some(duration) = terms.duration {
                this.set_end(entry, this.store.entries[entry].present(this.now()) + duration);
            }
            if let Some(interval) = terms.interval {
                this.start_period(entry, interval);
            }
            if this.should_be_on(entry) {
                this.switch_on(entry);
            } else {
                this.start_inhibited(entry);
            }
            this.finish_application(entry, true);
        });
        age
    }

    /// What an application leaves for an entry to remember.
    #[inline(never)]
    pub(super) fn set_extras(&mut self, entry: EntryId, terms: &EvaluatedSpec, is_new: bool) {
        let held = &self.store.entries[entry];
        let (definition, present) = (&self.library.effects[held.effect], held.present(self.now()));
        if let Some(exclusive) = &definition.exclusive {
            self.store.set_strength(exclusive, entry, terms.strength);
        }
        if definition.live_duration().is_some() && (is_new || !terms.is_charge) {
            self.store.set_live_duration(entry, terms.seconds);
        }
        if terms.is_charge {
            self.store.set_in_turn(entry, true);
            self.store.drop_stack_ends(entry, u32::MAX);
        } else if let Some(duration) = terms.duration
            && is_new
            && definition.has_separate_ends()
        {
            self.store
                .add_stack_end(entry, StackEnd { at: present + duration, stacks: terms.stacks, link: terms.link });
        }
    }

    #[inline(always)]
    pub(in crate::sim) fn applied(&self, entry: EntryId) -> Happening {
        let entry = &self.store.entries[entry];
        let Spec { source, level, .. } = entry.spec;
        Happening::Applied { effect: entry.effect, entry: Some(entry.number()), source, level, stacks: entry.stacks }
    }

    /// The execution at application (E5, X2), then E3.
    #[inline(always)]
    pub(super) fn finish_application(&mut self, entry: EntryId, period_started: bool) {
        if self.library.effects[self.store.entries[entry].effect].acts_on_application() && !self.is_a_client() {
            self.act_on_application(entry, period_started);
        }
    }

    fn act_on_application(&mut self, entry: EntryId, period_started: bool) {
        let held = &self.store.entries[entry];
        let (effect, spec, is_on) = (held.effect, held.spec.clone(), held.is_on);
        let (definition, context) = (&self.library.effects[effect], self.entry_context(entry, &spec));
        self.sample_ui_text(definition, &context);
        match &definition.period {
            Some(period) if is_on && period_started && period.execute_on_application => self.execute(effect, &context),
            None if is_on && self.library.rules == Rules::Standard => self.execute_once(definition, &context),
            _ => {}
        }
        if let Some(exclusive @ ExclusiveDef { refuses_weaker: true, .. }) = &definition.exclusive
            && !self.store.entries[entry].is_gone
        {
            self.remove_rivals(exclusive, entry);
        }
        self.after_application(effect, &context);
    }

    #[inline(always)]
    fn after_application(&mut self, effect: EffectId, context: &Context) {
        let definition = &self.library.effects[effect];
        let is_gone = |this: &Self| context.entry.is_some_and(|entry| this.store.entries[entry].is_gone);
        if !definition.removes.is_empty() && !is_gone(self) {
            self.remove_others(effect, context);
        }
        if !definition.on_application.is_empty() && !is_gone(self) {
            self.run_actions(&definition.on_application, context);
        }
    }
}
