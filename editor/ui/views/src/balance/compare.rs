//! The Compare page: every scenario's metrics, before and after the edits since a baseline.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Change, Comparison, Findings, Judgement};
use gasworks_analysis::report::counted;
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::{Command, Intent, View};

use super::faults;
use super::sheet::{self, Line};

const COLUMNS: [f32; 5] = [170.0, 170.0, 180.0, 90.0, 90.0];

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan) {
    let shows_all = widgets::remembering(ui, ui.id().with("shows all"), |ui, shows_all: &mut bool| {
        ui.horizontal(|ui| {
            widgets::subdued(ui, "Against");
            if ui.selectable_label(plan.pinned.is_none(), "The saved project").clicked() {
                plan.pinned = None;
            }
            let pin = ui.selectable_label(
                plan.pinned.is_some(),
                format!(
                    "{} {}",
                    icon::PUSH_PIN,
                    if plan.pinned.is_some() { "A pinned state" } else { "Pin the present state" }
                ),
            );
            widgets::named(pin, "Pin the present state")
                .on_hover_text("Compare with the project as it is now, whatever is saved later")
                .clicked()
                .then(|| view.run(Command::PinBaseline));
            ui.add_space(12.0);
            widgets::checkbox(ui, shows_all, "Show what stayed the same");
            let save = ui.add_enabled_ui(view.is_enabled(Command::SaveReport), |ui| {
                widgets::quiet_button(ui, icon::EXPORT, "Save a report…")
            });
            save.inner.clicked().then(|| view.run(Command::SaveReport));
        });
        *shows_all
    });
    let Some(Findings::Compare(comparisons)) = super::results::findings(ui, view) else { return };
    let mut shown = Comparison::worth_telling(comparisons);
    shown.extend(
        comparisons
            .iter()
            .filter(|comparison| shows_all && !comparison.metrics.is_empty() && comparison.is_uneventful()),
    );
    if shown.is_empty() && view.lab.desk.ending == Some(Ok(())) {
        let title = format!("Nothing has moved in {}", counted(comparisons.len(), "scenario"));
        return widgets::empty_state(
            ui,
            icon::EQUALS,
            &title,
            "Edit any asset, and what that does shows here.",
            |_| {},
        );
    }
    ui.set_max_width(ui.available_width().min(1100.0));
    Line::heading("On the same seeds", ["Before", "After", "Change ± 95%"]).show(ui, &COLUMNS);
    sheet::lines(ui, |ui| {
        for comparison in shown {
            let row = widgets::Row {
                icon: Some(view.palette.kind(Kind::Scenario)),
                ..widgets::Row::flat(comparison.scenario.as_str())
            };
            if row.show(ui).is_chosen() {
                view.ask(Intent::Watch(AssetId::new(Kind::Scenario, comparison.scenario.clone())));
            }
            ui.indent(&comparison.scenario, |ui| {
                for change in
                    comparison.metrics.iter().filter(|change| shows_all || change.judgement != Judgement::Same)
                {
                    metric(ui, view, change);
                }
                faults::of_batch(ui, view, &comparison.scenario, comparison.faults()[1], faults::MOST_ROWS);
                for remark in comparison.changes() {
                    let text = widgets::prose(&remark);
                    let icon = Some(view.palette.severity(Severity::Warning));
                    widgets::Row { icon, ..widgets::Row::flat(&text) }.show(ui).response.on_hover_text(&text);
                }
            });
        }
    });
}

fn metric(ui: &mut Ui, view: &View, change: &Change) {
    let (palette, figures) = (view.palette, change.figures());
    let (ink, way) = match (change.judgement, change.difference) {
        (Judgement::Moved, Some(by)) if by.mean < 0.0 => (palette.hues[5], "▼ lower"),
        (Judgement::Moved, Some(_)) => (palette.hues[1], "▲ higher"),
        _ => (palette.label, ""),
    };
    let mut line = Line::new(change.metric.as_str(), [figures.before, figures.after]);
    line.figures.extend([figures.change, figures.note, way.to_owned()].map(|text| (text, Some(ink))));
    line.show(ui, &COLUMNS);
}
