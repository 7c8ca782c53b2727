//! Curves as a spreadsheet has them: levels across, names down.

mod numbers;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use gasworks_core::authoring::{Map, Name, Number};

pub use numbers::exact;
pub(super) use numbers::{Marks, is_number};

/// Each is a level and the value there.
pub type Keys = Vec<(Number, Number)>;
pub type Curves = Map<Name, Keys>;

const MOST_ROWS: usize = 5_000;
pub(super) const MOST_COLUMNS: usize = 1_000;
/// What stands before the levels in a header. Unreal writes the last two.
const CORNERS: [&str; 6] = ["", "curve", "level", "row", "name", "---"];

#[derive(Debug, PartialEq)]
pub enum Sheet {
    Curves(Curves),
    /// Rows of cells with no names or levels, which mean something only where they are put.
    Numbers(Vec<Vec<Option<f64>>>),
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("there are no numbers in it")]
    NoNumbers,
    #[error("it has more than {0} rows or {MOST_COLUMNS} columns")]
    TooLarge(usize),
    #[error("row {row}, column {column}: `{text}` {flaw}")]
    Cell { row: usize, column: usize, text: String, flaw: Flaw },
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("it is not a JSON list of rows: {0}")]
    Json(#[from] serde_json::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("is not a number")]
    NoNumber,
    #[error("could have decimals or thousands; write it without a thousands separator, or with a decimal point")]
    Ambiguous,
    #[error("is not a level; levels go across the first row, and names down the first column")]
    NoLevel,
    #[error("is there twice")]
    Repeated,
    #[error("has no level above it")]
    UnderNoLevel,
    #[error("has no attribute's name above it")]
    UnderNoName,
    #[error("is in a row with no name")]
    Nameless,
    #[error("looks like a curve, and needs a row of levels above it")]
    NoHeader,
}

pub(super) struct Row {
    /// From 1, as a spreadsheet counts.
    pub number: usize,
    pub cells: csv::StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(str::trim).enumerate().filter(|(_, text)| !text.is_empty())
    }

    fn is_title(&self) -> bool {
        self.filled().count() == 1 && self.filled().all(|(_, text)| !is_number(text) && level_text(text) == text)
    }

    pub fn refuse(&self, column: usize, flaw: Flaw) -> Unreadable {
        Unreadable::Cell {
            row: self.number,
            column: column + 1,
            text: self.cell(column).chars().take(40).collect(),
            flaw,
        }
    }
}

/// Every level at which any curve has a key, ascending.
pub fn levels(curves: &Curves) -> Vec<f64> {
    let mut levels: Vec<f64> = curves.iter().flat_map(|(_, keys)| keys).map(|(level, _)| level.0 + 0.0).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    levels
}

pub fn key_at(keys: &Keys, level: f64) -> Option<f64> {
    keys.iter().find(|key| key.0.0 == level).map(|key| key.1.0)
}

/// Of keys at one level, the first stays, which is the one that [`key_at`] finds.
pub fn put_in_order(keys: &mut Keys) {
    keys.sort_by(|left, right| (left.0.0 + 0.0).total_cmp(&(right.0.0 + 0.0)));
    keys.dedup_by_key(|key| key.0);
}

/// Tab-separated, with an empty cell where a curve has no key.
pub fn write(curves: &Curves) -> Result<String, csv::Error> {
    write_with(curves, "Curve", b'\t')
}

pub(super) fn write_with(curves: &Curves, corner: &str, separator: u8) -> Result<String, csv::Error> {
    let (levels, mut sheet) = (levels(curves), csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new()));
    sheet.write_field(corner)?;
    sheet.write_record(levels.iter().copied().map(exact))?;
    for (name, keys) in curves.iter() {
        sheet.write_field(format!("{}{name}", if needs_quote(name.as_str()) { "'" } else { "" }))?;
        sheet.write_record(levels.iter().map(|level| key_at(keys, *level).map(exact).unwrap_or_default()))?;
    }
    sheet.flush()?;
    Ok(String::from_utf8_lossy(sheet.get_ref()).into_owned())
}

/// Whether a spreadsheet would run this name as a formula, or change it, unless it is marked as text.
pub(super) fn needs_quote(name: &str) -> bool {
    let name = name.trim_start_matches('\'');
    name.starts_with(['=', '+', '-', '@']) || name.trim() != name || is_number(name)
}

/// `known` are the curves that the text is meant for, which tell a first row of values from a header.
pub fn read(text: &str, known: &Curves) -> Result<Sheet, Unreadable> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let rows = split(&text)?;
    let rows = &rows[rows.iter().take_while(|row| row.is_title()).count()..];
    let (first, rest) = rows.split_first().ok_or(Unreadable::NoNumbers)?;
    let left = rows.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
    let corner = Name::from(first.cell(left));
    let is_header = CORNERS.contains(&corner.key());
    let is_name = |row: &Row| !row.cell(left).is_empty() && !is_number(row.cell(left));
    let is_named = rest.iter().any(is_name) && !is_number(corner.as_str()) || is_header && !corner.is_empty();
    let looks_like_curve = !is_header && known.find(&corner).is_some();
    if looks_like_curve {
        Err(first.refuse(left, Flaw::NoHeader))
    } else if is_named {
        curves(first, rest, left, is_header).map(Sheet::Curves)
    } else {
        block(rows).map(Sheet::Numbers)
    }
}

