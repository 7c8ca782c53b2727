//! The lines and columns of many places in one text.

use crate::disk::files::line_and_column;

/// Bytes between two marks. They go by bytes and not by lines, because a whole bundle can stand on one line.
const STRIDE: usize = 512;

pub struct LineIndex<'t> {
    text: &'t str,
    /// Offsets, each with its line and column.
    marks: Vec<(usize, (usize, usize))>,
}

impl<'t> LineIndex<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut index = Self { text, marks: vec![(0, (1, 1))] };
        for offset in (STRIDE..text.len()).step_by(STRIDE).map(|offset| text.floor_char_boundary(offset)) {
            index.marks.push((offset, index.line_and_column(offset)));
        }
        index
    }

    /// Both counted from 1, the column in characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let (mark, (line, column)) = self.marks[self.marks.partition_point(|(mark, _)| *mark <= offset) - 1];
        match line_and_column(&self.text[mark..], offset - mark) {
            (1, columns) => (line, column + columns - 1),
            (lines, column) => (line + lines - 1, column),
        }
    }
}
