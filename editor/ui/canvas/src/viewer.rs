//! Draws a graph with `egui-snarl`, and notes what was done to it.

use std::collections::{HashMap, HashSet};

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, CornerRadius, Frame, Id, Margin, Pos2, Rect, Response, RichText, Sense, Stroke, Ui, Vec2, pos2,
    vec2,
};
use egui_snarl::ui::*;
use egui_snarl::{InPin, InPinId, NodeId, OutPin, OutPinId, Snarl};
use widgets::theme::{self, Palette, ROW, palette};

use crate::metrics::SMALLEST_SCALE;
use crate::wires::Route;
use crate::{Contents, Gesture, Graph, Loose, Pin, Wire};

const MARGIN: i8 = 10;
const CORNER: u8 = 6;
const PIN_SIZE: f32 = 11.0;
/// Below this scale, words on a node are specks, and it shows only its title and pins.
const FIELDS_SCALE: f32 = 0.35;

/// An arrowhead for a flow and a circle for a value, filled once it is wired.
struct PinMark {
    is_flow: bool,
    color: Color32,
    fill: Color32,
}

impl SnarlPin for PinMark {
    /// Larger than it is drawn, to be easy to catch.
    fn pin_rect(&self, x: f32, top: f32, bottom: f32, _: f32) -> Rect {
        Rect::from_center_size(pos2(x, top.midpoint(bottom)), Vec2::splat(ROW))
    }

    fn draw(self, _: &SnarlStyle, _: &egui::Style, reach: Rect, painter: &egui::Painter) -> PinWireInfo {
        let rect = Rect::from_center_size(reach.center(), Vec2::splat(PIN_SIZE * reach.width() / ROW));
        if self.is_flow {
            let corners =
                vec![rect.left_top(), rect.center_top(), rect.right_center(), rect.center_bottom(), rect.left_bottom()];
            painter.add(egui::Shape::convex_polygon(corners, self.fill, (1.5, self.color)));
        } else {
            painter.circle(rect.center(), rect.width() / 2.0, self.fill, (1.5, self.color));
        }
        PinWireInfo { color: self.color, style: WireStyle::Bezier5 }
    }
}

#[derive(Clone, Copy)]
pub enum SelectionEdit {
    Duplicate,
    Copy,
    Cut,
    Delete,
}

pub struct Drawn<T> {
    pub background: Response,
    pub to_screen: TSTransform,
    /// Each node's frame in the graph, in the order they were drawn.
    pub rects: Vec<(usize, Rect)>,
    pub gesture: Option<Gesture<T>>,
    pub moved: Option<(usize, Vec2)>,
    pub dropped: Option<Loose>,
    pub edit: Option<SelectionEdit>,
}

/// A graph as it stands in this frame.
pub struct Scene<'a> {
    pub graph: &'a Graph,
    pub positions: &'a [Pos2],
    /// The nodes that need no drawing, with their frames.
    pub unseen: Vec<(usize, Rect)>,
    pub selected: &'a HashSet<String>,
    pub to_screen: TSTransform,
    pub is_boxing: bool,
}

pub fn draw<C: Contents>(ui: &mut Ui, id: Id, scene: Scene, contents: &mut C) -> Drawn<C::Offered> {
    let Scene { graph, positions, unseen, selected, to_screen, is_boxing } = scene;
    let mut snarl = Snarl::new();
    positions.iter().enumerate().for_each(|(index, position)| _ = snarl.insert_node(*position, index));
    unseen.iter().for_each(|(node, _)| _ = snarl.remove_node(NodeId(*node)));
    // The widget keeps a view of its own. Only what the pointer did to that in this frame is taken.
    let given = ui.data(|data| data.get_temp::<TSTransform>(id.with("given")));
    let (pin_heights, gesture, dropped, edit) = Default::default();
    let mut viewer = Viewer {
        graph,
        contents,
        selected,
        palette: palette(ui),
        to_screen,
        given: given.filter(|_| !is_boxing),
        rects: unseen,
        pin_heights,
        gesture,
        dropped,
        edit,
        wire_layer: None,
        wired: graph.wires.iter().flat_map(|wire| [(wire.from, true), (wire.to, false)]).collect(),
    };
    let background = SnarlWidget::new().id(id).style(style(viewer.palette)).show(&mut snarl, &mut viewer, ui);
    // Screen readers are otherwise told where things are in the graph, and not on the screen.
    let [scale, x, y] =
        [viewer.to_screen.scaling, viewer.to_screen.translation.x, viewer.to_screen.translation.y].map(f64::from);
    ui.ctx().accesskit_node_builder(background.id, |node| {
        node.set_transform(egui::accesskit::Affine::new([scale, 0.0, 0.0, scale, x, y]))
    });
    ui.data_mut(|data| data.insert_temp(id.with("given"), viewer.to_screen));
    viewer.show_wires(ui, &background);

    let moved =
        snarl.nodes_pos().map(|(position, &node)| (node, position - positions[node])).find(|(_, by)| *by != Vec2::ZERO);
    let Viewer { to_screen, rects, gesture, dropped, edit, .. } = viewer;
    Drawn { background, to_screen, rects, gesture, moved, dropped, edit }
}

