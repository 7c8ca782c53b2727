//! A metric against one thing that is varied: its mean as a line, in the band of 9 runs in 10.

use egui::{Align2, Sense, Ui, vec2};
use egui_plot::{FilledArea, GridInput, GridMark, Line, LineStyle, MarkerShape, Plot, PlotBounds, Points, Span, VLine};
use gasworks_analysis::balance::{Bound, NoValue, Reading, Summary, multiples, round_step};
use gasworks_analysis::report::{capitalised, on_scale, padded};
use widgets::theme::{self, palette};

/// It fills the room, and stays as it is set.
pub fn plot<'a>(ui: &Ui, name: &str) -> Plot<'a> {
    let plot = Plot::new(name)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let plot = plot.show_x(false).show_y(false).show_crosshair(false).show_background(false).sense(Sense::click());
    let plot = plot.x_grid_spacer(|input| round_marks(input, 8.0)).y_grid_spacer(|input| round_marks(input, 4.0));
    plot.grid_color(palette(ui).line).grid_spacing(8.0..=24.0).y_axis_min_width(30.0).min_size(vec2(1.0, 1.0))
}

/// At multiples of 1, 2 or 5 times a power of ten, where `egui_plot`'s own would leave a chart with two.
fn round_marks(input: GridInput, sparseness: f64) -> Vec<GridMark> {
    let step_size = round_step(input.base_step_size * sparseness);
    multiples(step_size, input.bounds).take(200).map(|value| GridMark { value, step_size }).collect()
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Line,
    /// Each point holds until the next, and the band is the 95% interval of its mean.
    Steps,
    /// The same, on a scale that takes in 0.
    Rates,
}

#[derive(Default)]
pub struct Chart<'a> {
    pub metric: &'a str,
    pub shape: Shape,
    pub points: Vec<(f64, Reading)>,
    /// Where a fault failed a run. Those points are marked, and the line passes them by.
    pub failed: Vec<f64>,
    /// For points at 0, 1, 2… that are no numbers. They are then not joined.
    pub names: Option<Vec<String>>,
    pub span: (f64, f64),
    pub target: Option<(f64, f64)>,
    /// A value to mark, and what it is.
    pub mark: Option<(f64, &'a str)>,
    /// The point whose fight is on the timeline.
    pub watched: Option<f64>,
}

impl<'a> Chart<'a> {
    pub fn of(metric: &'a str) -> Self {
        Self { metric, ..Self::default() }
    }

    fn band(&self, Summary { mean, ci95, p5, p95, .. }: Summary) -> [f64; 2] {
        if self.shape == Shape::Line { [p5, p95] } else { [mean - ci95, mean + ci95] }
    }

    /// Of the line through some of its points.
    fn corners(&self, known: Vec<(f64, Summary)>, margin: f64) -> Vec<(f64, Summary)> {
        let next = |at: f64| self.points.iter().map(|point| point.0).find(|next| *next > at).unwrap_or(self.span.1);
        match known[..] {
            _ if self.shape != Shape::Line => known.iter().flat_map(|&(at, it)| [(at, it), (next(at), it)]).collect(),
            [(at, summary)] => vec![(at - margin / 3.0, summary), (at + margin / 3.0, summary)],
            _ => known,
        }
    }

