//! Draws the cells that are in sight, and follows the pointer in them.

use egui::text::TextFormat;
use egui::{Align, CursorIcon, FontId, Modifiers, PointerButton, Rect, Response, Sense, StrokeKind, Ui, UiBuilder};
use egui::{WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::copying::counted;
use super::geometry::{ICON, MARGIN};
use super::{Action, Cell, Pass, Place};
use crate::theme::{self, INDENT, RADIUS, ROW, palette};
use crate::{explained_item, paint_text};

/// Fields so near to being in sight are laid out, for Tab to reach.
const NEARLY_IN_SIGHT: f32 = 8.0 * ROW;

pub(super) fn heading_font() -> FontId {
    theme::strong(theme::TEXT - 1.0)
}

impl Pass<'_, '_> {
    pub(super) fn draw(&mut self, ui: &mut Ui) {
        let (geometry, has_fields) = (&self.geometry, self.table.has_fields);
        let sight = geometry.frame.with_min_y(geometry.frame.top() + ROW).intersect(ui.clip_rect());
        let lines = geometry.lines_within(sight.expand(if has_fields { NEARLY_IN_SIGHT } else { 0.0 }));
        let (all, mut columns) = (Vec::from_iter(geometry.columns()), Vec::new());
        let scrolls_in_sight = |at: usize| at > 0 && all.get(at).is_some_and(|column| geometry.is_in_sight(*column));
        for (at, &column) in all.iter().enumerate() {
            // Tab goes on to the next column, and from one end of a line to the other.
            let is_end = at == 1 || at + 1 == all.len();
            let is_reached = || is_end || scrolls_in_sight(at.saturating_sub(1)) || scrolls_in_sight(at + 1);
            if geometry.is_in_sight(column) || (has_fields && is_reached()) {
                columns.push(column);
            }
        }
        let mut panes = [false, true].map(|has_line| [false, true].map(|frozen| geometry.pane(ui, has_line, frozen)));
        for line in [None].into_iter().chain(lines.map(Some)) {
            for &column in &columns {
                let cell = self.table.cell_at(self.place(line, column));
                let pane = &mut panes[usize::from(line.is_some())][usize::from(column == 0)];
                self.cell(pane, line, column, &cell);
                if cell.spans_row {
                    break;
                }
            }
        }
        if !self.table.columns.is_empty() {
            self.frame(ui);
        }
        self.follow_drag(ui);
        self.field(ui);
    }

    /// The lines that set off what is frozen, and the button in their corner.
    fn frame(&self, ui: &mut Ui) {
        let (geometry, stroke) = (&self.geometry, (1.0, palette(ui).line));
        let (corner, used) = (geometry.rect(None, 0), Rect::from_min_size(geometry.frame.min, geometry.size));
        ui.painter().hline(used.x_range(), corner.bottom() - 0.5, stroke);
        if geometry.offset.x > 0.0 {
            ui.painter().vline(corner.right() - 0.5, used.y_range(), stroke);
        }
        if !self.lines.is_empty() && !crate::is_taking_picture(ui.ctx()) {
            let room = UiBuilder::new().id(self.id.with("copy")).max_rect(corner.with_min_x(corner.right() - ROW));
            let button = crate::glyph_button(&mut ui.new_child(room), icon::COPY, palette(ui).label);
            let name = format!("Copy the {}", self.table.name);
            if crate::named(button, &name).on_hover_text(format!("{name}, for a spreadsheet")).clicked() {
                self.copy_all(ui);
            }
        }
    }

    fn cell(&mut self, ui: &mut Ui, line: Option<usize>, column: usize, cell: &Cell) {
        let place = self.place(line, column);
        let rect = match line {
            Some(line) if cell.spans_row => self.geometry.whole_line(line),
            _ => self.geometry.rect(line, column),
        };
        let sense = if cell.is_field { Sense::hover() } else { Sense::CLICK | Sense::DRAG };
        let mut response = ui.interact(rect, self.id.with(place), sense);
        self.paint_ground(ui, &response, line, place, cell);
        if !cell.is_field {
            response.widget_info(|| WidgetInfo {
                current_text_value: Some(
                    cell.implied.map_or(cell.text.clone(), |why| format!("{} ({why})", cell.text)),
                ),
                ..WidgetInfo::selected(WidgetType::Button, true, self.state.has(place), self.name_of(place, cell))
            });
            let fits = self.paint_contents(ui, &response, place, cell);
            if response.hovered() {
                response = self.explain(response, place, cell, fits);
            }
            self.follow_pointer(ui, &response, place, cell);
        }
        if let Some(draw) = &mut self.table.drawing {
            draw(ui, place, rect);
        }
        if cell.is_field && self.table.has_fields {
            self.follow_focus(ui, place, rect);
        }
    }

    /// egui would scroll a field only as far as the table's edge, which is under the first column.
    fn follow_focus(&mut self, ui: &Ui, place: Place, cell: Rect) {
        let Some(focus) = ui.memory(|memory| memory.focused()) else { return };
        let focused = ui.ctx().viewport(|viewport| viewport.this_pass.widgets.get(focus).map(|widget| widget.rect));
        let is_here = focused.is_some_and(|rect| rect.height() <= 1.5 * ROW && cell.contains(rect.left_center()));
        if is_here && place.column > 0 && self.state.field.replace(focus) != Some(focus) {
            self.state.select(place);
            ui.ctx().request_repaint();
        }
    }

    fn paint_ground(&self, ui: &Ui, response: &Response, line: Option<usize>, place: Place, cell: &Cell) {
        let (palette, rect, state) = (palette(ui), response.rect, &*self.state);
        let shows_selection = !crate::is_taking_picture(ui.ctx());
        let is_marked = place.row.is_some() && place.row == self.table.marked;
        let heads_selection = match place.row {
            Some(row) => place.column == 0 && state.has_row(row),
            None => state.columns().is_some_and(|columns| columns.contains(&place.column)),
        };
        let fills = [
            (shows_selection && state.has(place), palette.selected),
            (response.hovered() && !cell.is_field, palette.hover),
            (is_marked || (shows_selection && heads_selection), palette.field),
            (line.is_some_and(|line| line % 2 == 1) && !self.table.has_fields, palette.raised),
        ];
        if let Some((_, fill)) = fills.into_iter().find(|(applies, _)| *applies) {
            ui.painter().rect_filled(rect, 0.0, fill);
        }
        if let Some((share, color)) = cell.bar {
            let bar = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0) as f32);
            ui.painter().rect_filled(bar.shrink2(vec2(0.0, 2.0)), RADIUS, color.gamma_multiply(0.22));
        }
        if is_marked && place.column == 0 {
            ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, palette.accent);
        }
        if shows_selection && state.cursor() == Some(place) {
            let width = if ui.memory(|memory| memory.has_focus(self.id)) { 1.5 } else { 0.75 };
            ui.painter().rect_stroke(rect, 2.0, (width, palette.accent), StrokeKind::Inside);
        }
    }

    /// Says whether all of the text fitted.
    fn paint_contents(&self, ui: &Ui, response: &Response, place: Place, cell: &Cell) -> bool {
        let (palette, is_heading) = (palette(ui), place.row.is_none());
        let mut room = response.rect.shrink2(vec2(MARGIN, 0.0));
        let align = if cell.spans_row { Align::Min } else { self.table.columns[place.column].align };
        let glyph = |room: Rect, glyph: &str, font, color, align| {
            paint_text(ui, room, glyph, TextFormat::simple(font, color), align);
        };
        room.min.x += cell.depth as f32 * INDENT;
        if let Some(is_open) = cell.is_open {
            glyph(room, crate::caret(is_open), theme::small(), palette.label, Align::Min);
            room.min.x += INDENT;
        }
        if let Some((icon, color)) = cell.icon {
            glyph(room, icon, theme::body(), color, Align::Min);
            room.min.x += ICON;
        }
        if is_heading && place.column == 0 {
            room.max.x -= ROW - MARGIN;
        }
        if let Some(sorting) = self.state.sorting
            && is_heading
            && sorting.column == place.column
        {
            let arrow = if sorting.is_descending { icon::ARROW_DOWN } else { icon::ARROW_UP };
            let other_end = if align == Align::Max { Align::Min } else { Align::Max };
            glyph(room.expand2(vec2(3.0, 0.0)), arrow, theme::small(), palette.accent, other_end);
        }
        let color = match cell.color {
            _ if cell.is_link && response.hovered() => palette.accent,
            Some(color) => color,
            None if is_heading || cell.implied.is_some() || cell.text == "—" => palette.label,
            None => palette.text,
        };
        let font = if is_heading || cell.is_strong { heading_font() } else { theme::body() };
        let format = TextFormat { italics: cell.implied.is_some(), ..TextFormat::simple(font, color) };
        cell.text.is_empty() || paint_text(ui, room, &cell.text, format, align)
    }

    fn explain(&self, response: Response, place: Place, cell: &Cell, fits: bool) -> Response {
        let mut lines = Vec::new();
        if !fits {
            lines.push(cell.text.clone());
        }
        lines.extend(cell.digits().filter(|digits| *digits != cell.text));
        lines.extend(cell.help.clone());
        if place.row.is_none() && self.table.is_sortable {
            lines.push("Click to sort".into());
        }
        let response = if cell.is_link { response.on_hover_cursor(CursorIcon::PointingHand) } else { response };
        if lines.is_empty() { response } else { response.on_hover_text(lines.join("\n")) }
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, place: Place, cell: &Cell) {
        crate::context_menu(response, |ui| self.menu(ui, place, cell));
        let is_dragged = response.drag_started_by(PointerButton::Primary) && place.row.is_some();
        if !(response.clicked() || response.secondary_clicked() || is_dragged) {
            return;
        }
        self.stop_typing(false);
        ui.memory_mut(|memory| memory.request_focus(self.id));
        ui.ctx().request_repaint();
        let (modifiers, was_cursor) = (super::keys::modifiers(ui), self.state.cursor() == Some(place));
        let caret_end = response.rect.left() + MARGIN + (cell.depth + 1) as f32 * INDENT;
        let is_on_caret = cell.is_open.is_some() && response.interact_pointer_pos().is_some_and(|at| at.x < caret_end);
        match place.row {
            // The menu is about the selection, if the cell is in it.
            _ if response.secondary_clicked() => {
                if !self.state.has(place) {
                    self.state.go_to(place, Modifiers::NONE, self.lines);
                }
            }
            None if self.table.is_sortable => self.sort_by(place.column),
            _ if is_dragged || modifiers.any() => {
                self.state.go_to(place, modifiers, self.lines);
                self.state.is_dragging = is_dragged && !modifiers.command;
            }
            Some(row) if is_on_caret => self.actions.push(Action::Toggled(row)),
            // Two quick clicks on different cells are no double click.
            _ if response.double_clicked() && was_cursor => {
                if !self.start_typing() {
                    self.actions.push(Action::Opened(place));
                }
            }
            _ => {
                self.state.go_to(place, Modifiers::NONE, self.lines);
                self.actions.push(Action::Clicked(place));
            }
        }
    }

    /// Not by the cell where it began, since that may scroll out of sight.
    fn follow_drag(&mut self, ui: &Ui) {
        self.state.is_dragging &= ui.input(|input| input.pointer.primary_down());
        if self.state.is_dragging
            && let Some((line, column)) = ui.ctx().pointer_latest_pos().and_then(|at| self.geometry.cell_at(at))
            && let place = self.place(Some(line), column)
            && self.state.cursor() != Some(place)
        {
            self.state.go_to(place, Modifiers::SHIFT, self.lines);
            self.state.is_seeking = true;
            ui.ctx().request_repaint();
        }
    }

    fn menu(&mut self, ui: &mut Ui, place: Place, cell: &Cell) {
        let top = ui.cursor().top();
        if cell.editable.is_some() && explained_item(ui, "Type here", "Enter", false).clicked() {
            self.state.type_in(place, None);
        }
        if let Some(items) = &mut self.table.menu {
            items(ui, place);
        }
        if ui.cursor().top() > top {
            ui.separator();
        }
        let copy_keys = crate::keys(ui.ctx(), "Ctrl+C");
        if self.state.has(place) && explained_item(ui, "Copy the selection", &copy_keys, false).clicked() {
            self.state.copy();
        }
        if explained_item(ui, "Copy the whole table", "", false).clicked() {
            self.copy_all(ui);
        }
        let deletion = self.deletion();
        if let Some(Action::Cleared(places)) = &deletion
            && place.row.is_some()
            && explained_item(ui, &format!("Clear {}", counted(places.len(), "cell")), "Delete", false).clicked()
        {
            self.actions.extend(deletion.clone());
        }
        let rows = self.without_titles(self.state.selected(self.lines));
        if let Some(noun) = self.table.deletable
            && !rows.is_empty()
        {
            let keys = if matches!(deletion, Some(Action::Deleted(_))) { "Delete" } else { "" };
            if explained_item(ui, &format!("Delete {}", counted(rows.len(), noun)), keys, false).clicked() {
                self.actions.push(Action::Deleted(rows));
            }
        }
    }
}
