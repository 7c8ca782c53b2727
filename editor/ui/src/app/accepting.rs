//! Sets failed `is` expectations to the values that they have now.

use egui::Context;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::AssetId;
use gasworks_project::edit::expectations::{accept, refusal};

use super::App;

impl App {
    /// Those of one scenario, or of all.
    pub(super) fn accept_results(&mut self, ctx: &Context, scenario: Option<&AssetId>) {
        if let Some(refusal) = refusal(self.document.project()) {
            return self.warn(ctx, capitalised(refusal));
        }
        let suite = &self.simulating.suite;
        if !suite.project.runs_like(self.document.project()) {
            return self.warn(ctx, "The tests are still running on your last edit".into());
        }
        let results = suite.results.clone();
        let chosen = results.iter().filter(|checked| scenario.is_none_or(|id| *id == checked.scenario));
        let chosen: Vec<_> = chosen.filter(|checked| !checked.new_values.is_empty()).collect();
        let count = counted(chosen.iter().map(|checked| checked.new_values.len()).sum(), "new value");
        self.document.step(&format!("accept {count}"), |project| {
            for checked in chosen {
                accept(project, &checked.scenario.name, &checked.new_values);
            }
        });
        self.notify(ctx, format!("Accepted {count}"));
    }
}
