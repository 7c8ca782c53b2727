//! How many times an actor has each tag (G1, G2).

use super::SortedMap;
use crate::library::{TagId, TagLayout, TagSet, TagTable};

/// By [`TagLayout::bit`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TagCounts {
    is_held: Vec<u64>,
    /// The counts beyond the first, which few tags have.
    repeats: SortedMap<u32, u32>,
}

impl TagCounts {
    pub fn reset(&mut self, table: &TagTable) {
        self.is_held.clear();
        self.is_held.resize(table.names().len().div_ceil(64), 0);
        self.repeats.clear();
    }

    /// Adds or takes one count, and returns the new count of this very tag.
    #[inline(always)]
    pub fn change(&mut self, table: &TagTable, tag: TagId, add: bool) -> u32 {
        let bit = table.layout(tag).bit;
        let (word, mask) = (&mut self.is_held[bit as usize / 64], 1 << (bit % 64));
        if add && *word & mask == 0 {
            *word |= mask;
            1
        } else if !add && (self.repeats.is_empty() || self.repeats.get(bit).is_none()) {
            *word &= !mask;
            0
        } else {
            self.change_repeats(bit, add)
        }
    }

    #[inline(never)]
    fn change_repeats(&mut self, bit: u32, add: bool) -> u32 {
        let repeats = self.repeats.get(bit).unwrap_or(0).saturating_add_signed(if add { 1 } else { -1 });
        self.repeats.set(bit, repeats, repeats > 0);
        repeats + 1
    }

    /// The bits from `from` on that are set.
    fn bits_from(&self, from: u32) -> impl Iterator<Item = u32> + Clone {
        let words = self.is_held.iter().zip(0..).skip(from as usize / 64);
        words.flat_map(move |(&word, index): (&u64, u32)| {
            let word = if index == from / 64 { word & u64::MAX << (from % 64) } else { word };
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros())
        })
    }
}

/// An actor's tags.
#[derive(Clone, Copy)]
pub(crate) struct HeldTags<'s> {
    pub table: &'s TagTable,
    pub counts: &'s TagCounts,
}

impl<'s> HeldTags<'s> {
    /// Each tag with its own count, without their ancestors.
    pub fn iter(self) -> impl Iterator<Item = (TagId, u32)> + use<'s> {
        self.counts.bits_from(0).map(move |bit| (self.table.at_bit(bit as usize), self.count_at(bit)))
    }

    /// Of the tag and its descendants.
    pub fn count(self, tag: TagId) -> u32 {
        let TagLayout { bit, end, .. } = *self.table.layout(tag);
        self.counts.bits_from(bit).take_while(|&held| held < end).map(|held| self.count_at(held)).sum()
    }

    pub fn exact_count(self, tag: TagId) -> u32 {
        if self.has_exactly(tag) { self.count_at(self.table.layout(tag).bit) } else { 0 }
    }

    fn count_at(self, bit: u32) -> u32 {
        1 + self.counts.repeats.get(bit).unwrap_or(0)
    }
}

impl TagCounts {
    #[cold]
    #[inline(never)]
    fn has_in_later_words(&self, layout: &TagLayout) -> bool {
        self.bits_from(layout.bit).next().is_some_and(|held| held < layout.end)
    }
}

impl TagSet for HeldTags<'_> {
    #[inline(always)]
    fn has(&self, tag: TagId) -> bool {
        let layout = self.table.layout(tag);
        self.counts.is_held[layout.bit as usize / 64] & layout.mask != 0
            || (layout.spills && self.counts.has_in_later_words(layout))
    }

    fn has_exactly(&self, tag: TagId) -> bool {
        let bit = self.table.layout(tag).bit;
        self.counts.is_held[bit as usize / 64] & 1 << (bit % 64) != 0
    }
}
