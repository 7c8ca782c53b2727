//! The actors, with their health, what is on them, and what has just happened to them.

use std::sync::Arc;

use egui::{Align2, Color32, CursorIcon, Galley, Pos2, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::stage::{Body, FLOAT_SECONDS, Float, FloatKind, Scene, health};
use gasworks_analysis::report::{Recording, capitalised, entry_words, rounded};
use gasworks_core::authoring::*;
use intents::{Intent, View};
use widgets::theme;

use super::Camera;
use super::crowding::Crowding;
use super::teams::team_color;

const SMALLEST: f32 = 8.0;
const BAR: Vec2 = vec2(44.0, 5.0);
const LINE: f32 = 14.0;
const MOST_STATUSES: usize = 6;
/// Points that a number climbs in a second.
const RISE: f32 = 22.0;

/// A game's own icons are not at hand, so an effect's name picks one, with its hue.
const STATUS_LOOKS: [(&[&str], &str, usize); 10] = [
    (&["dead", "death"], icon::SKULL, 0),
    (&["stun", "daze"], icon::SPIRAL, 2),
    (&["shield", "barrier", "ward", "armor", "armour", "plat"], icon::SHIELD, 5),
    (&["burn", "fire", "ignite", "bomb"], icon::FIRE, 1),
    (&["chill", "freez", "frost", "froz"], icon::SNOWFLAKE, 4),
    (&["poison", "blight", "venom"], icon::FLASK, 3),
    (&["bleed", "wound"], icon::DROP, 0),
    (&["slow", "root", "sunder", "weak"], icon::CARET_DOUBLE_DOWN, 6),
    (&["haste", "sprint", "speed"], icon::WIND, 4),
    (&["heal", "regen"], icon::HEART, 3),
];

pub fn show(ui: &mut Ui, view: &View, camera: &Camera, outcome: &Outcome, scene: &Scene) {
    for body in &scene.bodies {
        let (centre, radius) = (camera.point(body.position), camera.points(body.radius).max(SMALLEST));
        let (name, color) = (outcome.recording.actor(body.id), team_color(view.palette, &outcome.recording, body.id));
        let response = ui.interact(
            Rect::from_center_size(centre, Vec2::splat(2.0 * radius + 4.0)),
            ui.id().with(name),
            Sense::DRAG,
        );
        let place = format!("{name} at {}, {}", rounded(body.position.0), rounded(body.position.1));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &place));
        let response = response.on_hover_cursor(CursorIcon::Grab).on_hover_text(format!("{place}. Drag to place it."));
        drag(ui, view, camera, name, body, &response);

        let (painter, ahead) = (ui.painter(), Vec2::angled(-body.facing as f32));
        painter.circle(
            centre,
            radius,
            view.palette.chrome.lerp_to_gamma(color, if response.hovered() { 0.5 } else { 0.3 }),
            (1.5, color),
        );
        let (tip, size) = (centre + ahead * (radius - 1.0), (radius * 0.5).clamp(5.0, 10.0));
        let corners =
            vec![tip, tip - ahead * size + ahead.rot90() * size * 0.6, tip - ahead * size - ahead.rot90() * size * 0.6];
        painter.add(egui::Shape::convex_polygon(corners, color, egui::Stroke::NONE));
    }
    let outline = |body: &Body| {
        Rect::from_center_size(camera.point(body.position), Vec2::splat(2.0 * camera.points(body.radius).max(SMALLEST)))
    };
    let mut crowding = Crowding::new(ui.max_rect(), scene.bodies.iter().map(outline));
    for body in scene.bodies.iter().filter(|body| ui.is_rect_visible(outline(body))) {
        name_plate(ui, view, &outcome.recording, body, outline(body), &mut crowding);
    }
    // What matters most gets the room first.
    for kind in [FloatKind::Miss, FloatKind::Damage, FloatKind::Healing, FloatKind::Cue] {
        for body in &scene.bodies {
            let mut own: Vec<_> =
                scene.floats.iter().filter(|float| (float.actor, float.kind) == (body.id, kind)).collect();
            own.retain(|float| kind != FloatKind::Cue || float.age < FLOAT_SECONDS / 2.0);
            own.dedup_by(|one, other| kind == FloatKind::Miss && one.text == other.text);
            for float in own.into_iter().take(3) {
                show_float(ui, view, &outcome.recording, float, outline(body).center_top(), &mut crowding);
            }
        }
    }
}

/// It moves where the actor starts, whatever it has done by the playhead.
fn drag(ui: &Ui, view: &View, camera: &Camera, name: &Name, body: &Body, response: &Response) {
    if response.drag_started() {
        ui.data_mut(|data| data.insert_temp(response.id, body.start));
    }
    let moved = response.total_drag_delta().zip(ui.data(|data| data.get_temp::<Vector>(response.id)));
    let Some((offset, start)) = moved.filter(|(offset, _)| response.dragged() && offset.length() > 2.0) else { return };
    let (Vector(x, y), step) = (start + camera.units(offset), camera.round_length(2.0));
    let position = (Number((x / step).round() * step + 0.0), Number((y / step).round() * step + 0.0));
    if Vector(position.0.0, position.1.0) == body.start {
        return;
    }
    if let Some(mut setup) = view.setup() {
        setup.places.set(name.clone(), position);
        view.ask(Intent::Setup(setup.into()));
    } else if let Some((scenario, _)) = view.previewed_scenario() {
        let (scenario, name) = (scenario.clone(), name.clone());
        view.edit(format!("move {name} in {scenario}"), move |project| {
            project.update(scenario, |scenario: &mut Scenario| {
                let actor = scenario.actors.iter_mut().find(|(held, _)| held.matches(&name));
                if let Some((_, actor)) = actor {
                    actor.take(ActorField::Position, &Actor { position, ..Actor::default() });
                }
            })
        });
    }
}

