//! What refers to what across a project, and renaming it.

pub mod ownership;
pub mod relationships;
pub mod rename;
pub mod tag_uses;
pub mod usages;
