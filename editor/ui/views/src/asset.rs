//! An asset's tab: its heading, over its form, graph, stage or text.

use egui::Ui;
use gasworks_core::authoring::AssetId;
use intents::{Face, View};

use crate::{stage, text};

pub fn show(ui: &mut Ui, view: &View, id: &AssetId, face: Face) {
    let Some(asset) = view.project.bundle.assets.get(id) else { return };
    forms::heading::show(ui, view, id, asset, face);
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
