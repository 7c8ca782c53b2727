//! Keeps the playhead within what has been simulated, and the simulation ahead of the playhead.

use std::sync::Arc;

use gasworks_core::authoring::*;

use super::{Live, Slot, hotbar, time_of};
use crate::report::Recording;

/// Seconds that a run goes past the playhead, at the least.
pub(super) const LEAST_AHEAD: f64 = 2.0;
/// A run that takes less than this is there by the next frame.
const FRAME_SECONDS: f64 = 0.012;
/// A step lands no later than this after its key, or else its aim would be stale. Time waits for a slower run.
const LONGEST_LEAD: f64 = 0.25;
/// The playhead stops this far short of a step that has not been run yet.
const SHORT_OF_A_STEP: f64 = 0.001;

/// What a run knows of the playing that it was made for.
#[derive(Clone, Debug)]
pub struct Played {
    pub actor: ActorId,
    pub hotbar: Vec<Slot>,
    /// Seconds that it took to make.
    pub took: f64,
    /// The scenario before the player took over.
    pub written: Scenario,
    /// How far it goes.
    pub end: f64,
    /// `None` if the fight goes on after `end`.
    finish: Option<Finish>,
    live: Live,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    TimeIsUp,
    /// `stop_when` holds.
    Decided,
    Limit,
}

impl Played {
    /// `length` is the whole fight's. `None` if the run has no such actor.
    pub(in crate::preview) fn new(recording: &Recording, live: Live, written: Scenario, length: f64) -> Option<Self> {
        let actor = recording.actor_called(&live.actor)?;
        let finish = match recording.run.ending {
            _ if recording.is_cut_short() => Some(Finish::Limit),
            Ending::Limit => Some(Finish::Limit),
            Ending::Stopped => Some(Finish::Decided),
            Ending::Elapsed if live.horizon >= length => Some(Finish::TimeIsUp),
            Ending::Elapsed => None,
        };
        let (hotbar, end) = (hotbar::slots(recording, actor), recording.end().seconds());
        Some(Self { actor, hotbar, took: 0.0, written, end, finish, live })
    }

    pub fn is_for(&self, live: &Live) -> bool {
        self.live.actor == live.actor
    }
}

impl Live {
    /// How far the run is asked to go.
    pub fn horizon(&self) -> f64 {
        self.horizon
    }

    /// The time of the first step that only one of this and the run has.
    fn first_difference(&self, played: &Played) -> Option<f64> {
        let (own, run) = (&self.steps, &played.live.steps);
        if Arc::ptr_eq(own, run) {
            return None;
        }
        let shared = own.iter().zip(run.iter()).take_while(|(one, other)| one == other).count();
        own.get(shared).into_iter().chain(run.get(shared)).map(time_of).reduce(f64::min)
    }

    /// Whether the run has every step so far.
    pub fn is_in(&self, played: &Played) -> bool {
        self.first_difference(played).is_none()
    }

    /// Why the fight can be played no further, once it has been played that far.
    pub fn finish(&self, played: &Played) -> Option<Finish> {
        let is_settled =
            self.overtime == played.live.overtime && self.first_difference(played).is_none_or(|at| at > played.end);
        played.finish.filter(|_| is_settled && self.now >= played.end)
    }

    /// Lets `seconds` of the fight pass, or as many of them as the run is sure of. The next run is expected
    /// to take `took` real seconds, and `speed` is that of the playhead.
    pub fn advance(&mut self, seconds: f64, took: f64, speed: f64, played: &Played) {
        let pending = self.first_difference(played);
        let known = pending.map_or(played.end, |at| played.end.min(at - SHORT_OF_A_STEP));
        self.now = (self.now + seconds).min(known).max(self.now);

        // A run that is under way has to finish first, and is half done on average.
        let is_busy = pending.is_some() || self.horizon != played.live.horizon;
        let wait = took * if is_busy { 1.6 } else { 1.1 };
        self.lead = if took < FRAME_SECONDS { 0.0 } else { (wait * speed).min(LONGEST_LEAD) };

        let notice = (3.0 * took + 0.25) * speed;
        if played.finish.is_none() || self.overtime != played.live.overtime {
            self.look_ahead(notice);
        }
    }

    /// Asks for more once less than `notice` is left.
    fn look_ahead(&mut self, notice: f64) {
        if self.horizon - self.now < notice {
            self.horizon = (self.now + LEAST_AHEAD.max(2.0 * notice)).ceil();
        }
    }

    /// When a step that is made now lands: on a hundredth of a second that the playhead is not expected to reach
    /// before the step has been run. So time need not stop for it, and what has been seen stays as it was.
    pub(super) fn schedule(&mut self) -> f64 {
        // It has to be run again anyway.
        self.look_ahead(LEAST_AHEAD - 1.0);
        let soonest = (((self.now + self.lead) * 100.0 + 1e-6).floor() + 1.0) / 100.0;
        soonest.max(self.steps.last().map_or(0.0, time_of))
    }
}
