//! The theme, the fonts, and widgets that know nothing of a project.

mod buttons;
mod code;
mod copied;
mod ellipsis;
pub mod fonts;
mod inputs;
mod keyboard;
mod menus;
mod picture;
mod row;
mod search;
pub mod table;
mod text;
pub mod theme;

use std::sync::Arc;

use egui::{Context, Id, Response, Ui};

use crate::theme::PADDING;
pub use buttons::*;
pub use code::*;
pub use ellipsis::*;
pub use inputs::*;
pub use keyboard::*;
pub use menus::*;
pub use picture::*;
pub use row::*;
pub use search::*;
pub use text::*;

/// Gives a control the name that a screen reader says for it.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Lends a view what it remembers between frames, such as a search or which folders are closed.
pub fn remembering<T: Clone + Default + Send + Sync + 'static, R>(
    ui: &mut Ui,
    id: Id,
    show: impl FnOnce(&mut Ui, &mut T) -> R,
) -> R {
    let mut memory = ui.data_mut(|data| data.remove_temp::<T>(id)).unwrap_or_default();
    let result = show(ui, &mut memory);
    ui.data_mut(|data| data.insert_temp(id, memory));
    result
}

/// What is too slow to work out in every frame, worked out again only when `key` changes.
pub fn memoised<K, V>(ctx: &Context, id: Id, key: K, work: impl FnOnce() -> V) -> Arc<V>
where
    K: Clone + PartialEq + Send + Sync + 'static,
    V: Send + Sync + 'static,
{
    let held = ctx.data(|data| data.get_temp::<(K, Arc<V>)>(id)).filter(|(old, _)| *old == key);
    let value = held.map_or_else(|| Arc::new(work()), |(_, value)| value);
    ctx.data_mut(|data| data.insert_temp(id, (key, value.clone())));
    value
}

/// A key for [`memoised`] that stays the same for as long as it is the very same value.
pub struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Lets a list or a grid take the keyboard, arrows included. Says whether it has it.
pub fn keyboard_area(ui: &Ui, id: Id, name: &str) -> bool {
    let response = ui.interact(ui.available_rect_before_wrap(), id, egui::Sense::focusable_noninteractive());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, name));
    let arrows = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
    ui.memory(|memory| memory.has_focus(id) && memory.top_modal_layer().is_none()) && !ui.ctx().any_popup_open()
}

pub fn is_pressed(ui: &Ui, key: egui::Key) -> bool {
    ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
}

/// The key that a Mac labels Delete is Backspace to egui.
pub fn deletes(ctx: &Context, key: egui::Key) -> bool {
    key == egui::Key::Delete || (key == egui::Key::Backspace && ctx.os().is_mac())
}

pub fn is_delete_pressed(ui: &Ui) -> bool {
    [egui::Key::Delete, egui::Key::Backspace].into_iter().any(|key| deletes(ui.ctx(), key) && is_pressed(ui, key))
}

pub fn padded<R>(ui: &mut Ui, show: impl FnOnce(&mut Ui) -> R) -> R {
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(PADDING as i8, 8)).show(ui, show).inner
}

/// Fills the room that is left, and follows the keyboard.
pub fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        contents(ui);
        scroll_to_focus(ui);
    });
}

/// The room that is left, as two panes side by side, the first of this width.
pub fn split(ui: &mut Ui, width: f32) -> [Ui; 2] {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_x(ui.cursor().left() + width);
    let pane = |(name, rect): (&str, egui::Rect)| ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    [("left", left), ("right", right.with_min_x(right.left() + 2.0 * PADDING))].map(pane)
}

pub fn toggle_in<T: Eq + std::hash::Hash>(set: &mut std::collections::HashSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}
