//! The panels and tabs, and where they are docked.

mod focus;
mod focus_history;
mod memory;
mod viewer;

use std::collections::HashMap;

use egui::Ui;
use egui_dock::{DockArea, DockState, NodeIndex, NodePath, TabPath};
use gasworks_core::authoring::{AssetId, AssetType, Kind, Scenario};
use gasworks_project::edit::arena::is_staged;
use intents::{Face, Panel, Tab, Tool, View};
use serde::{Deserialize, Serialize};
use widgets::theme;

use memory::TabMemory;
use viewer::{Viewer, face, show_tool};

#[derive(Clone, Copy, PartialEq)]
enum Maximised {
    Asset,
    Timeline,
    Balance,
    Tool(Tool),
}

#[derive(Serialize, Deserialize)]
pub struct Dock {
    state: DockState<Tab>,
    active: Option<AssetId>,
    /// The tab that the next asset looked at replaces.
    passing: Option<AssetId>,
    /// Of the tabs that have been turned.
    faces: HashMap<AssetId, Face>,
    /// Whether a graph was in front in the last frame, or an actor selected on the stage.
    #[serde(alias = "had_graph")]
    had_details: bool,
    /// What has the window to itself.
    #[serde(skip)]
    maximised: Option<Maximised>,
    /// Frames for which the tab strip still scrolls to the tab in front.
    #[serde(skip)]
    scrolling: u8,
    /// The tabs that were in front before this one, latest last, and those that going back has left.
    #[serde(skip)]
    trail: [Vec<Tab>; 2],
    #[serde(skip)]
    last_in_front: Option<Tab>,
    /// The one whose first control takes the keyboard in this frame.
    #[serde(skip)]
    entering: Option<Tab>,
    /// The assets whose tabs have been closed, and not just replaced by the next one looked at.
    #[serde(skip)]
    closed: Vec<AssetId>,
    #[serde(skip)]
    memory: TabMemory,
    /// What the views remember is of another project.
    #[serde(skip)]
    is_memory_stale: bool,
}

impl Default for Dock {
    fn default() -> Self {
        let panels = |panels: &[Panel]| panels.iter().copied().map(Tab::Panel).collect();
        let mut state = DockState::new(vec![Tab::Start]);
        let tree = state.main_surface_mut();
        let [top, _] = tree.split_below(
            NodeIndex::root(),
            0.6,
            panels(&[
                Panel::Preview,
                Panel::Stage,
                Panel::Log,
                Panel::Balance,
                Panel::Tests,
                Panel::Problems,
                Panel::Timing,
            ]),
        );
        let [middle, _] = tree.split_left(top, 0.17, panels(&[Panel::Assets, Panel::Tags]));
        tree.split_right(
            middle,
            0.68,
            panels(&[Panel::Setup, Panel::Details, Panel::State, Panel::Why, Panel::Formulas, Panel::Varies]),
        );
        Self {
            state,
            active: None,
            passing: None,
            faces: HashMap::new(),
            had_details: false,
            maximised: None,
            scrolling: 0,
            trail: Default::default(),
            last_in_front: None,
            entering: None,
            closed: Vec::new(),
            memory: TabMemory::default(),
            is_memory_stale: false,
        }
    }
}

impl Dock {
    pub fn active(&self) -> Option<&AssetId> {
        self.active.as_ref()
    }

    /// The asset in front, if it shows its graph.
    pub fn active_graph(&self) -> Option<&AssetId> {
        self.active().filter(|id| face(&self.faces, id) == Face::Graph)
    }

    pub fn turn(&mut self, id: &AssetId, face: Face) {
        if Face::of(id.kind).contains(&face) {
            self.faces.insert(id.clone(), face);
        }
    }

    /// A fight in which actors walk or come in crowds opens on its stage, unless it is opened for a field.
    fn choose_face(&mut self, view: &View) {
        let Some(id) = self.active.as_ref().filter(|id| !self.faces.contains_key(id)) else { return };
        let Some(scenario) = view.project.bundle.assets.get(id).and_then(Scenario::of) else { return };
        let is_for_field = view.reveal.is_some_and(|reveal| reveal.asset == *id && !reveal.path.is_empty());
        let is_on_stage = !is_for_field && is_staged(&view.project.bundle, scenario);
        self.faces.insert(id.clone(), if is_on_stage { Face::Stage } else { Face::Form });
    }

