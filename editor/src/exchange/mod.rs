//! What enters and leaves a project: imports, exports for games, and runs as tables and pictures.

pub mod asset_sheet;
mod bevy_tags;
mod bundle;
mod columns;
pub mod curve_sheet;
pub mod diff;
mod export;
pub mod import;
mod notes;
mod plot;
mod rust;
mod sweep;
mod table;
mod tag_collector;
mod tag_list;
mod unreal;

pub use columns::printable;
pub use export::{ExportError, Exporter, Written, write_export};
pub use notes::{NoteKind, Notes};
pub use plot::plot_svg;
pub use sweep::SweepResults;
pub use table::changes_csv;
pub use unreal::modifiers;
