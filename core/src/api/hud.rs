//! What a hotbar and a bar of buffs show.

use super::*;
use crate::formula::tolerance::less;
use crate::sim::ids::EntryId;
use crate::sim::store::{Aim, Montage, Payload, Progress, Wait};

/// Something that is on its way to an end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Countdown {
    /// Seconds, or events such as turns. It is infinite for a montage that is held.
    pub left: f64,
    /// `left` is in events.
    pub counts_events: bool,
    /// From 0 at its start to 1 at its end.
    pub progress: f64,
}

impl Countdown {
    fn new(left: Time, length: Time, counts_events: bool) -> Self {
        let left = left.max(Time::ZERO).seconds();
        let progress = if left > 0.0 { 1.0 - left / length.seconds().max(left) } else { 1.0 };
        Self { left, counts_events, progress }
    }
}

/// An ability as its button shows it, from [`World::ability_status`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityStatus {
    /// 1 if the actor lacks it.
    pub level: f64,
    /// What activates it.
    pub input: Option<TagKey>,
    /// It is running.
    pub is_active: bool,
    /// How many uses its cooldown allows now. An ordinary one has 0 or 1.
    pub charges: u32,
    /// How many it has when rested.
    pub max_charges: u32,
    /// Until it has one more charge, which for an ordinary ability is its cooldown. `None` if none is coming back.
    pub recharge: Option<Countdown>,
    /// Of its montage, or else of the oldest delay, channel or weapon trace that it waits at.
    pub cast: Option<Countdown>,
    /// What it would take now.
    pub costs: Vec<Cost>,
    /// As it stands now, if it has one.
    pub range: Option<f64>,
    /// All that would stop it.
    pub obstacles: Obstacles,
    /// What is behind those.
    pub blockers: Vec<Blocker>,
}

/// What an ability takes of one attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Which attribute.
    pub attribute: AttributeKey,
    /// Above 0.
    pub amount: f64,
}

/// An entry as a bar of buffs shows it, from [`World::buffs`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buff {
    /// With its stacks and its source.
    pub entry: Entry,
    /// Its name for players.
    pub title: String,
    /// Empty if it has none.
    pub icon: String,
    /// Its tooltip, with its own numbers.
    pub text: String,
    /// `None` if it has no end.
    pub countdown: Option<Countdown>,
}

/// # For a HUD
///
/// None of these changes a result. They take `&mut self` only because formulas are evaluated on the world's own stack.
impl World {
    /// An ability's state, were it aimed at `target` or else at the actor's own.
    pub fn ability_status(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        target: Option<ActorHandle>,
    ) -> Result<AbilityStatus, Error> {
        let ((actor, ability), target) = (self.find_ability(actor, ability)?, self.find_other(target)?);
        Ok(self.dry_run(actor, |sim| sim.ability_status(actor, ability, Aim::at(target))))
    }

    /// The actor's entries whose effects have a `ui`, oldest first. That leaves out cooldowns and other plumbing.
    pub fn buffs(&mut self, actor: ActorHandle) -> Result<Vec<Buff>, Error> {
        let (library, mut buffs) = (self.library().clone(), Vec::new());
        for id in self.store().entries_on(self.store().find_actor(actor)?).collect::<Vec<_>>() {
            let (entry, countdown) = (self.describe(id), self.sim().entry_countdown(id));
            let details = library.effect_details(entry.effect)?;
            if details.has_ui() {
                let (title, icon) = (details.title().to_owned(), details.icon().to_owned());
                buffs.push(Buff { entry, title, icon, text: self.entry_text(entry.handle)?, countdown });
            }
        }
        Ok(buffs)
    }
}

