//! The keyboard in a table, as in a spreadsheet.

use egui::{Event, FocusDirection, Key, Modifiers, Ui};

use super::{Action, Pass, Place};
use crate::theme::ROW;

/// Those of this frame's click or key. In a slow frame they may have been released since.
pub(super) fn modifiers(ui: &Ui) -> Modifiers {
    ui.input(|input| {
        input.events.iter().fold(input.modifiers, |all, event| match event {
            Event::PointerButton { modifiers, .. } | Event::Key { modifiers, pressed: true, .. } => all | *modifiers,
            _ => all,
        })
    })
}

impl Pass<'_, '_> {
    /// Takes the events that it acts on out of the input. Says whether the clipboard's keys are for it.
    pub(super) fn follow_keyboard(&mut self, ui: &Ui) -> bool {
        if std::mem::take(&mut self.state.wants_keyboard) && self.state.typing.is_none() {
            ui.memory_mut(|memory| memory.request_focus(self.id));
        }
        let (focus, is_modal) = ui.memory(|memory| (memory.focused(), !memory.is_above_modal_layer(ui.layer_id())));
        let has_keyboard = focus == Some(self.id);
        let is_pointed_at = focus.is_none() && ui.rect_contains_pointer(self.geometry.frame);
        if !(has_keyboard || is_pointed_at) || is_modal || ui.ctx().any_popup_open() || self.state.typing.is_some() {
            return false;
        }
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| {
            let is_taken = match *event {
                _ if self.state.typing.is_some() => false,
                Event::Copy => {
                    self.state.copy();
                    true
                }
                Event::Key { key: Key::A, pressed: true, modifiers, .. } if modifiers.command => {
                    self.state.select_rows(self.lines);
                    true
                }
                Event::Key { key, pressed: true, repeat, modifiers, .. } if has_keyboard => {
                    self.press(ui, key, modifiers, repeat)
                }
                Event::Text(ref text) if has_keyboard && !text.trim().is_empty() => {
                    // The field reads the same event, which replaces its selected text.
                    self.start_typing();
                    false
                }
                _ => false,
            };
            !is_taken
        });
        ui.input_mut(|input| input.events = events);
        true
    }

    /// Says whether the key means something here.
    fn press(&mut self, ui: &Ui, key: Key, modifiers: Modifiers, is_repeat: bool) -> bool {
        let cursor = self.cursor().map(|(line, column)| self.place(line, column));
        let is_editable = cursor.is_some_and(|place| self.table.cell_at(place).editable.is_some());
        let is_taken = match (key, cursor) {
            _ if modifiers.alt => false,
            (Key::Enter | Key::F2, _) if is_editable => self.start_typing(),
            (Key::Enter, Some(place)) => {
                self.open(place);
                true
            }
            (Key::Space, Some(place)) if modifiers.shift => {
                self.state.select_rows(&self.state.selected(self.lines));
                place.row.is_some()
            }
            (Key::Space, Some(place)) if modifiers.ctrl => {
                self.state.select_rows(self.lines);
                self.state.select_column(place.column);
                true
            }
            _ if crate::deletes(ui.ctx(), key) => !is_repeat && self.delete(),
            (Key::Backspace, _) if self.state.columns().is_some() => self.delete(),
            // At the end of a row, and in a table that is only read, Tab leaves.
            (Key::Tab, _) if !is_editable => false,
            _ => self.step(key, modifiers),
        };
        if is_taken {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            ui.ctx().request_repaint();
        }
        is_taken
    }

    pub(super) fn start_typing(&mut self) -> bool {
        let Some((line, column)) = self.cursor() else { return false };
        let place = self.place(line, column);
        let is_editable = self.table.cell_at(place).editable.is_some();
        if is_editable {
            self.state.type_in(place, None);
        }
        is_editable
    }

    fn open(&mut self, place: Place) {
        match place.row {
            None if self.table.is_sortable => self.sort_by(place.column),
            Some(row) if self.table.cell_at(place).is_open.is_some() => {
                self.actions.extend([Action::Toggled(row), Action::Opened(place)]);
            }
            _ => self.actions.push(Action::Opened(place)),
        }
    }

    /// What Delete would do.
    pub(super) fn deletion(&self) -> Option<Action> {
        let rows = self.without_titles(self.state.selected(self.lines));
        let mut places: Vec<Place> = match (self.state.cursor(), self.state.columns()) {
            (Some(heading @ Place { row: None, column: 1.. }), _) if rows.is_empty() => vec![heading],
            (_, None) => return (self.table.deletable.is_some() && !rows.is_empty()).then_some(Action::Deleted(rows)),
            (_, Some(columns)) => {
                let cells = |row| columns.clone().map(move |column| Place { row: Some(row), column });
                rows.into_iter().flat_map(cells).filter(|place| place.column > 0).collect()
            }
        };
        places.retain(|place| self.table.cell_at(*place).editable.is_some());
        (!places.is_empty()).then_some(Action::Cleared(places))
    }

    fn delete(&mut self) -> bool {
        let Some(action) = self.deletion() else { return false };
        self.actions.push(action);
        true
    }

    /// Moves the cursor as this key does. Says whether it is such a key, or for Tab whether there was a cell to go to.
    pub(super) fn step(&mut self, key: Key, modifiers: Modifiers) -> bool {
        let page = ((self.geometry.frame.height() / ROW) as isize - 2).clamp(1, 40);
        let (far, back) = (if modifiers.command { isize::MAX } else { 1 }, if modifiers.shift { -1 } else { 1 });
        let (down, right) = match key {
            Key::ArrowUp => (-far, 0),
            Key::ArrowDown => (far, 0),
            Key::ArrowLeft => (0, -far),
            Key::ArrowRight => (0, far),
            Key::PageUp if !modifiers.command => (-page, 0),
            Key::PageDown if !modifiers.command => (page, 0),
            Key::Home => (if modifiers.command { -far } else { 0 }, -isize::MAX),
            Key::End => (if modifiers.command { far } else { 0 }, isize::MAX),
            Key::Enter => (back, 0),
            Key::Tab => (0, back),
            _ => return false,
        };
        let columns: Vec<usize> = self.geometry.columns().collect();
        let (Some(last_line), Some(last_column)) = (self.lines.len().checked_sub(1), columns.len().checked_sub(1))
        else {
            return false;
        };
        let Some((line, column)) = self.cursor() else {
            self.state.select(self.place(Some(0), 0));
            return true;
        };
        let at = columns.partition_point(|other| *other < column);
        let next_column = columns[at.saturating_add_signed(right).min(last_column)];
        let is_extending = modifiers.shift && !matches!(key, Key::Enter | Key::Tab);
        let heading = &self.table.columns[next_column].heading;
        let can_enter_heading =
            !is_extending && (self.table.is_sortable || heading.editable.is_some() || heading.is_link);
        let next_line = match (line, down) {
            (Some(0), -1) if can_enter_heading => None,
            (None, ..=0) => None,
            (None, _) => Some((down as usize - 1).min(last_line)),
            (Some(line), _) => Some(line.saturating_add_signed(down).min(last_line)),
        };
        if down == 0 && !is_extending {
            self.state.select_column(next_column);
        } else {
            let modifiers = if is_extending { Modifiers::SHIFT } else { Modifiers::NONE };
            self.state.go_to(self.place(next_line, next_column), modifiers, self.lines);
            self.state.is_seeking = true;
        }
        key != Key::Tab || next_column != column
    }
}
