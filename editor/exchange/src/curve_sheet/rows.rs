//! Text split into rows and cells, each of which knows its place.

use super::{Flaw, MOST_COLUMNS, MOST_ROWS, Unreadable};

#[derive(Clone)]
pub struct Row {
    /// From 1, as a spreadsheet counts.
    pub number: usize,
    pub cells: csv::StringRecord,
    /// The columns whose cells are known to be neither numbers nor text, such as dates, ascending.
    pub flaws: Vec<(usize, Flaw)>,
    /// It runs down the sheet, so its number is a column's, and each cell stands at the number of its row.
    is_transposed: bool,
}

impl Row {
    pub fn new(number: usize, cells: csv::StringRecord) -> Self {
        Self { number, cells, flaws: Vec::new(), is_transposed: false }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(str::trim).enumerate().filter(|(_, text)| !text.is_empty())
    }

    /// Whether the cell is a formula that has given no value.
    pub fn has_failed(&self, column: usize) -> bool {
        let found = self.flaws.binary_search_by_key(&column, |(held, _)| *held);
        found.is_ok_and(|at| self.flaws[at].1 != Flaw::Date)
    }

    /// With the other cells emptied.
    pub fn keeping(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let cells = self.cells.iter().enumerate().map(|(column, text)| if is_kept(column) { text } else { "" });
        let flaws = self.flaws.iter().copied().filter(|(column, _)| is_kept(*column));
        Self { cells: cells.collect(), flaws: flaws.collect(), ..*self }
    }

    pub fn refuse(&self, column: usize, flaw: Flaw) -> Unreadable {
        let text = self.cell(column).chars().take_while(|letter| *letter != '\n').take(40).collect();
        let (row, column) = if self.is_transposed { (column, self.number) } else { (self.number, column + 1) };
        Unreadable::Cell { row, column, text, flaw }
    }
}

/// `A` for 0.
pub fn column_name(column: usize) -> String {
    rust_xlsxwriter::utility::column_number_to_name(column.min(usize::from(u16::MAX) - 1) as u16)
}

/// Such as `B7`. The row is from 1, and the column from 0.
pub fn cell_name(row: usize, column: usize) -> String {
    format!("{}{row}", column_name(column))
}

/// A sheet whose names go across, as one whose names go down.
pub struct Transposed {
    pub header: Row,
    pub rows: Vec<Row>,
    /// The column that holds the names.
    pub names: usize,
}

/// The column `first` becomes the header.
pub fn transposed(header: &Row, rows: &[Row], first: usize) -> Result<Transposed, Unreadable> {
    let height = rows.last().unwrap_or(header).number;
    if height > MOST_ROWS {
        return Err(Unreadable::TooLarge(MOST_ROWS));
    }
    let turned = |column: usize| {
        let mut cells = vec![""; height + 1];
        for row in rows.iter().chain([header]) {
            cells[row.number] = row.cells.get(column).unwrap_or_default();
        }
        Row { number: column + 1, cells: cells.into(), flaws: Vec::new(), is_transposed: true }
    };
    let width = rows.iter().chain([header]).filter_map(|row| Some(row.filled().last()?.0 + 1)).max().unwrap_or(0);
    let others = (0..width).filter(|column| *column != first).map(turned);
    let rows = others.filter(|row| row.filled().next().is_some()).collect();
    Ok(Transposed { header: turned(first), rows, names: header.number })
}

/// The rows that have anything in them. The text has Unix line ends.
pub fn split_at(text: &str, delimiter: u8, most_rows: usize) -> Result<Vec<Row>, Unreadable> {
    if let Some(quote) = open_quote(text.as_bytes(), delimiter) {
        return Err(Unreadable::OpenQuote { line: text[..quote].matches('\n').count() + 1 });
    }
    let (mut rows, mut number) = (Vec::new(), 0);
    for cells in reader(delimiter).from_reader(text.as_bytes()).into_records() {
        let cells = cells?;
        // The reader passes over empty lines, which still count as rows.
        let start = cells.position().map_or(0, |position| position.byte() as usize);
        number += 1 + text.bytes().skip(start).take_while(|byte| *byte == b'\n').count();
        let row = Row::new(number, cells);
        let Some((last, _)) = row.filled().last() else { continue };
        if number > most_rows || last >= MOST_COLUMNS {
            return Err(Unreadable::TooLarge(most_rows));
        }
        rows.push(row);
    }
    Ok(rows)
}

/// How many rows have more than one cell, which tells the delimiter. An open quote hides no row from this count.
pub fn divided_rows(text: &str, delimiter: u8) -> usize {
    let is_quoted_well = open_quote(text.as_bytes(), delimiter).is_none();
    let rows = reader(delimiter).quoting(is_quoted_well).from_reader(text.as_bytes()).into_byte_records();
    rows.flatten().filter(|row| row.len() > 1).count()
}

fn reader(delimiter: u8) -> csv::ReaderBuilder {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    reader
}

/// Where a quote starts a cell and is not closed. The `csv` crate takes all up to the next quote, or the end, for
/// that cell, and says nothing.
fn open_quote(text: &[u8], delimiter: u8) -> Option<usize> {
    let is_edge = |byte: &u8| [delimiter, b'\n'].contains(byte);
    let mut at = 0;
    while at < text.len() {
        if text[at] == b'"' {
            let start = at;
            loop {
                let Some(length) = text[at + 1..].iter().position(|byte| *byte == b'"') else { return Some(start) };
                at += length + 2;
                if text.get(at) != Some(&b'"') {
                    break;
                }
            }
            // A quote on a later line that does not end a cell was meant to start one.
            let ends_cell = text[at..].iter().find(|byte| **byte != b' ').is_none_or(is_edge);
            if !ends_cell && text[start..at].contains(&b'\n') {
                return Some(start);
            }
        }
        at += text[at..].iter().position(is_edge)? + 1;
    }
    None
}
