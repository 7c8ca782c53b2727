use gasworks_analysis::report::counted;
use gasworks_exchange::import::{Progress, Scan, import};
use gasworks_exchange::printable;
use gasworks_project::Overwrite;
use gasworks_project::edit::sheet_links;

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project folder or bundle to import into
    path: PathBuf,
    /// Unreal assets, tag .ini files, workbooks, and CSV or JSON sheets, or folders that hold them
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    sources: Vec<PathBuf>,
    /// Replace assets that were edited in the project
    #[arg(long)]
    overwrite: bool,
    /// Keep the sheets linked, so that the editor takes in each save of them
    #[arg(long)]
    link: bool,
    /// Print the report, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(Arguments { path, sources, overwrite, link, dry_run }: &Arguments) -> Outcome {
    let mut disk = open_and_report(path)?;
    if let Some(missing) = sources.iter().find(|source| !source.exists()) {
        return Err(Failure::Usage(format!("there is no file or folder {}; nothing was imported", missing.display())));
    }
    let mut scan = Scan::of(sources, &Progress::default());
    scan.recall(&disk.saved, Some(&sheet_links::folder_of(&disk)));
    if *link {
        let sheets = Vec::from_iter(scan.sheets().map(|sheet| sheet.index));
        for index in sheets {
            scan.set_linked(index, true);
        }
    }
    let imported = import(&disk.saved, &scan, &|_| *overwrite);
    let errors = if *dry_run { Vec::new() } else { disk.save(&imported.project, Overwrite::Never) };
    if !errors.is_empty() {
        for error in errors {
            Report::error(printable(&error.to_string())).print();
        }
        return Err(Failure::Usage("nothing was imported".into()));
    }
    emit(&imported.text_within(path))?;
    let has_arrived = |shown: &str| imported.files.iter().any(|file| file.file == shown && !file.arrivals.is_empty());
    match scan.sheets().filter(|found| found.sheet.is_linked() && has_arrived(found.shown)).count() {
        0 if *link => emit("there is no sheet to link\n")?,
        0 => {}
        count => emit(&format!("{} linked: the editor takes in each save\n", counted(count, "sheet")))?,
    }
    let kept = imported.arrivals().filter(|(_, arrival)| arrival.is_kept()).count();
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
