use gasworks_analysis::report::*;
use gasworks_core::authoring::*;
use gasworks_exchange::{changes_csv, plot_svg};
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::staging::{Output, Staging};
use super::*;

/// How much to show of a run that hits its limit, whose whole trace would take gigabytes.
const RUNAWAY_WORK: u64 = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// How to print the run
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
    /// Also draw the attributes that change
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Also simulate this actor's client; CSV and the plot then have its values
    #[arg(long, value_name = "ACTOR")]
    client: Option<String>,
    /// The client's latency, one way [default: 0.1]
    #[arg(long, value_name = "SECONDS", requires = "client", value_parser = latency, allow_negative_numbers = true)]
    latency: Option<f64>,
}

fn latency(text: &str) -> Result<f64, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=LONGEST_LATENCY).contains(seconds));
    seconds.ok_or_else(|| format!("give seconds from 0 to {LONGEST_LATENCY}, such as 0.08 for 80 ms"))
}

pub fn run(Arguments { staging, format, plot, force, client, latency }: &Arguments) -> Outcome {
    let disk = staging.open()?;
    if let Some(file) = plot.as_ref().filter(|file| !has_extension(file, "svg") || disk.owns(file)) {
        return Err(Failure::Usage(format!(
            "cannot plot to {}: name a file of its own that ends in .svg",
            file.display()
        )));
    }
    let (simulation, options) = staging.compile(&disk)?;
    let (actors, client) = (&simulation.scenario().actors, client.as_deref().map(Name::from));
    if let Some(client) = client.as_ref().filter(|client| actors.find(client).is_none()) {
        return Err(super::staging::unknown("actor", client, actors.names()));
    }
    let client = client.map(|client| (client, latency.unwrap_or(USUAL_LATENCY)));
    // Expectations are written for a run with no latency, and are held to that.
    let whole = simulation.run(&options);
    let is_runaway = whole.ending == Ending::Limit && options.max_work > RUNAWAY_WORK;
    let max_work = if is_runaway { RUNAWAY_WORK } else { options.max_work };
    let recording = Recording::new(&disk.saved.bundle, simulation, RunOptions { max_work, client, ..options });
    let Recording { simulation, run, .. } = &recording;
    let name = &simulation.id().name;
    let failures = test::run_failures(&mut Locator::new(&disk), simulation, &whole, &staging.limit);
    if recording.is_cut_short() {
        failures.iter().for_each(Report::print);
        return Err(super::staging::too_many_events(recording.end()));
    }
    match format {
        Output::Text => emit_with(|output| write_text(output, &recording))?,
        Output::Json => emit_json(&json(name, &recording))?,
        Output::Csv => emit(&changes_csv(&recording).map_err(|error| Failure::Usage(error.to_string()))?)?,
    }
    if let Some(file) = plot {
        let picture =
            plot_svg(name.as_str(), &Timeline::of_client(&recording).unwrap_or_else(|| Timeline::whole(&recording)));
        let picture = picture.map_err(|error| Failure::Usage(format!("cannot draw the plot: {error}")))?;
        force.destination(file, &disk).write_plot(&picture)?;
    }
    let judged = if whole.has_unexpected_faults() { FaultReport::all(simulation, &whole) } else { Vec::new() };
    // Those of the failures are not printed twice. The rest are expected, or come only with latency.
    let mut locator = Locator::new(&disk);
    for fault in recording.faults().iter().filter(|fault| !judged.iter().any(|failure| failure.is_like(fault))) {
        Report::of_fault(&mut locator, fault, &fault.when()).print();
    }
    let cause = recording.runaway().map(|(cause, _)| format!("; {cause}")).unwrap_or_default();
    let help = is_runaway.then(|| format!("only its first {} s are shown{cause}", run.end.seconds()));
    for failure in failures {
        Report { help: help.clone(), ..failure }.print();
    }
    if run.ending == Ending::Limit && whole.ending != Ending::Limit {
        Report::error(staging.limit.message()).print();
    }
    let is_sound = run.ending != Ending::Limit && !run.has_unexpected_faults();
    // A file that did not load may hold the rules, redirects or attributes of this run.
    succeed_if(whole.passed() && is_sound && disk.saved.unreadable.is_empty())
}

