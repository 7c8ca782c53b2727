//! A formula or a tag query as text: coloured, underlined where it is wrong, and completed.

use std::ops::Range;

use egui::text::{CCursorRange, LayoutJob, TextFormat};
use egui::{Id, Key, Modifiers, Popup, Rect, Response, Stroke, TextBuffer, TextEdit, Ui};
use gasworks_core::authoring::*;
use widgets::Row;
use widgets::theme::{self, Palette, palette};

use crate::Form;
use crate::completion::{Completion, Vocabulary, complete};

const MOST_OFFERED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Formula,
    /// A formula that may be left empty, with what that means.
    Condition(&'static str),
    Query,
}

/// The list of completions, while it is open.
#[derive(Clone, Default)]
struct Offering {
    completion: Option<Completion>,
    highlighted: usize,
    /// Where it was drawn: a click on it takes the focus from the text before it lands.
    rect: Option<Rect>,
}

impl Form<'_> {
    pub fn code_id(&self, ui: &Ui) -> Id {
        ui.id().with(("code", &self.path))
    }

    /// Returns the text if it was edited.
    pub fn code_field(&mut self, ui: &mut Ui, text: &str, language: Language, takes_focus: bool) -> Option<String> {
        let id = self.code_id(ui);
        let mut edited = text.to_owned();
        widgets::remembering(ui, id.with("offering"), |ui, offering: &mut Offering| {
            let mut accepted = offering.completion.as_ref().and_then(|completion| {
                widgets::arrow_through(ui, &mut offering.highlighted, completion.offers.len().min(MOST_OFFERED));
                let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                (is_pressed(Key::Enter) || is_pressed(Key::Tab)).then_some(offering.highlighted)
            });
            let is_asked = ui.memory(|memory| memory.has_focus(id))
                && ui.input_mut(|input| input.consume_key(Modifiers::CTRL, Key::Space));
            let (response, cursor) = self.code_edit(ui, id, &mut edited, language, offering.completion.is_some());
            if language == Language::Formula {
                self.sweepable(&response, None);
            }
            let vocabulary = Vocabulary {
                project: self.view.project,
                asset: &self.asset,
                place: self.place,
                in_actions: self.in_actions,
                liveness: self.liveness,
                variables: &self.variables,
                cast: &self.cast,
            };
            let offer_at = |text: &str, cursor, is_asked| {
                complete(text, cursor, language == Language::Query, is_asked, &vocabulary)
            };

            let pointer = ui.input(|input| input.pointer.interact_pos());
            let is_pointed_at = offering.rect.zip(pointer).is_some_and(|(rect, pointer)| rect.contains(pointer));
            let has_left = offering
                .completion
                .as_ref()
                .zip(cursor)
                .is_some_and(|(completion, cursor)| cursor != completion.replaced.end);
            if let Some(cursor) = cursor.filter(|_| response.changed() || is_asked) {
                *offering = Offering { completion: offer_at(&edited, cursor, is_asked), ..Offering::default() };
            } else if has_left
                || !(response.has_focus() || is_pointed_at)
                || ui.input(|input| input.key_pressed(Key::Escape))
            {
                *offering = Offering::default();
            }
            accepted = accepted.or(show_offers(&response, offering));
            if let Some((completion, index)) = offering.completion.clone().zip(accepted)
                && let Some(offer) =
                    completion.offers.get(index).filter(|_| edited.get(completion.replaced.clone()).is_some())
            {
                edited.replace_range(completion.replaced.clone(), &offer.inserted);
                let cursor = completion.replaced.start + offer.inserted.len();
                let letters = edited[..cursor].chars().count();
                widgets::focus_text(ui.ctx(), id, letters..letters);
                let goes_on = offer.inserted.ends_with(['(', '.']);
                *offering = Offering {
                    completion: offer_at(&edited, cursor, false).filter(|_| goes_on),
                    ..Offering::default()
                };
            }
        });
        if takes_focus {
            widgets::focus_text(ui.ctx(), id, 0..edited.chars().count());
        }
        (edited != text).then_some(edited)
    }

    /// Also gives the cursor, in bytes.
    fn code_edit(
        &mut self,
        ui: &mut Ui,
        id: Id,
        text: &mut String,
        language: Language,
        keeps_tab: bool,
    ) -> (Response, Option<usize>) {
        let checked = text.clone();
        let within =
            |span: &Range<usize>| span.start.saturating_sub(self.text_start)..span.end.saturating_sub(self.text_start);
        let marked: Vec<_> = self
            .problems_here()
            .filter_map(|problem| Some((within(problem.span.as_ref()?), problem.code.severity())))
            .collect();
        let mut layout = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlighted(text.as_str(), if text.as_str() == checked { &marked } else { &[] }, palette(ui));
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let hint = match language {
            Language::Formula => "A number or a formula",
            Language::Condition(unset) => unset,
            Language::Query => "None",
        };
        // Where a row is narrow, what follows goes under it instead.
        let width = ui.max_rect().width();
        let is_crowded = width < 260.0 && (text.len() > 16 || self.reserved > 0.6 * width);
        let reserved = if is_crowded { 0.0 } else { self.reserved };
        let room = |ui: &Ui| ui.available_size_before_wrap().x - reserved - 1.0;
        if room(ui) < 160.0 && ui.cursor().left() > ui.max_rect().left() + theme::ROW * 2.0 {
            ui.end_row();
        }
        // Multiline so that a long formula wraps; with no return key, Enter adds no line.
        let field = TextEdit::multiline(text)
            .id(id)
            .font(theme::code())
            .hint_text(hint)
            .layouter(&mut layout)
            .desired_rows(1)
            .return_key(None);
        let field = field.margin(widgets::FIELD_MARGIN).min_size(egui::vec2(0.0, theme::ROW)).lock_focus(keeps_tab);
        let output = field.desired_width(room(ui).max(80.0)).show(ui);
        let response = self.named(output.response.response);
        if response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            response.surrender_focus();
        }
        let in_bytes =
            |range: CCursorRange| text.char_indices().nth(range.primary.index.0).map_or(text.len(), |(at, _)| at);
        (response, output.cursor_range.map(in_bytes))
    }
}

