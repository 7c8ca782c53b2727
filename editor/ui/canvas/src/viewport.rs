//! Which part of the graph is in sight: framing, panning and zooming.

use egui::emath::TSTransform;
use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Ui, Vec2, pos2, vec2};

use crate::Graph;
use crate::board::Board;
use crate::memory::Memory;
use crate::metrics::{SMALLEST_SCALE, legible_scale};

/// Round a framed graph. At the sides, it holds the pins and the wires that turn back.
const MARGIN: Vec2 = vec2(34.0, 10.0);
const UNDER_TOOLBAR: f32 = 44.0;
/// Points of the wheel that zoom by a factor of e.
const WHEEL: f32 = 450.0;

/// The part of a canvas that a framed graph fills.
pub fn room(canvas: Vec2) -> Rect {
    let corner = pos2(MARGIN.x, UNDER_TOOLBAR);
    Rect::from_min_size(corner, (canvas - MARGIN - corner.to_vec2()).max(Vec2::splat(1.0)))
}

/// Fits `bounds` into the canvas, or else shows its top left at the smallest scale.
pub fn framing(bounds: Rect, canvas: Vec2, smallest: f32) -> TSTransform {
    let room = room(canvas);
    let bounds = if bounds.is_finite() { bounds } else { room };
    let scale = (room.size() / bounds.size()).min_elem().clamp(smallest, 1.0);
    let spare = (room.size() - bounds.size() * scale).max(Vec2::ZERO);
    // A graph grows to the right, so that is where the spare room goes.
    let corner = room.min + vec2(spare.x.min(24.0), spare.y) / 2.0;
    TSTransform::new((corner - bounds.min * scale).round(), scale)
}

/// The same, in the middle.
pub fn centring(bounds: Rect, canvas: Vec2) -> TSTransform {
    let scale = framing(bounds, canvas, SMALLEST_SCALE).scaling;
    TSTransform::new((room(canvas).center() - bounds.center() * scale).round(), scale)
}

/// The view for this frame, before the pointer pans or zooms it.
pub fn current(ui: &Ui, graph: &Graph, memory: &mut Memory, board: &Board, area: Rect) -> TSTransform {
    let mut view = memory.view.unwrap_or_else(|| framing(board.bounds(), area.size(), legible_scale(graph)));
    if memory.must_show_selected {
        let selected = memory.selected_nodes(graph);
        if !selected.is_empty() && selected.iter().all(|&node| memory.measures[node].is_known()) {
            memory.must_show_selected = false;
            let bounds = selected.iter().fold(Rect::NOTHING, |all, node| all.union(board.frames[*node]));
            view.translation += shift_into_sight(view * bounds, area.size());
        }
    }
    // What is dragged past an edge pulls the view after it.
    if (memory.drag.is_some() || memory.pull.is_some() || memory.boxing.is_some())
        && let Some(pointer) = ui.ctx().pointer_interact_pos()
        && !area.shrink(2.0).contains(pointer)
    {
        let beyond = (pointer - area.shrink(16.0).clamp(pointer)).clamp(Vec2::splat(-60.0), Vec2::splat(60.0));
        view.translation -= (beyond * 12.0 * ui.input(|input| input.stable_dt).min(0.05)).round();
        ui.ctx().request_repaint();
    }
    view
}

/// The least for a node that is in or near sight, so that the rest stay where the eye left them. Any other is centred.
fn shift_into_sight(node: Rect, canvas: Vec2) -> Vec2 {
    let (sight, room) = (Rect::from_min_size(Pos2::ZERO, canvas), room(canvas));
    // There has to be somewhere to drag its next wire to.
    let node = node.with_max_x(node.right() + 2.0 * MARGIN.x);
    if sight.with_min_y(UNDER_TOOLBAR - MARGIN.y).contains_rect(node) {
        Vec2::ZERO
    } else if sight.expand(3.0 * MARGIN.x).intersects(node) {
        (room.max - node.max).min(Vec2::ZERO).max(room.min - node.min).round()
    } else {
        (sight.center() - node.center()).round()
    }
}

/// How far a drag with the right or the middle button has gone in this frame, in the graph's points.
pub fn panning(response: &Response) -> Vec2 {
    let pans = response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle);
    if pans { response.drag_delta() } else { Vec2::ZERO }
}

/// A wheel zooms, as in Blueprint. Two fingers on a trackpad pan, and a pinch zooms.
pub fn pan_and_zoom(background: &Response, to_screen: &mut TSTransform, memory: &mut Memory) {
    let (ctx, before) = (&background.ctx, *to_screen);
    to_screen.translation += to_screen.scaling * panning(background);
    if let Some(pointer) = ctx.pointer_latest_pos()
        && background.contains_pointer()
    {
        let (mut zoom, mut scroll) = ctx.input(|input| {
            for event in &input.events {
                if let Event::MouseWheel { unit, .. } = event {
                    memory.has_wheel = *unit != MouseWheelUnit::Point;
                }
            }
            (input.zoom_delta(), input.smooth_scroll_delta())
        });
        if memory.has_wheel {
            zoom *= (std::mem::take(&mut scroll.y) / WHEEL).exp();
        }
        if zoom != 1.0 {
            // Magnified text blurs.
            let (anchor, scale) =
                (to_screen.inverse() * pointer, (to_screen.scaling * zoom).clamp(SMALLEST_SCALE, 1.0));
            *to_screen = TSTransform::new(pointer - anchor * scale, scale);
        }
        to_screen.translation += scroll;
    }
    if *to_screen != before {
        ctx.request_repaint();
    }
}
