//! The tag tree, in which tags are added and described.

use std::collections::HashSet;

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use crate::ui::View;
use crate::ui::tag_tree::TagTree;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Row};

#[derive(Clone, Default)]
struct Memory {
    search: String,
    closed: HashSet<String>,
    selected: Option<Tag>,
    /// The selected tag has just been added, and is to be scrolled to and described.
    is_new: bool,
}

fn search_id() -> Id {
    Id::new("tag search")
}

pub fn show(ui: &mut Ui, view: &View) {
    widgets::remembering(ui, Id::new("tags"), |ui, memory: &mut Memory| {
        let is_known = |tag: &Tag| view.project.declared_tags().any(|(declared, ..)| declared.is_under(tag));
        let was_added = std::mem::take(&mut memory.is_new);
        if let Some(tag) = memory.selected.clone().filter(is_known) {
            let frame = egui::Frame::NONE.inner_margin(8.0).fill(view.palette.raised);
            egui::Panel::bottom("tag details")
                .frame(frame)
                .resizable(false)
                .show(ui, |ui| details(ui, view, &tag, memory, was_added));
        }
        egui::Frame::NONE.inner_margin(egui::Margin { left: 6, right: 6, top: 8, bottom: 0 }).show(ui, |ui| {
            let field =
                widgets::search_field(ui, &mut memory.search, "Search or add a tag", ui.available_width(), search_id());
            let typed = Tag::from(memory.search.trim());
            if let Some(flaw) = typed.flaw().filter(|_| !typed.is_empty() && !typed.as_str().ends_with('.')) {
                widgets::note(ui, view.palette.severity(Severity::Error), &format!("This cannot be a tag: {flaw}."));
            } else if typed.flaw().is_none() && !is_known(&typed) {
                // Enter after a search that found something is no wish for a new tag.
                let is_unlike_any =
                    !view.project.declared_tags().any(|(declared, ..)| declared.key().contains(typed.key()));
                let text = format!("Add “{typed}”");
                let row = Row {
                    icon: Some((icon::PLUS, view.palette.accent)),
                    is_selected: field.has_focus() && is_unlike_any,
                    ..Row::flat(&text)
                };
                if row.show(ui).is_chosen() || (is_unlike_any && widgets::is_entered(&field)) {
                    memory.closed.retain(|closed| !typed.is_under(&closed.as_str().into()));
                    (memory.search, memory.selected, memory.is_new) = (String::new(), Some(typed.clone()), true);
                    view.edit(format!("add {typed}"), move |project| project.declare_tag(&typed));
                }
            }
            tree(ui, view, memory, was_added);
        });
    });
}

fn tree(ui: &mut Ui, view: &View, memory: &mut Memory, must_scroll: bool) {
    let tags = TagTree::of(ui.ctx(), view.project);
    let rows = tags.rows(&memory.search, &memory.closed);
    if rows.is_empty() && memory.search.is_empty() {
        return widgets::empty_state(
            ui,
            icon::TAG,
            "No tags yet",
            "Type one above, such as State.Debuff.Stun.",
            |_| {},
        );
    }
    let selected =
        rows.iter().position(|row| memory.selected.as_ref().is_some_and(|selected| selected.matches(&row.tag)));
    widgets::rows(ui, rows.len(), selected.filter(|_| must_scroll), |ui, index| {
        let row = &rows[index];
        let shown = Row { is_selected: Some(index) == selected, ..row.row() }.show(ui);
        if shown.is_toggled || shown.response.double_clicked() {
            widgets::toggle_in(&mut memory.closed, row.tag.key().to_owned());
        } else if shown.is_chosen() {
            memory.selected = Some(row.tag.clone());
        }
        if !row.comment.is_empty() {
            shown.response.on_hover_text(row.comment);
        }
    });
}

fn details(ui: &mut Ui, view: &View, tag: &Tag, memory: &mut Memory, takes_focus: bool) {
    let declared = view.project.declared_tags().filter(|(declared, ..)| declared.matches(tag)).last();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let name = egui::vec2(ui.available_width() - 2.0 * ROW, ROW);
        ui.allocate_ui(name, |ui| {
            ui.set_min_size(name);
            widgets::strong(ui, tag.as_str());
        });
        if widgets::icon_button(ui, icon::PLUS, "Add a tag under this one").clicked() {
            memory.search = format!("{tag}.");
            let end = memory.search.chars().count();
            widgets::focus_text(ui.ctx(), search_id(), end..end);
        }
        if let Some((.., file)) = declared
            && widgets::icon_button(ui, icon::TRASH, "Remove this tag's declaration").clicked()
        {
            let (file, tag) = (file.clone(), tag.clone());
            view.edit(format!("remove {tag}"), move |project| {
                project.update(file, |file: &mut Tags| file.tags.retain(|(held, _)| !held.matches(&tag)))
            });
        }
    });
    let mut comment = declared.map(|(_, comment, _)| comment.to_owned()).unwrap_or_default();
    let field = widgets::named(widgets::paragraph_field(ui, &mut comment, "What it means"), "Tag description");
    if takes_focus {
        field.request_focus();
    }
    if field.changed() {
        let tag = tag.clone();
        view.edit(format!("describe {tag}"), move |project| project.describe_tag(&tag, &comment));
    }
}
