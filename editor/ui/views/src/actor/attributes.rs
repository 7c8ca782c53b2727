//! The table of an actor's attributes by level, each with its little plot.

use egui::{Rect, Shape, Ui, pos2};
use gasworks_analysis::actor::{AttributeRow, AttributeTable, Figure, SEEDS};
use gasworks_core::authoring::{Diagnostic, Severity};
use intents::View;

use super::{errors, footnote, heading};
use crate::balance::sheet::Line;

const NAME: f32 = 120.0;
const PLOT: f32 = 76.0;
const CELL: f32 = 56.0;

pub(super) fn show(ui: &mut Ui, view: &View, table: &Result<AttributeTable, Vec<Diagnostic>>) {
    let table = match table {
        Ok(table) => table,
        Err(found) => return errors(ui, view, found),
    };
    heading(ui, view, "Attributes", "by level, with its starting effects on", || table.text());
    for fault in table.faults.iter().take(3) {
        widgets::note(ui, view.palette.severity(Severity::Warning), &widgets::prose(fault));
    }
    if table.rows.is_empty() {
        return footnote(ui, "It has no attributes. Give it an attribute set.");
    }
    let (constant, growing): (Vec<_>, Vec<_>) = table.rows.iter().partition(|row| row.is_constant());
    if !growing.is_empty() {
        by_level(ui, view, table, &growing);
    }
    if !constant.is_empty() {
        ui.add_space(widgets::theme::GAP);
        let title = match table.levels[..] {
            [only] => format!("At level {only}"),
            _ => "The same at every level".to_owned(),
        };
        Line::heading(&title, [""; 0]).show(ui, &[]);
        ui.scope(|ui| in_columns(ui, &constant));
    }
    if table.is_random() {
        footnote(ui, &format!("≈ marks a random number: the mean of {SEEDS} seeds."));
    }
}

fn cell(value: Option<Figure>) -> String {
    value.map_or("—".to_owned(), |value| value.to_string())
}

fn by_level(ui: &mut Ui, view: &View, table: &AttributeTable, rows: &[&AttributeRow]) {
    let longest = rows.iter().flat_map(|row| &row.values).map(|value| cell(*value).chars().count()).max().unwrap_or(0);
    let (least, room) = (CELL.max(longest as f32 * 8.0 + 12.0), ui.available_width() - NAME - PLOT);
    let places = table.telling_places((room / least) as usize);
    let width = (room / places.len() as f32).clamp(least, 1.4 * least);
    let widths: Vec<f32> = [PLOT].into_iter().chain(places.iter().map(|_| width)).collect();
    let cells = |text: &dyn Fn(usize) -> String| -> Vec<String> {
        [String::new()].into_iter().chain(places.iter().map(|&place| text(place))).collect()
    };
    Line::heading("Level", cells(&|place| table.levels[place].to_string())).show(ui, &widths);
    for row in rows {
        let line = Line::new(row.attribute.as_str(), cells(&|place| cell(row.values[place]))).show(ui, &widths);
        let left = line.rect.right() - widths.iter().sum::<f32>();
        let room = Rect::from_x_y_ranges(left..=left + PLOT - 8.0, line.rect.y_range().shrink(4.0));
        plot(ui, room, row, view.palette.attribute(&row.attribute));
    }
}

/// From 0, so that a small growth looks small.
fn plot(ui: &Ui, room: Rect, row: &AttributeRow, color: egui::Color32) {
    let means = || row.values.iter().enumerate().filter_map(|(place, value)| Some((place, (*value)?.mean)));
    let (low, high) = means().fold((0.0_f64, 0.0_f64), |(low, high), (_, mean)| (low.min(mean), high.max(mean)));
    let y = |value: f64| room.bottom() - room.height() * ((value - low) / (high - low).max(1e-9)) as f32;
    let x = |place: usize| room.left() + room.width() * place as f32 / (row.values.len() - 1).max(1) as f32;
    ui.painter().hline(room.x_range(), y(0.0), (1.0, widgets::theme::palette(ui).line));
    ui.painter().add(Shape::line(means().map(|(place, mean)| pos2(x(place), y(mean))).collect(), (1.5, color)));
}

fn in_columns(ui: &mut Ui, rows: &[&AttributeRow]) {
    let count = ((ui.available_width() / 180.0) as usize).max(1);
    ui.spacing_mut().item_spacing.x = 24.0;
    ui.columns(count, |columns| {
        for (column, rows) in columns.iter_mut().zip(rows.chunks(rows.len().div_ceil(count))) {
            for row in rows {
                let value = cell(row.values[0]);
                let width = widgets::text_width(column, &value) + 14.0;
                Line::new(row.attribute.as_str(), [value]).show(column, &[width]);
            }
        }
    });
}
