//! The asset browser: folders, search, and what can be done to an asset.

mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{EventFilter, Id, Key, Response, Ui};
use egui_phosphor::regular as icon;
use forms::own_effects::{ownership, short_name};
use gasworks_core::authoring::*;
use gasworks_project::refactor::ownership::Ownership;
use gasworks_project::words::{capitalised, counted, listed};
use gasworks_project::{Folder, Project};
use intents::{CREATABLE, Command, Intent, Panel, View};
use widgets::theme::{RADIUS, ROW};
use widgets::{Row, RowResponse, Same};

use tree::{Branch, Folds, Line, branches_above};

pub fn search_id() -> Id {
    Id::new("asset search")
}

#[derive(Clone, Default)]
struct Memory {
    search: String,
    highlighted: usize,
    folds: Folds,
    /// The asset in front, and the rows that were opened to show it.
    shown: Option<(AssetId, Vec<Branch>)>,
}

/// A project, as far as its rows depend on it. Editing an asset does not change that.
#[derive(Clone)]
struct Listing(Arc<Project>);

impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.has_same_ids(&other.0)
    }
}

pub fn show(ui: &mut Ui, view: &View) {
    let ownership = ownership(ui.ctx(), view.document.project());
    widgets::remembering(ui, Id::new("browser"), |ui, memory: &mut Memory| {
        let active = view.active.map(|id| (id.clone(), branches_above(view.project, &ownership, id)));
        let has_moved = std::mem::replace(&mut memory.shown, active.clone()) != active;
        if has_moved && let Some((_, above)) = active {
            for branch in above {
                memory.folds.set(branch, true);
            }
        }
        egui::Frame::NONE.inner_margin(egui::Margin { left: 6, right: 6, top: 8, bottom: 0 }).show(ui, |ui| {
            let field = toolbar(ui, view, memory);
            let browser = Browser::new(view, ownership);
            if memory.search.trim().is_empty() {
                browser.tree(ui, memory, has_moved)
            } else {
                browser.results(ui, memory, &field)
            }
        });
    });
}

fn toolbar(ui: &mut Ui, view: &View, memory: &mut Memory) -> Response {
    let line = ui.horizontal(|ui| {
        let field = widgets::search_field(
            ui,
            &mut memory.search,
            "Search assets",
            ui.available_width() - ROW - 8.0,
            search_id(),
        );
        widgets::menu(&widgets::icon_button(ui, icon::PLUS, "New asset"), |ui| new_items(ui, view, None));
        field
    });
    line.inner
}

/// With no `folder`, each goes beside others of its kind.
fn new_items(ui: &mut Ui, view: &View, folder: Option<&Folder>) {
    for kind in CREATABLE {
        if ui.button(Command::New(kind).label()).clicked() {
            view.ask(folder.map_or(Intent::Command(Command::New(kind)), |folder| Intent::NewIn(kind, folder.clone())));
        }
    }
}

/// What a row shows of an asset, or of all that it hides.
#[derive(Clone, Copy, Default)]
struct Marks {
    worst: Option<Severity>,
    is_unsaved: bool,
}

impl Marks {
    fn add(&mut self, other: Self) {
        self.worst = self.worst.into_iter().chain(other.worst).min();
        self.is_unsaved |= other.is_unsaved;
    }

    /// Says them to a screen reader, which cannot see the icons.
    fn describe(self, row: &Response) {
        let problem = self.worst.map(|worst| if worst == Severity::Error { "errors" } else { "warnings" });
        let words = listed(problem.into_iter().chain(self.is_unsaved.then_some("unsaved changes")), "and");
        if !words.is_empty() {
            row.ctx.accesskit_node_builder(row.id, |node| node.set_description(format!("Has {words}")));
        }
    }
}

struct Browser<'a> {
    view: &'a View<'a>,
    ownership: Arc<Ownership>,
    /// Of the assets that have any.
    marks: HashMap<&'a AssetId, Marks>,
    /// The same for those that are listed directly in each folder, by kind.
    marks_in: HashMap<(&'a Folder, Kind), Marks>,
}

/// Whether a row that folds is now open. The arrow keys fold the one that has the keyboard.
fn is_left_open(ui: &Ui, row: &Response, was_open: bool, is_toggled: bool) -> bool {
    if !row.has_focus() {
        return was_open != is_toggled;
    }
    let arrows = EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(row.id, arrows));
    was_open != (is_toggled || widgets::is_pressed(ui, if was_open { Key::ArrowLeft } else { Key::ArrowRight }))
}

