//! What varies: the scenario, the metric, the runs and each page's own choices, as a form.

use egui::{RichText, Ui, vec2};
use gasworks_analysis::balance::MOST_RUNS;
use gasworks_core::authoring::*;
use intents::plan::{Page, Plan};
use intents::playback::Control;
use intents::{Intent, View};
use widgets::theme::{self, GAP, ROW};

use super::{breakdown, compare, matchups, pickers, search_form, sensitivity, solve, varying, weights};

const LABEL_WIDTH: f32 = 64.0;

pub fn settings(ui: &mut Ui, view: &View) {
    let mut plan = view.lab.plan.clone();
    widgets::scrolling(ui, |ui| {
        widgets::padded(ui, |ui| match view.project.bundle.get::<Scenario>(&plan.scenario) {
            Some(scenario) => form(ui, view, &mut plan, scenario),
            None => remark(ui, "Once there is a scenario, this is where to choose what is measured and what varies."),
        });
    });
    if plan != view.lab.plan {
        view.ask(Intent::Plan(Box::new(plan)));
    }
}

fn form(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let (page, has_metrics) = (plan.page, !scenario.metrics.is_empty());
    if page != Page::Compare {
        row(ui, "Scenario", |ui| {
            if let Some(name) = pickers::asset(ui, view, Kind::Scenario, Some(&plan.scenario), "Scenario") {
                plan.scenario = name;
            }
        });
    }
    let has_own_rows = matches!(page, Page::Builds | Page::Matchups | Page::Breakdown);
    if has_metrics && !has_own_rows && page != Page::Compare {
        row(ui, "Metric", |ui| {
            if let Some(metric) = pickers::metric(ui, plan.metric(&view.project.bundle), scenario) {
                pickers::choose_metric(plan, &metric);
            }
        });
    }
    if !has_own_rows {
        runs_row(ui, &mut plan.sweep.runs, "How many seeds to run. Four times the runs halve the interval.");
    }
    ui.separator();
    match page {
        Page::Breakdown => breakdown::settings(ui, view, plan),
        Page::Compare => compare::settings(ui, view, plan),
        Page::Matchups => matchups::settings(ui, view, plan, scenario),
        _ if !has_metrics => {}
        Page::Builds => search_form::settings(ui, view, plan, scenario),
        Page::Weights => weights::settings(ui, view, plan, scenario),
        Page::Odds => remark(ui, "Only the seed varies. Click a bar to watch one of its fights."),
        Page::Sweep => varying::settings(ui, view, plan, scenario),
        Page::Solve => solve::settings(ui, view, plan),
        Page::Sensitivity => remark(ui, &sensitivity::method()),
    }
}

pub(super) fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let (_, room) = ui.allocate_space(vec2(LABEL_WIDTH, ROW));
        widgets::paint_line(ui, room.left_center(), LABEL_WIDTH, label, theme::body(), theme::palette(ui).label);
        ui.horizontal_wrapped(contents);
    });
}

pub(super) fn runs_row(ui: &mut Ui, runs: &mut u32, help: &str) {
    row(ui, "Runs", |ui| {
        let mut typed = f64::from(*runs);
        widgets::named(widgets::number_field(ui, &mut typed, true).response, "Runs").on_hover_text(help);
        if typed != f64::from(*runs) {
            *runs = typed.clamp(1.0, MOST_RUNS as f64) as u32;
        }
    });
}

/// What was picked on another page, if anything, with a cross that goes back to the scenario as it is written.
pub(super) fn picked_row(ui: &mut Ui, view: &View, words: &str) {
    if !words.is_empty() {
        row(ui, "With", |ui| {
            if widgets::chip(ui, words, view.palette.accent).is_removed {
                view.control(Control::Unvary);
            }
        });
    }
}

/// A drop-down that takes the rest of its row, but for `reserved`. A value that is too long is whole in its tooltip.
pub(super) fn drop_down(ui: &mut Ui, name: &str, value: &str, reserved: f32) -> egui::Response {
    let width = (ui.available_size_before_wrap().x - reserved).max(2.0 * ROW);
    let shown = widgets::elided(ui, value, &theme::body(), width - 40.0).into_owned();
    let button = widgets::named(widgets::drop_down(ui, shown.as_str(), width), name);
    if shown == value { button } else { button.on_hover_text(value) }
}

pub(super) fn remark(ui: &mut Ui, text: &str) {
    ui.add_space(GAP);
    ui.add(egui::Label::new(RichText::new(text).color(theme::palette(ui).label)).wrap());
}
