//! What a game is told of, which is the part of a trace that it can have a use for.

use std::sync::Arc;
use std::time::Duration;

use super::{CueMoment, Obstacles};
use crate::library::{AbilityKey, AttributeKey, EffectKey, TagKey};
use crate::sim::handles::{ActorHandle, EntryHandle, TaskHandle};
#[cfg(doc)]
use crate::{Library, World};

/// Something that happened, from [`World::drain_events`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// By the world's clock, to the microsecond.
    pub time: Duration,
    /// Whom it happened to.
    pub actor: ActorHandle,
    /// What it was.
    pub kind: EventKind,
}

/// Where a `Targets` node looks. An actor is in it if the two touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant tells of its fields")]
pub enum Shape {
    /// All actors, wherever they are.
    Everyone,
    /// All that is within `radius` of `centre`.
    Circle { centre: [f64; 2], radius: f64 },
    /// A `Sweep`: all that is within `radius` of a line.
    Capsule { from: [f64; 2], to: [f64; 2], radius: f64 },
    /// A slice of a circle, in which an actor's centre has to lie. Its middle is `facing` radians from +x, and it is
    /// `width` radians wide.
    Cone { tip: [f64; 2], radius: f64, facing: f64, width: f64 },
}

/// What happened in an [`Event`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An effect landed, as a new entry, as more stacks, or as an instant.
    #[non_exhaustive]
    Applied {
        /// Which effect.
        effect: EffectKey,
        /// Who applied it.
        source: ActorHandle,
        /// `None` for an instant effect.
        entry: Option<EntryHandle>,
        /// How many stacks there are now.
        stacks: u32,
    },
    /// An effect did not land.
    #[non_exhaustive]
    Refused {
        /// Which effect.
        effect: EffectKey,
        /// Who applied it.
        source: ActorHandle,
        /// All that was in the way.
        obstacles: Obstacles,
    },
    /// An instant effect or a tick did its work.
    #[non_exhaustive]
    Executed {
        /// Which effect.
        effect: EffectKey,
        /// `None` for an instant effect.
        entry: Option<EntryHandle>,
    },
    /// An entry was switched off by its `ongoing`, its `while` or a stronger entry, or is on again.
    #[non_exhaustive]
    Inhibited {
        /// Which effect.
        effect: EffectKey,
        /// Its entry.
        entry: EntryHandle,
        /// False if it has resumed.
        is_inhibited: bool,
    },
    /// An entry lost some of its stacks.
    #[non_exhaustive]
    StacksDropped {
        /// Which effect.
        effect: EffectKey,
        /// Its entry.
        entry: EntryHandle,
        /// How many stacks there are now.
        stacks: u32,
    },
    /// An entry ended.
    #[non_exhaustive]
    Removed {
        /// Which effect.
        effect: EffectKey,
        /// Its entry.
        entry: EntryHandle,
        /// It ran out, and was not taken away.
        has_expired: bool,
    },
    /// An effect or an action wrote to a base. This is the only sign of a meta attribute, such as damage.
    #[non_exhaustive]
    Wrote {
        /// Which attribute.
        attribute: AttributeKey,
        /// How far the base moved, within its bounds.
        change: f64,
    },
    /// An attribute settled on new values.
    #[non_exhaustive]
    AttributeChanged {
        /// Which attribute.
        attribute: AttributeKey,
        /// Without its lasting modifiers.
        base: f64,
        /// With them.
        current: f64,
    },
    /// The actor gained or lost a count of a tag.
    #[non_exhaustive]
    TagChanged {
        /// Which tag.
        tag: TagKey,
        /// Of this very tag, without its descendants.
        count: u32,
    },
    /// A gameplay event was delivered.
    #[non_exhaustive]
    GameplayEvent {
        /// Which tag.
        tag: TagKey,
        /// As it was sent.
        value: f64,
        /// The other actor in it.
        other: Option<ActorHandle>,
    },
    /// Something to show or play. [`Library::cue_details`] gives its `Cue` asset.
    #[non_exhaustive]
    Cue {
        /// Which tag.
        tag: TagKey,
        /// Whether it starts, plays once or stops.
        moment: CueMoment,
        /// Who caused it.
        source: ActorHandle,
        /// The effect's level within the cue's range, from 0 to 1.
        level: f64,
        /// What the effect did to the cue's attribute.
        magnitude: f64,
    },
    /// The actor gained an ability.
    #[non_exhaustive]
    Granted {
        /// Which ability.
        ability: AbilityKey,
    },
    /// The actor lost an ability.
    #[non_exhaustive]
    Revoked {
        /// Which ability.
        ability: AbilityKey,
    },
    /// An ability began.
    #[non_exhaustive]
    Activated {
        /// Which ability.
        ability: AbilityKey,
        /// Whom it aims at.
        target: ActorHandle,
    },
    /// An ability could not activate, or could not commit.
    #[non_exhaustive]
    Failed {
        /// Which ability.
        ability: AbilityKey,
        /// All that was in the way.
        obstacles: Obstacles,
    },
    /// An ability paid its cost or began its cooldown.
    #[non_exhaustive]
    Committed {
        /// Which ability.
        ability: AbilityKey,
    },
    /// An ability ended.
    #[non_exhaustive]
    Ended {
        /// Which ability.
        ability: AbilityKey,
        /// It did not end by itself.
        was_cancelled: bool,
    },
    /// A `Targets` node waits for [`World::answer_targets`].
    #[non_exhaustive]
    TargetsWanted {
        /// What to answer.
        task: TaskHandle,
        /// Which ability.
        ability: AbilityKey,
        /// The node's name in its graph.
        node: Arc<str>,
        /// Whom the ability aims at.
        target: ActorHandle,
        /// Where to look.
        shape: Shape,
    },
    /// A weapon trace waits for [`World::report_contacts`] as its blade turns, and then for [`World::finish_task`].
    ///
    /// The blade is a capsule from the actor's centre.
    #[non_exhaustive]
    TraceWanted {
        /// What to report on.
        task: TaskHandle,
        /// Which ability.
        ability: AbilityKey,
        /// The node's name in its graph.
        node: Arc<str>,
        /// The blade's length.
        reach: f64,
        /// Half its width.
        radius: f64,
        /// Where it points at the event's time, in radians from +x.
        angle: f64,
        /// How far it turns, in radians counter-clockwise.
        arc: f64,
        /// How long that takes.
        seconds: f64,
    },
    /// A projectile waits for [`World::report_hit`], and for [`World::finish_task`] at a wall or the end of its range.
    ///
    /// It is sent again, with the same task, when the projectile bounces or turns.
    #[non_exhaustive]
    ProjectileWanted {
        /// What to report on.
        task: TaskHandle,
        /// Which ability.
        ability: AbilityKey,
        /// The node's name in its graph.
        node: Arc<str>,
        /// Where its centre is at the event's time.
        from: [f64; 2],
        /// In units a second.
        velocity: [f64; 2],
        /// Its size.
        radius: f64,
        /// How long it takes to cover its range.
        seconds: f64,
        /// The only actor that it can hit, if it is homing.
        homes_on: Option<ActorHandle>,
    },
    /// A dash waits for the game to move the actor, and then for [`World::finish_task`].
    #[non_exhaustive]
    DashWanted {
        /// What to finish.
        task: TaskHandle,
        /// Which ability.
        ability: AbilityKey,
        /// The node's name in its graph.
        node: Arc<str>,
        /// Where it ends, if nothing is in the way.
        to: [f64; 2],
        /// How long that takes from the event's time.
        seconds: f64,
    },
    /// The area of one of the actor's entries goes by [`World::report_contacts`] until [`EventKind::TaskEnded`].
    ///
    /// It is sent again, with the same task, when its numbers change.
    #[non_exhaustive]
    AreaWanted {
        /// What to report on.
        task: TaskHandle,
        /// The effect that has the area.
        effect: EffectKey,
        /// `None` if it is round the actor, wherever that goes.
        centre: Option<[f64; 2]>,
        /// Its size.
        radius: f64,
    },
    /// A weapon trace, a projectile, a dash or an area that was left to the game is over, for whatever reason.
    #[non_exhaustive]
    TaskEnded {
        /// As it was asked for with.
        task: TaskHandle,
    },
    /// A montage began, for which the game can play an animation.
    #[non_exhaustive]
    MontageStarted {
        /// For [`World::play_montage_to`], if montages are left to the game.
        task: TaskHandle,
        /// Which ability.
        ability: AbilityKey,
        /// The montage's own name.
        name: Arc<str>,
        /// Its length at a rate of 1.
        seconds: f64,
        /// How fast it plays.
        rate: f64,
    },
    /// A montage whose length or rate is live has changed its speed.
    #[non_exhaustive]
    MontageRateChanged {
        /// As it was started with.
        task: TaskHandle,
        /// How fast it plays from here on. At 0 it is held.
        rate: f64,
    },
    /// A montage completed or was interrupted.
    #[non_exhaustive]
    MontageEnded {
        /// As it was started with.
        task: TaskHandle,
    },
    /// The actor's `Spawn` action made another, which is set up by the events that follow.
    #[non_exhaustive]
    Spawned {
        /// The name of its `Actor` asset.
        template: Arc<str>,
        /// The new actor.
        summon: ActorHandle,
    },
    /// The actor was taken out of the world by `Despawn`, by its time, or with what it was linked to.
    Despawned,
    /// `SetTarget` or the actor's `retarget` gave it another target.
    #[non_exhaustive]
    TargetChanged {
        /// The new one.
        target: ActorHandle,
    },
    /// A `Push` began to move the actor, as [`World::place`] shows.
    #[non_exhaustive]
    Pushed {
        /// Whom it goes away from.
        by: ActorHandle,
        /// Below 0 for a pull.
        distance: f64,
        /// How long it takes.
        seconds: f64,
    },
    /// The actor came into an entry's area, or is no longer in it.
    #[non_exhaustive]
    AreaCrossed {
        /// The effect that has the area.
        effect: EffectKey,
        /// Its entry.
        entry: EntryHandle,
        /// False if it has left.
        is_inside: bool,
    },
    /// An asset did more work than [`World::limit_work`] allows, and is stopped for ten seconds. It is worth logging.
    #[non_exhaustive]
    RanAway {
        /// Of the effect, the ability or the actor asset.
        name: Arc<str>,
        /// For people to read.
        message: Arc<str>,
    },
    /// Something was wrong in an asset, and the world went on. It is worth logging.
    #[non_exhaustive]
    Fault {
        /// The asset, the field and what is wrong, for people to read.
        message: Arc<str>,
    },
}