impl<'a> Browser<'a> {
    fn new(view: &'a View<'a>, ownership: Arc<Ownership>) -> Self {
        let (mut marks, mut marks_in) = (HashMap::<_, Marks>::new(), HashMap::<_, Marks>::new());
        for problem in view.problems {
            if let Some(Diagnostic { asset, .. }) = problem.diagnostic() {
                marks.entry(asset).or_default().add(Marks { worst: Some(problem.severity()), is_unsaved: false });
            }
        }
        for id in view.document.unsaved_assets() {
            marks.entry(id).or_default().is_unsaved = true;
        }
        for (id, own) in marks.iter().filter(|(id, _)| view.project.contains(id)) {
            let listed = ownership.owner(id).unwrap_or(id);
            marks_in.entry((view.project.folder(listed), listed.kind)).or_default().add(*own);
        }
        Self { view, ownership, marks, marks_in }
    }

    fn listing(&self) -> Listing {
        Listing(self.view.document.project().clone())
    }

    fn tree(&self, ui: &mut Ui, memory: &mut Memory, must_scroll: bool) {
        let view = self.view;
        let key = (self.listing(), Same(self.ownership.clone()), memory.folds.clone());
        let lines = || tree::lines(view.project, &self.ownership, &memory.folds);
        let lines = widgets::memoised(ui.ctx(), Id::new("asset tree"), key, lines);
        if lines.is_empty() {
            return widgets::empty_state(
                ui,
                icon::FOLDER_OPEN,
                "No assets yet",
                "Make the first with the + above.",
                |_| {},
            );
        }
        let is_active = |line: &Line| matches!(line, Line::Asset(id, _) if Some(id) == view.active);
        let scroll_to = if must_scroll { lines.iter().position(is_active) } else { None };
        widgets::rows(ui, lines.len(), scroll_to, |ui, index| match &lines[index] {
            Line::Asset(id, depth) => self.listed_asset(ui, id, *depth, &mut memory.folds),
            Line::Folder(folder) => self.folder(ui, folder, &mut memory.folds),
            Line::Kind(kind) => self.kind(ui, *kind, &mut memory.folds),
            Line::Unreadable(count) => {
                let text = format!("{} did not load", counted(*count, "file"));
                if (Row { icon: Some(view.palette.severity(Severity::Error)), ..Row::flat(&text) }).show(ui).is_chosen()
                {
                    view.run(Command::Show(Panel::Problems));
                }
            }
        });
    }

    fn results(&self, ui: &mut Ui, memory: &mut Memory, field: &Response) {
        let search = || widgets::fuzzy(&memory.search, self.view.project.ids().cloned(), |id| id.name.as_str());
        let found =
            widgets::memoised(ui.ctx(), Id::new("assets found"), (self.listing(), memory.search.clone()), search);
        if field.changed() {
            memory.highlighted = 0;
        }
        let has_moved = field.has_focus() && widgets::arrow_through(ui, &mut memory.highlighted, found.len());
        if let Some(id) = found.get(memory.highlighted).filter(|_| widgets::is_entered(field)) {
            self.view.ask(Intent::Look(id.clone()));
            memory.search.clear();
        }
        if found.is_empty() {
            return widgets::empty_state(ui, icon::MAGNIFYING_GLASS, "No asset matches", "Try fewer letters.", |_| {});
        }
        widgets::rows(ui, found.len(), has_moved.then_some(memory.highlighted), |ui, index| {
            let is_selected = if field.has_focus() {
                index == memory.highlighted
            } else {
                Some(&found[index]) == self.view.selected_asset()
            };
            let id = &found[index];
            let owned = self.ownership.owner(id).map(|owner| format!("of {}", owner.name));
            let (detail, marks) = (owned.as_deref().unwrap_or(id.kind.noun()), self.icons(self.marks_of(id)));
            self.asset(ui, id, Row { is_selected, detail, marks, ..Row::flat(id.name.as_str()) });
        });
    }

    fn folder(&self, ui: &mut Ui, folder: &Folder, folds: &mut Folds) {
        let row = Row { depth: folder.0.len() - 1, ..Row::new(folder.0.last().map_or("", String::as_str)) };
        let holds = |inner: &Folder, _| inner.0.starts_with(&folder.0);
        let response = self.heading(ui, row, Branch::Folder(folder.clone()), holds, folds);
        widgets::context_menu(&response, |ui| new_items(ui, self.view, Some(folder)));
        self.take_drop(ui, &response, folder);
    }

    fn kind(&self, ui: &mut Ui, kind: Kind, folds: &mut Folds) {
        let plural = gasworks_project::words::plural(kind);
        let (text, name) = (capitalised(&plural), format!("Group of {plural}"));
        let row = Row { name: Some(&name), ..Row::new(&text) };
        let response = self.heading(ui, row, Branch::Kind(kind), |_, inner| inner == kind, folds);
        widgets::context_menu(&response, |ui| new_items(ui, self.view, None));
    }

