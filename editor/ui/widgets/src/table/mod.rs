//! The one table widget: a frozen heading and first column, selection, sorting, typing and copying.
//!
//! It asks for only the cells that it needs, and reports what was done as [`Action`]s. A *row* has the number that
//! the caller gave it, whatever the order; a *line* is a row's place on the screen.

mod cell;
mod copying;
mod drawing;
mod geometry;
mod keys;
mod state;
mod typing;

use std::borrow::Cow;

use egui::{Id, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType};

pub use cell::{Cell, Column};
use geometry::Geometry;
pub use state::{Place, Sorting, State};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Without Shift or Ctrl.
    Clicked(Place),
    /// A double click or Enter, on a cell that cannot be typed in.
    Opened(Place),
    /// The caret of a row that folds.
    Toggled(usize),
    /// Each change to the text of the cell that is being typed in.
    Typed(Place, String),
    /// The end of typing that changed the text. A key moves on to the next cell, and a click goes elsewhere.
    Entered { place: Place, text: String, is_by_key: bool },
    /// The same, by Escape.
    Abandoned(Place),
    /// Delete, on these cells that can be typed in.
    Cleared(Vec<Place>),
    /// Delete, on whole rows.
    Deleted(Vec<usize>),
}

pub struct Shown {
    pub rect: Rect,
    pub actions: Vec<Action>,
    /// It has the keyboard, or nothing has and the pointer is on it. So a paste is meant for it.
    pub is_listening: bool,
}

impl Shown {
    /// The row that was clicked anywhere, or that Enter was pressed on.
    pub fn chosen(&self) -> Option<usize> {
        self.row_chosen_in(usize::MAX)
    }

    /// The same, but a click counts only in the first column, which leaves the others free to be selected.
    pub fn followed(&self) -> Option<usize> {
        self.row_chosen_in(0)
    }

    /// The row that was folded or unfolded.
    pub fn toggled(&self) -> Option<usize> {
        self.actions.iter().find_map(|action| if let Action::Toggled(row) = action { Some(*row) } else { None })
    }

    fn row_chosen_in(&self, last_column: usize) -> Option<usize> {
        self.actions.iter().find_map(|action| match action {
            Action::Clicked(place) if place.column <= last_column => place.row,
            Action::Opened(place) => place.row,
            _ => None,
        })
    }
}

#[derive(Clone, Copy)]
enum Height {
    AtMost(f32),
    Fill,
}

type Drawing<'a> = Box<dyn FnMut(&mut Ui, Place, Rect) + 'a>;
type Menu<'a> = Box<dyn FnMut(&mut Ui, Place) + 'a>;
type Writer<'a> = Box<dyn Fn(&[usize]) -> Option<String> + 'a>;

/// ```text
/// let columns = [Column::text("Ability"), Column::number("Casts")];
/// Table::new("casts", columns, casts.len(), |row, column| match column {
///     0 => Cell::text(casts[row].name),
///     _ => Cell::count(casts[row].count),
/// })
/// .sortable()
/// .show(ui);
/// ```
pub struct Table<'a> {
    name: &'a str,
    columns: Vec<Column>,
    rows: usize,
    cell: Box<dyn Fn(usize, usize) -> Cell + 'a>,
    lines: Option<&'a [usize]>,
    copies_every_row: bool,
    height: Height,
    is_sortable: bool,
    has_fields: bool,
    /// What a row is called, if rows can be deleted.
    deletable: Option<&'a str>,
    marked: Option<usize>,
    drawing: Option<Drawing<'a>>,
    menu: Option<Menu<'a>>,
    writer: Option<Writer<'a>>,
}

