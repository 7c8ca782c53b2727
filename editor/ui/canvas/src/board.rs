//! Where the nodes and comment boxes stand, and the ways of moving several at once.

use egui::{Rect, Vec2, vec2};

use crate::layout::{self, Link};
use crate::metrics::NODE_GAP;
use crate::{Comment, Graph, Wire};

pub struct Board {
    /// By node.
    pub frames: Vec<Rect>,
    pub comments: Vec<Comment>,
}

/// Some of a board's nodes and comment boxes.
#[derive(Clone, Default)]
pub struct Group {
    pub nodes: Vec<usize>,
    pub comments: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alignment {
    Top,
    Middle,
    Bottom,
    Left,
    Centre,
    Right,
    /// Each is made level with the pin that leads to it.
    Wires,
    /// Equal gaps, from left to right.
    Across,
    Down,
}

/// The nearest place at or under `wanted` that is clear of all that is `taken`.
pub fn free_spot(mut wanted: Rect, mut taken: Vec<Rect>) -> Rect {
    taken.sort_by(|one, other| one.top().total_cmp(&other.top()));
    for rect in taken {
        if rect.expand(NODE_GAP.y / 2.0).intersects(wanted) {
            wanted = wanted.translate(vec2(0.0, rect.bottom() + NODE_GAP.y - wanted.top()));
        }
    }
    wanted
}

impl Board {
    pub fn bounds(&self) -> Rect {
        let comments = self.comments.iter().map(|comment| &comment.rect);
        self.frames.iter().chain(comments).fold(Rect::NOTHING, |all, rect| all.union(*rect))
    }

    pub fn bounds_of(&self, group: &Group) -> Rect {
        let comments = group.comments.iter().map(|comment| self.comments[*comment].rect);
        group.nodes.iter().map(|node| self.frames[*node]).chain(comments).fold(Rect::NOTHING, Rect::union)
    }

    /// The nodes and the smaller boxes inside a comment box.
    pub fn contents(&self, comment: usize) -> Group {
        let rect = self.comments[comment].rect;
        let is_inside = |other: &usize| {
            let other = self.comments[*other].rect;
            rect.contains_rect(other) && rect != other
        };
        Group {
            nodes: (0..self.frames.len()).filter(|node| rect.contains(self.frames[*node].center())).collect(),
            comments: (0..self.comments.len()).filter(is_inside).collect(),
        }
    }

    pub fn shift(&mut self, group: &Group, by: Vec2) {
        for &node in &group.nodes {
            self.frames[node] = self.frames[node].translate(by);
        }
        for &comment in &group.comments {
            self.comments[comment].rect = self.comments[comment].rect.translate(by);
        }
    }

    /// The frames of all other nodes.
    pub fn others(&self, nodes: &[usize]) -> Vec<Rect> {
        (0..self.frames.len()).filter(|node| !nodes.contains(node)).map(|node| self.frames[node]).collect()
    }

    /// Each comment box stays round the nodes that it held before the `change`.
    fn rearrange(&mut self, change: impl FnOnce(&mut [Rect])) {
        let mut held: Vec<(usize, Group)> = (0..self.comments.len()).map(|own| (own, self.contents(own))).collect();
        held.sort_by_key(|(_, contents)| contents.comments.len());
        let before = self.frames.clone();
        change(&mut self.frames);
        for (comment, contents) in held {
            let moves: Vec<Vec2> =
                contents.nodes.iter().map(|&node| self.frames[node].min - before[node].min).collect();
            let Some(&first) = moves.first() else { continue };
            self.comments[comment].rect = if moves.iter().all(|by| (*by - first).length() < 0.5) {
                self.comments[comment].rect.translate(first)
            } else {
                Comment::round(self.bounds_of(&contents))
            };
        }
    }

    /// Lays these nodes out anew, starting where they are and clear of the others.
    pub fn arrange(&mut self, graph: &Graph, nodes: &[usize], room: Vec2) {
        let among = |(node, depth): (usize, f32)| Some((nodes.binary_search(&node).ok()?, depth));
        let inner = |link: Link| Some(Link { from: among(link.from)?, to: among(link.to)? });
        let links: Vec<Link> = layout::links(graph).into_iter().filter_map(inner).collect();
        let sizes: Vec<Vec2> = nodes.iter().map(|node| self.frames[*node].size()).collect();
        let positions = layout::arrange(&links, &sizes, room);
        let size = positions.iter().zip(&sizes).fold(Vec2::ZERO, |all, (at, size)| all.max(at.to_vec2() + *size));
        let corner = self.bounds_of(&Group { nodes: nodes.to_vec(), comments: Vec::new() }).min;
        let corner = free_spot(Rect::from_min_size(corner, size), self.others(nodes)).min;
        self.rearrange(|frames| {
            for (place, &node) in nodes.iter().enumerate() {
                frames[node] = Rect::from_min_size(corner + positions[place].to_vec2(), sizes[place]);
            }
        });
    }

