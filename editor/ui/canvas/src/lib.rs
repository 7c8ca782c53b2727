//! A node canvas that knows nothing of GAS. It draws a [`Graph`] and reports [`Gesture`]s.

mod culling;
mod gestures;
mod graph;
mod keys;
mod layout;
mod measure;
mod memory;
mod metrics;
mod node;
mod scene;
mod untangle;
mod wires;

use egui::emath::TSTransform;
use egui::{Id, Key, Modifiers, Pos2, Rect, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use widgets::theme::{ROW, palette};

use gestures::Canvas;
pub use graph::*;
use measure::Measure;
use memory::{Memory, takes_keys};
pub use memory::{forget, give_keyboard, holds_a_selection, refuse, reveal, select, selected};
use metrics::{SMALLEST_SCALE, frame_at};

pub fn show<C: Contents>(ui: &mut Ui, id: Id, graph: &Graph, contents: &mut C) -> Shown<C::Offered> {
    widgets::remembering(ui, id, |ui, memory: &mut Memory| {
        memory.follow(graph);
        let asked = toolbar(ui, memory, graph);
        let area = ui.available_rect_before_wrap();
        let sizes = memory.sizes(graph);
        let is_held = ui.ctx().dragged_id().is_some() || (memory.view.is_some() && ui.ctx().text_edit_focused());
        let mut positions = if !memory.measures.iter().any(Measure::is_known) && !graph.nodes.is_empty() {
            // The nodes are drawn once unseen, to learn their sizes.
            ui.ctx().request_discard("nodes are measured");
            graph.nodes.iter().map(|node| node.position.unwrap_or_default()).collect()
        } else {
            memory.arrangement.place(graph, &sizes, asked == Some(Tool::Arrange), is_held)
        };
        let bounds = positions
            .iter()
            .zip(&sizes)
            .fold(Rect::NOTHING, |bounds, (at, size)| bounds.union(Rect::from_min_size(*at, *size)));
        // Until the view is moved, it follows the canvas's size.
        memory.view.take_if(|view| memory.framed.is_some_and(|(framed, size)| framed == *view && size != area.size()));
        let mut view = match (asked, memory.view) {
            (Some(Tool::FrameAll | Tool::Arrange), _) => framing(bounds, area, SMALLEST_SCALE),
            (_, view) => view.unwrap_or_else(|| framing(bounds, area, C::SMALLEST_AT_FIRST)),
        };
        if memory.must_show_selected
            && let Some(node) = (0..sizes.len())
                .find(|&node| memory.selected.contains(&graph.nodes[node].key) && memory.measures[node].is_known())
        {
            memory.must_show_selected = false;
            view.translation += shift_into_sight(view * Rect::from_min_size(positions[node], sizes[node]), area.size());
        }
        let to_screen = TSTransform::from_translation(area.min.to_vec2()) * view;
        let frames = positions.iter().zip(&sizes).map(|(at, size)| frame_at(*at, *size)).collect();
        let drawn = scene::draw(ui, id, graph, frames, to_screen, memory, contents);
        let scene::Pointed { moved, connected, disconnected, dropped, asks_for_menu, edit } = drawn.pointed;

        let is_measured = memory.measures.iter().zip(&graph.nodes).all(|(measure, node)| measure.holds_for(node));
        // The first framing waits until the nodes know their sizes.
        if memory.view.is_some() || is_measured {
            let view = if drawn.to_screen == to_screen {
                view
            } else {
                TSTransform::from_translation(-area.min.to_vec2()) * drawn.to_screen
            };
            if memory.view.replace(view).is_none() {
                memory.framed = Some((view, area.size()));
            }
        }
        if !is_measured || moved.is_some() {
            ui.ctx().request_repaint();
        }
        let mut canvas = Canvas { ui, id, graph, memory, area, to_graph: drawn.to_screen.inverse() };
        canvas.memory.menu.take_if(|_| drawn.to_screen != to_screen);
        canvas.follow_pointer(&drawn.rects, &drawn.background);
        if let Some((dragged, by)) = moved {
            let moves = |index: usize| index == dragged || canvas.memory.selected.contains(&graph.nodes[index].key);
            positions
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| moves(*index))
                .for_each(|(_, position)| *position += by);
        }
        let pointer =
            canvas.ui.ctx().pointer_latest_pos().filter(|pointer| area.contains(*pointer)).unwrap_or(area.center());
        let menu_at = match asked {
            Some(Tool::Add) => Some(area.min + vec2(24.0, 12.0)),
            _ => (asks_for_menu || dropped.is_some()).then_some(pointer),
        };
        let rects: Vec<Rect> = positions.iter().zip(&sizes).map(|(at, size)| Rect::from_min_size(*at, *size)).collect();
        let (wired, follower) = canvas.wire_menu(asked == Some(Tool::Wire), &rects);
        let opened = menu_at.filter(|_| !graph.is_read_only).map(|at| (at, dropped));
        let gesture = canvas.node_menu(opened.or(follower), contents).or(wired);
        let gesture = gesture.or_else(|| canvas.follow_arrows(&rects, &mut positions));
        let gesture = gesture
            .or(connected.map(Gesture::Connect))
            .or((!disconnected.is_empty()).then_some(Gesture::Disconnect(disconnected)))
            .or(moved.map(|_| Gesture::Move))
            .or((asked == Some(Tool::Arrange)).then_some(Gesture::Arrange));
        let gesture =
            gesture.or_else(|| canvas.double_click(&drawn.rects)).or_else(|| canvas.edit_selection(edit, pointer));
        Shown { gesture, positions }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Add,
    Wire,
    FrameAll,
    Arrange,
}

fn toolbar(ui: &mut Ui, memory: &Memory, graph: &Graph) -> Option<Tool> {
    let (takes_keys, can_wire) = (takes_keys(ui, memory), keys::wired_node(graph, memory).is_some());
    let tools = [
        (Tool::Add, icon::PLUS, "Add node", "Or right-click the canvas, drop a wire on it, or press A", Key::A),
        (
            Tool::FrameAll,
            icon::CORNERS_OUT,
            "Frame all",
            "Shows every node (F). Drag with the right or middle button to pan; Ctrl and the wheel zoom.",
            Key::F,
        ),
        (Tool::Arrange, icon::TREE_STRUCTURE, "Arrange", "Lays the nodes out from left to right (L)", Key::L),
        (Tool::Wire, icon::PLUGS, "Wire", "Adds or removes a wire from the selected node (W)", Key::W),
    ];
    let line = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.add_space(4.0);
            let asked = tools.map(|(tool, icon, name, help, key)| {
                if (graph.is_read_only && tool != Tool::FrameAll) || (tool == Tool::Wire && !can_wire) {
                    return None;
                }
                let is_pressed = takes_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                let help = widgets::keys(ui.ctx(), help);
                (widgets::quiet_button(ui, icon, name).on_hover_text(help).clicked() || is_pressed).then_some(tool)
            });
            if let Some(reason) = &memory.refusal {
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(format!("{} {reason}", icon::PROHIBIT)).color(palette(ui).error),
                    )
                    .truncate(),
                );
            } else if graph.nodes.iter().all(|node| node.is_fixed) && !graph.is_read_only {
                widgets::summary(ui, "Nothing here yet. Right-click the canvas, or press A.");
            }
            asked.into_iter().flatten().next()
        },
    );
    line.inner
}

/// Fits `bounds` into the area, or else shows its left end at the smallest scale.
fn framing(bounds: Rect, area: Rect, smallest: f32) -> TSTransform {
    let bounds = if bounds.is_finite() { bounds.expand(28.0) } else { Rect::from_min_size(Pos2::ZERO, area.size()) };
    let scale = (area.size() / bounds.size()).min_elem().clamp(smallest, 1.0);
    let spare = (area.size() - bounds.size() * scale).max(Vec2::ZERO);
    TSTransform::new((vec2(spare.x.min(80.0), spare.y) / 2.0 - bounds.min.to_vec2() * scale).round(), scale)
}

/// The least for a node that is partly in sight, so that the rest stay where the eye left them. Any other is centred.
fn shift_into_sight(node: Rect, canvas: Vec2) -> Vec2 {
    let sight = Rect::from_min_size(Pos2::ZERO, canvas);
    if sight.contains_rect(node) {
        Vec2::ZERO
    } else if sight.intersects(node) {
        let room = sight.shrink(16.0);
        (room.max - node.max).min(Vec2::ZERO).max(room.min - node.min).round()
    } else {
        (sight.center() - node.center()).round()
    }
}
