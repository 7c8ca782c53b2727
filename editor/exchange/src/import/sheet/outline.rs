//! How a sheet was read, as far as the reading got.

use super::Holds;
use crate::curve_sheet::Row;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellRole {
    Header,
    Name,
    Value,
    LeftOut,
}

/// Rows count from 1, as a spreadsheet's do, and columns from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub holds: Option<Holds>,
    /// Each curve or actor is a column, and the column of `names` holds the levels or the attributes.
    pub has_names_across: bool,
    pub header: Option<usize>,
    pub names: Option<usize>,
    /// The columns that are read besides, ascending.
    pub values: Vec<usize>,
    /// The rows that are read under the header, ascending.
    pub rows: Vec<usize>,
    /// The row and column that the sheet was refused for.
    pub fault: Option<(usize, usize)>,
}

impl Outline {
    pub(super) fn read_rows(&mut self, rows: &[Row]) {
        self.rows = rows.iter().map(|row| row.number).collect();
    }

    pub fn reads_row(&self, row: usize) -> bool {
        self.rows.binary_search(&row).is_ok()
    }

    pub fn reads_column(&self, column: usize) -> bool {
        self.names == Some(column) || self.values.binary_search(&column).is_ok()
    }

    pub fn role(&self, row: usize, column: usize) -> CellRole {
        if !self.reads_column(column) {
            CellRole::LeftOut
        } else if self.header == Some(row) {
            CellRole::Header
        } else if !self.reads_row(row) {
            CellRole::LeftOut
        } else if self.names == Some(column) {
            CellRole::Name
        } else {
            CellRole::Value
        }
    }
}
