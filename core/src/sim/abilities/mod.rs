//! Abilities: grants, checks, runs, and the nodes of their graphs (A).

mod activation;
mod commit;
mod cooldown;
mod flows;
mod grants;
mod input;
mod montages;
mod obstacles;
mod triggers;
mod waits;

pub(in crate::sim) use flows::Visit;