    /// A row that only holds others. While it is folded, it has their marks.
    fn heading(
        &self,
        ui: &mut Ui,
        row: Row,
        branch: Branch,
        holds: impl Fn(&Folder, Kind) -> bool,
        folds: &mut Folds,
    ) -> Response {
        let (is_open, mut hidden) = (folds.is_open(&branch), Marks::default());
        for (&(folder, kind), marks) in &self.marks_in {
            if !is_open && holds(folder, kind) {
                hidden.add(*marks);
            }
        }
        let response = Row { is_open: Some(is_open), marks: self.icons(hidden), is_dim: true, ..row }.show(ui).response;
        hidden.describe(&response);
        folds.set(branch, is_left_open(ui, &response, is_open, response.clicked()));
        response
    }

    fn marks_of(&self, id: &AssetId) -> Marks {
        self.marks.get(id).copied().unwrap_or_default()
    }

    fn icons(&self, Marks { worst, is_unsaved }: Marks) -> Vec<(&'static str, egui::Color32)> {
        let palette = self.view.palette;
        let problem = worst.map(|severity| palette.severity(severity));
        problem.into_iter().chain(is_unsaved.then_some(("●", palette.accent))).collect()
    }

    fn listed_asset(&self, ui: &mut Ui, id: &AssetId, depth: usize, folds: &mut Folds) {
        let (own, owner) = (self.ownership.effects(id), self.ownership.owner(id));
        let (branch, mut marks) = (Branch::Ability(id.clone()), self.marks_of(id));
        let is_open = (!own.is_empty()).then(|| folds.is_open(&branch));
        if is_open == Some(false) {
            for effect in own {
                marks.add(self.marks_of(&effect.id));
            }
        }
        let text = owner.map_or(id.name.as_str(), |owner| short_name(&owner.name, &id.name));
        let is_selected = Some(id) == self.view.selected_asset();
        let row = Row { depth, is_open, is_selected, marks: self.icons(marks), ..Row::new(text) };
        let shown = self.asset(ui, id, row);
        marks.describe(&shown.response);
        if let Some(is_open) = is_open {
            folds.set(branch, is_left_open(ui, &shown.response, is_open, shown.is_toggled));
        }
    }

    fn asset(&self, ui: &mut Ui, id: &AssetId, row: Row) -> RowResponse {
        let view = self.view;
        let (name, icon) = (format!("{} {}", id.kind.noun(), id.name), Some(view.palette.kind(id.kind)));
        let shown = Row { name: Some(&name), icon, is_draggable: true, ..row }.show(ui);
        let response = &shown.response;
        if shown.is_chosen() {
            view.ask(if response.double_clicked() { Intent::Open(id.clone()) } else { Intent::Look(id.clone()) });
        }
        response.dnd_set_drag_payload(id.clone());
        if response.dragged() {
            let along = self.ownership.beside(view.project, id).len();
            let along = if along == 0 { String::new() } else { format!(", with {}", counted(along, "own effect")) };
            egui::Tooltip::for_widget(response).at_pointer().show(|ui| ui.label(format!("{}{along}", id.name)));
        }
        self.take_drop(ui, response, view.project.folder(self.ownership.owner(id).unwrap_or(id)));
        widgets::context_menu(response, |ui| {
            for command in [Command::Rename, Command::FindUsages, Command::Duplicate, Command::Move, Command::Delete] {
                if (command != Command::Move || view.has_folders()) && ui.button(command.label()).clicked() {
                    view.ask(Intent::CommandOn(command, id.clone()));
                }
            }
        });
        response.clone().on_hover_ui(|ui| self.about(ui, id));
        shown
    }

    fn about(&self, ui: &mut Ui, id: &AssetId) {
        let project = self.view.project;
        widgets::strong(ui, id.name.as_str());
        if let Some(description) = project.bundle.assets.get(id).map(Asset::description).filter(|it| !it.is_empty()) {
            ui.label(description);
        }
        if let Some(owner) = self.ownership.owner(id) {
            let file = project.item(id).filter(|item| item.folder != *project.folder(owner)).map(|item| item.file());
            let elsewhere = file.map(|file| format!(" Its file is {}.", file.display())).unwrap_or_default();
            ui.weak(format!("Only {} applies it.{elsewhere}", owner.name));
        }
    }

    fn take_drop(&self, ui: &Ui, row: &Response, folder: &Folder) {
        let view = self.view;
        if !view.has_folders() {
            return;
        }
        if row.dnd_hover_payload::<AssetId>().is_some_and(|id| view.project.folder(&id) != folder) {
            ui.painter().rect_stroke(row.rect, RADIUS, (1.0, view.palette.accent), egui::StrokeKind::Inside);
        }
        if let Some(id) = row.dnd_release_payload::<AssetId>().filter(|id| view.project.folder(id) != folder) {
            let folder = folder.clone();
            view.edit(format!("move {}", id.name), move |project| project.move_with_own(&id, &folder));
        }
    }
}
