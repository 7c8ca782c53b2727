//! The panels that are not forms.

pub mod browser;
mod lanes;
mod plots;
pub mod preview;
pub mod problems;
pub mod start;
pub mod tags;
