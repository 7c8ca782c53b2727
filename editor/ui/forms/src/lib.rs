//! Forms. Each edits a copy of its asset, and asks for the difference as one edit.
//!
//! There is one editor for each type of value, as methods of [`Form`]; the forms are lists of them.

mod ability;
mod action;
mod actor;
mod area;
pub mod assumptions;
mod attributes;
mod bystanders;
mod calculation;
mod calculation_call;
mod completion;
mod conditions;
mod cue;
mod curves;
mod effect;
mod effect_parts;
mod form;
mod formula;
mod formula_text;
mod graphs;
pub mod heading;
mod inheritance;
mod lists;
mod live;
mod montage;
mod movement;
mod name_picker;
mod names;
mod node;
mod order;
pub mod own_effects;
mod price;
pub mod problem;
mod projectile;
mod rank_table;
mod ranks;
mod reference;
mod requirement;
pub mod scenario;
mod section;
pub mod setup;
mod shape;
mod sheet_link;
mod shorthand;
mod spawn;
mod stacking;
mod sweeping;
mod tag_file;
pub mod tag_tree;
mod targets;
pub mod time_axis;
mod timing;
mod values;
pub mod vitals;

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::origin;
use intents::{Face, Intent, View};
use widgets::theme;

use form::{Field, Form};
pub use graphs::{canvas_id, formulas};
pub use problem::problem_text;
use section::Section;
pub use values::options;

/// The asset's graph if that is the `face`, and else its form.
pub fn show(ui: &mut Ui, view: &View, id: &AssetId, asset: &Asset, face: Face) {
    show_in(Form::new(view, id.clone(), theme::LABEL_COLUMN), ui, asset, face);
}

/// The asset's whole form, in a side panel.
pub fn show_narrow(ui: &mut Ui, view: &View, id: &AssetId, asset: &Asset) {
    show_in(Form::new(view, id.clone(), theme::NARROW_LABEL_COLUMN), ui, asset, Face::Form);
}

fn show_in(form: Form, ui: &mut Ui, asset: &Asset, face: Face) {
    match (asset, face) {
        (Asset::Effect(effect), Face::Graph) => {
            form.edit(&**effect, |form, effect| graphs::effect::show(form, ui, effect))
        }
        (Asset::Ability(ability), Face::Graph) => {
            form.edit(&**ability, |form, ability| graphs::ability::show(form, ui, ability))
        }
        (Asset::Calculation(calculation), Face::Graph) => {
            form.edit(&**calculation, |form, calculation| graphs::calculation::show(form, ui, calculation))
        }
        (Asset::Effect(effect), _) => form.edit_page(ui, &**effect, effect::form),
        (Asset::Ability(ability), _) => form.edit_page(ui, &**ability, ability::form),
        (Asset::Calculation(calculation), _) => form.edit_page(ui, &**calculation, calculation::form),
        (Asset::AttributeSet(set), _) => form.edit_page(ui, &**set, attributes::form),
        (Asset::Actor(actor), _) => form.edit_page(ui, &**actor, actor::form),
        (Asset::Tags(tags), _) => form.edit_page(ui, &**tags, tag_file::form),
        (Asset::Cue(cue), _) => form.edit_page(ui, &**cue, cue::form),
        (Asset::CurveTable(table), _) => form.edit_page(ui, &**table, curves::form),
        (Asset::Scenario(scenario), _) => form.edit_page(ui, &**scenario, scenario::form),
    }
}

/// Beside a graph: the fields of its selected node, or else the asset's form.
pub fn details(ui: &mut Ui, view: &View, graph: Option<&AssetId>) {
    let form = |id: &AssetId| Form::new(view, id.clone(), theme::NARROW_LABEL_COLUMN);
    if graph.is_some_and(|id| view.project.draft_of(id).is_some()) {
        ui.disable();
    }
    match graph.and_then(|id| view.project.bundle.assets.get_key_value(id)) {
        Some((id, Asset::Ability(ability))) => form(id).edit_page(ui, &**ability, ability::details),
        Some((id, Asset::Calculation(calculation))) => form(id).edit_page(ui, &**calculation, calculation::details),
        Some((id, Asset::Effect(effect))) => form(id).edit_page(ui, &**effect, effect::form),
        _ => widgets::empty_state(
            ui,
            icon::TREE_STRUCTURE,
            "Nothing is selected",
            "Open an ability or a calculation, and its fields appear here.",
            |_| {},
        ),
    }
}

impl Form<'_> {
    fn edit<T: AssetType>(mut self, asset: &T, fields: impl FnOnce(&mut Self, &mut T)) {
        let mut edited = asset.clone();
        fields(&mut self, &mut edited);
        let (view, renaming) = (self.view, self.renaming.take());
        if edited != *asset || !self.creations.is_empty() {
            let Self { asset: id, change, creations, .. } = self;
            let asset = edited.into();
            view.edit(format!("{} in {}", change.as_deref().unwrap_or("change"), id.name), move |project| {
                project.set(&id, asset);
                creations.into_iter().for_each(|create| create(project));
            });
        }
        if let Some(renaming) = renaming {
            view.ask(Intent::RenameNow(renaming));
        }
    }

    fn edit_page<T: AssetType>(self, ui: &mut Ui, asset: &T, fields: fn(&mut Form, &mut Ui, &mut T)) {
        self.edit(asset, |form, asset| form.page(ui, |form, ui| fields(form, ui, asset)));
    }

    /// The two fields that every asset has, and few use.
    fn extras(&mut self, ui: &mut Ui, allow: &mut Vec<Name>, data: &mut Map<Name, String>) {
        let in_use = !allow.is_empty() || data.iter().any(|entry| !origin::is_mark(entry));
        let section =
            Section::new(Field("", "Extras", "Text for the game's own use, and warnings to silence.")).open_if(in_use);
        self.folded(ui, section, "Game data and silenced warnings", &mut (), |form, ui, ()| {
            form.listing(ui, values::DATA, data, |form, ui, data| form.add_named(ui, data, "entry"), Form::game_data);
            form.field(ui, values::ALLOW, allow, Form::allowed_warnings);
        });
    }
}
