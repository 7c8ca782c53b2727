//! What lies on the floor: areas, tracks, the shapes that were tested, swing trails and projectiles.

use egui::{Color32, Id, Mesh, Pos2, Rect, Shape, Ui, Vec2, vec2};
use gasworks_analysis::report::rounded;
use gasworks_analysis::report::stage::{Ground, SHAPE_SECONDS, Track};
use gasworks_core::authoring::{Gait, Probe};
use widgets::theme;

use super::{Crowding, Stage, looks, outlines};

/// Of full strength, for what is long over.
const FAINTEST: f32 = 0.2;
/// Points of a projectile's bright tail.
const TAIL: f32 = 46.0;
const MOST_NAMED_GROUNDS: usize = 12;

fn faded(color: Color32, age: f64) -> Color32 {
    color.gamma_multiply(if age.is_finite() { (1.0 - age / SHAPE_SECONDS).max(0.0) as f32 } else { FAINTEST })
}

/// Returns the areas, for their names to go on top of all else.
pub fn paint<'s>(ui: &Ui, stage: &Stage<'s>) -> Vec<Ground<'s>> {
    let grounds = stage.scene.grounds();
    // Where many overlap, each is fainter, so that together they are still see-through.
    let strength = (6.0 / grounds.len() as f32).sqrt().clamp(0.2, 1.0);
    for ground in grounds.iter().rev() {
        let (outline, color) = (outlines::circle(stage.camera, ground.centre, ground.zone.radius), tint(stage, ground));
        let color = color.gamma_multiply(strength * if ground.is_open { 1.0 } else { 0.35 });
        // A wide one is washed more thinly, or it would colour the whole stage.
        let wash = color.gamma_multiply((14.0 / stage.camera.points(ground.zone.radius)).clamp(0.06, 0.18));
        outlines::wash(ui.painter(), stage.camera.point(ground.centre), &outline, wash);
        ui.painter().add(Shape::closed_line(outline, (1.5, color.gamma_multiply(0.7))));
    }
    if stage.scene.is_summary {
        paint_ways(ui, stage);
    }
    for track in stage.scene.tracks() {
        paint_track(ui, stage, &track);
    }
    let shapes = stage.scene.shapes();
    let strength = (12.0 / shapes.iter().filter(|(probe, _)| !probe.is_swung).count() as f32).sqrt().min(1.0);
    for (probe, age) in shapes.into_iter().rev() {
        paint_probe(ui, stage, probe, age, strength);
    }
    grounds
}

fn tint(stage: &Stage, ground: &Ground) -> Color32 {
    let look = looks::suggested(stage.view.palette, stage.recording.names().effect(ground.zone.effect));
    look.map_or(stage.color(ground.zone.source), |(_, color)| color)
}

/// Where each named actor goes, with a ring where it ends.
fn paint_ways(ui: &Ui, stage: &Stage) {
    let named = || stage.scene.bodies.iter().filter(|body| !body.is_in_crowd);
    let strength = if named().count() > 4 { 0.28 } else { 0.45 };
    for body in named() {
        let mut way: Vec<Pos2> = stage.scene.way(body.id).into_iter().map(|place| stage.camera.point(place)).collect();
        way.dedup_by(|next, last| next.distance(*last) < 2.0);
        let (color, [_, .., end]) = (stage.color(body.id).gamma_multiply(strength), &way[..]) else { continue };
        outlines::dashed_path(ui.painter(), &way, 2.5, (1.5, color));
        ui.painter().circle(*end, 4.0, stage.view.palette.chrome, (1.5, color));
    }
}

/// A dash is a streak, and a push a row of chevrons.
fn paint_track(ui: &Ui, stage: &Stage, track: &Track) {
    let (from, to) = (stage.camera.point(track.from), stage.camera.point(track.to));
    let (way, length) = ((to - from).normalized(), from.distance(to));
    if track.gait == Gait::Push {
        let (color, gap) = (faded(stage.view.palette.warning, track.age), (length / 12.0).max(12.0));
        for step in 0..(length / gap) as u8 {
            let (tip, side) = (from + way * gap * (f32::from(step) + 0.7), way.rot90() * 5.0);
            ui.painter().line(vec![tip - way * 5.0 + side, tip, tip - way * 5.0 - side], (1.5, color));
        }
    } else if track.age.is_finite() {
        let (mut mesh, radius) = (Mesh::default(), stage.camera.points(stage.recording.member(track.actor).radius));
        let color = faded(stage.color(track.actor), track.age);
        outlines::streak(&mut mesh, to, from, (1.8 * radius).max(8.0), color.gamma_multiply(0.45));
        ui.painter().add(mesh);
        outlines::dashed_path(ui.painter(), &[from, to], 6.0, (1.5, color.gamma_multiply(0.7)));
    }
}

