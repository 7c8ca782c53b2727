//! Lays a graph out in columns, from left to right.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::board::free_spot;
use crate::metrics::{NODE_GAP as GAP, pin_depth};
use crate::untangle::Columns;
use crate::wrapping::wrap;
use crate::{Graph, Loose};

/// With more new nodes than this, they are arranged among themselves under the rest.
const PLACED_ONE_BY_ONE: usize = 12;

/// A wire's two nodes, each with how far down it the pin is.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    pub from: (usize, f32),
    pub to: (usize, f32),
}

pub fn links(graph: &Graph) -> Vec<Link> {
    let end = |pin: Loose| (pin.node(), pin_depth(&graph.nodes[pin.node()], pin));
    graph
        .wires
        .iter()
        .map(|wire| Link { from: end(Loose::Output(wire.from)), to: end(Loose::Input(wire.to)) })
        .collect()
}

/// The latest arrangement, which is too slow to make in every frame.
#[derive(Clone, Default)]
pub struct Arrangement {
    links: Vec<Link>,
    sizes: Vec<Vec2>,
    columns: Columns,
    room: Vec2,
    positions: Vec<Pos2>,
}

impl Arrangement {
    pub fn fit_into(&mut self, room: Vec2) {
        if std::mem::replace(&mut self.room, room) != room {
            self.positions = wrap(&self.columns, &self.links, &self.sizes, room);
        }
    }

    /// Where each node stands. Those that have a place keep it. While it `is_held`, nodes that grow move nothing.
    pub fn place(&mut self, graph: &Graph, kept: &[Option<Pos2>], sizes: &[Vec2], is_held: bool) -> Vec<Pos2> {
        let unplaced = kept.iter().filter(|position| position.is_none()).count();
        if unplaced == 0 {
            return kept.iter().flatten().copied().collect();
        }
        let links = links(graph);
        if unplaced < kept.len() && unplaced <= PLACED_ONE_BY_ONE {
            return beside_their_neighbours(&links, kept, sizes);
        }
        let has_grown = !is_held
            && self.sizes.iter().zip(sizes).any(|(old, new)| ((*new - *old).abs() - GAP / 2.0).max_elem() > 0.0);
        if has_grown || self.links != links || self.sizes.len() != sizes.len() {
            self.columns = in_columns(&links, sizes);
            self.positions = wrap(&self.columns, &links, sizes, self.room);
            (self.links, self.sizes) = (links, sizes.to_vec());
        }
        let bottoms = kept.iter().zip(sizes).filter_map(|(at, size)| Some(at.as_ref()?.y + size.y + GAP.y));
        let below = vec2(0.0, bottoms.reduce(f32::max).unwrap_or(0.0));
        self.positions.iter().zip(kept).map(|(position, kept)| kept.unwrap_or(*position + below)).collect()
    }
}

/// For nodes that came from elsewhere than the canvas, such as a form or a file.
fn beside_their_neighbours(links: &[Link], kept: &[Option<Pos2>], sizes: &[Vec2]) -> Vec<Pos2> {
    let mut rects: Vec<Option<Rect>> =
        kept.iter().zip(sizes).map(|(at, size)| Some(Rect::from_min_size((*at)?, *size))).collect();
    for node in 0..rects.len() {
        if rects[node].is_some() {
            continue;
        }
        let beside = |&Link { from, to }: &Link| match (rects[from.0], rects[to.0]) {
            (Some(before), _) if to.0 == node => Some(before.right_top() + vec2(GAP.x, from.1 - to.1)),
            (_, Some(after)) if from.0 == node => Some(after.min + vec2(-GAP.x - sizes[node].x, to.1 - from.1)),
            _ => None,
        };
        let taken: Vec<Rect> = rects.iter().flatten().copied().collect();
        let all = taken.iter().fold(Rect::NOTHING, |all, rect| all.union(*rect));
        let wanted = links.iter().find_map(beside).unwrap_or(pos2(all.left(), all.bottom() + GAP.y));
        rects[node] = Some(free_spot(Rect::from_min_size(wanted, sizes[node]), taken));
    }
    rects.iter().flatten().map(|rect| rect.min).collect()
}

/// From the origin, in as many rows as suit the `room`.
pub fn arrange(links: &[Link], sizes: &[Vec2], room: Vec2) -> Vec<Pos2> {
    wrap(&in_columns(links, sizes), links, sizes, room)
}

/// Each node before those that it leads to, except along the wires that close loops.
fn flow_order(wires: &[Link], count: usize) -> Vec<usize> {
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

fn in_columns(wires: &[Link], sizes: &[Vec2]) -> Columns {
    let order = flow_order(wires, sizes.len());
    let mut rank = vec![0; sizes.len()];
    order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
    let forward: Vec<Link> = wires.iter().copied().filter(|wire| rank[wire.from.0] < rank[wire.to.0]).collect();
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
        let wanted =
            |node: usize| entering(node).map(|wire| (places.0[wire.from.0].1 as i32, wire.from.1 as i32)).min();
        let mut nodes: Vec<_> =
            order.iter().filter(|&&node| column[node] == current).map(|&node| (node, wanted(node))).collect();
        nodes.sort_by_key(|(_, wanted)| wanted.unwrap_or((i32::MAX, 0)));
        nodes.into_iter().fold(0.0, |free, (node, wanted)| {
            places.0[node].1 = wanted.map_or(free, |(top, _)| (top as f32).max(free));
            places.0[node].1 + sizes[node].y + GAP.y
        });
    }
    places.untangle(&forward, sizes);
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flows_run_left_to_right_without_overlap_even_round_a_loop() {
        let wires = [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 1)]
            .map(|(from, to)| Link { from: (from, 0.0), to: (to, 0.0) });
        let sizes = [vec2(100.0, 50.0); 6];
        let positions = arrange(&wires, &sizes, Vec2::splat(2000.0));
        assert!(wires[..5].iter().all(|wire| positions[wire.from.0].x + 100.0 < positions[wire.to.0].x));
        assert!(positions[2].y < positions[3].y, "the first wire's node is on top");
        let rects: Vec<_> = positions.iter().map(|at| egui::Rect::from_min_size(*at, sizes[0])).collect();
        assert!(
            rects.iter().enumerate().all(|(index, rect)| rects[..index].iter().all(|other| !rect.intersects(*other)))
        );
    }
}
