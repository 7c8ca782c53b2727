//! What each pane holds.

use egui::{Id, Rect, Ui, WidgetText};
use egui_dock::tab_viewer::OnCloseResponse;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{AssetId, Kind};
use intents::{Face, Panel, Tab, Tool, View};

use super::documents::Documents;
use super::workspace::{Pane, Workspace};
use super::{TabMemory, titles};
use crate::crashes;

pub struct Viewer<'a> {
    pub view: &'a View<'a>,
    pub documents: &'a Documents,
    pub memory: &'a mut TabMemory,
    /// The one whose first control takes the keyboard in this frame.
    pub entering: Option<Pane>,
    pub is_setup_shown: bool,
    /// Where each pane's tab was drawn.
    pub buttons: Vec<(Pane, Rect)>,
    pub clicked: Option<Pane>,
    pub closed: Option<Panel>,
}

impl Viewer<'_> {
    pub fn show(&mut self, ui: &mut Ui, pane: Pane) {
        if self.entering == Some(pane) {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
        }
        self.memory.claim(ui.ctx(), None);
        match pane {
            Pane::Middle => self.middle(ui),
            Pane::Panel(panel) if crashes::in_place_of(ui, self.view, panel) => {}
            Pane::Panel(panel) => self.panel(ui, panel),
        }
        let owner = self.owner(pane);
        self.memory.claim(ui.ctx(), owner);
    }

    fn middle(&self, ui: &mut Ui) {
        let view = self.view;
        let region = ui.interact(ui.max_rect(), Id::new("middle"), egui::Sense::hover());
        region.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Panel, true, "Middle"));
        // Each tab has its own scrolling and folds, in whichever workspace.
        ui.scope_builder(egui::UiBuilder::new().id(Id::new(self.documents.front())), |ui| {
            match self.documents.front() {
                Some(Tab::Asset(id)) => views::asset::show(ui, view, id, self.documents.face(id)),
                Some(Tab::Playtest(id)) => views::stage::of_scenario(ui, view, id),
                Some(Tab::File(file)) => views::text::broken_file(ui, view, file),
                Some(Tab::Tool(Tool::Table)) => views::tables::show(ui, view),
                Some(Tab::Tool(Tool::Relationships)) => views::relationships::show(ui, view),
                Some(Tab::Tool(Tool::Balance)) => views::balance::show(ui, view),
                Some(Tab::Tool(Tool::ToDo)) => views::to_do::show(ui, view),
                Some(Tab::Tool(Tool::Welcome)) => views::start::welcome(ui, view),
                Some(Tab::Panel(_)) | None => views::start::show(ui, view),
            }
        });
    }

    fn panel(&mut self, ui: &mut Ui, panel: Panel) {
        let view = self.view;
        match panel {
            Panel::Preview if let Some(actor) = view.actor_preview => views::actor::show(ui, view, actor),
            Panel::Setup if let Some(actor) = view.actor_preview => views::actor::setup(ui, view, actor),
            Panel::Setup if let Some(file) = view.playtest() => views::playtest::details(ui, view, &file.id),
            Panel::Setup
                if let Some(preview) = view.preview.filter(|preview| preview.subject.kind == Kind::Scenario) =>
            {
                views::fight::results(ui, view, &preview.subject)
            }
            Panel::Preview => {
                if Workspace::of(self.documents) == Workspace::Form && forms::setup::line(ui, view, self.is_setup_shown)
                {
                    if self.is_setup_shown {
                        self.closed = Some(Panel::Setup);
                    } else {
                        view.run(intents::Command::Show(Panel::Setup));
                    }
                }
                views::timeline::show(ui, view);
            }
            Panel::Details => {
                // Each asset and each node has its own scrolling and folds.
                let graph = self.documents.front_with(Face::Graph);
                let node = graph.and_then(|id| canvas::selected(ui.ctx(), forms::canvas_id(id)));
                ui.push_id((self.documents.front(), node), |ui| self.details(ui));
            }
            Panel::Timing => self.reading(ui, Kind::Ability, forms::time_axis::show),
            Panel::Formulas => self.reading(ui, Kind::Calculation, forms::formulas::show),
            Panel::Assets => views::browser::show(ui, view),
            Panel::Tags => views::tags::show(ui, view),
            Panel::Stage => views::stage::panel(ui, view),
            Panel::State => views::state::show(ui, view),
            Panel::Why => views::why::show(ui, view),
            Panel::Log => views::log::show(ui, view),
            Panel::Tests => views::suite::show(ui, view),
            Panel::Balance => views::balance::show(ui, view),
            Panel::Varies => views::balance::settings(ui, view),
            Panel::Setup => forms::setup::show(ui, view),
            Panel::Problems => views::problems::show(ui, view),
        }
    }

    fn details(&self, ui: &mut Ui) {
        let (view, documents) = (self.view, self.documents);
        match Workspace::of(documents) {
            Workspace::Fight if let Some(Tab::Playtest(id)) = documents.front() => {
                views::playtest::details(ui, view, id)
            }
            Workspace::Fight if let Some(id) = documents.front_with(Face::Stage) => views::fight::details(ui, view, id),
            // The form has the roster itself.
            Workspace::Fight if let Some(id) = view.active => views::fight::results(ui, view, id),
            Workspace::Project => views::asset::selected(ui, view),
            _ => forms::details(ui, view, documents.front_with(Face::Graph)),
        }
    }

    /// Another view of the asset in front, if that is of this `kind`.
    fn reading(&self, ui: &mut Ui, kind: Kind, show: fn(&mut Ui, &View, &AssetId)) {
        match self.documents.front().and_then(Tab::asset) {
            Some(id) if id.kind == kind => {
                if self.view.project.draft_of(id).is_some() {
                    ui.disable();
                }
                show(ui, self.view, id);
            }
            _ => {
                let title = format!("No {} is in front", kind.noun());
                widgets::empty_state(ui, icon::TREE_STRUCTURE, &title, "Open one under Assets.", |_| {});
            }
        }
    }

    /// The tab with which all that this pane remembers can go.
    fn owner(&self, pane: Pane) -> Option<Tab> {
        match pane {
            Pane::Middle | Pane::Panel(Panel::Details | Panel::Timing | Panel::Formulas) => {
                self.documents.front().cloned()
            }
            Pane::Panel(Panel::Preview | Panel::Stage | Panel::Setup) => {
                let tab = if self.view.playtest().is_some() { Tab::Playtest } else { Tab::Asset };
                self.view.preview.map(|preview| tab(preview.subject.clone()))
            }
            Pane::Panel(_) => None,
        }
    }
}

