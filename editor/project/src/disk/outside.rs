//! Takes in what has changed on the disk since it was last read.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::{AssetId, Referent};

use crate::disk::conflicts::Contents;
use crate::disk::syntax::comments;
use crate::edit::history::Part;
use crate::refactor::rename::{Renaming, present_name};
use crate::{Disk, Document, Item, Project};

#[derive(Debug, Default)]
pub struct TakenIn {
    /// These had no unsaved work.
    pub reloaded: Vec<AssetId>,
    /// These had some, in other fields.
    pub merged: Vec<Part>,
}

impl Disk {
    /// The assets whose files differ in `fresh`.
    fn changed_in(&self, fresh: &Disk) -> Vec<AssetId> {
        if self.is_bundle {
            let text = |disk: &Disk, id: &AssetId| disk.saved.item(id).map(|item| item.text()).unwrap_or_default();
            let has_other_comments = |id: &AssetId| !comments(&text(self, id)).eq(comments(&text(fresh, id)));
            let is_changed = |id: &AssetId| {
                self.saved.bundle.assets.get(id) != fresh.saved.bundle.assets.get(id)
                    || (self.main != fresh.main && has_other_comments(id))
            };
            return fresh.saved.changed_since(&self.saved).into_iter().filter(is_changed).collect();
        }
        let broken = fresh.saved.unreadable.iter().filter_map(|file| file.asset());
        let ids: HashSet<AssetId> = self.saved.ids().chain(fresh.saved.ids()).cloned().chain(broken).collect();
        let mut changed: Vec<AssetId> =
            ids.into_iter().filter(|id| self.file_even_if_broken(id) != fresh.file_even_if_broken(id)).collect();
        changed.sort_by(|one, other| crate::sort_key(one).cmp(&crate::sort_key(other)));
        changed
    }
}

impl Project {
    /// Makes one asset as it is in `other`, where it may not exist.
    pub(crate) fn copy_from(&mut self, other: &Project, id: &AssetId) {
        match other.item(id) {
            Some(item) => self.put(item),
            None => self.remove(id),
        }
    }
}

impl Document {
    /// An asset with no unsaved work is reloaded. One with some is merged, or is in conflict until that is decided.
    pub fn take_in(&mut self, mut fresh: Disk) -> TakenIn {
        let Some(old) = self.disk.take() else { return TakenIn::default() };
        // A name that was never saved is free for anyone.
        self.new_names.retain(|id| old.saved.contains(id) || self.conflicts.contains_key(&Part::from(id)));
        let (changed, theirs) = (old.changed_in(&fresh), std::mem::replace(&mut fresh.saved, old.saved.clone()));
        let (mut project, mut reloaded) = (Project::clone(&self.project), Vec::new());
        let mut forgotten = self.follow_their_renames(&mut project, &changed, &old.saved, &theirs);
        for id in &changed {
            fresh.saved.copy_from(&theirs, id);
            let is_renamed = self.new_name_of(id).is_some();
            let is_gone = !project.contains(id) && !theirs.contains(id) && project.draft_of(id).is_none();
            if is_renamed || self.is_in_conflict(id) || (self.unsaved_assets().contains(id) && !is_gone) {
                // Typing in a file that did not load stands over whatever that file now holds.
                if project.draft_of(id).is_some() && !project.contains(id) {
                    project.copy_from(&theirs, id);
                }
                let is_another = !is_renamed && self.new_names.assets_in(&project).any(|(_, now)| now == id);
                self.add_conflict(id, if is_another { None } else { old.saved.item(id).map(Contents::Asset) });
                continue;
            }
            project.copy_from(&theirs, id);
            if let Some(asset) = theirs.bundle.assets.get(id).and_then(|asset| self.new_names.carry(asset, &project)) {
                project.set(id, asset);
                self.renamed_on_arrival.insert(id.clone());
            }
            reloaded.push(id.clone());
        }

        if fresh.main == old.main {
            fresh.main_source.clone_from(&old.main_source);
        }
        // While `gasworks.ron` does not load, the settings are as they last did.
        let has_settings = fresh.main.is_some() && theirs.settings() != old.saved.settings();
        if has_settings {
            fresh.saved.set_settings(theirs.settings());
            if project.settings() == old.saved.settings() {
                project.set_settings(theirs.settings());
                forgotten.insert(Part::Settings);
            } else {
                self.add_conflict(Part::Settings, Some(Contents::Settings(old.saved.settings())));
            }
        }
        // A choice of "mine" over a broken file stands for as long as that file does.
        for id in old.saved.unreadable.iter().filter_map(|file| file.asset()) {
            if old.file(&id).is_some()
                && !self.is_in_conflict(&id)
                && (project.contains(&id) || fresh.saved.contains(&id))
            {
                fresh.claim(&id);
            }
        }
        fresh.saved.bundle.repeats.clone_from(&theirs.bundle.repeats);
        if theirs.bundle.repeats != old.saved.bundle.repeats {
            project.bundle.repeats = theirs.bundle.repeats;
        }
        (fresh.saved.unreadable, project.unreadable) = (theirs.unreadable.clone(), theirs.unreadable);
        self.disk = Some(fresh);
        if !reloaded.is_empty()
            || project.differs_from(&self.project)
            || project.unreadable != self.project.unreadable
            || project.bundle.repeats != self.project.bundle.repeats
        {
            forgotten.extend(reloaded.iter().map(Part::from));
            self.forget(&forgotten);
            self.project = Arc::new(project);
        }
        let merged = if changed.is_empty() && !has_settings { Vec::new() } else { self.merge_conflicts() };
        self.compare_with_disk();
        TakenIn { reloaded, merged }
    }

