//! Buttons, chips and drop-downs.

use egui::widget_style::WidgetState;
use egui::{
    Atom, Button, Color32, FontId, Response, RichText, Sense, TextWrapMode, Ui, WidgetInfo, WidgetText, WidgetType,
    pos2, vec2,
};
use egui_phosphor::regular as icon;

use crate::named;
use crate::theme::{self, RADIUS, ROW, SMALL_TEXT, palette};

/// A row of texts that is filled only while hovered. A form has dozens, and this costs half of what a `Button` does.
fn borderless(ui: &mut Ui, texts: &[&str], font: FontId, color: Color32, padding: f32) -> Response {
    let gap = ui.spacing().icon_spacing;
    let galleys: Vec<_> =
        texts.iter().map(|&text| ui.painter().layout_no_wrap(text.into(), font.clone(), color)).collect();
    let width = galleys.iter().map(|galley| galley.size().x + gap).sum::<f32>() - gap;
    let (rect, response) = ui.allocate_at_least(vec2((width + 2.0 * padding).max(ROW), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), texts[texts.len() - 1]));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    if response.widget_state() != WidgetState::Inactive {
        ui.painter().rect_filled(rect, RADIUS, ui.style().interact(&response).weak_bg_fill);
    }
    let mut left = ui.layout().align_size_within_rect(vec2(width, ROW), rect.shrink2(vec2(padding, 0.0))).left();
    for galley in galleys {
        let size = galley.size();
        ui.painter().galley(pos2(left, rect.center().y - size.y / 2.0), galley, color);
        left += size.x + gap;
    }
    response
}

pub fn quiet_button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    borderless(ui, &[icon, text], theme::body(), palette(ui).label, ui.spacing().button_padding.x)
}

/// Square, and borderless.
pub fn glyph_button(ui: &mut Ui, icon: &str, color: Color32) -> Response {
    borderless(ui, &[icon], FontId::proportional(14.0), color, 5.0)
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    named(glyph_button(ui, icon, palette(ui).label), name).on_hover_text(name)
}

/// Laid out from the right. Says whether its button, which has this name, was clicked.
pub fn cancellable_progress(ui: &mut Ui, share: f32, name: &str) -> bool {
    let is_cancelled = icon_button(ui, icon::STOP_CIRCLE, name).clicked();
    ui.add(egui::ProgressBar::new(share).desired_width(90.0).desired_height(6.0).fill(palette(ui).accent));
    ui.label(egui::RichText::new(format!("{:.0}%", share * 100.0)).small().weak());
    is_cancelled
}

pub fn primary_button(ui: &mut Ui, text: &str, enabled: bool) -> Response {
    let palette = palette(ui);
    ui.add_enabled(enabled, Button::new(RichText::new(text).color(palette.on_accent)).fill(palette.accent))
}

/// Outlined, because an empty box in the field colour is hard to see.
pub fn checkbox(ui: &mut Ui, value: &mut bool, text: &str) -> Response {
    let outline = egui::Stroke::new(1.0, palette(ui).label.gamma_multiply(0.6));
    let plain = std::mem::replace(&mut ui.visuals_mut().widgets.inactive.bg_stroke, outline);
    let response = ui.checkbox(value, text);
    ui.visuals_mut().widgets.inactive.bg_stroke = plain;
    response
}

/// Shows a value that a click replaces. A width of 0 fits the value.
pub fn drop_down(ui: &mut Ui, value: impl Into<WidgetText>, width: f32) -> Response {
    let caret = RichText::new(icon::CARET_DOWN).size(SMALL_TEXT - 1.0).color(palette(ui).label);
    let button = Button::new((value.into(), Atom::grow(), caret));
    if width > 0.0 {
        ui.allocate_ui(vec2(width, ROW), |ui| ui.add(button.min_size(vec2(width, ROW)).truncate())).inner
    } else {
        ui.add(button.wrap_mode(TextWrapMode::Extend))
    }
}

pub struct Chip {
    pub response: Response,
    pub is_removed: bool,
}

/// An item of a short list, with a cross that removes it.
pub fn chip(ui: &mut Ui, text: &str, color: Color32) -> Chip {
    let (palette, cross) = (palette(ui), ui.next_auto_id().with("cross"));
    let button = Button::new((crate::fitted(ui, text).into_owned(), Atom::custom(cross, vec2(12.0, 12.0))))
        .fill(palette.tint(color));
    let laid_out = button.wrap_mode(TextWrapMode::Extend).atom_ui(ui);
    let is_removed = laid_out.rect(cross).is_some_and(|rect| {
        let response = ui.interact(rect.expand(5.0), cross, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Remove {text}")));
        let ink = if response.hovered() || response.has_focus() { palette.error } else { palette.label };
        ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon::X, theme::small(), ink);
        response.clicked()
    });
    Chip { response: laid_out.response, is_removed }
}
