//! The plate beside an actor, with its health, name, effects and cast, and the one over a crowd.

use egui::{Align2, Color32, Id, Painter, Rect, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::rounded;
use gasworks_analysis::report::stage::{Body, Crowd, Health};
use gasworks_core::authoring::ActorId;
use widgets::theme::{self, Palette};

use super::outlines::described;
use super::{Crowding, Selection, Stage, links, looks};
use crate::timeline::ability_color;

const NARROWEST: f32 = 56.0;
const INSET: f32 = 4.0;
const BAR: f32 = 4.0;
const LINE: f32 = 15.0;
const CAST: Vec2 = vec2(72.0, 15.0);

pub fn health_color(palette: &Palette, share: f64) -> Color32 {
    match share {
        0.5.. => palette.good,
        0.25.. => palette.warning,
        _ => palette.error,
    }
}

pub fn show(ui: &Ui, stage: &Stage, selection: &Selection, pointed: Option<ActorId>, crowding: &mut Crowding) {
    let focus = selection.only().filter(|_| selection.is_in_focus(stage));
    let matters = |id| focus.is_none_or(|focus| [Some(focus.id), focus.target, pointed].contains(&Some(id)));
    let has_plate = |body: &&Body| !body.is_in_crowd && matters(body.id) && ui.is_rect_visible(stage.outline(body));
    let mut bodies: Vec<&Body> = stage.scene.bodies.iter().filter(has_plate).collect();
    bodies.sort_by_key(|body| (stage.played != Some(body.id), body.is_defeated));
    for body in bodies {
        name_plate(ui, stage, body, crowding);
    }
    for crowd in stage.scene.crowds.iter().filter(|crowd| matters(crowd.first)) {
        crowd_plate(ui, stage, crowd, crowding);
    }
    if let Some(member) = pointed.and_then(|id| stage.scene.body(id)).filter(|body| body.is_in_crowd) {
        name_plate(ui, stage, member, crowding);
    }
}

fn backing(painter: &Painter, palette: &Palette, plate: Rect) {
    painter.rect(
        plate,
        theme::RADIUS,
        palette.panel.gamma_multiply(0.9),
        (1.0, palette.line),
        egui::StrokeKind::Inside,
    );
}

fn meter(painter: &Painter, bar: Rect, share: f64, [empty, full]: [Color32; 2]) {
    painter.rect_filled(bar, 2.0, empty);
    painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share as f32), 2.0, full);
}

/// Along the top of a plate.
fn health_bar(painter: &Painter, palette: &Palette, plate: Rect, health: Health) -> Rect {
    let bar = Rect::from_min_size(plate.min + Vec2::splat(INSET), vec2(plate.width() - 2.0 * INSET, BAR));
    meter(painter, bar, health.share(), [palette.hover, health_color(palette, health.share())]);
    bar
}

