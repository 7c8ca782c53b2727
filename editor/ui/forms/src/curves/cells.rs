//! What typing in a curve table's cells does, and deleting them.

use gasworks_analysis::report::counted;
use gasworks_core::authoring::{Name, Referent};
use gasworks_exchange::curve_sheet::{exact, key_at};

use super::{Editor, keys};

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

    pub fn remove_curves(&mut self, rows: &[usize]) {
        let what = if let [row] = rows { self.curves[*row].0.to_string() } else { counted(rows.len(), "curve") };
        self.form.did(format!("remove {what}"));
        for row in rows.iter().rev() {
            self.curves.remove(*row);
        }
        self.memory.refusal = None;
        self.memory.grid.deselect();
    }

    /// Clears keys, or removes a level.
    pub fn clear(&mut self, cells: &[Cell]) {
        self.memory.refusal = None;
        for &cell in cells {
            match cell {
                Cell::Name(_) => {}
                Cell::Level(level) => {
                    self.form.did(format!("remove level {}", exact(level)));
                    keys::move_level(self.curves, level, None);
                    self.memory.spare_levels.retain(|spare| *spare != level);
                }
                Cell::Value(row, level) => {
                    let what = if cells.len() == 1 { self.title(cell) } else { counted(cells.len(), "cell") };
                    self.form.did(format!("clear {what}"));
                    keys::set(&mut self.curves[row].1, level, None);
                    self.keep_column(level);
                }
            }
        }
    }

    fn keep_column(&mut self, level: f64) {
        if !self.memory.spare_levels.contains(&level) {
            self.memory.spare_levels.push(level);
        }
    }

    /// A value follows the typing, so that the preview does. A name or a level waits until it is entered.
    pub fn follow_typing(&mut self, cell: Cell, text: &str) {
        let understood = self.understand(cell, text);
        match cell {
            Cell::Name(_) => self.memory.objection = understood.err(),
            Cell::Level(_) => {}
            Cell::Value(row, level) => {
                let key = match self.memory.before_typing.take() {
                    Some((typed_in, key)) if typed_in == cell => key,
                    _ => self.curves[row].1.iter().find(|key| key.level == level).cloned(),
                };
                let value = key.as_ref().map(|key| key.value);
                self.memory.before_typing = Some((cell, key));
                self.keep_column(level);
                self.enter(understood.unwrap_or(Entry::Value(row, level, value)));
            }
        }
    }

    pub fn abandon_typing(&mut self) {
        self.memory.objection = None;
        if let Some((Cell::Value(row, level), key)) = self.memory.before_typing.clone() {
            self.enter(Entry::Value(row, level, key.map(|key| key.value)));
        }
        self.memory.before_typing = None;
    }

    /// Enters what has been typed, or says why not.
    pub fn finish_typing(&mut self, cell: Cell, text: &str) {
        (self.memory.objection, self.memory.refusal) = (None, None);
        match self.understand(cell, text) {
            Ok(entry) => self.enter(entry),
            Err(reason) => self.refuse(format!("`{}` was not changed: {reason}", self.title(cell))),
        }
        self.memory.before_typing = None;
    }

    /// For a button outside the grid.
    pub fn stop_typing(&mut self) {
        if let Some((place, text)) = self.memory.grid.stop_typing()
            && let Some(cell) = self.cell_at(place)
        {
            self.finish_typing(cell, &text);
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
                // The selection goes along with the column.
                if let Some(shown) = self.memory.levels.iter_mut().find(|level| **level == from) {
                    *shown = to;
                }
            }
            Entry::Value(row, level, value) => {
                self.form.did(format!("change {}", self.title(Cell::Value(row, level))));
                // The key is gone while its cell is empty, and comes back with its shape.
                if let Some((cell, Some(key))) = &self.memory.before_typing
                    && *cell == Cell::Value(row, level)
                {
                    keys::put(&mut self.curves[row].1, key.clone());
                }
                keys::set(&mut self.curves[row].1, level, value);
            }
        }
    }
}
