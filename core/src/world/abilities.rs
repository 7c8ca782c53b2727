//! Granting, activating, committing and ending abilities (A1 to A7, A12, E10).

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::arena::{EntryKey, InstanceKey, VariablesKey, select};
use super::context::{Handover, Origin};
use super::flows::Flow;
use super::obstacles::Cleared;
use super::react::Reaction;
use super::state::{Ended, Entry};
use super::*;
use crate::asset::{AbilityRemoval, CommitPart};
use crate::formula::{Reason, Reasons};
use crate::library::*;

/// An ability that an actor has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Grant {
    pub ability: AbilityId,
    pub givers: SmallVec<[Giver; 1]>,
    /// As last evaluated, so that `cooldown(…)` never has to evaluate a formula.
    pub charges: u32,
    /// For each trigger, whether its tag was there when last looked at, or whether it has fired.
    pub seen: SmallVec<[bool; 4]>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Giver {
    /// `None` for a grant that nothing takes back.
    pub entry: Option<EntryKey>,
    pub level: f64,
    pub input: Option<TagId>,
}

impl Grant {
    pub fn level(&self) -> f64 {
        self.givers.iter().map(|giver| giver.level).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn input(&self) -> Option<TagId> {
        self.givers.iter().find_map(|giver| giver.input)
    }
}

/// One run of an ability.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Instance {
    pub ability: AbilityId,
    pub spec: Arc<Spec>,
    pub target: ActorId,
    pub variables: Option<VariablesKey>,
    pub input: Option<TagId>,
    /// Its flows that are running or waiting. At none, it ends.
    pub flows: u32,
    pub has_ended: bool,
    /// Its activation.
    pub cause: Option<EventId>,
}

impl State {
    pub(super) fn grant_of(&self, actor: ActorId, ability: AbilityId) -> Option<&Grant> {
        self.actors[actor].grants.iter().find(|grant| grant.ability == ability)
    }

    pub(super) fn instances_of(&self, actor: ActorId, ability: AbilityId) -> impl Iterator<Item = InstanceKey> {
        self.actors[actor].instances.iter().copied().filter(move |&key| self.instances[key].ability == ability)
    }
}

