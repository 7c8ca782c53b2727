//! How one project differs from another.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::Project;
use crate::edit::calculation_parts;

impl Project {
    /// The assets that were added, changed, moved or removed since `earlier`.
    pub fn changed_since(&self, earlier: &Project) -> Vec<AssetId> {
        let mut changed = self.bundle.assets.changes_since(&earlier.bundle.assets).ids;
        let (shares_folders, shares_texts) =
            (Arc::ptr_eq(&self.folders, &earlier.folders), Arc::ptr_eq(&self.texts.0, &earlier.texts.0));
        if !(shares_folders && shares_texts) {
            let edited: HashSet<AssetId> = changed.extract_if(.., |id| self.contains(id)).collect();
            let differs = |id: &&AssetId| {
                edited.contains(id)
                    || !(shares_folders || earlier.folder(id) == self.folder(id))
                    || !(shares_texts || self.texts.0.get(id) == earlier.texts.0.get(id))
            };
            changed.splice(..0, self.ids().filter(differs).cloned());
        }
        changed
    }

    /// Whether it has the same files as `other`, whatever is in them.
    pub fn has_same_ids(&self, other: &Project) -> bool {
        self.bundle.assets.has_same_ids(&other.bundle.assets)
            && (Arc::ptr_eq(&self.folders, &other.folders) || self.folders == other.folders)
            && self.unreadable == other.unreadable
    }

    /// Whether two assets differ at most in where their nodes stand, and in their comment boxes.
    pub fn assets_run_alike(pair: (&Asset, &Asset)) -> bool {
        match pair {
            _ if pair.0 == pair.1 => true,
            (Asset::Ability(one), Asset::Ability(other)) => {
                let (layout, comment_boxes) = (other.layout.clone(), other.comment_boxes.clone());
                Ability { layout, comment_boxes, ..Ability::clone(one) } == **other
            }
            (Asset::Calculation(one), Asset::Calculation(other)) => {
                let (layout, comment_boxes) = (other.layout.clone(), other.comment_boxes.clone());
                Calculation { layout, comment_boxes, ..Calculation::clone(one) } == **other
                    && calculation_parts::parts(one) == calculation_parts::parts(other)
            }
            _ => false,
        }
    }

    /// Whether it differs from `other` at most in where files and nodes stand.
    pub fn runs_like(&self, other: &Project) -> bool {
        let (assets, others) = (&self.bundle.assets, &other.bundle.assets);
        (self.bundle.rules, &self.bundle.vitals) == (other.bundle.rules, &other.bundle.vitals)
            && assets.has_same_ids(others)
            && assets.changes_since(others).ids.iter().all(|id| Self::assets_run_alike((&assets[id], &others[id])))
    }

    /// Unlike `!=`, this sees a name that is only spelt another way.
    pub(crate) fn differs_from(&self, earlier: &Project) -> bool {
        self.settings() != earlier.settings()
            || self.drafts != earlier.drafts
            || !self.changed_since(earlier).is_empty()
    }
}
