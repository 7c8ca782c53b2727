//! A table of assets as the table widget's columns, cells and menu.

use egui::{Key, Ui};
use gasworks_core::authoring::*;
use gasworks_exchange::{asset_sheet, curve_sheet};
use gasworks_project::edit::table::{Column, NAME_TITLE, Table, Value};
use intents::{Command, Intent, View};
use widgets::table::{self, Action, Cell, Place};
use widgets::theme::ROW;

use super::{Editor, column_at};

/// The names, and then each column.
pub fn columns(ui: &Ui, table: &Table) -> Vec<table::Column> {
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        let longest = texts.max_by_key(|text| text.len()).unwrap_or_default();
        widgets::text_width(ui, &widgets::shortened(longest, 40)) + ROW
    };
    let names = widest(&mut table.rows.iter().map(|row| row.id.name.as_str())) + ROW;
    let mut columns = vec![table::Column::text(NAME_TITLE).width(names.clamp(110.0, 200.0))];
    for (index, column) in table.columns.iter().enumerate() {
        let cells = widest(&mut table.rows.iter().map(|row| row.cells[index].text.as_str()));
        let most = match column {
            Column::Op(_) | Column::While | Column::Until => 150.0,
            _ if column.is_numeric() => 150.0,
            _ => 190.0,
        };
        let title = column.title();
        let width = cells.min(most).max(widgets::text_width(ui, &title) + 30.0);
        columns.push(
            if column.is_numeric() { table::Column::number(title) } else { table::Column::text(title) }.width(width),
        );
    }
    columns
}

fn cell(view: &View, table: &Table, row: usize, column: usize) -> Cell {
    let row = &table.rows[row];
    let Some(column) = column.checked_sub(1) else {
        let is_unsaved = view.document.unsaved_assets().contains(&row.id);
        let icon = if is_unsaved { ("●", view.palette.accent) } else { view.palette.kind(row.id.kind) };
        return Cell::text(row.id.name.as_str()).icon(icon).named(format!("{NAME_TITLE} of {}", row.id.name));
    };
    let held = &row.cells[column];
    let is_inherited = held.is_inherited && !held.text.is_empty();
    Cell {
        editable: Some(held.text.clone()),
        copied: held.number().filter(|number| held.text.parse() == Ok(*number)).map(curve_sheet::unmistakable),
        implied: is_inherited.then_some("inherited"),
        help: is_inherited.then(|| "Inherited. Editing it overrides it.".into()),
        ..Cell::text(&held.text)
    }
}

/// Returns the value that was chosen for the selected rows.
fn menu(ui: &mut Ui, view: &View, table: &Table, place: Place) -> Option<Value> {
    let (row, column) = (&table.rows[place.row?], column_at(table, place.column));
    let mut offered = Vec::new();
    if let Some(Column::Op(_)) = column {
        for (op, _, help) in forms::options::<Op>() {
            let name = <&str>::from(op);
            offered.push((name, help, Value::Text(name.into())));
        }
    }
    if table.kind != Kind::Ability && !matches!(column, None | Some(Column::Folder | Column::Parent)) {
        offered.push(("Revert to inherited", "", Value::Inherited));
    }
    let mut chosen = None;
    for (name, help, value) in offered {
        if widgets::explained_item(ui, name, help, false).clicked() {
            chosen = Some(value);
        }
    }
    if widgets::explained_item(ui, "Open", "", false).clicked() {
        view.ask(Intent::Open(row.id.clone()));
    }
    chosen
}

impl Editor<'_> {
    pub fn grid(&mut self, ui: &mut Ui, columns: &[table::Column]) {
        let (view, table, mut chosen) = (self.view, self.table, None);
        let cells = |row, column| cell(view, table, row, column);
        let shown = table::Table::new(table.kind.bundle_field(), columns.to_vec(), table.rows.len(), cells)
            .lines(self.lines)
            .sortable()
            .fill()
            .deletable(table.kind.noun())
            .copied_as(|rows| asset_sheet::write(table, rows).ok())
            .menu(|ui, place| chosen = menu(ui, view, table, place).map(|value| (place.column - 1, value)))
            .show_with(ui, &mut self.memory.grid);
        if let Some((column, value)) = chosen {
            self.change_column(column, Ok(value));
        }
        for action in shown.actions {
            self.carry_out(action);
        }
        if !shown.is_listening {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                egui::Event::Paste(text) => self.paste(&text),
                egui::Event::Key { key: Key::F2, pressed: true, .. } if view.selected.is_some() => {
                    ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::F2));
                    view.run(Command::Rename);
                }
                _ => {}
            }
        }
    }

    fn carry_out(&mut self, action: Action) {
        let rows = &self.table.rows;
        match action {
            Action::Opened(Place { row: Some(row), .. }) => self.view.ask(Intent::Open(rows[row].id.clone())),
            Action::Entered { place: place @ Place { row: Some(row), column }, text, is_by_key } => {
                let column = column - 1;
                let value = asset_sheet::typed(&self.table.columns[column], &text);
                if text != rows[row].cells[column].text && !self.change(&[(row, column)], value) && is_by_key {
                    self.memory.grid.type_in(place, Some(text));
                }
            }
            Action::Abandoned(_) => self.memory.message = None,
            Action::Cleared(places) => {
                let cells: Vec<_> = places.iter().filter_map(|place| Some((place.row?, place.column - 1))).collect();
                self.change(&cells, Ok(Value::Text(String::new())));
            }
            Action::Deleted(rows) => self.delete(&rows),
            _ => {}
        }
    }
}
