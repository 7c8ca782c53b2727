//! What a recording of a game needs to know of its world, and how the replay of one decides who answers a question.
//!
//! A replay may run on edited assets, so neither ages nor serials are the same in it. A question is known by its time and
//! its numbers, and a summon by its name.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sim;
use super::geometry::{Area, Vector};
use super::handles::TaskHandle;
use super::ids::Age;
use super::index::Sides;
use crate::library::{ActorId, NameHash, fnv};

#[derive(Clone, Debug)]
pub(crate) enum Journal {
    /// Since they were last taken.
    Writing(Vec<Note>),
    Following(Following),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    Asked { question: u64, age: Age },
    Summoned { serial: u32, template: NameHash, number: u32 },
    Gone { serial: u32 },
}

/// All by the ages and serials of the recording.
#[derive(Clone, Debug, Default)]
pub(crate) struct Following {
    /// What the game was asked, and the replay has yet to ask.
    pub questions: FxHashMap<u64, VecDeque<Age>>,
    pub summons: FxHashMap<(NameHash, u32), u32>,
    pub tasks: FxHashMap<Age, TaskHandle>,
    pub actors: FxHashMap<u32, ActorId>,
    /// Those that the game did not have, or no longer had. It never tested anything against them, so the stage has to.
    pub strangers: FxHashSet<ActorId>,
    /// How many questions the recording had no answer to.
    pub answered_by_stage: usize,
}

/// Something that a game may be asked about.
pub(super) struct Question<'n> {
    pub actor: ActorId,
    pub age: Age,
    /// All that the answer depends on.
    pub numbers: &'n [f64],
    /// Where it may touch an actor.
    pub ground: Option<Area>,
}

impl Area {
    pub(super) fn everywhere() -> Self {
        Self::along(Vector::ZERO, Vector::ZERO, f64::MAX)
    }
}

impl Sim<'_> {
    /// Of a kind of question that is left to the game: whether this one is.
    #[inline(never)]
    pub(super) fn asks_game(&mut self, Question { actor, age, numbers, ground }: Question) -> bool {
        if self.journal.is_none() {
            return true;
        }
        let (now, Vector(x, y)) = (self.now().seconds(), self.position(actor));
        let bytes: Vec<u8> = [now, x, y].iter().chain(numbers).flat_map(|number| number.to_le_bytes()).collect();
        let (question, task) = (fnv(&bytes), TaskHandle { actor: self.store.handle(actor), age });
        let may_touch_stranger = ground.is_some_and(|ground| self.has_strangers_in(ground));
        match self.journal.as_deref_mut() {
            Some(Journal::Following(following)) => {
                let recorded = following.questions.get_mut(&question).and_then(VecDeque::pop_front);
                let recorded = recorded.filter(|_| !may_touch_stranger);
                following.tasks.extend(recorded.map(|recorded| (recorded, task)));
                following.answered_by_stage += usize::from(recorded.is_none());
                recorded.is_some()
            }
            _ => {
                self.write_note(Note::Asked { question, age });
                true
            }
        }
    }

    fn has_strangers_in(&self, ground: Area) -> bool {
        let mut has_any = false;
        if self.following().is_some_and(|following| !following.strangers.is_empty()) {
            self.store.for_actors_near(ground, Sides::All, |actor| has_any |= self.is_stranger(actor));
        }
        has_any
    }

    pub(super) fn is_stranger(&self, actor: ActorId) -> bool {
        self.following().is_some_and(|following| following.strangers.contains(&actor))
    }

    pub fn following(&self) -> Option<&Following> {
        if let Journal::Following(following) = self.journal.as_deref()? { Some(following) } else { None }
    }

    pub fn following_mut(&mut self) -> Option<&mut Following> {
        if let Journal::Following(following) = self.journal.as_deref_mut()? { Some(following) } else { None }
    }

    /// In a replay, of an actor that is still there when the game's has gone.
    pub fn estrange(&mut self, actor: ActorId) {
        if let Some(following) = self.following_mut() {
            following.strangers.insert(actor);
            self.chain(|this| this.watch_areas_around(actor));
        }
    }

    #[inline]
    pub(super) fn write_note(&mut self, note: Note) {
        if let Some(Journal::Writing(notes)) = self.journal.as_deref_mut() {
            notes.push(note);
        }
    }

    /// Of an actor that has just been added under the latest number of its template.
    pub(super) fn journal_summon(&mut self, actor: ActorId, template: NameHash) {
        let (serial, number) = (self.store.actors[actor].serial, self.store.name_numbers.get(template).unwrap_or(0));
        self.write_note(Note::Summoned { serial, template, number });
        if let Some(following) = self.following_mut() {
            match following.summons.get(&(template, number)) {
                Some(&recorded) => _ = following.actors.insert(recorded, actor),
                None => _ = following.strangers.insert(actor),
            }
        }
    }
}
