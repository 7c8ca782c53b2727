//! What names the things in a world. An id is used again once its thing has gone, and an age never is.

use crate::library::{ActorId, AttributeId, Id, ids};

ids! {
    EntryId,
    RunId,
    WaitId,
    DelayedId,
    ProjectileId,
    VariablesId,
    SleeperId,
    // One attribute of one actor.
    SlotId,
}

impl SlotId {
    /// Each actor has `stride` slots, one for each of the library's attributes.
    #[inline(always)]
    pub fn of(actor: ActorId, attribute: AttributeId, stride: usize) -> Self {
        Self::at(actor.index() * stride + attribute.index())
    }
}

/// The entry or the run whose `linked` action made something (E13), or the entry whose area gave it (P11).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Maker {
    Entry(EntryId),
    Run(RunId),
    Area(EntryId),
}

/// Numbers entries, waits, delayed applications, projectiles, buffered attempts and summons in the order they were made.
pub(crate) type Age = u64;