    /// Returns the plot's response, and the point that the pointer is nearest to.
    pub fn show(&self, ui: &mut Ui) -> (egui::Response, Option<usize>) {
        let palette = palette(ui);
        let is_sound = |(at, reading): &(f64, Reading)| reading.is_ok() && !self.failed.contains(at);
        let known = self
            .points
            .iter()
            .filter_map(|(_, reading)| reading.ok())
            .flat_map(|summary| self.band(summary).into_iter().chain([summary.mean]))
            .chain((self.shape == Shape::Rates).then_some(0.0));
        let values = known.chain(self.target.into_iter().flat_map(<[f64; 2]>::from)).map(|value| (value, value));
        let (bottom, top) =
            padded(values.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).unwrap_or((0.0, 1.0)));
        let margin =
            if self.names.is_some() || self.span.0 == self.span.1 { 0.5 } else { (self.span.1 - self.span.0) * 0.025 };
        let name_at = |mark: GridMark, _: &_| match &self.names {
            Some(names) => names
                .get(mark.value as usize)
                .filter(|_| mark.value.fract() == 0.0 && mark.value >= 0.0)
                .cloned()
                .unwrap_or_default(),
            None => on_scale(mark.value),
        };
        let shown = plot(ui, "chart").x_axis_formatter(name_at).y_axis_formatter(|mark, _| on_scale(mark.value)).show(
            ui,
            |plot| {
                plot.set_plot_bounds(PlotBounds::from_min_max(
                    [self.span.0 - margin, bottom],
                    [self.span.1 + margin, top],
                ));
                if let Some((low, high)) = self.target {
                    let span =
                        Span::new("", low..=high).axis(egui_plot::Axis::Y).fill(palette.good.gamma_multiply(0.12));
                    plot.span(span.border((1.0, palette.good)).border_style(LineStyle::dashed_loose()));
                }
                if let Some((at, _)) = self.mark {
                    plot.vline(
                        VLine::new("", at).color(palette.label).style(LineStyle::dashed_dense()).allow_hover(false),
                    )
                }
                for stretch in
                    self.points.chunk_by(|one, other| self.names.is_none() && is_sound(one) && is_sound(other))
                {
                    let known: Vec<(f64, Summary)> = stretch
                        .iter()
                        .filter(|point| is_sound(point))
                        .filter_map(|(at, reading)| Some((*at, reading.ok()?)))
                        .collect();
                    let means: Vec<[f64; 2]> = known.iter().map(|(at, summary)| [*at, summary.mean]).collect();
                    let is_least = |(_, summary): &&(f64, Summary)| summary.bound == Bound::AtLeast;
                    let least: Vec<[f64; 2]> =
                        known.iter().filter(is_least).map(|(at, summary)| [*at, summary.mean]).collect();
                    let known = self.corners(known, margin);
                    let part = |part: fn(&(f64, Summary)) -> f64| known.iter().map(part).collect::<Vec<_>>();
                    let edge = |side: usize| known.iter().map(|point| self.band(point.1)[side]).collect::<Vec<_>>();
                    let band = FilledArea::new("", &part(|point| point.0), &edge(0), &edge(1));
                    plot.add(band.fill_color(palette.accent.gamma_multiply(0.2)).allow_hover(false));
                    plot.line(
                        Line::new(
                            "",
                            part(|point| point.0)
                                .into_iter()
                                .zip(part(|point| point.1.mean))
                                .map(Into::into)
                                .collect::<Vec<[f64; 2]>>(),
                        )
                        .color(palette.accent)
                        .width(2.0)
                        .allow_hover(false),
                    );
                    plot.points(
                        Points::new("", means)
                            .radius(if self.points.len() > 80 { 0.0 } else { 3.0 })
                            .color(palette.accent)
                            .allow_hover(false),
                    );
                    let least = Points::new("", least).shape(MarkerShape::Up).radius(6.0);
                    plot.points(least.color(palette.warning).allow_hover(false));
                }
            },
        );
        let (frame, x) = (*shown.transform.frame(), |at: f64| shown.transform.position_from_point_x(at));
        for (at, reading) in &self.points {
            let Err(none) = reading else { continue };
            ui.painter().text(
                egui::pos2(x(*at), frame.top()),
                Align2::CENTER_TOP,
                no_value_icon(*none),
                theme::small(),
                palette.warning,
            );
        }
        for (at, reading) in self.points.iter().filter(|(at, _)| self.failed.contains(at)) {
            let y = reading.map_or(frame.top() + 22.0, |summary| shown.transform.position_from_point_y(summary.mean));
            let warning = egui_phosphor::regular::WARNING;
            ui.painter().text(egui::pos2(x(*at), y), Align2::CENTER_CENTER, warning, theme::body(), palette.error);
        }
        if let Some((at, words)) = self.mark.filter(|(at, _)| frame.x_range().contains(x(*at))) {
            let (align, aside) =
                if x(at) > frame.right() - 100.0 { (Align2::RIGHT_BOTTOM, -4.0) } else { (Align2::LEFT_BOTTOM, 4.0) };
            ui.painter().text(
                egui::pos2(x(at) + aside, frame.bottom() - 2.0),
                align,
                words,
                theme::small(),
                palette.label,
            );
        }
        if let Some((at, reading)) = self.points.iter().find(|(at, _)| Some(*at) == self.watched) {
            let y = reading.map_or(frame.top() + 7.0, |summary| shown.transform.position_from_point_y(summary.mean));
            ui.painter().circle_stroke(egui::pos2(x(*at), y), 7.5, (2.0, palette.text));
        }
        let nearest = shown.response.hover_pos().and_then(|pointer| {
            let distance = |index: &usize| (x(self.points[*index].0) - pointer.x).abs();
            (0..self.points.len()).min_by(|one, other| distance(one).total_cmp(&distance(other)))
        });
        if let Some((at, Ok(summary))) = nearest.map(|index| self.points[index]) {
            ui.painter().circle_filled(
                egui::pos2(x(at), shown.transform.position_from_point_y(summary.mean)),
                5.0,
                palette.accent,
            );
        }
        (widgets::named(shown.response, &format!("Chart of {}", self.metric)), nearest)
    }
}

/// "time_to_kill 31.4 ± 0.6", and its spread if it has one.
pub fn reading(metric: &str, reading: &Reading) -> String {
    match reading {
        Err(none @ NoValue::Unfinished(_)) => capitalised(&none.to_string()),
        Err(none) => format!("{metric} has no value: {}", none.cause()),
        Ok(summary) if summary.min == summary.max => format!("{metric} {summary}"),
        Ok(summary) => {
            let [_, low, _, high, _] = summary.spread();
            let range = if low == high { low.to_string() } else { format!("{low} to {high}") };
            format!("{metric} {summary}\nIn 9 runs of 10: {range}")
        }
    }
}

/// What the marks on these readings mean. `at_least` is the mark of a mean that is only a bound.
pub fn legend(readings: impl Iterator<Item = Reading>, has_faults: bool, at_least: &str) -> Vec<String> {
    let mut marks = indexmap::IndexSet::new();
    for reading in readings {
        marks.extend(match reading {
            Ok(summary) if summary.bound == Bound::Exact => None,
            Ok(_) => Some(format!("{at_least} at least, since some runs did not finish")),
            Err(none) => Some(format!("{} {none}", no_value_icon(none))),
        });
    }
    marks.extend(has_faults.then(|| format!("{} fault", egui_phosphor::regular::WARNING)));
    marks.into_iter().collect()
}

pub fn no_value_icon(none: NoValue) -> &'static str {
    match none {
        NoValue::Unfinished(_) => egui_phosphor::regular::HOURGLASS,
        NoValue::NotFinite(_) | NoValue::CutShort(_) => egui_phosphor::regular::QUESTION,
    }
}
