//! The attempt that an actor keeps until it can activate (L5).

use super::*;
use crate::library::AbilityId;
use crate::sim::clock::{Subject, Time};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Buffered {
    pub age: Age,
    pub ability: AbilityId,
    pub target: ActorId,
    /// If it was given one.
    pub point: Point,
    pub until: Time,
    pub next_try: Time,
}

impl Store {
    /// The actor has to have none.
    pub fn add_buffered(&mut self, library: &Library, actor: ActorId, buffered: Buffered) -> Subject {
        self.facts.actors[actor].buffered = Some(buffered.into());
        self.list_buffered(library, actor, true);
        Subject::Buffered(actor)
    }

    pub fn take_buffered(&mut self, library: &Library, actor: ActorId) -> Option<Buffered> {
        self.list_buffered(library, actor, false);
        self.facts.actors[actor].buffered.take().map(|buffered| *buffered)
    }

    /// `None` if it has none, or that was already due then.
    pub fn set_next_try(&mut self, actor: ActorId, at: Time) -> Option<Subject> {
        let buffered = self.facts.actors[actor].buffered.as_mut()?;
        (std::mem::replace(&mut buffered.next_try, at) != at).then_some(Subject::Buffered(actor))
    }

    pub(super) fn list_buffered(&mut self, library: &Library, actor: ActorId, list: bool) {
        let Some(&Buffered { ability, target, .. }) = self.facts.actors[actor].buffered.as_deref() else { return };
        let recheck = Watcher::Recheck(Recheck::Buffered { spawned: self.facts.actors[actor].serial, actor });
        for &(who, signal) in library.abilities[ability].buffer.iter().flat_map(|buffer| &buffer.signals) {
            let read = self.facts.actor_among(who, &[actor, target, target]);
            self.index.actors[read].watchers.set(signal, recheck, list);
        }
    }
}
