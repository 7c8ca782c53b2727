//! Runs the effects and abilities of a Gasworks bundle in a Bevy game.
//!
//! Add [`GasworksPlugin`], give entities an [`Actor`], tell them what to do with [`ActorCommands`],
//! and read what happens from [`ActorEvent`] and [`ActorCue`]. [`Simulation`] has all the rest.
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
mod loader;
mod messages;
mod plugin;
mod requests;
mod simulation;

pub use actor::Actor;
pub use commands::ActorCommands;
pub use gasworks_core;
pub use loader::LibraryAsset;
pub use messages::{ActorCue, ActorEvent, CommandFailed};
pub use plugin::{GasworksPlugin, GasworksSystems};
pub use simulation::{ActorError, Simulation};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