    /// Unsaved work goes along when the disk renames its asset, so that saving it does not bring the old file back.
    /// Returns what it has changed.
    fn follow_their_renames(
        &mut self,
        project: &mut Project,
        changed: &[AssetId],
        saved: &Project,
        theirs: &Project,
    ) -> HashSet<Part> {
        let mut followed = HashSet::new();
        for id in changed.iter().filter(|id| !theirs.contains(id) && theirs.unreadable_file(id).is_none()) {
            let own = self.new_name_of(id).unwrap_or(id).clone();
            let (Some(base), Some(mine)) = (saved.item(id), project.item(&own)) else { continue };
            if !self.unsaved_assets().contains(&own) || project.draft_of(&own).is_some() || self.is_in_conflict(id) {
                continue;
            }
            let renaming = |new: &AssetId| Renaming::new(Referent::Asset(id.clone()), new.name.clone());
            let recorded = present_name(&theirs.bundle, &Referent::Asset(id.clone()));
            let is_heir = |new: &&AssetId| match theirs.bundle.assets.get(new) {
                _ if new.kind != id.kind || saved.contains(new) => false,
                Some(_) if own != *id => **new == own,
                Some(_) if recorded.is_some() => {
                    !project.contains(new) && recorded.as_ref().is_some_and(|name| name.matches(&new.name))
                }
                Some(asset) => !project.contains(new) && *asset == renaming(new).carry(&base.asset),
                None => false,
            };
            let [new] = changed.iter().filter(is_heir).collect::<Vec<_>>()[..] else { continue };
            let (name, unsaved) = (new.name.clone(), self.unsaved_assets().iter().chain([new]));
            let undrafted: Vec<AssetId> = unsaved.filter(|id| project.draft_of(id).is_none()).cloned().collect();
            project.remove(&own);
            project.put(Item { name: name.clone(), ..mine });
            followed.extend(renaming(new).carry_into(project, &undrafted).iter().chain([id, new]).map(Part::from));
            self.new_names.retain(|old| old != id);
            let base = Item { name, asset: renaming(new).carry(&base.asset), ..base };
            self.add_conflict(new, Some(Contents::Asset(base)));
        }
        followed
    }

    /// What an asset is called here, if it has been renamed and its old file is yet to go.
    pub fn new_name_of(&self, id: &AssetId) -> Option<&AssetId> {
        self.new_names.of(id, &self.project)
    }

    /// Whether a file that arrives on the disk could still use an old name.
    pub fn has_unsaved_renames(&self) -> bool {
        !self.new_names.is_empty()
    }
}
