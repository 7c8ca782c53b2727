//! The command line: thin commands over `project`, `report` and `exchange`.

mod batches;
mod builds;
mod check;
mod diagnostics;
mod diff;
mod explain;
mod export;
mod import;
mod matchups;
mod new;
mod rename;
mod report;
mod sim;
mod staging;
mod sweep;
mod test;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use gasworks_analysis::playtest::{PlaytestFile, is_playtest};
use gasworks_core::authoring::{DiagnosticCode, RunOptions, nearest};
use gasworks_exchange::{Destination, OutputError, Replace};
use gasworks_project::{Disk, Locator, OpenError, Problem, Source, Unreadable};

use diagnostics::Report;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A project folder or bundle to open in the editor [default: the last one, or the starter]
    path: Option<PathBuf>,
    /// A game's recording to open there, replayed on the project's assets
    #[arg(long, value_name = "FILE.playtest")]
    playtest: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a project: a copy of the starter or of an example game, or a bare one
    New(new::Arguments),
    /// List a project's errors and warnings
    Check(check::Arguments),
    /// Run every scenario and check its expectations
    Test(test::Arguments),
    /// Run one scenario, or replay a game's recording, and print what happens
    Sim(sim::Arguments),
    /// Say why a value, an effect, an ability or a tag is as it is at some time
    Explain(explain::Arguments),
    /// Run a scenario over many seeds, for each value of what is varied
    Sweep(sweep::Arguments),
    /// Find the best effects for an actor, by one of a scenario's searches
    Builds(builds::Arguments),
    /// Say who beats whom, by one of a scenario's matchups
    Matchups(matchups::Arguments),
    /// Write a project's numbers, fights and saved questions as one web page
    Report(report::Arguments),
    /// Say what changed between two versions of a project, and what that did to its scenarios
    Diff(diff::Arguments),
    /// Rename a tag, an attribute, a curve or an asset, wherever it is used
    Rename(rename::Arguments),
    /// Bring in Unreal's effects, curve tables and tags, or spreadsheets
    Import(import::Arguments),
    /// Write the bundle that a game loads, constants for its code, or all of the project's exports
    Export(export::Arguments),
    /// Print the script that lets a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
struct Limit {
    /// Stop a run after this many units of work; each actor beyond the tenth gives some back each second
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().max_work)]
    max_events: u64,
}

impl Limit {
    fn message(&self) -> String {
        let limit = self.max_events;
        format!(
            "the run reached its limit of {limit} units of work; --max-events raises it, and it grows with the crowd"
        )
    }
}

#[derive(clap::Args)]
struct Force {
    /// Replace the file even if it is not an earlier one of its kind
    #[arg(long)]
    force: bool,
}

impl Force {
    fn destination<'a>(&self, file: &'a Path, disk: &'a Disk) -> Destination<'a> {
        let replace = if self.force { Replace::Anything } else { Replace::EarlierOutput };
        Destination { file, disk: Some(disk), replace }
    }
}

enum Failure {
    /// The project has errors, an expectation failed or a run hit a limit. It has been reported.
    Reported,
    /// Wrong usage, or a path that cannot be read or written.
    Usage(String),
}

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        let remedy = if matches!(error, OutputError::InTheWay { .. }) { "; --force replaces it" } else { "" };
        Self::Usage(format!("{error}{remedy}"))
    }
}

type Outcome = Result<(), Failure>;

