//! Actors: bringing them in, their own tags and levels, and taking them out.

mod crowds;
mod despawn;
mod growth;
mod spawn;
mod summons;

pub(crate) use crowds::Starter;
pub(super) use spawn::rng;

use super::Sim;
use super::observe::Happening;
use crate::library::*;

impl Sim<'_> {
    /// `AddTag` or `RemoveTag` (G2), as a whole step.
    pub fn change_loose_tag(&mut self, actor: ActorId, tag: TagId, add: bool) {
        let count = if self.store.actors[actor].is_gone {
            None
        } else {
            self.store.change_loose_tag(self.library, actor, tag, add)
        };
        let Some(count) = count else { return self.step() };
        self.because(actor, Happening::TagChanged { tag, count }, |this| {
            this.note_loose_tag(actor, tag, add);
            this.step();
        });
    }

    /// Of one of its abilities, or else its own (A12).
    pub fn set_level(&mut self, actor: ActorId, ability: Option<AbilityId>, level: f64) {
        match ability {
            Some(ability) => self.store.change_grant(actor, ability, |grant| {
                for giver in &mut grant.givers {
                    giver.level = level;
                }
            }),
            None => self.grow_to(actor, level),
        }
        self.step();
    }
}
