//! An ability's table of all that changes with its rank.

use egui::{Align, Align2, Layout, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{counted, listed};
use gasworks_project::edit::ranks::{MOST_RANKS, RankGroup, RankRow, RankTable, cell_number};
use intents::Intent;
use widgets::theme::{self, RADIUS, ROW};

use crate::ranks::{CELL_WIDTH, ICON, cell_width};
use crate::{Field, Form, Section};

const GAP: f32 = 3.0;
/// A cell that is a formula does not push the later ranks out of sight.
const WIDEST_CELL: f32 = 84.0;
/// The height of a line in small type.
const NOTE: f32 = 17.0;

/// Rows so near to being in sight are laid out, for Tab to reach.
const NEARLY_IN_SIGHT: f32 = 8.0 * ROW;

/// The widths of the table's columns.
#[derive(Clone)]
struct Columns {
    label: f32,
    cells: Vec<f32>,
}

impl Columns {
    /// With all the room that the longest label takes.
    fn of(ui: &Ui, table: &RankTable) -> Self {
        let width_at = |rank: usize| {
            let widths = table.rows().map(|(_, row)| match &row.list {
                Some(list) => cell_width(ui, list.ranks.at(list.picks[rank])).min(WIDEST_CELL),
                None => widgets::text_width(ui, &row.cells[rank]) + 8.0,
            });
            widths.fold(CELL_WIDTH, f32::max)
        };
        let cells: Vec<f32> = (0..table.ranks).map(width_at).collect();
        Self { label: table.rows().map(|(_, row)| widgets::text_width(ui, &row.title())).fold(0.0, f32::max), cells }
    }

    fn fitted(&self, ui: &Ui) -> Self {
        let Self { label: longest, cells } = self.clone();
        let room = ui.available_width() - cells.iter().map(|width| width + GAP).sum::<f32>();
        let fewest = (longest + 8.0).clamp(72.0, 128.0);
        Self { label: (longest + 16.0).max(theme::LABEL_COLUMN - theme::INDENT - 2.0).min(room).max(fewest), cells }
    }

    /// Takes the room of a row. Returns that of its label, and of each cell.
    fn row(&self, ui: &mut Ui, height: f32) -> (Rect, Vec<Rect>) {
        let width = self.label + self.cells.iter().map(|width| width + GAP).sum::<f32>();
        let (_, line) = ui.allocate_space(vec2(width, height));
        let (mut left, mut cells) = (line.left() + self.label, Vec::new());
        for width in &self.cells {
            cells.push(line.with_min_x(left).with_max_x(left + width));
            left += width + GAP;
        }
        (line.with_max_x(line.left() + self.label - 4.0), cells)
    }
}

fn is_nearly_in_sight(ui: &Ui, row: Rect) -> bool {
    ui.clip_rect().y_range().expand(NEARLY_IN_SIGHT).intersects(row.y_range())
}

impl Form<'_> {
    pub fn rank_table(&mut self, ui: &mut Ui) {
        let (view, name) = (self.view, self.asset.name.clone());
        let key = (widgets::Same(view.document.project().clone()), self.asset.clone());
        let table =
            widgets::memoised(ui.ctx(), ui.id().with("rank table"), key, || RankTable::of(&view.project.bundle, &name));
        let help = "All that changes with its level: in its own formulas, its cost, its cooldown and what it applies.";
        let section = Section::new(Field("", "Ranks", help));
        if table.groups.is_empty() {
            self.plain(ui, section, &mut (), |_, ui, ()| {
                widgets::summary(ui, format!("None. Click {ICON} beside a number."));
            });
            return;
        }
        let summary =
            format!("{}: {}", counted(table.ranks, "rank"), listed(table.rows().map(|(_, row)| &row.label), "and"));
        let head = |form: &mut Self, ui: &mut Ui, (): &mut ()| form.rank_buttons(ui, &table);
        self.list_part(ui, section, &summary, &mut (), head, |form, ui, ()| {
            let measured = || Columns::of(ui, &table);
            let columns =
                widgets::memoised(ui.ctx(), ui.id().with("columns"), widgets::Same(table.clone()), measured).fitted(ui);
            egui::ScrollArea::horizontal().animated(false).auto_shrink([false, true]).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = GAP;
                form.rank_numbers(ui, &columns);
                for (place, group) in table.groups.iter().enumerate() {
                    let (room, _) = columns.row(ui, NOTE);
                    if is_nearly_in_sight(ui, room) {
                        let (glyph, color) = view.palette.kind(group.asset.kind);
                        let left = widgets::paint_line(ui, room.left_center(), ROW, glyph, theme::small(), color) + 4.0;
                        let (at, font) = (egui::pos2(left, room.center().y), theme::strong(theme::SMALL_TEXT));
                        widgets::paint_line(
                            ui,
                            at,
                            ui.min_rect().right() - left,
                            &group.title,
                            font,
                            view.palette.text,
                        );
                    }
                    for (index, row) in group.rows.iter().enumerate() {
                        form.rank_line(ui, ui.id().with((place, index)), &columns, group, row);
                    }
                }
                ui.add_space(6.0);
                widgets::scroll_to_focus(ui);
            });
        });
    }

    fn rank_buttons(&self, ui: &mut Ui, table: &std::sync::Arc<RankTable>) {
        let (name, table) = (&self.asset.name, table.clone());
        let has_lists = table.longest_list() == Some(table.ranks);
        let is_added =
            has_lists && table.ranks < MOST_RANKS && widgets::quiet_button(ui, icon::PLUS, "Add rank").clicked();
        let is_removed = has_lists && widgets::icon_button(ui, icon::MINUS, "Remove the last rank").clicked();
        if widgets::icon_button(ui, icon::COPY, "Copy the ranks").clicked() {
            ui.ctx().copy_text(table.to_text());
            self.view.ask(Intent::Notice(format!("Copied the ranks of {name}.")));
        }
        if is_added {
            self.view.edit(format!("add a rank to {name}"), move |project| table.add_rank(project));
        } else if is_removed {
            self.view.edit(format!("remove a rank of {name}"), move |project| table.remove_rank(project));
        }
    }

    /// The column headers, each of which previews the ability at its rank.
    fn rank_numbers(&self, ui: &mut Ui, columns: &Columns) {
        let is_previewed = self.view.preview.is_some_and(|preview| preview.subject == self.asset);
        let (_, cells) = columns.row(ui, ROW - 4.0);
        for (index, rect) in cells.into_iter().enumerate() {
            let (level, palette) = ((index + 1) as f64, self.view.palette);
            let sense = if is_previewed { Sense::click() } else { Sense::hover() };
            let response = ui.interact(rect, ui.id().with(("rank", index)), sense);
            response
                .widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_previewed, format!("Preview rank {level}")));
            let is_shown = is_previewed && self.view.cast.level == level;
            if is_shown || (is_previewed && response.hovered()) {
                ui.painter().rect_filled(rect, RADIUS, if is_shown { palette.selected } else { palette.hover });
            }
            let (font, color) =
                if is_shown { (theme::strong(theme::TEXT), palette.accent) } else { (theme::body(), palette.label) };
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, index + 1, font, color);
            if is_previewed
                && response.on_hover_text(format!("Preview rank {level}")).clicked()
                && let Some(mut setup) = self.view.setup()
            {
                setup.cast.level = level;
                self.view.ask(Intent::Setup(setup.into()));
            }
        }
    }

    fn rank_line(&self, ui: &mut Ui, id: egui::Id, columns: &Columns, group: &RankGroup, row: &RankRow) {
        let (palette, (room, cells)) = (self.view.palette, columns.row(ui, ROW));
        let note = row.part_of.as_ref().map(|whole| (columns.row(ui, NOTE - 4.0).0, whole));
        if !is_nearly_in_sight(ui, room) {
            return;
        }
        let name = format!("{} of {}", row.label, group.title);
        let link = ui.interact(room, id, Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand);
        link.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, format!("Go to {name}")));
        let color = if link.hovered() { palette.accent } else { palette.label };
        widgets::paint_line(ui, room.left_center(), room.width(), &row.title(), theme::body(), color);
        if link.on_hover_text(format!("{}, in {}. Click to go to its field.", row.title(), group.asset.name)).clicked()
        {
            self.view.ask(Intent::Reveal(group.asset.clone(), row.path.clone()));
        }
        for (rank, rect) in cells.into_iter().enumerate() {
            let name = format!("{name} at rank {}", rank + 1);
            let Some(list) = &row.list else {
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, &row.cells[rank], theme::body(), palette.text);
                let response = ui.interact(rect, id.with(("cell", rank)), Sense::hover());
                response.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::Other, true, format!("{name}: {}", row.cells[rank]))
                });
                response.on_hover_text("Worked out from a curve or a formula. The row's name leads there.");
                continue;
            };
            let (mut ranks, pick) = (list.ranks.clone(), list.picks[rank]);
            let place = UiBuilder::new()
                .id(id.with(("cell", rank)))
                .max_rect(rect)
                .layout(Layout::left_to_right(Align::Center));
            let mut cell = ui.new_child(place);
            let is_held = pick >= ranks.0.len();
            if is_held {
                cell.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            }
            let is_whole = ["turns", "rounds", "events"].contains(&row.unit.as_str());
            let response =
                widgets::named(self.rank_cell(&mut cell, &mut ranks, pick, rect.width(), is_whole, false), &name);
            if is_held {
                response.on_hover_text("Its list ends sooner, so the last value holds.");
            } else if cell_number(list.ranks.at(pick)).is_none() {
                response.on_hover_text(list.ranks.at(pick));
            }
            if ranks != list.ranks {
                let (list, asset, path) = (list.clone(), group.asset.clone(), row.path.clone());
                let label = format!("change {} in {}", row.label, asset.name);
                self.view.edit(label, move |project| list.write(project, &asset, &path, &ranks));
            }
        }
        if let Some((room, whole)) = note {
            let (note, width) = (format!("in {whole}"), ui.min_rect().right() - room.left());
            widgets::paint_line(ui, room.left_center() - vec2(0.0, 2.0), width, &note, theme::small(), palette.label);
        }
    }
}
