//! Runs and assets as people read them: curves, lanes and sentences. Plain data, with no egui.

mod events;
mod sentence;
mod timeline;
mod words;

pub use events::{describe_event, describe_expectation, faults, reason_text};
pub use sentence::*;
pub use timeline::*;
pub use words::*;
