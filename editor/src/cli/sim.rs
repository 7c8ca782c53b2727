use std::fmt::Write as _;

use gasworks_core::authoring::*;
use serde_json::{Map, Value, json};

use super::*;
use crate::exchange::{changes_csv, plot_svg};
use crate::report::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    /// The scenario's name
    scenario: String,
    /// Use this seed instead of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give one of the scenario's parameters a value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(Name, f64)>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
    /// Also draw the attributes that change
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    limit: Limit,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
    Csv,
}

fn assignment(text: &str) -> Result<(Name, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok((name.trim().into(), number.ok_or_else(|| format!("`{value}` is not a number such as 1.5"))?))
}

fn unknown<'a>(noun: &str, name: &Name, known: impl Iterator<Item = &'a Name>) -> Failure {
    let known: Vec<&str> = known.map(Name::as_str).collect();
    let hint = match nearest(name.as_str(), known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if known.is_empty() || known.len() > 30 => String::new(),
        None => format!("; choose from {}", listed(known, "or")),
    };
    Failure::Usage(format!("there is no {noun} `{name}`{hint}"))
}

pub fn run(Arguments { path, scenario, seed, set, format, plot, limit }: &Arguments) -> Outcome {
    let disk = open(path).map_err(Refusal::print)?;
    Report::all(&disk, disk.saved.unreadable.iter().cloned().map(Problem::File)).iter().for_each(Report::print);
    let (bundle, wanted) = (&disk.saved.bundle, Name::from(scenario.as_str()));
    let Some((name, scenario)) = bundle.all::<Scenario>().find(|(name, _)| name.matches(&wanted)) else {
        return Err(unknown("scenario", &wanted, bundle.names(Kind::Scenario)));
    };
    if let Some((name, _)) = set.iter().find(|(name, _)| scenario.parameters.find(name).is_none()) {
        return Err(unknown("parameter", name, scenario.parameters.names()));
    }
    let simulation = Simulation::new(bundle, name, scenario).map_err(|errors| {
        Report::all(&disk, errors.into_iter().map(Problem::Field)).iter().for_each(Report::print);
        Failure::Reported
    })?;
    let mut run =
        simulation.run(&RunOptions { seed: *seed, parameters: set.clone(), trace: true, max_work: limit.max_events });
    let trace = run.trace.take().unwrap_or_default();

    for ((site, fault), (first, count)) in faults(&trace) {
        let Site { asset, path, .. } = simulation.names().site(site);
        let message = format!("{fault} ({}, first at {} s)", counted(count, "time"), first.seconds());
        Report {
            severity: Severity::Warning,
            source: Source::of_field(&disk, asset, path, None),
            ..Report::error(message)
        }
        .print();
    }
    match format {
        Output::Text => emit(&text(name, &simulation, &run, &trace))?,
        Output::Json => emit_json(&json(name, &simulation, &run, &trace))?,
        Output::Csv => emit(&changes_csv(&simulation, &trace).map_err(|error| Failure::Usage(error.to_string()))?)?,
    }
    if let Some(file) = plot {
        if disk.owns(file) {
            return Err(Failure::Usage(format!("{} is part of the project; plot to another file", file.display())));
        }
        let picture = plot_svg(name.as_str(), &Timeline::whole(&simulation, &trace, run.end));
        write_file(file, &picture.map_err(|error| Failure::Usage(format!("cannot draw the plot: {error}")))?)?;
    }
    test::run_failures(&disk, name, scenario, &run, limit).iter().for_each(Report::print);
    succeed_if(run.passed())
}

