//! Works out which old item each new item of a list or map used to be.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use crate::disk::syntax::Item;

pub struct Pairing<'a> {
    old: &'a [Item<'a>],
    new: &'a [Item<'a>],
    /// For each new item, the index of the old one.
    pub origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a [Item<'a>], new: &'a [Item<'a>]) -> Self {
        Self { old, new, origins: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    fn join(&mut self, old: usize, new: usize) {
        if self.origins[new].is_none() && self.is_taken.get(old) == Some(&false) {
            (self.origins[new], self.is_taken[old]) = (Some(old), true);
        }
    }

    /// The old index that a new item would have if it still followed the same item.
    fn after_previous(&self, new: usize) -> Option<usize> {
        new.checked_sub(1).map_or(Some(0), |previous| Some(self.origins[previous]? + 1))
    }

    /// Pairs the items that are equal in this respect.
    pub fn by(mut self, respect: impl Fn(&'a Item<'a>) -> &'a str) -> Self {
        let (old, new) = (self.old, self.new);
        // Both ends first, so that of several equal items the right one is left over.
        let is_equal = |&(from, to): &(usize, usize)| respect(&old[from]) == respect(&new[to]);
        let front = (0..old.len()).zip(0..new.len()).take_while(is_equal);
        let back = (0..old.len()).rev().zip((0..new.len()).rev()).take_while(is_equal);
        front.chain(back).for_each(|(from, to)| self.join(from, to));

        let mut waiting: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for from in (0..old.len()).filter(|from| !self.is_taken[*from]) {
            waiting.entry(respect(&old[from])).or_default().push_back(from);
        }
        for (to, item) in new.iter().enumerate() {
            if let Some(next) = self.after_previous(to).filter(|&next| next < old.len() && is_equal(&(next, to))) {
                self.join(next, to);
            }
            while self.origins[to].is_none()
                && let Some(from) = waiting.get_mut(respect(item)).and_then(VecDeque::pop_front)
            {
                self.join(from, to);
            }
        }
        self
    }

    /// Pairs the items that share parts which no other leftover has.
    pub fn by_likeness(mut self) -> Self {
        let mut owners: HashMap<&str, Option<usize>> = HashMap::new();
        for (from, item) in self.old.iter().enumerate().filter(|(from, _)| !self.is_taken[*from]) {
            for part in parts(item) {
                owners.entry(part).and_modify(|owner| *owner = None).or_insert(Some(from));
            }
        }
        let mut shared: HashMap<(usize, usize), usize> = HashMap::new();
        for (to, item) in self.new.iter().enumerate().filter(|(to, _)| self.origins[*to].is_none()) {
            for from in parts(item).into_iter().filter_map(|part| *owners.get(part)?) {
                *shared.entry((from, to)).or_default() += 1;
            }
        }
        let mut candidates = Vec::from_iter(shared);
        candidates.sort_unstable_by_key(|&((from, to), count)| (Reverse(count), from.abs_diff(to), from, to));
        candidates.into_iter().for_each(|((from, to), _)| self.join(from, to));
        self
    }

    /// Pairs the items that stand beside the same neighbour, or at the same end.
    pub fn by_place(mut self) -> Self {
        for to in 0..self.new.len() {
            if let Some(from) = self.after_previous(to) {
                self.join(from, to);
            }
        }
        for to in (0..self.new.len()).rev() {
            let after = self.origins.get(to + 1).copied().unwrap_or(Some(self.old.len()));
            if let Some(from) = after.and_then(|after| after.checked_sub(1)) {
                self.join(from, to);
            }
        }
        self
    }
}

fn parts<'t>(item: &Item<'t>) -> Vec<&'t str> {
    match &item.value.group {
        Some(group) => group.items.iter().map(Item::text).collect(),
        // Two tags are not alike for having no comment.
        None if item.value.text() == "\"\"" => Vec::new(),
        None => vec![item.value.text()],
    }
}

/// Of `count` old items, the most that can stay where they are while the rest move around them.
pub fn staying(count: usize, order: impl Iterator<Item = usize>) -> Vec<bool> {
    // The longest increasing subsequence: `ends[n]` is the lowest end of one of length `n + 1`.
    let (mut ends, mut previous) = (Vec::new(), vec![None; count]);
    for index in order {
        let length = ends.partition_point(|end| *end < index);
        previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut stays = vec![false; count];
    std::iter::successors(ends.last().copied(), |index| previous[*index]).for_each(|index| stays[index] = true);
    stays
}
