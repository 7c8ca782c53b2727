//! Abilities, inputs and events, and the parts of abilities that a game can take over.

use super::*;
use crate::asset::Edge;
use crate::world::abilities::Giver;
use crate::world::arena::WaitKey;
use crate::world::context::Origin;
use crate::world::flows::Flow;
use crate::world::waits::{Wait, Waiting};

/// # Abilities
impl World {
    fn find_ability(&self, actor: ActorHandle, ability: AbilityKey) -> Result<(ActorId, AbilityId), Error> {
        Ok((self.state.find_actor(actor)?, self.library.catalogue.ability(ability)?))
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
            input: input.map(|input| self.library.catalogue.tag(input)).transpose()?,
        };
        self.call(actor, |engine| {
            engine.give(actor, ability, giver);
            engine.step();
        });
        Ok(())
    }

    /// Takes an ability away and cancels it, unless an entry also grants it.
    pub fn revoke_ability(&mut self, actor: ActorHandle, ability: AbilityKey) -> Result<(), Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        self.call(actor, |engine| {
            if engine.take_back(actor, ability, None) {
                engine.cancel_where(actor, |_, running| running == ability);
            }
            engine.step();
        });
        Ok(())
    }

    /// Sets the level of an ability for its next activations. It does nothing if the actor lacks the ability.
    pub fn set_ability_level(&mut self, actor: ActorHandle, ability: AbilityKey, level: f64) -> Result<(), Error> {
        let ((actor, ability), level) = (self.find_ability(actor, ability)?, finite(level)?);
        self.call(actor, |engine| engine.set_level(actor, Some(ability), level));
        Ok(())
    }

    /// An actor's abilities with their levels, in the order they were granted.
    pub fn abilities(&self, actor: ActorHandle) -> Result<impl Iterator<Item = (AbilityKey, f64)> + '_, Error> {
        let grants = &self.state.actors[self.state.find_actor(actor)?].grants;
        Ok(grants.iter().map(|grant| (self.library.catalogue[grant.ability], grant.level())))
    }

    /// Tries to activate an ability, at `target` or else at the actor's own.
    ///
    /// Returns what stood in its way, which is empty if it activated.
    pub fn activate(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        target: Option<ActorHandle>,
    ) -> Result<Obstacles, Error> {
        let ((actor, ability), aim) = (self.find_ability(actor, ability)?, self.find_other(target)?);
        Ok(Obstacles(self.call(actor, |engine| engine.activate(actor, ability, aim, Default::default()))))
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
        Ok(self.look(actor, |engine| {
            let charges = engine.state.grant_of(actor, ability).map(|grant| grant.charges);
            let reasons = engine.clear_to_activate(actor, ability, aim, Default::default()).err();
            engine
                .grant_mut(actor, ability)
                .zip(charges)
                .into_iter()
                .for_each(|(grant, charges)| grant.charges = charges);
            Obstacles(reasons.unwrap_or_default())
        }))
    }

    /// Cancels every run of an ability.
    pub fn cancel(&mut self, actor: ActorHandle, ability: AbilityKey) -> Result<(), Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        self.call(actor, |engine| engine.cancel_where(actor, |_, running| running == ability));
        Ok(())
    }

    /// Whether the ability is running.
    pub fn is_active(&self, actor: ActorHandle, ability: AbilityKey) -> Result<bool, Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        Ok(self.state.instances_of(actor, ability).next().is_some())
    }

    /// How long until its cooldown lets it activate.
    ///
    /// That is zero while it has a charge, and for a cooldown with no end.
    pub fn cooldown(&self, actor: ActorHandle, ability: AbilityKey) -> Result<Duration, Error> {
        let (actor, ability) = self.find_ability(actor, ability)?;
        Ok(Time::from_seconds(self.state.cooldown_left(&self.library, actor, ability)).duration())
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
        let (actor, input) = (self.state.find_actor(actor)?, self.library.catalogue.tag(input)?);
        self.call(actor, |engine| engine.input(actor, input, edge, None));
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
            (self.state.find_actor(to)?, self.library.catalogue.tag(tag)?, finite(value)?, self.find_other(other)?);
        Ok(self.call(to, |engine| {
            engine.deliver_event(to, tag, value, other.filter(|other| *other != to), Origin::default())
        }))
    }
}

