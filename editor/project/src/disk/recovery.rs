//! Unsaved work, kept outside the project in case the program is killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use gasworks_core::authoring::{AssetId, Export, Rename, Rules, Vitals};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::disk::conflicts::Contents;
use crate::disk::files::{asset_in, parse_item};
use crate::refactor::rename::{NewNames, Published};
use crate::{Conflict, Document, Example, Item, Part, Project, Settings, write_atomically};

const WORK: &str = "work.json";
/// Locked for as long as the program that owns the folder runs.
const LOCK: &str = "lock";

/// All that differs from the disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// `None` for the starter or an example, before its first save.
    pub place: Option<PathBuf>,
    #[serde(default)]
    pub example: Option<Example>,
    settings: Option<KeptSettings>,
    /// What the disk held before they were changed.
    #[serde(default)]
    seen_settings: Option<KeptSettings>,
    assets: Vec<Change>,
    drafts: Vec<(PathBuf, String)>,
    /// What each file that did not load held when it was typed in. `None` if someone had changed that already.
    #[serde(default)]
    seen_broken: Vec<(PathBuf, Option<String>)>,
    #[serde(flatten)]
    new_names: NewNames,
    #[serde(default)]
    published: Published,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KeptSettings(String, Rules, Vec<Export>, #[serde(default)] Vitals, #[serde(default)] Vec<Rename>);

impl From<Settings> for KeptSettings {
    fn from(Settings { name, rules, vitals, exports, renamed }: Settings) -> Self {
        Self(name, rules, exports, vitals, renamed)
    }
}

impl From<KeptSettings> for Settings {
    fn from(KeptSettings(name, rules, exports, vitals, renamed): KeptSettings) -> Self {
        Self { name, rules, vitals, exports, renamed }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Change {
    id: AssetId,
    /// Its file and text, unless it was deleted.
    now: Option<(PathBuf, String)>,
    /// The text that the change started from, to merge it with whatever the disk holds by then.
    seen: Option<String>,
    #[serde(default)]
    seen_file: Option<PathBuf>,
}

/// What it takes to make a [`Work`], which is slow enough to leave to another thread.
#[derive(Clone)]
pub struct Unsaved {
    place: Option<PathBuf>,
    example: Option<Example>,
    project: std::sync::Arc<Project>,
    saved: Project,
    conflicts: IndexMap<Part, Conflict>,
    new_names: NewNames,
    published: Published,
}

impl Unsaved {
    fn work(&self) -> Work {
        let Self { place, example, project, saved, conflicts, new_names, published } = self;
        let base = |part: Part, on_disk| conflicts.get(&part).map_or(on_disk, |conflict| conflict.base.clone());
        let change = |id: AssetId| {
            let seen = match base(Part::from(&id), saved.item(&id).map(Contents::Asset)) {
                Some(Contents::Asset(item)) => Some(item),
                _ => None,
            };
            Change {
                now: project.item(&id).map(|item| (item.file(), item.text())),
                seen: seen.as_ref().map(Item::text),
                seen_file: seen.as_ref().map(Item::file),
                id,
            }
        };
        let mut changed = IndexSet::<AssetId>::from_iter(project.changed_since(saved));
        changed.extend(project.drafts_of_assets().map(|(id, ..)| id));
        changed.extend(new_names.assets_in(project).map(|(old, _)| old.clone()));
        let seen_broken = project.drafts.keys().filter(|file| project.asset_of_file(file).is_none()).map(|file| {
            let is_disputed = asset_in(file).is_some_and(|id| conflicts.contains_key(&Part::Asset(id)));
            let text = saved.unreadable.iter().find(|broken| broken.file == *file && !is_disputed);
            (file.clone(), text.and_then(|broken| Some(broken.text.as_ref()?.to_string())))
        });
        Work {
            place: place.clone(),
            example: *example,
            settings: (project.settings() != saved.settings()).then(|| project.settings().into()),
            seen_settings: match base(Part::Settings, Some(Contents::Settings(saved.settings()))) {
                Some(Contents::Settings(settings)) => Some(settings.into()),
                _ => None,
            },
            assets: changed.into_iter().map(change).collect(),
            drafts: project.drafts.iter().map(|(file, text)| (file.clone(), text.to_string())).collect(),
            seen_broken: seen_broken.collect(),
            new_names: new_names.clone(),
            published: published.clone(),
        }
    }
}

impl Work {
    /// Whether it was done on this very project, so that it can be restored there.
    pub fn is_on(&self, document: &Document) -> bool {
        self.place.as_ref() == document.disk().map(|disk| &disk.path) && self.example == document.example()
    }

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
            example: self.example(),
            project: self.project.clone(),
            saved: self.saved().clone(),
            conflicts: self.conflicts.clone(),
            new_names: self.new_names.clone(),
            published: self.published.clone(),
        })
    }

    /// One undo step. What has changed on the disk meanwhile is merged with it, or is in conflict.
    pub fn recover(&mut self, work: &Work) {
        self.step("restore unsaved work", |project| {
            for Change { id, now, .. } in &work.assets {
                match now.as_ref().map(|(file, text)| (parse_item(file, id, text), file, text)) {
                    Some((Ok(item), ..)) => project.put(item),
                    Some((Err(_), file, text)) => _ = project.drafts.insert(file.clone(), text.as_str().into()),
                    None => project.remove(id),
                }
            }
            project.drafts.extend(work.drafts.iter().map(|(file, text)| (file.clone(), text.as_str().into())));
            if let Some(settings) = &work.settings {
                project.set_settings(settings.clone().into());
            }
            // Files that have arrived meanwhile may use the old names.
            let restored: IndexSet<&AssetId> = work.assets.iter().map(|change| &change.id).collect();
            for (id, asset) in project.bundle.assets.clone().iter().filter(|(id, _)| !restored.contains(id)) {
                if let Some(asset) = work.new_names.carry(asset, project) {
                    project.set(id, asset);
                }
            }
        });
        self.new_names = work.new_names.clone();
        self.published = work.published.clone();
        if self.disk.is_some() {
            self.add_conflicts_with(work);
        }
        self.merge_conflicts();
    }

    fn add_conflicts_with(&mut self, work: &Work) {
        for Change { id, seen, seen_file, .. } in &work.assets {
            let theirs = self.saved().item(id);
            let file = seen_file.clone().or_else(|| theirs.as_ref().map(Item::file)).unwrap_or_default();
            let is_new_and_broken = seen.is_none() && self.saved().unreadable_file(id).is_some();
            if is_new_and_broken
                || theirs.map(|item| (item.file(), item.text())) != seen.clone().map(|text| (file.clone(), text))
            {
                let base = seen.as_ref().and_then(|text| parse_item(&file, &asset_in(&file)?, text).ok());
                self.add_conflict(id, base.map(Contents::Asset));
            }
        }
        for (file, seen) in &work.seen_broken {
            let now = self.disk().and_then(|disk| disk.broken_text(file));
            if let Some(id) = asset_in(file)
                && (seen.is_none() || now.map(|text| &**text) != seen.as_deref())
            {
                self.add_conflict(&id, None);
            }
        }
        if let (Some(_), Some(seen)) = (&work.settings, work.seen_settings.clone().map(Settings::from))
            && seen != self.saved().settings()
        {
            self.add_conflict(Part::Settings, Some(Contents::Settings(seen)));
        }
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
