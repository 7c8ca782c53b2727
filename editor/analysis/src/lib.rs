//! What a project's runs say: timelines and explanations, batches and sweeps, and the preview.

pub mod actor;
pub mod balance;
pub mod gallery;
pub mod playtest;
pub mod preview;
pub mod report;
mod staging;
