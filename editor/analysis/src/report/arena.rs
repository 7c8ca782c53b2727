//! Words for what happens to an actor as a whole: it comes and goes, chooses, is pushed, and crosses into areas.

use std::ops::Range;

use gasworks_core::authoring::*;

use super::events::maker_of;
use super::{Recording, number, ranking_words, rounded};

/// A gap below this is a crossing that was solved to the microsecond.
const AT_THE_EDGE: f64 = 0.5;

/// What an actor did, and why: "chose tank" and "lowest Health share, 31%".
pub(super) struct Deed {
    pub what: String,
    pub why: Option<String>,
}

impl Deed {
    /// `when` stands before the reason.
    pub fn words(&self, when: &str) -> String {
        match &self.why {
            Some(why) => format!("{}{when}: {why}", self.what),
            None => format!("{}{when}", self.what),
        }
    }
}

/// What a choice went by. The `site` of a choice of the nearest is its `retarget`, and not an `order_by`.
pub(super) fn choice_words(
    recording: &Recording,
    (site, place, value): (SiteId, u32, f64),
    inputs: &Range<u32>,
) -> String {
    let field = recording.names().site(site);
    let order_by = matches!(field.path.0.last(), Some(Segment::Field("order_by"))).then_some(field);
    let inputs = recording.trace.inputs.get(inputs.start as usize..inputs.end as usize).unwrap_or_default();
    let reads: Vec<_> =
        inputs.iter().filter(|input| input.site == site).filter_map(|input| input.span.clone()).collect();
    ranking_words(order_by, &reads, place, value)
}

/// "hunter's CallWolf", or "the script".
pub(super) fn doer_words(recording: &Recording, by: ActorId, action: SiteId) -> String {
    let asset = &recording.names().site(action).asset;
    if asset.kind == Kind::Scenario { "the script".into() } else { format!("{}'s {}", recording.actor(by), asset.name) }
}

/// "priest's Banner", or "its own Banner".
pub(super) fn area_words(recording: &Recording, actor: ActorId, effect: EffectId, holder: ActorId) -> String {
    let name = recording.names().effect(effect);
    if holder == actor { format!("its own {name}") } else { format!("{}'s {name}", recording.actor(holder)) }
}

/// The `Despawn` action behind a `Despawned`. One that went with its link has at most the action of that one's end.
pub(super) fn despawning_action(trace: &Trace, event: &Event) -> Option<SiteId> {
    let cause = event.cause.map(|cause| trace.event(cause));
    let is_end = |cause: &Event| matches!(cause.happening, Happening::Removed { .. } | Happening::Ended { .. });
    if cause.is_some_and(|cause| is_end(cause) && cause.action == event.action) { None } else { event.action }
}

/// From the edge of an actor to that of an area. It is below 0 for one that is inside.
fn gap_to_area(recording: &Recording, actor: ActorId, entry: EntryNumber, time: Time) -> Option<f64> {
    let zone = recording.zone(entry, time)?;
    let centre = zone.centre.or_else(|| recording.position(zone.holder, time))?;
    Some((recording.position(actor, time)? - centre).length() - zone.radius - recording.member(actor).radius)
}

/// How an actor came to be at the edge of an area. `way` is "in" or "out".
fn crossing_words(recording: &Recording, event: &Event, entry: EntryNumber, way: &str) -> Option<String> {
    let zone = recording.zone(entry, event.time)?;
    match recording.gait_before(event.actor, event.time) {
        Gait::Walk => Some(format!("it walked {way}")),
        Gait::Dash => Some(format!("it dashed {way}")),
        Gait::Push => Some(format!("it was pushed {way}")),
        Gait::Still if zone.centre.is_none() && recording.gait_before(zone.holder, event.time) != Gait::Still => {
            Some(format!("{} moved {}", recording.actor(zone.holder), if way == "in" { "near" } else { "away" }))
        }
        Gait::Still => None,
    }
}

