//! Finds the column of names in a sheet of numbers, and the rows and columns that hold its values.

use std::collections::HashSet;

use gasworks_core::authoring::fold;

use super::header::first_column;
use super::reader::Reader;
use super::totals::{self, RowsAre};
use super::{Holds, Source};
use crate::curve_sheet::headers::*;
use crate::curve_sheet::{Flaw, MOST_COLUMNS, Marks, Row, Unreadable, is_number};

/// All cells but the names and the values are emptied.
pub(super) struct Layout {
    pub header: Row,
    pub rows: Vec<Row>,
    /// The column that says what each row is.
    pub names: usize,
    pub values: Vec<usize>,
    pub has_levels_across: bool,
    /// The names are levels, and each column is a curve.
    pub has_levels_down: bool,
    /// It also has ids or remarks.
    pub has_other_columns: bool,
    pub marks: Marks,
}

impl Layout {
    pub fn of(header: &Row, rows: &[Row], reader: &mut Reader) -> Result<Self, Unreadable> {
        let (source, reading) = (reader.grid.source, reader.reading);
        if rows.is_empty() {
            return Err(Unreadable::NoNumbers);
        }
        let left = first_column(rows).min(header.filled().next().map_or(usize::MAX, |(first, _)| first));
        if source != Source::Workbook {
            check_no_swallowed_rows(header, rows)?;
        }
        if source == Source::Commas {
            check_no_split_number(header, rows)?;
        }
        // Without the totals and footnotes, whose words stand in any column.
        let body: Vec<&Row> =
            rows.iter().filter(|row| row.filled().count() > 1 && !totals::may_be_summary(row)).collect();
        let names = match reading.names_under(header) {
            Some(chosen) => chosen,
            None if reading.holds == Some(Holds::Curves) && reading.names_across == Some(true) => {
                header.filled().find(|(_, title)| is_over_levels(title)).map_or(left, |(column, _)| column)
            }
            None => name_column(header, &body, left),
        };
        reader.outline.names = Some(names);
        reader.outline.values = header.filled().map(|(column, _)| column).filter(|column| *column != names).collect();

        let may_hold_curves = reading.holds.is_none_or(|holds| holds == Holds::Curves);
        let margin = if source == Source::Workbook { margin(header, rows, names) } else { usize::MAX };
        let is_over_level = |(column, text): (usize, &str)| column != names && column < margin && is_level(text);
        let has_levels_across =
            may_hold_curves && reading.names_across != Some(true) && header.filled().any(is_over_level);
        let has_levels_down = match reading.holds {
            None => !has_levels_across && has_levels_down(header, &body, names)?,
            Some(_) => may_hold_curves && reading.names_across.unwrap_or(!has_levels_across),
        };
        reader.outline.has_names_across = has_levels_down;
        if has_levels_across || has_levels_down {
            reader.outline.holds = Some(Holds::Curves);
        }

        let mut layout = Self {
            header: header.clone(),
            rows: Vec::new(),
            names,
            values: Vec::new(),
            has_levels_across,
            has_levels_down,
            has_other_columns: reading.columns.iter().any(|(_, is_read)| !is_read),
            marks: Marks::default(),
        };
        layout.find_values(rows, left, margin, reader)?;
        let cells = rows.iter().chain([header]).flat_map(|row| layout.values.iter().map(|column| row.cell(*column)));
        let levels = rows.iter().filter(|_| has_levels_down).map(|row| row.cell(names));
        layout.marks = source.marks(cells.chain(levels));
        layout.find_rows(rows, margin, reader)?;
        layout.header = header.keeping(|column| reader.outline.reads_column(column));
        Ok(layout)
    }

