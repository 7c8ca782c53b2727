//! What has changed both here and on the disk: merging it, and asking where that does not work.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::{AssetId, Referent, RenameKind};

use crate::disk::merging::{merge_items, merge_settings};
use crate::disk::three_way::{Choices, Clash, Side};
use crate::edit::history::{History, Part};
use crate::refactor::rename::{Renaming, record};
use crate::{Document, Item, Project, Settings};

/// Until it is decided, the project has mine, and a save leaves the file alone.
#[derive(Clone)]
pub struct Conflict {
    /// What both sides started from, if they had the same start.
    pub(crate) base: Option<Contents>,
    /// Empty if one side has to be taken whole: it has deleted the asset, say, or its text does not read.
    pub clashes: Vec<Clash>,
}

/// Of a [`Part`].
#[derive(Clone)]
pub(crate) enum Contents {
    Asset(Item),
    Settings(Settings),
}

impl Contents {
    fn put_into(self, project: &mut Project) {
        match self {
            Self::Asset(item) => project.put(item),
            Self::Settings(settings) => project.set_settings(settings),
        }
    }
}

impl Document {
    /// By the names that they have on the disk.
    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = (&Part, &Conflict)> {
        self.conflicts.iter()
    }

    /// One that is already there keeps its older base.
    pub(crate) fn add_conflict(&mut self, part: impl Into<Part>, base: Option<Contents>) {
        self.conflicts.entry(part.into()).or_insert(Conflict { base, clashes: Vec::new() });
    }

    pub(crate) fn is_in_conflict(&self, id: &AssetId) -> bool {
        self.conflicts.contains_key(&Part::from(id))
    }

    /// Settles each conflict in which no field was changed by both, and returns those.
    pub(crate) fn merge_conflicts(&mut self) -> Vec<Part> {
        let mut merged = Vec::new();
        for part in Vec::from_iter(self.conflicts.keys().cloned()) {
            if let (Part::Asset(id), Some(Contents::Asset(base))) = (&part, &self.conflicts[&part].base)
                && self
                    .saved()
                    .item(id)
                    .is_some_and(|theirs| (theirs.file(), theirs.text()) == (base.file(), base.text()))
            {
                // They have taken their change back.
                self.conflicts.shift_remove(&part);
                continue;
            }
            let mut choices = Choices::all(Side::Mine);
            match self.merged(&part, &mut choices) {
                Some(contents) if choices.clashes.is_empty() => {
                    self.adopt(&part, contents);
                    merged.push(part);
                }
                Some(_) => self.conflicts[&part].clashes = choices.clashes,
                None => self.conflicts[&part].clashes.clear(),
            }
        }
        self.compare_with_disk();
        merged
    }

    fn merged(&self, part: &Part, choices: &mut Choices) -> Option<Contents> {
        match (part, &self.conflicts.get(part)?.base) {
            (Part::Settings, Some(Contents::Settings(base))) => {
                let (mine, theirs) = (self.project.settings(), self.saved().settings());
                merge_settings([base, &mine, &theirs], choices).map(Contents::Settings)
            }
            (Part::Asset(id), base) => {
                let own = self.new_name_of(id).unwrap_or(id);
                let (mine, theirs) = (self.project.item(own)?, self.with_new_names(self.saved().item(id)?));
                let base = match base {
                    _ if self.project.draft_of(own).is_some() => return None,
                    Some(Contents::Asset(base)) => self.with_new_names(base.clone()),
                    // Both have made the same asset.
                    _ if mine.asset == theirs.asset => Item { source: None, ..mine.clone() },
                    _ => return None,
                };
                merge_items([&base, &mine, &theirs], choices).map(Contents::Asset)
            }
            (Part::Settings, _) => None,
        }
    }

    /// An asset from the disk, as it would be had it been here for the renames that are not saved yet.
    pub(crate) fn with_new_names(&self, item: Item) -> Item {
        Item { asset: self.new_names.carry(&item.asset, &self.project).unwrap_or(item.asset), ..item }
    }

