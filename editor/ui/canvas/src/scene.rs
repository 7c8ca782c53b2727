//! Draws a graph on a layer that pans and zooms, and notes what the pointer did to its nodes, pins and wires.

use std::collections::HashSet;

use egui::emath::TSTransform;
use egui::{
    Color32, DragPanButtons, Id, LayerId, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui, UiBuilder, Vec2,
};
use widgets::theme::{Palette, ROW, palette};

use crate::culling::Culling;
use crate::memory::Memory;
use crate::metrics::{FIELDS_SCALE, SMALLEST_SCALE};
use crate::node::{NodeWidgets, Placed, pin_position};
use crate::wires::{self, Route};
use crate::{Graph, Loose, Wire};

const GRID: f32 = 32.0;

#[derive(Clone, Copy)]
pub enum SelectionEdit {
    Duplicate,
    Copy,
    Cut,
    Delete,
}

/// What the pointer did in this frame.
#[derive(Default)]
pub struct Pointed {
    /// A node that was dragged, and by how much.
    pub moved: Option<(usize, Vec2)>,
    pub connected: Option<Wire>,
    pub disconnected: Vec<Wire>,
    /// A new wire was let go over empty space.
    pub dropped: Option<Loose>,
    pub asks_for_menu: bool,
    pub edit: Option<SelectionEdit>,
}

pub struct Drawn {
    pub background: Response,
    pub to_screen: TSTransform,
    /// Each node's frame in the graph, from the back to the front.
    pub rects: Vec<(usize, Rect)>,
    pub pointed: Pointed,
}

struct Scene<'a> {
    ui: Ui,
    id: Id,
    graph: &'a Graph,
    memory: &'a mut Memory,
    palette: &'static Palette,
    to_screen: TSTransform,
    culling: Culling,
    /// By node.
    frames: Vec<Rect>,
    pin_under_pointer: Option<Loose>,
    pointed: Pointed,
}

/// Fills the rest of `ui`.
pub fn draw(
    ui: &mut Ui,
    id: Id,
    graph: &Graph,
    frames: Vec<Rect>,
    mut to_screen: TSTransform,
    memory: &mut Memory,
    contents: &mut dyn NodeWidgets,
) -> Drawn {
    let (palette, area) = (palette(ui), ui.allocate_space(ui.available_size_before_wrap()).1);
    ui.painter().rect_filled(area, 0.0, palette.chrome);
    let (layer, background) = layer(ui, id, area, &mut to_screen, memory.box_start.is_some());
    paint_grid(&layer, palette);
    let under_nodes = layer.painter().add(Shape::Noop);

    let is_selected = |index: &usize| memory.selected.contains(&graph.nodes[*index].key);
    let (in_front, behind): (Vec<usize>, Vec<usize>) = (0..graph.nodes.len()).partition(is_selected);
    let (culling, pointed) = (Culling::new(to_screen, area), Pointed::default());
    let mut scene =
        Scene { ui: layer, id, graph, memory, palette, to_screen, culling, frames, pin_under_pointer: None, pointed };

    let wires: Vec<(usize, Wire)> =
        graph.wires.iter().copied().enumerate().filter(|(_, wire)| culling.keeps_wire(*wire, &scene.frames)).collect();
    let wired = wires.iter().flat_map(|(_, wire)| [Loose::Output(wire.from), Loose::Input(wire.to)]).collect();
    for (nodes, is_selected) in [(&behind, false), (&in_front, true)] {
        for &index in nodes {
            scene.node(index, is_selected, &wired, contents);
        }
    }
    let was_pulling = scene.memory.pulled.is_some();
    let mut lines = scene.wires(&wires, &background);
    lines.extend(scene.pulled_wire(&background));
    scene.ui.painter().set(under_nodes, Shape::Vec(lines));
    scene.pointed.asks_for_menu =
        background.secondary_clicked() && !was_pulling && scene.pointed.disconnected.is_empty();

    let rects = behind.into_iter().chain(in_front).map(|index| (index, scene.frames[index])).collect();
    Drawn { background, to_screen, rects, pointed: scene.pointed }
}

