//! The open project with its history, and the edits that forms, graphs and tables make to it.

pub(crate) mod ability_effects;
pub mod ability_pins;
pub mod action_sites;
pub mod arena;
pub mod calculation_parts;
pub mod curves;
pub(crate) mod declarations;
pub(crate) mod document;
pub mod drafts;
pub mod expectations;
pub mod graph;
pub(crate) mod history;
pub mod live;
pub mod operands;
pub mod origin;
pub mod pools;
pub mod ranks;
pub mod retiming;
pub(crate) mod scenario_templates;
pub mod script;
pub mod sheet_links;
pub mod stage;
pub mod table;
pub mod tag_edits;
pub(crate) mod templates;
pub mod to_do;
pub mod turns;

use gasworks_core::authoring::{Asset, AssetId, Bundle};

/// With what it inherits.
pub fn whole_asset(bundle: &Bundle, id: &AssetId) -> Option<Asset> {
    Some(match bundle.assets.get(id)? {
        Asset::Effect(effect) => bundle.whole_effect(effect).into(),
        Asset::Actor(actor) => bundle.whole_actor(actor).into(),
        other => other.clone(),
    })
}
