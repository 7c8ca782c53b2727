//! The tag tree, in which tags are found, added and moved.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{DragAndDrop, Id, Key, Response, Ui};
use egui_phosphor::regular as icon;
use forms::tag_tree::{AllTags, TagRow};
use gasworks_core::authoring::*;
use gasworks_project::edit::tag_edits::moved_under;
use intents::{Intent, Panel, Tab, TagRequest, View, selection};
use widgets::Row;
use widgets::theme::{RADIUS, ROW};

use crate::{tag_actions, tag_details};

#[derive(Clone, Default)]
struct Memory {
    search: String,
    closed: HashSet<String>,
    /// The selected tag, once it has been brought into sight.
    shown: Option<Tag>,
    /// The selected tag has just been added, and is to be described.
    is_new: bool,
    only_undeclared: bool,
    lists_redirects: bool,
}

fn tree_id() -> Id {
    Id::new("tag rows")
}

pub fn show(ui: &mut Ui, view: &View) {
    let all = AllTags::of(ui.ctx(), view);
    widgets::remembering(ui, Id::new("tags"), |ui, memory: &mut Memory| {
        let selected = tag_actions::selected(ui.ctx()).and_then(|tag| all.tree.find(&tag).cloned());
        selection::note(ui.ctx(), &Tab::Panel(Panel::Tags), selected.clone().map(Referent::Tag));
        let was_added = std::mem::take(&mut memory.is_new);
        if let Some(tag) = &selected {
            let (frame, room) = (egui::Frame::NONE.inner_margin(6.0).fill(view.palette.raised), ui.available_height());
            egui::Panel::bottom("tag details")
                .frame(frame)
                .resizable(true)
                .default_size((room * 0.45).min(300.0))
                .size_range((4.0 * ROW).min(room * 0.5)..=room * 0.75)
                .show(ui, |ui| tag_details::show(ui, view, &all, tag, was_added));
        }
        egui::Frame::NONE.inner_margin(egui::Margin { left: 6, right: 6, top: 8, bottom: 0 }).show(ui, |ui| {
            search(ui, view, &all, memory);
            undeclared(ui, view, &all, memory);
            tree(ui, view, &all, memory, selected);
        });
    });
}

fn search(ui: &mut Ui, view: &View, all: &AllTags, memory: &mut Memory) {
    let line = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = ui.available_width() - ROW - 4.0;
        let field = widgets::search_field(ui, &mut memory.search, "Search or add a tag", width, Id::new("tag search"));
        widgets::menu(&widgets::icon_button(ui, icon::DOTS_THREE, "More about tags"), |ui| {
            if ui.button("New tag…").clicked() {
                view.ask(Intent::AskAboutTags(TagRequest::add_under(None)));
            }
            if ui.button("Fold all").clicked() {
                memory.closed = all.tree.tags().map(|tag| tag.key().to_owned()).collect();
            }
            if ui.button("Unfold all").clicked() {
                memory.closed.clear();
            }
        });
        field
    });
    let (field, typed) = (line.inner, Tag::from(memory.search.trim()));
    if let Some(flaw) = typed.flaw().filter(|_| !typed.leaf().is_empty()) {
        widgets::note(ui, view.palette.severity(Severity::Error), &format!("This cannot be a tag: {flaw}."));
    } else if typed.flaw().is_none() && all.tree.find(&typed).is_none() {
        // Enter after a search that found something is no wish for a new tag.
        let is_unlike_any = !all.tree.tags().any(|tag| tag.key().contains(typed.key()));
        let text = format!("Add “{typed}”");
        let row = Row {
            icon: Some((icon::PLUS, view.palette.accent)),
            is_selected: field.has_focus() && is_unlike_any,
            ..Row::flat(&text)
        };
        if row.show(ui).is_chosen() || (is_unlike_any && widgets::is_entered(&field)) {
            (memory.search, memory.is_new, memory.only_undeclared) = (String::new(), true, false);
            tag_actions::select(ui.ctx(), &typed);
            view.edit(format!("add {typed}"), move |project| project.declare_tag(&typed));
        }
    }
}

