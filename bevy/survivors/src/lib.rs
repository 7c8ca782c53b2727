//! A night in a walled yard, on the assets of the `survivors` example.
//!
//! The assets say what the hero and the monsters can do, and their AI. The game has the yard and its collisions, the
//! waves, and the saves. All that lasts is in the simulation, so a save is just that.

pub mod hero;
mod physics;
pub mod saving;
pub mod waves;
pub mod yard;

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::EventKind;
use gasworks_bevy::{ActorEvent, ActorTags, GasworksPlugin, GasworksSystems, Places, Simulation, Summon};

use hero::{Controls, Hero};
use saving::{Folder, Notice, Order};

/// All of the game but its window.
pub struct SurvivorsPlugin {
    /// The bundle's path among the assets.
    pub bundle: String,
    /// Where the save and the recording go.
    pub folder: std::path::PathBuf,
}

impl Plugin for SurvivorsPlugin {
    fn build(&self, app: &mut App) {
        let has_loaded = |simulation: Res<Simulation>| simulation.is_loaded();
        let before = (hero::control, hero::upgrade).before(GasworksSystems::Advance);
        let after = (physics::push_out, physics::answer, waves::spawn).chain().after(GasworksSystems::Advance);
        app.add_plugins(GasworksPlugin::new(self.bundle.clone()).places(Places::XY))
            .insert_resource(Folder(self.folder.clone()))
            .init_resource::<Controls>()
            .add_message::<Order>()
            .add_message::<Notice>()
            .add_systems(PreUpdate, saving::begin.after(GasworksSystems::Load).run_if(has_loaded.and_then(run_once)))
            .add_systems(Update, saving::obey.run_if(has_loaded))
            .configure_sets(FixedUpdate, GasworksSystems::Advance.run_if(is_playing))
            .add_systems(FixedUpdate, (before, after).run_if(is_playing))
            .add_observer(clear_away);
    }
}

pub fn is_playing(hero: Query<&ActorTags, With<Hero>>) -> bool {
    hero.single().is_ok_and(|tags| !tags.has("State.Dead"))
}

/// A monster's assets despawn it when it dies.
fn clear_away(event: On<ActorEvent>, summons: Query<(), With<Summon>>, mut commands: Commands) {
    if event.kind == EventKind::Despawned && !summons.contains(event.entity) {
        commands.entity(event.entity).try_despawn();
    }
}
