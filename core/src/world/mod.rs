//! Actors, attributes, entries, abilities and the event queue.
//!
//! `state` holds the data. The other modules are the rules, as methods of one [`Engine`].

mod abilities;
mod actions;
mod apply;
mod arena;
mod checks;
mod context;
mod engine;
mod entries;
mod evaluate;
mod events;
mod execute;
mod flows;
mod moment;
mod obstacles;
mod react;
mod settle;
mod spawn;
mod state;
mod time;
mod timers;
mod trace;
mod values;
mod waits;

use std::sync::Arc;
use std::time::Duration;

pub use checks::*;
pub(crate) use context::{Context, Spec};
pub(crate) use engine::{Engine, whole};
pub use moment::*;
pub(crate) use state::State;
pub use time::Time;
pub use trace::*;

use crate::asset::{AssetId, Kind};
use crate::{ActorId, AttributeId, EffectId, Error, Library, TagId};

/// Actors and everything that is happening to them.
///
/// Ids belong to the library or world that gave them out. One that is out of range is an
/// [`Error::ForeignId`].
#[derive(Clone, Debug)]
pub struct World {
    library: Arc<Library>,
    state: State,
    /// Finer than the simulator's microseconds, so that rounding never adds up over frames.
    elapsed: Duration,
}

impl World {
    /// An empty world. The same library, seed and calls always give the same results.
    pub fn new(library: Arc<Library>, seed: u64) -> Self {
        Self { state: State::new(&library, seed), library, elapsed: Duration::ZERO }
    }

    /// Adds an actor made from the `Actor` asset `template`. Its `name` seeds its random numbers.
    pub fn spawn(&mut self, template: &str, name: &str) -> Result<ActorId, Error> {
        let template = self
            .library
            .actors
            .get(&AssetId::new(Kind::Actor, template))
            .ok_or_else(|| Error::unknown("actor", template))?;
        Ok(Engine::new(&self.library, &mut self.state).spawn(&[(&name.into(), template)])[0])
    }

    /// Applies an effect at its source's level, and says whether the target accepted it.
    pub fn apply_effect(&mut self, effect: EffectId, source: ActorId, target: ActorId) -> Result<bool, Error> {
        self.check(self.library.effects.holds(effect) && self.state.actors.holds(source), target)?;
        Ok(Engine::new(&self.library, &mut self.state).chain(|engine| {
            let caller = engine.plain_spec(source);
            engine.because(source, Happening::Called, |engine| engine.apply_as(&caller, effect, target))
        }))
    }

    /// Moves time on. Results do not depend on how the time is sliced.
    pub fn advance(&mut self, by: Duration) {
        self.elapsed = self.elapsed.saturating_add(by);
        Engine::new(&self.library, &mut self.state).advance_to(Time::from_duration(self.elapsed));
    }

    /// An attribute's current value, with its lasting modifiers. It is 0 if the actor lacks it.
    pub fn value(&self, actor: ActorId, attribute: AttributeId) -> Result<f64, Error> {
        self.check(self.library.attributes.holds(attribute), actor)?;
        Ok(self.state.actors[actor].slots[attribute].values.current)
    }

    /// Whether the actor has the tag or one of its descendants.
    pub fn has_tag(&self, actor: ActorId, tag: TagId) -> Result<bool, Error> {
        self.check(self.library.tags.holds(tag), actor)?;
        Ok(self.library.tags.any_under(self.state.actors[actor].tags(), tag))
    }

    fn check(&self, others_are_known: bool, actor: ActorId) -> Result<(), Error> {
        if others_are_known && self.state.actors.holds(actor) { Ok(()) } else { Err(Error::ForeignId) }
    }
}