    /// Takes their changes in. That is no step, so the steps so far are made to keep those changes.
    fn adopt(&mut self, part: &Part, contents: Contents) {
        self.end_gesture();
        let base = self.conflicts.shift_remove(part).and_then(|conflict| conflict.base);
        let (mut forgotten, mut kept) = (HashSet::from([part.clone()]), History::default());
        if let Part::Asset(id) = part
            && let Some(theirs) = self.saved().item(id)
        {
            let has_old_names = |item: &Item| self.new_names.carry(&item.asset, &self.project).is_some();
            if has_old_names(&theirs) {
                self.renamed_on_arrival.insert(id.clone());
            } else if let (Some(Contents::Asset(base)), None) = (&base, self.new_name_of(id))
                && !has_old_names(base)
                && self.history.rebase(id, |item| merge_items([base, item, &theirs], &mut Choices::all(Side::Mine)))
            {
                forgotten.clear();
            }
            forgotten.extend(self.new_name_of(id).map(Part::from));
            // The steps since the last rename have the present names, and so can keep their changes all the same.
            if let (Some(Contents::Asset(base)), false) = (base, forgotten.is_empty()) {
                let own = self.new_name_of(id).unwrap_or(id).clone();
                let [base, theirs] = [base, theirs].map(|item| self.with_new_names(item));
                kept = self.history.split_at_renames();
                if !kept.rebase(&own, |item| merge_items([&base, item, &theirs], &mut Choices::all(Side::Mine))) {
                    self.history.join(std::mem::take(&mut kept));
                }
            }
        }
        self.forget(&forgotten);
        self.history.join(kept);
        let mut project = Project::clone(&self.project);
        contents.put_into(&mut project);
        self.project = Arc::new(project);
    }

    /// Each side's text. One that has deleted the asset has none.
    pub fn sides(&self, part: &Part) -> [Option<String>; 2] {
        let Part::Asset(id) = part else {
            return [&*self.project, self.saved()]
                .map(|project| Some(gasworks_core::authoring::Project::from(project.settings()).to_ron()));
        };
        let own = self.new_name_of(id).unwrap_or(id);
        let mine = self.project.draft_of(own).map(str::to_owned).or_else(|| Some(self.project.item(own)?.text()));
        let theirs = self.disk.as_ref().and_then(|disk| match disk.is_bundle {
            true => Some(disk.saved.item(id)?.text()),
            false => Some(disk.file_even_if_broken(id)?.text.to_string()),
        });
        [mine, theirs]
    }

    /// Takes one side for all that both have changed.
    pub fn resolve(&mut self, part: impl Into<Part>, side: Side) {
        let part = part.into();
        let count = self.conflicts.get(&part).map_or(0, |conflict| conflict.clashes.len());
        self.resolve_each(&part, &vec![side; count.max(1)]);
    }

    /// `sides` has one for each clash, or one for the whole if there are none. Undo goes back to mine.
    pub fn resolve_each(&mut self, part: &Part, sides: &[Side]) {
        let Some(conflict) = self.conflicts.get(part).cloned() else { return };
        let label = format!("take their {}", part.name());
        if conflict.clashes.is_empty() {
            self.conflicts.shift_remove(part);
            match (part, sides) {
                (Part::Asset(id), [Side::Theirs]) => self.take_theirs(&label, id),
                (Part::Asset(id), _) => self.keep_mine(id),
                (Part::Settings, [Side::Theirs]) => {
                    let theirs = self.saved().settings();
                    self.step(&label, |project| project.set_settings(theirs));
                }
                (Part::Settings, _) => {}
            }
            if self.obstacle.is_some() {
                self.conflicts.insert(part.clone(), conflict);
            }
        } else if let Some(mine) = self.merged(part, &mut Choices::all(Side::Mine))
            && let Some(chosen) = self.merged(part, &mut Choices::each(sides))
        {
            self.adopt(part, mine);
            self.step(&label, |project| chosen.put_into(project));
        } else {
            // These choices do not go together, so the next question is about the whole.
            self.conflicts[part].clashes.clear();
        }
        self.compare_with_disk();
    }

    fn take_theirs(&mut self, label: &str, id: &AssetId) {
        let theirs = self.saved().item(id).map(|item| self.with_new_names(item));
        let new = self.new_name_of(id).cloned();
        self.step(label, |project| {
            let own = new.as_ref().unwrap_or(id);
            project.drop_draft(own);
            match (theirs, &new) {
                (Some(item), Some(new)) => project.put(Item { name: new.name.clone(), ..item }),
                (Some(item), None) => project.put(item),
                (None, _) => {
                    project.remove(own);
                    // Its uses go back to the old name, which a file that did not load will have once it is mended.
                    if let Some(new) = &new {
                        let all = Vec::from_iter(project.ids().cloned());
                        Renaming::new(Referent::Asset(new.clone()), id.name.clone()).carry_into(project, &all);
                        record::retarget(&mut project.bundle.renamed, RenameKind::Asset(id.kind), &new.name, &id.name);
                    }
                }
            }
        });
    }

    fn keep_mine(&mut self, id: &AssetId) {
        let Some(disk) = &mut self.disk else { return };
        disk.claim(id);
        match self.project.draft_of(id).map(str::to_owned) {
            Some(text) => self.step(&format!("keep my {}", id.name), |project| project.retype(id, &text)),
            None if !self.project.contains(id) => disk.condemn(id),
            None => {}
        }
    }
}
