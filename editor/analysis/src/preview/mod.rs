//! The preview: an asset or a scenario, run and turned into plain data to draw.

mod assumed;
mod changes;
mod companions;
mod company;
mod hints;
mod inspect;
mod limits;
mod live;
mod previewer;
mod quick;
mod repeats;
mod search;
mod setup;
mod suggest;
mod suite;
mod totals;
mod traced;
mod worker;

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::Project;
use rustc_hash::FxHashMap;

use crate::balance::Variation;
use crate::playtest::{Comparison, PlaytestFile};
use crate::report::{FaultReport, Milestone, Recording, Timeline, Turn};
pub use assumed::{Behaviour, StandIn, is_for_some_readers, is_from_unreal};
pub use inspect::{Inquiry, Inspection, Inspector, inspect};
use live::Resumer;
pub use live::{Aim, Binding, Cooldown, Finish, Live, Played, Readiness, Slot, can_be_played, first_player, tidy};
pub use previewer::Previewer;
pub use setup::{Bystander, Cast, Choices, Pressing, Setup, WalkOff};
pub use suite::{Checked, Suite, SuiteRunner};
use traced::Traced;
pub use worker::Worker;

#[derive(Clone, Debug)]
pub struct Request {
    pub project: Arc<Project>,
    /// The project before the latest edit, to draw as a ghost.
    pub before: Option<Arc<Project>>,
    /// An effect, an ability, a calculation, a scenario or the playtest.
    pub subject: AssetId,
    pub playtest: Option<Arc<PlaytestFile>>,
    pub cast: Cast,
    pub choices: Choices,
    /// Formulas to draw besides the attributes.
    pub plots: Vec<String>,
    pub live: Option<Live>,
    pub variation: Option<Variation>,
    /// The actor whose client is shown too, and its latency.
    pub client: Option<(Name, f64)>,
}

impl Request {
    pub fn new(project: Arc<Project>, subject: AssetId) -> Self {
        let (before, cast, choices, plots, live, variation, client) = Default::default();
        Self { project, before, subject, playtest: None, cast, choices, plots, live, variation, client }
    }

    /// Whether both ask the same of their projects.
    fn is_like(&self, other: &Self) -> bool {
        let Self { project: _, before: _, subject, playtest, cast, choices, plots, live, variation, client } = self;
        let plays_alike = match (live, &other.live) {
            (Some(one), Some(other)) => one.runs_like(other),
            (one, other) => one.is_none() && other.is_none(),
        };
        plays_alike
            && playtest.as_ref().map(Arc::as_ptr) == other.playtest.as_ref().map(Arc::as_ptr)
            && (subject, cast, choices, plots, variation, client)
                == (&other.subject, &other.cast, &other.choices, &other.plots, &other.variation, &other.client)
    }
}

impl PartialEq for Request {
    /// Projects compare by identity, which is enough to know that nothing needs running again.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.project, &other.project)
            && self.before.as_ref().map(Arc::as_ptr) == other.before.as_ref().map(Arc::as_ptr)
            && self.is_like(other)
    }
}

#[derive(Clone, Debug)]
pub struct Preview {
    pub subject: AssetId,
    pub playtest: Option<Arc<PlaytestFile>>,
    /// What a quick preview ran with: the choices, and suggestions for the rest.
    pub setup: Option<Setup>,
    pub outcome: Result<Outcome, Vec<Diagnostic>>,
    /// The same run before the latest edit, or a playtest as it was played, if a curve differs.
    pub ghost: Option<Timeline>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub recording: Arc<Recording>,
    /// What was run, as it would be saved, with the effect that a calculation needs to be run by.
    pub scenario: Scenario,
    pub runner: Option<(Name, Effect)>,
    pub timeline: Timeline,
    pub turns: Vec<Turn>,
    pub milestones: Vec<Milestone>,
    /// How many levels the subject's `by_level` numbers list.
    pub ranks: Option<usize>,
    /// Why a quick preview shows nothing, and what to do about that.
    pub hint: Option<String>,
    /// What a client shows of the same run.
    pub client: Option<Timeline>,
    /// Each plotted formula with its curve, or with what is wrong with it.
    pub plots: Vec<(String, Result<crate::report::AttributeCurve, String>)>,
    /// "6 ticks", "60 Damage".
    pub totals: Vec<String>,
    /// What each formula that was evaluated came to.
    pub values: FxHashMap<(AssetId, FieldPath), Samples>,
    /// What the inputs and reads of calculations came to, by the keys of their nodes.
    pub probed: FxHashMap<(AssetId, String), Samples>,
    pub faults: Vec<FaultReport>,
    /// The times at which each script step was taken.
    pub steps: Vec<Vec<f64>>,
    /// It stopped at a limit.
    pub was_cut_short: bool,
    /// What kept it going, and an event that is part of that.
    pub runaway: Option<(String, EventId)>,
    pub played: Option<Played>,
    /// Of a playtest, with how it was played.
    pub comparison: Option<Comparison>,
    /// It is being played, and is so large that curves and lanes are left out, to answer each key sooner. Its
    /// simulation may then have the played steps among its options, and not in its script.
    pub is_lean: bool,
}

/// From nothing. A [`Previewer`] keeps what it can from one request to the next.
pub fn preview(request: &Request) -> Preview {
    Arc::unwrap_or_clone(Previewer::default().preview(request))
}
