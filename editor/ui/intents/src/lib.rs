//! What lies between the app and all that it draws: the [`View`] that is read, and the [`Intent`]s that are asked for.

mod command;
mod intent;
mod job;
pub mod lab;
pub mod plan;
pub mod playback;
pub mod selection;
mod tabs;
mod view;

pub use command::{CREATABLE, Command, MENUS};
pub use intent::{Change, Departure, ExportOptions, Intent, TagRequest};
pub use job::Job;
pub use tabs::{Face, Panel, Tab, Tool};
pub use view::{Reveal, View};
