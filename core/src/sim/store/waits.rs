//! The nodes at which flows wait.

use smallvec::SmallVec;

use super::*;
use crate::library::*;
use crate::sim::clock::{Subject, Time};
use crate::sim::geometry::{Capsule, Sector, Vector};

#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub owner: ActorId,
    pub age: Age,
    pub run: RunId,
    pub ability: AbilityId,
    pub node: u32,
    pub flow: Flow,
    pub started: Time,
    pub progress: Progress,
    pub alarm: Option<Alarm>,
    /// The tags of a montage's windows that are open.
    pub open_windows: Vec<TagId>,
    /// A swing's alarm is for this test, since those before it can touch nobody.
    pub skips_to: Option<u64>,
    /// It was dropped in this chain.
    pub is_gone: bool,
    /// Already queued for a recheck of its condition (T4).
    pub is_queued: bool,
}

/// When a wait next has something to do, and its place among the timers of that instant (T2).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Alarm {
    pub at: Time,
    pub age: Age,
}

/// How far a wait has got. What it waits for is in its node.
#[derive(Clone, Debug)]
pub(crate) enum Progress {
    None,
    /// The seconds of a live `Delay`, as last evaluated (L1).
    Live(f64),
    /// Lap k is at `started` + k × `every`, so `started` moves when a live interval does. `times` is `u32::MAX` for ever.
    Laps {
        every: f64,
        next: u32,
        times: u32,
    },
    Montage(Montage),
    Swing(Swing),
    /// The value that a `WaitAttribute` last saw.
    Seen(f64),
    /// The shape that the game has been asked about. `None` takes in everyone.
    Query(Option<(Capsule, Option<Sector>)>),
    /// One that the game carries out.
    Dash {
        to: Vector,
        length: Time,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Montage {
    pub rate: f64,
    pub end: Time,
    pub next_mark: u32,
    /// How far a game has played it, as the instant at which it would be there by itself.
    pub played_to: Option<Time>,
    /// If its length or its rate is live (L1).
    pub pace: Option<Pace>,
}

/// How a live montage has been going since it last changed. Places in it are in its own seconds, as its marks are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub since: Time,
    pub position: f64,
    pub length: f64,
    /// Its own seconds in each of the world's. At 0 it is held.
    pub speed: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Swing {
    pub reach: f64,
    pub radius: f64,
    /// Radians from +x at the start, and how far it turns.
    pub start: f64,
    pub arc: f64,
    pub length: Time,
    pub interval: f64,
    /// How many tests are behind it.
    pub tests: u64,
    pub hit: SmallVec<[ActorId; 4]>,
    /// Then it makes no tests, and lasts until the game says.
    pub is_left_to_game: bool,
}

impl Wait {
    #[inline]
    pub fn definition<'l>(&self, library: &'l Library) -> &'l NodeDef {
        &library.abilities[self.ability].nodes[self.node as usize]
    }
}

impl Store {
    /// Oldest first.
    #[inline]
    pub fn waits_on(&self, actor: ActorId) -> impl Iterator<Item = WaitId> {
        self.index.actors[actor].waits.values()
    }

    pub fn wait_count(&self, actor: ActorId) -> usize {
        self.index.actors[actor].waits.len()
    }

    pub fn wait_of_age(&self, actor: ActorId, age: Age) -> Option<WaitId> {
        self.index.actors[actor].waits.get(age)
    }

    /// It counts as one of the run's flows.
    #[inline]
    pub fn add_wait(
        &mut self,
        library: &Library,
        run: RunId,
        node: u32,
        flow: Flow,
        progress: Progress,
        now: Time,
    ) -> WaitId {
        let age = self.next_age();
        let Run { ability, spec: Spec { source: owner, .. }, .. } = self.facts.runs[run];
        let wait = self.facts.waits.insert(Wait {
            owner,
            age,
            run,
            ability,
            node,
            flow: flow.for_later(),
            started: now,
            progress,
            alarm: None,
            open_windows: Vec::new(),
            skips_to: None,
            is_gone: false,
            is_queued: false,
        });
        self.add_flow(run);
        self.list_wait(library, wait, true);
        wait
    }

