//! The Solve page: the value of a number at which a metric meets its goal.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{BatchFault, Bound, Figure, Findings, Method, Reading, Solution, Solved, known_mean};
use gasworks_analysis::report::number;
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::Plan;

use super::chart::{Chart, legend, reading};
use super::pickers::{self, Varied};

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
    let Some(Findings::Solve(Solution { scan, failed, verdict, faults })) = super::results::findings(ui, view) else {
        return;
    };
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
                let [low, high, goal] = [range.0, range.1, *goal].map(number);
                (None, format!("No value tried from {low} to {high} gives {goal}: {metric} {}.", extent(scan)))
            }
            Solved::Unknown => {
                let cause = if BatchFault::any_fails(faults) {
                    "runs with a fault"
                } else if scan.iter().any(|(_, reading)| known_mean(reading).is_none()) {
                    "runs in which it has no value"
                } else {
                    "runs that did not finish"
                };
                (None, format!("It is not known what gives {}: the answer would rest on {cause}.", number(*goal)))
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
    let marks = legend(scan.iter().map(|(_, reading)| *reading), !failed.is_empty(), "▲");
    if !marks.is_empty() {
        ui.add(egui::Label::new(egui::RichText::new(marks.join("  ·  ")).small().weak()).truncate());
    }
    let span = (range.0.min(range.1), range.0.max(range.1));
    let chart = Chart {
        metric: metric.as_str(),
        points: scan.clone(),
        failed: failed.clone(),
        names: None,
        span,
        target: Some((*goal, *goal)),
        mark: now.map(|now| (now, "now")),
    };
    if let (response, Some(point)) = chart.show(ui) {
        response.on_hover_text_at_pointer(format!(
            "At {}\n{}",
            number(scan[point].0),
            reading(metric.as_str(), &scan[point].1)
        ));
    }
}

/// "goes only from 5 to at least 20".
fn extent(scan: &[(f64, Reading)]) -> String {
    let mut means: Vec<Figure> = scan.iter().filter_map(|(_, reading)| known_mean(reading)).collect();
    means.sort_by(|one, other| one.value.total_cmp(&other.value));
    match &means[..] {
        [low, .., high] if low != high && low.bound == Bound::Exact => format!("goes only from {low} to {high}"),
        [only, ..] => format!("is always {only}"),
        [] => "has no value".into(),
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