/// The rows that have anything in them.
fn split(text: &str) -> Result<Vec<Row>, Unreadable> {
    let tabbed = split_at(text, b'\t', MOST_ROWS)?;
    // A spreadsheet copies one column with no tabs, and its commas are then part of the numbers.
    let is_column = |(index, row): (usize, &Row)| is_number(row.cell(0)) || index == 0 && !row.cell(0).contains(',');
    let has_values = tabbed.last().is_some_and(|row| is_number(row.cell(0)));
    if tabbed.iter().any(|row| row.cells.len() > 1) || has_values && tabbed.iter().enumerate().all(is_column) {
        return Ok(tabbed);
    }
    let by_semicolons = split_at(text, b';', MOST_ROWS)?;
    let divided = by_semicolons.iter().filter(|row| row.cells.len() > 1).count();
    if 2 * divided > by_semicolons.len() { Ok(by_semicolons) } else { split_at(text, b',', MOST_ROWS) }
}

pub(super) fn split_at(text: &str, delimiter: u8, most_rows: usize) -> Result<Vec<Row>, Unreadable> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut number) = (Vec::new(), 0);
    for cells in reader.into_records() {
        let cells = cells?;
        // The reader passes over empty lines, which still count as rows.
        let start = cells.position().map_or(0, |position| position.byte() as usize);
        number += 1 + text.bytes().skip(start).take_while(|byte| *byte == b'\n').count();
        let row = Row { number, cells };
        let Some((last, _)) = row.filled().last() else { continue };
        if number > most_rows || last >= MOST_COLUMNS {
            return Err(Unreadable::TooLarge(most_rows));
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Empty rows between others keep their place, as they would in a spreadsheet.
fn block(rows: &[Row]) -> Result<Vec<Vec<Option<f64>>>, Unreadable> {
    let marks = Marks::used_in(rows.iter().flat_map(|row| &row.cells));
    let mut block = Vec::new();
    for row in rows {
        let mut values = Vec::new();
        for (column, text) in row.filled() {
            values.resize(column, None);
            values.push(Some(marks.read(text).map_err(|flaw| row.refuse(column, flaw))?));
        }
        block.resize(row.number - rows[0].number, Vec::new());
        block.push(values);
    }
    Ok(block)
}

/// The `5` of `Level 5`.
pub(super) fn level_text(text: &str) -> &str {
    let after = |word: &str| text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word));
    let rests = ["level", "lvl", "lv", "l"].into_iter().filter_map(after);
    rests.map(|(_, rest)| rest.trim_start_matches(['.', ' '])).find(|rest| is_number(rest)).unwrap_or(text)
}

/// Names are in the column `left`.
pub(super) fn curves(header: &Row, rows: &[Row], left: usize, is_surely_header: bool) -> Result<Curves, Unreadable> {
    let marks = Marks::used_in(rows.iter().chain([header]).flat_map(|row| row.cells.iter().skip(left + 1)));
    let mut levels: Vec<Option<f64>> = Vec::new();
    for (column, text) in header.filled().filter(|(column, _)| *column > left) {
        let as_level = |flaw| if flaw == Flaw::NoNumber { Flaw::NoLevel } else { flaw };
        let level = marks.read(level_text(text)).map_err(|flaw| header.refuse(column, as_level(flaw)))?;
        if !is_surely_header && levels.last().is_some_and(|last| *last >= Some(level)) {
            return Err(header.refuse(left, Flaw::NoHeader));
        } else if levels.contains(&Some(level)) {
            return Err(header.refuse(column, Flaw::Repeated));
        }
        levels.resize(column, None);
        levels.push(Some(level));
    }
    let (mut curves, mut seen) = (Curves::default(), HashSet::new());
    for row in rows {
        let marked = row.cells.get(left).and_then(|text| text.strip_prefix('\'')).filter(|text| needs_quote(text));
        let (name, mut keys) = (Name::from(marked.unwrap_or(row.cell(left))), Keys::new());
        for (column, text) in row.filled().filter(|(column, _)| *column > left) {
            if name.is_empty() {
                return Err(row.refuse(column, Flaw::Nameless));
            }
            let level = levels.get(column).copied().flatten().ok_or_else(|| row.refuse(column, Flaw::UnderNoLevel))?;
            keys.push((Number(level), Number(marks.read(text).map_err(|flaw| row.refuse(column, flaw))?)));
        }
        if !seen.insert(name.key().to_owned()) {
            return Err(row.refuse(left, Flaw::Repeated));
        }
        put_in_order(&mut keys);
        curves.push((name, keys));
    }
    if curves.iter().all(|(_, keys)| keys.is_empty()) { Err(Unreadable::NoNumbers) } else { Ok(curves) }
}
