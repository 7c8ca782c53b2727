//! Carries a study out, and tells whoever is watching what it has so far.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gasworks_core::authoring::*;

use super::{Breakdown, *};

/// In the window and in a report.
const MOST_BUILDS_LISTED: usize = 200;
/// A sweep first runs this many seeds of every cell, so that the whole of it follows a dragged number.
const SKETCH_RUNS: u32 = 6;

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
