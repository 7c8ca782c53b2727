//! Selecting, moving and wiring nodes without a mouse.

use egui::{Key, Modifiers, Pos2, Rect, Vec2, vec2};
use egui_phosphor::regular as icon;
use widgets::theme::palette;

use crate::gestures::Canvas;
use crate::memory::{Memory, takes_keys};
use crate::{Gesture, Graph, Loose, Offer, Wire};

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::UP),
    (Key::ArrowDown, Vec2::DOWN),
];
const NUDGE: f32 = 20.0;
/// From a node to the one that is added after it.
const GAP: f32 = 56.0;

/// Where the node menu opens, and for which pin.
type Follower = (Pos2, Option<Loose>);

fn only_selected(graph: &Graph, memory: &Memory) -> Option<usize> {
    graph.nodes.iter().position(|node| memory.selected.len() == 1 && memory.selected.contains(&node.key))
}

/// The selected node, if wires can leave it.
pub(super) fn wired_node(graph: &Graph, memory: &Memory) -> Option<usize> {
    only_selected(graph, memory).filter(|&node| !graph.nodes[node].outputs.is_empty())
}

/// The nearest that way. Being off to the side counts double.
fn neighbour(rects: &[Rect], from: usize, way: Vec2) -> Option<usize> {
    let cost = |rect: &Rect| {
        let offset = rect.left_top() - rects[from].left_top();
        (offset.dot(way) > 1.0).then(|| offset.dot(way) + 2.0 * offset.dot(way.rot90()).abs())
    };
    let costs = rects.iter().enumerate().filter_map(|(node, rect)| Some((node, cost(rect)?)));
    costs.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(node, _)| node)
}

impl Canvas<'_> {
    pub fn follow_arrows<T>(&mut self, rects: &[Rect], positions: &mut [Pos2]) -> Option<Gesture<T>> {
        if !takes_keys(self.ui, self.memory) || self.ui.memory(|memory| memory.focused().is_some()) {
            return None;
        }
        let (selected, ctx) = (only_selected(self.graph, self.memory), self.ui.ctx().clone());
        let is_pressed = |modifiers: Modifiers, key| {
            ctx.input_mut(|input| input.modifiers.alt == modifiers.alt && input.consume_key(modifiers, key))
        };
        for (key, way) in ARROWS {
            if !self.graph.is_read_only && !self.memory.selected.is_empty() && is_pressed(Modifiers::SHIFT, key) {
                let moved =
                    self.graph.nodes.iter().zip(positions).filter(|(node, _)| self.memory.selected.contains(&node.key));
                moved.for_each(|(_, position)| *position += way * NUDGE);
                return Some(Gesture::Move);
            } else if is_pressed(Modifiers::NONE, key)
                && let Some(next) = selected.map_or(Some(0), |from| neighbour(rects, from, way))
                && let Some(node) = self.graph.nodes.get(next)
            {
                (self.memory.selected, self.memory.must_show_selected) = ([node.key.clone()].into(), true);
                ctx.request_repaint();
            }
        }
        // The Enter that ends typing in a field is not meant for the node.
        selected.filter(|_| !widgets::was_typing(&ctx) && is_pressed(Modifiers::NONE, Key::Enter)).map(Gesture::Open)
    }

    /// Lists where each output of the selected node goes or could go.
    pub fn wire_menu<T>(&mut self, is_asked: bool, rects: &[Rect]) -> (Option<Gesture<T>>, Option<Follower>) {
        let node = wired_node(self.graph, self.memory).filter(|_| is_asked || self.memory.is_wiring);
        self.memory.is_wiring = node.is_some();
        let Some(node) = node else { return (None, None) };
        let mut beside = rects[node].right_top() + vec2(GAP, 0.0);
        while let Some(taken) = rects.iter().find(|rect| rect.expand(GAP / 4.0).contains(beside)) {
            beside.y = taken.bottom() + GAP / 2.0;
        }
        let (at, mut is_open) = (self.to_graph.inverse() * beside, true);
        let list =
            |picking: &widgets::Picking| widgets::fuzzy(&picking.search, self.wirings(node), |offer| &offer.title);
        let picked =
            widgets::picker_at(self.ui, self.id.with("wires"), at, is_asked, &mut is_open, "Search wires", list);
        self.memory.is_wiring = picked.is_none() && (is_open || is_asked);
        self.memory.has_keyboard |= picked.is_some();
        match picked.map(|offer| offer.value) {
            None => (None, None),
            Some(Err(loose)) => (None, Some((at, Some(loose)))),
            Some(Ok(wire)) if self.graph.wires.contains(&wire) => (Some(Gesture::Disconnect(vec![wire])), None),
            Some(Ok(wire)) => (Some(Gesture::Connect(wire)), None),
        }
    }

    fn wirings(&self, node: usize) -> Vec<Offer<Result<Wire, Loose>>> {
        let (nodes, ink) = (&self.graph.nodes, palette(self.ui).label);
        let mut offers = Vec::new();
        for (output, label) in nodes[node].outputs.iter().enumerate() {
            let from = (node, output);
            let mut offer = |to: &str, detail: &str, icon, value| {
                let title = format!("{label} → {to}").trim().to_owned();
                offers.push(Offer { title, detail: detail.into(), icon, value });
            };
            offer("a new node…", "", (icon::PLUS, ink), Err(Loose::Output(from)));
            for (index, other) in nodes.iter().enumerate() {
                for (input, pin) in other.inputs.iter().enumerate() {
                    let (wire, words) = (Wire { from, to: (index, input) }, [&*other.title, &other.subtitle, pin]);
                    let to = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
                    match self.graph.wires.contains(&wire) {
                        true => offer(&to, "Remove", (icon::X, ink), Ok(wire)),
                        false => offer(&to, "", (other.icon, other.color), Ok(wire)),
                    }
                }
            }
        }
        offers
    }
}
