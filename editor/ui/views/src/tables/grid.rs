//! Draws a table's headers and cells, and follows the pointer in them.

use egui::text::TextFormat;
use egui::{Align, Modifiers, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::table::{Column, NAME_TITLE, Sorting, Table, Value};
use intents::Intent;
use widgets::FrozenGrid;
use widgets::theme::{self, RADIUS, ROW};

use super::Editor;

const MARGIN: f32 = 8.0;

/// Of the names, and then of each column.
pub fn widths(ui: &Ui, table: &Table) -> Vec<f32> {
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        let longest = texts.max_by_key(|text| text.len()).unwrap_or_default();
        widgets::text_width(ui, &widgets::shortened(longest, 40)) + 2.0 * MARGIN + 6.0
    };
    let names = widest(&mut table.rows.iter().map(|row| row.id.name.as_str())) + ROW;
    let columns = table.columns.iter().enumerate().map(|(index, column)| {
        let cells = widest(&mut table.rows.iter().map(|row| row.cells[index].text.as_str()));
        let most = match column {
            Column::Magnitude(_) | Column::Attribute(_) | Column::While | Column::Until => 150.0,
            Column::Op(_) => 100.0,
            _ if column.is_numeric() => 90.0,
            _ => 190.0,
        };
        cells.min(most).max(widgets::text_width(ui, &column.title()) + 32.0)
    });
    [names.clamp(110.0, 170.0)].into_iter().chain(columns).map(f32::round).collect()
}

/// What the pointer asked for. It waits until the grid is drawn.
enum Request {
    Select,
    /// Keeps the selection if the row is in it.
    Point,
    Type,
    Open,
    Change(Value),
}

