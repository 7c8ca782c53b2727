//! Asks for an asset's name and folder: to make it, duplicate it or move it.

use std::collections::BTreeSet;
use std::time::Duration;

use egui::{Context, Id, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{AssetId, Kind, Name};
use gasworks_project::refactor::ownership::{Duplication, Ownership};
use gasworks_project::{Folder, Item, Project, Template};
use intents::{Intent, View};
use widgets::theme::{PADDING, ROW};

use super::controls::{Answer, buttons, error, labelled, some_names};
use super::gallery::Gallery;

/// Of the dialog under its heading, where the window has the room.
const GALLERY: egui::Vec2 = vec2(920.0, 560.0);
const LIST_WIDTH: f32 = 262.0;

pub enum Task {
    New(Kind),
    Duplicate(Item),
    Move(Item),
}

pub struct AssetDialog {
    task: Task,
    name: String,
    folder: String,
    gallery: Option<Box<Gallery>>,
    takes_focus: bool,
    /// Whether a duplicate of an ability gets copies of its own effects.
    with_own: bool,
}

fn name_id() -> Id {
    Id::new("asset name")
}

impl AssetDialog {
    /// A frame waits up to `patience` for a template's preview.
    pub fn new(ctx: &Context, task: Task, folder: &Folder, project: &Project, patience: Duration) -> Self {
        let name = match &task {
            Task::New(kind) => Template::Blank(*kind).free_name(project),
            Task::Duplicate(item) => project.free_name(item.asset.kind(), item.name.as_str()),
            Task::Move(item) => item.name.clone(),
        };
        let gallery = if let Task::New(kind) = task { Gallery::new(ctx, kind, patience).map(Box::new) } else { None };
        Self { task, name: name.to_string(), folder: folder.to_string(), gallery, takes_focus: true, with_own: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        let (kind, title, verb) = match &self.task {
            Task::New(kind) => (*kind, format!("New {}", kind.noun()), "Create"),
            Task::Duplicate(item) => (item.asset.kind(), format!("Duplicate {}", item.name), "Duplicate"),
            Task::Move(item) => (item.asset.kind(), format!("Move {}", item.name), "Move"),
        };
        ui.heading(title);
        let (folder, answer) = match self.gallery.take() {
            Some(mut gallery) => {
                let asked = self.with_gallery(ui, view, &mut gallery, verb);
                self.gallery = Some(gallery);
                asked
            }
            None => {
                let folder = self.name_and_folder(ui, view, kind);
                self.what_goes_along(ui, view, folder.is_some());
                let answer = buttons(ui, verb, folder.is_some(), None);
                (folder, answer)
            }
        };
        if let (Answer::Accepted, Some(folder)) = (answer, folder) {
            let name = Name::from(self.name.trim());
            self.carry_out(view, name.clone(), folder);
            view.ask(Intent::Open(AssetId::new(kind, name)));
        }
        answer
    }

    /// The list is at the left. Its size is fixed, so that nothing jumps from one template to the next.
    fn with_gallery(
        &mut self,
        ui: &mut Ui,
        view: &View,
        gallery: &mut Gallery,
        verb: &str,
    ) -> (Option<Folder>, Answer) {
        let size = GALLERY.min(ui.ctx().content_rect().size() - vec2(70.0, 110.0)).max(vec2(560.0, 260.0));
        let (_, whole) = ui.allocate_space(size);
        let (list, rest) = whole.split_left_right_at_x(whole.left() + LIST_WIDTH.min(size.x * 0.3));
        ui.painter().vline(list.right() + PADDING / 2.0, list.y_range(), (1.0, view.palette.line));
        let (page, foot) =
            rest.with_min_x(rest.left() + 1.5 * PADDING).split_top_bottom_at_y(rest.bottom() - ROW - 4.0);
        let mut pane = |name: &str, rect: Rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
        let [mut list, mut page, mut foot] = [pane("list", list), pane("page", page), pane("foot", foot)];

        let (before, is_picking) = (gallery.template(), egui::Popup::is_any_open(ui.ctx()));
        let takes_arrows = ui.memory(|memory| memory.focused().is_none_or(|id| id == name_id())) && !is_picking;
        if gallery.list(&mut list, view, takes_arrows) {
            // A name that was only suggested follows the template; one that was typed stays.
            if self.name == before.free_name(view.project).as_str() {
                self.name = gallery.template().free_name(view.project).to_string();
            }
            self.takes_focus = true;
        }
        let template = gallery.template();
        let folder = self.name_and_folder(&mut page, view, template.kind());
        gallery.pickers(&mut page, view);
        page.separator();
        let name = if folder.is_some() { self.name.trim().into() } else { template.free_name(view.project) };
        gallery.trial(&mut page, view, name);
        if is_picking {
            // The Enter that picked is not for the dialog too.
            widgets::is_pressed(ui, egui::Key::Enter);
        }
        let can_accept = folder.is_some() && gallery.picks.obstacle(view.project, template).is_none();
        (folder, buttons(&mut foot, verb, can_accept, None))
    }

    /// `None` while either cannot be used, which it then says.
    fn name_and_folder(&mut self, ui: &mut Ui, view: &View, kind: Kind) -> Option<Folder> {
        let (is_move, folder_id) = (matches!(self.task, Task::Move(_)), Id::new("asset folder"));
        let (first, text) = if is_move { (folder_id, &self.folder) } else { (name_id(), &self.name) };
        let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.takes_focus);
        if takes_focus {
            widgets::focus_text(ui.ctx(), first, 0..text.chars().count());
        }
        if !is_move {
            labelled(ui, "Name", |ui| {
                let field = widgets::text_field(&mut self.name, "", ui.available_width());
                widgets::named(ui.add(field.id(name_id())), "Asset name")
            });
        }
        if view.has_folders() {
            labelled(ui, "Folder", |ui| self.folder_field(ui, view.project, folder_id));
        }
        // Again, since a field gives the keyboard up in the frame of a click elsewhere.
        if takes_focus && !ui.memory(|memory| memory.has_focus(first)) {
            ui.memory_mut(|memory| memory.request_focus(first));
        }
        let obstacle = if is_move { None } else { view.project.name_obstacle(&AssetId::new(kind, self.name.trim())) };
        obstacle.map_or_else(|| Folder::parse(&self.folder), Err).inspect_err(|obstacle| error(ui, obstacle)).ok()
    }

    fn what_goes_along(&mut self, ui: &mut Ui, view: &View, has_name: bool) {
        let project = view.document.project();
        let ownership = forms::own_effects::ownership(ui.ctx(), project);
        match &self.task {
            Task::Duplicate(item) if !ownership.effects(&item.id()).is_empty() => {
                widgets::checkbox(ui, &mut self.with_own, "Copy its own effects too");
                if !self.with_own {
                    ui.weak("The two will share them, so a change to one is a change to both.");
                } else if has_name {
                    let (id, key) = (item.id(), (widgets::Same(project.clone()), item.id()));
                    let plan = || Duplication::new(project, &id, ownership.effects(&id));
                    let plan = widgets::memoised(ui.ctx(), Id::new("duplication"), key, plan);
                    let copies = plan.copies(project, &self.name.trim().into());
                    ui.label(format!("With it: {}.", some_names(copies.iter().map(|(_, name)| name))));
                }
            }
            Task::Move(item) => {
                let beside = ownership.beside(project, &item.id());
                if !beside.is_empty() {
                    ui.label(format!("With it: {}.", some_names(beside.iter().map(|id| &id.name))));
                }
            }
            Task::New(_) | Task::Duplicate(_) => {}
        }
    }

    fn carry_out(&self, view: &View, name: Name, folder: Folder) {
        match &self.task {
            Task::New(kind) => {
                let chosen = self.gallery.as_ref().map(|gallery| (gallery.template(), gallery.picks.clone()));
                let (template, picks) = chosen.unwrap_or((Template::Blank(*kind), Default::default()));
                view.edit(format!("create {name}"), move |project| template.add_to(project, &name, folder, &picks));
            }
            Task::Duplicate(item) => {
                let (id, with_own) = (item.id(), self.with_own);
                view.edit(format!("duplicate {}", item.name), move |project| {
                    let ownership = if with_own { Ownership::of(project) } else { Ownership::default() };
                    Duplication::new(project, &id, ownership.effects(&id)).apply(project, &name, &folder);
                });
            }
            Task::Move(item) => {
                let id = item.id();
                view.edit(format!("move {name}"), move |project| project.move_with_own(&id, &folder));
            }
        }
    }

    fn folder_field(&mut self, ui: &mut Ui, project: &Project, id: Id) {
        let field = widgets::text_field(
            &mut self.folder,
            "The top. Type a path to make a folder.",
            ui.available_width() - ROW - 8.0,
        );
        widgets::named(ui.add(field.id(id)), "Folder");
        widgets::menu(&widgets::icon_button(ui, icon::FOLDER, "Choose a folder"), |ui| {
            let folders: BTreeSet<Folder> = project
                .ids()
                .map(|id| project.folder(id))
                .flat_map(|folder| (0..=folder.0.len()).map(|depth| Folder(folder.0[..depth].to_vec())))
                .collect();
            egui::ScrollArea::vertical().max_height(12.0 * ROW).show(ui, |ui| {
                for folder in folders.iter().map(Folder::to_string) {
                    ui.selectable_value(
                        &mut self.folder,
                        folder.clone(),
                        if folder.is_empty() { "The top" } else { &folder },
                    );
                }
            });
        });
    }
}
