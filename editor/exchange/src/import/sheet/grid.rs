//! A sheet as rows of cells, whatever file it came from.

use indexmap::{IndexMap, IndexSet};

use crate::curve_sheet::headers::plain;
use crate::curve_sheet::{self, Flaw, MOST_COLUMNS, MOST_SHEET_ROWS, Marks, Row, Unreadable, cell_name, column_name};

/// What a formula that has failed leaves in a CSV file.
const FORMULA_ERRORS: [&str; 8] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"];

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Commas,
    SemicolonsOrTabs,
    Json,
    Workbook,
}

impl Source {
    pub fn marks<'a>(self, cells: impl Iterator<Item = &'a str>) -> Marks {
        match self {
            // Its numbers are spelt by us, and so say nothing of what a `1.250` that was typed as text means.
            Self::Workbook => Marks::default(),
            // Where decimals follow a comma, spreadsheets put something else between cells.
            _ => Marks::used_in(cells).presuming_point(self != Self::SemicolonsOrTabs),
        }
    }

    /// As whoever wrote the file would call it. The `column` is from 0.
    pub fn column(self, column: usize) -> String {
        if self == Self::Workbook { column_name(column) } else { (column + 1).to_string() }
    }

    pub fn cell(self, row: usize, column: usize) -> String {
        match self {
            Self::Workbook => format!("cell {}", cell_name(row, column)),
            _ => format!("row {row}, column {}", column + 1),
        }
    }

    pub fn describe(self, error: &Unreadable) -> String {
        match error {
            Unreadable::Cell { row, column, text, flaw } => format!("{}: `{text}` {flaw}", self.cell(*row, column - 1)),
            error => error.to_string(),
        }
    }
}

pub struct Grid {
    /// Those that have anything in them.
    pub rows: Vec<Row>,
    pub source: Source,
}

impl Grid {
    pub fn of_text(text: &str) -> Result<Self, Unreadable> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // The later one wins a tie, since commas are also in numbers and remarks.
        let delimiter = [b',', b';', b'\t'].into_iter().max_by_key(|mark| curve_sheet::divided_rows(&text, *mark));
        let delimiter = delimiter.unwrap_or(b',');
        let mut rows = curve_sheet::split_at(&text, delimiter, MOST_SHEET_ROWS)?;
        for row in &mut rows {
            let failed = row.filled().filter(|(_, text)| FORMULA_ERRORS.contains(text));
            row.flaws = failed.map(|(column, _)| (column, Flaw::FailedFormula)).collect();
        }
        Ok(Self { rows, source: if delimiter == b',' { Source::Commas } else { Source::SemicolonsOrTabs } })
    }

    pub fn of_json(text: &str) -> Result<Self, Unreadable> {
        let records: Vec<IndexMap<String, serde_json::Value>> = serde_json::from_str(text)?;
        let is_name = |key: &&str| ["name", "---"].contains(&&*plain(key));
        let keys = || records.iter().flat_map(IndexMap::keys).map(String::as_str);
        let columns: IndexSet<&str> = keys().filter(|key| !is_name(key)).collect();
        if records.len() > MOST_SHEET_ROWS || columns.len() >= MOST_COLUMNS {
            return Err(Unreadable::TooLarge(MOST_SHEET_ROWS));
        }
        let cell = |value: Option<&serde_json::Value>| match value.map(|value| value.get("TagName").unwrap_or(value)) {
            None | Some(serde_json::Value::Null) => String::new(),
            Some(serde_json::Value::Number(number)) => {
                number.as_f64().map(curve_sheet::unmistakable).unwrap_or_default()
            }
            Some(value) => value.as_str().map_or_else(|| value.to_string(), String::from),
        };
        // Records count from 1, so their keys are row 0.
        let header = Row::new(0, ["Name"].into_iter().chain(columns.iter().copied()).collect());
        let rows = records.iter().zip(1..).map(|(record, number)| {
            let name = record.iter().find(|(key, _)| is_name(&key.as_str())).map(|(_, name)| name);
            let cells = [name].into_iter().chain(columns.iter().map(|key| record.get(*key)));
            Row::new(number, cells.map(cell).collect())
        });
        let rows = [header].into_iter().chain(rows.filter(|row| row.filled().next().is_some()));
        Ok(Self { rows: rows.collect(), source: Source::Json })
    }

    pub fn row(&self, number: usize) -> Option<&Row> {
        Some(&self.rows[self.rows.binary_search_by_key(&number, |row| row.number).ok()?])
    }
}
