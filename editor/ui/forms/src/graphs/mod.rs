//! Assets as node graphs. Each module turns its asset into a canvas graph, and gestures into edits.

pub mod ability;
pub mod calculation;
mod calculation_edits;
mod calculation_menu;
pub mod effect;
pub mod formulas;

use canvas::Graph;
use egui::{Color32, Id, Pos2, pos2};
use gasworks_core::authoring::*;

use crate::Form;

pub const NODE_WIDTH: f32 = 190.0;
/// How far a duplicate stands from its original.
const NUDGE: egui::Vec2 = egui::vec2(32.0, 32.0);

pub fn canvas_id(asset: &AssetId) -> Id {
    Id::new(("canvas", asset))
}

fn position(layout: &Layout, key: &str) -> Option<Pos2> {
    layout.find(&key.into()).map(|(x, y)| pos2(x.0.clamp(-1e6, 1e6) as f32, y.0.clamp(-1e6, 1e6) as f32))
}

fn place(layout: &mut Layout, key: &str, at: Pos2) {
    let rounded = |value: f32| Number((f64::from(value) * 10.0).round() / 10.0);
    layout.set(key.into(), (rounded(at.x), rounded(at.y)));
}

/// Writes down where every node stands, so that an edit on the canvas moves none of them.
fn pin_down(layout: &mut Layout, graph: &Graph, positions: &[Pos2]) {
    layout.clear();
    graph.nodes.iter().zip(positions).for_each(|(node, at)| place(layout, &node.key, *at));
}

/// How far pasted nodes have to move for their top left corner to be at `at`.
fn offset_to(layout: &Layout, at: Pos2) -> egui::Vec2 {
    at - layout.names().filter_map(|key| position(layout, key.as_str())).reduce(Pos2::min).unwrap_or(at)
}

fn alarm(form: &Form, path: &FieldPath) -> Option<(&'static str, Color32)> {
    let worst = form
        .problems_here()
        .filter(|problem| problem.path.starts_with(path))
        .map(|problem| problem.code.severity())
        .min();
    worst.map(|severity| form.view.palette.severity(severity))
}
