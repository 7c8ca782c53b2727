//! A calculation as text, beside its graph: a line for each input, step and action, with its value in the previewed hit.

use egui::{Align2, Id, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::rounded;
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, parts};
use gasworks_project::edit::operands::substitute;
use intents::View;
use widgets::theme::{self, PADDING, RADIUS, ROW};

use super::calculation_values::Previewed;
use super::canvas_id;
use crate::action;

const COLUMN_GAP: f32 = 12.0;

struct Line {
    part: Part,
    name: String,
    /// Its formulas, each with the word that introduces it.
    formulas: Vec<(String, Formula)>,
}

struct Listing {
    parts: Vec<Part>,
    lines: Vec<Line>,
    widest_name: f32,
}

impl Listing {
    fn new(ui: &Ui, calculation: &Calculation) -> Self {
        let (parts, mut copy, mut lines) = (parts(calculation), calculation.clone(), Vec::new());
        for part in &parts {
            let name = match part {
                Part::Read(_) => continue,
                Part::Input(name) | Part::Step(name) => name.to_string(),
                Part::Result => "Result".to_owned(),
                Part::Action(index) => format!("{}. {}", index + 1, action::headline(&calculation.actions[*index])),
            };
            let formulas =
                part.formulas(&mut copy).into_iter().map(|(word, formula)| (word, formula.clone())).collect();
            lines.push(Line { part: part.clone(), name, formulas });
        }
        let widest_name = lines.iter().map(|line| widgets::text_width(ui, &line.name)).fold(0.0, f32::max);
        Self { parts, lines, widest_name }
    }

    /// The line's formula with each name replaced by its value, if that says anything new.
    fn working(&self, line: &Line, previewed: &Previewed) -> Option<String> {
        let [(_, formula)] = &line.formulas[..] else { return None };
        let mut worked = formula.clone();
        substitute(&mut worked, |operand| {
            let value = previewed.value(self.parts.iter().find(|part| part.is(operand))?)?;
            (value.least == value.most).then(|| rounded(value.least))
        });
        (worked != *formula && worked.constant().is_none() && !matches!(line.part, Part::Action(_)))
            .then(|| worked.to_string())
    }
}

impl Line {
    fn text(&self) -> String {
        let phrases: Vec<String> = self.formulas.iter().map(|(word, formula)| format!("{word} {formula}")).collect();
        match self.part {
            Part::Input(_) => "given by its caller".to_owned(),
            Part::Action(_) => phrases.join(", "),
            _ => format!("={}", phrases.concat()),
        }
    }
}

pub fn show(ui: &mut Ui, view: &View, id: &AssetId) {
    let Some(calculation) = view.project.bundle.get::<Calculation>(&id.name) else { return };
    let key = (widgets::Same(view.document.project().clone()), id.clone());
    let listing = widgets::memoised(ui.ctx(), Id::new("formula lines"), key, || Listing::new(ui, calculation));
    if listing.lines.is_empty() {
        let advice = "Right-click the graph to add a step. Each one appears here as a line, with its value.";
        return widgets::empty_state(ui, icon::FUNCTION, "No steps yet", advice, |_| {});
    }
    let (canvas, previewed) = (canvas_id(id), Previewed::new(ui.ctx(), view, id));
    let selected = canvas::selected(ui.ctx(), canvas);
    let selected = listing.lines.iter().position(|line| Some(line.part.key()) == selected);
    widgets::remembering(ui, canvas.with("formulas"), |ui, seen: &mut Option<usize>| {
        let scroll_to = if std::mem::replace(seen, selected) == selected { None } else { selected };
        egui::Frame::NONE.inner_margin(4).show(ui, |ui| {
            widgets::rows(ui, listing.lines.len(), scroll_to, |ui, index| {
                let line = &listing.lines[index];
                if row(ui, &listing, line, &previewed, selected == Some(index)).clicked() {
                    *seen = Some(index);
                    canvas::reveal(ui.ctx(), canvas, [line.part.key()]);
                    ui.ctx().request_repaint();
                }
            });
        });
    });
}

fn row(ui: &mut Ui, listing: &Listing, line: &Line, previewed: &Previewed, is_selected: bool) -> egui::Response {
    let (palette, text, value) = (theme::palette(ui), line.text(), previewed.words(&line.part));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, true, is_selected, format!("{} {text} {value}", line.name).trim())
    });
    let painter = ui.painter();
    if is_selected {
        painter.rect_filled(rect, RADIUS, palette.selected);
        painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 1.0, palette.accent);
    } else if response.hovered() {
        painter.rect_filled(rect, RADIUS, palette.field);
    }
    let (middle, left) = (rect.center().y, rect.left() + PADDING - 4.0);
    let end = pos2(rect.right() - PADDING, middle);
    let right =
        painter.text(end, Align2::RIGHT_CENTER, &value, theme::strong(theme::TEXT), palette.text).left() - COLUMN_GAP;
    let names = listing.widest_name.min(rect.width() / 3.0) + 2.0;
    widgets::paint_line(ui, pos2(left, middle), names, &line.name, theme::body(), palette.text);
    let start = left + names + COLUMN_GAP;
    let (font, ink) =
        if line.formulas.is_empty() { (theme::body(), palette.label) } else { (theme::code(), palette.text) };
    let after = widgets::paint_line(ui, pos2(start, middle), right - start, text.trim(), font, ink) + COLUMN_GAP;
    let working = listing.working(line, previewed);
    if let Some(working) = &working {
        let galley = painter.layout_no_wrap(format!("= {working}"), theme::code(), palette.label);
        if after + galley.size().x <= right {
            painter.galley(pos2(after, middle - galley.size().y / 2.0), galley, palette.label);
        }
    }
    response.on_hover_ui(|ui| {
        ui.label(format!("{} {text}", line.name));
        for equal in working.into_iter().chain(previewed.in_full(&line.part)) {
            ui.label(format!("= {equal}"));
        }
    })
}
