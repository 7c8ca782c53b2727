//! What a game has chosen for its world, and the work that the world has done lately (T8). A scenario changes none of
//! it.

use super::*;
use crate::library::{AbilityId, EffectId};
use crate::sim::clock::Time;

/// What an actor decides for itself, by the fields of its `Actor` asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Ai {
    /// It uses its abilities by its `rotation`.
    pub rotation: bool,
    /// It chooses its target by its `retarget`.
    pub retarget: bool,
    /// It walks by its `movement`.
    pub walking: bool,
}

impl Ai {
    /// As in a scenario.
    pub const ALL: Self = Self { rotation: true, retarget: true, walking: true };
    /// It does only what the game tells it.
    pub const NONE: Self = Self { rotation: false, retarget: false, walking: false };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub left_to_game: LeftToGame,
    pub summon_ai: Ai,
    /// Seconds.
    pub think: f64,
    pub work_per_second: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { left_to_game: LeftToGame::default(), summon_ai: Ai::ALL, think: 0.1, work_per_second: Some(1_000_000) }
    }
}

/// What the world asks the game about, and does not work out on its own stage.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LeftToGame {
    pub targets: bool,
    pub montages: bool,
    pub traces: bool,
    pub projectiles: bool,
    pub dashes: bool,
    pub areas: bool,
}

/// The asset that some work is put down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Culprit {
    Effect(EffectId),
    Ability(AbilityId),
    /// An actor's own decisions, and the end of a summon's time.
    Actor(NameHash),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Workload {
    /// Units of work that the passing of time has not yet paid for.
    pub debt: u64,
    /// Who has run it up since it was last low, by their actors' serials, and the sum of that.
    pub blame: SortedMap<(Culprit, u32), u64>,
    pub blamed: u64,
    pub bans: Vec<Ban>,
}

/// What ran away does nothing until then.
#[derive(Clone, Debug)]
pub(crate) struct Ban {
    pub culprit: Culprit,
    pub until: Time,
    /// The serials of the actors that it is for, in order. With none, it is for all.
    pub actors: Vec<u32>,
}

impl Store {
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.facts.settings
    }

    #[inline]
    pub fn workload_mut(&mut self) -> &mut Workload {
        &mut self.facts.workload
    }

    pub fn set_ai(&mut self, actor: ActorId, ai: Ai) {
        self.facts.actors[actor].ai = ai;
    }

    /// How many are present that no `Spawn` made.
    #[inline]
    pub fn unsummoned(&self) -> u32 {
        self.index.unsummoned
    }
}
