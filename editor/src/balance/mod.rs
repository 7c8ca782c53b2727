//! The balance lab: many runs of a scenario, and what they say.

mod batch;
mod breakdown;
mod compare;
mod job;
mod knob;
mod progress;
mod solve;
mod statistics;
mod sweep;

pub use batch::*;
pub use breakdown::*;
pub use compare::*;
pub use job::*;
pub use knob::*;
pub use progress::*;
pub use solve::*;
pub use statistics::*;
pub use sweep::*;
