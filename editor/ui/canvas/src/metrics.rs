//! Sizes that drawing and layout have to agree on.

use egui::{Pos2, Rect, Vec2, vec2};
use widgets::theme::{GAP, ROW};

pub const SMALLEST_SCALE: f32 = 0.25;
/// Below this, words on a node are specks, and it shows only its title and pins.
pub const FIELDS_SCALE: f32 = 0.35;
/// Below this, text cannot be read, so a graph that is opened shows its start instead of all of it.
pub const LEGIBLE_SCALE: f32 = 0.6;

pub const OUTLINE: f32 = 1.5;
/// From a node's frame to its contents, whose top left corner is the node's position.
pub const INSET: Vec2 = vec2(10.0 + OUTLINE, 5.0 + OUTLINE);
pub const TITLE_HEIGHT: f32 = 16.0;
/// The coloured band that the title stands on.
pub const HEADER_HEIGHT: f32 = TITLE_HEIGHT + 10.0;

pub fn frame_at(position: Pos2, size: Vec2) -> Rect {
    Rect::from_min_size(position - INSET, size)
}

/// How far below the top of its node's frame a row of pins starts.
pub fn row_depth(index: usize) -> f32 {
    OUTLINE + HEADER_HEIGHT + GAP + index as f32 * (ROW + GAP)
}

pub fn pin_depth(index: usize) -> f32 {
    row_depth(index) + ROW / 2.0
}
