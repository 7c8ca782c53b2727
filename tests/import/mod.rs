//! Importing Unreal's files and spreadsheets, and exporting back.

pub mod abilities;
mod actors;
mod again;
mod bad_input;
pub mod code;
mod curves;
mod effects;
mod graphs;
mod layouts;
mod modifiers;
mod parts;
pub mod previews;
mod public_projects;
mod readings;
mod samples;
mod sheets;
pub mod uasset;
pub mod whole_project;
pub mod workbooks;
mod written_workbooks;

use std::path::Path;

use gasworks_core::authoring::*;
use gasworks_exchange::import::{Imported, Progress, Scan, import};
use gasworks_project::edit::origin;
use gasworks_project::{Project, export_blockers};

use crate::cli::Sandbox;

type Files<'a> = &'a [(&'a str, Vec<u8>)];

fn import_path(project: &Project, path: &Path, overwrites: bool) -> Imported {
    import(project, &Scan::of(&[path.to_owned()], &Progress::default()), &|_| overwrites)
}

/// From a folder called `in`. The result is always free of errors.
#[track_caller]
fn import_into(project: &Project, files: Files, overwrites: bool) -> Imported {
    let sandbox =
        files.iter().fold(Sandbox::new(), |sandbox, (name, bytes)| sandbox.with(&format!("in/{name}"), bytes));
    let imported = import_path(project, &sandbox.path("in"), overwrites);
    let errors: Vec<_> = export_blockers(&imported.project).iter().map(|error| error.message().to_owned()).collect();
    assert!(errors.is_empty(), "{errors:?}\n{}", imported.text());
    imported
}

#[track_caller]
fn imported(files: Files) -> Imported {
    import_into(&Project::default(), files, false)
}

#[track_caller]
fn asset<T: AssetType>(project: &Project, name: &str) -> T {
    let held = project.item(&AssetId::new(T::KIND, name)).unwrap_or_else(|| panic!("there is no {name}"));
    T::of(&origin::unmarked(held.asset)).unwrap().clone()
}

#[track_caller]
fn assert_is<T: AssetType>(project: &Project, name: &str, ron: &str) {
    assert_eq!(asset::<T>(project, name).into().to_ron(), Asset::from_ron(T::KIND, ron).unwrap().to_ron());
}

fn placeholders(project: &Project) -> Vec<String> {
    let problems = gasworks_project::problems(project);
    let warnings = problems.iter().filter(|problem| problem.code() == DiagnosticCode::Placeholder);
    warnings.filter_map(|warning| Some(warning.diagnostic()?.asset.name.to_string())).collect()
}
