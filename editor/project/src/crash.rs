//! A panic in a background job, as a value: the job ends, and the program goes on.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// What the panic said.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("it ran into a bug in Gasworks: {0}")]
pub struct Crash(pub String);

/// `rayon` hands a panic on any of its threads to the job that waits for them, so those end here too.
pub fn catch<T>(job: impl FnOnce() -> T) -> Result<T, Crash> {
    // A job only reads what it shares with the window, and what it was making is dropped.
    catch_unwind(AssertUnwindSafe(job)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Crash(text.unwrap_or("no reason was given").to_owned())
    })
}
