//! The Balance workspace: one scenario, and a page for each question about it.

mod breakdown;
mod chart;
mod compare;
mod heat_map;
mod layout;
mod odds;
mod parties;
mod pickers;
mod results;
mod sensitivity;
mod settings;
mod solve;
mod sweep;
mod varying;

use egui::{Align, Layout, RichText, Ui, vec2};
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
        work(ui, view);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for page in Page::VARIANTS {
                let (title, question) = page.texts();
                ui.selectable_value(shown, *page, title).on_hover_text(question);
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
        widgets::icon_button(ui, icon::STOP_CIRCLE, "Cancel").clicked().then(|| view.ask(Intent::ToggleWork));
        ui.add(egui::ProgressBar::new(share).desired_width(90.0).desired_height(6.0).fill(view.palette.accent));
        ui.label(RichText::new(format!("{:.0}%", share * 100.0)).small().weak());
    } else if desk.ending == Some(Err(Stopped::Cancelled)) {
        widgets::quiet_button(ui, icon::PLAY, "Run again").clicked().then(|| view.ask(Intent::ToggleWork));
        widgets::subdued(ui, "Cancelled");
    }
}