/// Returns the offer that was clicked.
fn show_offers(field: &Response, offering: &mut Offering) -> Option<usize> {
    let offers = &offering.completion.as_ref()?.offers;
    let shown = Popup::from_response(field).open(true).gap(2.0).show(|ui| {
        ui.set_width(theme::POPUP_WIDTH * 1.35);
        ui.spacing_mut().item_spacing.y = 0.0;
        offers.iter().take(MOST_OFFERED).enumerate().fold(None, |clicked, (index, offer)| {
            let row =
                Row { detail: &offer.detail, is_selected: index == offering.highlighted, ..Row::flat(&offer.shown) };
            clicked.or(row.show(ui).is_chosen().then_some(index))
        })
    })?;
    offering.rect = Some(shown.response.rect);
    shown.inner
}

fn highlighted(text: &str, marked: &[(Range<usize>, Severity)], palette: &Palette) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut tokens = tokens(text).peekable();
    let mut done = 0;
    while let Some(Token { kind, span }) = tokens.next() {
        let color = match &kind {
            TokenKind::Number(_) | TokenKind::Percent => palette.hues[1],
            TokenKind::Word(_) if tokens.peek().is_some_and(|next| next.kind == TokenKind::Open) => palette.hues[6],
            TokenKind::Word(word) if word.parse::<Term>().is_ok() => palette.hues[4],
            TokenKind::Word(_) => palette.text,
            _ => palette.label,
        };
        // Something missing at the end is marked on the last thing that is there.
        let is_last = tokens.peek().is_none();
        let mark = marked
            .iter()
            .find(|(mark, _)| (mark.start < span.end && span.start < mark.end) || (is_last && mark.start >= span.end));
        let underline = mark.map_or(Stroke::NONE, |(_, severity)| Stroke::new(1.5, palette.severity(*severity).1));
        job.append(&text[done..span.start], 0.0, TextFormat::simple(theme::code(), color));
        job.append(&text[span.clone()], 0.0, TextFormat { underline, ..TextFormat::simple(theme::code(), color) });
        done = span.end;
    }
    job.append(&text[done..], 0.0, TextFormat::simple(theme::code(), palette.text));
    job
}
