//! A crowd over time: how many of it stand, and the range of their health.

use gasworks_core::authoring::*;

use super::{AttributeCurve, Point, Recording, rounded};

#[derive(Clone, Debug, PartialEq)]
pub struct CrowdTimeline {
    pub name: Name,
    /// Its place among the recording's parties.
    pub party: usize,
    /// The project's health, or else the first of its attributes to change.
    pub pool: Option<Name>,
    /// The most that stand at once.
    pub most: u32,
    /// The lowest and the highest that its pool ever is.
    pub range: Option<(f64, f64)>,
    /// Before anything happened, and then after each instant that changed it.
    pub points: Vec<Census>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    pub time: f64,
    /// How many there have been so far.
    pub arrived: u32,
    pub standing: u32,
    /// Of those that stand.
    pub pool: Option<PoolRange>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolRange {
    pub low: f64,
    pub mean: f64,
    pub high: f64,
}

impl Census {
    /// "312 of 500 stand".
    pub fn standing_words(&self) -> String {
        match (self.arrived, self.standing) {
            (0, _) => "none yet".into(),
            (arrived, 1) => format!("1 of {arrived} stands"),
            (arrived, standing) => format!("{standing} of {arrived} stand"),
        }
    }
}

impl PoolRange {
    /// "4 to 10", or "10".
    pub fn words(&self) -> String {
        let (low, high) = (rounded(self.low), rounded(self.high));
        if low == high { low } else { format!("{low} to {high}") }
    }
}

enum Change {
    Arrives,
    Stands(bool),
    Pool(f64),
}

impl CrowdTimeline {
    /// `curves` has those of each of the recording's actors, with whether it changes.
    pub(super) fn new(recording: &Recording, party: usize, curves: &[Vec<(AttributeCurve, bool)>]) -> Self {
        let members = &recording.parties()[party].members;
        let all = || members.iter().flat_map(|member| &curves[member.position()]);
        let pool = all().find(|(curve, _)| recording.is_health(&curve.attribute));
        let pool = pool.or_else(|| all().find(|(_, changes)| *changes)).map(|(curve, _)| curve.attribute.clone());

        let mut count = Count::new(members.len());
        let mut changes: Vec<(f64, usize, Change)> = Vec::new();
        for (place, &actor) in members.iter().enumerate() {
            let member = recording.member(actor);
            let curve = curves[actor.position()].iter().find(|(curve, _)| Some(&curve.attribute) == pool.as_ref());
            let points = curve.map_or(&[][..], |(curve, _)| &curve.points);
            if let [first, later @ ..] = points {
                count.take_in(place, Change::Pool(first.current));
                changes.extend(later.iter().map(|point| (point.time, place, Change::Pool(point.current))));
            }
            if recording.arrives(actor) {
                changes.push((member.spawned.seconds(), place, Change::Arrives));
            } else {
                count.take_in(place, Change::Arrives);
            }
            for (turn, time) in member.defeats.iter().enumerate() {
                changes.push((time.seconds(), place, Change::Stands(turn % 2 == 1)));
            }
            changes.extend(member.despawned.map(|time| (time.seconds(), place, Change::Stands(false))));
        }
        // The roster goes on where a trace is cut short.
        let end = recording.end().seconds();
        changes.retain(|(time, ..)| *time <= end);
        changes.sort_by(|one, other| one.0.total_cmp(&other.0));

        let mut points = vec![count.census(0.0)];
        let mut changes = changes.into_iter().peekable();
        while let Some((time, place, change)) = changes.next() {
            count.take_in(place, change);
            if changes.peek().is_none_or(|(next, ..)| *next != time) {
                points.push(count.census(time));
            }
        }
        let ranges = points.iter().filter_map(|point| point.pool).map(|pool| (pool.low, pool.high));
        let range = ranges.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let most = points.iter().map(|point| point.standing).max().unwrap_or(0);
        Self { name: recording.parties()[party].name.clone(), party, pool, most, range, points }
    }

