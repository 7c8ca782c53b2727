//! Labels, notes and empty states.

use std::borrow::Cow;

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Color32, FontId, Label, Layout, Response, RichText, Ui};

use crate::theme::{self, palette};

/// Runs of text in their own colours. `None` takes the colour of whatever shows it.
pub fn spans<'a>(spans: impl IntoIterator<Item = (&'a str, Option<Color32>)>) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (text, color) in spans {
        job.append(text, 0.0, TextFormat::simple(theme::body(), color.unwrap_or(Color32::PLACEHOLDER)));
    }
    job
}

/// At most so many `letters`, ending in "…" after a whole word.
pub fn shortened(text: &str, letters: usize) -> Cow<'_, str> {
    /// Fewer than these say nothing of the word that they start.
    const FEWEST_LETTERS: usize = 8;
    let Some((limit, _)) = text.char_indices().nth(letters) else { return text.into() };
    // A name's humps and a tag's parts are words too.
    let ends_word = |(one, next): (char, char)| {
        (one.is_alphanumeric() && !next.is_alphanumeric() && !(one.is_numeric() && next == '.'))
            || (one.is_lowercase() && next.is_uppercase())
            || matches!(one, ')' | '%' | '”')
    };
    let pairs = text.chars().zip(text.char_indices().skip(1)).take_while(|(_, (at, _))| *at <= limit);
    let end = pairs.filter(|(one, (_, next))| ends_word((*one, *next))).map(|(_, (at, _))| at).last();
    format!("{}…", &text[..end.unwrap_or(if letters < FEWEST_LETTERS { 0 } else { limit })]).into()
}

/// All of it if that fits in `width`, and else its first words.
pub fn elided<'t>(ui: &Ui, text: &'t str, font: &FontId, width: f32) -> Cow<'t, str> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font.clone(), Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = ui.painter().layout_job(job);
    // The last glyph is egui's own ellipsis.
    let letters = galley.rows.first().map_or(0, |row| row.glyphs.len().saturating_sub(1));
    if galley.elided { shortened(text, letters) } else { text.into() }
}

/// A label on one line. One that does not fit has the whole in its tooltip, and for screen readers.
pub fn one_line(ui: &mut Ui, text: &str, font: FontId, color: Color32) -> Response {
    let shown = elided(ui, text, &font, ui.available_size_before_wrap().x);
    let response = ui.add(Label::new(RichText::new(&*shown).font(font).color(color)).truncate());
    if shown == text {
        return response;
    }
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(text));
    response.on_hover_text(text)
}

pub fn text_width(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), theme::body(), Color32::PLACEHOLDER).size().x
}

/// Short enough for a button that has the row to itself.
pub fn fitted<'t>(ui: &Ui, text: &'t str) -> Cow<'t, str> {
    shortened(text, ((ui.max_rect().width() - 46.0) / 7.0).max(8.0) as usize)
}

/// A message's `quoted` names, in a typeface's own quotes.
pub fn prose(message: &str) -> String {
    let parts = message.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("“{part}”") } else { part.to_owned() }).collect()
}

/// Subdued words between controls, which never wrap on their own.
pub fn subdued(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).color(palette(ui).label)).extend())
}

/// Subdued words on one line, cut to fit.
pub fn summary(ui: &mut Ui, text: impl Into<String>) -> Response {
    let room = egui::vec2(ui.available_size_before_wrap().x, theme::ROW);
    let label = |ui: &mut Ui| one_line(ui, &text.into(), theme::body(), palette(ui).label);
    ui.allocate_ui_with_layout(room, ui.layout().with_main_wrap(false), label).inner
}

/// What a tab is about. A long name takes the room of the `aside`.
pub fn title(ui: &mut Ui, (icon, color): (&str, Color32), name: &str, aside: &str) {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.label(RichText::new(icon).size(theme::TITLE_TEXT).color(color));
        one_line(ui, name, theme::strong(theme::TITLE_TEXT), palette(ui).text);
        if ui.available_width() > 2.0 * theme::ROW {
            summary(ui, aside);
        }
    });
}

pub fn strong(ui: &mut Ui, text: &str) -> Response {
    one_line(ui, text, theme::strong(theme::TEXT), palette(ui).text)
}

/// An icon with a message that wraps beside it.
pub fn note(ui: &mut Ui, (icon, color): (&str, Color32), message: &str) -> Response {
    let line = ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(icon).color(color));
            ui.add(Label::new(RichText::new(message).color(color)).wrap())
        })
    });
    line.inner.inner
}

/// What an empty panel says, with whatever buttons `offer` adds.
pub fn empty_state(ui: &mut Ui, icon: &str, title: &str, advice: &str, offer: impl FnOnce(&mut Ui)) {
    let color = palette(ui).label;
    ui.add_space((ui.available_height() / 2.0 - 70.0).max(0.0));
    crate::padded(ui, |ui| {
        ui.with_layout(Layout::top_down(Align::Center), |ui| {
            ui.label(RichText::new(icon).size(26.0).color(color));
            strong(ui, title);
            ui.label(RichText::new(advice).color(color));
            ui.add_space(theme::GAP);
            offer(ui);
        });
    });
}

/// A text that names keys, as this system has them: macOS has Cmd for Ctrl.
pub fn keys(ctx: &egui::Context, text: &str) -> String {
    // Cmd+Space is the system's own search, so that shortcut keeps Ctrl.
    if ctx.os().is_mac() { text.replace("Ctrl", "Cmd").replace("Cmd+Space", "Ctrl+Space") } else { text.to_owned() }
}
