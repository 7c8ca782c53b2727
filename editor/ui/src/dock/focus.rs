//! Which tab is in front, which has the keyboard, and what is selected there.

use egui::{Context, Event, Key, Order};
use gasworks_core::authoring::{AssetId, Referent};
use intents::{Tab, selection};

use super::{Dock, Maximised};

impl Dock {
    fn focused(&self) -> Option<&Tab> {
        let leaf = self.state.leaf(self.state.focused_leaf()?).ok()?;
        leaf.tabs.get(leaf.active.0)
    }

    /// The asset, tool or file that is being looked at. Using a panel does not change it.
    pub fn front(&self) -> Option<Tab> {
        match self.maximised {
            Some(Maximised::Tool(tool)) => Some(Tab::Tool(tool)),
            Some(Maximised::Asset | Maximised::Timeline) => self.active.clone().map(Tab::Asset),
            Some(Maximised::Balance) => None,
            None => {
                let in_sight = self.state.iter_leaves().filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0));
                let rank = |tab: &&Tab| (Some(*tab) != self.focused(), Some(*tab) != self.last_in_front.as_ref());
                in_sight.filter(|tab| !matches!(tab, Tab::Panel(_) | Tab::Start)).min_by_key(rank).cloned()
            }
        }
    }

    /// That of the panel in use if it has one, and else that of the tab in front.
    pub fn selection(&self, ctx: &Context) -> Option<Referent> {
        let in_use = self.focused().filter(|_| self.maximised.is_none());
        in_use.and_then(|tab| selection::of(ctx, tab)).or_else(|| selection::of(ctx, &self.front()?))
    }

    pub fn graph_in_use(&self) -> Option<AssetId> {
        let is_in_use = |id: &&AssetId| self.maximised.is_some() || self.focused() == Some(&Tab::Asset((*id).clone()));
        self.active_graph().filter(is_in_use).cloned()
    }

    pub fn use_front(&mut self) {
        self.bring_to_front(&self.front().unwrap_or(Tab::Start));
    }

    /// While no control has the keyboard, Tab goes to the first in the panel in use, and not to the menus.
    pub fn catch_tab_key(&mut self, ctx: &Context) {
        let is_pressed = ctx.input(|input| {
            let is_tab = |event: &Event| matches!(event, Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none());
            input.events.iter().any(is_tab)
        });
        let is_free = ctx.memory(|memory| memory.focused().is_none()) && !ctx.any_popup_open();
        self.entering = self.focused().filter(|_| is_pressed && is_free && self.maximised.is_none()).cloned();
        if self.entering.is_some() {
            ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
    }

    /// The dock itself misses a drag, and any click on a canvas, which has a layer of its own.
    pub(super) fn follow_pointer(&mut self, ctx: &Context) {
        let pressed = ctx.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        let Some(at) = pressed.filter(|at| ctx.layer_id_at(*at).is_none_or(|layer| layer.order < Order::Foreground))
        else {
            return;
        };
        if let Some((path, _)) = self.state.iter_leaves().filter(|(_, leaf)| leaf.rect.contains(at)).last() {
            self.state.set_focused_node_and_surface(path);
        }
    }

    pub fn close_front(&mut self) {
        match self.front() {
            Some(Tab::Asset(id)) => self.close(&id),
            Some(tab) => {
                self.maximised = None;
                self.remove(&tab);
            }
            None => {}
        }
    }

    /// Keeps an asset's tab where it is, under the asset's new name.
    pub fn rename(&mut self, old: &AssetId, new: &AssetId) {
        let open = self.state.iter_all_tabs_mut().map(|(_, tab)| tab);
        let tabs = open.chain(self.trail.iter_mut().flatten()).chain(&mut self.last_in_front);
        let assets = tabs.filter_map(|tab| if let Tab::Asset(id) = tab { Some(id) } else { None });
        assets.chain(&mut self.active).filter(|id| **id == *old).for_each(|id| id.clone_from(new));
        self.keep(old);
        if let Some(face) = self.faces.remove(old) {
            self.faces.insert(new.clone(), face);
        }
    }
}
