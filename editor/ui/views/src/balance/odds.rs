//! The Odds page: the histogram of one metric, over the table of them all.

use egui::Ui;
use egui_phosphor::regular as icon;
use egui_plot::{Bar, BarChart, LineStyle, PlotBounds, VLine};
use gasworks_analysis::balance::{Batch, Bound, Findings, Histogram, Odds, Summary, Trial};
use gasworks_analysis::report::{counted, describe_expectation, number, on_scale, tidy};
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::Plan;
use widgets::Picture;
use widgets::table::{Cell, Column, Table};
use widgets::theme::ROW;

use super::results::{reading_cell, reading_columns, watch, watched};
use super::{chart, layout, pickers};

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let Some(Findings::Odds(Odds { batch, metrics, order_effects })) = super::results::findings(ui, view) else {
        return;
    };
    let chosen = plan.metric(&view.project.bundle).and_then(|name| batch.metric(name)).unwrap_or(0);
    cautions(ui, view, batch, scenario);
    if let Some(metric) = batch.metrics.get(chosen) {
        super::results::note_order(ui, view, order_effects, metric);
    }
    let [mut upper, mut lower] = layout::chart_and_table(ui, metrics.len(), f32::INFINITY);
    match metrics.get(chosen) {
        Some((Ok(summary), Some(bins))) => histogram(&mut upper, view, batch, chosen, summary, bins),
        Some((reading, _)) => {
            let advice = "Choose another metric in the table below.";
            let title = chart::reading(batch.metrics[chosen].as_str(), reading);
            widgets::empty_state(&mut upper, icon::CHART_BAR, &title, advice, |_| {});
        }
        None => {}
    }
    let columns = [Column::text("Metric")].into_iter().chain(reading_columns());
    let cell = |row: usize, column: usize| match column {
        0 => Cell::text(batch.metrics[row].as_str()),
        _ => reading_cell(&metrics[row].0, column - 1),
    };
    if let Some(row) =
        Table::new("metrics", columns, metrics.len(), cell).marked(Some(chosen)).fill().show(&mut lower).chosen()
        && row != chosen
    {
        pickers::choose_metric(plan, &batch.metrics[row]);
    }
}

/// A row for each way in which runs went wrong. A click watches the first of them.
fn cautions(ui: &mut Ui, view: &View, batch: &Batch, scenario: &Scenario) {
    let mut cautions = Vec::new();
    let mut note = |words: &str, applies: &dyn Fn(&Trial) -> bool| {
        let mut trials = batch.trials.iter().filter(|trial| applies(trial));
        if let Some(first) = trials.next() {
            cautions.push((
                format!("{} of {} {words}", trials.count() + 1, counted(batch.trials.len(), "run")),
                first.seed,
            ));
        }
    };
    note("did not finish, and count as they ended.", &|trial| !trial.is_finished && trial.ending != Ending::Limit);
    note("reached the limit of work, so no metric has a value.", &|trial| trial.ending == Ending::Limit);
    for (index, name) in batch.metrics.iter().enumerate() {
        let is_lacking = |trial: &Trial| trial.metrics[index].is_none() && trial.ending != Ending::Limit;
        note(&format!("gave no finite number for {name}."), &is_lacking);
    }
    for (index, expected) in scenario.expect.iter().enumerate() {
        let fails = |trial: &Trial| trial.expectations.get(index).is_some_and(|verdict| !verdict.passed);
        note(&format!("fail: {}", describe_expectation(expected)), &fails);
    }
    if cautions.is_empty() {
        return;
    }
    ui.allocate_ui(egui::vec2(ui.available_width(), (cautions.len() as f32).min(2.5) * ROW), |ui| {
        widgets::rows(ui, cautions.len(), None, |ui, index| {
            let ((text, seed), icon) = (&cautions[index], Some(view.palette.severity(Severity::Warning)));
            if (widgets::Row { icon, detail: "Watch one", ..widgets::Row::flat(text) }).show(ui).is_chosen() {
                watch(view, *seed, Vec::new());
            }
        });
    });
}