    /// Before time 0, this is how it was before anything happened.
    pub fn at(&self, time: f64) -> Census {
        self.points[self.points.partition_point(|point| point.time <= time).saturating_sub(1)]
    }

    /// "Health 4 to 10", unless none stands.
    pub fn pool_words(&self, census: &Census) -> Option<String> {
        Some(format!("{} {}", self.pool.as_ref()?, census.pool?.words()))
    }

    /// "312 of 500 stand, Health 4 to 10".
    pub fn words(&self, time: f64) -> String {
        let census = self.at(time);
        match self.pool_words(&census) {
            Some(pool) => format!("{}, {pool}", census.standing_words()),
            None => census.standing_words(),
        }
    }

    /// How it is at `from` and after each later change up to `until`, but only once in so many seconds.
    pub fn sampled(&self, from: f64, until: f64, every: f64) -> Vec<Census> {
        let mut samples = vec![Census { time: from, ..self.at(from) }];
        let mut rest = &self.points[self.points.partition_point(|point| point.time <= from)..];
        while let Some(next) = rest.first().filter(|next| next.time <= until) {
            let last = (next.time + every).min(until);
            let count = rest.partition_point(|point| point.time <= last).max(1);
            samples.push(Census { time: next.time, ..rest[count - 1] });
            rest = &rest[count..];
        }
        samples
    }

    /// How many stand, and the mean of their pool, as curves of the crowd's own.
    pub fn curves(&self) -> Vec<AttributeCurve> {
        let curve = |attribute: &str, value: fn(&Census) -> f64| {
            let point = |census: &Census| Point { time: census.time, base: value(census), current: value(census) };
            let points = self.points.iter().map(point).collect();
            AttributeCurve { actor: self.name.clone(), attribute: attribute.into(), points }
        };
        let mut curves = vec![curve("standing", |census| census.standing.into())];
        if let Some(pool) = &self.pool {
            let name = format!("{pool} (mean of those that stand)");
            curves.push(curve(&name, |census| census.pool.map_or(0.0, |pool| pool.mean)));
        }
        curves
    }
}

/// What some members' pools come to.
#[derive(Clone, Copy)]
struct Totals {
    low: f64,
    high: f64,
    sum: f64,
    count: u32,
}

const NOBODY: Totals = Totals { low: f64::INFINITY, high: f64::NEG_INFINITY, sum: 0.0, count: 0 };

/// A crowd at one instant.
struct Count {
    arrived: u32,
    standing: u32,
    /// For each member, whether it stands and its pool.
    members: Vec<(bool, Option<f64>)>,
    /// A segment tree, so that one member's change does not look at all the others. The root is at 1.
    totals: Vec<Totals>,
}

impl Count {
    fn new(size: usize) -> Self {
        Self { arrived: 0, standing: 0, members: vec![(false, None); size], totals: vec![NOBODY; 2 * size] }
    }

    fn take_in(&mut self, place: usize, change: Change) {
        let (stands, pool) = &mut self.members[place];
        self.standing -= u32::from(*stands);
        match change {
            Change::Arrives => (*stands, self.arrived) = (true, self.arrived + 1),
            Change::Stands(now) => *stands = now,
            Change::Pool(value) => *pool = Some(value),
        }
        self.standing += u32::from(*stands);
        let own = match (*stands, *pool) {
            (true, Some(value)) => Totals { low: value, high: value, sum: value, count: 1 },
            _ => NOBODY,
        };
        let mut node = self.members.len() + place;
        self.totals[node] = own;
        while node > 1 {
            node /= 2;
            let (left, right) = (self.totals[2 * node], self.totals[2 * node + 1]);
            self.totals[node] = Totals {
                low: left.low.min(right.low),
                high: left.high.max(right.high),
                sum: left.sum + right.sum,
                count: left.count + right.count,
            };
        }
    }

    fn census(&self, time: f64) -> Census {
        let Totals { low, high, sum, count } = self.totals[1];
        let pool = (count > 0).then(|| PoolRange { low, mean: sum / f64::from(count), high });
        Census { time, arrived: self.arrived, standing: self.standing, pool }
    }
}
