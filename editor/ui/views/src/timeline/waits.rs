//! On an ability's lane, a quiet line for as long as its rotation does not use it, with the reason where that fits.

use egui::{Align2, Rect, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{Category, Lane, Recording, WaitSpan, rounded};
use gasworks_core::authoring::WaitReason;
use intents::View;
use widgets::theme;

use super::axis::Axis;
use super::lanes::spaced;

/// In points. A shorter wait has only its line, and one shorter than its icon has no ticks either.
const ROOM_FOR_ICON: f32 = 22.0;
const ROOM_FOR_WORDS: f32 = 70.0;

fn glyph(reason: WaitReason) -> &'static str {
    match reason {
        WaitReason::NotGranted => icon::MINUS_CIRCLE,
        WaitReason::NoTarget => icon::CROSSHAIR,
        WaitReason::Cooldown => icon::CLOCK,
        WaitReason::When | WaitReason::Condition => icon::FUNCTION,
        WaitReason::Cost(_) => icon::COINS,
        WaitReason::Range => icon::RULER,
        WaitReason::TargetTags | WaitReason::HasTag(_) | WaitReason::LacksTag(_) => icon::TAG,
        WaitReason::BlockedBy(_) => icon::LOCK_SIMPLE,
        WaitReason::Busy(_) => icon::HOURGLASS_SIMPLE,
        WaitReason::Preempted(_) => icon::ARROW_UP,
    }
}

/// "From 2 s to 3.5 s it waits: too little Mana".
pub fn words(recording: &Recording, span: &WaitSpan) -> String {
    format!(
        "From {} s to {} s it waits: {}",
        rounded(span.from),
        rounded(span.until),
        recording.wait_words(span.reason)
    )
}

pub fn at(lane: &Lane, time: f64) -> Option<&WaitSpan> {
    lane.rule_waits.get(lane.rule_waits.partition_point(|span| span.until <= time)).filter(|span| span.from <= time)
}

/// Its own cooldown has a bar already. One that it shares with another ability has not.
pub fn has_cooldown_bar(lane: &Lane, span: &WaitSpan) -> bool {
    let latest = lane.cooldowns[..lane.cooldowns.partition_point(|bar| bar.from <= span.from)].last();
    span.reason == WaitReason::Cooldown && latest.is_some_and(|bar| bar.until.is_none_or(|until| span.from < until))
}

pub fn paint(ui: &Ui, view: &View, axis: &Axis, recording: &Recording, lane: &Lane, row: Rect) {
    if !view.playback.lanes.shows(Category::Refusals) {
        return;
    }
    let (painter, ink, middle) = (axis.painter(ui, row), view.palette.label, row.center().y);
    let stroke = (1.0, ink.gamma_multiply(0.45));
    for span in spaced(&lane.rule_waits, axis, |span| (span.from, span.until)) {
        if has_cooldown_bar(lane, span) {
            continue;
        }
        let (left, right) = (axis.x(span.from).max(axis.screen.min), axis.x(span.until.min(axis.known).min(axis.end)));
        if right - left < ROOM_FOR_ICON {
            painter.hline(left..=right, middle, stroke);
            continue;
        }
        let layout = |text: String| painter.layout_no_wrap(text, theme::small(), ink);
        let mut galley = layout(glyph(span.reason).to_owned());
        if right - left >= ROOM_FOR_WORDS {
            let whole = layout(format!("{} {}", glyph(span.reason), recording.wait_words(span.reason)));
            if whole.size().x + 12.0 <= right - left {
                galley = whole;
            }
        }
        let place = Align2::CENTER_CENTER.anchor_size(pos2(left.midpoint(right), middle), galley.size());
        painter.hline(left..=place.left() - 3.0, middle, stroke);
        painter.hline(place.right() + 3.0..=right, middle, stroke);
        for x in [left, right] {
            painter.vline(x, middle - 3.0..=middle + 3.0, stroke);
        }
        painter.galley(place.min, galley, ink);
        let id = ui.id().with(("wait", &lane.actor, &lane.topic, span.from.to_bits()));
        ui.interact(place.expand2(vec2(2.0, 0.0)), id, egui::Sense::hover()).widget_info(|| {
            let name = format!("{}'s {}. {}", lane.actor, lane.topic.name(), words(recording, span));
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, name)
        });
    }
}
