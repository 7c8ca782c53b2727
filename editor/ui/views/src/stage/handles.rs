//! What the selection can be taken hold of by: the edges of its ranges, its nose and its count.

use std::f64::consts::TAU;

use egui::{Align2, Color32, CursorIcon, Id, Pos2, Rect, Shape, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::stage::{Figure, Measure, Reach};
use gasworks_analysis::report::{number, rounded};
use gasworks_core::authoring::*;
use widgets::theme;

use super::gestures::{Grip, Pointed};
use super::outlines::{self, described};
use super::{Crowding, Selection, Stage, looks};
use crate::timeline::ability_color;

const KNOB: f32 = 4.0;
const COUNTER: Vec2 = vec2(52.0, 18.0);

/// Ahead of the selected actor, if its target can be set.
pub fn nose(stage: &Stage, selection: &Selection) -> Option<Pos2> {
    let body = selection.only().filter(|_| selection.crowd.is_some())?;
    Some(stage.camera.point(body.position) + Vec2::angled(-body.facing as f32) * (stage.radius(body) + 20.0))
}

/// Over the selected actor or its crowd, while they stand where they start.
pub fn counter(stage: &Stage, selection: &Selection) -> Option<Rect> {
    let (body, crowd) = (selection.only()?, selection.crowd.as_ref().filter(|_| stage.scene.is_at_start())?);
    let above = stage.camera.points(crowd.length) + stage.radius(body) + 8.0 + COUNTER.y / 2.0;
    let is_nose_there = crowd.length == 0.0 && body.facing.sin() > 0.5;
    let offset = if is_nose_there { vec2(-stage.radius(body) - 8.0 - COUNTER.x / 2.0, 0.0) } else { vec2(0.0, -above) };
    let centre = stage.camera.point(crowd.origin) + offset;
    let sight = stage.floor.rect.shrink2(vec2(COUNTER.x, 56.0).min(stage.floor.rect.size() / 2.0));
    Some(Rect::from_center_size(if crowd.length > 0.0 { sight.clamp(centre) } else { centre }, COUNTER))
}

fn knob(stage: &Stage, reach: &Reach, measure: &Measure) -> Rect {
    Rect::from_center_size(stage.camera.point(reach.handle(measure.dimension)), Vec2::splat(2.0 * KNOB + 4.0))
}

/// An ability's has the colour that it has on the timeline.
fn color_of(stage: &Stage, reach: &Reach) -> Color32 {
    match reach.measures[0].asset.kind {
        Kind::Ability => ability_color(stage.view.palette, &reach.title, stage.outcome),
        Kind::Effect => looks::of_effect(stage.view.palette, &reach.title).1,
        _ => stage.view.palette.text,
    }
}

/// Before the plates find their places.
pub fn reserve(stage: &Stage, selection: &Selection, crowding: &mut Crowding) {
    let nose = nose(stage, selection).map(|nose| Rect::from_center_size(nose, Vec2::splat(16.0)));
    let knobs = selection.drawn.iter().flat_map(|reach| reach.measures.iter().map(|own| knob(stage, reach, own)));
    for spot in nose.into_iter().chain(counter(stage, selection)).chain(knobs) {
        crowding.reserve(spot);
    }
}

/// The one whose edge is held or pointed at, with that edge's measure.
fn in_hand<'a>(pointed: &'a Pointed, grip: Option<&'a Grip>) -> Option<(&'a Reach, &'a Measure)> {
    match (grip, pointed) {
        (Some(Grip::Edge { reach, measure, .. }), _) | (_, Pointed::Edge(reach, measure)) => {
            Some((reach, &reach.measures[*measure]))
        }
        _ => None,
    }
}

/// Each with whether it is in hand. That one comes first, in place of its twin from the project.
fn shown<'a>(selection: &'a Selection, held: Option<&'a Reach>) -> impl Iterator<Item = (&'a Reach, bool)> {
    let field = |reach: &'a Reach| (&reach.measures[0].asset, &reach.measures[0].path);
    let others = selection.drawn.iter().filter(move |reach| held.is_none_or(|held| field(held) != field(reach)));
    held.map(|held| (held, true)).into_iter().chain(others.map(|reach| (reach, false)))
}