/// # What a game knows better
impl World {
    /// From now on a `Targets` node sends [`EventKind::TargetsWanted`], and waits for
    /// [`answer_targets`](Self::answer_targets), instead of looking among the actors itself.
    pub fn leave_targets_to_game(&mut self, leave: bool) {
        self.state.game_finds_targets = leave;
    }

    /// Answers an [`EventKind::TargetsWanted`].
    ///
    /// The node runs `each` for those on its side that pass its tags, in this order and up to its limit.
    /// Actors that have despawned are passed over.
    pub fn answer_targets(
        &mut self,
        task: TaskHandle,
        targets: impl IntoIterator<Item = ActorHandle>,
    ) -> Result<(), Error> {
        let (owner, key) = self.state.find_task(task)?;
        let Wait { instance, node, flow, waiting: Waiting::Targets, .. } = self.state.waits[key] else {
            return Err(Error::Misuse("that task is no target query"));
        };
        let mut targets: indexmap::IndexSet<ActorId> =
            targets.into_iter().filter_map(|target| self.state.find_actor(target).ok()).collect();
        self.call(owner, |engine| {
            let (node, spec) = (engine.node(instance, node), engine.state.instances[instance].spec.clone());
            if let Task::Targets { side, tags, limit, .. } = &node.task {
                targets.retain(|&target| engine.may_target(owner, *side, tags, target));
                targets.truncate(engine.count_or_all(limit, &engine.flow_context(instance, &spec, flow)) as usize);
            }
            engine.go_on(key, false, |engine, instance| {
                for (lap, &target) in targets.iter().enumerate() {
                    engine.run_pin(instance, &node.other, Flow { target, ..flow }.on_lap(lap));
                }
                engine.run_pin(instance, &node.then, flow);
            });
        });
        Ok(())
    }

    /// From now on a montage does not move with time, but by [`play_montage_to`](Self::play_montage_to)
    /// and [`notify`](Self::notify), so that it follows the game's own animation.
    pub fn leave_montages_to_game(&mut self, leave: bool) {
        self.state.game_plays_montages = leave;
    }

    /// Plays a montage that was left to the game up to so many seconds in, whatever its rate.
    ///
    /// It passes each notify and window on the way.
    /// At its length, or at infinity, the montage completes.
    pub fn play_montage_to(&mut self, task: TaskHandle, seconds: f64) -> Result<(), Error> {
        let ((owner, key, rate), seconds) = (self.find_montage(task)?, finite(seconds.clamp(0.0, f64::MAX))?);
        let until = self.state.waits[key].started + Time::wait(seconds / rate);
        self.call(owner, |engine| engine.play_on(key, until, None));
        Ok(())
    }

    /// Plays the montage up to and including its next notify with this tag, and says whether it has one.
    pub fn notify(&mut self, task: TaskHandle, tag: TagKey) -> Result<bool, Error> {
        let ((owner, key, _), tag) = (self.find_montage(task)?, self.library.catalogue.tag(tag)?);
        let is_ahead = self.engine().has_notify_ahead(key, tag);
        if is_ahead {
            self.call(owner, |engine| engine.play_on(key, Time::NEVER, Some(tag)));
        }
        Ok(is_ahead)
    }

    /// With its rate.
    fn find_montage(&self, task: TaskHandle) -> Result<(ActorId, WaitKey, f64), Error> {
        let (owner, key) = self.state.find_task(task)?;
        match self.state.waits[key].waiting {
            Waiting::Montage { rate, played_to: Some(_), .. } => Ok((owner, key, rate)),
            _ => Err(Error::Misuse("that task is no montage that was left to the game")),
        }
    }
}
