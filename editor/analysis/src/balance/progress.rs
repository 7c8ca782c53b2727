//! How far long work has got, and the way to stop it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use gasworks_core::authoring::Diagnostic;

/// Counts runs. Another thread may read it, or cancel the work.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    is_cancelled: AtomicBool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stopped {
    #[error("it was cancelled")]
    Cancelled,
    /// The scenario does not compile.
    #[error("{}", .0.first().map(ToString::to_string).unwrap_or_default())]
    Errors(Vec<Diagnostic>),
    /// What was asked for makes no sense.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Crashed(#[from] gasworks_project::crash::Crash),
}

impl Progress {
    /// Starts the count afresh.
    pub fn expect(&self, runs: u64) {
        self.done.store(0, Relaxed);
        self.total.store(runs, Relaxed);
    }

    pub fn advance(&self, runs: u64) {
        self.done.fetch_add(runs, Relaxed);
    }

    /// Runs done, and runs in all.
    pub fn counts(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled.load(Relaxed) { Err(Stopped::Cancelled) } else { Ok(()) }
    }
}
