//! The assets and fields in which two versions differ.

use std::collections::HashMap;

use gasworks_analysis::balance::knobs;
use gasworks_core::authoring::*;
use gasworks_project::disk::splice::{ValueChange, value_changes};
use gasworks_project::refactor::rename::Renaming;

use crate::bundle::without_layout;

#[derive(Clone, Debug, PartialEq)]
pub struct AssetChange {
    pub id: AssetId,
    pub status: Status,
    /// What it was called, if it is `Renamed`.
    pub old_name: Option<Name>,
    /// Empty if it is `Added` or `Removed`.
    pub fields: Vec<FieldChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Added,
    Removed,
    Changed,
    Renamed,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Renamed => "renamed",
        }
    }
}

/// Values are RON on one line. `None` is an item that is not there, or a field that is not written.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct FieldChange {
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

fn changed(field: &str, [before, after]: [String; 2]) -> Option<FieldChange> {
    (before != after).then(|| FieldChange { field: field.into(), before: Some(before), after: Some(after) })
}

pub fn project_changes(bundles: [&Bundle; 2]) -> Vec<FieldChange> {
    let name = changed("name", bundles.map(|bundle| format!("{:?}", bundle.name)));
    let rules = changed("rules", bundles.map(|bundle| <&str>::from(bundle.rules).to_owned()));
    let vital = |field: &str, name: fn(&Vitals) -> Option<&Name>| {
        let [before, after] = bundles.map(|bundle| name(&bundle.vitals).map(|name| format!("{:?}", name.as_str())));
        (before != after).then(|| FieldChange { field: field.into(), before, after })
    };
    let health = vital("vitals.health", |vitals| vitals.health.as_deref());
    [name, rules, health, vital("vitals.defeated", |vitals| vitals.defeated.as_deref())].into_iter().flatten().collect()
}

/// By kind and then by name, since a folder and a bundle hold their assets in different orders.
/// The one before has been given the `renamings` already.
pub fn asset_changes(bundles @ [before, after]: [&Bundle; 2], renamings: &[Renaming]) -> Vec<AssetChange> {
    let gone = before.assets.keys().filter(|id| !after.assets.contains_key(id));
    let removed =
        gone.map(|id| AssetChange { id: id.clone(), status: Status::Removed, old_name: None, fields: Vec::new() });
    let others = after.assets.iter().filter_map(|(id, new)| {
        let Some((old_id, old)) = before.assets.get_key_value(id) else {
            return Some(AssetChange { id: id.clone(), status: Status::Added, old_name: None, fields: Vec::new() });
        };
        let spelling = changed("name", [old_id, id].map(|id| format!("{:?}", id.name)));
        let fields: Vec<_> = spelling.into_iter().chain(field_changes(bundles, id, [old, new])).collect();
        let is_own = |made: &&Renaming| made.what.called(made.to.clone()).matches(&Referent::Asset(id.clone()));
        let old_name = renamings.iter().find(is_own).map(|made| made.what.name().clone());
        let status = if old_name.is_some() { Status::Renamed } else { Status::Changed };
        (old_name.is_some() || !fields.is_empty()).then(|| AssetChange { id: id.clone(), status, old_name, fields })
    });
    let mut changes: Vec<_> = others.chain(removed).collect();
    changes.sort_by(|one, other| (one.id.kind, one.id.name.key()).cmp(&(other.id.kind, other.id.name.key())));
    changes
}

fn field_changes(bundles: [&Bundle; 2], id: &AssetId, assets: [&Asset; 2]) -> Vec<FieldChange> {
    if assets[0] == assets[1] {
        return Vec::new();
    }
    let [old, new] = assets.map(|asset| without_layout(asset).to_ron());
    // A number that is not written is still known: it is the default, or the parent's.
    let numbers: [HashMap<String, f64>; 2] =
        bundles.map(|bundle| knobs(bundle, id).into_iter().map(|(knob, value)| (knob.field(), value)).collect());
    let change = |ValueChange { paths, values, is_field }| {
        let implied = |side: usize| numbers[side].get(&paths[side]).filter(|_| is_field).map(f64::to_string);
        let [before, after] = [0, 1].map(|side| values[side].clone().or_else(|| implied(side)));
        // A value that was inherited and is now written, or the other way round, is a change too.
        let [before, after] = if before == after { values } else { [before, after] };
        FieldChange { field: paths[usize::from(is_field || after.is_some())].clone(), before, after }
    };
    value_changes(&old, &new).into_iter().map(change).collect()
}
