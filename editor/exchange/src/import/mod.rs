//! Brings Unreal's assets and spreadsheets into a project. [`Scan`] reads the files, and [`import`] returns the
//! project that they make, with a report.

mod actors;
mod effects;
mod placing;
mod report;
mod scan;
mod sheet;

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::origin::{self, Origin};

use super::curve_sheet::Curves;
use super::unreal::linker::{Linker, legal_folder, legal_name};
use super::unreal::{curve_csv, row_name};
use actors::ActorIndex;
use placing::{Incoming, Scope};
pub use report::{Arrival, FileReport, Imported};
use scan::{Contents, Scanned};
pub use scan::{Progress, Scan};
use sheet::{ActorRows, Base};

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
        if matches!(file.contents, Ok(Contents::Blueprint(_))) && !ids.contains_key(&index) {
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
                Ok(Contents::Blueprint(blueprint)) if effects.contains(&index) => (Kind::Effect, &blueprint.path),
                Ok(Contents::CurveTable(path, _)) => (Kind::CurveTable, path),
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
            if let (Ok(Contents::CurveTable(path, table)), Some((id, origin))) = (&file.contents, ids.get(&index)) {
                tables.insert(fold(path.name()), (id, table));
                let mut table = table.clone();
                if let Some(own) = self.linker.project.bundle.get(&id.name) {
                    row_name::restore(&mut table, own);
                }
                self.place(index, id, Incoming { asset: table.into(), origin, scope: Scope::Whole });
            }
        }
        let (known_actors, mut actor_sheets) = (ActorIndex::of(&self.linker.project), Vec::new());
        for (index, file) in self.files.iter().enumerate() {
            match &file.contents {
                Ok(Contents::Tags(tags)) => _ = self.bring(index, &file.stem, &file.origin, tags.clone().into()),
                Ok(Contents::Actors(rows)) => actor_sheets.push((index, rows)),
                Ok(Contents::ConstantsOrActors(_, rows)) if self.are_actors(file, rows, &known_actors) => {
                    actor_sheets.push((index, rows))
                }
                Ok(Contents::Curves(curves) | Contents::ConstantsOrActors(curves, _)) => {
                    self.curve_sheet(index, curves, tables.get(&fold(&file.stem)).copied())
                }
                Ok(Contents::MetaData(bases)) => self.meta_data(index, bases),
                _ => {}
            }
        }
        self.actors(&actor_sheets, known_actors);
    }

    /// Whether a sheet's one column is an attribute, going by the project and by the other sheets.
    fn are_actors(&self, file: &Scanned, rows: &ActorRows, known_actors: &ActorIndex) -> bool {
        let project = &self.linker.project;
        if self.linker.known(Kind::CurveTable, &file.origin).is_some() {
            return false;
        }
        let mut named = HashSet::new();
        for other in self.files {
            if let Ok(Contents::Actors(rows)) = &other.contents {
                named.extend(rows.iter().map(|(name, _)| fold(name)));
            }
        }
        let is_attribute = |base: &Base| {
            project.bundle.attributes().any(|(name, held)| !held.meta && name.key() == fold(&base.attribute))
        };
        rows.iter().any(|(name, _)| named.contains(&fold(name)) || known_actors.knows(project, name))
            || rows.first().is_some_and(|(_, bases)| bases.iter().any(is_attribute))
    }

    /// `uasset` is the table of the sheet's name in this import.
    fn curve_sheet(&mut self, index: usize, curves: &Curves, uasset: Option<(&AssetId, &CurveTable)>) {
        let file = &self.files[index];
        let named_for_unreal = |curves: &Curves| -> Curves {
            curves.iter().map(|(name, keys)| (row_name::in_unreal(name.as_str()), keys.clone())).collect()
        };
        // Unreal projects keep the sheet that a table was made from.
        if let Some((id, _)) = uasset.filter(|(_, table)| named_for_unreal(&table.curves) == named_for_unreal(curves)) {
            return self.reports[index].notes.left_out(format!("this sheet, since the {id} has the same curves"));
        }
        let id = self.claim(index, Kind::CurveTable, &file.stem, &file.origin);
        let mut table = CurveTable { curves: curves.clone(), ..CurveTable::default() };
        if let Some(own) = self.linker.project.bundle.get::<CurveTable>(&id.name) {
            row_name::respell(&mut table.curves, own);
            // An export has more keys than its table, which would change the shape of a cubic one.
            if curve_csv::filled(&[(&id.name, own)]) == table.curves && !self.is_placeholder(&id) {
                return self.reports[index].arrivals.push((id, Arrival::Unchanged));
            }
        }
        self.place(index, &id, Incoming { asset: table.into(), origin: &file.origin, scope: Scope::Sheet });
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

    fn actor(&mut self, bases: &[Base]) -> Actor {
        let mut actor = Actor::default();
        for base in bases {
            actor.attributes.set(self.attribute(base), base.value.into());
        }
        actor
    }

    fn meta_data(&mut self, index: usize, bases: &[Base]) {
        let (file, actor) = (&self.files[index], self.actor(bases));
        let Some(before) = self.bring(index, &file.stem, &file.origin, actor.clone().into()) else { return };
        for (name, base) in actor.attributes.iter() {
            let old = before.as_ref().and_then(Actor::of).and_then(|old| old.attributes.find(name)?.constant());
            self.defaults.push((name.clone(), old.unwrap_or(0.0), base.constant().unwrap_or(0.0)));
        }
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
