//! The Gameplay Ability System simulator behind the Gasworks editor's preview, for games to link.
//!
//! Load an exported bundle into a [`Library`], make a [`World`] from it, and move its time on:
//!
//! ```
//! use std::{sync::Arc, time::Duration};
//! use gasworks_core::{Library, World};
//!
//! let library = Arc::new(Library::from_ron(r#"Bundle(
//!     format: 1,
//!     attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
//!     effects: {"Burn": (duration: Seconds(5), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)])},
//!     actors: {"Dummy": ()},
//! )"#)?);
//! let mut world = World::new(library.clone(), 0);
//! let dummy = world.spawn("Dummy", "dummy")?;
//!
//! world.apply_effect(library.effect("Burn")?, dummy, dummy)?;
//! world.advance(Duration::from_secs(2));
//! assert_eq!(world.value(dummy, library.attribute("Health")?)?, 70.0);
//! # Ok::<(), gasworks_core::Error>(())
//! ```
//!
//! Assets are named by keys, which come from the library. What comes and goes in a world is named
//! by handles, and one that has gone is an [`Error::Stale`]. What happens comes out of
//! [`World::drain_events`].
//!
//! Comments in the source name the rules of the manual's `rules.md`, such as (V2).

#[warn(missing_docs)]
mod api;
mod asset;
#[warn(missing_docs)]
mod error;
mod formula;
mod library;
mod net;
mod scenario;
mod sim;

pub use api::*;
pub use error::Error;
pub use library::{AbilityKey, AttributeKey, Details, EffectKey, Library, TagKey};
pub use sim::handles::{ActorHandle, EntryHandle, TaskHandle};
pub use sim::observe::events::{Event, EventKind, Shape};
pub use sim::observe::{CueMoment, Obstacle, Obstacles};
pub use sim::snapshot::{Dropped, DroppedKind};
pub use sim::store::Ai;

/// What the editor needs and games do not. None of it is promised to stay as it is.
#[doc(hidden)]
pub mod authoring {
    pub use crate::api::recording::{Playtest, PlaytestError};
    pub use crate::asset::*;
    pub use crate::formula::*;
    pub use crate::library::{
        AbilityId, ActorId, AttributeId, CalculationId, Curve, Diagnostic, DiagnosticCode, EffectId, EventId, Names,
        Place, Redirects, Severity, Site, SiteId, TagId, TemplateId, errors, fnv, numbered, unreachable_errors,
    };
    pub use crate::library::{AccessLog, AssetMemos, BundleDiff, ErrorCache, Memo, TrackedBundle};
    pub use crate::scenario::*;
    pub use crate::sim::clock::Time;
    pub use crate::sim::geometry::{Capsule, Motion, Sector, Vector};
    pub use crate::sim::observe::WaitSpan;
    pub use crate::sim::observe::{
        AbilityState, ActorMoment, Breakdown, ChannelSum, Check, CueMoment, EntryState, Event, Evidence, Exclusion,
        Fate, Fault, FaultRecord, Flight, Happening, Holder, HolderKind, Input, Leg, Member, MemberOrigin, Miss,
        ModifierState, Moment, Placing, Probe, Roster, RuleHistory, RuleState, RuleWait, Samples, SpatialTrace,
        Starvation, Trace, WaitReason, Zone,
    };
    pub use crate::sim::store::{EntryNumber, Gait};
    pub use crate::sim::values::aggregate::written;

    /// Panics unless each of the world's indexes equals one that is rebuilt from its facts.
    pub fn verify_indexes(world: &crate::World) {
        world.sim().verify();
    }
}