    fn find_values(&mut self, rows: &[Row], left: usize, margin: usize, reader: &mut Reader) -> Result<(), Unreadable> {
        let chosen = reader.reading.columns_under(&self.header, true);
        // The levels may go on after a gap. If something else does, all from there on is a scribble.
        let after_margin = self.header.filled().find(|(column, _)| *column > margin);
        let has_scribbles = self.has_levels_across && after_margin.is_some_and(|(_, title)| !is_level(title));
        for (column, title) in self.header.filled().filter(|(column, _)| *column != self.names) {
            let reason = if chosen.contains(&column) {
                None
            } else if has_scribbles && column > margin {
                Some("which is beside the table")
            } else if is_over_ids(title) || column == left && is_over_keys(title) {
                Some("which holds ids")
            } else if !is_level(title) && !has_numbers(rows, column) {
                Some("which has no numbers")
            } else if totals::is_summary_word(title) && !self.has_levels_down && self.values.len() > 1 {
                Some("which sums up the others")
            } else {
                None
            };
            let Some(reason) = reason else {
                self.values.push(column);
                continue;
            };
            self.has_other_columns = true;
            if rows.iter().any(|row| !row.cell(column).is_empty()) {
                reader.notes.left_out(format!("the column `{title}`, {reason}"));
            }
        }
        reader.outline.values.clone_from(&self.values);
        if self.values.is_empty() { Err(Unreadable::NoNumbers) } else { Ok(()) }
    }

    fn find_rows(&mut self, rows: &[Row], margin: usize, reader: &mut Reader) -> Result<(), Unreadable> {
        let (names, values) = (self.names, &self.values);
        let has_constants = reader.reading.holds == Some(Holds::Constants)
            || matches!(values[..], [only] if is_over_values(self.header.cell(only)));
        let kind = if self.has_levels_across || has_constants { RowsAre::Curves } else { RowsAre::ActorsOrLevels };
        let is_summary = totals::find(rows, names, values, self.marks, kind);
        let chosen = reader.reading.rows_among(&reader.grid.rows, true);

        for (row, is_summary) in rows.iter().zip(is_summary) {
            let place = match totals::label(row, names) {
                "" => format!("row {}", row.number),
                label => format!("row {}, `{label}`", row.number),
            };
            if is_summary && !chosen.contains(&row.number) {
                reader.notes.left_out(format!("{place}, which sums up the others"));
                continue;
            }
            self.check_headless_cells(row, margin, reader)?;
            // With no name, a row of text is a remark, or the columns' units.
            let is_nameless = row.cell(names).is_empty() || self.has_levels_down && !is_level(row.cell(names));
            let is_no_value = |column: &usize| {
                let text = row.cell(*column);
                text.is_empty() || is_nameless && !is_number(text) && !row.has_failed(*column)
            };
            if values.iter().all(is_no_value) {
                reader.notes.left_out(format!("{place}, which has no numbers"));
            } else {
                self.rows.push(row.keeping(|column| reader.outline.reads_column(column)));
            }
        }
        reader.outline.read_rows(&self.rows);
        Ok(())
    }

    fn check_headless_cells(&self, row: &Row, margin: usize, reader: &mut Reader) -> Result<(), Unreadable> {
        let source = reader.grid.source;
        for (column, text) in row.filled() {
            if column == self.names || !self.header.cell(column).is_empty() {
                continue;
            }
            // In text, a cell beyond the header's last has been pushed there by a delimiter in another.
            let is_pushed = source != Source::Workbook && column >= self.header.cells.len();
            if (self.names..margin).contains(&column) && (is_number(text) || is_pushed) {
                let flaw = if self.has_levels_across { Flaw::UnderNoLevel } else { Flaw::UnderNoName };
                return Err(row.refuse(column, flaw));
            }
            reader.notes.left_out(format!("column {}, which has no header", source.column(column)));
        }
        Ok(())
    }
}

/// A column of formulas that have all failed was meant to have them.
fn has_numbers(rows: &[Row], column: usize) -> bool {
    let mut filled = rows.iter().filter(|row| !row.cell(column).is_empty()).peekable();
    filled.clone().any(|row| is_number(row.cell(column)))
        || filled.peek().is_some() && filled.all(|row| row.has_failed(column))
}