impl<'a> Table<'a> {
    /// The `name` reads as in "Copy the attributes". It is as tall as its rows, for a page that scrolls.
    pub fn new(
        name: &'a str,
        columns: impl IntoIterator<Item = Column>,
        rows: usize,
        cell: impl Fn(usize, usize) -> Cell + 'a,
    ) -> Self {
        Self {
            name,
            columns: columns.into_iter().collect(),
            rows,
            cell: Box::new(cell),
            lines: None,
            copies_every_row: false,
            height: Height::AtMost(f32::INFINITY),
            is_sortable: false,
            has_fields: false,
            deletable: None,
            marked: None,
            drawing: None,
            menu: None,
            writer: None,
        }
    }

    /// Takes the room that is left, and scrolls in it.
    pub fn fill(self) -> Self {
        Self { height: Height::Fill, ..self }
    }

    pub fn at_most(self, height: f32) -> Self {
        Self { height: Height::AtMost(height), ..self }
    }

    /// By a click on a heading. Thousands of rows are better sorted once, by [`State::sorting`], into [`Self::lines`].
    pub fn sortable(self) -> Self {
        Self { is_sortable: true, ..self }
    }

    /// Shows only these rows, in this order.
    pub fn lines(self, lines: &'a [usize]) -> Self {
        Self { lines: Some(lines), ..self }
    }

    /// The same, where the other rows are only folded away, and so belong in a copy of the whole.
    pub fn unfolded(self, lines: &'a [usize]) -> Self {
        Self { copies_every_row: true, ..self.lines(lines) }
    }

    /// `noun` is what one row is, as in "Delete 3 curves".
    pub fn deletable(self, noun: &'a str) -> Self {
        Self { deletable: Some(noun), ..self }
    }

    /// The row that something else on the page is about. It is scrolled to when it changes.
    pub fn marked(self, marked: Option<usize>) -> Self {
        Self { marked, ..self }
    }

    /// Adds to each cell and heading in sight, as a little plot does.
    pub fn drawing(self, draw: impl FnMut(&mut Ui, Place, Rect) + 'a) -> Self {
        Self { drawing: Some(Box::new(draw)), ..self }
    }

    /// The same for controls, which fill each [`Cell::field`]. Those just out of sight are laid out too, for Tab.
    pub fn fields(self, draw: impl FnMut(&mut Ui, Place, Rect) + 'a) -> Self {
        Self { has_fields: true, ..self.drawing(draw) }
    }

    /// The first items of a cell's menu.
    pub fn menu(self, items: impl FnMut(&mut Ui, Place) + 'a) -> Self {
        Self { menu: Some(Box::new(items)), ..self }
    }

