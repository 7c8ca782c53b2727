//! Number and text fields. None changes its value merely by being drawn or focused.

use std::cell::RefCell;

use egui::text::{CCursor, CCursorRange};
use egui::{DragValue, Id, Key, Margin, Response, RichText, TextEdit, Ui, vec2};

use crate::remembering;
use crate::theme::{ROW, palette};

pub const FIELD_MARGIN: Margin = Margin::symmetric(8, 4);

/// Reads a number as people type it: `1.5`, `1,5`, `15%`, `−2`.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    let (digits, divisor) = text.strip_suffix('%').map_or((text.as_str(), 1.0), |digits| (digits.trim_end(), 100.0));
    // 1,000 could be one or a thousand, so it is neither.
    let is_ambiguous =
        digits.split_once(',').is_some_and(|(whole, decimals)| decimals.len() == 3 && !matches!(whole, "0" | "-0"));
    let value: f64 = digits.replace(',', ".").parse().ok()?;
    Some(value / divisor).filter(|value| value.is_finite() && !is_ambiguous)
}

pub struct NumberField {
    pub response: Response,
    /// What was typed and entered, if that is no number.
    pub rejected: Option<String>,
}

/// Drags at a speed that suits the number's size, and in whole steps if `is_whole`.
pub fn number_field(ui: &mut Ui, value: &mut f64, is_whole: bool) -> NumberField {
    number_cell(ui, value, is_whole, 48.0)
}

/// The same, at least `width` wide.
pub fn number_cell(ui: &mut Ui, value: &mut f64, is_whole: bool, width: f32) -> NumberField {
    // The speed is held for a drag, or it would run away as the number grows.
    let id = ui.next_auto_id();
    let held = ui.data(|data| data.get_temp::<f64>(id.with("speed"))).filter(|_| ui.ctx().is_being_dragged(id));
    let speed = held.unwrap_or(match value.abs() {
        _ if is_whole && ui.memory(|memory| memory.has_focus(id)) => 1.0,
        size if is_whole => (size / 100.0).max(0.08),
        size if size > 0.0 && size < 2.0 => 0.01,
        size if size < 20.0 => 0.05,
        size => 10_f64.powf(size.log10().floor()) / 50.0,
    });
    ui.data_mut(|data| data.insert_temp(id.with("speed"), speed));

    let rejected = RefCell::new(None);
    let parse = |text: &str| {
        let number = parse_number(text);
        rejected.replace((number.is_none() && !text.trim().is_empty()).then(|| text.to_owned()));
        number
    };
    let old = *value;
    let size = std::mem::replace(&mut ui.spacing_mut().interact_size, vec2(width, ROW));
    // Shown in full: the field reads its own text back when it loses focus.
    let exact = |value: f64, _| {
        if value == 0.0 || (1e-7..1e15).contains(&value.abs()) {
            (value + 0.0).to_string()
        } else {
            format!("{value:e}")
        }
    };
    let response = ui.add(DragValue::new(value).speed(speed).custom_formatter(exact).custom_parser(parse));
    ui.spacing_mut().interact_size = size;
    // It follows the typing, so Escape has to put back what was there before.
    let before_typing = ui.data(|data| data.get_temp::<f64>(id.with("before typing")));
    let is_escaped = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id.with("before typing"), before_typing.unwrap_or(old)));
    } else {
        ui.data_mut(|data| data.remove::<f64>(id.with("before typing")));
    }
    if let Some(before) = before_typing.filter(|_| is_escaped) {
        *value = before;
    } else if !value.is_finite() {
        *value = old;
    } else if is_whole && *value != old {
        *value = value.round();
    }
    let is_entered = response.lost_focus() && !is_escaped;
    NumberField { response, rejected: rejected.into_inner().filter(|_| is_entered) }
}

pub fn text_field<'t>(text: &'t mut String, hint: &str, width: f32) -> TextEdit<'t> {
    TextEdit::singleline(text)
        .hint_text(hint.to_owned())
        .margin(FIELD_MARGIN)
        .desired_width(width)
        .min_size(vec2(0.0, ROW))
}

pub fn paragraph_field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    ui.add(
        TextEdit::multiline(text)
            .hint_text(hint.to_owned())
            .margin(FIELD_MARGIN)
            .desired_rows(1)
            .desired_width(ui.available_width()),
    )
}

/// Edits a name that takes effect only once it is entered, and only if `obstacle` finds none.
/// Returns the new name.
pub fn name_field(
    ui: &mut Ui,
    name: &str,
    width: f32,
    obstacle: impl Fn(&str) -> Option<String>,
) -> (Response, Option<String>) {
    entered_field(ui, ui.next_auto_id().with("name"), name, "Name", width, obstacle)
}

/// The same for any short text.
pub fn entered_field(
    ui: &mut Ui,
    id: Id,
    old: &str,
    hint: &str,
    width: f32,
    obstacle: impl Fn(&str) -> Option<String>,
) -> (Response, Option<String>) {
    remembering(ui, id, |ui, draft: &mut Option<String>| {
        let mut text = draft.clone().unwrap_or_else(|| old.to_owned());
        // A text edit cuts its text mid-letter, so one that is too long is painted over it, with an ellipsis.
        let room = width - FIELD_MARGIN.sum().x;
        let is_cut = !ui.memory(|memory| memory.has_focus(id)) && crate::text_width(ui, old) > room;
        let ink = is_cut.then_some(egui::Color32::TRANSPARENT);
        let mut response = ui.add(text_field(&mut text, hint, width).id(id).text_color_opt(ink));
        if is_cut {
            let start = response.rect.left_center() + vec2(FIELD_MARGIN.leftf(), 0.0);
            crate::paint_line(ui, start, room, old, crate::theme::body(), palette(ui).text);
            response = response.on_hover_text(old);
        }
        let typed = text.trim();
        let problem = (typed != old).then(|| obstacle(typed)).flatten();
        if let Some(problem) = problem.as_ref().filter(|_| response.has_focus()) {
            response.show_tooltip_text(RichText::new(problem).color(palette(ui).error));
        }
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let is_entered = draft.is_some() && !has_focus && !ui.input(|input| input.key_pressed(Key::Escape));
        let entered = (is_entered && problem.is_none() && typed != old && text != old).then(|| typed.to_owned());
        *draft = has_focus.then_some(text);
        (response, entered)
    })
}

/// Gives a text field the keyboard, with these letters selected.
pub fn focus_text(ctx: &egui::Context, id: Id, letters: std::ops::Range<usize>) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(letters.start), CCursor::new(letters.end))));
    state.store(ctx, id);
    if !ctx.memory(|memory| memory.has_focus(id)) {
        ctx.memory_mut(|memory| memory.request_focus(id));
    }
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for (text, value) in
            [(" 1.5", 1.5), ("1,5", 1.5), ("0,125", 0.125), ("15 %", 0.15), ("−2", -2.0), ("1e3", 1000.0)]
        {
            assert_eq!(parse_number(text), Some(value), "{text}");
        }
        for text in ["1,000", "NaN", "inf", "1e999", "", "two"] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