/// Under the actors.
pub fn paint_outlines(ui: &Ui, stage: &Stage, selection: &Selection, pointed: &Pointed, grip: Option<&Grip>) {
    let (painter, camera, accent) = (ui.painter(), stage.camera, stage.view.palette.accent);
    let held = in_hand(pointed, grip).map(|(reach, _)| reach);
    for (reach, is_held) in shown(selection, held) {
        let (outline, origin) = (outlines::of_reach(camera, reach), camera.point(reach.origin));
        let hue = color_of(stage, reach);
        let color = hue.gamma_multiply(if is_held {
            1.0
        } else if held.is_some() {
            0.3
        } else {
            0.6
        });
        if let Figure::Fan(count @ ..=64) = reach.figure {
            let (width, count) = (reach.breadth.to_radians(), count as u32);
            let (first, step) = if width >= TAU - 1e-9 {
                (0.0, TAU / f64::from(count))
            } else {
                (-width / 2.0, width / f64::from(count - 1))
            };
            for way in (0..count).map(|ray| Vector::toward(reach.facing + first + step * f64::from(ray))) {
                painter.line_segment(
                    [origin, camera.point(reach.origin + way * reach.length)],
                    (1.0, color.gamma_multiply(0.5)),
                );
            }
        }
        outlines::wash(painter, origin, &outline, hue.gamma_multiply(if is_held { 0.14 } else { 0.025 }));
        if is_held {
            painter.add(Shape::closed_line(outline, (2.0, color)));
        } else {
            outlines::dashed(painter, &outline, (1.2, color));
        }
    }
    // A crowd has no one body to put a ring round.
    for crowd in stage.scene.crowds.iter().filter(|crowd| selection.holds(stage, crowd.first)) {
        let bounds = Rect::from_two_pos(camera.point(crowd.corners.0), camera.point(crowd.corners.1)).expand(5.0);
        for corner in [bounds.left_top(), bounds.right_top(), bounds.right_bottom(), bounds.left_bottom()] {
            let inward = (bounds.center() - corner).clamp(Vec2::splat(-12.0), Vec2::splat(12.0));
            painter.line(vec![corner + vec2(inward.x, 0.0), corner, corner + vec2(0.0, inward.y)], (2.0, accent));
        }
    }
}

/// Over the actors.
pub fn show(
    ui: &Ui,
    stage: &Stage,
    selection: &Selection,
    pointed: &Pointed,
    grip: Option<&Grip>,
    crowding: &mut Crowding,
) {
    let (painter, palette, held) = (ui.painter(), stage.view.palette, in_hand(pointed, grip));
    let pointer = ui.ctx().pointer_interact_pos();
    for (reach, is_held) in shown(selection, held.map(|(reach, _)| reach)) {
        let color = color_of(stage, reach);
        for measure in &reach.measures {
            let is_held = is_held && held.is_some_and(|(_, held)| held.dimension == measure.dimension);
            let (knob, size) = (knob(stage, reach, measure), measure.words(reach.size(measure.dimension)));
            let text =
                format!("{} {} {size}{}", reach.title, measure.word, if measure.is_formula() { " ƒ" } else { "" });
            if let Some(pointer) = pointer.filter(|_| is_held && grip.is_some()) {
                let written = measure.written_for(reach.size(measure.dimension)).filter(|_| measure.is_formula());
                tag(ui, stage, pointer, &written.map_or(text.clone(), |formula| format!("{text}  =  {formula}")));
            } else if ui.is_rect_visible(knob) {
                let galley = painter.layout_no_wrap(text, theme::small(), color);
                if let Some(spot) = crowding.around(knob, galley.size() + vec2(6.0, 2.0), 4) {
                    painter.rect_filled(spot, theme::RADIUS, palette.chrome.gamma_multiply(0.85));
                    painter.galley(spot.min + vec2(3.0, 1.0), galley, color);
                }
            }
            painter.circle(knob.center(), KNOB, if is_held { color } else { palette.chrome }, (1.5, color));
            let id = Id::new((&measure.asset, &measure.path));
            described(ui, knob, id, || format!("{}'s {} {size}", reach.title, measure.word));
        }
    }
    show_nose(ui, stage, selection, pointed, grip);
    show_counter(ui, stage, selection, matches!(pointed, Pointed::Count), grip);
    if let (Some(Grip::Band(corner)), Some(pointer)) = (grip, pointer) {
        let (band, fill) = (Rect::from_two_pos(*corner, pointer), palette.accent.gamma_multiply(0.1));
        painter.rect(band, 0.0, fill, (1.0, palette.accent), egui::StrokeKind::Inside);
    }
}

fn inks(stage: &Stage, is_lit: bool) -> (Color32, Color32) {
    let palette = stage.view.palette;
    if is_lit { (palette.accent, palette.on_accent) } else { (palette.chrome, palette.accent) }
}

fn show_nose(ui: &Ui, stage: &Stage, selection: &Selection, pointed: &Pointed, grip: Option<&Grip>) {
    let Some((mut at, body)) = nose(stage, selection).zip(selection.only()) else { return };
    let (painter, accent, is_turning) = (ui.painter(), stage.view.palette.accent, matches!(grip, Some(Grip::Turn)));
    if let Some(pointer) = ui.ctx().pointer_interact_pos().filter(|_| is_turning) {
        let centre = stage.camera.point(body.position);
        painter.line_segment(
            [centre + (pointer - centre).normalized() * (stage.radius(body) + 5.0), pointer],
            (2.0, accent),
        );
        let target = pointed.body().map(|target| format!("Aim at {}", stage.recording.actor(target)));
        tag(ui, stage, pointer, &target.unwrap_or("Drop it on an actor".to_owned()));
        at = pointer;
    }
    let (fill, ink) = inks(stage, is_turning || matches!(pointed, Pointed::Nose));
    painter.circle(at, 7.5, fill, (1.0, accent));
    painter.text(at, Align2::CENTER_CENTER, icon::CROSSHAIR_SIMPLE, theme::body(), ink);
    let name = stage.recording.actor(body.id);
    described(ui, Rect::from_center_size(at, Vec2::splat(15.0)), Id::new("nose"), || format!("Turn {name}"));
}

