//! A trace sorted by actor and by time, once for each run, so that a frame only looks things up.

use gasworks_core::authoring::*;
use rustc_hash::FxHashMap;

use super::histories::{History, histories};
use super::spans::Spans;
use super::{Recording, floats};

#[derive(Debug, Default)]
pub struct StageIndex {
    /// By actor.
    pub(super) histories: Vec<History>,
    pub(super) present: Spans<ActorId>,
    /// Each side's team. Actors that have none are a side with their crowd and their summons.
    pub sides: Vec<Option<Name>>,
    /// Each projectile's stretches, as places among the trace's flights.
    pub(super) shots: Spans<Vec<usize>>,
    pub(super) zones: Spans<usize>,
    /// The placings that began a dash or a push.
    pub(super) tracks: Spans<usize>,
    /// What rises over an actor, and the misses alone.
    pub(super) floats: Vec<EventId>,
    pub(super) misses: Vec<EventId>,
    /// The effects that a node gave straight to another actor: when, from whom and to whom.
    pub(super) strikes: Vec<(Time, ActorId, ActorId)>,
    /// Two corners of all that the actors cover and test.
    pub extent: (Vector, Vector),
}

/// Two corners, moved apart as far as it takes to hold a circle.
pub fn widened((low, high): (Vector, Vector), Vector(x, y): Vector, radius: f64) -> (Vector, Vector) {
    (Vector(low.0.min(x - radius), low.1.min(y - radius)), Vector(high.0.max(x + radius), high.1.max(y + radius)))
}

impl Recording {
    /// It is made on first use, which the preview sees to on its own thread.
    pub fn stage(&self) -> &StageIndex {
        self.stage.get_or_init(|| StageIndex::new(self))
    }
}

impl StageIndex {
    fn new(recording: &Recording) -> Self {
        let mut index = Self { histories: histories(recording), ..Self::default() };
        index.take_in_roster(&recording.trace.roster);
        index.take_in_tracks(&recording.trace.spatial.placings);
        index.take_in_flights(&recording.trace.spatial.flights);
        index.take_in_events(recording);
        for (place, zone) in recording.trace.spatial.zones.iter().enumerate() {
            index.zones.push(zone.since, zone.until, place);
        }
        index.zones.seal();
        index.extent = extent(recording);
        index
    }

    pub fn side(&self, actor: ActorId) -> usize {
        self.histories[actor.position()].side
    }

    fn take_in_roster(&mut self, roster: &Roster) {
        let mut teams = FxHashMap::default();
        for id in roster.ids() {
            let member = &roster[id];
            let earlier = match member.origin {
                MemberOrigin::Scenario { first } if first != id => Some(first),
                _ => member.owner,
            };
            let side = match (&member.team, earlier) {
                (Some(team), _) => *teams.entry(team.key()).or_insert(self.sides.len()),
                (None, Some(earlier)) => self.side(earlier),
                (None, None) => self.sides.len(),
            };
            if side == self.sides.len() {
                self.sides.push(member.team.clone());
            }
            self.histories[id.position()].side = side;
            self.present.push(member.spawned, member.despawned, id);
        }
        self.present.seal();
    }

    fn take_in_tracks(&mut self, placings: &[Placing]) {
        let mut open: Vec<Option<usize>> = vec![None; self.histories.len()];
        for (place, placing) in placings.iter().enumerate() {
            let (actor, motion) = (placing.actor.position(), placing.motion);
            // Turning makes a placing too, with the same motion.
            if let Some(track) = open[actor].take_if(|track| placings[self.tracks.all[*track].value].motion != motion) {
                let until = &mut self.tracks.all[track].until;
                *until = (*until).min(Some(placing.time));
            }
            if matches!(placing.gait, Gait::Dash | Gait::Push) && open[actor].is_none() && motion.from != motion.to {
                open[actor] = Some(self.tracks.push(placing.time, Some(motion.until), place));
            }
        }
        self.tracks.seal();
    }

    fn take_in_flights(&mut self, flights: &[Flight]) {
        let mut shots = FxHashMap::default();
        for (place, flight) in flights.iter().enumerate() {
            let shot = shots.entry(flight.projectile).or_insert_with(|| self.shots.push(flight.since, None, vec![]));
            let shot = &mut self.shots.all[*shot];
            shot.value.push(place);
            shot.until = flight.until;
        }
        self.shots.seal();
    }

    fn take_in_events(&mut self, recording: &Recording) {
        let trace = &recording.trace;
        for (id, event) in recording.numbered(trace.setup_length.min(trace.events.len())..trace.events.len()) {
            match event.happening {
                Happening::Applied { source, .. } if source != event.actor => {
                    if trace.causes(event).next().is_some_and(|by| matches!(by.happening, Happening::NodeRan { .. })) {
                        self.strikes.push((event.time, source, event.actor));
                    }
                }
                Happening::Missed { .. } => {
                    self.misses.push(id);
                    self.floats.push(id);
                }
                _ if floats::kind_of(recording, event).is_some() => self.floats.push(id),
                _ => {}
            }
        }
    }
}

fn extent(recording: &Recording) -> (Vector, Vector) {
    let SpatialTrace { placings, probes, zones, .. } = &recording.trace.spatial;
    let Some(first) = placings.first() else { return Default::default() };
    let mut corners = (first.motion.from, first.motion.from);
    for placing in placings {
        corners = widened(corners, placing.motion.at(placing.time), recording.member(placing.actor).radius);
    }
    for actor in recording.actors() {
        let member = recording.member(actor);
        if let Some(last) = recording.position(actor, member.despawned.unwrap_or(recording.end())) {
            corners = widened(corners, last, member.radius);
        }
    }
    // A shape that covers the whole world would leave the actors as specks.
    let largest = (corners.1 - corners.0).length().max(1000.0);
    let around =
        |zone: &Zone| Some((zone.centre.or_else(|| recording.position(zone.holder, zone.since))?, zone.radius));
    let tested = probes.iter().filter(|probe| probe.shape.radius <= largest).map(|probe| match probe.sector {
        Some(sector) => (probe.shape.from + Vector::toward(sector.facing) * probe.shape.radius, 0.0),
        None => (probe.shape.to, probe.shape.radius),
    });
    for (centre, radius) in tested.chain(zones.iter().filter(|zone| zone.radius <= largest).filter_map(around)) {
        corners = widened(corners, centre, radius);
    }
    corners
}
