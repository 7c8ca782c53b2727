//! The asset browser: folders, search, and what can be done to an asset.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::{Id, Response, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::{Folder, Item, Project};
use intents::{CREATABLE, Command, Intent, Panel, View};
use widgets::Row;
use widgets::theme::{RADIUS, ROW};

pub fn search_id() -> Id {
    Id::new("asset search")
}

#[derive(Clone, Default)]
struct Memory {
    search: String,
    highlighted: usize,
    /// Folders start closed, and open to show the asset in front.
    open: HashSet<Folder>,
    shown: Option<(AssetId, Folder)>,
}

/// A project, as far as its rows depend on it. Editing an asset does not change that.
#[derive(Clone)]
struct Listing(Arc<Project>);

impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.has_same_ids(&other.0)
    }
}

enum Line {
    Folder(Folder),
    Asset(AssetId, usize),
    /// How many files did not load.
    Unreadable(usize),
}

/// Folders first at each level, then assets by kind and name.
fn tree(project: &Project, open: &HashSet<Folder>) -> Vec<Line> {
    let mut by_folder: HashMap<&Folder, Vec<&AssetId>> = HashMap::new();
    project.ids().for_each(|id| by_folder.entry(project.folder(id)).or_default().push(id));
    let mut folders: Vec<_> = by_folder.into_iter().collect();
    folders.sort_by_cached_key(|(folder, _)| {
        folder
            .0
            .iter()
            .map(|name| (false, fold(name), name.clone()))
            .chain([(true, String::new(), String::new())])
            .collect::<Vec<_>>()
    });

    let (mut lines, mut listed) = (Vec::new(), HashSet::new());
    lines.extend((!project.unreadable.is_empty()).then_some(Line::Unreadable(project.unreadable.len())));
    for (folder, assets) in folders {
        let is_visible = (1..=folder.0.len()).map(|depth| Folder(folder.0[..depth].to_vec())).all(|outer| {
            lines.extend(listed.insert(outer.clone()).then(|| Line::Folder(outer.clone())));
            open.contains(&outer)
        });
        lines.extend(assets.into_iter().filter(|_| is_visible).map(|id| Line::Asset(id.clone(), folder.0.len())));
    }
    lines
}

