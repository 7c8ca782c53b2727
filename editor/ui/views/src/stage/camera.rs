//! From the plane to the screen. It fits the run until it is zoomed or panned by hand.

use egui::{Align2, Pos2, Rect, Response, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::number;
use gasworks_core::authoring::Vector;
use intents::View;
use widgets::theme::{self, Palette, ROW};

/// Points around what is fitted, for names, bars and numbers.
const MARGIN: Vec2 = vec2(60.0, 40.0);
/// Points for a unit, at the most when fitting.
const CLOSEST_FIT: f64 = 0.8;

#[derive(Clone)]
pub struct Camera {
    centre: Vector,
    /// Points for a unit.
    scale: f64,
    area: Rect,
    is_by_hand: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Vector::ZERO, scale: 1.0, area: Rect::ZERO, is_by_hand: false }
    }
}

impl Camera {
    /// Up is +y, so that left is left.
    pub fn point(&self, place: Vector) -> Pos2 {
        let Vector(x, y) = (place - self.centre) * self.scale;
        self.area.center() + vec2(x.clamp(-1e6, 1e6) as f32, -y.clamp(-1e6, 1e6) as f32)
    }

    pub fn points(&self, length: f64) -> f32 {
        (length * self.scale).min(1e6) as f32
    }

    pub fn units(&self, offset: Vec2) -> Vector {
        Vector(f64::from(offset.x), f64::from(-offset.y)) * (1.0 / self.scale)
    }

    /// The first round length that takes at least so many points.
    pub fn round_length(&self, points: f64) -> f64 {
        let (least, decade) = (points / self.scale, 10_f64.powf((points / self.scale).log10().floor()));
        [1.0, 2.0, 5.0]
            .into_iter()
            .map(|multiple| multiple * decade)
            .find(|step| *step >= least)
            .unwrap_or(10.0 * decade)
    }

    pub fn follow(&mut self, ui: &Ui, floor: &Response, (low, high): (Vector, Vector)) {
        self.area = floor.rect;
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| floor.contains_pointer());
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if let Some(pointer) = pointer.filter(|_| zoom != 1.0) {
            let under = self.centre + self.units(pointer - self.area.center());
            self.scale = (self.scale * f64::from(zoom)).clamp(1e-12, 1e3);
            (self.centre, self.is_by_hand) = (under - self.units(pointer - self.area.center()), true);
        } else if floor.dragged() {
            (self.centre, self.is_by_hand) = (self.centre - self.units(floor.drag_delta()), true);
        }
        // An actor that is being dragged has to stay under the pointer.
        let is_held = ui.ctx().dragged_id().is_some()
            && ui.input(|input| input.pointer.press_origin()).is_some_and(|origin| self.area.contains(origin));
        if !self.is_by_hand && !is_held {
            let (room, size) =
                ((self.area.size() - 2.0 * MARGIN).max(self.area.size() * 0.4).max(Vec2::splat(1.0)), high - low);
            let scale = (f64::from(room.x) / size.0).min(f64::from(room.y) / size.1);
            (self.centre, self.scale) = ((low + high) * 0.5, scale.clamp(1e-12, CLOSEST_FIT));
        }
    }

    pub fn paint_floor(&self, ui: &Ui, palette: &Palette) {
        let (painter, step) = (ui.painter(), self.round_length(44.0));
        painter.rect_filled(self.area, 0.0, palette.chrome);
        let corner = self.centre + self.units(self.area.left_bottom() - self.area.center());
        let first = self.point(Vector((corner.0 / step).ceil(), (corner.1 / step).ceil()) * step);
        let (gap, stroke) = (self.points(step), (1.0, palette.line.gamma_multiply(0.55)));
        for line in (0..=(self.area.size().max_elem() / gap) as usize).map(|line| line as f32 * gap) {
            painter.vline(first.x + line, self.area.y_range(), stroke);
            painter.hline(self.area.x_range(), first.y - line, stroke);
        }
    }

    /// The scale, a hint, and the way back to the whole.
    pub fn overlay(&mut self, ui: &mut Ui, view: &View, hint: &str) {
        let (step, left, ink) =
            (self.round_length(44.0), self.area.left_bottom() + vec2(10.0, -12.0), view.palette.label);
        let right = left + vec2(self.points(step), 0.0);
        ui.painter().line(vec![left - vec2(0.0, 4.0), left, right, right - vec2(0.0, 4.0)], (1.0, ink));
        let end =
            ui.painter().text(right + vec2(6.0, -2.0), Align2::LEFT_CENTER, number(step), theme::small(), ink).right();
        widgets::paint_line(
            ui,
            pos2(end + 16.0, left.y - 2.0),
            self.area.right() - end - 24.0,
            hint,
            theme::small(),
            ink,
        );
        if self.is_by_hand {
            let corner = Rect::from_min_size(self.area.right_top() + vec2(-ROW - 4.0, 4.0), Vec2::splat(ROW));
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(corner));
            self.is_by_hand = !widgets::icon_button(ui, icon::CORNERS_OUT, "Fit the stage").clicked();
        }
    }
}
