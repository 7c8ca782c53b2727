//! A project's folder or bundle file: opening it, and what was last read from it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::{self, Asset, AssetId, Bundle, DiagnosticCode, ReadError};
use rayon::prelude::*;

use crate::disk::files::{asset_in, is_named_like_a_project_file, parse_item, read_lossily, read_text, resolved};
use crate::{Item, PROJECT_FILE, Project, Unreadable, sort_key};

/// Where a project is kept, and what was last read from or written to there.
#[derive(Clone, Debug)]
pub struct Disk {
    /// The folder, or the bundle's file.
    pub path: PathBuf,
    pub is_bundle: bool,
    pub saved: Project,
    /// `gasworks.ron`, or the bundle.
    pub(crate) main: Option<File>,
    /// Its text as it was read, which edits are spliced into, so that undoing them restores it.
    pub(crate) main_source: Option<Arc<str>>,
    pub(crate) files: HashMap<AssetId, File>,
    /// The files that did not load, as far as they are text.
    pub(crate) broken: Vec<File>,
    /// The files and folders that its links lead to.
    pub(crate) link_targets: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub path: PathBuf,
    pub text: Arc<str>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot open {}: {reason}", path.display())]
    NoProject { path: PathBuf, reason: String },
    /// A bundle that does not load, or a project from a later release.
    #[error("{}, {error}", path.display())]
    Unreadable { path: PathBuf, error: ReadError },
}

impl Disk {
    /// `path` is a project's folder, its `gasworks.ron`, or a bundle.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let no_project = |reason: String| OpenError::NoProject { path: path.to_owned(), reason };
        let metadata = fs::metadata(path).map_err(|error| no_project(error.to_string()))?;
        if metadata.is_dir() && !path.join(PROJECT_FILE).exists() {
            Err(no_project(format!("this folder has no {PROJECT_FILE}")))
        } else if metadata.is_dir() {
            Self::open_folder(path)
        } else if path.ends_with(PROJECT_FILE) {
            Self::open_folder(path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
        } else if asset_in(path).is_some() {
            Err(no_project(format!("this is a single asset; open the folder that has {PROJECT_FILE}")))
        } else if !metadata.is_file() {
            Err(no_project("it is neither a folder nor a plain file".into()))
        } else {
            fs::File::open(path).map_err(|error| no_project(error.to_string()))?;
            Self::open_bundle(path).map_err(|error| OpenError::Unreadable { path: path.to_owned(), error })
        }
    }

    /// A bundle in JSON, which has no comments.
    pub fn is_json(&self) -> bool {
        self.is_bundle && is_json(&self.path)
    }

    fn open_bundle(path: &Path) -> Result<Self, ReadError> {
        let text = read_text(path)?;
        let mut saved = Project::from(parse_bundle(path, &text)?);
        if !is_json(path) {
            saved.take_sources_from(&text);
        }
        let main = Some(File { path: path.to_owned(), text: text.as_str().into() });
        let mut disk = Self { main_source: Some(text.into()), is_bundle: true, saved, main, ..Self::blank(path) };
        if path.is_symlink() {
            disk.link_targets.push(resolved(path));
        }
        Ok(disk)
    }

    fn open_folder(folder: &Path) -> Result<Self, OpenError> {
        let mut disk = Self::blank(folder);
        let path = folder.join(PROJECT_FILE);
        match read_text(&path).and_then(|text| Ok((authoring::Project::from_ron(&text)?, text))) {
            Ok((settings, text)) => {
                disk.saved.set_settings(settings.into());
                (disk.main_source, disk.main) = (Some(text.as_str().into()), Some(File { path, text: text.into() }));
            }
            Err(error) if error.is_newer => return Err(OpenError::Unreadable { path, error }),
            Err(error) => disk.set_aside(&path, DiagnosticCode::UnreadableFile, error),
        }

        let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let mut found = Vec::new();
        for entry in walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(is_visible)
        {
            if let Ok(entry) = &entry
                && entry.path_is_symlink()
                && (entry.file_type().is_dir() || is_named_like_a_project_file(entry.path()))
            {
                disk.link_targets.push(resolved(entry.path()));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => found.extend(asset_in(entry.path()).map(|id| (id, entry.into_path()))),
                Err(error) => {
                    // A folder that cannot be listed may hide assets; a dead link to anything else cannot.
                    let path = error.path().unwrap_or(folder);
                    if error.loop_ancestor().is_none() && (path.is_dir() || asset_in(path).is_some()) {
                        disk.set_aside(path, DiagnosticCode::UnreadableFile, ReadError::at_start(error.to_string()));
                    }
                }
            }
        }
        disk.link_targets.sort();
        found.sort_by(|one, other| (sort_key(&one.0), &one.1).cmp(&(sort_key(&other.0), &other.1)));
        let read: Vec<_> = found.par_iter().map(|(id, path)| disk.read(id, path)).collect();
        found.into_iter().zip(read).for_each(|((id, path), read)| disk.take_in(id, path, read));
        Ok(disk)
    }

