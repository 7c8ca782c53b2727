//! A run's turns, as stretches of its time.

use gasworks_core::authoring::*;
use gasworks_project::edit::turns::{self, opens_turn};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Recording, capitalised};

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub from: f64,
    pub until: f64,
    /// "turn" or "round".
    pub noun: &'static str,
    /// Of its actor's own turns, from 1.
    pub number: usize,
    /// Whose it is, where they are taken one after another.
    pub actor: Option<Name>,
}

impl Turn {
    /// "Turn 2", "hero's turn 2".
    pub fn title(&self) -> String {
        let Self { noun, number, .. } = self;
        match &self.actor {
            Some(actor) => format!("{actor}'s {noun} {number}"),
            None => format!("{} {number}", capitalised(noun)),
        }
    }

    /// Each actor's first turn as one, then each one's second, and so on.
    pub fn shared(turns: &[Self]) -> Vec<Self> {
        let together = |alike: &[Self]| Self { until: alike[alike.len() - 1].until, actor: None, ..alike[0] };
        turns.chunk_by(|one, next| one.number == next.number).map(together).collect()
    }

    /// An instant on a boundary belongs to the turn that ends there, as its ticks do.
    pub fn at(turns: &[Self], time: f64) -> Option<&Self> {
        turns.get(turns.partition_point(|turn| turn.until < time)).filter(|turn| turn.from <= time)
    }
}

/// "turn" or "round", if the tag is called so.
fn turn_noun(tag: &Name) -> Option<&'static str> {
    Some(turns::turn_noun(&Tag(tag.clone()))).filter(|noun| *noun != "event")
}

/// What one such event is called: "turn", or else "Event.Hit event".
pub fn event_noun(tag: &Name) -> String {
    turn_noun(tag).map_or_else(|| format!("{tag} event"), str::to_owned)
}

/// Empty if the run has no turn events.
pub fn turns(recording: &Recording) -> Vec<Turn> {
    let Some(tag) = turn_tag(recording) else { return Vec::new() };
    let name = recording.names().tag(tag);
    let is_turn = |event: &&Event| matches!(event.happening, Happening::Event { tag: heard, .. } if heard == tag);
    let heard: Vec<&Event> = recording.trace.events.iter().filter(is_turn).collect();
    let instants: Vec<&[&Event]> = heard.chunk_by(|one, next| one.time == next.time).collect();
    let is_shared = instants.iter().all(|instant| instant[0].actor == heard[0].actor);
    let (mut turns, mut counts) = (Vec::new(), FxHashMap::<ActorId, usize>::default());
    for (index, instant) in instants.iter().enumerate() {
        let Event { time, actor, .. } = *instant[0];
        let (from, until) = if opens_turn(name) {
            (time, instants.get(index + 1).map_or(recording.end(), |next| next[0].time))
        } else {
            (index.checked_sub(1).map_or(recording.start(), |before| instants[before][0].time), time)
        };
        for event in *instant {
            *counts.entry(event.actor).or_default() += 1;
        }
        turns.push(Turn {
            from: from.seconds(),
            until: until.seconds(),
            noun: turn_noun(name).unwrap_or("turn"),
            number: counts[&actor],
            actor: (!is_shared).then(|| recording.actor(actor).clone()),
        });
    }
    turns
}

/// Of the events that are called turns, or that the script sends for an entry to count, the one that ends them.
fn turn_tag(recording: &Recording) -> Option<TagId> {
    let (names, trace) = (recording.names(), &recording.trace);
    let (mut heard, mut counted) = (IndexMap::<TagId, usize>::new(), FxHashSet::default());
    for event in &trace.events {
        match event.happening {
            Happening::Event { tag, .. } => *heard.entry(tag).or_default() += 1,
            Happening::CountedDown { .. } => {
                let mut causes = trace.causes(event).map(|cause| &cause.happening);
                if let (Some(Happening::Event { tag, .. }), Some(Happening::Scripted { .. })) =
                    (causes.next(), causes.next())
                {
                    counted.insert(*tag);
                }
            }
            _ => {}
        }
    }
    // A quick preview sends whatever is counted, hits and all.
    let is_staged =
        !recording.is_replay() && recording.bundle.get::<Scenario>(&recording.simulation.id().name).is_none();
    heard.retain(|tag, _| turn_noun(names.tag(*tag)).is_some() || (counted.contains(tag) && !is_staged));
    let merit = |(tag, count): &(TagId, usize)| {
        let name = names.tag(*tag);
        (turn_noun(name) == Some("turn"), turn_noun(name).is_some(), !opens_turn(name), *count)
    };
    heard.into_iter().max_by_key(merit).map(|(tag, _)| tag)
}
