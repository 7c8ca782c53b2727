//! The world as a game sees it. Each call checks its handles, then runs one chain of the simulator.

mod abilities;
mod actors;
mod ai;
mod blockers;
mod effects;
mod forecast;
mod hud;
mod places;
#[expect(missing_docs, reason = "a playtest is only for the editor")]
pub(crate) mod recording;
mod rollback;
mod saving;
mod tasks;
mod text;

use std::sync::Arc;
use std::time::Duration;

pub use blockers::Blocker;
pub use effects::{Application, Entry, Outcome};
pub use forecast::{Change, Forecast};
pub use hud::{AbilityStatus, Buff, Cost, Countdown};
pub use places::Projectile;
pub(crate) use recording::{ActorCall, Call, EntryCall, Part, TaskCall};
pub use rollback::Snapshot;
use tasks::point;

#[cfg(doc)]
use crate::EventKind;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::game::Game;
use crate::sim::observe::{Observer, Outbox};
use crate::sim::snapshot::Document;
use crate::sim::store::Store;
use crate::sim::{Sim, State};
use crate::{ActorHandle, Ai, Dropped, EntryHandle, Error, Event, Obstacles, TaskHandle};

/// Actors, and everything that is happening to them.
///
/// The same library, seed and calls always give the same results, on every platform. A clone
/// carries on exactly as the original would.
#[derive(Clone, Debug)]
pub struct World {
    game: OwnedGame,
    /// Finer than the simulator's microseconds, so that rounding never adds up over frames.
    elapsed: Duration,
    tape: Option<Box<recording::Tape>>,
    dropped: Arc<[Dropped]>,
}

self_cell::self_cell! {
    /// A simulator together with the library that it borrows.
    struct OwnedGame {
        owner: Arc<Library>,
        #[covariant]
        dependent: Game,
    }
    impl {Debug}
}

impl Clone for OwnedGame {
    fn clone(&self) -> Self {
        Self::new(self.borrow_owner().clone(), |library| self.borrow_dependent().copy_for(library))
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
        let game = OwnedGame::new(library, |library| {
            Game::new(Sim::new(library, seed, observer(true), State::default()), &[])
        });
        Self { game, elapsed: Duration::ZERO, tape: None, dropped: Arc::default() }
    }

    /// The library that it runs on now.
    pub fn library(&self) -> &Arc<Library> {
        self.game.borrow_owner()
    }

    /// Its clock: the sum of all that it has been advanced by.
    pub fn time(&self) -> Duration {
        self.elapsed
    }

    /// Moves time on. Results do not depend on how the time is sliced.
    ///
    /// An asset that runs away cannot hold it up: see [`limit_work`](Self::limit_work).
    pub fn advance(&mut self, by: Duration) {
        self.log(|| Call::Advance(by));
        self.elapsed = self.elapsed.saturating_add(by);
        let end = Time::from_duration(self.elapsed);
        self.change_game(|game| game.advance_to(end));
        self.log_places();
    }

    /// Sets how many units of work [`advance`](Self::advance) may do for each second that it moves time on, besides
    /// 2,000 for each actor that the game has spawned. It is a million otherwise, and `None` lifts the limit.
    ///
    /// A unit is about one tick, action or node. When the world is a second's work behind, [`EventKind::RanAway`]
    /// names the asset that did most, and for ten seconds whatever of it comes due is ended for good.
    pub fn limit_work(&mut self, units_per_second: Option<u64>) {
        self.log(|| Call::LimitWork(units_per_second));
        self.change(|sim| sim.store.settings_mut().work_per_second = units_per_second);
    }

    /// The cues that should be looping now, as the events that start them: for after a restore or a rollback.
    pub fn active_cues(&self) -> Vec<Event> {
        self.actors().flat_map(|actor| self.sim().looping_cues(actor.id)).collect()
    }

    /// Takes all that has happened since the last call, oldest first, cues included.
    ///
    /// Events pile up until they are drained, so call this in every frame.
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        let outbox = self.game.with_dependent_mut(|_, game| game.sim.observer.outbox_mut());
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
    /// Things are matched by name, and through the bundle's `renamed`, so keys and handles stay good. Actors keep their
    /// bases, loose tags and abilities, and gain the attributes that their templates have gained. Entries keep their
    /// stacks, variables and ends, and take on their effects' new modifiers, tags and periods. An entry is removed if
    /// its effect is gone or is now instant. A running ability is cancelled if its nodes or variables were added to,
    /// removed, renamed or reordered. [`dropped`](Self::dropped) lists what went.
    pub fn swap_library(&mut self, library: Arc<Library>) {
        if self.library().catalogue.fingerprint == library.catalogue.fingerprint {
            self.game = OwnedGame::new(library, |library| self.game.borrow_dependent().copy_for(library));
            self.dropped = Arc::default();
            return;
        }
        self.log(|| Call::Swapped);
        let (carryover, document, memories, state) = self.game.with_dependent_mut(|old, Game { sim, agents }| {
            self.dropped = Document::of(old, &sim.store, &sim.clock).dropped_by(&library).into();
            let carryover = sim.wind_down(&library);
            let (document, memories) = (Document::of(old, &sim.store, &sim.clock), agents.memories(sim));
            (
                carryover,
                document,
                memories,
                std::mem::replace(sim, <State>::default().with_library(old)).with_library(()),
            )
        });
        self.game = OwnedGame::new(library, |new| Game::load(state.with_library(new), &document, &memories, carryover));
    }

    /// What the [`restore`](Self::restore) that made it, or its latest swap, had to leave out.
    pub fn dropped(&self) -> &[Dropped] {
        &self.dropped
    }

    #[inline]
    pub(crate) fn sim(&self) -> &Sim<'_> {
        &self.game.borrow_dependent().sim
    }

    #[inline]
    fn store(&self) -> &Store {
        &self.sim().store
    }

    #[inline]
    pub(crate) fn change_game<R>(&mut self, change: impl FnOnce(&mut Game) -> R) -> R {
        self.game.with_dependent_mut(|_, game| change(game))
    }

    #[inline]
    pub(crate) fn change<R>(&mut self, change: impl FnOnce(&mut Sim) -> R) -> R {
        self.change_game(|game| change(&mut game.sim))
    }

    /// As one chain, with all that it sets off for this same instant.
    #[inline]
    pub(crate) fn call<R>(&mut self, run: impl FnOnce(&mut Sim) -> R) -> R {
        self.change_game(|game| {
            let result = game.sim.chain(run);
            game.finish_call();
            result
        })
    }

    /// Draws no random number and records no fault (T3).
    fn dry_run<R>(&mut self, actor: ActorId, dry_run: impl FnOnce(&mut Sim) -> R) -> R {
        self.change(|sim| sim.chain(|sim| sim.dry_run(actor, dry_run)))
    }
}
