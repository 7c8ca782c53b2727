//! The simulator.
//!
//! [`store`] holds the facts, [`index`] what is derived from them, and [`clock`] the timers; none of
//! the three knows a rule. The rules are the methods of [`Sim`], in a folder for each part of the
//! manual's `rules.md`. They tell an [`Observer`] what happens, and never ask it what to do.

pub(crate) mod abilities;
mod actors;
pub(crate) mod agents;
mod chains;
pub(crate) mod clock;
pub(crate) mod effects;
pub(crate) mod geometry;
#[warn(missing_docs)]
pub(crate) mod handles;
pub(crate) mod ids;
pub(crate) mod index;
pub(crate) mod observe;
pub(crate) mod prediction;
mod reactions;
pub(crate) mod snapshot;
mod space;
pub(crate) mod store;
mod tally;
mod timers;
pub(crate) mod values;

use clock::{Clock, Limits, Time};
use observe::Observer;
use prediction::NetRole;
use store::Store;
use tally::Tally;

use crate::library::{AttributeId, Library};

/// All of a world but its library.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub store: Store,
    pub clock: Clock,
    pub limits: Limits,
    pub observer: Observer,
    pub tally: Tally,
    /// Only in the network view.
    pub side: Option<Box<NetRole>>,
    scratch: Scratch,
}

/// What only matters while a chain runs.
#[derive(Clone, Debug, Default)]
struct Scratch {
    machine: values::Machine,
    settling: values::Settling,
    reactions: reactions::Queue,
    /// The magnitudes that executions in progress have written, for their cues.
    written: Vec<(AttributeId, f64)>,
    /// The value of the event being delivered, which `Reply` replaces.
    event_value: f64,
    /// What the latest event of the running action list came back with.
    reply: f64,
    /// In debug builds, the indexes are compared with rebuilt ones when this runs out.
    chains_until_verifying: usize,
}

impl State {
    pub fn new(library: &Library, seed: u64, observer: Observer) -> Self {
        let mut state = Self::default();
        state.reset(library, seed, observer);
        state
    }

    /// Makes it an empty world of the library that it had before, and keeps its memory.
    pub fn reset(&mut self, library: &Library, seed: u64, observer: Observer) {
        self.store.reset(library, seed);
        self.clock.reset(Time::ZERO);
        self.limits.reset();
        self.tally.reset(library);
        (self.observer, self.side) = (observer, None);
    }
}

/// A world with its library, on which the rules run.
pub(crate) struct Sim<'a> {
    pub library: &'a Library,
    pub store: &'a mut Store,
    pub clock: &'a mut Clock,
    pub limits: &'a mut Limits,
    pub observer: &'a mut Observer,
    pub tally: &'a mut Tally,
    pub side: Option<&'a mut NetRole>,
    scratch: &'a mut Scratch,
    /// There is an observer or a counter, so what happens has to be put into words.
    is_observed: bool,
    is_traced: bool,
}

impl<'a> Sim<'a> {
    #[inline]
    pub fn new(library: &'a Library, state: &'a mut State) -> Self {
        let State { store, clock, limits, observer, tally, side, scratch } = state;
        let is_observed = !matches!(observer, Observer::Nothing) || !library.counters.is_empty();
        let is_traced = matches!(observer, Observer::Trace(_));
        Self {
            library,
            store,
            clock,
            limits,
            observer,
            tally,
            side: side.as_deref_mut(),
            scratch,
            is_observed,
            is_traced,
        }
    }

    #[inline(always)]
    pub fn now(&self) -> Time {
        self.clock.now()
    }
}
