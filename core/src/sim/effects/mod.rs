//! Effects: applying, stacking, ticking and ending, and the actions that they run (E, S, X, C).

mod actions;
mod apply;
mod cues;
mod delayed;
mod duration;
mod events;
mod execute;
mod inhibition;
mod period;
mod queries;
mod refusals;
mod removal;
mod stacking;

pub(crate) use apply::ApplyResult;
pub(crate) use events::GameplayEvent;
