use gasworks_project::Project;

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make it in
    dir: PathBuf,
    /// Leave out the starter's assets
    #[arg(long)]
    empty: bool,
}

pub fn run(Arguments { dir, empty }: &Arguments) -> Outcome {
    if dir.is_file() {
        return Err(Failure::Usage(format!("cannot make the project: {} is a file, not a folder", dir.display())));
    }
    let project = Project::new_in(dir, *empty);
    Disk::create(dir, &project).map_err(|error| Failure::Usage(format!("cannot make the project: {error}")))?;
    emit(&format!(
        "Made a project with {} in {}\n",
        gasworks_analysis::report::counted(project.ids().count(), "asset"),
        dir.display()
    ))
}
