//! Moving nodes and comment boxes, and resizing the boxes. The owner hears of a drag when it ends.

use egui::{Key, Pos2, Vec2};

use crate::board::{Board, Group};
use crate::gestures::Canvas;
use crate::{CommentEdit, Gesture};

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Node(usize),
    /// Its title bar.
    Comment(usize),
    /// A comment box's edge or corner, and which way that faces.
    Edge(usize, Vec2),
}

#[derive(Clone)]
pub struct Drag {
    handle: Handle,
    moved: Group,
    /// It is one node with no wires, which can go into the wire that it is dropped on.
    can_insert: bool,
    start: Pos2,
    by: Vec2,
}

impl Drag {
    pub fn follow(&mut self, pointer: Option<Pos2>, board: &mut Board) {
        if let Some(pointer) = pointer {
            self.by = pointer - self.start;
        }
        match self.handle {
            Handle::Edge(comment, sides) => board.comments[comment].resize(sides, self.by),
            Handle::Node(_) | Handle::Comment(_) => board.shift(&self.moved, self.by),
        }
    }

    pub fn insertable(&self) -> Option<usize> {
        if self.can_insert { self.moved.nodes.first().copied() } else { None }
    }
}

impl Canvas<'_> {
    pub fn drag<T>(&mut self) -> Option<Gesture<T>> {
        if let Some(handle) = self.pointed.grabbed {
            self.grab(handle);
            return None;
        }
        let drag = self.memory.drag.take()?;
        if widgets::is_pressed(self.ui, Key::Escape) {
            self.ui.ctx().request_repaint();
            return None;
        } else if self.ui.input(|input| input.pointer.primary_down()) {
            self.memory.drag = Some(drag);
            return None;
        }
        Some(match (drag.handle, self.pointed.insertion) {
            (Handle::Edge(..), _) => Gesture::Comment(CommentEdit::Resize),
            (Handle::Node(node), Some(wire)) => {
                let wanted = self.board.frames[node];
                self.board.frames[node] = self.board.make_room(self.graph, wanted, &[wire], Some(node));
                Gesture::Insert { node, wire }
            }
            _ => Gesture::Move,
        })
    }

    fn grab(&mut self, handle: Handle) {
        // Ctrl may have just taken it out of the selection.
        match handle {
            Handle::Node(node) => _ = self.memory.selected.insert(self.graph.nodes[node].key.clone()),
            Handle::Comment(comment) => _ = self.memory.selected_comments.insert(comment),
            Handle::Edge(..) => {}
        }
        let moved = self.with_contents();
        let can_insert = moved.comments.is_empty()
            && matches!(handle, Handle::Node(node) if moved.nodes == [node] && self.graph.nodes[node].passage.is_some())
            && self.graph.wires_of(&moved.nodes).is_empty();
        self.memory.drag = Some(Drag { handle, moved, can_insert, start: self.memory.pressed_at, by: Vec2::ZERO });
        self.ui.ctx().request_repaint();
    }
}