    /// Its windows have to be closed. Its flow still counts until that is finished.
    pub fn remove_wait(&mut self, library: &Library, wait: WaitId) {
        debug_assert!(self.facts.waits[wait].open_windows.is_empty());
        if self.facts.waits[wait].skips_to.is_some() {
            self.set_skip(wait, None);
        }
        self.list_wait(library, wait, false);
        let removed = &mut self.facts.waits[wait];
        (removed.is_gone, removed.alarm) = (true, None);
        let owner = &mut self.facts.actors[removed.owner];
        owner.montage.take_if(|playing| *playing == wait);
        owner.dash.take_if(|dash| *dash == wait);
        self.ended.push(Ended::Wait(wait));
    }

    #[inline(always)]
    pub(super) fn list_wait(&mut self, library: &Library, wait: WaitId, list: bool) {
        let listed @ &Wait { owner, age, .. } = &self.facts.waits[wait];
        self.index.count_held(owner, list);
        self.index.actors[owner].waits.set(age, wait, list);
        let node = listed.definition(library);
        if matches!(node.task, Task::WaitEvent { .. } | Task::WaitAttribute { .. }) || !node.follows.is_empty() {
            self.watch_for_wait(library, wait, list);
        }
    }

    fn watch_for_wait(&mut self, library: &Library, wait: WaitId, list: bool) {
        let (listed @ &Wait { owner, age, flow, .. }, actors) = (&self.facts.waits[wait], &mut self.index.actors);
        let recheck = || Watcher::Recheck(Recheck::Wait { spawned: self.facts.actors[owner].serial, age, wait });
        match &listed.definition(library).task {
            Task::WaitEvent { tag, .. } => {
                actors[owner].watchers.set(Signal::event(*tag), Watcher::Wait(age, wait), list)
            }
            Task::WaitAttribute { attribute, .. } => {
                actors[owner].watchers.set(Signal::attribute(*attribute), recheck(), list);
            }
            _ => {
                for &(who, signal) in &listed.definition(library).follows {
                    let actor = self.facts.actor_among(who, &[owner, flow.target, flow.target]);
                    actors[actor].watchers.set(signal, recheck(), list);
                }
            }
        }
    }

    #[inline]
    pub fn progress_mut(&mut self, wait: WaitId) -> &mut Progress {
        &mut self.facts.waits[wait].progress
    }

    #[inline]
    pub fn set_alarm(&mut self, wait: WaitId, alarm: Alarm) -> Subject {
        self.facts.waits[wait].alarm = Some(alarm);
        Subject::Wait(wait)
    }

    pub fn set_wait_start(&mut self, wait: WaitId, started: Time) {
        self.facts.waits[wait].started = started;
    }

    #[inline]
    pub fn clear_alarm(&mut self, wait: WaitId) {
        self.facts.waits[wait].alarm = None;
    }

    pub fn set_wait_queued(&mut self, wait: WaitId, is_queued: bool) {
        self.facts.waits[wait].is_queued = is_queued;
    }

    /// Returns the one that it takes the place of.
    pub fn set_montage(&mut self, owner: ActorId, wait: WaitId) -> Option<WaitId> {
        self.facts.actors[owner].montage.replace(wait)
    }

    /// Returns the one that it takes the place of.
    pub fn set_dash(&mut self, owner: ActorId, wait: WaitId) -> Option<WaitId> {
        self.facts.actors[owner].dash.replace(wait)
    }

    /// Before a push. The wait goes on, but moves the owner no more.
    pub fn take_dash(&mut self, owner: ActorId) -> Option<WaitId> {
        self.facts.actors[owner].dash.take()
    }

    pub fn set_window(
        &mut self,
        library: &Library,
        wait: WaitId,
        tag: TagId,
        is_open: bool,
        listener: &mut TagListener,
    ) {
        let Wait { owner, ref mut open_windows, .. } = self.facts.waits[wait];
        if is_open {
            open_windows.push(tag);
        } else if let Some(place) = open_windows.iter().position(|open| *open == tag) {
            open_windows.remove(place);
        } else {
            // Another library gave the window this tag after it opened.
            return;
        }
        self.hold_tags(library, owner, &[tag], is_open, listener);
    }

    pub fn set_skip(&mut self, wait: WaitId, skips_to: Option<u64>) {
        let swing = &mut self.facts.waits[wait];
        swing.skips_to = skips_to;
        self.index.skipping_swings.set(swing.age, wait, skips_to.is_some());
    }

    #[inline]
    pub fn oldest_skipping_swing(&self) -> Option<WaitId> {
        self.index.skipping_swings.values().next()
    }
}
