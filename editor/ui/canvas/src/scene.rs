//! Draws a graph on a layer that pans and zooms, and notes what the pointer did to its nodes, pins and wires.

use std::collections::HashSet;

use egui::emath::TSTransform;
use egui::{
    Color32, Id, LayerId, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui, UiBuilder, Vec2, WidgetInfo,
    WidgetType,
};
use widgets::theme::{Palette, ROW, palette};

use crate::board::Board;
use crate::commands::{self, Command};
use crate::culling::Culling;
use crate::dragging::{Drag, Handle};
use crate::memory::Memory;
use crate::metrics::{fields_scale, pin_position};
use crate::node::{NodeWidgets, Placed};
use crate::pulling::{Pull, Release};
use crate::wires::{self, Route};
use crate::{Graph, Loose, Wire, viewport};

const GRID: f32 = 32.0;

/// What the pointer is over in this frame, and what it did.
#[derive(Default)]
pub struct Pointed {
    pub pin: Option<Loose>,
    pub handle: Option<Handle>,
    pub wire: Option<Wire>,
    /// What it began to drag.
    pub grabbed: Option<Handle>,
    /// It was clicked outside its fields.
    pub clicked: Option<usize>,
    /// The wire that the dragged node would go into.
    pub insertion: Option<Wire>,
    pub released: Option<Release>,
    pub cut: Vec<Wire>,
    /// A wire on which to add a node.
    pub opened: Option<Wire>,
    /// From a node's or a comment box's menu.
    pub command: Option<Command>,
    pub is_retitled: bool,
}

pub struct Drawn {
    pub background: Response,
    pub to_screen: TSTransform,
    pub pointed: Pointed,
}

pub struct Scene<'a> {
    pub ui: Ui,
    pub id: Id,
    pub graph: &'a Graph,
    pub memory: &'a mut Memory,
    pub board: &'a mut Board,
    pub palette: &'static Palette,
    to_screen: TSTransform,
    culling: Culling,
    /// By a drag that began on a node, in the graph's points.
    panned: Vec2,
    pub pointed: Pointed,
}

pub fn draw(
    ui: &mut Ui,
    id: Id,
    graph: &Graph,
    board: &mut Board,
    (area, mut to_screen): (Rect, TSTransform),
    memory: &mut Memory,
    contents: &mut dyn NodeWidgets,
) -> Drawn {
    let palette = palette(ui);
    ui.painter().rect_filled(area, 0.0, palette.chrome);
    let (layer, background) = layer(ui, id, area, &mut to_screen, memory);
    paint_grid(&layer, palette);

    let is_selected = |index: &usize| memory.selected.contains(&graph.nodes[*index].key);
    let (in_front, behind): (Vec<usize>, Vec<usize>) = (0..graph.nodes.len()).partition(is_selected);
    let (culling, panned, pointed) = (Culling::new(to_screen, area), Vec2::ZERO, Pointed::default());
    let mut scene = Scene { ui: layer, id, graph, memory, board, palette, to_screen, culling, panned, pointed };
    scene.comments();
    let under_nodes = scene.ui.painter().add(Shape::Noop);

    let wires: Vec<usize> =
        (0..graph.wires.len()).filter(|wire| culling.keeps_wire(graph.wires[*wire], &scene.board.frames)).collect();
    let ends = |wire: &usize| [Loose::Output(graph.wires[*wire].from), Loose::Input(graph.wires[*wire].to)];
    let wired = wires.iter().flat_map(ends).collect();
    for (nodes, is_selected) in [(&behind, false), (&in_front, true)] {
        for &index in nodes {
            scene.node(index, is_selected, &wired, contents);
        }
    }
    if !background.contains_pointer() {
        (scene.pointed.pin, scene.pointed.handle) = (None, None);
    }
    let lines = scene.wires(&wires, &background);
    scene.ui.painter().set(under_nodes, Shape::Vec(lines));
    scene.wire_under_pointer(&background);
    scene.pull(&background);

    to_screen.translation += scene.panned * to_screen.scaling;
    Drawn { background, to_screen, pointed: scene.pointed }
}

