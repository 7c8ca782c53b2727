//! The open project, with its history and its place on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::{AssetId, Referent};

use super::files::asset_in;
use super::history::{History, Part, Step};
use super::rename::{NewNames, Renaming};
use super::{Disk, OpenError, Overwrite, Project, SaveError};

pub struct Document {
    pub(super) project: Arc<Project>,
    /// `None` until it is first saved.
    pub(super) disk: Option<Disk>,
    pub(super) conflicts: indexmap::IndexSet<AssetId>,
    pub(super) new_names: NewNames,
    /// The file whose draft has just stopped an edit.
    obstacle: Option<PathBuf>,
    /// What "unsaved" compares with while there is no disk.
    pristine: Arc<Project>,
    unsaved: HashSet<AssetId>,
    history: History,
    /// The label of the gesture in progress, which becomes a step when it ends.
    gesture: Option<String>,
    /// The project before the latest gesture, until something is undone or redone.
    before: Option<Arc<Project>>,
}

impl Document {
    pub fn unplaced(project: Project) -> Self {
        let project = Arc::new(project);
        let (unsaved, history, conflicts) = Default::default();
        Self {
            pristine: project.clone(),
            project,
            disk: None,
            conflicts,
            new_names: NewNames::default(),
            obstacle: None,
            unsaved,
            history,
            gesture: None,
            before: None,
        }
    }

    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let disk = Disk::open(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))?;
        let unplaced = Self::unplaced(disk.saved.clone());
        Ok(Self { disk: Some(disk), ..unplaced })
    }

    pub fn project(&self) -> &Arc<Project> {
        &self.project
    }

    pub fn before_last_edit(&self) -> Option<&Arc<Project>> {
        self.before.as_ref()
    }

    pub fn disk(&self) -> Option<&Disk> {
        self.disk.as_ref()
    }

    pub fn saved(&self) -> &Project {
        self.disk.as_ref().map_or(&self.pristine, |disk| &disk.saved)
    }

    pub fn unsaved_assets(&self) -> &HashSet<AssetId> {
        &self.unsaved
    }

    pub fn has_unsaved_work(&self) -> bool {
        !self.unsaved.is_empty()
            || !self.project.drafts.is_empty()
            || self.project.settings() != self.saved().settings()
    }

    pub(super) fn compare_with_disk(&mut self) {
        let drafted = self.project.drafts.keys().filter_map(|file| asset_in(file));
        self.unsaved = self.project.changed_since(self.saved()).into_iter().chain(drafted).collect();
        self.conflicts.retain(|id| self.unsaved.contains(id) || self.new_names.of(id, &self.project).is_some());
    }

    /// After these have come anew from the disk.
    pub(super) fn forget(&mut self, reloaded: &HashSet<Part>) {
        self.end_gesture();
        self.before = None;
        self.history.forget(reloaded);
    }

    /// Makes a change as part of a gesture. It joins the gesture in progress if it has its label.
    /// One that reaches an asset behind its draft is not made at all, since mending the draft would revert it.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Project)) {
        if self.gesture.as_deref() != Some(label) {
            self.end_gesture();
            (self.gesture, self.before) = (Some(label.to_owned()), Some(self.project.clone()));
        }
        let drafted = Some(self.project.clone()).filter(|project| !project.drafts.is_empty());
        change(Arc::make_mut(&mut self.project));
        if let Some(earlier) = drafted
            && let Some(file) = self.project.draft_left_behind(&earlier).cloned()
        {
            (self.obstacle, self.project) = (Some(file), earlier);
        }
        self.compare_with_disk();
    }

    /// The file whose draft has stopped an edit since this was last asked.
    pub fn take_obstacle(&mut self) -> Option<PathBuf> {
        self.obstacle.take()
    }

    /// One step, to the project that `renaming` has given.
    pub fn rename(&mut self, renaming: &Renaming, renamed: Project) {
        self.end_gesture();
        let Some(mut step) = Step::between(renaming.label(), &self.project, &renamed) else { return };
        if let Referent::Asset(old) = &renaming.what {
            step.renamed = Some([old.clone(), AssetId::new(old.kind, renaming.to.clone())]);
        }
        step.renamed.iter().for_each(|names| self.new_names.note(names));
        self.history.push(step);
        self.before = Some(std::mem::replace(&mut self.project, Arc::new(renamed)));
        self.compare_with_disk();
    }

    /// Makes a change that is a step by itself.
    pub fn step(&mut self, label: &str, change: impl FnOnce(&mut Project)) {
        self.end_gesture();
        self.edit(label, change);
        self.end_gesture();
    }

    pub fn end_gesture(&mut self) {
        let ended = self.gesture.take().zip(self.before.as_ref());
        if let Some(step) = ended.and_then(|(label, before)| Step::between(label, before, &self.project)) {
            self.history.push(step);
        }
    }

    /// The gesture in progress, if it has changed anything.
    fn pending_step(&self) -> Option<&str> {
        self.gesture.as_deref().filter(|_| self.before.as_ref().is_some_and(|before| self.project.differs_from(before)))
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.pending_step().or_else(|| Some(&self.history.next_undo()?.label))
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.next_redo().filter(|_| self.pending_step().is_none()).map(|step| step.label.as_str())
    }

    /// Passes over the next step, and returns its label, if a change on the disk has closed the way across it.
    pub fn drop_lost_step(&mut self, is_back: bool) -> Option<String> {
        self.end_gesture();
        self.history.drop_lost_step(is_back)
    }

    /// Returns the assets that it changed.
    pub fn undo(&mut self) -> Vec<AssetId> {
        self.travel(History::undo)
    }

    /// Returns the assets that it changed.
    pub fn redo(&mut self) -> Vec<AssetId> {
        self.travel(History::redo)
    }

    fn travel(&mut self, go: for<'a> fn(&'a mut History, &mut Project) -> Option<&'a Step>) -> Vec<AssetId> {
        self.end_gesture();
        self.before = None;
        // A new value, so that whatever was worked out from the old one can tell.
        let mut project = Project::clone(&self.project);
        let step = go(&mut self.history, &mut project);
        step.iter().flat_map(|step| &step.renamed).for_each(|names| self.new_names.note(names));
        let changed = step.into_iter().flat_map(Step::assets).cloned().collect();
        self.project = Arc::new(project);
        self.compare_with_disk();
        changed
    }

    /// Does nothing until the project has a place on disk.
    pub fn save(&mut self, overwrite: Overwrite) -> Vec<SaveError> {
        self.end_gesture();
        let Some(disk) = &mut self.disk else { return Vec::new() };
        let (mut project, mut errors) = (Project::clone(&self.project), Vec::new());
        for id in &self.conflicts {
            project.copy_from(&disk.saved, id);
            errors.push(SaveError::ChangedOutside(
                disk.file_even_if_broken(id).map_or(&disk.path, |file| &file.path).clone(),
            ));
        }
        let drafts = std::mem::take(&mut project.drafts);
        errors.extend(disk.save(&project, overwrite));
        let mut left = drafts.clone();
        left.retain(|file, text| {
            let id = asset_in(file);
            let is_loaded = id.as_ref().is_some_and(|id| self.project.contains(id));
            id.is_some_and(|id| self.conflicts.contains(&id))
                || disk.save_draft(file, text, is_loaded).map_err(|error| errors.push(error)).is_err()
        });
        // An old name matters for as long as its file is there.
        self.new_names
            .retain(|old| !self.project.contains(old) && (disk.saved.contains(old) || self.conflicts.contains(old)));
        if left != drafts || disk.saved.unreadable != self.project.unreadable {
            self.project = Arc::new(Project {
                drafts: left,
                unreadable: disk.saved.unreadable.clone(),
                ..Project::clone(&self.project)
            });
        }
        self.compare_with_disk();
        errors
    }

    /// Writes the whole project into a new folder, which is its place from then on.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), SaveError> {
        self.end_gesture();
        self.disk =
            Some(Disk::create(&std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()), &self.project)?);
        // Files that did not load stay behind in the old folder.
        (self.conflicts, self.new_names) = Default::default();
        self.project = Arc::new(Project { unreadable: Vec::new(), ..Project::clone(&self.project) });
        self.compare_with_disk();
        Ok(())
    }
}
