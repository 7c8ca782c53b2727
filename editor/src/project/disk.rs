//! A project's folder or bundle file: opening it, and saving what differs from it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use gasworks_core::authoring::{self, Asset, AssetId, Bundle, DiagnosticCode, FORMAT, ReadError, file_name_flaw, fold};
use rayon::prelude::*;

use super::files::{asset_in, is_named_like_a_project_file, parse_item, read_lossily, read_text, resolved, rewrite};
use super::{Item, PROJECT_FILE, Project, Settings, Unreadable, sort_key, splice};

/// Where a project is kept, and what was last read from or written to there.
#[derive(Clone, Debug)]
pub struct Disk {
    /// The folder, or the bundle's file.
    pub path: PathBuf,
    pub is_bundle: bool,
    pub saved: Project,
    /// `gasworks.ron`, or the bundle.
    pub(super) main: Option<File>,
    /// Its text as it was read, which edits are spliced into, so that undoing them restores it.
    pub(super) main_source: Option<Arc<str>>,
    files: HashMap<AssetId, File>,
    /// The files that did not load, as far as they are text.
    broken: Vec<File>,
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

/// Whether a save may replace what someone else has changed since the project was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    Never,
    OutsideChanges,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{}: {error}", path.display())]
    Failed { path: PathBuf, error: io::Error },
    #[error("{}: something else has changed it since it was opened", .0.display())]
    ChangedOutside(PathBuf),
    #[error("{}: a file that Gasworks has not loaded is already there", .0.display())]
    InTheWay(PathBuf),
    #[error("{}: this folder already holds a project", .0.display())]
    HoldsAProject(PathBuf),
    /// The file is within the project.
    #[error("{}: what was typed after its text last read is not saved", .0.display())]
    Draft(PathBuf),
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

    fn open_bundle(path: &Path) -> Result<Self, ReadError> {
        let text = read_text(path)?;
        let bundle = parse_bundle(path, &text)?;
        let main = Some(File { path: path.to_owned(), text: text.as_str().into() });
        Ok(Self {
            main_source: Some(text.into()),
            path: path.to_owned(),
            is_bundle: true,
            saved: bundle.into(),
            main,
            files: HashMap::new(),
            broken: Vec::new(),
        })
    }