/// A `Ui` in the graph's coordinates, and its background. Panning and zooming change `to_screen`.
fn layer(ui: &mut Ui, id: Id, area: Rect, to_screen: &mut TSTransform, is_fixed: bool) -> (Ui, Response) {
    let layer_id = LayerId::new(ui.layer_id().order, id);
    ui.ctx().set_sublayer(ui.layer_id(), layer_id);
    let mut layer =
        ui.new_child(UiBuilder::new().layer_id(layer_id).max_rect(Rect::EVERYTHING).sense(Sense::click_and_drag()));
    let mut background = layer.response();
    if !is_fixed {
        // Magnified text blurs.
        egui::Scene::new()
            .zoom_range(SMALLEST_SCALE..=1.0)
            .drag_pan_buttons(DragPanButtons::SECONDARY | DragPanButtons::MIDDLE)
            .register_pan_and_zoom(&layer, &mut background, to_screen);
    }
    if background.changed() {
        ui.ctx().request_repaint();
    }
    layer.set_clip_rect(to_screen.inverse() * area.intersect(ui.clip_rect()));
    layer.expand_to_include_rect(to_screen.inverse() * area);
    ui.ctx().set_transform_layer(layer_id, *to_screen);
    // Screen readers are otherwise told where things are in the graph, and not on the screen.
    let [scale, x, y] = [to_screen.scaling, to_screen.translation.x, to_screen.translation.y].map(f64::from);
    ui.ctx().accesskit_node_builder(background.id, |node| {
        node.set_transform(egui::accesskit::Affine::new([scale, 0.0, 0.0, scale, x, y]))
    });
    (layer, background)
}

fn paint_grid(ui: &Ui, palette: &Palette) {
    let (sight, stroke) = (ui.clip_rect(), (1.0, palette.line.gamma_multiply(0.45)));
    let steps = |range: egui::Rangef| {
        ((range.min / GRID).ceil() as i64..=(range.max / GRID).floor() as i64).map(|step| step as f32 * GRID)
    };
    let upright = steps(sight.x_range()).map(|x| Shape::vline(x, sight.y_range(), stroke));
    ui.painter().extend(upright.chain(steps(sight.y_range()).map(|y| Shape::hline(sight.x_range(), y, stroke))));
}

fn node_menu(ui: &mut Ui) -> Option<SelectionEdit> {
    let edits = [
        (SelectionEdit::Duplicate, "Duplicate", "Ctrl+D"),
        (SelectionEdit::Copy, "Copy", "Ctrl+C"),
        (SelectionEdit::Cut, "Cut", "Ctrl+X"),
        (SelectionEdit::Delete, "Delete", "Del"),
    ];
    let mut chosen = None;
    for (edit, name, keys) in edits {
        if widgets::explained_item(ui, name, &widgets::keys(ui.ctx(), keys), false).clicked() {
            chosen = Some(edit);
        }
    }
    chosen
}

