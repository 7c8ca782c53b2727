//! What the user has chosen about how a sheet is read. All that is not chosen is worked out from the sheet.

use gasworks_core::authoring::Kind;
use serde::{Deserialize, Serialize};

use crate::curve_sheet::{Row, is_number};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holds {
    Curves,
    Constants,
    Actors,
    Tags,
    /// The sheet is skipped.
    Nothing,
    /// Unreal's `AttributeMetaData`. This and the next are known by their headers, and never chosen.
    #[serde(skip)]
    BaseValues,
    /// A table of effects, abilities or actors, as it is exported.
    #[serde(skip)]
    Table(Kind),
}

/// One change to a sheet's reading. Rows count from 1, as a spreadsheet's do, and columns from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Holds(Holds),
    /// Whether each curve or actor is a column, with its name in the header.
    NamesAcross(bool),
    Header(usize),
    Names(usize),
    Row {
        row: usize,
        is_read: bool,
    },
    Column {
        column: usize,
        is_read: bool,
    },
    /// Leaves out this row, and all below it.
    End(usize),
    /// Forgets all choices.
    Automatic,
}

/// A cell by which a row or a column is found again, after others have been put in or taken out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landmark(usize, usize, String);

impl Landmark {
    pub fn at(row: &Row, column: usize) -> Self {
        Self(row.number, column, row.cell(column).to_owned())
    }

    /// By the row's name, if it has one.
    pub fn of_row(row: &Row, names: Option<usize>) -> Self {
        let named = names.filter(|names| !row.cell(*names).is_empty());
        Self::at(row, named.or(row.filled().next().map(|(first, _)| first)).unwrap_or(0))
    }

    /// The number of the nearest row with its text. A number says too little to be looked for in other columns.
    pub fn row_among(&self, rows: &[Row]) -> Option<usize> {
        let Self(number, column, text) = self;
        let nearest = |has_it: &dyn Fn(&Row) -> bool| {
            rows.iter().filter(|row| has_it(row)).map(|row| row.number).min_by_key(|found| found.abs_diff(*number))
        };
        let in_its_column = nearest(&|row| row.cell(*column) == text);
        if in_its_column.is_some() || is_number(text) {
            return in_its_column;
        }
        nearest(&|row| row.filled().any(|(_, cell)| cell == text))
    }

    pub fn column_under(&self, header: &Row) -> Option<usize> {
        let Self(_, column, text) = self;
        if header.cell(*column) == text {
            return Some(*column);
        }
        let found = header.filled().filter(|(_, cell)| cell == text).map(|(found, _)| found);
        found.min_by_key(|found| found.abs_diff(*column))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<Holds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names_across: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<Landmark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<Landmark>,
    /// The first row that is not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<Landmark>,
    /// Each with whether it is read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<(Landmark, bool)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<(Landmark, bool)>,
}

impl Reading {
    /// For an asset's `data`. `None` if nothing is chosen.
    pub fn text(&self) -> Option<String> {
        if *self == Self::default() { None } else { serde_json::to_string(self).ok() }
    }

    /// A header whose first cell has been rewritten is still in its row.
    pub fn header_among(&self, rows: &[Row]) -> Option<usize> {
        let header = self.header.as_ref()?;
        Some(header.row_among(rows).unwrap_or(header.0))
    }

    pub fn names_under(&self, header: &Row) -> Option<usize> {
        let names = self.names.as_ref()?;
        Some(names.column_under(header).unwrap_or(names.1))
    }

    /// Those that are chosen to be read, or to be left out.
    pub fn rows_among(&self, rows: &[Row], are_read: bool) -> Vec<usize> {
        let chosen = self.rows.iter().filter(|(_, is_read)| *is_read == are_read);
        chosen.filter_map(|(landmark, _)| landmark.row_among(rows)).collect()
    }

    pub fn columns_under(&self, header: &Row, are_read: bool) -> Vec<usize> {
        let chosen = self.columns.iter().filter(|(_, is_read)| *is_read == are_read);
        chosen.filter_map(|(landmark, _)| landmark.column_under(header)).collect()
    }
}
