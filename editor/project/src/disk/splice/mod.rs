//! Writes a value into the text that it was read from, changing nothing else.
//!
//! The old and the new value are both printed in the standard layout. Where those two differ is
//! where the value has changed, however the file spells it, so no type needs code of its own.

mod bundle_comments;
mod changes;
mod layout;
mod merge;
pub(crate) mod pairing;

use gasworks_core::authoring::{self, Asset, AssetId, Bundle, FORMAT, ReadError, StructNames};

use crate::disk::syntax::{Node, comments};
pub use changes::{ValueChange, value_changes};
use merge::Merger;

pub fn asset_text(old: Option<&str>, asset: &Asset) -> String {
    splice(old, asset, |text| Asset::from_ron(asset.kind(), text))
}

pub fn bundle_text(old: Option<&str>, bundle: &Bundle) -> String {
    let mut text = splice(old, bundle, Bundle::from_ron);
    // The number is no part of the value, so the splice misses one that was too low already.
    let written = Node::parse(&text).and_then(|root| Some(root.group?.find("format")?.value.span.clone()));
    if let Some(span) = written
        && let Ok(written @ ..FORMAT) = text[span.clone()].parse::<u32>()
        && let needed = bundle.format()
        && written < needed
    {
        text.replace_range(span, &needed.to_string());
    }
    text
}

pub fn settings_text(old: Option<&str>, settings: &authoring::Project) -> String {
    splice(old, settings, authoring::Project::from_ron)
}

/// What one file holds.
trait Contents: PartialEq {
    /// Whether the maps at its top hold assets, whose order is the file's own business.
    const HOLDS_ASSETS: bool = false;

    fn standard(&self, names: StructNames) -> String;

    fn is(&self, other: &Self) -> bool {
        self == other
    }
}

impl Contents for Asset {
    fn standard(&self, names: StructNames) -> String {
        self.to_ron_with(names)
    }
}

impl Contents for authoring::Project {
    fn standard(&self, names: StructNames) -> String {
        self.to_ron_with(names)
    }
}

impl Contents for Bundle {
    const HOLDS_ASSETS: bool = true;

    fn standard(&self, names: StructNames) -> String {
        self.to_ron_with(names)
    }

    /// Unlike `==`, this sees a name that is only spelt another way.
    fn is(&self, other: &Self) -> bool {
        let is_spelt_alike =
            |id: &AssetId| other.assets.get_key_value(id).is_some_and(|(theirs, _)| theirs.name == id.name);
        self == other && self.assets.keys().all(is_spelt_alike)
    }
}

fn splice<T: Contents>(text: Option<&str>, value: &T, read: impl Fn(&str) -> Result<T, ReadError>) -> String {
    let afresh = || value.standard(StructNames::Outermost);
    let Some((text, old)) = text.and_then(|text| Some((text, read(text).ok()?))) else { return afresh() };
    if old.is(value) {
        return text.to_owned();
    }
    let under_its_comments = || comments(text).flat_map(|comment| [comment, "\n"]).collect::<String>() + &afresh();
    let names = StructNames::required_by(text);
    let (old, new) = (old.standard(names), value.standard(names));
    let (Some(written), Some(before), Some(after)) = (Node::parse(text), Node::parse(&old), Node::parse(&new)) else {
        return under_its_comments();
    };
    let merged = |depth| Merger::new(text, &written, T::HOLDS_ASSETS, depth).file(&written, &before, &after);
    let reads_back = |text: &String| read(text).is_ok_and(|read| read.is(value));
    let finest = merged(usize::MAX);
    // A value that no text gives back, such as one with a repeated key, is for the caller to refuse.
    if reads_back(&finest) || !reads_back(&new) {
        return finest;
    }
    // Ever larger values around the changes take the standard layout, each after the comments that it held.
    (0..after.depth()).rev().map(merged).find(reads_back).unwrap_or_else(under_its_comments)
}
