//! Results that are kept with their logs. Each has to be updated with every diff, in order.

use std::collections::HashMap;

use super::*;
use crate::asset::{Asset, AssetId};

/// One result for the whole bundle.
#[derive(Default)]
pub struct Memo<T>(Option<(T, AccessLog)>);

impl<T> Memo<T> {
    pub fn update(&mut self, bundle: &TrackedBundle, diff: &BundleDiff, work: impl FnOnce() -> T) -> &T {
        self.0.take_if(|(_, log)| diff.touches(log));
        &self.0.get_or_insert_with(|| bundle.track(work)).0
    }
}

/// One result for each asset.
#[derive(Default)]
pub struct AssetMemos<T> {
    is_filled: bool,
    /// Without the results that are the default, and the logs that are empty.
    results: HashMap<AssetId, T>,
    logs: HashMap<AssetId, AccessLog>,
}

impl<T: Default + PartialEq> AssetMemos<T> {
    /// Works on the assets that changed, and on those whose work read something that did.
    /// Returns those whose result is new, each with its old one.
    pub fn update<'a>(
        &mut self,
        bundle: &TrackedBundle<'a>,
        diff: &BundleDiff,
        mut work: impl FnMut(usize, &'a AssetId, &'a Asset) -> T,
    ) -> Vec<(AssetId, T)> {
        let assets = &bundle.unlogged().assets;
        let (mut stale, mut replaced) = (Vec::new(), Vec::new());
        if let Some(changed) = &diff.assets
            && self.is_filled
        {
            let readers = self.logs.extract_if(|_, log| diff.touches(log)).map(|(id, _)| id);
            for id in Vec::from_iter(readers).iter().chain(changed) {
                self.logs.remove(id);
                match assets.position(id) {
                    Some(position) => stale.push(position),
                    None => replaced.extend(self.results.remove_entry(id)),
                }
            }
            stale.sort_unstable();
            stale.dedup();
        } else {
            stale.extend(0..assets.len());
            replaced.extend(self.results.drain());
            self.logs.clear();
        }
        self.is_filled = true;
        for position in stale {
            let (id, asset) = assets.at(position);
            let (result, log) = bundle.track(|| work(position, id, asset));
            if !log.0.is_empty() {
                self.logs.insert(id.clone(), log);
            }
            let old = self.results.remove(id).unwrap_or_default();
            if old != result {
                replaced.push((id.clone(), old));
            }
            if result != T::default() {
                self.results.insert(id.clone(), result);
            }
        }
        replaced
    }

    pub fn get(&self, id: &AssetId) -> Option<&T> {
        self.results.get(id)
    }

    /// The results that are not the default, in the order of their assets.
    pub fn in_order(&self, bundle: &TrackedBundle) -> Vec<(&AssetId, &T)> {
        let mut results = Vec::from_iter(&self.results);
        results.sort_by_cached_key(|(id, _)| bundle.position(id));
        results
    }
}
