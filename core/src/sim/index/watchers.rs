//! Who is to hear of each [`Signal`] on an actor.

use rustc_hash::FxHashMap;

use super::sorted::Iter;
use super::{Dependent, SortedSet};
use crate::library::{AbilityId, ActorId, Signal};
use crate::sim::ids::{Age, EntryId, RunId, SleeperId, WaitId};

/// Something to test again once values have settled. The order is that of T4, in which `spawned` is
/// its actor's place in the order of spawning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Recheck {
    /// Its `ongoing` and `removal`.
    Entry {
        spawned: u32,
        age: Age,
        entry: EntryId,
    },
    /// All of an actor's are tested together, in the order its abilities were granted.
    Triggers {
        spawned: u32,
        actor: ActorId,
        ability: AbilityId,
    },
    Wait {
        spawned: u32,
        age: Age,
        wait: WaitId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Watcher {
    /// A live value, which goes stale.
    Value(Dependent),
    Recheck(Recheck),
    /// These four are not told: the rules ask for them by their signal, and get the oldest first.
    Entry(Age, EntryId),
    Run(u64, RunId),
    Wait(Age, WaitId),
    Trigger(AbilityId),
}

/// Those of one signal.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WatcherList {
    /// Each with the bits that the signal clears.
    pub sleepers: Vec<(SleeperId, u64)>,
    pub others: SortedSet<Watcher>,
}

#[derive(Clone, Debug)]
pub(crate) struct Watchers {
    /// A list that has become empty is kept for its memory.
    by_signal: FxHashMap<Signal, WatcherList>,
    /// Whether each [`Signal::bucket`] has been watched, so that most signals need no search.
    buckets: [bool; 256],
}

impl Default for Watchers {
    fn default() -> Self {
        Self { by_signal: FxHashMap::default(), buckets: [false; 256] }
    }
}

impl PartialEq for Watchers {
    fn eq(&self, other: &Self) -> bool {
        let is_within = |one: &Self, other: &Self| {
            let mut lists = one.by_signal.iter().filter(|(_, list)| **list != WatcherList::default());
            lists.all(|(&signal, list)| other.may_have(signal) && other.list(signal) == Some(list))
        };
        is_within(self, other) && is_within(other, self)
    }
}

impl Watchers {
    pub fn clear(&mut self) {
        for list in self.by_signal.values_mut() {
            list.sleepers.clear();
            list.others.clear();
        }
        self.buckets = [false; 256];
    }

    fn list_mut(&mut self, signal: Signal) -> &mut WatcherList {
        self.buckets[signal.bucket() as usize] = true;
        self.by_signal.entry(signal).or_default()
    }

    pub fn set(&mut self, signal: Signal, watcher: Watcher, watches: bool) {
        self.list_mut(signal).others.set(watcher, (), watches);
    }

    pub fn add_sleeper(&mut self, signal: Signal, sleeper: SleeperId, bits: u64) {
        self.list_mut(signal).sleepers.push((sleeper, bits));
    }

    #[inline(always)]
    pub fn may_have(&self, signal: Signal) -> bool {
        self.buckets[signal.bucket() as usize]
    }

    #[inline(always)]
    pub fn list(&self, signal: Signal) -> Option<&WatcherList> {
        self.by_signal.get(&signal)
    }

    /// All but the sleepers.
    #[inline]
    pub fn of(&self, signal: Signal) -> impl Iterator<Item = Watcher> {
        self.list(signal).map_or(Iter::List([].iter()), |list| list.others.iter()).map(|(watcher, ())| watcher)
    }
}