fn text(name: &Name, simulation: &Simulation, run: &Run, trace: &Trace) -> String {
    let mut text = format!("{name}, seed {}\n\n", run.seed);
    let width =
        simulation.actors().map(|actor| simulation.actor_name(actor).as_str().chars().count()).max().unwrap_or(0);
    for (index, event) in trace.events.iter().enumerate() {
        let is_detail = match event.happening {
            Happening::Wrote { attribute, .. } => !simulation.names().is_meta(attribute),
            Happening::Changed { .. } => index < trace.setup_length,
            Happening::Executed { entry, .. } => entry.is_none(),
            Happening::Spawned | Happening::Scripted { .. } | Happening::Rotated { .. } => true,
            Happening::Calculated { .. } | Happening::NodeRan { .. } | Happening::VariableSet { .. } => true,
            _ => false,
        };
        if !is_detail {
            let (time, actor) = (event.time.seconds(), simulation.actor_name(event.actor));
            _ = writeln!(text, "{time:9.3} s  {actor:width$}  {}", describe_event(simulation, &event.happening));
        }
    }
    let how = match run.ending {
        Ending::Elapsed => "Ended",
        Ending::Stopped => "Stopped by stop_when",
        Ending::Limit => "Cut short",
    };
    _ = writeln!(text, "\n{how} at {} s.", run.end.seconds());
    for curve in Timeline::whole(simulation, trace, run.end).curves {
        let (first, last) = (number(curve.points[0].current), number(curve.last().current));
        _ = writeln!(text, "  {}.{}: {first} -> {last}", curve.actor, curve.attribute);
    }
    for (metric, value) in simulation.scenario().metrics.names().zip(&run.metrics) {
        _ = writeln!(text, "  {metric} = {}", number(*value));
    }
    if !run.expectations.is_empty() {
        let met = run.expectations.iter().filter(|verdict| verdict.passed).count();
        _ = writeln!(text, "{met} of {} met.", counted(run.expectations.len(), "expectation"));
    }
    text
}

fn json(name: &Name, simulation: &Simulation, run: &Run, trace: &Trace) -> Value {
    let (scenario, names) = (simulation.scenario(), simulation.names());
    let at_end = starting_values(simulation, trace, trace.events.len());
    let attributes = |actor| -> Map<String, Value> {
        let held = at_end.iter().filter(|((holder, _), _)| *holder == actor);
        held.map(|((_, attribute), point)| {
            (names.attribute(*attribute).to_string(), json!({ "base": point.base, "current": point.current }))
        })
        .collect()
    };
    let expectation = |(expected, verdict): (&Expectation, &Verdict)| json!({ "at": expected.at, "that": expected.that, "actual": verdict.actual, "passed": verdict.passed });
    json!({
        "scenario": name,
        "seed": run.seed,
        "end": run.end.seconds(),
        "ending": match run.ending {
            Ending::Elapsed => "duration",
            Ending::Stopped => "stop_when",
            Ending::Limit => "limit",
        },
        "passed": run.passed(),
        "metrics": scenario.metrics.names().zip(&run.metrics).map(|(name, value)| (name.to_string(), json!(value))).collect::<Map<_, _>>(),
        "expectations": scenario.expect.iter().zip(&run.expectations).map(expectation).collect::<Vec<_>>(),
        "actors": simulation.actors().map(|actor| (simulation.actor_name(actor).to_string(), attributes(actor).into())).collect::<Map<_, _>>(),
        "events": trace.events.iter().map(|event| event_json(simulation, event)).collect::<Vec<_>>(),
    })
}

fn event_json(simulation: &Simulation, event: &Event) -> Value {
    let mut value = json!({
        "time": event.time.seconds(),
        "actor": simulation.actor_name(event.actor),
        "kind": <&str>::from(&event.happening),
        "text": describe_event(simulation, &event.happening),
        "cause": event.cause.map(EventId::position),
    });
    if let Some((effect, _)) = effect_of(&event.happening) {
        value["effect"] = json!(simulation.names().effect(effect));
    }
    if let Happening::Changed { attribute, base, current } = event.happening {
        (value["attribute"], value["base"], value["current"]) =
            (json!(simulation.names().attribute(attribute)), json!(base), json!(current));
    }
    value
}
