//! The preview: an asset or a scenario, run and turned into plain data to draw.

mod quick;
mod setup;
mod suggest;
mod totals;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use gasworks_core::authoring::*;

pub use setup::{Cast, Choices, Pressing, Setup};
pub use worker::Worker;

use crate::project::Project;
use crate::report::{Timeline, faults, value_range};

/// Far more than a preview needs, and few enough to stay instant when an effect runs away.
const MAX_WORK: u64 = 200_000;

#[derive(Clone, Debug)]
pub struct Request {
    pub project: Arc<Project>,
    /// The project before the latest edit, to draw as a ghost.
    pub before: Option<Arc<Project>>,
    /// An effect, an ability, a calculation or a scenario.
    pub subject: AssetId,
    pub cast: Cast,
    pub choices: Choices,
}

impl PartialEq for Request {
    /// Projects compare by identity, which is enough to know that nothing needs running again.
    fn eq(&self, other: &Self) -> bool {
        let Self { project, before, subject, cast, choices } = self;
        Arc::ptr_eq(project, &other.project)
            && before.as_ref().map(Arc::as_ptr) == other.before.as_ref().map(Arc::as_ptr)
            && (subject, cast, choices) == (&other.subject, &other.cast, &other.choices)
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
    pub timeline: Timeline,
    /// "6 ticks", "60 Damage".
    pub totals: Vec<String>,
    /// What each formula that was evaluated came to.
    pub values: HashMap<(AssetId, FieldPath), Samples>,
    /// What the inputs and reads of a calculation came to, by the keys of their nodes.
    pub probed: HashMap<(AssetId, String), Samples>,
    pub faults: Vec<(Site, Fault)>,
    pub expectations: Vec<(Expectation, Verdict)>,
    pub was_cut_short: bool,
}

pub fn preview(request: &Request) -> Preview {
    let (bundle, subject) = (&request.project.bundle, request.subject.clone());
    let setup =
        (subject.kind != Kind::Scenario).then(|| suggest::setup(bundle, &subject, &request.cast, &request.choices));
    let run = |bundle: &Bundle| match &setup {
        Some(setup) => Traced::quick(bundle, &subject, setup).map(|run| run.quick_outcome(&subject)),
        None => {
            let scenario = bundle.get(&subject.name).cloned().unwrap_or_default();
            Traced::new(bundle, &subject.name, &scenario).map(|run| run.scenario_outcome())
        }
    };
    let outcome = run(bundle);
    let before = request.before.as_ref().filter(|before| before.contains(&subject));
    let ghost = before.and_then(|before| run(&before.bundle).ok()).map(|ghost| ghost.timeline);
    let ghost = ghost.filter(|ghost| outcome.as_ref().is_ok_and(|outcome| outcome.timeline.curves != ghost.curves));
    Preview { subject, setup, outcome, ghost }
}

/// A finished run with its trace.
struct Traced {
    simulation: Simulation,
    run: Run,
    trace: Trace,
    /// For each event, the script step that it is in the end a result of.
    steps: Vec<Option<usize>>,
    /// The steps that were added to a calculation to see its reads, each with the key of its node.
    probes: Vec<(Name, String)>,
}

impl Traced {
    fn new(bundle: &Bundle, name: &Name, scenario: &Scenario) -> Result<Self, Vec<Diagnostic>> {
        let simulation = Simulation::new(bundle, name, scenario)?;
        let mut run = simulation.run(&RunOptions { trace: true, max_work: MAX_WORK, ..RunOptions::default() });
        let trace = run.trace.take().unwrap_or_default();
        let mut steps = Vec::with_capacity(trace.events.len());
        for event in &trace.events {
            steps.push(match (&event.happening, event.cause) {
                (Happening::Scripted { step }, _) => match simulation.names().site(*step).path.0[..] {
                    [_, Segment::Index(step)] => Some(step),
                    _ => None,
                },
                (_, cause) => cause.and_then(|cause| steps[cause.position()]),
            });
        }
        Ok(Self { simulation, run, trace, steps, probes: Vec::new() })
    }

    fn quick(bundle: &Bundle, subject: &AssetId, setup: &Setup) -> Result<Self, Vec<Diagnostic>> {
        let staged = |is_probed| -> Result<Self, Vec<Diagnostic>> {
            let stage = quick::stage(bundle, subject, setup, is_probed);
            Ok(Self {
                probes: stage.probes,
                ..Self::new(&stage.bundle, &quick::SCENARIO_NAME.into(), &stage.scenario)?
            })
        };
        // Errors are reported from the calculation as it is written.
        let mut run = staged(true)
            .or_else(|errors| if subject.kind == Kind::Calculation { staged(false) } else { Err(errors) })?;
        // An ability that starts by itself has no script step behind it.
        for (index, event) in run.trace.events.iter().enumerate().filter(|_| subject.kind == Kind::Ability) {
            let is_own = matches!(event.happening, Happening::Activated { ability, .. } if run.simulation.names().ability(ability).matches(&subject.name));
            let inherited = event.cause.and_then(|cause| run.steps[cause.position()]);
            run.steps[index] = run.steps[index].max(inherited).max(is_own.then_some(quick::APPLYING_STEP));
        }
        Ok(run)
    }

    /// In a quick preview, whether an event comes from the subject or from what follows it up.
    fn matters(&self, event: usize) -> bool {
        self.steps[event].is_some_and(|step| step >= quick::APPLYING_STEP)
    }

    fn events_that_matter(&self) -> impl Iterator<Item = &Event> {
        self.trace.events.iter().enumerate().filter(|(index, _)| self.matters(*index)).map(|(_, event)| event)
    }

    /// How many events come before the subject first acts, or time first passes.
    fn preparation_length(&self) -> usize {
        (0..self.steps.len())
            .find(|&event| self.matters(event) || self.trace.events[event].time > Time::ZERO)
            .unwrap_or(self.steps.len())
    }

    fn quick_outcome(&self, subject: &AssetId) -> Outcome {
        let timeline = Timeline::new(&self.simulation, &self.trace, self.run.end, self.preparation_length(), |event| {
            self.matters(event)
        });
        let mut outcome = self.outcome(totals::of_quick(self, subject, &timeline), timeline);
        let value = |step| outcome.values.get(&(subject.clone(), FieldPath::of("steps").join(step))).copied();
        outcome.probed =
            self.probes.iter().filter_map(|(step, key)| Some(((subject.clone(), key.clone()), value(step)?))).collect();
        let result = outcome.values.get(&(subject.clone(), FieldPath::of("result")));
        outcome.totals.splice(..0, result.map(|result| format!("Result {}", value_range(*result))));
        outcome
    }

    fn scenario_outcome(&self) -> Outcome {
        self.outcome(totals::of_scenario(self), Timeline::whole(&self.simulation, &self.trace, self.run.end))
    }

    fn outcome(&self, totals: Vec<String>, timeline: Timeline) -> Outcome {
        let names = self.simulation.names();
        let place = |site| (names.site(site).asset.clone(), names.site(site).path.clone());
        Outcome {
            timeline,
            totals,
            values: self.trace.samples().map(|(site, samples)| (place(site), samples)).collect(),
            probed: HashMap::new(),
            faults: faults(&self.trace).into_keys().map(|(site, fault)| (names.site(site).clone(), fault)).collect(),
            expectations: self
                .simulation
                .scenario()
                .expect
                .iter()
                .cloned()
                .zip(self.run.expectations.iter().copied())
                .collect(),
            was_cut_short: self.run.ending == Ending::Limit,
        }
    }
}
