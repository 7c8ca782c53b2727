//! Turns clicks and editing keys into a selection and gestures.

use egui::emath::TSTransform;
use egui::{Event, Id, Key, Modifiers, Pos2, Rect, Response, Ui, vec2};
use widgets::theme::{RADIUS, palette};

use crate::memory::{Memory, takes_keys};
use crate::scene::SelectionEdit;
use crate::{Contents, Gesture, Graph, Loose};

pub(super) struct Canvas<'a> {
    pub ui: &'a mut Ui,
    pub id: Id,
    pub graph: &'a Graph,
    pub memory: &'a mut Memory,
    pub area: Rect,
    pub to_graph: TSTransform,
}

impl Canvas<'_> {
    /// `rects` are in the order they were drawn. Pins stick out of them a little.
    fn node_under_pointer(&self, rects: &[(usize, Rect)]) -> Option<usize> {
        let pointer = self.to_graph * self.ui.ctx().pointer_interact_pos()?;
        rects.iter().rev().find(|(_, rect)| rect.expand2(vec2(12.0, 2.0)).contains(pointer)).map(|(node, _)| *node)
    }

    fn is_pointed_at(&self) -> bool {
        let ctx = self.ui.ctx();
        let is_uncovered =
            |pointer| ctx.layer_id_at(pointer).is_none_or(|layer| layer == self.ui.layer_id() || layer.id == self.id);
        ctx.pointer_interact_pos().is_some_and(|pointer| self.area.contains(pointer) && is_uncovered(pointer))
    }

    /// Selects by click and by box.
    pub fn follow_pointer(&mut self, rects: &[(usize, Rect)], background: &Response) {
        let (pointer, modifiers) = self.ui.input(|input| (input.pointer.clone(), input.modifiers));
        let (adds, at) = (modifiers.shift || modifiers.command, pointer.interact_pos().map(|at| self.to_graph * at));
        if pointer.any_pressed() && !self.ui.ctx().any_popup_open() {
            (self.memory.has_keyboard, self.memory.refusal) = (self.is_pointed_at(), None);
        }
        if pointer.any_pressed() && self.is_pointed_at() {
            match self.node_under_pointer(rects).map(|node| self.graph.nodes[node].key.clone()) {
                Some(key) if adds => widgets::toggle_in(&mut self.memory.selected, key),
                Some(key) if !self.memory.selected.contains(&key) => self.memory.selected = [key].into(),
                None if pointer.primary_pressed() => {
                    self.memory.selected.retain(|_| adds);
                    self.memory.box_start = at;
                }
                _ => {}
            }
        }
        let Some(band) = self.memory.box_start.zip(at).map(|(start, at)| Rect::from_two_pos(start, at)) else { return };
        if pointer.primary_down() {
            let (accent, painter) = (
                palette(self.ui).accent,
                self.ui.ctx().layer_painter(background.layer_id).with_clip_rect(self.to_graph * self.area),
            );
            painter.rect(band, RADIUS, accent.gamma_multiply(0.12), (1.0, accent), egui::StrokeKind::Inside);
        } else {
            let caught = rects.iter().filter(|(_, rect)| rect.intersects(band));
            self.memory.selected.extend(caught.map(|(node, _)| self.graph.nodes[*node].key.clone()));
            self.memory.box_start = None;
        }
    }

    pub fn double_click<T>(&self, rects: &[(usize, Rect)]) -> Option<Gesture<T>> {
        let is_double = self.ui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary));
        self.node_under_pointer(rects)
            .filter(|_| is_double && self.is_pointed_at() && !self.ui.ctx().text_edit_focused())
            .map(Gesture::Open)
    }

    pub fn node_menu<C: Contents>(
        &mut self,
        opened: Option<(Pos2, Option<Loose>)>,
        contents: &C,
    ) -> Option<Gesture<C::Offered>> {
        self.memory.menu = opened.or(self.memory.menu);
        let (at, loose) = self.memory.menu?;
        let mut is_open = true;
        let list = |picking: &widgets::Picking| contents.found(loose, &picking.search);
        let picked =
            widgets::picker_at(self.ui, self.id.with("menu"), at, opened.is_some(), &mut is_open, C::SEARCH_HINT, list);
        self.memory.menu.take_if(|_| picked.is_some() || (!is_open && opened.is_none()));
        self.memory.has_keyboard |= picked.is_some();
        self.memory.must_show_selected |= picked.is_some();
        picked.map(|offer| Gesture::Add { value: offer.value, at: self.to_graph * at, loose })
    }

    pub fn edit_selection<T>(&mut self, mut edit: Option<SelectionEdit>, pointer: Pos2) -> Option<Gesture<T>> {
        if takes_keys(self.ui, self.memory) {
            let is_pressed = |modifiers, key| self.ui.input_mut(|input| input.consume_key(modifiers, key));
            if is_pressed(Modifiers::COMMAND, Key::A) {
                self.memory.selected = self.graph.nodes.iter().map(|node| node.key.clone()).collect();
            }
            let is_deleted = is_pressed(Modifiers::NONE, Key::Delete) || is_pressed(Modifiers::NONE, Key::Backspace);
            edit = edit
                .or(is_deleted.then_some(SelectionEdit::Delete))
                .or(is_pressed(Modifiers::COMMAND, Key::D).then_some(SelectionEdit::Duplicate));
            for event in self.ui.input(|input| input.events.clone()) {
                match event {
                    Event::Copy => edit = Some(SelectionEdit::Copy),
                    Event::Cut => edit = Some(SelectionEdit::Cut),
                    Event::Paste(text) => return Some(Gesture::Paste { text, at: self.to_graph * pointer }),
                    _ => {}
                }
            }
        }
        let nodes = self
            .graph
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.is_fixed && self.memory.selected.contains(&node.key));
        let nodes: Vec<usize> = nodes.map(|(index, _)| index).collect();
        edit.filter(|_| !nodes.is_empty()).map(|edit| match edit {
            SelectionEdit::Duplicate => Gesture::Duplicate(nodes),
            SelectionEdit::Copy => Gesture::Copy(nodes),
            SelectionEdit::Cut => Gesture::Cut(nodes),
            SelectionEdit::Delete => Gesture::Delete(nodes),
        })
    }
}
