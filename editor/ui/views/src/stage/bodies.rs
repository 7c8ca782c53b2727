//! The actors themselves: the defeated at the bottom, then crowds, then those that have names.

use std::collections::{HashMap, HashSet};
use std::f32::consts::{FRAC_PI_2, TAU};

use egui::{Align2, Color32, Id, Mesh, Painter, Pos2, Rect, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::rounded;
use gasworks_analysis::report::stage::Body;
use gasworks_core::authoring::{ActorId, Name};
use widgets::theme::{self, Palette};

use super::{Selection, Stage, looks, outlines, plates, shapes};

/// A walker's streak is the ground that it covers in so many seconds.
const STREAK_SECONDS: f64 = 0.35;
/// For which a ring spreads from a summon that has just come.
const ARRIVAL_SECONDS: f64 = 0.4;
/// The radius in points from which a crowd's member shows its facing and its health.
const DETAILED: f32 = 5.0;
/// And from which it has its emblem, if no more than so many are in sight.
const LARGE: f32 = 13.0;
const MOST_TOKENS: usize = 60;
/// Within about four bodies of one that has a health bar.
const MOST_NEIGHBOURS: usize = 10;

pub fn paint(ui: &Ui, stage: &Stage, selection: &Selection, pointed: Option<ActorId>) {
    let (painter, palette) = (ui.painter(), stage.view.palette);
    let (mut defeated, mut crowd, mut named) = (Vec::new(), Vec::new(), Vec::new());
    let mut filled = HashSet::new();
    for body in &stage.scene.bodies {
        let outline = stage.outline(body);
        // Actors do not block each other, so thousands may stand on a spot that a few already cover.
        let Vec2 { x, y } = outline.center().to_vec2() / (outline.width() * 0.3);
        let spot = (x as i32, y as i32, stage.color(body.id), body.is_defeated);
        match body {
            _ if !stage.floor.rect.intersects(outline) => {}
            Body { is_in_crowd: true, .. } if !filled.insert(spot) => {}
            Body { is_defeated: true, .. } => defeated.push(body),
            Body { is_in_crowd: true, .. } => crowd.push(body),
            _ => named.push(body),
        }
    }
    for body in &defeated {
        paint_defeated(painter, stage, body);
    }
    let mut streaks = Mesh::default();
    for body in crowd.iter().chain(&named).filter(|body| body.velocity != Default::default()) {
        let (head, radius) = (stage.camera.point(body.position), stage.radius(body));
        let seconds = (stage.scene.time - stage.recording.member(body.id).spawned).seconds().min(STREAK_SECONDS);
        let behind = stage.camera.point(body.position - body.velocity * seconds) - head;
        let tail = head + behind + behind.normalized() * radius;
        outlines::streak(&mut streaks, head, tail, 1.9 * radius, stage.color(body.id).gamma_multiply(0.4));
    }
    painter.add(streaks);
    paint_crowd(painter, stage, &crowd);
    shapes::paint_shots(ui, stage);
    for body in &named {
        let (centre, name) = (stage.camera.point(body.position), stage.recording.actor(body.id));
        token(painter, palette, centre, stage.radius(body), body.facing, stage.color(body.id), name);
        paint_summoning(painter, stage, body);
    }
    for body in defeated.iter().chain(&crowd).chain(&named) {
        let (centre, radius) = (stage.camera.point(body.position), stage.radius(body));
        if stage.played == Some(body.id) || (!body.is_in_crowd && selection.holds(stage, body.id)) {
            painter.circle_stroke(centre, radius + 4.0, (2.0, palette.accent));
        } else if pointed == Some(body.id) {
            painter.circle_stroke(centre, radius + 3.0, (1.0, palette.text));
        }
        if !body.is_in_crowd {
            outlines::described(ui, stage.outline(body), Id::new(body.id), || {
                let (name, (x, y)) = (stage.recording.actor(body.id), (body.position.0, body.position.1));
                format!("{name} at {}, {}{}", rounded(x), rounded(y), if body.is_defeated { ", defeated" } else { "" })
            });
        }
    }
}

/// Of a few sizes only, since each is drawn into the font's atlas.
fn emblem_font(radius: f32) -> egui::FontId {
    theme::strong([28.0, 21.0, 16.0, 13.0].into_iter().find(|size| *size <= radius * 1.1).unwrap_or(11.0))
}

/// A disc with an emblem, and a nose that shows where it faces.
pub fn token(
    painter: &Painter,
    palette: &Palette,
    centre: Pos2,
    radius: f32,
    facing: f64,
    color: Color32,
    name: &Name,
) {
    let (ahead, nose) = (Vec2::angled(-facing as f32), (radius * 0.35).clamp(5.0, 8.0));
    painter.circle_filled(centre, radius + 2.5, palette.chrome.gamma_multiply(0.8));
    outlines::arrowhead(painter, centre + ahead * (radius + nose), ahead, nose + 3.0, color);
    painter.circle(centre, radius - 1.5, palette.chrome.lerp_to_gamma(color, 0.24), (2.0, color));
    painter.text(centre, Align2::CENTER_CENTER, looks::emblem(name), emblem_font(radius), color);
}

fn paint_defeated(painter: &Painter, stage: &Stage, body: &Body) {
    let (palette, centre, radius) = (stage.view.palette, stage.camera.point(body.position), stage.radius(body));
    let color = palette.label.lerp_to_gamma(stage.color(body.id), 0.3);
    if body.is_in_crowd {
        for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|way| way * (radius * 0.4).clamp(1.5, 5.0)) {
            painter.line_segment([centre - arm, centre + arm], (1.0, color.gamma_multiply(0.35)));
        }
    } else {
        painter.circle(centre, radius - 1.0, palette.raised, (1.0, color.gamma_multiply(0.5)));
        painter.text(centre, Align2::CENTER_CENTER, icon::SKULL, emblem_font(radius), color);
    }
}

