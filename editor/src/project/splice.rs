//! Writes a value into the text that it was read from, changing nothing else.

use gasworks_core::authoring::{self, Asset, Bundle};

pub fn asset_text(old: Option<&str>, asset: &Asset) -> String {
    old.filter(|old| Asset::from_ron(asset.kind(), old).is_ok_and(|read| read == *asset))
        .map_or_else(|| asset.to_ron(), str::to_owned)
}

pub fn bundle_text(old: Option<&str>, bundle: &Bundle) -> String {
    old.filter(|old| Bundle::from_ron(old).is_ok_and(|read| read == *bundle))
        .map_or_else(|| bundle.to_ron(), str::to_owned)
}

pub fn settings_text(old: Option<&str>, settings: &authoring::Project) -> String {
    old.filter(|old| authoring::Project::from_ron(old).is_ok_and(|read| read == *settings))
        .map_or_else(|| settings.to_ron(), str::to_owned)
}
