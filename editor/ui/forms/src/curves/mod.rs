//! The form of a curve table: a toolbar, the grid and the plot, which share the room in sight.

mod cells;
mod clipboard;
mod grid;
mod keys;
mod plot;
mod pointer;
mod tangents;

use egui::{Align, Color32, Id, Layout, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_exchange::curve_sheet::{self, Curves};
use gasworks_project::free_name;
use widgets::table::{Place, State};
use widgets::theme::{GAP, ROW, palette};

use crate::form::field_label;
use crate::values::{self, Choice};
use crate::{Form, Section};
use cells::Cell;
use clipboard::Refusal;
use pointer::Grip;

const SHORTEST_PLOT: f32 = 150.0;
const TALLEST_PLOT: f32 = 440.0;

impl Choice for Interpolation {
    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Linear => ("Linear", "Straight lines"),
            Self::Constant => ("Constant", "Holds each key until the next"),
            Self::Cubic => ("Cubic", "Smooth, along the keys' tangents"),
        }
    }
}

impl Choice for Beyond {
    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Hold => ("Hold", "Keeps the value at the end"),
            Self::Extend => ("Extend", "Continues the line through the last two keys"),
        }
    }
}

/// What is remembered of one table between frames. None of it is saved.
#[derive(Clone, Default)]
pub struct Memory {
    pub grid: State,
    /// Those of the columns that `grid` refers to.
    pub levels: Vec<f64>,
    /// The cell that is being typed in, and the key that it had. It goes back to that if the typing is given up.
    pub before_typing: Option<(Cell, Option<CurveKey>)>,
    /// What is wrong with the name that is being typed.
    pub objection: Option<String>,
    /// Columns that stay in the grid although they may have no key.
    pub spare_levels: Vec<f64>,
    pub grip: Option<Grip>,
    /// The plot's scale while a tangent is dragged, which would otherwise change under the pointer.
    pub bounds_under_handle: Option<egui_plot::PlotBounds>,
    pub fits_selected: bool,
    pub refusal: Option<Refusal>,
}

pub struct Editor<'e, 'f> {
    pub form: &'e mut Form<'f>,
    pub curves: &'e mut Curves,
    pub memory: &'e mut Memory,
    pub id: Id,
    /// The table without its curves, for how they run between and beyond keys.
    shape: CurveTable,
}

pub fn form(form: &mut Form, ui: &mut Ui, table: &mut CurveTable) {
    let CurveTable { description, allow, data, interpolation, beyond, curves } = table;
    let (id, top) = (ui.id().with("curves"), ui.cursor().top());
    widgets::remembering(ui, id, |ui, memory| {
        let shape = CurveTable { interpolation: *interpolation, beyond: *beyond, ..Default::default() };
        let mut editor = Editor { form, curves, memory, id, shape };
        editor.follow_levels();
        editor.follow_clipboard(ui);
        ui.horizontal_wrapped(|ui| {
            field_label(
                ui,
                "Between keys",
                "How a curve runs from one key to the next, unless that key says otherwise.",
            );
            editor.form.inline(ui, "interpolation", "Interpolation", interpolation, Form::choice);
            ui.add_space(GAP);
            field_label(ui, "Beyond", "What a curve does before its first key and after its last.");
            editor.form.inline(ui, "beyond", "Beyond the keys", beyond, Form::choice);
            ui.add_space(GAP);
            if !editor.curves.is_empty() {
                editor.toolbar(ui);
            }
        });
        ui.push_id("refusal", |ui| editor.show_refusal(ui));
        if editor.curves.is_empty() {
            return editor.invite(ui);
        }
        let room = |ui: &Ui| ui.clip_rect().height() - (ui.cursor().top() - top) - 3.0 * GAP;
        editor.grid(ui, (room(ui) - SHORTEST_PLOT - ROW).min(room(ui) * 0.6));
        editor.key_bar(ui);
        // Where there is room to spare, the last two rows stay in sight too.
        let below = if room(ui) > 2.0 * SHORTEST_PLOT { 2.0 * ROW + 4.0 * GAP } else { 0.0 };
        editor.plot(ui, (room(ui) - below).clamp(SHORTEST_PLOT - ROW, TALLEST_PLOT));
    });
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    form.extras(ui, allow, data);
}

