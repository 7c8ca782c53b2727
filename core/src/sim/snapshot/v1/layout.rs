//! The bytes of a version 1 save, which was the simulator's whole state. `postcard` goes by order alone, so fields
//! that the migration has no use for still stand here, with a `_`. Nothing here may ever change.

use std::time::Duration;

use serde::Deserialize;

use crate::sim::snapshot::document::{Motion, Role};

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Deserialize)]
        $item
    )*};
}

/// A place in an arena, and that place's generation.
pub type Key = (u32, u32);
/// A live value: an actor, an attribute, and which part of it.
type Node = (u32, u32, u8);

stored! {
    pub struct Save {
        pub catalogue: Catalogue,
        pub elapsed: Duration,
        pub keeps_events: bool,
        pub state: State,
    }

    /// The hash of the name that each index stood for.
    pub struct Catalogue {
        pub fingerprint: u64,
        pub tags: Vec<u64>,
        pub attributes: Vec<u64>,
        pub effects: Vec<u64>,
        pub abilities: Vec<u64>,
        pub effect_variables: Vec<Vec<u64>>,
        pub shapes: Vec<u64>,
    }

    /// More followed, of which nothing matters between two calls.
    pub struct State {
        pub now: i64,
        pub seed: u64,
        _is_random: bool,
        _revision: u64,
        pub actors: Vec<Actor>,
        pub spawned: u32,
        pub still_referenced: Vec<u32>,
        pub referenced_at_last_sweep: u64,
        pub vacant: Vec<u32>,
        pub entries: Arena<Entry>,
        pub instances: Arena<Instance>,
        pub waits: Arena<Wait>,
        pub delayed: Arena<Delayed>,
        pub projectiles: Arena<Projectile>,
        pub in_flight: Vec<Key>,
        pub variables: Arena<Vec<f64>>,
        /// Earliest first, stale ones included.
        pub timers: Vec<Timer>,
        _timers_kept: u64,
        pub serial: u64,
        pub game_finds_targets: bool,
        pub game_plays_montages: bool,
    }

    pub struct Arena<T> {
        pub places: Vec<(u32, Option<T>)>,
        _free: Vec<Key>,
    }

    pub struct Actor {
        pub serial: u32,
        pub template: u64,
        pub is_gone: bool,
        pub level: f64,
        pub target: Option<u32>,
        _is_prompted: bool,
        pub team: Option<u64>,
        _replication: u8,
        pub radius: f64,
        pub motion: Motion,
        pub dash: Option<Key>,
        pub facing: f64,
        /// The state and the increment of its generator.
        pub random: (u128, u128),
        _is_starting: bool,
        pub slots: Vec<Slot>,
        /// Each with its count, and the loose part of that.
        pub held_tags: Vec<(u32, u32, u32)>,
        _tag_mask: u64,
        pub entries: Vec<Key>,
        pub grants: Vec<Grant>,
        pub instances: Vec<Key>,
        pub waits: Vec<Key>,
        pub kept_variables: Vec<(u32, Key)>,
        pub held_inputs: Vec<u32>,
        pub montage: Option<Key>,
        _delayed_count: u64,
        _watchers: Vec<Node>,
        _listeners: Vec<Key>,
        _may_react: bool,
    }

    pub struct Slot {
        pub values: Values,
        pub is_present: bool,
        _freshness: [u8; 2],
        _watchers: Vec<(u8, Node)>,
        _shown_base: f64,
    }

    pub struct Values {
        pub base: f64,
        pub current: f64,
        pub min: f64,
        pub max: f64,
        pub modifiers: Vec<Modifier>,
    }

    pub struct Modifier {
        _entry: Key,
        pub age: u64,
        pub effect: u32,
        pub row: u32,
        pub channel: u32,
        pub magnitude: Option<f64>,
    }

    pub struct Entry {
        pub effect: u32,
        _target: u32,
        pub age: u64,
        pub spec: Spec,
        pub stacks: u32,
        pub variables: Option<Key>,
        pub ability_levels: Vec<f64>,
        pub duration: Option<i64>,
        pub end: Option<i64>,
        /// Their start, their interval, and the number of the next.
        pub ticks: Option<(i64, f64, u64)>,
        pub is_on: bool,
        _is_gone: bool,
        _is_due: bool,
        _cause: Option<u32>,
    }

    pub struct Spec {
        pub origin: Origin,
        pub source: u32,
        pub level: f64,
        pub set_by_caller: Vec<(u32, f64)>,
        pub source_tags: Vec<u32>,
        pub snapshots: Vec<(Role, Captured, Values)>,
        pub launch: Option<Box<Spec>>,
    }

    pub struct Origin {
        pub effect: Option<u32>,
        pub ability: Option<u32>,
    }

    pub enum Captured {
        Attribute(u32),
        TagCount(u32),
        Stacks(u32, Option<Role>),
    }

    pub struct Grant {
        pub ability: u32,
        /// Each with its entry, its level and its input.
        pub givers: Vec<(Option<Key>, f64, Option<u32>)>,
        pub charges: u32,
        pub seen: Vec<bool>,
    }

    pub struct Instance {
        pub ability: u32,
        pub spec: Spec,
        pub target: u32,
        pub variables: Option<Key>,
        pub input: Option<u32>,
        _flows: u32,
        _has_ended: bool,
        _cause: Option<u32>,
    }

    pub struct Wait {
        _owner: u32,
        pub age: u64,
        _is_due: bool,
        pub instance: Key,
        pub node: u32,
        pub flow: Flow,
        pub started: i64,
        pub waiting: Waiting,
        _cause: Option<u32>,
    }

    pub struct Flow {
        pub target: u32,
        pub value: f64,
        pub index: f64,
        pub sender: Origin,
        _can_reply: bool,
    }

    pub enum Waiting {
        Timer,
        Laps { every: f64, next: u32, times: u32 },
        Montage { rate: f64, end: i64, next_mark: u64, open: Vec<u32>, played_to: Option<i64> },
        Swing { reach: f64, radius: f64, start: f64, arc: f64, length: i64, interval: f64, tests: u64, hit: Vec<u32>, _nearest: f64 },
        Event { _tag: u32 },
        Input { _input: Option<u32>, _is_press: bool },
        Targets,
        Condition,
        Attribute { _attribute: u32, seen: f64 },
    }

    pub struct Delayed {
        pub spec: Spec,
        pub effect: u32,
        pub target: u32,
        pub stacks: u32,
        _cause: Option<u32>,
        _action: Option<u32>,
    }

    pub struct Projectile {
        pub spec: Spec,
        pub ability: u32,
        pub node: u32,
        pub flow: Flow,
        pub variables: Option<Key>,
        pub age: u64,
        pub radius: f64,
        pub from: (f64, f64),
        pub velocity: (f64, f64),
        pub launched: i64,
        pub lifetime: f64,
        pub contact: Option<(f64, u32)>,
        pub due: Option<i64>,
        pub passed: Vec<u32>,
        _nearest: (f64, i64),
        _cause: Option<u32>,
        _flight: Option<u64>,
    }

    pub struct Timer {
        pub at: i64,
        _rank: u8,
        pub age: u64,
        pub alarm: Alarm,
        _chain: Option<u32>,
    }

    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub enum Alarm {
        Tick(Key),
        Expiry(Key),
        Wait(Key),
        Application(Key),
        Projectile(Key),
    }
}

impl<T> Arena<T> {
    pub fn get(&self, (place, generation): Key) -> Option<&T> {
        self.places.get(place as usize).filter(|held| held.0 == generation)?.1.as_ref()
    }
}
