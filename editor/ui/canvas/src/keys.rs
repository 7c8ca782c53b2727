//! Selecting, moving and wiring nodes without a mouse.

use egui::{Key, Modifiers, Rect, Vec2};
use egui_phosphor::regular as icon;
use widgets::theme::palette;

use crate::gestures::Canvas;
use crate::memory::takes_keys;
use crate::{Gesture, Loose, Offer, Wire};

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::UP),
    (Key::ArrowDown, Vec2::DOWN),
];
const NUDGE: f32 = 20.0;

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
    pub fn follow_arrows<T>(&mut self) -> Option<Gesture<T>> {
        if !takes_keys(self.ui, self.memory) || self.ui.memory(|memory| memory.focused().is_some()) {
            return None;
        }
        let (selected, ctx) = (self.memory.only_selected(self.graph), self.ui.ctx().clone());
        let is_pressed = |modifiers: Modifiers, key| {
            ctx.input_mut(|input| input.modifiers.alt == modifiers.alt && input.consume_key(modifiers, key))
        };
        for (key, way) in ARROWS {
            if let Some(&comment) = self.memory.selected_comments.first()
                && is_pressed(Modifiers::COMMAND, key)
            {
                let resized = &mut self.board.comments[comment];
                resized.resize(Vec2::splat(1.0), way * NUDGE);
                return Some(Gesture::Comment(crate::CommentEdit::Resize));
            } else if self.memory.has_selection() && is_pressed(Modifiers::SHIFT, key) {
                let moved = self.with_contents();
                self.board.shift(&moved, way * NUDGE);
                return Some(Gesture::Move);
            } else if is_pressed(Modifiers::NONE, key)
                && let Some(next) = selected.map_or(Some(0), |from| neighbour(&self.board.frames, from, way))
                && let Some(node) = self.graph.nodes.get(next)
            {
                self.memory.select([node.key.clone()]);
                self.memory.must_show_selected = true;
                ctx.request_repaint();
            }
        }
        // The Enter that ends typing in a field is not meant for the node.
        let node = selected?;
        (!widgets::was_typing(&ctx) && is_pressed(Modifiers::NONE, Key::Enter)).then_some(Gesture::Open(node))
    }

    /// Lists where each output of the selected node goes or could go.
    pub fn wire_menu<T>(&mut self, is_asked: bool) -> Option<Gesture<T>> {
        if !std::mem::take(&mut self.memory.is_wiring) && !is_asked {
            return None;
        }
        let node = self.memory.only_selected(self.graph)?;
        let (at, mut is_open) = (self.on_screen(self.after((node, 0))), true);
        let list =
            |picking: &widgets::Picking| widgets::fuzzy(&picking.search, self.wirings(node), |offer| &offer.title);
        let picked =
            widgets::picker_at(self.ui, self.id.with("wires"), at, is_asked, &mut is_open, "Search wires", list);
        self.memory.is_wiring = picked.is_none() && (is_open || is_asked);
        self.memory.has_keyboard |= picked.is_some();
        match picked?.value {
            Err(loose) => {
                self.offer_from(loose, None, true);
                None
            }
            Ok(wire) if self.graph.wires.contains(&wire) => Some(Gesture::Disconnect(vec![wire])),
            Ok(wire) => Some(Gesture::Connect(wire)),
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
