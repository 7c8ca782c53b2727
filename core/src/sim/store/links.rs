//! What goes when an entry or a run has ended (E13).

use super::*;

impl Extras {
    /// Returns how many of a maker's `stacks` have to go. Those that were cut off go first. Stacks with ends of their
    /// own can be told apart, by the place and the end: what is left of the maker's is put first, to be the next to go.
    pub fn let_go(&mut self, stacks: u32, is_its: impl Fn(usize, &StackEnd) -> bool) -> u32 {
        let Some(&StackEnd { at, .. }) = self.stack_ends.front() else {
            let forgotten = stacks.min(self.cut_off);
            self.cut_off -= forgotten;
            return stacks - forgotten;
        };
        let (mut place, mut stacks) = (0, 0);
        self.stack_ends.retain(|end| {
            let goes = is_its(place, end);
            (place, stacks) = (place + 1, stacks + if goes { end.stacks } else { 0 });
            !goes
        });
        if stacks > 0 {
            self.stack_ends.push_front(StackEnd { at, stacks, link: None });
        }
        stacks
    }
}

impl Store {
    #[inline(always)]
    pub fn has_links(&self) -> bool {
        !self.index.links.is_empty()
    }

    /// The oldest of all that the maker has linked.
    pub fn first_linked(&self, maker: Maker) -> Option<Linked> {
        self.index.links.iter_from((maker, 0)).next().filter(|((of, _), _)| *of == maker).map(|(_, linked)| linked)
    }

    /// Of the `stacks`, the limit let only `landed` in.
    #[inline(never)]
    pub fn add_link(&mut self, entry: EntryId, maker: Maker, stacks: u32, landed: u32) {
        let extras = self.extras_mut(entry);
        extras.links.insert(maker, extras.links.get(maker).unwrap_or(0).saturating_add(stacks));
        extras.cut_off = extras.cut_off.saturating_add(stacks.saturating_sub(landed));
        self.index.links.insert((maker, self.facts.entries[entry].age), Linked::Entry(entry));
    }

    /// Returns how many stacks have to go.
    pub fn take_link(&mut self, entry: EntryId, maker: Maker) -> u32 {
        self.index.links.remove((maker, self.facts.entries[entry].age));
        let extras = self.extras_mut(entry);
        let stacks = extras.links.get(maker).unwrap_or(0);
        extras.links.remove(maker);
        extras.let_go(stacks, |_, end| end.link == Some(maker))
    }

    pub(super) fn list_links(&mut self, entry: EntryId, list: bool) {
        let Entry { age, ref extras, .. } = self.facts.entries[entry];
        for (maker, _) in extras.iter().flat_map(|extras| extras.links.iter()) {
            self.index.links.set((maker, age), Linked::Entry(entry), list);
        }
    }
}
