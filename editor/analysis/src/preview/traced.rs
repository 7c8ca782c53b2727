//! One run for the preview, and what is read off its trace.

use std::borrow::Cow;
use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::Part;
use gasworks_project::edit::operands::{OperandKind, operands};
use gasworks_project::free_name;
use rustc_hash::FxHashMap;

use super::limits::{self, QUICK_WORK, SCENARIO_WORK};
use super::quick::{self, APPLYING_STEP, Stage};
use super::{Live, Outcome, Played, Resumer, Setup, hints, totals};
use crate::playtest::PlaytestFile;
use crate::report::{
    AttributeCurve, Lane, MarkKind, Point, Recording, Timeline, Topic, milestones, rounded, turns, value_range,
};

pub struct Traced {
    pub recording: Recording,
    subject: AssetId,
    /// All of the run is on show, and not only what the subject does.
    is_whole: bool,
    scenario: Scenario,
    runner: Option<(Name, Effect)>,
    /// For each event, the script step that it is in the end a result of.
    steps: Vec<Option<usize>>,
    probes: Vec<(Name, String)>,
    /// Each formula to plot, with what is wrong with it.
    plots: Vec<(String, Option<String>)>,
    played: Option<Played>,
    is_lean: bool,
}

fn step_of(site: &Site) -> Option<usize> {
    if let [_, Segment::Index(step)] = site.path.0[..] { Some(step) } else { None }
}

/// Logs what a scenario was compiled from, which is all that its run depends on. Errors come with no log.
pub fn logged(
    bundle: &TrackedBundle,
    compiled: Result<Simulation, Vec<Diagnostic>>,
) -> Result<Simulation, Vec<Diagnostic>> {
    match &compiled {
        Ok(simulation) => bundle.replay(simulation.names().accesses()),
        Err(_) => bundle.log_all(),
    }
    compiled
}

/// A plot is a metric that is followed through the run. One with an error is left out.
fn compile(
    stage: &Stage,
    name: &Name,
    plots: &mut [(String, Option<String>)],
    horizon: Option<f64>,
) -> Result<Simulation, Vec<Diagnostic>> {
    let with = |plots: &[(String, Option<String>)]| {
        let mut scenario = stage.scenario.clone();
        if let Some(horizon) = horizon.filter(|horizon| *horizon < scenario.duration.0) {
            scenario.duration = Number(horizon);
        }
        for (formula, _) in plots.iter().filter(|(_, error)| error.is_none()) {
            let name = free_name("plot", |name| scenario.metrics.find(name).is_some());
            scenario.metrics.push((name, formula.as_str().into()));
        }
        logged(stage.bundle, Simulation::new(&stage.staged, name, &scenario))
    };
    with(plots).or_else(|_| {
        with(&[])?;
        for plot in plots.iter_mut() {
            plot.1 = with(std::slice::from_ref(plot)).err().and_then(|errors| {
                let Diagnostic { message, suggestion, .. } = errors.first()?;
                Some(suggestion.as_ref().map_or(message.clone(), |near| format!("{message}; did you mean `{near}`?")))
            });
        }
        with(plots)
    })
}

impl Traced {
    /// A scenario has no `setup`.
    pub fn new(
        bundle: &TrackedBundle,
        subject: &AssetId,
        setup: Option<&Setup>,
        playing: Option<(&Live, &mut Resumer)>,
        plots: &[String],
        client: Option<(Name, f64)>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let name = if setup.is_some() { quick::SCENARIO_NAME.into() } else { subject.name.clone() };
        let mut plots: Vec<_> = plots.iter().map(|formula| (formula.clone(), None)).collect();
        let (live, mut resumer) = playing.unzip();
        let max_work = if setup.is_some() { QUICK_WORK } else { SCENARIO_WORK };
        let options = RunOptions { max_work, client, follows_rules: setup.is_none(), ..RunOptions::default() };
        let mut staged = |is_probed| -> Result<_, Vec<Diagnostic>> {
            let mut stage = quick::stage(bundle, subject, setup, is_probed);
            let played = live.map(|live| live.take_over(bundle, &stage.scenario, setup.is_some()));
            let written = played.map(|played| std::mem::replace(&mut stage.scenario, played));
            if let (Some(live), Some(resumer), Cow::Borrowed(_)) = (live, &mut resumer, &stage.staged)
                && let Some(recording) = resumer.record(bundle, &name, &stage.scenario, live, &options)
            {
                plots.clear();
                return Ok((recording, stage, written, true));
            }
            let simulation = compile(&stage, &name, &mut plots, live.map(Live::horizon))?;
            let plotted = simulation.scenario().metrics.len() - stage.scenario.metrics.len();
            let recording = limits::record(bundle.unlogged(), simulation, RunOptions { plotted, ..options.clone() });
            let is_lean = live.is_some_and(|live| live.is_running) && recording.is_large();
            Ok((recording, stage, written, is_lean))
        };
        // Errors are reported from the calculation as it is written.
        let (recording, stage, written, is_lean) = staged(true)
            .or_else(|errors| if subject.kind == Kind::Calculation { staged(false) } else { Err(errors) })?;
        let is_whole = setup.is_none() || live.is_some();
        let mut steps: Vec<Option<usize>> = Vec::new();
        // What a summon does on its own is a result of the step that brought it.
        let mut summons: FxHashMap<ActorId, usize> = FxHashMap::default();
        for event in recording.trace.events.iter().take_while(|_| !is_whole) {
            steps.push(match event.happening {
                Happening::Scripted { step } => step_of(recording.names().site(step)),
                // An ability that starts by itself has no script step behind it.
                Happening::Activated { ability, .. }
                    if subject.kind == Kind::Ability && recording.names().ability(ability).matches(&subject.name) =>
                {
                    Some(APPLYING_STEP)
                }
                _ => event.cause.and_then(|cause| steps[cause.position()]).or(summons.get(&event.actor).copied()),
            });
            if let (Happening::Summoned { .. }, Some(&Some(step))) = (&event.happening, steps.last()) {
                summons.insert(event.actor, step);
            }
        }
        let Stage { scenario, runner, probes, .. } = stage;
        let played = live.zip(written);
        let played =
            played.and_then(|(live, written)| Played::new(&recording, live.clone(), written, scenario.duration.0));
        if let Some((resumer, played)) = resumer.zip(played.as_ref()) {
            resumer.note(&recording, &played.hotbar);
        }
        let subject = subject.clone();
        Ok(Self { recording, subject, is_whole, scenario, runner, steps, probes, plots, played, is_lean })
    }

