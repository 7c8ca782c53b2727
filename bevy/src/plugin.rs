//! The plugin and its systems.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin, PostUpdate, PreStartup, PreUpdate};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_ecs::world::DeferredWorld;
use bevy_time::{Fixed, Time};
use bevy_transform::TransformSystems;
use gasworks_core::Library;

use crate::components::update_components;
use crate::loader::BundleLoader;
use crate::messages::{Unobserved, deliver, trigger_observers};
use crate::places::keep_places_in_step;
use crate::projectiles::{InFlight, update_projectiles};
use crate::requests::{Backlog, run_backlog};
use crate::summons::{despawn_spare_entities, spawn_missing_entities};
use crate::{ActiveEffects, Actor, ActorCue, ActorEvent, ActorTags, Attributes, CommandFailed};
use crate::{LibraryAsset, Places, Projectile, Simulation, Summon};

/// Loads one bundle, and runs the [`Simulation`] on it. Add it after Bevy's `AssetPlugin`, which `DefaultPlugins` has.
///
/// When Bevy reloads the bundle, the simulation carries on with the new library, as
/// [`swap_library`](gasworks_core::World::swap_library) describes. A broken bundle leaves the old one in place.
#[derive(Clone, Debug)]
#[must_use]
pub struct GasworksPlugin {
    bundle: AssetPath<'static>,
    seed: u64,
    places: Option<Places>,
}

impl GasworksPlugin {
    /// The plugin for the asset path of a `.bundle.ron` or `.bundle.json` file.
    pub fn new(bundle: impl Into<AssetPath<'static>>) -> Self {
        Self { bundle: bundle.into(), seed: 0, places: None }
    }

    /// Sets the seed that all random numbers follow from. It is 0 otherwise.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps each actor's place in step with its entity's `Transform`, both ways: what the game moves is moved in the
    /// simulation, and walks, dashes and pushes move the entity. The entity should have no parent that is moved.
    pub fn places(self, places: Places) -> Self {
        Self { places: Some(places), ..self }
    }
}

/// The plugin's systems, to order your own around.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GasworksSystems {
    /// In `PreUpdate`. Takes on a bundle that has loaded or changed, and runs the commands that waited for it.
    Load,
    /// In `FixedUpdate`. Moves the simulation on by one fixed step, and brings messages, entities, components and
    /// observers up to date.
    /// A run condition on this set pauses the simulation.
    Advance,
    /// In `PostUpdate`. Brings them up to date with what systems have done since, in a frame without a fixed step too.
    Publish,
}

impl Plugin for GasworksPlugin {
    fn build(&self, app: &mut App) {
        let path = self.bundle.clone();
        app.init_asset::<LibraryAsset>()
            .register_asset_loader(BundleLoader)
            .insert_resource(Simulation::new(self.seed, self.places))
            .init_resource::<Unobserved>()
            .init_resource::<InFlight>()
            .register_type::<(Actor, Attributes, ActorTags, ActiveEffects, Summon, Projectile)>()
            .init_resource::<Backlog>()
            .add_message::<ActorEvent>()
            .add_message::<ActorCue>()
            .add_message::<CommandFailed>()
            .configure_sets(PreUpdate, GasworksSystems::Load.after(AssetTrackingSystems))
            .add_systems(PreStartup, move |mut commands: Commands, server: Res<AssetServer>| {
                commands.insert_resource(Source(server.load(path.clone())));
            })
            .add_systems(PreUpdate, new_library.pipe(take_on).in_set(GasworksSystems::Load))
            .add_systems(
                FixedUpdate,
                (keep_places_in_step, advance, publish()).chain().in_set(GasworksSystems::Advance),
            )
            .add_systems(PostUpdate, publish().in_set(GasworksSystems::Publish).before(TransformSystems::Propagate));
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

/// Observers come late, so that they find all up to date, but before a summon's entity has gone.
fn publish() -> ScheduleConfigs<ScheduleSystem> {
    let send = |mut world: DeferredWorld| deliver(&mut world);
    let copy = (spawn_missing_entities, update_components, update_projectiles).chain();
    (keep_places_in_step, send, copy.run_if(resource_changed::<Simulation>), trigger_observers, despawn_spare_entities)
        .chain()
}
