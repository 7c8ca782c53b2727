//! Unreal's formats. A `.uasset` and text from the details panel both become one tree, which is mapped once.

mod bytes;
mod components;
pub(super) mod curve_csv;
mod curve_table;
pub(super) mod effect;
pub(super) mod linker;
mod magnitude;
pub mod modifiers;
mod package;
mod panel_text;
mod properties;
mod requirement;
pub(super) mod row_name;
mod straight_lines;
pub(super) mod tag_ini;
pub(super) mod tag_ini_merge;
pub(super) mod tree;
pub(super) mod uasset;
mod written_magnitude;
