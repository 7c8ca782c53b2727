//! What leaves a project: exports for games, and runs as tables and pictures.

pub mod asset_sheet;
mod bevy_tags;
mod bundle;
mod columns;
pub mod curve_sheet;
pub mod diff;
mod export;
mod plot;
mod rust;
mod sweep;
mod table;
mod tag_list;

pub use columns::printable;
pub use export::{ExportError, Exporter, Written, write_export};
pub use plot::plot_svg;
pub use sweep::SweepResults;
pub use table::changes_csv;
