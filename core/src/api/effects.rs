//! Applying effects, and the entries that they leave.

use super::*;
use crate::sim::effects::{ApplyResult, Stacks};
use crate::sim::ids::EntryId;
use crate::sim::store::Spec;

/// An effect to apply, for when it needs more than its key.
#[derive(Clone, Debug)]
#[must_use]
pub struct Application {
    pub(crate) effect: EffectKey,
    pub(crate) level: Option<f64>,
    pub(crate) stacks: u32,
    pub(crate) set_by_caller: Vec<(TagKey, f64)>,
}

impl From<EffectKey> for Application {
    fn from(effect: EffectKey) -> Self {
        Self::new(effect)
    }
}

impl Application {
    /// One stack, at its source's level.
    pub fn new(effect: EffectKey) -> Self {
        Self { effect, level: None, stacks: 1, set_by_caller: Vec::new() }
    }

    /// Applies it at this level, instead of its source's.
    pub fn level(self, level: f64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// How many stacks it adds, which is at least one.
    pub fn stacks(self, stacks: u32) -> Self {
        Self { stacks: stacks.max(1), ..self }
    }

    /// Sets what `caller(tag)` reads in its formulas.
    pub fn set_by_caller(mut self, tag: TagKey, value: f64) -> Self {
        self.set_by_caller.push((tag, value));
        self
    }
}

/// An application whose keys, handles and numbers are good.
pub(super) struct CheckedApplication {
    effect: EffectId,
    pub caller: Spec,
    pub target: ActorId,
    stacks: u32,
}

impl CheckedApplication {
    /// The same from another source to another target.
    pub fn between(&self, [source, target]: [ActorId; 2]) -> Self {
        Self { caller: Spec { source, ..self.caller.clone() }, target, ..*self }
    }

    #[inline]
    pub fn apply(&self, sim: &mut Sim) -> ApplyResult {
        let &Self { effect, ref caller, target, stacks } = self;
        sim.apply(sim.make_spec(caller, effect, caller.source, target), effect, target, Stacks::unlinked(stacks))
    }
}

/// What came of applying an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is instant, and has done its work.
    Executed,
    /// It made this entry or added to it. What it set off may have removed the entry already.
    Lasting(EntryHandle),
    /// It did not land. There is no obstacle if a limit stopped it, such as that of 10,000 entries on an actor.
    Refused(Obstacles),
}

impl Outcome {
    /// The entry, if it is lasting.
    pub fn entry(self) -> Option<EntryHandle> {
        if let Self::Lasting(entry) = self { Some(entry) } else { None }
    }
}

/// A lasting effect on an actor, as it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// For removing it, or asking about it later.
    pub handle: EntryHandle,
    /// What was applied.
    pub effect: EffectKey,
    /// Who applied it last. That actor may have despawned.
    pub source: ActorHandle,
    /// The level that it was applied at.
    pub level: f64,
    /// At least 1.
    pub stacks: u32,
    /// As it was applied with, or as a live one stands. `None` for an effect that is infinite or counts events.
    pub duration: Option<Duration>,
    /// Until its last stack runs out, or its next charge is back. `None` where `duration` is.
    pub remaining: Option<Duration>,
    /// The same for an effect that counts events, such as turns.
    pub events_left: Option<u32>,
    /// It does nothing for now, because of its `ongoing`, its `while` or a stronger entry.
    pub is_inhibited: bool,
}

