//! Assets as node graphs. Each module turns its asset into a canvas graph, and gestures into edits.

pub mod ability;
mod ability_edits;
mod ability_runs;
pub mod calculation;
mod calculation_edits;
mod calculation_menu;
mod calculation_values;
pub mod effect;
pub mod formulas;

use canvas::{Comment, CommentEdit, Gesture, Graph, Shown};
use egui::{Color32, Id, Pos2, Rect, Vec2, pos2};
use gasworks_analysis::report::counted;
use gasworks_core::authoring::*;

use crate::Form;

pub const NODE_WIDTH: f32 = 190.0;

pub fn canvas_id(asset: &AssetId) -> Id {
    Id::new(("canvas", asset))
}

fn point((x, y): &(Number, Number)) -> Pos2 {
    pos2(x.0.clamp(-1e6, 1e6) as f32, y.0.clamp(-1e6, 1e6) as f32)
}

fn written(at: Pos2) -> (Number, Number) {
    let rounded = |value: f32| Number((f64::from(value) * 10.0).round() / 10.0);
    (rounded(at.x), rounded(at.y))
}

fn position(layout: &Layout, key: &str) -> Option<Pos2> {
    layout.find(&key.into()).map(point)
}

fn place(layout: &mut Layout, key: &str, at: Pos2) {
    layout.set(key.into(), written(at));
}

fn comments(boxes: &[CommentBox]) -> Vec<Comment> {
    let comment = |own: &CommentBox| Comment {
        text: own.text.clone(),
        rect: Rect::from_min_size(point(&own.position), point(&own.size).to_vec2().max(Comment::SMALLEST)),
    };
    boxes.iter().map(comment).collect()
}

fn comment_boxes(comments: &[Comment], offset: Vec2) -> Vec<CommentBox> {
    let comment_box = |Comment { text, rect }: &Comment| CommentBox {
        text: text.clone(),
        position: written(rect.min + offset),
        size: written(rect.size().to_pos2()),
    };
    comments.iter().map(comment_box).collect()
}

/// Writes down where everything stands, so that an edit on the canvas moves nothing else.
fn pin_down<T>(layout: &mut Layout, boxes: &mut Vec<CommentBox>, graph: &Graph, shown: &Shown<T>) {
    layout.clear();
    for (node, at) in graph.nodes.iter().zip(&shown.positions) {
        place(layout, &node.key, *at);
    }
    if shown.comments != graph.comments {
        *boxes = comment_boxes(&shown.comments, Vec2::ZERO);
    }
}

/// Adds pasted comment boxes, and selects them along with what is selected.
fn paste_comments(ctx: &egui::Context, canvas: Id, boxes: &mut Vec<CommentBox>, pasted: &[CommentBox], offset: Vec2) {
    canvas::select_comments(ctx, canvas, boxes.len()..boxes.len() + pasted.len());
    boxes.extend(comment_boxes(&comments(pasted), offset));
}

/// How far what is pasted has to move for its top left corner to be at `at`.
fn offset_to(layout: &Layout, boxes: &[CommentBox], at: Pos2) -> Vec2 {
    let corners = layout.iter().map(|(_, place)| place).chain(boxes.iter().map(|own| &own.position));
    at - corners.map(point).reduce(Pos2::min).unwrap_or(at)
}

/// The name of a gesture's undo step.
fn step_name<T>(gesture: &Gesture<T>) -> String {
    match gesture {
        Gesture::Move => "move nodes",
        Gesture::Align => "align nodes",
        Gesture::Arrange => "arrange the nodes",
        Gesture::Connect(_) => "add a wire",
        Gesture::Disconnect(wires) if wires.len() > 1 => "remove wires",
        Gesture::Disconnect(_) => "remove a wire",
        Gesture::Rewire(_) => "move a wire",
        Gesture::Add { .. } => "add a node",
        Gesture::Insert { .. } => "insert a node",
        Gesture::Comment(CommentEdit::Add) => "add a comment box",
        Gesture::Comment(CommentEdit::Retitle) => "retitle a comment box",
        Gesture::Comment(CommentEdit::Resize) => "resize a comment box",
        Gesture::Delete(nodes) | Gesture::Cut(nodes) if nodes.is_empty() => "delete a comment box",
        Gesture::Delete(nodes) | Gesture::Cut(nodes) => return format!("delete {}", counted(nodes.len(), "node")),
        Gesture::Duplicate(_) => "duplicate nodes",
        Gesture::Paste { .. } => "paste nodes",
        Gesture::Copy(_) | Gesture::Open(_) => "change",
    }
    .to_owned()
}

fn alarm(form: &Form, path: &FieldPath) -> Option<(&'static str, Color32)> {
    let worst = form
        .problems_here()
        .filter(|problem| problem.path.starts_with(path))
        .map(|problem| problem.code.severity())
        .min();
    worst.map(|severity| form.view.palette.severity(severity))
}
