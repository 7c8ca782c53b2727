//! Finds the files to import, and reads them. Nothing here knows of the project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::sheet::{ActorRows, Base};
use super::unreal_files::{self, UnrealFile};
use super::{
    finding::{Found, find},
    sheet_files,
};
use crate::Notes;
use crate::curve_sheet::Curves;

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
    /// It was found by looking through an Unreal project, most of whose files are about other things.
    pub is_in_unreal_project: bool,
    pub contents: Result<Contents, String>,
    pub notes: Notes,
}

pub(super) enum Contents {
    Unreal(UnrealFile),
    Tags(Tags),
    Curves(Curves),
    Actors(ActorRows),
    /// One column of numbers, read both ways. The project tells which is meant.
    ConstantsOrActors(Curves, ActorRows),
    MetaData(Vec<Base>),
    Nothing,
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
        let mut files: Vec<Scanned> = found.par_iter().filter_map(read).collect();
        unreal_files::weed(&mut files);
        Self { passed_over: found.len() - files.len(), files }
    }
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
            is_named.then(|| notes.left_out("this file, which holds nothing that Gasworks imports"))?;
        }
        let whole = names(&std::path::absolute(&self.path).unwrap_or_default());
        let within = names(self.path.strip_prefix(self.root).unwrap_or(&self.path));
        let (above, subfolders) = (&whole[..whole.len().saturating_sub(1)], &within[..within.len().saturating_sub(1)]);
        let folders = match &contents {
            Ok(Contents::Tags(_)) => Vec::new(),
            contents => unreal_files::folders(contents.as_ref().ok(), above, subfolders),
        };
        Some(Scanned {
            shown: whole[whole.len().saturating_sub(within.len() + 1)..].join("/"),
            stem: self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            origin: whole[whole.len().saturating_sub(2)..].join("/").trim_start_matches('/').to_owned(),
            folders,
            is_named,
            is_in_unreal_project: self.is_in_unreal_project,
            contents,
            notes,
        })
    }

    fn read(&self, is_named: bool, notes: &mut Notes) -> Result<Contents, String> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match unreal_files::read(self, &extension, notes)? {
            Some(contents) => Ok(contents),
            None => sheet_files::read(&self.path, &extension, is_named, notes),
        }
    }
}
