use super::*;
use crate::exchange::{BundleFormat, export};
use crate::report::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    /// What to write [default: json for a FILE that ends in .json, else ron]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<BundleFormat>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the scenarios, so that the bundle can be tested
    #[arg(long)]
    with_scenarios: bool,
}

pub fn run(Arguments { path, format, output, with_scenarios }: &Arguments) -> Outcome {
    let format = choose_format(*format, output.as_deref())?;
    let disk = open(path).map_err(Refusal::print)?;
    if let Some(output) = output.as_ref().filter(|output| disk.owns(output)) {
        return Err(Failure::Usage(format!("{} is part of the project; export to another file", output.display())));
    }
    match (export(&disk.saved, format, *with_scenarios), output) {
        (Ok(text), Some(output)) => write_file(output, &text),
        (Ok(text), None) => emit(&text),
        (Err(errors), _) => {
            let message = format!("nothing was exported, because the project has {}", counted(errors.len(), "error"));
            Report::all(&disk, errors).iter().chain([&Report::error(message)]).for_each(Report::print);
            Err(Failure::Reported)
        }
    }
}

/// A bundle is read as its file's name says, so the two have to agree.
fn choose_format(asked: Option<BundleFormat>, output: Option<&Path>) -> Result<BundleFormat, Failure> {
    let mut known = [(BundleFormat::Ron, "ron"), (BundleFormat::Json, "json")].into_iter();
    match (asked, known.find(|(_, extension)| output.is_some_and(|file| has_extension(file, extension)))) {
        (Some(asked), Some((named, extension))) if asked != named => Err(Failure::Usage(format!(
            "a file that ends in .{extension} would be read in the wrong format; end it in {}",
            asked.suffix()
        ))),
        (_, named) => Ok(asked.or(named.map(|(format, _)| format)).unwrap_or_default()),
    }
}
