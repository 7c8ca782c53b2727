//! The panels that are not forms.

pub mod browser;
pub mod log;
pub mod problems;
pub mod start;
pub mod state;
pub mod suite;
pub mod tags;
pub mod timeline;
pub mod why;
