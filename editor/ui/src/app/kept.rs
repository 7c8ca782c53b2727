//! What is kept of a project with the window's settings, and not in its files: chosen plots, and the places of nodes.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::Context;
use gasworks_core::authoring::{AssetId, Kind};
use gasworks_project::refactor::rename::Renaming;
use serde::{Deserialize, Serialize};

use super::App;
use super::files::MOST_RECENT;

/// A project that has no folder yet, such as an example game, goes by its name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum ProjectKey {
    At(PathBuf),
    Called(String),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OfProject {
    plots: HashMap<AssetId, Vec<String>>,
    /// Of effects' graphs. Abilities and calculations have a `layout` of their own.
    places: HashMap<AssetId, canvas::Places>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Kept {
    /// Latest first.
    earlier: Vec<(ProjectKey, OfProject)>,
    #[serde(skip)]
    places: HashMap<AssetId, canvas::Places>,
    /// The effect whose graph has been given its places.
    #[serde(skip)]
    restored: Option<AssetId>,
}

impl Kept {
    pub fn follow_renaming(&mut self, renaming: &Renaming) {
        for (mut id, places) in std::mem::take(&mut self.places) {
            renaming.follow(&mut id);
            self.places.insert(id, places);
        }
    }
}

impl App {
    fn project_key(&self) -> ProjectKey {
        self.place().map_or_else(|| ProjectKey::Called(self.document.project().bundle.name.clone()), ProjectKey::At)
    }

    /// Before the project is left, or the settings are written.
    pub(super) fn shelve_kept(&mut self) {
        let (key, project) = (self.project_key(), self.document.project());
        self.kept.places.retain(|id, places| project.contains(id) && !places.is_empty());
        let own = OfProject { plots: self.simulating.chosen_plots(), places: self.kept.places.clone() };
        self.kept.earlier.retain(|(other, _)| *other != key);
        self.kept.earlier.insert(0, (key, own));
        self.kept.earlier.truncate(2 * MOST_RECENT);
    }

    /// Once a project has been opened.
    pub(super) fn unshelve_kept(&mut self) {
        let key = self.project_key();
        let own = self.kept.earlier.extract_if(.., |(other, _)| *other == key).next();
        let OfProject { plots, places } = own.map(|(_, own)| own).unwrap_or_default();
        (self.simulating.plots, self.kept.places, self.kept.restored) = (plots, places, None);
    }

    /// Before each frame. A canvas forgets its places with its tab, so it is given them when it comes to the front.
    pub(super) fn keep_places(&mut self, ctx: &Context) {
        let graph = self.dock.active_graph().filter(|id| id.kind == Kind::Effect);
        match graph {
            Some(id) if self.kept.restored.as_ref() == graph => {
                self.kept.places.insert(id.clone(), canvas::places(ctx, forms::canvas_id(id)));
            }
            Some(id) if let Some(places) = self.kept.places.get(id) => {
                canvas::restore_places(ctx, forms::canvas_id(id), places.clone());
            }
            _ => {}
        }
        self.kept.restored = graph.cloned();
    }
}
