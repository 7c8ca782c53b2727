//! The numbers and words that rise over actors. What finds no room is left out.

use egui::{CursorIcon, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_analysis::report::stage::{FLOAT_SECONDS, Float, FloatKind};
use gasworks_core::authoring::Kind;
use widgets::theme;

use super::{Crowding, Stage};

/// Points that a number climbs in a second.
const RISE: f32 = 26.0;
/// Points across the squares within which a crowd's numbers are summed, at the least.
const SQUARE: f64 = 90.0;
const MOST_TRIED: usize = 120;

pub fn show(ui: &Ui, stage: &Stage, crowding: &mut Crowding) {
    let floats = stage.scene.floats(stage.camera.round_length(SQUARE));
    let in_sight = floats.iter().filter(|float| stage.floor.rect.contains(stage.camera.point(float.place)));
    for float in in_sight.take(MOST_TRIED) {
        show_one(ui, stage, float, crowding);
    }
}

fn show_one(ui: &Ui, stage: &Stage, float: &Float, crowding: &mut Crowding) {
    let (painter, palette, recording) = (ui.painter(), stage.view.palette, stage.recording);
    let body = stage.scene.body(float.actor).filter(|body| !body.is_in_crowd);
    // A blow that takes a tenth of a health bar is written large.
    let is_heavy = body.and_then(|body| body.health).is_some_and(|health| float.amount >= health.full / 10.0);
    let figures = theme::strong(if is_heavy { theme::TITLE_TEXT } else { theme::TEXT });
    let (color, font, glyph) = match float.kind {
        FloatKind::Damage if body.is_none() => (palette.text, figures, ""),
        FloatKind::Damage => (palette.error, figures, ""),
        FloatKind::Healing => (palette.good, figures, ""),
        FloatKind::Cue => (palette.kind(Kind::Cue).1, theme::small(), icon::SPEAKER_HIGH),
        FloatKind::Miss => (palette.warning, theme::small(), icon::TARGET),
    };
    let text = format!("{glyph} {}", float.text(recording));
    let galley = painter.layout_no_wrap(text.trim_start().into(), font, egui::Color32::PLACEHOLDER);
    let head = body.map_or(stage.camera.point(float.place), |body| stage.outline(body).expand(3.0).center_top());
    let (foot, steps) = (head - vec2(0.0, 1.0 + float.age as f32 * RISE), if body.is_some() { 8 } else { 1 });
    let Some(spot) = crowding.above(foot, galley.size() + vec2(4.0, 0.0), steps) else { return };
    let strength = (3.0 * (1.0 - float.age / FLOAT_SECONDS)).clamp(0.2, 1.0) as f32;
    // A rim in the floor's colour keeps it legible over a crowd.
    for rim in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(3.0, 1.0), vec2(3.0, -1.0)] {
        painter.galley(spot.min + rim, galley.clone(), palette.chrome.gamma_multiply(strength));
    }
    painter.galley(spot.min + vec2(2.0, 0.0), galley, color.gamma_multiply(strength));
    if stage.view.playback.live.is_some() {
        return;
    }
    let words = || {
        let largest = recording.describe(float.event);
        match float.count {
            1 => capitalised(&largest),
            count => format!("{} from {count} changes. The largest: {largest}", float.text(recording)),
        }
    };
    let response = ui.interact(spot, ui.id().with(float.event), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, words()));
    if response.on_hover_ui(|ui| _ = ui.label(format!("{}. Click to ask why.", words()))).clicked() {
        stage.view.ask_about(recording, float.event);
    }
}
