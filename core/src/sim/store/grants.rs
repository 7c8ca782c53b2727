//! The abilities that actors have.

use smallvec::SmallVec;

use super::*;
use crate::library::*;

#[derive(Clone, Debug)]
pub(crate) struct Grant {
    pub ability: AbilityId,
    pub givers: SmallVec<[Giver; 1]>,
    /// As last evaluated, so that `cooldown(…)` never has to evaluate a formula.
    pub charges: u32,
    /// For each trigger, whether its tag was there when last looked at, or whether it has fired.
    pub seen: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Giver {
    /// The age of the entry that gives it. `None` for a grant that nothing takes back.
    pub entry: Option<Age>,
    pub level: f64,
    pub input: Option<TagId>,
}

impl Grant {
    #[inline]
    pub fn level(&self) -> f64 {
        self.givers.iter().map(|giver| giver.level).reduce(f64::max).unwrap_or(1.0)
    }

    #[inline]
    pub fn input(&self) -> Option<TagId> {
        self.givers.iter().find_map(|giver| giver.input)
    }
}

impl Actor {
    #[inline]
    pub fn grant_of(&self, ability: AbilityId) -> Option<&Grant> {
        self.grants.iter().find(|grant| grant.ability == ability)
    }

    #[inline]
    pub fn kept_variables_of(&self, ability: AbilityId) -> Option<VariablesId> {
        self.kept_variables.iter().find(|(kept, _)| *kept == ability).map(|(_, kept)| *kept)
    }
}

impl Store {
    #[inline]
    pub fn grant_of(&self, actor: ActorId, ability: AbilityId) -> Option<&Grant> {
        self.facts.actors[actor].grant_of(ability)
    }

    pub fn add_grant(&mut self, library: &Library, actor: ActorId, grant: Grant) {
        let ability = grant.ability;
        self.facts.actors[actor].grants.push(grant);
        self.list_grant(library, actor, ability, true);
        if !library.abilities[ability].triggers.is_empty() {
            let spawned = self.facts.actors[actor].serial;
            self.index.rechecks.push(Recheck::Triggers { spawned, actor, ability });
        }
    }

    pub fn remove_grant(&mut self, library: &Library, actor: ActorId, ability: AbilityId) {
        self.facts.actors[actor].grants.retain(|grant| grant.ability != ability);
        self.list_grant(library, actor, ability, false);
    }

    pub(super) fn list_grant(&mut self, library: &Library, actor: ActorId, ability: AbilityId, list: bool) {
        let spawned = self.facts.actors[actor].serial;
        for &trigger in &library.abilities[ability].triggers {
            let (signal, watcher) = match trigger {
                TriggerDef::Event(tag) => (Signal::event(tag), Watcher::Trigger(ability)),
                TriggerDef::TagAdded(tag) | TriggerDef::TagPresent(tag) => {
                    (Signal::tag(tag), Watcher::Recheck(Recheck::Triggers { spawned, actor, ability }))
                }
                TriggerDef::Granted => continue,
            };
            self.index.actors[actor].watchers.set(signal, watcher, list);
        }
        for &signal in &library.abilities[ability].charges_follow {
            self.index.actors[actor].watchers.set(
                signal,
                Watcher::Recheck(Recheck::Charges { spawned, actor, ability }),
                list,
            );
        }
        self.index.signal(actor, Signal::ability(ability));
    }

    /// Changes who gives it, or its charges. Nothing happens if the actor lacks the ability.
    pub fn change_grant(&mut self, actor: ActorId, ability: AbilityId, change: impl FnOnce(&mut Grant)) {
        if let Some(grant) = self.facts.actors[actor].grants.iter_mut().find(|grant| grant.ability == ability) {
            change(grant);
            self.index.signal(actor, Signal::GRANT_TERMS);
        }
    }

    /// `grant` and `trigger` are places in their lists. Returns what it was.
    pub fn set_trigger_seen(&mut self, actor: ActorId, grant: usize, trigger: usize, is_seen: bool) -> bool {
        std::mem::replace(&mut self.facts.actors[actor].grants[grant].seen[trigger], is_seen)
    }

    #[inline]
    pub fn kept_variables(&self, actor: ActorId, ability: AbilityId) -> Option<VariablesId> {
        self.facts.actors[actor].kept_variables_of(ability)
    }

    /// Those of a `PerActor` ability, which begin at their first values if the actor has none yet.
    pub fn keep_variables(&mut self, library: &Library, actor: ActorId, ability: AbilityId) -> VariablesId {
        self.kept_variables(actor, ability).unwrap_or_else(|| {
            let kept = self.facts.variables.insert(Variables::from_slice(&library.abilities[ability].variables));
            self.facts.actors[actor].kept_variables.push((ability, kept));
            kept
        })
    }
}