/// Its health, over its name and what is on it.
fn name_plate(ui: &Ui, view: &View, recording: &Recording, body: &Body, outline: Rect, crowding: &mut Crowding) {
    let (painter, palette, name) = (ui.painter(), view.palette, recording.actor(body.id));
    let state = view.inspection.and_then(|inspection| {
        let actor = inspection.moment.actors.iter().find(|actor| inspection.recording.actor(actor.id) == name)?;
        Some((&*inspection.recording, actor, inspection.moment.time))
    });
    let label = painter.layout_no_wrap(widgets::shortened(name.as_str(), 18).into(), theme::small(), palette.text);
    let statuses = state.map_or(Vec::new(), |(recording, actor, time)| statuses(ui, view, recording, actor, time));
    let width = label.size().x + statuses.iter().map(|(glyph, _)| glyph.size().x + 2.0).sum::<f32>();
    let Some(plate) = crowding.around(outline, vec2(width.max(BAR.x) + 8.0, BAR.y + LINE + 6.0)) else { return };
    let (centre, nearest) = (outline.center(), plate.clamp(outline.center()));
    let edge = centre + (nearest - centre).normalized() * outline.width() / 2.0;
    painter.line_segment([edge, nearest], (1.0, team_color(palette, recording, body.id)));
    painter.rect_filled(plate, theme::RADIUS, palette.chrome.gamma_multiply(0.8));

    let (mut left, middle) = (plate.center().x - width / 2.0, plate.bottom() - 2.0 - LINE / 2.0);
    let mut write = |galley: Arc<Galley>| {
        let spot = Align2::LEFT_CENTER.anchor_size(pos2(left, middle), galley.size());
        painter.galley(spot.min, galley, palette.text);
        left = spot.right() + 2.0;
        spot
    };
    let explain = |spot: Rect, words: String| {
        let response = ui.interact(spot, ui.id().with((name, spot.left() as i32, spot.top() as i32)), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &words));
        response.on_hover_text(words);
    };
    write(label);
    statuses.into_iter().for_each(|(glyph, words)| explain(write(glyph), format!("On {name}: {words}")));

    let health = state.and_then(|(recording, actor, _)| health(recording, actor));
    let Some((health, full)) = health.filter(|(_, full)| *full > 0.0) else { return };
    let (bar, share) = (Rect::from_center_size(plate.center_top() + vec2(0.0, BAR.y), BAR), (health / full).max(0.0));
    let color = if share > 0.3 { palette.good } else { palette.error };
    painter.rect_filled(bar, 2.0, palette.hover);
    painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share as f32), 2.0, color);
    explain(bar.expand(3.0), format!("{name}'s health is {} of {}", rounded(health), rounded(full)));
}

/// An icon and words for each effect on it. What it was born with, and its cooldowns, are no news.
fn statuses(
    ui: &Ui,
    view: &View,
    recording: &Recording,
    actor: &ActorMoment,
    time: Time,
) -> Vec<(Arc<Galley>, String)> {
    let is_news = |entry: &&EntryState| {
        let is_cooldown =
            actor.abilities.iter().any(|held| recording.names().price(held.ability)[1] == Some(entry.effect));
        entry.is_on && !is_cooldown && entry.event.is_none_or(|event| event.position() >= recording.trace.setup_length)
    };
    let status = |entry: &EntryState| {
        let (effect, palette) = (recording.names().effect(entry.effect), view.palette);
        let look = STATUS_LOOKS.iter().find(|(words, ..)| words.iter().any(|word| effect.key().contains(word)));
        let (glyph, color) = look.map_or(palette.kind(Kind::Effect), |&(_, glyph, hue)| (glyph, palette.hues[hue]));
        let text = if entry.stacks > 1 { format!("{glyph}{}", entry.stacks) } else { glyph.to_owned() };
        (ui.painter().layout_no_wrap(text, theme::body(), color), entry_words(recording, entry, time))
    };
    actor.entries.iter().filter(is_news).take(MOST_STATUSES).map(status).collect()
}

fn show_float(ui: &Ui, view: &View, recording: &Recording, float: &Float, head: Pos2, crowding: &mut Crowding) {
    let palette = view.palette;
    let (color, font, glyph): (Color32, _, _) = match float.kind {
        FloatKind::Damage => (palette.error, theme::strong(theme::TEXT), ""),
        FloatKind::Healing => (palette.good, theme::strong(theme::TEXT), ""),
        FloatKind::Cue => (palette.kind(Kind::Cue).1, theme::small(), icon::SPEAKER_HIGH),
        FloatKind::Miss => (palette.warning, theme::small(), icon::TARGET),
    };
    let color = color.gamma_multiply((3.0 * (1.0 - float.age / FLOAT_SECONDS)).clamp(0.2, 1.0) as f32);
    let galley = ui.painter().layout_no_wrap(format!("{glyph} {}", float.text).trim_start().into(), font, color);
    let foot = head - vec2(0.0, 1.0 + float.age as f32 * RISE);
    let Some(spot) = crowding.above(foot, galley.size() + vec2(4.0, 0.0)) else { return };
    ui.painter().galley(spot.min + vec2(2.0, 0.0), galley, color);
    let words = capitalised(&recording.describe(float.event));
    let response = ui.interact(spot, ui.id().with(float.event), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &words));
    if response.on_hover_text(format!("{words}. Click to ask why.")).clicked() {
        view.ask_about(recording, float.event);
    }
}
