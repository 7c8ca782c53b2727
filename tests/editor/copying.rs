//! Tables and charts on the clipboard.
