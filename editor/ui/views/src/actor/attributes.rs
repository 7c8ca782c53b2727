//! The table of an actor's attributes by level, each with its little plot.

use egui::{Rect, Shape, Ui, pos2};
use gasworks_analysis::actor::{AttributeRow, AttributeTable, SEEDS};
use gasworks_core::authoring::{Diagnostic, Severity};
use intents::View;
use widgets::Picture;
use widgets::table::{Cell, Column, Table};

use super::{errors, footnote, heading, room};

const PLOT: f32 = 68.0;
const NARROWEST_CELL: f32 = 56.0;

/// It scrolls by itself if it would reach below `bottom`.
pub(super) fn show(ui: &mut Ui, view: &View, table: &Result<AttributeTable, Vec<Diagnostic>>, bottom: f32) {
    let table = match table {
        Ok(table) => table,
        Err(found) => return errors(ui, view, found),
    };
    let (picture, top, growing) =
        (Picture("attributes"), ui.cursor().top(), table.rows.iter().filter(|row| !row.is_constant()).count());
    heading(ui, "Attributes", "by level, with its starting effects on", |ui| {
        if growing > 0 {
            picture.button(ui);
        }
    });
    for fault in table.faults.iter().take(3) {
        widgets::note(ui, view.palette.severity(Severity::Warning), &widgets::prose(fault));
    }
    if table.rows.is_empty() {
        return footnote(ui, "It has no attributes. Give it an attribute set.");
    }
    // The title over those that stay the same is one row more.
    let mut lines: Vec<usize> = (0..table.rows.len()).collect();
    if growing < lines.len() && table.levels.len() > 1 {
        lines.insert(growing, table.rows.len());
    }
    let cell = |row: usize, column: usize| match (table.rows.get(row), column.checked_sub(1)) {
        (None, None) => Cell::title("The same at every level").color(view.palette.label),
        (None, Some(_)) => Cell::default(),
        (Some(row), None) => Cell::text(row.attribute.as_str()),
        (Some(held), Some(place)) => {
            let cell = held.values[place].map_or_else(Cell::none, |value| Cell::number(value.mean, value.to_string()));
            if row >= growing && place > 0 { cell.color(view.palette.label) } else { cell }
        }
    };
    let shown = Table::new("attributes", columns(ui, table, growing), table.rows.len() + 1, cell)
        .lines(&lines)
        .at_most(room(ui, bottom, table.is_random()))
        .drawing(|ui, place, rect| {
            if let (Some(row), 0) = (place.row, place.column)
                && row < growing
            {
                let row = &table.rows[row];
                let room = rect.with_min_x(rect.right() - PLOT).shrink(4.0);
                plot(ui, room, row, view.palette.attribute(&row.attribute));
            }
        })
        .show(ui);
    if growing > 0 {
        picture.area(ui, shown.rect.with_min_y(top));
    }
    if table.is_random() {
        footnote(ui, &format!("≈ marks a random number: the mean of {SEEDS} seeds."));
    }
}

/// The levels that there is no room for are only in a copy.
fn columns(ui: &Ui, table: &AttributeTable, growing: usize) -> Vec<Column> {
    let names = table.rows.iter().map(|row| widgets::text_width(ui, row.attribute.as_str())).fold(60.0, f32::max);
    let names = (names + 16.0).min(200.0) + PLOT;
    let ends = table.rows.iter().flat_map(|row| [row.values.first(), row.values.last()]).flatten().flatten();
    let longest = ends.map(|value| value.to_string().chars().count()).max().unwrap_or(0);
    let (least, room) = (NARROWEST_CELL.max((longest + 1) as f32 * 8.0 + 16.0), ui.available_width() - names);
    let places = if growing == 0 { vec![0] } else { table.telling_places((room / least) as usize) };
    let width = (room / places.len() as f32).floor().clamp(least, 1.4 * least);
    let levels = table.levels.iter().enumerate().map(|(place, level)| {
        let column = Column::number(level.to_string());
        if places.contains(&place) { column.width(width) } else { column.hidden() }
    });
    [Column::text("Level").width(names.floor())].into_iter().chain(levels).collect()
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
