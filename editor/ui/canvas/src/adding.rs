//! The node menu, and where the node that is picked from it goes.

use egui::{Pos2, Rect, vec2};

use crate::gestures::Canvas;
use crate::metrics::{INSET, NEW_NODE, NODE_GAP, TITLE_PIN_DEPTH, pin_position};
use crate::{Contents, Gesture, Loose, Pin, Wire};

/// A wire that is dropped this nearly level is made straight.
const LEVEL: f32 = 28.0;

#[derive(Clone)]
pub struct Menu {
    /// In the graph: where the new node's pin goes.
    pub place: Pos2,
    pub loose: Option<Loose>,
    within: Vec<Wire>,
    /// It was asked for on a wire, so only nodes that a wire can run through are listed.
    is_on_wire: bool,
    is_new: bool,
}

impl Canvas<'_> {
    fn pin_position(&self, pin: Loose) -> Pos2 {
        pin_position(&self.graph.nodes[pin.node()], pin, self.board.frames[pin.node()])
    }

    /// Where the input of the next node after this output goes.
    pub fn after(&self, output: Pin) -> Pos2 {
        self.pin_position(Loose::Output(output)) + vec2(NODE_GAP.x, 0.0)
    }

    /// The nearest point of the canvas's own area.
    pub fn on_screen(&self, place: Pos2) -> Pos2 {
        self.area.clamp(self.to_graph.inverse() * place)
    }

    pub fn offer_at(&mut self, place: Pos2) {
        self.memory.menu = Some(Menu { place, loose: None, within: Vec::new(), is_on_wire: false, is_new: true });
    }

    pub fn offer_on(&mut self, wire: Wire) {
        let (place, loose) = (self.after(wire.from), Some(Loose::Output(wire.from)));
        self.memory.menu = Some(Menu { place, loose, within: vec![wire], is_on_wire: true, is_new: true });
    }

    /// If it `splices`, the new node goes into the wires that the pin has. A value's output just gets one more reader.
    pub fn offer_from(&mut self, pin: Loose, dropped_at: Option<Pos2>, splices: bool) {
        let start = self.pin_position(pin);
        let mut place = dropped_at.unwrap_or(start);
        if (place.y - start.y).abs() < LEVEL {
            let beyond =
                if pin.is_output() { place.x.max(start.x + NODE_GAP.x) } else { place.x.min(start.x - NODE_GAP.x) };
            place = Pos2::new(beyond, start.y);
        }
        let splices = splices && self.graph.has_layout && (self.graph.is_ordered || !pin.is_output());
        let within = if splices { self.graph.wires_at(pin) } else { Vec::new() };
        self.memory.menu = Some(Menu { place, loose: Some(pin), within, is_on_wire: false, is_new: true });
    }

    /// For the key or the button: on the wire under the pointer, after the selected node, or else by itself.
    pub fn offer(&mut self) {
        let last = if self.graph.nodes.len() == 1 { Some(0) } else { self.memory.only_selected(self.graph) };
        match (self.pointed.wire, last.and_then(|node| self.graph.main_output(node))) {
            (Some(wire), _) if self.graph.has_layout => self.offer_on(wire),
            (_, Some(output)) if self.graph.has_layout && (self.graph.is_ordered || self.memory.has_selection()) => {
                self.offer_from(Loose::Output(output), None, true)
            }
            _ => self.offer_at(self.spot()),
        }
    }

    pub fn node_menu<C: Contents>(&mut self, contents: &C) -> Option<Gesture<C::Offered>> {
        let mut menu = self.memory.menu.take()?;
        if menu.within.iter().any(|wire| !self.graph.wires.contains(wire)) {
            return None;
        }
        let list = |picking: &widgets::Picking| {
            let mut found = contents.found(menu.loose, &picking.search);
            if menu.is_on_wire {
                let fitting = contents.found(Some(Loose::Input(menu.within[0].to)), &picking.search);
                found.retain(|offer| fitting.iter().any(|other| other.title == offer.title));
            }
            found
        };
        let (at, mut is_open) = (self.on_screen(menu.place), true);
        let picked =
            widgets::picker_at(self.ui, self.id.with("menu"), at, menu.is_new, &mut is_open, "Search nodes", list);
        let Some(picked) = picked else {
            if std::mem::take(&mut menu.is_new) || is_open {
                self.memory.menu = Some(menu);
            }
            return None;
        };
        (self.memory.has_keyboard, self.memory.must_show_selected) = (true, true);
        let Menu { place, loose, within, .. } = menu;
        let width = if matches!(loose, Some(Loose::Input(_))) { NEW_NODE.x } else { 0.0 };
        let wanted = Rect::from_min_size(place - vec2(width, TITLE_PIN_DEPTH), NEW_NODE);
        let at = self.board.make_room(self.graph, wanted, &within, None).min + INSET;
        Some(Gesture::Add { value: picked.value, at, loose, within })
    }
}
