//! One question to the lab, answered on other threads, with results that fill in as they come.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::*;
use crate::report::{Recording, Timeline};

/// A sweep first runs this many seeds of every cell, so that the whole of it follows a dragged number.
const SKETCH_RUNS: u32 = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub scenario: Name,
    pub runs: u32,
    pub method: Method,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    Odds,
    Bands(Option<Variation>),
    Sweep(Vec<Vary>),
    /// With no pool, the usual one.
    Breakdown {
        pool: Option<Name>,
        variation: Option<Variation>,
    },
    Compare(Baseline),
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
    /// With each metric's reading, and the histogram of each that has a value.
    Odds(Batch, Vec<(Reading, Option<Histogram>)>),
    Bands(Vec<Band>, Vec<BatchFault>),
    /// Each cell that is known, and whether it has all its runs.
    Sweep(Grid, Vec<Option<(Cell, bool)>>),
    Breakdown(Breakdown),
    Compare(Vec<Comparison>),
    Solve(Solution),
    Sensitivity(Ranking),
}

impl Findings {
    /// Of the runs behind its figures. A comparison has them among its remarks, scenario by scenario.
    pub fn faults(&self) -> Vec<BatchFault> {
        match self {
            Self::Odds(Batch { faults, .. }, _)
            | Self::Bands(_, faults)
            | Self::Breakdown(Breakdown { faults, .. })
            | Self::Solve(Solution { faults, .. })
            | Self::Sensitivity(Ranking { faults, .. }) => faults.clone(),
            Self::Sweep(_, cells) => BatchFault::merged(cells.iter().flatten().flat_map(|(cell, _)| &cell.faults)),
            Self::Compare(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Breakdown {
    pub accounts: Vec<Account>,
    pub pool: Name,
    /// The attributes that change, any of which can be the pool.
    pub pools: Vec<Name>,
    pub seconds: f64,
    pub is_finished: bool,
    pub faults: Vec<BatchFault>,
}

#[derive(Debug, Default)]
pub struct Board {
    pub findings: Option<Findings>,
    /// How it ended, once it has.
    pub ending: Option<Result<(), Stopped>>,
    /// There is something to show for all of the question.
    pub is_sketched: bool,
}

/// Dropping it cancels it.
pub struct Job {
    pub project: Arc<Project>,
    pub study: Study,
    pub progress: Arc<Progress>,
    board: Arc<Mutex<Board>>,
    thread: Option<JoinHandle<()>>,
}

/// Apart from the global pool, which the window waits on for its tables and usages.
static POOL: std::sync::LazyLock<rayon::ThreadPool> =
    std::sync::LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().expect("threads can be started"));

fn locked(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    /// `notify` is called from the other thread when it ends.
    pub fn start(project: Arc<Project>, study: Study, notify: impl FnOnce() + Send + 'static) -> Self {
        let (progress, board): (Arc<Progress>, Arc<Mutex<Board>>) = Default::default();
        let shared = (project.clone(), study.clone(), progress.clone(), board.clone());
        let thread = std::thread::spawn(move || {
            let (project, study, progress, board) = shared;
            let ending =
                gasworks_project::crash::catch(|| POOL.install(|| study.carry_out(&project.bundle, &progress, &board)));
            let ending = ending.unwrap_or_else(|crash| Err(crash.into()));
            let mut board = locked(&board);
            board.ending = Some(ending.map(|findings| board.findings = Some(findings)));
            board.is_sketched = true;
            drop(board);
            notify();
        });
        Self { project, study, progress, board, thread: Some(thread) }
    }

    /// The work waits while this is held.
    pub fn board(&self) -> MutexGuard<'_, Board> {
        locked(&self.board)
    }

    pub fn wait(&mut self) {
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Study {
    fn carry_out(&self, bundle: &Bundle, progress: &Progress, board: &Mutex<Board>) -> Result<Findings, Stopped> {
        let (scenario, seeds) = (&self.scenario, Seeds::new(self.runs));
        let varied = |variation: &Option<Variation>| {
            variation.as_ref().map_or_else(|| bundle.clone(), |variation| variation.of(bundle))
        };
        let settings = |variation: &Option<Variation>| variation.as_ref().map_or(Vec::new(), |it| it.settings.clone());
        progress.expect(self.runs.into());
        Ok(match &self.method {
            Method::Odds => {
                let batch = Batch::run(bundle, scenario, seeds, progress)?;
                let describe = |metric| (batch.reading(metric), Histogram::of(&batch.values(metric)));
                let metrics = (0..batch.metrics.len()).map(describe).collect();
                Findings::Odds(batch, metrics)
            }
            Method::Bands(variation) => {
                // The band is that of the batch which the fight was picked from.
                let first = bundle.get::<Scenario>(scenario).map(|scenario| scenario.seed);
                let (bands, mut faults) = bands(&varied(variation), scenario, Seeds { first, ..seeds }, progress)?;
                for fault in &mut faults {
                    fault.settings = settings(variation);
                }
                Findings::Bands(bands, faults)
            }
            Method::Sweep(vary) => {
                let grid = Grid::new(bundle, scenario, vary, seeds)?;
                locked(board).findings = Some(Findings::Sweep(grid.clone(), vec![None; grid.cells()]));
                let post = |index: usize, cell: &Cell, is_whole: bool| {
                    if let Some(Findings::Sweep(_, cells)) = &mut locked(board).findings {
                        cells[index] = Some((cell.clone(), is_whole));
                    }
                };
                if self.runs > 4 * SKETCH_RUNS {
                    grid.run(bundle, scenario, Seeds::new(SKETCH_RUNS), progress, |index, cell| {
                        post(index, cell, cell.tally.runs == 1)
                    })?;
                    locked(board).is_sketched = true;
                }
                let cells = grid.run(bundle, scenario, seeds, progress, |index, cell| post(index, cell, true))?;
                Findings::Sweep(grid, cells.into_iter().map(|cell| Some((cell, true))).collect())
            }
            Method::Breakdown { pool, variation } => {
                let bundle = varied(variation);
                let recording = Recording::new(&bundle, compile(&bundle, scenario)?, RunOptions::default());
                if recording.run.ending == Ending::Limit || recording.is_cut_short() {
                    return Err(Stopped::Refused("so much happens in this fight that it reaches the limit".into()));
                }
                let timeline = Timeline::whole(&recording);
                let pools: indexmap::IndexSet<Name> =
                    timeline.curves.iter().map(|curve| curve.attribute.clone()).collect();
                let pool = pool
                    .as_ref()
                    .filter(|pool| pools.contains(*pool))
                    .or(usual_pool(&recording, &timeline))
                    .cloned()
                    .unwrap_or_default();
                let accounts = accounts(&recording, &timeline, &pool);
                Findings::Breakdown(Breakdown {
                    faults: BatchFault::of_run(recording.faults(), recording.run.seed, &settings(variation)),
                    accounts,
                    pool,
                    pools: pools.into_iter().collect(),
                    seconds: timeline.end,
                    is_finished: recording.simulation.is_finish(recording.run.ending),
                })
            }
            Method::Compare(Baseline(before)) => {
                Findings::Compare(compare(&before.bundle, bundle, seeds, progress, |comparison| {
                    if let Findings::Compare(found) =
                        locked(board).findings.get_or_insert(Findings::Compare(Vec::new()))
                    {
                        found.push(comparison.clone());
                    }
                })?)
            }
            Method::Solve { metric, knob, range, goal } => {
                Findings::Solve(Gauge::new(bundle, scenario, metric, seeds, progress)?.solve(knob, *range, *goal)?)
            }
            Method::Sensitivity { metric } => Findings::Sensitivity(
                Gauge::new(bundle, scenario, metric, seeds, progress)?.influences(|influence| {
                    if let Findings::Sensitivity(found) =
                        locked(board).findings.get_or_insert(Findings::Sensitivity(Ranking::default()))
                    {
                        found.add(influence.clone());
                    }
                })?,
            ),
        })
    }
}
