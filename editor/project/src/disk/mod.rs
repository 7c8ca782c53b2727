//! A project on the disk: opening, saving, watching, merging and recovering it, with its text kept as it was written.

pub(crate) mod conflicts;
pub mod exports;
pub(crate) mod files;
pub mod merging;
pub(crate) mod opening;
pub(crate) mod outside;
pub mod recovery;
pub(crate) mod saving;
pub(crate) mod sheet_watcher;
pub mod splice;
pub(crate) mod syntax;
pub mod text_diff;
pub(crate) mod three_way;
pub mod transaction;
pub(crate) mod watcher;
