//! Where a table's cells are on the screen, and which are in sight.

use std::ops::Range;

use egui::{Color32, Pos2, Rect, Ui, UiBuilder, Vec2, pos2, vec2};

use super::{Cell, Height, Table};
use crate::theme::{self, INDENT, ROW};

pub(super) const MARGIN: f32 = 8.0;
pub(super) const ICON: f32 = 20.0;
/// Lets the last row scroll out from under the scroll bar.
const SCROLL_BAR: f32 = 10.0;
const WIDEST_FITTED: f32 = 340.0;
/// What a fitted column is given beyond its need, where there is room to spare.
const MOST_SLACK: f32 = 36.0;
const NARROWEST_FILLING: f32 = 120.0;
/// A column is fitted to so many rows, spread over the table.
const ROWS_MEASURED: usize = 48;

/// A line of `None` is the heading.
pub(super) struct Geometry {
    /// The part in sight.
    pub frame: Rect,
    pub size: Vec2,
    pub offset: Vec2,
    lines: usize,
    /// Where each column starts, and last where they end.
    edges: Vec<f32>,
}

impl Geometry {
    pub fn new(ui: &Ui, table: &Table, lines: &[usize]) -> Self {
        let room = ui.available_rect_before_wrap();
        let mut edges = vec![0.0];
        for width in widths(ui, table, lines, room.width()) {
            edges.push(edges[edges.len() - 1] + width);
        }
        let width = edges[edges.len() - 1];
        let bar = if width > room.width() { SCROLL_BAR } else { 0.0 };
        let size = vec2(width, (lines.len() + 1) as f32 * ROW + bar);
        let height = match table.height {
            Height::AtMost(most) => size.y.min(most.max(2.0 * ROW)),
            Height::Fill => room.height().max(2.0 * ROW),
        };
        let frame = Rect::from_min_size(room.min, vec2(room.width(), height));
        Self { frame, size, offset: Vec2::ZERO, lines: lines.len(), edges }
    }

    /// Those that are not hidden.
    pub fn columns(&self) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
        (0..self.edges.len() - 1).filter(|column| self.edges[column + 1] > self.edges[*column])
    }

    /// The size of the first heading, which never scrolls.
    fn corner(&self) -> Vec2 {
        vec2(self.edges.get(1).copied().unwrap_or(0.0), ROW)
    }

    pub fn rect(&self, line: Option<usize>, column: usize) -> Rect {
        let left = if column == 0 { 0.0 } else { self.edges[column] - self.offset.x };
        let top = line.map_or(0.0, |line| (line + 1) as f32 * ROW - self.offset.y);
        Rect::from_min_size(self.frame.min + vec2(left, top), vec2(self.edges[column + 1] - self.edges[column], ROW))
    }

    /// As much of a line as is in sight.
    pub fn whole_line(&self, line: usize) -> Rect {
        self.rect(Some(line), 0).with_max_x(self.frame.right().min(self.frame.left() + self.size.x))
    }

    /// The nearest cell to a point.
    pub fn cell_at(&self, point: Pos2) -> Option<(usize, usize)> {
        let from_start = point - self.frame.min;
        let x = if from_start.x < self.corner().x && self.offset.x == 0.0 { 0.0 } else { from_start.x + self.offset.x };
        let column = self.columns().take_while(|column| self.edges[*column] <= x.max(0.0)).last()?;
        let line = ((from_start.y + self.offset.y) / ROW - 1.0) as usize;
        Some((line.min(self.lines.checked_sub(1)?), column))
    }

    /// The part of the table in which such cells show, since they scroll under the heading and the first column.
    pub fn pane(&self, ui: &mut Ui, has_line: bool, is_frozen: bool) -> Ui {
        let (corner, mut clip) = (self.frame.min + self.corner(), self.frame);
        clip.min = pos2(if is_frozen { clip.min.x } else { corner.x }, if has_line { corner.y } else { clip.min.y });
        let mut pane = ui.new_child(UiBuilder::new().max_rect(self.frame));
        pane.shrink_clip_rect(clip);
        pane
    }

    pub fn lines_within(&self, clip: Rect) -> Range<usize> {
        let line_at = |y: f32| ((y - self.frame.top() + self.offset.y) / ROW).max(0.0);
        let end = (line_at(clip.bottom()).ceil() as usize).saturating_sub(1);
        (line_at(clip.top()) as usize).saturating_sub(1)..end.min(self.lines)
    }

    pub fn is_in_sight(&self, column: usize) -> bool {
        let rect = self.rect(None, column);
        column == 0 || (rect.right() > self.frame.left() + self.corner().x && rect.left() < self.frame.right())
    }

    /// The nearest to `offset` at which a cell is whole.
    pub fn offset_showing(&self, mut offset: Vec2, line: Option<usize>, column: usize) -> Vec2 {
        if column > 0 {
            let (start, end) = (self.edges[column] - self.corner().x, self.edges[column + 1] - self.frame.width());
            offset.x = offset.x.max(end).min(start);
        }
        if let Some(line) = line {
            let top = line as f32 * ROW;
            let bar = if self.size.x > self.frame.width() { SCROLL_BAR } else { 0.0 };
            // By whole lines, so that none is left half under the heading.
            let least = ((top + 2.0 * ROW + bar - self.frame.height()) / ROW).ceil() * ROW;
            offset.y = offset.y.max(least).min(top);
        }
        offset.min(self.size - self.frame.size()).max(Vec2::ZERO)
    }
}

