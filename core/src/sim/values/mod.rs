//! Formulas, the arithmetic of modifiers, and keeping live values up to date (V).

pub(crate) mod aggregate;
mod context;
mod machine;
mod reads;
mod settle;
mod snapshots;
mod writes;

pub(crate) use context::{Context, Scoped};
pub(super) use machine::{Locals, Machine};
pub(super) use settle::Settling;
pub(crate) use writes::Write;

use crate::formula::tolerance;

/// A count rounds to nearest, and below 1 is none (T7).
#[inline]
pub(crate) fn whole(count: f64) -> u32 {
    let truncated = count as u32;
    if f64::from(truncated) == count { truncated } else { tolerance::round(count) as u32 }
}
