//! Takes in what has changed on the disk since it was last read.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::{AssetId, Referent};

use super::history::Part;
use super::rename::Renaming;
use super::{Disk, Document, Item, Project};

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

    /// The same for an asset that is called `new` here. It keeps that name, if there is anything left to have it.
    fn copy_renamed(&mut self, other: &Project, old: &AssetId, new: &AssetId) {
        self.drop_draft(new);
        if let Some(item) = other.item(old) {
            let asset = Renaming::new(Referent::Asset(old.clone()), new.name.clone()).carry(item.asset.clone());
            return self.put(Item { name: new.name.clone(), asset, ..item });
        }
        // Its uses go back to the old name, which a file that did not load will have once it is mended.
        let unreadable = std::mem::take(&mut self.unreadable);
        if let Ok(renamed) = Renaming::new(Referent::Asset(new.clone()), old.name.clone()).apply(self) {
            *self = renamed.project;
        }
        self.unreadable = unreadable;
        [old, new].into_iter().for_each(|id| self.remove(id));
    }
}

impl Document {
    /// An asset with no unsaved work is reloaded. One with some is in conflict until a side is chosen.
    /// Returns those that were reloaded.
    pub fn take_in(&mut self, mut fresh: Disk) -> Vec<AssetId> {
        let Some(old) = self.disk.take() else { return Vec::new() };
        // A name that was never saved is free for anyone.
        self.new_names.retain(|id| old.saved.contains(id) || self.conflicts.contains(id));
        let (changed, theirs) = (old.changed_in(&fresh), std::mem::replace(&mut fresh.saved, old.saved.clone()));
        let (mut project, mut reloaded) = (Project::clone(&self.project), Vec::new());
        for id in changed {
            let has_work = self.unsaved_assets().contains(&id);
            // What is left of an edit that someone else has made too is only its spacing.
            let is_same = project.bundle.assets.get(&id) == theirs.bundle.assets.get(&id)
                && project.draft_of(&id).is_none()
                && !project.is_retyped(&id, &old.saved);
            fresh.saved.copy_from(&theirs, &id);
            if (has_work && !is_same) || self.new_name_of(&id).is_some() {
                // Typing in a file that did not load stands over whatever that file now holds.
                if project.draft_of(&id).is_some() && !project.contains(&id) {
                    project.copy_from(&theirs, &id);
                }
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
            .filter(|id| old.file(id).is_some() && !self.conflicts.contains(id))
            .filter(|id| project.contains(id) || fresh.saved.contains(id))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| fresh.claim(&id));
        (fresh.saved.unreadable, project.unreadable) = (theirs.unreadable.clone(), theirs.unreadable);
        self.disk = Some(fresh);
        let has_settings = project.settings() != self.project.settings();
        if !reloaded.is_empty() || project.differs_from(&self.project) || project.unreadable != self.project.unreadable
        {
            let parts = reloaded.iter().cloned().map(Part::Asset).chain(has_settings.then_some(Part::Settings));
            self.forget(&parts.collect());
            self.project = Arc::new(project);
        }
        self.compare_with_disk();
        reloaded
    }

    /// What an asset is called here, if it has been renamed and its old file is yet to go.
    pub fn new_name_of(&self, id: &AssetId) -> Option<&AssetId> {
        self.new_names.of(id, &self.project)
    }

    /// The assets that have changed both here and on the disk. A save leaves their files alone.
    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = &AssetId> {
        self.conflicts.iter()
    }

    /// Each side's text. One that has deleted the asset has none.
    pub fn sides(&self, id: &AssetId) -> [Option<String>; 2] {
        let own = self.new_name_of(id).unwrap_or(id);
        let mine = self.project.draft_of(own).map(str::to_owned).or_else(|| Some(self.project.item(own)?.text()));
        let theirs = self.disk.as_ref().and_then(|disk| match disk.is_bundle {
            true => Some(disk.saved.item(id)?.text()),
            false => Some(disk.file_even_if_broken(id)?.text.to_string()),
        });
        [mine, theirs]
    }

    pub fn resolve(&mut self, id: &AssetId, side: Side) {
        let Some(disk) = self.disk.as_mut().filter(|_| self.conflicts.shift_remove(id)) else { return };
        if side == Side::Theirs {
            let (theirs, new) = (disk.saved.clone(), self.new_name_of(id).cloned());
            return self.step(&format!("take their {}", id.name), |project| {
                project.drop_draft(id);
                match new {
                    Some(new) => project.copy_renamed(&theirs, id, &new),
                    None => project.copy_from(&theirs, id),
                }
            });
        }
        disk.claim(id);
        match self.project.draft_of(id).map(str::to_owned) {
            Some(text) => self.step(&format!("keep my {}", id.name), |project| project.retype(id, &text)),
            None if !self.project.contains(id) => disk.condemn(id),
            None => {}
        }
        self.compare_with_disk();
    }
}
