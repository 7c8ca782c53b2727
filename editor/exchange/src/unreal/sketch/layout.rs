//! Makes a sketch's steps an ability's nodes, in rows and columns, each remark a comment box round its node.
//!
//! Unreal's own places are no use: a sketch joins several graphs, and has none of the nodes that fill them most.

use std::collections::hash_map::{Entry, HashMap};

use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::{add_node, node_mut, outlets};
use indexmap::IndexSet;

use super::steps::{Step, Steps};

/// The canvas measures nodes only as it draws them, so these are the most that they come to.
const NODE_WIDTH: f64 = 230.0;
const NODE_HEIGHT: f64 = 60.0;
const LINE_HEIGHT: f64 = 21.0;
const GAP: f64 = 44.0;
/// From a comment box's edge to its node, beside and above.
const MARGIN: (f64, f64) = (26.0, 46.0);
const LETTER_WIDTH: f64 = 7.4;
const WIDEST_BOX: f64 = 400.0;

fn box_width(text: &str, most: f64) -> f64 {
    (text.chars().count() as f64 * LETTER_WIDTH + 24.0).round().clamp(NODE_WIDTH + MARGIN.0, most)
}

fn width(step: &Step) -> f64 {
    match (&step.remark, step.as_node()) {
        (Some(remark), _) => box_width(remark, WIDEST_BOX),
        (None, Some(Node::End | Node::Commit { .. })) => NODE_WIDTH * 0.7,
        (None, _) => NODE_WIDTH + MARGIN.0,
    }
}

fn height(step: &Step) -> f64 {
    let lines = match step.as_node() {
        Some(Node::Do { actions, .. }) => actions.len(),
        Some(Node::Projectile { actions, .. }) => actions.len() + 1,
        Some(Node::Montage { notifies, windows, .. }) => notifies.len() + windows.len().min(1) + 3,
        Some(Node::Commit { .. } | Node::Branch { .. } | Node::Repeat { .. }) => 2,
        _ => 1,
    };
    MARGIN.1 + NODE_HEIGHT + lines as f64 * LINE_HEIGHT
}

/// Each step's column and row. A step stands right of all that lead to it, and the first after another in its row.
fn cells(steps: &Steps, roots: &[usize]) -> HashMap<usize, (usize, usize)> {
    let (mut cells, mut finished, mut rows) = (HashMap::new(), IndexSet::new(), 0);
    let mut pending: Vec<(usize, Option<usize>, bool)> = roots.iter().rev().map(|root| (*root, None, false)).collect();
    let mut last_placed = None;
    while let Some((index, from, is_leaving)) = pending.pop() {
        if is_leaving {
            finished.insert(index);
        } else if let Entry::Vacant(cell) = cells.entry(index) {
            rows += usize::from(last_placed.is_some() && from != last_placed);
            cell.insert((0, rows));
            last_placed = Some(index);
            pending.push((index, None, true));
            pending.extend(steps.0[index].outcomes.iter().flatten().rev().map(|next| (*next, Some(index), false)));
        }
    }
    for (order, index) in finished.iter().enumerate().rev() {
        let column = cells[index].0 + 1;
        // A wire to a step that finished later leads back.
        for next in steps.0[*index].outcomes.iter().flatten().filter(|next| finished.get_index_of(*next) < Some(order))
        {
            cells.entry(*next).and_modify(|cell| cell.0 = cell.0.max(column));
        }
    }
    cells
}

/// Where each column or row starts, from the sizes of what is in them.
fn starts(sizes: impl Iterator<Item = (usize, f64)>, first: f64, gap: f64) -> Vec<f64> {
    let mut largest = Vec::<f64>::new();
    for (index, size) in sizes {
        largest.resize(largest.len().max(index + 1), 0.0);
        largest[index] = largest[index].max(size);
    }
    let ends = largest.into_iter().scan(first, |place, size| Some((*place += size + gap, *place).1));
    [first].into_iter().chain(ends).collect()
}

/// `loose` are steps that no wire leads to, and `remarks` are about none.
pub fn place(mut steps: Steps, start: Vec<usize>, loose: Vec<usize>, remarks: Vec<String>, ability: &mut Ability) {
    let [start, loose] = steps.tidy([start, loose]);
    let roots = [&start[..], &loose].concat();
    let (order, cells) = (steps.reachable(&roots), cells(&steps, &roots));
    let lefts = starts(order.iter().map(|index| (cells[index].0, width(&steps.0[*index]))), 0.0, GAP);
    let tops = starts(order.iter().map(|index| (cells[index].1, height(&steps.0[*index]))), 0.0, GAP / 3.0);

    let mut names = HashMap::new();
    for &index in &order {
        let step = &steps.0[index];
        let Some(node) = step.as_node() else { continue };
        let name = add_node(ability, super::variable_name(&step.name).as_str(), node.clone());
        let (left, top) = (lefts[cells[&index].0], tops[cells[&index].1]);
        ability.layout.push((name.clone(), (Number((left + MARGIN.0).round()), Number((top + MARGIN.1).round()))));
        if let Some(text) = step.remark.clone() {
            let (position, size) =
                ((Number(left.round()), Number(top.round())), (Number(width(step)), Number(height(step))));
            ability.comment_boxes.push(CommentBox { text, position, size });
        }
        names.insert(index, name);
    }
    let pin = |next: &[usize]| -> Pin { next.iter().filter_map(|index| names.get(index)).cloned().collect() };
    ability.start = pin(&start);
    for (index, name) in &names {
        let Some(node) = node_mut(ability, name) else { continue };
        let notifies = if let Node::Montage { notifies, .. } = node { notifies.len() } else { 0 };
        for (outlet, next) in outlets(node).into_iter().skip(notifies).zip(&steps.0[*index].outcomes) {
            *outlet.pin = pin(next);
        }
    }
    let bottom = tops.last().copied().unwrap_or_default().round();
    for (text, row) in remarks.into_iter().zip(0..) {
        let (position, size) = (
            (Number(0.0), Number(bottom + f64::from(row) * 2.0 * GAP)),
            (Number(box_width(&text, 3.0 * WIDEST_BOX)), Number(56.0)),
        );
        ability.comment_boxes.push(CommentBox { text, position, size });
    }
}
