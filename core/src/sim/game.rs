//! Takes a game's world from instant to instant, as a scenario's director does, and within its limit of work.

use super::Sim;
use super::agents::Agents;
use super::clock::Time;
use super::snapshot::{Carryover, Document, Memory};
use super::store::Facts;
use crate::library::Library;

#[derive(Debug)]
pub(crate) struct Game<'l> {
    pub sim: Sim<'l>,
    pub agents: Agents<'l>,
}

impl<'l> Game<'l> {
    pub fn new(mut sim: Sim<'l>, memories: &[Memory]) -> Self {
        Self { agents: Agents::of_game(&mut sim, memories), sim }
    }

    /// `library` is the same as its own.
    pub fn copy_for<'m>(&self, library: &'m Library) -> Game<'m> {
        let sim = self.sim.clone().with_library(library);
        Game { agents: self.agents.copy_for(&sim), sim }
    }

    /// A document's world in the place of that of `sim`, whose observer stays.
    pub fn load(mut sim: Sim<'l>, document: &Document, memories: &[Memory], carryover: Carryover) -> Self {
        sim.store.forget_sleepers();
        let is_of_this_library = sim.load(document, carryover);
        let mut game = Self::new(sim, memories);
        if !is_of_this_library {
            game.finish_call();
        }
        game
    }

    /// Puts facts of the same library in the place of its own.
    pub fn roll_back(&mut self, facts: Facts, now: Time, memories: &[Memory]) {
        self.sim.store.take_on(self.sim.library, facts);
        self.sim.rebuild_timers(now);
        self.agents = Agents::of_game(&mut self.sim, memories);
    }

    /// What a call has set off for this same instant runs too, as after a scenario's step (T2). Agents wait for the
    /// next `advance`, so that they see all that the game has done in between.
    #[inline]
    pub fn finish_call(&mut self) {
        while self.sim.fire_timer() {}
        self.free_departed();
    }

    #[inline]
    fn free_departed(&mut self) {
        if self.sim.scratch.has_departures && self.sim.free_departed() {
            self.agents.rebuild(&mut self.sim);
        }
    }

    pub fn advance_to(&mut self, end: Time) {
        self.sim.open_account();
        loop {
            while self.sim.fire_timer() || self.agents.act(&mut self.sim) {}
            self.free_departed();
            if self.sim.now() >= end {
                break;
            }
            let next = self.sim.clock.next_time().map_or(end, |next| next.min(end));
            let next = self.agents.next_try(&mut self.sim).map_or(next, |thought| thought.min(next));
            self.sim.pay_until(next);
            self.sim.move_clock(next);
            self.agents.start_instant(next);
        }
        self.sim.close_account();
    }
}
