//! Takes in what has changed on the disk since it was last read.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::AssetId;

use super::{Disk, Document, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

impl Disk {
    /// The assets whose files differ in `fresh`.
    fn changed_in(&self, fresh: &Disk) -> Vec<AssetId> {
        if self.is_bundle {
            let is_changed = |id: &AssetId| self.saved.bundle.assets.get(id) != fresh.saved.bundle.assets.get(id);
            return fresh.saved.changed_since(&self.saved).into_iter().filter(is_changed).collect();
        }
        let broken = fresh.saved.unreadable.iter().filter_map(|file| file.asset());
        let ids: HashSet<AssetId> = self.saved.ids().chain(fresh.saved.ids()).cloned().chain(broken).collect();
        let mut changed: Vec<AssetId> =
            ids.into_iter().filter(|id| self.file_even_if_broken(id) != fresh.file_even_if_broken(id)).collect();
        changed.sort_by(|one, other| super::sort_key(one).cmp(&super::sort_key(other)));
        changed
    }
}

impl Project {
    /// Makes one asset as it is in `other`, where it may not exist.
    pub(super) fn copy_from(&mut self, other: &Project, id: &AssetId) {
        match other.item(id) {
            Some(item) => self.put(item),
            None => self.remove(id),
        }
    }
}

impl Document {
    /// An asset with no unsaved work is reloaded. One with some is in conflict until a side is chosen.
    /// Returns those that were reloaded.
    pub fn take_in(&mut self, mut fresh: Disk) -> Vec<AssetId> {
        let Some(old) = self.disk.take() else { return Vec::new() };
        let (changed, theirs) = (old.changed_in(&fresh), std::mem::replace(&mut fresh.saved, old.saved.clone()));
        let (mut project, mut reloaded) = (Project::clone(&self.project), Vec::new());
        for id in changed {
            let has_work = self.unsaved_assets().contains(&id);
            // What is left of an edit that someone else has made too is only its spacing.
            let is_same = project.bundle.assets.get(&id) == theirs.bundle.assets.get(&id)
                && project.draft_of(&id).is_none()
                && !project.is_retyped(&id, &old.saved);
            fresh.saved.copy_from(&theirs, &id);
            if has_work && !is_same {
                self.conflicts.insert(id);
            } else {
                project.copy_from(&theirs, &id);
                reloaded.push(id);
            }
        }
        if fresh.main == old.main {
            fresh.main_source.clone_from(&old.main_source);
        }
        if project.settings() == old.saved.settings() {
            project.set_settings(theirs.settings());
        } else if theirs.settings() != old.saved.settings() && !old.is_bundle {
            // Both have changed the settings, so the next save asks.
            fresh.main.clone_from(&old.main);
        }
        fresh.saved.set_settings(theirs.settings());
        // A choice of "mine" over a broken file stands for as long as that file does.
        old.saved
            .unreadable
            .iter()
            .filter_map(|file| file.asset())
            .filter(|id| old.file(id).is_some() && !self.conflicts.contains(id) && project.contains(id))
            .for_each(|id| fresh.claim(&id));
        (fresh.saved.unreadable, project.unreadable) = (theirs.unreadable.clone(), theirs.unreadable);
        self.disk = Some(fresh);
        if !reloaded.is_empty()
            || project.settings() != self.project.settings()
            || project.unreadable != self.project.unreadable
        {
            self.forget(&reloaded);
            self.project = Arc::new(project);
        }
        self.compare_with_disk();
        reloaded
    }

    /// The assets that have changed both here and on the disk. A save leaves their files alone.
    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = &AssetId> {
        self.conflicts.iter()
    }

    /// Each side's text. One that has deleted the asset has none.
    pub fn sides(&self, id: &AssetId) -> [Option<String>; 2] {
        let mine = self.project.draft_of(id).map(str::to_owned).or_else(|| Some(self.project.item(id)?.text()));
        let theirs = self.disk.as_ref().and_then(|disk| match disk.is_bundle {
            true => Some(disk.saved.item(id)?.text()),
            false => Some(disk.file_even_if_broken(id)?.text.to_string()),
        });
        [mine, theirs]
    }

    pub fn resolve(&mut self, id: &AssetId, side: Side) {
        let Some(disk) = self.disk.as_mut().filter(|_| self.conflicts.shift_remove(id)) else { return };
        if side == Side::Mine {
            disk.claim(id);
        } else {
            let theirs = disk.saved.clone();
            self.step(&format!("take their {}", id.name), |project| {
                project.drop_draft(id);
                project.copy_from(&theirs, id);
            });
        }
    }
}
