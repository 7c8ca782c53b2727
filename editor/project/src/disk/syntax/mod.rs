//! Where things stand in a file's text, which `ron` does not tell.
//!
//! This only finds the bounds of values, by the rules of `ron`'s own parser, and leaves their meaning
//! to `ron`. So whatever that reads has a place here too. JSON does as well, with maps for structs.

mod quoted;
mod tokens;
mod tree;

pub use quoted::Quoted;
pub use tokens::{comments, is_space, line_ends};
pub use tree::{Bracket, Group, Item, Key, Node};