    pub(crate) fn blank(folder: &Path) -> Self {
        Self {
            path: folder.to_owned(),
            is_bundle: false,
            saved: Project::default(),
            main: None,
            main_source: None,
            files: HashMap::new(),
            broken: Vec::new(),
            link_targets: Vec::new(),
        }
    }

    fn read(&self, id: &AssetId, path: &Path) -> Result<(Item, Arc<str>), ReadError> {
        let item = parse_item(self.within(path), id, &read_text(path)?)?;
        Ok((item.clone(), item.source.unwrap_or_default()))
    }

    fn take_in(&mut self, id: AssetId, path: PathBuf, read: Result<(Item, Arc<str>), ReadError>) {
        if let Some(first) = self.files.get(&id) {
            let message = format!("{} already holds the {id}", self.within(&first.path).display());
            return self.set_aside(&path, DiagnosticCode::RepeatedName, ReadError::at_start(message));
        }
        match read {
            Ok((item, text)) => {
                self.saved.put(item);
                self.files.insert(id, File { path, text });
            }
            Err(error) => self.set_aside(&path, DiagnosticCode::UnreadableFile, error),
        }
    }

    pub(crate) fn within<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.path).unwrap_or(path)
    }

    pub(crate) fn set_aside(&mut self, path: &Path, code: DiagnosticCode, error: ReadError) {
        let text = read_lossily(path).ok().map(|(text, _)| Arc::<str>::from(text));
        if code == DiagnosticCode::UnreadableFile {
            self.broken.extend(text.clone().map(|text| File { path: path.to_owned(), text }));
        }
        self.saved.unreadable.push(Unreadable { file: self.within(path).to_owned(), code, error, text });
    }

    /// The file that an asset was read from.
    pub fn file(&self, id: &AssetId) -> Option<&File> {
        if self.is_bundle { self.main.as_ref() } else { self.files.get(id) }
    }

    pub fn file_even_if_broken(&self, id: &AssetId) -> Option<&File> {
        self.file(id).or_else(|| self.broken.iter().find(|file| asset_in(&file.path).as_ref() == Some(id)))
    }

    /// Lets the next save of an asset replace its file, even if that did not load.
    pub(crate) fn claim(&mut self, id: &AssetId) {
        self.files
            .extend(self.file_even_if_broken(id).filter(|_| !self.is_bundle).map(|file| (id.clone(), file.clone())));
    }

    /// Lets the next save delete an asset's file, even if that did not load.
    pub(crate) fn condemn(&mut self, id: &AssetId) {
        if self.files.contains_key(id) && !self.saved.contains(id) {
            self.saved.put(Item::new(id.name.clone(), Default::default(), Asset::blank(id.kind)));
        }
    }

    /// `file` is within the project.
    pub fn broken_text(&self, file: &Path) -> Option<&Arc<str>> {
        self.broken.iter().find(|broken| self.within(&broken.path) == file).map(|broken| &broken.text)
    }

    /// Whether writing to `path` would replace the project's own work, or add a broken asset to it.
    pub fn owns(&self, path: &Path) -> bool {
        let (own, real) = (resolved(&self.path), resolved(path));
        let would_load = |path: &Path| {
            is_named_like_a_project_file(path) && path.ancestors().skip(1).any(|folder| resolved(folder) == own)
        };
        // A link can put one of the project's files anywhere, under any name.
        let is_linked = || {
            let files = self.files.values().chain(&self.main).chain(&self.broken);
            real.is_file() && files.par_bridge().any(|file| resolved(&file.path) == real)
        };
        real == own || would_load(&real) || would_load(path) || is_linked()
    }
}

pub(crate) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

pub(crate) fn parse_bundle(path: &Path, text: &str) -> Result<Bundle, ReadError> {
    if is_json(path) { Bundle::from_json(text) } else { Bundle::from_ron(text) }
}
