//! Breaks a long graph into rows, like a line of text, so that it can be read in a canvas of a given shape.

use std::ops::Range;

use egui::{Pos2, Rect, Vec2, vec2};

use crate::layout::Link;
use crate::untangle::Columns;

/// Has room for the wire that runs back to the next row, with its count.
const ROW_GAP: f32 = 42.0;
/// A graph that fits at this scale stays in one row.
const COMFORTABLE: f32 = 0.85;
/// So does one that would not fit at this scale in any case.
const HOPELESS: f32 = 0.5;
const MOST_ROWS: usize = 6;

/// What the nodes of a column cover, and how many wires pass into it or beyond from the left.
struct Column {
    number: usize,
    bounds: Rect,
    crossings: usize,
}

/// The positions of the nodes, from the origin.
pub fn wrap(places: &Columns, links: &[Link], sizes: &[Vec2], room: Vec2) -> Vec<Pos2> {
    let mut positions = places.positions(sizes);
    let columns = columns(places, links, &positions, sizes);
    let bounds = |row: &Range<usize>| columns[row.clone()].iter().fold(Rect::NOTHING, |all, one| all.union(one.bounds));
    let scale = |rows: &[Range<usize>]| {
        let sizes = rows.iter().map(|row| bounds(row).size());
        let size = sizes.fold(vec2(0.0, -ROW_GAP), |all, row| vec2(all.x.max(row.x), all.y + ROW_GAP + row.y));
        (room / size).min_elem().min(1.0)
    };
    // A break costs a little, and each further wire that has to run back costs more.
    let merit = |rows: &[Range<usize>]| {
        let cost = |row: &Range<usize>| 0.96 * 0.88_f32.powi(columns[row.start].crossings.max(1) as i32 - 1);
        scale(rows) * rows[1..].iter().map(cost).product::<f32>()
    };
    let whole = 0..columns.len();
    let mut best = vec![whole.clone()];
    if columns.len() > 1 && scale(&best) < COMFORTABLE {
        for count in 2..=MOST_ROWS {
            for slack in [1.0, 1.15, 1.3, 1.5] {
                let rows = rows_within(&columns, bounds(&whole).width() / count as f32 * slack);
                if scale(&rows) >= HOPELESS && merit(&rows) > merit(&best) {
                    best = rows;
                }
            }
        }
    }
    let mut top = 0.0;
    for row in best {
        let shift = vec2(0.0, top) - bounds(&row).min.to_vec2();
        for (position, (number, _)) in positions.iter_mut().zip(&places.0) {
            if (columns[row.start].number..=columns[row.end - 1].number).contains(number) {
                *position += shift;
            }
        }
        top += bounds(&row).height() + ROW_GAP;
    }
    positions
}

/// Those that hold a node, from the left.
fn columns(places: &Columns, links: &[Link], positions: &[Pos2], sizes: &[Vec2]) -> Vec<Column> {
    let count = places.0.iter().map(|(column, _)| column + 1).max().unwrap_or(0);
    let mut columns: Vec<Column> =
        (0..count).map(|number| Column { number, bounds: Rect::NOTHING, crossings: 0 }).collect();
    for (node, &(column, _)) in places.0.iter().enumerate() {
        columns[column].bounds |= Rect::from_min_size(positions[node], sizes[node]);
    }
    for Link { from, to } in links {
        for column in columns.iter_mut().take(places.0[to.0].0 + 1).skip(places.0[from.0].0 + 1) {
            column.crossings += 1;
        }
    }
    columns.retain(|column| column.bounds.is_finite());
    columns
}

/// Each row ends near `width`, where the fewest wires are cut.
fn rows_within(columns: &[Column], width: f32) -> Vec<Range<usize>> {
    let (mut rows, mut start) = (Vec::new(), 0);
    while start < columns.len() {
        let right = columns[start].bounds.left() + width;
        let mut end = start + columns[start..].partition_point(|column| column.bounds.right() <= right).max(1);
        if end < columns.len() {
            end = (start + 1..=end).rev().take(2).min_by_key(|end| columns[*end].crossings).unwrap_or(end);
        }
        rows.push(start..end);
        start = end;
    }
    rows
}
