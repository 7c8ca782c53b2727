//! Runs exports: one that is asked for, or those that a project lists.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gasworks_core::authoring::{Bundle, Export};

use super::unreal::{curve_table, tag_ini};
use super::{bevy_tags, bundle, rust};
use crate::project::exports::{self, ExportFlaw};
use crate::project::{Disk, ExportFormat, Problem, Project, export_blockers, write_atomically};

/// A project that has been found free of errors.
pub struct Exporter<'p>(&'p Project);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Anew,
    AlreadyThere,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{}", .0.message)]
    Entry(ExportFlaw),
    #[error("{} is part of the project; export to another file", .0.display())]
    OwnFile(PathBuf),
    #[error("cannot write {}: {error}", file.display())]
    Failed { file: PathBuf, error: io::Error },
}

impl<'p> Exporter<'p> {
    /// A project with errors is refused, with those errors.
    pub fn of(project: &'p Project) -> Result<Self, Vec<Problem>> {
        let errors = export_blockers(project);
        if errors.is_empty() { Ok(Self(project)) } else { Err(errors) }
    }

    /// `file` is where it will go, whose name may pick a curve table.
    pub fn text(&self, format: ExportFormat, with_scenarios: bool, file: Option<&Path>) -> String {
        let bundle = bundle::for_a_game(&self.0.bundle, with_scenarios && format.is_bundle());
        match format {
            ExportFormat::Ron => bundle.to_ron(),
            ExportFormat::Json => bundle.to_json(),
            ExportFormat::Schema => Bundle::json_schema(),
            ExportFormat::Rust => rust::constants(&bundle),
            ExportFormat::BevyTags => bevy_tags::table(&bundle),
            ExportFormat::UnrealTags => tag_ini::write(&bundle),
            ExportFormat::UnrealCurves => {
                curve_table::csv(&bundle, file).expect("rows of one length are written to memory")
            }
        }
    }

    /// Runs the project's own exports. One that fails does not stop the others.
    pub fn run_listed(
        &self,
        disk: &Disk,
        is_wanted: impl Fn(&Export) -> bool,
    ) -> Vec<(&'p Export, Result<Written, ExportError>)> {
        let run = |entry: &Export, format: Result<ExportFormat, ExportFlaw>| {
            let file = disk.path.join(exports::file_of(entry));
            let text = self.text(format.map_err(ExportError::Entry)?, false, Some(&file));
            write_export(Some(disk), &file, &text)
        };
        let entries = self.0.exports.iter().zip(exports::check(&self.0.exports));
        entries.filter(|(entry, _)| is_wanted(entry)).map(|(entry, format)| (entry, run(entry, format))).collect()
    }
}

/// A file that already has the text is left alone, so that a game is not rebuilt or reloaded for nothing.
pub fn write_export(disk: Option<&Disk>, file: &Path, text: &str) -> Result<Written, ExportError> {
    if disk.is_some_and(|disk| disk.owns(file)) {
        return Err(ExportError::OwnFile(file.to_owned()));
    }
    let is_as_long = fs::metadata(file).is_ok_and(|old| old.is_file() && old.len() == text.len() as u64);
    if is_as_long && fs::read(file).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(Written::AlreadyThere);
    }
    write_atomically(file, text).map_err(|error| ExportError::Failed { file: file.to_owned(), error })?;
    Ok(Written::Anew)
}
