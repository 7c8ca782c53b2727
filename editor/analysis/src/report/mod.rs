//! Runs and assets as people read them: curves, lanes and sentences. Plain data, with no egui.

mod arena;
mod credit;
mod crowds;
mod events;
pub mod expecting;
mod faults;
pub mod flows;
mod lanes;
mod log;
mod milestones;
mod parties;
mod ranking;
mod recording;
mod sentence;
pub mod stage;
mod state;
mod teams;
mod timeline;
pub mod timing;
mod turns;
mod whereabouts;
pub mod why;

pub use arena::push_words;
pub use credit::{Credit, credits};
pub use crowds::{Census, CrowdTimeline, PoolRange};
pub use events::{
    describe_event, describe_expectation, is_held, metric_words, reason_text, share_words, verdict_words,
};
pub use faults::FaultReport;
pub use lanes::*;
pub use log::*;
pub use milestones::*;
pub use parties::Party;
pub use ranking::ranking_words;
pub use recording::*;
pub use sentence::*;
pub use state::{ability_words, entry_words, events_words, inhibition_words};
pub use teams::TEAM_HEALTH;
pub use timeline::*;
pub use turns::*;

pub use gasworks_project::words::*;
