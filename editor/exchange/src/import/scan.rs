//! Finds the files to import, and reads them. Nothing here knows of the project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use gasworks_core::authoring::*;
use gasworks_project::edit::sheet_links::origin_in_workbook;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::finding::{Found, find, project_around};
use super::sheet::{ActorRows, AssetRows, Base, Choice, Sheet};
use super::sheet_files::{self, Part};
use super::unreal_files::{self, UnrealFile};
use crate::Notes;
use crate::curve_sheet::Curves;

#[derive(Default)]
pub struct Scan {
    pub(super) files: Vec<Scanned>,
    /// The rest of the Unreal projects that those are in, where their parents and montages are looked up.
    pub(super) surroundings: Vec<UnrealFile>,
    pub(super) passed_over: usize,
}

#[derive(Clone, Copy)]
pub struct ScannedSheet<'s> {
    /// Its place in the scan.
    pub index: usize,
    /// As the report calls it.
    pub shown: &'s str,
    pub title: &'s str,
    pub sheet: &'s Sheet,
}

#[derive(Default)]
pub struct Progress {
    pub found: AtomicUsize,
    pub read: AtomicUsize,
    pub is_cancelled: AtomicBool,
}

/// A file, or one sheet of a workbook.
pub(super) struct Scanned {
    /// From the folder that was given.
    pub shown: String,
    pub stem: String,
    /// The file's name, after that of the folder that it is in.
    pub origin: String,
    /// Where its assets go.
    pub folders: Vec<String>,
    /// It was given by itself, so being of no use is worth a word.
    pub is_named: bool,
    /// It was found by looking through an Unreal project, most of whose files are about other things.
    pub is_in_unreal_project: bool,
    pub contents: Result<Contents, String>,
    pub notes: Notes,
    pub path: PathBuf,
    /// To the file from the project, as a link keeps it. [`Scan::recall`] sets it.
    pub way: String,
    /// In a workbook.
    pub sheet_name: Option<String>,
    /// Its cells, so that it can be read again in another way.
    pub sheet: Option<Sheet>,
}

pub(super) enum Contents {
    Unreal(UnrealFile),
    Tags(Tags),
    Curves(Curves),
    Actors(ActorRows),
    /// One column of numbers, read both ways. The project tells which is meant.
    ConstantsOrActors(Curves, ActorRows),
    MetaData(Vec<Base>),
    Assets(AssetRows),
    Nothing,
}

impl Scanned {
    pub fn folder_name(&self) -> &str {
        self.folders
            .last()
            .map_or_else(|| self.origin.rsplit_once('/').map_or("", |(folder, _)| folder), String::as_str)
    }

    pub fn is_linked(&self) -> bool {
        self.sheet.as_ref().is_some_and(Sheet::is_linked)
    }

    pub fn in_folder(&self) -> String {
        [&self.folders[..], std::slice::from_ref(&self.stem)].concat().join("/")
    }
}

impl Scan {
    pub fn of(paths: &[PathBuf], progress: &Progress) -> Self {
        let mut seen = HashSet::new();
        let (found, mut files) = scan(paths.iter().flat_map(|root| find(root)), &mut seen, progress);
        unreal_files::weed(&mut files);
        let used: HashSet<&Path> = files.iter().map(|file| &*file.path).collect();
        let passed_over = found.saturating_sub(used.len());

        let has_references =
            files.iter().any(|file| matches!(&file.contents, Ok(Contents::Unreal(file)) if file.may_refer()));
        let projects: IndexSet<PathBuf> =
            paths.iter().filter(|_| has_references).filter_map(|path| project_around(path)).collect();
        let rest = projects.iter().flat_map(|root| find(root)).filter(|found| unreal_files::may_define(&found.path));
        let surroundings = scan(rest, &mut seen, progress).1.into_iter().filter_map(|file| match file.contents {
            Ok(Contents::Unreal(file)) => Some(file),
            _ => None,
        });
        Self { files, surroundings: surroundings.collect(), passed_over }
    }

