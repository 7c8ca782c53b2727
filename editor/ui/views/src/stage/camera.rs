//! From the plane to the screen. It fits the run until it is zoomed or panned by hand, or follows an actor.

use egui::{Pos2, Rect, Response, Ui, Vec2, vec2};
use gasworks_analysis::report::stage::Corners;
use gasworks_core::authoring::Vector;
use widgets::theme::Palette;

/// Points around what is fitted, for names, bars and numbers.
const MARGIN: Vec2 = vec2(80.0, 64.0);
/// Points for a unit: at the most when fitting, and at the least when following.
const CLOSEST_FIT: f64 = 0.8;
const WIDEST_FOLLOWING: f64 = 0.4;
/// Points between the floor's lines, at the least.
const GRID: f64 = 44.0;

#[derive(Clone)]
pub struct Camera {
    centre: Vector,
    /// Points for a unit.
    scale: f64,
    area: Rect,
    pub is_by_hand: bool,
    is_following: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Vector::ZERO, scale: 1.0, area: Rect::ZERO, is_by_hand: false, is_following: false }
    }
}

impl Camera {
    /// Up is +y, so that left is left.
    pub fn point(&self, place: Vector) -> Pos2 {
        let Vector(x, y) = (place - self.centre) * self.scale;
        self.area.center() + vec2(x.clamp(-1e6, 1e6) as f32, -y.clamp(-1e6, 1e6) as f32)
    }

    pub fn place(&self, point: Pos2) -> Vector {
        self.centre + self.units(point - self.area.center())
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

    pub fn grid_step(&self) -> f64 {
        self.round_length(GRID)
    }

    /// The nearest number that is as round as a hand can place at this zoom.
    pub fn snap(&self, length: f64) -> f64 {
        let step = self.round_length(3.0);
        gasworks_analysis::report::tidy((length / step).round() * step)
    }

    pub fn snap_place(&self, Vector(x, y): Vector) -> Vector {
        Vector(self.snap(x), self.snap(y))
    }

    pub fn fit(&mut self, (low, high): Corners) {
        let room = (self.area.size() - 2.0 * MARGIN).max(self.area.size() * 0.6).max(Vec2::splat(1.0));
        let scale = (f64::from(room.x) / (high.0 - low.0)).min(f64::from(room.y) / (high.1 - low.1));
        let centre = low * 0.5 + high * 0.5;
        if centre.length().is_finite() {
            (self.centre, self.scale) = (centre, scale.clamp(1e-12, CLOSEST_FIT));
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        (self.centre, self.is_by_hand) = (self.centre - self.units(by), true);
    }

    /// What is under `about` stays there.
    pub fn zoom(&mut self, factor: f32, about: Pos2) {
        let under = self.place(about);
        self.scale = (self.scale * f64::from(factor)).clamp(1e-12, 1e3);
        (self.centre, self.is_by_hand) = (under - self.units(about - self.area.center()), true);
    }

    /// At the start of a frame.
    pub fn frame(&mut self, ui: &Ui, floor: &Response, extent: Corners, followed: Option<Vector>) {
        self.area = floor.rect;
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| zoom != 1.0 && floor.contains_pointer()) {
            self.zoom(zoom, pointer);
        }
        let was_following = std::mem::replace(&mut self.is_following, followed.is_some());
        // While it follows, the scale holds still, though a run that is being played grows.
        let still_follows = was_following && self.is_following;
        if !self.is_by_hand && !still_follows {
            self.fit(extent);
            if self.is_following {
                self.scale = self.scale.max(WIDEST_FOLLOWING);
            }
        }
        self.centre = followed.unwrap_or(self.centre);
    }

    /// Every fifth line is stronger.
    pub fn paint_floor(&self, ui: &Ui, palette: &Palette) {
        let (painter, step) = (ui.painter(), self.grid_step());
        painter.rect_filled(self.area, 0.0, palette.chrome);
        let corner = self.place(self.area.left_bottom());
        let (column, row) = ((corner.0 / step).ceil(), (corner.1 / step).ceil());
        let (first, gap) = (self.point(Vector(column, row) * step), self.points(step));
        let stroke = |line: f64| (1.0, palette.line.gamma_multiply(if line % 5.0 == 0.0 { 0.7 } else { 0.3 }));
        for line in 0..=(self.area.size().max_elem() / gap) as u16 {
            painter.vline(first.x + f32::from(line) * gap, self.area.y_range(), stroke(column + f64::from(line)));
            painter.hline(self.area.x_range(), first.y - f32::from(line) * gap, stroke(row + f64::from(line)));
        }
    }
}
