//! The balance lab: many runs of a scenario, and what they say.

mod bands;
mod batch;
mod breakdown;
mod change;
mod compare;
mod faults;
mod job;
mod knob;
mod progress;
mod reading;
mod sensitivity;
mod solve;
mod statistics;
mod sweep;

pub use bands::*;
pub use batch::*;
pub use breakdown::*;
pub use change::*;
pub use compare::*;
pub use faults::*;
pub use job::*;
pub use knob::*;
pub use progress::*;
pub use reading::*;
pub use sensitivity::*;
pub use solve::*;
pub use statistics::*;
pub use sweep::*;
