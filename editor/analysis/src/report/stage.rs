//! A run as it looks from above at one moment.

use gasworks_core::authoring::*;

use super::{Recording, rounded};

/// Seconds for which a tested shape, a cue and a number stay in sight.
pub const SHAPE_SECONDS: f64 = 0.5;
pub const FLOAT_SECONDS: f64 = 1.2;
/// Of each kind of thing, so that a runaway stays quick to draw.
const MOST: usize = 400;

#[derive(Debug, Default)]
pub struct Scene<'r> {
    pub bodies: Vec<Body>,
    /// With how many seconds ago they were tested.
    pub shapes: Vec<(&'r Probe, f64)>,
    /// Each with where it is, or where it ended and how many seconds ago.
    pub shots: Vec<(&'r Flight, Vector, Option<f64>)>,
    /// The stretches that have been dashed.
    pub tracks: Vec<(ActorId, Vector, Vector)>,
    pub floats: Vec<Float>,
}

#[derive(Debug)]
pub struct Body {
    pub id: ActorId,
    pub start: Vector,
    pub position: Vector,
    pub facing: f64,
    pub radius: f64,
}

/// Something that has just happened to an actor.
#[derive(Debug)]
pub struct Float {
    pub actor: ActorId,
    pub event: EventId,
    pub age: f64,
    pub kind: FloatKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatKind {
    Damage,
    Healing,
    Cue,
    Miss,
}

pub fn placing(recording: &Recording, actor: ActorId, time: Time) -> Option<&Placing> {
    let placings = &recording.trace.spatial.placings;
    placings[..placings.partition_point(|placing| placing.time <= time)].iter().rfind(|placing| placing.actor == actor)
}

/// An actor's health, and what is full: its maximum, or else what it started with.
pub fn health(recording: &Recording, actor: &ActorMoment) -> Option<(f64, f64)> {
    let health =
        actor.attributes.iter().find(|held| recording.is_health(recording.names().attribute(held.attribute)))?;
    let at_first = || {
        recording.trace.events[..recording.trace.setup_length].iter().rev().find_map(|event| match event.happening {
            Happening::Changed { attribute, current, .. }
                if (event.actor, attribute) == (actor.id, health.attribute) =>
            {
                Some(current)
            }
            _ => None,
        })
    };
    let full = Some(health.max).filter(|max| max.is_finite()).or_else(at_first)?;
    Some((health.current, full.max(health.current)))
}

/// Two corners of all that the actors cover and test in the run.
pub fn extent(recording: &Recording) -> (Vector, Vector) {
    let SpatialTrace { placings, probes, .. } = &recording.trace.spatial;
    let around = |point: Vector, radius: f64| [point - Vector(radius, radius), point + Vector(radius, radius)];
    let bodies = placings
        .iter()
        .take(20 * MOST)
        .map(|placing| (placing.motion.at(placing.time), recording.simulation.radius(placing.actor)));
    let last = recording.simulation.actors().take(MOST).filter_map(|actor| placing(recording, actor, recording.end()));
    let last = last.map(|placing| (placing.motion.at(recording.end()), recording.simulation.radius(placing.actor)));
    let shapes = probes.iter().take(20 * MOST).map(|probe| (probe.shape.to, probe.shape.radius));
    let corners = bodies.chain(last).chain(shapes).flat_map(|(point, radius)| around(point, radius));
    let widen = |(low, high): (Vector, Vector), (Vector(x, y), _)| {
        (Vector(low.0.min(x), low.1.min(y)), Vector(high.0.max(x), high.1.max(y)))
    };
    corners.map(|corner| (corner, corner)).reduce(widen).unwrap_or_default()
}

/// With `is_summary`, every shape and shot so far stays in sight.
pub fn scene(recording: &Recording, time: Time, is_summary: bool) -> Scene<'_> {
    let SpatialTrace { placings, probes, flights } = &recording.trace.spatial;
    let (ago, stays) = (|then: Time| (time - then).seconds(), |age: f64| is_summary || age <= SHAPE_SECONDS);
    let so_far = &placings[..placings.partition_point(|placing| placing.time <= time)];
    let body = |id| {
        let (first, now) = (placings.iter().find(|placing| placing.actor == id)?, placing(recording, id, time)?);
        Some(Body {
            id,
            start: first.motion.from,
            position: now.motion.at(time),
            facing: now.facing,
            radius: recording.simulation.radius(id),
        })
    };
    let track = |(index, dash): (usize, &Placing)| {
        let is_new = dash.motion.since == dash.time && dash.motion.from != dash.motion.to;
        let next = is_new
            .then(|| so_far[index..].iter().find(|next| next.actor == dash.actor && next.motion != dash.motion))?;
        let end = next.map_or(time, |next| next.time).min(dash.motion.until);
        stays(ago(end)).then(|| (dash.actor, dash.motion.from, dash.motion.at(end)))
    };
    let tested =
        probes[..probes.partition_point(|probe| probe.time <= time)].iter().rev().map(|probe| (probe, ago(probe.time)));
    let launched = flights[..flights.partition_point(|flight| flight.since <= time)].iter().rev().take(10 * MOST);
    let shots = launched.map(|flight| {
        let ended = flight.until.filter(|until| *until <= time);
        (flight, flight.from + flight.velocity * (ended.unwrap_or(time) - flight.since).seconds(), ended.map(ago))
    });
    Scene {
        bodies: recording.simulation.actors().take(MOST).filter_map(body).collect(),
        shapes: tested.take_while(|(_, age)| stays(*age)).take(MOST).collect(),
        shots: shots.filter(|(.., ended)| ended.is_none_or(stays)).take(MOST).collect(),
        tracks: so_far.iter().enumerate().rev().take(10 * MOST).filter_map(track).take(MOST).collect(),
        floats: floats(recording, time, is_summary),
    }
}

/// Newest first. A summary has only the latest misses, however old.
fn floats(recording: &Recording, time: Time, is_summary: bool) -> Vec<Float> {
    let (names, count) = (recording.names(), recording.count_until(time));
    let past = recording.numbered(recording.trace.setup_length.min(count)..count).rev().take(10 * MOST);
    let recent = past
        .map(|(id, event)| (id, event, (time - event.time).seconds()))
        .take_while(|(.., age)| is_summary || *age <= FLOAT_SECONDS);
    let float = |(id, event, age): (EventId, &Event, f64)| {
        let (actor, kind, text) = match event.happening {
            Happening::Missed { target, miss, .. } => {
                let text = match miss {
                    Miss::By(gap) | Miss::BetweenTests(gap) => format!("missed by {}", rounded(gap)),
                    Miss::Short(gap) => format!("{} short", rounded(gap)),
                    Miss::Blocked(_) => "blocked".into(),
                    Miss::Tags | Miss::Limit => "passed over".into(),
                };
                (target, FloatKind::Miss, text)
            }
            _ if is_summary => return None,
            Happening::Wrote { attribute, change, .. }
                if change != 0.0 && recording.is_health(names.attribute(attribute)) =>
            {
                let (kind, sign) = if change < 0.0 { (FloatKind::Damage, '−') } else { (FloatKind::Healing, '+') };
                (event.actor, kind, format!("{sign}{}", rounded(change.abs())))
            }
            Happening::Cue { tag, moment: CueMoment::Executed | CueMoment::Active, .. } => {
                let name = names.tag(tag).as_str();
                (event.actor, FloatKind::Cue, name.split_once('.').map_or(name, |(_, rest)| rest).to_owned())
            }
            _ => return None,
        };
        Some(Float { actor, event: id, age: if is_summary { 0.0 } else { age }, kind, text })
    };
    recent.filter_map(float).take(MOST).collect()
}
