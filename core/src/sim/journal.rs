//! What a recording of a game needs to know of its world, and how the replay of one decides who answers a question.
//!
//! A replay may run on edited assets, so neither ages nor serials are the same in it. A question is known by its time
//! and its numbers, and a summon by its name.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sim;
use super::clock::Time;
use super::geometry::{Area, Vector};
use super::handles::TaskHandle;
use super::ids::Age;
use super::index::Sides;
use crate::library::{ActorId, NameHash, fnv};

#[derive(Clone, Debug)]
pub(crate) enum Journal {
    /// Since they were last taken.
    Writing(Vec<Note>),
    Following(Box<Following>),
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
    /// Where the game last had each actor.
    pub places: FxHashMap<u32, Vector>,
    /// Those that are now somewhere else, so that what the game found of them does not hold.
    pub strays: FxHashSet<ActorId>,
    /// How many questions the recording had no answer to, and how often an actor has strayed.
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
        if self.following().is_some_and(|following| !following.strangers.is_empty() || !following.strays.is_empty()) {
            self.store.for_actors_near(ground, Sides::All, |actor| has_any |= self.is_stranger(actor));
        }
        has_any
    }

    pub(super) fn is_stranger(&self, actor: ActorId) -> bool {
        self.following().is_some_and(|following| following.strangers.contains(&actor)) || self.is_stray(actor)
    }

    pub fn is_stray(&self, actor: ActorId) -> bool {
        self.following().is_some_and(|following| following.strays.contains(&actor))
    }

    /// By serial.
    pub fn places_changed_since(&self, since: Time) -> Vec<(u32, [f32; 2])> {
        let mut places = Vec::new();
        self.store.for_actors_on(Sides::All, |actor| {
            if self.store.actors[actor].motion.until >= since {
                let Vector(x, y) = self.position(actor);
                places.push((self.store.actors[actor].serial, [x as f32, y as f32]));
            }
        });
        places
    }

    /// In a replay, holds each actor against where the game had it.
    pub fn review_strays(&mut self, moved: &[(u32, [f32; 2])]) {
        let Some(following) = self.following_mut() else { return };
        following.places.extend(moved.iter().map(|&(serial, [x, y])| (serial, Vector(x.into(), y.into()))));
        let Some(following) = self.following() else { return };
        let mut changed = Vec::new();
        for (serial, &place) in &following.places {
            let Some(&actor) = following.actors.get(serial) else { continue };
            let leeway = self.store.actors[actor].radius / 2.0 + place.norm() * f64::from(f32::EPSILON);
            let is_astray = (self.position(actor) - place).norm() > leeway;
            if !self.store.actors[actor].is_gone && is_astray != following.strays.contains(&actor) {
                changed.push(actor);
            }
        }
        self.count_bodies(following.places.len());
        changed.sort_unstable();
        for actor in changed {
            if let Some(following) = self.following_mut()
                && !following.strays.remove(&actor)
            {
                following.strays.insert(actor);
                following.answered_by_stage += 1;
            }
            self.chain(|this| {
                this.watch_areas_around(actor);
                for entry in this.store.areas_held_by(actor) {
                    this.watch_all_near(entry);
                }
            });
        }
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
