//! All that an observer can be told of.

use std::ops::Range;

use super::{Fault, Miss};
use crate::asset::Op;
use crate::formula::{EventKind, Reasons};
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::store::EntryNumber;

/// When in its life a cue is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CueMoment {
    /// A lasting effect came on, or gained a stack: start the loop, if it is not playing.
    Active,
    /// An instant effect, a tick or a `PlayCue`: play it once.
    Executed,
    /// A lasting effect went off: stop the loop.
    Removed,
}

/// Why an actor is not in an area (P11).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exclusion {
    /// The entry has gone or is inhibited, or its holder is defeated.
    Closed,
    Side,
    Defeated,
    Tags,
    Distance,
}

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Happening {
    /// By a scenario or a game.
    Spawned,
    /// By a `Spawn` action of `by` (P12).
    Summoned {
        by: ActorId,
        template: TemplateId,
    },
    /// If its time ran out, the cause is its `Summoned`. Otherwise that is an action, or the end of what linked it.
    Despawned {
        has_expired: bool,
    },
    /// By `SetTarget` (P9).
    TargetSet {
        target: ActorId,
    },
    /// Its `retarget` took another target (P9). `site` is the `order_by` that gave `value`, or else the `retarget`, and
    /// then `value` is the distance.
    Retargeted {
        target: ActorId,
        /// How many qualified. A search for the nearest need not count them, and gives 0.
        among: u32,
        value: f64,
        site: SiteId,
        inputs: Range<u32>,
    },
    /// A `Targets` node put `target` in this place, from 0, by the `order_by` at `site` (P8). It is the cause of what
    /// `each` does to that target.
    Picked {
        target: ActorId,
        place: u32,
        among: u32,
        value: f64,
        site: SiteId,
        inputs: Range<u32>,
    },
    /// `distance` is how far it is to go, and is below 0 for a pull (P10).
    Pushed {
        by: ActorId,
        distance: f64,
        seconds: f64,
    },
    /// It came into the area of `holder`'s entry, whose application is the cause. The gift is the result (P11).
    Entered {
        effect: EffectId,
        entry: EntryNumber,
        holder: ActorId,
    },
    Left {
        effect: EffectId,
        entry: EntryNumber,
        holder: ActorId,
        why: Exclusion,
    },
    Scripted {
        step: SiteId,
    },
    /// `rule` is the index in the actor's rotation.
    Rotated {
        ability: AbilityId,
        rule: usize,
    },

    /// An instant effect has no entry.
    Applied {
        effect: EffectId,
        entry: Option<EntryNumber>,
        source: ActorId,
        level: f64,
        stacks: u32,
    },
    Refused {
        effect: EffectId,
        source: ActorId,
        reasons: Reasons,
    },
    Executed {
        effect: EffectId,
        entry: Option<EntryNumber>,
    },
    Overflowed {
        effect: EffectId,
        entry: EntryNumber,
    },
    Inhibited {
        effect: EffectId,
        entry: EntryNumber,
    },
    Resumed {
        effect: EffectId,
        entry: EntryNumber,
    },
    StacksDropped {
        effect: EffectId,
        entry: EntryNumber,
        stacks: u32,
    },
    EndMoved {
        effect: EffectId,
        entry: EntryNumber,
        end: Time,
    },
    /// A live length changed, and so the entry's end or its pending tick moved (L1). `site` is the formula's.
    Retimed {
        effect: EffectId,
        entry: EntryNumber,
        is_tick: bool,
        from: Time,
        to: Time,
        site: SiteId,
        inputs: Range<u32>,
    },
    /// The same of the end or the pending lap of the node at `node`. A montage that is held has no end.
    WaitRetimed {
        node: SiteId,
        from: Time,
        to: Time,
        inputs: Range<u32>,
    },
    /// The cause of a last execution, which counts for this share of a period (L2).
    PartTick {
        effect: EffectId,
        entry: EntryNumber,
        share: f64,
    },
    /// An event took one from its count, and so many are left (L3).
    CountedDown {
        effect: EffectId,
        entry: EntryNumber,
        left: u32,
    },
    /// What linked so many stacks of it has ended, and is the cause (E13). Their removal is the result.
    Unlinked {
        effect: EffectId,
        entry: EntryNumber,
        stacks: u32,
    },
    Expired {
        effect: EffectId,
        entry: EntryNumber,
    },
    Removed {
        effect: EffectId,
        entry: EntryNumber,
    },

    Calculated {
        calculation: CalculationId,
        inputs: Range<usize>,
    },
    /// A write to a base. `magnitude` is already scaled by stacks; `change` is after the bounds.
    Wrote {
        attribute: AttributeId,
        op: Op,
        magnitude: f64,
        change: f64,
        site: SiteId,
        inputs: Range<usize>,
    },
    /// A new level moved a base (R6). `change` is before the bounds, and `site` is the actor's formula.
    Grew {
        attribute: AttributeId,
        change: f64,
        site: SiteId,
    },
    /// An attribute settled on new values.
    Changed {
        attribute: AttributeId,
        base: f64,
        current: f64,
    },
    TagChanged {
        tag: TagId,
        count: u32,
    },
    VariableSet {
        site: SiteId,
        value: f64,
    },
    LevelSet {
        ability: Option<AbilityId>,
        level: f64,
    },
    Event {
        tag: TagId,
        value: f64,
        other: Option<ActorId>,
    },
    Cue {
        moment: CueMoment,
        tag: TagId,
        source: ActorId,
        level: f64,
        magnitude: f64,
    },

    Granted {
        ability: AbilityId,
    },
    Revoked {
        ability: AbilityId,
    },
    Input {
        input: TagId,
        is_pressed: bool,
    },
    Activated {
        ability: AbilityId,
        target: ActorId,
    },
    Failed {
        ability: AbilityId,
        reasons: Reasons,
    },
    /// An attempt that would have failed waits (L5). It is the cause of the activation or the failure to come.
    Buffered {
        ability: AbilityId,
        reasons: Reasons,
        until: Time,
    },
    Committed {
        ability: AbilityId,
    },
    CommitFailed {
        ability: AbilityId,
        reasons: Reasons,
    },
    NodeRan {
        site: SiteId,
        wire: SiteId,
    },
    /// Of the montage node at `site`.
    Window {
        site: SiteId,
        tag: TagId,
        is_open: bool,
    },
    Ended {
        ability: AbilityId,
        cancelled: bool,
    },
    /// By the swing or the projectile of the node at `site`.
    Hit {
        site: SiteId,
        target: ActorId,
    },
    Missed {
        site: SiteId,
        target: ActorId,
        miss: Miss,
    },

    /// These three are only in the network view.
    Predicted {
        ability: AbilityId,
    },
    Received {
        sent: Time,
    },
    RolledBack {
        ability: AbilityId,
    },

    Fault {
        fault: Fault,
        site: SiteId,
    },
}