impl egui_dock::TabViewer for Viewer<'_> {
    type Tab = Pane;

    fn id(&mut self, pane: &mut Pane) -> Id {
        Id::new(*pane)
    }

    fn title(&mut self, pane: &mut Pane) -> WidgetText {
        match (*pane, self.documents.front()) {
            (Pane::Panel(panel), _) => titles::of_panel(self.view, panel).into(),
            (Pane::Middle, Some(front)) => titles::of_tab(self.view, front, false).into(),
            (Pane::Middle, None) => "Start".into(),
        }
    }

    fn ui(&mut self, ui: &mut Ui, pane: &mut Pane) {
        self.show(ui, *pane);
    }

    fn on_tab_button(&mut self, pane: &mut Pane, response: &egui::Response) {
        self.buttons.push((*pane, response.rect));
        if let Pane::Panel(panel) = pane {
            widgets::named(response.clone(), &format!("Tab of {}", panel.title()));
        }
        if response.clicked() {
            self.clicked = Some(*pane);
        }
    }

    fn is_closeable(&self, pane: &Pane) -> bool {
        matches!(pane, Pane::Panel(panel) if !Workspace::of(self.documents).always_has(*panel))
    }

    fn on_close(&mut self, pane: &mut Pane) -> OnCloseResponse {
        if let Pane::Panel(panel) = pane {
            self.closed = Some(*panel);
        }
        OnCloseResponse::Ignore
    }

    fn allowed_in_windows(&self, pane: &mut Pane) -> bool {
        *pane != Pane::Middle
    }

    fn scroll_bars(&self, _: &Pane) -> [bool; 2] {
        [false, false]
    }
}
