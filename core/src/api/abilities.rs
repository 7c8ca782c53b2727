//! Abilities, inputs and events, and the parts of abilities that a game can take over.

use super::*;
use crate::asset::Edge;
use crate::sim::effects::{GameplayEvent, Left};
use crate::sim::ids::WaitId;
use crate::sim::space::Actors;
use crate::sim::store::{Aim, Flow, Giver, Montage, Origin, Payload, Progress, Wait};

/// # Abilities
impl World {
    fn find_ability(&self, actor: ActorHandle, ability: AbilityKey) -> Result<(ActorId, AbilityId), Error> {
        Ok((self.store().find_actor(actor)?, self.library().catalogue.ability(ability)?))
    }

    /// Gives an actor an ability, which `input` then activates. Granting it again can only raise its level.
    pub fn grant_ability(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        level: f64,
        input: Option<TagKey>,
    ) -> Result<(), Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        let giver = Giver {
            entry: None,
            level: finite(level)?,
            input: input.map(|input| self.library().catalogue.tag(input)).transpose()?,
        };
        self.call(|sim| {
            sim.give(actor, ability, giver);
            sim.step();
        });
        Ok(())
    }

    /// Takes an ability away and cancels it, unless an entry also grants it.
    pub fn revoke_ability(&mut self, actor: ActorHandle, ability: AbilityKey) -> Result<(), Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        self.call(|sim| {
            if sim.take_back(actor, ability, None) {
                sim.cancel_where(actor, |running| running == ability);
            }
            sim.step();
        });
        Ok(())
    }

    /// Sets the level of an ability for its next activations. It does nothing if the actor lacks the ability.
    pub fn set_ability_level(&mut self, actor: ActorHandle, ability: AbilityKey, level: f64) -> Result<(), Error> {
        let ((actor, ability), level) = (self.find_ability(actor, ability)?, finite(level)?);
        self.call(|sim| sim.set_level(actor, Some(ability), level));
        Ok(())
    }

    /// An actor's abilities with their levels, in the order they were granted.
    pub fn abilities(&self, actor: ActorHandle) -> Result<impl Iterator<Item = (AbilityKey, f64)> + '_, Error> {
        let grants = &self.store().actors[self.store().find_actor(actor)?].grants;
        Ok(grants.iter().map(|grant| (self.library().catalogue[grant.ability], grant.level())))
    }

    /// Tries to activate an ability, at `target` or else at the actor's own.
    ///
    /// Returns what stood in its way, which is empty if it activated. An ability with a `buffer` may still do so
    /// within that time, and [`EventKind::Activated`] or [`EventKind::Failed`] tells how it went.
    pub fn activate(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        target: Option<ActorHandle>,
    ) -> Result<Obstacles, Error> {
        let ((actor, ability), aim) = (self.find_ability(actor, ability)?, self.find_other(target)?);
        Ok(Obstacles(self.call(|sim| sim.activate_or_wait(actor, ability, Aim::at(aim)))))
    }

    /// The same as [`activate`](Self::activate), aimed at a place.
    ///
    /// That is its point, and what it turns to in place of its target. An ability's `range` draws the place in, and is
    /// no obstacle.
    pub fn activate_at(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        [x, y]: [f64; 2],
    ) -> Result<Obstacles, Error> {
        let ((actor, ability), point) = (self.find_ability(actor, ability)?, Some((finite(x)?, finite(y)?)).into());
        Ok(Obstacles(self.call(|sim| sim.activate_or_wait(actor, ability, Aim { target: None, point }))))
    }

    /// All that would stop [`activate`](Self::activate) now. Asking changes no result.
    ///
    /// It takes `&mut self` only because formulas are evaluated on the world's own stack.
    pub fn obstacles(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        target: Option<ActorHandle>,
    ) -> Result<Obstacles, Error> {
        let ((actor, ability), aim) = (self.find_ability(actor, ability)?, self.find_other(target)?);
        Ok(self.dry_run(actor, |sim| {
            Obstacles(sim.clear_to_activate(actor, ability, Aim::at(aim), &Payload::NOTHING).err().unwrap_or_default())
        }))
    }

    /// Cancels every run of an ability.
    pub fn cancel(&mut self, actor: ActorHandle, ability: AbilityKey) -> Result<(), Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        self.call(|sim| sim.cancel_where(actor, |running| running == ability));
        Ok(())
    }

    /// Whether the ability is running.
    pub fn is_active(&self, actor: ActorHandle, ability: AbilityKey) -> Result<bool, Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        Ok(self.store().first_run_of(actor, ability).is_some())
    }

    /// How long until its cooldown lets it activate.
    ///
    /// That is zero while it has a charge, and for a cooldown that has no end or counts events.
    pub fn cooldown(&self, actor: ActorHandle, ability: AbilityKey) -> Result<Duration, Error> {
        let left = self.cooldown_left(actor, ability)?;
        Ok(if left.counts_events { Duration::ZERO } else { Time::from_seconds(left.amount).duration() })
    }

    /// The same as [`cooldown`](Self::cooldown), for one that counts events, such as turns. Any other gives 0.
    pub fn cooldown_events(&self, actor: ActorHandle, ability: AbilityKey) -> Result<u32, Error> {
        let left = self.cooldown_left(actor, ability)?;
        Ok(if left.counts_events { left.amount as u32 } else { 0 })
    }

    fn cooldown_left(&self, actor: ActorHandle, ability: AbilityKey) -> Result<Left, Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        Ok(self.store().cooldown_left(self.library(), actor, ability, self.sim().now()))
    }

    /// Presses an input. That wakes the abilities that wait for it, and activates those that are on it.
    pub fn press(&mut self, actor: ActorHandle, input: TagKey) -> Result<(), Error> {
        self.input(actor, input, Edge::Press)
    }

    /// Lets go of an input.
    pub fn release(&mut self, actor: ActorHandle, input: TagKey) -> Result<(), Error> {
        self.input(actor, input, Edge::Release)
    }

    fn input(&mut self, actor: ActorHandle, input: TagKey, edge: Edge) -> Result<(), Error> {
        let (actor, input) = (self.store().find_actor(actor)?, self.library().catalogue.tag(input)?);
        self.call(|sim| sim.input(actor, input, edge, Aim::NONE));
        Ok(())
    }

    /// Sends a gameplay event, in which formulas see `other` as the other actor.
    ///
    /// Returns `value` as the last `Reply` left it.
    pub fn send_event(
        &mut self,
        to: ActorHandle,
        tag: TagKey,
        value: f64,
        other: Option<ActorHandle>,
    ) -> Result<f64, Error> {
        let (to, tag, value, other) =
            (self.store().find_actor(to)?, self.library().catalogue.tag(tag)?, finite(value)?, self.find_other(other)?);
        let event =
            GameplayEvent { to, tag, value, other: other.filter(|other| *other != to), sender: Origin::default() };
        Ok(self.call(|sim| sim.deliver_event(event)))
    }
}

