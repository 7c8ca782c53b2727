//! Runs a scenario: its script, rotations, expectations and metrics (T2, R1 to R5).

mod director;
mod playthrough;
mod replay;
mod script;

use std::sync::{Arc, Mutex, PoisonError};

use crate::api::recording::Playtest;
use crate::asset::{AssetId, Bundle, FieldPath, Kind, Name, Number, Scenario};
use crate::formula::{EventKind, Term};
use crate::library::code::{Instruction, Read};
use crate::library::{
    ActorId, AttributeId, Diagnostic, DiagnosticCode, EventId, Id, Library, Names, ScenarioDef, compile_scenario,
};
use crate::sim::State;
use crate::sim::clock::Time;
use crate::sim::observe::{FaultRecord, Moment, Trace};
pub use director::PLOT_SAMPLES;
pub use playthrough::{AddedStep, Playthrough};
pub use replay::Departures;
use replay::Replay;

/// A scenario compiled with only what it reaches. Each [`Simulation::run`] is a pure function of
/// it and the options.
#[derive(Debug)]
pub struct Simulation {
    library: Arc<Library>,
    compiled: ScenarioDef,
    name: Name,
    scenario: Scenario,
    /// What is replayed in the place of the scenario's own actors and script.
    playtest: Option<Arc<Playtest>>,
    /// The worlds of earlier runs, kept for their memory. There is one for each thread that has run it at once.
    spare_worlds: Mutex<Vec<State>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunOptions {
    /// Instead of the scenario's own.
    pub seed: Option<u64>,
    /// Values for some of the scenario's parameters.
    pub parameters: Vec<(Name, f64)>,
    pub trace: bool,
    /// The trace also keeps why each rule of a rotation waits.
    pub follows_rules: bool,
    /// Units of work after which the run stops. A crowd gives some back as time passes (R9).
    pub max_work: u64,
    /// Events after which the trace stops, since one unit of work can make any number.
    pub max_events: usize,
    /// How many of the last metrics are followed through the whole run.
    pub plotted: usize,
    /// The actor whose client is simulated too, and its one-way latency in seconds.
    pub client: Option<(Name, f64)>,
    /// In order of time.
    pub added: Vec<AddedStep>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            seed: None,
            parameters: Vec::new(),
            trace: false,
            follows_rules: false,
            max_work: 10_000_000,
            max_events: 4_000_000,
            plotted: 0,
            client: None,
            added: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It ran for its whole duration.
    Elapsed,
    /// `stop_when` held.
    Stopped,
    /// It reached `max_work`.
    Limit,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub seed: u64,
    /// Whether it made a draw, an observer's included, whose outcome could differ with the seed.
    pub is_random: bool,
    pub end: Time,
    pub ending: Ending,
    /// One for each of the scenario's, in order.
    pub expectations: Vec<Verdict>,
    /// One for each of the scenario's, in order. One that is no finite number has no value (K6), and
    /// nor has any in a run that reached its limit.
    pub metrics: Vec<Option<f64>>,
    /// For each plotted metric, its value at each instant where that changed.
    pub plots: Vec<Vec<(Time, Option<f64>)>>,
    /// For each of the scenario's actors, whether it or one of its crowd is undefeated at the end (B3).
    pub standing: Vec<bool>,
    /// The earliest first.
    pub faults: Vec<FaultRecord>,
    /// One of its expectations reads `count(Fault)`, so a fault does not fail it (K6).
    pub expects_faults: bool,
    pub trace: Option<Trace>,
    /// What the client showed, if there was one.
    pub client: Option<Trace>,
    /// Only a replay has any.
    pub departures: Departures,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub actual: Actual,
    pub passed: bool,
}

/// What an expectation's formula came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Actual {
    #[default]
    NotReached,
    NotFinite,
    Value(f64),
}

impl Actual {
    pub fn value(self) -> Option<f64> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub length: std::time::Duration,
    /// The world is saved and restored before it.
    pub follows_a_save: bool,
}

/// A point of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    /// The end of this instant, or of the run if that comes first.
    At(Time),
    /// When values have next settled.
    After(EventId),
}

impl Run {
    pub fn passed(&self) -> bool {
        self.ending != Ending::Limit
            && !self.has_unexpected_faults()
            && self.expectations.iter().all(|verdict| verdict.passed)
    }

    pub fn has_unexpected_faults(&self) -> bool {
        !self.faults.is_empty() && !self.expects_faults
    }
}

impl Simulation {
    /// `scenario` need not be one of the bundle's own.
    pub fn new(bundle: &Bundle, name: &Name, scenario: &Scenario) -> Result<Self, Vec<Diagnostic>> {
        let (library, compiled) = compile_scenario(bundle, name, scenario)?;
        let (library, name, scenario) = (library.into(), name.clone(), scenario.clone());
        Ok(Self { library, compiled, name, scenario, playtest: None, spare_worlds: Mutex::default() })
    }

