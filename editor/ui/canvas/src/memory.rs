//! What a canvas keeps between frames, and the part of it that its owner may read and set.

use std::collections::{HashMap, HashSet};

use egui::emath::TSTransform;
use egui::{Id, Pos2, Ui, Vec2};

use crate::layout::Arrangement;
use crate::measure::Measure;
use crate::{Graph, Loose};

#[derive(Clone, Default)]
pub struct Memory {
    /// From the graph to the canvas's top left corner. `None` until it has been framed.
    pub view: Option<TSTransform>,
    /// The first framing, and the size of canvas that it was for.
    pub framed: Option<(TSTransform, Vec2)>,
    /// Of the nodes in the last frame, and what is known of the size of each.
    keys: Vec<String>,
    pub measures: Vec<Measure>,
    pub arrangement: Arrangement,
    pub selected: HashSet<String>,
    /// Where a selection box started, in the graph.
    pub box_start: Option<Pos2>,
    /// The pin from which a new wire is being dragged.
    pub pulled: Option<Loose>,
    /// Where the node menu is open, on the screen.
    pub menu: Option<(Pos2, Option<Loose>)>,
    /// Whether the list of the selected node's wires is open.
    pub is_wiring: bool,
    /// It was last clicked or gone to, so keys are meant for it.
    pub has_keyboard: bool,
    pub must_show_selected: bool,
    pub refusal: Option<String>,
}

impl Memory {
    /// Keeps what is known of each node with its key, while nodes come and go.
    pub fn follow(&mut self, graph: &Graph) {
        self.selected.retain(|key| graph.nodes.iter().any(|node| node.key == *key));
        if self.keys.iter().eq(graph.nodes.iter().map(|node| &node.key)) {
            return;
        }
        let known: HashMap<String, Measure> = self.keys.drain(..).zip(self.measures.drain(..)).collect();
        for node in &graph.nodes {
            self.keys.push(node.key.clone());
            self.measures.push(known.get(&node.key).copied().unwrap_or_default());
        }
    }

    pub fn sizes(&self, graph: &Graph) -> Vec<Vec2> {
        self.measures.iter().zip(&graph.nodes).map(|(measure, node)| measure.size(node)).collect()
    }
}

fn memory_of<R>(ctx: &egui::Context, canvas: Id, change: impl FnOnce(&mut Memory) -> R) -> R {
    ctx.data_mut(|data| change(data.get_temp_mut_or_default(canvas)))
}

pub fn forget(ctx: &egui::Context, canvas: Id) {
    ctx.data_mut(|data| data.remove::<Memory>(canvas));
}

/// The key of the selected node, if just one is.
pub fn selected(ctx: &egui::Context, canvas: Id) -> Option<String> {
    memory_of(ctx, canvas, |memory| memory.selected.iter().next().filter(|_| memory.selected.len() == 1).cloned())
}

pub fn select(ctx: &egui::Context, canvas: Id, keys: impl IntoIterator<Item = String>) {
    memory_of(ctx, canvas, |memory| memory.selected = keys.into_iter().collect());
}

/// Selects nodes, and brings them into sight.
pub fn reveal(ctx: &egui::Context, canvas: Id, keys: impl IntoIterator<Item = String>) {
    memory_of(ctx, canvas, |memory| (memory.selected, memory.must_show_selected) = (keys.into_iter().collect(), true));
}

/// Says why a gesture was not carried out, until the next click.
pub fn refuse(ctx: &egui::Context, canvas: Id, reason: String) {
    memory_of(ctx, canvas, |memory| memory.refusal = Some(reason));
}

pub fn give_keyboard(ctx: &egui::Context, canvas: Id, has_keyboard: bool) {
    memory_of(ctx, canvas, |memory| memory.has_keyboard = has_keyboard);
}

/// Whether a shortcut such as Ctrl+D is meant for selected nodes.
pub fn holds_a_selection(ctx: &egui::Context, canvas: Id) -> bool {
    memory_of(ctx, canvas, |memory| memory.has_keyboard && !memory.selected.is_empty())
}

pub fn takes_keys(ui: &Ui, memory: &Memory) -> bool {
    let ctx = ui.ctx();
    (memory.has_keyboard || ctx.pointer_hover_pos().is_some_and(|pointer| ui.max_rect().contains(pointer)))
        && !ctx.text_edit_focused()
        && !ctx.any_popup_open()
        && ctx.memory(|memory| memory.top_modal_layer().is_none())
}
