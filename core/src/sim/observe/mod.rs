//! The one observer of a world: nothing, a game's events, or a trace.
//!
//! The rules tell it what happens, through the functions here. None of those changes a fact, and none
//! returns anything that a rule decides by.

mod checks;
#[warn(missing_docs)]
pub(crate) mod events;
mod faults;
mod happening;
mod misses;
mod moment;
#[warn(missing_docs)]
mod obstacles;
mod outbox;
mod recorder;
mod requests;
mod restored;
mod roster;
mod rule_waits;
mod spatial;
mod trace;
mod wait_spans;

pub use checks::*;
pub(super) use faults::FaultLog;
pub use faults::{Fault, FaultRecord};
pub use happening::{CueMoment, Exclusion, Happening};
pub use misses::Miss;
pub use moment::*;
pub use obstacles::{Obstacle, Obstacles};
pub(crate) use outbox::Outbox;
pub(crate) use recorder::{Cause, Recorder};
pub use roster::{Member, MemberOrigin, Roster};
pub use rule_waits::{RuleHistory, RuleWait, WaitReason};
pub use spatial::*;
pub use trace::*;
pub use wait_spans::WaitSpan;

use super::Sim;
use super::ids::WaitId;
use super::store::{Store, TagListener};
use crate::library::{ActorId, EventId, Library};

#[derive(Clone, Debug, Default)]
#[repr(u8)]
pub(crate) enum Observer {
    #[default]
    Nothing,
    Game(Outbox),
    Trace(Box<Recorder>),
}

impl Observer {
    pub fn outbox_mut(&mut self) -> Option<&mut Outbox> {
        if let Self::Game(outbox) = self { Some(outbox) } else { None }
    }

    #[inline(always)]
    pub fn recorder(&self) -> Option<&Recorder> {
        if let Self::Trace(recorder) = self { Some(recorder) } else { None }
    }

    #[inline(always)]
    pub fn recorder_mut(&mut self) -> Option<&mut Recorder> {
        if let Self::Trace(recorder) = self { Some(recorder) } else { None }
    }
}

impl Sim<'_> {
    /// Returns the event, if a trace keeps it.
    #[inline(always)]
    pub fn tell(&mut self, actor: ActorId, happening: Happening) -> Option<EventId> {
        if !self.is_observed {
            return None;
        }
        if let Observer::Game(outbox) = &mut self.observer {
            outbox.tell(self.library, &self.store, self.clock.now(), actor, happening);
            return None;
        }
        self.count_and_trace(Event { time: self.now(), actor, cause: None, action: None, happening })
    }

    /// A game's world never gets here: only scenarios have counters or traces.
    #[inline(never)]
    fn count_and_trace(&mut self, event: Event) -> Option<EventId> {
        if !self.library.counters.is_empty() {
            self.count(event.actor, &event.happening);
        }
        self.observer.recorder_mut()?.tell(event)
    }

    /// Tells of something, and makes it the cause of all that `then` does.
    #[inline(always)]
    pub fn because<R>(&mut self, actor: ActorId, happening: Happening, then: impl FnOnce(&mut Self) -> R) -> R {
        if self.is_observed {
            let event = self.tell(actor, happening);
            self.record(|recorder| recorder.enter(event, None));
        }
        let result = then(self);
        self.record(Recorder::leave);
        result
    }

    /// Runs a change to the store that gives or takes the actor's tags, and tells of each.
    #[inline(always)]
    pub(super) fn changing_tags<R>(
        &mut self,
        actor: ActorId,
        change: impl FnOnce(&mut Store, &Library, &mut TagListener) -> R,
    ) -> R {
        let (library, time, observer) = (self.library, self.clock.now(), &mut self.observer);
        change(&mut self.store, library, &mut |store, tag, count| {
            let happening = Happening::TagChanged { tag, count };
            match observer {
                Observer::Nothing => {}
                Observer::Game(outbox) => outbox.tell(library, store, time, actor, happening),
                Observer::Trace(recorder) => {
                    _ = recorder.tell(Event { time, actor, cause: None, action: None, happening })
                }
            }
        })
    }

    #[inline]
    pub(super) fn tell_of_wait(&mut self, wait: WaitId) {
        if let Observer::Game(outbox) = &mut self.observer {
            outbox.tell_of_wait(self.library, &self.store, &self.store.waits[wait]);
        } else if self.is_traced() {
            self.note_wait(wait);
        }
    }

    pub(super) fn tell_of_rate(&mut self, montage: WaitId, rate: f64) {
        if let Observer::Game(outbox) = &mut self.observer {
            outbox.tell_of_rate(&self.store, self.clock.now(), &self.store.waits[montage], rate);
        }
    }

    #[inline]
    pub(super) fn tell_of_end_of_wait(&mut self, wait: WaitId) {
        if !self.is_observed {
            return;
        }
        if self.is_traced() {
            self.note_end_of_wait(wait);
        }
        let held = &self.store.waits[wait];
        if let Observer::Game(outbox) = &mut self.observer {
            outbox.tell_of_end_of_wait(&self.store, self.clock.now(), held);
        } else if held.skips_to.is_some() {
            self.note_skipped_tests(wait, held.next_test(wait, &self.clock));
        }
    }
}