    /// Details come forward with a graph or a selected actor, and step back with it, unless a run is being looked
    /// into there.
    fn follow_details(&mut self, ctx: &egui::Context) {
        let has_details = self.active_graph().is_some() || forms::SelectedActor::current(ctx).is_some();
        let (leaving, coming) =
            if has_details { (Panel::Setup, Panel::Details) } else { (Panel::Details, Panel::Setup) };

        if std::mem::replace(&mut self.had_details, has_details) != has_details && self.is_in_front(leaving) {
            self.show_panel_beside(coming);
        }
    }

    pub fn put_why_away(&mut self) {
        if self.is_in_front(Panel::Why) {
            self.show_panel_beside(if self.had_details { Panel::Details } else { Panel::Setup });
        }
    }

    fn is_in_front(&self, panel: Panel) -> bool {
        self.state.iter_leaves().any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&Tab::Panel(panel)))
    }

    pub fn shows_balance(&self) -> bool {
        self.maximised.map_or(self.is_in_front(Panel::Balance), |maximised| maximised == Maximised::Balance)
    }

    /// Brings a panel forward, and leaves the keyboard where it is.
    pub fn show_panel_beside(&mut self, panel: Panel) {
        self.make_way_for(panel);
        if let Some(path) = self.state.find_tab(&Tab::Panel(panel)) {
            _ = self.state.set_active_tab(path);
        }
    }

    /// A layout that an earlier version saved may not.
    pub fn has_every_panel(&self) -> bool {
        <Panel as strum::VariantArray>::VARIANTS.iter().all(|panel| self.state.find_tab(&Tab::Panel(*panel)).is_some())
    }

    fn open_assets(&self) -> impl Iterator<Item = &AssetId> {
        self.state.iter_all_tabs().filter_map(|(_, tab)| if let Tab::Asset(id) = tab { Some(id) } else { None })
    }

    fn bring_to_front(&mut self, tab: &Tab) {
        if let Some(path @ TabPath { surface, node, .. }) = self.state.find_tab(tab) {
            _ = self.state.set_active_tab(path);
            self.state.set_focused_node_and_surface(NodePath { surface, node });
        }
    }

    pub fn toggle_maximised(&mut self) {
        let is_on_preview = matches!(self.state.find_active_focused(), Some((_, Tab::Panel(Panel::Preview))));
        let is_script = |id: &AssetId| id.kind == Kind::Scenario && self.face(id) != Face::Stage;
        let is_about_a_run = is_on_preview || self.active().is_some_and(is_script);
        let other = if is_about_a_run { Maximised::Timeline } else { Maximised::Asset };
        let tool = self.tool_in_front().filter(|_| !is_on_preview);
        let is_on_balance = matches!(self.state.find_active_focused(), Some((_, Tab::Panel(Panel::Balance))));
        let wanted = if is_on_balance { Maximised::Balance } else { tool.map_or(other, Maximised::Tool) };
        self.maximised = self.maximised.is_none().then_some(wanted);
    }

    fn make_way_for(&mut self, panel: Panel) {
        self.maximised.take_if(|maximised| {
            !matches!(
                (maximised, panel),
                (Maximised::Asset, Panel::Details)
                    | (Maximised::Balance, Panel::Balance)
                    | (Maximised::Timeline, Panel::Why | Panel::State)
            )
        });
    }

    pub fn show_panel(&mut self, panel: Panel) {
        self.make_way_for(panel);
        self.bring_to_front(&Tab::Panel(panel));
    }

    /// Adds a tab where the assets are.
    fn add(&mut self, tab: Tab) {
        let beside = self.active.clone().and_then(|active| self.state.find_tab(&Tab::Asset(active)));
        match beside.or_else(|| self.state.find_tab_from(|tab| !matches!(tab, Tab::Panel(_)))) {
            Some(TabPath { surface, node, .. }) => {
                self.state.set_focused_node_and_surface(NodePath { surface, node });
                self.state.push_to_focused_leaf(tab);
            }
            None => self.state.push_to_first_leaf(tab),
        }
    }

    fn remove(&mut self, tab: &Tab) {
        if let Some(path) = self.state.find_tab(tab) {
            self.state.remove_tab(path);
        }
    }

    pub fn open(&mut self, id: &AssetId, is_passing: bool) {
        self.maximised.take_if(|maximised| *maximised != Maximised::Asset);
        let tab = Tab::Asset(id.clone());
        if self.state.find_tab(&tab).is_none() {
            self.add(tab.clone());
            self.remove(&Tab::Start);
            if let Some(passed) = is_passing.then(|| self.passing.replace(id.clone())).flatten() {
                self.faces.remove(&passed);
                self.remove(&Tab::Asset(passed));
            }
        } else if !is_passing {
            self.keep(id);
        }
        self.bring_to_front(&tab);
        (self.active, self.scrolling) = (Some(id.clone()), 3);
    }

    pub fn open_tool(&mut self, tool: Tool) {
        self.open_tab(Tab::Tool(tool));
    }

    /// Only while another tab holds the assets' place.
    pub fn close_tool(&mut self, tool: Tool) {
        self.remove(&Tab::Tool(tool));
    }

    pub fn open_file(&mut self, file: std::path::PathBuf) {
        self.open_tab(Tab::File(file));
    }

    fn open_tab(&mut self, tab: Tab) {
        if self.state.find_tab(&tab).is_none() {
            self.add(tab.clone());
        }
        (self.maximised, self.scrolling) = (None, 3);
        self.bring_to_front(&tab);
    }

    /// A file's tab gives way to its asset once that loads, and the asset that `was_in_front` to its file if that breaks.
    pub fn follow_files(&mut self, project: &gasworks_project::Project, was_in_front: Option<&AssetId>) {
        let is_mended =
            |tab: &&Tab| matches!(tab, Tab::File(file) if project.unreadable.iter().all(|broken| broken.file != *file));
        for tab in self.state.iter_all_tabs().map(|(_, tab)| tab).filter(is_mended).cloned().collect::<Vec<_>>() {
            let loaded = project.ids().find(|id| project.item(id).is_some_and(|item| Tab::File(item.file()) == tab));
            loaded.into_iter().for_each(|id| self.open(id, false));
            self.remove(&tab);
        }
        if let Some(broken) = was_in_front.filter(|id| !project.contains(id)).and_then(|id| project.unreadable_file(id))
        {
            self.open_file(broken.file.clone());
        }
    }

    pub fn face(&self, id: &AssetId) -> Face {
        face(&self.faces, id)
    }

    pub fn tool_in_front(&self) -> Option<Tool> {
        let mut in_front = self.state.iter_leaves().filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0));
        in_front.find_map(|tab| if let Tab::Tool(tool) = tab { Some(*tool) } else { None })
    }

    pub fn keep(&mut self, id: &AssetId) {
        self.passing.take_if(|passing| passing == id);
    }

    pub fn close(&mut self, id: &AssetId) {
        if self.open_assets().eq([id]) {
            self.add(Tab::Start);
        }
        self.remove(&Tab::Asset(id.clone()));
        self.faces.remove(id);
        self.closed.push(id.clone());
        self.keep(id);
        if self.active.as_ref() == Some(id) {
            self.active = self.state.iter_leaves().find_map(|(_, leaf)| match leaf.tabs.get(leaf.active.0)? {
                Tab::Asset(id) => Some(id.clone()),
                _ => None,
            });
        }
    }

    pub fn close_unless(&mut self, stays: impl Fn(&AssetId) -> bool) {
        let closed: Vec<AssetId> = self.open_assets().filter(|id| !stays(id)).cloned().collect();
        closed.iter().for_each(|id| self.close(id));
    }

    pub fn has_closed(&self) -> bool {
        !self.closed.is_empty()
    }

    pub fn take_closed(&mut self) -> Vec<AssetId> {
        std::mem::take(&mut self.closed)
    }

    pub fn forget_project(&mut self) {
        (self.trail, self.last_in_front, self.is_memory_stale) = (Default::default(), None, true);
    }

    /// Frees what the views remember for tabs that are gone. An asset that is `previewed` needs no tab.
    pub fn free_memory(&mut self, ctx: &egui::Context, previewed: Option<&AssetId>) {
        if std::mem::take(&mut self.is_memory_stale) {
            self.memory.free_all(ctx);
        }
        let is_previewed = |tab: &Tab| matches!(tab, Tab::Asset(id) if Some(id) == previewed);
        self.memory.free_unless(ctx, |tab| self.state.find_tab(tab).is_some() || is_previewed(tab));
    }

    pub fn next_tab(&mut self) {
        let after = self.open_assets().skip_while(|id| Some(*id) != self.active.as_ref()).nth(1);
        if let Some(next) = after.or_else(|| self.open_assets().next()).cloned() {
            self.open(&next, true);
        }
    }

    pub fn reset_layout(&mut self) {
        let old = std::mem::take(self);
        old.open_assets().chain(old.active()).for_each(|id| self.open(id, false));
        self.memory = old.memory;
    }

    fn scroll_to(&mut self, tab: egui::Rect) {
        let Some((left, front)) = self.scrolling.checked_sub(1).zip(self.front()) else {
            return;
        };
        self.scrolling = left;
        for (_, leaf) in self.state.iter_leaves_mut().filter(|(_, leaf)| leaf.tabs.contains(&front)) {
            leaf.scroll += (leaf.rect.right() - tab.right()).min(0.0) + (leaf.rect.left() - tab.left()).max(0.0);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View) {
        self.choose_face(view);
        self.follow_details(ui.ctx());
        self.leave_trail();
        self.memory.claim(ui.ctx(), None);
        if self.show_maximised(ui, view) {
            self.memory.claim(ui.ctx(), self.front());
        } else {
            self.show_docked(ui, view);
        }
        // Only the next frame can tell that the stage has let its actor go.
        if forms::SelectedActor::is_lapsing(ui.ctx()) {
            ui.ctx().request_repaint();
        }
    }

    /// Says whether something has the window to itself.
    fn show_maximised(&self, ui: &mut Ui, view: &View) -> bool {
        let graph = self.active_graph();
        let panel = egui::Frame::NONE.fill(view.palette.panel);
        if let Some(Maximised::Tool(tool)) = self.maximised {
            egui::CentralPanel::no_frame().frame(panel).show(ui, |ui| show_tool(ui, view, tool));
            return true;
        } else if self.maximised == Some(Maximised::Balance) {
            egui::CentralPanel::no_frame().frame(panel).show(ui, |ui| views::balance::show(ui, view));
            return true;
        } else if let Some(id) = self.active.as_ref().filter(|_| self.maximised.is_some()) {
            if self.maximised == Some(Maximised::Timeline)
                && let Some(actor) = view.actor_preview
            {
                let side = egui::Panel::right("details").frame(panel).default_size(340.0);
                side.show(ui, |ui| views::actor::setup(ui, view, actor));
                egui::CentralPanel::no_frame().frame(panel).show(ui, |ui| views::actor::show(ui, view, actor));
                return true;
            } else if self.maximised == Some(Maximised::Timeline) {
                let side = if view.playback.questions.is_empty() { views::state::show } else { views::why::show };
                egui::Panel::right("details").frame(panel).default_size(340.0).show(ui, |ui| side(ui, view));
                egui::CentralPanel::no_frame().frame(panel).show(ui, |ui| views::timeline::show(ui, view));
                return true;
            } else if graph.is_some() {
                egui::Panel::right("details")
                    .frame(panel)
                    .default_size(340.0)
                    .show(ui, |ui| forms::details(ui, view, graph));
            } else if self.face(id) == Face::Stage {
                let strip = egui::Panel::bottom("timeline").frame(panel).resizable(true).default_size(130.0);
                strip.show(ui, |ui| views::timeline::show(ui, view));
            }
            egui::CentralPanel::no_frame()
                .frame(panel)
                .show(ui, |ui| views::asset::show(ui, view, id, face(&self.faces, id)));
            return true;
        }
        false
    }

    fn show_docked(&mut self, ui: &mut Ui, view: &View) {
        self.follow_pointer(ui.ctx());
        let mut viewer = Viewer {
            view,
            graph: self.active_graph().cloned(),
            memory: &mut self.memory,
            faces: &self.faces,
            passing: self.passing.as_ref(),
            entering: self.entering.take(),
            closed: None,
            front_tab: None,
        };
        DockArea::new(&mut self.state)
            .style(theme::dock(ui))
            .show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .tab_context_menus(false)
            .show_inside(ui, &mut viewer);
        let Viewer { closed, front_tab, .. } = viewer;
        if let Some(tab) = front_tab {
            self.scroll_to(tab);
        }
        if let Some((_, Tab::Asset(id))) = self.state.find_active_focused() {
            self.active = Some(id.clone());
        }
        if let Some(id) = closed {
            self.close(&id);
        }
    }
}
