//! All effects, abilities or actors as a grid, in which many are edited at once.

mod changes;
mod grid;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Id, Ui, ViewportCommand};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use gasworks_exchange::asset_sheet;
use gasworks_project::ExportFormat;
use gasworks_project::edit::table::{Column, Sorting, Table, Value};
use intents::{Intent, Tab, Tool, View, selection};
use widgets::Same;
use widgets::table::State;
use widgets::theme::{GAP, PADDING, ROW};

#[derive(Clone, Default)]
struct Memory {
    filter: String,
    grid: State,
    /// The table whose rows and columns `grid` refers to.
    table: Option<Arc<Table>>,
    /// That of the last cell chosen, which a click on a name leaves as it is.
    column: Option<Column>,
    /// What to set the selected rows to, or scale them by.
    operand: String,
    /// What was not done, and why.
    message: Option<(Severity, String)>,
}

impl Memory {
    /// Keeps the selection on its assets and columns when an edit or an undo moves them.
    fn follow(&mut self, table: &Arc<Table>) {
        if let Some(old) = self.table.replace(table.clone())
            && !Arc::ptr_eq(&old, table)
        {
            let rows: HashMap<&AssetId, usize> = table.rows.iter().map(|row| &row.id).zip(0..).collect();
            let column = |index| column_at(&old, index).map_or(Some(0), |column| Some(table.position(column)? + 1));
            self.grid.renumber(|row| rows.get(&old.rows[row].id).copied(), column);
        }
        if let Some(column) = self.grid.cursor().and_then(|cursor| column_at(table, cursor.column)) {
            self.column = Some(column.clone());
        }
    }

    fn sorting(&self, table: &Table) -> Sorting {
        let Some(sorting) = self.grid.sorting else { return Sorting::default() };
        Sorting { column: column_at(table, sorting.column).cloned(), is_descending: sorting.is_descending }
    }
}

/// The grid's first column is the names.
fn column_at(table: &Table, index: usize) -> Option<&Column> {
    table.columns.get(index.checked_sub(1)?)
}

struct Editor<'a> {
    view: &'a View<'a>,
    table: &'a Table,
    /// The table's rows as they are shown. A line is a place in this.
    lines: &'a [usize],
    memory: &'a mut Memory,
    id: Id,
}

pub fn show(ui: &mut Ui, view: &View) {
    let mut kind = ui.data(|data| data.get_temp(Id::new("table kind"))).unwrap_or(Kind::Effect);
    let id = Id::new(("table", kind));
    let key = (Same(view.document.project().clone()), kind, view.has_folders());
    let table =
        widgets::memoised(ui.ctx(), Id::new("table"), key, || Table::of(view.project, kind, view.has_folders()));
    widgets::remembering(ui, id.with("memory"), |ui, memory: &mut Memory| {
        memory.follow(&table);
        let sorting = memory.sorting(&table);
        let key = (Same(table.clone()), memory.filter.clone(), sorting.clone());
        let lines = widgets::memoised(ui.ctx(), Id::new("table lines"), key, || table.listed(&memory.filter, &sorting));
        let columns =
            widgets::memoised(ui.ctx(), Id::new("table columns"), Same(table.clone()), || grid::columns(ui, &table));
        let mut editor = Editor { view, table: &table, lines: &lines, memory, id };
        egui::Frame::NONE.inner_margin(egui::Margin { left: 8, right: 8, top: 6, bottom: 0 }).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| editor.toolbar(ui, &mut kind));
            ui.horizontal_wrapped(|ui| editor.selection_bar(ui));
        });
        editor.message(ui);
        if lines.is_empty() {
            let (title, advice) = match table.rows.is_empty() {
                true => (format!("No {} yet", table.kind.bundle_field()), "Make the first with the + in Assets."),
                false => ("No row matches".to_owned(), "Try fewer words."),
            };
            widgets::empty_state(ui, icon::TABLE, &title, advice, |_| {});
        } else {
            editor.grid(ui, &columns);
        }
    });
    ui.data_mut(|data| data.insert_temp(Id::new("table kind"), kind));
}

