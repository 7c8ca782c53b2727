//! Finds the files to import, and reads them. Nothing here knows of the project.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use gasworks_core::authoring::*;
use gasworks_project::read_text;
use rayon::prelude::*;

use super::sheet::{self, ActorRows, Base};
use crate::Notes;
use crate::curve_sheet::{Curves, Unreadable};
use crate::unreal::tag_ini;
use crate::unreal::tree::ObjectPath;
use crate::unreal::uasset::{self, Blueprint, Uasset};

/// Beside `Content`, these hold only what Unreal generates, such as autosaved copies.
const GENERATED: [&str; 4] = ["Saved", "Intermediate", "Binaries", "DerivedDataCache"];

#[derive(Default)]
pub struct Scan {
    pub(super) files: Vec<Scanned>,
    pub(super) passed_over: usize,
}

#[derive(Default)]
pub struct Progress {
    pub found: AtomicUsize,
    pub read: AtomicUsize,
    pub is_cancelled: AtomicBool,
}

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
    pub contents: Result<Contents, String>,
    pub notes: Notes,
}

pub(super) enum Contents {
    Blueprint(Blueprint),
    CurveTable(ObjectPath, CurveTable),
    Tags(Tags),
    Curves(Curves),
    Actors(ActorRows),
    /// One column of numbers, read both ways. The project tells which is meant.
    ConstantsOrActors(Curves, ActorRows),
    MetaData(Vec<Base>),
    Nothing,
}

struct Found<'r> {
    path: PathBuf,
    root: &'r Path,
    failure: Option<String>,
}

impl Scanned {
    pub fn folder_name(&self) -> &str {
        self.folders
            .last()
            .map_or_else(|| self.origin.rsplit_once('/').map_or("", |(folder, _)| folder), String::as_str)
    }

    pub fn in_folder(&self) -> String {
        [&self.folders[..], std::slice::from_ref(&self.stem)].concat().join("/")
    }
}

impl Scan {
    pub fn of(paths: &[PathBuf], progress: &Progress) -> Self {
        let (mut seen, is_wanted) = (HashSet::new(), || !progress.is_cancelled.load(Relaxed));
        let found = paths.iter().flat_map(|root| find(root)).take_while(|_| is_wanted());
        let found = found.filter(|found| seen.insert(found.path.canonicalize().unwrap_or_else(|_| found.path.clone())));
        let found: Vec<Found> = found.inspect(|_| _ = progress.found.fetch_add(1, Relaxed)).collect();
        let read = |found: &Found| {
            progress.read.fetch_add(1, Relaxed);
            is_wanted().then(|| found.scan()).flatten()
        };
        let files: Vec<Scanned> = found.par_iter().filter_map(read).collect();
        Self { passed_over: found.len() - files.len(), files }
    }
}

fn find(root: &Path) -> impl Iterator<Item = Found<'_>> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        // Excel keeps a `~$` file beside each one that is open.
        name.starts_with('.')
            || name.starts_with("~$")
            || GENERATED.contains(&&*name) && entry.path().with_file_name("Content").is_dir()
    };
    let entries = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry)).filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_file() => Some(Found { path: entry.into_path(), root, failure: None }),
        Ok(entry) if entry.depth() > 0 || entry.file_type().is_dir() => None,
        Ok(entry) => Some(Found { path: entry.into_path(), root, failure: Some("it is not a plain file".into()) }),
        Err(error) => {
            let failure = Some(format!("it cannot be read: {}", error.io_error()?));
            Some(Found { path: error.path().unwrap_or(root).to_owned(), root, failure })
        }
    })
}

fn names(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

impl Found<'_> {
    /// `None` for a file that is of no interest.
    fn scan(&self) -> Option<Scanned> {
        let (mut notes, is_named) = (Notes::default(), self.path == self.root);
        let contents = self.failure.clone().map_or_else(|| self.read(is_named, &mut notes), Err);
        if matches!(contents, Ok(Contents::Nothing)) && notes.is_empty() {
            is_named.then(|| notes.left_out("this file, which holds no effect, tags, curves or actors"))?;
        }
        let whole = names(&std::path::absolute(&self.path).unwrap_or_default());
        let within = names(self.path.strip_prefix(self.root).unwrap_or(&self.path));
        let (above, subfolders) = (&whole[..whole.len().saturating_sub(1)], &within[..within.len().saturating_sub(1)]);
        let under =
            |top: &str| Some(above[above.iter().rposition(|name| name.eq_ignore_ascii_case(top))? + 1..].to_vec());
        let folders = match (&contents, under("Content")) {
            (Ok(Contents::Tags(_)), _) => Vec::new(),
            (_, Some(folders)) => folders,
            (Ok(Contents::Blueprint(Blueprint { path, .. }) | Contents::CurveTable(path, _)), None)
                if subfolders.is_empty() =>
            {
                path.folders().into_iter().map(String::from).collect()
            }
            _ => subfolders.to_vec(),
        };
        Some(Scanned {
            shown: whole[whole.len().saturating_sub(within.len() + 1)..].join("/"),
            stem: self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            origin: whole[whole.len().saturating_sub(2)..].join("/").trim_start_matches('/').to_owned(),
            folders,
            is_named,
            contents,
            notes,
        })
    }

    fn read(&self, is_named: bool, notes: &mut Notes) -> Result<Contents, String> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let (mut file, mut start) =
            (File::open(&self.path).map_err(|error| format!("it cannot be read: {error}"))?, [0; 4]);
        if extension == "uasset" || file.read_exact(&mut start).is_ok() && start == uasset::MAGIC && extension != "umap"
        {
            return Ok(match uasset::read(file, notes).map_err(|error| error.to_string())? {
                Uasset::Blueprint(blueprint) => Contents::Blueprint(blueprint),
                Uasset::Curves(path, table) => Contents::CurveTable(path, table),
                Uasset::Other => Contents::Nothing,
            });
        }
        match &*extension {
            "xlsx" | "xls" | "ods" | "numbers" if is_named => {
                return Err("it is a workbook; save its sheets as CSV".into());
            }
            "pak" | "utoc" | "ucas" if is_named => {
                return Err("it is cooked; import the assets that the editor saved".into());
            }
            "ini" | "csv" | "tsv" | "json" => {}
            "txt" if is_named => {}
            _ => return Ok(Contents::Nothing),
        }
        let text = read_text(&self.path).map_err(|error| format!("line {}: {}", error.line, error.in_full()))?;
        if text.starts_with(uasset::LFS_POINTER) {
            return Err("it is a Git LFS pointer, not the file itself; run `git lfs pull`".into());
        } else if text.contains('\0') {
            return Err("it is not UTF-8 text; save it again as UTF-8".into());
        }
        let sheet = match (&*extension, tag_ini::read(&text, notes)) {
            (_, Some(tags)) => return Ok(Contents::Tags(tags)),
            ("ini", None) => return Ok(Contents::Nothing),
            ("json", None) if !is_named && !text.trim_start().starts_with('[') => return Ok(Contents::Nothing),
            ("json", None) => sheet::of_json(&text, notes),
            _ => sheet::of_text(&text, notes),
        };
        match sheet {
            Err(Unreadable::NoNumbers) if !is_named => {
                *notes = Notes::default();
                notes.left_out("this sheet, which has no tags or numbers in it");
                Ok(Contents::Nothing)
            }
            sheet => sheet.map_err(|error| error.to_string()),
        }
    }
}
