//! The simulator.
//!
//! [`store`] holds the facts, [`index`] what is derived from them, and [`clock`] the timers; none of
//! the three knows a rule. The rules are the methods of [`Sim`], in a folder for each part of the
//! manual's `rules.md`. They tell an [`Observer`] what happens, and never ask it what to do.

pub(crate) mod abilities;
pub(crate) mod actors;
pub(crate) mod agents;
mod chains;
mod checksum;
pub(crate) mod clock;
pub(crate) mod effects;
pub(crate) mod forecast;
pub(crate) mod game;
pub(crate) mod geometry;
#[warn(missing_docs)]
pub(crate) mod handles;
pub(crate) mod ids;
pub(crate) mod index;
pub(crate) mod journal;
pub(crate) mod observe;
pub(crate) mod prediction;
mod reactions;
mod runaways;
pub(crate) mod snapshot;
pub(crate) mod space;
pub(crate) mod store;
mod tally;
mod timers;
pub(crate) mod values;

use clock::{Clock, Limits, Time};
use journal::Journal;
use observe::Observer;
use prediction::NetRole;
use store::Store;
use tally::Tally;

use crate::library::{ActorId, AttributeId, Library};

/// A world with its library, on which the rules run.
pub(crate) type Sim<'l> = State<&'l Library>;

/// A world. It holds all of its parts in place, so the optimiser knows that a write to one changes no other.
///
/// It has no library only while it is handed from one to another, or kept for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct State<L = ()> {
    pub library: L,
    pub store: Store,
    pub clock: Clock,
    pub limits: Limits,
    pub tally: Tally,
    /// Only in the network view.
    pub side: Option<Box<NetRole>>,
    pub observer: Observer,
    /// Only while a game is recorded or replayed.
    pub journal: Option<Box<Journal>>,
    /// There is an observer or a counter, so what happens has to be put into words.
    is_observed: bool,
    scratch: Scratch,
}

/// What only matters until a chain, or an instant, is over.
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
    /// Of the period that a part tick is for (L2).
    tick_share: f64,
    /// Makers that ended too deep among links for their own to be released there.
    unreleased: Vec<ids::Maker>,
    /// Actors whose agents have yet to be made, or made again.
    newcomers: Vec<ActorId>,
    /// An actor has despawned since ids were last freed.
    has_departures: bool,
    /// A forecast's ability goes ahead whatever its cost and its cooldown.
    waives_price: bool,
    /// In debug builds, the indexes are compared with rebuilt ones when this runs out.
    chains_until_verifying: usize,
}

impl<L> State<L> {
    pub fn with_library<M>(self, library: M) -> State<M> {
        let Self { library: _, store, clock, limits, tally, side, observer, journal, is_observed, scratch } = self;
        State { library, store, clock, limits, tally, side, observer, journal, is_observed, scratch }
    }
}

impl<'l> Sim<'l> {
    /// An empty world. `memory` is a default state, or that of an earlier world of the same library.
    pub fn new(library: &'l Library, seed: u64, observer: Observer, memory: State) -> Self {
        let mut sim = memory.with_library(library);
        sim.store.reset(library, seed);
        sim.clock.reset(Time::ZERO);
        sim.limits.reset();
        sim.tally.reset(library);
        sim.side = None;
        sim.scratch.newcomers.clear();
        sim.set_observer(observer);
        sim
    }

    /// Returns the one before.
    pub fn set_observer(&mut self, observer: Observer) -> Observer {
        self.is_observed = !matches!(observer, Observer::Nothing) || !self.library.counters.is_empty();
        std::mem::replace(&mut self.observer, observer)
    }

    #[inline(always)]
    fn is_traced(&self) -> bool {
        matches!(self.observer, Observer::Trace(_))
    }

    #[inline(always)]
    pub fn now(&self) -> Time {
        self.clock.now()
    }
}
