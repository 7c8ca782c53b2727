//! The welcome screen, and what stands in the assets' place while none is open. Both offer the example games.

mod cards;
mod pictures;

use egui::{Align, Layout, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Kind;
use intents::{Command, View};
use widgets::theme::PADDING;

/// No asset is open.
pub fn show(ui: &mut Ui, view: &View) {
    let advice = if view.project.ids().next().is_some() {
        "Pick one under Assets, or make an effect from a template."
    } else {
        "Start with an effect from a template, or drop an Unreal project's folder or a workbook here."
    };
    page(ui, view, "No asset is open", advice, |ui| {
        if widgets::primary_button(ui, "New effect", true).clicked() {
            view.run(Command::New(Kind::Effect));
        }
        if widgets::quiet_button(ui, icon::DOWNLOAD_SIMPLE, "Import…").clicked() {
            view.run(Command::Import);
        }
    });
}

pub fn welcome(ui: &mut Ui, view: &View) {
    let advice = "Change a number and see the fight change, with no game running.";
    page(ui, view, "Welcome to Gasworks", advice, |ui| {
        if widgets::primary_button(ui, "New project…", true).clicked() {
            view.run(Command::NewProject);
        }
        if widgets::quiet_button(ui, icon::FOLDER_OPEN, "Open a project…").clicked() {
            view.run(Command::OpenProject);
        }
    });
}

fn page(ui: &mut Ui, view: &View, title: &str, advice: &str, buttons: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| {
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(PADDING);
                ui.heading(title);
                ui.label(RichText::new(advice).color(view.palette.label));
                ui.add_space(PADDING / 2.0);
                ui.horizontal(buttons);
                ui.add_space(2.0 * PADDING);
                widgets::strong(ui, "Example games");
                let note =
                    "Each opens on a fight, in place of this project. Change what you like, and save it as your own.";
                ui.label(RichText::new(note).color(view.palette.label));
                ui.add_space(PADDING / 2.0);
                cards::show(ui, view);
            });
        });
    });
}