    /// A game's recording on these assets, which have to be fit to export. With none, it is on those that it was played
    /// on.
    ///
    /// Its scenario has only a duration and a seed, and its actors are in its trace's roster. It has no parameters,
    /// plots, client or added steps, and no other seed. It depends on all of the bundle.
    pub fn of_playtest(bundle: Option<&Bundle>, name: &Name, playtest: Arc<Playtest>) -> Result<Self, Vec<Diagnostic>> {
        let (bundle, text) = bundle.map_or((&playtest.bundle, &playtest.head.bundle[..]), |bundle| (bundle, ""));
        let library = Library::compile(bundle)?.catalogued(bundle, text).map_err(|clash| {
            let (asset, message) = (AssetId::new(Kind::Scenario, name.clone()), clash.to_string());
            let (code, path) = (DiagnosticCode::InvalidName, FieldPath::default());
            vec![Diagnostic { code, asset, path, span: None, message, suggestion: None }]
        })?;
        let scenario =
            Scenario { duration: Number(playtest.end.seconds()), seed: playtest.seed, ..Scenario::default() };
        let (library, compiled, name) = (library.into(), ScenarioDef::empty(), name.clone());
        Ok(Self { library, compiled, name, scenario, playtest: Some(playtest), spare_worlds: Mutex::default() })
    }

    pub fn playtest(&self) -> Option<&Arc<Playtest>> {
        self.playtest.as_ref()
    }

    pub fn run(&self, options: &RunOptions) -> Run {
        self.direct(options, None, None).0
    }

    /// The same run as a game would make it, to show that frames and saves change nothing.
    pub fn run_in_frames(&self, options: &RunOptions, mut frames: impl FnMut() -> Frame) -> Run {
        self.direct(options, None, Some(&mut frames)).0
    }

    /// Runs again as far as `pause`. Its event ids are those of the whole run's trace.
    pub fn moment(&self, options: &RunOptions, pause: Pause) -> Moment {
        self.direct(&RunOptions { trace: true, follows_rules: false, plotted: 0, ..options.clone() }, Some(pause), None)
            .1
            .unwrap_or_default()
    }

    fn direct(
        &self,
        options: &RunOptions,
        pause: Option<Pause>,
        frames: Option<director::Frames>,
    ) -> (Run, Option<Moment>) {
        if let Some(playtest) = &self.playtest {
            let mut replay = Replay::new(&self.library, playtest, options, pause);
            let ending = replay.play(if let Some(Pause::At(time)) = pause { time } else { Time::NEVER });
            let moment = pause.and_then(|_| replay.moment());
            return (replay.finish(ending), moment);
        }
        let spare_worlds = || self.spare_worlds.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = spare_worlds().pop().unwrap_or_default();
        let result = director::run(self, &mut state, options, pause, frames);
        spare_worlds().push(state);
        result
    }

    pub fn id(&self) -> AssetId {
        AssetId::new(Kind::Scenario, self.name.clone())
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Whether a metric is just `time`, which a run that does not finish knows only to be longer (K7).
    pub fn is_time(&self, metric: usize) -> bool {
        matches!(
            self.compiled.metrics[metric].instructions(),
            [Instruction::Read(Read::Term(Term::Time)), Instruction::Return]
        )
    }

    /// Whether a run that ended so got to where it was meant to.
    pub fn is_finish(&self, ending: Ending) -> bool {
        ending == if self.scenario.stop_when.is_some() { Ending::Stopped } else { Ending::Elapsed }
    }

    /// Whether all that `run` knows of a metric is that it is at least its value (K7).
    pub fn is_lower_bound(&self, run: &Run, metric: usize) -> bool {
        self.is_time(metric) && !self.is_finish(run.ending)
    }

    fn expects_faults(&self) -> bool {
        let counts_faults = |instruction: &Instruction| match *instruction {
            Instruction::Read(Read::Count(counter)) => self.library.counters[counter as usize].kind == EventKind::Fault,
            _ => false,
        };
        self.compiled.expect.iter().flat_map(|code| code.instructions()).any(counts_faults)
    }

    pub fn names(&self) -> Names<'_> {
        Names(&self.library)
    }

    /// Those that are written in it. The rest of its crowds, and its summons, are in a trace's roster.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.compiled.actors.len()).map(ActorId::at)
    }

    pub fn actor_name(&self, actor: ActorId) -> &Name {
        &self.compiled.actors[actor.index()].name
    }

    /// The attributes that an actor has, in the order of its sets.
    pub fn attributes(&self, actor: ActorId) -> &[AttributeId] {
        &self.compiled.actors[actor.index()].definition.attributes
    }
}
