//! Writes what differs from the disk, wholly or not at all.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use gasworks_core::authoring::{self, Asset, AssetId, FORMAT, ReadError, file_name_flaw, fold};
use indexmap::IndexSet;

use crate::disk::files::{encoded_like, read_lossily};
use crate::disk::opening::{File, is_json, parse_bundle};
use crate::disk::splice;
use crate::disk::transaction::{CommitError, Transaction, is_taken};
use crate::refactor::rename::NewNames;
use crate::{Disk, Folder, Item, PROJECT_FILE, Project};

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
    #[error("{}: the project is no longer there", .0.display())]
    Gone(PathBuf),
    /// The file is within the project.
    #[error("{}: what was typed after its text last read is not saved", .0.display())]
    Draft(PathBuf),
}

fn format_in(settings: &str) -> Option<u32> {
    authoring::Project::from_ron(settings).ok().map(|settings| settings.format)
}

impl Disk {
    /// Writes a whole project into a folder that holds none.
    pub fn create(folder: &Path, project: &Project) -> Result<Self, SaveError> {
        Self::create_from(None, folder, project)
    }

    /// The same, with a copy of each asset's file that did not load from the `old` place.
    pub(crate) fn create_from(old: Option<&Disk>, folder: &Path, project: &Project) -> Result<Self, SaveError> {
        if folder.join(PROJECT_FILE).exists() {
            return Err(SaveError::HoldsAProject(folder.to_owned()));
        } else if let Some((id, _)) = project.bundle.repeats.first() {
            return Err(refused(folder, format!("another {} is also called `{}`", id.kind.noun(), id.name)));
        }
        check_new_folders(folder)?;
        let mut disk = Self::blank(folder);
        let mut save = Save::new(&disk, Overwrite::Never);
        let mut copied = Vec::new();
        for file in project.unreadable.iter().filter(|file| file.asset().is_some_and(|id| !project.contains(&id))) {
            let Some(old) = old.filter(|old| file.text.is_some() && !old.is_gone()) else { continue };
            let (from, to) = (old.path.join(&file.file), folder.join(&file.file));
            save.transaction.create(&to, &fs::read(&from).map_err(failed(&from))?).map_err(failed(&to))?;
            copied.push((to, file));
        }
        for item in project.ids().filter_map(|id| project.item(id)) {
            save.asset(item, None)?;
        }
        // Last, since it is what makes the folder a project.
        save.settings(project, project.bundle.format())?;
        let written = save.commit()?;
        disk.note(written, project);
        for (path, file) in copied {
            disk.set_aside(&path, file.code, file.error.clone());
        }
        Ok(disk)
    }

    /// Writes the files that differ. With any error, none has changed.
    pub fn save(&mut self, project: &Project, overwrite: Overwrite) -> Vec<SaveError> {
        self.save_renamed(project, &NewNames::default(), overwrite)
    }

    /// The same, where a renamed asset takes its file along, and so its permissions, encoding and link.
    pub fn save_renamed(&mut self, project: &Project, new_names: &NewNames, overwrite: Overwrite) -> Vec<SaveError> {
        if self.is_gone() {
            return vec![SaveError::Gone(self.path.clone())];
        }
        let mut save = Save::new(self, overwrite);
        let results = if self.is_bundle { vec![save.bundle(project)] } else { save.folder(project, new_names) };
        let mut errors: Vec<SaveError> = results.into_iter().filter_map(Result::err).collect();
        // A full disk is no fault of any one file, and is said once.
        let is_full = |error: &SaveError| matches!(error, SaveError::Failed { error, .. } if error.kind() == io::ErrorKind::StorageFull);
        errors.dedup_by(|one, other| is_full(one) && is_full(other));
        if !errors.is_empty() {
            return errors;
        }
        match save.commit() {
            Ok(written) => self.note(written, project),
            Err(error) => return vec![error],
        }
        Vec::new()
    }

    /// Its folder has been moved or emptied, so the files that differ would be all that there is of it.
    pub fn is_gone(&self) -> bool {
        !self.is_bundle && !self.path.join(PROJECT_FILE).exists() && !self.files.values().any(|file| file.path.exists())
    }

