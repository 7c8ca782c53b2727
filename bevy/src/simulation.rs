//! The core world as a resource, and which entity is which actor.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_ecs::resource::Resource;
use gasworks_core::{ActorHandle, Error, Event, Library, Snapshot, World};

use crate::Places;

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
    followed_places: Option<Places>,
    /// The first events of a restored world wait for their actors to be given entities, and then to be sent.
    unheard: HashMap<ActorHandle, Vec<Event>>,
    overdue: Vec<Event>,
}

/// A [`Simulation`] as it was, from [`Simulation::snapshot`].
#[derive(Clone, Debug)]
pub struct SimulationSnapshot {
    world: Snapshot,
    actors: EntityHashMap<ActorHandle>,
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

    /// How the plane lies in the game's space. It is [`Places::XY`] unless the plugin was given another.
    pub fn places(&self) -> Places {
        self.followed_places.unwrap_or(Places::XY)
    }

    /// Replaces the world with one that [`save`](World::save) made. After an error nothing has changed.
    ///
    /// No entity has an actor afterwards, so the old entities can be despawned at any time.
    /// Tie entities to the saved actors with [`Actor::existing`](crate::Actor::existing). Each then hears of its
    /// looping cues and of what is pending, and summons get new entities by themselves. What was dropped is logged, and
    /// a recording starts anew.
    pub fn restore(&mut self, save: &[u8]) -> Result<(), Error> {
        if !self.is_loaded {
            return Err(Error::Misuse("a save cannot be restored until the bundle has loaded"));
        }
        let was_recording = self.is_recording();
        self.world = World::restore(self.library().clone(), save)?;
        (self.actors, self.entities, self.named_in_step, self.unheard, self.overdue) = Default::default();
        for event in self.world.active_cues().into_iter().chain(self.world.drain_events()) {
            self.unheard.entry(event.actor).or_default().push(event);
        }
        self.log_dropped();
        if was_recording {
            self.start_recording();
        }
        Ok(())
    }

    /// [The world's](World::snapshot), and which entity was which actor.
    pub fn snapshot(&self) -> SimulationSnapshot {
        SimulationSnapshot {
            world: self.world.snapshot(),
            actors: self.actors.clone(),
            named_in_step: self.named_in_step,
        }
    }

    /// Goes back as [the world does](World::roll_back). An entity whose actor has spawned since has none afterwards.
    pub fn roll_back(&mut self, snapshot: &SimulationSnapshot) {
        self.world.roll_back(&snapshot.world);
        self.actors.clone_from(&snapshot.actors);
        self.entities = self.actors.iter().map(|(&entity, &actor)| (actor, entity)).collect();
        (self.named_in_step, self.unheard, self.overdue) = (snapshot.named_in_step, HashMap::new(), Vec::new());
    }

    pub(crate) fn new(seed: u64, followed_places: Option<Places>) -> Self {
        let empty = Library::from_ron("Bundle(format: 1)").expect("an empty bundle has no errors");
        Self {
            world: World::new(Arc::new(empty), seed),
            is_loaded: false,
            actors: EntityHashMap::default(),
            entities: HashMap::new(),
            named_in_step: 0,
            followed_places,
            unheard: HashMap::new(),
            overdue: Vec::new(),
        }
    }

    pub(crate) fn followed_places(&self) -> Option<Places> {
        self.followed_places
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        self.overdue.drain(..).chain(self.world.drain_events()).collect()
    }

    fn log_dropped(&self) {
        let mut told = std::collections::HashSet::new();
        for dropped in self.dropped().iter().filter(|dropped| told.insert((dropped.kind, &dropped.name))) {
            log::warn!("{dropped}");
        }
    }

    pub(crate) fn load(&mut self, library: Arc<Library>) {
        self.world.swap_library(library);
        self.log_dropped();
        // One that began before there were any assets has to hold these.
        if !std::mem::replace(&mut self.is_loaded, true) && self.is_recording() {
            self.start_recording();
        }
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
        self.overdue.extend(self.unheard.remove(&actor).into_iter().flatten());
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
