//! Which nodes and wires are near enough to the view to be drawn.

use egui::Rect;
use egui::emath::TSTransform;

use crate::Wire;

/// In points of the screen: room for wires that bend outwards, and for one frame of panning.
const MARGIN: f32 = 150.0;

/// The part of the graph that is drawn.
#[derive(Clone, Copy)]
pub struct Culling(Rect);

impl Culling {
    pub fn new(to_screen: TSTransform, area: Rect) -> Self {
        Self(to_screen.inverse() * area.expand(MARGIN))
    }

    pub fn keeps_node(self, frame: Rect) -> bool {
        self.0.intersects(frame)
    }

    pub fn keeps_wire(self, wire: Wire, frames: &[Rect]) -> bool {
        self.0.intersects(frames[wire.from.0].union(frames[wire.to.0]))
    }
}

#[cfg(test)]
mod tests {
    use egui::{Pos2, Vec2, pos2};

    use super::*;

    #[test]
    fn a_wire_across_the_view_is_kept_though_its_ends_are_not() {
        let frames = [-1000.0, 1000.0, 2000.0, 0.0].map(|x| Rect::from_min_size(pos2(x, 0.0), Vec2::splat(50.0)));
        let wires = [(0, 1), (1, 2)].map(|(from, to)| Wire { from: (from, 0), to: (to, 0) });
        let culling = Culling::new(TSTransform::IDENTITY, Rect::from_min_size(Pos2::ZERO, Vec2::splat(100.0)));
        assert_eq!(frames.map(|frame| culling.keeps_node(frame)), [false, false, false, true]);
        assert_eq!(wires.map(|wire| culling.keeps_wire(wire, &frames)), [true, false]);
    }
}
