//! One part of a scenario at a time, as Details shows it beside the stage.

use egui::Ui;
use gasworks_core::authoring::*;
use intents::View;
use widgets::theme::NARROW_LABEL_COLUMN;

use super::{follow_names, named_actor, slider, steps};
use crate::{Field, Form, actor};

fn page(
    ui: &mut Ui,
    view: &View,
    id: &AssetId,
    part: FieldPath,
    fields: impl FnOnce(&mut Form, &mut Ui, &mut Scenario),
) {
    let Some(Asset::Scenario(scenario)) = view.project.bundle.assets.get(id) else { return };
    Form::new(view, id.clone(), NARROW_LABEL_COLUMN).edit(&**scenario, |form, scenario| {
        form.enter_scenario(scenario);
        form.keep_problems_under(Some(&part));
        ui.push_id(&part, |ui| form.page(ui, |form, ui| fields(form, ui, scenario)));
        follow_names(form, scenario);
    });
}

pub fn actor(ui: &mut Ui, view: &View, id: &AssetId, name: &Name) {
    page(ui, view, id, FieldPath::of("actors").join(name), |form, ui, scenario| {
        if let Some(place) = scenario.actors.position(name) {
            form.at("actors", |form| named_actor(form, ui, &mut scenario.actors[place], actor::beside_stage));
        }
    });
}

/// A summon has no fields but its asset's.
pub fn summon(ui: &mut Ui, view: &View, asset: &Name) {
    let id = AssetId::new(Kind::Actor, asset.clone());
    let Some(Asset::Actor(own)) = view.project.bundle.assets.get(&id) else { return };
    if view.project.draft_of(&id).is_some() {
        ui.disable();
    }
    Form::new(view, id, NARROW_LABEL_COLUMN).edit(&**own, |form, own| {
        form.page(ui, |form, ui| {
            widgets::strong(ui, &format!("{asset}, wherever it is used"));
            actor::beside_stage(form, ui, own);
        });
    });
}

pub fn step(ui: &mut Ui, view: &View, id: &AssetId, index: usize) {
    let path = FieldPath::of("script").join(index);
    page(ui, view, id, path.clone(), |form, ui, scenario| {
        let Some(step) = scenario.script.get_mut(index) else { return };
        form.narrow_to(path);
        form.place = Place::Script;
        steps::alone(form, ui, step);
    });
}

/// The numbers that a fight is tried with, and under them whatever `results` adds.
pub fn parameters(ui: &mut Ui, view: &View, id: &AssetId, results: impl FnOnce(&mut Ui)) {
    page(ui, view, id, FieldPath::of("parameters"), |form, ui, scenario| {
        for (name, value) in scenario.parameters.iter_mut() {
            let help = format!("{name} is a parameter of the scenario. This edits the scenario.");
            form.field(ui, Field("", name.as_str(), &help), value, slider);
        }
        results(ui);
    });
}
