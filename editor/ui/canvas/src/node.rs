//! Draws one node: its frame, title and pins, and the widgets that its owner puts on it.

use egui::{
    Align, Align2, Color32, CornerRadius, Id, Layout, Rect, Response, Sense, Shadow, Shape, StrokeKind, Ui, UiBuilder,
    Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use widgets::theme::{self, GAP, Palette, ROW};

use crate::measure::{Extent, SPACING, fields_depth};
use crate::metrics::{
    DISTANT_TEXT, HEADER_HEIGHT, INSET, OUTLINE, TITLE_HEIGHT, pin_depth, pin_position, row_depth, row_height, row_of,
};
use crate::{Contents, Loose, Node, Pin};

const CORNER: u8 = 6;
const PIN_SIZE: f32 = 11.0;

/// The part of [`Contents`] that draws. It can be `dyn`, so the canvas is compiled once for all kinds of graph.
pub trait NodeWidgets {
    fn input(&mut self, ui: &mut Ui, pin: Pin, label: &str);
    fn fields(&mut self, ui: &mut Ui, node: usize);
    fn tools(&mut self, ui: &mut Ui, takes_keys: bool);
}

impl<C: Contents> NodeWidgets for C {
    fn input(&mut self, ui: &mut Ui, pin: Pin, label: &str) {
        Contents::input(self, ui, pin, label);
    }

    fn fields(&mut self, ui: &mut Ui, node: usize) {
        Contents::fields(self, ui, node);
    }

    fn tools(&mut self, ui: &mut Ui, takes_keys: bool) {
        Contents::tools(self, ui, takes_keys);
    }
}

/// A node where it stands in this frame.
pub struct Placed<'a> {
    pub node: &'a Node,
    pub index: usize,
    pub id: Id,
    pub frame: Rect,
    pub palette: &'static Palette,
}

