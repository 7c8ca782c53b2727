//! What is wrong with a project, and where.

pub(crate) mod checker;
pub(crate) mod line_index;
pub(crate) mod lints;
mod old_names;
pub(crate) mod problems;
pub(crate) mod vitals;
