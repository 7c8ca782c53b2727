//! The questions that two versions of a bundle answer differently.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::*;
use crate::asset::*;

pub struct BundleDiff {
    /// The assets that were added, changed or removed. `None` if nothing can be kept.
    pub(super) assets: Option<Vec<AssetId>>,
    changed: RefCell<FxHashSet<Access>>,
}

impl BundleDiff {
    /// Makes all work stale.
    pub fn total() -> Self {
        Self { assets: None, changed: RefCell::default() }
    }

    pub fn between(old: &Bundle, new: &Bundle) -> Self {
        // No log shows the order of assets, or how their names are spelt.
        let AssetChanges { ids: assets, is_reordered_or_respelt: false } = new.assets.changes_since(&old.assets) else {
            return Self::total();
        };
        let has_changed = |kind| assets.iter().any(|id| id.kind == kind);
        if old.rules != new.rules
            || old.vitals != new.vitals
            || !repeats(old).eq(repeats(new))
            || (has_changed(Kind::Tags) && !redirects(old).eq(redirects(new)))
        {
            return Self::total();
        }
        let diff = Self { assets: Some(assets.clone()), changed: RefCell::default() };
        if has_changed(Kind::AttributeSet) {
            diff.add_attributes(old, new);
        }
        for id in &assets {
            diff.add(Question::Asset(id.kind, id.name.key()));
            diff.add(Question::All(id.kind));
            if old.assets.contains_key(id) != new.assets.contains_key(id) {
                diff.add(Question::Exists(id.kind, id.name.key()));
                diff.add(Question::Names(id.kind));
            }
        }
        diff
    }

    fn add_attributes(&self, old: &Bundle, new: &Bundle) {
        let (before, after) = (TrackedBundle::for_one_use(old), TrackedBundle::for_one_use(new));
        for (name, _) in old.attributes().chain(new.attributes()) {
            let key = name.key();
            if before.declaration(key) != after.declaration(key) {
                self.add(Question::Declaration(key));
            }
            if before.attribute(key) != after.attribute(key) {
                self.add(Question::Attribute(key));
            }
        }
    }

    /// Says that a question has a new answer.
    pub fn add(&self, question: impl Hash) {
        if self.assets.is_some() {
            self.changed.borrow_mut().insert(Access::of(question));
        }
    }

    /// Whether the work that left this log could come out differently now.
    pub fn touches(&self, log: &AccessLog) -> bool {
        let changed = self.changed.borrow();
        self.assets.is_none() || log.0.iter().any(|access| changed.contains(access))
    }
}

fn repeats(bundle: &Bundle) -> impl Iterator<Item = (Kind, &Name)> {
    bundle.repeats.iter().map(|(id, _)| (id.kind, &id.name))
}

fn redirects(bundle: &Bundle) -> impl Iterator<Item = &(Tag, Tag)> {
    bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter())
}
