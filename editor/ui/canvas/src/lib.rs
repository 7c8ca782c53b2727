//! A node canvas that knows nothing of GAS. It draws a [`Graph`] and reports [`Gesture`]s.

mod adding;
mod board;
mod commands;
mod comments;
mod culling;
mod dragging;
mod gestures;
mod graph;
mod keys;
mod layout;
mod measure;
mod memory;
mod metrics;
mod node;
mod pulling;
mod scene;
mod selecting;
mod toolbar;
mod untangle;
mod viewport;
mod wires;
mod wrapping;

use egui::emath::TSTransform;
use egui::{Id, LayerId, Rect, Ui, Vec2};

use board::Board;
use gestures::Canvas;
pub use graph::*;
use measure::Measure;
use memory::Memory;
pub use memory::{
    Places, forget, give_keyboard, holds_a_selection, places, refuse, restore_places, reveal, select, select_comments,
    selected,
};
use metrics::{INSET, frame_at};

/// Fills the rest of `ui`.
pub fn show<C: Contents>(ui: &mut Ui, id: Id, graph: &Graph, contents: &mut C) -> Shown<C::Offered> {
    widgets::remembering(ui, id, |ui, memory: &mut Memory| {
        memory.follow(graph);
        let area = ui.allocate_space(ui.available_size_before_wrap()).1;
        // Before the toolbar's layer, which is then on top of it.
        ui.ctx().set_sublayer(ui.layer_id(), LayerId::new(ui.layer_id().order, id));
        let asked = toolbar::show(ui, id, area, graph, memory, contents);
        // Until the view is moved, it follows the canvas's size.
        memory.view.take_if(|view| memory.framed.is_some_and(|(framed, size)| framed == *view && size != area.size()));

        let mut board = board(ui, graph, memory, area);
        let view = viewport::current(ui, graph, memory, &board, area);
        let corner = TSTransform::from_translation(area.min.to_vec2());
        let to_screen = corner * view;
        if let Some(drag) = &mut memory.drag {
            drag.follow(ui.ctx().pointer_interact_pos().map(|pointer| to_screen.inverse() * pointer), &mut board);
        }
        let height = memory.selected_height(graph);
        let drawn = scene::draw(ui, id, graph, &mut board, (area, to_screen), memory, contents);

        // A field that is added to a node must not appear out of sight.
        if height.zip(memory.selected_height(graph)).is_some_and(|(before, now)| now > before + 1.0) {
            memory.must_show_selected = true;
            ui.ctx().request_repaint();
        }

        let is_measured = memory.measures.iter().zip(&graph.nodes).all(|(measure, node)| measure.holds_for(node));
        // The first framing waits until the nodes know their sizes.
        if memory.view.is_some() || is_measured {
            let view = if drawn.to_screen == to_screen { view } else { corner.inverse() * drawn.to_screen };
            if memory.view.replace(view).is_none() {
                memory.framed = Some((view, area.size()));
            }
        }
        if drawn.to_screen != to_screen {
            memory.menu = None;
        }
        let to_graph = drawn.to_screen.inverse();
        let mut canvas = Canvas { ui, id, graph, memory, board, area, to_graph, pointed: drawn.pointed };
        let gesture = canvas.gesture(asked, &drawn.background, contents);
        if !is_measured || gesture.is_some() {
            canvas.ui.ctx().request_repaint();
        }
        let (copied_comments, duplicate_offset) = match &gesture {
            Some(Gesture::Copy(nodes) | Gesture::Cut(nodes) | Gesture::Duplicate(nodes)) => canvas.copy_of(nodes),
            _ => (Vec::new(), Vec2::ZERO),
        };
        if let Some(gesture) = &gesture {
            canvas.remove_comments(gesture);
            canvas.keep_places(gesture);
        }
        let Board { frames, comments } = canvas.board;
        let positions = frames.iter().map(|frame| frame.min + INSET).collect();
        Shown { gesture, positions, comments, copied_comments, duplicate_offset }
    })
}

/// Where everything stands before this frame's gestures.
fn board(ui: &Ui, graph: &Graph, memory: &mut Memory, area: Rect) -> Board {
    let (sizes, kept) = (memory.sizes(graph), memory.kept_positions(graph));
    let positions = if !memory.measures.iter().any(Measure::is_known) && !graph.nodes.is_empty() {
        // The nodes are drawn once unseen, to learn their sizes.
        ui.ctx().request_discard("nodes are measured");
        kept.iter().map(|position| position.unwrap_or_default()).collect()
    } else {
        let is_framed = memory.view.is_some();
        if !is_framed {
            memory.arrangement.fit_into(viewport::room(area.size()).size());
        }
        let is_held = ui.ctx().dragged_id().is_some() || (is_framed && ui.ctx().text_edit_focused());
        memory.arrangement.place(graph, &kept, &sizes, is_held)
    };
    let frames = positions.iter().zip(&sizes).map(|(at, size)| frame_at(*at, *size)).collect();
    Board { frames, comments: graph.comments.clone() }
}
