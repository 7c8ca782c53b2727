//! Tries something on a copy of a world, to tell a player what it would do.

use super::Sim;
use super::actors::rng;
use super::clock::Time;
use super::observe::{Happening, Observer};
use super::snapshot::{Carryover, Document};
use super::store::{Aim, LeftToGame, Payload};
use crate::library::*;

/// What one try may do, in units of work and in events.
const MOST_WORK: u64 = 100_000;
const MOST_EVENTS: usize = 100_000;

/// What came of one try, for its target.
pub(crate) struct Trial {
    /// Each write to a base.
    pub writes: Vec<(AttributeId, f64)>,
    pub landed: Vec<EffectId>,
    pub is_defeated: bool,
    /// Other dice could have changed it.
    pub is_random: bool,
    pub work: u64,
    pub is_cut_short: bool,
}

impl<'l> Sim<'l> {
    /// A small world with these two actors as they stand, and their ids in it. Nobody decides anything there.
    pub fn excerpt(&self, [source, target]: [ActorId; 2]) -> (Self, [ActorId; 2]) {
        let mut copy = Sim::new(self.library, 0, Observer::Nothing, Default::default());
        copy.load(&Document::excerpt(self.library, &self.store, &self.clock, &[source, target]), Carryover::default());
        copy.store.settings_mut().left_to_game = LeftToGame::default();
        copy.scratch.waives_price = true;
        for actor in copy.store.actors.ids() {
            copy.chain(|copy| copy.halt(actor));
        }
        (copy, [ActorId::at(0), ActorId::at(usize::from(target != source))])
    }

    /// Whatever stands in its way.
    pub fn force_activation(&mut self, actor: ActorId, ability: AbilityId, target: ActorId) {
        let attempt = self.prepare(actor, ability, Aim::at(Some(target)), &Payload::NOTHING);
        self.begin(attempt, &Payload::NOTHING);
    }

    /// Follows all that `start` sets off for so long. The dice go by `number`, and so give none of the world's away.
    pub fn try_out(mut self, number: u64, target: ActorId, within: Time, start: impl FnOnce(&mut Self)) -> Trial {
        for actor in self.store.actors.ids() {
            *self.store.rng(actor) = rng(number, actor.index() as u64);
        }
        let (end, was_defeated) = (self.now() + within, self.is_defeated(target));
        let ((), recorder) = self.traced(MOST_EVENTS, |this| {
            this.chain(|this| this.because(target, Happening::Spawned, start));
            while let Some(next) = this.clock.next_time()
                && next <= end
                && this.limits.work() < MOST_WORK
            {
                this.move_clock(next);
                this.fire_timer();
            }
        });
        let (mut writes, mut landed, mut is_result) = (Vec::new(), Vec::new(), Vec::new());
        for event in &recorder.trace.events {
            // The first event only stands for the try.
            is_result.push(event.cause.map_or(is_result.is_empty(), |cause| is_result[cause.index()]));
            match event.happening {
                _ if event.actor != target || is_result.last() != Some(&true) => {}
                Happening::Wrote { attribute, change, .. } => writes.push((attribute, change)),
                Happening::Applied { effect, .. } if !landed.contains(&effect) => landed.push(effect),
                _ => {}
            }
        }
        let is_defeated = !was_defeated && self.is_defeated(target);
        let is_cut_short = recorder.trace.is_cut_short || self.clock.next_time().is_some_and(|next| next <= end);
        Trial { writes, landed, is_defeated, is_random: self.tally.is_random, work: self.limits.work(), is_cut_short }
    }
}
