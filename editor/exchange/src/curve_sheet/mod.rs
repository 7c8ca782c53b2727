//! Curves as a spreadsheet has them: levels across, names down.

pub(super) mod headers;
mod numbers;
mod rows;
pub(super) mod sheet_names;
pub(super) mod table_titles;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use gasworks_core::authoring::{CurveKey, Map, Name};

use headers::{counts_levels, is_corner, is_level, is_over_levels, level_text};
pub(super) use numbers::{Marks, is_number};
pub use numbers::{exact, unmistakable};
pub use rows::column_name;
pub(super) use rows::{Row, cell_name, divided_rows, split_at, transposed};

/// Those that come from a sheet have no shape of their own.
pub type Keys = Vec<CurveKey>;
pub type Curves = Map<Name, Keys>;

/// Of what is pasted, and of a sheet whose names go across.
const MOST_ROWS: usize = 5_000;
/// Of a sheet that is imported.
pub(super) const MOST_SHEET_ROWS: usize = 100_000;
pub(super) const MOST_COLUMNS: usize = 1_000;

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
    #[error("line {line}: a quote opens a cell and is never closed")]
    OpenQuote { line: usize },
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("it is not a JSON list of rows: {0}")]
    Json(#[from] serde_json::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("is not a number")]
    NoNumber,
    #[error("is not a number: its formula has failed")]
    FailedFormula,
    #[error("is a formula whose value was never stored; open the workbook in a spreadsheet, and save it")]
    Uncalculated,
    #[error("is a date or a time; format the cell as a number or as text, and type it again")]
    Date,
    #[error("could have decimals or thousands; write it as {} or as {with_thousands}", unmistakable(*.with_decimals))]
    Ambiguous { with_decimals: f64, with_thousands: f64 },
    #[error("may be the thousands of the cell before it, since its row is longer than the header")]
    SplitNumber,
    #[error("has whole rows inside it, as a quote that was left open would cause")]
    SwallowedRows,
    #[error("is over numbers; write `Level` there if they are levels, or `Name` if they name actors")]
    NamesOrLevels,
    #[error("is not a level; levels go across the first row, or down a column headed `Level`")]
    NoLevel,
    #[error("is there twice")]
    Repeated,
    #[error("has no level above it")]
    UnderNoLevel,
    #[error("has no attribute's name above it")]
    UnderNoName,
    #[error("is in a row with no name")]
    Nameless,
    #[error(
        "looks like a curve, and needs a row of levels above it; if its row is the levels, write `Name` in its place"
    )]
    NoHeader,
}

/// Every level at which any curve has a key, ascending.
pub fn levels(curves: &Curves) -> Vec<f64> {
    let mut levels: Vec<f64> = curves.iter().flat_map(|(_, keys)| keys).map(|key| key.level + 0.0).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    levels
}

pub fn key_at(keys: &Keys, level: f64) -> Option<f64> {
    keys.iter().find(|key| key.level == level).map(|key| key.value)
}

/// What [`key_at`] gives at each of some ascending levels, in one pass.
pub fn keys_at(keys: &Keys, levels: &[f64]) -> impl Iterator<Item = Option<f64>> {
    let mut keys = keys.clone();
    put_in_order(&mut keys);
    let mut keys = keys.into_iter().peekable();
    levels.iter().map(move |&level| {
        while keys.next_if(|key| key.level < level).is_some() {}
        keys.peek().filter(|key| key.level == level).map(|key| key.value)
    })
}

/// Of keys at one level, the first stays, which is the one that [`key_at`] finds.
pub fn put_in_order(keys: &mut Keys) {
    keys.sort_by(|left, right| (left.level + 0.0).total_cmp(&(right.level + 0.0)));
    keys.dedup_by_key(|key| key.level);
}

/// Tab-separated, with an empty cell where a curve has no key.
pub fn write(curves: &Curves) -> Result<String, csv::Error> {
    write_with(curves, "Curve", b'\t')
}

