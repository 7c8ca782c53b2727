//! How far long work has got, and the way to stop it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use gasworks_core::authoring::Diagnostic;

/// Counts runs. Another thread may read it, or cancel the work.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    /// Of work that is several questions, each with its own count.
    parts_done: AtomicU64,
    parts: AtomicU64,
    runs_made: AtomicU64,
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

    pub fn expect_more(&self, runs: u64) {
        self.total.fetch_add(runs, Relaxed);
    }

    pub fn expect_parts(&self, parts: u64) {
        self.parts.store(parts, Relaxed);
    }

    pub fn finish_part(&self) {
        self.expect(0);
        self.parts_done.fetch_add(1, Relaxed);
    }

    pub fn advance(&self) {
        self.runs_made.fetch_add(1, Relaxed);
        self.skip(1);
    }

    /// Past runs that did not have to be made.
    pub fn skip(&self, runs: u64) {
        self.done.fetch_add(runs, Relaxed);
    }

    pub fn runs_made(&self) -> u64 {
        self.runs_made.load(Relaxed)
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        let of_part = (self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64).min(1.0);
        ((self.parts_done.load(Relaxed) as f64 + of_part) / self.parts.load(Relaxed).max(1) as f64).min(1.0)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled.load(Relaxed) { Err(Stopped::Cancelled) } else { Ok(()) }
    }
}