    fn open_folder(folder: &Path) -> Result<Self, OpenError> {
        let mut disk = Self::blank(folder);
        let path = folder.join(PROJECT_FILE);
        match read_text(&path).and_then(|text| Ok((authoring::Project::from_ron(&text)?, text))) {
            Ok((authoring::Project { format: _, name, rules, exports }, text)) => {
                disk.saved.set_settings(Settings { name, rules, exports });
                (disk.main_source, disk.main) = (Some(text.as_str().into()), Some(File { path, text: text.into() }));
            }
            Err(error) if error.is_newer => return Err(OpenError::Unreadable { path, error }),
            Err(error) => disk.set_aside(&path, DiagnosticCode::UnreadableFile, error),
        }

        let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let mut found = Vec::new();
        for entry in walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(is_visible)
        {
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
        found.sort_by(|one, other| (sort_key(&one.0), &one.1).cmp(&(sort_key(&other.0), &other.1)));
        let read: Vec<_> = found.par_iter().map(|(id, path)| disk.read(id, path)).collect();
        found.into_iter().zip(read).for_each(|((id, path), read)| disk.take_in(id, path, read));
        Ok(disk)
    }

    fn blank(folder: &Path) -> Self {
        Self {
            path: folder.to_owned(),
            is_bundle: false,
            saved: Project::default(),
            main: None,
            main_source: None,
            files: HashMap::new(),
            broken: Vec::new(),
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

    fn within<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.path).unwrap_or(path)
    }

    fn set_aside(&mut self, path: &Path, code: DiagnosticCode, error: ReadError) {
        let text = read_lossily(path).ok().filter(|_| code == DiagnosticCode::UnreadableFile);
        self.broken.extend(text.map(|(text, _)| File { path: path.to_owned(), text: text.into() }));
        self.saved.unreadable.push(Unreadable { file: self.within(path).to_owned(), code, error });
    }

    /// The file that an asset was read from.
    pub fn file(&self, id: &AssetId) -> Option<&File> {
        if self.is_bundle { self.main.as_ref() } else { self.files.get(id) }
    }

    pub fn file_even_if_broken(&self, id: &AssetId) -> Option<&File> {
        self.file(id).or_else(|| self.broken.iter().find(|file| asset_in(&file.path).as_ref() == Some(id)))
    }

    /// Lets the next save of an asset replace its file, even if that did not load.
    pub(super) fn claim(&mut self, id: &AssetId) {
        self.files
            .extend(self.file_even_if_broken(id).filter(|_| !self.is_bundle).map(|file| (id.clone(), file.clone())));
    }

    /// Lets the next save delete an asset's file, even if that did not load.
    pub(super) fn condemn(&mut self, id: &AssetId) {
        if self.files.contains_key(id) && !self.saved.contains(id) {
            self.saved.put(Item::new(id.name.clone(), Default::default(), Asset::blank(id.kind)));
        }
    }

    /// `file` is within the project.
    pub fn broken_text(&self, file: &Path) -> Option<&Arc<str>> {
        self.broken.iter().find(|broken| self.within(&broken.path) == file).map(|broken| &broken.text)
    }

    /// Only a file that did not load takes text that may not read. It loads when the disk is next read.
    pub(super) fn save_draft(&mut self, file: &Path, text: &str, is_loaded: bool) -> Result<(), SaveError> {
        let path = self.path.join(file);
        match self.broken.iter().find(|broken| broken.path == path).filter(|_| !is_loaded) {
            Some(broken) => replace(Some(broken), path, text.to_owned(), Overwrite::Never).map(drop),
            None if !is_loaded && !self.is_bundle && !path.exists() => {
                replace(None, path, text.to_owned(), Overwrite::Never).map(drop)
            }
            None => Err(SaveError::Draft(file.to_owned())),
        }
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

    /// Writes a whole project into a folder that holds none.
    pub fn create(folder: &Path, project: &Project) -> Result<Self, SaveError> {
        if folder.join(PROJECT_FILE).exists() {
            return Err(SaveError::HoldsAProject(folder.to_owned()));
        }
        // Refusing before the first write leaves no half of a project behind.
        for item in project.ids().filter_map(|id| project.item(id)) {
            let path = folder.join(item.file());
            check_name(&item, &path)?;
            check_free(&path)?;
        }
        if let Some((id, _)) = project.bundle.repeats.first() {
            return Err(refused(folder, format!("another {} is also called `{}`", id.kind.noun(), id.name)));
        }
        let mut disk = Self::blank(folder);
        disk.save_settings(project.settings(), Overwrite::Never)?;
        disk.save(project, Overwrite::Never).into_iter().next().map_or(Ok(disk), Err)
    }

    /// Writes the files that differ. One that fails does not stop the others, and stays unsaved.
    pub fn save(&mut self, project: &Project, overwrite: Overwrite) -> Vec<SaveError> {
        if self.is_bundle {
            return self.save_bundle(project, overwrite).err().into_iter().collect();
        }
        let mut results = Vec::new();
        if project.settings() != self.saved.settings() {
            results.push(self.save_settings(project.settings(), overwrite));
        }
        let (kept, removed): (Vec<_>, Vec<_>) =
            project.changed_since(&self.saved).into_iter().partition(|id| project.contains(id));
        results.extend(kept.iter().filter_map(|id| project.item(id)).map(|item| self.save_item(item, overwrite)));
        // A removed asset may have been renamed, so its file stays until every new one is written.
        if kept.iter().all(|id| self.saved.contains(id)) {
            results.extend(removed.iter().map(|id| self.delete(id, overwrite)));
        }
        results.into_iter().filter_map(Result::err).collect()
    }

    fn save_bundle(&mut self, project: &Project, overwrite: Overwrite) -> Result<(), SaveError> {
        if project.differs_from(&self.saved) {
            let text = if is_json(&self.path) {
                project.bundle.to_json()
            } else {
                splice::bundle_text(self.main_source.as_deref(), &project.bundle)
            };
            check_loads(&self.path, parse_bundle(&self.path, &text))?;
            self.main = Some(replace(self.main.as_ref(), self.path.clone(), text, overwrite)?);
            self.saved = project.clone();
        }
        Ok(())
    }

    fn save_settings(&mut self, settings: Settings, overwrite: Overwrite) -> Result<(), SaveError> {
        let Settings { name, rules, exports } = settings.clone();
        let text = splice::settings_text(
            self.main_source.as_deref(),
            &authoring::Project { format: FORMAT, name, rules, exports },
        );
        self.main = Some(replace(self.main.as_ref(), self.path.join(PROJECT_FILE), text, overwrite)?);
        self.saved.set_settings(settings);
        Ok(())
    }

    fn save_item(&mut self, item: Item, overwrite: Overwrite) -> Result<(), SaveError> {
        let (id, mut path) = (item.id(), self.path.join(item.file()));
        if self.saved.item(&id).is_none_or(|old| old.name != item.name) {
            check_name(&item, &path)?;
        }
        if let Some((old, file)) = self.saved.item(&id).zip(self.files.get_mut(&id)) {
            if old.file() != item.file() && file.path.exists() {
                // Renaming first keeps the text as it is when only the place has changed.
                rename(&file.path, &path)?;
                file.path.clone_from(&path);
                self.saved.put(Item { asset: old.asset.clone(), source: old.source.clone(), ..item.clone() });
                if (&old.asset, &old.source) == (&item.asset, &item.source) {
                    return Ok(());
                }
            } else if old.file() == item.file() {
                path.clone_from(&file.path);
            }
        }
        let (known, text) = (self.files.get(&id).filter(|file| file.path == path), item.text());
        check_loads(&path, Asset::from_ron(id.kind, &text))?;
        let file = replace(known, path, text, overwrite)?;
        let within = self.within(&file.path).to_owned();
        self.broken.retain(|broken| broken.path != file.path);
        self.saved.unreadable.retain(|unreadable| unreadable.file != within);
        self.files.insert(id, file);
        self.saved.put(item);
        Ok(())
    }

    fn delete(&mut self, id: &AssetId, overwrite: Overwrite) -> Result<(), SaveError> {
        if let Some(file) = self.files.get(id).filter(|file| file.path.exists()) {
            check_unchanged(file, overwrite)?;
            fs::remove_file(&file.path).map_err(|error| SaveError::Failed { path: file.path.clone(), error })?;
        }
        self.files.remove(id);
        self.saved.remove(id);
        Ok(())
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

fn parse_bundle(path: &Path, text: &str) -> Result<Bundle, ReadError> {
    if is_json(path) { Bundle::from_json(text) } else { Bundle::from_ron(text) }
}

fn refused(path: &Path, reason: String) -> SaveError {
    SaveError::Failed { path: path.to_owned(), error: io::Error::new(io::ErrorKind::InvalidData, reason) }
}

/// A bundle can hold a name, such as `a/b`, that no file would give back.
fn check_name(item: &Item, path: &Path) -> Result<(), SaveError> {
    let flaw = file_name_flaw(item.name.as_str());
    flaw.map_or(Ok(()), |flaw| Err(refused(path, format!("`{}` cannot name a file: {flaw}", item.name))))
}

/// An edit can make what a file may not hold, such as a repeated key.
fn check_loads<T>(path: &Path, read_back: Result<T, ReadError>) -> Result<(), SaveError> {
    read_back.map(drop).map_err(|error| refused(path, format!("it would not load again: {}", error.message)))
}

fn check_free(path: &Path) -> Result<(), SaveError> {
    // Unlike `exists`, this sees a dead link.
    if path.symlink_metadata().is_ok() { Err(SaveError::InTheWay(path.to_owned())) } else { Ok(()) }
}

fn check_unchanged(file: &File, overwrite: Overwrite) -> Result<(), SaveError> {
    let has_changed = file.path.is_file() && !read_lossily(&file.path).is_ok_and(|(text, _)| text == *file.text);
    if has_changed && overwrite == Overwrite::Never {
        Err(SaveError::ChangedOutside(file.path.clone()))
    } else {
        Ok(())
    }
}

/// Writes a file, but only over the one that is `known` to be there.
fn replace(known: Option<&File>, path: PathBuf, mut text: String, overwrite: Overwrite) -> Result<File, SaveError> {
    match known {
        Some(file) => check_unchanged(file, overwrite)?,
        None => check_free(&path)?,
    }
    if known.is_some_and(|file| file.text.contains("\r\n")) && !text.contains('\r') {
        text = text.replace('\n', "\r\n");
    }
    match rewrite(&path, &text) {
        Ok(()) => Ok(File { path, text: text.into() }),
        Err(error) => Err(SaveError::Failed { path, error }),
    }
}

fn rename(from: &Path, to: &Path) -> Result<(), SaveError> {
    // Where names ignore case, a file seems to be in the way of its own new spelling.
    let is_itself = fold(&from.to_string_lossy()) == fold(&to.to_string_lossy())
        && fs::canonicalize(from).ok() == fs::canonicalize(to).ok();
    if !is_itself {
        check_free(to)?;
    }
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.map_err(|error| SaveError::Failed { path: to.to_owned(), error })
}
