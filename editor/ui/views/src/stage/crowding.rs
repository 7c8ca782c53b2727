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

    pub fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// The first that is free.
    pub fn take(&mut self, tries: impl IntoIterator<Item = Rect>) -> Option<Rect> {
        let is_free = |rect: &Rect| !self.taken.iter().any(|taken| taken.shrink(0.5).intersects(*rect));
        let found = tries.into_iter().find(|rect| self.area.contains_rect(*rect) && is_free(rect));
        self.taken.extend(found);
        found
    }

    /// As near as there is room, up to so many steps away: under it, or else beside it, or else over it.
    pub fn around(&mut self, body: Rect, size: Vec2, steps: u8) -> Option<Rect> {
        let sides = [(0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (0.7, 1.0), (-0.7, 1.0), (0.0, -1.0)];
        let ring = |ring: u8| {
            let reach = (body.size() + size) / 2.0 + Vec2::splat(2.0 + f32::from(ring) * STEP);
            sides.map(|(x, y)| Rect::from_center_size(body.center() + vec2(x, y) * reach, size))
        };
        self.take((0..steps).flat_map(ring))
    }

    pub fn above(&mut self, foot: Pos2, size: Vec2, steps: u8) -> Option<Rect> {
        let lowest = Rect::from_center_size(foot - vec2(0.0, size.y / 2.0), size);
        self.take((0..steps).map(|step| lowest.translate(vec2(0.0, -STEP * f32::from(step)))))
    }
}
