use gasworks_core::authoring::*;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::staging::Staging;
use super::*;
use crate::exchange::{changes_csv, plot_svg};
use crate::report::*;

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
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
    Csv,
}

pub fn run(Arguments { staging, format, plot }: &Arguments) -> Outcome {
    let disk = staging.open()?;
    if let Some(file) = plot.as_ref().filter(|file| !has_extension(file, "svg") || disk.owns(file)) {
        return Err(Failure::Usage(format!(
            "cannot plot to {}: name a file of its own that ends in .svg",
            file.display()
        )));
    }
    let (simulation, options) = staging.compile(&disk)?;
    let whole = simulation.run(&options);
    let is_runaway = whole.ending == Ending::Limit && options.max_work > RUNAWAY_WORK;
    let max_work = if is_runaway { RUNAWAY_WORK } else { options.max_work };
    let recording = Recording::new(&disk.saved.bundle, simulation, RunOptions { max_work, ..options });
    let Recording { simulation, run, trace, .. } = &recording;
    let (name, scenario) = (&simulation.id().name, simulation.scenario());

    let mut locator = Locator::new(&disk);
    for ((site, fault), (first, count)) in faults(trace) {
        let Site { asset, path, .. } = simulation.names().site(site);
        let message = format!("{fault} ({}, first at {} s)", counted(count, "time"), first.seconds());
        Report { severity: Severity::Warning, source: locator.field(asset, path, None), ..Report::error(message) }
            .print();
    }
    if trace.is_cut_short {
        let last = trace.events.last().map_or(0.0, |event| event.time.seconds());
        let message = format!("the run has too many events to keep, so only those up to {last} s are shown");
        Report { severity: Severity::Warning, ..Report::error(message) }.print();
    }
    match format {
        Output::Text => emit_with(|output| write_text(output, &recording))?,
        Output::Json => emit_json(&json(name, simulation, run, trace))?,
        Output::Csv => emit(&changes_csv(simulation, trace).map_err(|error| Failure::Usage(error.to_string()))?)?,
    }
    if let Some(file) = plot {
        let picture = plot_svg(name.as_str(), &Timeline::whole(&recording));
        write_file(file, &picture.map_err(|error| Failure::Usage(format!("cannot draw the plot: {error}")))?)?;
    }
    let cause = recording.runaway().map(|(cause, _)| format!("; {cause}")).unwrap_or_default();
    let help = is_runaway.then(|| format!("only its first {} s are shown{cause}", run.end.seconds()));
    for failure in test::run_failures(&disk, name, scenario, &whole, &staging.limit) {
        Report { help: help.clone(), ..failure }.print();
    }
    // A file that did not load may hold the rules, redirects or attributes of this run.
    succeed_if(run.passed() && disk.saved.unreadable.is_empty())
}

fn write_text(output: &mut dyn Write, recording: &Recording) -> io::Result<()> {
    let Recording { simulation, run, trace, .. } = recording;
    let name = simulation.id().name;
    writeln!(output, "{name}, seed {}", run.seed)?;
    let width =
        simulation.actors().map(|actor| simulation.actor_name(actor).as_str().chars().count()).max().unwrap_or(0);
    for (index, event) in trace.events.iter().enumerate() {
        let category = Category::of(&event.happening, simulation.names());
        let is_first_value = index < trace.setup_length && matches!(event.happening, Happening::Changed { .. });
        if category != Category::Steps && !is_first_value {
            let (time, actor) = (event.time.seconds(), simulation.actor_name(event.actor));
            writeln!(output, "{time:9.3} s  {actor:width$}  {}", describe_event(simulation, &event.happening))?;
        }
    }
    let how = match run.ending {
        Ending::Elapsed => "Ended",
        Ending::Stopped => "Stopped by stop_when",
        Ending::Limit => "Cut short",
    };
    writeln!(output, "{how} at {} s.", run.end.seconds())?;
    for curve in Timeline::whole(recording).curves {
        let (first, last) = (number(curve.points[0].current), number(curve.last().current));
        writeln!(output, "  {}.{}: {first} -> {last}", curve.actor, curve.attribute)?;
    }
    for (metric, value) in simulation.scenario().metrics.names().zip(&run.metrics) {
        writeln!(output, "  {metric} = {}", number(*value))?;
    }
    if !run.expectations.is_empty() {
        let met = run.expectations.iter().filter(|verdict| verdict.passed).count();
        writeln!(output, "{met} of {} met.", counted(run.expectations.len(), "expectation"))?;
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
    metrics: IndexMap<&'a Name, f64>,
    expectations: Vec<Value>,
    actors: IndexMap<&'a Name, IndexMap<&'a Name, Value>>,
    events: Events<'a>,
}

/// Written one at a time, because a long run has millions.
struct Events<'a>(&'a Simulation, &'a Trace);

impl Serialize for Events<'_> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.collect_seq(self.1.events.iter().map(|event| event_json(self.0, event)))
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
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    attribute: &'a Name,
    base: f64,
    current: f64,
}

fn json<'a>(name: &'a Name, simulation: &'a Simulation, run: &Run, trace: &'a Trace) -> RunJson<'a> {
    let scenario = simulation.scenario();
    let mut actors: IndexMap<_, _> =
        simulation.actors().map(|actor| (simulation.actor_name(actor), IndexMap::new())).collect();
    for ((actor, attribute), point) in starting_values(simulation, trace, trace.events.len()) {
        let values = json!({ "base": point.base, "current": point.current });
        actors[simulation.actor_name(actor)].insert(simulation.names().attribute(attribute), values);
    }
    let expectation = |(Expectation { at, that, .. }, Verdict { actual, passed }): (&Expectation, &Verdict)| {
        let at = at.map(|at| at.0);
        json!({ "at": at, "that": that.to_string(), "actual": actual, "passed": passed })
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
        actors,
        events: Events(simulation, trace),
    }
}

fn event_json<'a>(simulation: &'a Simulation, event: &Event) -> EventJson<'a> {
    let names = simulation.names();
    EventJson {
        time: event.time.seconds(),
        actor: simulation.actor_name(event.actor),
        kind: (&event.happening).into(),
        text: describe_event(simulation, &event.happening),
        cause: event.cause.map(EventId::position),
        effect: effect_of(&event.happening).map(|(effect, _)| names.effect(effect)),
        change: match event.happening {
            Happening::Changed { attribute, base, current } => {
                Some(ChangeJson { attribute: names.attribute(attribute), base, current })
            }
            _ => None,
        },
    }
}
