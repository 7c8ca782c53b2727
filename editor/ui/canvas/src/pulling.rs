//! Dragging a new wire from a pin, and moving the ends of wires that are there.

use egui::{CursorIcon, Key, PointerButton, Pos2, Response};

use crate::dragging::Handle;
use crate::scene::Scene;
use crate::{Loose, Wire, wires};

/// How near its pin a wire is taken by its end.
const END: f32 = 56.0;

#[derive(Clone)]
pub struct Pull {
    pub pin: Loose,
    /// The wires whose ends were lifted off that pin. With none, a new wire starts there.
    pub carried: Vec<Wire>,
}

/// What letting go of a pull comes to.
pub enum Release {
    Connect(Wire),
    Rewire(Vec<(Wire, Wire)>),
    /// A new wire, over empty space.
    Loose(Loose),
}

impl Pull {
    /// The ends that stay where they are.
    fn anchors(&self) -> Vec<Loose> {
        let far_end = |wire: &Wire| if self.pin.is_output() { Loose::Input(wire.to) } else { Loose::Output(wire.from) };
        if self.carried.is_empty() { vec![self.pin] } else { self.carried.iter().map(far_end).collect() }
    }

    fn wants_output(&self) -> bool {
        self.pin.is_output() != self.carried.is_empty()
    }

    fn on(self, target: Loose) -> Option<Release> {
        let moved = |wire: Wire| match target {
            Loose::Output(from) => (wire, Wire { from, ..wire }),
            Loose::Input(to) => (wire, Wire { to, ..wire }),
        };
        match (self.pin, target) {
            _ if self.pin == target => None,
            (Loose::Output(from), Loose::Input(to)) | (Loose::Input(to), Loose::Output(from)) => {
                Some(Release::Connect(Wire { from, to }))
            }
            _ => Some(Release::Rewire(self.carried.into_iter().map(moved).collect())),
        }
    }
}

impl Scene<'_> {
    /// Follows the wires that are being dragged. Escape or the right button gives them up.
    pub fn pull(&mut self, background: &Response) {
        let Some(pointer) = self.pointer() else {
            self.memory.pull = None;
            return self.waiting_wire();
        };
        self.grip(background, pointer);
        let Some(pull) = self.memory.pull.take() else { return self.waiting_wire() };
        let is_stale = pull.carried.iter().any(|wire| !self.graph.wires.contains(wire));
        if is_stale
            || self.ui.input(|input| input.pointer.secondary_down())
            || widgets::is_pressed(&self.ui, Key::Escape)
        {
            return self.ui.ctx().request_repaint();
        }
        let target = self.target(&pull);
        if self.ui.input(|input| input.pointer.primary_down()) {
            let end = target.and_then(|pin| self.position_of(pin)).unwrap_or(pointer);
            for anchor in pull.anchors() {
                self.loose_wire(anchor, end);
            }
            self.memory.pull = Some(pull);
            return;
        }
        self.ui.ctx().request_repaint();
        let is_on_node = self.pointed.pin.is_some() || matches!(self.pointed.handle, Some(Handle::Node(_)));
        match target {
            Some(target) => self.pointed.released = pull.on(target),
            None if is_on_node || !background.contains_pointer() => {}
            None if pull.carried.is_empty() => self.pointed.released = Some(Release::Loose(pull.pin)),
            None => self.pointed.cut = pull.carried,
        }
    }

    /// A press on a wire near one of its ends takes that end, once the pointer moves.
    fn grip(&mut self, background: &Response, pointer: Pos2) {
        if background.drag_started_by(PointerButton::Primary) && self.memory.gripped.is_some() {
            self.memory.pull = self.memory.gripped.take();
        }
        let end = self.pointed.wire.and_then(|wire| self.end_near(wire, pointer));
        if end.is_some() && self.memory.pull.is_none() {
            self.ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if self.ui.input(|input| input.pointer.primary_pressed()) {
            self.memory.gripped = end;
        }
    }

    fn end_near(&self, wire: Wire, pointer: Pos2) -> Option<Pull> {
        let distance = |pin| self.position_of(pin).map_or(f32::INFINITY, |at| at.distance(pointer));
        let (from, to) = (Loose::Output(wire.from), Loose::Input(wire.to));
        let pin = if distance(from) < distance(to) { from } else { to };
        (distance(pin) <= END).then(|| Pull { pin, carried: vec![wire] })
    }

    /// The pin under the pointer, or else the one that fits on the node there.
    fn target(&self, pull: &Pull) -> Option<Loose> {
        let node = match (self.pointed.pin, self.pointed.handle) {
            (Some(pin), _) if pin.is_output() == pull.wants_output() => return Some(pin),
            (Some(pin), _) => pin.node(),
            (None, Some(Handle::Node(node))) => node,
            _ => return None,
        };
        if pull.anchors().iter().any(|anchor| anchor.node() == node) {
            return None;
        } else if pull.wants_output() {
            return self.graph.main_output(node).map(Loose::Output);
        }
        let mut inputs = (0..self.graph.nodes[node].inputs.len()).map(|input| Loose::Input((node, input)));
        if inputs.len() == 1 { inputs.next() } else { inputs.find(|input| self.graph.wires_at(*input).is_empty()) }
    }

    /// While the node menu is open, the wire still reaches to where it was dropped.
    fn waiting_wire(&self) {
        if let Some(menu) = &self.memory.menu
            && let Some(pin) = menu.loose
        {
            self.loose_wire(pin, menu.place);
        }
    }

    fn loose_wire(&self, anchor: Loose, end: Pos2) {
        let Some(start) = self.position_of(anchor) else { return };
        let (from, to) = if anchor.is_output() { (start, end) } else { (end, start) };
        self.ui.painter().add(wires::loose_line(from, to, self.palette.accent));
    }
}
