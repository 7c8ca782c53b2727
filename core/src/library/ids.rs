//! Typed indices into a library.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

pub(crate) trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($type:ident,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $type(u32);

        impl Id for $type {
            #[inline]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
pub(crate) use ids;

ids! {
    AttributeId,
    EffectId,
    TagId,
    ActorId,
    AbilityId,
    CalculationId,
    CurveId,
    // An actor asset that some `Spawn` names.
    TemplateId,
    SiteId,
    EventId,
}

impl ActorId {
    /// Its place in a trace's roster, and among a moment's actors.
    pub fn position(self) -> usize {
        self.index()
    }
}

impl EventId {
    pub fn from_position(position: usize) -> Self {
        Self::at(position)
    }

    /// Its place among a trace's events.
    pub fn position(self) -> usize {
        self.index()
    }
}

/// A `Vec` that only its own kind of id can index.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ids<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Ids<I, T> {
    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::at(self.0.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    /// Replaces the value of an id that it holds, or adds that of the next.
    #[inline]
    pub fn put(&mut self, id: I, value: T) {
        if self.holds(id) { self[id] = value } else { self.0.push(value) }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn holds(&self, id: I) -> bool {
        id.index() < self.0.len()
    }
}

impl<I, T> Default for Ids<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Ids<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for Ids<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for Ids<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Ids<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
