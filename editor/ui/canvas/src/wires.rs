//! The wires: their routes round the nodes, their order, and which is under the pointer.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, pos2, vec2};
use widgets::theme::{self, Palette};

use crate::{Graph, Wire};

/// How far a wire keeps from a node that it goes round.
const CLEARANCE: f32 = 14.0;
const REACH: f32 = 6.0;

pub struct Route {
    pub wire: Wire,
    points: Vec<Pos2>,
    /// Where its number or its arrow goes.
    middle: Pos2,
    is_backward: bool,
}

/// Leaves `from` and enters `to` level, each to the right (1) or the left (-1).
fn bend(points: &mut Vec<Pos2>, from: Pos2, to: Pos2, ways: (f32, f32)) {
    let pull = ((to.x - from.x).abs() * 0.5).clamp(if ways.0 == ways.1 { 16.0 } else { 40.0 }, 90.0);
    let curve = [from, from + vec2(pull * ways.0, 0.0), to - vec2(pull * ways.1, 0.0), to];
    let curve = CubicBezierShape::from_points_stroke(curve, false, Color32::TRANSPARENT, Stroke::NONE);
    let steps = if from.y == to.y { 1 } else { 16 };
    points.extend((u8::from(!points.is_empty())..=steps).map(|step| curve.sample(f32::from(step) / f32::from(steps))));
}

/// A wire that is still being dragged.
pub fn loose_line(start: Pos2, end: Pos2, color: Color32) -> Shape {
    let mut points = Vec::new();
    bend(&mut points, start, end, (1.0, 1.0));
    Shape::line(points, (2.0, color))
}

/// A wire's number among those that leave its pin, if there are several and their order matters.
pub fn place_in_fan(graph: &Graph, index: usize) -> Option<usize> {
    let shares_pin = |other: &&Wire| other.from == graph.wires[index].from;
    let earlier = graph.wires[..index].iter().rev().take_while(shares_pin).count();
    let has_later = graph.wires.get(index + 1).as_ref().is_some_and(shares_pin);
    (graph.is_ordered && (earlier > 0 || has_later)).then_some(earlier + 1)
}

impl Route {
    /// `lane` keeps wires that go round the same nodes apart.
    pub fn new(wire: Wire, start: Pos2, end: Pos2, nodes: &[Rect], lane: usize) -> Self {
        let (is_backward, margin, mut points) =
            (end.x < start.x + 8.0, CLEARANCE + (lane % 3) as f32 * 6.0, Vec::new());
        let height_at = |x: f32| start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x);
        let is_in_the_way = |rect: &&Rect| {
            let (entry, exit) = (height_at(rect.left()), height_at(rect.right()));
            start.x + 24.0 < rect.left()
                && rect.right() + 24.0 < end.x
                && entry.max(exit) > rect.top() - 4.0
                && entry.min(exit) < rect.bottom() + 4.0
        };
        let obstacle = nodes.iter().filter(is_in_the_way).copied().reduce(Rect::union);
        let middle = if is_backward {
            let (from, to) = (nodes[wire.from.0], nodes[wire.to.0]);
            // Between the two if there is room, and else under them and all that is level with them.
            let gap = (from.bottom().min(to.bottom()), from.top().max(to.top()));
            let level = nodes.iter().filter(|rect| rect.intersects(from.union(to))).map(Rect::bottom);
            let y = if gap.1 - gap.0 > 12.0 { gap.0.midpoint(gap.1) } else { level.fold(start.y, f32::max) + margin };
            bend(&mut points, start, pos2(start.x, y), (1.0, -1.0));
            points.push(pos2(end.x, y));
            bend(&mut points, pos2(end.x, y), end, (-1.0, 1.0));
            pos2(start.x.midpoint(end.x), y)
        } else if let Some(obstacle) = obstacle {
            let y = if start.y.midpoint(end.y) < obstacle.center().y - 20.0 {
                obstacle.top() - margin
            } else {
                obstacle.bottom() + margin
            };
            bend(&mut points, start, pos2(obstacle.left(), y), (1.0, 1.0));
            points.push(pos2(obstacle.right(), y));
            bend(&mut points, pos2(obstacle.right(), y), end, (1.0, 1.0));
            pos2(obstacle.center().x, y)
        } else {
            bend(&mut points, start, end, (1.0, 1.0));
            start.lerp(end, 0.5)
        };
        Self { wire, points, middle, is_backward }
    }

    pub fn is_near(&self, pointer: Pos2) -> bool {
        self.points.windows(2).any(|ends| {
            let along = ends[1] - ends[0];
            let share = ((pointer - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            ends[0].lerp(ends[1], share).distance(pointer) <= REACH
        })
    }

    pub fn is_within(&self, sight: Rect) -> bool {
        Rect::from_points(&self.points).expand(REACH).intersects(sight)
    }

    pub fn add_line(self, shapes: &mut Vec<Shape>, graph: &Graph, palette: &Palette, is_hovered: bool) {
        let color = if graph.is_ordered { palette.label } else { graph.nodes[self.wire.from.0].color };
        let stroke = match (graph.lit.contains(&self.wire), is_hovered) {
            (true, _) => Stroke::new(4.5, palette.warning),
            (_, true) => Stroke::new(3.5, palette.text),
            _ => Stroke::new(2.0, color),
        };
        shapes.push(Shape::line(self.points, stroke));
        if self.is_backward {
            let arrow = [vec2(18.0, 0.0), vec2(30.0, -6.0), vec2(30.0, 6.0)].map(|corner| self.middle + corner);
            shapes.push(Shape::convex_polygon(arrow.into(), stroke.color, Stroke::NONE));
        }
    }

    pub fn paint_number(&self, painter: &egui::Painter, palette: &Palette, place: usize) {
        painter.circle_filled(self.middle, 8.0, palette.accent);
        painter.text(self.middle, Align2::CENTER_CENTER, place, theme::strong(theme::SMALL_TEXT), palette.on_accent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wire_goes_round_the_nodes_between_its_ends_either_way() {
        let nodes = [0.0, 200.0, 400.0].map(|left| Rect::from_min_size(pos2(left, 0.0), vec2(140.0, 100.0)));
        for (from, to) in [(0, 2), (2, 0)] {
            let route = Route::new(
                Wire { from: (from, 0), to: (to, 0) },
                nodes[from].right_center(),
                nodes[to].left_center(),
                &nodes,
                0,
            );
            assert!(
                !route.is_near(nodes[1].center()) && route.is_near(nodes[1].center_bottom() + vec2(0.0, CLEARANCE))
            );
        }
    }
}
