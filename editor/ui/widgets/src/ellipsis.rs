//! One line of text, painted in the room that there is.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Align2, Rect, Ui};

/// Says whether all of it fitted. If not, it ends in "…" after a whole word.
pub fn paint_text(ui: &Ui, room: Rect, text: &str, format: TextFormat, align: Align) -> bool {
    let (text, color) = (text.replace('\n', " "), format.color);
    let lay_out = |text: &str| ui.painter().layout_job(LayoutJob::single_section(text.to_owned(), format.clone()));
    let mut galley = lay_out(&text);
    let fits = galley.size().x <= room.width() + 0.5;
    if !fits {
        galley = lay_out(&crate::elided(ui, &text, &format.font_id, room.width()));
    }
    let rect = Align2([align, Align::Center]).align_size_within_rect(galley.size(), room);
    ui.painter().galley(rect.min, galley, color);
    fits
}
