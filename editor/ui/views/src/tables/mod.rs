//! All effects, abilities or actors as a grid, in which many are edited at once.

mod changes;
mod grid;
mod keyboard;

use std::collections::HashSet;

use egui::{Id, Ui, ViewportCommand};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use gasworks_exchange::asset_sheet;
use gasworks_project::edit::table::{Column, Sorting, Table, Value};
use intents::{Tab, Tool, View, selection};
use widgets::Same;
use widgets::theme::{GAP, PADDING, ROW};

/// Rows are kept by their assets and columns by what they are, so that sorting and undo move nothing.
#[derive(Clone, Default)]
struct Memory {
    filter: String,
    sorting: Sorting,
    selected: HashSet<AssetId>,
    /// Where a range of rows starts.
    anchor: Option<AssetId>,
    /// The row and the column of the cell that keys go to. No column is the name.
    row: Option<AssetId>,
    column: Option<Column>,
    /// What is being typed into that cell.
    typing: Option<String>,
    is_seeking: bool,
    /// What to set the selected rows to, or scale them by.
    operand: String,
    /// What was not done, and why.
    message: Option<(Severity, String)>,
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
        let key = (Same(table.clone()), memory.filter.clone(), memory.sorting.clone());
        let lines =
            widgets::memoised(ui.ctx(), Id::new("table lines"), key, || table.listed(&memory.filter, &memory.sorting));
        let widths =
            widgets::memoised(ui.ctx(), Id::new("table widths"), Same(table.clone()), || grid::widths(ui, &table));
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
            editor.follow_keyboard(ui);
            editor.grid(ui, &widths);
        }
    });
    ui.data_mut(|data| data.insert_temp(Id::new("table kind"), kind));
}

impl Editor<'_> {
    fn asset(&self, line: usize) -> &AssetId {
        &self.table.rows[self.lines[line]].id
    }

    fn line_of(&self, id: Option<&AssetId>) -> Option<usize> {
        id.and_then(|id| (0..self.lines.len()).find(|line| self.asset(*line) == id))
    }

    fn column(&self) -> Option<usize> {
        self.table.position(self.memory.column.as_ref()?)
    }

    /// Rows that the filter hides are never edited.
    fn selected_rows(&self) -> Vec<usize> {
        self.lines.iter().copied().filter(|row| self.memory.selected.contains(&self.table.rows[*row].id)).collect()
    }

    fn select_all(&mut self) {
        self.memory.selected = (0..self.lines.len()).map(|line| self.asset(line).clone()).collect();
    }

    /// Goes to a cell. With Shift that selects a range, and with Ctrl it adds or drops a row.
    fn go_to(&mut self, line: usize, column: Option<usize>, modifiers: egui::Modifiers) {
        let (id, anchor) = (self.asset(line).clone(), self.line_of(self.memory.anchor.as_ref()));
        if let Some(anchor) = anchor.filter(|_| modifiers.shift) {
            self.memory.selected = (anchor.min(line)..=anchor.max(line)).map(|line| self.asset(line).clone()).collect();
        } else {
            self.memory.selected.retain(|_| modifiers.command);
            widgets::toggle_in(&mut self.memory.selected, id.clone());
            self.memory.anchor = Some(id.clone());
        }
        // A click on a name leaves the column that was chosen for the selected rows.
        let column = column.map(|column| self.table.columns[column].clone()).or(self.memory.column.take());
        (self.memory.row, self.memory.column) = (Some(id), column);
    }

    fn toolbar(&mut self, ui: &mut Ui, kind: &mut Kind) {
        for offered in Table::KINDS {
            ui.selectable_value(kind, offered, capitalised(offered.bundle_field()));
        }
        widgets::search_field(ui, &mut self.memory.filter, "Filter rows", 190.0, self.id.with("filter"));
        let help = widgets::keys(ui.ctx(), "Copies the selected rows, or else all, for a spreadsheet (Ctrl+C).");
        if widgets::quiet_button(ui, icon::COPY, "Copy").on_hover_text(help).clicked() {
            self.copy(ui);
        }
        let help = widgets::keys(ui.ctx(), "Takes rows from a spreadsheet, matched by name and header (Ctrl+V).");
        if widgets::quiet_button(ui, icon::CLIPBOARD_TEXT, "Paste").on_hover_text(help).clicked() {
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
            self.take_keyboard(ui);
        }
        if widgets::quiet_button(ui, icon::SELECTION_ALL, "Select all")
            .on_hover_text(widgets::keys(ui.ctx(), "Ctrl+A"))
            .clicked()
        {
            self.select_all();
            self.take_keyboard(ui);
        }
    }

    fn take_keyboard(&self, ui: &Ui) {
        ui.memory_mut(|memory| memory.request_focus(self.id));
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
                    "{} of {} shown. Select rows to set or scale a column.",
                    self.lines.len(),
                    self.table.rows.len()
                ),
            );
            return;
        }
        ui.label(format!("{} of {} selected", rows.len(), self.lines.len()));
        let title = self.column().map_or("Choose a column".to_owned(), |column| self.table.columns[column].title());
        widgets::menu(&widgets::named(widgets::drop_down(ui, title, 140.0), "Column to change"), |ui| {
            egui::ScrollArea::vertical().max_height(14.0 * ROW).show(ui, |ui| {
                for column in &self.table.columns {
                    if widgets::explained_item(ui, &column.title(), "", self.memory.column.as_ref() == Some(column))
                        .clicked()
                    {
                        self.memory.column = Some(column.clone());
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
            self.change(&rows, column, asset_sheet::typed(&self.table.columns[column], &self.memory.operand));
        }
        let scale = ui.add_enabled(has_operand && is_numeric, egui::Button::new("Scale"));
        if scale.on_hover_text("Multiplies every selected row by this.").clicked() {
            self.change(&rows, column, asset_sheet::number(&self.memory.operand).map(Value::Times));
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
