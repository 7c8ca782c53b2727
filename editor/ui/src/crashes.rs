//! The background jobs that have ended in a panic, as the window tells of them.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Severity;
use gasworks_project::crash::Crash;
use intents::{Panel, View};

/// A line for each, under the menus, for as long as the job has no newer answer.
pub fn banner(ui: &mut Ui, view: &View) {
    for (job, Crash(reason)) in view.crashes {
        let text = format!("{} on a bug in Gasworks. Your work is not affected.", job.title());
        let row = widgets::Row {
            icon: Some(view.palette.severity(Severity::Error)),
            detail: &widgets::shortened(reason.lines().next().unwrap_or_default(), 120),
            ..widgets::Row::flat(&text)
        };
        let shown = row.show(ui);
        if shown.is_chosen() {
            ui.ctx().copy_text(format!("{}: {reason}", job.title()));
        }
        shown.response.on_hover_text("Click to copy this for a bug report");
    }
}

/// Says whether it has taken the panel's place.
pub fn in_place_of(ui: &mut Ui, view: &View, panel: Panel) -> bool {
    let Some((job, _)) = view.crashes.iter().find(|(job, _)| job.panels().contains(&panel)) else { return false };
    widgets::empty_state(ui, icon::BUG, job.title(), "It runs again after the next change.", |_| {});
    true
}
