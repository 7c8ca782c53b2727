//! The record of a run: every event with its cause, and every base write with its inputs.

use std::ops::Range;

use super::{Check, Happening, Roster, RuleHistory, SpatialTrace};
use crate::library::*;
use crate::sim::clock::Time;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// Every actor that the run has had, however short it was cut. A client's trace goes by the server's.
    pub roster: Roster,
    /// In the order they happened.
    pub events: Vec<Event>,
    /// The run went on for longer than `events` had room for.
    pub is_cut_short: bool,
    /// How many of the events set the actors up, before anything else happened (R2).
    pub setup_length: usize,
    /// What formulas read. Events refer to ranges of this.
    pub inputs: Vec<Input>,
    /// In the order they began.
    pub starved: Vec<Starvation>,
    /// Empty unless the run was asked to follow rules. A crowd's and a summon's are left out.
    pub rules: Vec<RuleHistory>,
    pub spatial: SpatialTrace,
    /// In the order they began.
    pub wait_spans: Vec<super::WaitSpan>,
    /// The values that each formula gave, by site.
    pub(super) samples: Vec<Option<Samples>>,
    /// The failed checks of each event that has some, in the order of the events.
    pub(super) checks: Vec<(EventId, Vec<Check>)>,
}

impl Trace {
    pub fn event(&self, id: EventId) -> &Event {
        &self.events[id.index()]
    }

    /// What `event` is a result of, then what that is a result of, and so on.
    pub fn causes<'a>(&'a self, event: &'a Event) -> impl Iterator<Item = &'a Event> {
        std::iter::successors(Some(event), |event| Some(self.event(event.cause?))).skip(1)
    }

    /// Why an event was a refusal, a failure, an inhibition, or a removal by tags.
    pub fn checks(&self, event: EventId) -> &[Check] {
        self.checks.binary_search_by_key(&event, |(event, _)| *event).map_or(&[], |index| &self.checks[index].1)
    }

    /// Each formula that was evaluated.
    pub fn samples(&self) -> impl Iterator<Item = (SiteId, Samples)> {
        self.samples.iter().enumerate().filter_map(|(index, samples)| Some((SiteId::at(index), (*samples)?)))
    }
}

/// A stretch in which a rotation's rule held, and only its cost stood in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Starvation {
    pub actor: ActorId,
    /// What it was short of.
    pub attribute: AttributeId,
    pub from: Time,
    /// The first multiple of `think` at which that was no longer so. `None` if the run ended first.
    pub until: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Samples {
    pub least: f64,
    pub most: f64,
}

/// One value that went into a formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub site: SiteId,
    /// The read's bytes in the site's formula; `None` for the whole of a calculation's step.
    pub span: Option<Range<usize>>,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub time: Time,
    /// The actor that it happened to.
    pub actor: ActorId,
    /// `None` only for what comes from outside: a spawn, a script step, a rotation, a game's call.
    pub cause: Option<EventId>,
    /// The action that did it, if one did so directly.
    pub action: Option<SiteId>,
    pub happening: Happening,
}
