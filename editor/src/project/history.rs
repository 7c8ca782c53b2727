//! Undo and redo: one list of labelled steps for the whole project.

use gasworks_core::authoring::AssetId;

use super::{Item, Project, Settings};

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
}

impl Step {
    /// `None` if nothing changed.
    pub fn between(label: String, before: &Project, after: &Project) -> Option<Self> {
        let assets: Vec<_> = after.changed_since(before).into_iter().map(|id| (id.clone(), before.item(&id))).collect();
        let settings = Some(before.settings()).filter(|settings| *settings != after.settings());
        (!assets.is_empty() || settings.is_some()).then_some(Self { label, assets, settings })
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