fn told(recording: &Recording, viewpoint: Viewpoint) -> impl Iterator<Item = (Viewpoint, EventId, &Event)> {
    let trace = recording.trace_of(viewpoint);
    let is_told = move |(index, event): &(usize, &Event)| {
        let is_first_value = *index < trace.setup_length && matches!(event.happening, Happening::Changed { .. });
        Category::of(&event.happening, recording.names()) != Category::Steps && !is_first_value
    };
    let told = trace.events.iter().enumerate().filter(is_told);
    told.map(move |(index, event)| (viewpoint, EventId::from_position(index), event))
}

fn write_text(output: &mut dyn Write, recording: &Recording) -> io::Result<()> {
    let Recording { simulation, run, .. } = recording;
    let name = simulation.id().name;
    writeln!(output, "{name}, seed {}", run.seed)?;
    let width =
        simulation.actors().map(|actor| simulation.actor_name(actor).as_str().chars().count()).max().unwrap_or(0);
    let mut server = told(recording, Viewpoint::Server).peekable();
    let mut client = run.client.iter().flat_map(|_| told(recording, Viewpoint::Client)).peekable();
    loop {
        let earlier = client.next_if(|(.., shown)| server.peek().is_none_or(|(.., next)| shown.time < next.time));
        let Some((viewpoint, id, event)) = earlier.or_else(|| server.next()) else { break };
        let side = match viewpoint {
            _ if run.client.is_none() => "",
            Viewpoint::Server => "server  ",
            Viewpoint::Client => "client  ",
        };
        let (time, actor) = (event.time.seconds(), simulation.actor_name(event.actor));
        // The client's own trace tells of these.
        if side != "server  " || !matches!(event.happening, Happening::Predicted { .. } | Happening::RolledBack { .. })
        {
            writeln!(output, "{time:9.3} s  {side}{actor:width$}  {}", describe_event(recording, viewpoint, id))?;
        }
    }
    let how = match run.ending {
        Ending::Elapsed if simulation.scenario().stop_when.is_some() => "Did not finish: stop_when had not held",
        Ending::Elapsed => "Ended",
        Ending::Stopped => "Stopped by stop_when",
        Ending::Limit => "Cut short",
    };
    writeln!(output, "{how} at {} s.", run.end.seconds())?;
    for curve in Timeline::whole(recording).curves {
        let (first, last) = (number(curve.points[0].current), number(curve.last().current));
        writeln!(output, "  {}.{}: {first} -> {last}", curve.actor, curve.attribute)?;
    }
    for (index, metric) in simulation.scenario().metrics.names().enumerate() {
        writeln!(output, "  {metric} = {}", metric_words(simulation, run, index, number))?;
    }
    if !run.expectations.is_empty() {
        let met = run.expectations.iter().filter(|verdict| verdict.passed).count();
        writeln!(output, "{met} of {} met.", counted(run.expectations.len(), "expectation"))?;
    }
    if run.has_unexpected_faults() {
        writeln!(output, "It failed, with {}.", counted(run.faults.iter().map(|fault| fault.count).sum(), "fault"))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct RunJson<'a> {
    scenario: &'a Name,
    seed: u64,
    end: f64,
    ending: &'static str,
    passed: bool,
    metrics: IndexMap<&'a Name, Option<f64>>,
    expectations: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    faults: Vec<Value>,
    #[serde(flatten)]
    server: ViewJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client: Option<ClientJson<'a>>,
}

#[derive(Serialize)]
struct ViewJson<'a> {
    actors: IndexMap<&'a Name, IndexMap<&'a Name, Value>>,
    events: Events<'a>,
}

#[derive(Serialize)]
struct ClientJson<'a> {
    actor: &'a Name,
    latency: f64,
    #[serde(flatten)]
    view: ViewJson<'a>,
}

/// Written one at a time, because a long run has millions.
struct Events<'a>(&'a Recording, Viewpoint);

impl Serialize for Events<'_> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        let Self(recording, viewpoint) = *self;
        let ids = (0..recording.trace_of(viewpoint).events.len()).map(EventId::from_position);
        writer.collect_seq(ids.map(|id| event_json(recording, viewpoint, id)))
    }
}

