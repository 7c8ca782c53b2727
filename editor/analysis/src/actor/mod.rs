//! An actor's preview: its attributes by level, and what each of its abilities costs and deals. All are read off runs.

mod abilities;
mod attributes;
mod figure;
mod usage;

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::Project;

use crate::report::FaultReport;
pub(crate) use abilities::against_opponent;
pub use abilities::{AbilityRow, AbilityTable, Cooldown, HORIZON};
pub(crate) use attributes::by_level;
pub use attributes::{AttributeRow, AttributeTable};
pub use figure::Figure;

/// The runs that a random number is the mean of.
pub const SEEDS: u64 = 100;
pub const HIGHEST_LEVEL: u32 = 10_000;

const ACTOR: &str = "actor";
const SCENARIO_NAME: &str = "Actor preview";
/// For each run. Far more than one use of an ability needs.
const MAX_WORK: u64 = 50_000;

/// The controls of the preview. They stay the same from one actor to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct ActorSetup {
    /// The two ends of the table of attributes, in either order.
    pub levels: (u32, u32),
    /// Of both sides when abilities are tried. `None` is the actor's own.
    pub level: Option<f64>,
    /// `None` is a plain actor, with every attribute at its default.
    pub opponent: Option<ActorName>,
}

impl Default for ActorSetup {
    fn default() -> Self {
        Self { levels: (1, 20), level: None, opponent: None }
    }
}

#[derive(Clone, Debug)]
pub struct ActorRequest {
    pub project: Arc<Project>,
    pub actor: ActorName,
    pub setup: ActorSetup,
}

impl PartialEq for ActorRequest {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.project, &other.project) && (&self.actor, &self.setup) == (&other.actor, &other.setup)
    }
}

#[derive(Clone, Debug)]
pub struct ActorPreview {
    pub actor: ActorName,
    /// Each has its own errors, since one in the opponent does not touch the attributes.
    pub attributes: Result<AttributeTable, Vec<Diagnostic>>,
    pub abilities: Result<AbilityTable, Vec<Diagnostic>>,
}

pub fn preview_actor(ActorRequest { project, actor, setup }: &ActorRequest) -> ActorPreview {
    ActorPreview {
        actor: actor.clone(),
        attributes: by_level(&project.bundle, actor, attributes::levels(setup.levels), SEEDS),
        abilities: against_opponent(&project.bundle, actor, setup, SEEDS),
    }
}

fn seeded(seed: u64) -> RunOptions {
    RunOptions { seed: Some(seed), max_work: MAX_WORK, ..RunOptions::default() }
}

/// Here an actor is nobody's summon, so what a pet reads of its owner it reads of itself (P12).
fn fault_words(fault: &FaultReport, when: &str) -> String {
    let formula = fault.site.text.as_deref().and_then(|text| parse(text).ok());
    if formula.is_some_and(|formula| formula.names_actor("owner")) {
        let reader = &fault.site.asset.name;
        return format!("{reader} reads an owner, and here there is none: preview the ability that spawns this actor");
    }
    fault.sentence(when)
}
