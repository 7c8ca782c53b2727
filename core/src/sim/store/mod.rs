//! The facts of a world: all that a save has to hold.
//!
//! Anyone may read them. They change only through [`Store`]'s functions, each of which also keeps the
//! indexes and tells whoever watches what it changed. It knows no rule, and calls none.

mod actors;
mod areas;
mod attributes;
mod buffered;
mod entries;
mod extras;
#[warn(missing_docs)]
mod game;
mod grants;
mod in_transit;
mod links;
mod mirror;
mod places;
mod rebuild;
mod rivals;
mod runs;
mod slab;
mod spec;
mod summons;
mod tags;
mod trails;
mod waits;

use smallvec::SmallVec;

pub(crate) use actors::{Actor, Despawned, Placement};
pub(crate) use areas::{AreaState, Circle, Inside};
pub(crate) use attributes::Values;
pub(crate) use buffered::Buffered;
pub use entries::EntryNumber;
pub(crate) use entries::{Entry, Ticks};
pub(crate) use extras::{Extras, StackEnd};
pub use game::Ai;
pub(crate) use game::{Ban, Culprit, LeftToGame, Settings, Workload};
pub(crate) use grants::{Giver, Grant};
pub(crate) use in_transit::{Course, Delayed, Projectile};
pub use places::Gait;
pub(crate) use places::Goal;
pub(crate) use runs::Run;
use slab::Slab;
pub(crate) use spec::*;
pub(crate) use summons::Tenure;
pub(crate) use tags::TagListener;
pub(crate) use trails::{Trail, Trails};
pub(crate) use waits::*;

use super::ids::*;
use super::index::{Index, Linked, Recheck, Sleepers, SortedMap, Watcher};
use crate::library::code::Who;
use crate::library::{ActorId, Ids, Library, NameHash, Signal};

pub(crate) type Variables = SmallVec<[f64; 4]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub seed: u64,
    /// How many actors have ever been spawned, and how many runs begun.
    pub spawned: u32,
    pub runs_begun: u64,
    pub latest_age: Age,
    pub settings: Settings,
    pub workload: Workload,
    pub actors: Ids<ActorId, Actor>,
    pub despawned: Despawned,
    /// For each name, the last number that an actor had after it, as in `Wolf#3`.
    pub name_numbers: SortedMap<NameHash, u32>,
    /// For each actor, every attribute of the library.
    pub values: Ids<SlotId, Values>,
    pub entries: Slab<EntryId, Entry>,
    pub runs: Slab<RunId, Run>,
    pub waits: Slab<WaitId, Wait>,
    pub delayed: Slab<DelayedId, Delayed>,
    pub projectiles: Slab<ProjectileId, Projectile>,
    pub variables: Slab<VariablesId, Variables>,
    pub trails: Trails,
}

impl Facts {
    /// `roles` are the source, the target and the other actor.
    #[inline(always)]
    pub fn actor_among(&self, who: Who, roles: &[ActorId; 3]) -> ActorId {
        who.among(roles).unwrap_or_else(|| self.actor_beyond(who, roles[0]))
    }

    #[inline(never)]
    fn actor_beyond(&self, who: Who, source: ActorId) -> ActorId {
        // A crowd's formulas are evaluated before there is any actor.
        who.scenario_actor().or_else(|| self.actors.get(source.position())?.owner).unwrap_or(source)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    facts: Facts,
    index: Index,
    /// How many slots each actor has.
    stride: u32,
    /// What has ended in this chain. Its actions may still be running, so it is freed afterwards.
    ended: Vec<Ended>,
}

#[derive(Clone, Copy, Debug)]
enum Ended {
    Entry(EntryId),
    Run(RunId),
    Wait(WaitId),
    Variables(VariablesId),
    /// Enough that no flow follows any more.
    Trails,
    Actor,
}

/// There is no `DerefMut`.
impl std::ops::Deref for Store {
    type Target = Facts;

    #[inline]
    fn deref(&self) -> &Facts {
        &self.facts
    }
}

impl Store {
    /// Empties it for a new run of the same library, and keeps its memory.
    pub fn reset(&mut self, library: &Library, seed: u64) {
        let Facts { mut actors, mut values, mut entries, mut runs, mut waits, mut variables, .. } =
            std::mem::take(&mut self.facts);
        actors.clear();
        values.clear();
        entries.clear();
        runs.clear();
        waits.clear();
        variables.clear();
        self.facts = Facts { seed, actors, values, entries, runs, waits, variables, ..Facts::default() };
        self.index.clear();
        self.stride = library.attributes.len() as u32;
        self.ended.clear();
    }

