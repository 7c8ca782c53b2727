//! Abilities: grants, checks, runs, and the nodes of their graphs (A).

mod activation;
mod buffer;
mod commit;
mod cooldown;
mod flows;
mod grants;
mod input;
mod live_lengths;
mod montages;
mod obstacles;
mod triggers;
mod waits;

pub(in crate::sim) use flows::Visit;
