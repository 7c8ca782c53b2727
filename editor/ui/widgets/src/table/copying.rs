//! A table as the tab-separated text that a spreadsheet takes from the clipboard.

use egui::Ui;

use super::{Cell, Pass};

pub(super) fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

fn written(cell: &Cell) -> String {
    let text = cell.copied.clone().or_else(|| cell.digits()).unwrap_or_else(|| cell.text.clone());
    let text = text.replace(['\t', '\n', '\r'], " ");
    // A spreadsheet would run what starts like a formula, and would first take the quotes off what is in them.
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if text.trim_start().starts_with(['=', '+', '-', '@', '"']) && !is_number { format!("'{text}") } else { text }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join("\t") + "\n"
}

impl Pass<'_, '_> {
    /// A block of cells is bare. Whole rows come with their headings, and so does all when nothing is selected.
    pub(super) fn copy_selection(&self, ui: &Ui) {
        let rows = self.without_titles(self.state.selected(self.lines));
        match self.state.columns() {
            _ if rows.is_empty() => self.copy_all(ui),
            None => self.copy_rows(ui, &rows),
            Some(range) => {
                let columns: Vec<usize> = self.geometry.columns().filter(|column| range.contains(column)).collect();
                let mut text: String = rows.iter().map(|row| self.row_text(*row, columns.iter().copied())).collect();
                let count = rows.len() * columns.len();
                if count == 1 {
                    text.pop();
                }
                self.put(ui, Some(text), counted(count, "cell"));
            }
        }
    }

    pub(super) fn copy_all(&self, ui: &Ui) {
        let rows = if self.table.copies_every_row { (0..self.table.rows).collect() } else { self.lines.to_vec() };
        self.copy_rows(ui, &self.without_titles(rows));
    }

    pub(super) fn without_titles(&self, mut rows: Vec<usize>) -> Vec<usize> {
        rows.retain(|row| !(self.table.cell)(*row, 0).spans_row);
        rows
    }

    fn copy_rows(&self, ui: &Ui, rows: &[usize]) {
        let columns = &self.table.columns;
        let text = self.table.writer.as_ref().map_or_else(
            || {
                let heading = line(columns.iter().map(|column| written(&column.heading)));
                Some(
                    [heading].into_iter().chain(rows.iter().map(|row| self.row_text(*row, 0..columns.len()))).collect(),
                )
            },
            |write| write(rows),
        );
        self.put(ui, text, counted(rows.len(), "row"));
    }

    fn row_text(&self, row: usize, columns: impl Iterator<Item = usize>) -> String {
        line(columns.map(|column| written(&(self.table.cell)(row, column))))
    }

    fn put(&self, ui: &Ui, text: Option<String>, what: String) {
        let note = match text {
            Some(text) => {
                ui.ctx().copy_text(text);
                format!("Copied {what}")
            }
            None => format!("Could not copy {what}"),
        };
        crate::copied::announce(ui.ctx(), self.id, note);
    }
}
