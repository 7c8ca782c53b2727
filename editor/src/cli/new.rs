use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gasworks_project::{Example, Project, StartWith};

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make it in
    dir: PathBuf,
    /// Leave out the starter's assets
    #[arg(long)]
    empty: bool,
    /// Copy an example game instead of the starter
    #[arg(long, value_name = "GAME", value_parser = examples(), ignore_case = true, conflicts_with = "empty")]
    example: Option<Example>,
}

fn examples() -> impl TypedValueParser<Value = Example> {
    let values = Example::ALL.map(|example| PossibleValue::new(example.word()).help(example.summary()));
    PossibleValuesParser::new(values).try_map(|word| word.parse::<Example>())
}

pub fn run(Arguments { dir, empty, example }: &Arguments) -> Outcome {
    if dir.is_file() {
        return Err(Failure::Usage(format!("cannot make the project: {} is a file, not a folder", dir.display())));
    }
    let start = match example {
        Some(example) => StartWith::Example(*example),
        None if *empty => StartWith::Nothing,
        None => StartWith::Starter,
    };
    let project = Project::new_in(dir, start);
    Disk::create(dir, &project).map_err(|error| Failure::Usage(format!("cannot make the project: {error}")))?;
    emit(&format!(
        "Made a project with {} in {}\n",
        gasworks_analysis::report::counted(project.ids().count(), "asset"),
        dir.display()
    ))
}
