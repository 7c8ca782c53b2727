//! Saves and library swaps, both of which go through a [`Document`] of facts by name.
//!
//! As bytes, a save is the document in `postcard`, in an [`envelope`]. The rules trust the facts to agree with each
//! other, so its checksum is what keeps a damaged save from running.

mod capture;
mod document;
#[warn(missing_docs)]
mod dropped;
pub(crate) mod envelope;
mod restore;
mod settings;
mod swap;
mod v1;

pub(super) use capture::named_actors;
pub(crate) use document::{Document, Memory, Save};
pub use dropped::{Dropped, DroppedKind};
pub(crate) use swap::Carryover;

use super::Sim;
use super::clock::Time;
use super::store::{Progress, Wait};
use crate::Error;
use crate::library::Task;

const MARK: &[u8] = b"Gasworks";
const VERSION: u8 = 2;

impl Save {
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_stdvec(self).expect("every saved type has a length that is known");
        envelope::seal(MARK, VERSION, &body)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (version, body) =
            envelope::open(MARK, bytes).ok_or(Error::BadSave { reason: "it is no save of a world" })?;
        if version > VERSION {
            return Err(Error::BadSave {
                reason: "it was made by a newer version of the game, and needs that version",
            });
        }
        let save = match (version, body) {
            (1, Some(body)) => v1::migrate(body),
            (VERSION, Some(body)) => postcard::from_bytes(body).ok(),
            _ => None,
        };
        save.ok_or(Error::BadSave { reason: "it is damaged or cut short" })
    }
}

impl Sim<'_> {
    /// Puts a document's world in the place of this one. The observer stays. Says whether it was of this library.
    pub fn load(&mut self, document: &Document, mut carryover: Carryover) -> bool {
        let (facts, is_of_this_library) = restore::facts(self.library, document, &mut carryover);
        let now = Time::from_microseconds(document.now);
        self.store.replace(super::store::Store::from_facts(self.library, facts));
        self.rebuild_timers(now);
        self.shape_old_queries();
        if carryover.asks_again {
            self.ask_again();
        }
        if !is_of_this_library {
            self.take_over(document, &carryover);
        }
        is_of_this_library
    }

    /// Version 1 kept no shape with a query that waits for the game.
    fn shape_old_queries(&mut self) {
        let is_unshaped = |wait: &Wait| matches!(wait.progress, Progress::None);
        let waits: Vec<_> = self.store.waits.iter().filter(|(_, wait)| is_unshaped(wait)).map(|(id, _)| id).collect();
        for wait in waits {
            let held @ &Wait { owner, run, flow, .. } = &self.store.waits[wait];
            if let Task::Targets(node) = &held.definition(self.library).task {
                let spec = self.store.runs[run].spec.clone();
                let shape = self.dry_run(owner, |this| this.shape(&node.shape, &this.flow_context(run, &spec, &flow)));
                *self.store.progress_mut(wait) = Progress::Query(shape);
            }
        }
    }

    /// Puts the world through a save and a restore, to show that they change nothing.
    pub fn reload(&mut self) {
        // A trace hears of the tests that a swing has skipped only when the skip ends.
        self.stop_skipping_tests();
        let save = Save {
            elapsed: self.now().duration(),
            keeps_events: false,
            world: Document::of(self.library, &self.store, &self.clock),
            agents: Vec::new(),
        };
        self.load(&Save::from_bytes(&save.to_bytes()).expect("a save restores").world, Carryover::default());
    }
}
