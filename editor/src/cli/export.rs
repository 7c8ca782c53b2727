use super::*;
use crate::exchange::{BundleFormat, export};
use crate::report::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: BundleFormat,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the scenarios, so that the bundle can be tested
    #[arg(long)]
    with_scenarios: bool,
}

pub fn run(Arguments { path, format, output, with_scenarios }: &Arguments) -> Outcome {
    let disk = open(path).map_err(Refusal::print)?;
    if let Some(output) = output.as_ref().filter(|output| disk.owns(output)) {
        return Err(Failure::Usage(format!("{} is part of the project; export to another file", output.display())));
    }
    match (export(&disk.saved, *format, *with_scenarios), output) {
        (Ok(text), Some(output)) => write_file(output, &text),
        (Ok(text), None) => emit(&text),
        (Err(errors), _) => {
            let message = format!("nothing was exported, because the project has {}", counted(errors.len(), "error"));
            Report::all(&disk, errors).iter().chain([&Report::error(message)]).for_each(Report::print);
            Err(Failure::Reported)
        }
    }
}
