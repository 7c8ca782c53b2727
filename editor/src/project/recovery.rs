//! Unsaved work, kept outside the project in case the program is killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use gasworks_core::authoring::{AssetId, Export, Rules};
use serde::{Deserialize, Serialize};

use super::files::{asset_in, parse_item};
use super::rename::NewNames;
use super::{Document, Project, Settings, write_atomically};

const WORK: &str = "work.json";
/// Locked for as long as the program that owns the folder runs.
const LOCK: &str = "lock";

/// All that differs from the disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// `None` for the starter, before its first save.
    pub place: Option<PathBuf>,
    settings: Option<(String, Rules, Vec<Export>)>,
    assets: Vec<Change>,
    drafts: Vec<(PathBuf, String)>,
    #[serde(default)]
    new_names: NewNames,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Change {
    id: AssetId,
    /// Its file and text, unless it was deleted.
    now: Option<(PathBuf, String)>,
    /// What the disk held, to tell whether someone has changed that since. Empty if they already had.
    seen: Option<String>,
}

/// What it takes to make a [`Work`], which is slow enough to leave to another thread.
#[derive(Clone)]
pub struct Unsaved {
    place: Option<PathBuf>,
    project: std::sync::Arc<Project>,
    saved: Project,
    conflicts: Vec<AssetId>,
    new_names: NewNames,
}

fn seen(saved: &Project, id: &AssetId) -> Option<String> {
    saved.bundle.assets.get(id).map(|asset| asset.to_ron())
}

impl Unsaved {
    fn work(&self) -> Work {
        let Self { place, project, saved, conflicts, new_names } = self;
        let change = |id: AssetId| Change {
            now: project.item(&id).map(|item| (item.file(), item.text())),
            seen: if conflicts.contains(&id) { Some(String::new()) } else { seen(saved, &id) },
            id,
        };
        Work {
            place: place.clone(),
            settings: Some(project.settings())
                .filter(|settings| *settings != saved.settings())
                .map(|settings| (settings.name, settings.rules, settings.exports)),
            assets: project.changed_since(saved).into_iter().map(change).collect(),
            drafts: project.drafts.iter().map(|(file, text)| (file.clone(), text.to_string())).collect(),
            new_names: new_names.clone(),
        }
    }
}

impl Work {
    pub fn names(&self) -> Vec<String> {
        let drafts = self
            .drafts
            .iter()
            .map(|(file, _)| asset_in(file).map_or(file.display().to_string(), |id| id.name.to_string()));
        let mut names: Vec<String> =
            self.assets.iter().map(|change| change.id.name.to_string()).chain(drafts).collect();
        names.sort();
        names.dedup();
        names.extend(self.settings.as_ref().map(|_| "the project's settings".to_owned()));
        names
    }
}

impl Document {
    /// `None` if all is saved.
    pub fn unsaved(&self) -> Option<Unsaved> {
        self.has_unsaved_work().then(|| Unsaved {
            place: self.disk().map(|disk| disk.path.clone()),
            project: self.project.clone(),
            saved: self.saved().clone(),
            conflicts: self.conflicts().cloned().collect(),
            new_names: self.new_names.clone(),
        })
    }

    /// One undo step. An asset whose file has changed meanwhile is in conflict.
    pub fn recover(&mut self, work: &Work) {
        let stale: Vec<AssetId> = work
            .assets
            .iter()
            .filter(|change| change.seen != seen(self.saved(), &change.id))
            .map(|change| change.id.clone())
            .collect();
        self.step("restore unsaved work", |project| {
            for Change { id, now, .. } in &work.assets {
                match now.as_ref().map(|(file, text)| (parse_item(file, id, text), file, text)) {
                    Some((Ok(item), ..)) => project.put(item),
                    Some((Err(_), file, text)) => _ = project.drafts.insert(file.clone(), text.as_str().into()),
                    None => project.remove(id),
                }
            }
            project.drafts.extend(work.drafts.iter().map(|(file, text)| (file.clone(), text.as_str().into())));
            work.settings
                .clone()
                .into_iter()
                .for_each(|(name, rules, exports)| project.set_settings(Settings { name, rules, exports }));
        });
        self.new_names = work.new_names.clone();
        self.conflicts.extend(stale.into_iter().filter(|_| self.disk.is_some()));
        self.compare_with_disk();
    }
}

/// One running program's folder among the recovery folders.
pub struct Shelter {
    folder: PathBuf,
    _lock: File,
}

impl Shelter {
    pub fn new(recovery: &Path) -> io::Result<Self> {
        fs::create_dir_all(recovery)?;
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(recovery)?.keep();
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn keep(&self, unsaved: Option<&Unsaved>) -> io::Result<()> {
        match unsaved {
            Some(unsaved) => write_atomically(&self.folder.join(WORK), serde_json::to_string(&unsaved.work())?),
            None => fs::remove_file(self.folder.join(WORK))
                .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }),
        }
    }
}

/// Work whose program is no longer running.
#[derive(Clone, Debug)]
pub struct Orphan {
    pub work: Work,
    folder: PathBuf,
}

impl Orphan {
    /// Newest first. Folders that hold no work are cleared away.
    pub fn all(recovery: &Path) -> Vec<Self> {
        let mut found = Vec::new();
        for folder in fs::read_dir(recovery).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
                let (file, written) =
                    (folder.join(WORK), fs::metadata(folder.join(WORK)).and_then(|file| file.modified()));
                let work = fs::read_to_string(file).ok().and_then(|text| serde_json::from_str(&text).ok());
                match (work, written) {
                    (Some(work), Ok(written)) => found.push((written, Self { work, folder })),
                    (_, Err(error)) if error.kind() == io::ErrorKind::NotFound => _ = fs::remove_dir_all(folder),
                    _ => {}
                }
            }
        }
        found.sort_by_key(|(written, _)| std::cmp::Reverse(*written));
        found.into_iter().map(|(_, orphan)| orphan).collect()
    }

    pub fn discard(&self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
