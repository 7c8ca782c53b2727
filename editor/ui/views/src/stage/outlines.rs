//! Shapes as points on the screen, and the ways in which the stage draws them.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Id, Mesh, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2};
use gasworks_analysis::report::stage::{Figure, Reach};
use gasworks_core::authoring::{Capsule, Vector};

use super::Camera;

/// From `start` through `turn` radians, clockwise on the screen. Both ends are included.
pub fn arc(centre: Pos2, radius: f32, start: f32, turn: f32) -> impl Iterator<Item = Pos2> {
    let steps = (radius.sqrt() * turn.abs()).clamp(2.0, 160.0) as u16;
    (0..=steps).map(move |step| centre + Vec2::angled(start + turn * f32::from(step) / f32::from(steps)) * radius)
}

pub fn circle(camera: &Camera, centre: Vector, radius: f64) -> Vec<Pos2> {
    arc(camera.point(centre), camera.points(radius).max(1.0), 0.0, TAU).skip(1).collect()
}

pub fn capsule(camera: &Camera, shape: &Capsule) -> Vec<Pos2> {
    let (from, to, radius) = (camera.point(shape.from), camera.point(shape.to), camera.points(shape.radius).max(1.0));
    // A stroke spikes at a repeated point, as where a circle's halves meet.
    if from.distance(to) < 0.5 {
        return circle(camera, shape.from, shape.radius);
    }
    let ahead = (to - from).angle();
    arc(to, radius, ahead - PI / 2.0, PI).chain(arc(from, radius, ahead + PI / 2.0, PI)).collect()
}

/// It starts at the tip. `width` is in radians.
pub fn sector(camera: &Camera, tip: Vector, radius: f64, facing: f64, width: f64) -> Vec<Pos2> {
    if width as f32 >= TAU - 1e-3 {
        return circle(camera, tip, radius);
    }
    let (tip, width) = (camera.point(tip), (width as f32).max(0.01));
    [tip].into_iter().chain(arc(tip, camera.points(radius).max(1.0), -facing as f32 - width / 2.0, width)).collect()
}

pub fn of_reach(camera: &Camera, reach: &Reach) -> Vec<Pos2> {
    let &Reach { origin, facing, length, breadth, .. } = reach;
    match reach.figure {
        Figure::Circle => circle(camera, origin, length),
        Figure::Sector | Figure::Fan(_) => sector(camera, origin, length, facing, breadth.to_radians()),
        Figure::Capsule => {
            capsule(camera, &Capsule { from: origin, to: origin + Vector::toward(facing) * length, radius: breadth })
        }
    }
}

/// Fills an outline that can all be seen from `heart`, where its colour is weakest.
pub fn wash(painter: &Painter, heart: Pos2, outline: &[Pos2], color: Color32) {
    let (mut mesh, count) = (Mesh::default(), outline.len() as u32);
    mesh.colored_vertex(heart, color.gamma_multiply(0.25));
    for (index, point) in (0..).zip(outline) {
        mesh.colored_vertex(*point, color);
        mesh.add_triangle(0, index + 1, (index + 1) % count + 1);
    }
    painter.add(mesh);
}

/// All the way round.
pub fn dashed(painter: &Painter, outline: &[Pos2], stroke: impl Into<Stroke>) {
    let closed: Vec<Pos2> = outline.iter().chain(outline.first()).copied().collect();
    dashed_path(painter, &closed, 5.0, stroke);
}

/// A very long one gets longer dashes, and not more of them.
pub fn dashed_path(painter: &Painter, path: &[Pos2], dash: f32, stroke: impl Into<Stroke>) {
    let length: f32 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let dash = dash.max(length / 500.0);
    if length.is_finite() {
        painter.extend(Shape::dashed_line(path, stroke, dash, dash * 0.7));
    }
}

/// `way` is of length 1.
pub fn arrowhead(painter: &Painter, tip: Pos2, way: Vec2, size: f32, color: Color32) {
    let (base, side) = (tip - way * size, way.rot90() * size * 0.55);
    painter.add(Shape::convex_polygon(vec![tip, base - side, base + side], color, Stroke::NONE));
}

/// A streak that fades and narrows towards its tail.
pub fn streak(mesh: &mut Mesh, head: Pos2, tail: Pos2, width: f32, color: Color32) {
    let (side, first) = ((head - tail).normalized().rot90() * width / 2.0, mesh.vertices.len() as u32);
    mesh.colored_vertex(head + side, color);
    mesh.colored_vertex(head - side, color);
    mesh.colored_vertex(tail, Color32::TRANSPARENT);
    mesh.add_triangle(first, first + 1, first + 2);
}

/// Gives something that is only painted a name for a screen reader.
pub fn described(ui: &Ui, spot: Rect, id: Id, words: impl Fn() -> String) -> Response {
    let response = ui.interact(spot, ui.id().with(id), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, words()));
    response
}
