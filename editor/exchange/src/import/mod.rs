//! Brings Unreal's assets and spreadsheets into a project. [`Scan`] reads the files, and [`import`] returns the
//! project that they make, with a report.

mod actors;
mod asset_tables;
mod attribute_sets;
mod classes;
mod effects;
mod finding;
mod links;
mod placing;
mod report;
mod scan;
mod sheet;
mod sheet_files;
mod sheets;
mod unreal_files;

use std::collections::HashSet;

use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::{origin, to_do};

use super::Notes;
use super::unreal::classes::Classes;
use super::unreal::linker::{Linker, legal_folder, legal_name};
use super::unreal::row_name;
use super::unreal::uasset::Uasset;
pub use links::{LinkStates, LinkedSheets};
use placing::{Incoming, Scope};
pub use report::{Arrival, FileReport, Imported, PassedOver};
use scan::Scanned;
pub use scan::{Progress, Scan, ScannedSheet};
pub use sheet::{CellRole, Choice, Holds, Outline, Sheet};
use unreal_files::UnrealFile;

/// `overwrites` says which assets may lose what was changed here.
pub fn import(project: &Project, scan: &Scan, overwrites: &dyn Fn(&AssetId) -> bool) -> Imported {
    let classes = classes::of(scan, &Linker::new(project.clone(), &Classes::default()));
    let mut importer = Importer::new(project, scan, &classes, overwrites);
    // Each step may look up what those before it have brought.
    let named = importer.name_classes();
    importer.attribute_sets();
    importer.native_tags();
    importer.tables();
    importer.effects(&named);
    importer.abilities(&named);
    importer.cues_and_actors();
    importer.native_abilities();
    importer.make_missing();
    importer.take_defaults_of_tables();
    let passed_over = importer.pass_over(scan.passed_over);

    let Importer { linker, mut reports, .. } = importer;
    let mut result = linker.project;
    // The rules are about effects, so Unreal's come with the first of those.
    let has_effects = |project: &Project| project.bundle.names(Kind::Effect).next().is_some();
    let sets_rules = !has_effects(project) && has_effects(&result) && result.bundle.rules != Rules::Unreal;
    if sets_rules {
        result.bundle.rules = Rules::Unreal;
    }
    reports.retain(|report| report.failure.is_some() || !report.arrivals.is_empty() || !report.notes.is_empty());
    let has_unreal_files = classes::unreal_files(&scan.files).next().is_some();
    let to_do = if has_unreal_files { to_do::list(&result) } else { Vec::new() };
    Imported { changes: result != *project, to_do, project: result, files: reports, passed_over, sets_rules }
}

struct Importer<'a> {
    linker: Linker<'a>,
    files: &'a [Scanned],
    /// One for each of the files.
    reports: Vec<FileReport>,
    overwrites: &'a dyn Fn(&AssetId) -> bool,
    /// The folded origins of what is being imported.
    origins: HashSet<String>,
    /// Attributes' defaults from `AttributeMetaData`: what each was last time, and what it is now.
    defaults: Vec<(AttributeName, f64, f64)>,
}

impl<'a> Importer<'a> {
    fn new(
        project: &Project,
        scan: &'a Scan,
        classes: &'a Classes<'a>,
        overwrites: &'a dyn Fn(&AssetId) -> bool,
    ) -> Self {
        let report = |file: &Scanned| FileReport {
            file: file.shown.clone(),
            is_sheet: file.sheet_name.is_some(),
            arrivals: Vec::new(),
            notes: file.notes.clone(),
            failure: file.contents.as_ref().err().cloned(),
        };
        Self {
            linker: Linker::new(project.clone(), classes),
            files: &scan.files,
            reports: scan.files.iter().map(report).collect(),
            overwrites,
            origins: scan.files.iter().map(|file| fold(&file.origin)).collect(),
            defaults: Vec::new(),
        }
    }

    /// Hands what the linker has noted to the report of a file.
    fn credit(&mut self, file: usize) {
        self.reports[file].notes.take_from(&mut self.linker.notes);
    }

    /// An asset of the same name is the same asset, unless both came from Unreal or are in this import.
    fn claim(&mut self, file: usize, kind: Kind, name: &str, origin: &str) -> AssetId {
        let wanted = AssetId::new(kind, legal_name(name));
        if wanted.name.as_str() != name {
            self.linker.notes.renamed(format!("`{name}` cannot name a file, and is `{}` here", wanted.name));
        }
        let (origins, folder) = (&mut self.origins, self.files[file].folder_name());
        origins.insert(fold(origin));
        let id = self.linker.claim(wanted, origin, Some(folder).filter(|folder| !folder.is_empty()), |linker, id| {
            origin.starts_with('/') && linker.is_from_unreal(id)
                || linker.origin_of(id).is_some_and(|held| origins.contains(&fold(held)))
        });
        self.credit(file);
        id
    }

