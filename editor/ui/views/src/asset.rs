//! An asset's tab: its heading, over its form, graph, stage or text.

use egui::Ui;
use gasworks_core::authoring::{AssetId, Referent};
use intents::{Face, View, selection};

use crate::{stage, text};

pub fn show(ui: &mut Ui, view: &View, id: &AssetId, face: Face) {
    let Some(asset) = view.project.bundle.assets.get(id) else { return };
    // A graph and a stage need all the height that they can get.
    if matches!(face, Face::Form | Face::Text) {
        forms::heading::show(ui, view, id, face);
    }
    crate::to_do::notice(ui, view, id, asset);
    match face {
        Face::Text => text::asset(ui, view, id),
        Face::Stage => stage::of_scenario(ui, view, id),
        Face::Form | Face::Graph => {
            if text::draft_notice(ui, view, id) {
                ui.disable();
            }
            forms::show(ui, view, id, asset, face);
        }
    }
}

/// Beside a view of the whole project: the asset or tag that is selected there.
pub fn selected(ui: &mut Ui, view: &View) {
    let selected = view.front.as_ref().and_then(|front| selection::of(ui.ctx(), front));
    match selected {
        Some(Referent::Asset(id)) if let Some(asset) = view.project.bundle.assets.get(&id) => {
            ui.push_id(&id, |ui| {
                forms::heading::show(ui, view, &id, Face::Form);
                if text::draft_notice(ui, view, &id) {
                    ui.disable();
                }
                forms::show_narrow(ui, view, &id, asset);
            });
        }
        Some(Referent::Tag(tag)) => {
            let all = forms::tag_tree::AllTags::of(ui.ctx(), view);
            widgets::padded(ui, |ui| crate::tag_details::show(ui, view, &all, &tag, false));
        }
        _ => {
            let advice = "Select a row or a name, and its fields appear here.";
            widgets::empty_state(ui, egui_phosphor::regular::CURSOR_CLICK, "Nothing is selected", advice, |_| {});
        }
    }
}
