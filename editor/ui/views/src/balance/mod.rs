//! The Balance workspace: one scenario, and a page for each question about it.

mod breakdown;
mod builds;
mod chart;
mod compare;
mod heat_map;
mod intervals;
mod layout;
mod matchups;
mod odds;
mod parties;
mod pickers;
mod questions;
mod results;
mod search_form;
mod sensitivity;
mod settings;
mod solve;
mod sweep;
mod tiles;
mod varying;
mod weights;

use egui::{Align, Layout, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::Stopped;
use gasworks_core::authoring::*;
use intents::plan::Page;
use intents::{Command, Intent, View};
use strum::VariantArray;
use widgets::theme::{PADDING, ROW};

pub use settings::settings;

pub fn show(ui: &mut Ui, view: &View) {
    let mut plan = view.lab.plan.clone();
    let Some(scenario) = view.project.bundle.get::<Scenario>(&plan.scenario) else {
        let advice =
            "The lab runs a scenario many times over. Stage a fight, and give it metrics such as time to kill.";
        return widgets::empty_state(ui, icon::SCALES, "No scenarios yet", advice, |ui| {
            widgets::primary_button(ui, "New scenario", true).clicked().then(|| view.run(Command::New(Kind::Scenario)));
        });
    };
    let margin = egui::Margin { left: PADDING as i8, right: PADDING as i8, top: 6, bottom: 6 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        let page = plan.page;
        toolbar(ui, view, &mut plan.page);
        ui.add_space(2.0);
        match page {
            Page::Breakdown => breakdown::show(ui, view, &plan),
            Page::Compare => compare::show(ui, view),
            Page::Matchups => matchups::show(ui, view, &mut plan, scenario),
            _ if scenario.metrics.is_empty() => {
                let advice = "A metric is a formula that is read at the end of each run, such as time.";
                widgets::empty_state(ui, icon::RULER, &format!("{} has no metrics", plan.scenario), advice, |ui| {
                    if widgets::primary_button(ui, "Go to its metrics", true).clicked() {
                        view.ask(Intent::Reveal(
                            AssetId::new(Kind::Scenario, plan.scenario.clone()),
                            FieldPath::of("metrics"),
                        ));
                    }
                });
            }
            Page::Odds => odds::show(ui, view, &mut plan, scenario),
            Page::Sweep => sweep::show(ui, view, &plan, scenario),
            Page::Builds => builds::show(ui, view, &mut plan, scenario),
            Page::Weights => weights::show(ui, view, &mut plan, scenario),
            Page::Solve => solve::show(ui, view, &plan, scenario),
            Page::Sensitivity => sensitivity::show(ui, view, &plan, scenario),
        }
    });
    if plan != view.lab.plan {
        view.ask(Intent::Plan(Box::new(plan)));
    }
}

fn toolbar(ui: &mut Ui, view: &View, shown: &mut Page) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
        let report = ui.add_enabled_ui(view.is_enabled(Command::SaveBalanceReport), |ui| {
            widgets::icon_button(ui, icon::FILE_HTML, &Command::SaveBalanceReport.label())
        });
        if report.inner.clicked() {
            view.run(Command::SaveBalanceReport);
        }
        work(ui, view);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let pages: Vec<_> = Page::VARIANTS.iter().map(|page| (*page, page.texts().0, page.texts().1)).collect();
            let padding = 2.0 * ui.spacing().button_padding.x;
            if pages.iter().map(|(_, title, _)| widgets::text_width(ui, title) + padding).sum::<f32>()
                > ui.available_width()
            {
                widgets::named(widgets::choice(ui, shown, &pages), "Page");
            } else {
                for (page, title, question) in pages {
                    ui.selectable_value(shown, page, title).on_hover_text(question);
                }
            }
            let (_, question) = shown.texts();
            if widgets::text_width(ui, question) + 2.0 * PADDING < ui.available_width() {
                ui.add_space(PADDING);
                widgets::subdued(ui, question);
            }
        });
    });
}

/// Laid out from the right.
fn work(ui: &mut Ui, view: &View) {
    let desk = &view.lab.desk;
    if let Some(share) = desk.progress() {
        if widgets::cancellable_progress(ui, share, "Cancel") {
            view.ask(Intent::ToggleWork);
        }
    } else if desk.ending == Some(Err(Stopped::Cancelled)) {
        widgets::quiet_button(ui, icon::PLAY, "Run again").clicked().then(|| view.ask(Intent::ToggleWork));
        widgets::subdued(ui, "Cancelled");
    }
}
