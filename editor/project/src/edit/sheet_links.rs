//! Which sheets an asset follows, and how they are read. Like its origin, that is kept in the asset's `data`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gasworks_core::authoring::*;

use crate::disk::exports::way_between;
use crate::{Disk, Project, resolved};

/// What an asset can hold about a sheet. The key of each is its prefix, and then the sheet's origin.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// The way to the sheet's file.
    Link,
    /// What the user has chosen about how it is read.
    Reading,
    /// The cells that a linked table of assets last had in this asset's row.
    Cells,
}

impl Mark {
    const ALL: [Self; 3] = [Self::Link, Self::Reading, Self::Cells];

    fn prefix(self) -> &'static str {
        match self {
            Self::Link => "linked_sheet ",
            Self::Reading => "sheet_reading ",
            Self::Cells => "sheet_cells ",
        }
    }

    fn key(self, origin: &str) -> Name {
        format!("{}{origin}", self.prefix()).as_str().into()
    }

    /// The origin of each sheet that the asset has this mark for, with the mark's text.
    pub fn all(self, asset: &Asset) -> impl Iterator<Item = (&str, &str)> {
        let entries = asset.data().iter();
        entries.filter_map(move |(key, text)| Some((key.as_str().strip_prefix(self.prefix())?, text.as_str())))
    }

    pub fn get<'a>(self, asset: &'a Asset, origin: &str) -> Option<&'a str> {
        asset.data().find(&self.key(origin)).map(String::as_str)
    }

    /// `None` takes the mark off.
    pub fn set(self, project: &mut Project, id: &AssetId, origin: &str, text: Option<&str>) {
        let Some(asset) = project.bundle.assets.get(id) else { return };
        if self.get(asset, origin) == text {
            return;
        }
        let (mut asset, key) = (asset.clone(), self.key(origin));
        match text {
            Some(text) => asset.data_mut().set(key, text.to_owned()),
            None => remove(&mut asset, |held| held.matches(&key)),
        }
        project.set(id, asset);
    }
}

fn is_mark(key: &Name) -> bool {
    Mark::ALL.iter().any(|mark| key.as_str().starts_with(mark.prefix()))
}

/// For a game, which has no use for the paths of a designer's machine, and for a copy, which follows nothing.
pub fn without_marks(mut asset: Asset) -> Asset {
    if asset.data().names().any(is_mark) {
        remove(&mut asset, is_mark);
    }
    asset
}

fn remove(asset: &mut Asset, is_unwanted: impl Fn(&Name) -> bool) {
    asset.data_mut().retain(|(key, _)| !is_unwanted(key));
    if asset.data().is_empty() {
        super::origin::stop_overriding_data(asset);
    }
}

/// Where the paths of links start from.
pub fn folder_of(disk: &Disk) -> PathBuf {
    resolved(if disk.is_bundle { disk.path.parent().unwrap_or(&disk.path) } else { &disk.path })
}

/// The origin of a workbook's sheet, from that of its file. No sheet's name can hold a bracket.
pub fn origin_in_workbook(file: &str, sheet: &str) -> String {
    format!("{file}[{sheet}]")
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Such as `Data/Balance.xlsx[Fire]` or `Data/Units.csv`.
    pub origin: String,
    /// From the project's folder, unless the project has none yet or the file is on another drive.
    pub path: String,
}

impl Link {
    pub fn new(origin: &str, folder: Option<&Path>, file: &Path) -> Self {
        let file = resolved(file);
        let path = folder.map_or_else(|| file.display().to_string(), |folder| way_between(folder, &file));
        Self { origin: origin.to_owned(), path }
    }

    pub fn of(asset: &Asset) -> impl Iterator<Item = Self> {
        Mark::Link.all(asset).map(|(origin, path)| Self { origin: origin.to_owned(), path: path.to_owned() })
    }

    pub fn all(project: &Project) -> BTreeSet<Self> {
        project.bundle.assets.iter().flat_map(|(_, asset)| Self::of(asset)).collect()
    }

    /// `None` for a file that is not a workbook.
    pub fn sheet(&self) -> Option<&str> {
        Some(self.origin.strip_suffix(']')?.rsplit_once('[')?.1)
    }

    pub fn file(&self, folder: Option<&Path>) -> PathBuf {
        resolved(&folder.unwrap_or(Path::new("")).join(&self.path))
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Such as `Fire in Balance.xlsx`.
    pub fn title(&self) -> String {
        let file = self.file_name();
        self.sheet().map_or(file.to_owned(), |sheet| format!("{sheet} in {file}"))
    }

    /// Every asset keeps its numbers, and the sheet's reading is still remembered.
    pub fn end(&self, project: &mut Project) {
        for id in Vec::from_iter(project.ids().cloned()) {
            Mark::Link.set(project, &id, &self.origin, None);
            Mark::Cells.set(project, &id, &self.origin, None);
        }
    }
}

/// Makes links lead to the same files from another folder.
pub(crate) fn rebase(project: &mut Project, from: Option<&Path>, to: &Path) {
    for (id, asset) in &project.bundle.assets.clone() {
        for link in Link::of(asset) {
            let moved = Link::new(&link.origin, Some(to), &link.file(from));
            Mark::Link.set(project, id, &link.origin, Some(&moved.path));
        }
    }
}
