//! The view of relationships.