fn style(palette: &Palette) -> SnarlStyle {
    let unseen = SelectionStyle {
        margin: Margin::ZERO,
        rounding: CornerRadius::ZERO,
        fill: Color32::TRANSPARENT,
        stroke: Stroke::NONE,
    };
    SnarlStyle {
        collapsible: Some(false),
        centering: Some(false),
        header_drag_space: Some(Vec2::ZERO),
        // Pins inside would overlap their labels, and magnified text blurs.
        pin_placement: Some(PinPlacement::Edge),
        max_scale: Some(1.0),
        min_scale: Some(SMALLEST_SCALE),
        pin_size: Some(PIN_SIZE),
        wire_width: Some(2.0),
        wire_frame_size: Some(36.0),
        bg_frame: Some(Frame::NONE.fill(palette.chrome)),
        bg_pattern: Some(BackgroundPattern::grid(vec2(32.0, 32.0), 0.0)),
        bg_pattern_stroke: Some(Stroke::new(1.0, palette.line.gamma_multiply(0.45))),
        // The widget selects only with Shift and cannot be told what is selected, so the canvas does that itself.
        select_style: Some(unseen),
        select_fill: Some(Color32::TRANSPARENT),
        select_stoke: Some(Stroke::NONE),
        ..SnarlStyle::new()
    }
}

struct Viewer<'a, C: Contents> {
    graph: &'a Graph,
    contents: &'a mut C,
    selected: &'a HashSet<String>,
    palette: &'static Palette,
    to_screen: TSTransform,
    given: Option<TSTransform>,
    rects: Vec<(usize, Rect)>,
    /// By pin, and whether it is an output.
    pin_heights: HashMap<(Pin, bool), f32>,
    wired: HashSet<(Pin, bool)>,
    gesture: Option<Gesture<C::Offered>>,
    dropped: Option<Loose>,
    edit: Option<SelectionEdit>,
    /// Under the nodes.
    wire_layer: Option<(egui::Painter, egui::layers::ShapeIdx)>,
}

fn wire(from: OutPinId, to: InPinId) -> Wire {
    Wire { from: (from.node.0, from.output), to: (to.node.0, to.input) }
}

impl<C: Contents> Viewer<'_, C> {
    fn pin(&mut self, ui: &mut Ui, pin: Pin, is_output: bool) -> PinMark {
        let is_wired = self.wired.contains(&(pin, is_output));
        self.pin_heights.insert((pin, is_output), ui.max_rect().center().y);
        let color =
            if is_output && !self.graph.is_ordered { self.graph.nodes[pin.0].color } else { self.palette.label };
        PinMark { is_flow: self.graph.is_ordered, color, fill: if is_wired { color } else { self.palette.chrome } }
    }

    /// Drawn here and not by the widget, whose wires run behind whatever is in their way.
    fn show_wires(&mut self, ui: &Ui, background: &Response) {
        let Some((painter, under_nodes)) = self.wire_layer.take() else { return };
        let mut rects = vec![Rect::NOTHING; self.graph.nodes.len()];
        self.rects.iter().for_each(|(node, rect)| rects[*node] = *rect);
        let place = |pin: Pin, is_output| {
            Some(pos2(
                if is_output { rects[pin.0].right() } else { rects[pin.0].left() },
                *self.pin_heights.get(&(pin, is_output))?,
            ))
        };
        let route = |(lane, &wire): (usize, &Wire)| {
            Some(Route::new(wire, place(wire.from, true)?, place(wire.to, false)?, &rects, lane))
        };
        let routes: Vec<Route> = self.graph.wires.iter().enumerate().filter_map(route).collect();

        let pointer = ui
            .ctx()
            .pointer_interact_pos()
            .filter(|_| background.contains_pointer())
            .map(|pointer| self.to_screen.inverse() * pointer);
        let is_on = |pin, is_output| {
            place(pin, is_output)
                .zip(pointer)
                .is_some_and(|(pin, pointer)| (pin - pointer).abs().max_elem() <= ROW / 2.0)
        };
        let mut hovered: Vec<Wire> = routes
            .iter()
            .map(|route| route.wire)
            .filter(|wire| is_on(wire.from, true) || is_on(wire.to, false))
            .collect();
        if hovered.is_empty() && background.hovered() {
            hovered.extend(
                routes
                    .iter()
                    .find(|route| pointer.is_some_and(|pointer| route.is_near(pointer)))
                    .map(|route| route.wire),
            );
        }
        let lines = routes
            .iter()
            .filter(|route| route.is_within(painter.clip_rect()))
            .map(|route| route.line(self.graph, self.palette, hovered.contains(&route.wire)));
        painter.set(under_nodes, egui::Shape::Vec(lines.collect()));
        for fan in routes
            .chunk_by(|one, other| one.wire.from == other.wire.from)
            .filter(|fan| self.graph.is_ordered && fan.len() > 1)
        {
            fan.iter().zip(1..).for_each(|(route, place)| route.paint_number(&painter, self.palette, place));
        }
        if !hovered.is_empty() && ui.input(|input| input.pointer.secondary_clicked()) {
            self.gesture = Some(Gesture::Disconnect(hovered));
        }
    }
}