    fn tables(&mut self) {
        let mut tables = Vec::new();
        for (index, file) in classes::unreal_files(self.files) {
            let UnrealFile::Asset(Uasset::Curves(path, source)) = file else { continue };
            let ((id, origin), mut table) = (self.name_object(index, Kind::CurveTable, path), source.clone());
            if let Some(own) = self.linker.project.bundle.get(&id.name) {
                row_name::restore(&mut table, own);
            }
            self.place(index, &id, Incoming { asset: table.into(), origin: &origin, scope: Scope::Whole });
            tables.push((fold(path.name()), id, source));
        }
        self.sheets(&tables.iter().map(|(name, id, table)| (name.clone(), (id, *table))).collect());
    }

    fn is_placeholder(&self, id: &AssetId) -> bool {
        self.linker.project.bundle.assets.get(id).is_some_and(origin::is_placeholder)
    }

    /// Returns what the asset was before, if it has been added or changed.
    fn bring(&mut self, file: usize, name: &str, origin: &str, asset: Asset) -> Option<Option<Asset>> {
        let id = self.claim(file, asset.kind(), name, origin);
        let before = self.linker.project.bundle.assets.get(&id).cloned();
        let arrival = self.place(file, &id, Incoming { asset, origin, scope: Scope::Sheet })?;
        arrival.is_taken_in().then_some(before)
    }

    /// Whether the project's own file for the asset did not load, which fails the one that would replace it.
    fn is_broken(&mut self, file: usize, id: &AssetId) -> bool {
        let is_broken = !self.linker.project.contains(id) && self.linker.project.unreadable_file(id).is_some();
        if is_broken {
            self.reports[file].failure =
                Some(format!("the project's own file for the {id} did not load; mend it first"));
        }
        is_broken
    }

    fn place(&mut self, index: usize, id: &AssetId, incoming: Incoming) -> Option<Arrival> {
        let is_whole = incoming.scope != Scope::Sheet && id.kind != Kind::Tags;
        let tasks = [self.files[index].notes.tasks(), self.linker.notes.tasks()].concat();
        self.credit(index);
        if self.is_broken(index, id) {
            return None;
        }
        let folder = legal_folder(self.files[index].folders.iter().map(String::as_str));
        let project = &mut self.linker.project;
        let arrival = placing::place(project, id, folder, incoming, (self.overwrites)(id));
        if let Some(asset) = project.bundle.assets.get(id).filter(|_| is_whole && !arrival.is_kept()) {
            // What has been ticked off stays so, until the source changes.
            let open = to_do::tasks(asset);
            let tasks: Vec<String> =
                tasks.into_iter().filter(|task| arrival.is_taken_in() || open.contains(&&**task)).collect();
            if tasks != open {
                project.set(id, to_do::with_tasks(asset.clone(), &tasks));
            }
        }
        self.reports[index].arrivals.push((id.clone(), arrival));
        Some(arrival)
    }

    fn make_missing(&mut self) {
        for index in 0..self.files.len() {
            let assets = &self.linker.project.bundle.assets;
            let used = self.reports[index].arrivals.iter().filter(|(id, _)| id.kind != Kind::Tags);
            let references: Vec<_> = used.filter_map(|(id, _)| assets.get(id)).flat_map(Walk::references).collect();
            self.linker.make_missing(references);
            self.credit(index);
        }
    }

    /// Counts the files that gave nothing, and fails those that could not be read and were missed.
    fn pass_over(&mut self, files: usize) -> PassedOver {
        let mut passed_over = PassedOver { files, ..PassedOver::default() };
        for (index, contents) in classes::unreal_files(self.files) {
            let (file, report) = (&self.files[index], &mut self.reports[index]);
            match contents {
                _ if !report.arrivals.is_empty() || report.failure.is_some() => {}
                UnrealFile::Folder => _ = passed_over.folders.insert(file.stem.clone()),
                UnrealFile::OtherSheet => passed_over.sheets += 1,
                UnrealFile::Unread(why) if self.linker.is_wanted(&file.stem) => report.failure = Some(why.clone()),
                UnrealFile::Asset(Uasset::Montage(..)) if self.linker.is_wanted(&file.stem) => {}
                UnrealFile::Source(_) | UnrealFile::CoreRedirects(_) if !file.is_named || !report.notes.is_empty() => {}
                _ => {
                    report.notes = Notes::default();
                    if file.is_named {
                        report.notes.left_out("this file, which holds nothing that Gasworks imports by itself");
                    } else {
                        passed_over.files += 1;
                    }
                }
            }
        }
        passed_over
    }
}