    /// Writes whole rows for the clipboard, where they have to paste back exactly.
    pub fn copied_as(self, write: impl Fn(&[usize]) -> Option<String> + 'a) -> Self {
        Self { writer: Some(Box::new(write)), ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Shown {
        crate::remembering(ui, ui.id().with((self.name, "state")), |ui, state| self.show_with(ui, state))
    }

    /// For a caller that reads or moves the selection.
    pub fn show_with(self, ui: &mut Ui, state: &mut State) -> Shown {
        state.keep_within(self.rows, self.columns.len());
        let lines = self.lines.map_or_else(|| Cow::Owned(self.sorted(state.sorting)), Cow::Borrowed);
        let (id, geometry) = (ui.id().with(self.name), Geometry::new(ui, &self, &lines));
        Pass { table: self, state, lines: &lines, geometry, id, actions: Vec::new() }.show(ui)
    }

    /// Numbers come before text and empty cells last, in either direction.
    fn sorted(&self, sorting: Option<Sorting>) -> Vec<usize> {
        let Some(Sorting { column, is_descending }) = sorting else { return (0..self.rows).collect() };
        let key = |row| {
            let Cell { number, text, .. } = (self.cell)(row, column);
            (row, (number.is_none(), text.is_empty()), number.unwrap_or(0.0), text.to_lowercase())
        };
        let mut rows: Vec<_> = (0..self.rows).map(key).collect();
        rows.sort_by(|(_, class, number, text), (_, other_class, other_number, other_text)| {
            let order = number.total_cmp(other_number).then(text.cmp(other_text));
            class.cmp(other_class).then(if is_descending { order.reverse() } else { order })
        });
        rows.into_iter().map(|(row, ..)| row).collect()
    }

    fn cell_at(&self, place: Place) -> Cell {
        place.row.map_or_else(|| self.columns[place.column].heading.clone(), |row| (self.cell)(row, place.column))
    }
}

/// A table while it is being shown.
struct Pass<'p, 'a> {
    table: Table<'a>,
    state: &'p mut State,
    lines: &'p [usize],
    geometry: Geometry,
    id: Id,
    actions: Vec<Action>,
}

impl Pass<'_, '_> {
    fn show(mut self, ui: &mut Ui) -> Shown {
        let rect = self.geometry.frame;
        // Before the table is registered, which is when egui would pass the keyboard on.
        let is_listening = self.follow_keyboard(ui);
        ui.interact(rect, self.id, Sense::focusable_noninteractive())
            .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Table of {}", self.table.name)));

        let mut area = ScrollArea::both().id_salt(self.id).auto_shrink(false).animated(false);
        let sought = if std::mem::take(&mut self.state.is_seeking) { self.cursor() } else { None };
        let is_newly_marked = std::mem::replace(&mut self.state.marked, self.table.marked) != self.table.marked;
        let marked = if is_newly_marked { self.table.marked.and_then(|row| self.line_of(row)) } else { None };
        if let Some((line, column)) = sought.or(marked.map(|line| (Some(line), 0))) {
            area = area.scroll_offset(self.geometry.offset_showing(self.state.offset, line, column));
        }
        area.min_scrolled_height(rect.height()).max_height(rect.height()).show_viewport(ui, |ui, sight| {
            (self.geometry.offset, self.state.offset) = (sight.min.to_vec2(), sight.min.to_vec2());
            ui.set_min_size(self.geometry.size);
            self.draw(ui);
        });
        // The page that it is on may have to scroll too.
        if let Some((line, column)) = sought
            && let cell = self.geometry.rect(line, column)
            && !ui.clip_rect().y_range().contains(cell.center().y)
        {
            ui.scroll_to_rect(cell, None);
        }
        if std::mem::take(&mut self.state.wants_copy) {
            self.copy_selection(ui);
        }
        crate::copied::show(ui, self.id, rect);
        Shown { rect, actions: self.actions, is_listening }
    }

    /// Its line, which is `None` in the heading, and its column. There is none while its row is hidden.
    fn cursor(&self) -> Option<(Option<usize>, usize)> {
        let Place { row, column } = self.state.cursor()?;
        let Some(row) = row else { return Some((None, column)) };
        Some((Some(self.line_of(row)?), column))
    }

    fn line_of(&self, row: usize) -> Option<usize> {
        self.lines.iter().position(|other| *other == row)
    }

    fn place(&self, line: Option<usize>, column: usize) -> Place {
        Place { row: line.map(|line| self.lines[line]), column }
    }

    fn sort_by(&mut self, column: usize) {
        self.state.sorting = match self.state.sorting {
            Some(sorting) if sorting.column == column && sorting.is_descending => None,
            Some(sorting) if sorting.column == column => Some(Sorting { column, is_descending: true }),
            _ => Some(Sorting { column, is_descending: false }),
        };
    }

    /// What a screen reader says for a cell. The first of a row reads the whole row.
    fn name_of(&self, place: Place, cell: &Cell) -> String {
        let title = &self.table.columns[place.column].heading.text;
        match (&cell.name, place.row) {
            (Some(name), _) => name.clone(),
            (None, None) if self.table.is_sortable => format!("Sort by {title}"),
            (None, None) => format!("Column {title}"),
            (None, Some(_)) if cell.spans_row => cell.text.clone(),
            (None, Some(row)) if place.column > 0 => format!("{title} of {}", (self.table.cell)(row, 0).text),
            (None, Some(row)) => {
                let texts = self.geometry.columns().skip(1).map(|column| (self.table.cell)(row, column).text);
                format!("{}: {}", cell.text, texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
