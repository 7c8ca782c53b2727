//! A map in key order that is a plain list while it is short, as nearly all of a world's are.

use std::collections::{BTreeMap, btree_map};

const SHORT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct SortedMap<K, V> {
    /// Empty while there is a `tree`.
    list: Vec<(K, V)>,
    /// Never empty. Boxed so that the usual case stays small.
    #[expect(clippy::box_collection)]
    tree: Option<Box<BTreeMap<K, V>>>,
}

pub(crate) type SortedSet<K> = SortedMap<K, ()>;

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self { list: Vec::new(), tree: None }
    }
}

impl<K: Copy + Ord, V: Copy> SortedMap<K, V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.tree.as_ref().map_or(self.list.len(), |tree| tree.len())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty() && self.tree.is_none()
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.tree = None;
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.iter_from(key).next().filter(|(found, _)| *found == key).map(|(_, value)| value)
    }

    /// Keys are mostly ages, so they mostly come last.
    #[inline(always)]
    pub fn insert(&mut self, key: K, value: V) {
        if self.tree.is_none() && self.list.len() < SHORT && self.list.last().is_none_or(|(last, _)| *last < key) {
            self.list.push((key, value));
        } else {
            self.insert_within(key, value);
        }
    }

    #[inline(never)]
    fn insert_within(&mut self, key: K, value: V) {
        if self.tree.is_some() || self.list.len() == SHORT {
            return self.insert_in_tree(key, value);
        }
        let place = self.place_of(key);
        if self.list[place].0 == key { self.list[place].1 = value } else { self.list.insert(place, (key, value)) }
    }

    #[inline(always)]
    pub fn remove(&mut self, key: K) {
        if self.list.pop_if(|(last, _)| *last == key).is_none() {
            self.remove_within(key);
        }
    }

    #[inline(never)]
    fn remove_within(&mut self, key: K) {
        if let Some(place) = self.list.iter().rposition(|(found, _)| *found == key) {
            self.list.remove(place);
        } else if self.tree.is_some() {
            self.remove_from_tree(key);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, key: K, value: V, is_held: bool) {
        if is_held { self.insert(key, value) } else { self.remove(key) }
    }

    #[inline]
    fn place_of(&self, key: K) -> usize {
        self.list.partition_point(|(held, _)| *held < key)
    }

    #[inline(never)]
    fn insert_in_tree(&mut self, key: K, value: V) {
        let tree = self.tree.get_or_insert_default();
        for (key, value) in self.list.drain(..).chain([(key, value)]) {
            tree.insert(key, value);
        }
    }

    #[inline(never)]
    fn remove_from_tree(&mut self, key: K) {
        self.tree.take_if(|tree| tree.remove(&key).is_some() && tree.is_empty());
    }

    #[inline]
    pub fn iter(&self) -> Iter<'_, K, V> {
        match &self.tree {
            None => Iter::List(self.list.iter()),
            Some(tree) => Iter::Tree(tree.range(..)),
        }
    }

    /// Quicker than `iter`, since it tells a list from a tree only once.
    #[inline(always)]
    pub fn visit_keys(&self, mut visit: impl FnMut(&K)) {
        for (key, _) in &self.list {
            visit(key);
        }
        if let Some(tree) = &self.tree {
            for key in tree.keys() {
                visit(key);
            }
        }
    }

    /// From `first`, or from the next key after it.
    #[inline]
    pub fn iter_from(&self, first: K) -> Iter<'_, K, V> {
        match &self.tree {
            None => Iter::List(self.list[self.place_of(first)..].iter()),
            Some(tree) => Iter::Tree(tree.range(first..)),
        }
    }

    #[inline]
    pub fn values(&self) -> impl Iterator<Item = V> {
        self.iter().map(|(_, value)| value)
    }
}

impl<K: Copy + Ord, V: Copy + PartialEq> PartialEq for SortedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

pub(crate) enum Iter<'m, K, V> {
    List(std::slice::Iter<'m, (K, V)>),
    Tree(btree_map::Range<'m, K, V>),
}

impl<K: Copy, V: Copy> Iterator for Iter<'_, K, V> {
    type Item = (K, V);

    #[inline(always)]
    fn next(&mut self) -> Option<(K, V)> {
        #[inline(never)]
        fn next_in_tree<K: Copy, V: Copy>(range: &mut btree_map::Range<K, V>) -> Option<(K, V)> {
            range.next().map(|(key, value)| (*key, *value))
        }

        match self {
            Self::List(list) => list.next().copied(),
            Self::Tree(range) => next_in_tree(range),
        }
    }
}
