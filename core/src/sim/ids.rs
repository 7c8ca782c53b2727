//! What names the things in a world. An id is used again once its thing has gone, and an age never is.

use crate::library::{Id, ids};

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

/// Numbers entries, waits, delayed applications and projectiles in the order they were made.
pub(crate) type Age = u64;
