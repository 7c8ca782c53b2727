//! What can be done to a tag, and the selection that the tree shares with Relationships.

use egui::{Context, Id, Ui};
use gasworks_core::authoring::*;
use gasworks_project::edit::tag_edits::moved_under;
use intents::{Intent, TagRequest, View};

fn selection_id() -> Id {
    Id::new("selected tag")
}

pub fn selected(ctx: &Context) -> Option<Tag> {
    ctx.data(|data| data.get_temp(selection_id()))
}

pub fn select(ctx: &Context, tag: &Tag) {
    ctx.data_mut(|data| data.insert_temp(selection_id(), tag.clone()));
    ctx.request_repaint();
}

pub fn rename(view: &View, tag: &Tag, to: Option<Tag>) {
    view.ask(Intent::Rename { what: Referent::Tag(tag.clone()), to: to.map(|to| to.0) });
}

/// With no `parent`, to the top.
pub fn move_under(view: &View, tag: &Tag, parent: Option<&Tag>) -> Result<(), &'static str> {
    moved_under(tag, parent).map(|moved| rename(view, tag, Some(moved)))
}

pub fn menu(ui: &mut Ui, view: &View, tag: &Tag) {
    let mut is_chosen = |name, keys| widgets::explained_item(ui, name, keys, false).clicked();
    if is_chosen("Add child…", "") {
        view.ask(Intent::AskAboutTags(TagRequest::add_under(Some(tag))));
    }
    if is_chosen("Rename…", "F2") {
        rename(view, tag, None);
    }
    if is_chosen("Move under…", "") {
        view.ask(Intent::AskAboutTags(TagRequest::MoveUnder(tag.clone())));
    }
    if tag.parent().is_some() && is_chosen("Move to the top…", "") {
        _ = move_under(view, tag, None);
    }
    if is_chosen("Merge into…", "") {
        view.ask(Intent::AskAboutTags(TagRequest::Merge(tag.clone())));
    }
    if is_chosen("Find usages", "") {
        view.ask(Intent::Usages(Referent::Tag(tag.clone())));
    }
    if is_chosen("Delete…", "Del") {
        view.ask(Intent::AskAboutTags(TagRequest::Delete(vec![tag.clone()])));
    }
}

/// A drop-down of the tag files. Returns the one that is chosen.
pub fn file_choice(ui: &mut Ui, view: &View, shown: &str, width: f32) -> Option<Name> {
    let button = widgets::named(widgets::drop_down(ui, shown, width), "Tag file");
    let chosen = widgets::menu(&button.on_hover_text("The file that declares it"), |ui| {
        let mut chosen = None;
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for file in view.project.bundle.names(Kind::Tags) {
                let item = widgets::explained_item(ui, file.as_str(), "", file.as_str() == shown);
                if widgets::named(item, &format!("File {file}")).clicked() {
                    chosen = Some(file.clone());
                }
            }
        });
        chosen
    });
    chosen.flatten()
}
