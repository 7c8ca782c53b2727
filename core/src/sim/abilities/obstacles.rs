//! Whether an ability may activate (A1).

use crate::formula::tolerance::is_zero;
use crate::formula::{Reason, Reasons};
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::geometry::TOUCHING;
use crate::sim::ids::{EntryId, RunId, VariablesId};
use crate::sim::index::Watcher;
use crate::sim::observe::Evidence;
use crate::sim::store::{Aim, Payload, Spec, Variables};
use crate::sim::values::Context;

/// All that an activation has worked out before its checks.
pub(crate) struct Attempt {
    pub ability: AbilityId,
    /// With the ability's `set_by_caller` (A4).
    pub spec: Spec,
    pub target: ActorId,
    pub variables: Option<VariablesId>,
    pub input: Option<TagId>,
    /// It was given its point (R8).
    pub is_aimed: bool,
}

impl Attempt {
    pub fn context<'s>(&'s self, payload: &'s Payload) -> Context<'s> {
        Context { variables: self.variables, payload, ..Context::new(&self.spec, self.target) }
    }
}

impl Sim<'_> {
    /// The ones that a `PerActor` ability keeps, or else scratch ones.
    #[inline]
    pub(super) fn variables_for_attempt(&mut self, actor: ActorId, ability: AbilityId) -> Option<VariablesId> {
        let first_values = &self.library.abilities[ability].variables;
        if first_values.is_empty() {
            return None;
        }
        let kept = self.store.kept_variables(actor, ability);
        Some(kept.unwrap_or_else(|| self.store.scratch_variables(Variables::from_slice(first_values))))
    }

    /// At level 1 if the actor lacks the ability.
    #[inline]
    pub fn prepare(&mut self, actor: ActorId, ability: AbilityId, aim: Aim, payload: &Payload) -> Attempt {
        let (level, input) =
            self.store.grant_of(actor, ability).map_or((1.0, None), |grant| (grant.level(), grant.input()));
        let target = aim.target.or(self.store.actors[actor].target).unwrap_or(actor);
        let mut spec = Spec { since: self.now(), point: aim.point, ..Spec::of_ability(actor, level, ability) };
        let is_aimed = aim.point.get().is_some();
        if self.library.uses.points && !is_aimed {
            spec.point = self.position(target).into();
        }
        let variables = self.variables_for_attempt(actor, ability);
        let mut attempt = Attempt { ability, spec, target, variables, input, is_aimed };
        for (tag, value) in &self.library.abilities[ability].set_by_caller {
            let value = self.evaluate(value, &attempt.context(payload));
            attempt.spec.set_caller_value(*tag, value);
        }
        attempt
    }

    /// Fails with every reason that holds.
    pub fn clear_to_activate(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        aim: Aim,
        payload: &Payload,
    ) -> Result<Attempt, Reasons> {
        if self.store.grant_of(actor, ability).is_none() {
            return Err(Reason::NotGranted.into());
        }
        let (definition, mut attempt) = (&self.library.abilities[ability], self.prepare(actor, ability, aim, payload));
        let context = attempt.context(payload);
        let mut reasons = self.commit_obstacles(ability, None, &context);
        self.check_blocks(actor, definition, &mut reasons);
        if !self.passes(actor, &definition.activation) {
            self.fail(&mut reasons, Reason::Tags, |this| {
                (this.field(definition.site, "activation"), this.deciding_tags(actor, &definition.activation, None))
            });
        }
        if !self.passes(attempt.target, &definition.target_tags) {
            self.fail(&mut reasons, Reason::TargetTags, |this| {
                let evidence = this.deciding_tags(attempt.target, &definition.target_tags, None);
                (this.field(definition.site, "target_tags"), evidence)
            });
        }
        if let Some(condition) = &definition.condition {
            let holds = self.check_formula(condition, &context, |value| !is_zero(value), Reason::Condition);
            reasons.add_if(holds.is_none(), Reason::Condition);
        }
        if definition.is_per_actor
            && !definition.retrigger
            && let Some(run) = self.store.first_run_of(actor, ability)
        {
            self.fail(&mut reasons, Reason::Active, |this| {
                (this.field(definition.site, "retrigger"), Evidence::Held(vec![this.run_holder(run, None)]))
            });
        }
        if let Some(range) = &definition.range {
            self.check_range(range, &mut attempt, payload, &mut reasons);
        }
        if reasons.is_empty() { Ok(attempt) } else { Err(reasons) }
    }

    /// A point that it was given is drawn in to its range instead (P10, R8).
    #[inline(never)]
    fn check_range(&mut self, code: &Code, attempt: &mut Attempt, payload: &Payload, reasons: &mut Reasons) {
        let (owner, target) = (attempt.spec.source, attempt.target);
        let range = self.length(code, &attempt.context(payload));
        if let (Some(point), true) = (attempt.spec.point.get(), attempt.is_aimed) {
            let offset = point - self.position(owner);
            if offset.length() > range {
                attempt.spec.point = (self.position(owner) + offset * (range / offset.length())).into();
            }
            return;
        }
        // While any other check fails, it does not matter that the distance changes with no signal.
        if (self.is_moving(owner) || self.is_moving(target)) && (reasons.is_empty() || *reasons == Reason::Cost.into())
        {
            self.note_clock_read();
        }
        let distance = self.offset(owner, target).norm();
        if distance > range + TOUCHING {
            self.fail(reasons, Reason::Range, |this| {
                (this.library.sites[code.site].clone(), Evidence::TooFar { target, distance, range })
            });
        }
    }

    #[inline]
    fn check_blocks(&mut self, actor: ActorId, definition: &AbilityDef, reasons: &mut Reasons) {
        let library = self.library;
        let blocks = |blocked: &[TagId]| library.tags.any_under_any(&definition.tags, blocked);
        if !self.store.is_watched(actor, Signal::ACTIVATION) {
            return;
        }
        let (mut runs, mut entries): (Vec<RunId>, Vec<EntryId>) = Default::default();
        for watcher in self.store.watchers(actor, Signal::ACTIVATION) {
            match watcher {
                Watcher::Run(_, run) if blocks(&library.abilities[self.store.runs[run].ability].block_tags) => {
                    runs.push(run);
                }
                Watcher::Entry(_, entry)
                    if blocks(&library.effects[self.store.entries[entry].effect].blocked_ability_tags) =>
                {
                    entries.push(entry);
                }
                _ => {}
            }
        }
        for run in runs {
            self.fail(reasons, Reason::Blocked, |this| {
                let site = library.abilities[this.store.runs[run].ability].site;
                (this.field(site, "block_tags"), Evidence::Held(vec![this.run_holder(run, None)]))
            });
        }
        for entry in entries {
            self.fail(reasons, Reason::Blocked, |this| {
                let site = library.effects[this.store.entries[entry].effect].site;
                (this.field(site, "blocked_ability_tags"), Evidence::Held(vec![this.entry_holder(entry, None)]))
            });
        }
    }
}
