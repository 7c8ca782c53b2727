//! Improves a layout in columns, one node at a time, until its wires are short and pass behind nothing.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::layout::Link;
use crate::metrics::NODE_GAP as GAP;

/// Wires tested against nodes and other wires, in all. A large graph keeps most of its first layout.
const BUDGET: usize = 6_000_000;

/// Each node's column and top.
#[derive(Clone, Default)]
pub struct Columns(pub Vec<(usize, f32)>);

impl Columns {
    pub fn positions(&self, sizes: &[Vec2]) -> Vec<Pos2> {
        let mut lefts = vec![0.0_f32; self.0.iter().map(|(column, _)| column + 2).max().unwrap_or(0)];
        self.0
            .iter()
            .zip(sizes)
            .for_each(|((column, _), size)| lefts[column + 1] = lefts[column + 1].max(size.x + GAP.x));
        (1..lefts.len()).for_each(|column| lefts[column] += lefts[column - 1]);
        self.0.iter().map(|&(column, top)| pos2(lefts[column], top)).collect()
    }

    /// The others in that column make room.
    fn with(&self, node: usize, (column, top): (usize, f32), sizes: &[Vec2]) -> Self {
        let mut places = self.0.clone();
        places[node] = (column, top);
        let middle = |other: usize| self.0[other].1 + sizes[other].y / 2.0;
        let mut others: Vec<usize> =
            (0..places.len()).filter(|&other| other != node && places[other].0 == column).collect();
        others.sort_by(|&one, &other| middle(one).total_cmp(&middle(other)));
        let (above, below) =
            others.split_at(others.partition_point(|&other| middle(other) < top + sizes[node].y / 2.0));
        above.iter().rev().fold(top, |floor, &other| {
            places[other].1 = places[other].1.min(floor - GAP.y - sizes[other].y);
            places[other].1
        });
        below.iter().fold(top + sizes[node].y, |ceiling, &other| {
            places[other].1 = places[other].1.max(ceiling + GAP.y);
            places[other].1 + sizes[other].y
        });
        Self(places)
    }

    /// In points of wire that one would add to be rid of each flaw.
    fn untidiness(&self, wires: &[Link], sizes: &[Vec2]) -> f32 {
        let rects: Vec<Rect> =
            self.positions(sizes).into_iter().zip(sizes).map(|(at, size)| Rect::from_min_size(at, *size)).collect();
        let ends = |Link { from, to }: &Link| {
            (rects[from.0].right_top() + vec2(0.0, from.1), rects[to.0].left_top() + vec2(0.0, to.1))
        };
        let lines: Vec<(Pos2, Pos2)> = wires.iter().map(ends).collect();
        let height_at =
            |(start, end): (Pos2, Pos2), x: f32| start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x);
        let mut sum = rects.iter().fold(Rect::NOTHING, |all, rect| all.union(*rect)).height() * 0.7;
        for (index, &line @ (start, end)) in lines.iter().enumerate() {
            let rise = (end.y - start.y).abs();
            sum += rise * 0.5 + rise.min(15.0) + (end.x - start.x) * 0.25;
            for rect in rects.iter().filter(|rect| start.x < rect.max.x && rect.max.x < end.x) {
                let (entry, exit) = (height_at(line, rect.min.x.max(start.x)), height_at(line, rect.max.x));
                sum += if entry.max(exit) > rect.min.y - 10.0 && entry.min(exit) < rect.max.y + 10.0 {
                    260.0
                } else {
                    0.0
                };
            }
            for &other in &lines[..index] {
                let (left, right) = (start.x.max(other.0.x), end.x.min(other.1.x));
                let gap = |x| height_at(line, x) - height_at(other, x);
                sum += if left < right && gap(left) * gap(right) < -1.0 { 50.0 } else { 0.0 };
            }
            // What runs first stands highest.
            sum += if index > 0 && lines[index - 1].0 == start && lines[index - 1].1.y > end.y { 80.0 } else { 0.0 };
        }
        sum
    }

    fn alternatives(&self, node: usize, wires: &[Link], sizes: &[Vec2]) -> Vec<(usize, f32)> {
        let (column, top) = self.0[node];
        let (mut tops, mut first, mut last) =
            ([0.0, -30.0, 30.0, -80.0, 80.0].map(|nudge| top + nudge).to_vec(), None, None);
        for Link { from, to } in wires {
            if to.0 == node {
                tops.push(self.0[from.0].1 + from.1 - to.1);
                first = first.max(Some(self.0[from.0].0 + 1));
            } else if from.0 == node {
                tops.push(self.0[to.0].1 + to.1 - from.1);
                last = Some(last.unwrap_or(usize::MAX).min(self.0[to.0].0 - 1));
            }
        }
        let mut columns = vec![first.unwrap_or(column), column, last.unwrap_or(column)];
        columns.dedup();
        let beside = |(other, place): (usize, &(usize, f32))| {
            [place.1 - GAP.y - sizes[node].y, place.1 + sizes[other].y + GAP.y]
        };
        let in_column = |column| {
            let neighbours =
                self.0.iter().enumerate().filter(move |(other, place)| *other != node && place.0 == column);
            tops.iter().copied().chain(neighbours.flat_map(beside)).map(move |top| (column, top))
        };
        columns.into_iter().flat_map(in_column).collect()
    }

    /// All of `wires` run from left to right, and still do afterwards.
    pub fn untangle(&mut self, wires: &[Link], sizes: &[Vec2]) {
        let mut tries = BUDGET / ((wires.len() + 8) * (sizes.len() + wires.len() / 2 + 1));
        let (mut least, mut unimproved) = (self.untidiness(wires, sizes), 0);
        for node in (0..sizes.len()).rev().cycle() {
            unimproved += 1;
            let alternatives = self.alternatives(node, wires, sizes);
            let Some(left) = tries.checked_sub(alternatives.len()).filter(|_| unimproved <= sizes.len()) else {
                return;
            };
            tries = left;
            for tried in alternatives.into_iter().map(|place| self.with(node, place, sizes)).collect::<Vec<_>>() {
                let untidiness = tried.untidiness(wires, sizes);
                if untidiness < least - 0.5 {
                    (*self, least, unimproved) = (tried, untidiness, 0);
                }
            }
        }
    }
}
