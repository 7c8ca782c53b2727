//! A game's recording, replayed on the project's assets and compared with how it was played.

mod comparison;
mod figures;
mod file;
mod renames;

pub use comparison::{Comparison, Difference};
pub use figures::Figure;
pub use file::{PlaytestFile, Unopened, is_playtest};