fn undeclared(ui: &mut Ui, view: &View, all: &AllTags, memory: &mut Memory) {
    memory.only_undeclared &= !all.undeclared.is_empty();
    if all.undeclared.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (5.0, 2.0);
        let text = format!("{} undeclared", all.undeclared.len());
        let count = egui::RichText::new(&text).color(view.palette.warning);
        let filter = ui.selectable_label(memory.only_undeclared, count);
        memory.only_undeclared ^= filter.on_hover_text("Used, and in no tag file. Click to list only these.").clicked();
        if ui.button("Declare all").on_hover_text("Each goes in the file of its nearest relatives.").clicked() {
            let tags = all.undeclared.clone();
            view.edit("declare all tags".into(), move |project| {
                // Backwards, since a tag with one declared under it needs no entry.
                tags.iter().rev().for_each(|tag| project.declare_tag(tag))
            });
        }
    });
}

fn tree(ui: &mut Ui, view: &View, all: &Arc<AllTags>, memory: &mut Memory, selected: Option<Tag>) {
    let has_moved = std::mem::replace(&mut memory.shown, selected.clone()) != selected;
    if let Some(parent) = selected.as_ref().filter(|_| has_moved).and_then(Tag::parent) {
        memory.closed.retain(|closed| !parent.is_under(&closed.as_str().into()));
    }
    let closed = if memory.only_undeclared { &HashSet::new() } else { &memory.closed };
    let key = (widgets::Same(all.clone()), memory.search.clone(), closed.clone(), memory.only_undeclared);
    let rows = widgets::memoised(ui.ctx(), tree_id(), key, || {
        let mut rows = all.tree.rows(&memory.search, closed);
        rows.retain(|row| !memory.only_undeclared || all.is_undeclared(&row.tag));
        rows
    });
    let search = fold(memory.search.trim());
    let mut redirects: Vec<_> = view.project.redirects().collect();
    redirects
        .retain(|(old, new, _)| !memory.only_undeclared && [old, new].iter().any(|tag| tag.key().contains(&search)));
    if rows.is_empty() && redirects.is_empty() && search.is_empty() {
        let advice = "Type one above, such as State.Debuff.Stun.";
        return widgets::empty_state(ui, icon::TAG, "No tags yet", advice, |_| {});
    }
    let selected = selected.and_then(|selected| rows.iter().position(|row| selected.matches(&row.tag)));
    if widgets::keyboard_area(ui, tree_id(), "Tag tree") {
        follow_keyboard(ui, view, &rows, selected, memory);
    }
    let (area, is_listing) = (ui.available_rect_before_wrap(), memory.lists_redirects || !search.is_empty());
    let redirect_rows = usize::from(!redirects.is_empty()) + if is_listing { redirects.len() } else { 0 };
    widgets::rows(ui, rows.len() + redirect_rows, selected.filter(|_| has_moved), |ui, index| {
        match index.checked_sub(rows.len()) {
            None => tag_row(ui, view, all, &rows[index], Some(index) == selected, memory),
            Some(0) => {
                let count = redirects.len().to_string();
                let marks = vec![(count.as_str(), view.palette.label)];
                let row = Row { is_open: Some(is_listing), is_dim: true, marks, ..Row::new("Redirects") };
                memory.lists_redirects ^= row.show(ui).response.clicked();
            }
            Some(line) => tag_details::redirect_row(ui, view, redirects[line - 1]),
        }
    });
    // It takes the search field's place, so that no row moves as a drag starts.
    let top = egui::Rect::from_x_y_ranges(area.x_range(), ui.max_rect().top()..=ui.max_rect().top() + ROW);
    if DragAndDrop::payload::<Tag>(ui.ctx()).is_some_and(|tag| tag.parent().is_some()) {
        ui.painter().rect_filled(top, RADIUS, view.palette.selected);
        let mut zone = ui.new_child(egui::UiBuilder::new().max_rect(top));
        let row = Row { icon: Some((icon::ARROW_LINE_UP, view.palette.accent)), ..Row::flat("Move to the top") };
        let response = row.show(&mut zone).response;
        take_drop(&zone, view, &response, None);
    }
}