/// # Effects
impl World {
    /// Applies an effect, given as an [`EffectKey`] or an [`Application`].
    ///
    /// ```
    /// # use gasworks_core::*;
    /// # let library = std::sync::Arc::new(Library::from_ron(r#"Bundle(format: 1,
    /// #     attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})}, actors: {"Dummy": ()},
    /// #     effects: {"Hit": (modifiers: [(attribute: "Health", magnitude: "-caller(Data.Damage) * level")])})"#)?);
    /// # let mut world = World::new(library.clone(), 0);
    /// # let (hero, dummy) = (world.spawn("Dummy", "hero")?, world.spawn("Dummy", "dummy")?);
    /// let hit = Application::new(library.effect("Hit")?).level(2.0).set_by_caller(library.tag("Data.Damage")?, 15.0);
    /// assert_eq!(world.apply_effect(hit, hero, dummy)?, Outcome::Executed);
    /// assert_eq!(world.value(dummy, library.attribute("Health")?)?, 70.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn apply_effect(
        &mut self,
        effect: impl Into<Application>,
        source: ActorHandle,
        target: ActorHandle,
    ) -> Result<Outcome, Error> {
        let application = effect.into();
        let checked = self.check_application(&application, source, target)?;
        let Application { effect, level, stacks, set_by_caller } = application;
        self.log_on(target, || ActorCall::ApplyEffect { effect, source: source.serial, level, stacks, set_by_caller });
        Ok(match self.call(|sim| checked.apply(sim)) {
            ApplyResult::Executed => Outcome::Executed,
            ApplyResult::Entry(age) => Outcome::Lasting(EntryHandle { actor: target, age }),
            ApplyResult::Refused(reasons) => Outcome::Refused(Obstacles(reasons)),
            ApplyResult::Dropped => Outcome::Refused(Obstacles::default()),
        })
    }

    #[inline]
    pub(super) fn check_application(
        &self,
        &Application { effect, level, stacks, ref set_by_caller }: &Application,
        source: ActorHandle,
        target: ActorHandle,
    ) -> Result<CheckedApplication, Error> {
        let (keys, store) = (&self.library().catalogue, self.store());
        let (effect, source, target) = (keys.effect(effect)?, store.find_actor(source)?, store.find_actor(target)?);
        let mut caller = self.sim().plain_spec(source);
        caller.level = finite(level.unwrap_or(caller.level))?;
        for &(tag, value) in set_by_caller {
            caller.set_caller_value(keys.tag(tag)?, finite(value)?);
        }
        Ok(CheckedApplication { effect, caller, target, stacks })
    }

    /// Removes every entry of an effect from an actor, and says how many there were.
    pub fn remove_effect(&mut self, actor: ActorHandle, effect: EffectKey) -> Result<usize, Error> {
        let (handle, key) = (actor, effect);
        let (actor, effect) = (self.store().find_actor(actor)?, self.library().catalogue.effect(effect)?);
        self.log_on(handle, || ActorCall::RemoveEffect(key));
        Ok(self.call(|sim| {
            let mut found: Vec<EntryId> = sim.store.entries_of(actor, effect, None).collect();
            found.sort_by_key(|&entry| sim.store.entries[entry].age);
            for &entry in &found {
                sim.remove_entry(entry);
            }
            found.len()
        }))
    }

    /// Removes an entry before its time, so that its `premature` expiry actions run.
    pub fn remove_entry(&mut self, entry: EntryHandle) -> Result<(), Error> {
        self.remove_stacks(entry, u32::MAX)
    }

    /// Takes stacks off an entry, and removes it if that leaves none.
    pub fn remove_stacks(&mut self, entry: EntryHandle, stacks: u32) -> Result<(), Error> {
        let entry = self.store().find_entry(entry)?;
        if stacks > 0 {
            self.log_on_entry(entry, EntryCall::RemoveStacks(stacks));
            self.call(|sim| sim.remove_stacks(entry, stacks));
        }
        Ok(())
    }

    /// Changes what `caller(tag)` reads in an entry. Its lasting modifiers follow at once.
    pub fn set_by_caller(&mut self, entry: EntryHandle, tag: TagKey, value: f64) -> Result<(), Error> {
        let (entry, value) = (self.store().find_entry(entry)?, finite(value)?);
        let (call, tag) = (EntryCall::SetByCaller(tag, value), self.library().catalogue.tag(tag)?);
        self.log_on_entry(entry, call);
        self.call(|sim| {
            let (mut spec, stacks) = (sim.store.entries[entry].spec.clone(), sim.store.entries[entry].stacks);
            spec.set_caller_value(tag, value);
            sim.store.restack(sim.library, entry, spec, stacks);
            sim.step();
        });
        Ok(())
    }

    /// An entry as it stands now.
    pub fn entry(&self, entry: EntryHandle) -> Result<Entry, Error> {
        Ok(self.describe(self.store().find_entry(entry)?))
    }

    /// An actor's entries, oldest first.
    pub fn entries(&self, actor: ActorHandle) -> Result<impl Iterator<Item = Entry> + '_, Error> {
        Ok(self.store().entries_on(self.store().find_actor(actor)?).map(|entry| self.describe(entry)))
    }

    fn log_on_entry(&mut self, entry: EntryId, call: EntryCall) {
        if !self.is_recording() {
            return;
        }
        let (store, held) = (self.store(), &self.store().entries[entry]);
        let older =
            store.entries_of(held.target, held.effect, None).filter(|&other| store.entries[other].age < held.age);
        let (actor, effect) = (store.actors[held.target].serial, self.library().catalogue[held.effect]);
        let place = older.count() as u32;
        self.log(|| Call::Entry { actor, effect, place, call });
    }

    pub(super) fn describe(&self, entry: EntryId) -> Entry {
        let entry = &self.store().entries[entry];
        let timed = |time: Option<Time>| if entry.counts_events { None } else { time.map(Time::duration) };
        Entry {
            handle: EntryHandle { actor: self.store().handle(entry.target), age: entry.age },
            effect: self.library().catalogue[entry.effect],
            source: self.store().handle(entry.spec.source),
            level: entry.spec.level,
            stacks: entry.stacks,
            duration: timed(entry.duration),
            remaining: timed(entry.left(self.sim().now())),
            events_left: entry.events_left(),
            is_inhibited: !entry.is_on,
        }
    }
}
