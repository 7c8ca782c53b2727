//! Handles to what comes and goes in a world.

use serde::{Deserialize, Serialize};

use super::*;
use crate::world::arena::{EntryKey, WaitKey};

/// An actor of the world that spawned it, and of that world's clones and saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorHandle {
    serial: u32,
    id: ActorId,
}

/// A lasting effect on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryHandle {
    pub(super) actor: ActorHandle,
    pub(super) age: u64,
}

/// A node of a running ability that the game has a part in: a target query or a montage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskHandle {
    pub(super) actor: ActorHandle,
    pub(super) age: u64,
}

impl State {
    #[inline]
    pub(super) fn handle(&self, id: ActorId) -> ActorHandle {
        ActorHandle { serial: self.actors[id].serial, id }
    }

    #[inline]
    pub(super) fn find_actor(&self, ActorHandle { serial, id }: ActorHandle) -> Result<ActorId, Error> {
        let is_there = self.actors.get(id.index()).is_some_and(|actor| actor.serial == serial && !actor.is_gone);
        if is_there { Ok(id) } else { Err(Error::Stale { kind: "actor" }) }
    }

    pub(super) fn find_entry(&self, EntryHandle { actor, age }: EntryHandle) -> Result<(ActorId, EntryKey), Error> {
        let found = self.find_actor(actor).ok().and_then(|actor| {
            Some((actor, *self.actors[actor].entries.iter().find(|&&key| self.entries[key].age == age)?))
        });
        found.ok_or(Error::Stale { kind: "entry" })
    }

    pub(super) fn find_task(&self, TaskHandle { actor, age }: TaskHandle) -> Result<(ActorId, WaitKey), Error> {
        let found = self.find_actor(actor).ok().and_then(|actor| {
            Some((actor, *self.actors[actor].waits.iter().find(|&&key| self.waits[key].age == age)?))
        });
        found.ok_or(Error::Stale { kind: "task" })
    }
}