/// With filled discs and one mesh, which cost a fraction of strokes. They grow dim as they are hurt, and have a
/// health bar as well where they stand clear enough for it to be read.
fn paint_crowd(painter: &Painter, stage: &Stage, crowd: &[&Body]) {
    let (palette, mut bars) = (stage.view.palette, Mesh::default());
    let square = |body: &Body| {
        let Vec2 { x, y } = stage.camera.point(body.position).to_vec2() / (6.0 * stage.radius(body));
        (x as i32, y as i32, stage.radius(body) as u32)
    };
    let mut counts: HashMap<_, usize> = HashMap::new();
    for body in crowd.iter().filter(|body| stage.radius(body) >= DETAILED) {
        *counts.entry(square(body)).or_default() += 1;
    }
    let has_room = |body: &Body| {
        let (x, y, size) = square(body);
        let around = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)].into_iter();
        around.filter_map(|(right, down)| counts.get(&(x + right, y + down, size))).sum::<usize>() <= MOST_NEIGHBOURS
    };
    for body in crowd {
        let (centre, radius, color) = (stage.camera.point(body.position), stage.radius(body), stage.color(body.id));
        let share = body.health.filter(|_| !stage.scene.is_summary).map_or(1.0, |health| health.share());
        if radius < DETAILED {
            painter.circle_filled(centre, radius + 0.7, palette.chrome);
            painter.circle_filled(centre, radius, palette.chrome.lerp_to_gamma(color, 0.45 + 0.45 * share as f32));
            continue;
        }
        if radius >= LARGE && crowd.len() <= MOST_TOKENS {
            token(painter, palette, centre, radius, body.facing, color, stage.recording.actor(body.id));
        } else {
            painter.circle_filled(centre, radius, palette.chrome.lerp_to_gamma(color, 0.5 + 0.35 * share as f32));
            painter.circle_filled(
                centre,
                radius - 1.2,
                palette.chrome.lerp_to_gamma(color, 0.08 + 0.24 * share as f32),
            );
            let eye = centre + Vec2::angled(-body.facing as f32) * radius * 0.52;
            painter.circle_filled(eye, (radius * 0.2).clamp(1.3, 4.0), color);
        }
        if share < 1.0 && has_room(body) {
            let bar = Rect::from_center_size(centre - vec2(0.0, radius + 3.0), vec2((2.0 * radius).min(32.0), 2.5));
            bars.add_colored_rect(bar.expand(0.5), palette.hover);
            let filled = bar.with_max_x(bar.left() + bar.width() * share as f32);
            bars.add_colored_rect(filled, plates::health_color(palette, share));
        }
    }
    painter.add(bars);
}

/// A ring that spreads as a summon comes, and an arc for the time that it has left.
fn paint_summoning(painter: &Painter, stage: &Stage, body: &Body) {
    let (member, scene) = (stage.recording.member(body.id), stage.scene);
    let (centre, radius, color) = (stage.camera.point(body.position), stage.radius(body), stage.color(body.id));
    let arrival = ((scene.time - member.spawned).seconds() / ARRIVAL_SECONDS) as f32;
    if member.spawned.seconds() > 0.0 && arrival < 1.0 {
        painter.circle_stroke(centre, radius + 4.0 + 18.0 * arrival, (2.0, color.gamma_multiply(1.0 - arrival)));
    }
    if let Some((_, share)) = scene.time_left(body.id) {
        let left = outlines::arc(centre, radius + 3.5, -FRAC_PI_2, TAU * share as f32);
        painter.line(left.collect(), (2.0, stage.view.palette.text.gamma_multiply(0.7)));
    }
}
