//! A number by level, as a row of cells with its plot.

use egui::{Event, Id, Key, Modifiers, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::ranks::{MOST_RANKS, Ranks, at_levels, cell_number, cell_text, usual_rank_count};
use intents::Intent;
use widgets::theme::{ROW, palette};

use crate::Form;
use crate::shorthand::{Slashes, row_of_numbers, with_dice};
use gasworks_analysis::report::tidy;

pub const ICON: &str = icon::STEPS;
pub const CELL_WIDTH: f32 = 36.0;
/// With the gaps round it.
const SLASH: f32 = 11.0;

/// What a cell's keys and menu do to its row.
#[derive(Clone, Copy)]
enum Resizing {
    AddAfter(usize),
    Remove(usize),
}

impl Form<'_> {
    pub fn has_levels(&self) -> bool {
        // A script step's time stands in the label column, where there is no room for cells.
        self.place.has_term(Term::Level, self.in_actions) && self.path.0.last() != Some(&Segment::Field("at"))
    }

    /// Holds the cell that takes the keyboard when the row is next drawn.
    fn focus_id(&self, ui: &Ui) -> Id {
        ui.id().with(("rank to focus", &self.path, &self.label))
    }

    /// A number, or its cells. Returns what was typed over the number, if that is neither.
    pub fn number_or_ranks(&mut self, ui: &mut Ui, formula: &mut Formula, is_whole: bool) -> Option<String> {
        if let Some(ranks) = Ranks::of(formula) {
            let mut edited = ranks.clone();
            self.rank_row(ui, &mut edited, is_whole);
            if edited != ranks {
                *formula = edited.formula();
            }
            return None;
        }
        let Formula::Constant(value) = formula else { return None };
        let (held, has_levels) = ([Some(*value)], self.has_levels());
        let pasted = if has_levels { take_pasted_row(ui, Slashes::MayDivide, &held) } else { None };
        let field = widgets::number_field(ui, value, is_whole && value.fract() == 0.0);
        self.sweepable(&self.named(field.response), None);
        let typed = field.rejected.as_ref().filter(|_| has_levels);
        match pasted.or_else(|| row_of_numbers(typed?, Slashes::MayDivide, &held)) {
            Some(numbers) => *formula = Ranks::of_numbers(numbers).formula(),
            None => return field.rejected,
        }
        None
    }

    /// The same, for a place that takes no other formula.
    pub fn rankable(&mut self, ui: &mut Ui, formula: &mut Formula) {
        self.number_or_ranks(ui, formula, false);
        self.by_level_button(ui, formula);
    }

    /// Beside a number. A node has no room for it.
    pub fn by_level_button(&mut self, ui: &mut Ui, formula: &mut Formula) {
        if formula.constant().is_none() || !self.has_levels() || self.is_on_node {
            return;
        }
        let button = widgets::glyph_button(ui, ICON, palette(ui).label);
        let help = "By level: a value for each rank, such as 80 / 120 / 160";
        if widgets::named(button, &format!("{} by level", self.label)).on_hover_text(help).clicked() {
            self.make_ranks(ui, formula);
        }
    }

    /// Every rank starts with the value that it has now.
    pub fn make_ranks(&mut self, ui: &Ui, formula: &mut Formula) {
        let bundle = &self.view.project.bundle;
        let count = usual_rank_count(bundle, &self.asset);
        let levels: Vec<f64> = (1..=count).map(|level| level as f64).collect();
        let ranks = match at_levels(bundle, formula, &levels) {
            Some(values) if formula.constant().is_some() => Ranks::of_numbers(values),
            Some(values) if values.iter().all(|value| value.is_finite()) => {
                Ranks::of_numbers(values.into_iter().map(tidy))
            }
            _ => Ranks(vec![formula.to_string(); count]),
        };
        *formula = ranks.formula();
        let id = self.focus_id(ui);
        ui.data_mut(|data| data.insert_temp(id, 1_usize));
    }

    fn rank_row(&mut self, ui: &mut Ui, ranks: &mut Ranks, is_whole: bool) {
        let focus_id = self.focus_id(ui);
        let focus = ui.data_mut(|data| data.remove_temp::<usize>(focus_id));
        let (shown, mut resizing) = (ranks.clone(), None);
        let count = shown.0.len();
        let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 3.0);
        let widths: Vec<f32> = shown.0.iter().map(|cell| cell_width(ui, cell)).collect();
        let needed = |gap: f32| widths.iter().map(|width| width + gap).sum::<f32>() - gap;
        // Where it is narrow the slashes go first, and then the cells get a line of their own.
        let has_slashes = needed(SLASH) <= ui.available_size_before_wrap().x;
        if needed(3.0) > ui.available_size_before_wrap().x && ui.cursor().left() > ui.max_rect().left() + 2.0 * ROW {
            ui.end_row();
        }
        for (index, &width) in widths.iter().enumerate() {
            if index > 0 && has_slashes {
                widgets::subdued(ui, "/");
            } else if index > 0 {
                // A cell keeps its id, and so the keyboard, when typing makes it wider.
                ui.skip_ahead_auto_ids(1);
                if ui.available_size_before_wrap().x < width {
                    ui.end_row();
                }
            }
            let mut edited = shown.clone();
            resizing = resizing.or(resizing_key(ui, index));
            let cell = self.rank_cell(ui, &mut edited, index, width, is_whole, focus == Some(index));
            if edited != shown {
                *ranks = edited;
            }
            let cell = widgets::named(cell, &format!("{} at level {}", self.label, index + 1)).on_hover_text(format!(
                "At level {}{}",
                index + 1,
                if index + 1 == count { " and above" } else { "" }
            ));
            resizing = resizing.or(self.cell_menu(&cell, &shown, index));
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        for (glyph, name, asked) in [
            (icon::PLUS, "Add a rank to", Resizing::AddAfter(count - 1)),
            (icon::MINUS, "Remove the last rank of", Resizing::Remove(count - 1)),
        ] {
            if widgets::icon_button(ui, glyph, &format!("{name} {}", self.label)).clicked() {
                resizing = Some(asked);
            }
        }
        ui.spacing_mut().item_spacing.x = spacing;
        plot(ui, &shown.numbers(), &self.label);

        let focus = match resizing {
            Some(Resizing::AddAfter(index)) if ranks.0.len() < MOST_RANKS && index < ranks.0.len() => {
                self.did(format!("add a rank to {}", self.label));
                ranks.insert_after(index);
                index + 1
            }
            Some(Resizing::Remove(index)) if ranks.0.len() > 1 && index < ranks.0.len() => {
                self.did(format!("remove a rank of {}", self.label));
                ranks.0.remove(index);
                index.min(ranks.0.len() - 1)
            }
            _ => return,
        };
        if ranks.0.len() > 1 {
            ui.data_mut(|data| data.insert_temp(focus_id, focus));
        }
    }

    /// One cell, which may lie past the end. A row that is pasted into it replaces them all.
    pub fn rank_cell(
        &self,
        ui: &mut Ui,
        ranks: &mut Ranks,
        index: usize,
        width: f32,
        is_whole: bool,
        takes_focus: bool,
    ) -> Response {
        let (cell, id) = (ranks.at(index).to_owned(), ui.next_auto_id());
        if takes_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let held = ranks.numbers();
        let pasted = take_pasted_row(ui, Slashes::Separate, &held);
        let flaw = |text: &str| {
            let error = parse(&with_dice(text, &self.variables)).err()?;
            Some(format!("“{text}” is neither a number nor a formula: {}.", widgets::prose(&error.message)))
        };
        let (response, typed) = match cell_number(&cell) {
            Some(value) => {
                let mut edited = value;
                let field = widgets::number_cell(ui, &mut edited, is_whole && value.fract() == 0.0, width);
                if edited != value {
                    ranks.set(index, cell_text(edited));
                }
                (field.response, field.rejected)
            }
            None => widgets::entered_field(ui, id, &cell, "", width, flaw),
        };
        if let Some(numbers) = pasted.or_else(|| row_of_numbers(typed.as_ref()?, Slashes::MayDivide, &held)) {
            *ranks = Ranks::of_numbers(numbers);
        } else if let Some(typed) = typed {
            match flaw(&typed) {
                Some(flaw) => self.view.ask(Intent::Notice(flaw)),
                None => ranks.set(index, with_dice(typed.trim(), &self.variables)),
            }
        }
        response
    }

    fn cell_menu(&self, cell: &Response, ranks: &Ranks, index: usize) -> Option<Resizing> {
        let mut asked = None;
        widgets::context_menu(cell, |ui| {
            for (name, keys, resizing) in [
                ("Add a rank after this", "Alt+Enter", Resizing::AddAfter(index)),
                ("Remove this rank", "Alt+Delete", Resizing::Remove(index)),
            ] {
                if widgets::explained_item(ui, name, keys, false).clicked() {
                    asked = Some(resizing);
                }
            }
            if widgets::explained_item(ui, "Copy the row", "", false).clicked() {
                ui.ctx().copy_text(ranks.0.join("\t"));
            }
            self.sweep_items(ui, None);
        });
        asked
    }
}

