//! The assets, tools and files that are open, and which of them is in front.

use std::collections::HashMap;

use gasworks_core::authoring::AssetId;
use gasworks_project::Project;
use intents::{Face, Tab};
use serde::{Deserialize, Serialize};

use super::focus_history::FocusHistory;

#[derive(Default, Serialize, Deserialize)]
pub struct Documents {
    tabs: Vec<Tab>,
    front: Option<Tab>,
    /// The asset that was last in front.
    active: Option<AssetId>,
    /// The tab that the next asset looked at replaces.
    passing: Option<AssetId>,
    /// Of the tabs that have been turned.
    faces: HashMap<AssetId, Face>,
    #[serde(skip)]
    pub(super) history: FocusHistory,
    /// The assets whose tabs have been closed, and not just replaced by the next one looked at.
    #[serde(skip)]
    pub(super) closed: Vec<AssetId>,
}

impl Documents {
    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn front(&self) -> Option<&Tab> {
        self.front.as_ref()
    }

    pub fn active(&self) -> Option<&AssetId> {
        self.active.as_ref()
    }

    pub fn is_passing(&self, id: &AssetId) -> bool {
        self.passing.as_ref() == Some(id)
    }

    pub fn face(&self, id: &AssetId) -> Face {
        self.faces.get(id).copied().unwrap_or(Face::of(id.kind)[0])
    }

    /// The asset in front, if it shows this face.
    pub fn front_with(&self, face: Face) -> Option<&AssetId> {
        self.front()?.asset().filter(|id| self.face(id) == face)
    }

    /// Whether the tab in front is a stage.
    pub fn shows_stage(&self) -> bool {
        self.front_with(Face::Stage).is_some() || matches!(self.front, Some(Tab::Playtest(_)))
    }

    pub fn turn(&mut self, id: &AssetId, face: Face) {
        if Face::of(id.kind).contains(&face) {
            self.faces.insert(id.clone(), face);
        }
    }

    pub fn open(&mut self, tab: Tab, is_passing: bool) {
        let asset = tab.asset();
        if self.tabs.contains(&tab) {
            self.passing.take_if(|passing| !is_passing && Some(&*passing) == asset);
        } else if let Some(id) = asset
            && is_passing
            && let Some(passed) = self.passing.replace(id.clone())
            && let Some(place) = self.tabs.iter_mut().find(|open| open.asset() == Some(&passed))
        {
            place.clone_from(&tab);
            self.faces.remove(&passed);
        } else {
            self.tabs.push(tab.clone());
        }
        self.active = asset.cloned().or(self.active.take());
        self.front = Some(tab);
    }

    pub fn keep(&mut self, id: &AssetId) {
        self.passing.take_if(|passing| passing == id);
    }

    /// What was in front before it takes its place.
    pub fn close(&mut self, tab: &Tab) {
        self.tabs.retain(|open| open != tab);
        let mut latest =
            self.history.latest_first().filter(|tab| self.tabs.contains(tab)).chain(self.tabs.iter().rev());
        if self.front.as_ref() == Some(tab) {
            self.front = latest.clone().next().cloned();
        }
        if self.active.as_ref() == tab.asset() || self.front().is_some_and(|front| front.asset().is_some()) {
            self.active = self.front().and_then(Tab::asset).or_else(|| latest.find_map(Tab::asset)).cloned();
        }
        drop(latest);
        // Its file is let go of, so Back could not show it again.
        if matches!(tab, Tab::Playtest(_)) {
            self.history.forget(tab);
        }
        if let Some(id) = tab.asset() {
            self.faces.remove(id);
            self.closed.push(id.clone());
            self.keep(id);
        }
    }

    pub fn close_unless(&mut self, stays: impl Fn(&Tab) -> bool) {
        for tab in self.tabs.clone() {
            if !stays(&tab) {
                self.close(&tab);
            }
        }
    }

    pub fn move_to(&mut self, tab: &Tab, place: usize) {
        self.tabs.retain(|open| open != tab);
        self.tabs.insert(place.min(self.tabs.len()), tab.clone());
    }

    /// The tab after the one in front, or before it. The last is followed by the first.
    pub fn neighbour(&self, is_after: bool) -> Option<Tab> {
        let place = self.tabs.iter().position(|tab| Some(tab) == self.front())?;
        let step = if is_after { 1 } else { self.tabs.len() - 1 };
        Some(self.tabs[(place + step) % self.tabs.len()].clone())
    }

    /// A file's tab gives way to its asset once that loads, and the asset that `was_in_front` to its file if that breaks.
    pub fn follow_files(&mut self, project: &Project, was_in_front: Option<&AssetId>) {
        for tab in self.tabs.clone() {
            let Tab::File(file) = &tab else { continue };
            if project.unreadable.iter().all(|broken| broken.file != *file) {
                if let Some(id) = project.ids().find(|id| project.item(id).is_some_and(|item| item.file() == *file)) {
                    self.open(Tab::Asset(id.clone()), false);
                }
                self.close(&tab);
            }
        }
        if let Some(id) = was_in_front
            && !project.contains(id)
            && let Some(broken) = project.unreadable_file(id)
        {
            self.open(Tab::File(broken.file.clone()), false);
        }
    }

    /// Keeps an asset's tab where it is, under the asset's new name.
    pub fn rename(&mut self, old: &AssetId, new: &AssetId) {
        let tabs = self.tabs.iter_mut().chain(&mut self.front).chain(self.history.tabs_mut());
        let assets = tabs.filter_map(|tab| if let Tab::Asset(id) = tab { Some(id) } else { None });
        for id in assets.chain(&mut self.active).filter(|id| **id == *old) {
            id.clone_from(new);
        }
        self.keep(old);
        if let Some(face) = self.faces.remove(old) {
            self.faces.insert(new.clone(), face);
        }
    }
}
