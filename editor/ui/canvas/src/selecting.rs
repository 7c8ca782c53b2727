//! Selecting by click and by box. Shift adds, Ctrl toggles, and Alt takes a box's nodes away.

use std::collections::{BTreeSet, HashSet};

use egui::{Modifiers, Rect, Response};
use widgets::theme::{RADIUS, palette};

use crate::board::Group;
use crate::dragging::Handle;
use crate::gestures::Canvas;

/// A selection box that is being drawn, with what was selected before it.
#[derive(Clone)]
pub struct Boxing {
    modifiers: Modifiers,
    nodes: HashSet<String>,
    comments: BTreeSet<usize>,
}

fn is_selected(modifiers: Modifiers, was_selected: bool, is_caught: bool) -> bool {
    if modifiers.command {
        was_selected != is_caught
    } else if modifiers.alt {
        was_selected && !is_caught
    } else {
        is_caught || (was_selected && modifiers.shift)
    }
}

impl Canvas<'_> {
    pub fn is_pointed_at(&self) -> bool {
        let ctx = self.ui.ctx();
        let Some(pointer) = ctx.pointer_interact_pos() else { return false };
        self.area.contains(pointer)
            && ctx.layer_id_at(pointer).is_none_or(|layer| layer == self.ui.layer_id() || layer.id == self.id)
    }

    pub fn selection(&self) -> Group {
        let comments = self.memory.selected_comments.iter().copied().collect();
        Group { nodes: self.memory.selected_nodes(self.graph), comments }
    }

    /// The selection, with all that is in its comment boxes.
    pub fn with_contents(&self) -> Group {
        let mut group = self.selection();
        for &comment in &self.memory.selected_comments {
            let contents = self.board.contents(comment);
            group.nodes.extend(contents.nodes);
            group.comments.extend(contents.comments);
        }
        for indices in [&mut group.nodes, &mut group.comments] {
            indices.sort_unstable();
            indices.dedup();
        }
        group
    }

    pub fn follow_pointer(&mut self, background: &Response) {
        let (is_pressed, is_primary, modifiers) =
            self.ui.input(|input| (input.pointer.any_pressed(), input.pointer.primary_pressed(), input.modifiers));
        if is_pressed && !self.ui.ctx().any_popup_open() {
            (self.memory.has_keyboard, self.memory.refusal) = (self.is_pointed_at(), None);
        }
        if is_pressed && background.contains_pointer() && self.is_pointed_at() {
            if is_primary {
                self.memory.pressed_at = self.pointer();
            }
            self.press(is_primary, modifiers);
        }
        // A press keeps several selected, since it may start to drag them all.
        if let Some(node) = self.pointed.clicked
            && modifiers.is_none()
            && (self.memory.selected.len() > 1 || !self.memory.selected_comments.is_empty())
        {
            self.memory.select([self.graph.nodes[node].key.clone()]);
            self.ui.ctx().request_repaint();
        }
        self.follow_box(background);
    }

    fn press(&mut self, is_primary: bool, modifiers: Modifiers) {
        let memory = &mut *self.memory;
        let (toggles, adds) = (is_primary && modifiers.command, modifiers.shift || modifiers.command);
        match self.pointed.handle {
            _ if self.pointed.pin.is_some() => {}
            Some(Handle::Node(node)) => {
                let key = self.graph.nodes[node].key.clone();
                if toggles {
                    widgets::toggle_in(&mut memory.selected, key);
                } else if adds {
                    memory.selected.insert(key);
                } else if !memory.selected.contains(&key) {
                    memory.select([key]);
                }
            }
            Some(Handle::Comment(comment) | Handle::Edge(comment, _)) => {
                if !adds && !memory.selected_comments.contains(&comment) {
                    memory.select([]);
                }
                if !memory.selected_comments.insert(comment) && toggles {
                    memory.selected_comments.remove(&comment);
                }
            }
            None if is_primary && memory.gripped.is_none() => {
                let (nodes, comments) = (memory.selected.clone(), memory.selected_comments.clone());
                memory.boxing = Some(Boxing { modifiers, nodes, comments });
            }
            None => {}
        }
    }

    fn follow_box(&mut self, background: &Response) {
        let Some(boxing) = self.memory.boxing.take() else { return };
        let band = Rect::from_two_pos(self.memory.pressed_at, self.pointer());
        let nodes = self.graph.nodes.iter().zip(&self.board.frames);
        self.memory.selected = nodes
            .filter(|(node, frame)| {
                is_selected(boxing.modifiers, boxing.nodes.contains(&node.key), band.intersects(**frame))
            })
            .map(|(node, _)| node.key.clone())
            .collect();
        let is_caught = |comment: usize| band.intersects(self.board.comments[comment].title_bar());
        self.memory.selected_comments = (0..self.board.comments.len())
            .filter(|comment| is_selected(boxing.modifiers, boxing.comments.contains(comment), is_caught(*comment)))
            .collect();
        if self.ui.input(|input| input.pointer.primary_down()) {
            let accent = palette(self.ui).accent;
            let painter = self.ui.ctx().layer_painter(background.layer_id).with_clip_rect(self.to_graph * self.area);
            painter.rect(band, RADIUS, accent.gamma_multiply(0.12), (1.0, accent), egui::StrokeKind::Inside);
            self.memory.boxing = Some(boxing);
        } else {
            self.ui.ctx().request_repaint();
        }
    }
}
