//! Where one workspace's panels are docked.

use egui::{Pos2, Vec2};
use egui_dock::{DockState, Node, NodeIndex, TabPath};
use intents::Panel;
use serde::{Deserialize, Serialize};

use super::workspace::{Pane, Workspace, left_of_side};

#[derive(Serialize, Deserialize)]
pub struct Layout {
    workspace: Workspace,
    pub state: DockState<Pane>,
    /// The room and the window that the default was made for. `None` once the user has docked or resized a panel.
    fitted_to: Option<[Vec2; 2]>,
    pub docks_sidebar: bool,
}

/// What a user can change by dragging: each split, and each group of tabs.
#[derive(PartialEq)]
pub struct Docking(Vec<(Option<f32>, Vec<Pane>)>);

impl Layout {
    pub fn new(workspace: Workspace) -> Self {
        // It is fitted again before it is first drawn.
        let size = Vec2::splat(1000.0);
        let (state, docks_sidebar) = (workspace.dock(size, size), workspace.docks_sidebar());
        Self { workspace, state, fitted_to: Some([size; 2]), docks_sidebar }
    }

    /// A default layout follows the window's size, with the same panels in front.
    pub fn fit(&mut self, room: Vec2, window: Vec2) {
        if self.fitted_to.is_some_and(|fitted| fitted != [room, window]) {
            let old = std::mem::replace(&mut self.state, self.workspace.dock(room, window));
            self.fitted_to = Some([room, window]);
            for (_, leaf) in old.iter_leaves() {
                for (place, pane) in leaf.tabs.iter().enumerate() {
                    let Pane::Panel(panel) = *pane else { continue };
                    if !self.workspace.always_has(panel) {
                        self.add(panel);
                    }
                    if place == leaf.active.0 && place > 0 {
                        self.show(panel);
                    }
                }
            }
        }
        for (_, leaf) in self.state.iter_leaves_mut() {
            leaf.tab_bar_hidden = leaf.tabs == [Pane::Middle];
        }
    }

    pub fn docking(&self) -> Docking {
        let describe = |node: &Node<Pane>| match node {
            Node::Vertical(split) | Node::Horizontal(split) => (Some(split.fraction), Vec::new()),
            _ => (None, node.tabs().unwrap_or_default().to_vec()),
        };
        Docking(self.state.iter_all_nodes().map(|(_, node)| describe(node)).collect())
    }

    pub fn keep_as_docked(&mut self) {
        self.fitted_to = None;
    }

    pub fn is_in_front(&self, pane: Pane) -> bool {
        self.state.iter_leaves().any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&pane))
    }

    pub fn pane_at(&self, at: Pos2) -> Option<Pane> {
        let (_, leaf) = self.state.iter_leaves().filter(|(_, leaf)| leaf.rect.contains(at)).last()?;
        leaf.tabs.get(leaf.active.0).copied()
    }

    fn find(&self, panel: Panel) -> Option<TabPath> {
        self.state.find_tab(&Pane::Panel(panel))
    }

    pub fn show(&mut self, panel: Panel) {
        if self.find(panel).is_none() {
            self.add(panel);
        }
        self.bring_forward(Pane::Panel(panel));
    }

    pub fn bring_forward(&mut self, pane: Pane) {
        if let Some(path) = self.state.find_tab(&pane) {
            _ = self.state.set_active_tab(path);
        }
    }

    /// Behind the panels of its shape, or else in a new place.
    fn add(&mut self, panel: Panel) {
        use Panel::*;
        const TALL: &[Panel] = &[Details, Setup, State, Why, Varies];
        let is_tall = TALL.contains(&panel);
        let kin = if is_tall { TALL } else { &[Preview, Stage, Log, Balance] };
        let pane = Pane::Panel(panel);
        if let Some(path) = kin.iter().find_map(|kin| self.find(*kin))
            && let Ok(leaf) = self.state.leaf_mut(path.node_path())
        {
            return leaf.tabs.push(pane);
        }
        let width = self.state.main_surface()[NodeIndex::root()].rect().filter(|rect| rect.is_finite());
        let width = self.fitted_to.map(|[room, _]| room.x).or(width.map(|rect| rect.width())).unwrap_or(1000.0);
        let tree = self.state.main_surface_mut();
        let middle = tree.find_tab(&Pane::Middle).map_or(NodeIndex::root(), |(node, _)| node);
        if is_tall {
            tree.split_right(middle, left_of_side(width), vec![pane]);
        } else {
            tree.split_below(middle, 0.6, vec![pane]);
        }
    }

    /// One that the workspace always has goes behind its neighbours.
    pub fn put_away(&mut self, panel: Panel) {
        let Some(path) = self.find(panel) else { return };
        if !self.workspace.always_has(panel) {
            self.state.remove_tab(path);
        } else if let Ok(leaf) = self.state.leaf_mut(path.node_path())
            && leaf.active == path.tab
        {
            leaf.active.0 = usize::from(path.tab.0 == 0).min(leaf.tabs.len() - 1);
        }
    }
}
