//! Storage that reuses its places, with keys that notice when theirs has been reused.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RawKey {
    index: u32,
    generation: u32,
}

macro_rules! keys {
    ($($type:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub(crate) struct $type(RawKey);

        impl Key for $type {
            fn wrap(raw: RawKey) -> Self {
                Self(raw)
            }

            fn raw(self) -> RawKey {
                self.0
            }
        }
    )*};
}

pub(crate) trait Key: Copy {
    fn wrap(raw: RawKey) -> Self;
    fn raw(self) -> RawKey;
}

keys!(EntryKey, InstanceKey, WaitKey, DelayedKey, ProjectileKey, VariablesKey);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Arena<K, T> {
    places: Vec<(u32, Option<T>)>,
    free: Vec<K>,
}

impl<K, T> Default for Arena<K, T> {
    fn default() -> Self {
        Self { places: Vec::new(), free: Vec::new() }
    }
}

impl<K: Key, T> Arena<K, T> {
    pub fn insert(&mut self, value: T) -> K {
        let index = self.free.pop().map_or(self.places.len(), |key| key.raw().index as usize);
        if index == self.places.len() {
            self.places.push((0, None));
        }
        self.places[index].1 = Some(value);
        K::wrap(RawKey { index: index as u32, generation: self.places[index].0 })
    }

    pub fn remove(&mut self, key: K) -> Option<T> {
        self.get(key)?;
        let place = &mut self.places[key.raw().index as usize];
        place.0 = place.0.wrapping_add(1);
        self.free.push(key);
        place.1.take()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        let held = self.places.iter().zip(0..).filter(|((_, value), _)| value.is_some());
        held.map(|(&(generation, _), index)| K::wrap(RawKey { index, generation }))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.places.iter().filter_map(|(_, value)| value.as_ref())
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&T> {
        let (generation, value) = &self.places[key.raw().index as usize];
        value.as_ref().filter(|_| *generation == key.raw().generation)
    }

    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut T> {
        let (generation, value) = &mut self.places[key.raw().index as usize];
        value.as_mut().filter(|_| *generation == key.raw().generation)
    }
}

impl<K: Key, T> Index<K> for Arena<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        self.get(key).expect("what has ended is kept until its chain ends")
    }
}

impl<K: Key, T> IndexMut<K> for Arena<K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        self.get_mut(key).expect("what has ended is kept until its chain ends")
    }
}

/// `filter_map` and `collect`, at a fraction of what `SmallVec` takes for them when few are chosen.
#[inline]
pub(super) fn select<T, U>(items: &[T], choose: impl Fn(&T) -> Option<U>) -> SmallVec<[U; 4]> {
    let mut chosen = SmallVec::new();
    items.iter().filter_map(choose).for_each(|item| chosen.push(item));
    chosen
}
