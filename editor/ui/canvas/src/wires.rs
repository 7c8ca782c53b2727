//! The wires: their routes round the nodes, their order, and which is under the pointer.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, pos2, vec2};
use widgets::theme::{self, Palette};

use crate::{Graph, Wire};

/// How far a wire keeps from a node that it goes round.
const CLEARANCE: f32 = 14.0;
pub const REACH: f32 = 6.0;

/// Each dash is a shape, and a file may put two nodes a million points apart.
const LONGEST_DASHED: f32 = 4000.0;

pub struct Route {
    /// Of its wire, in the graph.
    pub index: usize,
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
    Shape::line(points, (2.5, color))
}

/// A wire's number among those that leave its pin, if there are several and their order matters.
pub fn place_in_fan(graph: &Graph, index: usize) -> Option<usize> {
    let shares_pin = |other: &&Wire| other.from == graph.wires[index].from;
    let earlier = graph.wires[..index].iter().rev().take_while(shares_pin).count();
    let has_later = graph.wires.get(index + 1).as_ref().is_some_and(shares_pin);
    (graph.is_ordered && (earlier > 0 || has_later)).then_some(earlier + 1)
}

impl Route {
    pub fn new(graph: &Graph, index: usize, start: Pos2, end: Pos2, nodes: &[Rect]) -> Self {
        // Wires that go round the same nodes keep apart.
        let (wire, lane) = (graph.wires[index], index);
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
            // Along the first clear lane under the higher of the two.
            let mut passed: Vec<&Rect> =
                nodes.iter().filter(|rect| rect.right() > end.x && rect.left() < start.x).collect();
            passed.sort_by(|one, other| one.top().total_cmp(&other.top()));
            let mut y = from.bottom().min(to.bottom()) + margin;
            for rect in passed {
                if rect.top() - REACH < y && y < rect.bottom() + REACH {
                    y = rect.bottom() + margin;
                }
            }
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
        Self { index, points, middle, is_backward }
    }

    /// The point of it that is nearest to `other`.
    pub fn nearest(&self, other: Pos2) -> Pos2 {
        let nearest = self.points.windows(2).map(|ends| {
            let along = ends[1] - ends[0];
            ends[0].lerp(ends[1], ((other - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0))
        });
        nearest.min_by(|one, next| one.distance_sq(other).total_cmp(&next.distance_sq(other))).unwrap_or(self.middle)
    }

    pub fn distance(&self, to: Pos2) -> f32 {
        self.nearest(to).distance(to)
    }

    pub fn is_within(&self, sight: Rect) -> bool {
        Rect::from_points(&self.points).expand(REACH).intersects(sight)
    }

    pub fn line(&self, stroke: impl Into<Stroke>) -> Shape {
        Shape::line(self.points.clone(), stroke.into())
    }

    /// One that never ran is thinner, and dashed unless it `is_distant`.
    pub fn add_line(
        self,
        shapes: &mut Vec<Shape>,
        graph: &Graph,
        palette: &Palette,
        is_hovered: bool,
        is_distant: bool,
    ) {
        let wire = graph.wires[self.index];
        let color = if graph.is_ordered { palette.label } else { graph.nodes[wire.from.0].color };
        let never_ran = graph.runs.get(self.index) == Some(&0);
        let stroke = match (graph.lit.contains(&wire), is_hovered) {
            (true, _) => Stroke::new(4.5, palette.warning),
            (_, true) => Stroke::new(3.5, palette.text),
            _ => Stroke::new(if never_ran { 1.5 } else { 2.0 }, color),
        };
        if never_ran && !is_distant && Rect::from_points(&self.points).size().max_elem() < LONGEST_DASHED {
            shapes.extend(Shape::dashed_line(&self.points, stroke, 5.0, 5.0));
        } else {
            shapes.push(Shape::line(self.points, stroke));
        }
        if self.is_backward {
            let arrow = [vec2(18.0, 0.0), vec2(30.0, -6.0), vec2(30.0, 6.0)].map(|corner| self.middle + corner);
            shapes.push(Shape::convex_polygon(arrow.into(), stroke.color, Stroke::NONE));
        }
    }

    /// How often it ran: over a level wire, and to the right of a sloping one. Returns where that is written.
    pub fn paint_runs(&self, painter: &egui::Painter, palette: &Palette, runs: u32, is_numbered: bool) -> Rect {
        let rise = self.points[0].y - self.points[self.points.len() - 1].y;
        let gap = if is_numbered { 7.0 } else { 2.0 };
        let (offset, anchor) = if self.is_backward || rise.abs() < 8.0 {
            (vec2(0.0, -gap - 1.0), Align2::CENTER_BOTTOM)
        } else if rise > 0.0 {
            (vec2(gap, gap), Align2::LEFT_TOP)
        } else {
            (vec2(gap + 1.0, -gap), Align2::LEFT_BOTTOM)
        };
        let text = if runs < 10_000 { format!("×{runs}") } else { format!("×{}k", runs / 1000) };
        let ink = if runs == 0 { palette.label } else { palette.text };
        painter.text(self.middle + offset, anchor, text, theme::small(), ink)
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
            let graph = Graph { wires: vec![Wire { from: (from, 0), to: (to, 0) }], ..Graph::default() };
            let route = Route::new(&graph, 0, nodes[from].right_center(), nodes[to].left_center(), &nodes);
            assert!(route.distance(nodes[1].center()) > REACH);
            assert!(route.distance(nodes[1].center_bottom() + vec2(0.0, CLEARANCE)) <= REACH);
        }
    }
}
