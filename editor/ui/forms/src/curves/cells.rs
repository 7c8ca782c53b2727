//! The keyboard in a curve table's grid: moving, typing and clearing, as in a spreadsheet.

use egui::{Align, Event, FocusDirection, Key, Margin, Rect, RichText, Ui, UiBuilder};
use gasworks_core::authoring::{Name, Referent};
use gasworks_exchange::curve_sheet::{exact, key_at};
use widgets::theme::palette;

use super::{Editor, keys};
use crate::problem_text;

/// Columns are known by their level, because an edit can reorder them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Name(usize),
    Level(f64),
    Value(usize, f64),
}

impl Cell {
    pub fn row(self) -> Option<usize> {
        match self {
            Self::Name(row) | Self::Value(row, _) => Some(row),
            Self::Level(_) => None,
        }
    }

    pub fn level(self) -> Option<f64> {
        match self {
            Self::Level(level) | Self::Value(_, level) => Some(level),
            Self::Name(_) => None,
        }
    }
}

/// What is being typed in the selected cell.
#[derive(Clone)]
pub struct Typing {
    text: String,
    /// The key that the cell had. Values follow the typing, and go back to this if it is given up.
    key: Option<f64>,
    /// Its field takes the keyboard once it is drawn, since a screen reader cannot go to it before.
    is_new: bool,
    is_changed: bool,
}

enum Entry {
    Name(usize, Name),
    Level { from: f64, to: f64 },
    Value(usize, f64, Option<f64>),
}

impl Editor<'_, '_> {
    /// What a screen reader and the Edit menu call a cell.
    pub fn title(&self, cell: Cell) -> String {
        match cell {
            Cell::Name(row) => format!("Curve {}", self.curves[row].0),
            Cell::Level(level) => format!("Level {}", exact(level)),
            Cell::Value(row, level) => format!("{} at level {}", self.curves[row].0, exact(level)),
        }
    }

    /// What formulas call a row.
    pub fn full_name(&self, row: &Name) -> Name {
        format!("{}.{row}", self.form.asset.name).as_str().into()
    }

    /// Call before the grid is registered, which is when egui would pass the keyboard on.
    pub fn follow_keyboard(&mut self, ui: &Ui) {
        if std::mem::take(&mut self.memory.wants_keyboard) && self.memory.typing.is_none() {
            ui.memory_mut(|memory| memory.request_focus(self.id));
        }
        if !ui.memory(|memory| memory.has_focus(self.id)) {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            let cell = *self.memory.selected.get_or_insert(Cell::Name(0));
            match event {
                _ if self.curves.is_empty() => return,
                // The field reads the same event, which replaces its selected text.
                Event::Text(text) if !text.trim().is_empty() => return self.start_typing(ui, cell),
                Event::Key { key: key @ (Key::Enter | Key::F2), pressed: true, modifiers, .. } => {
                    ui.input_mut(|input| input.consume_key(modifiers, key));
                    return self.start_typing(ui, cell);
                }
                Event::Key { key, pressed: true, repeat: false, .. } if widgets::deletes(ui.ctx(), key) => {
                    self.remove(cell)
                }
                Event::Key { key: Key::Backspace, pressed: true, .. } if matches!(cell, Cell::Value(..)) => {
                    self.remove(cell)
                }
                Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command => {
                    let leaves_the_grid = !self.step(key, modifiers.shift) && key == Key::Tab;
                    if !leaves_the_grid {
                        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
                    }
                }
                _ => {}
            }
        }
    }

    /// Moves the selection as this key does, and says whether it moved.
    fn step(&mut self, key: Key, is_back: bool) -> bool {
        let (Some(cell), levels) = (self.memory.selected, self.levels()) else { return false };
        // Names and levels are the column and the row numbered 0.
        let row = cell.row().map_or(0, |row| row + 1);
        let column = cell.level().map_or(0, |level| levels.partition_point(|other| *other <= level));
        let (row, column) = match (key, is_back) {
            (Key::ArrowUp, _) | (Key::Enter, true) => (row.saturating_sub(1), column),
            (Key::ArrowDown | Key::Enter, _) => (row + 1, column),
            (Key::ArrowLeft, _) | (Key::Tab, true) => (row, column.saturating_sub(1)),
            (Key::ArrowRight | Key::Tab, _) => (row, column + 1),
            (Key::Home, _) => (row, 1),
            (Key::End, _) => (row, levels.len()),
            _ => return false,
        };
        let next = match (row.min(self.curves.len()).checked_sub(1), column.min(levels.len()).checked_sub(1)) {
            (Some(row), Some(column)) => Cell::Value(row, levels[column]),
            (Some(row), None) => Cell::Name(row),
            (None, Some(column)) => Cell::Level(levels[column]),
            (None, None) => cell,
        };
        self.select(next);
        next != cell
    }

    /// Removes a curve or a level, or clears a key.
    pub fn remove(&mut self, cell: Cell) {
        (self.memory.typing, self.memory.refusal) = (None, None);
        match cell {
            Cell::Name(row) => {
                self.form.did(format!("remove {}", self.curves.remove(row).0));
                self.memory.selected = None;
            }
            Cell::Level(level) => {
                self.form.did(format!("remove level {}", exact(level)));
                keys::move_level(self.curves, level, None);
                self.memory.spare_levels.retain(|spare| *spare != level);
                self.memory.selected = None;
            }
            Cell::Value(row, level) => {
                self.form.did(format!("clear {}", self.title(cell)));
                keys::set(&mut self.curves[row].1, level, None);
                self.memory.spare_levels.push(level);
            }
        }
    }