    pub fn sheets(&self) -> impl Iterator<Item = ScannedSheet<'_>> {
        self.files.iter().enumerate().filter_map(|(index, file)| {
            let title = file.sheet_name.as_deref().unwrap_or(&file.stem);
            Some(ScannedSheet { index, shown: &file.shown, title, sheet: file.sheet.as_ref()? })
        })
    }

    /// Reads one of the [sheets](Self::sheets) again, in another way.
    pub fn choose(&mut self, index: usize, choice: Choice) {
        let file = &mut self.files[index];
        if let Some(sheet) = &mut file.sheet {
            sheet.choose(choice);
            (file.contents, file.notes) = sheet.read();
        }
    }

    /// Has one of the [sheets](Self::sheets) stay linked or not, once the scan has been [recalled](Self::recall). One
    /// that is skipped cannot be.
    pub fn set_linked(&mut self, index: usize, is_linked: bool) {
        let file = &mut self.files[index];
        if let Some(sheet) = &mut file.sheet {
            sheet.is_linked = is_linked && !matches!(file.contents, Ok(Contents::Nothing));
        }
    }

    /// Keeps what was chosen in an earlier scan, for the sheets that both have.
    pub fn take_choices(&mut self, earlier: &Self) {
        for file in &mut self.files {
            let same =
                earlier.files.iter().find(|other| other.path == file.path && other.sheet_name == file.sheet_name);
            if let (Some(sheet), Some(chosen)) = (&mut file.sheet, same.and_then(|other| other.sheet.as_ref())) {
                (sheet.reading, sheet.is_linked) = (chosen.reading.clone(), chosen.is_linked);
                (file.contents, file.notes) = sheet.read();
            }
        }
    }
}

/// Reads those of the files that are not among the `seen`, and says how many they were.
fn scan<'r>(
    found: impl Iterator<Item = Found<'r>>,
    seen: &mut HashSet<PathBuf>,
    progress: &Progress,
) -> (usize, Vec<Scanned>) {
    let is_wanted = || !progress.is_cancelled.load(Relaxed);
    let found = found.take_while(|_| is_wanted());
    let found = found.filter(|found| seen.insert(found.path.canonicalize().unwrap_or_else(|_| found.path.clone())));
    let found: Vec<Found> = found.inspect(|_| _ = progress.found.fetch_add(1, Relaxed)).collect();
    let read = |found: &Found| {
        progress.read.fetch_add(1, Relaxed);
        if is_wanted() { found.scan() } else { Vec::new() }
    };
    (found.len(), found.par_iter().flat_map_iter(read).collect())
}

fn names(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

impl Found<'_> {
    /// One for each sheet of a workbook, and none for a file that is of no interest.
    fn scan(&self) -> Vec<Scanned> {
        let is_named = self.path == self.root;
        let mut parts = self.read(is_named);
        parts.retain(|part| !matches!(part.contents, Ok(Contents::Nothing)) || !part.notes.is_empty());
        if parts.is_empty() && is_named {
            let mut notes = Notes::default();
            notes.left_out("this file, which holds nothing that Gasworks imports");
            parts.push(Part::whole(Ok(Contents::Nothing), notes));
        }
        parts.into_iter().map(|part| self.placed(part, is_named)).collect()
    }

    fn placed(&self, Part { sheet_name, title, sheet, contents, notes }: Part, is_named: bool) -> Scanned {
        let whole = names(&std::path::absolute(&self.path).unwrap_or_default());
        let within = names(self.path.strip_prefix(self.root).unwrap_or(&self.path));
        let (above, subfolders) = (&whole[..whole.len().saturating_sub(1)], &within[..within.len().saturating_sub(1)]);
        let folders = match &contents {
            Ok(Contents::Tags(_)) => Vec::new(),
            contents => unreal_files::folders(contents.as_ref().ok(), above, subfolders),
        };
        let mut shown = whole[whole.len().saturating_sub(within.len() + 1)..].join("/");
        let mut origin = whole[whole.len().saturating_sub(2)..].join("/").trim_start_matches('/').to_owned();
        // Each plugin may have a tag file of the same name.
        if let Some(plugin) = unreal_files::plugin_of(above).filter(|_| origin.ends_with(".ini")) {
            origin = format!("{plugin}/{origin}");
        }
        if let Some(name) = &sheet_name {
            (shown, origin) = (format!("{shown}, sheet {name}"), origin_in_workbook(&origin, name));
        }
        Scanned {
            shown,
            stem: title.unwrap_or_else(|| self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()),
            origin,
            folders,
            is_named,
            is_in_unreal_project: self.is_in_unreal_project,
            contents,
            notes,
            path: self.path.clone(),
            way: String::new(),
            sheet_name,
            sheet,
        }
    }

    fn read(&self, is_named: bool) -> Vec<Part> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let mut notes = Notes::default();
        let contents = match self.failure.clone().map_or_else(|| unreal_files::read(self, &extension, &mut notes), Err)
        {
            Ok(Some(contents)) => Ok(contents),
            Ok(None) => match sheet_files::read(&self.path, &extension, is_named) {
                Ok(parts) => return parts,
                Err(failure) => Err(failure),
            },
            Err(failure) => Err(failure),
        };
        vec![Part::whole(contents, notes)]
    }
}
