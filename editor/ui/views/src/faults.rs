//! The rows that stand over figures whose runs had a fault.

use egui::Ui;
use gasworks_analysis::balance::{BatchFault, Setting, Variation};
use gasworks_analysis::report::{FaultReport, field_words};
use gasworks_core::authoring::Name;
use intents::{Intent, View};
use widgets::Row;

/// More would crowd out the figures.
pub const MOST_ROWS: usize = 2;

/// A click goes to the field.
pub fn of_run(ui: &mut Ui, view: &View, faults: &[FaultReport], room: usize) {
    for (index, fault) in faults.iter().enumerate().take(room) {
        let hidden = if index + 1 == room { faults.len() - room } else { 0 };
        let (text, detail) = (fault.sentence(&fault.when()), field_words(&fault.site.path));
        if row(ui, view, fault, [&text, &detail], hidden, "Click to go to the field") {
            view.ask(Intent::Trace(fault.site.asset.clone(), fault.site.path.clone()));
        }
    }
}

/// A click puts the first run that had it on the timeline.
pub fn of_batch(ui: &mut Ui, view: &View, scenario: &Name, faults: &[BatchFault], room: usize) {
    for (index, fault) in faults.iter().enumerate().take(room) {
        let hidden = if index + 1 == room { faults.len() - room } else { 0 };
        let report = &fault.report;
        let detail = format!("{}, {}", field_words(&report.site.path), fault.runs_words(Setting::words));
        if row(ui, view, report, [&report.sentence(&report.at()), &detail], hidden, "Click to watch that run") {
            let settings = fault.settings.clone();
            view.ask(Intent::WatchFight(Variation { scenario: scenario.clone(), seed: fault.seed, settings }));
        }
    }
}

/// Says whether it was clicked. `hidden` more faults have no row.
fn row(ui: &mut Ui, view: &View, fault: &FaultReport, [text, detail]: [&str; 2], hidden: usize, hint: &str) -> bool {
    let (text, whole, more) = (format!("{text}."), format!("{text}. {detail}"), format!("and {hidden} more"));
    let row = Row {
        icon: Some(view.palette.severity(fault.severity())),
        detail,
        name: Some(&whole),
        marks: if hidden > 0 { vec![(&more, view.palette.label)] } else { Vec::new() },
        ..Row::flat(&text)
    };
    row.show(ui).response.on_hover_text(format!("{text}\n{detail}\n{hint}")).clicked()
}
