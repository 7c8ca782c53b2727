//! A trace as curves and lanes.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::{Lane, Recording, Viewpoint, lanes};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub end: f64,
    pub curves: Vec<AttributeCurve>,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttributeCurve {
    pub actor: Name,
    pub attribute: Name,
    /// The value before anything happened, then the value after each instant that changed it.
    pub points: Vec<Point>,
}

/// Its values are NaN while a plotted formula is no finite number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub time: f64,
    pub base: f64,
    pub current: f64,
}

/// Every attribute of every actor, as it is after the first `count` events.
pub fn starting_values(
    simulation: &Simulation,
    trace: &Trace,
    count: usize,
) -> IndexMap<(ActorId, AttributeId), Point> {
    let held = simulation
        .actors()
        .flat_map(|actor| simulation.attributes(actor).iter().map(move |&attribute| (actor, attribute)));
    let mut values: IndexMap<_, _> = held.map(|key| (key, Point::default())).collect();
    for event in &trace.events[..count] {
        if let Happening::Changed { attribute, base, current } = event.happening {
            values.insert((event.actor, attribute), Point { time: 0.0, base, current });
        }
    }
    values
}

impl Timeline {
    /// Shows everything that changes after the actors are set up.
    pub fn whole(recording: &Recording) -> Self {
        Self::new(recording, recording.trace.setup_length, |_| true)
    }

    /// Starts after `skipped` events. It shows the attributes and entries that some event touches
    /// for which `matters` holds, and shows all that happens to those.
    pub fn new(recording: &Recording, skipped: usize, matters: impl Fn(usize) -> bool) -> Self {
        let matters = |index| index >= skipped && matters(index);
        let curves = curves(&recording.simulation, &recording.trace, skipped, matters);
        Self { end: recording.end().seconds(), curves, lanes: lanes(recording, Viewpoint::Server, matters) }
    }

    /// All that the client shows after the actors are set up, if there is a client.
    pub fn of_client(recording: &Recording) -> Option<Self> {
        let trace = recording.run.client.as_ref()?;
        let matters = |index| index >= trace.setup_length;
        let curves = curves(&recording.simulation, trace, trace.setup_length, matters);
        Some(Self { end: recording.end().seconds(), curves, lanes: lanes(recording, Viewpoint::Client, matters) })
    }

    /// Adds a flat curve or an empty lane for each that only the client has, to draw that against.
    pub fn make_room_for(&mut self, client: &Self, recording: &Recording) {
        let all = curves(&recording.simulation, &recording.trace, recording.trace.setup_length, |_| true);
        for curve in &client.curves {
            if self.curve(&curve.actor, &curve.attribute).is_none() {
                let own = all.iter().find(|own| (&own.actor, &own.attribute) == (&curve.actor, &curve.attribute));
                self.curves
                    .push(own.cloned().unwrap_or(AttributeCurve { points: curve.points[..1].into(), ..curve.clone() }));
            }
        }
        for lane in &client.lanes {
            if !self.lanes.iter().any(|own| own.is_like(lane)) {
                let place = self
                    .lanes
                    .iter()
                    .rposition(|own| own.actor == lane.actor)
                    .map_or(self.lanes.len(), |last| last + 1);
                self.lanes.insert(place, Lane::empty(lane.actor.clone(), lane.topic.clone(), Viewpoint::Server));
            }
        }
    }

    pub fn curve(&self, actor: &Name, attribute: &Name) -> Option<&AttributeCurve> {
        self.curves.iter().find(|curve| curve.actor.matches(actor) && curve.attribute.matches(attribute))
    }
}

fn curves(
    simulation: &Simulation,
    trace: &Trace,
    skipped: usize,
    matters: impl Fn(usize) -> bool,
) -> Vec<AttributeCurve> {
    let start = starting_values(simulation, trace, skipped).into_iter();
    let mut all: IndexMap<_, _> = start.map(|(key, point)| (key, (false, vec![point]))).collect();
    for (index, event) in trace.events.iter().enumerate().skip(skipped) {
        let Happening::Changed { attribute, base, current } = event.happening else { continue };
        let Some((is_shown, points)) = all.get_mut(&(event.actor, attribute)) else { continue };
        let time = event.time.seconds();
        if points.len() > 1 {
            points.pop_if(|last| last.time == time);
        }
        points.push(Point { time, base, current });
        *is_shown |= matters(index);
    }
    let named = |((actor, attribute), (_, points))| AttributeCurve {
        actor: simulation.actor_name(actor).clone(),
        attribute: simulation.names().attribute(attribute).clone(),
        points,
    };
    all.into_iter().filter(|(_, (is_shown, _))| *is_shown).map(named).collect()
}

impl AttributeCurve {
    /// Before time 0, this is the value before anything happened.
    pub fn at(&self, time: f64) -> Point {
        self.points[self.points.partition_point(|point| point.time <= time).saturating_sub(1)]
    }

    pub fn last(&self) -> Point {
        self.at(f64::INFINITY)
    }

    /// When, between two times, it changes most.
    pub fn largest_change(&self, from: f64, until: f64) -> Option<f64> {
        let first = self.points.partition_point(|point| point.time < from).max(1);
        let changes = self.points[first - 1..].windows(2).take_while(|pair| pair[1].time <= until);
        let size = |pair: &&[Point]| (pair[1].current - pair[0].current).abs();
        changes.max_by(|one, other| size(one).total_cmp(&size(other))).map(|pair| pair[1].time)
    }

    pub fn base_differs(&self) -> bool {
        self.points.iter().any(|point| point.base != point.current && !point.current.is_nan())
    }

    /// The lowest and highest value, base or current.
    pub fn range(&self) -> (f64, f64) {
        let values = self.points.iter().flat_map(|point| [point.base, point.current]);
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
    }

    pub fn padded_range(&self) -> (f64, f64) {
        padded(self.range())
    }

    /// The corners of a step line.
    pub fn steps(&self, from: f64, until: f64, value: impl Fn(&Point) -> f64) -> Vec<[f64; 2]> {
        let mut corners = vec![[from, value(&self.at(from))]];
        let [first, last] = [from, until].map(|time| self.points.partition_point(|point| point.time <= time).max(1));
        for pair in self.points[first - 1..last].windows(2) {
            corners.extend(pair.iter().map(|point| [pair[1].time, value(point)]));
        }
        corners.push([until, value(&self.at(until))]);
        corners
    }
}

/// At most four corners for each column of pixels, which draw the same line as all of them.
pub fn thinned(corners: &[[f64; 2]], seconds_per_column: f64) -> Vec<[f64; 2]> {
    let column = |[time, _]: &[f64; 2]| (time / seconds_per_column) as i64;
    let mut kept = Vec::new();
    for group in corners.chunk_by(|one, next| column(one) == column(next)) {
        if let [first, _, _, _, .., last] = group {
            let by_value = |one: &&[f64; 2], other: &&[f64; 2]| one[1].total_cmp(&other[1]);
            kept.push(*first);
            kept.extend(group.iter().min_by(by_value).into_iter().chain(group.iter().max_by(by_value)));
            kept.push(*last);
        } else {
            kept.extend(group);
        }
    }
    kept
}

/// A range with room around it, and a size that a plot can divide by.
pub fn padded((low, high): (f64, f64)) -> (f64, f64) {
    let (low, high) = (low.clamp(-1e100, 1e100), high.clamp(-1e100, 1e100));
    let room = if high - low > high.abs() * 1e-9 { (high - low) * 0.14 } else { (high.abs() * 0.1).max(1.0) };
    (low - room, high + room)
}