pub fn cell_width(ui: &Ui, cell: &str) -> f32 {
    let text = cell_number(cell).map_or_else(|| cell.to_owned(), cell_text);
    (widgets::text_width(ui, &text) + 16.0).clamp(CELL_WIDTH, 220.0)
}

fn next_has_focus(ui: &Ui) -> bool {
    let id = ui.next_auto_id();
    ui.memory(|memory| memory.has_focus(id))
}

fn resizing_key(ui: &Ui, index: usize) -> Option<Resizing> {
    let is_pressed = |key| next_has_focus(ui) && ui.input_mut(|input| input.consume_key(Modifiers::ALT, key));
    if is_pressed(Key::Enter) {
        Some(Resizing::AddAfter(index))
    } else if is_pressed(Key::Delete) || (ui.ctx().os().is_mac() && is_pressed(Key::Backspace)) {
        Some(Resizing::Remove(index))
    } else {
        None
    }
}

/// Takes a row of numbers that is being pasted into the field that is drawn next, which then never sees it.
fn take_pasted_row(ui: &Ui, slashes: Slashes, held: &[Option<f64>]) -> Option<Vec<f64>> {
    if !next_has_focus(ui) {
        return None;
    }
    let mut row = None;
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Paste(text) = event else { return true };
            row = row_of_numbers(text, slashes, held);
            row.is_none()
        })
    });
    row
}

