//! The pointer in a curve table's plot: selecting, dragging, adding and removing keys.

use egui::{CursorIcon, Pos2, Response, Ui};
use egui_plot::{PlotBounds, PlotPoint, PlotTransform};
use gasworks_core::authoring::CurveKey;
use gasworks_exchange::curve_sheet::key_at;

use super::Editor;
use super::cells::Cell;
use super::keys::{self, Step};

/// How near the pointer has to be to a key or a line.
pub const REACH: f32 = 9.0;

/// A key that is being dragged.
#[derive(Clone, Copy)]
pub struct Grip {
    pub row: usize,
    /// Where it was.
    key: PlotPoint,
    /// The level that it is at now.
    level: f64,
    pointer: Pos2,
    /// Held, or the plot would rescale under the pointer.
    pub bounds: PlotBounds,
    level_step: Step,
}

/// A place on a curve.
#[derive(Clone, Copy)]
pub struct Spot {
    pub row: usize,
    pub point: PlotPoint,
    pub is_key: bool,
}

impl Editor<'_, '_> {
    /// The nearest key in reach, or else the nearest line. The selected curve wins a tie.
    fn spot_at(&self, pointer: Pos2, to_screen: &PlotTransform, level_step: Step) -> Option<Spot> {
        let distance = |row, point| {
            to_screen.position_from_point(&point).distance(pointer) - f32::from(Some(row) == self.selected_row()) * 3.0
        };
        let nearest = |spots: &mut dyn Iterator<Item = (f32, Spot)>| {
            spots.filter(|(distance, _)| *distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
        };
        let shows_all_keys = self.shows_all_keys();
        let rows =
            self.curves.iter().enumerate().filter(|(row, _)| shows_all_keys || Some(*row) == self.selected_row());
        let mut keys = rows.flat_map(|(row, (_, keys))| {
            let points = keys.iter().map(|key| PlotPoint::new(key.level + 0.0, key.value));
            points.map(move |point| (distance(row, point), Spot { row, point, is_key: true }))
        });
        let under = to_screen.value_from_position(pointer).x;
        let level = level_step.round(under);
        let mut lines = (0..self.curves.len()).filter_map(|row| {
            let curve = self.curve(row)?;
            let spot = Spot { row, point: PlotPoint::new(level, curve.at(level)), is_key: false };
            Some((distance(row, PlotPoint::new(under, curve.at(under))), spot))
        });
        nearest(&mut keys).or_else(|| nearest(&mut lines))
    }

    /// Returns what the pointer is on, or holds.
    pub fn follow_pointer(
        &mut self,
        ui: &Ui,
        plot: &Response,
        to_screen: &PlotTransform,
        level_step: Step,
    ) -> Option<Spot> {
        if plot.drag_started_by(egui::PointerButton::Primary)
            && let Some(pointer) = ui.input(|input| input.pointer.press_origin())
            && let Some(Spot { row, point: key, is_key: true }) = self.spot_at(pointer, to_screen, level_step)
        {
            self.memory.spare_levels.retain(|spare| *spare != key.x);
            self.memory.grip = Some(Grip { row, key, level: key.x, pointer, bounds: *to_screen.bounds(), level_step });
        }
        let pointer = plot.interact_pointer_pos().or(plot.hover_pos())?;
        if let Some(grip) = self.memory.grip {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            return Some(self.drag(grip, pointer, to_screen, ui.input(|input| input.modifiers.shift)));
        }
        let spot = self.spot_at(pointer, to_screen, level_step);
        let value_step = Step::for_scale(to_screen.dvalue_dpos()[1]);
        match spot {
            Some(Spot { row, point, is_key: true }) if plot.secondary_clicked() => {
                self.form.did(format!("clear {}", self.title(Cell::Value(row, point.x))));
                keys::set(&mut self.curves[row].1, point.x, None);
            }
            Some(Spot { row, point, is_key: true }) if plot.clicked() => self.select(Cell::Value(row, point.x)),
            _ if plot.double_clicked() || plot.triple_clicked() => {
                let only = (self.curves.len() == 1).then_some(0);
                let Some(row) = spot.map(|spot| spot.row).or(self.selected_row()).or(only) else {
                    self.refuse("select a curve first, to add a key to it".into());
                    return None;
                };
                let point = spot.map_or(to_screen.value_from_position(pointer), |spot| spot.point);
                let (level, value) = (level_step.round(point.x), value_step.round(point.y));
                if value.is_finite() && key_at(&self.curves[row].1, level).is_none() {
                    self.form.did(format!("add a key to {}", self.curves[row].0));
                    keys::set(&mut self.curves[row].1, level, Some(value));
                    self.memory.refusal = None;
                }
                self.select(Cell::Value(row, level));
            }
            Some(Spot { row, .. }) if plot.clicked() => self.select(Cell::Name(row)),
            _ => {}
        }
        if plot.clicked() {
            if spot.is_some_and(|spot| spot.is_key) {
                self.memory.grid.take_keyboard();
            }
            ui.ctx().request_repaint();
        }
        if spot.is_some_and(|spot| spot.is_key) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        spot
    }

    fn drag(&mut self, grip: Grip, pointer: Pos2, to_screen: &PlotTransform, keeps_level: bool) -> Spot {
        let Grip { row, key, level: held, .. } = grip;
        let (moved, [across, down]) = (pointer - grip.pointer, to_screen.dvalue_dpos());
        let (name, keys) = &mut self.curves[row];
        let shape = keys::take(keys, held).unwrap_or_default().shape;
        let after = keys.partition_point(|other| other.level < held);
        let neighbours = (
            after.checked_sub(1).map_or(grip.bounds.min()[0], |before| keys[before].level),
            keys.get(after).map_or(f64::INFINITY, |next| next.level),
        );
        // A hand that means to move one way leaves the other number exactly as it was.
        let level = grip.level_step.between(key.x + f64::from(moved.x) * across, neighbours);
        let level = level.filter(|_| !keeps_level && moved.x.abs() > REACH).unwrap_or(key.x);
        let value = Step::for_scale(down).round(key.y + f64::from(moved.y) * down);
        let value = if moved.y.abs() < 3.0 && level != key.x || moved.y == 0.0 { key.y } else { value };
        keys::put(keys, CurveKey { level, value, shape });
        self.form.did(format!("move a key of {name}"));
        self.memory.grip = Some(Grip { level, ..grip });
        self.select(Cell::Value(row, level));
        Spot { row, point: PlotPoint::new(level, value), is_key: true }
    }
}
