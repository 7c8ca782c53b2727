//! Runs the effects and abilities of a Gasworks bundle in a Bevy game.
//!
//! Add [`GasworksPlugin`], give entities an [`Actor`], tell them what to do with [`ActorCommands`],
//! query their [`Attributes`], [`ActorTags`] and [`ActiveEffects`], and read or observe [`ActorEvent`] and
//! [`ActorCue`]. [`Simulation`] has all the rest.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use gasworks_bevy::{Actor, ActorCommands, ActorEvent, GasworksPlugin};
//!
//! App::new()
//!     .add_plugins((MinimalPlugins, AssetPlugin::default(), GasworksPlugin::new("game.bundle.ron")))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         let dummy = commands.spawn(Actor::new("Dummy")).id();
//!         commands.spawn(Actor::new("Mage")).set_target(Some(dummy)).press("Input.Fire");
//!     })
//!     .add_systems(Update, |mut events: MessageReader<ActorEvent>| {
//!         events.read().for_each(|event| println!("{}: {:?}", event.entity, event.kind));
//!     })
//!     .run();
//! ```

#![warn(missing_docs)]

mod actor;
mod commands;
mod components;
mod loader;
mod messages;
mod places;
mod plugin;
mod projectiles;
mod requests;
mod simulation;
mod summons;

pub use actor::Actor;
pub use commands::ActorCommands;
pub use components::{ActiveEffect, ActiveEffects, ActorTags, AttributeValue, Attributes};
pub use gasworks_core;
pub use loader::LibraryAsset;
pub use messages::{ActorCue, ActorEvent, CommandFailed};
pub use places::Places;
pub use plugin::{GasworksPlugin, GasworksSystems};
pub use projectiles::Projectile;
pub use simulation::{ActorError, Simulation, SimulationSnapshot};
pub use summons::Summon;

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
