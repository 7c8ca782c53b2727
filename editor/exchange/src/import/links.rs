//! Sheets that stay linked or have a chosen reading: what the project remembers of them, and following them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use gasworks_core::authoring::*;
use gasworks_project::edit::sheet_links::{Link, Mark};
use gasworks_project::{Project, resolved};

use super::scan::{Contents, Progress, Scan, Scanned};
use super::{Arrival, Importer, import};

impl Scan {
    /// Gives each sheet the reading and the link that the project has for it. An import replaces those by the scan's.
    /// `folder` is the project's, if it has one.
    pub fn recall(&mut self, project: &Project, folder: Option<&Path>) {
        let links: Vec<(Link, PathBuf)> =
            Link::all(project).into_iter().map(|link| (link.clone(), link.file(folder))).collect();
        let assets = project.bundle.assets.iter();
        let readings: HashMap<&str, &str> = assets.flat_map(|(_, asset)| Mark::Reading.all(asset)).collect();
        for file in &mut self.files {
            let Some(sheet) = &mut file.sheet else { continue };
            let path = resolved(&file.path);
            // Its folder may be called otherwise in this checkout, and a file that is gone may have moved here.
            let link = links.iter().find(|(link, target)| {
                *target == path && link.sheet() == file.sheet_name.as_deref()
                    || link.origin == file.origin && !target.exists()
            });
            if let Some((link, _)) = link {
                file.origin.clone_from(&link.origin);
            }
            file.way = Link::new(&file.origin, folder, &path).path;
            let reading = readings.get(file.origin.as_str()).and_then(|text| serde_json::from_str(text).ok());
            let recalled = (reading.unwrap_or_default(), link.is_some());
            if (&sheet.reading, sheet.is_linked) != (&recalled.0, recalled.1) {
                (sheet.reading, sheet.is_linked) = recalled;
                (file.contents, file.notes) = sheet.read();
            }
        }
    }
}

impl Importer<'_> {
    /// Writes each sheet's link and reading into its assets. `before` is the project as it was before the sheets.
    pub(super) fn mark_sheets(&mut self, before: &Project) {
        let sheets = || self.files.iter().enumerate().filter(|(_, file)| file.sheet.is_some());
        for (index, file) in sheets() {
            self.restore_marks(index, file, before);
        }
        let mut marked: HashMap<String, Vec<AssetId>> = HashMap::new();
        for (id, asset) in &self.linker.project.bundle.assets {
            for (origin, _) in Mark::Link.all(asset).chain(Mark::Reading.all(asset)) {
                marked.entry(origin.to_owned()).or_default().push(id.clone());
            }
        }
        for (index, file) in sheets() {
            self.mark_sheet(index, file, &marked.remove(&file.origin).unwrap_or_default());
        }
    }

    /// An asset that is replaced as a whole has lost them. It can follow only the sheet that it now comes from.
    fn restore_marks(&mut self, index: usize, file: &Scanned, before: &Project) {
        let (project, report) = (&mut self.linker.project, &mut self.reports[index]);
        for (id, _) in &report.arrivals {
            let Some(old) = before.bundle.assets.get(id) else { continue };
            for (origin, text) in Mark::Reading.all(old) {
                Mark::Reading.set(project, id, origin, Some(text));
            }
            for link in Link::of(old) {
                let is_held =
                    project.bundle.assets.get(id).is_some_and(|new| Mark::Link.get(new, &link.origin).is_some());
                let is_linked = file.sheet.as_ref().is_some_and(|sheet| sheet.is_linked);
                let goes_on = if link.origin == file.origin { is_linked } else { is_held };
                if !goes_on {
                    report.notes.left_out(format!("the link to {}, which ends", link.title()));
                }
            }
        }
    }

    /// `marked` are the assets that have its marks so far.
    fn mark_sheet(&mut self, index: usize, file: &Scanned, marked: &[AssetId]) {
        let Some(sheet) = &file.sheet else { return };
        let arrived = |index: usize| self.reports[index].arrivals.iter().map(|(id, _)| id.clone());
        let mut holders: HashSet<AssetId> = arrived(index).collect();
        let is_skipped = matches!(file.contents, Ok(Contents::Nothing));
        if holders.is_empty() {
            holders.extend(marked.iter().cloned());
        }
        // A sheet that is skipped has no asset, so one from its workbook, or else from any sheet, remembers that.
        if holders.is_empty() && is_skipped {
            let others = self.files.iter().enumerate().filter(|(_, other)| other.sheet.is_some());
            let firsts = others.filter_map(|(index, other)| Some((other.path != file.path, arrived(index).next()?)));
            holders.extend(firsts.min_by_key(|(is_other_file, _)| *is_other_file).map(|(_, id)| id));
        }
        let (project, reading) = (&mut self.linker.project, sheet.reading.text());
        for id in holders.iter().chain(marked) {
            let is_holder = holders.contains(id);
            let way = (is_holder && sheet.is_linked && !is_skipped).then_some(file.way.as_str());
            Mark::Link.set(project, id, &file.origin, way);
            Mark::Reading.set(project, id, &file.origin, if is_holder { reading.as_deref() } else { None });
            if way.is_none() {
                Mark::Cells.set(project, id, &file.origin, None);
            }
        }
    }
}

