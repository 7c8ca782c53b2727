//! What lies on the floor: dashes, the shapes that were tested, swing trails and projectiles.

use std::f32::consts::PI;

use egui::{Color32, Pos2, Stroke, Ui, Vec2};
use gasworks_analysis::report::Recording;
use gasworks_analysis::report::stage::{SHAPE_SECONDS, Scene};
use gasworks_core::authoring::Capsule;
use intents::View;

use super::Camera;
use super::teams::team_color;

/// Of full strength, for what is long over.
const FAINTEST: f32 = 0.22;

pub fn outline(camera: &Camera, shape: &Capsule) -> Vec<Pos2> {
    let (from, to, radius) = (camera.point(shape.from), camera.point(shape.to), camera.points(shape.radius).max(1.0));
    let (ahead, steps) = ((to - from).angle(), (radius.sqrt() * 3.0).clamp(3.0, 48.0) as usize);
    let cap = |centre: Pos2, start: f32| {
        (0..=steps).map(move |step| centre + Vec2::angled(start + PI * step as f32 / steps as f32) * radius)
    };
    let mut points: Vec<Pos2> = cap(to, ahead - PI / 2.0).chain(cap(from, ahead + PI / 2.0)).collect();
    // A circle's halves share their ends, and a stroke spikes at a repeated point.
    points.dedup_by(|one, other| one.distance(*other) < 0.1);
    points.pop_if(|last| last.distance(to + Vec2::angled(ahead - PI / 2.0) * radius) < 0.1);
    points
}

fn faded(color: Color32, age: f64) -> Color32 {
    color.gamma_multiply((1.0 - age / SHAPE_SECONDS).max(FAINTEST.into()) as f32)
}

pub fn paint(ui: &Ui, view: &View, camera: &Camera, recording: &Recording, scene: &Scene) {
    let (painter, color) = (ui.painter(), |actor| team_color(view.palette, recording, actor));
    for &(actor, from, to) in &scene.tracks {
        let (from, to) = (camera.point(from), camera.point(to));
        let dash = (from.distance(to) / 200.0).max(6.0);
        painter.extend(egui::Shape::dashed_line(&[from, to], (2.0, color(actor).gamma_multiply(0.6)), dash, dash));
    }
    for &(probe, age) in scene.shapes.iter().rev() {
        let color = faded(color(probe.owner), age);
        if probe.is_swung {
            let ends = [camera.point(probe.shape.from), camera.point(probe.shape.to)];
            painter.line_segment(
                ends,
                (
                    camera.points(2.0 * probe.shape.radius).max(1.5),
                    color.gamma_multiply(if age > 0.0 { 0.55 } else { 1.0 }),
                ),
            );
        } else {
            let fill = if age > SHAPE_SECONDS { Color32::TRANSPARENT } else { color.gamma_multiply(0.18) };
            painter.add(egui::Shape::convex_polygon(outline(camera, &probe.shape), fill, Stroke::new(1.5, color)));
        }
    }
    for &(flight, place, ended) in &scene.shots {
        let (color, at, radius) = (
            faded(color(flight.owner), ended.unwrap_or(0.0)),
            camera.point(place),
            camera.points(flight.radius).max(3.0),
        );
        painter.line_segment([camera.point(flight.from), at], (1.0, color.gamma_multiply(0.7)));
        painter.circle(at, radius, if ended.is_none() { color } else { Color32::TRANSPARENT }, (1.5, color));
    }
}
