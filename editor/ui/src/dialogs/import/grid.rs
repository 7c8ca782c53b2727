//! A sheet's cells, each shown as what it was read as, and the choices that a cell offers.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Severity;
use gasworks_exchange::curve_sheet::column_name;
use gasworks_exchange::import::{CellRole, Choice, Holds, Outline, Sheet};
use gasworks_project::words;
use widgets::table::{Cell, Column, Place, State, Table};
use widgets::theme::{ROW, palette};

/// A title would otherwise make its column as wide as itself.
const LONGEST_LEFT_OUT: usize = 18;
const LONGEST_NUMBER: usize = 9;
const ROW_NUMBER_WIDTH: f32 = 56.0;

pub struct SheetGrid {
    /// The sheet's numbers for the rows and columns that have anything in them.
    rows: Vec<usize>,
    columns: Vec<usize>,
    state: State,
    /// The cell that the sheet was refused for when it was last shown.
    fault: Option<(usize, usize)>,
}

struct Offer {
    icon: &'static str,
    text: String,
    choice: Choice,
}

/// What can be changed about a row, a column, or the cell where the two meet.
fn offers(sheet: &Sheet, row: Option<usize>, column: Option<usize>) -> Vec<Offer> {
    let (outline, mut offers) = (sheet.outline(), Vec::new());
    if outline.holds == Some(Holds::Nothing) {
        return offers;
    }
    let mut offer = |icon, text: String, choice| offers.push(Offer { icon, text, choice });
    if let Some(row) = row.filter(|row| outline.header != Some(*row)) {
        offer(icon::ROWS, format!("Header in row {row}"), Choice::Header(row));
    }
    if let Some(column) = column.filter(|column| outline.names != Some(*column)) {
        let what = match outline.holds {
            Some(Holds::Curves) if outline.has_names_across => "Levels",
            Some(Holds::Actors) if outline.has_names_across => "Attributes",
            Some(Holds::Tags) => "Tags",
            _ => "Names",
        };
        offer(icon::COLUMNS, format!("{what} in {}", column_name(column)), Choice::Names(column));
    }
    if let Some(column) = column.filter(|column| outline.names != Some(*column)) {
        let (name, has_header) =
            (column_name(column), outline.header.is_some_and(|row| !sheet.cell(row, column).is_empty()));
        if outline.reads_column(column) || outline.fault.is_some_and(|(_, faulty)| faulty == column) {
            offer(icon::MINUS_CIRCLE, format!("Skip column {name}"), Choice::Column { column, is_read: false });
        } else if outline.holds == Some(Holds::Tags) || has_header && outline.holds != Some(Holds::BaseValues) {
            offer(icon::PLUS_CIRCLE, format!("Read column {name}"), Choice::Column { column, is_read: true });
        }
    }
    if let Some(row) = row.filter(|row| outline.header.is_none_or(|header| *row > header)) {
        let is_filled = |column: &usize| !sheet.cell(row, *column).is_empty();
        let has_values = outline.holds == Some(Holds::Tags) || outline.values.iter().any(is_filled);
        if outline.reads_row(row) {
            offer(icon::MINUS_CIRCLE, format!("Skip row {row}"), Choice::Row { row, is_read: false });
        } else if has_values && outline.names.iter().any(is_filled) {
            offer(icon::PLUS_CIRCLE, format!("Read row {row}"), Choice::Row { row, is_read: true });
        }
        if outline.rows.last().is_some_and(|last| *last > row) {
            offer(icon::ARROW_LINE_UP, format!("End above row {row}"), Choice::End(row));
        }
    }
    offers
}

/// A formula's result has 15 digits, which are left to the tooltip.
fn value_cell(text: String) -> Cell {
    match text.parse() {
        Ok(value) if text.len() > LONGEST_NUMBER => Cell::number(value, words::number(value)),
        _ => Cell::text(text),
    }
}

impl SheetGrid {
    pub fn new(sheet: &Sheet) -> Self {
        Self { rows: sheet.rows().collect(), columns: sheet.columns(), state: State::default(), fault: None }
    }

    pub fn show(&mut self, ui: &mut Ui, sheet: &Sheet, height: f32) -> Option<Choice> {
        let (outline, palette) = (sheet.outline(), palette(ui));
        self.go_to_fault(outline);
        let (rows, columns) = (&self.rows, &self.columns);
        let offered = |place: Place| {
            offers(sheet, place.row.map(|row| rows[row]), place.column.checked_sub(1).map(|column| columns[column]))
        };
        let cell = |row: usize, column: usize| {
            let row = rows[row];
            let Some(column) = column.checked_sub(1).map(|column| columns[column]) else {
                return Cell::text(row.to_string()).color(palette.label).named(format!("Row {row}"));
            };
            let (text, role) = (sheet.cell(row, column), outline.role(row, column));
            let (cell, word) = match role {
                _ if outline.fault == Some((row, column)) => {
                    (Cell::text(text).color(palette.error).icon(palette.severity(Severity::Error)), "refused")
                }
                CellRole::Header => {
                    (Cell { is_strong: true, bar: Some((1.0, palette.accent)), ..Cell::text(text) }, "header")
                }
                CellRole::Name => {
                    (Cell { is_strong: true, bar: Some((1.0, palette.good)), ..Cell::text(text) }, "name")
                }
                CellRole::Value => (value_cell(text), "value"),
                CellRole::LeftOut => {
                    let short = widgets::shortened(&text, LONGEST_LEFT_OUT).into_owned();
                    let help = if short == text { "Left out".to_owned() } else { format!("Left out: {text}") };
                    (Cell { implied: Some("left out"), copied: Some(text), ..Cell::text(short).help(help) }, "left out")
                }
            };
            cell.named(format!("{}{row}, {word}", column_name(column)))
        };
        let heading = |&column: &usize| {
            let has_numbers =
                outline.names != Some(column) && outline.reads_column(column) && outline.holds != Some(Holds::Tags);
            if has_numbers { Column::number(column_name(column)) } else { Column::text(column_name(column)) }
        };
        let headings = [Column::text("").width(ROW_NUMBER_WIDTH)].into_iter().chain(columns.iter().map(heading));

        let mut chosen = None;
        let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), height));
        ui.painter().rect_filled(rect, widgets::theme::RADIUS, palette.panel);
        let table = Table::new("sheet", headings, rows.len(), cell).fill().menu(|ui, place| {
            for Offer { text, choice, .. } in offered(place) {
                if ui.button(text).clicked() {
                    chosen = Some(choice);
                }
            }
        });
        table.show_with(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), &mut self.state);

        ui.horizontal(|ui| {
            ui.set_min_height(ROW);
            ui.spacing_mut().item_spacing.x = 0.0;
            let offers = self.state.cursor().map(offered).unwrap_or_default();
            if offers.is_empty() && outline.holds == Some(Holds::Nothing) {
                widgets::summary(ui, "To import this sheet, choose what to read it as.");
            } else if offers.is_empty() {
                widgets::summary(ui, "Select a cell to move the header or the names, or to leave something out.");
            }
            for Offer { icon, text, choice } in offers {
                if widgets::quiet_button(ui, icon, &text).clicked() {
                    chosen = Some(choice);
                }
            }
        });
        chosen
    }

    fn go_to_fault(&mut self, outline: &Outline) {
        if std::mem::replace(&mut self.fault, outline.fault) != outline.fault
            && let Some((row, column)) = outline.fault
            && let (Ok(row), Ok(column)) = (self.rows.binary_search(&row), self.columns.binary_search(&column))
        {
            self.state.select(Place { row: Some(row), column: column + 1 });
        }
    }
}
