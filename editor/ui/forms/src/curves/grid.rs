//! A curve table as the table widget's columns, cells and menu.

use std::cell::RefCell;
use std::collections::HashMap;

use egui::{Align, Layout, Rect, RichText, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{number, rounded};
use gasworks_core::authoring::*;
use gasworks_exchange::curve_sheet::{self, Curves, exact, key_at, put_in_order, unmistakable};
use widgets::table::{self, Action, Column, Place, Table};
use widgets::theme::{self, ROW, palette};

use super::cells::Cell;
use super::{Editor, hues};
use crate::problem_text;

const NARROWEST_CELL: f32 = 62.0;
const WIDEST_CELL: f32 = 96.0;

/// What a cross or a menu's item asked for. It waits until the grid is drawn, since it can change the rows.
#[derive(Clone, Copy)]
enum Request {
    Remove(Cell),
    Sort(usize),
    ResetTangents(usize),
}

impl Editor<'_, '_> {
    pub fn grid(&mut self, ui: &mut Ui, tallest: f32) {
        if let Some([Segment::Field("curves"), Segment::Key(name), ..]) = self.form.revealing()
            && let Some(row) = self.curves.position(name)
        {
            self.stop_typing();
            self.select(Cell::Name(row));
        }
        self.follow_levels();
        let (lines, count, selected) = (self.lines(), self.curves.len(), self.selected());
        let mut state = std::mem::take(&mut self.memory.grid);
        let (hues, curves, mut problems) = (hues(ui), RefCell::new(HashMap::new()), Vec::new());
        let (mut crossed, mut chosen) = (None, None);
        let cell = |row: usize, column| match self.cell_at(Place { row: Some(row), column }) {
            Some(cell) => {
                let mut curves = curves.borrow_mut();
                let cell = self.cell(cell, curves.entry(row).or_insert_with(|| self.curve(row)).as_ref());
                if column == 0 { cell.icon(("●", hues[row % hues.len()])) } else { cell }
            }
            None => table::Cell { spans_row: true, ..table::Cell::field("") },
        };
        let shown = Table::new("curves", self.columns(ui), lines.len(), cell)
            .lines(&lines)
            .at_most(tallest.max(3.5 * ROW))
            .deletable("curve")
            .copied_as(|rows| {
                let mut chosen = Curves::default();
                chosen.extend(rows.iter().map(|row| self.curves[*row].clone()));
                curve_sheet::write(&chosen).ok()
            })
            .drawing(|ui, place, rect| match (self.cell_at(place), place.row) {
                (Some(cell), _) => crossed = crossed.or(self.decorate(ui, rect, cell, selected == Some(cell))),
                (None, Some(row)) => problems.push((row, rect, ui.clip_rect())),
                (None, None) => {}
            })
            .menu(|ui, place| chosen = self.cell_at(place).and_then(|cell| self.menu(ui, cell)))
            .show_with(ui, &mut state);
        self.memory.grid = state;
        self.problems(ui, &lines, &problems);

        for action in shown.actions {
            match action {
                Action::Deleted(rows) => self.remove_curves(&rows),
                Action::Cleared(places) => {
                    self.clear(&Vec::from_iter(places.into_iter().filter_map(|at| self.cell_at(at))))
                }
                Action::Abandoned(_) => self.abandon_typing(),
                Action::Clicked(place) if selected.is_some() && self.cell_at(place) == selected => {
                    self.memory.grid.type_in(place, None);
                }
                Action::Typed(place, text) if let Some(cell) = self.cell_at(place) => self.follow_typing(cell, &text),
                Action::Entered { place, text, .. } if let Some(cell) = self.cell_at(place) => {
                    self.finish_typing(cell, &text)
                }
                _ => {}
            }
        }
        match crossed.or(chosen) {
            _ if self.curves.len() != count => {}
            Some(Request::Remove(Cell::Name(row))) => self.remove_curves(&[row]),
            Some(Request::Remove(cell)) => self.clear(&[cell]),
            Some(Request::Sort(row)) => {
                put_in_order(&mut self.curves[row].1);
                self.form.did(format!("sort the keys of {}", self.curves[row].0));
            }
            Some(Request::ResetTangents(row)) => self.reset_tangents(row),
            None => {}
        }
    }

    /// Each curve's row, and under it a row for each of its problems. Those are numbered after all the curves.
    fn lines(&mut self) -> Vec<usize> {
        let (mut lines, mut next) = (Vec::new(), self.curves.len());
        for (row, (name, _)) in self.curves.iter().enumerate() {
            let problems = self.form.at("curves", |form| form.at(name, |form| form.problems_here().count()));
            lines.push(row);
            lines.extend(next..next + problems);
            next += problems;
        }
        lines
    }

    /// Draws those of the rows in sight. The others are claimed too, or the form would list them at its end.
    fn problems(&mut self, ui: &mut Ui, lines: &[usize], in_sight: &[(usize, Rect, Rect)]) {
        for pair in lines.windows(2).filter(|pair| pair[0] < self.curves.len() && pair[1] >= self.curves.len()) {
            let found = in_sight.iter().find(|(row, ..)| *row == pair[1]);
            let (rect, clip) = found.map_or((ui.max_rect(), Rect::ZERO), |(_, rect, clip)| (*rect, *clip));
            let room = Rect::from_min_size(rect.min + vec2(8.0, 4.0), vec2(ui.available_width() - 8.0, ROW));
            let mut under = ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::top_down(Align::Min)));
            under.shrink_clip_rect(clip);
            let name = &self.curves[pair[0]].0;
            self.form.at("curves", |form| form.at(name, |form| form.show_problems(&mut under)));
        }
    }

    fn columns(&self, ui: &Ui) -> Vec<Column> {
        let longest = self.curves.names().map(Name::as_str).max_by_key(|name| name.len()).unwrap_or_default();
        let names = (widgets::text_width(ui, longest) + 2.5 * ROW).min(ui.available_width() * 0.35).max(120.0).floor();
        let levels = &self.memory.levels;
        let width = ((ui.available_width() - names) / levels.len().max(1) as f32).floor();
        let mut columns = vec![Column::text("Level").width(names)];
        for level in levels {
            let mut column = Column::number("").width(width.clamp(NARROWEST_CELL, WIDEST_CELL));
            column.heading = self.cell(Cell::Level(*level), None).color(palette(ui).text);
            columns.push(column);
        }
        columns
    }

    fn cell(&self, cell: Cell, curve: Option<&Curve>) -> table::Cell {
        let typed = |text: String| table::Cell { editable: Some(text.clone()), ..table::Cell::text(text) };
        let shown = match cell {
            Cell::Name(row) => typed(self.curves[row].0.to_string()),
            Cell::Level(level) => typed(exact(level)),
            Cell::Value(row, level) => match (key_at(&self.curves[row].1, level), curve.map(|curve| curve.at(level))) {
                (Some(key), _) => {
                    let full = exact(key);
                    let text = if full.len() > 6 { rounded(key) } else { full.clone() };
                    table::Cell {
                        editable: Some(full),
                        copied: Some(unmistakable(key)),
                        ..table::Cell::number(key, text)
                    }
                }
                (None, between) => {
                    let gives = between.map(|value| format!(", where the curve gives {}", number(value)));
                    table::Cell {
                        editable: Some(String::new()),
                        copied: Some(String::new()),
                        implied: Some("no key"),
                        ..table::Cell::text(between.map_or("–".to_owned(), rounded))
                    }
                    .help(format!("No key here{}. Type a value to make one.", gives.unwrap_or_default()))
                }
            },
        };
        shown.named(self.title(cell))
    }

    /// The cross on a name or a level, and what is wrong with a name that is being typed.
    fn decorate(&self, ui: &Ui, rect: Rect, cell: Cell, is_selected: bool) -> Option<Request> {
        let (name, left) = match cell {
            _ if !is_selected && !ui.rect_contains_pointer(rect) => return None,
            Cell::Name(row) => (format!("Remove {}", self.curves[row].0), rect.right() - ROW + 4.0),
            Cell::Level(level) => (format!("Remove level {}", exact(level)), rect.left()),
            Cell::Value(..) => return None,
        };
        let cross = Rect::from_x_y_ranges(left..=left + ROW - 4.0, rect.y_range());
        let response = ui.interact(cross, self.id.with(&name), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let ink = if response.hovered() { palette(ui).error } else { palette(ui).label };
        ui.painter().text(cross.center(), egui::Align2::CENTER_CENTER, icon::X, theme::small(), ink);
        if is_selected && let Some(objection) = &self.memory.objection {
            response.show_tooltip_text(RichText::new(problem_text(objection, None)).color(palette(ui).error));
        }
        response.on_hover_text(name).clicked().then_some(Request::Remove(cell))
    }

    fn menu(&self, ui: &mut Ui, cell: Cell) -> Option<Request> {
        match cell {
            Cell::Name(row) => {
                let is_unsorted = self.curve(row).is_none() && !self.curves[row].1.is_empty();
                let sorts = is_unsorted && ui.button("Sort keys").clicked();
                let resets = self.has_own_tangents(row) && ui.button("Make tangents automatic").clicked();
                self.form.name_items(ui, &Referent::Curve(self.full_name(&self.curves[row].0)));
                sorts.then_some(Request::Sort(row)).or(resets.then_some(Request::ResetTangents(row)))
            }
            Cell::Level(level) => {
                let item = widgets::explained_item(ui, &format!("Remove level {}", exact(level)), "Delete", false);
                item.clicked().then_some(Request::Remove(cell))
            }
            Cell::Value(..) => None,
        }
    }
}
