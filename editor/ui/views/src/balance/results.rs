//! What every page does with its results: says what went wrong, and opens one fight of them.

use egui::Ui;
use gasworks_analysis::balance::{Findings, Setting, Stopped, Variation};
use gasworks_core::authoring::Severity;
use gasworks_project::Problem;
use intents::lab::Desk;
use intents::{Intent, View};

use crate::{faults, problems};

/// What has been found, under its faults and whatever stopped the work, and faded while it is out of date.
pub fn findings<'a>(ui: &mut Ui, view: &View<'a>) -> Option<&'a Findings> {
    let desk: &'a Desk = &view.lab.desk;
    match &desk.ending {
        Some(Err(Stopped::Errors(errors))) => {
            errors.iter().take(2).for_each(|error| problems::row(ui, view, &Problem::Field(error.clone())))
        }
        Some(Err(Stopped::Refused(reason))) => {
            widgets::note(ui, view.palette.severity(Severity::Error), &forms::problem_text(reason, None));
        }
        Some(Err(Stopped::Crashed(crash))) => {
            widgets::note(ui, view.palette.severity(Severity::Error), &forms::problem_text(&crash.to_string(), None));
            return None;
        }
        _ => {}
    }
    if desk.is_stale && (desk.ending.is_some() || desk.progress().is_some()) {
        ui.multiply_opacity(0.45);
    }
    if let Some(findings) = &desk.findings {
        faults::of_batch(ui, view, &view.lab.plan.scenario, &findings.faults(), faults::MOST_ROWS);
    }
    desk.findings.as_ref()
}

pub fn watch(view: &View, seed: u64, settings: Vec<Setting>) {
    view.ask(Intent::WatchFight(Variation { scenario: view.lab.plan.scenario.clone(), seed, settings }));
}
