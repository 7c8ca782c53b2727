//! What a `Spawn` action leaves to be remembered (P12).

use super::*;
use crate::library::*;
use crate::sim::clock::{Subject, Time};

/// When a spawned actor despawns, if anything says so.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tenure {
    pub age: Age,
    pub end: Time,
    pub link: Option<Maker>,
}

impl Store {
    /// The number after the last that went with this name, from 1.
    pub fn next_name_number(&mut self, name: NameHash) -> u32 {
        let number = self.facts.name_numbers.get(name).unwrap_or(0).saturating_add(1);
        self.facts.name_numbers.insert(name, number);
        number
    }

    /// So that no later actor gets this number, or a lower one.
    pub fn reserve_name_number(&mut self, name: NameHash, number: u32) {
        self.facts.name_numbers.insert(name, self.facts.name_numbers.get(name).unwrap_or(0).max(number));
    }

    pub fn set_tenure(&mut self, actor: ActorId, tenure: Tenure) -> Subject {
        self.facts.actors[actor].tenure = Some(tenure.into());
        self.list_tenure(actor, true);
        Subject::Tenure(actor)
    }

    pub(super) fn end_tenure(&mut self, actor: ActorId) {
        self.list_tenure(actor, false);
        self.facts.actors[actor].tenure = None;
    }

    pub(super) fn list_tenure(&mut self, actor: ActorId, list: bool) {
        if let Some(&Tenure { age, link: Some(maker), .. }) = self.facts.actors[actor].tenure.as_deref() {
            self.index.links.set((maker, age), Linked::Actor(actor), list);
        }
    }
}
