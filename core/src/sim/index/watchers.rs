//! Who is to hear of each [`Signal`] on an actor.

use std::num::NonZeroU32;

use super::sorted::Iter;
use super::{Dependent, SortedSet};
use crate::library::{AbilityId, ActorId, Signal};
use crate::sim::ids::{Age, EntryId, ProjectileId, RunId, SleeperId, WaitId};

/// Something to test again once values have settled. The order is that of T4, in which `spawned` is
/// its actor's place in the order of spawning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Recheck {
    /// Its requirements and its live formulas.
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
    /// A grant whose `charges` is a formula.
    Charges {
        spawned: u32,
        actor: ActorId,
        ability: AbilityId,
    },
    Buffered {
        spawned: u32,
        actor: ActorId,
    },
    /// Whether the actor stands, and which areas it is in.
    Presence {
        spawned: u32,
        actor: ActorId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Watcher {
    /// A live value, which goes stale.
    Value(Dependent),
    Recheck(Recheck),
    /// These six are not told: the rules ask for them by their signal, and get the oldest first.
    Entry(Age, EntryId),
    /// An entry that ticks or counts down on the event.
    Counter(Age, EntryId),
    Run(u64, RunId),
    Wait(Age, WaitId),
    Trigger(AbilityId),
    Projectile(Age, ProjectileId),
}

/// Those of one signal.
#[derive(Clone, Debug)]
pub(crate) struct WatcherList {
    signal: Signal,
    /// The next in its bucket.
    next: Option<ListPlace>,
    /// Each with the bits that the signal clears.
    pub sleepers: Vec<(SleeperId, u64)>,
    pub others: SortedSet<Watcher>,
}

/// A place in [`Watchers::lists`], from 1.
type ListPlace = NonZeroU32;

/// Nearly every change to a fact sends a signal, and nearly all go unheard. So this is a hash table that is mostly
/// empty, in which one look tells that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watchers {
    /// A bit for each list, by its signal's hash. In a crowd it spares most signals a look at the buckets.
    heard: u64,
    /// The first list of each. There are none, or a power of two.
    buckets: Vec<Option<ListPlace>>,
    /// One that has become empty is kept for its memory.
    lists: Vec<WatcherList>,
}

const BUCKETS_PER_LIST: usize = 8;

impl PartialEq for Watchers {
    fn eq(&self, other: &Self) -> bool {
        let is_within = |one: &Self, other: &Self| {
            one.lists.iter().all(|list| match other.list(list.signal) {
                Some(same) => (&same.sleepers, &same.others) == (&list.sleepers, &list.others),
                None => list.sleepers.is_empty() && list.others.is_empty(),
            })
        };
        is_within(self, other) && is_within(other, self)
    }
}

impl Watchers {
    pub fn clear(&mut self) {
        for list in &mut self.lists {
            list.sleepers.clear();
            list.others.clear();
        }
    }

    #[inline(always)]
    fn bit(signal: Signal) -> u64 {
        1 << (signal.bucket_hash() % 64)
    }

    #[inline(always)]
    fn bucket(&self, signal: Signal) -> usize {
        signal.bucket_hash() as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn place_of(&self, signal: Signal) -> Option<usize> {
        if self.heard & Self::bit(signal) == 0 {
            return None;
        }
        let mut next = *self.buckets.get(self.bucket(signal))?;
        loop {
            let place = next?.get() as usize - 1;
            if self.lists[place].signal == signal {
                return Some(place);
            }
            next = self.lists[place].next;
        }
    }

    #[inline(always)]
    pub fn list(&self, signal: Signal) -> Option<&WatcherList> {
        self.place_of(signal).map(|place| &self.lists[place])
    }

    fn list_mut(&mut self, signal: Signal) -> &mut WatcherList {
        let place = self.place_of(signal).unwrap_or_else(|| self.add_list(signal));
        &mut self.lists[place]
    }

    fn add_list(&mut self, signal: Signal) -> usize {
        let place = self.lists.len();
        self.lists.push(WatcherList { signal, next: None, sleepers: Vec::new(), others: SortedSet::default() });
        self.heard |= Self::bit(signal);
        let mut unfiled = place..=place;
        if self.buckets.len() < BUCKETS_PER_LIST * self.lists.len() {
            self.buckets = vec![None; (BUCKETS_PER_LIST * self.lists.len()).next_power_of_two()];
            unfiled = 0..=place;
        }
        for place in unfiled {
            let bucket = self.bucket(self.lists[place].signal);
            self.lists[place].next = std::mem::replace(&mut self.buckets[bucket], ListPlace::new(place as u32 + 1));
        }
        place
    }

    pub fn set(&mut self, signal: Signal, watcher: Watcher, watches: bool) {
        self.list_mut(signal).others.set(watcher, (), watches);
    }

    pub fn add_sleeper(&mut self, signal: Signal, sleeper: SleeperId, bits: u64) {
        self.list_mut(signal).sleepers.push((sleeper, bits));
    }

    pub fn clear_sleepers(&mut self, signal: Signal) {
        self.list_mut(signal).sleepers.clear();
    }

    /// All but the sleepers.
    #[inline]
    pub fn of(&self, signal: Signal) -> impl Iterator<Item = Watcher> {
        self.list(signal).map_or(Iter::List([].iter()), |list| list.others.iter()).map(|(watcher, ())| watcher)
    }
}