impl Editor<'_> {
    fn column(&self) -> Option<usize> {
        self.table.position(self.memory.column.as_ref()?)
    }

    fn selected_rows(&self) -> Vec<usize> {
        self.memory.grid.selected(self.lines)
    }

    fn toolbar(&mut self, ui: &mut Ui, kind: &mut Kind) {
        for offered in Table::KINDS {
            ui.selectable_value(kind, offered, capitalised(offered.bundle_field()));
        }
        widgets::search_field(ui, &mut self.memory.filter, "Filter rows", 190.0, self.id.with("filter"));
        let help = widgets::keys(ui.ctx(), "Copies the selection, or else all, for a spreadsheet (Ctrl+C).");
        if widgets::quiet_button(ui, icon::COPY, "Copy").on_hover_text(help).clicked() {
            self.memory.grid.copy();
        }
        let help = widgets::keys(ui.ctx(), "Takes rows from a spreadsheet, matched by name and header (Ctrl+V).");
        if widgets::quiet_button(ui, icon::CLIPBOARD_TEXT, "Paste").on_hover_text(help).clicked() {
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
            self.memory.grid.take_keyboard();
        }
        let help = "Writes these tables and the curve tables as an .xlsx, which can be edited and imported again.";
        if widgets::quiet_button(ui, icon::FILE_XLS, "Workbook…").on_hover_text(help).clicked() {
            self.view.ask(Intent::ExportAs(ExportFormat::Workbook));
        }
        if widgets::quiet_button(ui, icon::SELECTION_ALL, "Select all")
            .on_hover_text(widgets::keys(ui.ctx(), "Ctrl+A"))
            .clicked()
        {
            self.memory.grid.select_rows(self.lines);
            self.memory.grid.take_keyboard();
        }
    }

    fn selection_bar(&mut self, ui: &mut Ui) {
        ui.set_min_height(ROW);
        let rows = self.selected_rows();
        let only = if let [row] = rows[..] { Some(Referent::Asset(self.table.rows[row].id.clone())) } else { None };
        selection::note(ui.ctx(), &Tab::Tool(Tool::Table), only);
        if rows.is_empty() {
            widgets::summary(
                ui,
                format!(
                    "{} of {} shown. Select rows to set or scale a column, or to delete them.",
                    self.lines.len(),
                    self.table.rows.len()
                ),
            );
            return;
        }
        ui.label(format!("{} of {} selected", rows.len(), self.lines.len()));
        if widgets::quiet_button(ui, icon::TRASH, "Delete rows…").clicked() {
            self.delete(&rows);
        }
        let title = self.column().map_or("Choose a column".to_owned(), |column| self.table.columns[column].title());
        widgets::menu(&widgets::named(widgets::drop_down(ui, title, 140.0), "Column to change"), |ui| {
            egui::ScrollArea::vertical().max_height(14.0 * ROW).show(ui, |ui| {
                for (index, column) in self.table.columns.iter().enumerate() {
                    if widgets::explained_item(ui, &column.title(), "", self.memory.column.as_ref() == Some(column))
                        .clicked()
                    {
                        self.memory.column = Some(column.clone());
                        self.memory.grid.select_column(index + 1);
                    }
                }
            });
        });
        let Some(column) = self.column() else { return };
        let is_numeric = self.table.columns[column].is_numeric();
        let hint = if is_numeric { "Value, or a factor: 0.92" } else { "Value" };
        let field =
            widgets::named(ui.add(widgets::text_field(&mut self.memory.operand, hint, 180.0)), "Value or factor");
        let has_operand = !self.memory.operand.trim().is_empty();
        let set = ui
            .add_enabled(has_operand, egui::Button::new("Set"))
            .on_hover_text("Gives every selected row this value (Enter).");
        if set.clicked() || (has_operand && widgets::is_entered(&field)) {
            self.change_column(column, asset_sheet::typed(&self.table.columns[column], &self.memory.operand));
        }
        let scale = ui.add_enabled(has_operand && is_numeric, egui::Button::new("Scale"));
        if scale.on_hover_text("Multiplies every selected row by this.").clicked() {
            self.change_column(column, asset_sheet::number(&self.memory.operand).map(Value::Times));
        }
    }

    fn message(&mut self, ui: &mut Ui) {
        let Some((severity, message)) = self.memory.message.clone() else { return };
        let frame = egui::Frame::NONE.inner_margin(egui::vec2(PADDING, GAP)).fill(self.view.palette.raised);
        egui::Panel::bottom(self.id.with("message")).frame(frame).resizable(false).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.add_space(GAP);
                    ui.set_width(ui.available_width() - ROW - 2.0 * GAP);
                    widgets::note(ui, self.view.palette.severity(severity), &message);
                });
                self.memory.message.take_if(|_| widgets::icon_button(ui, icon::X, "Dismiss").clicked());
            });
        });
    }
}
