//! The form of a tag file. The Tags panel shows all files together, as a tree.

use egui::Ui;
use gasworks_analysis::report::counted;
use gasworks_core::authoring::*;
use widgets::theme::{GAP, ROW};

use crate::{Field, Form, Section, values};

pub fn form(form: &mut Form, ui: &mut Ui, file: &mut Tags) {
    let Tags { description, allow, data, tags, redirects } = file;
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    let section = Section::new(Field("tags", "Tags", "The tags that this file declares, each with what it means."));
    let add = |form: &mut Form, ui: &mut Ui, tags: &mut _| form.add_named(ui, tags, "tag");
    form.list_part(ui, section, &counted(tags.len(), "tag"), tags, add, declarations);
    let section = Section::new(Field(
        "redirects",
        "Redirects",
        "Wherever an asset names the old tag, or one under it, the new one is meant.",
    ));
    let add = |form: &mut Form, ui: &mut Ui, redirects: &mut _| form.add_named(ui, redirects, "redirect");
    form.list_part(ui, section, &counted(redirects.len(), "redirect"), redirects, add, |form, ui, redirects| {
        form.named_rows(ui, redirects, "old tag", Tag::flaw, |form, ui, new| {
            widgets::subdued(ui, "is now");
            form.reference(ui, new);
        });
    });
    form.extras(ui, allow, data);
}

/// Tags are too long for the label column, so each has a row to itself.
fn declarations(form: &mut Form, ui: &mut Ui, tags: &mut Map<Tag, String>) {
    let (names, mut removed): (Vec<Name>, _) = (tags.names().cloned().collect(), None);
    for (index, (tag, comment)) in tags.iter_mut().enumerate() {
        let old = tag.0.clone();
        form.at(&old, |form| {
            form.block(ui, index, |form, ui| {
                let line = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW));
                if !ui.is_rect_visible(line.expand(ROW)) {
                    ui.allocate_rect(line, egui::Sense::hover());
                    return;
                }
                ui.horizontal(|ui| {
                    let is_taken = |new: &Name| !new.matches(&old) && names.iter().any(|held| held.matches(new));
                    form.inline(ui, "", "Tag", tag, |form, ui, tag| {
                        form.key_name(ui, tag, line.width() * 0.38, &is_taken, Tag::flaw);
                        if tag.0 != old && form.renames_uses(Referent::Tag(old.clone().into()), &tag.0) {
                            tag.0 = old.clone();
                        }
                    });
                    form.inline(ui, "", &format!("Description of {old}"), comment, |form, ui, comment| {
                        form.named(ui.add(widgets::text_field(
                            comment,
                            "What it means",
                            ui.available_width() - 2.0 * ROW - GAP,
                        )));
                    });
                });
                form.name_menu(ui, line, Referent::Tag(old.clone().into()));
                removed = removed.or(form.remove_button(ui, line, old.as_str()).then_some(index));
            });
        });
    }
    removed.map(|index| tags.remove(index));
}
