//! Makes a sketch's steps an ability's nodes, in rows and columns, each remark a comment box round its node.
//!
//! Unreal's own places are no use: a sketch joins several graphs, and has none of the nodes that fill them most.

use std::collections::hash_map::{Entry, HashMap};

use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::{add_node, node_mut, outlets};
use indexmap::IndexSet;

use super::steps::{Step, Steps};

/// The canvas measures nodes only as it draws them, so these are about the most that they come to.
const LETTER_WIDTH: f64 = 7.5;
const NODE_TITLE: f64 = 44.0;
const NODE_LINE: f64 = 29.0;
const GAP: f64 = 40.0;
/// From a comment box's edge to its node's contents, beside and above.
const MARGIN: (f64, f64) = (26.0, 46.0);
const BOX_WIDTH: f64 = 290.0;
const TITLE_LINE: f64 = 18.0;
const LETTERS_TO_A_LINE: usize = 32;

/// From the top of its box to the node, with room for the title to wrap.
fn title_room(remark: Option<&String>) -> f64 {
    let (mut lines, mut used) = (1, 0);
    for word in remark.into_iter().flat_map(|remark| remark.split(' ')).map(|word| word.chars().count()) {
        if used > 0 && used + word > LETTERS_TO_A_LINE {
            (lines, used) = (lines + 1, 0);
        }
        lines += word.saturating_sub(1) / LETTERS_TO_A_LINE;
        used += word.saturating_sub(1) % LETTERS_TO_A_LINE + 2;
    }
    MARGIN.1 + (lines.clamp(1, 8) - 1) as f64 * TITLE_LINE
}

fn width(step: &Step) -> f64 {
    let needed = match step.as_node() {
        Some(Node::End | Node::Commit { .. } | Node::Dash { .. }) => 190.0,
        Some(Node::Do { actions, .. } | Node::Projectile { actions, .. }) => {
            let longest = actions.references().iter().map(|used| used.to.name().as_str().chars().count()).max();
            (140.0 + LETTER_WIDTH * longest.unwrap_or(0) as f64).clamp(230.0, 345.0).round()
        }
        _ => 245.0,
    };
    if step.remark.is_some() { BOX_WIDTH.max(needed) } else { needed }
}

fn height(step: &Step) -> f64 {
    let lines = match step.as_node() {
        Some(Node::End) => 0,
        Some(Node::Do { actions, .. }) if actions.is_empty() => 1,
        Some(Node::Do { actions, .. }) => (2 * actions.len()).max(3),
        Some(Node::Projectile { actions, .. }) => 2 * actions.len() + 2,
        Some(Node::Montage { notifies, .. }) => (2 * notifies.len()).div_ceil(3) + 4,
        Some(Node::Branch { .. } | Node::Repeat { .. }) => 4,
        _ => 2,
    };
    NODE_TITLE + lines as f64 * NODE_LINE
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

/// Steps that have no wire at all stand side by side, under the others.
fn put_in_a_row(cells: &mut HashMap<usize, (usize, usize)>, lone: &[usize]) {
    const MOST_ACROSS: usize = 5;
    let first_row = cells.values().map(|(_, row)| row + 1).max().unwrap_or(0);
    for (place, index) in lone.iter().enumerate() {
        cells.insert(*index, (place % MOST_ACROSS, first_row + place / MOST_ACROSS));
    }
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

/// `loose` are steps that no wire leads to, and `remark` is about none.
pub fn place(mut steps: Steps, start: Vec<usize>, loose: Vec<usize>, remark: Option<String>, ability: &mut Ability) {
    let [start, loose] = steps.tidy([start, loose]);
    let (lone, leading): (Vec<usize>, Vec<usize>) =
        loose.iter().partition(|index| steps.0[**index].outcomes[0].is_empty());
    let mut cells = cells(&steps, &[&start[..], &leading].concat());
    put_in_a_row(&mut cells, &lone);
    let order = steps.reachable(&[&start[..], &loose].concat());
    let lefts = starts(order.iter().map(|index| (cells[index].0, width(&steps.0[*index]))), 0.0, GAP);
    // The nodes of a row are level, under the tallest of its titles.
    let mut titles = HashMap::<usize, f64>::new();
    for index in &order {
        let tallest = titles.entry(cells[index].1).or_default();
        *tallest = tallest.max(title_room(steps.0[*index].remark.as_ref()));
    }
    let heights = order.iter().map(|index| (cells[index].1, titles[&cells[index].1] + height(&steps.0[*index])));
    let tops = starts(heights, 0.0, GAP / 3.0);

    let mut names = HashMap::new();
    for &index in &order {
        let step = &steps.0[index];
        let Some(node) = step.as_node() else { continue };
        let name = add_node(ability, super::variable_name(&step.name).as_str(), node.clone());
        let (column, row) = cells[&index];
        let (left, top, title) =
            (lefts[column].round(), (tops[row] + titles[&row]).round(), title_room(step.remark.as_ref()));
        ability.layout.push((name.clone(), (Number(left + MARGIN.0), Number(top))));
        if let Some(text) = step.remark.clone() {
            let (position, size) =
                ((Number(left), Number(top - title)), (Number(width(step)), Number(title + height(step))));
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
    if let Some(text) = remark {
        let (top, height) =
            (tops.last().copied().unwrap_or_default().round(), title_room(Some(&text)) / 2.0 + MARGIN.1);
        let (position, size) = ((Number(0.0), Number(top)), (Number(2.0 * BOX_WIDTH), Number(height)));
        ability.comment_boxes.push(CommentBox { text, position, size });
    }
}