/// # What a game knows better
impl World {
    /// From now on a `Targets` node sends [`EventKind::TargetsWanted`], and waits for
    /// [`answer_targets`](Self::answer_targets), instead of looking among the actors itself.
    pub fn leave_targets_to_game(&mut self, leave: bool) {
        self.change(|sim| sim.store.leave_targets_to_game(leave));
    }

    /// Answers an [`EventKind::TargetsWanted`].
    ///
    /// The node runs `each` for those on its side that pass its `tags`, `where` and `fresh`, up to its limit. They go
    /// by its `order_by`, and otherwise in this order.
    /// Actors that have despawned are passed over.
    pub fn answer_targets(
        &mut self,
        task: TaskHandle,
        targets: impl IntoIterator<Item = ActorHandle>,
    ) -> Result<(), Error> {
        let wait = self.store().find_task(task)?;
        if !matches!(self.store().waits[wait].definition(self.library()).task, Task::Targets { .. }) {
            return Err(Error::Misuse("that task is no target query"));
        }
        let targets: indexmap::IndexSet<ActorId> =
            targets.into_iter().filter_map(|target| self.store().find_actor(target).ok()).collect();
        self.call(|sim| {
            let held @ &Wait { owner, run, flow, .. } = &sim.store.waits[wait];
            let node = held.definition(sim.library);
            let Task::Targets(wanted) = &node.task else { return };
            let spec = sim.store.runs[run].spec.clone();
            let mut targets: Actors = targets.into_iter().collect();
            targets.retain(|target| sim.may_target(owner, wanted.side, &wanted.tags, *target));
            let context = sim.flow_context(run, &spec, &flow);
            let limit = sim.count_or_all(&wanted.limit, &context);
            sim.pick_targets(wanted, &mut targets, limit, &flow, &context);
            sim.resume_flow(wait, false, |sim, run| {
                let left = sim.store.leave_target(sim.library, flow);
                for (lap, &target) in targets.iter().enumerate() {
                    sim.run_pin(run, &node.other, Flow { target, ..left }.on_lap(lap));
                }
                sim.run_pin(run, &node.then, flow);
            });
        });
        Ok(())
    }

    /// From now on a montage does not move with time, but by [`play_montage_to`](Self::play_montage_to)
    /// and [`notify`](Self::notify), so that it follows the game's own animation.
    pub fn leave_montages_to_game(&mut self, leave: bool) {
        self.change(|sim| sim.store.leave_montages_to_game(leave));
    }

    /// Plays a montage that was left to the game up to so many seconds in, whatever its rate.
    ///
    /// It passes each notify and window on the way.
    /// At its length, or at infinity, the montage completes.
    pub fn play_montage_to(&mut self, task: TaskHandle, seconds: f64) -> Result<(), Error> {
        let ((wait, rate), seconds) = (self.find_montage(task)?, finite(seconds.clamp(0.0, f64::MAX))?);
        let until = self.store().waits[wait].started + Time::wait(seconds / rate);
        self.call(|sim| sim.play_on(wait, until, None));
        Ok(())
    }

    /// Plays the montage up to and including its next notify with this tag, and says whether it has one.
    pub fn notify(&mut self, task: TaskHandle, tag: TagKey) -> Result<bool, Error> {
        let ((wait, _), tag) = (self.find_montage(task)?, self.library().catalogue.tag(tag)?);
        let is_ahead = self.sim().has_notify_ahead(wait, tag);
        if is_ahead {
            self.call(|sim| sim.play_on(wait, Time::NEVER, Some(tag)));
        }
        Ok(is_ahead)
    }

    /// With its rate.
    fn find_montage(&self, task: TaskHandle) -> Result<(WaitId, f64), Error> {
        let wait = self.store().find_task(task)?;
        match self.store().waits[wait].progress {
            Progress::Montage(Montage { rate, played_to: Some(_), .. }) => Ok((wait, rate)),
            _ => Err(Error::Misuse("that task is no montage that was left to the game")),
        }
    }
}
