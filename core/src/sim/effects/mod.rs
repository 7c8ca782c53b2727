//! Effects: applying, stacking, ticking and ending, and the actions that they run (E, S, X, C, L).

mod actions;
mod apply;
mod charges;
mod cues;
mod delayed;
mod duration;
mod events;
mod exclusive;
mod execute;
mod inhibition;
mod last_tick;
mod links;
mod live_lengths;
mod period;
mod queries;
mod refusals;
mod removal;
mod stack_ends;
mod stacking;
mod turns;

pub(crate) use apply::{ApplyResult, Stacks};
pub(crate) use duration::Left;
pub(crate) use events::GameplayEvent;
