//! Each tab's title and contents.

use std::collections::HashMap;

use egui::{Id, Ui, WidgetText};
use egui_dock::tab_viewer::OnCloseResponse;
use gasworks_core::authoring::{AssetId, Severity};
use intents::{Face, Intent, Panel, Tab, Tool, View};

use super::TabMemory;
use crate::crashes;

pub fn face(faces: &HashMap<AssetId, Face>, id: &AssetId) -> Face {
    faces.get(id).copied().unwrap_or(Face::of(id.kind)[0])
}

pub fn show_tool(ui: &mut Ui, view: &View, tool: Tool) {
    match tool {
        Tool::Table => views::tables::show(ui, view),
        Tool::Relationships => views::relationships::show(ui, view),
        Tool::Welcome => views::start::welcome(ui, view),
    }
}

pub struct Viewer<'a> {
    pub graph: Option<AssetId>,
    pub faces: &'a HashMap<AssetId, Face>,
    pub view: &'a View<'a>,
    pub memory: &'a mut TabMemory,
    pub passing: Option<&'a AssetId>,
    pub entering: Option<Tab>,
    pub closed: Option<AssetId>,
    pub front_tab: Option<egui::Rect>,
}

impl Viewer<'_> {
    /// The tab with which all that this one remembers can go.
    fn owner(&self, tab: &Tab) -> Option<Tab> {
        match tab {
            Tab::Asset(_) | Tab::Tool(_) | Tab::File(_) => Some(tab.clone()),
            Tab::Panel(Panel::Details) => self.graph.clone().map(Tab::Asset),
            Tab::Panel(Panel::Preview | Panel::Stage | Panel::Setup) => {
                self.view.preview.map(|preview| Tab::Asset(preview.subject.clone()))
            }
            Tab::Panel(_) | Tab::Start => None,
        }
    }
}

impl egui_dock::TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::new(&*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match tab {
            Tab::Start => "Start".into(),
            Tab::File(file) => {
                let (icon, color) = self.view.palette.severity(Severity::Error);
                let mark = if self.view.project.drafts.contains_key(file) { " ●" } else { "" };
                widgets::spans([
                    (icon, Some(color)),
                    (&format!("  {}", file.file_name().unwrap_or_default().display()), None),
                    (mark, Some(self.view.palette.accent)),
                ])
                .into()
            }
            Tab::Tool(tool) => tool.title().into(),
            Tab::Panel(Panel::Problems) if !self.view.problems.is_empty() => {
                let worst =
                    self.view.problems.iter().map(|problem| problem.severity()).min().unwrap_or(Severity::Warning);
                let (icon, color) = self.view.palette.severity(worst);
                widgets::spans([("Problems  ", None), (&format!("{icon} {}", self.view.problems.len()), Some(color))])
                    .into()
            }
            Tab::Panel(Panel::Tests) if !self.view.suite.results.is_empty() => {
                let failed = self.view.suite.results.iter().filter(|checked| !checked.failures.is_empty()).count();
                let (mark, color) = if failed == 0 {
                    (egui_phosphor::regular::CHECK.to_owned(), self.view.palette.good)
                } else {
                    (format!("{} {failed}", egui_phosphor::regular::X_CIRCLE), self.view.palette.error)
                };
                widgets::spans([("Tests  ", None), (&mark, Some(color))]).into()
            }
            Tab::Panel(panel) => panel.title().into(),
            Tab::Asset(id) => {
                let (icon, color) = self.view.palette.kind(id.kind);
                let mark = if self.view.document.unsaved_assets().contains(id) { " ●" } else { "" };
                let name = format!("  {}", widgets::shortened(id.name.as_str(), 28));
                let mut title =
                    widgets::spans([(icon, Some(color)), (&name, None), (mark, Some(self.view.palette.accent))]);
                title.sections[1].format.italics = self.passing == Some(id);
                title.into()
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        if self.entering.as_ref() == Some(tab) {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
        }
        self.memory.claim(ui.ctx(), None);
        match &*tab {
            Tab::Panel(panel) if crashes::in_place_of(ui, self.view, *panel) => {}
            Tab::Panel(Panel::Preview) if let Some(actor) = self.view.actor_preview => {
                views::actor::show(ui, self.view, actor)
            }
            Tab::Panel(Panel::Setup) if let Some(actor) = self.view.actor_preview => {
                views::actor::setup(ui, self.view, actor)
            }
            Tab::Start => views::start::show(ui, self.view),
            Tab::File(file) => views::text::broken_file(ui, self.view, file),
            Tab::Tool(tool) => show_tool(ui, self.view, *tool),
            Tab::Asset(id) => views::asset::show(ui, self.view, id, face(self.faces, id)),
            Tab::Panel(Panel::Details)
                if let Some(id) = self.view.active.filter(|id| id.kind == gasworks_core::authoring::Kind::Scenario) =>
            {
                views::fight::details(ui, self.view, id)
            }
            Tab::Panel(Panel::Timing) => self.graph.iter().for_each(|id| forms::time_axis::show(ui, self.view, id)),
            Tab::Panel(Panel::Formulas) => self.graph.iter().for_each(|id| forms::formulas::show(ui, self.view, id)),
            Tab::Panel(Panel::Varies) => views::balance::settings(ui, self.view),
            Tab::Panel(Panel::Details) => forms::details(ui, self.view, self.graph.as_ref()),
            Tab::Panel(Panel::Assets) => views::browser::show(ui, self.view),
            Tab::Panel(Panel::Tags) => views::tags::show(ui, self.view),
            Tab::Panel(Panel::Preview) => views::timeline::show(ui, self.view),
            Tab::Panel(Panel::Stage) => views::stage::panel(ui, self.view),
            Tab::Panel(Panel::State) => views::state::show(ui, self.view),
            Tab::Panel(Panel::Why) => views::why::show(ui, self.view),
            Tab::Panel(Panel::Log) => views::log::show(ui, self.view),
            Tab::Panel(Panel::Tests) => views::suite::show(ui, self.view),
            Tab::Panel(Panel::Balance) => views::balance::show(ui, self.view),
            Tab::Panel(Panel::Setup) => forms::setup::show(ui, self.view),
            Tab::Panel(Panel::Problems) => views::problems::show(ui, self.view),
        }
        let owner = self.owner(tab);
        self.memory.claim(ui.ctx(), owner);
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        if self.view.front.as_ref() == Some(tab) {
            self.front_tab = Some(response.rect);
        }
        if let (Tab::Asset(id), true) = (tab, response.double_clicked()) {
            self.view.ask(Intent::Open(id.clone()));
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        matches!(tab, Tab::Asset(_) | Tab::Tool(_) | Tab::File(_))
    }

    fn on_close(&mut self, tab: &mut Tab) -> OnCloseResponse {
        let Tab::Asset(id) = tab else { return OnCloseResponse::Close };
        self.closed = Some(id.clone());
        OnCloseResponse::Ignore
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false, false]
    }
}
