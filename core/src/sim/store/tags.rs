//! Tags: the loose ones, which are facts, and the counts of all, which are an index (G2).

use super::*;
use crate::library::TagId;
use crate::sim::index::HeldTags;

/// Is told of each tag that a change to the store gives or takes, with its new count.
pub(crate) type TagListener<'l> = dyn FnMut(&Store, TagId, u32) + 'l;

impl Store {
    #[inline(always)]
    pub fn tags<'s>(&'s self, library: &'s Library, actor: ActorId) -> HeldTags<'s> {
        HeldTags { table: &library.tags, counts: &self.index.actors[actor].tags }
    }

    /// Returns the tag's new count, unless there was no loose one to take.
    pub fn change_loose_tag(&mut self, library: &Library, actor: ActorId, tag: TagId, add: bool) -> Option<u32> {
        let loose = &mut self.facts.actors[actor].loose_tags;
        let count = loose.get(tag).unwrap_or(0).checked_add_signed(if add { 1 } else { -1 })?;
        loose.set(tag, count, count > 0);
        Some(self.count_tag(library, actor, tag, add))
    }

    /// Gives or takes the tags of an entry, a run or a window.
    #[inline]
    pub(super) fn hold_tags(
        &mut self,
        library: &Library,
        actor: ActorId,
        tags: &[TagId],
        hold: bool,
        listener: &mut TagListener,
    ) {
        for &tag in tags {
            let count = self.count_tag(library, actor, tag, hold);
            listener(self, tag, count);
        }
    }

    pub(super) fn count_tag(&mut self, library: &Library, actor: ActorId, tag: TagId, add: bool) -> u32 {
        let count = self.index.actors[actor].tags.change(&library.tags, tag, add);
        self.signal_tag(library, actor, tag);
        if library.tags.layout(tag).decides_presence {
            self.review_presence(library, actor);
        }
        count
    }

    /// As if its count had changed.
    #[inline(always)]
    pub fn signal_tag(&mut self, library: &Library, actor: ActorId, tag: TagId) {
        self.index.signal(actor, Signal::ANY_TAG);
        for tag in library.tags.lineage(tag) {
            self.index.signal(actor, Signal::tag(tag));
        }
    }
}
