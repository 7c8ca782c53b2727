//! Actors, their attributes and their tags.

use super::*;
use crate::asset::Name;

/// # Actors
impl World {
    /// Adds an actor made from the `Actor` asset `template`.
    ///
    /// Its `name` seeds its random numbers, so two actors of one name roll alike.
    pub fn spawn(&mut self, template: &str, name: &str) -> Result<ActorHandle, Error> {
        self.add_actor(template, name, None)
    }

    /// The same as [`spawn`](Self::spawn), at another level than the template's.
    pub fn spawn_at_level(&mut self, template: &str, name: &str, level: f64) -> Result<ActorHandle, Error> {
        self.add_actor(template, name, Some(finite(level)?))
    }

    fn add_actor(&mut self, template: &str, name: &str, level: Option<f64>) -> Result<ActorHandle, Error> {
        let hash = NameHash::of(&template.into());
        let definition = self.library.actors.get(&hash).ok_or_else(|| Error::unknown("actor", template))?;
        let mut engine = Engine::new(&self.library, &mut self.state);
        let actor = engine.add_actor(&name.into(), definition);
        engine.state.actors[actor].template = hash;
        engine.set_up(&[actor], [definition].into_iter(), level);
        self.advance(Duration::ZERO);
        Ok(self.state.handle(actor))
    }

    /// Takes an actor out of the world.
    ///
    /// Its abilities are cancelled, and its entries go without their expiry actions. Its projectiles
    /// and the entries that it gave to others stay, and go on reading its last values.
    pub fn despawn(&mut self, actor: ActorHandle) -> Result<(), Error> {
        let actor = self.state.find_actor(actor)?;
        self.call(actor, |engine| engine.despawn(actor));
        self.state.free_departed();
        Ok(())
    }

    /// Whether the actor is still there.
    pub fn contains(&self, actor: ActorHandle) -> bool {
        self.state.find_actor(actor).is_ok()
    }

    /// Sets whom an actor's abilities aim at unless they are given another. With none, they aim at itself.
    pub fn set_target(&mut self, actor: ActorHandle, target: Option<ActorHandle>) -> Result<(), Error> {
        let (actor, target) = (self.state.find_actor(actor)?, self.find_other(target)?);
        self.state.actors[actor].target = target;
        Ok(())
    }

    pub(super) fn find_other(&self, other: Option<ActorHandle>) -> Result<Option<ActorId>, Error> {
        other.map(|other| self.state.find_actor(other)).transpose()
    }

    /// Puts an actor in a team, whose members are allies. With no team, it is on its own.
    pub fn set_team(&mut self, actor: ActorHandle, team: Option<&str>) -> Result<(), Error> {
        let actor = self.state.find_actor(actor)?;
        self.state.actors[actor].team = team.map(|team| NameHash::of(&Name::from(team)));
        self.engine().chain(Engine::aim_all_again);
        Ok(())
    }

    /// The level at which an actor applies effects.
    pub fn level(&self, actor: ActorHandle) -> Result<f64, Error> {
        Ok(self.state.actors[self.state.find_actor(actor)?].level)
    }

    /// Sets an actor's level. Bounds and live modifiers that read the level follow it.
    pub fn set_level(&mut self, actor: ActorHandle, level: f64) -> Result<(), Error> {
        let (actor, level) = (self.state.find_actor(actor)?, finite(level)?);
        self.call(actor, |engine| engine.set_level(actor, None, level));
        Ok(())
    }
}

/// # Attributes and tags
impl World {
    /// An attribute's current value, with its lasting modifiers. It is 0 if the actor lacks it.
    #[inline]
    pub fn value(&self, actor: ActorHandle, attribute: AttributeKey) -> Result<f64, Error> {
        Ok(self.state.actors[self.state.find_actor(actor)?].slots[self.library.catalogue.attribute(attribute)?]
            .values
            .current)
    }

    /// An attribute's value without its lasting modifiers. It is 0 if the actor lacks it.
    pub fn base(&self, actor: ActorHandle, attribute: AttributeKey) -> Result<f64, Error> {
        Ok(self.state.actors[self.state.find_actor(actor)?].slots[self.library.catalogue.attribute(attribute)?]
            .values
            .base)
    }

    /// Sets a base, within its bounds. The attribute's `after_execute` does not run.
    pub fn set_base(&mut self, actor: ActorHandle, attribute: AttributeKey, base: f64) -> Result<(), Error> {
        let (actor, attribute, base) =
            (self.state.find_actor(actor)?, self.library.catalogue.attribute(attribute)?, finite(base)?);
        let (definition, slot) = (&self.library.attributes[attribute], &mut self.state.actors[actor].slots[attribute]);
        if !slot.is_present {
            return Err(Error::Misuse("the actor lacks that attribute"));
        } else if definition.meta {
            return Err(Error::Misuse("a meta attribute has no base; apply an effect that writes to it"));
        }
        slot.values.base = slot.values.clamp_base(definition, base);
        self.call(actor, |engine| {
            engine.base_changed(actor, attribute);
            engine.step();
        });
        Ok(())
    }

    /// Whether the actor has the tag or one of its descendants.
    pub fn has_tag(&self, actor: ActorHandle, tag: TagKey) -> Result<bool, Error> {
        Ok(self.tag_count(actor, tag)? > 0)
    }

    /// How many times the actor has the tag and its descendants.
    pub fn tag_count(&self, actor: ActorHandle, tag: TagKey) -> Result<u32, Error> {
        Ok(self.state.actors[self.state.find_actor(actor)?]
            .tag_count(&self.library.tags, self.library.catalogue.tag(tag)?))
    }

    /// The tags that the actor holds, without their ancestors.
    pub fn tags(&self, actor: ActorHandle) -> Result<impl Iterator<Item = TagKey> + '_, Error> {
        Ok(self.state.actors[self.state.find_actor(actor)?].tags().map(|&tag| self.library.catalogue[tag]))
    }

    /// Adds one count of a loose tag.
    pub fn add_tag(&mut self, actor: ActorHandle, tag: TagKey) -> Result<(), Error> {
        self.change_tag(actor, tag, true)
    }

    /// Takes back one count of a loose tag, if there is one. Counts that effects and abilities give stay.
    pub fn remove_tag(&mut self, actor: ActorHandle, tag: TagKey) -> Result<(), Error> {
        self.change_tag(actor, tag, false)
    }

    fn change_tag(&mut self, actor: ActorHandle, tag: TagKey, add: bool) -> Result<(), Error> {
        let (actor, tag) = (self.state.find_actor(actor)?, self.library.catalogue.tag(tag)?);
        self.call(actor, |engine| engine.change_loose_tag(actor, tag, add));
        Ok(())
    }
}