/// A bar for each rank, from 0. Damage grows upwards although it is negative, and a formula leaves a gap.
fn plot(ui: &mut Ui, numbers: &[Option<f64>], label: &str) {
    let step = (64.0 / numbers.len() as f32).clamp(1.0, 7.0);
    let (rect, response) = ui.allocate_exact_size(vec2(step * numbers.len() as f32 + 4.0, ROW), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Plot of {label} by level")));
    let sign = if numbers.iter().flatten().all(|number| *number <= 0.0) { -1.0 } else { 1.0 };
    let values = || numbers.iter().flatten().map(|number| sign * number);
    let (low, high) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let area = rect.shrink2(vec2(2.0, 4.0));
    let y = |value: f64| {
        area.bottom() - area.height() * if high > low { ((value - low) / (high - low)) as f32 } else { 0.0 }
    };
    for (index, number) in numbers.iter().enumerate() {
        let Some(number) = number else { continue };
        let left = area.left() + step * index as f32;
        let bar = Rect::from_two_pos(pos2(left, y(0.0)), pos2(left + (step - 2.0).max(1.0), y(sign * number)));
        ui.painter().rect_filled(bar, 1.0, palette(ui).accent);
    }
    ui.painter().hline(area.x_range(), y(0.0), (1.0, palette(ui).label));
}
