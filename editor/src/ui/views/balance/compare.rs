//! The Compare page: every scenario's metrics, before and after the edits since a baseline.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use super::sheet::{self, Line};
use crate::balance::{Change, Comparison, Findings, Judgement, Summary};
use crate::report::counted;
use crate::ui::plan::Plan;
use crate::ui::{Command, Intent, View, widgets};

const COLUMNS: [f32; 5] = [150.0, 150.0, 160.0, 80.0, 110.0];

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
            let save = ui.add_enabled_ui(Command::SaveReport.is_enabled(view), |ui| {
                widgets::quiet_button(ui, icon::EXPORT, "Save a report…")
            });
            save.inner.clicked().then(|| view.run(Command::SaveReport));
        });
        *shows_all
    });
    let Some(Findings::Compare(comparisons)) = super::findings(ui, view) else { return };
    let shown: Vec<&Comparison> = comparisons
        .iter()
        .filter(|comparison| (shows_all && !comparison.metrics.is_empty()) || !comparison.is_same())
        .collect();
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
                    comparison.metrics.iter().filter(|change| shows_all || change.judgement() != Judgement::Same)
                {
                    metric(ui, view, comparison, change);
                }
                for remark in comparison.remarks() {
                    let text = widgets::prose(&remark);
                    widgets::Row { icon: Some(view.palette.severity(Severity::Warning)), ..widgets::Row::flat(&text) }
                        .show(ui);
                }
            });
        }
    });
}

fn metric(ui: &mut Ui, view: &View, comparison: &Comparison, change: &Change) {
    let side = |side: usize, summary: Option<Summary>| match summary {
        Some(summary) => summary.to_string(),
        None if comparison.batches[side].as_ref().is_ok_and(|batch| batch.metric(&change.metric).is_some()) => {
            "did not finish".to_owned()
        }
        None => "–".to_owned(),
    };
    let (dim, mut line) =
        (Some(view.palette.label), Line::new(change.metric.as_str(), [side(0, change.before), side(1, change.after)]));
    let judgement = change.judgement();
    if let Some(difference) = change.difference.filter(|_| judgement != Judgement::Same) {
        let (sign, way) = if difference.mean < 0.0 { ("", "▼ lower") } else { ("+", "▲ higher") };
        let share = change
            .before
            .filter(|before| before.mean != 0.0)
            .map(|before| format!("{:+.1}%", 100.0 * difference.mean / before.mean.abs()));
        let (ink, verdict) = if judgement == Judgement::Noise {
            (dim, "only noise")
        } else {
            (Some(view.palette.hues[if difference.mean < 0.0 { 5 } else { 1 }]), way)
        };
        line.figures.extend(
            [format!("{sign}{difference}"), share.unwrap_or_default(), verdict.to_owned()].map(|text| (text, ink)),
        );
    } else if judgement == Judgement::Same {
        line.figures.push(("the same".into(), dim));
    }
    line.show(ui, &COLUMNS);
}