#[derive(Serialize)]
struct EventJson<'a> {
    time: f64,
    actor: &'a Name,
    kind: &'static str,
    text: String,
    cause: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<&'a Name>,
    #[serde(flatten)]
    change: Option<ChangeJson<'a>>,
    #[serde(flatten)]
    figures: Option<FiguresJson<'a>>,
}

/// The numbers that an event's text gives in words.
#[derive(Serialize)]
#[serde(untagged)]
enum FiguresJson<'a> {
    /// A montage that is held has no end.
    Move {
        from: Option<f64>,
        to: Option<f64>,
    },
    PartTick {
        share: f64,
    },
    Countdown {
        left: u32,
    },
    Wait {
        until: f64,
    },
    Growth {
        attribute: &'a Name,
        change: f64,
    },
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    attribute: &'a Name,
    base: f64,
    current: f64,
}

fn view_json(recording: &Recording, viewpoint: Viewpoint) -> ViewJson<'_> {
    let (simulation, trace) = (&recording.simulation, recording.trace_of(viewpoint));
    let mut actors: IndexMap<_, _> =
        simulation.actors().map(|actor| (simulation.actor_name(actor), IndexMap::new())).collect();
    for ((actor, attribute), point) in starting_values(simulation, trace, trace.events.len()) {
        if recording.shows(viewpoint, attribute) {
            let values = json!({ "base": point.base, "current": point.current });
            actors[simulation.actor_name(actor)].insert(simulation.names().attribute(attribute), values);
        }
    }
    ViewJson { actors, events: Events(recording, viewpoint) }
}

fn json<'a>(name: &'a Name, recording: &'a Recording) -> RunJson<'a> {
    let (scenario, run) = (recording.simulation.scenario(), &recording.run);
    let expectation = |(Expectation { at, that, .. }, Verdict { actual, passed }): (&Expectation, &Verdict)| {
        let at = at.map(|at| at.0);
        json!({ "at": at, "that": that.to_string(), "actual": actual.value(), "passed": passed })
    };
    RunJson {
        scenario: name,
        seed: run.seed,
        end: run.end.seconds(),
        ending: match run.ending {
            Ending::Elapsed => "duration",
            Ending::Stopped => "stop_when",
            Ending::Limit => "limit",
        },
        passed: run.passed(),
        metrics: scenario.metrics.names().zip(run.metrics.iter().copied()).collect(),
        expectations: scenario.expect.iter().zip(&run.expectations).map(expectation).collect(),
        faults: recording.faults().iter().map(FaultReport::json).collect(),
        server: view_json(recording, Viewpoint::Server),
        client: recording.client().map(|(actor, latency)| ClientJson {
            actor,
            latency: *latency,
            view: view_json(recording, Viewpoint::Client),
        }),
    }
}

fn event_json(recording: &Recording, viewpoint: Viewpoint, id: EventId) -> EventJson<'_> {
    let (simulation, names, event) =
        (&recording.simulation, recording.names(), recording.trace_of(viewpoint).event(id));
    EventJson {
        time: event.time.seconds(),
        actor: simulation.actor_name(event.actor),
        kind: (&event.happening).into(),
        text: describe_event(recording, viewpoint, id),
        cause: event.cause.map(EventId::position),
        effect: effect_of(&event.happening).map(|(effect, _)| names.effect(effect)),
        change: match event.happening {
            Happening::Changed { attribute, base, current } => {
                Some(ChangeJson { attribute: names.attribute(attribute), base, current })
            }
            _ => None,
        },
        figures: match event.happening {
            Happening::Retimed { from, to, .. } | Happening::WaitRetimed { from, to, .. } => {
                let [from, to] = [from, to].map(|time| (!is_held(time)).then(|| time.seconds()));
                Some(FiguresJson::Move { from, to })
            }
            Happening::PartTick { share, .. } => Some(FiguresJson::PartTick { share }),
            Happening::CountedDown { left, .. } => Some(FiguresJson::Countdown { left }),
            Happening::Buffered { until, .. } => Some(FiguresJson::Wait { until: until.seconds() }),
            Happening::Grew { attribute, change, .. } => {
                Some(FiguresJson::Growth { attribute: names.attribute(attribute), change })
            }
            _ => None,
        },
    }
}
