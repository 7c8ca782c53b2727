//! What only some entries have to remember, kept apart so that the rest stay small.

use std::collections::VecDeque;

use super::*;
use crate::sim::clock::Time;

/// Stacks that end together (S8).
#[derive(Clone, Copy, Debug)]
pub(crate) struct StackEnd {
    pub at: Time,
    pub stacks: u32,
    pub link: Option<Maker>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// In its exclusive group (E14).
    pub strength: f64,
    /// A live duration's seconds, as last evaluated (L1).
    pub live_duration: f64,
    /// The length of the period that a restack left to run, while its tick is number 0 of a new series (K2, L2).
    pub pending_period: Option<f64>,
    /// Its stacks are charges that come back one after another (L4).
    pub is_in_turn: bool,
    /// If its stacks have ends of their own: those, soonest first. The first is the entry's (S8).
    pub stack_ends: VecDeque<StackEnd>,
    /// How many stacks each maker has linked, and how many of all those the limit cut off (E13).
    pub links: SortedMap<Maker, u32>,
    pub cut_off: u32,
    pub area: Option<Box<AreaState>>,
}

impl Entry {
    pub fn strength(&self) -> f64 {
        self.extras.as_ref().map_or(0.0, |extras| extras.strength)
    }

    pub fn live_duration(&self) -> f64 {
        self.extras.as_ref().map_or(0.0, |extras| extras.live_duration)
    }

    pub fn pending_period(&self) -> Option<f64> {
        self.extras.as_ref()?.pending_period
    }

    pub fn is_in_turn(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.is_in_turn)
    }

    pub fn stack_ends(&self) -> impl DoubleEndedIterator<Item = (Time, u32)> {
        self.extras.iter().flat_map(|extras| extras.stack_ends.iter().map(|end| (end.at, end.stacks)))
    }

    /// That of the stack that ends last.
    #[inline]
    pub fn last_end(&self) -> Option<Time> {
        self.extras.as_ref().and_then(|extras| extras.stack_ends.back()).map(|end| end.at).or(self.end)
    }

    /// The present, on the scale of its ends. One that counts events has a second for each, from a present that
    /// stays at 0, and so shares all the arithmetic of durations (L3).
    #[inline]
    pub fn present(&self, now: Time) -> Time {
        if self.counts_events { Time::ZERO } else { now }
    }

    /// Seconds or events until its last stack ends.
    #[inline]
    pub fn left(&self, now: Time) -> Option<Time> {
        Some(self.last_end()? - self.present(now))
    }

    pub fn events_left(&self) -> Option<u32> {
        self.last_end().filter(|_| self.counts_events).map(|left| left.seconds() as u32)
    }
}

impl Store {
    pub(super) fn extras_mut(&mut self, entry: EntryId) -> &mut Extras {
        self.facts.entries[entry].extras.get_or_insert_default()
    }

    pub fn set_live_duration(&mut self, entry: EntryId, seconds: f64) {
        self.extras_mut(entry).live_duration = seconds;
    }

    pub fn set_pending_period(&mut self, entry: EntryId, seconds: Option<f64>) {
        self.extras_mut(entry).pending_period = seconds;
    }

    pub fn set_in_turn(&mut self, entry: EntryId, is_in_turn: bool) {
        if self.facts.entries[entry].is_in_turn() != is_in_turn {
            self.extras_mut(entry).is_in_turn = is_in_turn;
        }
    }

    /// The entry's own end has to be set to the first afterwards, as it does after the next two.
    pub fn add_stack_end(&mut self, entry: EntryId, end: StackEnd) {
        let ends = &mut self.extras_mut(entry).stack_ends;
        let place = ends.partition_point(|held| held.at <= end.at);
        match ends.range_mut(..place).next_back().filter(|last| (last.at, last.link) == (end.at, end.link)) {
            Some(same) => same.stacks += end.stacks,
            None => ends.insert(place, end),
        }
    }

    /// Gives all its stacks the same end, each with a link while those last.
    pub fn separate_stacks(&mut self, entry: EntryId, at: Time) {
        let mut left = self.facts.entries[entry].stacks;
        let extras = self.extras_mut(entry);
        let linked = extras.links.iter().map(|(maker, stacks)| (Some(maker), stacks));
        for (link, stacks) in linked.chain([(None, left)]) {
            let stacks = stacks.min(left);
            left -= stacks;
            extras.stack_ends.extend((stacks > 0).then_some(StackEnd { at, stacks, link }));
        }
    }

    /// Those of so many stacks, soonest first.
    pub fn drop_stack_ends(&mut self, entry: EntryId, mut stacks: u32) {
        let Some(Extras { stack_ends: ends, .. }) = self.facts.entries[entry].extras.as_deref_mut() else { return };
        while let Some(gone) = ends.pop_front_if(|end| end.stacks <= stacks) {
            stacks -= gone.stacks;
        }
        if let Some(first) = ends.front_mut() {
            first.stacks -= stacks;
        }
    }

    /// `moved` has to keep their order.
    pub fn move_stack_ends(&mut self, entry: EntryId, moved: impl Fn(Time) -> Time) {
        for end in self.facts.entries[entry].extras.iter_mut().flat_map(|extras| &mut extras.stack_ends) {
            end.at = moved(end.at);
        }
    }
}