/// A row as high as any other, whatever stands in it.
fn pin_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(0.0, ROW), ui.layout().with_cross_align(egui::Align::Center), |ui| {
        ui.set_min_height(ROW);
        contents(ui);
    });
}

impl<C: Contents> SnarlViewer<usize> for Viewer<'_, C> {
    fn title(&mut self, node: &usize) -> String {
        self.graph.nodes[*node].title.clone()
    }

    fn inputs(&mut self, node: &usize) -> usize {
        self.graph.nodes[*node].inputs.len()
    }

    fn outputs(&mut self, node: &usize) -> usize {
        self.graph.nodes[*node].outputs.len()
    }

    fn node_frame(&mut self, _: Frame, node: NodeId, _: &[InPin], _: &[OutPin], _: &Snarl<usize>) -> Frame {
        let node = &self.graph.nodes[node.0];
        let outline = if node.is_lit {
            self.palette.warning
        } else if self.selected.contains(&node.key) {
            self.palette.accent
        } else {
            node.alarm.map_or(self.palette.hover, |(_, color)| color)
        };
        Frame::NONE
            .fill(self.palette.raised)
            .corner_radius(CORNER)
            .inner_margin(Margin::symmetric(MARGIN, 5))
            .stroke((1.5, outline))
            .shadow(if node.is_lit {
                egui::Shadow { offset: [0, 0], blur: 14, spread: 3, color: outline.gamma_multiply(0.6) }
            } else {
                egui::Shadow::NONE
            })
    }

    fn header_frame(&mut self, _: Frame, node: NodeId, _: &[InPin], _: &[OutPin], _: &Snarl<usize>) -> Frame {
        let fill = self.palette.panel.lerp_to_gamma(self.graph.nodes[node.0].color, 0.3);
        Frame::NONE
            .fill(fill)
            .corner_radius(CornerRadius { nw: CORNER - 1, ne: CORNER - 1, sw: 0, se: 0 })
            .inner_margin(Margin::symmetric(MARGIN, 5))
    }

    fn show_header(&mut self, node: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<usize>) {
        let node = &self.graph.nodes[node.0];
        let (rect, response) = ui.allocate_exact_size(vec2(node.width, 16.0), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("Node {}", node.key)));
        if !ui.is_rect_visible(rect) {
            return;
        }
        let (icon, color) = node.alarm.unwrap_or((node.icon, self.palette.text));
        let left = ui
            .painter()
            .text(rect.left_center() - vec2(6.0, 0.0), Align2::LEFT_CENTER, icon, theme::body(), color)
            .right()
            + 6.0;
        let left = widgets::paint_line(
            ui,
            pos2(left, rect.center().y),
            rect.right() - left,
            &node.title,
            theme::strong(theme::TEXT),
            self.palette.text,
        ) + 8.0;
        let rect = rect.with_max_x(
            ui.painter()
                .text(rect.right_center(), Align2::RIGHT_CENTER, &node.value, theme::body(), self.palette.text)
                .left(),
        );
        widgets::paint_line(
            ui,
            pos2(left, rect.center().y + 0.5),
            rect.right() - left,
            &node.subtitle,
            theme::small(),
            self.palette.text,
        );
    }

    fn show_input(&mut self, pin: &InPin, ui: &mut Ui, _: &mut Snarl<usize>) -> impl SnarlPin + 'static {
        let at = (pin.id.node.0, pin.id.input);
        if self.to_screen.scaling < FIELDS_SCALE {
            ui.allocate_space(vec2(0.0, ROW));
        } else {
            pin_row(ui, |ui| self.contents.input(ui, at, &self.graph.nodes[at.0].inputs[at.1]));
        }
        self.pin(ui, at, false)
    }

    fn show_output(&mut self, pin: &OutPin, ui: &mut Ui, _: &mut Snarl<usize>) -> impl SnarlPin + 'static {
        let at = (pin.id.node.0, pin.id.output);
        let label = &self.graph.nodes[at.0].outputs[at.1];
        let color = self.palette.label;
        if self.to_screen.scaling < FIELDS_SCALE {
            ui.allocate_space(vec2(0.0, ROW));
        } else {
            pin_row(ui, |ui| _ = ui.add(egui::Label::new(RichText::new(label).color(color)).extend()));
        }
        self.pin(ui, at, true)
    }

    fn has_footer(&mut self, node: &usize) -> bool {
        self.graph.nodes[*node].has_fields
    }

    fn show_footer(&mut self, node: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<usize>) {
        let shown = &self.graph.nodes[node.0];
        // Fields are most of a node's cost. Where they cannot be read, only their room is kept,
        // once it has been the same in two frames. A problem changes it.
        let id = ui.id().with((&shown.key, shown.alarm));
        let measured = ui.data(|data| data.get_temp::<(Vec2, bool)>(id));
        let is_legible = |size| {
            self.to_screen.scaling >= FIELDS_SCALE && ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, size))
        };
        if let Some((size, true)) = measured
            && !is_legible(size)
            && !self.selected.contains(&shown.key)
        {
            ui.allocate_space(size);
            return;
        }
        let fields =
            ui.allocate_ui_with_layout(vec2(shown.width, 0.0), egui::Layout::top_down(egui::Align::Min), |ui| {
                self.contents.fields(ui, node.0)
            });
        let size = fields.response.rect.size();
        ui.data_mut(|data| data.insert_temp(id, (size, measured.is_some_and(|(old, _)| old == size))));
    }

    fn final_node_rect(&mut self, node: NodeId, rect: Rect, ui: &mut Ui, _: &mut Snarl<usize>) {
        self.rects.push((node.0, rect));
        let shown = &self.graph.nodes[node.0];
        if self.to_screen.scaling < FIELDS_SCALE {
            return;
        }
        for (is_output, count, x, side) in
            [(false, shown.inputs.len(), rect.left(), "Input"), (true, shown.outputs.len(), rect.right(), "Output")]
        {
            for (index, y) in
                (0..count).filter_map(|index| Some((index, *self.pin_heights.get(&((node.0, index), is_output))?)))
            {
                let pin = ui.interact(
                    Rect::from_center_size(pos2(x, y), Vec2::splat(PIN_SIZE)),
                    ui.id().with((side, node, index)),
                    Sense::hover(),
                );
                pin.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("{side} {index} of {}", shown.key))
                });
            }
        }
    }

    fn has_node_menu(&mut self, node: &usize) -> bool {
        !self.graph.nodes[*node].is_fixed
    }

    fn show_node_menu(&mut self, node: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<usize>) {
        widgets::menu_items(ui, |ui| {
            if self.contents.menu(ui, node.0) {
                return;
            }
            let edits = [
                (SelectionEdit::Duplicate, "Duplicate", "Ctrl+D"),
                (SelectionEdit::Copy, "Copy", "Ctrl+C"),
                (SelectionEdit::Cut, "Cut", "Ctrl+X"),
                (SelectionEdit::Delete, "Delete", "Del"),
            ];
            for (edit, name, keys) in edits {
                let keys = widgets::keys(ui.ctx(), keys);
                self.edit = self.edit.or(widgets::explained_item(ui, name, &keys, false).clicked().then_some(edit));
            }
        });
    }

    fn has_dropped_wire_menu(&mut self, pins: AnyPins, _: &mut Snarl<usize>) -> bool {
        self.dropped = match pins {
            AnyPins::Out(pins) => pins.first().map(|pin| Loose::Output((pin.node.0, pin.output))),
            AnyPins::In(pins) => pins.first().map(|pin| Loose::Input((pin.node.0, pin.input))),
        };
        // The canvas opens its own, which can be searched.
        false
    }

    fn connect(&mut self, from: &OutPin, to: &InPin, _: &mut Snarl<usize>) {
        self.gesture = Some(Gesture::Connect(wire(from.id, to.id)));
    }

    fn draw_background(
        &mut self,
        pattern: Option<&BackgroundPattern>,
        viewport: &Rect,
        snarl_style: &SnarlStyle,
        style: &egui::Style,
        painter: &egui::Painter,
        _: &Snarl<usize>,
    ) {
        pattern.inspect(|pattern| pattern.draw(viewport, snarl_style, style, painter));
        self.wire_layer = Some((painter.clone(), painter.add(egui::Shape::Noop)));
    }

    fn current_transform(&mut self, to_global: &mut TSTransform, _: &mut Snarl<usize>) {
        if self.given.is_some_and(|given| given != *to_global) {
            self.to_screen = *to_global;
        }
        *to_global = self.to_screen;
    }
}
