//! A trace as curves and lanes.

use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::teams::team_health;
use super::{CrowdTimeline, Lane, Recording, Topic, Viewpoint, lanes};

/// Its curves and its lanes are in the order of their actors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// 0, unless a game began to record later.
    pub start: f64,
    pub end: f64,
    pub curves: Vec<AttributeCurve>,
    pub lanes: Vec<Lane>,
    pub crowds: Vec<CrowdTimeline>,
    /// The health of each team, which stands as the curve's actor.
    pub teams: Vec<AttributeCurve>,
    /// Those that have a lane, in the order of their first.
    pub abilities: IndexSet<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttributeCurve {
    pub actor: Name,
    pub attribute: Name,
    /// The value before anything happened to it, then the value after each instant that changed it.
    pub points: Vec<Point>,
}

/// Its values are NaN while a plotted formula is no finite number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub time: f64,
    pub base: f64,
    pub current: f64,
}

/// Every attribute of every actor so far, as it is after the first `count` events of one of the recording's traces.
pub fn starting_values(recording: &Recording, trace: &Trace, count: usize) -> IndexMap<(ActorId, AttributeId), Point> {
    let mut has_come: Vec<bool> = recording.actors().map(|actor| !recording.is_spawned(actor)).collect();
    for event in &trace.events[..count] {
        has_come[event.actor.position()] = true;
    }
    let (mut values, unset) = (IndexMap::new(), Point { time: recording.start().seconds(), ..Point::default() });
    for actor in recording.actors().filter(|actor| has_come[actor.position()]) {
        values.extend(recording.member(actor).attributes.iter().map(|&held| ((actor, held), unset)));
    }
    for event in &trace.events[..count] {
        if let Happening::Changed { attribute, base, current } = event.happening {
            values.insert((event.actor, attribute), Point { base, current, ..unset });
        }
    }
    values
}

/// Those of `items`, which are in the order of their actors, that are of this one.
fn of_actor<'a, T>(items: &'a [T], whose: fn(&T) -> &Name, recording: &Recording, actor: &Name) -> &'a [T] {
    let wanted = recording.actor_called(actor);
    let rest = &items[items.partition_point(|item| recording.actor_called(whose(item)) < wanted)..];
    &rest[..rest.iter().take_while(|item| whose(item).matches(actor)).count()]
}

impl Timeline {
    /// Shows everything that changes after the actors are set up.
    pub fn whole(recording: &Recording) -> Self {
        Self::new(recording, recording.trace.setup_length, |_| true)
    }

    /// Starts after `skipped` events. It shows the attributes and entries that some event touches
    /// for which `matters` holds, and shows all that happens to those.
    pub fn new(recording: &Recording, skipped: usize, matters: impl Fn(usize) -> bool) -> Self {
        Self::seen_from(recording, Viewpoint::Server, skipped, &matters)
    }

    /// All that the client shows after the actors are set up, if there is a client.
    pub fn of_client(recording: &Recording) -> Option<Self> {
        let trace = recording.run.client.as_ref()?;
        Some(Self::seen_from(recording, Viewpoint::Client, trace.setup_length, &|_| true))
    }

    fn seen_from(recording: &Recording, viewpoint: Viewpoint, skipped: usize, matters: &dyn Fn(usize) -> bool) -> Self {
        let matters = |index| index >= skipped && matters(index);
        let (curves, lanes) = (curves(recording, viewpoint, skipped, matters), lanes(recording, viewpoint, matters));
        let mut crowds = Vec::new();
        for (place, _) in recording.parties().iter().enumerate().filter(|(_, party)| party.is_crowd()) {
            crowds.push(CrowdTimeline::new(recording, place, &curves));
        }
        let teams = team_health(recording, &curves);
        let curves = curves.into_iter().flatten().filter(|(_, is_shown)| *is_shown).map(|(curve, _)| curve).collect();
        let (start, end) = (recording.start().seconds(), recording.end().seconds());
        let mut timeline = Self { start, end, curves, lanes, crowds, teams, abilities: IndexSet::new() };
        timeline.list_abilities();
        timeline
    }

    fn list_abilities(&mut self) {
        for lane in &self.lanes {
            if let Topic::Ability(name) = &lane.topic {
                self.abilities.insert(name.clone());
            }
        }
    }

