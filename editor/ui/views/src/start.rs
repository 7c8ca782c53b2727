//! What stands in the assets' place while none is open.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Kind;
use intents::{Command, View};

pub fn show(ui: &mut Ui, view: &View) {
    let advice = if view.project.ids().next().is_some() {
        "Pick one under Assets, or make an effect from a template."
    } else {
        "Start with an effect from a template, or drop an Unreal project's Content and Config folders here."
    };
    widgets::empty_state(ui, icon::SPARKLE, "No asset is open", advice, |ui| {
        if widgets::primary_button(ui, "New effect", true).clicked() {
            view.run(Command::New(Kind::Effect));
        }
        if widgets::quiet_button(ui, icon::DOWNLOAD_SIMPLE, "Import…").clicked() {
            view.run(Command::Import);
        }
    });
}
