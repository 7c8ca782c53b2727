//! Buttons, chips and drop-downs.

use egui::{Atom, Button, Color32, Response, RichText, TextWrapMode, Ui, WidgetText, vec2};
use egui_phosphor::regular as icon;

use crate::named;
use crate::theme::{self, ROW, SMALL_TEXT, palette};

/// Borderless, and filled only while hovered.
pub fn quiet_button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    let color = palette(ui).label;
    let button = Button::new((RichText::new(icon).color(color), RichText::new(text).color(color)));
    named(ui.add(button.frame_when_inactive(false).wrap_mode(TextWrapMode::Extend)), text)
}

/// Square, and borderless.
pub fn glyph_button(ui: &mut Ui, icon: &str, color: Color32) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 5.0);
    let button = Button::new(RichText::new(icon).size(14.0).color(color)).frame_when_inactive(false);
    let response = ui.add(button.min_size(vec2(ROW, ROW)).wrap_mode(TextWrapMode::Extend));
    ui.spacing_mut().button_padding.x = padding;
    response
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    named(glyph_button(ui, icon, palette(ui).label), name).on_hover_text(name)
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
        let response = ui.interact(rect.expand(5.0), cross, egui::Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Remove {text}")));
        let ink = if response.hovered() || response.has_focus() { palette.error } else { palette.label };
        ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon::X, theme::small(), ink);
        response.clicked()
    });
    Chip { response: laid_out.response, is_removed }
}
