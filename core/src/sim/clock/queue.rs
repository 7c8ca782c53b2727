//! The timers that have yet to go off, earliest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Order, Subject, Time, Timer};

/// Up to so many, a sorted list is the cheapest.
const FEW: usize = 32;
const PREFETCH_COUNT: usize = 32;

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
    filed: FxHashMap<Time, Vec<Filed>>,
    /// The keys of `filed`.
    instants: BinaryHeap<Reverse<Time>>,
    /// Those that were filed for the running instant, of which so many have gone off.
    sorted: Vec<Filed>,
    sorted_at: Time,
    taken: usize,
    /// Those that were set for the running instant, too late to be filed.
    late: BinaryHeap<Reverse<Timer>>,
    /// Emptied lists, kept for their memory.
    spare: Vec<Vec<Filed>>,
    len: usize,
}

/// A timer without its time, which is the key that it is filed under.
#[derive(Clone, Copy, Debug)]
struct Filed {
    order: Order,
    subject: Subject,
}

impl Filed {
    #[inline]
    fn at(self, at: Time) -> Timer {
        Timer { at, order: self.order, subject: self.subject, chain: None }
    }
}

impl Queue {
    pub fn len(&self) -> usize {
        self.few.len() + self.crowd.as_ref().map_or(0, |crowd| crowd.len)
    }

    pub fn clear(&mut self) {
        self.few.clear();
        self.crowd = None;
    }

    /// Empties it for about as many timers again, and keeps the memory of its short lists.
    pub fn recycle(&mut self) {
        self.few.clear();
        let Some(Crowd { filed, instants, sorted, sorted_at: _, taken, late, spare, len }) = self.crowd.as_deref_mut()
        else {
            return;
        };
        for (_, mut timers) in filed.drain().filter(|(_, timers)| timers.capacity() <= FEW) {
            timers.clear();
            spare.push(timers);
        }
        instants.clear();
        sorted.clear();
        late.clear();
        (*taken, *len) = (0, 0);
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

    /// Those that go off next, after every [`PREFETCH_COUNT`] of the running instant's.
    #[inline(always)]
    pub fn subjects_to_prefetch(&self) -> Option<impl Iterator<Item = Subject>> {
        let crowd = self.crowd.as_ref().filter(|crowd| crowd.taken % PREFETCH_COUNT == 1)?;
        Some(crowd.sorted[crowd.taken..].iter().take(PREFETCH_COUNT).map(|filed| filed.subject))
    }

    /// In no order.
    pub fn timers(&self) -> Vec<Timer> {
        let mut timers = self.few.clone();
        if let Some(crowd) = &self.crowd {
            let files = crowd.filed.iter().map(|(&at, filed)| (at, &filed[..]));
            for (at, filed) in files.chain([(crowd.sorted_at, &crowd.sorted[crowd.taken..])]) {
                timers.extend(filed.iter().map(|filed| filed.at(at)));
            }
            timers.extend(crowd.late.iter().map(|timer| timer.0));
        }
        timers
    }
}

impl Crowd {
    #[inline(always)]
    fn push(&mut self, timer: Timer, now: Time) {
        self.len += 1;
        if timer.at <= now { self.push_late(Reverse(timer)) } else { self.file(timer.at, timer.order, timer.subject) }
    }

    #[inline(never)]
    fn push_late(&mut self, timer: Reverse<Timer>) {
        self.late.push(timer);
    }

    #[inline(never)]
    fn file(&mut self, at: Time, order: Order, subject: Subject) {
        let timers = self.filed.entry(at).or_insert_with(|| {
            self.instants.push(Reverse(at));
            self.spare.pop().unwrap_or_default()
        });
        timers.push(Filed { order, subject });
    }

    #[inline]
    fn next_time(&self) -> Option<Time> {
        if self.taken < self.sorted.len() {
            return Some(self.sorted_at);
        }
        self.late.peek().map(|timer| timer.0.at).or(self.instants.peek().map(|instant| instant.0))
    }

    #[inline]
    fn pop_due(&mut self, now: Time) -> Option<Timer> {
        if self.taken == self.sorted.len() && self.instants.peek().is_some_and(|instant| instant.0 <= now) {
            self.sort_next_instant();
        }
        let timer = match self.sorted.get(self.taken).map(|filed| filed.at(self.sorted_at)) {
            Some(timer) if self.late.peek().is_none_or(|late| timer.is_before(&late.0)) => {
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
        let Some((at, mut timers)) = self.instants.pop().and_then(|next| self.filed.remove_entry(&next.0)) else {
            return;
        };
        // They come in a few sorted runs, which the stable sort only has to merge.
        timers.sort_by_key(|timer| timer.order);
        let mut emptied = std::mem::replace(&mut self.sorted, timers);
        (self.sorted_at, self.taken) = (at, 0);
        // So that one crowded instant does not leave its memory with every later one.
        if self.spare.len() < 8 || emptied.capacity() <= 4 {
            emptied.clear();
            self.spare.push(emptied);
        }
    }
}
