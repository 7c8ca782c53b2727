//! The name that each view shows as selected. Rename, Delete and their kin act on that of the view in use.

use egui::{Context, Id};
use gasworks_core::authoring::Referent;

use crate::Tab;

fn id(tab: &Tab) -> Id {
    Id::new(("selection", tab))
}

/// A view that can select says so in each frame in which it is drawn.
pub fn note(ctx: &Context, tab: &Tab, selected: Option<Referent>) {
    ctx.data_mut(|data| data.insert_temp(id(tab), selected));
}

pub fn of(ctx: &Context, tab: &Tab) -> Option<Referent> {
    match tab {
        Tab::Asset(asset) => Some(Referent::Asset(asset.clone())),
        _ => ctx.data(|data| data.get_temp::<Option<Referent>>(id(tab))).flatten(),
    }
}
