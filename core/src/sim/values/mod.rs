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

pub(crate) use crate::formula::tolerance::whole;
