//! Sizes that drawing and layout have to agree on.

use widgets::theme::{self, ROW};

pub const SMALLEST_SCALE: f32 = 0.25;
/// Below this, text cannot be read, so a graph that is opened shows its start instead of all of it.
pub const LEGIBLE_SCALE: f32 = 0.6;

/// How far below the top of its node a pin is.
pub fn pin_depth(index: usize) -> f32 {
    44.0 + index as f32 * (ROW + theme::GAP)
}
