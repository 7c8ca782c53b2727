//! An import's report as what it leaves to be done by hand.

use egui::Ui;
use gasworks_analysis::report::counted;
use gasworks_core::authoring::AssetId;
use gasworks_exchange::import::Imported;
use widgets::theme::{RADIUS, palette};

/// Offers the choice between that list and the files. Files come first if any has failed or asks for a decision.
pub(super) fn is_chosen(ui: &mut Ui, imported: &Imported) -> bool {
    if imported.to_do.is_empty() {
        return false;
    }
    let needs_a_look = imported.failures() > 0 || imported.arrivals().any(|(_, arrival)| arrival.is_conflict());
    widgets::remembering(ui, ui.id().with("page"), |ui, chosen: &mut Option<bool>| {
        let shows_list = chosen.unwrap_or(!needs_a_look && imported.changes);
        ui.horizontal(|ui| {
            let pages = [views::to_do::count_words(&imported.to_do), counted(imported.files.len(), "file")];
            for (title, is_list) in pages.into_iter().zip([true, false]) {
                if ui.selectable_label(shows_list == is_list, title).clicked() {
                    *chosen = Some(is_list);
                }
            }
        });
        shows_list
    })
}

/// Returns the asset whose line was clicked.
pub(super) fn show(ui: &mut Ui, imported: &Imported, height: f32) -> Option<AssetId> {
    let frame = egui::Frame::NONE.fill(palette(ui).panel).corner_radius(RADIUS).inner_margin(8.0);
    let list = |ui: &mut Ui| {
        ui.set_height(height);
        views::to_do::list(ui, &imported.to_do, None).cloned()
    };
    frame.show(ui, list).inner
}
