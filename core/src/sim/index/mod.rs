//! What is derived from the facts, so that no rule has to search them.
//!
//! Only the store holds an [`Index`]. It keeps it in the functions that change the facts, and can rebuild it.

mod derivation;
mod grid;
mod live;
mod modifiers;
mod rivals;
mod sides;
mod sleepers;
mod sorted;
mod tags;
mod watchers;

pub(crate) use derivation::Derivation;
pub(crate) use live::{Dependent, Freshness, ValueNode, ValuePart};
pub(crate) use modifiers::{Modifier, Modifiers};
pub(crate) use rivals::RivalKey;
pub(crate) use sides::{Headcount, SideKey, Sides};
pub(crate) use sleepers::Sleepers;
pub(crate) use sorted::{SortedMap, SortedSet};
pub(crate) use tags::HeldTags;
pub(crate) use watchers::{Recheck, Watcher};

use super::ids::*;
use crate::library::{ActorId, EffectId, Id, Ids, Library, Signal};

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    /// May go on past the last actor, with memory from an earlier run.
    pub actors: Ids<ActorId, ActorIndex>,
    pub live: live::LiveValues,
    pub presence: sides::Presence,
    pub grid: grid::Grid<ActorId>,
    /// The entries whose areas are open. These and the paths are on their source's side if they spare its allies.
    pub areas: grid::Grid<EntryId>,
    /// Each projectile under the whole of its flight.
    pub paths: grid::Grid<ProjectileId>,
    pub in_flight: SortedMap<Age, ProjectileId>,
    /// The swings that are passing over tests which can touch nobody.
    pub skipping_swings: SortedMap<Age, WaitId>,
    pub rivals: SortedMap<RivalKey, EntryId>,
    /// What each maker has linked, by its age.
    pub links: SortedMap<(Maker, Age), Linked>,
    /// The areas that the game has reported each actor to touch, by their ages.
    pub touched: SortedMap<(ActorId, Age), EntryId>,
    /// How many are present that no `Spawn` made.
    pub unsummoned: u32,
    /// The highest that any actor's `held` has been.
    pub most_held: u32,
    pub sleepers: Sleepers,
    /// What signals have made due since the last step.
    pub rechecks: Vec<Recheck>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Linked {
    Entry(EntryId),
    Delayed(DelayedId),
    Actor(ActorId),
}

/// What is read of each of a crowd at every `think` comes first, so that it is fetched together.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(super) struct ActorIndex {
    pub is_standing: bool,
    /// The sum of its entries, runs and waits.
    pub held: u32,
    /// The delayed applications that are on their way to it, and its own projectiles.
    pub in_transit: u32,
    pub tags: tags::TagCounts,
    pub watchers: watchers::Watchers,
    /// The entries whose areas it is in, and those whose areas are open round it.
    pub in_areas: SortedMap<Age, EntryId>,
    pub own_areas: SortedMap<Age, EntryId>,
    /// Those that last walked to it or from it.
    pub pursuers: SortedSet<ActorId>,
    pub entries: SortedMap<Age, EntryId>,
    pub entries_by_effect: SortedMap<StackKey, EntryId>,
    /// By their numbers.
    pub runs: SortedMap<u64, RunId>,
    pub waits: SortedMap<Age, WaitId>,
}

/// An entry's effect, then its source if the effect stacks by source, then its age. One number is quick to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StackKey(u128);

impl StackKey {
    #[inline]
    pub fn new(effect: EffectId, source: Option<ActorId>, age: Age) -> Self {
        let source = source.map_or(0, |source| source.index() as u128 + 1);
        Self((effect.index() as u128) << 96 | source << 64 | u128::from(age))
    }

    #[inline]
    pub fn effect(self) -> EffectId {
        EffectId::at((self.0 >> 96) as usize)
    }

    #[inline]
    pub fn is_of_same_stack(self, other: Self) -> bool {
        self.0 >> 64 == other.0 >> 64
    }
}

impl Index {
    /// Keeps its memory.
    pub fn clear(&mut self) {
        self.live.clear();
        self.presence.clear();
        self.grid.clear();
        self.areas.clear();
        self.paths.clear();
        self.in_flight.clear();
        self.rivals.clear();
        self.links.clear();
        self.skipping_swings.clear();
        self.sleepers.clear();
        self.rechecks.clear();
        self.touched.clear();
        (self.unsummoned, self.most_held) = (0, 0);
    }

    /// Of an entry, a run or a wait that has come or gone.
    #[inline]
    pub fn count_held(&mut self, actor: ActorId, has_come: bool) {
        let held = &mut self.actors[actor].held;
        *held = if has_come { *held + 1 } else { *held - 1 };
        self.most_held = self.most_held.max(*held);
    }

    /// `actor` is one that it has had, or the next.
    pub fn reset_actor(&mut self, library: &Library, actor: ActorId) {
        if !self.actors.holds(actor) {
            self.actors.push(ActorIndex::default());
        }
        let ActorIndex {
            tags,
            watchers,
            entries,
            entries_by_effect,
            runs,
            waits,
            held,
            in_transit,
            is_standing,
            in_areas,
            own_areas,
            pursuers,
        } = &mut self.actors[actor];
        tags.reset(&library.tags);
        watchers.clear();
        entries.clear();
        entries_by_effect.clear();
        runs.clear();
        waits.clear();
        in_areas.clear();
        own_areas.clear();
        pursuers.clear();
        (*held, *in_transit, *is_standing) = (0, 0, false);
    }

    /// Tells all that watch for the signal on this actor.
    #[inline(always)]
    pub fn signal(&mut self, actor: ActorId, signal: Signal) {
        let Some(list) = self.actors[actor].watchers.list(signal) else { return };
        for &(sleeper, bits) in &list.sleepers {
            self.sleepers.wake(sleeper, bits);
        }
        if !list.others.is_empty() {
            tell_others(&list.others, &mut self.live, &mut self.rechecks);
        }
    }

    pub fn subscribe(&mut self, sleeper: SleeperId, actor: ActorId, signal: Signal, bits: u64) {
        self.sleepers.subscribe(sleeper, actor, signal, bits);
        self.actors[actor].watchers.add_sleeper(signal, sleeper, bits);
    }

    pub fn forget_sleepers(&mut self) {
        for &(_, actor, signal, _) in self.sleepers.subscriptions() {
            self.actors[actor].watchers.clear_sleepers(signal);
        }
        self.sleepers.clear();
    }

    /// Takes over the sleepers of the index that this one was rebuilt to replace.
    pub fn adopt_sleepers(&mut self, sleepers: Sleepers) {
        for &(sleeper, actor, signal, bits) in sleepers.subscriptions() {
            self.actors[actor].watchers.add_sleeper(signal, sleeper, bits);
        }
        self.sleepers = sleepers;
    }
}

#[inline(never)]
fn tell_others(watchers: &SortedSet<Watcher>, live: &mut live::LiveValues, rechecks: &mut Vec<Recheck>) {
    for (watcher, ()) in watchers.iter() {
        match watcher {
            Watcher::Value(reader) => live.invalidate_reader(reader),
            Watcher::Recheck(recheck) => rechecks.push(recheck),
            Watcher::Entry(..)
            | Watcher::Counter(..)
            | Watcher::Run(..)
            | Watcher::Wait(..)
            | Watcher::Trigger(_)
            | Watcher::Projectile(..) => {}
        }
    }
}