impl Engine<'_> {
    pub(super) fn grant_mut(&mut self, actor: ActorId, ability: AbilityId) -> Option<&mut Grant> {
        self.state.actors[actor].grants.iter_mut().find(|grant| grant.ability == ability)
    }

    /// In the order they were granted.
    pub(super) fn granted(
        &self,
        actor: ActorId,
        wanted: impl Fn(&Grant, &AbilityDef) -> bool,
    ) -> SmallVec<[AbilityId; 4]> {
        select(&self.state.actors[actor].grants, |grant| {
            wanted(grant, &self.library.abilities[grant.ability]).then_some(grant.ability)
        })
    }

    pub(super) fn grant(&mut self, actor: ActorId, granted: &GrantDef, level: f64, entry: Option<EntryKey>) {
        let entry = entry.filter(|_| granted.removal != AbilityRemoval::Keep);
        self.give(actor, granted.ability, Giver { entry, level, input: granted.input });
    }

    pub(super) fn give(&mut self, actor: ActorId, ability: AbilityId, giver: Giver) {
        let (definition, level) = (&self.library.abilities[ability], giver.level);
        if self.state.actors[actor].is_gone {
            return;
        }
        if let Some(grant) = self.grant_mut(actor, ability) {
            match grant.givers.iter_mut().find(|held| held.entry == giver.entry) {
                Some(held) if held.entry.is_some() => *held = giver,
                Some(held) => (held.level, held.input) = (held.level.max(level), held.input.or(giver.input)),
                None => grant.givers.push(giver),
            }
            return;
        }
        let seen = definition
            .triggers
            .iter()
            .map(|trigger| matches!(*trigger, TriggerDef::TagAdded(tag) if self.has_tag(actor, tag)));
        let seen = seen.collect();
        let charges = self.charges_at_grant(actor, ability, level);
        self.state.actors[actor].grants.push(Grant { ability, givers: [giver].into(), charges, seen });
        self.state.actors[actor].may_react = true;
        self.record(actor, Happening::Granted { ability });
        self.state_changed(actor);
    }

    /// For `cooldown(…)` to go by until the first attempt.
    fn charges_at_grant(&mut self, actor: ActorId, ability: AbilityId, level: f64) -> u32 {
        let spec = Spec { origin: Origin { effect: None, ability: Some(ability) }, level, ..self.plain_spec(actor) };
        let target = self.state.actors[actor].target.unwrap_or(actor);
        let context = Context { variables: self.variables_for_attempt(actor, ability), ..Context::new(&spec, target) };
        whole(self.observe(actor, |this| this.evaluate(&this.library.abilities[ability].charges, &context))).max(1)
    }

    pub(super) fn grant_abilities(&mut self, key: EntryKey) {
        let Entry { effect, target, .. } = self.state.entries[key];
        for (row, granted) in self.library.effects[effect].granted_abilities.iter().enumerate() {
            self.grant(target, granted, self.state.entries[key].ability_levels[row], Some(key));
        }
    }

    pub(super) fn revoke_abilities(&mut self, key: EntryKey) {
        let Entry { effect, target, .. } = self.state.entries[key];
        let mut cancelled = SmallVec::<[AbilityId; 2]>::new();
        for &GrantDef { ability, removal, .. } in &self.library.effects[effect].granted_abilities {
            if self.take_back(target, ability, Some(key)) && removal == AbilityRemoval::CancelImmediately {
                cancelled.push(ability);
            }
        }
        if !cancelled.is_empty() {
            self.cancel_where(target, |_, ability| cancelled.contains(&ability));
        }
    }

    /// Says whether that was its last giver.
    pub(super) fn take_back(&mut self, actor: ActorId, ability: AbilityId, entry: Option<EntryKey>) -> bool {
        let Some(grant) = self.grant_mut(actor, ability) else { return false };
        grant.givers.retain(|giver| giver.entry != entry);
        let is_revoked = grant.givers.is_empty();
        if is_revoked {
            self.state.actors[actor].grants.retain(|grant| grant.ability != ability);
            self.record(actor, Happening::Revoked { ability });
            self.state_changed(actor);
        }
        is_revoked
    }

    pub(super) fn set_ability_level(&mut self, actor: ActorId, ability: AbilityId, level: f64) {
        self.grant_mut(actor, ability)
            .into_iter()
            .flat_map(|grant| &mut grant.givers)
            .for_each(|giver| giver.level = level);
    }

    /// Makes due each trigger that now fires, and each `TagPresent` whose tag has gone (A7).
    pub(super) fn find_due_triggers(&mut self, actor: ActorId) {
        for index in 0..self.state.actors[actor].grants.len() {
            let ability = self.state.actors[actor].grants[index].ability;
            for (row, &trigger) in self.library.abilities[ability].triggers.iter().enumerate() {
                let holds = self.trigger_holds(actor, trigger);
                let held = std::mem::replace(&mut self.state.actors[actor].grants[index].seen[row], holds);
                if holds != held && (holds || matches!(trigger, TriggerDef::TagPresent(_))) {
                    self.state.reactions.push(Reaction::Trigger { actor, ability, trigger, fires: holds });
                }
            }
        }
    }

    pub(super) fn trigger_holds(&self, actor: ActorId, trigger: TriggerDef) -> bool {
        match trigger {
            TriggerDef::Event(_) => false,
            TriggerDef::TagAdded(tag) | TriggerDef::TagPresent(tag) => self.has_tag(actor, tag),
            TriggerDef::Granted => true,
        }
    }

    pub(super) fn trigger_reacts(&mut self, actor: ActorId, ability: AbilityId, trigger: TriggerDef, fires: bool) {
        match (fires, self.trigger_holds(actor, trigger)) {
            (true, true) if self.state.grant_of(actor, ability).is_some() => {
                self.activate(actor, ability, None, Handover::default());
            }
            (false, false) => self.nested(actor, self.library.abilities[ability].site, |this| {
                this.cancel_where(actor, |_, running| running == ability)
            }),
            _ => {}
        }
    }

    pub(super) fn activate_matching(
        &mut self,
        actor: ActorId,
        ability: Option<AbilityId>,
        tag: Option<TagId>,
        aim: Option<ActorId>,
    ) {
        let tagged = self.granted(actor, |grant, definition| {
            Some(grant.ability) != ability && tag.is_some_and(|tag| self.library.tags.any_under(&definition.tags, tag))
        });
        ability
            .into_iter()
            .chain(tagged)
            .for_each(|ability| _ = self.activate(actor, ability, aim, Handover::default()));
    }

    /// Returns what stood in its way.
    pub(super) fn activate(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        aim: Option<ActorId>,
        handed: Handover,
    ) -> Reasons {
        if !self.starts_here(actor, ability) {
            return Reasons::default();
        }
        self.nested(actor, self.library.abilities[ability].site, |this| {
            let started = this
                .clear_to_activate(actor, ability, aim, handed)
                .and_then(|cleared| this.begin(ability, cleared, handed));
            if let Err(reasons) = started {
                this.record(actor, Happening::Failed { ability, reasons });
            }
            started.err().unwrap_or_default()
        })
    }

    /// An attempt that records no failure (R4). Says whether it activated.
    pub fn activate_by_rotation(&mut self, actor: ActorId, ability: AbilityId, rule: usize) -> bool {
        // A client chooses for the player, also what only the server will start.
        let starts_here = self.starts_here(actor, ability);
        if !starts_here && !self.state.is_a_client() {
            return false;
        }
        let quieten =
            |this: &mut Self, is_quiet| this.state.trace.iter_mut().for_each(|trace| trace.is_quiet = is_quiet);
        quieten(self, true);
        let cleared = self.clear_to_activate(actor, ability, None, Handover::default());
        quieten(self, false);
        if let Some(trace) = &mut self.state.trace
            && cleared.as_ref().is_err_and(|reasons| *reasons == Reason::Cost.into())
        {
            trace.starve(actor, self.state.now);
        }
        cleared.is_ok_and(|cleared| {
            self.because(actor, Happening::Rotated { ability, rule }, |this| {
                !starts_here || this.begin(ability, cleared, Handover::default()).is_ok()
            })
        })
    }

    /// The ones that a `PerActor` ability keeps, or else scratch ones that an instance copies.
    pub(super) fn variables_for_attempt(&mut self, actor: ActorId, ability: AbilityId) -> Option<VariablesKey> {
        let definition = &self.library.abilities[ability];
        let kept = self.state.actors[actor].kept_variables.iter().find(|(kept, _)| *kept == ability);
        if definition.variables.is_empty() || kept.is_some() {
            return kept.map(|(_, key)| *key);
        }
        let key = self.state.variables.insert(definition.variables.as_slice().into());
        if definition.is_per_actor {
            self.state.actors[actor].kept_variables.push((ability, key));
        } else {
            self.state.ended.push(Ended::Variables(key));
        }
        Some(key)
    }

    fn begin(&mut self, ability: AbilityId, cleared: Cleared, handed: Handover) -> Result<(), Reasons> {
        let Cleared { spec, target, mut variables, input } = cleared;
        self.state.revision += 1;
        let (definition, actor) = (&self.library.abilities[ability], spec.source);
        if definition.is_per_actor {
            let old = self.state.instances_of(actor, ability).next();
            old.inspect(|&old| self.end_instance(old, false));
            // Its `on_end` may have started it again, and there are never two (A2).
            if self.state.instances_of(actor, ability).next().is_some() {
                return Err(Reason::Active.into());
            }
        }
        if !self.has_room(self.state.actors[actor].instances.len(), actor, definition.site) {
            return Ok(());
        }
        if !definition.is_per_actor {
            variables = variables.map(|scratch| self.state.variables.insert(self.state.variables[scratch].clone()));
        }
        let key = self.state.instances.insert(Instance {
            ability,
            spec: Arc::new(spec),
            target,
            variables,
            input,
            flows: 1,
            has_ended: false,
            cause: None,
        });
        self.state.actors[actor].instances.push(key);
        self.because(actor, Happening::Activated { ability, target }, |this| {
            this.state.instances[key].cause = this.state.cause;
            this.hold_tags(actor, &definition.owned_tags, true);
            this.state_changed(actor);
            this.step();
            this.cancel_tagged(actor, &definition.cancel_tags, Some(ability));
            let flow = Flow { target, handed };
            if definition.start.is_empty() && !this.state.instances[key].has_ended {
                this.commit(key, None, flow);
            }
            this.run_pin(key, &definition.start, flow);
            this.flow_finished(key);
        });
        Ok(())
    }

    /// Says whether it could (A4).
    pub(super) fn commit(&mut self, key: InstanceKey, only: Option<CommitPart>, flow: Flow) -> bool {
        let (ability, spec) = (self.state.instances[key].ability, self.state.instances[key].spec.clone());
        let (definition, actor) = (&self.library.abilities[ability], spec.source);
        let reasons = self.commit_obstacles(ability, only, &self.flow_context(key, &spec, flow));
        if !reasons.is_empty() {
            self.record(actor, Happening::CommitFailed { ability, reasons });
            return false;
        }
        self.because(actor, Happening::Committed { ability }, |this| {
            for (effect, part) in [(definition.cooldown, CommitPart::Cooldown), (definition.cost, CommitPart::Cost)] {
                if let Some(effect) = effect.filter(|_| only.is_none_or(|only| only == part)) {
                    this.apply_as(&spec, effect, actor);
                }
            }
        });
        true
    }

    pub(super) fn cancel_tagged(&mut self, actor: ActorId, tags: &[TagId], spared: Option<AbilityId>) {
        self.cancel_where(actor, |library, ability| {
            Some(ability) != spared
                && tags.iter().any(|&tag| library.tags.any_under(&library.abilities[ability].tags, tag))
        });
    }

    pub(super) fn cancel_where(&mut self, actor: ActorId, is_cancelled: impl Fn(&Library, AbilityId) -> bool) {
        let found = select(&self.state.actors[actor].instances, |&key| {
            is_cancelled(self.library, self.state.instances[key].ability).then_some(key)
        });
        found.into_iter().for_each(|key| self.end_instance(key, true));
    }

    pub(super) fn end_instance(&mut self, key: InstanceKey, cancelled: bool) {
        let instance = &mut self.state.instances[key];
        if std::mem::replace(&mut instance.has_ended, true) {
            return;
        }
        let Instance { ability, spec, target, variables, .. } = instance.clone();
        let (definition, actor) = (&self.library.abilities[ability], spec.source);
        self.state.ended.extend(
            variables
                .filter(|_| !definition.is_per_actor)
                .map(Ended::Variables)
                .into_iter()
                .chain([Ended::Instance(key)]),
        );
        self.state.actors[actor].instances.retain(|held| *held != key);
        self.state.actors[actor].is_prompted = true;
        self.because(actor, Happening::Ended { ability, cancelled }, |this| {
            this.drop_waits_of(actor, key);
            this.hold_tags(actor, &definition.owned_tags, false);
            this.state_changed(actor);
            this.step();
            if let Some(first) = definition.on_end.first() {
                let context = Context { variables, ..Context::new(&spec, target) }.with_value(cancelled.into());
                this.nested(actor, first.site, |this| this.run_actions(&definition.on_end, context));
            }
        });
    }
}
