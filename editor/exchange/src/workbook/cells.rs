//! Gathers the cells of a worksheet into rows of text, within a budget of memory.

use std::collections::{BTreeMap, BTreeSet};

use calamine::{Data, Dimensions};

use crate::curve_sheet::{Flaw, MOST_COLUMNS, MOST_SHEET_ROWS, Row, cell_name, is_number, unmistakable};

/// About what a cell takes in memory, without its text.
pub const CELL_BYTES: usize = 64;
/// Two million cells.
const SHEET_BYTES: usize = 2_000_000 * CELL_BYTES;
const WORKBOOK_BYTES: usize = 3 * SHEET_BYTES;

/// A row and a column, each from 0.
pub type Place = (u32, u32);

/// What is left for the sheet that is being read, and for the whole workbook.
#[derive(Clone)]
pub struct Budget {
    sheet: usize,
    workbook: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self { sheet: SHEET_BYTES, workbook: WORKBOOK_BYTES }
    }

    pub fn start_sheet(&mut self) {
        self.sheet = SHEET_BYTES;
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        if bytes > self.sheet {
            return Err("it is too large: a sheet may span two million cells, or fewer with long texts".into());
        } else if bytes > self.workbook {
            return Err("the workbook is too large: its sheets may span six million cells in all".into());
        }
        (self.sheet, self.workbook) = (self.sheet - bytes, self.workbook - bytes);
        Ok(())
    }
}

pub fn check_place(row: usize, column: usize) -> Result<(), String> {
    if row < MOST_SHEET_ROWS && column < MOST_COLUMNS {
        return Ok(());
    }
    let cell = cell_name(row.saturating_add(1), column);
    Err(format!("cell {cell} is beyond the {MOST_SHEET_ROWS} rows and {MOST_COLUMNS} columns that are read; clear it"))
}

#[derive(Clone, Default)]
pub struct Cell {
    text: String,
    flaw: Option<Flaw>,
}

impl Cell {
    pub fn of(value: Data, is_formula: bool) -> Self {
        let (text, flaw) = match value {
            Data::Empty => (String::new(), None),
            Data::String(text) => (text, None),
            Data::Int(number) => (number.to_string(), None),
            // A spreadsheet shows 15 digits, which hides that 11 * 1.1 is 12.100000000000001.
            Data::Float(number) if is_formula => {
                (unmistakable(format!("{number:.14e}").parse().unwrap_or(number)), None)
            }
            Data::Float(number) => (unmistakable(number), None),
            Data::Bool(is_true) => (if is_true { "TRUE" } else { "FALSE" }.into(), None),
            Data::DateTime(time) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                let text = if time.is_duration() || time.as_f64() < 1.0 {
                    format!("{hour}:{minute:02}:{second:02}")
                } else {
                    format!("{year}-{month:02}-{day:02}")
                };
                (text, Some(Flaw::Date))
            }
            Data::DateTimeIso(text) | Data::DurationIso(text) => (text, Some(Flaw::Date)),
            Data::Error(error) => (error.to_string(), Some(Flaw::FailedFormula)),
        };
        Self { text, flaw }
    }

    /// A formula that a script wrote, and that no spreadsheet has worked out yet.
    pub fn uncalculated(formula: &str) -> Self {
        Self { text: format!("={formula}"), flaw: Some(Flaw::Uncalculated) }
    }
}

/// Only those that hold something.
#[derive(Default)]
pub struct Cells(BTreeMap<u32, BTreeMap<u32, Cell>>);

impl Cells {
    pub fn put(&mut self, (row, column): Place, cell: Cell, budget: &mut Budget) -> Result<(), String> {
        if cell.text.trim().is_empty() {
            return Ok(());
        }
        check_place(row as usize, column as usize)?;
        let cells = self.0.entry(row).or_default();
        // A row will hold its empty cells too, up to the last that is filled.
        let width = cells.last_key_value().map_or(0, |(last, _)| last + 1);
        budget.spend((column + 1).saturating_sub(width).max(1) as usize * CELL_BYTES + cell.text.len())?;
        cells.insert(column, cell);
        Ok(())
    }

    /// A merged number is meant for each row and column that it spans, and so is a text that spans only rows. Text
    /// across columns is a title. A row or a column with nothing of its own was merged only for looks.
    pub fn spread(&mut self, merges: &[Dimensions], budget: &mut Budget) -> Result<(), String> {
        let columns: BTreeSet<u32> = self.0.values().flat_map(BTreeMap::keys).copied().collect();
        for &Dimensions { start, end } in merges {
            let Some(cell) = self.0.get(&start.0).and_then(|cells| cells.get(&start.1)).cloned() else { continue };
            let is_title = end.1 > start.1 && cell.flaw.is_none() && !is_number(&cell.text);
            if is_title || end.0 < start.0 || end.1 < start.1 {
                continue;
            }
            for row in Vec::from_iter(self.0.range(start.0..=end.0).map(|(row, _)| *row)) {
                for &column in columns.range(start.1..=end.1) {
                    self.put((row, column), cell.clone(), budget)?;
                }
            }
        }
        Ok(())
    }

    pub fn into_rows(self) -> Vec<Row> {
        let row = |(index, cells): (u32, BTreeMap<u32, Cell>)| {
            let mut row = Row::new(index as usize + 1, csv::StringRecord::new());
            for (column, Cell { text, flaw }) in cells {
                row.cells.extend(std::iter::repeat_n("", column as usize - row.cells.len()));
                row.cells.push_field(&text);
                row.flaws.extend(flaw.map(|flaw| (column as usize, flaw)));
            }
            row
        };
        self.0.into_iter().map(row).collect()
    }
}
