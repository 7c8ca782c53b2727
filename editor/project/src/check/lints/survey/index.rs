//! What the assets say about a key, such as who grants a tag. This is how a lint asks about the whole project.
//!
//! An index is a `static` beside the lint that needs it. It is built when it is first asked, and from then on only
//! for the assets that an edit reaches. Those who asked about a key are checked again if its summary changes.

use std::any::Any;
use std::cell::RefCell;

use super::*;

pub struct Index<Entry = (), Summary = ()> {
    /// What one asset adds. It may ask other indexes.
    pub entries: fn(&Survey, &Surveyed, &mut Entries<Entry>),
    /// Of all the entries for one key, in the order of their assets. The less it tells, the less often it changes.
    pub summary: fn(&[(AssetId, Entry)]) -> Summary,
}

impl Index {
    /// An index that only has a key or lacks it.
    pub const fn set(entries: fn(&Survey, &Surveyed, &mut Entries<()>)) -> Self {
        Self { entries, summary: |_| () }
    }
}

/// The key of an index that needs only one.
pub const WHOLE_PROJECT: &str = "";

#[derive(PartialEq)]
pub struct Entries<Entry>(Vec<(Box<str>, Entry)>);

impl<Entry> Default for Entries<Entry> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Entry> Entries<Entry> {
    pub fn add(&mut self, key: &str, entry: Entry) {
        self.0.push((key.into(), entry));
    }
}

impl Entries<()> {
    pub fn insert(&mut self, key: &str) {
        self.add(key, ());
    }
}

/// What an entry or a summary has to be.
pub trait Fact: PartialEq + Send + Sync + 'static {}

impl<T: PartialEq + Send + Sync + 'static> Fact for T {}

/// The address of an index's `static`.
type IndexId = usize;

struct Table<Entry: 'static, Summary: 'static> {
    index: &'static Index<Entry, Summary>,
    by_asset: AssetMemos<Entries<Entry>>,
    by_key: HashMap<Box<str>, Bucket<Entry, Summary>>,
}

struct Bucket<Entry, Summary> {
    entries: Vec<(AssetId, Entry)>,
    summary: Arc<Summary>,
}

trait AnyTable: Any + Send {
    fn update(&mut self, id: IndexId, survey: &Survey);
}

impl<Entry: Fact + Clone, Summary: Fact> AnyTable for Table<Entry, Summary> {
    fn update(&mut self, id: IndexId, survey: &Survey) {
        let replaced = survey.update(&mut self.by_asset, |subject| {
            let mut entries = Entries::default();
            (self.index.entries)(survey, subject, &mut entries);
            entries
        });
        let assets: IndexSet<&AssetId> = replaced.iter().map(|(asset, _)| asset).collect();
        // The keys that these assets had or have, each with their new entries for it.
        let mut touched: HashMap<&str, Vec<(AssetId, Entry)>> = HashMap::new();
        for (key, _) in replaced.iter().flat_map(|(_, old)| &old.0) {
            touched.entry(key).or_default();
        }
        for &asset in &assets {
            for (key, entry) in self.by_asset.get(asset).into_iter().flat_map(|new| &new.0) {
                touched.entry(key).or_default().push((asset.clone(), entry.clone()));
            }
        }
        for (key, mut entries) in touched {
            let mut old_summary = None;
            if let Some(old) = self.by_key.remove(key) {
                entries.extend(old.entries.into_iter().filter(|(asset, _)| !assets.contains(asset)));
                old_summary = Some(old.summary);
            }
            entries.sort_by_cached_key(|(asset, _)| survey.bundle.position(asset));
            let summary = (!entries.is_empty()).then(|| Arc::new((self.index.summary)(&entries)));
            if summary != old_summary {
                survey.diff.add((id, key));
            }
            if let Some(summary) = summary {
                self.by_key.insert(key.into(), Bucket { entries, summary });
            }
        }
    }
}

struct Slot {
    table: Box<dyn AnyTable>,
    /// The indexes that its entries have asked, which have to be updated before it.
    sources: Vec<IndexId>,
}

/// Every index that has been asked so far.
#[derive(Default)]
pub struct Indexes {
    stale: RefCell<HashMap<IndexId, Slot>>,
    fresh: RefCell<HashMap<IndexId, Slot>>,
    /// The sources of the index that is being updated.
    sources: RefCell<Vec<IndexId>>,
}

impl Survey<'_> {
    /// `None` if no asset has an entry for the key.
    pub fn ask<Entry: Fact + Clone, Summary: Fact>(
        &self,
        index: &'static Index<Entry, Summary>,
        key: &str,
    ) -> Option<Arc<Summary>> {
        let (id, Indexes { stale, fresh, sources }) = (std::ptr::from_ref(index).addr(), &self.indexes);
        if !fresh.borrow().contains_key(&id) {
            stale.borrow_mut().entry(id).or_insert_with(|| Slot {
                table: Box::new(Table { index, by_asset: AssetMemos::default(), by_key: HashMap::new() }),
                sources: Vec::new(),
            });
            self.update_index(id);
        }
        if !sources.borrow().contains(&id) {
            sources.borrow_mut().push(id);
        }
        self.bundle.log((id, key));
        let fresh = fresh.borrow();
        let table: &dyn Any = &*fresh[&id].table;
        let table: &Table<Entry, Summary> = table.downcast_ref().expect("each static has its own address");
        table.by_key.get(key).map(|bucket| bucket.summary.clone())
    }

    pub fn has(&self, set: &'static Index, key: &str) -> bool {
        self.ask(set, key).is_some()
    }

    pub(super) fn update_indexes(&self) {
        self.indexes.stale.swap(&self.indexes.fresh);
        let ids = Vec::from_iter(self.indexes.stale.borrow().keys().copied());
        for id in ids {
            self.update_index(id);
        }
    }

    fn update_index(&self, id: IndexId) {
        let Indexes { stale, fresh, sources } = &self.indexes;
        let Some(mut slot) = stale.borrow_mut().remove(&id) else { return };
        for &source in &slot.sources {
            self.update_index(source);
        }
        let outer = sources.replace(slot.sources);
        slot.table.update(id, self);
        slot.sources = sources.replace(outer);
        fresh.borrow_mut().insert(id, slot);
    }
}
