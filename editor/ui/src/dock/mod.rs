//! The open documents, and the workspace that goes with the one in front.

mod documents;
mod focus;
mod focus_history;
mod layout;
mod memory;
mod panes;
mod sidebar;
mod tab_strip;
mod titles;
mod viewer;
mod workspace;

use std::collections::HashMap;

use egui::Ui;
use gasworks_core::authoring::AssetId;
use gasworks_project::Project;
use intents::{Face, Panel, Tab, Tool, View};
use serde::{Deserialize, Serialize};

use documents::Documents;
use layout::Layout;
use memory::TabMemory;
use sidebar::Sidebar;
use workspace::{Pane, Workspace};

#[derive(Default, Serialize, Deserialize)]
pub struct Dock {
    documents: Documents,
    layouts: HashMap<Workspace, Layout>,
    sidebar: Sidebar,
    /// The panel that was last pressed or asked for. `None` for the middle.
    #[serde(skip)]
    in_use: Option<Panel>,
    /// What has the window to itself.
    #[serde(skip)]
    maximised: Option<Pane>,
    /// The one whose first control takes the keyboard in this frame.
    #[serde(skip)]
    entering: Option<Pane>,
    /// How far the strip of tabs is scrolled.
    #[serde(skip)]
    first_tab: usize,
    #[serde(skip)]
    memory: TabMemory,
    /// What the views remember is of another project.
    #[serde(skip)]
    is_memory_stale: bool,
}

impl Dock {
    /// The asset, tool or file that is being looked at. Using a panel does not change it.
    pub fn front(&self) -> Option<Tab> {
        self.documents.front().cloned()
    }

    /// The asset that was last in front.
    pub fn active(&self) -> Option<&AssetId> {
        self.documents.active()
    }

    /// The asset in front, if it shows its graph.
    pub fn active_graph(&self) -> Option<&AssetId> {
        self.documents.front_with(Face::Graph)
    }

    pub fn tool_in_front(&self) -> Option<Tool> {
        if let Some(Tab::Tool(tool)) = self.documents.front() { Some(*tool) } else { None }
    }

    pub fn face(&self, id: &AssetId) -> Face {
        self.documents.face(id)
    }

    pub fn turn(&mut self, id: &AssetId, face: Face) {
        self.documents.turn(id, face);
        self.sidebar.shut();
    }

    pub fn open(&mut self, id: &AssetId, is_passing: bool) {
        self.open_tab(Tab::Asset(id.clone()), is_passing);
    }

    pub fn open_tool(&mut self, tool: Tool) {
        self.open_tab(Tab::Tool(tool), false);
    }

    pub fn open_file(&mut self, file: std::path::PathBuf) {
        self.open_tab(Tab::File(file), false);
    }

    pub fn open_playtest(&mut self, id: AssetId) {
        self.open_tab(Tab::Playtest(id), false);
    }

    pub fn has_playtest(&self, id: &AssetId) -> bool {
        self.documents.tabs().iter().any(|tab| matches!(tab, Tab::Playtest(open) if open == id))
    }

    pub fn close_playtests(&mut self) {
        self.documents.close_unless(|tab| !matches!(tab, Tab::Playtest(_)));
    }

    fn open_tab(&mut self, tab: Tab, is_passing: bool) {
        self.maximised.take_if(|maximised| *maximised != Pane::Middle);
        self.documents.open(tab, is_passing);
        self.use_front();
    }

    /// The list in use, which should stay in sight in the workspace that one of its rows leads to.
    pub fn list_in_use(&self) -> Option<Panel> {
        use Panel::*;
        self.in_use.filter(|panel| matches!(panel, Problems | Tests | Log | Why | State) && self.is_in_front(*panel))
    }

    pub fn keep(&mut self, id: &AssetId) {
        self.documents.keep(id);
    }

    pub fn rename(&mut self, old: &AssetId, new: &AssetId) {
        self.documents.rename(old, new);
    }

    pub fn step_tab(&mut self, is_after: bool) {
        if let Some(tab) = self.documents.neighbour(is_after) {
            self.open_tab(tab, true);
        }
    }

    pub fn can_retrace(&self) -> [bool; 2] {
        self.documents.history.can_retrace()
    }

    pub fn retrace(&mut self, is_back: bool, project: &Project) {
        if let Some(tab) = self.documents.history.retrace(is_back, project) {
            self.open_tab(tab, true);
        }
    }

    pub fn follow_files(&mut self, project: &Project, was_in_front: Option<&AssetId>) {
        self.documents.follow_files(project, was_in_front);
    }

    pub fn close_front(&mut self) {
        if let Some(front) = self.front() {
            self.documents.close(&front);
        }
    }

    pub fn close_tool(&mut self, tool: Tool) {
        self.documents.close(&Tab::Tool(tool));
    }

    /// Of the assets' tabs.
    pub fn close_unless(&mut self, stays: impl Fn(&AssetId) -> bool) {
        self.documents.close_unless(|tab| tab.asset().is_none_or(&stays));
    }