fn name_plate(ui: &Ui, stage: &Stage, body: &Body, crowding: &mut Crowding) {
    let (painter, palette, scene) = (ui.painter(), stage.view.palette, stage.scene);
    let (name, is_standing) = (stage.recording.actor(body.id), stage.recording.member(body.id).is_standing(scene.time));
    let ink = if body.is_defeated { palette.label } else { palette.text };
    let label = painter.layout_no_wrap(widgets::shortened(name.as_str(), 18).into(), theme::small(), ink);
    let mut marks = Vec::new();
    let mut mark = |text, color, words| marks.push((painter.layout_no_wrap(text, theme::small(), color), words));
    if is_standing {
        for status in scene.statuses(body.id) {
            let (glyph, color) = looks::of_effect(palette, stage.recording.names().effect(status.effect));
            let text = if status.stacks > 1 { format!("{glyph}{}", status.stacks) } else { glyph.to_owned() };
            mark(text, color, format!("On {name}: {}", scene.status_words(&status)));
        }
    } else if !stage.recording.member(body.id).is_present(scene.time) {
        mark(icon::SIGN_OUT.to_owned(), palette.label, format!("{name} is gone by the end"));
    } else if !body.is_defeated {
        mark(icon::SKULL.to_owned(), palette.error, format!("{name} is defeated by the end"));
    }
    if let Some((left, _)) = scene.time_left(body.id).filter(|_| is_standing) {
        mark(
            format!(" {}{}", icon::HOURGLASS_MEDIUM, left.ceil()),
            palette.label,
            format!("{name} goes in {} s", rounded(left)),
        );
    }

    let health = body.health.filter(|_| !body.is_defeated);
    let width = label.size().x + marks.iter().map(|(galley, _)| galley.size().x + 3.0).sum::<f32>();
    let height = LINE + 3.0 + if health.is_some() { BAR + INSET - 1.0 } else { 0.0 };
    // The cast bar's room is kept, so that the plate does not jump with each cast.
    let has_casts = scene.ever_casts(body.id) && !body.is_defeated;
    let size = vec2((width + 2.0 * INSET).max(if has_casts { CAST.x } else { NARROWEST }), height);
    let room = size + vec2(0.0, if has_casts { CAST.y } else { 0.0 });
    let (outline, steps) = (stage.outline(body).expand(3.0), if body.is_defeated { 2 } else { 12 });
    let Some(room) = crowding.around(outline, room, steps) else { return };
    let plate = Align2::CENTER_TOP.anchor_size(room.center_top(), size);
    let (centre, nearest) = (outline.center(), plate.clamp(outline.center()));
    let edge = centre + (nearest - centre).normalized() * stage.radius(body);
    painter.line_segment([edge, nearest], (1.0, stage.color(body.id).gamma_multiply(0.6)));
    backing(painter, palette, plate);

    let explain = |spot: Rect, part: usize, words: String| {
        described(ui, spot, Id::new((body.id, part)), || words.clone()).on_hover_text(words);
    };
    let (mut left, middle) = (plate.center().x - width / 2.0, plate.bottom() - 1.5 - LINE / 2.0);
    for (part, (galley, words)) in [(label, String::new())].into_iter().chain(marks).enumerate() {
        let spot = Align2::LEFT_CENTER.anchor_size(pos2(left, middle), galley.size());
        painter.galley(spot.min, galley, ink);
        left = spot.right() + 3.0;
        if !words.is_empty() {
            explain(spot, part, words);
        }
    }
    if let Some(health) = health {
        let bar = health_bar(painter, palette, plate, health);
        explain(
            bar.expand(3.0),
            0,
            format!("{name}'s health is {} of {}", rounded(health.current), rounded(health.full)),
        );
    }
    if let Some(casting) = scene.casting(body.id).filter(|_| has_casts) {
        let (bar, color) =
            (room.with_min_y(room.bottom() - CAST.y), ability_color(palette, casting.ability, stage.outcome));
        let colors = [palette.field, palette.field.lerp_to_gamma(color, 0.35)];
        meter(painter, bar, casting.progress.unwrap_or(0.0), colors);
        let (start, text) = (bar.left_center() + vec2(INSET, 0.0), casting.ability.as_str());
        widgets::paint_line(ui, start, bar.width() - 2.0 * INSET, text, theme::small(), palette.text);
        let progress = casting.progress.map(|share| format!(", {}% done", (share * 100.0).round())).unwrap_or_default();
        explain(bar, usize::MAX, format!("{name} is using {text}{progress}"));
    }
}

/// "rats  412 of 500 → hero".
fn crowd_plate(ui: &Ui, stage: &Stage, crowd: &Crowd, crowding: &mut Crowding) {
    let (painter, palette, &Crowd { name, standing, present, .. }) = (ui.painter(), stage.view.palette, crowd);
    let bounds = Rect::from_two_pos(stage.camera.point(crowd.corners.0), stage.camera.point(crowd.corners.1));
    if !stage.floor.rect.intersects(bounds) {
        return;
    }
    let count = if standing == present { present.to_string() } else { format!("{standing} of {present}") };
    let target =
        crowd.target.filter(|_| !links::are_all_drawn(stage)).map(|target| stage.recording.actor(target).as_str());
    let aim = target.map(|target| format!("  {} {}", icon::ARROW_RIGHT, widgets::shortened(target, 18)));
    let mut job = widgets::spans([
        (icon::USERS_THREE, Some(stage.color(crowd.first))),
        (&format!(" {}  ", widgets::shortened(name.as_str(), 18)), Some(palette.text)),
        (&count, Some(stage.color(crowd.first))),
        (&aim.unwrap_or_default(), Some(palette.label)),
    ]);
    for section in &mut job.sections {
        section.format.font_id = theme::small();
    }
    let (galley, top) = (painter.layout_job(job), if crowd.health.is_some() { INSET + BAR } else { 1.0 });
    let (size, seen) = (galley.size() + vec2(12.0, 4.0 + top), bounds.intersect(stage.floor.rect.shrink(30.0)));
    let foot = Rect::from_center_size(seen.center_bottom(), Vec2::ZERO);
    // A small one is named beside itself, and a large one under its middle.
    let Some(plate) = crowding.around(if seen.size().max_elem() < 120.0 { seen } else { foot }, size, 6) else {
        return;
    };
    backing(painter, palette, plate);
    painter.galley(plate.min + vec2(6.0, 1.0 + top), galley, palette.text);
    if let Some(health) = crowd.health {
        health_bar(painter, palette, plate, health);
    }
    let words =
        format!("{name}: {standing} of {present} stand{}", if stage.scene.is_summary { " at the end" } else { "" });
    described(ui, plate, Id::new(("crowd", crowd.first)), || words.clone()).on_hover_text(words);
}
