//! A grid of what blocks or cancels each ability, and of what removes or keeps off each effect.

use std::f32::consts::FRAC_PI_4;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Id, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{field_words, listed, query_phrase};
use gasworks_core::authoring::*;
use gasworks_project::refactor::interactions::{Agent, Interactions, Rule, Selector, Target, Verb, Verdict};
use intents::{Intent, View};
use widgets::theme::{self, Palette, RADIUS, ROW};
use widgets::{FrozenGrid, Row, Same};

const CELL_WIDTH: f32 = 40.0;
const CORNER: egui::Vec2 = vec2(170.0, 92.0);
const LONGEST_HEADER: f32 = 108.0;

#[derive(Clone, Default)]
struct Memory {
    is_about_effects: bool,
    search: String,
}

fn looks(verb: Verb, palette: &Palette) -> (&'static str, &'static str, Color32) {
    let [red, orange, _, _, _, blue, violet, _] = palette.hues;
    match verb {
        Verb::Blocks => ("blocks", icon::PROHIBIT, red),
        Verb::Cancels => ("cancels", icon::SCISSORS, orange),
        Verb::Removes => ("removes", icon::BROOM, violet),
        Verb::IsImmuneTo => ("is immune to", icon::SHIELD, blue),
    }
}

pub fn show(ui: &mut Ui, view: &View) {
    let id = Id::new("interactions");
    widgets::remembering(ui, id, |ui, memory: &mut Memory| {
        widgets::padded(ui, |ui| ui.horizontal_wrapped(|ui| toolbar(ui, view, memory)));
        let kind = if memory.is_about_effects { Kind::Effect } else { Kind::Ability };
        let key = (Same(view.document.project().clone()), kind);
        let all = widgets::memoised(ui.ctx(), id.with("all"), key, || Interactions::on(view.project, kind));
        let key = (Same(all.clone()), memory.search.clone());
        let (rows, columns) = &*widgets::memoised(ui.ctx(), id.with("found"), key, || all.find(&memory.search));
        if rows.is_empty() {
            let (title, advice) = match kind {
                _ if !all.agents.is_empty() => ("No interaction matches", "Try fewer letters."),
                Kind::Effect => {
                    ("No effect is removed or kept off", "Give an effect an immunity, or effects to remove.")
                }
                _ => ("No ability is blocked or cancelled", "Give abilities tags, and block or cancel those tags."),
            };
            return widgets::empty_state(ui, icon::GRID_FOUR, title, advice, |_| {});
        }
        let caption = ui.cursor().min + vec2(theme::PADDING, CORNER.y - ROW / 2.0);
        widgets::paint_line(ui, caption, CORNER.x, "Each row acts on…", theme::small(), view.palette.label);
        let grid = FrozenGrid::new(CORNER, rows.len(), columns.iter().map(|_| CELL_WIDTH));
        grid.show(ui, id.with(kind), LONGEST_HEADER * 0.7, |ui, grid| {
            let [mut headers, mut names, cells] =
                [(false, true), (true, false), (true, true)].map(|(row, column)| grid.pane(ui, row, column));
            let is_over_cells = cells.rect_contains_pointer(cells.clip_rect());
            let pointer = ui.ctx().pointer_hover_pos().filter(|_| is_over_cells);
            let is_in_line =
                |rect: Rect| pointer.is_some_and(|at| rect.x_range().contains(at.x) || rect.y_range().contains(at.y));
            // A slanted header reaches over the two columns after its own.
            let in_sight = grid.columns_in_sight();
            for (column, target) in columns.iter().enumerate().take(in_sight.end).skip(in_sight.start.saturating_sub(2))
            {
                let rect = grid.rect(None, Some(column));
                header(&mut headers, view, rect, &all.targets[*target].id, is_in_line(rect));
            }
            for row in grid.rows_in_sight() {
                let (agent, rect) = (&all.agents[rows[row]], grid.rect(Some(row), None));
                name(&mut names, view, rect, &agent.id, is_in_line(rect));
                for (column, &target) in in_sight.clone().zip(&columns[in_sight.clone()]) {
                    let rect = grid.rect(Some(row), Some(column));
                    let paper = if is_in_line(rect) { view.palette.field } else { view.palette.raised };
                    cells.painter().rect_filled(rect.shrink(1.0), RADIUS, paper);
                    cell(&cells, view, rect.shrink(1.0), agent, target, &all.targets[target]);
                }
            }
        });
    });
}

