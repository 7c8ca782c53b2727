//! Over the rows: the ruler in seconds or turns, and the playhead with its flag.

use std::sync::Arc;

use egui::{Align2, Galley, Rect, Sense, Ui, pos2, vec2};
use gasworks_analysis::report::{Turn, number, rounded};
use intents::View;
use widgets::theme;

use super::axis::Axis;

type Wording = fn(&Turn) -> String;

/// The playhead's label, unless it is at rest or out of sight.
fn flag(ui: &Ui, view: &View, axis: &Axis, ruler: Rect, run_end: f64) -> Option<(Rect, Arc<Galley>)> {
    let time = view.playback.time(run_end);
    if view.playback.time.is_none() || !(axis.start..=axis.end).contains(&time) {
        return None;
    }
    let turn = Turn::at(axis.turns, time).map(|turn| format!("{}, ", turn.title())).unwrap_or_default();
    let font = theme::strong(theme::SMALL_TEXT);
    let galley = ui.painter().layout_no_wrap(format!("{turn}{time:.2} s"), font, view.palette.on_accent);
    let size = galley.size() + vec2(10.0, 2.0);
    let x = axis.x(time).min(axis.screen.max + 8.0 - size.x / 2.0);
    Some((Rect::from_center_size(pos2(x, ruler.center().y), size), galley))
}

/// The time that a click would go to, since the ruler's own labels are far apart in a long fight.
fn pointer_flag(ui: &Ui, view: &View, axis: &Axis, ruler: Rect) -> Option<(Rect, Arc<Galley>)> {
    let x = axis.x(axis.hovered?);
    let words = format!("{} s", rounded(axis.round_time(x).min(axis.known)));
    let galley = ui.painter().layout_no_wrap(words, theme::small(), view.palette.text);
    let size = galley.size() + vec2(10.0, 2.0);
    Some((Rect::from_center_size(pos2(x.min(axis.screen.max + 8.0 - size.x / 2.0), ruler.center().y), size), galley))
}

pub fn show(ui: &mut Ui, view: &View, axis: &Axis, ruler: Rect, run_end: f64) {
    let response = ui
        .interact(ruler, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG)
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    let name = if axis.turns.is_empty() { "Time ruler" } else { "Turn ruler" };
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, name));
    axis.scrub(view, &response, response.clicked() || response.dragged_by(egui::PointerButton::Primary));
    let covered = flag(ui, view, axis, ruler, run_end).map_or(Rect::NOTHING, |(flag, _)| flag.expand(3.0));
    let pointed = pointer_flag(ui, view, axis, ruler).map_or(Rect::NOTHING, |(flag, _)| flag);
    let layout = |text: String| ui.painter().layout_no_wrap(text, theme::small(), view.palette.label);
    let write = |x: f32, anchor: Align2, galley: Arc<Galley>| {
        let place = anchor.anchor_size(pos2(x, ruler.center().y), galley.size());
        if !place.intersects(covered) && !place.intersects(pointed) {
            ui.painter().galley(place.min, galley, view.palette.label);
        }
    };
    if axis.turns.is_empty() {
        for time in axis.ticks() {
            let anchor = if axis.x(time) > ruler.right() - 12.0 { Align2::RIGHT_CENTER } else { Align2::CENTER_CENTER };
            write(axis.x(time), anchor, layout(format!("{} s", number(time))));
        }
        return;
    }
    // All are worded alike, as fully as the usual one has room for.
    let fits = |turns: &[Turn], words: Wording, stride: usize| {
        let room = axis.turn_width(turns) * stride as f32 - 8.0;
        turns.iter().rev().take(4).all(|turn| layout(words(turn)).size().x <= room)
    };
    let (turns, _) = axis.turns_in_sight();
    let briefly: Wording =
        |turn| turn.actor.as_ref().map_or_else(|| turn.title(), |actor| format!("{actor} {}", turn.number));
    let (turns, words, stride) = match [Turn::title, briefly].into_iter().find(|words| fits(turns, *words, 1)) {
        Some(words) => (turns.to_vec(), words, 1),
        None => {
            let rounds = Turn::shared(turns);
            let mut strides = (0..8).flat_map(|power| [1, 2, 5].map(|multiple| multiple * 10_usize.pow(power)));
            let stride = strides.find(|stride| fits(&rounds, Turn::title, *stride)).unwrap_or(1);
            (rounds, Turn::title as Wording, stride)
        }
    };
    let mut free_from = ruler.left() - 8.0;
    for turn in turns.iter().filter(|turn| turn.until > turn.from && turn.number % stride == 0) {
        let (galley, x) = (layout(words(turn)), axis.x((turn.from.max(axis.start) + turn.until.min(axis.end)) / 2.0));
        let half = galley.size().x / 2.0;
        if x - half >= free_from && x + half <= ruler.right() + 8.0 {
            free_from = x + half + 6.0;
            write(x, Align2::CENTER_CENTER, galley);
        }
    }
}

pub fn paint_playhead(ui: &Ui, view: &View, axis: &Axis, ruler: Rect, bottom: f32, run_end: f64) {
    let (palette, painter) = (view.palette, ui.painter());
    if let Some(time) = axis.hovered {
        painter.vline(axis.x(time), ruler.bottom()..=bottom, (1.0, palette.label.gamma_multiply(0.6)));
        if let Some((place, galley)) = pointer_flag(ui, view, axis, ruler) {
            painter.rect_filled(place, 4.0, palette.hover);
            painter.galley(place.center() - galley.size() / 2.0, galley, palette.text);
        }
    }
    if let Some((flag, galley)) = flag(ui, view, axis, ruler, run_end) {
        painter.vline(axis.x(view.playback.time(run_end)), ruler.bottom()..=bottom, (1.5, palette.accent));
        painter.rect_filled(flag, 4.0, palette.accent);
        painter.galley(flag.center() - galley.size() / 2.0, galley, palette.on_accent);
    }
}
