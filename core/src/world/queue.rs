//! The timers that have yet to go off, earliest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use serde::{Deserialize, Serialize};

use super::Time;
use super::timers::Timer;

/// Up to so many, a heap is the cheapest, because it never allocates.
const FEW: usize = 32;

/// A crowd's timers share instants, since a game acts once a frame. So beyond the first few they
/// are filed by instant, and each instant's are sorted when it comes.
///
/// Where a timer is held has no bearing on when it goes off, so a save is a plain list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Timer>", into = "Vec<Timer>")]
pub(super) struct Queue {
    /// The first few, and those that come too late to join `sorted`.
    heap: BinaryHeap<Reverse<Timer>>,
    /// All later than `sorted`.
    filed: BTreeMap<Time, Vec<Timer>>,
    /// What is left of those that were filed for this instant.
    sorted: VecDeque<Timer>,
    len: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, timer: Timer) {
        self.len += 1;
        if self.heap.len() < FEW || self.sorted.front().is_some_and(|running| timer.at <= running.at) {
            self.heap.push(Reverse(timer));
        } else {
            self.filed.entry(timer.at).or_default().push(timer);
        }
    }

    #[inline]
    pub fn next_time(&self) -> Option<Time> {
        let filed = self.sorted.front().map(|timer| timer.at).or_else(|| self.filed.keys().next().copied());
        match (self.heap.peek(), filed) {
            (Some(Reverse(timer)), Some(filed)) => Some(timer.at.min(filed)),
            (timer, filed) => timer.map(|timer| timer.0.at).or(filed),
        }
    }

    #[inline(always)]
    pub fn pop_due(&mut self, now: Time) -> Option<Timer> {
        if self.sorted.is_empty() && !self.filed.is_empty() {
            self.sort_due(now);
        }
        let first = self.heap.peek().filter(|timer| timer.0.at <= now);
        let timer = if first.is_some_and(|first| self.sorted.front().is_none_or(|sorted| first.0 < *sorted)) {
            self.heap.pop()?.0
        } else {
            self.sorted.pop_front()?
        };
        self.len -= 1;
        Some(timer)
    }

    #[inline(never)]
    fn sort_due(&mut self, now: Time) {
        if let Some(instant) = self.filed.first_entry().filter(|instant| *instant.key() <= now) {
            let mut timers = instant.remove();
            // They come in a few sorted runs, which the stable sort only has to merge.
            timers.sort();
            self.sorted = timers.into();
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Timer) -> bool) {
        self.heap.retain(|timer| keep(&timer.0));
        self.sorted.retain(&keep);
        self.filed.retain(|_, timers| {
            timers.retain(&keep);
            !timers.is_empty()
        });
        self.len = self.heap.len() + self.sorted.len() + self.filed.values().map(Vec::len).sum::<usize>();
    }
}

impl From<Vec<Timer>> for Queue {
    fn from(timers: Vec<Timer>) -> Self {
        let mut queue = Self::default();
        timers.into_iter().for_each(|timer| queue.push(timer));
        queue
    }
}

/// In order, so that equal worlds give equal saves.
impl From<Queue> for Vec<Timer> {
    fn from(Queue { heap, filed, sorted, .. }: Queue) -> Self {
        let mut timers: Self =
            heap.into_iter().map(|timer| timer.0).chain(sorted).chain(filed.into_values().flatten()).collect();
        timers.sort();
        timers
    }
}
