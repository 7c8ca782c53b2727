//! A fight's parameters, and what came of them.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::expecting::{expectation, of_metric};
use gasworks_analysis::report::{capitalised, metric_words, number, rounded, verdict_words};
use gasworks_core::authoring::*;
use intents::{Intent, View};
use widgets::table::{Cell, Column, Table};
use widgets::theme::GAP;

use crate::fight::expecting;

pub fn show(ui: &mut Ui, view: &View, id: &AssetId) {
    forms::scenario::details::parameters(ui, view, id, |ui| {
        let is_previewed = view.preview.is_some_and(|preview| preview.subject == *id);
        match view.outcome() {
            // A run that is being played goes only a little past the playhead.
            Some(outcome) if is_previewed && outcome.played.is_some() => _ = ui.weak("It is being played."),
            Some(outcome) if is_previewed => {
                ending(ui, view, outcome);
                metrics(ui, view, outcome);
                expectations(ui, view, id, outcome);
            }
            _ if is_previewed => _ = ui.weak("It does not run. Problems says why."),
            _ => _ = ui.weak("Its results appear here once it is in the preview."),
        }
    });
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(GAP);
    widgets::strong(ui, title);
}

fn ending(ui: &mut Ui, view: &View, outcome: &Outcome) {
    let run = &outcome.recording.run;
    heading(ui, "The run");
    let ending = match run.ending {
        Ending::Elapsed if outcome.scenario.stop_when.is_some() => "Has not finished",
        Ending::Elapsed => "Ends",
        Ending::Stopped => "Stops",
        Ending::Limit => "Is cut short",
    };
    let words = format!("{ending} at {} s, with seed {}.", rounded(run.end.seconds()), run.seed);
    let label = ui.add(egui::Label::new(egui::RichText::new(words).weak()).sense(egui::Sense::click()));
    expecting::offer(ui, view, &label, || expectation(None, "time".into(), run.end.seconds()));
    for fault in &outcome.faults {
        widgets::note(ui, view.palette.severity(fault.severity()), &format!("{}.", fault.sentence(&fault.when())));
    }
}

fn metrics(ui: &mut Ui, view: &View, outcome: &Outcome) {
    let (recording, metrics) = (&outcome.recording, &outcome.scenario.metrics);
    if metrics.is_empty() {
        return;
    }
    let words = |metric, digits| metric_words(&recording.simulation, &recording.run, metric, digits);
    let cell = |metric: usize, column| match (column, recording.run.metrics[metric]) {
        (0, _) => Cell::text(metrics[metric].0.as_str()).help(metrics[metric].1.to_string()),
        (_, Some(value)) => Cell::number(value, words(metric, rounded)).help(words(metric, number)),
        (_, None) => Cell::text(words(metric, rounded)),
    };
    let table = Table::new("metrics", [Column::text("Metric").filling(), Column::number("Value")], metrics.len(), cell);
    expecting::in_table(ui, view, table, |metric| of_metric(recording, metric));
}

fn expectations(ui: &mut Ui, view: &View, id: &AssetId, outcome: &Outcome) {
    heading(ui, "Expectations");
    let verdicts = &outcome.recording.run.expectations;
    if verdicts.is_empty() {
        ui.weak("None yet. Right-click a metric, a curve or a row of State to expect its value.");
    }
    for (index, (expected, verdict)) in outcome.scenario.expect.iter().zip(verdicts).enumerate() {
        let look =
            if verdict.passed { (icon::CHECK, view.palette.label) } else { (icon::X_CIRCLE, view.palette.error) };
        let note = widgets::note(ui, look, &capitalised(&verdict_words(expected, verdict)));
        if note.interact(egui::Sense::click()).on_hover_text("Click to edit it").clicked() {
            view.ask(Intent::Reveal(id.clone(), FieldPath::of("expect").join(index)));
        }
    }
}