    pub fn align(&mut self, graph: &Graph, nodes: &[usize], alignment: Alignment) {
        let all = self.bounds_of(&Group { nodes: nodes.to_vec(), comments: Vec::new() });
        let axis = usize::from(alignment == Alignment::Down);
        let mut nodes = nodes.to_vec();
        nodes.sort_by(|one, other| self.frames[*one].min[axis].total_cmp(&self.frames[*other].min[axis]));
        let filled: f32 = nodes.iter().map(|node| self.frames[*node].size()[axis]).sum();
        let gap = ((all.size()[axis] - filled) / (nodes.len() as f32 - 1.0).max(1.0)).max(NODE_GAP[axis] / 2.0);
        let (links, mut next) = (layout::links(graph), all.min[axis]);
        self.rearrange(|frames| {
            for (place, &node) in nodes.iter().enumerate() {
                let frame = frames[node];
                let by = match alignment {
                    Alignment::Top => vec2(0.0, all.top() - frame.top()),
                    Alignment::Middle => vec2(0.0, all.center().y - frame.center().y),
                    Alignment::Bottom => vec2(0.0, all.bottom() - frame.bottom()),
                    Alignment::Left => vec2(all.left() - frame.left(), 0.0),
                    Alignment::Centre => vec2(all.center().x - frame.center().x, 0.0),
                    Alignment::Right => vec2(all.right() - frame.right(), 0.0),
                    Alignment::Across => vec2(next - frame.left(), 0.0),
                    Alignment::Down => vec2(0.0, next - frame.top()),
                    Alignment::Wires => {
                        let earlier = &nodes[..place];
                        let leads_here = |link: &&Link| link.to.0 == node && earlier.contains(&link.from.0);
                        let Some(Link { from, to }) = links.iter().find(leads_here) else { continue };
                        let level = frame.translate(vec2(0.0, frames[from.0].top() + from.1 - to.1 - frame.top()));
                        free_spot(level, earlier.iter().map(|other| frames[*other]).collect()).min - frame.min
                    }
                };
                frames[node] = frame.translate(by);
                next += frame.size()[axis] + gap;
            }
        });
    }

    /// Moves what comes after `wires` to the right, to fit a node in. Returns where that node goes, which is `own`
    /// if it is on the board already.
    pub fn make_room(&mut self, graph: &Graph, mut wanted: Rect, wires: &[Wire], own: Option<usize>) -> Rect {
        let frames = &self.frames;
        let is_forward = |wire: &&Wire| frames[wire.from.0].left() < frames[wire.to.0].left();
        let (mut after, mut edge, mut is_after) = (Vec::new(), f32::INFINITY, vec![false; frames.len()]);
        for wire in wires.iter().filter(is_forward) {
            wanted = wanted.translate(vec2((frames[wire.from.0].right() + NODE_GAP.x - wanted.left()).max(0.0), 0.0));
            edge = edge.min(frames[wire.to.0].left());
            after.push(wire.to.0);
        }
        let mut band = wanted;
        while let Some(node) = after.pop() {
            if !std::mem::replace(&mut is_after[node], true) {
                band |= frames[node];
                after.extend(graph.wires.iter().filter(|wire| wire.from.0 == node).filter(is_forward).map(|w| w.to.0));
            }
        }
        let by = vec2(wanted.right() + NODE_GAP.x - edge, 0.0);
        if by.x > 0.0 {
            self.rearrange(|frames| {
                for (node, frame) in frames.iter_mut().enumerate() {
                    // Nodes that are level with those go too, or they would be run over.
                    if Some(node) != own && frame.left() >= edge && frame.y_range().intersects(band.y_range()) {
                        *frame = frame.translate(by);
                    }
                }
            });
        }
        free_spot(wanted, self.others(own.as_slice()))
    }
}