fn paint_probe(ui: &Ui, stage: &Stage, probe: &Probe, age: f64, strength: f32) {
    let (camera, shape, color) = (stage.camera, &probe.shape, faded(stage.color(probe.owner), age));
    if probe.is_swung {
        let stroke =
            (camera.points(2.0 * shape.radius).max(1.5), color.gamma_multiply(if age > 0.0 { 0.3 } else { 1.0 }));
        ui.painter().line_segment([camera.point(shape.from), camera.point(shape.to)], stroke);
        return;
    }
    let outline = match probe.sector {
        Some(sector) => outlines::sector(camera, shape.from, shape.radius, sector.facing, sector.width),
        None => outlines::capsule(camera, shape),
    };
    let color = color.gamma_multiply(strength);
    if age.is_finite() {
        outlines::wash(ui.painter(), camera.point(shape.from), &outline, color.gamma_multiply(0.28));
    }
    ui.painter().add(Shape::closed_line(outline, (1.5, color)));
}

/// Over the crowds, which would hide them, and under the actors that have names.
pub fn paint_shots(ui: &Ui, stage: &Stage) {
    let (painter, mut tails) = (ui.painter(), Mesh::default());
    for shot in stage.scene.shots() {
        let mut path: Vec<Pos2> = shot.path.iter().map(|place| stage.camera.point(*place)).collect();
        let (Some(&head), radius) = (path.last(), stage.camera.points(shot.radius).max(2.5)) else { continue };
        let color = faded(stage.color(shot.owner), shot.ended.unwrap_or(0.0));
        path.dedup_by(|next, last| next.distance(*last) < 0.5);
        // Stretch by stretch, since a joined line spikes where a bounce turns straight back.
        for ends in path.windows(2) {
            painter.line_segment([ends[0], ends[1]], (1.0, color.gamma_multiply(0.45)));
        }
        for bounce in shot.bounces {
            let at = stage.camera.point(bounce);
            let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|corner| at + corner * 4.0);
            painter.add(Shape::convex_polygon(corners.into(), color, egui::Stroke::NONE));
        }
        if let Some(age) = shot.ended {
            let burst = if age.is_finite() { (age / SHAPE_SECONDS) as f32 * 7.0 } else { 0.0 };
            painter.circle_stroke(head, radius + burst, (1.0, color));
            continue;
        }
        if let Some(&back) = path.iter().rev().find(|point| point.distance(head) > 1.0) {
            let length = if path.len() > 3 { TAIL / 2.0 } else { back.distance(head).min(TAIL) };
            outlines::streak(&mut tails, head, head + (back - head).normalized() * length, 2.0 * radius, color);
        }
        painter.circle_filled(head, radius + 3.0, color.gamma_multiply(0.2));
        painter.circle_filled(head, radius, color);
    }
    painter.add(tails);
}

pub fn name_grounds(ui: &Ui, stage: &Stage, grounds: &[Ground], crowding: &mut Crowding) {
    // Of those that come later in a summary, one of each is named.
    let is_first =
        |place: usize| grounds[..place].iter().all(|earlier| earlier.zone.effect != grounds[place].zone.effect);
    let named = grounds.iter().enumerate().take(MOST_NAMED_GROUNDS);
    for (place, ground) in named.filter(|(place, ground)| ground.is_open || is_first(*place)) {
        let (effect, color) = (stage.recording.names().effect(ground.zone.effect), tint(stage, ground));
        let text = format!("{} {effect}", looks::of_effect(stage.view.palette, effect).0);
        let galley = ui.painter().layout_no_wrap(text, theme::small(), color);
        let (centre, radius) = (stage.camera.point(ground.centre), stage.camera.points(ground.zone.radius));
        let tries = [-radius - 10.0, radius + 10.0, 12.0 - radius, radius - 12.0];
        let tries = tries.map(|down| Rect::from_center_size(centre + vec2(0.0, down), galley.size()));
        let Some(spot) = crowding.take(tries) else { continue };
        ui.painter().galley(spot.min, galley, color);
        outlines::described(ui, spot, Id::new(("area", place)), || {
            let source = stage.recording.actor(ground.zone.source);
            format!("The area of {source}'s {effect}, of radius {}", rounded(ground.zone.radius))
        });
    }
}
