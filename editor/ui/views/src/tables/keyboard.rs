//! Moving through a table with keys, and typing into a cell.

use egui::{Event, Key, Modifiers, Rect, Ui};
use gasworks_exchange::asset_sheet;
use gasworks_project::edit::table::Value;
use intents::Command;

use super::Editor;

const ROOM_TO_TYPE: f32 = 40.0;

impl Editor<'_> {
    fn field_id(&self) -> egui::Id {
        self.id.with("field")
    }

    pub fn cursor(&self) -> Option<(usize, usize)> {
        self.line_of(self.memory.row.as_ref()).zip(self.column())
    }

    pub fn follow_keyboard(&mut self, ui: &Ui) {
        let has_keyboard = widgets::keyboard_area(ui, self.id, "Table");
        let is_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
            && !ui.ctx().any_popup_open();
        if self.memory.typing.is_some() || !(has_keyboard || (is_free && ui.rect_contains_pointer(ui.max_rect()))) {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.copy(ui),
                Event::Paste(text) => self.paste(&text),
                Event::Key { key: Key::A, pressed: true, modifiers, .. } if modifiers.command => self.select_all(),
                Event::Key { key, pressed: true, modifiers, .. } if has_keyboard => self.press(ui, key, modifiers),
                Event::Text(text) if has_keyboard && self.cursor().is_some() => {
                    let typed = self.memory.typing.take().unwrap_or_default();
                    self.start_typing(ui, Some(typed + &text));
                }
                _ => {}
            }
        }
        if self.memory.typing.is_some() {
            // The field is drawn in this very frame, and would take these keys again.
            ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_) | Event::Key { .. })));
        }
    }

    fn press(&mut self, ui: &Ui, key: Key, modifiers: Modifiers) {
        let range = if modifiers.shift { Modifiers::SHIFT } else { Modifiers::NONE };
        match key {
            Key::ArrowUp => self.step(-1, 0, range),
            Key::ArrowDown => self.step(1, 0, range),
            Key::PageUp if modifiers.is_none() => self.step(-10, 0, range),
            Key::PageDown if modifiers.is_none() => self.step(10, 0, range),
            Key::ArrowLeft => self.step(0, -1, range),
            Key::ArrowRight => self.step(0, 1, range),
            Key::Home => self.step(0, isize::MIN, range),
            Key::End => self.step(0, isize::MAX, range),
            Key::F2 if self.cursor().is_none() && self.view.selected.is_some() => self.view.run(Command::Rename),
            Key::Enter | Key::F2 => self.start_typing(ui, None),
            _ if widgets::deletes(ui.ctx(), key) => self.change_selected(Value::Text(String::new())),
            _ => {}
        }
    }

    pub fn change_selected(&mut self, value: Value) {
        if let Some(column) = self.column() {
            self.change(&self.selected_rows(), column, Ok(value));
        }
    }

    /// Moving across keeps the selected rows.
    fn step(&mut self, down: isize, right: isize, modifiers: Modifiers) {
        let moved = |from: Option<usize>, by, count: usize| {
            from.map_or(0, |from| from.saturating_add_signed(by).min(count - 1))
        };
        let column = moved(self.column(), right, self.table.columns.len());
        match self.line_of(self.memory.row.as_ref()) {
            Some(_) if down == 0 => self.memory.column = Some(self.table.columns[column].clone()),
            line => self.go_to(moved(line, down, self.lines.len()), Some(column), modifiers),
        }
        self.memory.is_seeking = true;
    }

    /// With no `text`, it starts with the cell's own, all selected.
    pub fn start_typing(&mut self, ui: &Ui, text: Option<String>) {
        let Some((line, column)) = self.cursor() else { return };
        let old = &self.table.rows[self.lines[line]].cells[column].text;
        let end = text.as_ref().unwrap_or(old).chars().count();
        widgets::focus_text(ui.ctx(), self.field_id(), if text.is_some() { end } else { 0 }..end);
        (self.memory.typing, self.memory.is_seeking) = (Some(text.unwrap_or_else(|| old.clone())), true);
        ui.ctx().request_repaint();
    }

    /// Enters what has been typed. Says whether the cell took it.
    pub fn stop_typing(&mut self) -> bool {
        let Some((text, (line, column))) = self.memory.typing.take().zip(self.cursor()) else { return true };
        let row = self.lines[line];
        text == self.table.rows[row].cells[column].text
            || self.change(&[row], column, asset_sheet::typed(&self.table.columns[column], &text))
    }

    pub fn cell_field(&mut self, ui: &mut Ui, rect: Rect) {
        let id = self.field_id();
        let Some(text) = &mut self.memory.typing else { return };
        let tab = |modifiers| ui.input_mut(|input| input.consume_key(modifiers, Key::Tab));
        let across = if tab(Modifiers::SHIFT) { -1 } else { isize::from(tab(Modifiers::NONE)) };
        // A formula needs more room than its cell may have.
        let width =
            (widgets::text_width(ui, text) + ROOM_TO_TYPE).min(ui.clip_rect().right() - rect.left()).max(rect.width());
        let field = widgets::text_field(text, "", width).id(id).lock_focus(true);
        let field = widgets::named(ui.put(rect.with_max_x(rect.left() + width), field), "Cell");
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            (self.memory.typing, self.memory.message) = (None, None);
            self.take_keyboard(ui);
        } else if across != 0 || widgets::is_entered(&field) {
            let typed = self.memory.typing.clone();
            if self.stop_typing() {
                self.step(isize::from(across == 0), across, Modifiers::NONE);
                self.take_keyboard(ui);
            } else {
                self.start_typing(ui, typed);
            }
        } else if !ui.memory(|memory| memory.has_focus(id)) {
            self.stop_typing();
        }
    }
}
