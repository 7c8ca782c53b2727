//! What enters and leaves a project: imports, exports for games, and runs as tables and pictures.

pub mod asset_sheet;
mod balance_report;
mod bevy_tags;
mod builds;
mod bundle;
mod columns;
pub mod curve_sheet;
pub mod diff;
mod earlier_report;
mod export;
pub mod import;
mod matchups;
mod notes;
mod output;
mod page;
mod plot;
mod rust;
mod sweep;
mod table;
mod tag_collector;
mod tag_list;
mod unreal;
mod workbook;

pub use balance_report::balance_report;
pub use builds::BuildResults;
pub use columns::{aligned, printable};
pub use export::{ExportError, Exporter};
pub use matchups::MatchupResults;
pub use notes::{NoteKind, Notes};
pub use output::{Destination, OutputError, Replace, Written};
pub use plot::plot_svg;
pub use sweep::SweepResults;
pub use table::changes_csv;
pub use unreal::modifiers;
