//! The player's abilities along the bottom of the stage.

use egui::{Align2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Aim, Binding, Live, Played, Readiness, Slot};
use gasworks_analysis::report::rounded;
use gasworks_core::authoring::Vector;
use intents::playback::SLOT_KEYS;
use widgets::theme::{self, GAP, Palette, RADIUS};

use super::aim::BUTTONS;
use super::{MARGIN, Stage};
use crate::stage::outlines;

const HEIGHT: f32 = 42.0;
const WIDEST: f32 = 148.0;
const NARROWEST: f32 = 104.0;
/// Kept free at each side while that is possible, for the list of teams.
const SIDE: f32 = 110.0;
/// Kept free below, for the stage's hint.
const FOOT: f32 = 24.0;
const MOST_ROWS: usize = 3;

/// Returns the slots that the pointer holds down.
pub fn show(
    ui: &Ui,
    stage: &Stage,
    live: &Live,
    played: &Played,
    pointer: Option<Vector>,
    covered: &mut Vec<Rect>,
) -> Vec<usize> {
    let Stage { view, recording, scene, camera, .. } = *stage;
    let Some(own) = scene.body(played.actor) else { return Vec::new() };
    let picked = Aim::body(recording, scene, played.actor, false, pointer);
    let mut down = Vec::new();
    for (index, (slot, rect)) in played.hotbar.iter().zip(places(stage.floor.rect, played.hotbar.len())).enumerate() {
        covered.push(rect);
        let now = scene.time.seconds();
        let readiness = view.inspection.map(|seen| Readiness::of(slot, recording, seen, now, own, picked));
        let (readiness, key) = (readiness.unwrap_or_default(), SLOT_KEYS.get(index).map(|key| key.symbol_or_name()));
        let sense = if view.playback.is_playing { Sense::CLICK | Sense::DRAG } else { Sense::hover() };
        let response = ui.interact(rect, ui.id().with(("slot", index)), sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, spoken(slot, key, &readiness)));
        // A click can start and end between two frames.
        if response.is_pointer_button_down_on() || (response.clicked() && !live.holds(slot)) {
            down.push(index);
        }
        if let Some(range) = slot.range.filter(|_| response.hovered() || live.holds(slot)) {
            let ring = outlines::circle(camera, own.position, range);
            outlines::dashed(ui.painter(), &ring, egui::Stroke::new(1.0, view.palette.accent));
        }
        paint(ui, view.palette, &response, slot, key, &readiness, live.holds(slot));
        response.on_hover_ui(|ui| _ = ui.label(help(slot, index, key, &readiness)));
    }
    down
}

/// Centred, in as few rows as fit.
fn places(floor: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let room = floor.width() - 2.0 * MARGIN + GAP;
    let rows = count.div_ceil(((room / (NARROWEST + GAP)) as usize).max(1)).max(1);
    let across = count.div_ceil(rows).max(1);
    let width = ((room - 2.0 * SIDE) / across as f32 - GAP).clamp(NARROWEST, WIDEST).floor();
    let (pitch, rows) = (vec2(width, HEIGHT) + Vec2::splat(GAP), rows.min(MOST_ROWS));
    let size = pitch * vec2(across as f32, rows as f32) - Vec2::splat(GAP);
    let corner = (floor.center_bottom() - vec2(size.x / 2.0, size.y + FOOT)).round();
    (0..count.min(across * rows)).map(move |index| {
        let offset = pitch * vec2((index % across) as f32, (index / across) as f32);
        Rect::from_min_size(corner + offset, vec2(width, HEIGHT))
    })
}

fn status(readiness: &Readiness) -> &str {
    match readiness {
        Readiness { cooldown: Some(cooldown), .. } => &cooldown.left,
        Readiness { obstacle: Some(obstacle), .. } => obstacle,
        Readiness { is_running: true, .. } => "running",
        _ => "ready",
    }
}

