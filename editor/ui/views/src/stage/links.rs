//! Lines between actors: who aims at whom, whose summon is whose, and who has just given whom an effect.

use egui::{Mesh, Pos2, Ui, Vec2};
use gasworks_analysis::report::stage::{Body, STRIKE_SECONDS};
use gasworks_core::authoring::ActorId;

use super::{Selection, Stage, outlines};

/// With more actors than this, a crowd's members get no lines. Their noses and their crowd's name say enough.
const MOST_LINKED: usize = 30;

pub fn are_all_drawn(stage: &Stage) -> bool {
    stage.scene.bodies.len() <= MOST_LINKED
}

/// From the edge of one to the edge of the other, with the way there. `None` if there is no room between them.
fn between(stage: &Stage, one: &Body, other: &Body, clearance: f32) -> Option<(Pos2, Pos2, Vec2)> {
    let (from, to) = (stage.camera.point(one.position), stage.camera.point(other.position));
    let (way, near, far) = ((to - from).normalized(), stage.radius(one) + clearance, stage.radius(other) + clearance);
    (from.distance(to) > near + far + 8.0).then(|| (from + way * near, to - way * far, way))
}

pub fn paint(ui: &Ui, stage: &Stage, selection: &Selection, pointed: Option<ActorId>) {
    let (painter, scene) = (ui.painter(), stage.scene);
    for body in scene.bodies.iter().filter(|body| !body.is_defeated) {
        let is_singled_out = pointed == Some(body.id) || (!body.is_in_crowd && selection.holds(stage, body.id));
        if body.is_in_crowd && !are_all_drawn(stage) && !is_singled_out {
            continue;
        }
        let color = stage.color(body.id);
        let owner = stage.recording.member(body.id).owner.and_then(|owner| scene.body(owner));
        if let Some((from, to, _)) = owner.and_then(|owner| between(stage, body, owner, 3.0)) {
            let gap = (from.distance(to) / 100.0).max(7.0);
            painter.extend(egui::Shape::dotted_line(&[from, to], color.gamma_multiply(0.6), gap, 1.2));
        }
        let Some(target) = body.target.and_then(|target| scene.body(target)) else { continue };
        let Some((from, to, way)) = between(stage, body, target, 9.0) else { continue };
        // Two that aim at each other each keep to their own side.
        let aside = if target.target == Some(body.id) { way.rot90() * 4.0 } else { Vec2::ZERO };
        let strength = if is_singled_out {
            0.9
        } else if body.is_in_crowd {
            0.16
        } else {
            0.32
        };
        let (color, head) = (color.gamma_multiply(strength), color.gamma_multiply((1.6_f32 * strength).min(1.0)));
        painter.line_segment([from + aside, to + aside - way * 7.0], (if is_singled_out { 1.5 } else { 1.0 }, color));
        outlines::arrowhead(painter, to + aside, way, 7.0, head);
    }
    let mut strikes = Mesh::default();
    for (source, target, age) in scene.strikes() {
        let Some((source, target)) = scene.body(source).zip(scene.body(target)) else { continue };
        if let Some((from, to, _)) = between(stage, source, target, 0.0) {
            let color = stage.color(source.id).gamma_multiply(0.8 * (1.0 - age / STRIKE_SECONDS) as f32);
            outlines::streak(&mut strikes, to, from, if source.is_in_crowd { 2.5 } else { 5.0 }, color);
        }
    }
    painter.add(strikes);
}
