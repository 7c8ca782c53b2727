//! Accepting the values that failed expectations now have.
