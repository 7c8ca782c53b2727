//! What leaves a project: bundles for games, and runs as tables and pictures.

pub mod asset_sheet;
mod bundle;
pub mod curve_sheet;
mod plot;
mod table;

pub use bundle::{BundleFormat, export};
pub use plot::plot_svg;
pub use table::changes_csv;