impl Happening {
    /// What it is about and for which reasons, if `count` takes it for this kind.
    pub(in crate::sim) fn counted_as(&self, wanted: EventKind) -> Option<(Option<Topic>, Reasons)> {
        use EventKind as Kind;
        let topic = match (wanted, self) {
            (Kind::Refused, Self::Refused { effect, reasons, .. }) => {
                return Some((Some(Topic::Effect(*effect)), *reasons));
            }
            (Kind::Failed, Self::Failed { ability, reasons }) => {
                return Some((Some(Topic::Ability(*ability)), *reasons));
            }
            (Kind::Applied, Self::Applied { effect, .. })
            | (Kind::Executed, Self::Executed { effect, .. })
            | (Kind::Overflowed, Self::Overflowed { effect, .. })
            | (Kind::Inhibited, Self::Inhibited { effect, .. })
            | (Kind::Expired, Self::Expired { effect, .. })
            | (Kind::Removed, Self::Removed { effect, .. }) => Some(Topic::Effect(*effect)),
            (Kind::Activated, Self::Activated { ability, .. })
            | (Kind::Committed, Self::Committed { ability })
            | (Kind::Ended, Self::Ended { ability, .. })
            | (Kind::Cancelled, Self::Ended { ability, cancelled: true }) => Some(Topic::Ability(*ability)),
            (Kind::Event, Self::Event { tag, .. })
            | (Kind::CueActive, Self::Cue { moment: CueMoment::Active, tag, .. })
            | (Kind::CueExecuted, Self::Cue { moment: CueMoment::Executed, tag, .. })
            | (Kind::CueRemoved, Self::Cue { moment: CueMoment::Removed, tag, .. }) => Some(Topic::Tag(*tag)),
            (Kind::Spawned, Self::Summoned { template, .. }) => Some(Topic::Actor(*template)),
            (Kind::Fault, Self::Fault { .. }) => None,
            _ => return None,
        };
        Some((topic, Reasons::default()))
    }
}
