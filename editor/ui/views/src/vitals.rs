//! The row that stands where the project's vitals are needed and unset, with the fix that sets them.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Vitals;
use intents::{Command, View};

/// Draws nothing if the project has a health attribute. `lack` is what goes without, as a sentence.
pub fn offer(ui: &mut Ui, view: &View, lack: &str) {
    if view.project.bundle.vitals.health.is_some() || view.project.attribute_sets().is_empty() {
        return;
    }
    // The guess goes through every effect and tag.
    let key = widgets::Same(view.document.project().clone());
    let fix = widgets::memoised(ui.ctx(), egui::Id::new("suggested vitals"), key, || view.project.suggested_vitals());
    ui.horizontal_wrapped(|ui| {
        widgets::subdued(ui, format!("{}  {lack}", icon::HEARTBEAT));
        let Some(health) = &fix.health else {
            if widgets::quiet_button(ui, icon::GEAR, "Choose it…").clicked() {
                view.run(Command::ProjectSettings);
            }
            return;
        };
        let defeat = fix.defeated.as_ref().map(|tag| format!(", and {tag} for defeat")).unwrap_or_default();
        let button = widgets::quiet_button(ui, icon::WRENCH, &format!("Use {health} as health"));
        let help = format!("Sets the project's vitals: {health} for health{defeat}. Project settings can change them.");
        if button.on_hover_text(help).clicked() {
            let fix = Vitals::clone(&fix);
            view.edit("set the vitals".to_owned(), move |project| project.bundle.vitals = fix);
        }
    });
}
