//! The asset format: one module per kind, reading and writing, and the walk over references.

#[macro_use]
mod record;

mod ability;
mod action;
mod actor;
mod ancestry;
mod assets;
mod attributes;
mod bundle;
mod calculation;
mod cue;
mod curves;
mod effect;
mod fields;
mod kind;
mod map;
mod name;
mod name_list;
mod name_trie;
mod number;
mod path;
mod renamed;
mod rewrite;
mod scenario;
mod schema;
mod shared;
mod slips;
mod tags;
mod text;
mod walk;

pub use ability::*;
pub use action::*;
pub use actor::*;
pub use ancestry::*;
pub use assets::{AssetChanges, Assets};
pub use attributes::*;
pub use bundle::*;
pub use calculation::*;
pub use cue::*;
pub use curves::*;
pub use effect::*;
pub use kind::*;
pub use map::*;
pub use name::*;
pub use name_list::*;
pub use number::*;
pub use path::*;
pub use record::Inherits;
pub use renamed::*;
pub use rewrite::*;
pub use scenario::*;
pub use shared::*;
pub use tags::*;
pub use text::*;
pub use walk::*;

use crate::formula::{Formula, TagQuery};
use record::unset;
use schema::{Definitions, Described};
