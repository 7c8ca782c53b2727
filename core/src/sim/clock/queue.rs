//! The timers that have yet to go off, earliest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Time, Timer};

/// Up to so many, a sorted list is the cheapest.
const FEW: usize = 32;

/// A crowd's timers share instants, since a game acts once a frame. So beyond the first few they
/// are filed by instant, and each instant's are sorted when it comes. Where a timer is held has no
/// bearing on when it goes off.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// The first few, latest first.
    few: Vec<Timer>,
    crowd: Option<Box<Crowd>>,
}

#[derive(Clone, Debug, Default)]
struct Crowd {
    filed: FxHashMap<Time, Vec<Timer>>,
    /// The keys of `filed`.
    instants: BinaryHeap<Reverse<Time>>,
    /// Those that were filed for the running instant, of which so many have gone off.
    sorted: Vec<Timer>,
    taken: usize,
    /// Those that were set for the running instant, too late to be filed.
    late: BinaryHeap<Reverse<Timer>>,
    /// Emptied lists, kept for their memory.
    spare: Vec<Vec<Timer>>,
    len: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.few.len() + self.crowd.as_ref().map_or(0, |crowd| crowd.len)
    }

    pub fn clear(&mut self) {
        self.few.clear();
        self.crowd = None;
    }

    #[inline(always)]
    pub fn push(&mut self, timer: Timer, now: Time) {
        match &mut self.crowd {
            Some(crowd) => crowd.push(timer, now),
            None if self.few.len() == FEW => self.become_a_crowd(timer, now),
            None => self.push_among_few(timer),
        }
    }

    #[inline(always)]
    fn push_among_few(&mut self, timer: Timer) {
        self.few.push(timer);
        let mut rest = &mut self.few[..];
        while let [.., earlier, last] = rest
            && earlier.is_before(&timer)
        {
            *last = *earlier;
            rest.split_off_last_mut();
        }
        if let Some(place) = rest.last_mut() {
            *place = timer;
        }
    }

    #[cold]
    fn become_a_crowd(&mut self, timer: Timer, now: Time) {
        let crowd = self.crowd.insert(Box::default());
        for timer in self.few.drain(..).chain([timer]) {
            crowd.push(timer, now);
        }
    }

    #[inline]
    pub fn next_time(&self) -> Option<Time> {
        match &self.crowd {
            None => self.few.last().map(|timer| timer.at),
            Some(crowd) => crowd.next_time(),
        }
    }

    #[inline(always)]
    pub fn pop_due(&mut self, now: Time) -> Option<Timer> {
        match &mut self.crowd {
            None => self.few.pop_if(|timer| timer.at <= now),
            Some(crowd) => crowd.pop_due(now),
        }
    }

    /// In no order.
    pub fn timers(&self) -> Vec<Timer> {
        let mut timers = self.few.clone();
        if let Some(crowd) = &self.crowd {
            timers.extend(crowd.filed.values().flatten().chain(&crowd.sorted[crowd.taken..]));
            timers.extend(crowd.late.iter().map(|timer| timer.0));
        }
        timers
    }
}

impl Crowd {
    #[inline(never)]
    fn push(&mut self, timer: Timer, now: Time) {
        self.len += 1;
        if timer.at <= now {
            return self.late.push(Reverse(timer));
        }
        match self.filed.get_mut(&timer.at) {
            Some(timers) => timers.push(timer),
            None => self.file_first(timer),
        }
    }

    #[inline(never)]
    fn file_first(&mut self, timer: Timer) {
        let mut timers = self.spare.pop().unwrap_or_default();
        timers.push(timer);
        self.filed.insert(timer.at, timers);
        self.instants.push(Reverse(timer.at));
    }

    #[inline]
    fn next_time(&self) -> Option<Time> {
        let running = self.sorted.get(self.taken).or(self.late.peek().map(|timer| &timer.0));
        running.map(|timer| timer.at).or(self.instants.peek().map(|instant| instant.0))
    }

    #[inline]
    fn pop_due(&mut self, now: Time) -> Option<Timer> {
        if self.taken == self.sorted.len() && self.instants.peek().is_some_and(|instant| instant.0 <= now) {
            self.sort_next_instant();
        }
        let timer = match self.sorted.get(self.taken) {
            Some(&timer) if self.late.peek().is_none_or(|late| timer.is_before(&late.0)) => {
                self.taken += 1;
                timer
            }
            _ => self.late.pop()?.0,
        };
        self.len -= 1;
        Some(timer)
    }

    #[inline(never)]
    fn sort_next_instant(&mut self) {
        let Some(mut timers) = self.instants.pop().and_then(|instant| self.filed.remove(&instant.0)) else { return };
        // They come in a few sorted runs, which the stable sort only has to merge.
        timers.sort_by_key(|timer| timer.order);
        let mut emptied = std::mem::replace(&mut self.sorted, timers);
        self.taken = 0;
        // So that one crowded instant does not leave its memory with every later one.
        if self.spare.len() < 8 {
            emptied.clear();
            self.spare.push(emptied);
        }
    }
}