    /// Adds a flat curve or an empty lane for each that only the client has, to draw that against.
    pub fn make_room_for(&mut self, client: &Self, recording: &Recording) {
        let all = curves(recording, Viewpoint::Server, recording.trace.setup_length, |_| true);
        let (mut curves, mut lanes) = (Vec::new(), Vec::<Lane>::new());
        for curve in &client.curves {
            let is_same = |own: &AttributeCurve| own.attribute == curve.attribute;
            if let Some(actor) = recording.actor_called(&curve.actor)
                && !self.curves_of(recording, &curve.actor).iter().any(is_same)
            {
                curves.extend(all[actor.position()].iter().map(|(own, _)| own).find(|own| is_same(own)).cloned());
            }
        }
        for lane in &client.lanes {
            let added = lanes.iter().rev().take_while(|own| own.actor == lane.actor);
            if !self.lanes_of(recording, &lane.actor).iter().chain(added).any(|own| own.is_like(lane)) {
                lanes.push(Lane::empty(lane.actor.clone(), lane.topic.clone(), Viewpoint::Server));
            }
        }
        self.curves.extend(curves);
        self.curves.sort_by_cached_key(|curve| recording.actor_called(&curve.actor));
        self.lanes.extend(lanes);
        self.lanes.sort_by_cached_key(|lane| recording.actor_called(&lane.actor));
        self.list_abilities();
    }

    /// Puts each crowd's own curves in the place of its members'.
    pub fn fold_crowds(&mut self, recording: &Recording) {
        self.curves.retain(|curve| !recording.actor_called(&curve.actor).is_some_and(|id| recording.is_in_crowd(id)));
        self.curves.extend(self.crowds.iter().flat_map(CrowdTimeline::curves));
    }

    pub fn curve(&self, actor: &Name, attribute: &Name) -> Option<&AttributeCurve> {
        self.curves.iter().find(|curve| curve.attribute.matches(attribute) && curve.actor.matches(actor))
    }

    /// `recording` has to be its own, as for `lanes_of`.
    pub fn curves_of(&self, recording: &Recording, actor: &Name) -> &[AttributeCurve] {
        of_actor(&self.curves, |curve| &curve.actor, recording, actor)
    }

    pub fn lanes_of(&self, recording: &Recording, actor: &Name) -> &[Lane] {
        of_actor(&self.lanes, |lane| &lane.actor, recording, actor)
    }

    pub fn crowd(&self, name: &Name) -> Option<&CrowdTimeline> {
        self.crowds.iter().find(|crowd| crowd.name.matches(name))
    }
}

/// For each actor, a curve for each of its attributes, with whether an event that matters changes it.
fn curves(
    recording: &Recording,
    viewpoint: Viewpoint,
    skipped: usize,
    matters: impl Fn(usize) -> bool,
) -> Vec<Vec<(AttributeCurve, bool)>> {
    let mut all: Vec<Vec<(AttributeCurve, bool)>> = Vec::new();
    for Member { name, attributes, spawned, .. } in recording.trace.roster.members() {
        let flat = |&attribute: &AttributeId| AttributeCurve {
            actor: name.clone(),
            attribute: recording.names().attribute(attribute).clone(),
            points: vec![Point { time: spawned.seconds(), ..Point::default() }],
        };
        all.push(attributes.iter().map(|attribute| (flat(attribute), false)).collect());
    }
    // Its actor's place, its attribute's, and the new values.
    let change = |event: &Event| {
        let Happening::Changed { attribute, base, current } = event.happening else { return None };
        let place = recording.member(event.actor).attributes.iter().position(|held| *held == attribute)?;
        Some((event.actor.position(), place, Point { time: event.time.seconds(), base, current }))
    };
    let is_spawning = |id: EventId, event: &Event| recording.is_spawned(event.actor) && recording.is_setup(id);
    let (server, trace) = (recording.numbered(0..recording.trace.events.len()), recording.trace_of(viewpoint));
    let spawning = server.filter(|(id, event)| is_spawning(*id, event)).map(|(_, event)| event);
    for (actor, place, point) in spawning.chain(&trace.events[..skipped]).filter_map(change) {
        let first = &mut all[actor][place].0.points[0];
        *first = Point { time: first.time, ..point };
    }
    for (index, event) in trace.events.iter().enumerate().skip(skipped) {
        let Some((actor, place, point)) = change(event) else { continue };
        let (AttributeCurve { points, .. }, is_shown) = &mut all[actor][place];
        if viewpoint == Viewpoint::Server && is_spawning(EventId::from_position(index), event) {
            continue;
        } else if points.len() > 1 {
            points.pop_if(|last| last.time == point.time);
        }
        // A client is told no causes, so it is by their being the same that it knows a summon's first values.
        if viewpoint == Viewpoint::Client
            && recording.is_spawned(event.actor)
            && points[..] == [Point { time: points[0].time, ..point }]
        {
            *is_shown = false;
            continue;
        }
        points.push(point);
        *is_shown |= matters(index);
    }
    all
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
        extent(self.points.iter().flat_map(|point| [point.base, point.current]))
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

/// The lowest and the highest. Of no values, the first is above the second.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

/// A range with room around it, and a size that a plot can divide by.
pub fn padded((low, high): (f64, f64)) -> (f64, f64) {
    let (low, high) = (low.clamp(-1e100, 1e100), high.clamp(-1e100, 1e100));
    let room = if high - low > high.abs() * 1e-9 { (high - low) * 0.14 } else { (high.abs() * 0.1).max(1.0) };
    (low - room, high + room)
}
