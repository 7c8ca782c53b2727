//! An actor's state as components, for queries, change detection and inspectors.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use gasworks_core::{ActorHandle, AttributeKey, Entry, EntryHandle, Error, Library, TagKey};

use crate::Simulation;

/// An actor's attributes. It is a copy, which is marked as changed only when one of them has.
///
/// Names match in any letter case. To change a value, apply an effect or call
/// [`set_base`](gasworks_core::World::set_base).
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component)]
pub struct Attributes {
    values: Vec<AttributeValue>,
    #[reflect(ignore)]
    library: Names,
}

/// One of [`Attributes`].
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttributeValue {
    /// As it is declared.
    pub name: String,
    /// Without its lasting modifiers.
    pub base: f64,
    /// With them.
    pub current: f64,
    #[reflect(ignore)]
    key: Option<AttributeKey>,
}

/// The tags that an actor has. It is a copy, which is marked as changed only when it gains or loses one.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component)]
pub struct ActorTags {
    names: Vec<String>,
    #[reflect(ignore)]
    keys: Vec<TagKey>,
    /// Those, and all their ancestors.
    #[reflect(ignore)]
    implied: Vec<TagKey>,
    #[reflect(ignore)]
    library: Names,
}

/// The lasting effects on an actor, oldest first. It is a copy, which the mere passing of time does not change.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component)]
pub struct ActiveEffects {
    entries: Vec<ActiveEffect>,
    #[reflect(ignore)]
    library: Names,
}

/// One of [`ActiveEffects`]. [`buffs`](gasworks_core::World::buffs) has what a HUD shows of it.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// The effect's.
    pub name: String,
    /// At least 1.
    pub stacks: u32,
    /// That it was applied at.
    pub level: f64,
    /// Who applied it last, unless they have despawned.
    pub source: Option<Entity>,
    /// By the simulation's clock. `None` if it is infinite, or counts events.
    pub ends_at: Option<Duration>,
    /// If it counts events, such as turns.
    pub events_left: Option<u32>,
    /// It does nothing for now.
    pub is_inhibited: bool,
    #[reflect(ignore)]
    handle: Option<EntryHandle>,
}

/// The library that a component looks names up in.
#[derive(Clone, Default)]
struct Names(Option<Arc<Library>>);

impl std::fmt::Debug for Names {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl Names {
    /// Says whether that is another than it had.
    fn follow(&mut self, library: &Arc<Library>) -> bool {
        let is_new = self.0.as_ref().is_none_or(|own| !Arc::ptr_eq(own, library));
        if is_new {
            self.0 = Some(library.clone());
        }
        is_new
    }
}

impl Attributes {
    /// The current value. `None` if the actor lacks the attribute, or has not spawned yet.
    pub fn get(&self, name: &str) -> Option<f64> {
        let key = self.library.0.as_ref()?.attribute(name).ok();
        self.values.iter().find(|value| value.key == key).map(|value| value.current)
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &AttributeValue> {
        self.values.iter()
    }

    /// Each `update` says whether anything has changed.
    fn update(&mut self, simulation: &Simulation, actor: ActorHandle) -> Result<bool, Error> {
        let (library, held) = (simulation.library(), self.values.iter().map(|own| (own.key, own.base, own.current)));
        let is_same = simulation.attributes(actor)?.map(|(key, base, current)| (Some(key), base, current)).eq(held);
        if !self.library.follow(library) && is_same {
            return Ok(false);
        }
        self.values.clear();
        for (key, base, current) in simulation.attributes(actor)? {
            self.values.push(AttributeValue {
                name: library.attribute_name(key)?.into(),
                base,
                current,
                key: Some(key),
            });
        }
        Ok(!is_same)
    }
}

impl ActorTags {
    /// Whether it has the tag or one of its descendants.
    pub fn has(&self, tag: &str) -> bool {
        self.library.0.as_ref().is_some_and(|library| library.tag(tag).is_ok_and(|key| self.implied.contains(&key)))
    }

    /// Their names in full, without their ancestors.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    fn update(&mut self, simulation: &Simulation, actor: ActorHandle) -> Result<bool, Error> {
        let (library, is_same) = (simulation.library(), simulation.tags(actor)?.eq(self.keys.iter().copied()));
        if !self.library.follow(library) && is_same {
            return Ok(false);
        }
        (self.keys, self.names, self.implied) = (simulation.tags(actor)?.collect(), Vec::new(), Vec::new());
        for &key in &self.keys {
            let name = library.tag_name(key)?;
            let ancestors = name.match_indices('.').filter_map(|(end, _)| library.tag(&name[..end]).ok());
            self.implied.extend(ancestors.chain([key]));
            self.names.push(name.into());
        }
        Ok(!is_same)
    }
}

impl ActiveEffect {
    /// For the calls of [`Simulation`] that take an entry. Only one that was made by reflection has none.
    pub fn handle(&self) -> Option<EntryHandle> {
        self.handle
    }

    /// Without its name.
    fn of(entry: &Entry, simulation: &Simulation) -> Self {
        // `remaining` counts from the whole microsecond, and so has to be added to that.
        let now = Duration::from_micros(((simulation.time().as_nanos() + 500) / 1000) as u64);
        Self {
            name: String::new(),
            stacks: entry.stacks,
            level: entry.level,
            source: simulation.entity(entry.source),
            ends_at: entry.remaining.map(|remaining| now.saturating_add(remaining)),
            events_left: entry.events_left,
            is_inhibited: entry.is_inhibited,
            handle: Some(entry.handle),
        }
    }

    fn state(&self) -> impl PartialEq + use<> {
        let &Self { name: _, stacks, level, source, ends_at, events_left, is_inhibited, handle } = self;
        (stacks, level, source, ends_at, events_left, is_inhibited, handle)
    }
}

impl ActiveEffects {
    /// The oldest entry of an effect.
    pub fn get(&self, effect: &str) -> Option<&ActiveEffect> {
        let library = self.library.0.as_ref()?;
        let name = library.effect_details(library.effect(effect).ok()?).ok()?.name();
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &ActiveEffect> {
        self.entries.iter()
    }

    fn update(&mut self, simulation: &Simulation, actor: ActorHandle) -> Result<bool, Error> {
        let (library, states) = (simulation.library(), self.entries.iter().map(ActiveEffect::state));
        let is_same = simulation.entries(actor)?.map(|entry| ActiveEffect::of(&entry, simulation).state()).eq(states);
        if !self.library.follow(library) && is_same {
            return Ok(false);
        }
        let mut entries = Vec::new();
        for entry in simulation.entries(actor)? {
            let name = library.effect_details(entry.effect)?.name().into();
            entries.push(ActiveEffect { name, ..ActiveEffect::of(&entry, simulation) });
        }
        Ok(std::mem::replace(&mut self.entries, entries) != self.entries)
    }
}

/// It compares and does not listen, since a rollback and a moved end make no event. An entity whose actor has gone
/// keeps what it last had.
pub(crate) fn update_components(
    simulation: Res<Simulation>,
    actors: Query<(Entity, &mut Attributes, &mut ActorTags, &mut ActiveEffects)>,
) {
    fn update<C>(mut component: Mut<C>, update: impl FnOnce(&mut C) -> Result<bool, Error>) {
        if update(component.bypass_change_detection()) == Ok(true) {
            component.set_changed();
        }
    }
    for (entity, attributes, tags, effects) in actors {
        let Ok(actor) = simulation.actor(entity) else { continue };
        update(attributes, |own| own.update(&simulation, actor));
        update(tags, |own| own.update(&simulation, actor));
        update(effects, |own| own.update(&simulation, actor));
    }
}
