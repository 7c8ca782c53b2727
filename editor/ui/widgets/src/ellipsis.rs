//! One line of text in the room that there is, ending in "…" after a whole word if it is too long.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Align2, Galley, Rect, Ui};

/// Also says whether all of it fitted.
pub fn line_within(ui: &Ui, width: f32, text: &str, format: TextFormat) -> (Arc<Galley>, bool) {
    let lay_out = |text: String| {
        let mut job = LayoutJob::single_section(text, format.clone());
        job.wrap = TextWrapping::truncate_at_width(width);
        ui.painter().layout_job(job)
    };
    let text = text.replace('\n', " ");
    let galley = lay_out(text.clone());
    if !galley.elided {
        return (galley, true);
    }
    let letters = galley.rows.first().map_or(0, |row| row.glyphs.len().saturating_sub(1));
    match whole_words(&text, letters) {
        "" => (galley, false),
        words => (lay_out(format!("{words}…")), false),
    }
}

/// The longest start of at most so many letters that ends with a word. `FireBolt`, `fire_bolt` and `Fire.Bolt`
/// are each two words.
fn whole_words(text: &str, letters: usize) -> &str {
    let mut end = 0;
    for (before, (at, letter)) in text.chars().zip(text.char_indices().skip(1)).take(letters) {
        let is_in_number = before.is_ascii_digit() && matches!(letter, '.' | ',');
        let ends_word = before.is_alphanumeric() && !letter.is_alphanumeric() && !is_in_number;
        if ends_word || (before.is_lowercase() && letter.is_uppercase()) {
            end = at;
        }
    }
    &text[..end]
}

/// Says whether all of it fitted.
pub fn paint_text(ui: &Ui, room: Rect, text: &str, format: TextFormat, align: Align) -> bool {
    let color = format.color;
    let (galley, fits) = line_within(ui, room.width(), text, format);
    let rect = Align2([align, Align::Center]).align_size_within_rect(galley.size(), room);
    ui.painter().galley(rect.min, galley, color);
    fits
}