fn histogram(ui: &mut Ui, view: &View, batch: &Batch, metric: usize, summary: &Summary, bins: &Histogram) {
    let (palette, open) = (view.palette, |value: f64| {
        if let Some(seed) = batch.nearest(metric, value) {
            watch(view, seed, Vec::new());
        }
    });
    let runs = match batch.trials.len() {
        1 if view.lab.plan.sweep.runs > 1 => "no randomness, so 1 run".to_owned(),
        1 => "1 run".to_owned(),
        runs => format!("{runs} runs, with the mean dashed"),
    };
    let picture = Picture("histogram");
    layout::title(ui, picture, &format!("{} {summary}", batch.metrics[metric]), &[runs], |ui| {
        let runs = [("Highest run", summary.max), ("Median run", summary.p50), ("Lowest run", summary.min)];
        let only = [("The run", summary.mean)];
        for (name, value) in if summary.count == 1 { &only[..] } else { &runs[..] } {
            if widgets::quiet_button(ui, icon::PLAY, name).on_hover_text("Watch it on the timeline").clicked() {
                open(*value);
            }
        }
    });
    let fight = watched(view).filter(|fight| fight.settings.is_empty());
    let trial = fight.and_then(|fight| batch.trials.iter().find(|trial| trial.seed == fight.seed));
    let watched = trial.and_then(|trial| Some(bins.bin(trial.metrics[metric]?).min(bins.counts.len() - 1)));
    let width = if bins.width == 0.0 { bins.start.abs().max(1.0) / 10.0 } else { bins.width };
    // Where every value is on an edge, as counts are, a bar stands over its value.
    let is_exact =
        bins.width == 0.0 || batch.values(metric).iter().all(|value| tidy((value - bins.start) / width).fract() == 0.0);
    // Runs that did not finish are all in the last bar, and really belong further right.
    let is_open_ended = |bin: usize| summary.bound == Bound::AtLeast && bin + 1 == bins.counts.len();
    let middle = |bin: usize| bins.start + width * (bin as f64 + if is_exact { 0.0 } else { 0.5 });
    let (tallest, aside) =
        (bins.counts.iter().copied().max().unwrap_or(1) as f64, if bins.width == 0.0 { 5.0 } else { 1.0 } * width);
    let plot = chart::plot(ui, "histogram").show_grid([false, true]).x_axis_formatter(|mark, _| on_scale(mark.value));
    let shown = plot
        .y_axis_formatter(|mark, _| if mark.value.fract() == 0.0 { number(mark.value) } else { String::new() })
        .show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max(
                [middle(0) - aside, 0.0],
                [middle(bins.counts.len() - 1) + aside, tallest * 1.1],
            ));
            let pointed = plot.pointer_coordinate().filter(|_| plot.response().hovered());
            let pointed = pointed.and_then(|point| {
                (0..bins.counts.len())
                    .find(|bin| (middle(*bin) - point.x).abs() <= width / 2.0 && bins.counts[*bin] > 0)
            });
            let bar = |(bin, count): (usize, &usize)| {
                let color = if is_open_ended(bin) { palette.warning } else { palette.accent };
                Bar::new(middle(bin), *count as f64)
                    .width(width * 0.9)
                    .stroke(if watched == Some(bin) { (2.0, palette.text).into() } else { egui::Stroke::NONE })
                    .fill(color.gamma_multiply(if pointed == Some(bin) { 1.0 } else { 0.65 }))
            };
            plot.bar_chart(BarChart::new("", bins.counts.iter().enumerate().map(bar).collect()).allow_hover(false));
            plot.vline(
                VLine::new("", summary.mean).color(palette.text).style(LineStyle::dashed_dense()).allow_hover(false),
            );
            pointed
        });
    let response = widgets::named(shown.response, &format!("Histogram of {}", batch.metrics[metric]));
    picture.menu(&response);
    if let Some(bin) = shown.inner {
        let edge = |side: f64| number(tidy(middle(bin) + side * width));
        let range = if is_exact { edge(0.0) } else { format!("{} to {}", edge(-0.5), edge(0.5)) };
        let beyond = if is_open_ended(bin) { " or more" } else { "" };
        let words = format!("{range}{beyond}: {}\nClick to watch one", counted(bins.counts[bin], "run"));
        response
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .on_hover_text_at_pointer(words)
            .clicked()
            .then(|| open(middle(bin)));
    }
}
