//! The Odds page: each metric over many seeds, and the histogram of one.

use egui::Ui;
use egui_phosphor::regular as icon;
use egui_plot::{Bar, BarChart, LineStyle, PlotBounds, VLine};
use gasworks_analysis::balance::{Batch, Bound, Findings, Histogram, Summary, reading_words};
use gasworks_analysis::report::{counted, describe_expectation, number, on_scale, rounded, tidy};
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::Plan;
use widgets::theme;

use super::results::watch;
use super::sheet::{self, Line};
use super::{chart, pickers};

const COLUMNS: [f32; 6] = [170.0, 66.0, 66.0, 66.0, 66.0, 66.0];
const NARROWEST_HISTOGRAM: f32 = 220.0;

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let Some(Findings::Odds(batch, metrics)) = super::results::findings(ui, view) else { return };
    let chosen = plan.metric(&view.project.bundle).and_then(|name| batch.metric(name)).unwrap_or(0);
    let width = |name: &Name| ui.painter().layout_no_wrap(name.to_string(), theme::body(), view.palette.text).size().x;
    let names = batch.metrics.iter().map(width).fold(0.0, f32::max) + 28.0;
    let needed = (COLUMNS.iter().sum::<f32>() + names).min(ui.available_width() - NARROWEST_HISTOGRAM);
    let [mut left, mut right] = sheet::split(ui, (ui.available_width() * 0.55).clamp(620.0, 800.0).max(needed));
    sheet::lines(&mut left, |ui| {
        let runs = batch.trials.len();
        let title =
            if runs == 1 && plan.sweep.runs > 1 { "No randomness: 1 run".to_owned() } else { counted(runs, "run") };
        Line::heading(&title, ["Mean ± 95%", "Lowest", "5%", "Median", "95%", "Highest"]).show(ui, &COLUMNS);
        for (index, (name, (reading, _))) in batch.metrics.iter().zip(metrics).enumerate() {
            let mut figures = vec![reading_words(reading)];
            for figure in reading.iter().flat_map(Summary::spread) {
                figures.push(format!("{}{}", figure.bound.sign(), rounded(figure.value)));
            }
            let line = Line { is_link: true, is_selected: index == chosen, ..Line::new(name.as_str(), figures) };
            if line.show(ui, &COLUMNS).clicked() && index != chosen {
                pickers::choose_metric(plan, name);
            }
        }
        let caution = |ui: &mut Ui, words: String, mut seeds: Vec<u64>| {
            let text = format!("{} of {} {words}", seeds.len(), counted(runs, "run"));
            let row = widgets::Row {
                icon: Some(view.palette.severity(Severity::Warning)),
                detail: "Watch one",
                ..widgets::Row::flat(&text)
            };
            if !seeds.is_empty() && row.show(ui).is_chosen() {
                watch(view, seeds.swap_remove(0), Vec::new());
            }
        };
        let seeds = |is_it: &dyn Fn(&gasworks_analysis::balance::Trial) -> bool| {
            batch.trials.iter().filter(|trial| is_it(trial)).map(|trial| trial.seed).collect()
        };
        caution(
            ui,
            "did not finish, and count as they ended.".into(),
            seeds(&|trial| !trial.is_finished && trial.ending != Ending::Limit),
        );
        caution(
            ui,
            "reached the limit of work, so no metric has a value.".into(),
            seeds(&|trial| trial.ending == Ending::Limit),
        );
        for (index, name) in batch.metrics.iter().enumerate() {
            let lacking = seeds(&|trial| trial.metrics[index].is_none() && trial.ending != Ending::Limit);
            caution(ui, format!("gave no finite number for {name}."), lacking);
        }
        for (index, expected) in scenario.expect.iter().enumerate() {
            let fails = seeds(&|trial| trial.expectations.get(index).is_some_and(|verdict| !verdict.passed));
            caution(ui, format!("fail: {}", describe_expectation(expected)), fails);
        }
    });
    if let Some((Ok(summary), Some(bins))) = metrics.get(chosen) {
        histogram(&mut right, view, batch, chosen, summary, bins);
    }
}

fn histogram(ui: &mut Ui, view: &View, batch: &Batch, metric: usize, summary: &Summary, bins: &Histogram) {
    let (palette, open) = (view.palette, |value: f64| {
        if let Some(seed) = batch.nearest(metric, value) {
            watch(view, seed, Vec::new());
        }
    });
    ui.horizontal(|ui| {
        widgets::subdued(ui, "Watch");
        let runs = [("Lowest run", summary.min), ("Median run", summary.p50), ("Highest run", summary.max)];
        let only = [("The run", summary.mean)];
        for (name, value) in if summary.count == 1 { &only[..] } else { &runs[..] } {
            widgets::quiet_button(ui, icon::PLAY, name).clicked().then(|| open(*value));
        }
    });
    let width = if bins.width == 0.0 { bins.start.abs().max(1.0) / 10.0 } else { bins.width };
    // Where every value is on an edge, as counts are, a bar stands over its value.
    let is_exact =
        bins.width == 0.0 || batch.values(metric).iter().all(|value| tidy((value - bins.start) / width).fract() == 0.0);
    // Runs that did not finish are all in the last bar, and really belong further right.
    let is_open_ended = |bin: usize| summary.bound == Bound::AtLeast && bin + 1 == bins.counts.len();
    let middle = |bin: usize| bins.start + width * (bin as f64 + if is_exact { 0.0 } else { 0.5 });
    let (tallest, aside) =
        (bins.counts.iter().copied().max().unwrap_or(1) as f64, if bins.width == 0.0 { 5.0 } else { 1.0 } * width);
    let plot = chart::plot(ui, "histogram")
        .height(ui.available_height().min(ui.available_width() * 0.75))
        .show_grid([false, true])
        .x_axis_formatter(|mark, _| on_scale(mark.value));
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
                    .stroke(egui::Stroke::NONE)
                    .fill(color.gamma_multiply(if pointed == Some(bin) { 1.0 } else { 0.65 }))
            };
            plot.bar_chart(BarChart::new("", bins.counts.iter().enumerate().map(bar).collect()).allow_hover(false));
            plot.vline(
                VLine::new("", summary.mean).color(palette.text).style(LineStyle::dashed_dense()).allow_hover(false),
            );
            pointed
        });
    let response = widgets::named(shown.response, &format!("Histogram of {}", batch.metrics[metric]));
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
