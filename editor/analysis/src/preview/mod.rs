//! The preview: an asset or a scenario, run and turned into plain data to draw.

mod companions;
mod inspect;
mod live;
mod quick;
mod search;
mod setup;
mod suggest;
mod suite;
mod totals;
mod traced;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::Project;

use crate::balance::Variation;
use crate::report::{FaultReport, Recording, Timeline};
pub use inspect::{Inquiry, Inspection, inspect};
pub use live::{Live, inputs_of};
pub use setup::{Cast, Choices, Pressing, Setup};
pub use suite::{Checked, Suite, run_all};
use traced::Traced;
pub use worker::Worker;

#[derive(Clone, Debug)]
pub struct Request {
    pub project: Arc<Project>,
    /// The project before the latest edit, to draw as a ghost.
    pub before: Option<Arc<Project>>,
    /// An effect, an ability, a calculation or a scenario.
    pub subject: AssetId,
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
        Self { project, before, subject, cast, choices, plots, live, variation, client }
    }
}

impl PartialEq for Request {
    /// Projects compare by identity, which is enough to know that nothing needs running again.
    fn eq(&self, other: &Self) -> bool {
        let Self { project, before, subject, cast, choices, plots, live, variation, client } = self;
        Arc::ptr_eq(project, &other.project)
            && before.as_ref().map(Arc::as_ptr) == other.before.as_ref().map(Arc::as_ptr)
            && (subject, cast, choices, plots, live, variation, client)
                == (
                    &other.subject,
                    &other.cast,
                    &other.choices,
                    &other.plots,
                    &other.live,
                    &other.variation,
                    &other.client,
                )
    }
}

#[derive(Clone, Debug)]
pub struct Preview {
    pub subject: AssetId,
    /// What a quick preview ran with: the choices, and suggestions for the rest.
    pub setup: Option<Setup>,
    pub outcome: Result<Outcome, Vec<Diagnostic>>,
    /// The same run before the latest edit, if that changed a curve.
    pub ghost: Option<Timeline>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub recording: Arc<Recording>,
    /// What was run, as it would be saved, with the effect that a calculation needs to be run by.
    pub scenario: Scenario,
    pub runner: Option<(Name, Effect)>,
    pub timeline: Timeline,
    /// What a client shows of the same run.
    pub client: Option<Timeline>,
    /// Each plotted formula with its curve, or with what is wrong with it.
    pub plots: Vec<(String, Result<crate::report::AttributeCurve, String>)>,
    /// "6 ticks", "60 Damage".
    pub totals: Vec<String>,
    /// What each formula that was evaluated came to.
    pub values: HashMap<(AssetId, FieldPath), Samples>,
    /// What the inputs and reads of calculations came to, by the keys of their nodes.
    pub probed: HashMap<(AssetId, String), Samples>,
    pub faults: Vec<FaultReport>,
    /// The times at which each script step was taken.
    pub steps: Vec<Vec<f64>>,
    /// It stopped at a limit.
    pub was_cut_short: bool,
    /// What kept it going, and an event that is part of that.
    pub runaway: Option<(String, EventId)>,
}

pub fn preview(request: &Request) -> Preview {
    let Request { project, before, subject, cast, choices, plots, live, variation, client } = request;
    let setup = (subject.kind != Kind::Scenario).then(|| suggest::setup(&project.bundle, subject, cast, choices));
    let run = |bundle: &Bundle, plots: &[String]| {
        let varied = variation.as_ref().map(|variation| variation.of(bundle));
        Traced::new(varied.as_ref().unwrap_or(bundle), subject, setup.as_ref(), live.as_ref(), plots, client.clone())
    };
    let mut outcome = run(&project.bundle, plots).map(Traced::outcome);
    // A form would show these beside numbers that they did not come from.
    for (outcome, varied) in outcome.iter_mut().zip(variation) {
        outcome.values.retain(|(asset, _), _| varied.assets().all(|turned| turned != asset));
    }
    let before = before.as_ref().filter(|before| before.contains(subject) && live.is_none());
    let before = before.filter(|_| outcome.as_ref().is_ok_and(|outcome| outcome.client.is_none()));
    let ghost = before.and_then(|before| run(&before.bundle, &[]).ok()).map(|ghost| ghost.timeline());
    let ghost = ghost.filter(|ghost| outcome.as_ref().is_ok_and(|outcome| outcome.timeline.curves != ghost.curves));
    Preview { subject: subject.clone(), setup, outcome, ghost }
}
