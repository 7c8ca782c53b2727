//! The actors, with their health, what is on them, and what has just happened to them.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use super::{Camera, team_color};
use crate::preview::Outcome;
use crate::report::stage::{Body, FLOAT_SECONDS, Float, FloatKind, Scene, health};
use crate::report::why::entry_words;
use crate::report::{Recording, capitalised, describe_event, rounded};
use crate::ui::{Intent, View, theme, widgets};

const SMALLEST: f32 = 7.0;
const BAR: Vec2 = vec2(44.0, 5.0);
const LINE: f32 = 14.0;
const MOST_STATUSES: usize = 6;
const MOST_FLOATS: usize = 5;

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
    let mut taken: Vec<Rect> = Vec::new();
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
    for body in &scene.bodies {
        let (centre, radius) = (camera.point(body.position), camera.points(body.radius).max(SMALLEST));
        // Actors that stand together get their plates one under another.
        let mut plate =
            Rect::from_center_size(centre + vec2(0.0, radius + 4.0 + LINE * 0.75), vec2(BAR.x + 8.0, LINE * 1.5));
        while let Some(other) = taken.iter().find(|other| other.shrink(0.5).intersects(plate)) {
            plate = plate.translate(vec2(0.0, other.bottom() - plate.top()));
        }
        taken.push(plate);
        name_plate(ui, view, &outcome.recording, body, plate);
    }
    for body in &scene.bodies {
        let top = camera.point(body.position) - vec2(0.0, camera.points(body.radius).max(SMALLEST) + 2.0);
        let own = scene.floats.iter().filter(|float| float.actor == body.id);
        let (cues, others): (Vec<_>, Vec<_>) = own.partition(|float| float.kind == FloatKind::Cue);
        let mut floats: Vec<_> = others
            .into_iter()
            .chain(cues.into_iter().filter(|cue| cue.age < FLOAT_SECONDS / 2.0))
            .take(MOST_FLOATS)
            .collect();
        floats.dedup_by(|one, other| one.kind == FloatKind::Miss && one.text == other.text);
        let mut height = 0.0_f32;
        for float in floats {
            height = height.max(float.age as f32 * 22.0);
            show_float(ui, view, &outcome.recording, float, top - vec2(0.0, height));
            height += LINE;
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
                actor
                    .into_iter()
                    .for_each(|(_, actor)| actor.take(ActorField::Position, &Actor { position, ..Actor::default() }));
            })
        });
    }
}

fn name_plate(ui: &Ui, view: &View, recording: &Recording, body: &Body, plate: Rect) {
    let (painter, palette, name) = (ui.painter(), view.palette, recording.actor(body.id));
    let text = widgets::shortened(name.as_str(), 18);
    let label = painter.text(plate.center_bottom(), Align2::CENTER_BOTTOM, text, theme::small(), palette.text);
    let Some(inspection) = view.inspection else { return };
    let (recording, moment) = (&inspection.recording, &inspection.moment);
    let Some(actor) = moment.actors.iter().find(|actor| recording.actor(actor.id) == name) else { return };
    if let Some((health, full)) = health(recording, actor).filter(|(_, full)| *full > 0.0) {
        let (bar, share) = (
            Rect::from_center_size(pos2(plate.center().x, plate.top() + BAR.y / 2.0), BAR),
            (health / full).max(0.0) as f32,
        );
        painter.rect_filled(bar, 2.0, palette.hover);
        painter.rect_filled(
            bar.with_max_x(bar.left() + bar.width() * share),
            2.0,
            if share > 0.3 { palette.good } else { palette.error },
        );
        let words = format!("{name}'s health is {} of {}", rounded(health), rounded(full));
        widgets::named(ui.interact(bar.expand(3.0), ui.id().with((name, "health")), Sense::hover()), &words)
            .on_hover_text(&words);
    }
    // What it was born with, and its cooldowns, are no news.
    let is_news = |entry: &&EntryState| {
        let is_cooldown =
            actor.abilities.iter().any(|held| recording.names().price(held.ability)[1] == Some(entry.effect));
        entry.is_on && !is_cooldown && entry.event.is_none_or(|event| event.position() >= recording.trace.setup_length)
    };
    let mut left = label.right().max(plate.right()) + 2.0;
    for (index, entry) in actor.entries.iter().filter(is_news).take(MOST_STATUSES).enumerate() {
        let effect = recording.names().effect(entry.effect);
        let look = STATUS_LOOKS.iter().find(|(words, ..)| words.iter().any(|word| effect.key().contains(word)));
        let (glyph, color) = look.map_or(palette.kind(Kind::Effect), |&(_, glyph, hue)| (glyph, palette.hues[hue]));
        let text = if entry.stacks > 1 { format!("{glyph}{}", entry.stacks) } else { glyph.to_owned() };
        let spot = painter.text(pos2(left, plate.center().y), Align2::LEFT_CENTER, text, theme::body(), color);
        let words = entry_words(recording, entry, moment.time);
        widgets::named(ui.interact(spot, ui.id().with((name, index)), Sense::hover()), &format!("On {name}: {words}"))
            .on_hover_text(words);
        left = spot.right() + 2.0;
    }
}

fn show_float(ui: &Ui, view: &View, recording: &Recording, float: &Float, foot: Pos2) {
    let palette = view.palette;
    let (color, font, glyph): (Color32, _, _) = match float.kind {
        FloatKind::Damage => (palette.error, theme::strong(theme::TEXT), ""),
        FloatKind::Healing => (palette.good, theme::strong(theme::TEXT), ""),
        FloatKind::Cue => (palette.kind(Kind::Cue).1, theme::small(), icon::SPEAKER_HIGH),
        FloatKind::Miss => (palette.warning, theme::small(), icon::TARGET),
    };
    let strength = (3.0 * (1.0 - float.age / FLOAT_SECONDS)).clamp(0.2, 1.0) as f32;
    let text = format!("{glyph} {}", float.text);
    let spot = ui.painter().text(foot, Align2::CENTER_BOTTOM, text.trim_start(), font, color.gamma_multiply(strength));
    let words = capitalised(&describe_event(&recording.simulation, &recording.trace.event(float.event).happening));
    let response = ui.interact(spot, ui.id().with(float.event), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
    if widgets::named(response, &words).on_hover_text(format!("{words}. Click to ask why.")).clicked() {
        view.ask_about(recording, float.event);
    }
}
