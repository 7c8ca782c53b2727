//! The entries of an exclusive group on one actor, strongest first (E14).

use super::*;
use crate::library::ExclusiveDef;
use crate::sim::index::RivalKey;

impl Store {
    pub(super) fn list_rival(&mut self, exclusive: &ExclusiveDef, entry: EntryId, list: bool) {
        self.index.rivals.set(self.rival_key(exclusive, entry), entry, list);
    }

    fn rival_key(&self, exclusive: &ExclusiveDef, entry: EntryId) -> RivalKey {
        let held = &self.facts.entries[entry];
        // One that is about to remove the rest wins a tie with them, so that it starts on.
        let seniority = if exclusive.refuses_weaker { -(held.age as i64) } else { held.age as i64 };
        RivalKey::new(held.target, exclusive.group, held.strength(), seniority)
    }

    pub fn set_strength(&mut self, exclusive: &ExclusiveDef, entry: EntryId, strength: f64) {
        self.list_rival(exclusive, entry, false);
        self.extras_mut(entry).strength = strength;
        self.list_rival(exclusive, entry, true);
    }

    /// From `first` to the end of its group.
    pub fn rivals_from(&self, first: RivalKey) -> impl Iterator<Item = (RivalKey, EntryId)> {
        self.index.rivals.iter_from(first).take_while(move |(key, _)| key.is_in_group_of(first))
    }

    /// The entry of the group that is on, other than `except`.
    pub fn rival_that_is_on(&self, actor: ActorId, group: u32, except: EntryId) -> Option<EntryId> {
        self.watchers(actor, Signal::group(group)).find_map(|watcher| match watcher {
            Watcher::Entry(_, entry) if entry != except => Some(entry),
            _ => None,
        })
    }
}
