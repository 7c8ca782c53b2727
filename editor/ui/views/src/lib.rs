//! The contents of each tab and panel. They read a `View`, and queue intents on it.

pub mod actor;
pub mod asset;
pub mod balance;
pub mod browser;
mod faults;
pub mod fight;
pub mod log;
pub mod playtest;
pub mod problems;
pub mod relationships;
pub mod sketch;
pub mod stage;
pub mod start;
pub mod state;
pub mod suite;
pub mod tables;
pub mod tag_actions;
mod tag_details;
pub mod tags;
pub mod text;
pub mod timeline;
pub mod to_do;
pub mod vitals;
pub mod why;
