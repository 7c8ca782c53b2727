//! The text field over the cell that is being typed in.

use egui::{FocusDirection, Key, Margin, Ui, UiBuilder};

use super::{Action, Pass};

/// Beyond the text, which may need more room than its cell has.
const ROOM_TO_TYPE: f32 = 24.0;

impl Pass<'_, '_> {
    pub(super) fn stop_typing(&mut self, is_by_key: bool) {
        if let Some((place, text)) = self.state.stop_typing() {
            self.actions.push(Action::Entered { place, text, is_by_key });
        }
    }

    pub(super) fn field(&mut self, ui: &mut Ui) {
        let Some(mut typing) = self.state.typing.take() else { return };
        let Some((line, column)) = self.cursor() else { return };
        let place = self.place(line, column);
        let cell = self.table.cell_at(place);
        let Some(own_text) = &cell.editable else { return };
        let text = typing.text.get_or_insert_with(|| own_text.clone());
        let (id, is_new) = (self.id.with("field"), std::mem::take(&mut typing.is_new));
        if is_new {
            let end = text.chars().count();
            crate::focus_text(ui.ctx(), id, if typing.is_changed { end } else { 0 }..end);
        }
        let had_keyboard = ui.memory(|memory| memory.has_focus(id));
        if had_keyboard {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }

        let mut rect = self.geometry.rect(line, column);
        let needed = rect.left() + crate::text_width(ui, text) + ROOM_TO_TYPE;
        rect.max.x = needed.min(self.geometry.frame.right()).max(rect.right());
        let field = crate::text_field(text, "", rect.width())
            .id(id)
            .margin(Margin::symmetric(8, 4))
            .min_size(rect.size())
            .return_key(None)
            .horizontal_align(self.table.columns[column].align);
        let mut pane = self.geometry.pane(ui, line.is_some(), column == 0);
        let response = pane.new_child(UiBuilder::new().max_rect(rect)).add(field);
        let response = crate::named(response, &self.name_of(place, &cell));
        if response.changed() {
            typing.is_changed = true;
            self.actions.push(Action::Typed(place, text.clone()));
        }
        self.state.typing = Some(typing);

        let is_pressed = |key: &Key| ui.input(|input| input.key_pressed(*key));
        let is_escaped = is_pressed(&Key::Escape);
        let onwards = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown].into_iter().find(is_pressed);
        let is_pressed_elsewhere = ui.input(|input| input.pointer.any_pressed()) && !response.contains_pointer();
        if is_escaped || (onwards.is_some() && had_keyboard) {
            if let Some(key) = onwards {
                self.stop_typing(true);
                self.step(key, super::keys::modifiers(ui));
            } else if self.state.stop_typing().is_some() {
                self.actions.push(Action::Abandoned(place));
            }
            // The field keeps the keyboard to the end of the frame, so that the entry joins its undo step.
            response.request_focus();
            self.state.take_keyboard();
            ui.ctx().request_repaint();
        } else if is_new {
            // The click that began the typing was not on the field, and must not end it.
            response.request_focus();
        } else if !ui.memory(|memory| memory.has_focus(id)) || is_pressed_elsewhere {
            self.stop_typing(false);
            response.surrender_focus();
        }
    }
}
