//! What refers to what across a project, and renaming it.

pub mod interactions;
pub mod ownership;
pub mod rename;
pub mod tag_uses;
pub mod usages;
