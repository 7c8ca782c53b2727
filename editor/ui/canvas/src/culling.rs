//! Finds the nodes that need not be drawn.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2};

use crate::{Graph, Node, Wire};

/// In points of the screen: room for wires that bend outwards, and for one frame of panning.
const MARGIN: f32 = 150.0;

/// The nodes that are out of `area`, as all their wires are, each with its frame in the graph.
pub fn unseen(
    graph: &Graph,
    positions: &[Pos2],
    sizes: &[Vec2],
    to_screen: TSTransform,
    area: Rect,
    is_needed: impl Fn(&Node) -> bool,
) -> Vec<(usize, Rect)> {
    let sight = to_screen.inverse() * area.expand(MARGIN);
    let frame = |node: usize| Rect::from_min_size(positions[node], sizes[node]);
    let mut is_drawn: Vec<bool> =
        graph.nodes.iter().enumerate().map(|(index, node)| is_needed(node) || sight.intersects(frame(index))).collect();
    for &Wire { from: (from, _), to: (to, _) } in &graph.wires {
        if sight.intersects(frame(from).union(frame(to))) {
            (is_drawn[from], is_drawn[to]) = (true, true);
        }
    }
    (0..is_drawn.len()).filter(|node| !is_drawn[*node]).map(|node| (node, frame(node))).collect()
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_wire_across_the_view_keeps_both_its_ends() {
        let positions = [-1000.0, 1000.0, 2000.0, 0.0].map(|x| pos2(x, 0.0));
        let wires = [(0, 1), (1, 2)].map(|(from, to)| Wire { from: (from, 0), to: (to, 0) }).into();
        let graph = Graph { nodes: positions.map(|_| Node::default()).into(), wires, ..Graph::default() };
        let area = Rect::from_min_size(Pos2::ZERO, Vec2::splat(100.0));
        let unseen = unseen(&graph, &positions, &[Vec2::splat(50.0); 4], TSTransform::IDENTITY, area, |_| false);
        assert_eq!(unseen.iter().map(|(node, _)| *node).collect::<Vec<_>>(), [2]);
    }
}
