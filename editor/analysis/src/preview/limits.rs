//! How much the window lets a run do: enough for a horde, and little enough to stay quick when something runs away.

use gasworks_core::authoring::*;

use crate::report::Recording;

/// These are allowances, which a crowd refills as time passes.
pub const QUICK_WORK: u64 = 200_000;
pub const SCENARIO_WORK: u64 = 1_000_000;
/// One unit of work can make any number of events, so they have a limit of their own.
const EVENTS: usize = 300_000;
pub const CROWD_EVENTS: usize = 4_000_000;
/// More actors than this are a crowd.
const FEW_ACTORS: usize = 10;

/// Whether it shows a crowd without being run. What abilities summon does not count.
pub fn has_crowd(scenario: &Scenario) -> bool {
    let is_many = |count: &Formula| count.constant().is_none_or(|count| count > FEW_ACTORS as f64);
    let spawns = |step: &ScriptStep| step.r#do.iter().any(|action| matches!(action, Action::Spawn { .. }));
    scenario.actors.len() > FEW_ACTORS
        || scenario.actors.iter().any(|(_, actor)| is_many(&actor.count))
        || scenario.script.iter().any(spawns)
}

/// Runs it with room for as many events as its number of actors warrants.
pub fn record(bundle: &Bundle, simulation: Simulation, options: RunOptions) -> Recording {
    let max_events = if has_crowd(simulation.scenario()) { CROWD_EVENTS } else { EVENTS };
    let recording = Recording::new(bundle, simulation, RunOptions { max_events, ..options });
    let has_grown = max_events < CROWD_EVENTS && recording.trace.roster.members().len() > FEW_ACTORS;
    if has_grown && recording.trace.is_cut_short && recording.run.ending != Ending::Limit {
        let Recording { simulation, options, .. } = recording;
        return Recording::new(bundle, simulation, RunOptions { max_events: CROWD_EVENTS, ..options });
    }
    recording
}
