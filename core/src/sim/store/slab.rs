//! Storage that uses its places again.

use std::ops::{Index, IndexMut};

use crate::library::{Id, Ids};

#[derive(Clone, Debug)]
pub(crate) struct Slab<I, T> {
    places: Ids<I, Option<T>>,
    free: Vec<I>,
}

impl<I, T> Default for Slab<I, T> {
    fn default() -> Self {
        Self { places: Ids::default(), free: Vec::new() }
    }
}

impl<I: Id, T> Slab<I, T> {
    #[inline]
    pub fn insert(&mut self, value: T) -> I {
        let Some(id) = self.free.pop() else { return self.places.push(Some(value)) };
        self.places[id] = Some(value);
        id
    }

    #[inline]
    pub fn remove(&mut self, id: I) {
        debug_assert!(self.places[id].is_some());
        self.places[id] = None;
        self.free.push(id);
    }

    pub fn take(&mut self, id: I) -> T {
        self.free.push(id);
        self.places[id].take().expect("it is taken only once")
    }

    /// Whatever has this id by now.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.places.get(id.index())?.as_ref()
    }

    /// In no order that a result may depend on.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.places.ids().zip(self.places.iter()).filter_map(|(id, place)| Some((id, place.as_ref()?)))
    }

    pub fn len(&self) -> usize {
        self.places.len() - self.free.len()
    }

    pub fn clear(&mut self) {
        self.places.clear();
        self.free.clear();
    }
}

impl<I: Id, T> Index<I> for Slab<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.places[id].as_ref().expect("what has ended is kept until its chain ends")
    }
}

impl<I: Id, T> IndexMut<I> for Slab<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.places[id].as_mut().expect("what has ended is kept until its chain ends")
    }
}
