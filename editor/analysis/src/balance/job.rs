//! One question to the lab, answered on other threads, with results that fill in as they come.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;

use gasworks_project::Project;

use super::{Answers, Bench, Board, Progress, Stopped, Study, locked};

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

impl Job {
    /// `notify` is called from the other thread when it ends.
    pub fn start(
        project: Arc<Project>,
        study: Study,
        answers: Arc<Answers>,
        notify: impl FnOnce() + Send + 'static,
    ) -> Self {
        let (progress, board): (Arc<Progress>, Arc<Mutex<Board>>) = Default::default();
        let shared = (project.clone(), study.clone(), progress.clone(), board.clone());
        let thread = std::thread::spawn(move || {
            let (project, study, progress, board) = shared;
            let bench = Bench { bundle: &project.bundle, answers: &answers, progress: &progress, board: Some(&board) };
            let ending = gasworks_project::crash::catch(|| POOL.install(|| bench.answer(&study)));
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

    /// Whether its answer holds for this version of the project too, which it then takes for its own.
    pub fn carry_over(&mut self, project: &Arc<Project>) -> bool {
        if Arc::ptr_eq(&self.project, project) {
            return true;
        }
        let board = locked(&self.board);
        // What it failed for may lie in an asset that it could not reach.
        let has_failed = board.ending.as_ref().is_some_and(|it| !matches!(it, Ok(()) | Err(Stopped::Cancelled)));
        let holds = !has_failed && board.reach.as_ref().is_some_and(|reach| reach.is_same_in(&project.bundle));
        if holds {
            self.project = project.clone();
        }
        holds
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