fn toolbar(ui: &mut Ui, view: &View, memory: &mut Memory) {
    ui.selectable_value(&mut memory.is_about_effects, false, "On abilities");
    ui.selectable_value(&mut memory.is_about_effects, true, "On effects");
    widgets::search_field(ui, &mut memory.search, "Search interactions", 160.0, Id::new("interaction search"));
    let verbs = if memory.is_about_effects { [Verb::Removes, Verb::IsImmuneTo] } else { [Verb::Blocks, Verb::Cancels] };
    let label = view.palette.label;
    let legend =
        verbs.map(|verb| looks(verb, view.palette)).map(|(words, glyph, color)| (words.to_owned(), glyph, color));
    for (words, glyph, color) in legend.into_iter().chain([("depends".to_owned(), "?", view.palette.text)]) {
        let text = widgets::spans([(glyph, Some(color)), (&format!(" {words} "), Some(label))]);
        ui.add(egui::Label::new(text).extend());
    }
}

fn header(ui: &mut Ui, view: &View, rect: Rect, id: &AssetId, is_lit: bool) {
    let foot = rect.with_min_y(rect.bottom() - 1.5 * ROW);
    let response = ui.interact(foot, Id::new(("interaction column", id)), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Column {}", id.name)));
    let color = if is_lit || response.hovered() { view.palette.accent } else { view.palette.text };
    let mut job = LayoutJob::simple_singleline(id.name.to_string(), theme::body(), color);
    job.wrap = TextWrapping::truncate_at_width(LONGEST_HEADER);
    let text =
        egui::epaint::TextShape::new(rect.center_bottom() - vec2(9.0, 13.0), ui.painter().layout_job(job), color);
    ui.painter().add(text.with_angle(-FRAC_PI_4));
    if response.on_hover_text(id.name.as_str()).clicked() {
        view.ask(Intent::Open(id.clone()));
    }
}

fn name(ui: &mut Ui, view: &View, rect: Rect, id: &AssetId, is_lit: bool) {
    let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(id).max_rect(rect.shrink2(vec2(4.0, 0.0))));
    let (name, icon) = (format!("Row {}", id.name), Some(view.palette.kind(id.kind)));
    let row = Row { name: Some(&name), icon, is_selected: is_lit, ..Row::flat(id.name.as_str()) };
    if row.show(&mut ui).response.on_hover_text(id.name.as_str()).clicked() {
        view.ask(Intent::Open(id.clone()));
    }
}

/// A cell with two verbs is shared between them, and each half goes to its own field.
fn cell(ui: &Ui, view: &View, rect: Rect, agent: &Agent, index: usize, target: &Target) {
    let mut found: Vec<(&Rule, Verdict)> = agent.acts_on(index).collect();
    found.sort_by_key(|(rule, verdict)| (rule.verb as u8, std::cmp::Reverse(*verdict)));
    found.dedup_by_key(|(rule, _)| rule.verb);
    let width = rect.width() / found.len().max(1) as f32;
    for (place, (rule, verdict)) in found.iter().enumerate() {
        let part = Rect::from_min_size(rect.min + vec2(place as f32 * width, 0.0), vec2(width, rect.height()));
        let ((words, glyph, color), depends) = (looks(rule.verb, view.palette), *verdict == Verdict::Depends);
        let sentence =
            || format!("{} {words} {}{}", agent.id.name, target.id.name, if depends { " (depends)" } else { "" });
        let response = ui.interact(part, Id::new((&agent.id, &target.id, place)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, sentence()));
        let painter = ui.painter();
        painter.rect_filled(part, RADIUS, if depends { view.palette.field } else { view.palette.tint(color) });
        if response.hovered() || response.has_focus() {
            painter.rect_stroke(part, RADIUS, (1.0, color), egui::StrokeKind::Inside);
        }
        let middle = part.center() - vec2(if depends { 3.0 } else { 0.0 }, 0.0);
        let drawn = painter.text(middle, Align2::CENTER_CENTER, glyph, FontId::proportional(14.0), color);
        if depends {
            painter.text(drawn.right_center(), Align2::LEFT_CENTER, "?", theme::small(), view.palette.text);
        }
        let response = response.on_hover_ui(|ui| {
            ui.label(egui::RichText::new(sentence()).font(theme::strong(theme::TEXT)));
            explain(ui, rule, depends, target);
        });
        if response.clicked() {
            view.ask(Intent::Reveal(agent.id.clone(), rule.path.clone()));
        }
    }
}

fn explain(ui: &mut Ui, rule: &Rule, depends: bool, target: &Target) {
    let what = match &rule.selector {
        Selector::Tag(tag) => tag.to_string(),
        Selector::Query(query) => query_phrase(query),
    };
    ui.label(format!("{}: {what}", field_words(&rule.path)));
    let is_reason = |held: &&Tag| rule.tags.iter().any(|tag| held.is_under(tag));
    let reasons: Vec<&Tag> = target.tags.iter().filter(is_reason).collect();
    if !reasons.is_empty() {
        ui.label(format!("{} has {}.", target.id.name, listed(reasons, "and")));
    }
    if depends {
        ui.weak("Only in some runs: it depends on the source, or on whether an action is reached.");
    }
}
