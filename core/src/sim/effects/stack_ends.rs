//! Stacks that each have their own end (S8).

use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::store::StackEnd;

impl Sim<'_> {
    /// Of a restack that takes the count from `before` to `after`. Those that end soonest make room. Returns the
    /// entry's new end.
    pub(super) fn add_separate_stacks(&mut self, entry: EntryId, added: StackEnd, [before, after]: [u32; 2]) -> Time {
        let stacks = added.stacks.min(after);
        self.store.drop_stack_ends(entry, before - (after - stacks));
        self.store.add_stack_end(entry, StackEnd { stacks, ..added });
        self.store.entries[entry].stack_ends().next().map_or(added.at, |(soonest, _)| soonest)
    }

    /// Some stacks are left.
    pub(super) fn drop_separate_stacks(&mut self, entry: EntryId, count: u32) {
        self.store.drop_stack_ends(entry, count);
        let soonest = self.store.entries[entry].stack_ends().next();
        if let Some((end, _)) = soonest {
            self.set_end(entry, end);
        }
    }

    /// How many have run out, if they have ends of their own.
    pub(super) fn stacks_run_out(&self, entry: EntryId) -> Option<u32> {
        let held = &self.store.entries[entry];
        held.stack_ends().next()?;
        let over = held.stack_ends().take_while(|&(end, _)| end <= held.present(self.now()));
        Some(over.map(|(_, stacks)| stacks).sum())
    }
}