/// "Fireball, key 1: needs 30 Mana".
fn spoken(slot: &Slot, key: Option<&str>, readiness: &Readiness) -> String {
    let key = key.map(|key| format!(", key {key}")).unwrap_or_default();
    let charges = readiness.charges.map(|(left, all)| format!(", {left} of {all} charges")).unwrap_or_default();
    format!("{}{key}: {}{charges}", slot.name, status(readiness))
}

fn help(slot: &Slot, index: usize, key: Option<&str>, readiness: &Readiness) -> String {
    let mut lines = vec![spoken(slot, key, readiness)];
    if let (Some(_), Some(obstacle)) = (&readiness.cooldown, &readiness.obstacle) {
        lines.push(format!("Also: {obstacle}."));
    }
    let range = slot.range.map(|range| format!(", within {}", rounded(range))).unwrap_or_default();
    let aim = if slot.is_aimed { "Aimed at the pointer" } else { "Cast at the actor nearest the pointer" };
    lines.push(format!("{aim}{range}. A click here casts it at your target."));
    if let Some((_, click)) = BUTTONS.get(index) {
        lines.push(format!("It is also cast by {click}."));
    }
    if let Binding::Input(input) = &slot.binding {
        lines.push(format!("It presses {input}."));
    }
    lines.join("\n")
}

fn paint(
    ui: &Ui,
    palette: &Palette,
    response: &Response,
    slot: &Slot,
    key: Option<&str>,
    readiness: &Readiness,
    is_held: bool,
) {
    let (painter, rect) = (ui.painter(), response.rect);
    let fill = match () {
        () if is_held => palette.selected,
        () if !readiness.is_ready() => palette.panel,
        () if response.hovered() => palette.hover,
        () => palette.field,
    };
    painter.rect_filled(rect, RADIUS, fill);
    if let Some(cooldown) = &readiness.cooldown {
        let regained = rect.with_max_x(rect.right() - rect.width() * cooldown.share as f32);
        painter.with_clip_rect(regained).rect_filled(rect, RADIUS, palette.hover);
    }
    let edge = if is_held || readiness.is_running { (1.5, palette.accent) } else { (1.0, palette.line) };
    painter.rect_stroke(rect, RADIUS, edge, StrokeKind::Inside);

    let (upper, lower, right) = (rect.top() + 13.0, rect.bottom() - 12.0, rect.right() - 6.0);
    let mut left = rect.left() + 7.0;
    if let Some(key) = key {
        let cap = Rect::from_center_size(pos2(left + 7.0, upper), Vec2::splat(16.0));
        let (fill, ink) =
            if readiness.is_ready() { (palette.accent, palette.on_accent) } else { (palette.chrome, palette.label) };
        painter.rect_filled(cap, 3.0, fill);
        painter.text(cap.center(), Align2::CENTER_CENTER, key, theme::strong(theme::SMALL_TEXT), ink);
        left = cap.right() + 5.0;
    }
    let ink = if readiness.is_ready() { palette.text } else { palette.label };
    widgets::paint_line(ui, pos2(left, upper), right - left, &slot.name, theme::strong(theme::TEXT), ink);

    let aside = match readiness.charges {
        Some((left, all)) => format!("{left}/{all}"),
        None if slot.is_aimed && readiness.obstacle.is_none() => icon::CROSSHAIR_SIMPLE.to_owned(),
        None => String::new(),
    };
    let end = painter.text(pos2(right, lower), Align2::RIGHT_CENTER, aside, theme::small(), ink).left();
    let ink = match readiness {
        Readiness { cooldown: Some(_), .. } => palette.text,
        Readiness { obstacle: Some(_), .. } => palette.warning,
        _ => palette.label,
    };
    let left = rect.left() + 7.0;
    widgets::paint_line(ui, pos2(left, lower), end - left - 2.0, status(readiness), theme::small(), ink);
}
