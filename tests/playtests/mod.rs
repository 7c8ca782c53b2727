//! A game's recordings, replayed by the editor's analysis and by the command line.

mod commands;
mod comparing;
pub mod recordings;
mod why;
