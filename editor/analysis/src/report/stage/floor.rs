//! What lies on the floor of a scene: areas, tested shapes, projectiles and tracks. Each list is newest first.

use gasworks_core::authoring::*;
use rustc_hash::FxHashSet;

use super::Scene;

/// Seconds for which a tested shape, a spent projectile and a track stay in sight.
pub const SHAPE_SECONDS: f64 = 0.5;
pub const STRIKE_SECONDS: f64 = 0.25;
/// Of each kind of thing, so that a runaway stays quick to draw.
const MOST: usize = 600;
/// A summary shows all of a kind, or none if they and the actors come to more than this, which would be a tangle.
const MOST_IN_SUMMARY: usize = 16;
/// Of a swing's tests, which count as one shape.
const TESTS_IN_SWING: usize = 100;
/// Of a projectile's latest stretches, and of the points on an actor's way.
const MOST_LEGS: usize = 48;
const MOST_WAYPOINTS: usize = 200;

/// An effect's area.
#[derive(Debug)]
pub struct Ground<'r> {
    pub zone: &'r Zone,
    pub centre: Vector,
    /// False in a summary, for one that was not there from the start.
    pub is_open: bool,
}

#[derive(Debug)]
pub struct Shot {
    pub owner: ActorId,
    pub radius: f64,
    /// Its way so far. The last point is where it is.
    pub path: Vec<Vector>,
    pub bounces: Vec<Vector>,
    /// How many seconds ago it was spent.
    pub ended: Option<f64>,
}

/// The stretch of a dash or a push that has been covered.
#[derive(Debug)]
pub struct Track {
    pub actor: ActorId,
    pub gait: Gait,
    pub from: Vector,
    pub to: Vector,
    /// Seconds since it ended.
    pub age: f64,
}

impl<'r> Scene<'r> {
    /// What ended after this is still in sight, and so much of it.
    fn lingering(&self) -> (Time, usize) {
        match self.is_summary {
            true => (Time::from_seconds(-1.0), MOST_IN_SUMMARY + 1),
            false => (self.time - Time::from_seconds(SHAPE_SECONDS), MOST),
        }
    }

    fn untangled<T>(&self, things: Vec<T>) -> Vec<T> {
        if self.is_tangle(things.len()) { Vec::new() } else { things }
    }

    pub(super) fn is_tangle(&self, things: usize) -> bool {
        self.is_summary
            && things + self.bodies.iter().filter(|body| !body.is_in_crowd).count() + 2 * self.crowds.len()
                > MOST_IN_SUMMARY
    }

    /// In a summary, all is long over.
    fn age(&self, then: Time) -> f64 {
        if self.is_summary { f64::INFINITY } else { (self.time - then).seconds() }
    }

    pub fn grounds(&self) -> Vec<Ground<'r>> {
        let (zones, all) = (&self.recording.stage().zones, &self.recording.trace.spatial.zones);
        let open = zones.at(if self.is_summary { Time::ZERO } else { self.time }, MOST);
        let (after, most) = self.lingering();
        let later = self.untangled(zones.between(after, self.time, if self.is_summary { most } else { 0 }));
        let (mut grounds, mut seen) = (Vec::new(), FxHashSet::default());
        for (place, span) in open.iter().chain(&later).enumerate() {
            let (zone, is_open) = (&all[span.value], place < open.len());
            let Some(centre) = zone.centre.or_else(|| Some(self.body(zone.holder)?.position)) else { continue };
            if seen.insert((zone.effect, centre.0.to_bits(), centre.1.to_bits())) {
                grounds.push(Ground { zone, centre, is_open });
            }
        }
        grounds
    }

    /// With how many seconds ago they were tested. The same test again is left out.
    pub fn shapes(&self) -> Vec<(&'r Probe, f64)> {
        let (probes, (after, _)) = (&self.recording.trace.spatial.probes, self.lingering());
        let past = probes[..probes.partition_point(|probe| probe.time <= self.time)].iter().rev();
        let (mut shapes, mut seen) = (Vec::new(), FxHashSet::default());
        for probe in past.take_while(|probe| probe.time >= after).take(10 * MOST) {
            let Capsule { from, to, radius } = probe.shape;
            let facing = probe.sector.map_or(0.0, |sector| sector.facing);
            if seen.insert((probe.site, [from.0, from.1, to.0, to.1, radius, facing].map(f64::to_bits))) {
                shapes.push((probe, self.age(probe.time)));
            }
            if shapes.len() == MOST {
                break;
            }
        }
        let swung = shapes.iter().filter(|(probe, _)| probe.is_swung).count();
        let count = if shapes.len() == MOST { MOST } else { shapes.len() - swung + swung / TESTS_IN_SWING };
        if self.is_tangle(2 * count) { Vec::new() } else { shapes }
    }

    pub fn shots(&self) -> Vec<Shot> {
        let (flights, (after, most)) = (&self.recording.trace.spatial.flights, self.lingering());
        let mut shots = Vec::new();
        for span in self.untangled(self.recording.stage().shots.between(after, self.time, most)) {
            let begun = &span.value[..span.value.partition_point(|&leg| flights[leg].since <= self.time)];
            let legs = begun[begun.len().saturating_sub(MOST_LEGS)..].iter().map(|&leg| &flights[leg]);
            let Some(last) = legs.clone().next_back() else { continue };
            let ended = span.until.filter(|until| *until <= self.time).or(self.is_summary.then_some(self.time));
            let place = last.from + last.velocity * (ended.unwrap_or(self.time) - last.since).seconds();
            shots.push(Shot {
                owner: last.owner,
                radius: last.radius,
                path: legs.clone().map(|leg| leg.from).chain([place]).collect(),
                bounces: legs.filter(|leg| leg.leg == Leg::Bounce).map(|leg| leg.from).collect(),
                ended: ended.map(|ended| self.age(ended)),
            });
        }
        shots
    }

    pub fn tracks(&self) -> Vec<Track> {
        let (after, most) = self.lingering();
        let mut tracks = Vec::new();
        for span in self.untangled(self.recording.stage().tracks.between(after, self.time, most)) {
            let Placing { actor, motion, gait, .. } = self.recording.trace.spatial.placings[span.value];
            let end = span.until.map_or(self.time, |until| until.min(self.time));
            tracks.push(Track { actor, gait, from: motion.from, to: motion.at(end), age: self.age(end) });
        }
        tracks
    }

    /// Who has just given whom an effect, and how many seconds ago.
    pub fn strikes(&self) -> impl Iterator<Item = (ActorId, ActorId, f64)> {
        let strikes = &self.recording.stage().strikes;
        let past = strikes[..strikes.partition_point(|(time, ..)| *time <= self.time)].iter().rev();
        past.map(|&(time, from, to)| (from, to, self.age(time))).take_while(|(.., age)| *age < STRIKE_SECONDS).take(100)
    }

    /// Where an actor has been, at even steps of time from the start until now.
    pub fn way(&self, actor: ActorId) -> Vec<Vector> {
        let end = self.recording.member(actor).despawned.map_or(self.time, |gone| gone.min(self.time)).seconds();
        let times = (0..=MOST_WAYPOINTS).map(|step| Time::from_seconds(end * step as f64 / MOST_WAYPOINTS as f64));
        let mut way: Vec<Vector> = times.filter_map(|time| self.recording.position(actor, time)).collect();
        way.dedup();
        way
    }
}
