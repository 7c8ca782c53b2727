//! A metric against two things that are varied.

use egui::text::TextFormat;
use egui::{Align, Align2, Id, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::Aim;
use gasworks_analysis::report::number;
use intents::View;
use widgets::theme::{self, RADIUS, ROW};

use super::chart::no_value_icon;
use super::sweep::Results;

const NARROWEST: f32 = 34.0;
const TALLEST: f32 = 64.0;

/// As many as a cell has room for.
fn three_digits(value: f64) -> String {
    match value.abs() {
        size if size >= 1e6 => format!("{value:.0e}"),
        size if size >= 1e4 => format!("{:.0}k", value / 1e3),
        size if size >= 100.0 => format!("{value:.0}"),
        size if size >= 10.0 => format!("{value:.1}"),
        _ => number((value * 100.0).round() / 100.0),
    }
}

/// With its title and its headings.
pub fn tallest(rows: usize) -> f32 {
    rows as f32 * TALLEST + 3.0 * ROW
}

pub fn show(ui: &mut Ui, view: &View, results: &Results, picture: widgets::Picture) {
    let (palette, [across, down]) = (view.palette, [0, 1].map(|axis| &results.grid.axes[axis]));
    let means = (0..results.cells.len()).filter_map(|cell| results.summary(cell)).map(|summary| summary.mean);
    let (low, high) =
        means.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), mean| (low.min(mean), high.max(mean)));
    let margin =
        down.iter().take(100).map(|setting| widgets::text_width(ui, &setting.value())).fold(20.0, f32::max).min(130.0)
            + 16.0;
    let room = ui.available_size() - vec2(margin, ROW) - vec2(1.0, 1.0);
    let size = vec2(
        (room.x / across.len() as f32).clamp(NARROWEST, 160.0),
        (room.y / down.len() as f32).clamp(ROW - 6.0, TALLEST),
    )
    .floor();
    egui::ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show_viewport(ui, |ui, sight| {
        let corner =
            ui.allocate_space(vec2(margin + size.x * across.len() as f32, ROW + size.y * down.len() as f32)).1.min;
        let place = |column: usize, row: usize| {
            Rect::from_min_size(corner + vec2(margin + size.x * column as f32, ROW + size.y * row as f32), size)
        };
        let in_sight = |from: f32, until: f32, step: f32, count: usize| {
            (from / step).max(0.0) as usize..((until / step) as usize + 1).min(count)
        };
        let columns = in_sight(sight.left() - margin, sight.right(), size.x, across.len());
        let label = TextFormat::simple(theme::small(), palette.label);
        for column in columns.clone() {
            let room = Rect::from_x_y_ranges(place(column, 0).x_range().expand(1.0), corner.y..=corner.y + ROW);
            widgets::paint_text(ui, room, &across[column].value(), label.clone(), Align::Center);
        }
        for row in in_sight(sight.top() - ROW, sight.bottom(), size.y, down.len()) {
            let room = Rect::from_x_y_ranges(corner.x..=corner.x + margin - 8.0, place(0, row).y_range());
            widgets::paint_text(ui, room, &down[row].value(), label.clone(), Align::Max);
            for column in columns.clone() {
                let (index, rect) = (column * down.len() + row, place(column, row).shrink(1.0));
                let Some((cell, is_whole)) = &results.cells[index] else {
                    ui.painter().rect_filled(rect, RADIUS, palette.raised);
                    continue;
                };
                let mean = results.summary(index).map(|summary| summary.mean);
                let share = |from: f64, until: f64| {
                    // With no mean and yet a verdict, no run finished, which is as far off as can be.
                    mean.map_or(1.0, |mean| if until == from { 0.5 } else { ((mean - from) / (until - from)) as f32 })
                };
                let is_on_target = results.aim(index) == Some(Aim::Within);
                let (hue, strength) = match (results.aim(index), results.target) {
                    (Some(Aim::Within), _) => (palette.good, 0.5),
                    (Some(Aim::Below), Some((least, _))) => (palette.hues[5], share(least, low)),
                    (Some(Aim::Above), Some((_, most))) => (palette.hues[1], share(most, high)),
                    (_, None) if mean.is_some() && !cell.has_failed() => (palette.accent, share(low, high)),
                    _ => (palette.label, 0.0),
                };
                ui.painter().rect_filled(rect, RADIUS, palette.panel.lerp_to_gamma(hue, 0.08 + 0.42 * strength));
                let response = ui.interact(rect, Id::new(("cell", index)), Sense::click());
                if results.watched == Some(index) {
                    ui.painter().rect_stroke(rect, RADIUS, (2.5, palette.text), StrokeKind::Inside);
                } else if is_on_target || response.hovered() || response.has_focus() {
                    let ink = if response.hovered() || response.has_focus() { palette.text } else { palette.good };
                    ui.painter().rect_stroke(rect, RADIUS, (1.5, ink), StrokeKind::Inside);
                }
                let (text, ink) = match cell.readings[results.metric] {
                    Ok(summary) => (
                        format!("{}{}", summary.bound.sign(), three_digits(summary.mean)),
                        if *is_whole { palette.text } else { palette.label },
                    ),
                    Err(none) => (no_value_icon(none).to_owned(), palette.warning),
                };
                let text = if cell.tally.faulted > 0 { format!("{} {text}", icon::WARNING) } else { text };
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    text,
                    if size.x < 56.0 { theme::small() } else { theme::body() },
                    ink,
                );
                response.widget_info(|| {
                    let name = results.words(index).replace('\n', ". ");
                    WidgetInfo::selected(WidgetType::Button, true, results.watched == Some(index), name)
                });
                picture.menu(&response);
                results.offer(view, &response, index);
            }
        }
    });
}
