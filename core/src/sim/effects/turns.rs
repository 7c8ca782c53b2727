//! Durations and periods that count events, which is how turns are kept (L3).

use smallvec::SmallVec;

use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::{Age, EntryId};
use crate::sim::index::Watcher;
use crate::sim::observe::Cause;
use crate::sim::store::Entry;

impl Sim<'_> {
    /// After an event was delivered. `listeners` are oldest first, and those up to the age `latest` were there before it.
    #[inline(never)]
    pub(super) fn count_event(&mut self, tag: TagId, listeners: &[Watcher], latest: Age) {
        let (library, mut entries) = (self.library, SmallVec::<[EntryId; 4]>::new());
        for &listener in listeners {
            if let Watcher::Counter(age, entry) = listener
                && age <= latest
            {
                entries.push(entry);
            }
        }
        let is_counted =
            |counted: Option<TagId>| counted.is_some_and(|counted| library.tags.any_under([&tag], counted));
        for &entry in &entries {
            let Entry { effect, target, age, .. } = self.store.entries[entry];
            let definition = &library.effects[effect];
            if is_counted(definition.period.as_ref().and_then(|period| period.on))
                && self.spend(target, definition.site)
            {
                // Like any tick, it is the doing of whoever applied the entry.
                self.with_cause(None, |this| {
                    this.resume_cause(Cause::OfAge(age));
                    this.execute_entry(entry);
                });
            }
        }
        for &entry in &entries {
            if is_counted(library.effects[self.store.entries[entry].effect].counted_event) {
                self.move_end(entry, Time::from_seconds(-1.0));
            }
        }
    }
}
