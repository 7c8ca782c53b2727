//! A word, over a table or a chart, on what was just put on the clipboard.

use egui::{Align2, Context, Id, LayerId, Order, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use crate::theme::{self, GAP, RADIUS, ROW, palette};

const SECONDS: f64 = 2.5;

#[derive(Clone)]
struct Note {
    owner: Id,
    text: String,
    until: f64,
}

pub(crate) fn announce(ctx: &Context, owner: Id, text: String) {
    let note = Note { owner, text, until: ctx.time() + SECONDS };
    ctx.data_mut(|data| data.insert_temp(Id::NULL, note));
    ctx.request_repaint();
}

/// Shows the latest announcement at the top of `over`, if it is `owner`'s.
pub(crate) fn show(ui: &Ui, owner: Id, over: Rect) {
    let Some(note) = ui.data(|data| data.get_temp::<Note>(Id::NULL)) else { return };
    let left = note.until - ui.ctx().time();
    if note.owner != owner || left <= 0.0 || !ui.is_rect_visible(over) || crate::is_taking_picture(ui.ctx()) {
        return;
    }
    ui.ctx().request_repaint_after_secs(left as f32 + 0.1);
    let (palette, id) = (palette(ui), owner.with("copied"));
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, id));
    let galley = painter.layout_no_wrap(note.text.clone(), theme::body(), palette.text);
    let top = over.intersect(ui.clip_rect()).center_top() + vec2(0.0, GAP);
    let rect = Align2::CENTER_TOP.anchor_size(top, vec2(galley.size().x + ROW, ROW));
    painter.rect(rect, RADIUS, palette.selected, (1.0, palette.accent), StrokeKind::Inside);
    painter.galley(rect.center() - galley.size() / 2.0, galley, palette.text);
    ui.interact(rect, id, Sense::hover()).widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &note.text));
}
