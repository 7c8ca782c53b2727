//! A node's size, which is known from when it was last laid out, so that it need not be in every frame.

use egui::{Vec2, vec2};
use widgets::theme::GAP;

use crate::Node;
use crate::metrics::{HEADER_HEIGHT, INSET, OUTLINE, row_depth, rows};

/// Between a pin's words and the side of its node, and between an input's and an output's.
pub const SPACING: f32 = 6.0;

/// What a node's widgets took.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extent {
    /// The widest row on each side.
    pub inputs: f32,
    pub outputs: f32,
    pub fields: Vec2,
}

/// What changes a node's extent even while it is out of sight: its pins, its fields and its problems.
type Outline = (usize, usize, bool, Option<&'static str>);

fn outline(node: &Node) -> Outline {
    (node.inputs.len(), node.outputs.len(), node.has_fields, node.alarm.map(|(icon, _)| icon))
}

#[derive(Clone, Copy, Default)]
pub struct Measure {
    extent: Extent,
    /// `None` until the node has been laid out.
    outline: Option<Outline>,
    /// The last two layouts agreed.
    is_steady: bool,
}

impl Measure {
    pub fn is_known(&self) -> bool {
        self.outline.is_some()
    }

    pub fn holds_for(&self, node: &Node) -> bool {
        self.is_steady && self.outline == Some(outline(node))
    }

    pub fn update(&mut self, node: &Node, extent: Extent) {
        // Rounding errors differ from place to place on the canvas.
        let Extent { inputs, outputs, fields } = extent;
        let extent = Extent { inputs: inputs.round(), outputs: outputs.round(), fields: fields.round() };
        *self = Self { extent, outline: Some(outline(node)), is_steady: self.is_known() && extent == self.extent };
    }

    /// Of the node's frame.
    pub fn size(&self, node: &Node) -> Vec2 {
        let Extent { inputs, outputs, fields } = self.extent;
        let width = (SPACING + node.width).max(inputs + SPACING + outputs).max(fields.x);
        let height = match (node.has_fields, rows(node)) {
            (true, _) => fields_depth(node) + fields.y + INSET.y,
            (false, 0) => HEADER_HEIGHT + 2.0 * OUTLINE,
            (false, _) => fields_depth(node) - GAP + INSET.y,
        };
        vec2(width + 2.0 * INSET.x, height)
    }
}

/// How far below the top of its frame a node's fields start.
pub fn fields_depth(node: &Node) -> f32 {
    row_depth(node, rows(node))
}