/// A project's linked sheets, as they were when they were read.
pub struct LinkedSheets {
    scan: Scan,
    folder: Option<PathBuf>,
    /// Why each of the others is not in the scan, by its origin.
    missing: HashMap<String, String>,
}

/// How the project stands to its linked sheets.
#[derive(Default)]
pub struct LinkStates {
    /// Why a sheet is not read, by its origin.
    pub troubles: HashMap<String, String>,
    /// What taking in a sheet would do to an asset, by the sheet's origin. Those that agree are left out.
    pub differences: HashMap<(String, AssetId), Arrival>,
}

impl LinkedSheets {
    pub fn read(links: &BTreeSet<Link>, folder: Option<&Path>) -> Self {
        let mut sheets = Self { scan: Scan::default(), folder: folder.map(Path::to_owned), missing: HashMap::new() };
        let mut files: HashMap<PathBuf, Vec<Scanned>> = HashMap::new();
        for link in links {
            let path = link.file(folder);
            if !path.is_file() {
                sheets.missing.insert(link.origin.clone(), format!("there is no file {}", link.path));
                continue;
            }
            let parts = files.entry(path.clone()).or_insert_with(|| Scan::of(&[path], &Progress::default()).files);
            if let Some(place) = parts.iter().position(|part| part.sheet_name.as_deref() == link.sheet()) {
                let (origin, shown) = (link.origin.clone(), link.origin.clone());
                sheets.scan.files.push(Scanned { origin, shown, ..parts.remove(place) });
                continue;
            }
            let of_whole_file = parts.iter().find(|part| part.sheet_name.is_none());
            let failure = of_whole_file.and_then(|part| part.contents.as_ref().err()).cloned();
            let reason = failure.unwrap_or_else(|| "the sheet is empty, renamed or gone".into());
            sheets.missing.insert(link.origin.clone(), reason);
        }
        // A link is the project's word, and may lead to a file that is no sheet at all.
        for file in sheets.scan.files.iter_mut().filter(|file| file.sheet.is_none() && file.contents.is_ok()) {
            file.contents = Err("it is not a sheet".into());
        }
        sheets
    }

    /// The project with the sheets' changes in it. What was edited here stays, except in `overwritten`.
    pub fn follow(&mut self, project: &Project, overwritten: Option<&AssetId>) -> (Project, LinkStates) {
        self.scan.recall(project, self.folder.as_deref());
        let imported = import(project, &self.scan, &|id| Some(id) == overwritten);
        let mut states = LinkStates { troubles: self.missing.clone(), ..LinkStates::default() };
        for report in imported.files {
            if let Some(failure) = report.failure {
                states.troubles.insert(report.file.clone(), failure);
            }
            for (id, arrival) in report.arrivals.into_iter().filter(|(_, arrival)| *arrival != Arrival::Unchanged) {
                states.differences.insert((report.file.clone(), id), arrival);
            }
        }
        (imported.project, states)
    }
}
