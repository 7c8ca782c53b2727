//! Finds the header of a sheet of numbers, its column of names, and the rows and columns that hold its values.

use std::collections::HashSet;

use gasworks_core::authoring::fold;

use super::totals::{self, RowsAre};
use super::{HEADER_ROWS, Source};
use crate::Notes;
use crate::curve_sheet::headers::*;
use crate::curve_sheet::{Flaw, Marks, Row, Unreadable, is_number};

/// All cells but the names and the values are emptied.
pub(super) struct Layout {
    pub header: Row,
    pub rows: Vec<Row>,
    /// The column that says what each row is.
    pub names: usize,
    pub values: Vec<usize>,
    /// The names are levels, and each column is a curve.
    pub has_levels_down: bool,
    /// It also has ids or remarks.
    pub has_other_columns: bool,
    pub marks: Marks,
}

impl Layout {
    /// `rows` start after the titles.
    pub fn of(rows: &[Row], source: Source, notes: &mut Notes) -> Result<Self, Unreadable> {
        let (above, rows) = rows.split_at(header_index(rows));
        for row in above {
            notes.left_out(format!("row {}, which is above the header", row.number));
        }
        let left = first_column(rows);
        let (header, rows) = rows.split_first().ok_or(Unreadable::NoNumbers)?;
        check_no_swallowed_rows(header, rows)?;
        if source == Source::Commas {
            check_no_split_number(header, rows)?;
        }
        // Without the totals and footnotes, whose words stand in any column.
        let body: Vec<&Row> =
            rows.iter().filter(|row| row.filled().count() > 1 && !totals::may_be_summary(row)).collect();
        let names = name_column(header, &body, left);
        let has_levels_across = header.filled().any(|(column, text)| column != names && is_level(text));
        let has_levels_down = !has_levels_across && has_levels_down(header, &body, names)?;

        let (mut values, mut has_other_columns) = (Vec::new(), false);
        for (column, title) in header.filled().filter(|(column, _)| *column != names) {
            let reason = if is_over_ids(title) || column == left && is_over_keys(title) {
                "which holds ids"
            } else if !is_level(title) && !rows.iter().any(|row| is_number(row.cell(column))) {
                "which has no numbers"
            } else if totals::is_summary_word(title) && !has_levels_down && values.len() > 1 {
                "which sums up the others"
            } else {
                values.push(column);
                continue;
            };
            has_other_columns = true;
            if rows.iter().any(|row| !row.cell(column).is_empty()) {
                notes.left_out(format!("the column `{title}`, {reason}"));
            }
        }
        if values.is_empty() {
            return Err(Unreadable::NoNumbers);
        }

        let cells = rows.iter().chain([header]).flat_map(|row| values.iter().map(|column| row.cell(*column)));
        let levels = rows.iter().filter(|_| has_levels_down).map(|row| row.cell(names));
        let marks = source.marks(cells.chain(levels));
        let has_constants = matches!(values[..], [only] if is_over_values(header.cell(only)));
        let kind = if has_levels_across || has_constants { RowsAre::Curves } else { RowsAre::ActorsOrLevels };
        let is_summary = totals::find(rows, names, &values, marks, kind);

        let is_read = |column: usize| column == names || values.binary_search(&column).is_ok();
        let mut kept = Vec::new();
        for (row, is_summary) in rows.iter().zip(is_summary) {
            let place = match totals::label(row, names) {
                "" => format!("row {}", row.number),
                label => format!("row {}, `{label}`", row.number),
            };
            if is_summary {
                notes.left_out(format!("{place}, which sums up the others"));
                continue;
            }
            for (column, text) in row.filled().filter(|(column, _)| *column != names && header.cell(*column).is_empty())
            {
                // A cell beyond the header's last has been pushed there by a delimiter in another.
                if column > names && (is_number(text) || column >= header.cells.len()) {
                    return Err(
                        row.refuse(column, if has_levels_across { Flaw::UnderNoLevel } else { Flaw::UnderNoName })
                    );
                }
                notes.left_out(format!("column {}, which has no header", column + 1));
            }
            // With no name, a row of text is a remark, or the columns' units.
            let is_nameless = row.cell(names).is_empty() || has_levels_down && !is_level(row.cell(names));
            let is_no_value = |text: &str| text.is_empty() || is_nameless && !is_number(text);
            if values.iter().all(|column| is_no_value(row.cell(*column))) {
                notes.left_out(format!("{place}, which has no numbers"));
            } else {
                kept.push(row.keeping(is_read));
            }
        }
        let header = header.keeping(is_read);
        Ok(Self { header, rows: kept, names, values, has_levels_down, has_other_columns, marks })
    }
}

pub(super) fn first_column(rows: &[Row]) -> usize {
    rows.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0)
}

/// A header may have narrower rows above it, such as a date, or titles for groups of columns.
fn header_index(rows: &[Row]) -> usize {
    let (left, mut header, mut widest) = (first_column(rows), 0, 0);
    for (index, row) in rows.iter().enumerate().take(HEADER_ROWS) {
        let cells: Vec<&str> = row.filled().filter(|(column, _)| *column > left).map(|(_, text)| text).collect();
        let is_labelled = is_corner(row.cell(left));
        let could_be = is_labelled || !cells.iter().any(|text| is_number(text));
        let is_over_names = |row: &Row| is_over_names(row.cell(left)) || is_over_stats(row.cell(left));
        let is_likelier = cells.len() == widest && is_over_names(row) && !is_corner(rows[header].cell(left));
        if could_be && (cells.len() > widest || is_likelier) {
            header = index;
        }
        widest = widest.max(cells.len());
        if is_labelled && !row.cell(left).is_empty() && cells.len() > 1 {
            break;
        }
    }
    header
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