fn exclusion_words(recording: &Recording, event: &Event, entry: EntryNumber, why: Exclusion) -> String {
    match why {
        Exclusion::Closed => "the area closed".into(),
        Exclusion::Side => "it is not on its side".into(),
        Exclusion::Defeated => "it is defeated".into(),
        Exclusion::Tags => "its tags do not allow it".into(),
        Exclusion::Distance => match gap_to_area(recording, event.actor, entry, event.time) {
            Some(gap) if gap >= AT_THE_EDGE => format!("{} too far", rounded(gap)),
            _ => crossing_words(recording, event, entry, "out").unwrap_or_else(|| "it is too far".into()),
        },
    }
}

/// For the events whose words go on from their actor's name.
pub(super) fn deed(recording: &Recording, trace: &Trace, event: &Event) -> Option<Deed> {
    let names = recording.names();
    let (what, why) = match event.happening {
        Happening::Retargeted { target, value, site, ref inputs, .. } => {
            (format!("chose {}", recording.actor(target)), Some(choice_words(recording, (site, 0, value), inputs)))
        }
        Happening::Picked { target, place, value, site, ref inputs, .. } => (
            format!("chose {} for {}", recording.actor(target), names.site(site).asset.name),
            Some(choice_words(recording, (site, place, value), inputs)),
        ),
        Happening::TargetSet { target } => {
            let setter = event.action.map(|action| &names.site(action).asset);
            let setter =
                setter.map(|asset| if asset.kind == Kind::Scenario { "the script" } else { asset.name.as_str() });
            (format!("turned on {}", recording.actor(target)), setter.map(|setter| format!("set by {setter}")))
        }
        Happening::Entered { effect, entry, holder } => {
            let gap = gap_to_area(recording, event.actor, entry, event.time);
            let is_crossing = gap.is_some_and(|gap| gap.abs() < AT_THE_EDGE);
            let how = if is_crossing { crossing_words(recording, event, entry, "in") } else { None };
            (format!("entered {}", area_words(recording, event.actor, effect, holder)), how)
        }
        Happening::Left { effect, entry, holder, why } => (
            format!("left {}", area_words(recording, event.actor, effect, holder)),
            Some(exclusion_words(recording, event, entry, why)),
        ),
        Happening::Summoned { by, .. } => {
            let doer = match recording.member(event.actor).origin {
                MemberOrigin::Summoned { action, .. } => doer_words(recording, by, action),
                MemberOrigin::Scenario { .. } | MemberOrigin::Game { .. } => recording.actor(by).to_string(),
            };
            (format!("was spawned by {doer}"), None)
        }
        Happening::Despawned { has_expired: true } => {
            let member = recording.member(event.actor);
            let lifetime = member.despawned.unwrap_or(event.time) - member.spawned;
            (format!("despawned when its {} s ran out", number(lifetime.seconds())), None)
        }
        Happening::Despawned { .. } => match despawning_action(trace, event).map(|action| &names.site(action).asset) {
            Some(asset) if asset.kind == Kind::Scenario => ("was despawned by the script".into(), None),
            Some(asset) => (format!("was despawned by {}", asset.name), None),
            // A client is told no causes.
            None if event.cause.is_none() => ("despawned".into(), None),
            None => ("despawned".into(), Some(format!("it went with {}", maker_of(recording, trace, event)))),
        },
        Happening::Pushed { by, distance, .. } => {
            let verb = if distance < 0.0 { "pulled" } else { "pushed" };
            let doer = match event.action {
                Some(action) if names.site(action).asset.kind != Kind::Scenario => doer_words(recording, by, action),
                _ => recording.actor(by).to_string(),
            };
            (format!("was {verb} {} by {doer}", rounded(distance.abs())), None)
        }
        _ => return None,
    };
    Some(Deed { what, why })
}

/// "505 away, and reaches 100".
pub(super) fn range_words(distance: f64, range: f64) -> String {
    // Rounding must not make the two look alike.
    let write: fn(f64) -> String = if rounded(distance) == rounded(range) { number } else { rounded };
    format!("{} away, and reaches {}", write(distance), write(range))
}

/// "pushes by 200", "pulls by 80". `None` for one too short to see.
pub fn push_words(distance: f64) -> Option<String> {
    let verb = if distance < 0.0 { "pulls" } else { "pushes" };
    (distance.abs() >= 0.5).then(|| format!("{verb} by {}", rounded(distance.abs())))
}
