//! What a `linked` action made goes with the entry or the run whose action it was (E13).

use crate::sim::Sim;
use crate::sim::clock::Nesting;
use crate::sim::ids::{EntryId, Maker};
use crate::sim::index::Linked;
use crate::sim::observe::Happening;
use crate::sim::values::Context;

impl Sim<'_> {
    /// Whose action this is, unless that has ended.
    pub(in crate::sim) fn maker_of(&self, context: &Context) -> Option<Maker> {
        context.entry.map(Maker::Entry).or(context.run.map(Maker::Run)).filter(|&maker| self.is_lasting(maker))
    }

    pub(super) fn is_lasting(&self, maker: Maker) -> bool {
        match maker {
            Maker::Entry(entry) | Maker::Area(entry) => !self.store.entries[entry].is_gone,
            Maker::Run(run) => !self.store.runs[run].has_ended,
        }
    }

    #[inline(always)]
    pub(in crate::sim) fn release_links(&mut self, maker: Maker) {
        if self.store.has_links() {
            self.release_all(maker);
        }
    }

    /// Links can form a chain of any length, and all of it has to go (T6). So past a depth, the outermost call takes
    /// over.
    #[inline(never)]
    fn release_all(&mut self, maker: Maker) {
        let is_outermost = !self.limits.is_within(Nesting::Links);
        if !self.limits.enter(Nesting::Links) {
            return self.scratch.unreleased.push(maker);
        }
        self.release_each(maker);
        while is_outermost && let Some(maker) = self.scratch.unreleased.pop() {
            self.release_each(maker);
        }
        self.limits.leave(Nesting::Links);
    }

    fn release_each(&mut self, maker: Maker) {
        if let Maker::Entry(entry) = maker
            && self.store.entries[entry].extras.is_some()
        {
            self.release_each(Maker::Area(entry));
        }
        while let Some(linked) = self.store.first_linked(maker) {
            match linked {
                Linked::Delayed(delayed) => _ = self.store.take_delayed(delayed),
                Linked::Actor(actor) => self.dismiss(actor, false),
                Linked::Entry(entry) => {
                    let stacks = self.store.take_link(entry, maker);
                    self.unlink(entry, stacks);
                }
            }
        }
    }

    pub(in crate::sim) fn unlink(&mut self, entry: EntryId, stacks: u32) {
        let held = &self.store.entries[entry];
        if stacks > 0 {
            let unlinked =
                Happening::Unlinked { effect: held.effect, entry: held.number(), stacks: stacks.min(held.stacks) };
            self.because(held.target, unlinked, |this| this.remove_stacks(entry, stacks));
        }
    }
}
