use std::io::IsTerminal;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gasworks_analysis::report::counted;
use gasworks_exchange::{ExportError, Exporter, Written, printable};
use gasworks_project::{ExportFormat, PROJECT_FILE};
use strum::VariantArray;

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    /// What to write [default: what the name of FILE says, else ron]
    #[arg(long, value_parser = format_parser(), ignore_case = true)]
    format: Option<ExportFormat>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Keep the scenarios, so that the bundle can be tested
    #[arg(long)]
    with_scenarios: bool,
    /// Run every export that the project lists
    #[arg(long, conflicts_with_all = ["format", "output", "force", "with_scenarios"])]
    all: bool,
}

fn format_parser() -> impl TypedValueParser<Value = ExportFormat> {
    let names = ExportFormat::VARIANTS
        .iter()
        .map(|format| PossibleValue::new(format.about().name).help(format.about().purpose));
    PossibleValuesParser::new(names).try_map(|name| ExportFormat::called(&name).ok_or("no such format"))
}

pub fn run(Arguments { path, format, output, force, with_scenarios, all }: &Arguments) -> Outcome {
    let format = choose_format(*format, output.as_deref())?;
    if *with_scenarios && !format.is_bundle() {
        return Err(Failure::Usage(format!("only a bundle can hold scenarios, and `{}` is none", format.about().name)));
    }
    let disk = open(path).map_err(Refusal::print)?;
    let exporter = Exporter::of(&disk.saved).map_err(|errors| {
        let message = format!("nothing was exported, because the project has {}", counted(errors.len(), "error"));
        Report::all(&disk, errors).iter().chain([&Report::error(message)]).for_each(Report::print);
        Failure::Reported
    })?;
    if *all {
        return run_listed(&exporter, &disk);
    }
    let refusal = |error| match error {
        ExportError::Output(error) => error.into(),
        error => {
            Report::error(printable(&error.to_string())).print();
            Failure::Reported
        }
    };
    let Some(file) = output else {
        exporter.check(format, None).map_err(refusal)?;
        if !format.is_text() && std::io::stdout().is_terminal() {
            return Err(Failure::Usage("a workbook is not text; name its file with -o".into()));
        }
        let bytes = exporter.bytes(format, *with_scenarios, None).map_err(refusal)?;
        return emit_with(|output| output.write_all(&bytes));
    };
    exporter.write(format, *with_scenarios, &force.destination(file, &disk)).map(drop).map_err(refusal)
}

fn run_listed(exporter: &Exporter, disk: &Disk) -> Outcome {
    let results = exporter.run_listed(disk, |_| true);
    if results.is_empty() {
        return Err(Failure::Usage(format!("the project lists no exports; they go under `exports` in {PROJECT_FILE}")));
    }
    let (total, mut failed, mut is_unwritable) = (results.len(), 0, false);
    for (entry, result) in results {
        failed += usize::from(result.is_err());
        match result {
            Ok(Written::Anew) => emit(&format!("wrote {}\n", printable(&entry.path)))?,
            Ok(Written::AlreadyThere) => emit(&format!("unchanged {}\n", printable(&entry.path)))?,
            Err(ExportError::Entry(flaw)) => Report::all(disk, [Problem::Export(flaw)]).iter().for_each(Report::print),
            Err(error) => {
                is_unwritable = true;
                let is_in_the_way = matches!(error, ExportError::Output(OutputError::InTheWay { .. }));
                let help = is_in_the_way.then(|| "move it away, or export to it once with -o and --force".into());
                Report { help, ..Report::error(printable(&error.to_string())) }.print();
            }
        }
    }
    let summary = format!("{failed} of {} failed", counted(total, "export"));
    if is_unwritable {
        return Err(Failure::Usage(summary));
    } else if failed > 0 {
        Report::error(summary).print();
    }
    succeed_if(failed == 0)
}

/// A file is read as its name says, so the two have to agree.
fn choose_format(asked: Option<ExportFormat>, output: Option<&Path>) -> Result<ExportFormat, Failure> {
    match (asked, output.and_then(ExportFormat::of_file)) {
        (Some(asked), Some(named)) if asked.extension() != named.extension() => Err(Failure::Usage(format!(
            "a file that ends in .{} would be read in the wrong format; end it in {}",
            named.extension(),
            asked.about().suffix
        ))),
        (Some(asked), Some(named)) if asked != named && output.is_some_and(|file| named.is_named_by(file)) => {
            let (named, suffix) = (named.about(), asked.about().suffix);
            Err(Failure::Usage(format!(
                "a file that ends in {} is for `{}`; end it in {suffix}",
                named.suffix, named.name
            )))
        }
        (_, named) => Ok(asked.or(named).unwrap_or_default()),
    }
}