    pub fn start_typing(&mut self, ui: &Ui, cell: Cell) {
        let (text, key) = match cell {
            Cell::Name(row) => (self.curves[row].0.to_string(), None),
            Cell::Level(level) => (exact(level), None),
            Cell::Value(row, level) => {
                self.memory.spare_levels.push(level);
                let key = key_at(&self.curves[row].1, level);
                (key.map(exact).unwrap_or_default(), key)
            }
        };
        ui.ctx().request_repaint();
        self.select(cell);
        self.memory.typing = Some(Typing { text, key, is_new: true, is_changed: false });
    }

    /// Enters what has been typed, or says why not.
    pub fn stop_typing(&mut self) {
        let (Some(cell), Some(typing)) = (self.memory.selected, self.memory.typing.take()) else { return };
        if typing.is_changed {
            match self.understand(cell, &typing.text) {
                Ok(entry) => {
                    self.memory.refusal = None;
                    self.enter(entry);
                }
                Err(reason) => self.refuse(format!("`{}` was not changed: {reason}", self.title(cell))),
            }
        }
    }

    fn understand(&self, cell: Cell, text: &str) -> Result<Entry, String> {
        let text = text.trim();
        let number =
            || widgets::parse_number(text).ok_or_else(|| format!("`{}` is not a number", widgets::shortened(text, 40)));
        match cell {
            Cell::Name(_) if text.is_empty() => Err("a curve needs a name".into()),
            Cell::Name(row) => match self.curves.position(&text.into()) {
                Some(other) if other != row => Err(format!("there is already a curve `{}`", self.curves[other].0)),
                _ => Ok(Entry::Name(row, text.into())),
            },
            Cell::Level(from) => match number()? + 0.0 {
                to if to != from && self.levels().contains(&to) => Err(format!("there is already a level {text}")),
                to => Ok(Entry::Level { from, to }),
            },
            Cell::Value(row, level) => Ok(Entry::Value(row, level, (!text.is_empty()).then(number).transpose()?)),
        }
    }

    fn enter(&mut self, entry: Entry) {
        match entry {
            Entry::Name(row, name) => {
                let (old, new) = (self.full_name(&self.curves[row].0), self.full_name(&name));
                if old != new && !self.form.renames_uses(Referent::Curve(old), &new) {
                    let old = std::mem::replace(&mut self.curves[row].0, name);
                    self.form.did(format!("rename {old}"));
                }
            }
            Entry::Level { from, to } => {
                self.form.did(format!("move level {} to {}", exact(from), exact(to)));
                keys::move_level(self.curves, from, Some(to));
                self.memory.spare_levels.retain(|spare| *spare != from);
                if self.curves.iter().all(|(_, keys)| key_at(keys, to).is_none()) {
                    self.memory.spare_levels.push(to);
                }
                self.select(Cell::Level(to));
            }
            Entry::Value(row, level, value) => {
                self.form.did(format!("change {}", self.title(Cell::Value(row, level))));
                keys::set(&mut self.curves[row].1, level, value);
            }
        }
    }

    /// The text field over the selected cell, while that is typed in.
    pub fn cell_field(&mut self, ui: &mut Ui, rect: Rect) {
        let (Some(cell), Some(mut typing)) = (self.memory.selected, self.memory.typing.take()) else { return };
        let (id, is_new) = (self.id.with("typed"), std::mem::take(&mut typing.is_new));
        if is_new {
            widgets::focus_text(ui.ctx(), id, 0..typing.text.chars().count());
        }
        let had_keyboard = ui.memory(|memory| memory.has_focus(id));
        if had_keyboard {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
        let field = widgets::text_field(&mut typing.text, "", rect.width())
            .id(id)
            .margin(Margin::symmetric(6, 3))
            .min_size(rect.size())
            .return_key(None)
            .horizontal_align(if cell.level().is_some() { Align::Max } else { Align::Min });
        let response = widgets::named(ui.new_child(UiBuilder::new().max_rect(rect)).add(field), &self.title(cell));
        typing.is_changed |= response.changed();

        let pressed = |key: &Key| ui.input(|input| input.key_pressed(*key));
        let is_pressed_elsewhere = ui.input(|input| input.pointer.any_pressed()) && !response.contains_pointer();
        let is_escaped = pressed(&Key::Escape);
        let onwards = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown].into_iter().find(pressed);
        let understood = self.understand(cell, &typing.text);
        if let Some(reason) = understood.as_ref().err().filter(|_| typing.is_changed && cell.level().is_none()) {
            response.show_tooltip_text(RichText::new(problem_text(reason, None)).color(palette(ui).error));
        }
        if let (Cell::Value(row, level), true) = (cell, typing.is_changed) {
            self.enter(understood.ok().filter(|_| !is_escaped).unwrap_or(Entry::Value(row, level, typing.key)));
        }
        self.memory.typing = (!is_escaped).then_some(typing);
        if is_escaped || onwards.is_some() && had_keyboard {
            self.stop_typing();
            onwards.map(|key| self.step(key, ui.input(|input| input.modifiers.shift)));
            // The field keeps the keyboard to the end of the frame, so that this joins its undo step.
            response.request_focus();
            self.memory.wants_keyboard = true;
            ui.ctx().request_repaint();
        } else if is_new {
            // The click that began the typing was not on the field, and must not end it.
            response.request_focus();
        } else if !ui.memory(|memory| memory.has_focus(id)) || is_pressed_elsewhere {
            self.stop_typing();
            response.surrender_focus();
        }
    }
}
