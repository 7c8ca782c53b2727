//! Takes actors out of the world. One that others can still read stays, frozen, until none can.

use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::{EntryId, Maker};
use crate::sim::journal::Note;
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::snapshot::named_actors;

impl Sim<'_> {
    /// Its abilities are cancelled, so their `on_end` runs. Its entries go without their expiry actions, but with what they
    /// linked (E13).
    pub fn despawn(&mut self, actor: ActorId) {
        self.halt(actor);
        self.store.begin_departure(self.library, actor);
        self.note_standing(actor);
        self.write_note(Note::Gone { serial: self.store.actors[actor].serial });
        self.cancel_where(actor, |_| true);
        let entries: Vec<EntryId> = self.store.entries_on(actor).collect();
        for &entry in &entries {
            let held = &self.store.entries[entry];
            let (is_on, has_area) = (held.is_on, self.library.effects[held.effect].area.is_some());
            self.tell(actor, Happening::Removed { effect: held.effect, entry: held.number() });
            if is_on {
                self.entry_cues(entry, CueMoment::Removed);
            }
            if has_area {
                self.close_area(entry);
            }
        }
        self.store.finish_departure(self.library, actor);
        self.aim_again_at(actor);
        self.step();
        for entry in entries {
            self.release_links(Maker::Entry(entry));
        }
    }

    /// Between instants, and says whether it did. It looks through the whole world, so only once enough have gone to
    /// pay for that. A scenario and a replay keep them all, since a trace goes by ids.
    #[cold]
    pub(in crate::sim) fn free_departed(&mut self) -> bool {
        self.scratch.has_departures = false;
        let despawned = &self.store.despawned;
        let enough = 2 * despawned.referenced_at_last_sweep + 16 + self.store.actors.len() / 8;
        let is_due = despawned.still_referenced.len() > enough && self.following().is_none();
        if is_due {
            let is_named = named_actors(self.library, &self.store, &self.clock);
            self.store.free_departed(&is_named);
        }
        is_due
    }
}