pub(super) fn write_with(curves: &Curves, corner: &str, separator: u8) -> Result<String, csv::Error> {
    // Between tabs, nothing else tells a decimal point from a point between thousands.
    let exact = if separator == b'\t' { unmistakable } else { exact };
    let (levels, mut sheet) = (levels(curves), csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new()));
    sheet.write_field(corner)?;
    sheet.write_record(levels.iter().copied().map(exact))?;
    for (name, keys) in curves.iter() {
        sheet.write_field(format!("{}{name}", if needs_quote(name.as_str()) { "'" } else { "" }))?;
        sheet.write_record(keys_at(keys, &levels).map(|value| value.map(exact).unwrap_or_default()))?;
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
    let (rows, delimiter) = split(&text)?;
    let rows = &rows[rows.iter().take_while(|row| is_title(row)).count()..];
    let (first, rest) = rows.split_first().ok_or(Unreadable::NoNumbers)?;
    let left = rows.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
    let corner = Name::from(first.cell(left));
    let is_header = is_corner(corner.as_str());
    let is_name = |row: &Row| !row.cell(left).is_empty() && !is_number(row.cell(left));
    let is_named = rest.iter().any(is_name) && !is_number(corner.as_str()) || is_header && !corner.is_empty();
    let has_levels_down = is_over_levels(corner.as_str())
        && rest.iter().any(|row| is_level(row.cell(left)))
        && !first.filled().any(|(_, text)| is_level(text));

    let skipped = if is_named && !has_levels_down { left + 1 } else { 0 };
    let cells = || rows.iter().flat_map(|row| row.cells.iter().skip(skipped).map(str::trim));
    let known_keys = known.iter().flat_map(|(_, keys)| keys);
    let known_cells: HashSet<String> = known_keys.flat_map(|key| [exact(key.level), exact(key.value)]).collect();
    let marks = match delimiter {
        b',' => Marks::used_in(cells()).presuming_point(true),
        _ => Marks::used_in(cells()).with_known(cells().filter(|text| known_cells.contains(*text))),
    };
    if !is_header && (known.find(&corner).is_some() || is_named && !counts_levels(first, left)) {
        Err(first.refuse(left, Flaw::NoHeader))
    } else if has_levels_down {
        let turned = transposed(first, rest, left)?;
        curves(&turned.header, &turned.rows, turned.names, marks).map(Sheet::Curves)
    } else if is_named {
        curves(first, rest, left, marks).map(Sheet::Curves)
    } else {
        block(rows, marks).map(Sheet::Numbers)
    }
}

fn is_title(row: &Row) -> bool {
    row.filled().count() == 1 && row.filled().all(|(_, text)| !is_level(text))
}

/// The rows that have anything in them, and what parts their cells.
fn split(text: &str) -> Result<(Vec<Row>, u8), Unreadable> {
    let lines: Vec<&str> =
        text.lines().map(|line| line.trim().trim_matches('"')).filter(|line| !line.is_empty()).collect();
    // A spreadsheet copies one column with no tabs, and its commas are then part of the numbers.
    let is_cell = |(index, line): (usize, &&str)| is_number(line) || index == 0 && !line.contains(',');
    let is_column = lines.last().is_some_and(|line| is_number(line)) && lines.iter().enumerate().all(is_cell);
    let delimiter = if is_column || divided_rows(text, b'\t') > 0 {
        b'\t'
    } else if 2 * divided_rows(text, b';') > lines.len() {
        b';'
    } else {
        b','
    };
    Ok((split_at(text, delimiter, MOST_ROWS)?, delimiter))
}

/// Empty rows between others keep their place, as they would in a spreadsheet.
fn block(rows: &[Row], marks: Marks) -> Result<Vec<Vec<Option<f64>>>, Unreadable> {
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

/// Names are in the column `left`.
pub(super) fn curves(header: &Row, rows: &[Row], left: usize, marks: Marks) -> Result<Curves, Unreadable> {
    let (mut levels, mut seen) = (Vec::<Option<f64>>::new(), HashSet::new());
    for (column, text) in header.filled().filter(|(column, _)| *column != left) {
        let as_level = |flaw| if flaw == Flaw::NoNumber { Flaw::NoLevel } else { flaw };
        let level = marks.read(level_text(text)).map_err(|flaw| header.refuse(column, as_level(flaw)))?;
        if !seen.insert((level + 0.0).to_bits()) {
            return Err(header.refuse(column, Flaw::Repeated));
        }
        levels.resize(column, None);
        levels.push(Some(level));
    }
    let (mut curves, mut seen) = (Curves::default(), HashSet::new());
    for row in rows {
        let marked = row.cells.get(left).and_then(|text| text.strip_prefix('\'')).filter(|text| needs_quote(text));
        let (name, mut keys) = (Name::from(marked.unwrap_or(row.cell(left))), Keys::new());
        let marks = marks.among(row.filled().map(|(_, text)| text));
        for (column, text) in row.filled().filter(|(column, _)| *column != left) {
            if name.is_empty() {
                return Err(row.refuse(column, Flaw::Nameless));
            }
            let level = levels.get(column).copied().flatten().ok_or_else(|| row.refuse(column, Flaw::UnderNoLevel))?;
            keys.push(CurveKey::new(level, marks.read(text).map_err(|flaw| row.refuse(column, flaw))?));
        }
        if !seen.insert(name.key().to_owned()) {
            return Err(row.refuse(left, Flaw::Repeated));
        }
        put_in_order(&mut keys);
        curves.push((name, keys));
    }
    if curves.iter().all(|(_, keys)| keys.is_empty()) { Err(Unreadable::NoNumbers) } else { Ok(curves) }
}
