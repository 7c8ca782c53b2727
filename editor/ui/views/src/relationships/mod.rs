//! The one view of what has to do with what.

use egui::Ui;
use intents::View;

pub fn show(ui: &mut Ui, view: &View) {
    crate::usages::show(ui, view);
}
