//! The open project, with its history and its place on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::{AssetId, Referent};

use crate::disk::files::asset_in;
use crate::edit::history::{History, Part, Step};
use crate::edit::sheet_links;
use crate::refactor::rename::{NewNames, Published, Renamed, Renaming};
use crate::{Conflict, Disk, Example, Item, OpenError, Overwrite, Project, SaveError, resolved};

pub struct Document {
    pub(crate) project: Arc<Project>,
    /// `None` until it is first saved.
    pub(crate) disk: Option<Disk>,
    pub(crate) conflicts: indexmap::IndexMap<Part, Conflict>,
    pub(crate) new_names: NewNames,
    pub(crate) published: Published,
    /// Assets that came from the disk with an old name in them, which no rename's step holds.
    pub(crate) renamed_on_arrival: HashSet<AssetId>,
    /// The file whose draft has just stopped an edit.
    pub(crate) obstacle: Option<PathBuf>,
    /// What "unsaved" compares with while there is no disk.
    pristine: Arc<Project>,
    /// The example game that it was opened as.
    opened_as: Option<Example>,
    unsaved: HashSet<AssetId>,
    pub(crate) history: History,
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
            opened_as: None,
            project,
            disk: None,
            conflicts,
            new_names: NewNames::default(),
            published: Published::default(),
            renamed_on_arrival: HashSet::new(),
            obstacle: None,
            unsaved,
            history,
            gesture: None,
            before: None,
        }
    }

    pub fn of_example(example: Example) -> Self {
        Self { opened_as: Some(example), ..Self::unplaced(example.project()) }
    }

    /// The example game that this is, until it is saved as a project of its own.
    pub fn example(&self) -> Option<Example> {
        self.opened_as.filter(|_| self.disk.is_none())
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

    /// Where the paths of linked sheets start from, once the project has a place.
    pub fn link_folder(&self) -> Option<PathBuf> {
        self.disk.as_ref().map(sheet_links::folder_of)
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

    pub(crate) fn compare_with_disk(&mut self) {
        let drafted = self.project.drafts.keys().filter_map(|file| asset_in(file));
        self.unsaved = self.project.changed_since(self.saved()).into_iter().chain(drafted).collect();
        let has_settings = self.project.settings() != self.saved().settings();
        self.conflicts.retain(|part, _| match part {
            Part::Asset(id) => self.unsaved.contains(id) || self.new_names.of(id, &self.project).is_some(),
            Part::Settings => has_settings,
        });
        if self.unsaved.is_empty() && self.conflicts.is_empty() {
            self.new_names = NewNames::default();
        }
    }

    /// After these have come anew from the disk.
    pub(crate) fn forget(&mut self, reloaded: &HashSet<Part>) {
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

    /// The project as it is now has been exported or kept for comparing, so renames of its names need a record.
    pub fn note_published(&mut self) {
        let saved = self.disk.as_ref().map_or(&*self.pristine, |disk| &disk.saved);
        self.published.note(&self.project.bundle, &saved.bundle);
    }

    /// Whether renaming it leaves a record or a redirect.
    pub fn is_published(&self, what: &Referent) -> bool {
        self.published.includes(what, &self.saved().bundle, &self.project.bundle)
    }

    /// One step with its records, however many names went along.
    pub fn rename(&mut self, mut renamed: Renamed) {
        self.end_gesture();
        renamed.record(&self.project, &self.saved().bundle, &self.published);
        let Renamed { project: renamed, renamings, .. } = renamed;
        let label = renamings.first().map(Renaming::label).unwrap_or_default();
        let Some(mut step) = Step::between(label, &self.project, &renamed) else { return };
        for renaming in &renamings {
            self.new_names.note(renaming);
        }
        step.renamings = renamings;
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

    /// What names become when the next step is undone or redone. A merge has no way back.
    pub fn next_renaming(&self, is_back: bool) -> Option<Vec<Renaming>> {
        let step = if is_back { self.history.next_undo() } else { self.history.next_redo() }?;
        if self.pending_step().is_some() || step.renamings.is_empty() {
            None
        } else if is_back {
            step.renamings.iter().rev().map(Renaming::reversed).collect()
        } else {
            Some(step.renamings.clone())
        }
    }

    /// Passes over the next step, and returns its label, if a change on the disk has closed the way across it.
    pub fn drop_lost_step(&mut self, is_back: bool) -> Option<String> {
        self.end_gesture();
        self.history.drop_lost_step(is_back)
    }

    /// Returns the assets that it changed.
    pub fn undo(&mut self) -> Vec<AssetId> {
        self.travel(true)
    }

    /// Returns the assets that it changed.
    pub fn redo(&mut self) -> Vec<AssetId> {
        self.travel(false)
    }

    fn travel(&mut self, is_back: bool) -> Vec<AssetId> {
        self.end_gesture();
        self.before = None;
        let made = self.next_renaming(is_back);
        // A new value, so that whatever was worked out from the old one can tell.
        let mut project = Project::clone(&self.project);
        let step = if is_back { self.history.undo(&mut project) } else { self.history.redo(&mut project) };
        let mut changed: Vec<AssetId> = step.into_iter().flat_map(Step::assets).cloned().collect();
        let renamings = step.map_or(&[][..], |step| &step.renamings);
        if is_back {
            for renaming in renamings.iter().rev() {
                self.new_names.note_undone(renaming);
            }
        } else {
            for renaming in renamings {
                self.new_names.note(renaming);
            }
        }
        let late = Vec::from_iter(self.renamed_on_arrival.iter().filter(|id| !changed.contains(id)).cloned());
        for made in made.into_iter().flatten() {
            changed.extend(made.carry_into(&mut project, &late));
        }
        self.project = Arc::new(project);
        self.compare_with_disk();
        changed
    }

    /// Leaves out what is in conflict, and typing that does not read. With any other error, nothing is written.
    /// Does nothing until the project has a place on disk.
    pub fn save(&mut self, overwrite: Overwrite) -> Vec<SaveError> {
        self.end_gesture();
        // Edits since may have settled one.
        self.merge_conflicts();
        let earlier = self.saved().bundle.clone();
        let Some(disk) = &mut self.disk else { return Vec::new() };
        let (mut project, mut errors) = (Project::clone(&self.project), Vec::new());
        for part in self.conflicts.keys() {
            let file = match part {
                Part::Asset(id) => {
                    project.copy_from(&disk.saved, id);
                    project.drop_draft(id);
                    disk.file_even_if_broken(id)
                }
                Part::Settings => {
                    project.set_settings(disk.saved.settings());
                    disk.main.as_ref()
                }
            };
            errors.push(SaveError::ChangedOutside(file.map_or(&disk.path, |file| &file.path).clone()));
        }
        // A rename without the file in conflict would leave both names on the disk.
        if !errors.is_empty() && !self.new_names.is_empty() {
            return errors;
        }
        let (taken, refused): (Vec<_>, Vec<_>) =
            project.drafts.keys().cloned().partition(|file| disk.takes_draft(&project, file));
        let failures = disk.save_renamed(&project, &self.new_names, overwrite);
        if !failures.is_empty() {
            errors.extend(failures);
            return errors;
        }
        errors.extend(refused.into_iter().map(SaveError::Draft));
        self.published.note(&project.bundle, &earlier);
        self.note_save(&taken);
        errors
    }

    /// Writes the whole project into a new folder, which is its place from then on.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), SaveError> {
        self.end_gesture();
        // Windows drops a last dot or space from a path that is made absolute, so the name is checked as typed.
        let folder = std::env::current_dir().unwrap_or_default().join(folder).components().collect::<PathBuf>();
        let mut moved = Project::clone(&self.project);
        sheet_links::rebase(&mut moved, self.link_folder().as_deref(), &resolved(&folder));
        let disk = Disk::create_from(self.disk.as_ref(), &folder, &moved)?;
        self.note_published();
        self.disk = Some(disk);
        if moved.differs_from(&self.project) {
            self.project = Arc::new(moved);
        }
        self.conflicts.clear();
        self.note_save(&[]);
        Ok(())
    }

    /// Makes the project agree with what a save has made of it. `drafts` are those that it wrote.
    fn note_save(&mut self, drafts: &[PathBuf]) {
        let mut project = Project::clone(&self.project);
        project.drafts.retain(|file, _| !drafts.contains(file));
        project.unreadable.clone_from(&self.saved().unreadable);
        // A folder may have been there already, in another letter case.
        for id in project.changed_since(self.saved()).iter().filter(|id| !self.is_in_conflict(id)) {
            if let Some(item) = project.item(id) {
                project.put(Item { folder: self.saved().folder(id).clone(), ..item });
            }
        }
        if project.differs_from(&self.project) || project.unreadable != self.project.unreadable {
            self.project = Arc::new(project);
        }
        self.new_names = NewNames::default();
        self.compare_with_disk();
    }
}
