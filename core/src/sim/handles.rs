//! Handles to what comes and goes in a world.

use serde::{Deserialize, Serialize};

use super::ids::{EntryId, WaitId};
use super::store::{Facts, Store};
use crate::Error;
use crate::library::{ActorId, Id};

/// An actor of the world that spawned it, and of that world's clones and saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorHandle {
    pub(crate) serial: u32,
    pub(crate) id: ActorId,
}

/// A lasting effect on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryHandle {
    pub(crate) actor: ActorHandle,
    pub(crate) age: u64,
}

/// Something that the game has a part in: a target query, a montage, a weapon trace, a dash, a projectile or an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskHandle {
    pub(crate) actor: ActorHandle,
    pub(crate) age: u64,
}

impl Facts {
    #[inline]
    pub(crate) fn handle(&self, id: ActorId) -> ActorHandle {
        ActorHandle { serial: self.actors[id].serial, id }
    }

    #[inline]
    pub(crate) fn find_actor(&self, ActorHandle { serial, id }: ActorHandle) -> Result<ActorId, Error> {
        let is_there = self.actors.get(id.index()).is_some_and(|actor| actor.serial == serial && !actor.is_gone);
        if is_there { Ok(id) } else { Err(Error::Stale { kind: "actor" }) }
    }
}

impl Store {
    pub(crate) fn find_entry(&self, EntryHandle { actor, age }: EntryHandle) -> Result<EntryId, Error> {
        let found = self.find_actor(actor).ok().and_then(|actor| self.entry_of_age(actor, age));
        found.ok_or(Error::Stale { kind: "entry" })
    }

    pub(crate) fn find_task(&self, TaskHandle { actor, age }: TaskHandle) -> Result<WaitId, Error> {
        let found = self.find_actor(actor).ok().and_then(|actor| self.wait_of_age(actor, age));
        found.ok_or(Error::Stale { kind: "task" })
    }
}
