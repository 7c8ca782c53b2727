//! The event queue (T2).

use serde::{Deserialize, Serialize};

use super::arena::{DelayedKey, EntryKey, ProjectileKey, WaitKey};
use super::*;
use crate::library::*;

/// Ordered by its fields: the instant, then ticks, expiries and the rest, then age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Timer {
    pub at: Time,
    rank: u8,
    age: u64,
    alarm: Alarm,
    /// The chain that set it, if that was in the same instant (T6).
    chain: Option<u32>,
}

/// A timer is not taken back at once. When it goes off, what it names checks that it still applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Alarm {
    Tick(EntryKey),
    Expiry(EntryKey),
    Wait(WaitKey),
    Application(DelayedKey),
    Projectile(ProjectileKey),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Delayed {
    pub spec: Spec,
    pub effect: EffectId,
    pub target: ActorId,
    stacks: u32,
    cause: Option<EventId>,
    action: Option<SiteId>,
}

impl Engine<'_> {
    #[inline]
    pub(super) fn set_timer(&mut self, at: Time, age: u64, alarm: Alarm) {
        let rank = match alarm {
            Alarm::Tick(_) => 0,
            Alarm::Expiry(_) => 1,
            Alarm::Wait(_) | Alarm::Application(_) | Alarm::Projectile(_) => 2,
        };
        if at != Time::NEVER {
            let chain = (at <= self.state.now).then(|| self.state.guards.chain_to_resume() as u32);
            self.state.timers.push(Timer { at, rank, age, alarm, chain });
            if self.state.timers.len() > 2 * self.state.timers_kept + 1024 {
                self.sweep_timers();
            }
        }
    }

    /// Or a long effect that is refreshed again and again would leave a timer behind each time.
    #[cold]
    fn sweep_timers(&mut self) {
        let State { timers, timers_kept, entries, waits, projectiles, .. } = &mut *self.state;
        timers.retain(|&Timer { at, alarm, .. }| match alarm {
            Alarm::Tick(key) => entries.get(key).and_then(|entry| entry.ticks).is_some_and(|ticks| ticks.due() == at),
            Alarm::Expiry(key) => entries.get(key).is_some_and(|entry| entry.end == Some(at)),
            Alarm::Wait(key) => waits.get(key).is_some(),
            Alarm::Projectile(key) => projectiles.get(key).is_some(),
            Alarm::Application(_) => true,
        });
        *timers_kept = timers.len();
    }

    pub(super) fn apply_later(&mut self, spec: Spec, effect: EffectId, target: ActorId, stacks: u32, delay: Time) {
        if self.has_room(self.state.actors[target].delayed_count, target, self.library.effects[effect].site) {
            self.state.actors[target].delayed_count += 1;
            let key = self.state.delayed.insert(Delayed {
                spec,
                effect,
                target,
                stacks,
                cause: self.state.cause,
                action: self.state.acting,
            });
            let age = self.state.next_serial();
            self.set_timer(self.state.now + delay, age, Alarm::Application(key));
        }
    }

    pub fn next_timer(&self) -> Option<Time> {
        self.state.timers.next_time()
    }

    pub fn move_clock(&mut self, to: Time) {
        if to > self.state.now {
            self.state.now = to;
            self.state.guards.start_instant();
        }
    }

    /// Runs the first timer of this instant, and says whether there was one.
    pub fn fire_timer(&mut self) -> bool {
        let Some(timer) = self.state.timers.pop_due(self.state.now) else { return false };
        self.state.revision += 1;
        self.resume_chain(timer.chain.map(|chain| chain as usize), |this| match timer.alarm {
            Alarm::Tick(key) => this.tick(key),
            Alarm::Expiry(key) => this.run_out(key),
            Alarm::Wait(key) => this.wait_timer(key),
            Alarm::Projectile(key) => this.projectile_timer(key),
            Alarm::Application(key) => {
                let Some(Delayed { spec, effect, target, stacks, cause, action }) = this.state.delayed.remove(key)
                else {
                    return;
                };
                this.state.actors[target].delayed_count -= 1;
                (this.state.cause, this.state.acting) = (cause, action);
                if this.spend(target, this.library.effects[effect].site) {
                    this.apply(spec, effect, target, stacks);
                }
            }
        });
        true
    }

    pub fn advance_to(&mut self, end: Time) {
        while let Some(next) = self.next_timer().filter(|next| *next <= end) {
            self.move_clock(next);
            while self.fire_timer() {}
        }
        self.move_clock(end);
    }
}