fn show_counter(ui: &Ui, stage: &Stage, selection: &Selection, is_pointed: bool, grip: Option<&Grip>) {
    let Some((spot, crowd)) = counter(stage, selection).zip(selection.crowd.as_ref()) else { return };
    let dragged = if let Some(Grip::Count { now, .. }) = grip { Some(*now) } else { None };
    let count = number(dragged.or(crowd.measures[1].value).unwrap_or(1.0));
    let (fill, ink) = inks(stage, is_pointed || dragged.is_some());
    ui.painter().rect(spot, COUNTER.y / 2.0, fill, (1.0, stage.view.palette.accent), egui::StrokeKind::Inside);
    ui.painter().text(spot.center(), Align2::CENTER_CENTER, format!("× {count}"), theme::small(), ink);
    if count.len() < 3 {
        ui.painter().text(
            spot.left_center() + vec2(3.0, 0.0),
            Align2::LEFT_CENTER,
            icon::CARET_LEFT,
            egui::FontId::proportional(9.0),
            ink,
        );
        ui.painter().text(
            spot.right_center() - vec2(3.0, 0.0),
            Align2::RIGHT_CENTER,
            icon::CARET_RIGHT,
            egui::FontId::proportional(9.0),
            ink,
        );
    }
    described(ui, spot, Id::new("count"), || format!("{}'s count {count}", crowd.title));
}

/// Says beside the pointer what a drag is doing.
pub fn tag(ui: &Ui, stage: &Stage, pointer: Pos2, text: &str) {
    let palette = stage.view.palette;
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, stage.floor.id));
    let galley = painter.layout_no_wrap(widgets::shortened(text, 80).into(), theme::small(), palette.on_accent);
    let spot = Align2::LEFT_BOTTOM.anchor_size(pointer + vec2(14.0, -12.0), galley.size());
    painter.rect_filled(spot.expand(3.0), theme::RADIUS, palette.accent);
    painter.galley(spot.min, galley, palette.on_accent);
}

/// The cursor and the tooltip for what is pointed at.
pub fn explain(ui: &Ui, stage: &Stage, selection: &Selection, pointed: &Pointed) {
    let of_measure = |title: &Name, measure: &Measure| {
        let (word, asset) = (measure.word, &measure.asset.name);
        match &measure.formula {
            Formula::Text(text) => format!(
                "{title}'s {word} is the formula {text}, in {asset}. Dragging scales it, and a double click opens it."
            ),
            Formula::Constant(_) => format!("Drag to change the {word}, in {asset}. A double click opens it."),
        }
    };
    let (cursor, words) = match pointed {
        Pointed::Floor => return,
        Pointed::Body(actor) => (CursorIcon::Grab, body_words(stage, *actor)),
        Pointed::Nose => {
            (CursorIcon::Crosshair, "Drag onto an actor to turn to it, and make it the target (T).".to_owned())
        }
        Pointed::Count => match selection.crowd.as_ref().filter(|crowd| crowd.measures[1].is_formula()) {
            Some(crowd) => (CursorIcon::ResizeHorizontal, of_measure(&crowd.title, &crowd.measures[1])),
            None => (CursorIcon::ResizeHorizontal, "Drag sideways for more or fewer of it.".to_owned()),
        },
        Pointed::Edge(reach, measure) => (CursorIcon::Move, of_measure(&reach.title, &reach.measures[*measure])),
    };
    ui.ctx().set_cursor_icon(cursor);
    stage.floor.clone().on_hover_text_at_pointer(words);
}

/// "Wolf#1 of Blue, summoned by ranger", over its health and its target.
fn body_words(stage: &Stage, actor: ActorId) -> String {
    let (recording, member) = (stage.recording, stage.recording.member(actor));
    let team = member.team.as_ref().map(|team| format!(" of {team}")).unwrap_or_default();
    let owner = member.owner.map(|owner| format!(", summoned by {}", recording.actor(owner))).unwrap_or_default();
    let mut words = format!("{}{team}{owner}", member.name);
    if let Some(body) = stage.scene.body(actor) {
        let when = if stage.scene.is_summary { " at the end" } else { "" };
        words.extend(
            body.health
                .map(|health| format!("\nHealth{when}: {} of {}", rounded(health.current), rounded(health.full))),
        );
        words.extend(body.target.map(|target| format!("\nTarget: {}", recording.actor(target))));
    }
    words
}
