//! Going back to an earlier frame.

use super::*;
use crate::sim::journal::Journal;
use crate::sim::snapshot::Memory;
use crate::sim::store::Facts;

/// A world as it was, from [`World::snapshot`].
#[derive(Clone, Debug)]
pub struct Snapshot {
    library: Arc<Library>,
    facts: Facts,
    memories: Vec<Memory>,
    elapsed: Duration,
    recording: (Option<Box<recording::Tape>>, Option<Box<Journal>>),
}

/// # Rollback
impl World {
    /// For [`roll_back`](Self::roll_back). It leaves out all that can be worked out again, and so costs a fraction of a
    /// clone or a save: little enough for every frame.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            library: self.library().clone(),
            facts: Facts::clone(self.store()),
            memories: self.game.borrow_dependent().agents.memories(self.sim()),
            elapsed: self.elapsed,
            recording: (self.tape.clone(), self.sim().journal.clone()),
        }
    }

    /// Goes back to a snapshot, with the library and the recording that it had, and carries on exactly as it would have
    /// from there. Events that have not been drained are dropped.
    pub fn roll_back(&mut self, Snapshot { library, facts, memories, elapsed, recording }: &Snapshot) {
        let keeps_events = self.keeps_events();
        if !Arc::ptr_eq(library, self.library()) {
            *self = Self::new(library.clone(), 0);
            self.keep_events(keeps_events);
        }
        self.drain_events().count();
        (self.elapsed, self.tape) = (*elapsed, recording.0.clone());
        self.change_game(|game| {
            game.roll_back(facts.clone(), Time::from_duration(*elapsed), memories);
            game.sim.journal.clone_from(&recording.1);
        });
    }
}