/// The first empty column after some values. People work things out beyond it.
fn margin(header: &Row, rows: &[Row], names: usize) -> usize {
    let filled: HashSet<usize> = rows.iter().chain([header]).flat_map(Row::filled).map(|(column, _)| column).collect();
    let first = header.filled().map(|(column, _)| column).find(|column| *column > names && has_numbers(rows, *column));
    (first.unwrap_or(names)..=MOST_COLUMNS).find(|column| !filled.contains(column)).unwrap_or(usize::MAX)
}

/// A spreadsheet that opens a file with an open quote saves it with the quote closed, after the rows that follow.
fn check_no_swallowed_rows(header: &Row, rows: &[Row]) -> Result<(), Unreadable> {
    let width = header.filled().count();
    let is_row = |line: &str| {
        [',', ';', '\t']
            .into_iter()
            .any(|mark| line.split(mark).count() == width && line.split(mark).skip(1).any(is_number))
    };
    for row in rows {
        if let Some((column, _)) = row.filled().find(|(_, text)| text.lines().skip(1).any(is_row)) {
            return Err(row.refuse(column, Flaw::SwallowedRows));
        }
    }
    Ok(())
}

/// Typed without quotes, `1,250` is two cells, and makes its row longer than the header.
fn check_no_split_number(header: &Row, rows: &[Row]) -> Result<(), Unreadable> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if rows.iter().all(|row| row.cells.len() > header.cells.len() && row.cell(row.cells.len() - 1).is_empty()) {
        return Ok(());
    }
    for row in rows.iter().filter(|row| row.cells.len() > header.cells.len()) {
        let splits = |at: &usize| {
            let (lead, group) = (row.cell(at - 1), row.cell(*at));
            is_digits(lead) && lead.len() <= 3 && is_digits(group) && group.len() == 3
        };
        if let Some(column) = (1..row.cells.len()).find(splits) {
            return Err(row.refuse(column, Flaw::SplitNumber));
        }
    }
    Ok(())
}

fn name_column(header: &Row, body: &[&Row], left: usize) -> usize {
    let has_text = |column: usize| body.iter().any(|row| !row.cell(column).is_empty() && !is_level(row.cell(column)));
    let could_name = |column: usize| {
        let mut seen = HashSet::new();
        has_text(column) && body.iter().all(|row| !row.cell(column).is_empty() && seen.insert(fold(row.cell(column))))
    };
    let first_titled = |is_title: fn(&str) -> bool| {
        header.filled().find(|(column, title)| is_title(title) && has_text(*column)).map(|(column, _)| column)
    };
    let corner = header.cell(left);
    // Unreal's own key for a row is what its assets refer to.
    if could_name(left) && (corner == "---" || is_over_actors(corner) || is_over_stats(corner)) {
        return left;
    } else if let Some(column) = first_titled(is_over_names) {
        return column;
    } else if is_over_levels(corner) || could_name(left) && !is_over_keys(corner) {
        return left;
    } else if let Some(column) = first_titled(is_over_actors) {
        return column;
    } else if could_name(left) {
        return left;
    }
    let has_only_numbers = !header.filled().any(|(column, _)| has_text(column));
    if has_only_numbers && !is_corner(corner) {
        return header.filled().find(|(_, title)| is_over_levels(title)).map_or(left, |(column, _)| column);
    }
    let leading_text = (left + 1..header.cells.len()).take_while(|column| has_text(*column));
    leading_text.into_iter().find(|column| could_name(*column)).unwrap_or(left)
}

fn has_levels_down(header: &Row, body: &[&Row], names: usize) -> Result<bool, Unreadable> {
    let corner = header.cell(names);
    let cells = || body.iter().map(|row| row.cell(names)).filter(|text| !text.is_empty());
    if is_over_levels(corner) && cells().any(is_level) {
        Ok(true)
    } else if cells().next().is_none() || !cells().all(is_level) {
        Ok(false)
    } else if cells().all(|text| !is_number(text)) {
        Ok(true)
    } else if is_over_names(corner) || is_over_actors(corner) || is_over_keys(corner) {
        Ok(false)
    } else {
        Err(header.refuse(names, Flaw::NamesOrLevels))
    }
}
