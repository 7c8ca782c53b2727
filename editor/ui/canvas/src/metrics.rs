//! Sizes that drawing and layout have to agree on.

use egui::{Pos2, Rect, Vec2, vec2};
use widgets::theme::{GAP, ROW};

use crate::{Graph, Loose, Node};

pub const SMALLEST_SCALE: f32 = 0.25;
pub const DISTANT_TEXT: f32 = 22.0;
/// A graph with more nodes than this fills the canvas, and the fields of all in sight would make a slow frame.
const MANY_NODES: usize = 60;

/// Below this scale, a node shows only a larger title, and a pin only under the pointer.
pub fn fields_scale(graph: &Graph) -> f32 {
    if graph.nodes.len() > MANY_NODES { 0.8 } else { 0.42 }
}

/// A graph that would have to be smaller than this opens on its start, instead of on all of it.
pub fn legible_scale(graph: &Graph) -> f32 {
    if graph.nodes.len() > MANY_NODES { 0.85 } else { 0.6 }
}

pub const OUTLINE: f32 = 1.5;
/// From a node's frame to its contents, whose top left corner is the node's position.
pub const INSET: Vec2 = vec2(10.0 + OUTLINE, 5.0 + OUTLINE);
pub const TITLE_HEIGHT: f32 = 16.0;
/// The coloured band that the title stands on.
pub const HEADER_HEIGHT: f32 = TITLE_HEIGHT + 10.0;

pub fn frame_at(position: Pos2, size: Vec2) -> Rect {
    Rect::from_min_size(position - INSET, size)
}

/// Between neighbours: across, with room for a wire and its count, and down.
pub const NODE_GAP: Vec2 = vec2(46.0, 20.0);
/// The room that is made for a node which has not been drawn yet.
pub const NEW_NODE: Vec2 = vec2(190.0, 96.0);
pub const TITLE_PIN_DEPTH: f32 = OUTLINE + HEADER_HEIGHT / 2.0;

/// How many of its inputs, and of its outputs, stand beside its title.
fn on_title(node: &Node) -> (usize, usize) {
    let has_plain_output = node.outputs.first().is_some_and(String::is_empty);
    if node.has_title_pins { (node.inputs.len().min(1), usize::from(has_plain_output)) } else { (0, 0) }
}

pub fn rows(node: &Node) -> usize {
    let (inputs, outputs) = on_title(node);
    (node.inputs.len() - inputs).max(node.outputs.len() - outputs)
}

/// Rows under title pins hold only names, and no controls.
pub fn row_height(node: &Node) -> f32 {
    if node.has_title_pins { 16.0 } else { ROW }
}

/// `None` beside the title.
pub fn row_of(node: &Node, pin: Loose) -> Option<usize> {
    match pin {
        Loose::Input((_, index)) => index.checked_sub(on_title(node).0),
        Loose::Output((_, index)) => index.checked_sub(on_title(node).1),
    }
}

/// How far below the top of its node's frame a row of pins starts.
pub fn row_depth(node: &Node, row: usize) -> f32 {
    OUTLINE + HEADER_HEIGHT + GAP + row as f32 * (row_height(node) + GAP)
}

pub fn pin_depth(node: &Node, pin: Loose) -> f32 {
    row_of(node, pin).map_or(TITLE_PIN_DEPTH, |row| row_depth(node, row) + row_height(node) / 2.0)
}

pub fn pin_position(node: &Node, pin: Loose, frame: Rect) -> Pos2 {
    (if pin.is_output() { frame.right_top() } else { frame.left_top() }) + vec2(0.0, pin_depth(node, pin))
}
