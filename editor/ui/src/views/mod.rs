//! The panels that are not forms.

pub mod balance;
pub mod browser;
mod faults;
pub mod interactions;
pub mod log;
pub mod problems;
pub mod stage;
pub mod start;
pub mod state;
pub mod suite;
pub mod tables;
mod tag_details;
pub mod tag_graph;
pub mod tags;
pub mod text;
pub mod timeline;
pub mod usages;
pub mod why;
