//! The names that have left the editor, in a save or an export, and so may be in a game's code or a player's save.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_core::authoring::*;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{record, table_and_row};

/// Holds only what the saved project may no longer tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// By [`key_of`]. With each, where the record from that name led at the time, if there was one: that tells a
    /// thing that has taken an old name from the thing that had it first.
    names: BTreeMap<String, BTreeSet<Option<String>>>,
    tags: BTreeSet<String>,
}

fn key_of(kind: RenameKind, name: &Name) -> String {
    format!("{} {}", kind.word(), name.key())
}

/// The asset itself, and its attributes or curves.
fn declared_by(id: &AssetId, asset: &Asset) -> Vec<(RenameKind, Name)> {
    let mut names = vec![(RenameKind::Asset(id.kind), id.name.clone())];
    if let Some(set) = AttributeSet::of(asset) {
        names.extend(set.attributes.iter().map(|(name, _)| (RenameKind::Attribute, name.0.clone())));
    } else if let Some(table) = CurveTable::of(asset) {
        names.extend(table.curves.names().map(|row| (RenameKind::Curve, record::curve_name(&id.name, row))));
    }
    names
}

pub(super) fn tags_in(asset: &Asset) -> Vec<Tag> {
    let found = asset.references().into_iter();
    found.filter_map(|found| if let Referent::Tag(tag) = found.to { Some(tag) } else { None }).collect()
}

/// As often as each is named.
pub(super) fn tags_named_by(bundle: &Bundle) -> Vec<Tag> {
    let assets = Vec::from_iter(bundle.assets.values());
    let mut named: Vec<Tag> = assets.into_par_iter().flat_map_iter(tags_in).collect();
    named.extend(bundle.vitals.defeated.clone());
    named
}

impl Published {
    /// Takes in the names of `version` and of `saved`, in the assets where the two differ.
    pub fn note(&mut self, version: &Bundle, saved: &Bundle) {
        for id in version.assets.changes_since(&saved.assets).ids {
            for bundle in [version, saved] {
                let Some(asset) = bundle.assets.get(&id) else { continue };
                self.tags.extend(tags_in(asset).iter().map(Tag::to_string));
                for (kind, name) in declared_by(&id, asset) {
                    let led_to = record::target(&bundle.renamed, kind, &name).map(|to| to.key().to_owned());
                    self.names.entry(key_of(kind, &name)).or_default().insert(led_to);
                }
            }
        }
    }

    /// Whether what `now` calls by this name has been saved or exported under it.
    pub(super) fn has(&self, kind: RenameKind, name: &Name, saved: &Bundle, now: &Bundle) -> bool {
        let mut spellings = vec![name.clone()];
        if kind == RenameKind::Curve {
            let (table, row) = table_and_row(name);
            for (old, new) in now.former_names(RenameKind::Asset(Kind::CurveTable)) {
                if new.matches(&table) {
                    spellings.push(record::curve_name(old, &row));
                }
            }
        }
        let mut led_to: Vec<Option<Name>> = Vec::new();
        for spelling in &spellings {
            if record::exists(saved, kind, spelling) {
                led_to.push(record::target(&saved.renamed, kind, spelling).cloned());
            }
            let noted = self.names.get(&key_of(kind, spelling)).into_iter().flatten();
            led_to.extend(noted.map(|to| to.as_deref().map(Name::from)));
        }
        let Some(leads_to) = record::target(&now.renamed, kind, name) else { return !led_to.is_empty() };
        let is_same_record = |to: &Name| {
            to.matches(leads_to) || record::target(&now.renamed, kind, to).is_some_and(|next| next.matches(leads_to))
        };
        led_to.iter().flatten().any(is_same_record)
    }

    /// With their ancestors, each of which comes before its descendants.
    pub(super) fn tags(&self, saved: &Bundle) -> Vec<Tag> {
        let mut named = tags_named_by(saved);
        named.extend(self.tags.iter().map(|tag| Tag::from(tag.as_str())));
        let mut by_key = BTreeMap::new();
        for tag in named.into_iter().filter(|tag| tag.flaw().is_none()) {
            let mut next = Some(tag);
            while let Some(tag) = next.take_if(|tag| !by_key.contains_key(tag.key())) {
                next = tag.parent();
                by_key.insert(tag.key().to_owned(), tag);
            }
        }
        by_key.into_values().collect()
    }

    /// Whether renaming it in `now` would leave a record or a redirect.
    pub fn includes(&self, what: &Referent, saved: &Bundle, now: &Bundle) -> bool {
        if let Some(kind) = RenameKind::of(what) {
            return self.has(kind, what.name(), saved, now);
        }
        let (redirects, tag) = (Redirects::of(now), Tag(what.name().clone()));
        self.tags(saved).iter().any(|old| redirects.resolve(old).is_some_and(|meant| meant.is_under(&tag)))
    }
}
