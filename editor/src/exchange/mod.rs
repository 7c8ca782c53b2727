//! What leaves a project: bundles for games, and runs as tables and pictures.

pub mod asset_sheet;
mod bundle;
mod columns;
pub mod curve_sheet;
pub mod diff;
mod plot;
mod sweep;
mod table;

pub use bundle::{BundleFormat, export};
pub use plot::plot_svg;
pub use sweep::SweepResults;
pub use table::changes_csv;
