//! Abilities, inputs and events.

use super::*;
use crate::asset::Edge;
use crate::sim::effects::{GameplayEvent, Left};
use crate::sim::store::{Aim, Giver, Origin, Payload};

/// # Abilities
impl World {
    pub(super) fn find_ability(&self, actor: ActorHandle, ability: AbilityKey) -> Result<(ActorId, AbilityId), Error> {
        Ok((self.store().find_actor(actor)?, self.library().catalogue.ability(ability)?))
    }

    /// The same for a call that has passed its other checks, and is to be recorded.
    #[inline]
    fn find_to_call(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        call: impl FnOnce() -> ActorCall,
    ) -> Result<(ActorId, AbilityId), Error> {
        self.find_ability(actor, ability).inspect(|_| self.log_on(actor, call))
    }

    /// Gives an actor an ability, which `input` then activates. Granting it again can only raise its level.
    pub fn grant_ability(
        &mut self,
        actor: ActorHandle,
        ability: AbilityKey,
        level: f64,
        input: Option<TagKey>,
    ) -> Result<(), Error> {
        let giver = Giver {
            entry: None,
            level: finite(level)?,
            input: input.map(|input| self.library().catalogue.tag(input)).transpose()?,
        };
        let (actor, ability) = self.find_to_call(actor, ability, || ActorCall::Grant(ability, level, input))?;
        self.call(|sim| {
            sim.give(actor, ability, giver);
            sim.step();
        });
        Ok(())
    }

    /// Takes an ability away and cancels it, unless an entry also grants it.
    pub fn revoke_ability(&mut self, actor: ActorHandle, ability: AbilityKey) -> Result<(), Error> {
        let (actor, ability) = self.find_to_call(actor, ability, || ActorCall::Revoke(ability))?;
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
        let level = finite(level)?;
        let (actor, ability) = self.find_to_call(actor, ability, || ActorCall::SetAbilityLevel(ability, level))?;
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
        let (aim, call) = (self.find_other(target)?, || ActorCall::Activate(ability, target.map(|other| other.serial)));
        let (actor, ability) = self.find_to_call(actor, ability, call)?;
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
        place: [f64; 2],
    ) -> Result<Obstacles, Error> {
        let point = point(place)?.into();
        let (actor, ability) = self.find_to_call(actor, ability, || ActorCall::ActivateAt(ability, place))?;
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
        let (actor, ability) = self.find_to_call(actor, ability, || ActorCall::Cancel(ability))?;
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
        self.input(actor, input, true, None)
    }

    /// Lets go of an input.
    pub fn release(&mut self, actor: ActorHandle, input: TagKey) -> Result<(), Error> {
        self.input(actor, input, false, None)
    }

    /// The same as [`press`](Self::press), aimed at a place as [`activate_at`](Self::activate_at) is.
    pub fn press_at(&mut self, actor: ActorHandle, input: TagKey, place: [f64; 2]) -> Result<(), Error> {
        self.input(actor, input, true, Some(place))
    }

    /// The same as [`release`](Self::release). An ability that waits for it goes on with this place as its point.
    pub fn release_at(&mut self, actor: ActorHandle, input: TagKey, place: [f64; 2]) -> Result<(), Error> {
        self.input(actor, input, false, Some(place))
    }

    pub(crate) fn input(
        &mut self,
        actor: ActorHandle,
        input: TagKey,
        is_pressed: bool,
        place: Option<[f64; 2]>,
    ) -> Result<(), Error> {
        let (id, tag) = (self.store().find_actor(actor)?, self.library().catalogue.tag(input)?);
        let aim = place.map(point).transpose()?.map_or(Aim::NONE, |point| Aim { target: None, point: point.into() });
        self.log_on(actor, || ActorCall::Input { input, is_pressed, point: place });
        self.call(|sim| sim.input(id, tag, if is_pressed { Edge::Press } else { Edge::Release }, aim));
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
        let (handle, call) = (to, ActorCall::SendEvent(tag, value, other.map(|other| other.serial)));
        let (to, tag, value, other) =
            (self.store().find_actor(to)?, self.library().catalogue.tag(tag)?, finite(value)?, self.find_other(other)?);
        self.log_on(handle, || call);
        let event =
            GameplayEvent { to, tag, value, other: other.filter(|other| *other != to), sender: Origin::default() };
        Ok(self.call(|sim| sim.deliver_event(event)))
    }
}
