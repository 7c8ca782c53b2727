//! What a formula reads, so that live values can follow it and specs can freeze it.

use std::ops::Range;

use super::AttributeId;
use super::code::{Capture, Captured, Who};

/// Something that a live value has to follow (V4).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dependency {
    Current(Who, AttributeId),
    Base(Who, AttributeId),
    /// Its tags, entries, abilities or level.
    State(Who),
}

impl Dependency {
    pub fn attribute(self) -> Option<AttributeId> {
        match self {
            Self::Current(_, attribute) | Self::Base(_, attribute) => Some(attribute),
            Self::State(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    pub live: Vec<Dependency>,
    pub frozen: Vec<Capture>,
    pub variables: bool,
    /// The first term that changes with no step to announce it, and where the formula has it.
    pub unsteady: Option<(&'static str, Range<usize>)>,
}

pub(super) fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Reads {
    /// Outside an effect, a snapshot is a plain read (V6).
    pub fn live_and_frozen(&self) -> impl Iterator<Item = Dependency> {
        self.live.iter().copied().chain(self.frozen.iter().map(|capture| match capture.what {
            Captured::Attribute(attribute) => Dependency::Current(capture.who, attribute),
            Captured::TagCount(_) | Captured::Stacks(..) => Dependency::State(capture.who),
        }))
    }

    pub fn any_attribute(&self) -> bool {
        self.live_and_frozen().any(|read| read.attribute().is_some())
    }

    /// Takes in what a calculation reads, as if it stood at `span`.
    pub(super) fn absorb(&mut self, other: &Reads, span: &Range<usize>) {
        add_new(&mut self.live, other.live.iter().copied());
        add_new(&mut self.frozen, other.frozen.iter().copied());
        if let Some((term, _)) = other.unsteady {
            self.unsteady.get_or_insert((term, span.clone()));
        }
    }
}
