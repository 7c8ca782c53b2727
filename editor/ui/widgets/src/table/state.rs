//! What a table keeps between frames: its selection, its order and what is being typed.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use egui::{Modifiers, Vec2};

/// No row is the heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub row: Option<usize>,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sorting {
    pub column: usize,
    pub is_descending: bool,
}

#[derive(Clone)]
pub(super) struct Typing {
    /// `None` until its field is first drawn, which then starts with the cell's own text, all selected.
    pub text: Option<String>,
    /// Its field takes the keyboard once it is drawn, since a screen reader cannot go to it before.
    pub is_new: bool,
    pub is_changed: bool,
}

#[derive(Clone, Default)]
pub struct State {
    pub sorting: Option<Sorting>,
    /// The cell that keys go to.
    cursor: Option<Place>,
    /// The corner of the selection that Shift leaves where it is.
    anchor: Option<Place>,
    rows: BTreeSet<usize>,
    is_whole_rows: bool,
    pub(super) typing: Option<Typing>,
    /// The caller's own field that last had the keyboard.
    pub(super) field: Option<egui::Id>,
    pub(super) offset: Vec2,
    pub(super) marked: Option<usize>,
    pub(super) is_dragging: bool,
    pub(super) is_seeking: bool,
    pub(super) wants_keyboard: bool,
    pub(super) wants_copy: bool,
}

impl State {
    pub fn cursor(&self) -> Option<Place> {
        self.cursor
    }

    /// The rows of `lines` that have a selected cell. So a row that is hidden is never acted on.
    pub fn selected(&self, lines: &[usize]) -> Vec<usize> {
        lines.iter().copied().filter(|row| self.rows.contains(row)).collect()
    }

    /// Selects one cell, and scrolls to it.
    pub fn select(&mut self, place: Place) {
        self.go_to(place, Modifiers::NONE, &[]);
        self.is_seeking = true;
    }

    pub fn select_rows(&mut self, rows: &[usize]) {
        (self.rows, self.is_whole_rows) = (rows.iter().copied().collect(), true);
    }

    /// Selects the same rows in another column.
    pub fn select_column(&mut self, column: usize) {
        let Some(row) = self.cursor.map_or(self.rows.first().map(|row| Some(*row)), |cursor| Some(cursor.row)) else {
            return;
        };
        self.cursor = Some(Place { row, column });
        self.anchor = Some(Place { row: self.anchor.map_or(row, |anchor| anchor.row), column });
        (self.is_whole_rows, self.is_seeking) = (column == 0, true);
    }

    pub fn deselect(&mut self) {
        (self.cursor, self.anchor, self.typing) = (None, None, None);
        self.rows.clear();
    }

    /// Starts typing in a cell, with `text` or else its own.
    pub fn type_in(&mut self, place: Place, text: Option<String>) {
        self.select(place);
        self.typing = Some(Typing { is_changed: text.is_some(), text, is_new: true });
    }

    /// Ends the typing from outside. Returns the cell and its text, if that was changed.
    pub fn stop_typing(&mut self) -> Option<(Place, String)> {
        let typing = self.typing.take()?;
        if typing.is_changed { self.cursor.zip(typing.text) } else { None }
    }

    pub fn take_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    /// Copies the selection, or else all, when the table is next drawn.
    pub fn copy(&mut self) {
        self.wants_copy = true;
    }

    /// Follows rows and columns that an edit has moved or removed.
    pub fn renumber(&mut self, row: impl Fn(usize) -> Option<usize>, column: impl Fn(usize) -> Option<usize>) {
        let moved = |place: Place| {
            let row = match place.row {
                Some(old) => Some(row(old)?),
                None => None,
            };
            Some(Place { row, column: column(place.column)? })
        };
        self.cursor = self.cursor.and_then(moved);
        self.anchor = self.anchor.and_then(moved);
        self.rows = self.rows.iter().filter_map(|old| row(*old)).collect();
        self.sorting = self.sorting.and_then(|old| Some(Sorting { column: column(old.column)?, ..old }));
        if self.cursor.is_none() {
            self.typing = None;
        }
        // A block that has lost a corner must not turn into whole rows, which Delete would remove.
        if !self.is_whole_rows && self.columns().is_none() {
            self.deselect();
        }
    }

    pub(super) fn keep_within(&mut self, rows: usize, columns: usize) {
        self.renumber(|row| (row < rows).then_some(row), |column| (column < columns).then_some(column));
    }

    /// With Shift this selects a block, and with Ctrl it adds or drops a row. The first column stands for its row.
    pub(super) fn go_to(&mut self, place: Place, modifiers: Modifiers, lines: &[usize]) {
        let line = |place: Place| lines.iter().position(|row| Some(*row) == place.row);
        if modifiers.shift
            && let Some((from, to)) = self.anchor.and_then(line).zip(line(place))
        {
            self.rows = lines[from.min(to)..=from.max(to)].iter().copied().collect();
        } else {
            if !modifiers.command {
                self.rows.clear();
            }
            if let Some(row) = place.row
                && !self.rows.remove(&row)
            {
                self.rows.insert(row);
            }
            self.anchor = Some(place);
        }
        (self.cursor, self.is_whole_rows) = (Some(place), place.column == 0);
    }

    /// `None` for whole rows.
    pub fn columns(&self) -> Option<RangeInclusive<usize>> {
        let (from, to) = (self.anchor?.column, self.cursor?.column);
        (!self.is_whole_rows).then_some(from.min(to)..=from.max(to))
    }

    pub(super) fn has_row(&self, row: usize) -> bool {
        self.rows.contains(&row)
    }

    pub(super) fn has(&self, Place { row, column }: Place) -> bool {
        row.is_some_and(|row| self.has_row(row)) && self.columns().is_none_or(|columns| columns.contains(&column))
    }
}
