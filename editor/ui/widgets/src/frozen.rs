//! A grid whose headers stay put while it scrolls, and of which only the cells in sight are drawn.

use std::ops::Range;

use egui::{Id, Rect, ScrollArea, Ui, UiBuilder, Vec2, pos2, vec2};

use crate::theme::ROW;

/// Lets the last row and column scroll out from under the scroll bars.
const SCROLL_BAR: f32 = 10.0;

/// Rows and columns are numbered from 0, and `None` is the header.
pub struct FrozenGrid {
    /// The width of the rows' headers, and the height of the columns'.
    corner: Vec2,
    rows: usize,
    /// Where each column starts, and last where they end.
    edges: Vec<f32>,
    /// The part in sight.
    frame: Rect,
    scrolled: Vec2,
}

impl FrozenGrid {
    pub fn new(corner: Vec2, rows: usize, widths: impl IntoIterator<Item = f32>) -> Self {
        let ends = widths.into_iter().scan(0.0, |edge, width| {
            *edge += width;
            Some(*edge)
        });
        Self { corner, rows, edges: [0.0].into_iter().chain(ends).collect(), frame: Rect::ZERO, scrolled: Vec2::ZERO }
    }

    /// Fills the room that is left. `overhang` is how far headers reach beyond the last column.
    pub fn show<R>(mut self, ui: &mut Ui, id: Id, overhang: f32, cells: impl FnOnce(&mut Ui, &Self) -> R) -> R {
        self.frame = ui.available_rect_before_wrap();
        let size = self.corner + vec2(self.edges[self.edges.len() - 1] + overhang, self.rows as f32 * ROW);
        let area = ScrollArea::both().id_salt(id).auto_shrink(false).animated(false).min_scrolled_height(0.0);
        let shown = area.show_viewport(ui, |ui, sight| {
            self.scrolled = sight.min.to_vec2();
            ui.set_min_size(size + Vec2::splat(SCROLL_BAR));
            cells(ui, &self)
        });
        shown.inner
    }

    pub fn rect(&self, row: Option<usize>, column: Option<usize>) -> Rect {
        let first = self.frame.min + self.corner - self.scrolled;
        let (top, height) = row.map_or((self.frame.top(), self.corner.y), |row| (first.y + row as f32 * ROW, ROW));
        let (left, width) = column.map_or((self.frame.left(), self.corner.x), |column| {
            (first.x + self.edges[column], self.edges[column + 1] - self.edges[column])
        });
        Rect::from_min_size(pos2(left, top), vec2(width, height))
    }

    /// The part of the grid in which the cells that have a row, a column, both or neither scroll.
    pub fn pane(&self, ui: &mut Ui, has_row: bool, has_column: bool) -> Ui {
        let (corner, Rect { min, max }) = (self.frame.min + self.corner, self.frame);
        let across = if has_column { corner.x..=max.x } else { min.x..=corner.x };
        let down = if has_row { corner.y..=max.y } else { min.y..=corner.y };
        let mut pane = ui.new_child(UiBuilder::new().max_rect(self.frame));
        pane.shrink_clip_rect(Rect::from_x_y_ranges(across, down));
        pane
    }

    pub fn rows_in_sight(&self) -> Range<usize> {
        let row_at = |y: f32| (y / ROW) as usize;
        row_at(self.scrolled.y)..(row_at(self.scrolled.y + self.frame.height() - self.corner.y) + 1).min(self.rows)
    }

    pub fn columns_in_sight(&self) -> Range<usize> {
        let started = |x: f32| self.edges.partition_point(|edge| *edge <= x);
        let right = self.scrolled.x + self.frame.width() - self.corner.x;
        started(self.scrolled.x).saturating_sub(1)..started(right).min(self.edges.len() - 1)
    }

    /// Scrolls a cell out from under the headers, or in from beyond the edge.
    pub fn seek(&self, ui: &Ui, row: usize, column: Option<usize>) {
        let rect = self.rect(Some(row), column);
        let (start, end) = (self.frame.min + self.corner, self.frame.max - Vec2::splat(SCROLL_BAR));
        let by = (start - rect.min).max(Vec2::ZERO) + (end - rect.max).min(Vec2::ZERO);
        ui.scroll_with_delta(vec2(column.map_or(0.0, |_| by.x), by.y));
        ui.ctx().request_repaint();
    }
}
