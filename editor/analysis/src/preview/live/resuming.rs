//! Answers a key in a large fight by going on from the playhead, where a small one is just run again.
//!
//! That needs one compiled scenario for all keys. So its script has a step for each thing that the player can do,
//! which never runs by itself, and each played step is added as one like it.

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::{Live, Slot, time_of};
use crate::balance::Variation;
use crate::preview::limits::CROWD_EVENTS;
use crate::report::Recording;

/// The stage shows nothing older than this while time runs.
const SECONDS_IN_SIGHT: f64 = 2.0;

#[derive(Default)]
pub struct Resumer {
    /// What the rest belongs to.
    source: Option<(Arc<Project>, Option<Variation>)>,
    /// That of the latest run, if it was large.
    hotbar: Option<Vec<Slot>>,
    simulation: Option<Arc<Simulation>>,
    playthrough: Playthrough,
}

impl Resumer {
    /// After an edit, the fight has to be run from its start.
    pub fn follow(&mut self, project: &Arc<Project>, variation: &Option<Variation>) {
        if !self.source.as_ref().is_some_and(|(own, varied)| Arc::ptr_eq(own, project) && varied == variation) {
            (self.source, self.simulation) = (Some((project.clone(), variation.clone())), None);
        }
    }

    pub fn note(&mut self, recording: &Recording, hotbar: &[Slot]) {
        self.hotbar = recording.is_large().then(|| hotbar.to_vec());
    }

    /// `scenario` is the one that is played. `None` if it is better run whole, or has an error.
    pub fn record(
        &mut self,
        bundle: &TrackedBundle,
        name: &Name,
        scenario: &Scenario,
        live: &Live,
        options: &RunOptions,
    ) -> Option<Recording> {
        let hotbar = self.hotbar.as_ref().filter(|_| live.is_running && options.client.is_none())?;
        let mut scenario = scenario.clone();
        let count = live.steps.partition_point(|step| time_of(step) <= scenario.duration.0);
        let steps = scenario.script.split_off(scenario.script.len().checked_sub(count)?);

        let mut kinds: Vec<Vec<Action>> = vec![Vec::new()];
        kinds.extend(hotbar.iter().flat_map(Slot::actions).map(|action| vec![action]));
        let mut added = Vec::new();
        for step in steps {
            let kind = kinds.iter().position(|kind| *kind == step.r#do).unwrap_or(kinds.len());
            let (at, like) = (Time::from_seconds(time_of(&step)), scenario.script.len() + kind);
            let [walk, aim] = [step.walk, step.aim].map(|pair| pair.map(|(x, y)| (x.0, y.0)));
            added.push(AddedStep { at, like, target: step.target, walk, aim });
            if kind == kinds.len() {
                kinds.push(step.r#do);
            }
        }
        for actions in kinds {
            let (source, times) = (Some(live.actor.clone()), Some(Formula::default()));
            scenario.script.push(ScriptStep {
                source,
                times,
                every: Some(Formula::ONE),
                r#do: actions,
                ..ScriptStep::default()
            });
        }

        let simulation = match self.simulation.take().filter(|simulation| *simulation.scenario() == scenario) {
            Some(simulation) => simulation,
            None => Arc::new(Simulation::new(bundle.unlogged(), name, &scenario).ok()?),
        };
        bundle.replay(simulation.names().accesses());
        self.simulation = Some(simulation.clone());
        let options = RunOptions { trace: true, max_events: CROWD_EVENTS, added, ..options.clone() };
        let [now, horizon] = [live.now, live.horizon].map(Time::from_seconds);
        let run = self.playthrough.run(&simulation, &options, now, horizon)?;
        self.playthrough.forget_ways_before(Time::from_seconds(live.now - SECONDS_IN_SIGHT));
        Some(Recording::of_run(bundle.unlogged(), simulation, options, run))
    }
}