impl Editor<'_, '_> {
    /// The simulator's own curve, unless the row's keys make none.
    pub fn curve(&self, row: usize) -> Option<Curve> {
        Curve::new(&self.shape, &self.curves[row].1).ok()
    }

    /// The grid's columns.
    pub fn levels(&self) -> Vec<f64> {
        let mut levels = curve_sheet::levels(self.curves);
        levels.extend(&self.memory.spare_levels);
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }

    /// The rows after the curves are their problems, and the corner is no cell either.
    pub fn cell_at(&self, Place { row, column }: Place) -> Option<Cell> {
        let level = column.checked_sub(1).and_then(|index| self.memory.levels.get(index));
        match (row, level) {
            (Some(row), _) if row >= self.curves.len() => None,
            (Some(row), Some(level)) => Some(Cell::Value(row, *level)),
            (Some(row), None) => Some(Cell::Name(row)),
            (None, level) => level.copied().map(Cell::Level),
        }
    }

    fn place_of(&mut self, cell: Cell) -> Place {
        self.follow_levels();
        let column = cell.level().map_or(0, |level| self.memory.levels.partition_point(|other| *other <= level));
        Place { row: cell.row(), column }
    }

    pub fn selected(&self) -> Option<Cell> {
        self.cell_at(self.memory.grid.cursor()?)
    }

    pub fn selected_row(&self) -> Option<usize> {
        self.selected()?.row()
    }

    pub fn select(&mut self, cell: Cell) {
        let place = self.place_of(cell);
        self.memory.grid.select(place);
    }

    fn start_typing(&mut self, cell: Cell) {
        let place = self.place_of(cell);
        self.memory.grid.type_in(place, None);
    }

    /// Keeps the selection on its levels when an edit or an undo adds, moves or removes a column.
    pub fn follow_levels(&mut self) {
        let new = self.levels();
        if new != self.memory.levels {
            let old = &self.memory.levels;
            self.memory.grid.renumber(Some, |column| match column.checked_sub(1) {
                Some(index) => Some(new.iter().position(|level| Some(level) == old.get(index))? + 1),
                None => Some(0),
            });
            self.memory.levels = new;
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        self.add_curve_button(ui);
        let help = "Adds a column. It is saved once it has a key.";
        if widgets::quiet_button(ui, icon::PLUS, "Add level").on_hover_text(help).clicked() {
            self.stop_typing();
            let level = keys::next_level(&self.levels());
            self.memory.spare_levels.push(level);
            self.start_typing(Cell::Level(level));
        }
        self.copy_button(ui);
        self.paste_button(ui);
    }

    fn add_curve_button(&mut self, ui: &mut Ui) {
        if self.form.add_button(ui, "curve") {
            self.stop_typing();
            let (levels, mut keys) = (curve_sheet::levels(self.curves), Vec::new());
            for level in [levels.first().unwrap_or(&1.0), levels.last().unwrap_or(&20.0)] {
                keys::set(&mut keys, *level, Some(1.0));
            }
            let name = free_name("Curve", |name| self.curves.find(name).is_some());
            self.curves.push((name, keys));
            self.start_typing(Cell::Name(self.curves.len() - 1));
        }
    }

    fn invite(&mut self, ui: &mut Ui) {
        let advice = "Add one, or paste a block from a spreadsheet with levels across and names down.";
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 160.0), Layout::top_down(Align::Min), |ui| {
            widgets::empty_state(ui, icon::CHART_LINE, "No curves yet", advice, |ui| {
                self.add_curve_button(ui);
                self.paste_button(ui);
            });
        });
    }
}

/// Neighbouring rows get hues that are far apart.
pub fn hues(ui: &Ui) -> [Color32; 8] {
    let [red, orange, yellow, green, teal, blue, violet, pink] = palette(ui).hues;
    [blue, orange, green, pink, teal, yellow, violet, red]
}

pub fn hue(ui: &Ui, row: usize) -> Color32 {
    hues(ui)[row % 8]
}
