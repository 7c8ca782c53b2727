//! What actors decide for themselves.

mod bit_set;
mod rotations;

pub(crate) use rotations::Rotations;
