//! Recording a game's calls, for the editor to replay.
//!
//! As bytes, a recording is its head and its calls in `postcard`, in an [`envelope`].

mod calls;
mod playtest;

pub(crate) use calls::*;
pub use playtest::{Playtest, PlaytestError};

use super::*;
use crate::sim::journal::{Journal, Note};
use crate::sim::snapshot::envelope;

const MARK: &[u8] = b"Gasworks playtest";
const VERSION: u8 = 1;
const MOST_BYTES: usize = 128 << 20;
const LONGEST: Duration = Duration::from_secs(6 * 3600);
/// So often, a game that tests collisions itself notes where its actors are.
const PLACES_EVERY: Duration = Duration::from_millis(250);
/// A clone of a world copies fewer bytes than this, and shares the rest.
const CHUNK: usize = 16 << 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Tape {
    chunks: Vec<Arc<[u8]>>,
    tail: Vec<u8>,
    /// Of the chunks.
    bytes: usize,
    length: Duration,
    /// Calls of `advance` that follow each other are written as one.
    advanced: Option<Duration>,
    /// The world's time when places were last noted.
    placed_at: Option<Duration>,
    is_full: bool,
}

impl Tape {
    fn write(&mut self, value: &impl serde::Serialize) {
        self.tail = postcard::to_extend(value, std::mem::take(&mut self.tail)).expect("every length is known");
        if self.tail.len() >= CHUNK {
            self.bytes += self.tail.len();
            self.chunks.push(self.tail.drain(..).collect());
        }
    }

    fn add(&mut self, call: Call) {
        if let Call::Advance(by) = call {
            self.length = self.length.saturating_add(by);
        }
        let is_over = self.length > LONGEST || self.bytes > MOST_BYTES;
        match call {
            _ if self.is_full => {}
            Call::Advance(by) if !is_over => *self.advanced.get_or_insert_default() += by,
            _ => {
                self.write_advance();
                self.write(if is_over { &Call::CutShort } else { &call });
                self.is_full = is_over;
            }
        }
    }

    fn write_advance(&mut self) {
        if let Some(by) = self.advanced.take() {
            self.write(&Call::Advance(by));
        }
    }

    fn add_notes(&mut self, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            self.add(match note {
                Note::Asked { question, age } => Call::Asked { question, age },
                Note::Summoned { serial, template, number } => Call::Summoned { serial, template: template.0, number },
                Note::Gone { serial } => Call::Gone(serial),
            });
        }
    }
}

/// # Recordings
impl World {
    /// From now on it keeps every call that changes it, after the world as it is now. Any earlier recording is dropped.
    ///
    /// A clone has the recording as far as it had got, so a rollback takes that back too. A restored world has none.
    pub fn start_recording(&mut self) {
        let (library, mut tape) = (self.library(), Tape::default());
        tape.write(&Head { bundle: library.text.to_string(), is_json: library.is_json, save: self.save() });
        self.tape = Some(tape.into());
        self.change(|sim| sim.journal = Some(Journal::Writing(Vec::new()).into()));
    }

    /// Drops the recording.
    pub fn stop_recording(&mut self) {
        self.tape = None;
        self.change(|sim| sim.journal = None);
    }

    /// Whether it is being recorded.
    pub fn is_recording(&self) -> bool {
        self.tape.is_some()
    }

    /// The recording so far, as the bytes of a `.playtest` file. It holds the bundle too, and ends after six hours or
    /// 128 MiB.
    pub fn recording(&self) -> Option<Vec<u8>> {
        let mut tape = self.tape.clone()?;
        if let Some(Journal::Writing(notes)) = self.sim().journal.as_deref() {
            tape.add_notes(notes.iter().copied());
        }
        tape.write_advance();
        let body = tape.chunks.iter().map(|chunk| &chunk[..]).chain([&tape.tail[..]]).collect::<Vec<_>>().concat();
        Some(envelope::seal(MARK, VERSION, &body))
    }

    /// Of a call that has passed its checks, and is about to be made.
    #[inline]
    pub(super) fn log(&mut self, call: impl FnOnce() -> Call) {
        if self.tape.is_some() {
            self.write_call(call());
        }
    }

    #[inline]
    pub(super) fn log_on(&mut self, actor: ActorHandle, call: impl FnOnce() -> ActorCall) {
        self.log(|| Call::Actor(actor.serial, call()));
    }

    /// After time has passed. A replay tells by these whom an edit has sent another way.
    #[inline]
    pub(super) fn log_places(&mut self) {
        let (now, left) = (self.elapsed, self.store().settings.left_to_game);
        if let Some(tape) = &mut self.tape
            && (left.targets || left.traces || left.projectiles || left.areas)
            && tape.placed_at.is_none_or(|last| now - last >= PLACES_EVERY)
        {
            let since = tape.placed_at.replace(now).map_or(Time::ZERO, Time::from_duration);
            self.write_call(Call::Places(self.sim().places_changed_since(since)));
        }
    }

    #[cold]
    fn write_call(&mut self, call: Call) {
        let notes = self.change(|sim| match sim.journal.as_deref_mut() {
            Some(Journal::Writing(notes)) => std::mem::take(notes),
            _ => Vec::new(),
        });
        if let Some(tape) = &mut self.tape {
            tape.add_notes(notes);
            tape.add(call);
        }
    }
}
