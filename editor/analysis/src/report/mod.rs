//! Runs and assets as people read them: curves, lanes and sentences. Plain data, with no egui.

mod events;
mod faults;
mod lanes;
mod log;
mod recording;
mod sentence;
pub mod stage;
mod timeline;
pub mod why;

pub use events::{describe_event, describe_expectation, metric_words, reason_text, verdict_words};
pub use faults::FaultReport;
pub use lanes::*;
pub use log::*;
pub use recording::*;
pub use sentence::*;
pub use timeline::*;

pub use gasworks_project::words::*;
