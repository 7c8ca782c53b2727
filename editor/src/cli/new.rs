use super::*;
use crate::project::{Project, starter};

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
    let mut project = if *empty { Project::default() } else { starter() };
    let folder = dir.canonicalize().or_else(|_| std::path::absolute(dir)).unwrap_or_default();
    project.bundle.name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Disk::create(dir, &project).map_err(|error| Failure::Usage(format!("cannot make the project: {error}")))?;
    emit(&format!(
        "Made a project with {} in {}\n",
        crate::report::counted(project.ids().count(), "asset"),
        dir.display()
    ))
}
