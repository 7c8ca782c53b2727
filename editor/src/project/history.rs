//! Undo and redo: one list of labelled steps for the whole project.

use gasworks_core::authoring::AssetId;

use super::{Drafts, Item, Project, Settings};

#[derive(Debug, Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

/// Holds only what it changed, so undoing it leaves everything else as it is by then.
#[derive(Debug)]
pub struct Step {
    pub label: String,
    /// Each asset as it is on the other side of the step.
    assets: Vec<(AssetId, Option<Item>)>,
    settings: Option<Settings>,
    drafts: Option<Drafts>,
}

impl Step {
    /// `None` if nothing changed.
    pub fn between(label: String, before: &Project, after: &Project) -> Option<Self> {
        let assets: Vec<_> = after.changed_since(before).into_iter().map(|id| (id.clone(), before.item(&id))).collect();
        let settings = Some(before.settings()).filter(|settings| *settings != after.settings());
        let drafts = Some(before.drafts.clone()).filter(|drafts| *drafts != after.drafts);
        Some(Self { label, assets, settings, drafts }).filter(Self::does_something)
    }

    fn does_something(&self) -> bool {
        !self.assets.is_empty() || self.settings.is_some() || self.drafts.is_some()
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
        self.drafts.iter_mut().for_each(|drafts| std::mem::swap(drafts, &mut project.drafts));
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

    /// Takes assets out of every step, so that undoing never reverts what has come from the disk.
    pub fn forget(&mut self, ids: &[AssetId]) {
        let ids: std::collections::HashSet<&AssetId> = ids.iter().collect();
        for steps in [&mut self.done, &mut self.undone] {
            steps.iter_mut().for_each(|step| step.assets.retain(|(id, _)| !ids.contains(id)));
            steps.retain(Step::does_something);
        }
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