    /// Only a file that did not load takes text that may not read. It loads when the disk is next read.
    pub(crate) fn takes_draft(&self, project: &Project, file: &Path) -> bool {
        project.asset_of_file(file).is_none()
            && (self.broken_text(file).is_some() || (!self.is_bundle && !self.path.join(file).exists()))
    }

    fn note(&mut self, written: Written, project: &Project) {
        if let Some(main) = written.main {
            self.main = Some(main);
            self.saved.set_settings(project.settings());
        }
        if self.is_bundle {
            self.saved = Project { drafts: Default::default(), ..project.clone() };
        }
        let emptied = |folder: &Folder| {
            let holds_any = |project: &Project| project.ids().any(|id| project.folder(id).0.starts_with(&folder.0));
            let path = folder.path();
            holds_any(&self.saved)
                && !holds_any(project)
                && !project.unreadable.iter().any(|file| file.file.starts_with(&path))
        };
        let respelt: Vec<_> = written.respellings.into_iter().filter(|(folder, _)| emptied(folder)).collect();
        for id in &written.given_up {
            let Some(file) = self.files.remove(id) else { continue };
            let within = self.within(&file.path).to_owned();
            self.broken.retain(|broken| broken.path != file.path);
            self.saved.unreadable.retain(|unreadable| unreadable.file != within);
        }
        for id in written.removed {
            self.saved.remove(&id);
        }
        self.files.extend(written.assets.iter().map(|(item, file)| (item.id(), file.clone())));
        for (folder, name) in respelt.iter().rev() {
            self.respell_folder(folder, name);
        }
        for (item, _) in written.assets {
            let folder = Folder::of(self.within(&self.files[&item.id()].path));
            self.saved.put(Item { folder, ..item });
        }
    }

    /// If this fails, the assets are still saved, in the folder as it was spelt.
    fn respell_folder(&mut self, folder: &Folder, name: &str) {
        let from = self.path.join(folder.path());
        let to = from.with_file_name(name);
        if fs::rename(&from, &to).is_err() {
            return;
        }
        for file in self.files.values_mut() {
            if let Ok(within) = file.path.strip_prefix(&from) {
                file.path = to.join(within);
            }
        }
    }
}

/// A save that is being got ready.
struct Save<'d> {
    disk: &'d Disk,
    overwrite: Overwrite,
    transaction: Transaction,
    /// The paths of the files that may move or go, folded.
    vacated: HashSet<String>,
    /// The folders in each folder, with those that this save makes.
    listings: HashMap<PathBuf, Vec<String>>,
    written: Written,
}

/// What a [`Disk`] has to know once the save is done.
#[derive(Default)]
struct Written {
    main: Option<File>,
    assets: Vec<(Item, File)>,
    removed: Vec<AssetId>,
    /// The assets whose old files have been replaced, moved or deleted.
    given_up: Vec<AssetId>,
    /// Folders on the disk, each with the other spelling that an asset asked for.
    respellings: BTreeMap<Folder, String>,
}

impl<'d> Save<'d> {
    fn new(disk: &'d Disk, overwrite: Overwrite) -> Self {
        let (transaction, vacated, listings, written) = Default::default();
        Self { disk, overwrite, transaction, vacated, listings, written }
    }

