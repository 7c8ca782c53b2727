//! One attribute's step curve. Each has a scale of its own, so that none flattens another.

use egui::{Align2, Rect, Sense, Ui, UiBuilder, pos2, vec2};
use egui_plot::{Line, LineStyle, Plot, PlotBounds};

use super::preview::Axis;
use crate::report::{AttributeCurve, Point, number, padded};
use crate::ui::theme::{self, palette};
use crate::ui::widgets;

/// Of the gutter, for the scale's numbers.
const SCALE_WIDTH: f32 = 52.0;

pub fn show(ui: &mut Ui, axis: &Axis, curve: &AttributeCurve, ghost: Option<&AttributeCurve>, height: f32) {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let span = format!("{} → {}", number(curve.points[0].current), number(curve.last().current));
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Image,
            true,
            format!("Curve of {}.{}: {span}", curve.actor, curve.attribute),
        )
    });
    if !ui.is_rect_visible(row) {
        return;
    }
    let (palette, frame) = (palette(ui), Rect::from_x_y_ranges(axis.screen, row.y_range()));
    let color = palette.attribute(&curve.attribute);
    let ghost = ghost.filter(|ghost| ghost.points != curve.points);
    let (low, high) = ghost
        .map(AttributeCurve::range)
        .into_iter()
        .fold(curve.range(), |own, ghost| (own.0.min(ghost.0), own.1.max(ghost.1)));
    let (bottom, top) = padded((low, high));
    axis.paint_grid(ui, row.y_range());
    ui.painter().hline(row.x_range(), row.bottom() - 0.5, (1.0, palette.line));

    let steps = |curve: &AttributeCurve, value: fn(&Point) -> f64| {
        curve.steps(axis.start, axis.end, |point| value(point).clamp(bottom, top))
    };
    let plot = Plot::new(ui.id().with((&curve.actor, &curve.attribute)))
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false);
    let plot = plot
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .show_crosshair(false)
        .sense(Sense::hover());
    let shown = plot.min_size(vec2(1.0, 1.0)).show(&mut ui.new_child(UiBuilder::new().max_rect(frame)), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([axis.start, bottom], [axis.end, top]));
        if let Some(ghost) = ghost {
            plot.line(
                Line::new("before", steps(ghost, |point| point.current))
                    .color(palette.label)
                    .width(1.5)
                    .style(LineStyle::Dashed { length: 5.0 }),
            );
        }
        if curve.base_differs() {
            plot.line(
                Line::new("base", steps(curve, |point| point.base))
                    .color(color)
                    .width(1.0)
                    .style(LineStyle::Dotted { spacing: 4.0 }),
            );
        }
        plot.line(
            Line::new("current", steps(curve, |point| point.current))
                .color(color)
                .width(2.0)
                .fill(bottom as f32)
                .fill_alpha(0.07),
        );
    });

    let y = |value: f64| {
        shown.transform.position_from_point_y(value.clamp(bottom, top)).clamp(row.top() + 7.0, row.bottom() - 7.0)
    };
    for value in [high, low].into_iter().take(if low == high { 1 } else { 2 }) {
        ui.painter().text(
            pos2(frame.left() - 6.0, y(value)),
            Align2::RIGHT_CENTER,
            rounded(value),
            theme::small(),
            palette.label,
        );
    }
    let (left, width) = (axis.gutter_left, frame.left() - axis.gutter_left - SCALE_WIDTH);
    let end = widgets::paint_line(
        ui,
        pos2(left, row.center().y - 8.0),
        width,
        curve.attribute.as_str(),
        theme::strong(theme::TEXT),
        color,
    ) + 6.0;
    widgets::paint_line(
        ui,
        pos2(end, row.center().y - 7.5),
        left + width - end,
        curve.actor.as_str(),
        theme::small(),
        palette.label,
    );
    let summary = if curve.base_differs() { "base is dotted".to_owned() } else { span };
    let under = axis.hovered.map_or(summary, |time| value_text(curve.at(time)));
    widgets::paint_line(
        ui,
        pos2(left, row.center().y + 9.0),
        width,
        &under,
        theme::small(),
        if axis.hovered.is_some() { palette.text } else { palette.label },
    );

    if let Some(time) = axis.hovered {
        ui.painter().circle_filled(
            pos2(axis.x(time), shown.transform.position_from_point_y(curve.at(time).current.clamp(bottom, top))),
            3.5,
            color,
        );
        let before =
            ghost.map(|ghost| format!("\nBefore the last edit: {}", value_text(ghost.at(time)))).unwrap_or_default();
        let when = if time < 0.0 { "At first".to_owned() } else { format!("At {time:.2} s") };
        if ui.rect_contains_pointer(frame) {
            egui::Tooltip::for_widget(&response).at_pointer().gap(12.0).show(|ui| {
                ui.add(
                    egui::Label::new(format!("{when}, {} is {}{before}", curve.attribute, value_text(curve.at(time))))
                        .extend(),
                );
            });
        }
    }
}

fn value_text(point: Point) -> String {
    if point.base == point.current {
        number(point.current)
    } else {
        format!("{} (base {})", number(point.current), number(point.base))
    }
}

/// Short enough for the scale.
fn rounded(value: f64) -> String {
    match value.abs() {
        size if size >= 1e6 => format!("{value:.1e}"),
        size if size >= 100.0 => number((value * 10.0).round() / 10.0),
        _ => number((value * 1000.0).round() / 1000.0),
    }
}
