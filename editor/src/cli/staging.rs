//! The arguments that say which run is meant.

use gasworks_analysis::report::{Recording, listed};
use gasworks_core::authoring::*;

use super::*;

/// How the results of runs are printed.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Output {
    #[default]
    Text,
    Json,
    Csv,
}

#[derive(clap::Args)]
pub struct Staging {
    /// A project folder or a bundle
    path: PathBuf,
    /// The scenario's name; sim and explain also take a game's recording, as FILE.playtest
    scenario: String,
    /// Use this seed instead of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give one of the scenario's parameters a value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(Name, f64)>,
    #[command(flatten)]
    pub limit: Limit,
}

fn assignment(text: &str) -> Result<(Name, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok((name.trim().into(), number.ok_or_else(|| format!("`{value}` is not a number such as 1.5"))?))
}

pub fn unknown<'a>(noun: &str, name: &Name, known: impl Iterator<Item = &'a Name>) -> Failure {
    let known: Vec<&str> = known.map(Name::as_str).collect();
    let hint = match nearest(name.as_str(), known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if known.is_empty() || known.len() > 30 => String::new(),
        None => format!("; choose from {}", listed(known, "or")),
    };
    Failure::Usage(format!("there is no {noun} `{name}`{hint}"))
}

/// One of a run's actors, which may be a crowd's member or a summon.
pub fn actor_called(recording: &Recording, name: &Name) -> Result<ActorId, Failure> {
    if let Some(actor) = recording.actor_called(name) {
        return Ok(actor);
    }
    let stem = |name: &Name| name.key().split('#').next().unwrap_or_default().to_owned();
    let wanted = stem(name);
    let alike: Vec<&Name> =
        recording.actors().map(|actor| recording.actor(actor)).filter(|own| stem(own) == wanted).collect();
    match alike[..] {
        [first, .., last] => {
            Err(Failure::Usage(format!("there is no actor `{name}`; there are `{first}` to `{last}`")))
        }
        [only] => Err(Failure::Usage(format!("there is no actor `{name}`; did you mean `{only}`?"))),
        [] => Err(unknown("actor", name, recording.parties().iter().map(|party| recording.actor(party.members[0])))),
    }
}

/// Refuses a run that outgrew its trace at that time, since what is read off a part of a trace would be wrong.
pub fn too_many_events(recording: &Recording) -> Failure {
    let at = recording.end();
    let millions = RunOptions::default().max_events / 1_000_000;
    let message = format!("at {} s, the run passes the limit of {millions} million events that are kept", at.seconds());
    let help = if recording.is_replay() {
        "look at an earlier time, or record a shorter stretch; the editor shows as much of it as fits"
    } else {
        "look at an earlier time, or give the scenario a shorter duration; `test` and `sweep` keep no events"
    };
    Report { help: Some(help.into()), ..Report::error(message) }.print();
    Failure::Reported
}

fn report(disk: &Disk, errors: Vec<Diagnostic>) -> Failure {
    Report::all(disk, errors.into_iter().map(Problem::Field)).iter().for_each(Report::print);
    Failure::Reported
}

impl Staging {
    pub fn open(&self) -> Result<Disk, Failure> {
        open_and_report(&self.path)
    }

    /// The recording that is named in the place of a scenario, whose own name can hold no dot.
    pub fn playtest(&self) -> Result<Option<PlaytestFile>, Failure> {
        let path = Path::new(&self.scenario);
        if !is_playtest(path) {
            return Ok(None);
        } else if self.seed.is_some() {
            return Err(Failure::Usage(
                "--seed is for a scenario; a playtest keeps the seed that it was played with".into(),
            ));
        } else if !self.set.is_empty() {
            return Err(Failure::Usage("--set is for a scenario; a playtest has no parameters".into()));
        }
        let mut file = open_playtest(path)?;
        file.options.max_work = self.limit.max_events;
        Ok(Some(file))
    }

    /// The playtest on the project's assets, or else the scenario.
    pub fn compile_either(
        &self,
        disk: &Disk,
        playtest: Option<&PlaytestFile>,
    ) -> Result<(Simulation, RunOptions), Failure> {
        let Some(file) = playtest else { return self.compile(disk) };
        let simulation = file.simulation(&disk.saved.bundle).map_err(|errors| report(disk, errors))?;
        Ok((simulation, file.options.clone()))
    }

    pub fn compile(&self, disk: &Disk) -> Result<(Simulation, RunOptions), Failure> {
        let Self { path: _, scenario, seed, set, limit } = self;
        if is_playtest(Path::new(scenario)) {
            return Err(Failure::Usage("this command needs a scenario; `sim` and `explain` take a playtest".into()));
        }
        let (bundle, wanted) = (&disk.saved.bundle, Name::from(scenario.as_str()));
        let Some((name, scenario)) = bundle.all::<Scenario>().find(|(name, _)| name.matches(&wanted)) else {
            return Err(match disk.saved.unreadable_file(&AssetId::new(Kind::Scenario, wanted.clone())) {
                Some(_) => Failure::Reported,
                None => unknown("scenario", &wanted, bundle.names(Kind::Scenario)),
            });
        };
        if let Some((name, _)) = set.iter().find(|(name, _)| scenario.parameters.find(name).is_none()) {
            return Err(unknown("parameter", name, scenario.parameters.names()));
        }
        let simulation = Simulation::new(bundle, name, scenario).map_err(|errors| report(disk, errors))?;
        let options =
            RunOptions { seed: *seed, parameters: set.clone(), max_work: limit.max_events, ..RunOptions::default() };
        Ok((simulation, options))
    }
}
