//! Actors, their attributes and their tags.

use super::*;
use crate::sim::store::Values;

/// # Actors
impl World {
    /// Adds an actor made from the `Actor` asset `template`.
    ///
    /// Its `name` seeds its random numbers, so two actors of one name roll alike.
    pub fn spawn(&mut self, template: &str, name: &str) -> Result<ActorHandle, Error> {
        self.add_actor(template, name, None, None)
    }

    /// The same as [`spawn`](Self::spawn), at another level than the template's.
    pub fn spawn_at_level(&mut self, template: &str, name: &str, level: f64) -> Result<ActorHandle, Error> {
        self.add_actor(template, name, Some(level), None)
    }

    /// The same at a place, where its first effects and areas find it. With no `level`, it has its template's.
    pub fn spawn_at(
        &mut self,
        template: &str,
        name: &str,
        position: [f64; 2],
        level: Option<f64>,
    ) -> Result<ActorHandle, Error> {
        self.add_actor(template, name, level, Some(position))
    }

    pub(crate) fn add_actor(
        &mut self,
        template: &str,
        name: &str,
        level: Option<f64>,
        position: Option<[f64; 2]>,
    ) -> Result<ActorHandle, Error> {
        let (level, place, serial) =
            (level.map(finite).transpose()?, position.map(point).transpose()?, self.store().next_serial());
        let hash = self.library().catalogue.template(NameHash::of(&template.into()));
        if !self.library().actors.contains_key(&hash) {
            return Err(Error::unknown("actor", template));
        }
        self.log(|| Call::Spawn { template: template.into(), name: name.into(), level, position, serial });
        Ok(self.change_game(|game| {
            let actor = game.sim.spawn(&name.into(), &game.sim.library.actors[&hash], level, place);
            let actor = game.sim.store.handle(actor);
            game.finish_call();
            actor
        }))
    }

    /// Every actor that is there, summons too, in an order that equal worlds share.
    pub fn actors(&self) -> impl Iterator<Item = ActorHandle> + '_ {
        let store = self.store();
        store.actors.ids().filter(|&actor| !store.actors[actor].is_gone).map(|actor| store.handle(actor))
    }

    /// The name of the `Actor` asset that it was made from, unless the library no longer has that.
    pub fn template(&self, actor: ActorHandle) -> Result<Option<&str>, Error> {
        let template = self.library().template_of(&self.store().actors[self.store().find_actor(actor)?].template);
        Ok(template.and_then(|template| self.library().asset_of(template)).map(|name| name.as_str()))
    }

    /// Whether a `Spawn` action made it, and not the game.
    pub fn is_summon(&self, actor: ActorHandle) -> Result<bool, Error> {
        Ok(self.store().actors[self.store().find_actor(actor)?].is_summon)
    }

    /// Takes an actor out of the world.
    ///
    /// Its abilities are cancelled, and its entries go without their expiry actions. Its projectiles
    /// and the entries that it gave to others stay, unless those are linked, and go on reading its last values.
    pub fn despawn(&mut self, actor: ActorHandle) -> Result<(), Error> {
        let id = self.store().find_actor(actor)?;
        self.log_on(actor, || ActorCall::Despawn);
        self.call(|sim| sim.despawn(id));
        Ok(())
    }

    /// Whether the actor is still there.
    pub fn contains(&self, actor: ActorHandle) -> bool {
        self.store().find_actor(actor).is_ok()
    }

    /// Sets whom an actor's abilities aim at unless they are given another. With none, they aim at itself.
    pub fn set_target(&mut self, actor: ActorHandle, target: Option<ActorHandle>) -> Result<(), Error> {
        let (id, other) = (self.store().find_actor(actor)?, self.find_other(target)?);
        self.log_on(actor, || ActorCall::SetTarget(target.map(|target| target.serial)));
        self.change(|sim| sim.set_target_for_game(id, other));
        Ok(())
    }

    /// Whom an actor's abilities aim at unless they are given another. That one may have despawned.
    pub fn target(&self, actor: ActorHandle) -> Result<Option<ActorHandle>, Error> {
        Ok(self.store().actors[self.store().find_actor(actor)?].target.map(|target| self.store().handle(target)))
    }

    /// Has an actor choose its target by its template's `retarget`, from where actors now stand, and returns what it
    /// then has. It keeps one that still qualifies, unless `always` is set. With no `retarget`, nothing changes.
    pub fn retarget(&mut self, actor: ActorHandle) -> Result<Option<ActorHandle>, Error> {
        let id = self.store().find_actor(actor)?;
        self.log_on(actor, || ActorCall::Retarget);
        self.call(|sim| {
            let template = sim.library.template_of(&sim.store.actors[id].template);
            if let Some(retarget) = template.and_then(|template| template.retarget.as_ref())
                && sim.wants_target(id, retarget)
            {
                sim.choose_target(id, retarget);
            }
        });
        self.target(actor)
    }

    /// The actor whose `Spawn` made this one, unless that gave it a team. It may have despawned.
    pub fn owner(&self, actor: ActorHandle) -> Result<Option<ActorHandle>, Error> {
        Ok(self.store().actors[self.store().find_actor(actor)?].owner.map(|owner| self.store().handle(owner)))
    }

    pub(super) fn find_other(&self, other: Option<ActorHandle>) -> Result<Option<ActorId>, Error> {
        other.map(|other| self.store().find_actor(other)).transpose()
    }

    /// Puts an actor in a team, whose members are allies. With no team, it is on its own.
    pub fn set_team(&mut self, actor: ActorHandle, team: Option<&str>) -> Result<(), Error> {
        let id = self.store().find_actor(actor)?;
        self.log_on(actor, || ActorCall::SetTeam(team.map(str::to_owned)));
        self.change(|sim| sim.chain(|sim| sim.set_team(id, team.map(|team| HashedName::of(team.into())))));
        Ok(())
    }

    /// The level at which an actor applies effects.
    pub fn level(&self, actor: ActorHandle) -> Result<f64, Error> {
        Ok(self.store().actors[self.store().find_actor(actor)?].level)
    }

    /// Sets an actor's level. Bounds and live modifiers that read the level follow it, and so do the bases and
    /// abilities of an actor that `grows`.
    pub fn set_level(&mut self, actor: ActorHandle, level: f64) -> Result<(), Error> {
        let (id, level) = (self.store().find_actor(actor)?, finite(level)?);
        self.log_on(actor, || ActorCall::SetLevel(level));
        self.call(|sim| sim.set_level(id, None, level));
        Ok(())
    }
}

