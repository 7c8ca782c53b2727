//! The one way in for spawns, despawns and commands, which keeps them in order while the bundle loads.

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::messages::deliver;
use crate::{ActorError, CommandFailed, Simulation};

type Call = Box<dyn FnOnce(&mut Simulation) -> Result<(), ActorError> + Send + Sync>;

pub(crate) struct Request {
    entity: Entity,
    command: &'static str,
    call: Call,
}

/// What waits for the bundle, oldest first.
#[derive(Resource, Default)]
pub(crate) struct Backlog(Vec<Request>);

impl Request {
    pub fn new(
        entity: Entity,
        command: &'static str,
        call: impl FnOnce(&mut Simulation) -> Result<(), ActorError> + Send + Sync + 'static,
    ) -> Self {
        Self { entity, command, call: Box::new(call) }
    }

    /// Runs it now if the bundle has loaded, and else when it has.
    pub fn submit(self, world: &mut DeferredWorld) {
        let Self { entity, command, .. } = self;
        let Some(mut simulation) = world.get_resource_mut::<Simulation>() else {
            return log::error!("`{command}` on entity {entity} needs the GasworksPlugin");
        };
        if !simulation.is_loaded() {
            return world.resource_mut::<Backlog>().0.push(self);
        }
        let result = (self.call)(&mut simulation);
        deliver(world);
        if let Err(error) = result {
            log::error!("`{command}` on entity {entity} failed: {error}");
            world.write_message(CommandFailed { entity, command, error });
        }
    }
}

pub(crate) fn run_backlog(world: &mut DeferredWorld) {
    for request in std::mem::take(&mut world.resource_mut::<Backlog>().0) {
        request.submit(world);
    }
}