fn follow_keyboard(ui: &Ui, view: &View, rows: &[TagRow], selected: Option<usize>, memory: &mut Memory) {
    let mut index = selected.unwrap_or(usize::MAX);
    if widgets::arrow_through(ui, &mut index, rows.len())
        && let Some(row) = rows.get(index)
    {
        tag_actions::select(ui.ctx(), &row.tag);
    }
    let Some(TagRow { tag, is_open, .. }) = selected.map(|index| &rows[index]) else { return };
    if widgets::is_pressed(ui, Key::F2) {
        tag_actions::rename(view, tag, None);
    } else if widgets::is_delete_pressed(ui) {
        view.ask(Intent::AskAboutTags(TagRequest::Delete(vec![tag.clone()])));
    } else if widgets::is_pressed(ui, Key::ArrowRight) {
        memory.closed.remove(tag.key());
    } else if widgets::is_pressed(ui, Key::ArrowLeft) {
        match tag.parent().filter(|_| *is_open != Some(true)) {
            Some(parent) => tag_actions::select(ui.ctx(), &parent),
            None => _ = memory.closed.insert(tag.key().to_owned()),
        }
    }
}

fn tag_row(ui: &mut Ui, view: &View, all: &AllTags, row: &TagRow, is_selected: bool, memory: &mut Memory) {
    let (tag, palette) = (&row.tag, view.palette);
    let (total, is_undeclared) = (all.uses.count_under(tag), all.is_undeclared(tag));
    let count = total.to_string();
    let warning = is_undeclared.then(|| palette.severity(Severity::Warning));
    let marks = warning.into_iter().chain((total > 0).then_some((count.as_str(), palette.label))).collect();
    let plain = if memory.only_undeclared { Row::flat(tag.as_str()) } else { row.row() };
    // In a narrow panel, a description would be a few letters.
    let detail = if ui.available_width() > 280.0 { &row.comment } else { "" };
    let shown = Row { is_selected, is_draggable: true, marks, detail, ..plain }.show(ui);
    let response = &shown.response;
    if shown.is_toggled || response.double_clicked() {
        widgets::toggle_in(&mut memory.closed, tag.key().to_owned());
    } else if shown.is_chosen() {
        tag_actions::select(ui.ctx(), tag);
    }
    if response.clicked() {
        ui.memory_mut(|memory| memory.request_focus(tree_id()));
    }
    response.dnd_set_drag_payload(tag.clone());
    take_drop(ui, view, response, Some(tag));
    widgets::context_menu(response, |ui| {
        tag_actions::menu(ui, view, tag);
    });
    shown.response.on_hover_ui(|ui| {
        widgets::strong(ui, tag.as_str());
        if !row.comment.is_empty() {
            ui.label(&*row.comment);
        }
        ui.weak(tag_details::use_count(all, tag) + if is_undeclared { ". No tag file declares it." } else { "" });
    });
}

fn take_drop(ui: &Ui, view: &View, row: &Response, parent: Option<&Tag>) {
    if let Some(moved) = row.dnd_hover_payload::<Tag>().and_then(|tag| moved_under(&tag, parent).ok()) {
        ui.painter().rect_stroke(row.rect, RADIUS, (1.0, view.palette.accent), egui::StrokeKind::Inside);
        egui::Tooltip::for_widget(row).at_pointer().gap(16.0).show(|ui| ui.label(moved.as_str()));
    }
    if let Some(tag) = row.dnd_release_payload::<Tag>() {
        // Letting go where it was is a change of mind, and needs no message.
        _ = tag_actions::move_under(view, &tag, parent);
    }
}
