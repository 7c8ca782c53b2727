//! Time, the timers, and the limits of work. It knows no rule.

mod limits;
mod queue;
mod time;

pub(crate) use limits::{ChainId, Chore, Limits, Nesting};
use queue::Queue;
pub use time::Time;

use super::ids::*;
use crate::library::ActorId;

/// What a timer is for. It is not taken back when that changes: it checks that it still applies when it goes off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[must_use = "what has become due needs `set_timer`"]
pub(crate) enum Subject {
    Tick(EntryId),
    Expiry(EntryId),
    Wait(WaitId),
    Application(DelayedId),
    Projectile(ProjectileId),
    /// The next try of the attempt that this actor keeps.
    Buffered(ActorId),
    /// The end of a spawned actor's time.
    Tenure(ActorId),
    /// The first instant in which the actor may have to stop, or may enter or leave an area.
    Place(ActorId),
}

/// A place among the timers of one instant: ticks, expiries, those of abilities, those of places, and last buffered
/// attempts, each by age (T2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Order(u64);

impl Order {
    const LAST: Self = Self(u64::MAX);

    /// Only a client's ages reach the top three bits, and all that have timers there share them.
    #[inline]
    pub fn new(subject: Subject, age: Age) -> Self {
        let rank = match subject {
            Subject::Tick(_) => 0,
            Subject::Expiry(_) | Subject::Tenure(_) => 1,
            Subject::Wait(_) | Subject::Application(_) | Subject::Projectile(_) => 2,
            Subject::Place(_) => 3,
            Subject::Buffered(_) => 4,
        };
        Self(rank << 61 | age & (u64::MAX >> 3))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timer {
    pub at: Time,
    pub order: Order,
    pub subject: Subject,
    /// The chain that set it, if that was in the same instant (T6).
    pub chain: Option<ChainId>,
}

impl Timer {
    #[inline(always)]
    fn is_before(&self, other: &Self) -> bool {
        let key = |timer: &Self| i128::from(timer.at.microseconds()) << 64 | i128::from(timer.order.0);
        key(self) < key(other)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    now: Time,
    queue: Queue,
    /// The latest place that this instant's timers have reached.
    reached: Order,
}

impl Clock {
    /// With no timers, and all of that instant's behind it.
    pub fn reset(&mut self, now: Time) {
        self.queue.clear();
        (self.now, self.reached) = (now, Order::LAST);
    }

    /// The same, for a world that is about as large as it was.
    pub fn recycle(&mut self, now: Time) {
        self.queue.recycle();
        (self.now, self.reached) = (now, Order::LAST);
    }

    #[inline(always)]
    pub fn now(&self) -> Time {
        self.now
    }

    /// To a later instant, but not past a timer.
    #[inline]
    pub fn move_to(&mut self, instant: Time) {
        (self.now, self.reached) = (instant, Order::default());
    }

    #[inline(always)]
    pub fn set(&mut self, timer: Timer) {
        self.queue.push(timer, self.now);
    }

    #[inline]
    pub fn next_time(&self) -> Option<Time> {
        self.queue.next_time()
    }

    #[inline(always)]
    pub fn pop_due(&mut self) -> Option<Timer> {
        let timer = self.queue.pop_due(self.now)?;
        self.reached = self.reached.max(timer.order);
        Some(timer)
    }

    /// In a crowd, after every so many timers: what the next ones are for.
    #[inline(always)]
    pub fn subjects_to_prefetch(&self) -> Option<impl Iterator<Item = Subject>> {
        self.queue.subjects_to_prefetch()
    }

    /// Whether a timer that was set for that place in an earlier instant would have gone off by now.
    pub fn has_passed(&self, at: Time, order: Order) -> bool {
        (at, order) < (self.now, self.reached)
    }

    /// Whether no timer is left in this instant. It takes less than finding none to pop.
    #[inline(always)]
    pub fn finish_instant(&mut self) -> bool {
        let is_finished = self.queue.next_time().is_none_or(|next| next > self.now);
        if is_finished {
            self.reached = Order::LAST;
        }
        is_finished
    }

    /// Stale ones too.
    pub fn timer_count(&self) -> usize {
        self.queue.len()
    }

    /// Whether most timers are stale, as when a long effect is refreshed again and again. `most_needed` is an upper
    /// bound on those that still apply.
    #[inline]
    pub fn needs_sweeping(&self, most_needed: impl FnOnce() -> usize) -> bool {
        self.queue.len() > 1024 && self.queue.len() > 2 * most_needed()
    }

    /// In no order.
    pub fn timers(&self) -> Vec<Timer> {
        self.queue.timers()
    }

    pub fn sweep(&mut self, applies: &dyn Fn(&Timer) -> bool) {
        let mut timers = self.queue.timers();
        timers.retain(applies);
        timers.sort_unstable();
        timers.dedup();
        self.queue.clear();
        for timer in timers {
            self.set(timer);
        }
    }
}
