//! How one project differs from another.

use std::sync::Arc;

use gasworks_core::authoring::*;

use super::{Project, calculation_parts};

impl Project {
    /// The assets that were added, changed, moved or removed since `earlier`.
    pub fn changed_since(&self, earlier: &Project) -> Vec<AssetId> {
        let (old_assets, shares_folders) = (&earlier.bundle.assets, Arc::ptr_eq(&self.folders, &earlier.folders));
        let (mut changed, mut kept, mut next) = (Vec::new(), 0, 0);
        for (id, asset) in &self.bundle.assets {
            // Both are in the same order, which saves looking nearly every asset up.
            let in_step = old_assets.get_index(next).filter(|(old_id, _)| *old_id == id);
            let old = in_step.map(|(old_id, old)| (next, old_id, old)).or_else(|| old_assets.get_full(id));
            if let Some((index, ..)) = old {
                (kept, next) = (kept + 1, index + 1);
            }
            let is_same = old.is_some_and(|(_, old_id, old)| old_id.name == id.name && old == asset)
                && (shares_folders || earlier.folder(id) == self.folder(id))
                && (Arc::ptr_eq(&self.texts.0, &earlier.texts.0) || self.texts.0.get(id) == earlier.texts.0.get(id));
            changed.extend((!is_same).then(|| id.clone()));
        }
        changed.extend(earlier.ids().filter(|id| !self.contains(id)).take(old_assets.len() - kept).cloned());
        changed
    }

    /// Whether it has the same files as `other`, whatever is in them.
    pub fn lists_like(&self, other: &Project) -> bool {
        self.spellings().eq(other.spellings())
            && (Arc::ptr_eq(&self.folders, &other.folders) || self.folders == other.folders)
            && self.unreadable == other.unreadable
    }

    fn spellings(&self) -> impl Iterator<Item = (Kind, &Name)> {
        self.ids().map(|id| (id.kind, &id.name))
    }

    /// Whether two assets differ at most in where their nodes stand.
    pub fn assets_run_alike(pair: (&Asset, &Asset)) -> bool {
        match pair {
            _ if pair.0 == pair.1 => true,
            (Asset::Ability(one), Asset::Ability(other)) => {
                Ability { layout: other.layout.clone(), ..Ability::clone(one) } == **other
            }
            (Asset::Calculation(one), Asset::Calculation(other)) => {
                Calculation { layout: other.layout.clone(), ..Calculation::clone(one) } == **other
                    && calculation_parts::parts(one) == calculation_parts::parts(other)
            }
            _ => false,
        }
    }

    /// Whether it differs from `other` at most in where files and nodes stand.
    pub fn runs_like(&self, other: &Project) -> bool {
        let (assets, others) = (&self.bundle.assets, &other.bundle.assets);
        self.bundle.rules == other.bundle.rules
            && self.spellings().eq(other.spellings())
            && assets.values().zip(others.values()).all(Self::assets_run_alike)
    }

    /// Unlike `!=`, this sees a name that is only spelt another way.
    pub(super) fn differs_from(&self, earlier: &Project) -> bool {
        self.settings() != earlier.settings()
            || self.drafts != earlier.drafts
            || !self.changed_since(earlier).is_empty()
    }
}
