//! A trace sorted by actor and by time, once for each run, so that a frame only looks things up.

use std::sync::OnceLock;

use gasworks_core::authoring::*;
use rustc_hash::FxHashMap;

use super::framing::Framing;
use super::histories::{History, histories, maximum_formula};
use super::readings::Readings;
use super::spans::Spans;
use super::{Recording, floats};

#[derive(Debug, Default)]
pub struct StageIndex {
    /// By actor.
    pub(super) histories: Vec<History>,
    /// The `max` of health, if the histories do not have its values.
    pub(super) maximum: Option<Formula>,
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
    pub(super) framing: Framing,
    pub(super) readings: OnceLock<Readings>,
}

impl Recording {
    /// It is made on first use, which the preview sees to on its own thread.
    pub fn stage(&self) -> &StageIndex {
        self.stage.get_or_init(|| StageIndex::new(self))
    }
}

impl StageIndex {
    fn new(recording: &Recording) -> Self {
        let mut index =
            Self { histories: histories(recording), maximum: maximum_formula(recording), ..Self::default() };
        index.take_in_roster(recording);
        index.take_in_tracks(&recording.trace.spatial.placings);
        index.take_in_flights(&recording.trace.spatial.flights);
        index.take_in_events(recording);
        for (place, zone) in recording.trace.spatial.zones.iter().enumerate() {
            index.zones.push(zone.since, zone.until, place);
        }
        index.zones.seal();
        index.framing = Framing::new(recording, &index.present);
        index
    }

    pub fn side(&self, actor: ActorId) -> usize {
        self.histories[actor.position()].side
    }

    fn take_in_roster(&mut self, recording: &Recording) {
        let (roster, mut teams) = (&recording.trace.roster, FxHashMap::default());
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
                self.sides.push(recording.team(id).cloned());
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
        let is_by_a_node =
            |event| trace.causes(event).next().is_some_and(|by| matches!(by.happening, Happening::NodeRan { .. }));
        for (id, event) in recording.numbered(trace.setup_length.min(trace.events.len())..trace.events.len()) {
            match event.happening {
                Happening::Applied { source, .. } if source != event.actor && is_by_a_node(event) => {
                    self.strikes.push((event.time, source, event.actor));
                }
                // Whoever falls to one blow is passed over by those that were on their way.
                Happening::Missed { target, .. } if !recording.member(target).is_standing(event.time) => {}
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
