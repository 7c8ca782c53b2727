//! One effect's lane: a bar for as long as it lasts, with its stacks, ticks, inhibition and refusals.

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;

use super::preview::Axis;
use crate::report::{Bar, Lane, Mark, MarkKind, counted, number};
use crate::ui::theme::{self, Palette, ROW};
use crate::ui::{Intent, View, widgets};

/// How near the pointer has to be to a mark to ask about it.
const REACH: f32 = 6.0;

pub fn show(ui: &mut Ui, view: &View, axis: &Axis, lane: &Lane) {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let stacks = lane.bars.iter().map(|bar| bar.stacks).max().unwrap_or(0);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Image,
            true,
            format!("Lane of {} on {}, up to {}", lane.asset.name, lane.actor, counted(stacks as usize, "stack")),
        )
    });
    if !ui.is_rect_visible(row) {
        return;
    }
    let (palette, middle) = (view.palette, row.center().y);
    let color = palette.kind(lane.asset.kind).1;
    axis.paint_grid(ui, row.y_range());
    let end = widgets::paint_line(
        ui,
        pos2(axis.gutter_left, middle),
        axis.screen.min - axis.gutter_left - 8.0,
        lane.asset.name.as_str(),
        theme::body(),
        palette.text,
    ) + 6.0;
    widgets::paint_line(
        ui,
        pos2(end, middle + 0.5),
        axis.screen.min - end - 8.0,
        &format!("on {}", lane.actor),
        theme::small(),
        palette.label,
    );

    let bar_rect = |bar: &Bar| {
        Rect::from_x_y_ranges(
            axis.x(bar.from)..=axis.x(bar.until.unwrap_or(axis.end)).max(axis.x(bar.from) + 2.0),
            row.top() + 3.0..=row.bottom() - 3.0,
        )
    };
    lane.bars.iter().for_each(|bar| paint_bar(ui, palette, color, bar, bar_rect(bar), stacks));
    let mut last = None;
    for mark in &lane.marks {
        // Thousands of ticks would all fall on the same few pixels.
        let place = (axis.x(mark.time).round(), std::mem::discriminant(&mark.kind));
        if last.replace(place) != Some(place) {
            paint_mark(ui, palette, color, mark, pos2(place.0, middle));
        }
    }

    if response.double_clicked() {
        view.ask(Intent::Open(lane.asset.clone()));
    }
    let Some(pointer) = response.hover_pos() else { return };
    let marks = lane.marks.iter().filter(|mark| (axis.x(mark.time) - pointer.x).abs() <= REACH).take(3).map(mark_text);
    let lines: Vec<String> =
        marks.chain(lane.bars.iter().find(|bar| bar_rect(bar).x_range().contains(pointer.x)).map(bar_text)).collect();
    if !lines.is_empty() {
        egui::Tooltip::for_widget(&response)
            .at_pointer()
            .gap(12.0)
            .show(|ui| ui.add(egui::Label::new(lines.join("\n")).extend()));
    }
}

fn paint_bar(ui: &Ui, palette: &Palette, color: egui::Color32, bar: &Bar, rect: Rect, most_stacks: u32) {
    let rect = rect.with_max_x((rect.right() - 1.0).max(rect.left() + 1.0));
    let painter = ui.painter_at(rect);
    if bar.is_inhibited {
        painter.rect_filled(rect, 3.0, palette.raised);
        for step in 0..((rect.width() + rect.height()) / 7.0) as usize {
            let x = rect.left() + step as f32 * 7.0;
            painter.line_segment(
                [pos2(x - rect.height(), rect.bottom()), pos2(x, rect.top())],
                (1.0, palette.label.gamma_multiply(0.5)),
            );
        }
    } else {
        painter.rect_filled(
            rect,
            3.0,
            palette.panel.lerp_to_gamma(color, 0.18 + 0.2 * bar.stacks as f32 / most_stacks as f32),
        );
    }
    let label = match (bar.is_inhibited, most_stacks > 1) {
        (true, _) => "inhibited".to_owned(),
        (false, true) => format!("×{}", bar.stacks),
        (false, false) => return,
    };
    let galley = painter.layout_no_wrap(label, theme::small(), palette.text);
    let place = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(8.0, 0.0), galley.size());
    if place.right() < rect.right() {
        if bar.is_inhibited {
            painter.rect_filled(place.expand2(vec2(3.0, 0.0)), 2.0, palette.raised);
        }
        painter.galley(place.min, galley, palette.text);
    }
}

fn paint_mark(ui: &Ui, palette: &Palette, color: egui::Color32, mark: &Mark, centre: egui::Pos2) {
    let painter = ui.painter();
    let badge = |glyph: &str, color| {
        painter.circle_filled(centre, 8.0, palette.panel);
        painter.text(centre, Align2::CENTER_CENTER, glyph, egui::FontId::proportional(14.0), color);
    };
    match mark.kind {
        MarkKind::Tick => _ = painter.circle_filled(centre, 3.0, color),
        MarkKind::Hit => {
            let corners =
                [vec2(0.0, -6.0), vec2(6.0, 0.0), vec2(0.0, 6.0), vec2(-6.0, 0.0)].map(|corner| centre + corner);
            painter.add(egui::Shape::convex_polygon(corners.into(), color, egui::Stroke::NONE));
        }
        MarkKind::Overflow => badge(icon::ARROW_LINE_UP, palette.warning),
        MarkKind::Removal => badge(icon::SCISSORS, palette.label),
        MarkKind::Refusal(_) => badge(icon::PROHIBIT, palette.error),
    }
}

fn mark_text(mark: &Mark) -> String {
    let time = number(mark.time);
    match &mark.kind {
        MarkKind::Hit => format!("Applied at {time} s"),
        MarkKind::Tick => format!("Ticks at {time} s"),
        MarkKind::Overflow => format!("Overflows at {time} s"),
        MarkKind::Removal => format!("Removed at {time} s"),
        MarkKind::Refusal(reasons) => format!("Refused at {time} s: {reasons}"),
    }
}

fn bar_text(bar: &Bar) -> String {
    let until = bar.until.map_or("on".to_owned(), |until| format!("to {} s", number(until)));
    let state = if bar.is_inhibited { ", inhibited" } else { "" };
    format!("From {} s {until}: {} from {}{state}", number(bar.from), counted(bar.stacks as usize, "stack"), bar.source)
}
