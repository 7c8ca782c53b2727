use gasworks_analysis::report::counted;
use gasworks_exchange::import::{Arrival, Progress, Scan, import};
use gasworks_exchange::printable;
use gasworks_project::Overwrite;

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project folder or bundle to import into
    path: PathBuf,
    /// Unreal assets, tag .ini files, and CSV or JSON sheets, or folders that hold them
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    sources: Vec<PathBuf>,
    /// Replace assets that were edited in the project
    #[arg(long)]
    overwrite: bool,
    /// Print the report, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(Arguments { path, sources, overwrite, dry_run }: &Arguments) -> Outcome {
    let mut disk = open_and_report(path)?;
    if let Some(missing) = sources.iter().find(|source| !source.exists()) {
        return Err(Failure::Usage(format!("there is no file or folder {}; nothing was imported", missing.display())));
    }
    let imported = import(&disk.saved, &Scan::of(sources, &Progress::default()), &|_| *overwrite);
    let errors = if *dry_run { Vec::new() } else { disk.save(&imported.project, Overwrite::Never) };
    if !errors.is_empty() {
        for error in errors {
            Report::error(printable(&error.to_string())).print();
        }
        return Err(Failure::Usage("nothing was imported".into()));
    }
    emit(&imported.text())?;
    let kept = imported.arrivals().filter(|(_, arrival)| matches!(arrival, Arrival::Kept { .. })).count();
    if kept > 0 {
        emit(&format!(
            "--overwrite replaces the {} that the project has its own version of\n",
            counted(kept, "asset")
        ))?;
    }
    let failures = imported.files.iter().filter_map(|file| Some(format!("{}: {}", file.file, file.failure.as_ref()?)));
    for message in failures {
        Report::error(printable(&message)).print();
    }
    if *dry_run {
        emit("nothing was written\n")?;
    }
    succeed_if(imported.failures() == 0)
}