impl Placed<'_> {
    pub fn backdrop(&self, is_selected: bool) -> Shape {
        let (node, palette) = (self.node, self.palette);
        let outline = if is_selected {
            palette.accent
        } else if node.is_lit {
            palette.warning
        } else {
            node.alarm.map_or(palette.hover.lerp_to_gamma(palette.label, 0.15), |(_, color)| color)
        };
        let mut shapes = Vec::with_capacity(3);
        if node.is_lit {
            let glow = Shadow { offset: [0, 0], blur: 14, spread: 3, color: palette.warning.gamma_multiply(0.6) };
            shapes.push(glow.as_shape(self.frame, CORNER).into());
        }
        let body =
            egui::epaint::RectShape::new(self.frame, CORNER, palette.raised, (OUTLINE, outline), StrokeKind::Inside);
        let inside = self.frame.shrink(OUTLINE);
        let lower = if inside.height() > HEADER_HEIGHT + 1.0 { 0 } else { CORNER - 1 };
        let header = Shape::rect_filled(
            inside.with_max_y(inside.top() + HEADER_HEIGHT),
            CornerRadius { nw: CORNER - 1, ne: CORNER - 1, sw: lower, se: lower },
            palette.panel.lerp_to_gamma(node.color, 0.3),
        );
        shapes.extend([body.into(), header]);
        if is_selected {
            shapes.push(Shape::rect_stroke(self.frame, CORNER, (1.0, outline), StrokeKind::Outside));
        }
        Shape::Vec(shapes)
    }

    /// One that `is_distant` is large, to be read from far out.
    pub fn title(&self, ui: &Ui, is_distant: bool) {
        let (node, ink) = (self.node, self.palette.text);
        let line = Rect::from_min_size(self.frame.min + INSET + vec2(SPACING, 0.0), vec2(node.width, TITLE_HEIGHT));
        ui.interact(line, self.id.with("title"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("Node {}", node.key)));
        if !ui.is_rect_visible(line.expand(SPACING)) {
            return;
        }
        let (painter, middle) = (ui.painter(), line.center().y);
        if is_distant {
            let (start, width) = (pos2(self.frame.left() + INSET.x, middle), self.frame.width() - 2.0 * INSET.x);
            let ink = node.alarm.map_or(ink, |(_, color)| color);
            widgets::paint_line(ui, start, width, &node.title, theme::strong(DISTANT_TEXT), ink);
            return;
        }
        let (icon, color) = node.alarm.unwrap_or((node.icon, ink));
        let icon = painter.text(pos2(line.left() - SPACING, middle), Align2::LEFT_CENTER, icon, theme::body(), color);
        let (left, mut right) = (icon.right() + SPACING, line.right());
        let left =
            widgets::paint_line(ui, pos2(left, middle), right - left, &node.title, theme::strong(theme::TEXT), ink)
                + 8.0;
        if !node.value.is_empty() {
            right = painter.text(line.right_center(), Align2::RIGHT_CENTER, &node.value, theme::body(), ink).left();
        }
        widgets::paint_line(ui, pos2(left, middle + 0.5), right - left, &node.subtitle, theme::small(), ink);
    }

    /// The rows beside the pins, and the fields under them. These are most of a node's cost.
    pub fn lay_out(&self, ui: &mut Ui, contents: &mut dyn NodeWidgets) -> Extent {
        let (node, frame, mut extent) = (self.node, self.frame, Extent::default());
        let mut child = |id: Id, corner: Vec2, size: Vec2, layout| {
            let rect = Rect::from_min_size(frame.min + corner, size);
            ui.new_child(UiBuilder::new().id(id).max_rect(rect).layout(layout))
        };
        for (index, label) in node.inputs.iter().enumerate() {
            let Some(row) = row_of(node, Loose::Input((self.index, index))) else { continue };
            let corner = vec2(INSET.x + SPACING, row_depth(node, row));
            let mut row = child(self.id.with(index), corner, vec2(0.0, ROW), Layout::left_to_right(Align::Center));
            contents.input(&mut row, (self.index, index), label);
            extent.inputs = extent.inputs.max(SPACING + row.min_rect().width());
        }
        if node.has_fields {
            let corner = vec2(INSET.x, fields_depth(node));
            let mut fields = child(self.id.with("fields"), corner, vec2(node.width, 0.0), Layout::top_down(Align::Min));
            contents.fields(&mut fields, self.index);
            extent.fields = fields.min_rect().size();
        }
        for (index, label) in node.outputs.iter().enumerate() {
            let galley = ui.painter().layout_no_wrap(label.clone(), theme::body(), self.palette.label);
            let end = pos2(
                frame.right() - INSET.x - SPACING,
                frame.top() + pin_depth(node, Loose::Output((self.index, index))),
            );
            let rect = Align2::RIGHT_CENTER.anchor_size(end, galley.size());
            extent.outputs = extent.outputs.max(SPACING + rect.width());
            ui.painter().galley(rect.min, galley, self.palette.label);
            ui.interact(rect, self.id.with(("label", index)), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, label));
        }
        extent
    }

    pub fn pin(&self, ui: &Ui, pin: Loose) -> Response {
        let (side, index) = match pin {
            Loose::Input((_, index)) => ("Input", index),
            Loose::Output((_, index)) => ("Output", index),
        };
        // Larger than it is drawn, to be easy to catch.
        let reach = Rect::from_center_size(
            pin_position(self.node, pin, self.frame),
            vec2(ROW, ROW.min(row_height(self.node) + GAP)),
        );
        let response = ui.interact(reach, self.id.with((side, index)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Other, true, format!("{side} {index} of {}", self.node.key))
        });
        response
    }

    /// An arrowhead for a flow and a circle for a value, filled once it is wired.
    pub fn paint_pin(&self, ui: &Ui, response: &Response, color: Color32, is_flow: bool, is_wired: bool) {
        if !ui.is_rect_visible(response.rect) {
            return;
        }
        let size = if response.contains_pointer() { PIN_SIZE * 1.2 } else { PIN_SIZE };
        let rect = Rect::from_center_size(response.rect.center(), Vec2::splat(size));
        let fill = if is_wired { color } else { self.palette.chrome };
        if is_flow {
            let corners =
                vec![rect.left_top(), rect.center_top(), rect.right_center(), rect.center_bottom(), rect.left_bottom()];
            ui.painter().add(Shape::convex_polygon(corners, fill, (OUTLINE, color)));
        } else {
            ui.painter().circle(rect.center(), size / 2.0, fill, (OUTLINE, color));
        }
    }
}
