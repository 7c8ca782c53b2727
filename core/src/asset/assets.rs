//! An ordered map of assets whose versions share all that they have in common.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Asset, AssetId, Kind};

const PAGE: usize = 64;

/// An edit to one asset copies one page, so two versions are told apart by a look at each page.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// Shared until an asset is added, removed or moved.
    listing: Arc<Listing>,
    /// In the order of the listing. All but the last are full.
    pages: Vec<Arc<Vec<Asset>>>,
}

#[derive(Clone, Debug, Default)]
struct Listing {
    ids: IndexSet<AssetId, FxBuildHasher>,
    /// The positions of the assets of each kind.
    kinds: OnceLock<[Vec<usize>; Kind::ALL.len()]>,
}

/// How one version differs from an earlier one.
#[derive(Default)]
pub struct AssetChanges {
    /// Those that were added, changed or respelt, in order, and then those that were removed.
    pub ids: Vec<AssetId>,
    /// Some that stay have changed their order, or the spelling of their names.
    pub is_reordered_or_respelt: bool,
}

/// Reading.
impl Assets {
    pub fn len(&self) -> usize {
        self.listing.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn contains_key(&self, id: &AssetId) -> bool {
        self.listing.ids.contains(id)
    }

    pub fn position(&self, id: &AssetId) -> Option<usize> {
        self.listing.ids.get_index_of(id)
    }

    /// With its id as it spells it.
    pub fn at(&self, position: usize) -> (&AssetId, &Asset) {
        (&self.listing.ids[position], &self.pages[position / PAGE][position % PAGE])
    }

    pub fn get(&self, id: &AssetId) -> Option<&Asset> {
        self.get_key_value(id).map(|(_, asset)| asset)
    }

    pub fn get_key_value(&self, id: &AssetId) -> Option<(&AssetId, &Asset)> {
        self.position(id).map(|position| self.at(position))
    }

    pub fn iter(&self) -> Iter<'_> {
        Iter { assets: self, positions: 0..self.len() }
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &AssetId> + ExactSizeIterator + Clone {
        self.listing.ids.iter()
    }

    pub fn values(&self) -> impl Iterator<Item = &Asset> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    /// Of the assets of one kind, in order.
    pub fn positions(&self, kind: Kind) -> &[usize] {
        let kinds = self.listing.kinds.get_or_init(|| {
            let mut kinds: [Vec<usize>; _] = Default::default();
            for (position, id) in self.keys().enumerate() {
                kinds[id.kind as usize].push(position);
            }
            kinds
        });
        &kinds[kind as usize]
    }

    /// The position of the first that is not `before`, if all that are come first.
    pub fn partition_point(&self, before: impl Fn(&AssetId) -> bool) -> usize {
        self.listing.ids.partition_point(before)
    }
}

/// Changing.
impl Assets {
    fn ids_mut(&mut self) -> &mut IndexSet<AssetId, FxBuildHasher> {
        let listing = Arc::make_mut(&mut self.listing);
        listing.kinds.take();
        &mut listing.ids
    }

    pub fn get_mut(&mut self, id: &AssetId) -> Option<&mut Asset> {
        let position = self.position(id)?;
        Some(&mut Arc::make_mut(&mut self.pages[position / PAGE])[position % PAGE])
    }

    /// Does nothing unless it is there. Its id stays as it is spelt.
    pub fn replace(&mut self, id: &AssetId, asset: Asset) {
        if let Some(held) = self.get_mut(id) {
            *held = asset;
        }
    }

    /// Adds it at the end, or replaces the one that has its id.
    pub fn insert(&mut self, id: AssetId, asset: Asset) {
        self.insert_at(self.len(), id, asset);
    }

    /// One that it replaces keeps its position, and takes on the new spelling.
    pub fn insert_at(&mut self, position: usize, id: AssetId, mut asset: Asset) {
        if let Some(held) = self.position(&id) {
            Arc::make_mut(&mut self.pages[held / PAGE])[held % PAGE] = asset;
            if self.listing.ids[held].name != id.name {
                self.ids_mut().replace(id);
            }
            return;
        }
        self.ids_mut().shift_insert(position, id);
        let mut place = position % PAGE;
        for page in &mut self.pages[position / PAGE..] {
            let page = Arc::make_mut(page);
            let overflow = if page.len() == PAGE { page.pop() } else { None };
            page.insert(place, asset);
            let Some(overflow) = overflow else { return };
            (place, asset) = (0, overflow);
        }
        self.pages.push(Arc::new(vec![asset]));
    }

