//! The selected tag: what it means, where it is declared, and its redirects and uses.

use egui::Ui;
use egui_phosphor::regular as icon;
use forms::tag_tree::AllTags;
use gasworks_analysis::report::{counted, field_words, listed};
use gasworks_core::authoring::*;
use gasworks_project::refactor::tag_uses::{TagRole, TagUse};
use intents::{Intent, View};
use widgets::Row;
use widgets::theme::ROW;

use crate::tag_actions;

type Redirect<'a> = (&'a Tag, &'a Tag, &'a Name);

enum Line<'a> {
    Redirect(Redirect<'a>),
    Role(TagRole, usize),
    Use(&'a TagUse),
}

/// "3 uses", "1 use, and 12 below".
pub fn use_count(all: &AllTags, tag: &Tag) -> String {
    let own = all.uses.of_tag(tag).len();
    match (own, all.uses.count_under(tag) - own) {
        (0, 0) => "Not used".to_owned(),
        (0, below) => format!("{} below", counted(below, "use")),
        (_, 0) => counted(own, "use"),
        (_, below) => format!("{}, and {below} below", counted(own, "use")),
    }
}

pub fn show(ui: &mut Ui, view: &View, all: &AllTags, tag: &Tag, takes_focus: bool) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let name = egui::vec2(ui.available_width() - ROW - 2.0, ROW);
        ui.allocate_ui(name, |ui| {
            ui.set_min_size(name);
            widgets::strong(ui, tag.as_str());
        });
        let button = widgets::icon_button(ui, icon::DOTS_THREE, "Edit this tag");
        widgets::menu(&button, |ui| tag_actions::menu(ui, view, tag));
    });
    let declared = view.project.declared_tags().filter(|(declared, ..)| declared.matches(tag)).last();
    let mut comment = declared.map(|(_, comment, _)| comment.to_owned()).unwrap_or_default();
    let field = widgets::named(widgets::paragraph_field(ui, &mut comment, "What it means"), "Tag description");
    if takes_focus {
        field.request_focus();
    }
    if field.changed() {
        let tag = tag.clone();
        view.edit(format!("describe {tag}"), move |project| project.describe_tag(&tag, &comment));
    }
    ui.horizontal(|ui| declaration(ui, view, all, tag));
    uses(ui, view, all, tag);
}

fn declaration(ui: &mut Ui, view: &View, all: &AllTags, tag: &Tag) {
    let files = view.project.files_declaring(tag);
    let tag = tag.clone();
    if all.is_undeclared(&tag) {
        ui.colored_label(view.palette.warning, "Undeclared");
        if ui.button("Declare").clicked() {
            view.edit(format!("declare {tag}"), move |project| project.declare_tag(&tag));
        }
    } else if view.project.bundle.names(Kind::Tags).next().is_some() {
        widgets::subdued(ui, "File");
        let shown = if files.is_empty() { "None: implied".to_owned() } else { listed(files, "and") };
        if let Some(file) = tag_actions::file_choice(ui, view, &shown, ui.available_width()) {
            view.edit(format!("declare {tag} in {file}"), move |project| project.declare_tag_in(&tag, &file));
        }
    }
}

fn uses(ui: &mut Ui, view: &View, all: &AllTags, tag: &Tag) {
    let concerns = |(old, new, _): &Redirect| tag.is_under(old) || tag.is_under(new);
    let mut lines: Vec<Line> = view.project.redirects().filter(concerns).map(Line::Redirect).collect();
    for group in all.uses.of_tag(tag).chunk_by(|one, other| one.role == other.role) {
        lines.push(Line::Role(group[0].role, group.len()));
        lines.extend(group.iter().map(Line::Use));
    }
    ui.push_id(tag.key(), |ui| {
        widgets::rows(ui, lines.len() + 1, None, |ui, index| match lines.get(index) {
            Some(Line::Redirect(redirect)) => redirect_row(ui, view, *redirect),
            Some(Line::Role(role, count)) => {
                let text = egui::RichText::new(format!("{} · {count}", <&str>::from(role))).small().weak();
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), ROW), layout, |ui| {
                    ui.set_min_height(ROW);
                    ui.label(text);
                });
            }
            Some(Line::Use(found)) => use_row(ui, view, found, tag),
            None => {
                let text = use_count(all, tag);
                let row =
                    Row { icon: Some((icon::MAGNIFYING_GLASS, view.palette.label)), is_dim: true, ..Row::flat(&text) };
                if row.show(ui).response.on_hover_text("Find usages").clicked() {
                    view.ask(Intent::Usages(Referent::Tag(tag.clone())));
                }
            }
        });
    });
}

fn use_row(ui: &mut Ui, view: &View, found: &TagUse, tag: &Tag) {
    let TagUse { role, asset, path, tag: written } = found;
    let (field, name) = (field_words(path), format!("{}: {}", <&str>::from(role), asset.name));
    let row = Row { icon: Some(view.palette.kind(asset.kind)), name: Some(&name), ..Row::flat(asset.name.as_str()) };
    let old_name = if written.matches(tag) { String::new() } else { format!(", written as {written}") };
    if (Row { detail: &field, ..row }).show(ui).response.on_hover_text(format!("{field}{old_name}")).clicked() {
        view.ask(Intent::Reveal(asset.clone(), path.clone()));
    }
}

pub fn redirect_row(ui: &mut Ui, view: &View, (old, new, file): Redirect) {
    let text = format!("{old} → {new}");
    let row = Row { icon: Some((icon::ARROW_BEND_DOWN_RIGHT, view.palette.label)), ..Row::flat(&text) };
    if row.show(ui).response.on_hover_text(format!("{old} is redirected to {new}, in {file}.")).clicked() {
        view.ask(Intent::Reveal(AssetId::new(Kind::Tags, file.clone()), FieldPath::of("redirects").join(&old.0)));
    }
}
