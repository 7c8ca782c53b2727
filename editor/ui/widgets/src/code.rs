//! An editor for RON text, with line numbers, colours and underlines.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob, TextFormat};
use egui::{Align2, Color32, Id, Stroke, TextBuffer, TextEdit, Ui, pos2};

use crate::theme::{self, Palette, palette};

const GUTTER: f32 = 46.0;

/// Bytes of the text, with what is wrong there.
#[derive(Clone)]
pub struct Underline {
    pub span: Range<usize>,
    pub icon: (&'static str, Color32),
    pub message: String,
}

/// The length and colour of the token that `text` starts with.
fn token(text: &str, palette: &Palette) -> (usize, Color32) {
    let until = |is_end: fn(char) -> bool| {
        text.char_indices().skip(1).find(|(_, letter)| is_end(*letter)).map_or(text.len(), |(at, _)| at)
    };
    let first = text.chars().next().unwrap_or(' ');
    match first {
        '/' if text.starts_with("//") => (until(|letter| letter == '\n'), palette.label),
        '/' if text.starts_with("/*") => (text.find("*/").map_or(text.len(), |end| end + 2), palette.label),
        '"' => {
            let mut is_escaped = false;
            let end = text.char_indices().skip(1).find(|(_, letter)| {
                let closes = !is_escaped && *letter == '"';
                is_escaped = !is_escaped && *letter == '\\';
                closes
            });
            (end.map_or(text.len(), |(at, _)| at + 1), palette.hues[3])
        }
        '0'..='9' | '-' => (until(|letter| !letter.is_alphanumeric() && letter != '.'), palette.hues[1]),
        _ if first.is_alphabetic() => (
            until(|letter| !letter.is_alphanumeric() && letter != '_'),
            if first.is_uppercase() { palette.hues[6] } else { palette.text },
        ),
        _ => (until(|letter| letter.is_alphanumeric() || "/\"-".contains(letter)), palette.label),
    }
}

fn highlighted(text: &str, underlines: &[Underline], palette: &Palette) -> LayoutJob {
    let (mut job, mut start) = (LayoutJob::default(), 0);
    let mut cuts: Vec<usize> = underlines
        .iter()
        .flat_map(|line| [line.span.start, line.span.end])
        .filter(|cut| text.is_char_boundary(*cut))
        .collect();
    cuts.sort_unstable();
    while start < text.len() {
        let (length, color) = token(&text[start..], palette);
        let end = start + length;
        while start < end {
            let cut = cuts.get(cuts.partition_point(|cut| *cut <= start)).map_or(end, |cut| end.min(*cut));
            let underline = underlines
                .iter()
                .find(|line| line.span.contains(&start))
                .map_or(Stroke::NONE, |line| Stroke::new(1.5, line.icon.1));
            job.append(&text[start..cut], 0.0, TextFormat { underline, ..TextFormat::simple(theme::code(), color) });
            start = cut;
        }
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(theme::code(), palette.text));
    }
    job
}

/// `go_to` is a span to select and scroll to. Returns the text if it was edited.
pub fn code_editor(
    ui: &mut Ui,
    id: Id,
    name: &str,
    text: &str,
    underlines: &[Underline],
    go_to: Option<Range<usize>>,
) -> Option<String> {
    let (palette, mut edited) = (palette(ui), text.to_owned());
    let letters = |bytes: usize| text.get(..bytes).unwrap_or(text).chars().count();
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).animated(false).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            // A long file is coloured again only when it changes.
            let mut layout = |ui: &Ui, shown: &dyn TextBuffer, width: f32| {
                let marks = if shown.as_str() == text { underlines } else { &[] };
                let key = Id::new((
                    shown.as_str(),
                    width as u32,
                    ui.visuals().dark_mode,
                    marks.iter().map(|mark| mark.span.clone()).collect::<Vec<_>>(),
                ));
                let known = ui
                    .data(|data| data.get_temp::<(Id, Arc<LayoutJob>)>(id.with("colours")))
                    .filter(|(known, _)| *known == key);
                let job = known.map_or_else(|| Arc::new(highlighted(shown.as_str(), marks, palette)), |(_, job)| job);
                ui.data_mut(|data| data.insert_temp(id.with("colours"), (key, job.clone())));
                ui.painter().layout_job(LayoutJob {
                    wrap: egui::text::TextWrapping::wrap_at_width(width),
                    ..LayoutJob::clone(&job)
                })
            };
            let frame =
                egui::Frame::NONE.inner_margin(egui::Margin { left: GUTTER as i8 + 8, right: 12, top: 6, bottom: 6 });
            let field = TextEdit::multiline(&mut edited)
                .id(id)
                .font(theme::code())
                .lock_focus(true)
                .frame(frame)
                .layouter(&mut layout);
            let output = field.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
            let response = crate::named(output.response.response, name);
            let place = |bytes: usize| {
                output.galley.pos_from_cursor(CCursor::new(letters(bytes))).translate(output.galley_pos.to_vec2())
            };
            let (mut number, mut starts_line) = (0, true);
            for row in &output.galley.rows {
                number += usize::from(starts_line);
                let y = output.galley_pos.y + row.rect().center().y;
                if std::mem::replace(&mut starts_line, row.ends_with_newline)
                    && ui.clip_rect().y_range().expand(10.0).contains(y)
                {
                    ui.painter().text(
                        pos2(output.galley_pos.x - 12.0, y),
                        Align2::RIGHT_CENTER,
                        number,
                        theme::small(),
                        palette.label,
                    );
                }
            }
            for Underline { span, icon: (icon, color), message } in underlines.iter().take(100) {
                let (start, end) = (place(span.start), place(span.end));
                let mark = ui.painter().text(
                    pos2(output.galley_pos.x - GUTTER - 2.0, start.center().y),
                    Align2::LEFT_CENTER,
                    icon,
                    theme::body(),
                    *color,
                );
                if ui.rect_contains_pointer(mark) || ui.rect_contains_pointer(start.union(end)) {
                    egui::Tooltip::always_open(
                        ui.ctx().clone(),
                        response.layer_id,
                        id.with(span.start),
                        egui::PopupAnchor::Pointer,
                    )
                    .gap(12.0)
                    .show(|ui| crate::note(ui, (icon, *color), message));
                }
            }
            if let Some(span) = go_to {
                crate::focus_text(ui.ctx(), id, letters(span.start)..letters(span.end));
                ui.scroll_to_rect(place(span.start).expand(40.0), None);
            }
        },
    );
    (edited != text).then_some(edited)
}