impl Scene<'_> {
    fn node(&mut self, index: usize, is_selected: bool, wired: &HashSet<Loose>, contents: &mut dyn NodeWidgets) {
        let (node, frame) = (&self.graph.nodes[index], self.frames[index]);
        let is_unsure = is_selected || !self.memory.measures[index].holds_for(node);
        if !is_unsure && !self.culling.keeps_node(frame) {
            return;
        }
        let mut placed = Placed { node, index, id: self.id.with(&node.key), frame, palette: self.palette };
        let body = self.ui.interact(frame, placed.id, Sense::CLICK | Sense::DRAG);
        // With these keys, a press changes the selection instead.
        if body.dragged_by(PointerButton::Primary)
            && body.drag_delta() != Vec2::ZERO
            && !self.ui.input(|input| input.modifiers.shift || input.modifiers.command)
        {
            self.pointed.moved = Some((index, body.drag_delta()));
        }
        if !node.is_fixed {
            widgets::context_menu(&body, |ui| {
                if !contents.menu(ui, index) {
                    self.pointed.edit = node_menu(ui);
                }
            });
        }

        let backdrop = self.ui.painter().add(Shape::Noop);
        if is_unsure || (self.to_screen.scaling >= FIELDS_SCALE && self.ui.is_rect_visible(frame)) {
            let measure = &mut self.memory.measures[index];
            measure.update(node, placed.lay_out(&mut self.ui, contents));
            placed.frame = Rect::from_min_size(frame.min, measure.size(node));
            self.frames[index] = placed.frame;
        }
        if self.ui.is_rect_visible(placed.frame.expand(ROW)) {
            self.ui.painter().set(backdrop, placed.backdrop(is_selected));
        }
        placed.title(&self.ui);

        let inputs = (0..node.inputs.len()).map(|pin| Loose::Input((index, pin)));
        for pin in inputs.chain((0..node.outputs.len()).map(|pin| Loose::Output((index, pin)))) {
            let response = placed.pin(&self.ui, pin, self.color_of(pin), self.graph.is_ordered, wired.contains(&pin));
            if response.drag_started_by(PointerButton::Primary) {
                self.memory.pulled = Some(pin);
            }
            if response.contains_pointer() {
                self.pin_under_pointer = Some(pin);
            }
        }
    }

    fn color_of(&self, pin: Loose) -> Color32 {
        match pin {
            Loose::Output((node, _)) if !self.graph.is_ordered => self.graph.nodes[node].color,
            _ => self.palette.label,
        }
    }

    fn pointer(&self) -> Option<Pos2> {
        Some(self.to_screen.inverse() * self.ui.ctx().pointer_interact_pos()?)
    }

    fn position_of(&self, pin: Loose) -> Option<Pos2> {
        let (node, index, pins) = match pin {
            Loose::Input((node, index)) => (node, index, &self.graph.nodes.get(node)?.inputs),
            Loose::Output((node, index)) => (node, index, &self.graph.nodes.get(node)?.outputs),
        };
        (index < pins.len()).then(|| pin_position(pin, self.frames[node]))
    }

    /// Returns their lines, which go under the nodes. `wires` come with their indices in the graph.
    fn wires(&mut self, wires: &[(usize, Wire)], background: &Response) -> Vec<Shape> {
        let (graph, painter) = (self.graph, self.ui.painter());
        let mut routes = Vec::new();
        for &(index, wire) in wires {
            let ends = self.position_of(Loose::Output(wire.from)).zip(self.position_of(Loose::Input(wire.to)));
            let Some((start, end)) = ends else { continue };
            let route = Route::new(wire, start, end, &self.frames, index);
            if route.is_within(painter.clip_rect()) {
                if let Some(place) = wires::place_in_fan(graph, index) {
                    route.paint_number(painter, self.palette, place);
                }
                routes.push(route);
            }
        }

        let mut hovered: Vec<Wire> = Vec::new();
        if let Some(pin) = self.pin_under_pointer {
            hovered.extend(
                graph.wires.iter().filter(|wire| pin == Loose::Output(wire.from) || pin == Loose::Input(wire.to)),
            );
        }
        if hovered.is_empty()
            && background.hovered()
            && let Some(pointer) = self.pointer()
        {
            hovered.extend(routes.iter().find(|route| route.is_near(pointer)).map(|route| route.wire));
        }
        let mut lines = Vec::new();
        for route in routes {
            let is_hovered = hovered.contains(&route.wire);
            route.add_line(&mut lines, graph, self.palette, is_hovered);
        }
        if self.ui.input(|input| input.pointer.secondary_clicked()) {
            self.pointed.disconnected = hovered;
        }
        lines
    }

    /// Follows the wire that is being dragged from a pin. The right button gives it up.
    fn pulled_wire(&mut self, background: &Response) -> Option<Shape> {
        let pulled = self.memory.pulled.take()?;
        let (pin, pointer) = (self.position_of(pulled)?, self.pointer()?);
        if self.ui.input(|input| input.pointer.secondary_down()) {
            return None;
        }
        if self.ui.input(|input| input.pointer.primary_down()) {
            self.memory.pulled = Some(pulled);
            let (start, end) = if matches!(pulled, Loose::Output(_)) { (pin, pointer) } else { (pointer, pin) };
            return Some(wires::loose_line(start, end, self.color_of(pulled)));
        }
        self.ui.ctx().request_repaint();
        match (pulled, self.pin_under_pointer) {
            (Loose::Output(from), Some(Loose::Input(to))) | (Loose::Input(to), Some(Loose::Output(from))) => {
                self.pointed.connected = Some(Wire { from, to });
            }
            (_, None) if background.contains_pointer() && !self.frames.iter().any(|frame| frame.contains(pointer)) => {
                self.pointed.dropped = Some(pulled);
            }
            _ => {}
        }
        None
    }
}
