//! Chains, their guards (T6), and faults (T5).

use super::Sim;
use super::clock::{ChainId, Nesting};
use super::observe::{Fault, Happening};
use crate::formula::tolerance;
use crate::library::{ActorId, SiteId};

const MAX_HELD: usize = 10_000;
/// Some work looks through all that its actor holds, so each so many held count as one more unit.
const HELD_PER_UNIT: u32 = 256;
const SHORTEST_INTERVAL: f64 = 0.001;

impl Sim<'_> {
    /// Runs one item of T2, or one call from a game.
    #[inline]
    pub fn chain<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        self.resume_chain(None, run)
    }

    #[inline]
    pub(super) fn resume_chain<R>(&mut self, resumed: Option<ChainId>, run: impl FnOnce(&mut Self) -> R) -> R {
        self.limits.begin_chain(resumed);
        let result = run(self);
        if self.store.has_rechecks() {
            self.finish_rechecks();
        }
        self.limits.end_chain();
        self.set_cause(None);
        if self.store.free_ended() {
            self.scratch.has_departures = true;
        }
        if cfg!(debug_assertions) {
            self.verify_now_and_then();
        }
        result
    }

    /// Verifies the indexes once in `store.size()` chains, so that it slows large and small worlds alike.
    fn verify_now_and_then(&mut self) {
        match self.scratch.chains_until_verifying.checked_sub(1) {
            Some(left) => self.scratch.chains_until_verifying = left,
            None if self.store.is_settled() => {
                self.scratch.chains_until_verifying = self.store.size() + self.clock.timer_count();
                self.verify();
            }
            None => {}
        }
    }

    /// Panics unless all that is derived from the facts agrees with them. Only between chains.
    pub fn verify(&self) {
        self.store.verify_indexes(self.library);
        self.verify_timers();
    }

    /// Counts one action, node, reaction or timer. False once the chain is being dropped.
    #[inline(always)]
    pub(super) fn spend(&mut self, actor: ActorId, site: SiteId) -> bool {
        self.spend_on(|| actor, site)
    }

    /// Like `spend`, but looks the actor up only near a limit.
    #[inline(always)]
    pub(super) fn spend_on(&mut self, actor: impl Fn() -> ActorId, site: SiteId) -> bool {
        if self.store.most_held() >= HELD_PER_UNIT {
            self.limits.add_work((self.store.held(actor()) / HELD_PER_UNIT) as usize);
        }
        let is_allowed = self.limits.spend();
        if !is_allowed {
            self.cut_chain(actor(), Fault::TooMuchWork, site);
        }
        is_allowed
    }

    /// Runs an application, activation, event, hook or reaction, unless it is nested too deep.
    #[inline]
    pub(super) fn nested<R: Default>(&mut self, actor: ActorId, site: SiteId, run: impl FnOnce(&mut Self) -> R) -> R {
        self.nested_in(Nesting::Rules, actor, site, run)
    }

    #[inline(always)]
    pub(super) fn nested_in<R: Default>(
        &mut self,
        nesting: Nesting,
        actor: ActorId,
        site: SiteId,
        run: impl FnOnce(&mut Self) -> R,
    ) -> R {
        if !self.limits.enter(nesting) {
            self.cut_chain(actor, Fault::TooDeep, site);
            return R::default();
        }
        let result = run(self);
        self.limits.leave(nesting);
        result
    }

    #[cold]
    fn cut_chain(&mut self, actor: ActorId, fault: Fault, site: SiteId) {
        if self.limits.claim_fault() {
            self.fault(actor, fault, site);
        }
    }

    /// Whether an actor that holds so many entries, runs, waits or delays may take one more.
    #[inline]
    pub(super) fn has_room(&mut self, held: usize, actor: ActorId, site: SiteId) -> bool {
        if held >= MAX_HELD {
            self.cut_chain(actor, Fault::TooMany, site);
        }
        held < MAX_HELD
    }

    pub fn interval(&mut self, seconds: f64, actor: ActorId, site: SiteId) -> f64 {
        if tolerance::less(seconds, SHORTEST_INTERVAL) {
            self.fault(actor, Fault::IntervalTooShort, site);
        }
        seconds.max(SHORTEST_INTERVAL)
    }

    #[cold]
    pub(super) fn fault(&mut self, actor: ActorId, fault: Fault, site: SiteId) {
        if self.scratch.machine.note_fault() && !self.scratch.settling.holds_back(actor, fault, site) {
            self.tally.faults.add(fault, site, self.now());
            self.tell(actor, Happening::Fault { fault, site });
        }
    }
}