pub fn show(ui: &mut Ui, view: &View) {
    widgets::remembering(ui, Id::new("browser"), |ui, memory: &mut Memory| {
        let active = view.active.map(|id| (id.clone(), view.project.folder(id).clone()));
        let has_moved = std::mem::replace(&mut memory.shown, active.clone()) != active;
        if let Some((_, folder)) = active.as_ref().filter(|_| has_moved) {
            memory.open.extend((1..=folder.0.len()).map(|depth| Folder(folder.0[..depth].to_vec())));
        }
        egui::Frame::NONE.inner_margin(egui::Margin { left: 6, right: 6, top: 8, bottom: 0 }).show(ui, |ui| {
            let field = toolbar(ui, view, memory);
            let browser = Browser::new(view);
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
        let folder = view.active.map(|id| view.project.folder(id).clone()).unwrap_or_default();
        widgets::menu(&widgets::icon_button(ui, icon::PLUS, "New asset"), |ui| new_items(ui, view, &folder));
        field
    });
    line.inner
}

fn new_items(ui: &mut Ui, view: &View, folder: &Folder) {
    for kind in CREATABLE {
        if ui.button(Command::New(kind).label()).clicked() {
            view.ask(Intent::NewIn(kind, folder.clone()));
        }
    }
}

struct Browser<'a> {
    view: &'a View<'a>,
    /// The worst problem of each asset that has any.
    worst: HashMap<&'a AssetId, Severity>,
    /// The same for the assets that are directly in each folder.
    worst_in: HashMap<&'a Folder, Severity>,
    unsaved_in: HashSet<&'a Folder>,
}

impl<'a> Browser<'a> {
    fn new(view: &'a View<'a>) -> Self {
        let folder_of = |id: &AssetId| view.project.contains(id).then(|| view.project.folder(id));
        // Errors come first, so going backwards leaves the worst.
        let faults =
            view.problems.iter().rev().filter_map(|problem| Some((&problem.diagnostic()?.asset, problem.severity())));
        Self {
            view,
            worst: faults.clone().collect(),
            worst_in: faults.filter_map(|(id, severity)| Some((folder_of(id)?, severity))).collect(),
            unsaved_in: view.document.unsaved_assets().iter().filter_map(folder_of).collect(),
        }
    }

    fn listing(&self) -> Listing {
        Listing(self.view.document.project().clone())
    }

    fn tree(&self, ui: &mut Ui, memory: &mut Memory, must_scroll: bool) {
        let view = self.view;
        let key = (self.listing(), memory.open.clone());
        let lines = widgets::memoised(ui.ctx(), Id::new("asset tree"), key, || tree(view.project, &memory.open));
        if lines.is_empty() {
            return widgets::empty_state(
                ui,
                icon::FOLDER_OPEN,
                "No assets yet",
                "Make the first with the + above.",
                |_| {},
            );
        }
        let active = lines.iter().position(|line| matches!(line, Line::Asset(id, _) if Some(id) == view.active));
        widgets::rows(ui, lines.len(), active.filter(|_| must_scroll), |ui, index| match &lines[index] {
            Line::Asset(id, depth) => self.asset(
                ui,
                id,
                Row {
                    depth: depth.saturating_sub(1),
                    is_selected: Some(id) == view.selected_asset(),
                    ..Row::default()
                },
            ),
            Line::Folder(folder) => self.folder(ui, folder, &mut memory.open),
            Line::Unreadable(count) => {
                let text = format!("{} did not load", gasworks_analysis::report::counted(*count, "file"));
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
            self.asset(ui, &found[index], Row { is_selected, detail: found[index].kind.noun(), ..Row::flat("") });
        });
    }

    fn folder(&self, ui: &mut Ui, folder: &Folder, open: &mut HashSet<Folder>) {
        let (view, is_open) = (self.view, open.contains(folder));
        let hides = |inner: &Folder| !is_open && inner.0.starts_with(&folder.0);
        let worst = self.worst_in.iter().filter(|(inner, _)| hides(inner)).map(|(_, severity)| *severity).min();
        let marks = self.marks(worst, self.unsaved_in.iter().any(|inner| hides(inner)));
        let name = folder.0.last().map_or("", String::as_str);
        let response = Row { depth: folder.0.len() - 1, is_open: Some(is_open), marks, is_dim: true, ..Row::new(name) }
            .show(ui)
            .response;
        if response.clicked() {
            widgets::toggle_in(open, folder.clone());
        }
        widgets::context_menu(&response, |ui| {
            new_items(ui, view, folder);
        });
        self.take_drop(ui, &response, folder);
    }

    fn marks(&self, worst: Option<Severity>, is_unsaved: bool) -> Vec<(&'static str, egui::Color32)> {
        let palette = self.view.palette;
        worst
            .map(|severity| palette.severity(severity))
            .into_iter()
            .chain(is_unsaved.then_some(("●", palette.accent)))
            .collect()
    }

    fn asset(&self, ui: &mut Ui, id: &AssetId, row: Row) {
        let view = self.view;
        let marks = self.marks(self.worst.get(id).copied(), view.document.unsaved_assets().contains(id));
        let (name, icon) = (format!("{} {}", id.kind.noun(), id.name), Some(view.palette.kind(id.kind)));
        let is_flat = row.is_flat || view.project.folder(id).0.is_empty();
        let response =
            Row { text: id.name.as_str(), name: Some(&name), icon, marks, is_flat, is_draggable: true, ..row }
                .show(ui)
                .response;
        if response.double_clicked() {
            view.ask(Intent::Open(id.clone()));
        } else if response.clicked() {
            view.ask(Intent::Look(id.clone()));
        }
        response.dnd_set_drag_payload(id.clone());
        if response.dragged() {
            egui::Tooltip::for_widget(&response).at_pointer().show(|ui| ui.label(id.name.as_str()));
        }
        self.take_drop(ui, &response, view.project.folder(id));
        widgets::context_menu(&response, |ui| {
            for command in [Command::Rename, Command::FindUsages, Command::Duplicate, Command::Move, Command::Delete] {
                if (command != Command::Move || view.has_folders()) && ui.button(command.label()).clicked() {
                    view.ask(Intent::CommandOn(command, id.clone()));
                }
            }
        });
        if let Some(description) =
            view.project.bundle.assets.get(id).map(Asset::description).filter(|text| !text.is_empty())
        {
            response.on_hover_text(description);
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
        if let Some(item) = row
            .dnd_release_payload::<AssetId>()
            .and_then(|id| view.project.item(&id))
            .filter(|item| item.folder != *folder)
        {
            let moved = Item { folder: folder.clone(), ..item };
            view.edit(format!("move {}", moved.name), |project| project.put(moved));
        }
    }
}
