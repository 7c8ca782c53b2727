//! Which pane has the keyboard, and what is selected there.

use egui::{Context, Event, Key, Order};
use gasworks_core::authoring::{AssetId, Referent};
use intents::{Tab, selection};

use super::Dock;
use super::workspace::Pane;

impl Dock {
    /// That of the panel in use if it has one, and else that of the tab in front.
    pub fn selection(&self, ctx: &Context) -> Option<Referent> {
        if let Some(panel) = self.in_use
            && let Some(selected) = selection::of(ctx, &Tab::Panel(panel))
        {
            return Some(selected);
        }
        selection::of(ctx, self.documents.front()?)
    }

    pub fn graph_in_use(&self) -> Option<AssetId> {
        if self.in_use.is_none() { self.active_graph().cloned() } else { None }
    }

    pub fn use_front(&mut self) {
        self.in_use = None;
        self.sidebar.let_go();
        self.layout().bring_forward(Pane::Middle);
    }

    pub(super) fn pane_in_use(&self) -> Pane {
        self.in_use.map_or(Pane::Middle, Pane::Panel)
    }

    pub(super) fn use_pane(&mut self, pane: Pane) {
        self.in_use = if let Pane::Panel(panel) = pane { Some(panel) } else { None };
    }

    /// While no control has the keyboard, Tab goes to the first in the panel in use, and not to the menus.
    pub fn catch_tab_key(&mut self, ctx: &Context) {
        let is_pressed = ctx.input(|input| {
            let is_tab = |event: &Event| matches!(event, Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none());
            input.events.iter().any(is_tab)
        });
        let is_free = ctx.memory(|memory| memory.focused().is_none()) && !ctx.any_popup_open();
        self.entering = (is_pressed && is_free).then(|| self.pane_in_use());
        if self.entering.is_some() {
            ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
    }

    /// The dock itself misses a drag, and any click on a canvas, which has a layer of its own.
    pub(super) fn follow_pointer(&mut self, ctx: &Context) {
        let (at, is_pressed) = ctx.input(|input| (input.pointer.interact_pos(), input.pointer.any_pressed()));
        let Some(at) = at else { return };
        if !is_pressed || ctx.layer_id_at(at).is_some_and(|layer| layer.order >= Order::Foreground) {
            return;
        }
        if self.sidebar.contains(at) {
            self.in_use = Some(self.sidebar.panel);
        } else if let Some(pane) = self.maximised.or_else(|| self.layout().pane_at(at)) {
            self.use_pane(pane);
        }
    }
}
