//! Finds room for the stage's words, so that none covers an actor or other words.

use egui::{Pos2, Rect, Vec2, vec2};

/// Points between one try and the next.
const STEP: f32 = 7.0;

pub struct Crowding {
    area: Rect,
    taken: Vec<Rect>,
}

impl Crowding {
    pub fn new(area: Rect, taken: impl Iterator<Item = Rect>) -> Self {
        Self { area, taken: taken.filter(|rect| area.intersects(*rect)).collect() }
    }

    fn take(&mut self, mut tries: impl Iterator<Item = Rect>) -> Option<Rect> {
        let is_free = |rect: &Rect| !self.taken.iter().any(|taken| taken.shrink(0.5).intersects(*rect));
        tries.find(|rect| self.area.contains_rect(*rect) && is_free(rect)).inspect(|rect| self.taken.push(*rect))
    }

    /// As near as there is room: under it, or else beside it, or else over it.
    pub fn around(&mut self, body: Rect, size: Vec2) -> Option<Rect> {
        let sides = [(0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (0.7, 1.0), (-0.7, 1.0), (0.0, -1.0)];
        let ring = |ring: u8| {
            let reach = (body.size() + size) / 2.0 + Vec2::splat(2.0 + f32::from(ring) * STEP);
            sides.map(|(x, y)| Rect::from_center_size(body.center() + vec2(x, y) * reach, size))
        };
        self.take((0..12).flat_map(ring))
    }

    pub fn above(&mut self, foot: Pos2, size: Vec2) -> Option<Rect> {
        let lowest = Rect::from_center_size(foot - vec2(0.0, size.y / 2.0), size);
        self.take((0..8_u8).map(|step| lowest.translate(vec2(0.0, -STEP * f32::from(step)))))
    }
}
