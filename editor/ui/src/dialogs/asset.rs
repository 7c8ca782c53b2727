//! Asks for an asset's name and folder: to make it, duplicate it or move it.

use std::collections::BTreeSet;

use egui::{Id, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{AssetId, Kind, Name};
use gasworks_project::{AbilityTemplate, Folder, Item, Project, Template};
use intents::{Intent, View};
use widgets::theme::{self, RADIUS, ROW};

use super::controls::{Answer, buttons, error, labelled};

pub enum Task {
    New(Kind),
    Duplicate(Item),
    Move(Item),
}

pub struct AssetDialog {
    task: Task,
    name: String,
    folder: String,
    template: Option<Template>,
    takes_focus: bool,
}

impl AssetDialog {
    pub fn new(task: Task, folder: &Folder, project: &Project) -> Self {
        let name = match &task {
            Task::New(kind) => project.free_name(*kind, &format!("New{kind:?}")),
            Task::Duplicate(item) => project.free_name(item.asset.kind(), item.name.as_str()),
            Task::Move(item) => item.name.clone(),
        };
        let template = if let Task::New(kind) = task { Template::offered(kind).first().copied() } else { None };
        Self { task, name: name.to_string(), folder: folder.to_string(), template, takes_focus: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        let (kind, title, verb) = match &self.task {
            Task::New(kind) => (*kind, format!("New {}", kind.noun()), "Create"),
            Task::Duplicate(item) => (item.asset.kind(), format!("Duplicate {}", item.name), "Duplicate"),
            Task::Move(item) => (item.asset.kind(), format!("Move {}", item.name), "Move"),
        };
        ui.heading(title);
        if let Some(chosen) = self.template {
            self.templates(ui, view, kind, chosen);
        }
        let (is_move, name_id, folder_id) =
            (matches!(self.task, Task::Move(_)), Id::new("asset name"), Id::new("asset folder"));
        if !is_move {
            labelled(ui, "Name", |ui| {
                widgets::named(
                    ui.add(widgets::text_field(&mut self.name, "", ui.available_width()).id(name_id)),
                    "Asset name",
                )
            });
        }
        if view.has_folders() {
            labelled(ui, "Folder", |ui| self.folder_field(ui, view.project, folder_id));
        }
        if self.takes_focus && !ui.is_sizing_pass() {
            let (id, text) = if is_move { (folder_id, &self.folder) } else { (name_id, &self.name) };
            widgets::focus_text(ui.ctx(), id, 0..text.chars().count());
            self.takes_focus = false;
        }

        let id = AssetId::new(kind, self.name.trim());
        let obstacle = if is_move { None } else { view.project.name_obstacle(&id) };
        let folder =
            obstacle.map_or_else(|| Folder::parse(&self.folder), Err).inspect_err(|obstacle| error(ui, obstacle));
        let answer = buttons(ui, verb, folder.is_ok(), None);
        if let (Answer::Accepted, Ok(folder)) = (answer, folder) {
            self.carry_out(view, id.name.clone(), folder);
            view.ask(Intent::Open(id));
        }
        answer
    }

    fn carry_out(&self, view: &View, name: Name, folder: Folder) {
        if let Some(template) = self.template {
            return view.edit(format!("create {name}"), move |project| template.add_to(project, &name, folder));
        }
        let (label, item) = match &self.task {
            Task::New(kind) => (format!("create {name}"), Item::new(name, folder, view.project.blank(*kind))),
            Task::Duplicate(item) => (format!("duplicate {}", item.name), Item { name, folder, ..item.clone() }),
            Task::Move(item) => (format!("move {name}"), Item { folder, ..item.clone() }),
        };
        view.edit(label, |project| project.put(item));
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

    fn templates(&mut self, ui: &mut Ui, view: &View, kind: Kind, chosen: Template) {
        let size = vec2((ui.available_width() - 6.0) / 2.0, 42.0);
        egui::Grid::new("templates").spacing([6.0, 6.0]).show(ui, |ui| {
            for (index, template) in Template::offered(kind).into_iter().enumerate() {
                if tile(ui, size, template, template == chosen) {
                    // A name that was only suggested follows the template; one that was typed stays.
                    let suggested = |template: Template| view.project.free_name(kind, template.texts().1).to_string();
                    if self.name == suggested(chosen) {
                        self.name = suggested(template);
                    }
                    (self.template, self.takes_focus) = (Some(template), true);
                }
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }
}

fn tile(ui: &mut Ui, size: egui::Vec2, template: Template, is_selected: bool) -> bool {
    let (palette, (title, _, summary)) = (theme::palette(ui), template.texts());
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::RadioButton, true, is_selected, title));
    let fill = if is_selected {
        palette.selected
    } else if response.hovered() || response.has_focus() {
        palette.hover
    } else {
        palette.field
    };
    ui.painter().rect(rect, RADIUS, fill, (f32::from(is_selected), palette.accent), egui::StrokeKind::Inside);
    let ink = if is_selected { palette.accent } else { palette.label };
    ui.painter().text(
        rect.left_center() + vec2(20.0, 0.0),
        egui::Align2::CENTER_CENTER,
        glyph(template),
        egui::FontId::proportional(18.0),
        ink,
    );
    widgets::paint_line(
        ui,
        rect.left_center() + vec2(40.0, -8.0),
        size.x - 46.0,
        title,
        theme::strong(theme::TEXT),
        palette.text,
    );
    widgets::paint_line(
        ui,
        rect.left_center() + vec2(40.0, 9.0),
        size.x - 46.0,
        summary,
        theme::small(),
        palette.label,
    );
    response.clicked()
}

fn glyph(template: Template) -> &'static str {
    match template {
        Template::Blank | Template::BlankCalculation | Template::Ability(AbilityTemplate::Blank) => icon::FILE_DASHED,
        Template::Ability(AbilityTemplate::Instant) => icon::LIGHTNING,
        Template::Ability(AbilityTemplate::CastTime) => icon::TIMER,
        Template::Ability(AbilityTemplate::Channel) => icon::WAVES,
        Template::Ability(AbilityTemplate::Charge) => icon::BATTERY_CHARGING,
        Template::Ability(AbilityTemplate::Combo) => icon::SWORD,
        Template::Ability(AbilityTemplate::Toggle) => icon::TOGGLE_RIGHT,
        Template::Ability(AbilityTemplate::Passive) => icon::INFINITY,
        Template::Ability(AbilityTemplate::Reaction) => icon::ARROW_U_UP_LEFT,
        Template::Damage => icon::SWORD,
        Template::Slow => icon::CARET_DOUBLE_DOWN,
        Template::DamagePipeline => icon::FLOW_ARROW,
        Template::Heal | Template::Ability(AbilityTemplate::SelfHeal) => icon::HEART,
        Template::DamageOverTime => icon::FIRE,
        Template::Buff => icon::TREND_UP,
        Template::StackingDebuff => icon::STACK,
        Template::AbsorbShield => icon::SHIELD,
        Template::Stun => icon::SPIRAL,
        Template::Immunity => icon::PROHIBIT,
        Template::Cleanse => icon::BROOM,
        Template::Cost => icon::COINS,
        Template::Cooldown => icon::HOURGLASS,
    }
}
