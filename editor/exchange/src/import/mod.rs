//! Brings Unreal's assets and spreadsheets into a project. [`Scan`] reads the files, and [`import`] returns the
//! project that they make, with a report.

mod actors;
mod asset_tables;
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

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::origin::{self, Origin};

use super::unreal::linker::{Linker, legal_folder, legal_name};
use super::unreal::row_name;
pub use links::{LinkStates, LinkedSheets};
use placing::{Incoming, Scope};
pub use report::{Arrival, FileReport, Imported};
use scan::{Contents, Scanned};
pub use scan::{Progress, Scan, ScannedSheet};
pub use sheet::{CellRole, Choice, Holds, Outline, Sheet};
use unreal_files::UnrealFile;

/// `overwrites` says which assets may lose what was changed here.
pub fn import(project: &Project, scan: &Scan, overwrites: &dyn Fn(&AssetId) -> bool) -> Imported {
    let mut importer = Importer::new(project, scan, overwrites);
    // Effects look curves up, and each other.
    let ids = importer.name_uassets();
    importer.tables_and_tags(&ids);
    importer.effects(&ids);
    importer.make_missing();

    let Importer { linker, mut reports, .. } = importer;
    let mut result = linker.project;
    // The rules are about effects, so Unreal's come with the first of those.
    let has_effects = |project: &Project| project.bundle.names(Kind::Effect).next().is_some();
    let sets_rules = !has_effects(project) && has_effects(&result) && result.bundle.rules != Rules::Unreal;
    if sets_rules {
        result.bundle.rules = Rules::Unreal;
    }
    let mut passed_over = scan.passed_over;
    for (index, (report, file)) in reports.iter_mut().zip(&scan.files).enumerate() {
        if matches!(file.contents, Ok(Contents::Unreal(UnrealFile::Blueprint(_)))) && !ids.contains_key(&index) {
            report.notes = Default::default();
            if file.is_named {
                report.notes.left_out("this Blueprint, which is no GameplayEffect")
            } else {
                passed_over += 1
            }
        }
    }
    reports.retain(|report| report.failure.is_some() || !report.arrivals.is_empty() || !report.notes.is_empty());
    Imported { changes: result != *project, project: result, files: reports, passed_over, sets_rules }
}

struct Importer<'a> {
    linker: Linker,
    files: &'a [Scanned],
    /// One for each of the files.
    reports: Vec<FileReport>,
    overwrites: &'a dyn Fn(&AssetId) -> bool,
    /// The folded origins of what is being imported.
    origins: HashSet<String>,
    /// Attributes' defaults from `AttributeMetaData`: what each was last time, and what it is now.
    defaults: Vec<(AttributeName, f64, f64)>,
}

/// The asset and the origin of each `.uasset` that is imported, by its place among the files.
type UassetIds = HashMap<usize, (AssetId, String)>;

impl<'a> Importer<'a> {
    fn new(project: &Project, scan: &'a Scan, overwrites: &'a dyn Fn(&AssetId) -> bool) -> Self {
        let report = |file: &Scanned| FileReport {
            file: file.shown.clone(),
            arrivals: Vec::new(),
            notes: file.notes.clone(),
            failure: file.contents.as_ref().err().cloned(),
        };
        Self {
            linker: Linker::new(project.clone()),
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

    fn name_uassets(&mut self) -> UassetIds {
        let (effects, mut seen, mut ids) =
            (effects::recognised(self.files, &self.linker), HashSet::new(), HashMap::new());
        for (index, file) in self.files.iter().enumerate() {
            let (kind, path) = match &file.contents {
                Ok(Contents::Unreal(UnrealFile::Blueprint(blueprint))) if effects.contains(&index) => {
                    (Kind::Effect, &blueprint.path)
                }
                Ok(Contents::Unreal(UnrealFile::Curves(path, _))) => (Kind::CurveTable, path),
                _ => continue,
            };
            // A file that was copied outside Unreal still has the path of the first.
            let is_first = seen.insert(fold(&path.0));
            let origin = if is_first { path.0.clone() } else { format!("{} in {}", path.0, file.in_folder()) };
            ids.insert(index, (self.claim(index, kind, path.name(), &origin), origin));
        }
        ids
    }

    fn tables_and_tags(&mut self, ids: &UassetIds) {
        let mut tables = HashMap::new();
        for (index, file) in self.files.iter().enumerate() {
            if let (Ok(Contents::Unreal(UnrealFile::Curves(path, table))), Some((id, origin))) =
                (&file.contents, ids.get(&index))
            {
                tables.insert(fold(path.name()), (id, table));
                let mut table = table.clone();
                if let Some(own) = self.linker.project.bundle.get(&id.name) {
                    row_name::restore(&mut table, own);
                }
                self.place(index, id, Incoming { asset: table.into(), origin, scope: Scope::Whole });
            }
        }
        self.sheets(&tables);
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

    fn place(&mut self, index: usize, id: &AssetId, incoming: Incoming) -> Option<Arrival> {
        self.credit(index);
        let folder = legal_folder(self.files[index].folders.iter().map(String::as_str));
        let placed = placing::place(&mut self.linker.project, id, folder, incoming, (self.overwrites)(id));
        let report = &mut self.reports[index];
        match placed {
            Some(arrival) => report.arrivals.push((id.clone(), arrival)),
            None => report.failure = Some(format!("the project's own file for the {id} did not load; mend it first")),
        }
        placed
    }

    fn make_missing(&mut self) {
        for index in 0..self.files.len() {
            let assets = &self.linker.project.bundle.assets;
            let used = self.reports[index].arrivals.iter().filter(|(id, _)| id.kind != Kind::Tags);
            let references: Vec<_> = used.filter_map(|(id, _)| assets.get(id)).flat_map(Walk::references).collect();
            self.linker.make_missing(references);
            self.credit(index);
        }
        // A default that was set here, or that belongs to a set of the project's own, stays.
        for (name, old, new) in std::mem::take(&mut self.defaults) {
            let holds = |asset: &Asset| AttributeSet::of(asset)?.attributes.position(&name);
            let assets = self.linker.project.bundle.assets.iter();
            let found = assets
                .filter(|(_, asset)| Origin::of(asset).is_some())
                .find_map(|(id, asset)| Some((id.name.clone(), holds(asset)?)));
            let Some((set, place)) = found else { continue };
            self.linker.project.update(set, |set: &mut AttributeSet| {
                let default = &mut set.attributes[place].1.default.0;
                *default = if *default == old { new } else { *default };
            });
        }
    }
}
