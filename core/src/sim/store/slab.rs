//! Storage that uses its places again.

use std::ops::{Index, IndexMut};

use crate::library::{Id, Ids};

/// What is removed stays in its place until that is used again, so indexing has only the bounds to check.
#[derive(Clone, Debug)]
pub(crate) struct Slab<I, T> {
    places: Ids<I, Place<T>>,
    free: Vec<I>,
}

#[derive(Clone, Debug)]
struct Place<T> {
    is_used: bool,
    value: T,
}

impl<I, T> Default for Slab<I, T> {
    fn default() -> Self {
        Self { places: Ids::default(), free: Vec::new() }
    }
}

impl<I: Id, T> Slab<I, T> {
    #[inline(always)]
    pub fn insert(&mut self, value: T) -> I {
        let Some(id) = self.free.pop() else { return self.places.push(Place { is_used: true, value }) };
        self.places[id] = Place { is_used: true, value };
        id
    }

    #[inline]
    pub fn remove(&mut self, id: I) {
        debug_assert!(self.places[id].is_used);
        self.places[id].is_used = false;
        self.free.push(id);
    }

    pub fn take(&mut self, id: I) -> T
    where
        T: Clone,
    {
        self.remove(id);
        self.places[id].value.clone()
    }

    /// Whatever has this id by now.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        let place = self.places.get(id.index())?;
        place.is_used.then_some(&place.value)
    }

    /// In no order that a result may depend on.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.places.ids().filter_map(|id| Some((id, self.get(id)?)))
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

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        debug_assert!(self.places[id].is_used, "what has ended is kept until its chain ends");
        &self.places[id].value
    }
}

impl<I: Id, T> IndexMut<I> for Slab<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        debug_assert!(self.places[id].is_used, "what has ended is kept until its chain ends");
        &mut self.places[id].value
    }
}
