//! Finds out what each tab keeps in egui's memory, so that it can be freed with the tab.
//!
//! Views, egui's widgets and the canvas all store there under ids of their own, and egui never drops
//! any of it. So whatever is new there after a tab has been drawn counts as that tab's.

use std::collections::{HashMap, HashSet};

use egui::Context;
use egui::text_edit::TextEditState;
use egui::util::id_type_map::RawKey;
use intents::Tab;

#[derive(Default)]
pub struct TabMemory {
    owned: HashMap<Tab, HashSet<RawKey>>,
    known: HashSet<RawKey>,
    /// Of egui's memory when it was last looked through.
    length: usize,
}

impl TabMemory {
    /// Gives `owner` all that has been stored since the last call.
    pub fn claim(&mut self, ctx: &Context, owner: Option<Tab>) {
        let mut owned = owner.map(|tab| self.owned.entry(tab).or_default());
        ctx.data(|data| {
            if data.len() != self.length {
                let keys: HashSet<RawKey> = data.temp_keys().collect();
                if let Some(owned) = &mut owned {
                    owned.extend(keys.difference(&self.known));
                }
                (self.known, self.length) = (keys, data.len());
            }
        });
    }

    pub fn free_unless(&mut self, ctx: &Context, stays: impl Fn(&Tab) -> bool) {
        let closed: Vec<_> = self.owned.extract_if(|tab, _| !stays(tab)).collect();
        for (tab, keys) in closed {
            // A canvas is told about the keyboard before it is first drawn.
            if let Tab::Asset(id) = &tab {
                canvas::forget(ctx, forms::canvas_id(id));
            }
            self.free(ctx, keys);
        }
    }

    /// The panels' too, whose caches hold on to a project.
    pub fn free_all(&mut self, ctx: &Context) {
        self.owned.clear();
        self.free(ctx, ctx.data(|data| data.temp_keys().collect()));
    }

    fn free(&mut self, ctx: &Context, keys: HashSet<RawKey>) {
        // Each text field keeps its earlier texts where no key can be listed. Only the one in use is still needed.
        let in_use = ctx.memory(|memory| memory.focused()).and_then(|id| Some((id, TextEditState::load(ctx, id)?)));
        ctx.data_mut(|data| {
            for key in keys {
                data.remove_temp_raw(key);
            }
            data.remove_by_type::<TextEditState>();
        });
        if let Some((id, state)) = in_use {
            state.store(ctx, id);
        }
        self.claim(ctx, None);
    }
}
