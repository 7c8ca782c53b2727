//! The core world as a resource, and which entity is which actor.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_ecs::resource::Resource;
use gasworks_core::{ActorHandle, Error, Library, World};

/// The [`gasworks_core::World`] that the plugin runs, which it dereferences to.
///
/// It is there from the start. Until the bundle has loaded its library is empty, and its time stands still.
/// The plugin drains its events and swaps its library, so leave those two calls to the plugin.
///
/// A clone also remembers which entity was which actor, so putting one back is a rollback.
#[derive(Resource, Clone, Debug)]
pub struct Simulation {
    world: World,
    is_loaded: bool,
    actors: EntityHashMap<ActorHandle>,
    entities: HashMap<ActorHandle, Entity>,
    named_in_step: u64,
}

/// Why something could not be done to an entity's actor.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ActorError {
    /// The entity is gone, has no [`Actor`](crate::Actor), or has one that has not spawned.
    #[error("entity {0} has no actor")]
    NoActor(Entity),
    /// The simulation refused the call, for example over an unknown name.
    #[error(transparent)]
    Core(#[from] Error),
}

impl Simulation {
    /// Whether the bundle has loaded.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// An entity's actor.
    pub fn actor(&self, entity: Entity) -> Result<ActorHandle, ActorError> {
        self.actors.get(&entity).copied().ok_or(ActorError::NoActor(entity))
    }

    /// An actor's entity, unless that has despawned.
    pub fn entity(&self, actor: ActorHandle) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    /// Replaces the world with one that [`save`](World::save) made. After an error nothing has changed.
    ///
    /// No entity has an actor afterwards, so the old entities can be despawned at any time.
    /// Tie entities to the saved actors with [`Actor::existing`](crate::Actor::existing).
    pub fn restore(&mut self, save: &[u8]) -> Result<(), Error> {
        if !self.is_loaded {
            return Err(Error::Misuse("a save cannot be restored until the bundle has loaded"));
        }
        self.world = World::restore(self.library().clone(), save)?;
        self.actors.clear();
        self.entities.clear();
        Ok(())
    }

    pub(crate) fn new(seed: u64) -> Self {
        let empty = Library::from_ron("Bundle(format: 1)").expect("an empty bundle has no errors");
        Self {
            world: World::new(Arc::new(empty), seed),
            is_loaded: false,
            actors: EntityHashMap::default(),
            entities: HashMap::new(),
            named_in_step: 0,
        }
    }

    pub(crate) fn load(&mut self, library: Arc<Library>) {
        self.world.swap_library(library);
        self.is_loaded = true;
    }

    pub(crate) fn step(&mut self, by: Duration) {
        if self.is_loaded {
            self.world.advance(by);
            self.named_in_step = 0;
        }
    }

    /// A name seeds an actor's rolls. An entity's id would differ from run to run, and a plain count is not in a save.
    pub(crate) fn new_name(&mut self) -> String {
        self.named_in_step += 1;
        format!("{} at {}", self.named_in_step, self.time().as_nanos())
    }

    /// An actor has one entity, so any earlier one loses it.
    pub(crate) fn tie(&mut self, entity: Entity, actor: ActorHandle) {
        self.untie(entity);
        if let Some(earlier) = self.entities.insert(actor, entity) {
            self.actors.remove(&earlier);
        }
        self.actors.insert(entity, actor);
    }

    pub(crate) fn untie(&mut self, entity: Entity) {
        if let Some(actor) = self.actors.remove(&entity) {
            self.entities.remove(&actor);
        }
    }
}

impl Deref for Simulation {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Simulation {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
