//! The plugin and its systems.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin, PostUpdate, PreStartup, PreUpdate};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use gasworks_core::Library;

use crate::loader::BundleLoader;
use crate::messages::Outbox;
use crate::requests::{Backlog, run_backlog};
use crate::{ActorCue, ActorEvent, CommandFailed, LibraryAsset, Simulation};

/// Loads one bundle, and runs the [`Simulation`] on it. Add it after Bevy's `AssetPlugin`, which `DefaultPlugins` has.
///
/// When Bevy reloads the bundle, the simulation carries on with the new library, as
/// [`swap_library`](gasworks_core::World::swap_library) describes. A broken bundle leaves the old one in place.
#[derive(Clone, Debug)]
#[must_use]
pub struct GasworksPlugin {
    bundle: AssetPath<'static>,
    seed: u64,
}

impl GasworksPlugin {
    /// The plugin for the asset path of a `.bundle.ron` or `.bundle.json` file.
    pub fn new(bundle: impl Into<AssetPath<'static>>) -> Self {
        Self { bundle: bundle.into(), seed: 0 }
    }

    /// Sets the seed that all random numbers follow from. It is 0 otherwise.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// The plugin's systems, to order your own around.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GasworksSystems {
    /// In `PreUpdate`. Takes on a bundle that has loaded or changed, and runs the commands that waited for it.
    Load,
    /// In `FixedUpdate`. Moves the simulation on by one fixed step, and sends the messages.
    /// A run condition on this set pauses the simulation.
    Advance,
}

impl Plugin for GasworksPlugin {
    fn build(&self, app: &mut App) {
        let path = self.bundle.clone();
        app.init_asset::<LibraryAsset>()
            .register_asset_loader(BundleLoader)
            .insert_resource(Simulation::new(self.seed))
            .init_resource::<Backlog>()
            .add_message::<ActorEvent>()
            .add_message::<ActorCue>()
            .add_message::<CommandFailed>()
            .configure_sets(PreUpdate, GasworksSystems::Load.after(AssetTrackingSystems))
            .add_systems(PreStartup, move |mut commands: Commands, server: Res<AssetServer>| {
                commands.insert_resource(Source(server.load(path.clone())));
            })
            .add_systems(PreUpdate, new_library.pipe(take_on).in_set(GasworksSystems::Load))
            .add_systems(FixedUpdate, (advance, flush).chain().in_set(GasworksSystems::Advance))
            // For what a system has done to the simulation directly, in a frame without a fixed step.
            .add_systems(PostUpdate, flush);
    }
}

#[derive(Resource)]
struct Source(Handle<LibraryAsset>);

/// Compares libraries instead of listening for changes, so that a rollback to before a reload is caught too.
fn new_library(
    source: Res<Source>,
    assets: Res<Assets<LibraryAsset>>,
    simulation: Res<Simulation>,
) -> Option<Arc<Library>> {
    let library = assets.get(&source.0)?.library();
    (!Arc::ptr_eq(library, simulation.library())).then(|| library.clone())
}

fn take_on(In(library): In<Option<Arc<Library>>>, world: &mut World) {
    if let Some(library) = library {
        world.resource_mut::<Simulation>().load(library);
        run_backlog(&mut world.into());
    }
}

fn advance(mut simulation: ResMut<Simulation>, time: Res<Time<Fixed>>) {
    simulation.step(time.delta());
}

fn flush(mut simulation: ResMut<Simulation>, mut events: MessageWriter<ActorEvent>, mut cues: MessageWriter<ActorCue>) {
    let outbox = Outbox::drain(simulation.bypass_change_detection());
    events.write_batch(outbox.events);
    cues.write_batch(outbox.cues);
}
