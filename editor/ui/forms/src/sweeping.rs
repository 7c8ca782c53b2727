//! The way from any number to the Balance panel.

use egui::{Response, Ui};
use gasworks_analysis::balance::{Knob, knobs};
use gasworks_analysis::report::number;
use gasworks_core::authoring::FieldPath;
use intents::Intent;
use intents::plan::Page;

use crate::Form;

impl Form<'_> {
    /// Gives a field a menu for the numbers at `path`, or else at the form's own.
    pub fn sweepable(&self, field: &Response, path: Option<&FieldPath>) {
        widgets::context_menu(field, |ui| {
            if !self.sweep_items(ui, path) {
                ui.close();
            }
        });
    }

    /// A formula offers each of its numbers, and a factor on the whole. Says whether there was any.
    pub fn sweep_items(&self, ui: &mut Ui, path: Option<&FieldPath>) -> bool {
        let mut here: Vec<(Knob, f64)> = knobs(&self.view.project.bundle, &self.asset);
        here.retain(|(knob, _)| knob.path == *path.unwrap_or(&self.path));
        here.sort_by_key(|(knob, _)| knob.part == Some(0));
        for (page, verb) in [(Page::Sweep, "Sweep"), (Page::Solve, "Solve for")] {
            for (knob, value) in &here {
                let what = match knob.part {
                    None => "this".to_owned(),
                    Some(0) => "a factor on the whole".to_owned(),
                    Some(_) => format!("the {}", number(*value)),
                };
                if ui.button(format!("{verb} {what}")).clicked() {
                    self.view.ask(Intent::Study(page, knob.clone()));
                }
            }
        }
        !here.is_empty()
    }
}