    /// A game's recording, on the project's assets.
    pub fn of_playtest(bundle: &Bundle, file: &PlaytestFile) -> Result<Self, Vec<Diagnostic>> {
        let recording = Recording::new(bundle, file.simulation(bundle)?, file.options.clone());
        let (subject, scenario) = (file.id.clone(), recording.simulation.scenario().clone());
        let (runner, steps, probes, plots, played, is_lean) = Default::default();
        Ok(Self { recording, subject, is_whole: true, scenario, runner, steps, probes, plots, played, is_lean })
    }

    /// Whether an event comes from the subject or from what follows it up.
    fn matters(&self, event: usize) -> bool {
        self.is_whole || self.steps[event].is_some_and(|step| step >= APPLYING_STEP)
    }

    pub fn events_that_matter(&self) -> impl Iterator<Item = &Event> {
        self.recording.trace.events.iter().enumerate().filter(|(index, _)| self.matters(*index)).map(|(_, event)| event)
    }

    /// When an entry went, in seconds. It is infinite for one that outlasts the run.
    pub fn end_of(&self, wanted: EntryNumber) -> f64 {
        let end = self.recording.trace.events.iter().find(|event| match event.happening {
            Happening::Expired { entry, .. } | Happening::Removed { entry, .. } => entry == wanted,
            _ => false,
        });
        end.map_or(f64::INFINITY, |end| end.time.seconds())
    }

    pub fn timeline(&self) -> Timeline {
        if self.played.is_some() {
            // The axis stays as it is while the run grows.
            let so_far = if self.is_lean { Timeline::default() } else { Timeline::whole(&self.recording) };
            return Timeline { end: self.scenario.duration.0, ..so_far };
        } else if self.is_whole {
            return Timeline::whole(&self.recording);
        }
        // It starts when the subject first acts, or time first passes.
        let events = &self.recording.trace.events;
        let start = (0..events.len()).find(|&event| self.matters(event) || events[event].time > Time::ZERO);
        Timeline::new(&self.recording, start.unwrap_or(events.len()), |event| self.matters(event))
    }

    /// Beyond what the server's has, a quick preview shows only what the client did on its own.
    fn client_timeline(&self, server: &Timeline) -> Option<Timeline> {
        let (mut client, (player, _)) = Timeline::of_client(&self.recording).zip(self.recording.client())?;
        let is_alone = |lane: &Lane| lane.actor.matches(player) && matches!(lane.topic, Topic::Ability(_));
        let was_wrong = client.lanes.iter().flat_map(|lane| &lane.marks).any(|mark| mark.kind == MarkKind::Rollback);
        let is_shown = |actor: &Name| self.is_whole || was_wrong && actor.matches(player);
        client.curves.retain(|curve| is_shown(&curve.actor) || server.curve(&curve.actor, &curve.attribute).is_some());
        client
            .lanes
            .retain(|lane| is_shown(&lane.actor) || is_alone(lane) || server.lanes.iter().any(|own| own.is_like(lane)));
        Some(client)
    }

