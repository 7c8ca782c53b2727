//! One question to the lab, and what it finds.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::{Breakdown, *};

/// In the window and in a report.
const MOST_BUILDS_LISTED: usize = 200;
/// A sweep first runs this many seeds of every cell, so that the whole of it follows a dragged number.
const SKETCH_RUNS: u32 = 6;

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
    fn weight(&self) -> usize {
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

/// Where work that someone is watching puts what it has so far.
#[derive(Debug, Default)]
pub struct Board {
    pub findings: Option<Findings>,
    /// How it ended, once it has.
    pub ending: Option<Result<(), Stopped>>,
    /// There is something to show for all of the question.
    pub is_sketched: bool,
    /// What the answer depends on, unless that is the whole project.
    pub reach: Option<Reach>,
}

pub(super) fn locked(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What studies are carried out with.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub bundle: &'a Bundle,
    pub answers: &'a Answers,
    pub progress: &'a Progress,
    pub board: Option<&'a Mutex<Board>>,
}

impl Study {
    fn reach(&self, bundle: &Bundle) -> Option<Reach> {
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

impl Bench<'_> {
    /// Runs nothing if the answer is known, and no edit has reached it since.
    pub fn answer(&self, study: &Study) -> Result<Findings, Stopped> {
        let reach = study.reach(self.bundle);
        if let Some(board) = self.board {
            locked(board).reach.clone_from(&reach);
        }
        if let Some(findings) = self.answers.findings.find(study, self.bundle) {
            return Ok(findings);
        }
        let findings = self.carry_out(study)?;
        if let Some(reach) = reach {
            self.answers.findings.keep(study.clone(), reach, &findings, findings.weight());
        }
        Ok(findings)
    }

    fn post(&self, change: impl FnOnce(&mut Option<Findings>)) {
        if let Some(board) = self.board {
            change(&mut locked(board).findings);
        }
    }

    fn post_anew(&self, so_far: Findings) {
        self.post(|findings| *findings = Some(so_far));
    }

    fn carry_out(&self, study: &Study) -> Result<Findings, Stopped> {
        let (&Self { bundle, answers, progress, board }, Study { scenario, method, .. }) = (self, study);
        let seeds = study.seeds;
        progress.expect(seeds.runs.into());
        Ok(match method {
            Method::Odds => {
                let batch = answers.batch(bundle, scenario, seeds, progress)?;
                let describe = |metric| (batch.reading(metric), Histogram::of(&batch.values(metric)));
                let metrics = (0..batch.metrics.len()).map(describe).collect();
                let order_effects = order_effects(bundle, scenario, &[], seeds, &batch, progress)?;
                Findings::Odds(Odds { batch, metrics, order_effects })
            }
            Method::Bands(settings) => {
                let (bands, faults) = bands(&with_settings(bundle, scenario, settings), scenario, seeds, progress)?;
                Findings::Bands(bands, BatchFault::under(faults, settings))
            }
            Method::Sweep(vary) => self.sweep(scenario, vary, seeds)?,
            Method::Builds(search) => {
                let post = |standings| self.post_anew(Findings::Builds(Arc::new(standings)));
                let post = board.map(|_| &post as _);
                Findings::Builds(
                    search_builds(bundle, scenario, search, seeds, MOST_BUILDS_LISTED, progress, post)?.into(),
                )
            }
            Method::Matchups(matchup) => {
                let unplayed = Matchups::new(bundle, scenario, matchup, seeds)?;
                self.post_anew(Findings::Matchups(unplayed.clone()));
                Findings::Matchups(unplayed.play(bundle, scenario, seeds, progress, |pair| {
                    self.post(|findings| {
                        if let Some(Findings::Matchups(so_far)) = findings {
                            so_far.add(pair);
                        }
                    });
                })?)
            }
            Method::Weights(weighing) => {
                Findings::Weights(Scales::new(bundle, scenario, weighing, seeds, progress)?.weights(|weight| {
                    self.post(|findings| {
                        if let Findings::Weights(so_far) = findings.get_or_insert(Findings::Weights(Weights::default()))
                        {
                            so_far.add(weight.clone());
                        }
                    });
                })?)
            }
            Method::Worth { weighing, attribute, points } => {
                progress.expect_parts(2);
                let mut findings =
                    self.answer(&Study { method: Method::Weights(weighing.clone()), ..study.clone() })?;
                self.post_anew(findings.clone());
                progress.finish_part();
                if let Findings::Weights(weights) = &mut findings
                    && let Some(weight) = weights.chosen(attribute.as_ref())
                {
                    let scales = Scales::new(bundle, scenario, weighing, seeds, progress)?;
                    let (curve, faults) = scales.curve(weight, points.as_ref().unwrap_or(&weight.usual_points))?;
                    (weights.curve, weights.faults) =
                        (Some(curve), BatchFault::merged(weights.faults.iter().chain(&faults)));
                }
                findings
            }
            Method::Breakdown { pool, settings } => {
                let post = |breakdown| self.post_anew(Findings::Breakdown(Arc::new(breakdown)));
                let post = board.map(|_| &post as _);
                Findings::Breakdown(
                    Breakdown::run(bundle, scenario, settings, pool.as_ref(), seeds, progress, post)?.into(),
                )
            }
            Method::Compare(Baseline(before)) => {
                Findings::Compare(compare(&before.bundle, bundle, seeds, answers, progress, |comparison| {
                    self.post(|findings| {
                        if let Findings::Compare(so_far) = findings.get_or_insert(Findings::Compare(Vec::new())) {
                            so_far.push(comparison.clone());
                        }
                    });
                })?)
            }
            Method::Overview(runs) => {
                Findings::Overview(Overview::gather(Self { board: None, ..*self }, seeds, *runs)?.into())
            }
            Method::Solve { metric, knob, range, goal } => {
                Findings::Solve(Gauge::new(bundle, scenario, metric, seeds, progress)?.solve(knob, *range, *goal)?)
            }
            Method::Sensitivity { metric } => Findings::Sensitivity(
                Gauge::new(bundle, scenario, metric, seeds, progress)?.influences(|influence| {
                    self.post(|findings| {
                        if let Findings::Sensitivity(so_far) =
                            findings.get_or_insert(Findings::Sensitivity(Ranking::default()))
                        {
                            so_far.add(influence.clone());
                        }
                    });
                })?,
            ),
        })
    }

    fn sweep(&self, scenario: &Name, vary: &[Vary], seeds: Seeds) -> Result<Findings, Stopped> {
        let grid = Grid::new(self.bundle, scenario, vary, seeds)?;
        self.post_anew(Findings::Sweep(grid.clone(), vec![None; grid.cells()]));
        let post = |index: usize, cell: &Cell, is_whole: bool| {
            self.post(|findings| {
                if let Some(Findings::Sweep(_, cells)) = findings {
                    cells[index] = Some((cell.clone(), is_whole));
                }
            });
        };
        if let Some(board) = self.board
            && seeds.runs > 4 * SKETCH_RUNS
        {
            let few = Seeds { runs: SKETCH_RUNS, ..seeds };
            grid.sketch(self.bundle, scenario, few, self.progress, |index, cell| {
                post(index, cell, cell.tally.runs == 1)
            })?;
            locked(board).is_sketched = true;
        }
        let cells = grid.run(self.bundle, scenario, seeds, self.progress, |index, cell| post(index, cell, true))?;
        Ok(Findings::Sweep(grid, cells.into_iter().map(|cell| Some((cell, true))).collect()))
    }
}