impl Sim<'_> {
    fn ability_status(&mut self, actor: ActorId, ability: AbilityId, aim: Aim) -> AbilityStatus {
        let (library, attempt) = (self.library, self.prepare(actor, ability, aim, &Payload::NOTHING));
        let (definition, context) = (&library.abilities[ability], attempt.context(&Payload::NOTHING));
        let mut costs = Vec::new();
        for (attribute, sum) in definition.cost.map(|cost| self.sums_of_cost(cost, &attempt.spec)).unwrap_or_default() {
            costs.extend(less(sum, 0.0).then(|| Cost { attribute: library.catalogue[attribute], amount: -sum }));
        }
        let (mut charges, mut max_charges, mut recharge) = (1, 1, None);
        if let Some(cooldown) = definition.cooldown {
            max_charges = crate::sim::values::whole(self.evaluate(&definition.charges, &context)).max(1);
            (charges, recharge) = self.charges(actor, ability, cooldown, max_charges);
        }
        let (obstacles, blockers) = self.blockers(actor, ability, aim);
        AbilityStatus {
            level: attempt.spec.level,
            input: attempt.input.map(|input| library.catalogue[input]),
            is_active: self.store.first_run_of(actor, ability).is_some(),
            charges,
            max_charges,
            recharge,
            cast: self.cast(actor, ability),
            costs,
            range: definition.range.as_ref().map(|range| self.length(range, &context)),
            obstacles,
            blockers,
        }
    }

    /// Those that are there, and the wait for the next (A5).
    fn charges(&self, actor: ActorId, ability: AbilityId, cooldown: EffectId, most: u32) -> (u32, Option<Countdown>) {
        let (library, store, now) = (self.library, &self.store, self.now());
        let (spent, left, holder) = match library.effects[cooldown].cooldown_tags(most) {
            Some(tags) => {
                let holder =
                    store.entries_granting(library, actor, tags).max_by_key(|&own| store.entries[own].left(now));
                let spent = u32::from(self.is_on_cooldown(actor, cooldown, most));
                (spent, store.cooldown_left(library, actor, ability, now), holder)
            }
            None => {
                let spent = (self.stacks_of(actor, cooldown, None) as u32).min(most);
                let left = store.left_until_fewer(library, actor, cooldown, spent.max(1), now);
                (spent, left, store.entries_of(actor, cooldown, None).next())
            }
        };
        let length = holder.and_then(|entry| store.entries[entry].duration).filter(|_| left.amount > 0.0);
        (most - spent, length.map(|length| Countdown::new(Time::from_seconds(left.amount), length, left.counts_events)))
    }

    fn cast(&self, actor: ActorId, ability: AbilityId) -> Option<Countdown> {
        let waits = self.store.actors[actor].montage.into_iter().chain(self.store.waits_on(actor));
        waits
            .map(|wait| &self.store.waits[wait])
            .filter(|wait| wait.ability == ability)
            .find_map(|wait| self.timing(wait))
    }

    /// `None` if it waits for something other than time.
    fn timing(&self, wait: &Wait) -> Option<Countdown> {
        let (now, started) = (self.now(), wait.started);
        let until = |end: Time| Countdown::new(end - now, end - started, false);
        match (&wait.progress, &wait.definition(self.library).task) {
            (&Progress::Montage(Montage { played_to: Some(played), end, .. }), _) => {
                Some(Countdown::new(end - played.min(end), end - started, false))
            }
            (Progress::Montage(Montage { pace: Some(pace), .. }), _) => {
                let position = (pace.position + (now - pace.since).seconds() * pace.speed).min(pace.length);
                let left = if position < pace.length { (pace.length - position) / pace.speed } else { 0.0 };
                Some(Countdown { left, counts_events: false, progress: position / pace.length })
            }
            (Progress::Montage(montage), _) => Some(until(montage.end)),
            (&Progress::Live(seconds), _) => Some(Countdown::new(wait.alarm?.at - now, Time::wait(seconds), false)),
            (&Progress::Laps { every, times, .. }, _) if times < u32::MAX => {
                Some(until(started.lap(u64::from(times) - 1, every)))
            }
            (Progress::Swing(swing), _) => Some(until(started + swing.length)),
            (_, Task::Delay(_)) => Some(until(wait.alarm?.at)),
            _ => None,
        }
    }

    fn entry_countdown(&self, entry: EntryId) -> Option<Countdown> {
        let held = &self.store.entries[entry];
        Some(Countdown::new(held.left(self.now())?, held.duration?, held.counts_events))
    }
}
