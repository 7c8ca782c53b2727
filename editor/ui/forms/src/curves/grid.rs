//! A curve table's grid. Names and levels stay put while it scrolls, and only cells in sight are drawn.

use std::ops::Range;

use egui::text::TextFormat;
use egui::{Align, Layout, Pos2, Rect, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType};
use egui::{pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::number;
use gasworks_core::authoring::*;
use gasworks_exchange::curve_sheet::{exact, key_at, put_in_order};
use widgets::theme::{self, RADIUS, ROW, palette};

use super::cells::Cell;
use super::keys::Step;
use super::{Editor, hue};

const NARROWEST_CELL: f32 = 62.0;
const WIDEST_CELL: f32 = 96.0;
const SCROLL_BAR: f32 = 8.0;

/// Where everything is on the screen.
struct Geometry {
    levels: Vec<f64>,
    /// The line that each curve is on, and last their count. A curve's problems have lines under it.
    lines: Vec<usize>,
    name_width: f32,
    cell_width: f32,
    /// The part in sight.
    frame: Rect,
    scrolled: Vec2,
}

impl Geometry {
    fn size(&self) -> Vec2 {
        let lines = self.lines.last().map_or(0, |count| count + 1);
        vec2(self.name_width + self.levels.len() as f32 * self.cell_width, lines as f32 * ROW)
    }

    /// Where the first value is before any scrolling.
    fn corner(&self) -> Pos2 {
        self.frame.min + vec2(self.name_width, ROW)
    }

    fn rect(&self, cell: Cell) -> Rect {
        let first = self.corner() - self.scrolled;
        let top = cell.row().map_or(self.frame.top(), |row| first.y + self.lines[row] as f32 * ROW);
        let (left, width) = cell.level().map_or((self.frame.left(), self.name_width), |level| {
            (first.x + self.levels.partition_point(|other| *other < level) as f32 * self.cell_width, self.cell_width)
        });
        Rect::from_min_size(pos2(left, top), vec2(width, ROW)).shrink(1.0)
    }

    /// The part of the grid that cells like this one scroll in.
    fn pane(&self, ui: &mut Ui, has_row: bool, has_level: bool) -> Ui {
        let (corner, Rect { min, max }) = (self.corner(), self.frame);
        let across = if has_level { corner.x..=max.x } else { min.x..=corner.x };
        let down = if has_row { corner.y..=max.y } else { min.y..=corner.y };
        let mut pane = ui.new_child(UiBuilder::new().max_rect(self.frame));
        pane.shrink_clip_rect(Rect::from_x_y_ranges(across, down));
        pane
    }

    fn rows_in_sight(&self) -> Range<usize> {
        let above = |y: f32| self.lines.partition_point(|line| *line as f32 * ROW <= y);
        above(self.scrolled.y).saturating_sub(1)..above(self.scrolled.y + self.frame.height()).min(self.lines.len() - 1)
    }

    fn levels_in_sight(&self) -> impl Iterator<Item = f64> {
        let columns = |width: f32| (width / self.cell_width) as usize;
        self.levels.iter().copied().skip(columns(self.scrolled.x)).take(columns(self.frame.width()) + 2)
    }
}

/// What the pointer asked for. It waits until the grid is drawn, since it can change the rows.
#[derive(Clone, Copy)]
enum Request {
    Select,
    Type,
    Remove,
    Sort(usize),
}

impl Editor<'_, '_> {
    pub fn grid(&mut self, ui: &mut Ui, tallest: f32) {
        if let Some([Segment::Field("curves"), Segment::Key(name), ..]) = self.form.revealing()
            && let Some(row) = self.curves.position(name)
        {
            self.stop_typing();
            self.select(Cell::Name(row));
        }
        self.follow_keyboard(ui);
        let mut geometry = self.measure(ui);
        let bar = if geometry.size().x > ui.available_width() + 1.0 { SCROLL_BAR } else { 0.0 };
        let height = (geometry.size().y + bar).min(tallest.max(3.5 * ROW));
        let whole = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height));
        let response = ui.interact(whole, self.id, Sense::focusable_noninteractive());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Curves by level"));

        let area = ScrollArea::both().id_salt("grid").auto_shrink(false).animated(false).min_scrolled_height(0.0);
        let shown = area.max_height(height).show_viewport(ui, |ui, sight| {
            (geometry.frame, geometry.scrolled) = (whole, sight.min.to_vec2());
            ui.set_min_size(geometry.size() + vec2(0.0, bar));
            self.seek(ui, &geometry);
            let asked = self.cells(ui, &geometry);
            self.problems(ui, &geometry);
            if let Some(cell) = self.memory.selected {
                let mut pane = geometry.pane(ui, cell.row().is_some(), cell.level().is_some());
                self.cell_field(&mut pane, geometry.rect(cell));
            }
            asked
        });
        let Some((cell, request)) = shown.inner else { return };
        self.stop_typing();
        self.select(cell);
        self.memory.wants_keyboard = true;
        match request {
            Request::Select => {}
            Request::Type => self.start_typing(ui, cell),
            Request::Remove => self.remove(cell),
            Request::Sort(row) => {
                put_in_order(&mut self.curves[row].1);
                self.form.did(format!("sort the keys of {}", self.curves[row].0));
            }
        }
        ui.ctx().request_repaint();
    }

    fn measure(&mut self, ui: &Ui) -> Geometry {
        let (levels, mut lines) = (self.levels(), vec![0]);
        for (row, (name, _)) in self.curves.iter().enumerate() {
            let problems = self.form.at("curves", |form| form.at(name, |form| form.problems_here().count()));
            lines.push(lines[row] + 1 + problems);
        }
        let longest = self.curves.names().map(Name::as_str).max_by_key(|name| name.len()).unwrap_or_default();
        let name_width =
            (widgets::text_width(ui, longest) + 2.0 * ROW + 6.0).min(ui.available_width() * 0.35).max(120.0);
        let cell_width = ((ui.available_width() - name_width) / levels.len().max(1) as f32).floor();
        let cell_width = cell_width.clamp(NARROWEST_CELL, WIDEST_CELL);
        Geometry { levels, lines, name_width: name_width.round(), cell_width, frame: Rect::ZERO, scrolled: Vec2::ZERO }
    }

    /// Scrolls the selected cell out from under the names and levels, or in from beyond the edge.
    fn seek(&mut self, ui: &Ui, geometry: &Geometry) {
        let Some(cell) = self.memory.selected.filter(|_| std::mem::take(&mut self.memory.is_seeking)) else { return };
        let (rect, corner, end) = (geometry.rect(cell).expand(1.0), geometry.corner(), geometry.frame.max);
        let by = (corner - rect.min).max(Vec2::ZERO) + (end - rect.max).min(Vec2::ZERO);
        let by = vec2(cell.level().map_or(0.0, |_| by.x), cell.row().map_or(0.0, |_| by.y));
        if by != Vec2::ZERO {
            ui.scroll_with_delta(by);
            ui.ctx().request_repaint();
        }
    }

    fn cells(&self, ui: &mut Ui, geometry: &Geometry) -> Option<(Cell, Request)> {
        let [mut headers, mut names, mut values] =
            [(false, true), (true, false), (true, true)].map(|(row, level)| geometry.pane(ui, row, level));
        let caption = geometry.frame.min + vec2(8.0, ROW / 2.0);
        widgets::paint_line(ui, caption, geometry.name_width, "Level", theme::body(), palette(ui).label);
        let mut asked = None;
        let mut show = |pane: &mut Ui, cell, curve: Option<&Curve>| {
            asked = asked.or(self.cell(pane, geometry.rect(cell), cell, curve).map(|request| (cell, request)));
        };
        geometry.levels_in_sight().for_each(|level| show(&mut headers, Cell::Level(level), None));
        for row in geometry.rows_in_sight() {
            let curve = self.curve(row);
            show(&mut names, Cell::Name(row), None);
            geometry.levels_in_sight().for_each(|level| show(&mut values, Cell::Value(row, level), curve.as_ref()));
        }
        asked
    }

    fn problems(&mut self, ui: &mut Ui, geometry: &Geometry) {
        for (row, (name, _)) in self.curves.iter().enumerate() {
            if geometry.lines[row + 1] > geometry.lines[row] + 1 {
                let under = geometry.rect(Cell::Name(row)).left_bottom() + vec2(6.0, 5.0);
                let rect = Rect::from_min_size(under, vec2(geometry.frame.width() - 8.0, ROW));
                let mut lines = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
                lines.shrink_clip_rect(geometry.frame.with_min_y(geometry.corner().y));
                self.form.at("curves", |form| form.at(name, |form| form.show_problems(&mut lines)));
            }
        }
    }

    fn cell(&self, ui: &mut Ui, rect: Rect, cell: Cell, curve: Option<&Curve>) -> Option<Request> {
        let (palette, selected) = (palette(ui), self.memory.selected);
        let (text, is_key) = match cell {
            Cell::Name(row) => (self.curves[row].0.to_string(), false),
            Cell::Level(level) => (exact(level), false),
            Cell::Value(row, level) => match key_at(&self.curves[row].1, level) {
                Some(value) => (exact(value), true),
                None => (curve.map_or("–".to_owned(), |curve| five_digits(curve.at(level))), false),
            },
        };
        let id = self.id.with((cell.row(), cell.level().map(f64::to_bits)));
        let mut response = ui.interact(rect, id, Sense::CLICK);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(WidgetType::Button, true, self.title(cell))
        });
        let (is_selected, is_pointed_at) = (selected == Some(cell), ui.rect_contains_pointer(rect));
        let heads_selected = selected.is_some_and(|selected| match cell {
            Cell::Name(row) => selected.row() == Some(row),
            Cell::Level(level) => selected.level() == Some(level),
            Cell::Value(..) => false,
        });
        let fills = [(heads_selected, palette.selected), (is_pointed_at, palette.hover), (is_key, palette.field)];
        if let Some((_, fill)) = fills.into_iter().find(|(applies, _)| *applies) {
            ui.painter().rect_filled(rect, RADIUS, fill);
        }
        if is_selected && self.memory.typing.is_some() {
            return None;
        } else if is_selected {
            let width = if ui.memory(|memory| memory.has_focus(self.id)) { 2.0 } else { 1.0 };
            ui.painter().rect_stroke(rect, RADIUS, (width, palette.accent), StrokeKind::Inside);
        }

        let mut asked = None;
        let is_value = matches!(cell, Cell::Value(..));
        let mut room = rect.shrink2(vec2(6.0, 0.0));
        let removal = match cell {
            Cell::Name(row) => format!("Remove {}", self.curves[row].0),
            Cell::Level(level) => format!("Remove level {}", exact(level)),
            Cell::Value(..) => "Clear key".to_owned(),
        };
        if !is_value && (is_selected || is_pointed_at) {
            let left = if cell.row().is_some() { rect.right() - ROW + 4.0 } else { rect.left() };
            let cross = Rect::from_x_y_ranges(left..=left + ROW - 4.0, rect.y_range());
            asked = remove_cross(ui, cross, id.with("remove"), &removal).then_some(Request::Remove);
            room = if cell.row().is_some() { room.with_max_x(cross.left()) } else { room.with_min_x(cross.right()) };
        }
        if let Cell::Name(row) = cell {
            ui.painter().circle_filled(room.left_center() + vec2(5.0, 0.0), 4.0, hue(ui, row));
            room.min.x += 16.0;
        }
        let is_between_keys = is_value && !is_key;
        let format = TextFormat {
            font_id: if matches!(cell, Cell::Level(_)) { theme::strong(theme::TEXT) } else { theme::body() },
            color: if is_between_keys { palette.label } else { palette.text },
            italics: is_between_keys,
            ..Default::default()
        };
        let fits = widgets::paint_text(ui, room, &text, format, cell.level().map_or(Align::Min, |_| Align::Max));
        if is_between_keys && response.hovered() {
            let gives = curve.zip(cell.level()).map(|(curve, level)| number(curve.at(level)));
            let gives = gives.map(|value| format!(", where the curve gives {value}")).unwrap_or_default();
            response = response.on_hover_text(format!("No key here{gives}. Type a value to make one."));
        } else if !fits {
            response = response.on_hover_text(&text);
        }

        widgets::context_menu(&response, |ui| {
            let (edit, unsorted) = match cell {
                Cell::Name(row) => ("Type a name", Some(row).filter(|row| self.is_unsorted(*row))),
                Cell::Level(_) => ("Change level", None),
                Cell::Value(..) => ("Type a value", None),
            };
            let offered = [
                Some((Request::Type, edit, "Enter")),
                unsorted.map(|row| (Request::Sort(row), "Sort keys", "")),
                (!is_between_keys).then_some((Request::Remove, &removal, "Delete")),
            ];
            for (request, label, shortcut) in offered.into_iter().flatten() {
                if widgets::explained_item(ui, label, shortcut, false).clicked() {
                    asked = Some(request);
                }
            }
            if let Cell::Name(row) = cell {
                ui.separator();
                self.form.name_items(ui, &Referent::Curve(self.full_name(&self.curves[row].0)));
            }
        });
        let click = if is_selected { Request::Type } else { Request::Select };
        asked.or(response.clicked().then_some(click)).or(response.secondary_clicked().then_some(Request::Select))
    }

    fn is_unsorted(&self, row: usize) -> bool {
        self.curve(row).is_none() && !self.curves[row].1.is_empty()
    }
}

/// As many as the narrowest cell has room for.
fn five_digits(value: f64) -> String {
    number(Step::Power((value.abs().log10().floor().clamp(-8.0, 4.0) - 4.0) as i32).round(value))
}

fn remove_cross(ui: &Ui, rect: Rect, id: egui::Id, name: &str) -> bool {
    let response = ui.interact(rect, id, Sense::CLICK).on_hover_text(name);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    let ink = if response.hovered() { palette(ui).error } else { palette(ui).label };
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon::X, theme::small(), ink);
    response.clicked()
}
