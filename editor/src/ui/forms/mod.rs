//! Forms. Each edits a copy of its asset, and asks for the difference as one edit.
//!
//! There is one editor for each type of value, as methods of [`Form`]; the forms are lists of them.

mod action;
mod actor;
mod attributes;
mod completion;
mod effect;
mod effect_parts;
mod form;
mod formula;
mod formula_text;
mod inheritance;
mod lists;
mod reference;
mod requirement;
mod section;
pub mod setup;
mod shape;
mod tag_file;
mod values;

use egui::{Label, RichText, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use super::theme::{self, palette};
use super::{View, widgets};
pub use form::problem_text;
use form::{Field, Form};
use section::Section;
pub use values::options;

pub fn show(ui: &mut Ui, view: &View, id: &AssetId) {
    let Some(asset) = view.project.bundle.assets.get(id) else { return };
    match asset {
        Asset::Effect(effect) => edit(ui, view, id, &**effect, Some(effect::sentence(view, id, effect)), effect::form),
        Asset::AttributeSet(set) => edit(ui, view, id, &**set, None, attributes::form),
        Asset::Actor(actor) => edit(ui, view, id, &**actor, None, actor::form),
        Asset::Tags(tags) => edit(ui, view, id, &**tags, None, tag_file::form),
        Asset::CurveTable(_) | Asset::Calculation(_) | Asset::Ability(_) | Asset::Cue(_) | Asset::Scenario(_) => {
            read_only(ui, view, id, asset)
        }
    }
}

fn edit<T: AssetType>(
    ui: &mut Ui,
    view: &View,
    id: &AssetId,
    asset: &T,
    sentence: Option<String>,
    fields: fn(&mut Form, &mut Ui, &mut T),
) {
    heading(ui, view, id, sentence.as_deref());
    let mut edited = asset.clone();
    let mut form = Form::new(view, id.clone(), theme::LABEL_COLUMN);
    form.page(ui, |form, ui| fields(form, ui, &mut edited));
    if edited != *asset || !form.creations.is_empty() {
        let label = format!("{} in {}", form.change.as_deref().unwrap_or("change"), id.name);
        let (id, asset, creations) = (id.clone(), edited.into(), form.creations);
        view.edit(label, move |project| {
            project.set(&id, asset);
            creations.into_iter().for_each(|create| create(project));
        });
    }
}

fn heading(ui: &mut Ui, view: &View, id: &AssetId, sentence: Option<&str>) {
    let palette = palette(ui);
    widgets::padded(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            let (icon, color) = palette.kind(id.kind);
            ui.label(RichText::new(icon).size(theme::TITLE_TEXT).color(color));
            ui.add(Label::new(RichText::new(id.name.as_str()).heading()).truncate());
            let folder = view.project.folder(id).to_string();
            widgets::summary(ui, format!("{}{}{folder}", id.kind.noun(), if folder.is_empty() { "" } else { " in " }));
        });
        if let Some(sentence) = sentence {
            let mut job = widgets::spans([(sentence, Some(palette.text))]);
            job.wrap = egui::text::TextWrapping {
                max_rows: 3,
                max_width: ui.available_width().min(theme::WIDEST_FORM),
                ..Default::default()
            };
            let galley = ui.painter().layout_job(job);
            // It never shrinks back during an edit, or the field would jump about under the pointer.
            let (height, is_held) = (galley.size().y, ui.ctx().dragged_id().is_some() || ui.ctx().text_edit_focused());
            let held = widgets::remembering(ui, ui.id().with("height"), |_, held: &mut f32| {
                *held = if is_held { held.max(height) } else { height };
                *held
            });
            ui.label(galley);
            ui.add_space(held - height);
        }
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - theme::GAP, (1.0, palette.line));
}

fn read_only(ui: &mut Ui, view: &View, id: &AssetId, asset: &Asset) {
    heading(ui, view, id, Some(asset.description()).filter(|text| !text.is_empty()));
    Form::new(view, id.clone(), theme::LABEL_COLUMN).page(ui, |form, ui| {
        let advice = format!(
            "This kind of asset has no form. To change it, edit its {} file and open the project again.",
            id.kind.suffix()
        );
        widgets::note(ui, (icon::INFO, palette(ui).label), &advice);
        form.show_problems(ui);
        ui.add(Label::new(RichText::new(asset.to_ron()).monospace()).selectable(true));
    });
}

impl Form<'_> {
    /// The two fields that every asset has, and few use.
    fn extras(&mut self, ui: &mut Ui, allow: &mut Vec<Name>, data: &mut Map<Name, String>) {
        let in_use = !(allow.is_empty() && data.is_empty());
        let section =
            Section::new(Field("", "Extras", "Text for the game's own use, and warnings to silence.")).open_if(in_use);
        self.folded(ui, section, "Game data and silenced warnings", &mut (), |form, ui, ()| {
            form.listing(ui, values::DATA, data, |form, ui, data| form.add_named(ui, data, "entry"), Form::game_data);
            form.field(ui, values::ALLOW, allow, Form::allowed_warnings);
        });
    }
}
