mod fold;
mod json;
mod playtest;
mod text;

use gasworks_analysis::report::*;
use gasworks_core::authoring::*;
use gasworks_exchange::{changes_csv, plot_svg};

use super::staging::{Output, Staging};
use super::*;
use text::Detail;

/// How much to show of a run that hits its limit, whose whole trace would take gigabytes.
const RUNAWAY_WORK: u64 = 100_000;
/// And so much more for each of a crowd, whose honest work would otherwise be blamed.
const WORK_OF_AN_ACTOR: u64 = 200;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// How to print the run
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
    /// In text, list each event of a large crowd, and not its sum for each second
    #[arg(long)]
    unfold: bool,
    /// In text, list only the events of this actor or crowd, such as rats#2 or Wolf
    #[arg(long, value_name = "NAME", conflicts_with = "unfold")]
    actor: Vec<String>,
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

pub fn run(Arguments { staging, format, unfold, actor, plot, force, client, latency }: &Arguments) -> Outcome {
    let disk = staging.open()?;
    if let Some(file) = plot.as_ref().filter(|file| !has_extension(file, "svg") || disk.owns(file)) {
        return Err(Failure::Usage(format!(
            "cannot plot to {}: name a file of its own that ends in .svg",
            file.display()
        )));
    }
    if (*unfold || !actor.is_empty()) && !matches!(format, Output::Text) {
        return Err(Failure::Usage("--unfold and --actor are for text; CSV and JSON always have every actor".into()));
    }
    let replayed = staging.playtest()?;
    if replayed.is_some() && client.is_some() {
        return Err(Failure::Usage("--client is for a scenario; a playtest is one world, with no network".into()));
    }
    let (simulation, options) = staging.compile_either(&disk, replayed.as_ref())?;
    let (actors, client) = (&simulation.scenario().actors, client.as_deref().map(Name::from));
    if let Some(client) = client.as_ref().filter(|client| actors.find(client).is_none()) {
        return Err(super::staging::unknown("actor", client, actors.names()));
    }
    let client = client.map(|client| (client, latency.unwrap_or(USUAL_LATENCY)));
    // Expectations are written for a run with no latency, and are held to that.
    let whole = simulation.run(&options);
    let is_runaway = whole.ending == Ending::Limit && options.max_work > RUNAWAY_WORK;
    let within = |max_work: u64| RunOptions {
        max_work: max_work.min(options.max_work),
        client: client.clone(),
        ..options.clone()
    };
    let max_work = if is_runaway { RUNAWAY_WORK } else { options.max_work };
    let mut recording = Recording::new(&disk.saved.bundle, simulation, within(max_work));
    let actors = recording.trace.roster.members().len() as u64;
    if is_runaway && actors * WORK_OF_AN_ACTOR > RUNAWAY_WORK / 2 {
        let max_work = RUNAWAY_WORK + actors * WORK_OF_AN_ACTOR;
        recording = Recording::new(&disk.saved.bundle, recording.simulation, within(max_work));
    }
    let Recording { simulation, run, .. } = &recording;
    let name = &simulation.id().name;
    let failures = test::run_failures(&mut Locator::new(&disk), simulation, &whole, &staging.limit);
    if recording.is_cut_short() {
        failures.iter().for_each(Report::print);
        return Err(super::staging::too_many_events(&recording));
    }
    let detail = match &actor[..] {
        [] if *unfold => Detail::Unfolded,
        [] => Detail::Folded,
        names => Detail::Only(named_actors(&recording, names)?),
    };
    match format {
        Output::Text => emit_with(|output| {
            text::write(output, &recording, &detail)?;
            let Some(file) = &replayed else { return Ok(()) };
            playtest::write(output, &playtest::compare(file, &recording))
        })?,
        Output::Json => {
            let compared =
                replayed.map(|file| playtest::json(&file.playtest, run, &playtest::compare(&file, &recording)));
            emit_json(&json::run_json(name, &recording, compared))?
        }
        Output::Csv => emit_csv(changes_csv(&recording))?,
    }
    if let Some(file) = plot {
        let mut timeline = Timeline::of_client(&recording).unwrap_or_else(|| Timeline::whole(&recording));
        timeline.fold_crowds(&recording);
        let picture = plot_svg(name.as_str(), &timeline);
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

/// For each actor, whether it or its crowd has one of these names.
fn named_actors(recording: &Recording, names: &[String]) -> Result<Vec<bool>, Failure> {
    let mut wanted = vec![false; recording.trace.roster.members().len()];
    for name in names.iter().map(|name| Name::from(name.trim())) {
        let members = match recording.parties().iter().find(|party| party.name.matches(&name)) {
            Some(party) => party.members.clone(),
            None => vec![super::staging::actor_called(recording, &name)?],
        };
        for member in members {
            wanted[member.position()] = true;
        }
    }
    Ok(wanted)
}
