//! A column of bars from 0, each with the 95% interval of its end.

use egui::{Color32, Rect, Ui, pos2};
use gasworks_analysis::balance::{Figure, Summary};
use widgets::table::{Cell, Column, Place};
use widgets::theme::palette;

use super::results::bounded;

pub fn column() -> Column {
    Column::text("").width(90.0).filling()
}

/// "+1.5 ± 0.2". A copy has the mean alone.
pub fn change_cell(change: Option<Summary>) -> Cell {
    change.map_or_else(Cell::none, |it| bounded(Figure { value: it.mean, bound: it.bound }, it.signed()))
}

/// A column that only a copy has.
pub fn interval_cell(summary: Option<Summary>) -> Cell {
    summary.map_or_else(Cell::none, |summary| Cell::number(summary.ci95, ""))
}

/// Draws a table's `column`. Each of its `rows` may have a `bar`, and all are on one scale.
pub fn bars(
    column: usize,
    rows: usize,
    bar: impl Fn(usize) -> Option<Summary>,
    color: impl Fn(usize) -> Color32,
) -> impl FnMut(&mut Ui, Place, Rect) {
    let scale = Scale::of((0..rows).filter_map(&bar));
    move |ui, place, rect| {
        if let Some(row) = place.row.filter(|_| place.column == column)
            && let Some(bar) = bar(row)
        {
            scale.paint(ui, rect, bar, color(row));
        }
    }
}

/// The range of the column.
#[derive(Clone, Copy)]
struct Scale(f64, f64);

impl Scale {
    fn of(all: impl Iterator<Item = Summary>) -> Self {
        all.fold(Self(0.0, 0.0), |Self(low, high), it| Self(low.min(it.mean - it.ci95), high.max(it.mean + it.ci95)))
    }

    fn paint(self, ui: &Ui, cell: Rect, Summary { mean, ci95, .. }: Summary, color: Color32) {
        let (palette, room) = (palette(ui), cell.shrink2(egui::vec2(10.0, 6.0)));
        let width = room.width().min(420.0);
        let x = |value: f64| room.left() + width * ((value - self.0) / (self.1 - self.0).max(f64::MIN_POSITIVE)) as f32;
        ui.painter().vline(x(0.0), cell.y_range(), (1.0, palette.line));
        let bar = Rect::from_two_pos(pos2(x(0.0), room.top()), pos2(x(mean), room.bottom()));
        ui.painter().rect_filled(bar, 2.0, color.gamma_multiply(0.65));
        if x(mean + ci95) - x(mean) >= 1.0 {
            ui.painter().hline(x(mean - ci95)..=x(mean + ci95), room.center().y, (1.0, palette.text));
            for end in [mean - ci95, mean + ci95] {
                ui.painter().vline(x(end), room.y_range().shrink(3.0), (1.0, palette.text));
            }
        }
    }
}