    #[inline]
    pub fn next_age(&mut self) -> Age {
        self.facts.latest_age += 1;
        self.facts.latest_age
    }

    /// At the end of a chain. Says whether an actor has despawned in it.
    #[inline(always)]
    pub fn free_ended(&mut self) -> bool {
        #[inline(never)]
        fn free(facts: &mut Facts, ended: &mut Vec<Ended>) -> bool {
            let mut has_departures = false;
            while let Some(ended) = ended.pop() {
                match ended {
                    Ended::Entry(entry) => facts.entries.remove(entry),
                    Ended::Run(run) => facts.runs.remove(run),
                    Ended::Wait(wait) => facts.waits.remove(wait),
                    Ended::Variables(variables) => facts.variables.remove(variables),
                    Ended::Trails => facts.sweep_trails(),
                    Ended::Actor => has_departures = true,
                }
            }
            has_departures
        }
        !self.ended.is_empty() && free(&mut self.facts, &mut self.ended)
    }
}

/// Variables.
impl Store {
    /// Whoever takes them frees them.
    pub fn copy_variables(&mut self, from: VariablesId) -> VariablesId {
        self.facts.variables.insert(Variables::from_slice(&self.facts.variables[from]))
    }

    /// They last until the end of the chain.
    pub fn scratch_variables(&mut self, values: Variables) -> VariablesId {
        let variables = self.facts.variables.insert(values);
        self.ended.push(Ended::Variables(variables));
        variables
    }

    /// Of an application, which no entry has copied yet.
    pub fn scratch_variables_mut(&mut self, variables: VariablesId) -> &mut Variables {
        &mut self.facts.variables[variables]
    }

    pub fn set_ability_variable(&mut self, owner: ActorId, variables: VariablesId, variable: usize, value: f64) {
        self.facts.variables[variables][variable] = value;
        self.index.signal(owner, Signal::VARIABLES);
    }
}

/// Signals, and those who watch for them.
impl Store {
    /// For what is no change to a fact: a prompt, or a scenario's count.
    #[inline]
    pub fn signal(&mut self, actor: ActorId, signal: Signal) {
        self.index.signal(actor, signal);
    }

    /// Whether anything but a sleeper watches for the signal on this actor.
    #[inline(always)]
    pub fn is_watched(&self, actor: ActorId, signal: Signal) -> bool {
        self.index.actors[actor].watchers.list(signal).is_some_and(|list| !list.others.is_empty())
    }

    #[inline]
    pub fn watchers(&self, actor: ActorId, signal: Signal) -> impl Iterator<Item = Watcher> {
        self.index.actors[actor].watchers.of(signal)
    }

    #[inline]
    pub fn has_rechecks(&self) -> bool {
        !self.index.rechecks.is_empty()
    }

    /// Moves those that are due into the empty `list`, in the order of T4.
    pub fn take_rechecks(&mut self, list: &mut Vec<Recheck>) {
        std::mem::swap(&mut self.index.rechecks, list);
        if list.len() > 1 {
            list.sort();
            list.dedup();
        }
    }

    pub fn rechecks(&self) -> &[Recheck] {
        &self.index.rechecks
    }

    /// After its facts were replaced, or its library.
    pub fn recheck_everything_of(&mut self, actor: ActorId) {
        let (spawned, Index { actors, rechecks, .. }) = (self.facts.actors[actor].serial, &mut self.index);
        rechecks.extend(actors[actor].entries.iter().map(|(age, entry)| Recheck::Entry { spawned, age, entry }));
        let grants = self.facts.actors[actor].grants.iter();
        rechecks.extend(grants.map(|grant| Recheck::Triggers { spawned, actor, ability: grant.ability }));
        rechecks.extend(actors[actor].waits.iter().map(|(age, wait)| Recheck::Wait { spawned, age, wait }));
        if self.facts.actors[actor].buffered.is_some() {
            rechecks.push(Recheck::Buffered { spawned, actor });
        }
    }

    /// The signal is to clear those of the sleeper's bits.
    pub fn subscribe(&mut self, sleeper: SleeperId, actor: ActorId, signal: Signal, bits: u64) {
        self.index.subscribe(sleeper, actor, signal, bits);
    }

    /// Before all agents are made again.
    pub fn forget_sleepers(&mut self) {
        self.index.forget_sleepers();
    }

    pub fn waiting(&self, sleeper: SleeperId) -> u64 {
        self.index.sleepers.waiting(sleeper)
    }

    #[inline]
    pub fn sleepers(&mut self) -> &mut Sleepers {
        &mut self.index.sleepers
    }
}
