//! Details of a fight: its roster, and the selected actor or step.

use egui::Ui;
use gasworks_core::authoring::AssetId;
use intents::View;

pub fn details(ui: &mut Ui, view: &View, _: &AssetId) {
    forms::details(ui, view, None);
}
