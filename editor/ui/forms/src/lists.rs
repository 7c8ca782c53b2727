//! Editors for lists and maps.

use std::cell::RefCell;

use egui::{Margin, Rect, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use widgets::theme::{RADIUS, ROW, palette};

use crate::Form;
use crate::form::{at_the_right, indented, set_open};

#[derive(Clone, Copy)]
enum Rearrangement {
    Up,
    Down,
    Duplicate,
    Remove,
}

/// Where an item's first row has left room for the item's own menu.
pub struct ItemRoom(Rect);

impl Form<'_> {
    /// Items on cards, each with a menu that moves, duplicates or removes it.
    pub fn cards<T: Clone>(
        &mut self,
        ui: &mut Ui,
        items: &mut Vec<T>,
        noun: &str,
        mut edit: impl FnMut(&mut Self, &mut Ui, &mut T) -> ItemRoom,
    ) {
        let (count, mut asked) = (items.len(), None);
        for (index, item) in items.iter_mut().enumerate() {
            let card = egui::Frame::NONE.fill(palette(ui).raised).corner_radius(RADIUS).inner_margin(Margin {
                left: 4,
                right: 0,
                top: 3,
                bottom: 3,
            });
            card.outer_margin(Margin { left: -4, ..Margin::ZERO }).show(ui, |ui| {
                self.at(index, |form| {
                    form.block(ui, index, |form, ui| {
                        let ItemRoom(room) = edit(form, ui, item);
                        let chosen = at_the_right(ui, room, |ui| item_menu(ui, noun, index, count));
                        asked = asked.or(chosen.map(|chosen| (index, chosen)));
                    });
                });
            });
        }
        let Some((index, asked)) = asked else { return };
        let (verb, ()) = match asked {
            Rearrangement::Up => ("move", items.swap(index, index - 1)),
            Rearrangement::Down => ("move", items.swap(index, index + 1)),
            Rearrangement::Duplicate => ("duplicate", items.insert(index, items[index].clone())),
            Rearrangement::Remove => ("remove", _ = items.remove(index)),
        };
        self.did(format!("{verb} {noun}"));
    }

    /// An item with `lead` in the label column, `main` beside it, and `more` folding away under them.
    pub fn item<T>(
        &mut self,
        ui: &mut Ui,
        item: &mut T,
        starts_open: bool,
        lead: impl FnOnce(&mut Self, &mut Ui, &mut T),
        main: impl FnOnce(&mut Self, &mut Ui, &mut T),
        more: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) -> ItemRoom {
        let (block, item, is_open) = (ui.id(), RefCell::new(item), self.is_item_open(ui, starts_open));
        let room = self.row(
            ui,
            2.0 * ROW + 4.0,
            |form, ui| lead(form, ui, &mut item.borrow_mut()),
            |form, ui| main(form, ui, &mut item.borrow_mut()),
        );
        let (toggle, name) =
            if is_open { (icon::CARET_UP, "Fewer options") } else { (icon::CARET_DOWN, "More options") };
        if at_the_right(ui, room.with_max_x(room.right() - ROW), |ui| widgets::icon_button(ui, toggle, name)).clicked()
        {
            set_open(ui, block, !is_open);
        }
        if is_open {
            indented(ui, |ui| more(self, ui, item.into_inner()));
        }
        ItemRoom(room)
    }

    /// An item that is one row.
    pub fn short_item(
        &mut self,
        ui: &mut Ui,
        lead: impl FnOnce(&mut Self, &mut Ui),
        main: impl FnOnce(&mut Self, &mut Ui),
    ) -> ItemRoom {
        ItemRoom(self.row(ui, ROW + 4.0, lead, main))
    }

    pub fn add_button(&mut self, ui: &mut Ui, noun: &str) -> bool {
        let is_clicked = widgets::quiet_button(ui, icon::PLUS, &format!("Add {noun}")).clicked();
        if is_clicked {
            self.did(format!("add {noun}"));
        }
        is_clicked
    }

    /// A cross in the room that a row reserved.
    pub fn remove_button(&mut self, ui: &mut Ui, room: Rect, what: &str) -> bool {
        let is_clicked =
            at_the_right(ui, room, |ui| widgets::icon_button(ui, icon::X, &format!("Remove {what}"))).clicked();
        if is_clicked {
            self.did(format!("remove {what}"));
        }
        is_clicked
    }

    /// A row for each key. A key is only ever replaced by one that the map lacks, because a file
    /// with a repeated key does not load.
    pub fn map_rows<K: Named, V: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        map: &mut Map<K, V>,
        noun: &str,
        mut edit_key: impl FnMut(&mut Self, &mut Ui, &mut K, &dyn Fn(&Name) -> bool),
        mut edit_value: impl FnMut(&mut Self, &mut Ui, &mut V),
    ) {
        let (names, mut removed): (Vec<Name>, _) = (map.names().cloned().collect(), None);
        for (index, (key, value)) in map.iter_mut().enumerate() {
            let is_taken =
                |name: &Name| names.iter().enumerate().any(|(other, held)| other != index && held.matches(name));
            let (mut new_key, name) = (key.clone(), key.name().as_str());
            self.at(key.name(), |form| {
                form.block(ui, index, |form, ui| {
                    let lead = |form: &mut Self, ui: &mut Ui| {
                        form.inline(ui, "", noun, &mut new_key, |form, ui, key| edit_key(form, ui, key, &is_taken))
                    };
                    let room =
                        form.row(ui, ROW + 4.0, lead, |form, ui| form.inline(ui, "", name, value, &mut edit_value));
                    removed = removed.or(form.remove_button(ui, room, name).then_some(index));
                });
            });
            if !is_taken(new_key.name()) {
                *key = new_key;
            }
        }
        removed.map(|index| map.remove(index));
    }

    /// The rows of a map whose keys are typed. `flaw` says why a name will not do.
    pub fn named_rows<K: Named, V: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        map: &mut Map<K, V>,
        noun: &str,
        flaw: impl Fn(&K) -> Option<&'static str>,
        edit: impl FnMut(&mut Self, &mut Ui, &mut V),
    ) {
        self.map_rows(
            ui,
            map,
            noun,
            |form, ui, name, is_taken| form.key_name(ui, name, ui.available_width(), is_taken, &flaw),
            edit,
        );
    }

    /// A button that adds a row under a name that is free.
    pub fn add_named<K: Named, V: Default>(&mut self, ui: &mut Ui, map: &mut Map<K, V>, noun: &str) {
        if self.add_button(ui, noun) {
            let name = free_name(noun, |name| map.find(name).is_some());
            self.view.ask(intents::Intent::Reveal(self.asset.clone(), self.path.join(&name)));
            map.push((name.into(), V::default()));
        }
    }

    /// A row for a key that the map may or may not have.
    pub fn map_entry<K: Named, V: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        map: &mut Map<K, V>,
        key: &K,
        help: &str,
        edit: impl FnOnce(&mut Self, &mut Ui, &mut Option<V>),
    ) {
        let written = map.position(key.name()).map_or(key, |index| &map[index].0).clone();
        let mut value = map.find(key.name()).cloned();
        self.at(written.name(), |form| form.field(ui, crate::Field("", key.name().as_str(), help), &mut value, edit));
        match value {
            Some(value) => map.set(written, value),
            None => map.retain(|(held, _)| !held.name().matches(key.name())),
        }
    }

    pub fn key_name<K: Named>(
        &mut self,
        ui: &mut Ui,
        key: &mut K,
        width: f32,
        is_taken: &dyn Fn(&Name) -> bool,
        flaw: impl Fn(&K) -> Option<&'static str>,
    ) {
        let obstacle = |text: &str| {
            let name = Name::from(text);
            let flaw = if is_taken(&name) {
                Some("it is taken")
            } else if name.is_empty() {
                Some("it is empty")
            } else {
                flaw(&name.into())
            };
            flaw.map(|flaw| format!("This cannot be the name: {flaw}."))
        };
        let (response, entered) = widgets::name_field(ui, key.name().as_str(), width, obstacle);
        if self.revealing() == Some(&self.path.0) && !response.has_focus() {
            widgets::focus_text(ui.ctx(), response.id, 0..key.name().as_str().chars().count());
        }
        self.named(response);
        if let Some(entered) = entered {
            self.did(format!("rename {}", key.name()));
            *key = Name::from(entered.as_str()).into();
        }
    }
}

fn item_menu(ui: &mut Ui, noun: &str, index: usize, count: usize) -> Option<Rearrangement> {
    let offered = [
        (Rearrangement::Up, "Move up", index > 0),
        (Rearrangement::Down, "Move down", index + 1 < count),
        (Rearrangement::Duplicate, "Duplicate", true),
        (Rearrangement::Remove, "Remove", true),
    ];
    let button = widgets::icon_button(ui, icon::DOTS_THREE, &format!("Move or remove this {noun}"));
    let items = |ui: &mut Ui| {
        offered
            .map(|(what, label, enabled)| ui.add_enabled(enabled, egui::Button::new(label)).clicked().then_some(what))
    };
    widgets::menu(&button, items)?.into_iter().flatten().next()
}
