//! Beginning and ending the runs of abilities (A2, A3, A6).

use smallvec::SmallVec;

use super::obstacles::Attempt;
use crate::formula::{Reason, Reasons};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::{Maker, RunId};
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Aim, Flow, Payload, Run};
use crate::sim::values::Context;

impl Sim<'_> {
    /// The ability, and then each other that has the tag.
    pub fn activate_matching(&mut self, actor: ActorId, ability: Option<AbilityId>, tag: Option<TagId>, aim: Aim) {
        let library = self.library;
        let tagged = self.granted(actor, |grant| {
            Some(grant.ability) != ability
                && tag.is_some_and(|tag| library.tags.any_under(&library.abilities[grant.ability].tags, tag))
        });
        for ability in ability.into_iter().chain(tagged) {
            self.activate_or_wait(actor, ability, aim);
        }
    }

    /// Returns what stood in its way.
    pub fn activate(&mut self, actor: ActorId, ability: AbilityId, aim: Aim, payload: &Payload) -> Reasons {
        if !self.starts_here(actor, ability) {
            return Reasons::default();
        }
        self.nested(actor, self.library.abilities[ability].site, |this| {
            let reasons = match this.clear_to_activate(actor, ability, aim, payload) {
                Ok(attempt) => this.begin(attempt, payload),
                Err(reasons) => reasons,
            };
            if !reasons.is_empty() {
                this.tell(actor, Happening::Failed { ability, reasons });
            }
            reasons
        })
    }

    /// Of an attempt that has passed its checks. Returns what still stood in its way.
    pub(in crate::sim) fn begin(&mut self, attempt: Attempt, payload: &Payload) -> Reasons {
        let Attempt { ability, spec, target, variables, input, is_aimed } = attempt;
        let (definition, actor) = (&self.library.abilities[ability], spec.source);
        if definition.is_per_actor
            && let Some(old) = self.store.first_run_of(actor, ability)
        {
            self.end_run(old, false);
            // Its `on_end` may have started it again, and there are never two (A2).
            if self.store.first_run_of(actor, ability).is_some() {
                return Reason::Active.into();
            } else if self.store.actors[actor].is_gone {
                return Reason::NotGranted.into();
            }
        }
        if !self.has_room(self.store.run_count(actor), actor, definition.site) {
            return Reasons::default();
        }
        let variables = variables.map(|first_values| match definition.is_per_actor {
            true => self.store.keep_variables(self.library, actor, ability),
            false => self.store.copy_variables(first_values),
        });
        let number = self.store.next_run_number();
        let run = Run { number, ability, spec: spec.clone(), target, variables, input, flows: 1, has_ended: false };
        self.because(actor, Happening::Activated { ability, target }, |this| {
            this.keep_cause(Cause::OfRun(number));
            let run = this.changing_tags(actor, |store, library, listener| store.add_run(library, run, listener));
            this.step();
            if !definition.cancel_tags.is_empty() {
                this.cancel_tagged(actor, &definition.cancel_tags, Some(ability));
            }
            let flow = Flow { target, trail: None, payload: Payload { is_aimed, ..*payload } };
            if definition.start.is_empty() && !this.store.runs[run].has_ended {
                this.commit(ability, None, &this.flow_context(run, &spec, &flow));
            }
            this.run_pin(run, &definition.start, flow);
            this.flow_finished(run);
        });
        Reasons::default()
    }

    pub fn cancel_tagged(&mut self, actor: ActorId, tags: &[TagId], spared: Option<AbilityId>) {
        let library = self.library;
        self.cancel_where(actor, |ability| {
            Some(ability) != spared && library.tags.any_under_any(&library.abilities[ability].tags, tags)
        });
    }

    pub fn cancel_where(&mut self, actor: ActorId, is_cancelled: impl Fn(AbilityId) -> bool) {
        let runs = self.store.runs_on(actor).filter(|&run| is_cancelled(self.store.runs[run].ability));
        for run in runs.collect::<SmallVec<[RunId; 4]>>() {
            self.end_run(run, true);
        }
    }

    pub fn end_run(&mut self, run: RunId, cancelled: bool) {
        self.close_run(run, cancelled, &self.library.abilities[self.store.runs[run].ability].on_end);
    }

    /// Cancels it without its `on_end` (T8).
    pub(in crate::sim) fn discard_run(&mut self, run: RunId) {
        self.close_run(run, true, &[]);
    }

    fn close_run(&mut self, run: RunId, cancelled: bool, on_end: &[ActionDef]) {
        let Run { ability, ref spec, target, variables, flows, has_ended: false, .. } = self.store.runs[run] else {
            return;
        };
        let actor = spec.source;
        self.because(actor, Happening::Ended { ability, cancelled }, |this| {
            if flows > 0 {
                this.drop_waits_of(run);
            }
            this.changing_tags(actor, |store, library, listener| store.end_run(library, run, listener));
            this.step();
            this.release_links(Maker::Run(run));
            if let Some(first) = on_end.first() {
                let (spec, payload) = (this.store.runs[run].spec.clone(), &Payload::of(cancelled.into()));
                let context = Context { variables, payload, ..Context::new(&spec, target) };
                this.nested(actor, first.site, |this| this.run_actions(on_end, &context));
            }
        });
    }
}
