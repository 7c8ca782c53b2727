//! The Solve page: the value of a number at which a metric meets its goal.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{
    BatchFault, Bound, Figure, Findings, Method, Reading, Setting, Solution, Solved, known_mean,
};
use gasworks_analysis::report::{number, rounded};
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::Plan;
use widgets::Picture;
use widgets::table::{Cell, Column, Table};

use super::chart::{Chart, legend, reading};
use super::layout;
use super::pickers::{self, Varied};
use super::results::{play_on_space, reading_cell, reading_columns, watch, watched};
use super::settings::{drop_down, row};

pub fn show(ui: &mut Ui, view: &View, plan: &Plan, scenario: &Scenario) {
    let Some(Method::Solve { metric, knob, range, goal }) = view.lab.desk.study().map(|study| &study.method) else {
        let advice = if plan.unknown.is_some() {
            "Type the value that the metric should have, as its Goal under What varies."
        } else {
            "Choose a number under What varies, or right-click one in any asset and choose “Solve for this”."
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
        ui.add(egui::Label::new(egui::RichText::new(words).font(widgets::theme::strong(widgets::theme::TEXT))).wrap());
    });
    let mut marks = vec![format!("goal {}", number(*goal))];
    marks.extend(legend(scan.iter().map(|(_, reading)| *reading), !failed.is_empty(), "▲"));
    let ([mut upper, mut lower], picture) = (layout::chart_and_table(ui, scan.len(), f32::INFINITY), Picture("chart"));
    layout::title(&mut upper, picture, &format!("{metric} by {}", knob.words()), &marks, |_| {});
    let settings = |point: usize| vec![Setting::Number(knob.clone(), scan[point].0)];
    let watched = watched(view).and_then(|fight| (0..scan.len()).find(|point| fight.settings == settings(*point)));
    let span = (range.0.min(range.1), range.0.max(range.1));
    let chart = Chart {
        points: scan.clone(),
        failed: failed.clone(),
        span,
        target: Some((*goal, *goal)),
        mark: now.map(|now| (now, "now")),
        watched: watched.map(|point| scan[point].0),
        ..Chart::of(metric.as_str())
    };
    let (response, nearest) = chart.show(&mut upper);
    picture.menu(&response);
    let clicked = if response.clicked() { nearest } else { None };
    if let Some((at, tried)) = nearest.map(|point| &scan[point]) {
        let words = format!("At {}\n{}\nClick to watch its first run", rounded(*at), reading(metric.as_str(), tried));
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(words);
    }
    let columns = [Column::text("Value tried")].into_iter().chain(reading_columns());
    let cell = |point: usize, column: usize| match column {
        0 => Cell::number(scan[point].0, rounded(scan[point].0)),
        _ => reading_cell(&scan[point].1, column - 1),
    };
    let shown = Table::new("values tried", columns, scan.len(), cell).marked(watched).fill().show(&mut lower);
    play_on_space(ui, view, &shown);
    if let Some(point) = clicked.or(shown.chosen()) {
        watch(view, scenario.seed, settings(point));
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

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan) {
    row(ui, "Number", |ui| {
        let name = plan.unknown.as_ref().map_or("Choose a number".to_owned(), |(knob, _)| knob.words());
        let button = drop_down(ui, "Number to solve for", &name, 0.0);
        if let Some(Varied::Number(knob)) = pickers::varied(view, &button, false) {
            plan.solve_for(&view.project.bundle, knob);
        }
    });
    if let Some((_, (low, high))) = &mut plan.unknown {
        row(ui, "Try", |ui| {
            widgets::named(widgets::number_field(ui, low, false).response, "Lowest to try");
            widgets::subdued(ui, "to");
            widgets::named(widgets::number_field(ui, high, false).response, "Highest to try");
        });
    }
    row(ui, "Goal", |ui| {
        widgets::remembering(ui, egui::Id::new("goal"), |ui, text: &mut String| {
            if widgets::parse_number(text) != plan.goal {
                *text = plan.goal.map(|goal| goal.to_string()).unwrap_or_default();
            }
            let field = widgets::text_field(text, "The metric's value", ui.available_size_before_wrap().x);
            widgets::named(ui.add(field), "Goal");
            plan.goal = widgets::parse_number(text);
        });
    });
}
