//! The world as a game sees it. Each call checks its handles, then runs one chain of the simulator.

mod abilities;
mod actors;
mod effects;
mod places;
mod saving;
mod text;

use std::sync::Arc;
use std::time::Duration;

pub use effects::{Application, Entry, Outcome};
pub use places::Projectile;

#[cfg(doc)]
use crate::EventKind;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::observe::{Observer, Outbox};
use crate::sim::store::Store;
use crate::sim::{Sim, State};
use crate::{ActorHandle, EntryHandle, Error, Event, Obstacles, TaskHandle};

/// Actors, and everything that is happening to them.
///
/// The same library, seed and calls always give the same results, on every platform. A clone
/// carries on exactly as the original would, which is all that rollback needs.
#[derive(Clone, Debug)]
pub struct World {
    sim: OwnedSim,
    /// Finer than the simulator's microseconds, so that rounding never adds up over frames.
    elapsed: Duration,
}

self_cell::self_cell! {
    /// A simulator together with the library that it borrows.
    struct OwnedSim {
        owner: Arc<Library>,
        #[covariant]
        dependent: Sim,
    }
    impl {Debug}
}

impl Clone for OwnedSim {
    fn clone(&self) -> Self {
        Self::new(self.borrow_owner().clone(), |library| self.borrow_dependent().clone().with_library(library))
    }
}

fn finite(number: f64) -> Result<f64, Error> {
    if number.is_finite() { Ok(number + 0.0) } else { Err(Error::Misuse("a number is NaN or infinite")) }
}

fn observer(keeps_events: bool) -> Observer {
    if keeps_events { Observer::Game(Outbox::default()) } else { Observer::Nothing }
}

impl World {
    /// An empty world at time 0.
    pub fn new(library: Arc<Library>, seed: u64) -> Self {
        let sim = OwnedSim::new(library, |library| Sim::new(library, seed, observer(true), State::default()));
        Self { sim, elapsed: Duration::ZERO }
    }

    /// The library that it runs on now.
    pub fn library(&self) -> &Arc<Library> {
        self.sim.borrow_owner()
    }

    /// Its clock: the sum of all that it has been advanced by.
    pub fn time(&self) -> Duration {
        self.elapsed
    }

    /// Moves time on. Results do not depend on how the time is sliced.
    pub fn advance(&mut self, by: Duration) {
        self.elapsed = self.elapsed.saturating_add(by);
        let end = Time::from_duration(self.elapsed);
        self.change(|sim| sim.advance_to(end));
    }

    /// Takes all that has happened since the last call, oldest first, cues included.
    ///
    /// Events pile up until they are drained, so call this in every frame.
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        let outbox = self.sim.with_dependent_mut(|_, sim| sim.observer.outbox_mut());
        outbox.map(Outbox::drain).into_iter().flatten()
    }

    /// Whether to keep events for [`drain_events`](Self::drain_events). A new world does.
    pub fn keep_events(&mut self, keep: bool) {
        if keep != self.keeps_events() {
            self.change(|sim| sim.set_observer(observer(keep)));
        }
    }

    fn keeps_events(&self) -> bool {
        matches!(self.sim().observer, Observer::Game(_))
    }

    /// Carries on with another library, such as the same bundle after an edit.
    ///
    /// Things are matched by name, so keys and handles stay good. Actors keep their bases, loose
    /// tags and abilities, and gain the attributes that their templates have gained. Entries keep
    /// their stacks, variables and ends, and take on their effects' new modifiers, tags and periods.
    /// An entry is removed if its effect is gone or is now instant. A running ability is cancelled
    /// if its nodes or variables were added to, removed, renamed or reordered.
    pub fn swap_library(&mut self, library: Arc<Library>) {
        let old = self.library().clone();
        let state =
            self.change(|sim| std::mem::replace(sim, <State>::default().with_library(sim.library)).with_library(()));
        if old.catalogue.fingerprint == library.catalogue.fingerprint {
            self.sim = OwnedSim::new(library, |library| state.with_library(library));
        } else {
            self.sim = OwnedSim::new(library, |library| state.with_library(&*old).swap_library(library));
            self.advance(Duration::ZERO);
        }
    }

    #[inline]
    pub(crate) fn sim(&self) -> &Sim<'_> {
        self.sim.borrow_dependent()
    }

    #[inline]
    fn store(&self) -> &Store {
        &self.sim().store
    }

    #[inline]
    fn change<R>(&mut self, change: impl FnOnce(&mut Sim) -> R) -> R {
        self.sim.with_dependent_mut(|_, sim| change(sim))
    }

    #[inline]
    fn call<R>(&mut self, run: impl FnOnce(&mut Sim) -> R) -> R {
        self.change(|sim| sim.call_from_game(run))
    }

    /// Draws no random number and records no fault (T3).
    fn dry_run<R>(&mut self, actor: ActorId, dry_run: impl FnOnce(&mut Sim) -> R) -> R {
        self.change(|sim| sim.chain(|sim| sim.dry_run(actor, dry_run)))
    }
}

impl Sim<'_> {
    /// What it sets off for this same instant runs too, as after a scenario's step (T2).
    #[inline]
    fn call_from_game<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        let result = self.chain(run);
        while self.fire_timer() {}
        result
    }
}
