//! The numbers and words that rise over actors. Where there are too many to read, they are summed.

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Recording, Scene};
use crate::report::{number, on_scale, rounded};

/// Seconds for which one stays in sight.
pub const FLOAT_SECONDS: f64 = 1.2;
/// More than so many of a kind over one spot are summed, by stretches of so many seconds.
const MOST_APART: usize = 3;
const SUMMED_SECONDS: f64 = 0.4;
/// Of the latest events, so that a runaway stays quick to draw.
const MOST_READ: usize = 6000;

/// Something that has just happened to an actor, or to several that stand close.
#[derive(Clone, Debug)]
pub struct Float {
    /// These two are of the largest, if it is a sum.
    pub actor: ActorId,
    pub event: EventId,
    pub kind: FloatKind,
    pub place: Vector,
    pub age: f64,
    /// Of health.
    pub amount: f64,
    /// How many events it stands for.
    pub count: usize,
}

/// In the order in which they get room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatKind {
    Miss,
    Damage,
    Healing,
    Cue,
}

#[derive(PartialEq, Eq, Hash)]
enum Spot {
    Actor(ActorId),
    Square(i64, i64),
}

/// With the amount of health.
pub(super) fn kind_of(recording: &Recording, event: &Event) -> Option<(FloatKind, f64)> {
    match event.happening {
        Happening::Missed { .. } => Some((FloatKind::Miss, 0.0)),
        Happening::Cue { moment: CueMoment::Executed | CueMoment::Active, .. } => Some((FloatKind::Cue, 0.0)),
        Happening::Wrote { attribute, change, .. }
            if change != 0.0 && recording.is_health(recording.names().attribute(attribute)) =>
        {
            Some((if change < 0.0 { FloatKind::Damage } else { FloatKind::Healing }, change.abs()))
        }
        _ => None,
    }
}

impl Float {
    pub fn text(&self, recording: &Recording) -> String {
        match recording.trace.event(self.event).happening {
            Happening::Missed { miss, .. } => match miss {
                Miss::By(gap) | Miss::BetweenTests(gap) => format!("missed by {}", short(gap)),
                Miss::Short(gap) => format!("{} short", short(gap)),
                Miss::Aside(degrees) => format!("{}° aside", short(degrees)),
                Miss::Blocked(_) => "blocked".into(),
                Miss::Tags | Miss::Limit | Miss::Defeated | Miss::Where | Miss::NotFresh => "passed over".into(),
            },
            Happening::Cue { tag, .. } => {
                let name = recording.names().tag(tag).as_str();
                name.split_once('.').map_or(name, |(_, rest)| rest).to_owned()
            }
            _ => format!("{}{}", if self.kind == FloatKind::Damage { '−' } else { '+' }, short(self.amount)),
        }
    }
}

/// As few digits as can be read at a glance.
fn short(value: f64) -> String {
    match value {
        10.0.. => on_scale(value.round()),
        1.0.. => number((value * 10.0).round() / 10.0),
        _ => rounded(value),
    }
}

impl Scene<'_> {
    /// What matters most comes first. Over a crowd, those in one `square` of the floor share a spot.
    /// A summary has only the misses, however old, and only if they are few.
    pub fn floats(&self, square: f64) -> Vec<Float> {
        let (recording, index) = (self.recording, self.recording.stage());
        let all = if self.is_summary { &index.misses } else { &index.floats };
        let past = &all[..all.partition_point(|&event| recording.trace.event(event).time <= self.time)];
        if self.is_tangle(2 * past.len()) {
            return Vec::new();
        }
        let mut spots: IndexMap<(FloatKind, Spot), Vec<Float>, FxBuildHasher> = IndexMap::default();
        for &id in past.iter().rev().take(MOST_READ) {
            let event = recording.trace.event(id);
            let age = if self.is_summary { 0.0 } else { (self.time - event.time).seconds() };
            if age > FLOAT_SECONDS {
                break;
            }
            let Some((kind, amount)) = kind_of(recording, event) else { continue };
            let actor = if let Happening::Missed { target, .. } = event.happening { target } else { event.actor };
            let (spot, place) = match self.body(actor) {
                _ if kind == FloatKind::Cue && age > FLOAT_SECONDS / 2.0 => continue,
                Some(body) if !body.is_in_crowd => (Spot::Actor(actor), body.position),
                _ if amount == 0.0 => continue,
                // It stays where it was dealt, so that a sum does not change as its parts walk on.
                _ => {
                    let Some(place) = recording.position(actor, event.time) else { continue };
                    (Spot::Square((place.0 / square).floor() as i64, (place.1 / square).floor() as i64), place)
                }
            };
            spots.entry((kind, spot)).or_default().push(Float { actor, event: id, kind, place, age, amount, count: 1 });
        }
        spots.sort_by_key(|(kind, spot), _| (matches!(spot, Spot::Square(..)), *kind));
        let mut floats = Vec::new();
        for ((kind, spot), mut own) in spots {
            if matches!(kind, FloatKind::Miss | FloatKind::Cue) {
                own.truncate(4 * MOST_APART);
                own.dedup_by_key(|float| float.text(recording));
                own.truncate(2);
            } else if own.len() > MOST_APART || matches!(spot, Spot::Square(..)) {
                let stretch =
                    |float: &Float| (recording.trace.event(float.event).time.seconds() / SUMMED_SECONDS) as i64;
                own = own.chunk_by(|one, other| stretch(one) == stretch(other)).map(summed).collect();
            }
            floats.append(&mut own);
        }
        floats
    }
}

/// `parts` are newest first, and at least one.
fn summed(parts: &[Float]) -> Float {
    let largest = parts.iter().max_by(|one, other| one.amount.total_cmp(&other.amount)).unwrap_or(&parts[0]);
    let (amount, oldest) = (parts.iter().map(|part| part.amount).sum(), &parts[parts.len() - 1]);
    Float { amount, count: parts.len(), age: oldest.age, place: oldest.place, ..largest.clone() }
}
