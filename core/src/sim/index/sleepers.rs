//! Conditions outside the store that sleep until something that they read changes: agents, and `stop_when`.
//!
//! A sleeper is a word of bits, whose meaning is its owner's. It sets those that it waits for, and each
//! signal that it has subscribed to clears some.

use crate::library::{ActorId, Ids, Signal};
use crate::sim::ids::SleeperId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sleepers {
    waiting: Ids<SleeperId, u64>,
    /// Those that have had a bit cleared.
    woken: Vec<SleeperId>,
    /// They are no facts, so this is what their watchers are rebuilt from.
    subscriptions: Vec<(SleeperId, ActorId, Signal, u64)>,
}

impl Sleepers {
    pub(super) fn clear(&mut self) {
        self.waiting.clear();
        self.woken.clear();
        self.subscriptions.clear();
    }

    pub fn add(&mut self) -> SleeperId {
        self.waiting.push(0)
    }

    pub(super) fn subscribe(&mut self, sleeper: SleeperId, actor: ActorId, signal: Signal, bits: u64) {
        self.subscriptions.push((sleeper, actor, signal, bits));
    }

    pub(super) fn subscriptions(&self) -> &[(SleeperId, ActorId, Signal, u64)] {
        &self.subscriptions
    }

    #[inline]
    pub fn waiting(&self, sleeper: SleeperId) -> u64 {
        self.waiting[sleeper]
    }

    #[inline]
    pub fn wait_for(&mut self, sleeper: SleeperId, bits: u64) {
        self.waiting[sleeper] |= bits;
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, sleeper: SleeperId, bits: u64) {
        let waiting = &mut self.waiting[sleeper];
        if *waiting & bits != 0 {
            *waiting &= !bits;
            self.woken.push(sleeper);
        }
    }

    /// After a world's facts were replaced. That is no prompt to act or to walk, so a wait for one goes on.
    pub fn wake_all(&mut self) {
        for index in 0..self.subscriptions.len() {
            let (sleeper, _, signal, bits) = self.subscriptions[index];
            if !matches!(signal, Signal::PROMPT | Signal::WALK) {
                self.wake(sleeper, bits);
            }
        }
    }

    #[inline]
    pub fn take_woken(&mut self) -> Option<SleeperId> {
        self.woken.pop()
    }
}