    pub fn outcome(self) -> Outcome {
        // Here, so that the window does not have to wait for it.
        self.recording.stage();
        let (Recording { trace, run, .. }, names, mut timeline) =
            (&self.recording, self.recording.names(), self.timeline());
        let values: FxHashMap<_, _> = trace
            .samples()
            // The 0 that such a formula counts as is no value of its own.
            .filter(|(site, _)| !run.faults.iter().any(|fault| (fault.site, fault.fault) == (*site, Fault::NotFinite)))
            .map(|(site, samples)| ((names.site(site).asset.clone(), names.site(site).path.clone()), samples))
            .collect();
        let value = |path| values.get(&(self.subject.clone(), path)).copied();
        let mut probed = if self.is_lean { FxHashMap::default() } else { self.reads() };
        probed.extend(self.probes.iter().filter_map(|(step, key)| {
            Some(((self.subject.clone(), key.clone()), value(FieldPath::of("steps").join(step))?))
        }));
        let result = value(FieldPath::of("result")).map(|result| format!("Result {}", value_range(result, rounded)));
        let was_cut_short = run.ending == Ending::Limit || self.recording.is_cut_short();
        let totals = if run.ending == Ending::Limit || (was_cut_short && !self.is_whole) {
            vec!["cut short".into()]
        } else if self.played.is_some() {
            Vec::new()
        } else if self.is_whole {
            totals::of_scenario(&self.scenario, &self.recording)
        } else {
            totals::of_quick(&self, &self.subject, &timeline)
        };
        let client = if self.is_lean { None } else { self.client_timeline(&timeline) };
        client.iter().for_each(|client| timeline.make_room_for(client, &self.recording));
        let mut steps = vec![Vec::new(); self.scenario.script.len()];
        for event in trace.events.iter().take_while(|_| !self.is_lean) {
            if let Happening::Scripted { step } = event.happening
                && let Some(step) = step_of(names.site(step))
            {
                steps[step].push(event.time.seconds());
            }
        }
        let mut plotted = run.plots.iter();
        let plot = |(formula, error): (String, Option<String>)| {
            let point = |&(time, value): &(Time, Option<f64>)| {
                let value = value.unwrap_or(f64::NAN);
                Point { time: time.seconds(), base: value, current: value }
            };
            let curve = error.map_or(Ok(()), Err).and_then(|()| match plotted.next() {
                Some(points) if points.iter().any(|(_, value)| value.is_some()) => Ok(points),
                Some(points) if !points.is_empty() => Err("it is never a finite number".to_owned()),
                _ => Err("the run stops at once".to_owned()),
            });
            let curve = curve.map(|points| AttributeCurve {
                actor: Name::default(),
                attribute: formula.as_str().into(),
                points: points.iter().map(point).collect(),
            });
            (formula, curve)
        };
        let ranks = if self.is_whole { None } else { hints::ranks(&self, &self.subject) };
        Outcome {
            hint: if self.is_whole { None } else { hints::hint(&self, &self.subject, &timeline, ranks) },
            ranks,
            turns: if self.is_lean { Vec::new() } else { turns(&self.recording) },
            milestones: if self.is_lean { Vec::new() } else { milestones(&self.recording) },
            plots: self.plots.into_iter().map(plot).collect(),
            totals: result.into_iter().chain(totals).collect(),
            faults: self.recording.faults(),
            was_cut_short,
            runaway: if self.is_lean && run.faults.is_empty() && !was_cut_short {
                None
            } else {
                self.recording.runaway()
            },
            timeline,
            client,
            values,
            probed,
            steps,
            scenario: self.scenario,
            runner: self.runner,
            played: self.played,
            comparison: None,
            is_lean: self.is_lean,
            recording: Arc::new(self.recording),
        }
    }

    /// What the calculations that ran read, by the keys of their nodes.
    fn reads(&self) -> FxHashMap<(AssetId, String), Samples> {
        let join = |one: Samples, other: Samples| Samples {
            least: one.least.min(other.least),
            most: one.most.max(other.most),
        };
        let (names, mut by_span) = (self.recording.names(), FxHashMap::default());
        for input in self
            .recording
            .trace
            .inputs
            .iter()
            .filter(|input| names.site(input.site).asset.kind == Kind::Calculation)
            .take(50_000)
        {
            let sample = Samples { least: input.value, most: input.value };
            by_span
                .entry((input.site, input.span.clone()))
                .and_modify(|held| *held = join(*held, sample))
                .or_insert(sample);
        }
        let mut reads = FxHashMap::default();
        for ((site, span), samples) in by_span {
            let site = names.site(site);
            let key = match span
                .and_then(|span| Some((operands(site.text.as_ref()?.get(span.clone())?), span.len())))
                .as_ref()
                .map(|(found, length)| (&found[..], *length))
            {
                Some(([only], length)) if only.span.len() == length => match &only.kind {
                    OperandKind::Local(name) => Part::Input(name.clone()).key(),
                    OperandKind::Read(text) => Part::Read(text.clone()).key(),
                    OperandKind::Literal { .. } => continue,
                },
                _ => continue,
            };
            reads.entry((site.asset.clone(), key)).and_modify(|held| *held = join(*held, samples)).or_insert(samples);
        }
        reads
    }
}