/// # Attributes and tags
impl World {
    /// An attribute's current value, with its lasting modifiers. It is 0 if the actor lacks it.
    #[inline]
    pub fn value(&self, actor: ActorHandle, attribute: AttributeKey) -> Result<f64, Error> {
        Ok(self.values(actor, attribute)?.current)
    }

    /// An attribute's value without its lasting modifiers. It is 0 if the actor lacks it.
    pub fn base(&self, actor: ActorHandle, attribute: AttributeKey) -> Result<f64, Error> {
        Ok(self.values(actor, attribute)?.base)
    }

    /// The attributes that the actor has, each with its base and its current value.
    pub fn attributes(&self, actor: ActorHandle) -> Result<impl Iterator<Item = (AttributeKey, f64, f64)> + '_, Error> {
        let actor = self.store().find_actor(actor)?;
        Ok(self.library().attributes.ids().filter_map(move |attribute| {
            let values = self.store().values_of(actor, attribute);
            values.is_present.then(|| (self.library().catalogue[attribute], values.base, values.current))
        }))
    }

    #[inline]
    fn values(&self, actor: ActorHandle, attribute: AttributeKey) -> Result<&Values, Error> {
        Ok(self.store().values_of(self.store().find_actor(actor)?, self.library().catalogue.attribute(attribute)?))
    }

    /// Sets a base, within its bounds. The attribute's `after_execute` does not run.
    pub fn set_base(&mut self, actor: ActorHandle, attribute: AttributeKey, base: f64) -> Result<(), Error> {
        let (handle, key) = (actor, attribute);
        let (actor, attribute, base) =
            (self.store().find_actor(actor)?, self.library().catalogue.attribute(attribute)?, finite(base)?);
        if !self.store().values_of(actor, attribute).is_present {
            return Err(Error::Misuse("the actor lacks that attribute"));
        } else if self.library().attributes[attribute].meta {
            return Err(Error::Misuse("a meta attribute has no base; apply an effect that writes to it"));
        }
        self.log_on(handle, || ActorCall::SetBase(key, base));
        self.call(|sim| {
            sim.set_base(actor, attribute, base);
            sim.step();
        });
        Ok(())
    }

    /// Whether the actor has the tag or one of its descendants.
    pub fn has_tag(&self, actor: ActorHandle, tag: TagKey) -> Result<bool, Error> {
        Ok(self.store().tags(self.library(), self.store().find_actor(actor)?).has(self.library().catalogue.tag(tag)?))
    }

    /// How many times the actor has the tag and its descendants.
    pub fn tag_count(&self, actor: ActorHandle, tag: TagKey) -> Result<u32, Error> {
        Ok(self.store().tags(self.library(), self.store().find_actor(actor)?).count(self.library().catalogue.tag(tag)?))
    }

    /// The tags that the actor holds, without their ancestors.
    pub fn tags(&self, actor: ActorHandle) -> Result<impl Iterator<Item = TagKey> + '_, Error> {
        let held = self.store().tags(self.library(), self.store().find_actor(actor)?);
        Ok(held.iter().map(|(tag, _)| self.library().catalogue[tag]))
    }

    /// Adds one count of a loose tag.
    pub fn add_tag(&mut self, actor: ActorHandle, tag: TagKey) -> Result<(), Error> {
        self.change_tag(actor, tag, true)
    }

    /// Takes back one count of a loose tag, if there is one. Counts that effects and abilities give stay.
    pub fn remove_tag(&mut self, actor: ActorHandle, tag: TagKey) -> Result<(), Error> {
        self.change_tag(actor, tag, false)
    }

    pub(crate) fn change_tag(&mut self, actor: ActorHandle, tag: TagKey, add: bool) -> Result<(), Error> {
        let ids = (self.store().find_actor(actor)?, self.library().catalogue.tag(tag)?);
        self.log_on(actor, || ActorCall::ChangeTag { tag, add });
        self.call(|sim| sim.change_loose_tag(ids.0, ids.1, add));
        Ok(())
    }
}
