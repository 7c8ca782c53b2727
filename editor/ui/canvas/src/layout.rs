//! Lays a graph out in columns, from left to right.

use egui::{Pos2, Vec2, vec2};

use crate::untangle::{Columns, GAP};
use crate::{Graph, Wire};

/// The latest arrangement, which is too slow to make in every frame.
#[derive(Clone, Default)]
pub struct Arrangement {
    wires: Vec<Wire>,
    sizes: Vec<Vec2>,
    positions: Vec<Pos2>,
}

impl Arrangement {
    /// Where each node stands. Unless `anew`, nodes that have a place keep it, and the rest go below.
    /// While it `is_held`, nodes that grow move nothing.
    pub fn place(&mut self, graph: &Graph, sizes: &[Vec2], anew: bool, is_held: bool) -> Vec<Pos2> {
        let kept = |index: usize| graph.nodes[index].position.filter(|_| !anew);
        let placed = (0..sizes.len()).filter_map(|index| Some(kept(index)?.y + sizes[index].y + GAP.y));
        if placed.clone().count() == sizes.len() {
            return (0..sizes.len()).filter_map(kept).collect();
        }
        let has_grown = !is_held
            && self.sizes.iter().zip(sizes).any(|(old, new)| ((*new - *old).abs() - GAP / 2.0).max_elem() > 0.0);
        if anew || has_grown || self.wires != graph.wires || self.sizes.len() != sizes.len() {
            *self = Self { wires: graph.wires.clone(), sizes: sizes.to_vec(), positions: arrange(&graph.wires, sizes) };
        }
        let below = vec2(0.0, placed.reduce(f32::max).unwrap_or(0.0));
        self.positions.iter().enumerate().map(|(index, position)| kept(index).unwrap_or(*position + below)).collect()
    }
}

/// Each node before those that it leads to, except along the wires that close loops.
fn flow_order(wires: &[Wire], count: usize) -> Vec<usize> {
    let mut leads_to = vec![Vec::new(); count];
    wires.iter().for_each(|wire| leads_to[wire.from.0].push(wire.to.0));
    let is_source = |node: &usize| wires.iter().all(|wire| wire.to.0 != *node);
    let (mut is_seen, mut finished) = (vec![false; count], Vec::new());
    let sources: Vec<usize> = (0..count).filter(is_source).collect();
    for root in sources.into_iter().rev().chain(0..count) {
        let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
        while let Some(&node) = path.last() {
            match leads_to[node].pop() {
                Some(next) => path.extend((!std::mem::replace(&mut is_seen[next], true)).then_some(next)),
                None => finished.extend(path.pop()),
            }
        }
    }
    finished.reverse();
    finished
}

fn arrange(wires: &[Wire], sizes: &[Vec2]) -> Vec<Pos2> {
    let order = flow_order(wires, sizes.len());
    let mut rank = vec![0; sizes.len()];
    order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
    let forward: Vec<Wire> = wires.iter().copied().filter(|wire| rank[wire.from.0] < rank[wire.to.0]).collect();
    let entering = |node: usize| forward.iter().filter(move |wire| wire.to.0 == node);
    let leaving = |node: usize| forward.iter().filter(move |wire| wire.from.0 == node);

    let mut column = vec![0; sizes.len()];
    for &node in &order {
        column[node] = entering(node).map(|wire| column[wire.from.0] + 1).max().unwrap_or(0);
    }
    // A source stands just before its first use, so that its wire is short.
    for &node in order.iter().filter(|&&node| entering(node).next().is_none()) {
        column[node] = leaving(node).map(|wire| column[wire.to.0] - 1).min().unwrap_or(0);
    }

    let mut places = Columns(column.iter().map(|&column| (column, 0.0)).collect());
    for current in 0..=column.iter().copied().max().unwrap_or(0) {
        // Level with the highest node that leads to it. Sources come after those that have one.
        let wanted = |node: usize| entering(node).map(|wire| (places.0[wire.from.0].1 as i32, wire.from.1)).min();
        let mut nodes: Vec<_> =
            order.iter().filter(|&&node| column[node] == current).map(|&node| (node, wanted(node))).collect();
        nodes.sort_by_key(|(_, wanted)| wanted.unwrap_or((i32::MAX, 0)));
        nodes.into_iter().fold(0.0, |free, (node, wanted)| {
            places.0[node].1 = wanted.map_or(free, |(top, _)| (top as f32).max(free));
            places.0[node].1 + sizes[node].y + GAP.y
        });
    }
    places.untangle(&forward, sizes);
    let top = places.0.iter().map(|(_, top)| *top).reduce(f32::min).unwrap_or(0.0);
    places.positions(sizes).into_iter().map(|position| position - vec2(0.0, top)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flows_run_left_to_right_without_overlap_even_round_a_loop() {
        let wires =
            [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 1)].map(|(from, to)| Wire { from: (from, 0), to: (to, 0) });
        let sizes = [vec2(100.0, 50.0); 6];
        let positions = arrange(&wires, &sizes);
        assert!(wires[..5].iter().all(|wire| positions[wire.from.0].x + 100.0 < positions[wire.to.0].x));
        assert!(positions[2].y < positions[3].y, "the first wire's node is on top");
        let rects: Vec<_> = positions.iter().map(|at| egui::Rect::from_min_size(*at, sizes[0])).collect();
        assert!(
            rects.iter().enumerate().all(|(index, rect)| rects[..index].iter().all(|other| !rect.intersects(*other)))
        );
    }
}
