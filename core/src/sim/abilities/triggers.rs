//! Triggers on tags and on being granted (A7). Those on events are set off as each is delivered.

use crate::library::*;
use crate::sim::Sim;
use crate::sim::reactions::Reaction;
use crate::sim::store::{Aim, Payload};

impl Sim<'_> {
    /// `TagAdded` does not fire for a tag that was there before the ability.
    pub(in crate::sim) fn is_spent_at_grant(&self, actor: ActorId, trigger: TriggerDef) -> bool {
        matches!(trigger, TriggerDef::TagAdded(tag) if self.has_tag(actor, tag))
    }

    pub(in crate::sim) fn trigger_holds(&self, actor: ActorId, trigger: TriggerDef) -> bool {
        match trigger {
            TriggerDef::Event(_) => false,
            TriggerDef::TagAdded(tag) | TriggerDef::TagPresent(tag) => self.has_tag(actor, tag),
            TriggerDef::Granted => true,
        }
    }

    /// Each trigger that now fires, and each `TagPresent` whose tag has gone.
    pub(in crate::sim) fn queue_due_triggers(&mut self, actor: ActorId) {
        for grant in 0..self.store.actors[actor].grants.len() {
            let ability = self.store.actors[actor].grants[grant].ability;
            for (row, &trigger) in self.library.abilities[ability].triggers.iter().enumerate() {
                let holds = self.trigger_holds(actor, trigger);
                let held = self.store.set_trigger_seen(actor, grant, row, holds);
                if holds != held && (holds || matches!(trigger, TriggerDef::TagPresent(_))) {
                    self.queue_reaction(Reaction::Trigger { actor, ability, trigger, fires: holds });
                }
            }
        }
    }

    pub(in crate::sim) fn trigger_reacts(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        trigger: TriggerDef,
        fires: bool,
    ) {
        match (fires, self.trigger_holds(actor, trigger)) {
            (true, true) if self.store.grant_of(actor, ability).is_some() => {
                self.activate(actor, ability, Aim::NONE, &Payload::NOTHING);
            }
            (false, false) => self.nested(actor, self.library.abilities[ability].site, |this| {
                this.cancel_where(actor, |running| running == ability);
            }),
            _ => {}
        }
    }
}