pub fn main() -> ExitCode {
    match check_first_word().and_then(|()| run(Arguments::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::from(1),
        Err(Failure::Usage(message)) => {
            Report::error(message).print();
            ExitCode::from(2)
        }
    }
}

/// `clap` takes any first word that is no command for a path, and so cannot point out a slip.
fn check_first_word() -> Outcome {
    let Some(first) = std::env::args_os().nth(1) else { return Ok(()) };
    let (word, mut program) = (first.to_string_lossy(), Arguments::command());
    program.build();
    if word.starts_with('-') || program.find_subcommand(&first).is_some() || Path::new(&first).exists() {
        return Ok(());
    }
    let hint = match nearest(&word, program.get_subcommands().map(clap::Command::get_name)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "--help lists the commands".into(),
    };
    Err(Failure::Usage(format!("there is no command or project `{word}`; {hint}")))
}

fn run(Arguments { path, playtest, command }: Arguments) -> Outcome {
    match command {
        None => open_editor(path.as_deref(), playtest.as_deref()),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Sim(arguments)) => sim::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Sweep(arguments)) => sweep::run(&arguments),
        Some(Command::Builds(arguments)) => builds::run(&arguments),
        Some(Command::Matchups(arguments)) => matchups::run(&arguments),
        Some(Command::Report(arguments)) => report::run(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Rename(arguments)) => rename::run(&arguments),
        Some(Command::Import(arguments)) => import::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Completions { shell }) => emit_with(|output| {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gasworks", &mut script);
            output.write_all(&script)
        }),
    }
}

fn open_playtest(path: &Path) -> Result<PlaytestFile, Failure> {
    PlaytestFile::open(path).map_err(|error| Failure::Usage(error.to_string()))
}

fn open_editor(path: Option<&Path>, playtest: Option<&Path>) -> Outcome {
    if let Some(file) = path.filter(|path| is_playtest(path)) {
        let usage = format!("gasworks PROJECT --playtest {}", file.display());
        return Err(Failure::Usage(format!("a playtest is replayed on a project; write `{usage}`")));
    }
    let playtest = playtest.map(open_playtest).transpose()?;
    let document = path.map(gasworks_project::Document::open).transpose().map_err(|error| refuse(error).print())?;
    gasworks_ui::run(document, playtest)
        .map_err(|error| Failure::Usage(format!("the window could not be opened: {error}")))
}

/// Why a path did not open.
enum Refusal {
    Usage(String),
    Unreadable(Box<Report>),
}

impl Refusal {
    fn print(self) -> Failure {
        match self {
            Self::Usage(message) => Failure::Usage(message),
            Self::Unreadable(report) => {
                report.print();
                Failure::Reported
            }
        }
    }
}

fn refuse(error: OpenError) -> Refusal {
    match error {
        OpenError::NoProject { .. } => Refusal::Usage(error.to_string()),
        OpenError::Unreadable { path, error } => {
            let source = Source::of_error(path.clone(), &error);
            let problem =
                Problem::File(Unreadable { file: path, code: DiagnosticCode::UnreadableFile, error, text: None });
            Refusal::Unreadable(Report::of(&problem, Some(source)).into())
        }
    }
}

fn open(path: &Path) -> Result<Disk, Refusal> {
    Disk::open(path).map_err(refuse)
}

/// Also reports the files that did not load.
fn open_and_report(path: &Path) -> Result<Disk, Failure> {
    let disk = open(path).map_err(Refusal::print)?;
    Report::all(&disk, disk.saved.unreadable.iter().cloned().map(Problem::File)).iter().for_each(Report::print);
    Ok(disk)
}

/// Writes results to standard output, whose reader may have stopped listening.
fn emit_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut output = io::BufWriter::new(io::stdout().lock());
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

fn emit(text: &str) -> Outcome {
    emit_with(|output| output.write_all(text.as_bytes()))
}

fn emit_json(value: &impl serde::Serialize) -> Outcome {
    emit_with(|output| {
        serde_json::to_writer_pretty(&mut *output, value)?;
        writeln!(output)
    })
}

fn emit_csv(table: Result<String, impl std::error::Error>) -> Outcome {
    emit(&table.map_err(|error| Failure::Usage(error.to_string()))?)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn succeed_if(is_fine: bool) -> Outcome {
    if is_fine { Ok(()) } else { Err(Failure::Reported) }
}
