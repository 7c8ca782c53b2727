//! An ability's table of all that changes with its rank.

use egui::{Align, Layout, Rect, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{counted, listed};
use gasworks_project::edit::ranks::{MOST_RANKS, RankGroup, RankRow, RankTable, cell_number};
use intents::Intent;
use widgets::table::{Action, Cell, Column, Place, Table};

use crate::ranks::{ICON, cell_width};
use crate::{Field, Form, Section};

const NARROWEST_CELL: f32 = 40.0;
const NARROWEST_NAMES: f32 = 96.0;
/// A cell that is a formula does not push the later ranks out of sight.
const WIDEST_CELL: f32 = 84.0;
/// After the names, and the column that only a copy has.
const FIRST_RANK: usize = 2;

#[derive(Clone, Copy)]
enum Line<'t> {
    Title(&'t RankGroup),
    Row(&'t RankGroup, &'t RankRow),
    /// Under a row that is only a part of its formula.
    Whole(&'t str),
}

fn lines(table: &RankTable) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for group in &table.groups {
        lines.push(Line::Title(group));
        for row in &group.rows {
            lines.push(Line::Row(group, row));
            lines.extend(row.part_of.as_deref().map(Line::Whole));
        }
    }
    lines
}

/// Of the names, and then of each rank.
fn widths(ui: &Ui, table: &RankTable) -> (f32, Vec<f32>) {
    let width_at = |rank: usize| {
        let widths = table.rows().map(|(_, row)| match &row.list {
            Some(list) => cell_width(ui, list.ranks.at(list.picks[rank])).min(WIDEST_CELL) + 4.0,
            None => widgets::text_width(ui, &row.cells[rank]) + 18.0,
        });
        widths.fold(NARROWEST_CELL, f32::max)
    };
    let names = table.rows().map(|(_, row)| widgets::text_width(ui, &row.title()) + 32.0).fold(110.0, f32::max);
    (names, (0..table.ranks).map(width_at).collect())
}

fn name(group: &RankGroup, row: &RankRow) -> String {
    format!("{} of {}", row.label, group.title)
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
        self.list_part(ui, section, &summary, &mut (), head, |form, ui, ()| form.rank_grid(ui, &table));
    }

    fn rank_buttons(&self, ui: &mut Ui, table: &std::sync::Arc<RankTable>) {
        let (name, table) = (&self.asset.name, table.clone());
        let has_lists = table.longest_list() == Some(table.ranks);
        let is_added =
            has_lists && table.ranks < MOST_RANKS && widgets::quiet_button(ui, icon::PLUS, "Add rank").clicked();
        let is_removed = has_lists && widgets::icon_button(ui, icon::MINUS, "Remove the last rank").clicked();
        if is_added {
            self.view.edit(format!("add a rank to {name}"), move |project| table.add_rank(project));
        } else if is_removed {
            self.view.edit(format!("remove a rank of {name}"), move |project| table.remove_rank(project));
        }
    }

    fn rank_grid(&self, ui: &mut Ui, table: &std::sync::Arc<RankTable>) {
        let (view, lines, id) = (self.view, lines(table), ui.id().with("rank field"));
        let is_previewed = view.preview.is_some_and(|preview| preview.subject == self.asset);
        let (names, ranks) =
            &*widgets::memoised(ui.ctx(), ui.id().with("widths"), widgets::Same(table.clone()), || widths(ui, table));
        let names = names.min(ui.available_width() - ranks.iter().sum::<f32>() - 8.0).max(NARROWEST_NAMES);
        let mut columns = vec![Column::text("Rank").width(names.floor()), Column::text("Of").hidden()];
        for (rank, width) in (1_u32..).zip(ranks) {
            let mut column = Column::centred(rank.to_string()).width(*width);
            if is_previewed {
                let action = format!("Preview rank {rank}");
                column.heading = Cell::link(rank.to_string()).help(&action).named(action);
                if view.cast.level == f64::from(rank) {
                    (column.heading.color, column.heading.bar) =
                        (Some(view.palette.accent), Some((1.0, view.palette.accent)));
                }
            }
            columns.push(column);
        }
        let shown = Table::new("ranks", columns, lines.len(), |line, column| self.rank_text(lines[line], column))
            .fields(|ui, place, rect| {
                if let (Some(line), Some(rank)) = (place.row, place.column.checked_sub(FIRST_RANK))
                    && let Line::Row(group, row) = lines[line]
                {
                    self.rank_field(ui, id.with(place), rect, (group, row), rank);
                }
            })
            .show(ui);
        if let Some(Line::Row(group, row)) = shown.followed().map(|line| lines[line]) {
            view.ask(Intent::Reveal(group.asset.clone(), row.path.clone()));
        }
        for action in shown.actions {
            if let Action::Clicked(Place { row: None, column }) | Action::Opened(Place { row: None, column }) = action
                && column >= FIRST_RANK
                && is_previewed
                && let Some(mut setup) = view.setup()
            {
                setup.cast.level = (column - FIRST_RANK + 1) as f64;
                view.ask(Intent::Setup(setup.into()));
            }
        }
    }

    fn rank_text(&self, line: Line, column: usize) -> Cell {
        let palette = self.view.palette;
        match (line, column) {
            (Line::Title(group), 0) => Cell::title(&group.title).icon(palette.kind(group.asset.kind)),
            (Line::Whole(whole), 0) => {
                Cell { spans_row: true, depth: 2, ..Cell::text(format!("in {whole}")) }.color(palette.label)
            }
            (Line::Row(group, row), 0) => {
                let copied = row.part_of.as_ref().map(|whole| format!("{} in {whole}", row.title()));
                Cell { copied, depth: 1, ..Cell::link(row.title()) }
                    .color(palette.label)
                    .named(format!("Go to {}", name(group, row)))
                    .help(format!("In {}. Click to go to its field.", group.asset.name))
            }
            (Line::Row(group, _), 1) => Cell::text(&group.title),
            (Line::Row(group, row), _) => {
                let (rank, is_field) = (column - FIRST_RANK, row.list.is_some());
                Cell { is_field, ..Cell::number(row.values[rank].unwrap_or(f64::NAN), &row.cells[rank]) }
                    .named(format!("{} at rank {}: {}", name(group, row), rank + 1, row.cells[rank]))
                    .help("Worked out from a curve or a formula. The row's name leads there.")
            }
            _ => Cell::default(),
        }
    }

    fn rank_field(&self, ui: &mut Ui, id: egui::Id, rect: Rect, (group, row): (&RankGroup, &RankRow), rank: usize) {
        let Some(list) = &row.list else { return };
        let (mut ranks, pick, rect) = (list.ranks.clone(), list.picks[rank], rect.shrink2(egui::vec2(2.0, 0.0)));
        let mut cell =
            ui.new_child(UiBuilder::new().id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)));
        let is_held = pick >= ranks.0.len();
        if is_held {
            cell.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        }
        let is_whole = ["turns", "rounds", "events"].contains(&row.unit.as_str());
        let field = self.rank_cell(&mut cell, &mut ranks, pick, rect.width(), is_whole, false);
        let field = widgets::named(field, &format!("{} at rank {}", name(group, row), rank + 1));
        if is_held {
            field.on_hover_text("Its list ends sooner, so the last value holds.");
        } else if cell_number(list.ranks.at(pick)).is_none() {
            field.on_hover_text(list.ranks.at(pick));
        }
        if ranks != list.ranks {
            let (list, asset, path) = (list.clone(), group.asset.clone(), row.path.clone());
            let label = format!("change {} in {}", row.label, asset.name);
            self.view.edit(label, move |project| list.write(project, &asset, &path, &ranks));
        }
    }
}