/// A `Ui` in the graph's coordinates, and its background. Panning and zooming change `to_screen`.
fn layer(ui: &mut Ui, id: Id, area: Rect, to_screen: &mut TSTransform, memory: &mut Memory) -> (Ui, Response) {
    let layer_id = LayerId::new(ui.layer_id().order, id);
    let mut layer =
        ui.new_child(UiBuilder::new().layer_id(layer_id).max_rect(Rect::EVERYTHING).sense(Sense::click_and_drag()));
    let background = layer.response();
    viewport::pan_and_zoom(&background, to_screen, memory);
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

impl Scene<'_> {
    pub fn is_distant(&self) -> bool {
        self.to_screen.scaling < fields_scale(self.graph)
    }

    /// Lets a node, or a part of a comment box, be pointed at and dragged.
    pub fn handle(&mut self, rect: Rect, id: Id, handle: Handle) -> Response {
        let response = self.ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        if self.pointer().is_some_and(|pointer| rect.contains(pointer)) {
            (self.pointed.handle, self.pointed.pin) = (Some(handle), None);
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.pointed.grabbed = Some(handle);
        }
        self.panned += viewport::panning(&response);
        response
    }

    fn node(&mut self, index: usize, is_selected: bool, wired: &HashSet<Loose>, contents: &mut dyn NodeWidgets) {
        let (node, frame) = (&self.graph.nodes[index], self.board.frames[index]);
        let is_unsure =
            !self.memory.measures[index].holds_for(node) || (is_selected && self.memory.selected.len() == 1);
        if !is_unsure && !is_selected && !self.culling.keeps_node(frame) {
            return;
        }
        let mut placed = Placed { node, index, id: self.id.with(&node.key), frame, palette: self.palette };
        let body = self.handle(frame, placed.id, Handle::Node(index));
        if body.clicked() {
            self.pointed.clicked = Some(index);
        }
        widgets::context_menu(&body, |ui| self.pointed.command = commands::menu(ui, self.graph, self.memory));

        let backdrop = self.ui.painter().add(Shape::Noop);
        if is_unsure || (!self.is_distant() && self.ui.is_rect_visible(frame)) {
            let measure = &mut self.memory.measures[index];
            measure.update(node, placed.lay_out(&mut self.ui, contents));
            placed.frame = Rect::from_min_size(frame.min, measure.size(node));
            self.board.frames[index] = placed.frame;
        }
        if self.ui.is_rect_visible(placed.frame.expand(ROW)) {
            self.ui.painter().set(backdrop, placed.backdrop(is_selected));
        }
        placed.title(&self.ui, self.is_distant());

        let inputs = (0..node.inputs.len()).map(|pin| Loose::Input((index, pin)));
        for pin in inputs.chain((0..node.outputs.len()).map(|pin| Loose::Output((index, pin)))) {
            let response = placed.pin(&self.ui, pin);
            if response.contains_pointer() || !self.is_distant() {
                placed.paint_pin(&self.ui, &response, self.color_of(pin), self.graph.is_ordered, wired.contains(&pin));
            }
            if response.contains_pointer() {
                self.pointed.pin = Some(pin);
            }
            self.use_pin(pin, &response, wired.contains(&pin));
        }
    }

    fn use_pin(&mut self, pin: Loose, response: &Response, is_wired: bool) {
        let graph = self.graph;
        if response.drag_started_by(PointerButton::Primary) {
            let carries = self.ui.input(|input| input.modifiers.command);
            self.memory.pull = Some(Pull { pin, carried: if carries { graph.wires_at(pin) } else { Vec::new() } });
        }
        if response.clicked() && self.ui.input(|input| input.modifiers.alt) {
            self.pointed.cut = graph.wires_at(pin);
        }
        if is_wired {
            widgets::context_menu(response, |ui| self.wire_menu(ui, graph.wires_at(pin)));
        }
    }

    fn wire_menu(&mut self, ui: &mut Ui, wires: Vec<Wire>) {
        if let [wire] = wires[..]
            && self.graph.has_layout
            && widgets::explained_item(ui, "Insert a node…", "Double-click the wire", false).clicked()
        {
            self.pointed.opened = Some(wire);
        }
        let name = if wires.len() == 1 { "Cut the wire" } else { "Cut the wires" };
        if widgets::explained_item(ui, name, "Alt+click", false).clicked() {
            self.pointed.cut = wires;
        }
    }

    pub fn color_of(&self, pin: Loose) -> Color32 {
        match pin {
            Loose::Output((node, _)) if !self.graph.is_ordered => self.graph.nodes[node].color,
            _ => self.palette.label,
        }
    }

    pub fn pointer(&self) -> Option<Pos2> {
        Some(self.to_screen.inverse() * self.ui.ctx().pointer_interact_pos()?)
    }

    pub fn position_of(&self, pin: Loose) -> Option<Pos2> {
        let node = self.graph.nodes.get(pin.node())?;
        let (Loose::Input((_, index)) | Loose::Output((_, index))) = pin;
        let pins = if pin.is_output() { &node.outputs } else { &node.inputs };
        (index < pins.len()).then(|| pin_position(node, pin, self.board.frames[pin.node()]))
    }

    /// Returns their lines, which go under the nodes. `wires` are indices in the graph.
    fn wires(&mut self, wires: &[usize], background: &Response) -> Vec<Shape> {
        let graph = self.graph;
        let inserted = self.memory.drag.as_ref().and_then(Drag::insertable);
        // A wire does not dodge the node that is being dropped on it.
        let mut obstacles = self.board.frames.clone();
        if let Some(node) = inserted {
            obstacles[node] = Rect::from_min_size(Pos2::new(-1e9, -1e9), Vec2::ZERO);
        }
        let mut routes = Vec::new();
        for &index in wires {
            let wire = graph.wires[index];
            let ends = self.position_of(Loose::Output(wire.from)).zip(self.position_of(Loose::Input(wire.to)));
            let Some((start, end)) = ends else { continue };
            let route = Route::new(graph, index, start, end, &obstacles);
            let is_carried = self.memory.pull.as_ref().is_some_and(|pull| pull.carried.contains(&wire));
            if !is_carried && route.is_within(self.ui.clip_rect()) {
                self.annotate(&route);
                routes.push(route);
            }
        }

        let nearest = |to: Pos2| {
            let distances = routes.iter().map(|route| (route, route.distance(to)));
            distances.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(route, _)| route)
        };
        let is_free = self.pointed.pin.is_none() && self.pointed.handle.is_none() && self.memory.boxing.is_none();
        if let (Some(pointer), Some(node)) = (self.pointer(), inserted) {
            let frame = self.board.frames[node];
            let crosses = |route: &&Route| frame.expand(wires::REACH).contains(route.nearest(pointer));
            if let Some(route) = nearest(pointer).filter(crosses) {
                self.pointed.insertion = Some(graph.wires[route.index]);
                self.ui.painter().add(route.line((5.0, self.palette.accent)));
            }
        } else if let Some(pointer) = self.pointer()
            && is_free
            && background.contains_pointer()
            && let Some(route) = nearest(pointer)
            && route.distance(pointer) <= wires::REACH / self.to_screen.scaling
        {
            self.pointed.wire = Some(graph.wires[route.index]);
        }
        let mut lines = Vec::new();
        for route in routes {
            let wire = graph.wires[route.index];
            let is_hovered = self.pointed.wire == Some(wire) || self.pointed.pin.is_some_and(|pin| pin.holds(wire));
            route.add_line(&mut lines, graph, self.palette, is_hovered, self.is_distant());
        }
        lines
    }

    /// Its number in its fan, and how often it ran.
    fn annotate(&self, route: &Route) {
        let (graph, painter) = (self.graph, self.ui.painter());
        let place = wires::place_in_fan(graph, route.index);
        if let Some(place) = place {
            route.paint_number(painter, self.palette, place);
        }
        let Some(&runs) = graph.runs.get(route.index) else { return };
        if self.is_distant() {
            return;
        }
        let words = || match runs {
            0 => "never ran".to_owned(),
            1 => "ran once".to_owned(),
            _ => format!("ran {runs} times"),
        };
        let rect = route.paint_runs(painter, self.palette, runs, place.is_some());
        let response = self.ui.interact(rect, self.id.with(("runs", route.index)), Sense::hover());
        response.widget_info(|| {
            let wire = graph.wires[route.index];
            let (from, to) = (&graph.nodes[wire.from.0].key, &graph.nodes[wire.to.0].key);
            let now = if graph.lit.contains(&wire) { ", and just now" } else { "" };
            WidgetInfo::labeled(WidgetType::Label, true, format!("Wire from {from} to {to} {}{now}", words()))
        });
        response.on_hover_ui(|ui| _ = ui.label(format!("This wire {} in the preview.", words())));
    }

    /// Clicks on a wire, and its menu.
    fn wire_under_pointer(&mut self, background: &Response) {
        if background.secondary_clicked() {
            self.memory.menu_wire = self.pointed.wire;
        }
        if let Some(wire) = self.memory.menu_wire
            && self.graph.wires.contains(&wire)
        {
            widgets::context_menu(background, |ui| self.wire_menu(ui, vec![wire]));
        }
        let Some(wire) = self.pointed.wire else { return };
        if background.clicked() && self.ui.input(|input| input.modifiers.alt) {
            self.pointed.cut = vec![wire];
        } else if background.double_clicked() && self.graph.has_layout {
            self.pointed.opened = Some(wire);
        }
    }
}
