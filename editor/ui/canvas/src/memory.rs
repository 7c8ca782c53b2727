//! What a canvas keeps between frames, and the part of it that its owner may read and set.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use egui::emath::TSTransform;
use egui::{Id, Pos2, Rect, Ui, Vec2};

use crate::adding::Menu;
use crate::comments::Retitling;
use crate::dragging::Drag;
use crate::layout::Arrangement;
use crate::measure::Measure;
use crate::pulling::Pull;
use crate::selecting::Boxing;
use crate::{Graph, Wire};

/// Where the user has put the nodes of a graph that has no layout, by their keys.
pub type Places = BTreeMap<String, [f32; 2]>;

#[derive(Clone, Default)]
pub struct Memory {
    /// From the graph to the canvas's top left corner. `None` until it has been framed.
    pub view: Option<TSTransform>,
    /// The first framing, and the size of canvas that it was for.
    pub framed: Option<(TSTransform, Vec2)>,
    /// The latest scrolling came from a wheel, which zooms, and not from a trackpad, which pans.
    pub has_wheel: bool,
    /// On the screen, in the last frame.
    pub toolbar: Option<Rect>,
    /// Of the nodes in the last frame, and what is known of the size of each.
    keys: Vec<String>,
    pub measures: Vec<Measure>,
    comment_count: usize,
    pub arrangement: Arrangement,
    pub places: Places,
    pub selected: HashSet<String>,
    /// It may name a node that an edit of this frame is about to make or rename.
    is_selection_new: bool,
    pub selected_comments: BTreeSet<usize>,
    /// Where the left button last went down, in the graph.
    pub pressed_at: Pos2,
    pub boxing: Option<Boxing>,
    pub drag: Option<Drag>,
    /// The end of a wire on which the button went down, until that turns out to be a drag.
    pub gripped: Option<Pull>,
    pub pull: Option<Pull>,
    pub retitling: Option<Retitling>,
    pub menu: Option<Menu>,
    /// The wire whose menu is open.
    pub menu_wire: Option<Wire>,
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
        if !std::mem::take(&mut self.is_selection_new) && !self.selected.is_empty() {
            let keys: HashSet<&String> = graph.nodes.iter().map(|node| &node.key).collect();
            self.selected.retain(|key| keys.contains(key));
        }
        let comments = graph.comments.len();
        self.selected_comments.retain(|comment| *comment < comments);
        self.retitling.take_if(|retitling| retitling.comment >= comments);
        if std::mem::replace(&mut self.comment_count, comments) != comments {
            self.drag = None;
        }
        if self.keys.iter().eq(graph.nodes.iter().map(|node| &node.key)) {
            return;
        }
        // These name nodes by their indices, which an undo or a reload has just changed.
        (self.drag, self.gripped, self.pull, self.menu, self.menu_wire) = Default::default();
        let known: HashMap<String, Measure> = self.keys.drain(..).zip(self.measures.drain(..)).collect();
        for node in &graph.nodes {
            self.keys.push(node.key.clone());
            self.measures.push(known.get(&node.key).copied().unwrap_or_default());
        }
    }

    /// `None` for a node that is yet to be placed.
    pub fn kept_positions(&self, graph: &Graph) -> Vec<Option<Pos2>> {
        graph.nodes.iter().map(|node| self.places.get(&node.key).map(Pos2::from).or(node.position)).collect()
    }

    pub fn selected_nodes(&self, graph: &Graph) -> Vec<usize> {
        (0..graph.nodes.len()).filter(|node| self.selected.contains(&graph.nodes[*node].key)).collect()
    }

    pub fn only_selected(&self, graph: &Graph) -> Option<usize> {
        if self.selected.len() == 1 { self.selected_nodes(graph).pop() } else { None }
    }

    pub fn has_selection(&self) -> bool {
        !self.selected.is_empty() || !self.selected_comments.is_empty()
    }

    pub fn select(&mut self, keys: impl IntoIterator<Item = String>) {
        (self.selected, self.is_selection_new) = (keys.into_iter().collect(), true);
        self.selected_comments.clear();
    }

    /// If just one node is selected.
    pub fn selected_height(&self, graph: &Graph) -> Option<f32> {
        let [node] = self.selected_nodes(graph)[..] else { return None };
        self.measures[node].is_known().then(|| self.measures[node].size(&graph.nodes[node]).y)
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
    memory_of(ctx, canvas, |memory| memory.select(keys));
}

/// Adds comment boxes to the selection.
pub fn select_comments(ctx: &egui::Context, canvas: Id, comments: impl IntoIterator<Item = usize>) {
    memory_of(ctx, canvas, |memory| memory.selected_comments.extend(comments));
}

/// Empty until the user has moved or changed something, and for a graph that has a layout.
pub fn places(ctx: &egui::Context, canvas: Id) -> Places {
    memory_of(ctx, canvas, |memory| memory.places.clone())
}

/// It may be called before the canvas is first shown.
pub fn restore_places(ctx: &egui::Context, canvas: Id, mut places: Places) {
    places.retain(|_, place| place.iter().all(|side| side.abs() <= 1e6));
    memory_of(ctx, canvas, |memory| memory.places = places);
}

/// Selects nodes, and brings them into sight.
pub fn reveal(ctx: &egui::Context, canvas: Id, keys: impl IntoIterator<Item = String>) {
    memory_of(ctx, canvas, |memory| {
        memory.select(keys);
        memory.must_show_selected = true;
    });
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
    memory_of(ctx, canvas, |memory| memory.has_keyboard && memory.has_selection())
}

pub fn takes_keys(ui: &Ui, memory: &Memory) -> bool {
    let ctx = ui.ctx();
    // Hovering is enough, unless a control elsewhere has the focus.
    let is_hovered = ctx.pointer_hover_pos().is_some_and(|pointer| ui.max_rect().contains(pointer));
    (memory.has_keyboard || (is_hovered && ctx.memory(|memory| memory.focused().is_none())))
        && !ctx.text_edit_focused()
        && !ctx.any_popup_open()
        && ctx.memory(|memory| memory.top_modal_layer().is_none())
}
