//! A project as the one file that a game loads.

use std::sync::Arc;

use gasworks_core::authoring::*;

/// What a game needs of a project: no layouts, and as a rule no scenarios.
pub(super) fn for_a_game(bundle: &Bundle, with_scenarios: bool) -> Bundle {
    let mut bundle = bundle.clone();
    bundle.assets.retain(|id, _| with_scenarios || id.kind != Kind::Scenario);
    bundle.assets.values_mut().for_each(|asset| *asset = without_layout(asset));
    bundle
}

pub(super) fn without_layout(asset: &Asset) -> Asset {
    let mut asset = asset.clone();
    match &mut asset {
        Asset::Ability(ability) => Arc::make_mut(ability).layout.clear(),
        Asset::Calculation(calculation) => Arc::make_mut(calculation).layout.clear(),
        _ => {}
    }
    asset
}