/// What comes before a cell's text.
fn lead(cell: &Cell) -> f32 {
    let indents = cell.depth + usize::from(cell.is_open.is_some());
    indents as f32 * INDENT + if cell.icon.is_some() { ICON } else { 0.0 }
}

fn widths(ui: &Ui, table: &Table, lines: &[usize], room: f32) -> Vec<f32> {
    let needed = |cell: &Cell, font| {
        let text = crate::shortened(&cell.text, 80).into_owned();
        lead(cell) + ui.painter().layout_no_wrap(text, font, Color32::PLACEHOLDER).size().x + 2.0 * MARGIN + 1.0
    };
    let fitted = |index: usize| {
        let rows = lines.iter().step_by(lines.len().div_ceil(ROWS_MEASURED).max(1));
        let mut cells: Vec<Cell> = rows.map(|row| (table.cell)(*row, index)).filter(|cell| !cell.spans_row).collect();
        // The one with the most letters is not always the widest.
        cells.sort_by_key(|cell| std::cmp::Reverse(cell.text.len() * 7 + lead(cell) as usize));
        let cells = cells.iter().take(3).map(|cell| needed(cell, theme::body())).fold(0.0, f32::max) + 4.0;
        let buttons = if index == 0 { ROW } else { 0.0 } + if table.is_sortable { 10.0 } else { 0.0 };
        cells
            .min(WIDEST_FITTED.max(room * 0.4))
            .max(needed(&table.columns[index].heading, super::drawing::heading_font()) + buttons)
    };
    let columns = table.columns.iter().enumerate();
    let mut widths: Vec<f32> =
        columns.map(|(index, column)| column.width.unwrap_or_else(|| fitted(index)).ceil()).collect();
    let spare = |widths: &[f32]| room.floor() - widths.iter().sum::<f32>();
    if let Some(filling) = table.columns.iter().position(|column| column.is_filling) {
        widths[filling] = (widths[filling] + spare(&widths)).max(widths[filling].min(NARROWEST_FILLING));
    } else {
        let slack = (spare(&widths) / widths.len() as f32).floor().clamp(0.0, MOST_SLACK);
        for (width, column) in widths.iter_mut().zip(&table.columns) {
            if column.width.is_none() {
                *width += slack;
            }
        }
    }
    // The first column never scrolls, so it has to leave room for those that do.
    if widths.len() > 1 && spare(&widths) < 0.0 {
        widths[0] = (widths[0] + spare(&widths)).max(widths[0].min(room * 0.45)).floor().max(ROW);
    }
    widen_to_edge(&mut widths, room.floor());
    widths
}

/// Widens the columns that are in sight at first, so that the edge does not cut through the next one.
fn widen_to_edge(widths: &mut [f32], room: f32) {
    let (mut whole, mut spare) = (0, room);
    while whole < widths.len() && widths[whole] <= spare {
        spare -= widths[whole];
        whole += 1;
    }
    let shown = widths[..whole].iter().filter(|width| **width > 0.0).count();
    if whole == widths.len() || shown < 2 {
        return;
    }
    let share = (spare / shown as f32).floor();
    for width in widths[..whole].iter_mut().filter(|width| **width > 0.0) {
        *width += share;
    }
    widths[0] += spare - share * shown as f32;
}
