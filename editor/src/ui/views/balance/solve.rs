//! The Solve page: the value of a number at which a metric meets its goal.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use super::chart::{Chart, reading};
use super::pickers::{self, Varied};
use crate::balance::{Findings, Method, Solution, Solved};
use crate::report::{number, rounded};
use crate::ui::plan::Plan;
use crate::ui::{View, widgets};

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    ui.horizontal_wrapped(|ui| question(ui, view, plan, scenario));
    let Some(Method::Solve { metric, knob, range, goal }) = view.lab.desk.study().map(|study| &study.method) else {
        let advice = if plan.unknown.is_some() {
            "Type the value that the metric should have."
        } else {
            "Choose a number, or right-click one in any asset and choose “Solve for this”."
        };
        return widgets::empty_state(ui, icon::TARGET, "Nothing to solve yet", advice, |_| {});
    };
    pickers::caution_unless_reached(ui, view, &knob.asset);
    let Some(Findings::Solve(Solution { scan, verdict })) = super::findings(ui, view) else { return };
    let now = knob.value(&view.project.bundle);
    ui.horizontal(|ui| {
        let (value, words) = match verdict {
            Solved::At(value, summary) => (Some(*value), format!("At {value}, {metric} is {summary}.")),
            Solved::Jumps(value, summary) => (
                Some(*value),
                format!(
                    "No value gives {}: {metric} jumps over it. The nearest is {summary}, at {value}.",
                    number(*goal)
                ),
            ),
            Solved::Nowhere => {
                let means = scan.iter().filter_map(|(_, summary)| summary.map(|summary| (summary.mean, summary.mean)));
                let found = means.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
                let found = found.map_or("no run finishes".to_owned(), |(low, high)| {
                    format!("{metric} goes only from {} to {}", rounded(low), rounded(high))
                });
                (
                    None,
                    format!(
                        "No value from {} to {} gives {}: {found}.",
                        number(range.0),
                        number(range.1),
                        number(*goal)
                    ),
                )
            }
        };
        if let Some(value) = value {
            let (is_applied, knob) = (now == Some(value), knob.clone());
            let text = if is_applied { "Applied".to_owned() } else { format!("Apply {value}") };
            if widgets::primary_button(ui, &text, !is_applied && !view.lab.desk.is_stale).clicked() {
                view.edit(format!("set {knob} to {value}"), move |project| knob.turn(&mut project.bundle, value));
            }
        }
        widgets::strong(ui, &words);
    });
    let span = (range.0.min(range.1), range.0.max(range.1));
    let chart = Chart {
        metric: metric.as_str(),
        points: scan.clone(),
        names: None,
        span,
        target: Some((*goal, *goal)),
        mark: now.map(|now| (now, "now")),
    };
    if let (response, Some(point)) = chart.show(ui) {
        response.on_hover_text_at_pointer(format!(
            "At {}\n{}",
            number(scan[point].0),
            reading(metric.as_str(), scan[point].1.as_ref())
        ));
    }
}

fn question(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    widgets::subdued(ui, "What must");
    let name = plan.unknown.as_ref().map_or("Choose a number".to_owned(), |(knob, _)| knob.words());
    let button =
        widgets::named(widgets::drop_down(ui, widgets::shortened(&name, 56).into_owned(), 0.0), "Number to solve for");
    if let Some(Varied::Number(knob)) = pickers::varied(view, &button, false) {
        plan.solve_for(&view.project.bundle, knob);
    }
    widgets::subdued(ui, "be,");
    if let Some((_, (low, high))) = &mut plan.unknown {
        for (word, name, value) in [("from", "Lowest to try", low), ("to", "Highest to try", high)] {
            widgets::subdued(ui, word);
            widgets::named(widgets::number_field(ui, value, false).response, name);
        }
    }
    widgets::subdued(ui, "for");
    pickers::metric(ui, view, plan, scenario);
    widgets::subdued(ui, "to be");
    widgets::remembering(ui, ui.id().with("goal"), |ui, text: &mut String| {
        if widgets::parse_number(text) != plan.goal {
            *text = plan.goal.map(|goal| goal.to_string()).unwrap_or_default();
        }
        widgets::named(ui.add(widgets::text_field(text, "Goal", 64.0)), "Goal");
        plan.goal = widgets::parse_number(text);
    });
    widgets::subdued(ui, "?");
}
