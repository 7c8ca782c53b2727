//! Version 2 of a save: the facts of a world, with assets by name, in types that the simulator does not use.
//!
//! It holds no index, and every list is in an order that the facts decide, so equal worlds have
//! equal documents. Times are in microseconds. Once a version is released, any change here needs a new one.

use std::time::Duration;

use serde::{Deserialize, Serialize};

macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Serialize, Deserialize)]
        $item
    )*};
}

/// A place in [`Document::names`].
pub type NameRef = u32;
/// A place in [`Document::actors`], which is also part of an actor's handle.
pub type ActorRef = u32;

saved! {
    pub struct Save {
        pub elapsed: Duration,
        pub keeps_events: bool,
        pub world: Document,
        pub agents: Vec<Memory>,
    }

    /// What the AI of an actor remembers. One that has yet to act has none.
    #[derive(PartialEq)]
    pub struct Memory {
        pub serial: u32,
        /// To try its rotation, and to choose how to walk, in this instant.
        pub is_prompted: bool,
        pub must_choose: bool,
        /// The rules whose abilities have gone in this instant.
        pub used: Vec<u32>,
        pub speed: f64,
        /// How often it has set off for a new target, and since when.
        pub starts: (u32, i64),
    }

    pub struct Document {
        /// A hash of the text of the bundle that it ran on.
        pub fingerprint: u64,
        pub names: Vec<SavedName>,
        pub now: i64,
        pub seed: u64,
        pub spawned: u32,
        pub runs_begun: u64,
        pub latest_age: u64,
        pub settings: Settings,
        pub workload: Workload,
        pub actors: Vec<Actor>,
        /// Of those that have despawned. They decide which place the next actor takes.
        pub still_referenced: Vec<ActorRef>,
        pub referenced_at_last_sweep: u64,
        pub vacant: Vec<ActorRef>,
        /// For each name's hash, the last number that an actor had after it.
        pub name_numbers: Vec<(u64, u32)>,
        pub delayed: Vec<Delayed>,
        pub projectiles: Vec<Projectile>,
    }

    pub struct Settings {
        pub game_finds_targets: bool,
        pub game_plays_montages: bool,
        pub game_swings: bool,
        pub game_flies_projectiles: bool,
        pub game_dashes: bool,
        pub game_tests_areas: bool,
        pub summon_ai: Ai,
        pub think: f64,
        pub work_per_second: Option<u64>,
    }

    /// Its rotation, its choice of target and its walking.
    #[derive(Copy)]
    pub struct Ai(pub bool, pub bool, pub bool);

    /// Actors are named by their serials.
    #[derive(Default)]
    pub struct Workload {
        pub debt: u64,
        pub blame: Vec<(Culprit, u32, u64)>,
        /// Each with its end.
        pub bans: Vec<(Culprit, i64, Vec<u32>)>,
    }

    #[derive(Copy)]
    pub enum Culprit {
        Effect(NameRef),
        Ability(NameRef),
        /// The hash of its template's name.
        Actor(u64),
    }

    pub enum SavedName {
        Text(String),
        /// All that version 1 kept of a name.
        Hash(u64),
        /// A team's or a template's, in the form in which names are compared.
        Folded(String),
    }

    pub struct Actor {
        pub serial: u32,
        pub template: Option<NameRef>,
        pub team: Option<NameRef>,
        pub is_gone: bool,
        pub level: f64,
        pub target: Option<ActorRef>,
        pub radius: f64,
        pub motion: Motion,
        pub facing: f64,
        /// The ages of these two waits.
        pub dash: Option<u64>,
        pub montage: Option<u64>,
        pub dice: Dice,
        pub attributes: Vec<Attribute>,
        pub tags: Vec<Tag>,
        pub held_inputs: Vec<NameRef>,
        pub entries: Vec<Entry>,
        pub grants: Vec<Grant>,
        pub kept_variables: Vec<(Graph, Vec<f64>)>,
        pub runs: Vec<Run>,
        pub buffered: Option<Buffered>,
        pub owner: Option<ActorRef>,
        pub is_summon: bool,
        pub ai: Ai,
        /// The serial of the first of its line of owners, or its own.
        pub founder: u32,
        pub tenure: Option<Tenure>,
        pub gait: Gait,
        pub pursued: Option<ActorRef>,
        pub goal: Option<Goal>,
        pub steering: Option<(f64, f64)>,
        /// When its place is next looked at.
        pub alarm: Option<i64>,
    }

    pub struct Tenure {
        pub age: u64,
        pub end: Option<i64>,
        pub link: Option<Maker>,
    }

    pub enum Gait {
        Still,
        Walk,
        Dash,
        Push,
    }

    pub enum Goal {
        Within(f64),
        Beyond(f64),
    }

    pub struct Buffered {
        pub age: u64,
        pub ability: NameRef,
        pub target: ActorRef,
        pub point: Option<(f64, f64)>,
        pub until: i64,
        pub next_try: i64,
    }

    /// A PCG generator, XSL RR 128/64.
    pub struct Dice {
        pub state: u128,
        pub stream: u128,
    }

    pub struct Motion {
        pub from: (f64, f64),
        pub to: (f64, f64),
        pub since: i64,
        pub until: i64,
    }

    pub struct Attribute {
        pub name: NameRef,
        pub is_present: bool,
        pub values: Values,
    }

    pub struct Values {
        pub base: f64,
        pub current: f64,
        pub min: f64,
        pub max: f64,
    }

    pub struct Tag {
        pub name: NameRef,
        /// As the game last heard it. With another library, it is told of the difference.
        pub count: u32,
        pub loose: u32,
    }

    pub struct Entry {
        pub age: u64,
        pub effect: NameRef,
        pub spec: Spec,
        pub stacks: u32,
        pub variables: Vec<(NameRef, f64)>,
        /// By the effect's rows. With another library, these two are evaluated again.
        pub ability_levels: Vec<f64>,
        pub magnitudes: Vec<f64>,
        /// If it counts events, these two and its stacks' ends have a second for each that is left.
        pub duration: Option<i64>,
        pub end: Option<i64>,
        pub counts_events: bool,
        pub ticks: Option<Ticks>,
        pub is_on: bool,
        /// `None` if they are all as they begin.
        pub extras: Option<Extras>,
    }

    #[derive(Default, PartialEq)]
    pub struct Extras {
        pub strength: f64,
        pub live_duration: f64,
        pub pending_period: Option<f64>,
        pub is_in_turn: bool,
        pub stack_ends: Vec<(i64, u32, Option<Maker>)>,
        pub links: Vec<(Maker, u32)>,
        pub cut_off: u32,
        /// Of its area, if that is open.
        pub circle: Option<Circle>,
        /// Each with when it came in, and whether it is held there for a while.
        pub in_area: Vec<(ActorRef, i64, bool)>,
        /// If its area is left to the game, those that touch it.
        pub contacts: Option<Vec<ActorRef>>,
    }

    #[derive(Copy, PartialEq)]
    pub struct Circle {
        /// `None` if it is round its holder.
        pub centre: Option<(f64, f64)>,
        pub radius: f64,
        pub source: ActorRef,
        pub gift: NameRef,
    }

    /// An entry or its area by the entry's age, or a run by its number.
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Maker {
        Entry(u64),
        Run(u64),
        Area(u64),
    }

    pub struct Ticks {
        pub start: i64,
        pub interval: f64,
        pub next: u64,
    }

    pub struct Spec {
        pub origin: Origin,
        pub source: ActorRef,
        pub level: f64,
        /// When its entry was made or its ability activated.
        pub since: Option<i64>,
        pub point: Option<(f64, f64)>,
        pub set_by_caller: Vec<(NameRef, f64)>,
        /// Of a projectile, these two are from its launch.
        pub source_tags: Vec<NameRef>,
        pub snapshots: Vec<Snapshot>,
    }

    pub struct Origin {
        pub effect: Option<NameRef>,
        pub ability: Option<NameRef>,
    }

    pub struct Snapshot {
        pub of: Role,
        pub what: Frozen,
        pub values: Values,
        pub modifiers: Vec<FrozenModifier>,
    }

    pub enum Role {
        Source,
        Target,
        Other,
        Owner,
    }

    pub enum Frozen {
        Attribute(NameRef),
        TagCount(NameRef),
        Stacks(NameRef, Option<Role>),
    }

    pub struct FrozenModifier {
        pub effect: NameRef,
        pub row: u32,
        pub channel: u32,
        pub magnitude: Option<f64>,
    }

    pub struct Grant {
        pub ability: NameRef,
        pub givers: Vec<Giver>,
        pub charges: u32,
        /// By the ability's triggers.
        pub seen: Vec<bool>,
    }

    pub struct Giver {
        /// Its age.
        pub entry: Option<u64>,
        pub level: f64,
        pub input: Option<NameRef>,
    }

    /// An ability, with a hash of the names, kinds and order of its nodes and variables. While that is the same, so
    /// is the place of each.
    pub struct Graph {
        pub ability: NameRef,
        pub shape: u64,
    }

    pub struct Run {
        pub number: u64,
        pub graph: Graph,
        pub spec: Spec,
        pub target: ActorRef,
        /// None if it has none, or uses those that its owner keeps.
        pub variables: Vec<f64>,
        pub input: Option<NameRef>,
        pub waits: Vec<Wait>,
    }

    pub struct Wait {
        pub age: u64,
        pub node: u32,
        pub flow: Flow,
        pub started: i64,
        pub progress: Progress,
        /// When, and the age that orders it within that instant.
        pub alarm: Option<(i64, u64)>,
        pub open_windows: Vec<NameRef>,
    }

    pub struct Flow {
        pub target: ActorRef,
        pub value: f64,
        pub index: f64,
        pub sender: Origin,
        pub is_aimed: bool,
        /// The latest first.
        pub former_targets: Vec<ActorRef>,
    }

    pub enum Progress {
        None,
        Live(f64),
        Laps { every: f64, next: u32, times: u32 },
        Montage { rate: f64, end: i64, next_mark: u32, played_to: Option<i64>, pace: Option<Pace> },
        Swing {
            reach: f64,
            radius: f64,
            start: f64,
            arc: f64,
            length: i64,
            interval: f64,
            tests: u64,
            hit: Vec<ActorRef>,
            is_left_to_game: bool,
        },
        Seen(f64),
        /// `None` takes in everyone.
        Query(Option<Shape>),
        Dash { to: (f64, f64), length: i64 },
    }

    #[derive(Copy)]
    pub struct Shape {
        pub from: (f64, f64),
        pub to: (f64, f64),
        pub radius: f64,
        /// The facing and the width of a cone.
        pub sector: Option<(f64, f64)>,
    }

    #[derive(Copy)]
    pub struct Pace {
        pub since: i64,
        pub position: f64,
        pub length: f64,
        pub speed: f64,
    }

    pub struct Delayed {
        pub age: u64,
        pub due: i64,
        pub effect: NameRef,
        pub spec: Spec,
        pub target: ActorRef,
        pub stacks: u32,
        pub link: Option<Maker>,
    }

    pub struct Projectile {
        pub age: u64,
        pub graph: Graph,
        pub node: u32,
        pub spec: Spec,
        pub flow: Flow,
        /// As a run's.
        pub variables: Vec<f64>,
        pub radius: f64,
        pub from: (f64, f64),
        pub velocity: (f64, f64),
        pub launched: i64,
        pub lifetime: f64,
        pub contact: Option<(f64, ActorRef)>,
        pub is_in_doubt: bool,
        pub due: Option<i64>,
        pub passed: Vec<ActorRef>,
        pub course: Course,
    }

    #[derive(Default)]
    pub struct Course {
        pub hits: u32,
        pub pierces_left: u32,
        pub bounces_left: u32,
        pub range: f64,
        /// The age of the first of a fan that does not overlap, and how many it has.
        pub fan: Option<(u64, u32)>,
        pub next_turn: Option<i64>,
        pub is_left_to_game: bool,
    }
}
