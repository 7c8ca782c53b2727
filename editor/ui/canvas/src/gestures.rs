//! Turns what the pointer did, and the commands that were asked for, into one gesture.

use egui::emath::TSTransform;
use egui::{Event, Id, PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};

use crate::board::{Board, Group, free_spot};
use crate::commands::Command;
use crate::comments::Retitling;
use crate::dragging::Handle;
use crate::memory::{Memory, takes_keys};
use crate::metrics::{INSET, NEW_NODE, SMALLEST_SCALE};
use crate::pulling::Release;
use crate::scene::Pointed;
use crate::{Comment, CommentEdit, Contents, Gesture, Graph, viewport};

pub(super) struct Canvas<'a> {
    pub ui: &'a mut Ui,
    pub id: Id,
    pub graph: &'a Graph,
    pub memory: &'a mut Memory,
    pub board: Board,
    pub area: Rect,
    pub to_graph: TSTransform,
    pub pointed: Pointed,
}

impl Canvas<'_> {
    /// In the graph.
    pub fn pointer(&self) -> Pos2 {
        self.ui.ctx().pointer_interact_pos().map_or(self.memory.pressed_at, |pointer| self.to_graph * pointer)
    }

    /// Where something new goes: at the pointer if that is over the graph, and else in the middle.
    pub fn spot(&self) -> Pos2 {
        let is_on_graph =
            |at: &Pos2| self.area.contains(*at) && !self.memory.toolbar.is_some_and(|bar| bar.contains(*at));
        let middle = self.area.center() - NEW_NODE / 2.0;
        self.to_graph * self.ui.ctx().pointer_latest_pos().filter(is_on_graph).unwrap_or(middle)
    }

    pub fn gesture<C: Contents>(
        &mut self,
        asked: Option<Command>,
        background: &Response,
        contents: &C,
    ) -> Option<Gesture<C::Offered>> {
        self.follow_pointer(background);
        let command = asked.or(self.pointed.command);
        let gesture = self.drag().or_else(|| self.of_pointer(background));
        let gesture = gesture.or_else(|| self.carry_out(command?));
        let gesture = gesture.or_else(|| self.wire_menu(command == Some(Command::Wire)));
        gesture.or_else(|| self.node_menu(contents)).or_else(|| self.follow_arrows()).or_else(|| self.paste())
    }

    fn of_pointer<T>(&mut self, background: &Response) -> Option<Gesture<T>> {
        match self.pointed.released.take() {
            Some(Release::Connect(wire)) => return Some(Gesture::Connect(wire)),
            Some(Release::Rewire(wires)) => return Some(Gesture::Rewire(wires)),
            Some(Release::Loose(pin)) => {
                self.offer_from(pin, Some(self.pointer()), !self.ui.input(|input| input.modifiers.shift))
            }
            None => {}
        }
        if let Some(wire) = self.pointed.opened {
            self.offer_on(wire);
        } else if background.secondary_clicked() && self.pointed.wire.is_none() {
            self.offer_at(self.pointer());
        }
        let is_double = self.ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
        match self.pointed.handle {
            _ if !self.pointed.cut.is_empty() => Some(Gesture::Disconnect(std::mem::take(&mut self.pointed.cut))),
            _ if self.pointed.is_retitled => Some(Gesture::Comment(CommentEdit::Retitle)),
            Some(Handle::Node(node)) if is_double && self.pointed.clicked == Some(node) => Some(Gesture::Open(node)),
            _ => None,
        }
    }

    fn carry_out<T>(&mut self, command: Command) -> Option<Gesture<T>> {
        let (graph, selection) = (self.graph, self.selection());
        let unfixed = |group: Group| group.nodes.into_iter().filter(|node| !graph.nodes[*node].is_fixed).collect();
        self.ui.ctx().request_repaint();
        match command {
            Command::Add => self.offer(),
            Command::Wire => {}
            Command::Unwire => return Some(Gesture::Disconnect(graph.wires_of(&selection.nodes))),
            Command::Frame if self.memory.has_selection() => {
                self.memory.view = Some(viewport::centring(self.board.bounds_of(&selection), self.area.size()));
            }
            Command::Frame | Command::FrameAll => self.frame_all(),
            Command::Arrange => return Some(self.arrange(selection.nodes)),
            Command::Align(alignment) => {
                self.board.align(graph, &selection.nodes, alignment);
                return Some(Gesture::Align);
            }
            Command::Comment => {
                let empty = Rect::from_min_size(self.spot(), 1.5 * NEW_NODE);
                let bounds = if self.memory.has_selection() { self.board.bounds_of(&selection) } else { empty };
                self.board.comments.push(Comment { text: "Comment".into(), rect: Comment::round(bounds) });
                self.retitle(self.board.comments.len() - 1);
                return Some(Gesture::Comment(CommentEdit::Add));
            }
            Command::Retitle => self.retitle(*selection.comments.first()?),
            Command::NextComment => {
                let next = selection.comments.last().map_or(0, |comment| (comment + 1) % self.board.comments.len());
                self.memory.select([]);
                self.memory.selected_comments.insert(next);
            }
            Command::SelectAll => {
                self.memory.select(graph.nodes.iter().map(|node| node.key.clone()));
                self.memory.selected_comments.extend(0..self.board.comments.len());
            }
            Command::Duplicate => {
                self.memory.must_show_selected = true;
                return Some(Gesture::Duplicate(unfixed(self.with_contents())));
            }
            Command::Copy => return Some(Gesture::Copy(unfixed(self.with_contents()))),
            Command::Cut => return Some(Gesture::Cut(unfixed(self.with_contents()))),
            Command::Delete => return Some(Gesture::Delete(unfixed(selection))),
        }
        None
    }

    fn frame_all(&mut self) {
        self.memory.view = Some(viewport::framing(self.board.bounds(), self.area.size(), SMALLEST_SCALE));
    }

    fn arrange<T>(&mut self, selected: Vec<usize>) -> Gesture<T> {
        let (count, room) = (self.graph.nodes.len(), viewport::room(self.area.size()).size());
        if (2..count).contains(&selected.len()) {
            self.board.arrange(self.graph, &selected, room);
            return if self.graph.has_layout { Gesture::Arrange } else { Gesture::Move };
        } else if self.graph.has_layout {
            self.board.arrange(self.graph, &Vec::from_iter(0..count), room);
            self.frame_all();
        } else {
            self.memory.view = None;
        }
        Gesture::Arrange
    }

    fn retitle(&mut self, comment: usize) {
        self.memory.select([]);
        self.memory.selected_comments.insert(comment);
        (self.memory.retitling, self.memory.has_keyboard) = (Some(Retitling { comment, text: None }), true);
        widgets::hold_keys(self.ui.ctx());
    }

    fn paste<T>(&mut self) -> Option<Gesture<T>> {
        if !takes_keys(self.ui, self.memory) {
            return None;
        }
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        let text = self.ui.input(|input| input.events.iter().find_map(pasted))?;
        let at = free_spot(Rect::from_min_size(self.spot(), NEW_NODE), self.board.frames.clone()).min + INSET;
        self.memory.must_show_selected = true;
        Some(Gesture::Paste { text, at })
    }

    /// The selected comment boxes, and those whose nodes are all among these.
    fn comments_with(&self, nodes: &[usize]) -> Vec<usize> {
        let selected = self.with_contents().comments;
        let goes = |comment: &usize| {
            let mut held = self.board.contents(*comment).nodes;
            held.retain(|node| !self.graph.nodes[*node].is_fixed);
            selected.contains(comment) || (!held.is_empty() && held.iter().all(|node| nodes.contains(node)))
        };
        (0..self.board.comments.len()).filter(goes).collect()
    }

    /// The comment boxes that are copied with these nodes, and the way to free room under them all.
    pub fn copy_of(&self, nodes: &[usize]) -> (Vec<Comment>, Vec2) {
        let group = Group { nodes: nodes.to_vec(), comments: self.comments_with(nodes) };
        let comments: Vec<Comment> = group.comments.iter().map(|own| self.board.comments[*own].clone()).collect();
        let bounds = self.board.bounds_of(&group);
        let taken = self.board.frames.iter().copied().chain(comments.iter().map(|comment| comment.rect)).collect();
        let down = if bounds.is_finite() { free_spot(bounds, taken).top() - bounds.top() } else { 0.0 };
        (comments, vec2(0.0, down))
    }

    /// Those that a deletion or a cut takes.
    pub fn remove_comments<T>(&mut self, gesture: &Gesture<T>) {
        let gone = match gesture {
            Gesture::Delete(_) => self.selection().comments,
            Gesture::Cut(nodes) => self.comments_with(nodes),
            _ => return,
        };
        for comment in gone.into_iter().rev() {
            self.board.comments.remove(comment);
        }
        self.memory.selected_comments.clear();
    }

    /// In a graph with no layout, notes where every node stands, so that an edit moves none of the others.
    pub fn keep_places<T>(&mut self, gesture: &Gesture<T>) {
        if self.graph.has_layout || matches!(gesture, Gesture::Open(_) | Gesture::Copy(_)) {
            return;
        } else if matches!(gesture, Gesture::Arrange) {
            return self.memory.places.clear();
        }
        for (node, frame) in self.graph.nodes.iter().zip(&self.board.frames) {
            self.memory.places.insert(node.key.clone(), (frame.min + INSET).into());
        }
    }
}
