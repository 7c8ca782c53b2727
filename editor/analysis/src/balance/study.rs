//! One question to the lab, and what it finds.

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::{Breakdown, *};

#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub scenario: Name,
    pub seeds: Seeds,
    pub method: Method,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    Odds,
    Bands(Vec<Setting>),
    Sweep(Vec<Vary>),
    Builds(Search),
    Matchups(Matchup),
    Weights(Weighing),
    /// The weights, and the curve of one attribute through these points. Each has a usual choice.
    Worth {
        weighing: Weighing,
        attribute: Option<AttributeName>,
        points: Option<String>,
    },
    /// With no pool, the usual one.
    Breakdown {
        pool: Option<Name>,
        settings: Vec<Setting>,
    },
    /// Of every scenario, as is the next.
    Compare(Baseline),
    /// With the runs of every saved question, if they are not to have their own.
    Overview(Option<u32>),
    Solve {
        metric: Name,
        knob: Knob,
        range: (f64, f64),
        goal: f64,
    },
    Sensitivity {
        metric: Name,
    },
}

/// Equal only to itself, since projects are too large to compare in each frame.
#[derive(Clone, Debug)]
pub struct Baseline(pub Arc<Project>);

impl PartialEq for Baseline {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Debug)]
pub enum Findings {
    Odds(Odds),
    Bands(Vec<Band>, Vec<BatchFault>),
    /// Each cell that is known, and whether it has all its runs.
    Sweep(Grid, Vec<Option<(Cell, bool)>>),
    Builds(Arc<Standings>),
    Matchups(Matchups),
    Weights(Weights),
    Breakdown(Arc<Breakdown>),
    Compare(Vec<Comparison>),
    Overview(Arc<Overview>),
    Solve(Solution),
    Sensitivity(Ranking),
}

#[derive(Clone, Debug)]
pub struct Odds {
    pub batch: Batch,
    /// Each metric's reading, and its histogram if it has a value.
    pub metrics: Vec<(Reading, Option<Histogram>)>,
    pub order_effects: Vec<OrderEffect>,
}

impl Findings {
    /// Of the runs behind its figures. A comparison and an overview have them scenario by scenario.
    pub fn faults(&self) -> Vec<BatchFault> {
        match self {
            Self::Odds(Odds { batch: Batch { faults, .. }, .. })
            | Self::Bands(_, faults)
            | Self::Weights(Weights { faults, .. })
            | Self::Solve(Solution { faults, .. })
            | Self::Sensitivity(Ranking { faults, .. }) => faults.clone(),
            Self::Builds(standings) => standings.faults.clone(),
            Self::Breakdown(breakdown) => breakdown.faults.clone(),
            Self::Matchups(matchups) => matchups.faults(),
            Self::Sweep(_, cells) => BatchFault::merged(cells.iter().flatten().flat_map(|(cell, _)| &cell.faults)),
            Self::Compare(_) | Self::Overview(_) => Vec::new(),
        }
    }

    /// How many of the runs behind its figures reached the limit of work, where it goes on in spite of that.
    pub fn cut_short(&self) -> usize {
        match self {
            Self::Odds(odds) => odds.batch.tally().cut_short,
            Self::Sweep(_, cells) => cells.iter().flatten().map(|(cell, _)| cell.tally.cut_short).sum(),
            Self::Builds(standings) => standings.cut_short,
            Self::Matchups(matchups) => matchups.totals().cut_short,
            _ => 0,
        }
    }

    /// About how many runs or rows it holds.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::Odds(odds) => odds.batch.trials.len(),
            Self::Bands(bands, _) => bands.iter().map(|band| band.points.len()).sum(),
            Self::Sweep(grid, cells) => cells.len() * grid.metrics.len(),
            Self::Builds(standings) => 4 * standings.builds.len(),
            Self::Matchups(matchups) => matchups.totals().runs,
            Self::Weights(weights) => weights.rows.iter().filter_map(|row| Some(row.worth?.count)).sum(),
            Self::Breakdown(breakdown) => breakdown.profiles.iter().map(|it| 20 * (1 + it.members.len())).sum(),
            Self::Sensitivity(ranking) => ranking.influences.len(),
            Self::Compare(_) | Self::Overview(_) | Self::Solve(_) => 0,
        }
    }
}

impl Study {
    /// `None` for one that is about the whole project.
    pub(super) fn reach(&self, bundle: &Bundle) -> Option<Reach> {
        let brought = match &self.method {
            Method::Compare(_) | Method::Overview(_) => return None,
            Method::Odds | Method::Sensitivity { .. } => Vec::new(),
            Method::Bands(settings) | Method::Breakdown { settings, .. } => {
                settings.iter().flat_map(Setting::assets).collect()
            }
            Method::Sweep(vary) => vary.references().iter().filter_map(|used| used.to.asset()).collect(),
            Method::Matchups(matchup) => matchup.references().iter().filter_map(|used| used.to.asset()).collect(),
            Method::Builds(search) => effect_ids(&effects_of(search)),
            Method::Weights(weighing) | Method::Worth { weighing, .. } => weighing.assets(),
            Method::Solve { knob, .. } => vec![knob.asset.clone()],
        };
        Some(Reach::new(bundle, &self.scenario, brought))
    }
}