    pub fn has_closed(&self) -> bool {
        !self.documents.closed.is_empty()
    }

    pub fn take_closed(&mut self) -> Vec<AssetId> {
        std::mem::take(&mut self.documents.closed)
    }

    fn layout(&mut self) -> &mut Layout {
        let workspace = Workspace::of(&self.documents);
        self.layouts.entry(workspace).or_insert_with(|| Layout::new(workspace))
    }

    fn current_layout(&self) -> Option<&Layout> {
        self.layouts.get(&Workspace::of(&self.documents))
    }

    fn is_in_front(&self, panel: Panel) -> bool {
        match self.maximised {
            Some(pane) => pane == Pane::Panel(panel),
            None => self.current_layout().is_some_and(|layout| layout.is_in_front(Pane::Panel(panel))),
        }
    }

    pub fn shows_balance(&self) -> bool {
        self.tool_in_front() == Some(Tool::Balance) || self.is_in_front(Panel::Balance)
    }

    /// Brings a panel forward, and leaves the keyboard where it is.
    pub fn show_panel_beside(&mut self, panel: Panel) {
        if Sidebar::PANELS.contains(&panel) {
            return self.sidebar.open(panel);
        }
        let is_beside = match self.maximised {
            Some(Pane::Middle) => panel == Panel::Details && self.active_graph().is_some(),
            Some(Pane::Panel(Panel::Preview)) => matches!(panel, Panel::Preview | Panel::Why | Panel::State),
            other => other == Some(Pane::Panel(panel)),
        };
        if !is_beside {
            self.maximised = None;
        }
        if panel != Panel::Balance || self.tool_in_front() != Some(Tool::Balance) {
            self.layout().show(panel);
        }
        if panel == Panel::Balance {
            self.layout().show(Panel::Varies);
        }
    }

    pub fn show_panel(&mut self, panel: Panel) {
        self.show_panel_beside(panel);
        self.in_use = Some(panel);
    }

    pub fn search_assets(&mut self) {
        self.show_panel(Panel::Assets);
        self.sidebar.is_searching = true;
    }

    /// In every workspace, since the question that it answered is gone.
    pub fn put_why_away(&mut self) {
        for layout in self.layouts.values_mut() {
            layout.put_away(Panel::Why);
        }
    }

    /// Details come forward with what is selected in a fight, but only a step takes them over State or Why.
    pub fn show_selection(&mut self, is_step: bool) {
        let is_looking_into = self.is_in_front(Panel::Why) || self.is_in_front(Panel::State);
        if self.documents.shows_stage() && self.maximised.is_none() && (is_step || !is_looking_into) {
            self.layout().show(Panel::Details);
        }
    }

    pub fn toggle_maximised(&mut self) {
        let is_in_dock = self.in_use.is_some_and(|panel| self.is_in_front(panel));
        let is_wide = !matches!(self.in_use, Some(Panel::Details | Panel::Setup | Panel::Varies));
        let pane = if is_in_dock && is_wide { self.pane_in_use() } else { Pane::Middle };
        self.maximised = self.maximised.is_none().then_some(pane);
        self.sidebar.shut();
    }

    fn is_sidebar_docked(&self) -> bool {
        let usual = Workspace::of(&self.documents).docks_sidebar();
        self.maximised.is_none() && self.current_layout().map_or(usual, |layout| layout.docks_sidebar)
    }

    pub fn toggle_sidebar(&mut self) {
        self.layout().docks_sidebar = !self.is_sidebar_docked();
        self.maximised = None;
        self.sidebar.shut();
    }

    /// Of the workspace in front.
    pub fn reset_layout(&mut self) {
        self.layouts.remove(&Workspace::of(&self.documents));
        (self.maximised, self.in_use) = (None, None);
    }

    pub fn forget_project(&mut self) {
        (self.documents.history, self.is_memory_stale) = (Default::default(), true);
    }

    /// Frees what the views remember for tabs that are gone. An asset that is `previewed` needs no tab.
    pub fn free_memory(&mut self, ctx: &egui::Context, previewed: Option<&AssetId>) {
        if std::mem::take(&mut self.is_memory_stale) {
            self.memory.free_all(ctx);
        }
        let is_previewed = |tab: &Tab| previewed.is_some() && tab.asset() == previewed;
        self.memory.free_unless(ctx, |tab| self.documents.tabs().contains(tab) || is_previewed(tab));
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View) {
        if let Some(front) = self.front() {
            self.documents.history.visit(&front);
        }
        self.follow_pointer(ui.ctx());
        self.memory.claim(ui.ctx(), None);
        // The strip comes last, since it changes what is in front, and the view says what was.
        let (strip, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + tab_strip::HEIGHT);
        self.panes(&mut ui.new_child(egui::UiBuilder::new().id_salt("panes").max_rect(rest)), view);
        self.tab_strip(&mut ui.new_child(egui::UiBuilder::new().id_salt("strip").max_rect(strip)), view);
        if self.front() != view.front {
            ui.ctx().request_repaint();
        }
    }
}
