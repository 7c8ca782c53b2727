//! What actors decide for themselves.

use super::*;

/// # AI
///
/// An actor with AI acts by the rules of a scenario (R4, P9, P10), during [`advance`](World::advance).
impl World {
    /// Sets what an actor decides for itself. One that the game spawns starts with [`Ai::NONE`].
    pub fn set_ai(&mut self, actor: ActorHandle, ai: Ai) -> Result<(), Error> {
        let id = self.store().find_actor(actor)?;
        self.log_on(actor, || ActorCall::SetAi(ai));
        self.change(|sim| sim.chain(|sim| sim.set_ai(id, ai, sim.store.actors[id].steering)));
        Ok(())
    }

    /// What an actor decides for itself.
    pub fn ai(&self, actor: ActorHandle) -> Result<Ai, Error> {
        Ok(self.store().actors[self.store().find_actor(actor)?].ai)
    }

    /// Sets the AI that summons start with from now on. It is [`Ai::ALL`] otherwise, as in the editor.
    pub fn set_summon_ai(&mut self, ai: Ai) {
        self.log(|| Call::SetSummonAi(ai));
        self.change(|sim| sim.store.settings_mut().summon_ai = ai);
    }

    /// Sets how often AI thinks, which is a scenario's `think`. It is 0.1 s otherwise, and at least 1 ms.
    pub fn set_think_interval(&mut self, interval: Duration) {
        self.log(|| Call::SetThink(interval));
        self.game.with_dependent_mut(|_, Game { sim, agents }| {
            sim.store.settings_mut().think = Time::from_duration(interval).seconds().max(0.001);
            agents.rebuild(sim);
        });
    }

    /// Has an actor walk this way at its `movement`'s speed, as a player's stick does, and stand for `[0.0, 0.0]`. With
    /// `None` its walking is its AI's again, if it has that.
    pub fn steer(&mut self, actor: ActorHandle, way: Option<[f64; 2]>) -> Result<(), Error> {
        let (id, steering) = (self.store().find_actor(actor)?, way.map(point).transpose()?);
        let held = &self.store().actors[id];
        if way.is_some() && self.library().template_of(&held.template).is_none_or(|own| own.movement.is_none()) {
            return Err(Error::Misuse("the actor's asset has no `movement`"));
        } else if held.steering != steering {
            self.log_on(actor, || ActorCall::Steer(way));
            self.change(|sim| sim.chain(|sim| sim.set_ai(id, sim.store.actors[id].ai, steering)));
        }
        Ok(())
    }
}