impl Editor<'_> {
    pub fn grid(&mut self, ui: &mut Ui, widths: &[f32]) {
        let grid = FrozenGrid::new(vec2(widths[0], ROW + 2.0), self.lines.len(), widths[1..].iter().copied());
        let asked = grid.show(ui, self.id, 0.0, |ui, grid| {
            let cursor = self.cursor();
            if let Some((line, column)) = cursor.filter(|_| std::mem::take(&mut self.memory.is_seeking)) {
                grid.seek(ui, line, Some(column));
            }
            let [corner, headers, names, mut cells] = [(false, false), (false, true), (true, false), (true, true)]
                .map(|(row, column)| grid.pane(ui, row, column));
            self.header(&corner, grid.rect(None, None), None);
            grid.columns_in_sight()
                .for_each(|column| self.header(&headers, grid.rect(None, Some(column)), Some(column)));
            let mut asked = None;
            for line in grid.rows_in_sight() {
                for column in [None].into_iter().chain(grid.columns_in_sight().map(Some)) {
                    let (pane, rect) = (if column.is_some() { &cells } else { &names }, grid.rect(Some(line), column));
                    let request =
                        self.cell(pane, rect, line, column, cursor.is_some() && cursor == Some(line).zip(column));
                    asked = asked.or(request.map(|request| (line, column, request)));
                }
            }
            match cursor {
                Some((line, column)) => self.cell_field(&mut cells, grid.rect(Some(line), Some(column))),
                None => self.memory.typing = None,
            }
            asked
        });
        let Some((line, column, request)) = asked else { return };
        self.stop_typing();
        self.take_keyboard(ui);
        match request {
            Request::Select => self.go_to(line, column, ui.input(|input| input.modifiers)),
            Request::Point => {
                let kept = Some(self.memory.selected.clone()).filter(|selected| selected.contains(self.asset(line)));
                self.go_to(line, column, Modifiers::NONE);
                self.memory.selected.extend(kept.into_iter().flatten());
            }
            Request::Type => {
                self.go_to(line, column, Modifiers::NONE);
                self.start_typing(ui, None);
            }
            Request::Open => self.view.ask(Intent::Open(self.asset(line).clone())),
            Request::Change(value) => self.change_selected(value),
        }
        ui.ctx().request_repaint();
    }

    fn header(&mut self, ui: &Ui, rect: Rect, column: Option<usize>) {
        let (palette, column) = (self.view.palette, column.map(|column| &self.table.columns[column]));
        let title = column.map_or(NAME_TITLE.to_owned(), Column::title);
        let response = ui.interact(rect, self.id.with(column), Sense::CLICK).on_hover_text("Click to sort");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}")));
        ui.painter().rect_filled(rect, 0.0, if response.hovered() { palette.hover } else { palette.raised });
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette.line));
        let Sorting { column: sorted, is_descending } = &self.memory.sorting;
        let (is_sorted, is_numeric) = (sorted.as_ref() == column, column.is_some_and(Column::is_numeric));
        let room = rect.shrink2(vec2(MARGIN, 0.0));
        let (align, other_end) = if is_numeric { (Align::Max, Align::Min) } else { (Align::Min, Align::Max) };
        let ink =
            if column.is_some() && column == self.memory.column.as_ref() { palette.accent } else { palette.label };
        widgets::paint_text(ui, room, &title, TextFormat::simple(theme::strong(theme::TEXT), ink), align);
        if is_sorted {
            let arrow = if *is_descending { icon::ARROW_DOWN } else { icon::ARROW_UP };
            widgets::paint_text(ui, room, arrow, TextFormat::simple(theme::small(), palette.accent), other_end);
        }
        if response.clicked() {
            self.memory.sorting = Sorting { column: column.cloned(), is_descending: is_sorted && !is_descending };
            ui.ctx().request_repaint();
        }
    }

    fn cell(&self, ui: &Ui, rect: Rect, line: usize, index: Option<usize>, is_cursor: bool) -> Option<Request> {
        let (palette, row) = (self.view.palette, &self.table.rows[self.lines[line]]);
        let (cell, column) = (index.map(|index| &row.cells[index]), index.map(|index| &self.table.columns[index]));
        let (text, is_inherited) = cell.map_or((row.id.name.as_str(), false), |cell| (&cell.text, cell.is_inherited));
        let is_selected = self.memory.selected.contains(&row.id);
        let mut response = ui.interact(rect, self.id.with((&row.id, index)), Sense::CLICK);
        response.widget_info(|| {
            let name = format!("{} of {}", column.map_or(NAME_TITLE.to_owned(), Column::title), row.id.name);
            let value = format!("{text}{}", if is_inherited { " (inherited)" } else { "" });
            WidgetInfo {
                current_text_value: Some(value),
                ..WidgetInfo::selected(WidgetType::Button, true, is_selected, name)
            }
        });
        let fills =
            [(is_selected, palette.selected), (response.hovered(), palette.field), (line % 2 == 1, palette.raised)];
        if let Some((_, fill)) = fills.into_iter().find(|(applies, _)| *applies) {
            ui.painter().rect_filled(rect, 0.0, fill);
        }
        let mut room = rect.shrink2(vec2(MARGIN, 0.0));
        if is_cursor {
            ui.painter().rect_stroke(rect, RADIUS, (1.5, palette.accent), StrokeKind::Inside);
        } else if index.is_none() {
            let is_unsaved = self.view.document.unsaved_assets().contains(&row.id);
            let (mark, color) = if is_unsaved { ("●", palette.accent) } else { palette.kind(row.id.kind) };
            widgets::paint_text(ui, room, mark, TextFormat::simple(theme::body(), color), Align::Min);
            ui.painter().vline(rect.right() - 0.5, rect.y_range(), (1.0, palette.line));
            room.min.x += 20.0;
        }
        let ink = if is_inherited { palette.label } else { palette.text };
        let format = TextFormat { italics: is_inherited, ..TextFormat::simple(theme::body(), ink) };
        let align = if column.is_some_and(Column::is_numeric) { Align::Max } else { Align::Min };
        let fits = text.is_empty() || widgets::paint_text(ui, room, &text.replace('\n', " "), format, align);
        if is_inherited && !text.is_empty() {
            response = response.on_hover_text(format!("{text}\nInherited. Editing it overrides it."));
        } else if !fits {
            response = response.on_hover_text(text);
        }
        let is_adding = ui.input(|input| input.modifiers.any());
        let click = match response.double_clicked() && !is_adding {
            true if index.is_none() => Request::Open,
            // Two quick clicks on different cells are no double click.
            true if is_cursor => Request::Type,
            _ => Request::Select,
        };
        let chosen = self.menu(&response, column);
        chosen.or(response.clicked().then_some(click)).or(response.secondary_clicked().then_some(Request::Point))
    }

    fn menu(&self, cell: &Response, column: Option<&Column>) -> Option<Request> {
        let mut chosen = None;
        widgets::context_menu(cell, |ui| {
            let mut offered = Vec::new();
            if let Some(Column::Op(_)) = column {
                let ops = forms::options::<Op>().into_iter().map(|(op, _, help)| (<&str>::from(op), help));
                offered.extend(ops.map(|(op, help)| (op, help, Request::Change(Value::Text(op.into())))));
            } else if column.is_some() {
                offered.push(("Type a value", "Enter", Request::Type));
                offered.push(("Clear", "Del", Request::Change(Value::Text(String::new()))));
            }
            if self.table.kind != Kind::Ability && !matches!(column, None | Some(Column::Folder | Column::Parent)) {
                offered.push(("Revert to inherited", "", Request::Change(Value::Inherited)));
            }
            for (name, help, request) in offered.into_iter().chain([("Open", "", Request::Open)]) {
                if widgets::explained_item(ui, name, help, false).clicked() {
                    chosen = Some(request);
                }
            }
        });
        chosen
    }
}
