//! Undo and redo: one list of labelled steps for the whole project.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use gasworks_core::authoring::AssetId;

use crate::disk::files::asset_in;
use crate::refactor::rename::Renaming;
use crate::{Item, Project, Settings};

/// What one file of a project holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Asset(AssetId),
    Settings,
}

impl Part {
    pub fn name(&self) -> &str {
        match self {
            Self::Asset(id) => id.name.as_str(),
            Self::Settings => "project settings",
        }
    }
}

impl From<&AssetId> for Part {
    fn from(id: &AssetId) -> Self {
        Self::Asset(id.clone())
    }
}

#[derive(Debug, Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

/// Holds only what it changed, so undoing it leaves everything else as it is by then.
#[derive(Debug, Default)]
pub struct Step {
    pub label: String,
    /// Each asset as it is on the other side of the step.
    assets: Vec<(AssetId, Option<Item>)>,
    settings: Option<Settings>,
    drafts: Vec<(PathBuf, Option<Arc<str>>)>,
    /// The renames that it made, in order.
    pub renamings: Vec<Renaming>,
}

impl Step {
    /// `None` if nothing changed.
    pub fn between(label: String, before: &Project, after: &Project) -> Option<Self> {
        let assets: Vec<_> = after.changed_since(before).into_iter().map(|id| (id.clone(), before.item(&id))).collect();
        let settings = Some(before.settings()).filter(|settings| *settings != after.settings());
        let added = after.drafts.keys().filter(|file| !before.drafts.contains_key(*file));
        let typed = before.drafts.keys().filter(|file| before.drafts.get(*file) != after.drafts.get(*file));
        let drafts = added.chain(typed).map(|file| (file.clone(), before.drafts.get(file).cloned())).collect();
        Some(Self { label, assets, settings, drafts, renamings: Vec::new() }).filter(|step| !step.is_lost())
    }

    /// All that is left of it is its label. See [`History::forget`].
    fn is_lost(&self) -> bool {
        self.parts().next().is_none()
    }

    fn parts(&self) -> impl Iterator<Item = Part> {
        let drafts = self.drafts.iter().map(|(file, _)| asset_in(file).map_or(Part::Settings, Part::Asset));
        self.assets().cloned().map(Part::Asset).chain(drafts).chain(self.settings.as_ref().map(|_| Part::Settings))
    }

    pub fn assets(&self) -> impl Iterator<Item = &AssetId> {
        self.assets.iter().map(|(id, _)| id)
    }

    /// Takes the project across the step, which then leads back.
    fn cross(&mut self, project: &mut Project) {
        for (id, item) in &mut self.assets {
            match std::mem::replace(item, project.item(id)) {
                Some(item) => project.put(item),
                None => project.remove(id),
            }
        }
        for (file, text) in &mut self.drafts {
            *text = match text.take() {
                Some(text) => project.drafts.insert(file.clone(), text),
                None => project.drafts.remove(file),
            };
        }
        if let Some(settings) = &mut self.settings {
            project.set_settings(std::mem::replace(settings, project.settings()));
        }
    }
}

impl History {
    pub fn push(&mut self, step: Step) {
        self.undone.clear();
        self.done.push(step);
    }

    /// Drops each step that would revert what has come from the disk. A step goes whole, since half a rename
    /// breaks the project, and so do the steps beyond it in the files that it changed.
    /// One that changed other files too leaves its label, so that undo can say why it passes over it.
    pub fn forget(&mut self, reloaded: &HashSet<Part>) {
        for steps in [&mut self.done, &mut self.undone] {
            let mut fixed = reloaded.clone();
            steps.retain(|step| step.is_lost() || !step.parts().all(|part| reloaded.contains(&part)));
            for step in steps.iter_mut().rev() {
                if step.parts().any(|part| fixed.contains(&part)) {
                    fixed.extend(step.parts());
                    *step = Step { label: std::mem::take(&mut step.label), ..Step::default() };
                }
            }
        }
    }

    /// Changes every version of an asset that a step holds, or none. Says whether it could.
    pub fn rebase(&mut self, id: &AssetId, change: impl Fn(&Item) -> Option<Item>) -> bool {
        let mut versions = Vec::new();
        for step in self.done.iter_mut().chain(&mut self.undone) {
            if step.drafts.iter().any(|(file, _)| asset_in(file).as_ref() == Some(id)) {
                return false;
            }
            for (_, held) in step.assets.iter_mut().filter(|(held, _)| held == id) {
                match held.as_ref().and_then(&change) {
                    Some(changed) if step.renamings.is_empty() => versions.push((held, changed)),
                    _ => return false,
                }
            }
        }
        for (held, changed) in versions {
            *held = Some(changed);
        }
        true
    }

    /// Takes off the steps between which and the present no rename stands. [`History::join`] puts them back.
    pub fn split_at_renames(&mut self) -> Self {
        let split = |steps: &mut Vec<Step>| {
            steps.split_off(steps.iter().rposition(|step| !step.renamings.is_empty()).map_or(0, |rename| rename + 1))
        };
        Self { done: split(&mut self.done), undone: split(&mut self.undone) }
    }

    pub fn join(&mut self, nearest: Self) {
        self.done.extend(nearest.done);
        self.undone.extend(nearest.undone);
    }

    pub fn drop_lost_step(&mut self, is_back: bool) -> Option<String> {
        let steps = if is_back { &mut self.done } else { &mut self.undone };
        steps.pop_if(|step| step.is_lost()).map(|step| step.label)
    }

    pub fn next_undo(&self) -> Option<&Step> {
        self.done.last()
    }

    pub fn next_redo(&self) -> Option<&Step> {
        self.undone.last()
    }

    pub fn undo(&mut self, project: &mut Project) -> Option<&Step> {
        shift(&mut self.done, &mut self.undone, project)
    }

    pub fn redo(&mut self, project: &mut Project) -> Option<&Step> {
        shift(&mut self.undone, &mut self.done, project)
    }
}

fn shift<'a>(from: &mut Vec<Step>, to: &'a mut Vec<Step>, project: &mut Project) -> Option<&'a Step> {
    let mut step = from.pop()?;
    step.cross(project);
    to.push(step);
    to.last()
}
