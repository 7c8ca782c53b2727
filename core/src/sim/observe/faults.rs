//! What goes wrong in a run without stopping it (T5, T6), and the log of that.

use indexmap::IndexMap;

use crate::library::{SiteId, TagId};
use crate::sim::clock::Time;

/// Something wrong that the run went on from (T5, T6).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Fault {
    #[error("the formula gave no finite number, so it counts as 0")]
    NotFinite,
    #[error("the attribute would not be a finite number, so it keeps its value")]
    AttributeNotFinite,
    #[error("a set-by-caller value was never set, so it counts as 0")]
    CallerNotSet(TagId),
    #[error("the interval is under 1 ms, so it counts as 1 ms")]
    IntervalTooShort,
    #[error("the rate or speed is not above 0, so the node completes at once")]
    RateNotPositive,
    #[error("live values depend on each other, so the last settled value was read")]
    LiveLoop,
    #[error("things set each other off more than 64 deep, so the deepest did not run")]
    TooDeep,
    #[error("one chain passed a million actions, so the rest of it was dropped")]
    TooMuchWork,
    #[error("the actor already holds 10,000 of these")]
    TooMany,
    #[error("more than 10,000 dice were to be rolled at once, so they count as 0")]
    TooManyDice,
    #[error("there would be more than 100,000 actors at once, or 250,000 in one run, so these were left out")]
    TooManyActors,
    #[error("it did more work than a game's world may, so it is stopped for 10 s")]
    RanAway,
}

/// One fault at one field, however often it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaultRecord {
    pub fault: Fault,
    pub site: SiteId,
    pub first: Time,
    pub count: usize,
}

/// Kept with or without a trace, since a fault fails its run (K6). It grows with the fields, not with time.
#[derive(Clone, Debug, Default)]
pub(crate) struct FaultLog(IndexMap<(SiteId, Fault), FaultRecord>);

impl FaultLog {
    pub fn add(&mut self, fault: Fault, site: SiteId, now: Time) {
        self.0.entry((site, fault)).or_insert(FaultRecord { fault, site, first: now, count: 0 }).count += 1;
    }

    /// The earliest first.
    pub fn records(&self) -> Vec<FaultRecord> {
        self.0.values().copied().collect()
    }
}