    pub fn retain(&mut self, is_kept: impl Fn(&AssetId, &Asset) -> bool) {
        *self = self
            .iter()
            .filter(|(id, asset)| is_kept(id, asset))
            .map(|(id, asset)| (id.clone(), asset.clone()))
            .collect();
    }

    pub fn remove(&mut self, id: &AssetId) -> Option<Asset> {
        let position = self.position(id)?;
        self.ids_mut().shift_remove_index(position);
        let mut taken = None;
        for (index, page) in self.pages[position / PAGE..].iter_mut().enumerate().rev() {
            let page = Arc::make_mut(page);
            let following = taken.replace(page.remove(if index == 0 { position % PAGE } else { 0 }));
            page.extend(following);
        }
        self.pages.pop_if(|page| page.is_empty());
        taken
    }
}

/// Comparing.
impl Assets {
    /// Whether both have the same ids, spelt alike and in the same order.
    pub fn has_same_ids(&self, other: &Self) -> bool {
        let is_alike = |(one, other): (&AssetId, &AssetId)| one.kind == other.kind && one.name == other.name;
        Arc::ptr_eq(&self.listing, &other.listing)
            || (self.len() == other.len() && self.keys().zip(other.keys()).all(is_alike))
    }

    pub fn changes_since(&self, old: &Self) -> AssetChanges {
        if !Arc::ptr_eq(&self.listing, &old.listing) {
            return self.changes_in_listing(old);
        }
        let mut changes = AssetChanges::default();
        for (index, (page, old_page)) in self.pages.iter().zip(&old.pages).enumerate() {
            if !Arc::ptr_eq(page, old_page) {
                let changed = (0..page.len()).filter(|&place| page[place] != old_page[place]);
                changes.ids.extend(changed.map(|place| self.listing.ids[index * PAGE + place].clone()));
            }
        }
        changes
    }

    fn changes_in_listing(&self, old: &Self) -> AssetChanges {
        let (mut changes, mut stays, mut next) = (AssetChanges::default(), vec![false; old.len()], 0);
        for (id, asset) in self {
            // Nearly every asset is the next of the old ones, which saves looking it up.
            let found = if old.listing.ids.get_index(next) == Some(id) { Some(next) } else { old.position(id) };
            let Some(position) = found else {
                changes.ids.push(id.clone());
                continue;
            };
            let (old_id, old_asset) = old.at(position);
            changes.is_reordered_or_respelt |= position < next || old_id.name != id.name;
            if old_id.name != id.name || old_asset != asset {
                changes.ids.push(id.clone());
            }
            (stays[position], next) = (true, position + 1);
        }
        changes.ids.extend(old.keys().zip(stays).filter(|(_, stays)| !stays).map(|(id, _)| id.clone()));
        changes
    }
}

/// Neither their order nor the letter case of their names counts.
impl PartialEq for Assets {
    fn eq(&self, other: &Self) -> bool {
        self.changes_since(other).ids.iter().all(|id| self.get(id) == other.get(id))
    }
}

impl std::ops::Index<&AssetId> for Assets {
    type Output = Asset;

    fn index(&self, id: &AssetId) -> &Asset {
        self.get(id).expect("the asset is there")
    }
}

impl FromIterator<(AssetId, Asset)> for Assets {
    fn from_iter<I: IntoIterator<Item = (AssetId, Asset)>>(pairs: I) -> Self {
        let mut assets = Self::default();
        for (id, asset) in pairs {
            assets.insert(id, asset);
        }
        assets
    }
}

#[derive(Clone)]
pub struct Iter<'a> {
    assets: &'a Assets,
    positions: std::ops::Range<usize>,
}

impl<'a> Iterator for Iter<'a> {
    type Item = (&'a AssetId, &'a Asset);

    fn next(&mut self) -> Option<Self::Item> {
        self.positions.next().map(|position| self.assets.at(position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl<'a> IntoIterator for &'a Assets {
    type Item = (&'a AssetId, &'a Asset);
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}