    fn commit(self) -> Result<Written, SaveError> {
        match self.transaction.commit() {
            Ok(()) => Ok(self.written),
            Err(CommitError { path, error }) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(SaveError::InTheWay(path))
            }
            Err(CommitError { path, error }) => Err(SaveError::Failed { path, error }),
        }
    }

    fn bundle(&mut self, project: &Project) -> Result<(), SaveError> {
        let disk = self.disk;
        if project.settings() == disk.saved.settings() && project.changed_since(&disk.saved).is_empty() {
            return Ok(());
        }
        let text = if is_json(&disk.path) {
            project.bundle.to_json()
        } else {
            project.bundle_text(disk.main_source.as_deref())
        };
        check_loads(&disk.path, parse_bundle(&disk.path, &text))?;
        self.written.main = Some(self.file(disk.main.as_ref(), disk.path.clone(), text)?);
        Ok(())
    }

    /// Goes on after an error, so that all read-only files are named at once.
    fn folder(&mut self, project: &Project, new_names: &NewNames) -> Vec<Result<(), SaveError>> {
        let disk = self.disk;
        let mut changed = IndexSet::<AssetId>::from_iter(project.changed_since(&disk.saved));
        let renamed: HashMap<&AssetId, &AssetId> =
            new_names.assets_in(project).filter(|(old, _)| disk.files.contains_key(*old)).collect();
        changed.extend(renamed.iter().flat_map(|(old, new)| [(*old).clone(), (*new).clone()]));
        // The asset whose file each one has from now on.
        let mut heirs: HashMap<&AssetId, &AssetId> = renamed.iter().map(|(old, new)| (*new, *old)).collect();
        for id in changed.iter().filter(|id| project.contains(id) && !renamed.contains_key(id)) {
            heirs.entry(id).or_insert(id);
        }
        let inherited: HashSet<&AssetId> = heirs.values().copied().collect();

        let mut results = Vec::new();
        for id in &changed {
            let Some(file) = disk.files.get(id) else { continue };
            self.vacated.insert(fold(&file.path.to_string_lossy()));
            self.written.given_up.push(id.clone());
            if !inherited.contains(id) {
                results.push(self.delete(file));
            }
        }
        for id in &changed {
            match project.item(id) {
                Some(item) => results.push(self.asset(item, heirs.get(id).copied())),
                None => self.written.removed.push(id.clone()),
            }
        }
        for (file, text) in project.drafts.iter().filter(|(file, _)| disk.takes_draft(project, file)) {
            let path = disk.path.join(file);
            let known = disk.broken.iter().find(|broken| broken.path == path);
            results.push(self.file(known, path, text.to_string()).map(drop));
        }
        // While its text is being mended, the settings wait to be merged with that.
        let is_mended = disk.main.is_none() && project.drafts.contains_key(Path::new(PROJECT_FILE));
        let on_disk = disk.main.as_ref().and_then(|main| format_in(&main.text));
        let format = self.format(project, on_disk.unwrap_or(1), &changed);
        if (project.settings() != disk.saved.settings() || on_disk.is_some_and(|on_disk| on_disk != format))
            && !is_mended
        {
            results.push(self.settings(project, format));
        }
        results
    }

    /// It is raised by the first save that needs it. It goes back only as far as it was when it was read, as after an
    /// undo, and only if every file loaded, since one that did not may need it.
    fn format(&self, project: &Project, on_disk: u32, changed: &IndexSet<AssetId>) -> u32 {
        let as_read = self.disk.main_source.as_deref().and_then(format_in).unwrap_or(on_disk);
        if as_read < on_disk && project.unreadable.is_empty() {
            return as_read.max(project.bundle.format());
        }
        let mut format = on_disk.max(authoring::Project::from(project.settings()).format);
        for asset in changed.iter().filter_map(|id| project.bundle.assets.get(id)) {
            if format < FORMAT {
                format = format.max(project.bundle.format_of(asset));
            }
        }
        format
    }

    fn settings(&mut self, project: &Project, format: u32) -> Result<(), SaveError> {
        let disk = self.disk;
        let settings = authoring::Project { format, ..project.settings().into() };
        let text = splice::settings_text(disk.main_source.as_deref(), &settings);
        self.written.main = Some(self.file(disk.main.as_ref(), disk.path.join(PROJECT_FILE), text)?);
        Ok(())
    }

    /// `old` is the asset whose file it takes over.
    fn asset(&mut self, item: Item, old: Option<&AssetId>) -> Result<(), SaveError> {
        let disk = self.disk;
        let (known, saved) = (old.and_then(|old| disk.files.get(old)), old.and_then(|old| disk.saved.item(old)));
        if saved.as_ref().is_none_or(|saved| saved.name != item.name)
            && let Some(flaw) = file_name_flaw(item.name.as_str())
        {
            // A bundle can hold a name, such as `a/b`, that no file would give back.
            return Err(refused(&disk.path.join(item.file()), format!("`{}` cannot name a file: {flaw}", item.name)));
        }
        let path = match known {
            Some(file) if saved.is_some_and(|saved| saved.file() == item.file()) => file.path.clone(),
            _ => disk.path.join(Item { folder: self.as_spelt_on_disk(&item.folder), ..item.clone() }.file()),
        };
        let text = item.text();
        check_loads(&path, Asset::from_ron(item.asset.kind(), &text))?;
        let file = self.file(known, path, text)?;
        self.written.assets.push((item, file));
        Ok(())
    }

    /// Two folders that differ only in case would be one on Windows and macOS, so none is made anywhere.
    fn as_spelt_on_disk(&mut self, wanted: &Folder) -> Folder {
        let mut found = Folder::default();
        for name in &wanted.0 {
            let listing = self.listings.entry(self.disk.path.join(found.path())).or_insert_with_key(|parent| {
                let entries = fs::read_dir(parent).into_iter().flatten().flatten();
                let folders = entries.filter(|entry| entry.path().is_dir());
                folders.filter_map(|entry| entry.file_name().into_string().ok()).collect()
            });
            if listing.contains(name) {
                found.0.push(name.clone());
            } else if let Some(other) = listing.iter().find(|other| fold(other) == fold(name)) {
                found.0.push(other.clone());
                self.written.respellings.insert(found.clone(), name.clone());
            } else {
                listing.push(name.clone());
                found.0.push(name.clone());
            }
        }
        found
    }

    /// Puts `text` at `path`, in the file that is `known` or else in a new one.
    fn file(&mut self, known: Option<&File>, path: PathBuf, mut text: String) -> Result<File, SaveError> {
        if let Some(file) = known {
            self.check_unchanged(file)?;
            if file.text.contains("\r\n") && !text.contains('\r') {
                text = text.replace('\n', "\r\n");
            }
        }
        let known = known.filter(|file| file.path.exists());
        let is_new_place = known.is_none_or(|file| file.path != path);
        if is_new_place && is_taken(&path) && !self.vacated.contains(&fold(&path.to_string_lossy())) {
            return Err(SaveError::InTheWay(path));
        }
        match known {
            None => self.transaction.create(&path, text.as_bytes()).map_err(failed(&path))?,
            Some(file) => {
                if *file.text != text || self.overwrite == Overwrite::OutsideChanges {
                    let bytes = encoded_like(&file.path, &text);
                    self.transaction.write(&file.path, &bytes).map_err(failed(&file.path))?;
                }
                if is_new_place {
                    self.transaction.rename(&file.path, &path).map_err(failed(&file.path))?;
                }
            }
        }
        Ok(File { path, text: text.into() })
    }

    fn delete(&mut self, file: &File) -> Result<(), SaveError> {
        if !file.path.exists() {
            return Ok(());
        }
        self.check_unchanged(file)?;
        self.transaction.remove(&file.path).map_err(failed(&file.path))
    }

    /// A file that is gone has changed too. Writing it again could bring back a name that someone has given up.
    fn check_unchanged(&self, file: &File) -> Result<(), SaveError> {
        if self.overwrite == Overwrite::Never && !read_lossily(&file.path).is_ok_and(|(text, _)| text == *file.text) {
            return Err(SaveError::ChangedOutside(file.path.clone()));
        }
        Ok(())
    }
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> SaveError {
    |error| SaveError::Failed { path: path.to_owned(), error }
}

fn refused(path: &Path, reason: String) -> SaveError {
    failed(path)(io::Error::new(io::ErrorKind::InvalidData, reason))
}

/// An edit can make what a file may not hold, such as a repeated key.
fn check_loads<T>(path: &Path, read_back: Result<T, ReadError>) -> Result<(), SaveError> {
    read_back.map(drop).map_err(|error| refused(path, format!("it would not load again: {}", error.message)))
}

/// The folders that are yet to be made have to be legal on Windows too. They may be hidden.
fn check_new_folders(folder: &Path) -> Result<(), SaveError> {
    for name in folder.ancestors().take_while(|folder| !folder.is_dir()).filter_map(Path::file_name) {
        let name = name.to_string_lossy();
        if let Some(flaw) = file_name_flaw(&name.strip_prefix('.').map_or(name.to_string(), |rest| format!("_{rest}")))
        {
            return Err(refused(folder, format!("`{name}` cannot name a folder: {flaw}")));
        }
    }
    Ok(())
}
