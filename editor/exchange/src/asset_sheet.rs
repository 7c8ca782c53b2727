//! A table of assets as a spreadsheet has it: headers across, names down.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::fold;
use gasworks_project::Project;
use gasworks_project::edit::table::{Column, Edit, Edited, NAME_TITLE, Table, Value};

use super::curve_sheet::{self, Marks, is_number, needs_quote};

const MOST_ROWS: usize = 200_000;

/// Tab-separated, with a header.
pub fn write(table: &Table, rows: &[usize]) -> Result<String, csv::Error> {
    let as_text = |text: &str| format!("{}{text}", if needs_quote(text) { "'" } else { "" });
    let mut sheet = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    sheet.write_field(NAME_TITLE)?;
    sheet.write_record(table.columns.iter().map(|column| as_text(&column.title())))?;
    for row in rows.iter().map(|row| &table.rows[*row]) {
        sheet.write_field(as_text(row.id.name.as_str()))?;
        let cells =
            row.cells.iter().map(|cell| if cell.number().is_some() { cell.text.clone() } else { as_text(&cell.text) });
        sheet.write_record(cells)?;
    }
    sheet.flush()?;
    Ok(String::from_utf8_lossy(sheet.get_ref()).into_owned())
}

pub(crate) fn unquoted(text: &str) -> &str {
    text.strip_prefix('\'').filter(|text| needs_quote(text)).unwrap_or(text).trim()
}

/// A number as people type it: `1.5`, `1,5`, `15%`.
pub fn number(text: &str) -> Result<f64, String> {
    Marks::TYPED.read(text).map_err(|flaw| format!("`{}` {flaw}", text.trim()))
}

/// What was typed into a cell, with a number written the one way that a table reads.
pub fn typed(column: &Column, text: &str) -> Result<Value, String> {
    plain(column, text, Marks::TYPED).map(Value::Text)
}

/// One cell from a spreadsheet, which may have a point between its thousands.
pub fn pasted(column: &Column, text: &str) -> Result<Value, String> {
    plain(column, unquoted(text), Marks::default()).map(Value::Text)
}

pub(crate) fn plain(column: &Column, text: &str, marks: Marks) -> Result<String, String> {
    if column.is_numeric() && is_number(text) {
        marks.read(text).map(|value| (value + 0.0).to_string()).map_err(|flaw| format!("`{text}` {flaw}"))
    } else {
        Ok(text.to_owned())
    }
}

/// Matches rows by name and columns by header. One bad cell refuses it all.
pub fn paste(table: &Table, project: &Project, text: &str) -> Result<Edited, String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let rows = curve_sheet::split_at(&text, b'\t', MOST_ROWS).map_err(|error| error.to_string())?;
    let is_name = |(_, title): &(usize, &str)| title.eq_ignore_ascii_case(NAME_TITLE);
    let start = rows.split_first().and_then(|(header, rows)| Some((header, rows, header.filled().find(is_name)?.0)));
    let (header, rows, names) =
        start.ok_or(format!("the first row has to be headers, with `{NAME_TITLE}` among them"))?;
    let refusal = |row: &curve_sheet::Row, at: usize, reason: &str| {
        let place = |text: &str| {
            if text.is_empty() || row.number == header.number { String::new() } else { format!(" ({text})") }
        };
        format!("row {}{}, column {}{}: {reason}", row.number, place(row.cell(names)), at + 1, place(header.cell(at)))
    };

    let mut columns: Vec<(usize, usize)> = Vec::new();
    for (at, title) in header.filled().filter(|(at, _)| *at != names) {
        let found = table.columns.iter().position(|column| fold(&column.title()) == fold(unquoted(title)));
        let column = found.ok_or_else(|| refusal(header, at, &format!("this table has no column `{title}`")))?;
        if columns.iter().any(|(_, seen)| *seen == column) {
            return Err(refusal(header, at, &format!("`{title}` is there twice")));
        }
        columns.push((at, column));
    }
    let numeric = || columns.iter().filter(|(_, column)| table.columns[*column].is_numeric());
    let by_name: HashMap<&str, usize> = table.rows.iter().map(|row| row.id.name.key()).zip(0..).collect();
    let mut unchanged = Vec::new();
    for line in rows {
        let Some(row) = by_name.get(fold(unquoted(line.cell(names))).as_str()) else { continue };
        let is_as_shown = |&&(at, column): &&(usize, usize)| table.rows[*row].cells[column].text == line.cell(at);
        unchanged.extend(numeric().filter(is_as_shown).map(|(at, _)| line.cell(*at)));
    }
    let marks = Marks::used_in(rows.iter().flat_map(|row| numeric().map(|(at, _)| row.cell(*at))));
    let marks = marks.with_known(unchanged.into_iter());
    let (mut edits, mut places, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for line in rows {
        let name = unquoted(line.cell(names));
        let unknown = || refusal(line, names, &format!("there is no {} of this name", table.kind.noun()));
        let row = *by_name.get(fold(name).as_str()).ok_or_else(unknown)?;
        if !seen.insert(row) {
            return Err(refusal(line, names, "it is there twice"));
        } else if let Some((at, _)) = line.filled().find(|(at, _)| header.cell(*at).is_empty()) {
            return Err(refusal(line, at, "it has no header above it"));
        }
        for &(at, column) in columns.iter().filter(|(at, _)| *at < line.cells.len()) {
            // What is as it was copied is no edit, and so goes on being inherited.
            let (old, new) = (table.rows[row].cells[column].text.trim(), unquoted(&line.cells[at]));
            if new != old {
                let new = plain(&table.columns[column], new, marks).map_err(|reason| refusal(line, at, &reason))?;
                places.extend((new != old).then_some((line, at)));
                edits.extend((new != old).then_some(Edit { row, column, value: Value::Text(new) }));
            }
        }
    }
    let edited = table.edit(project, &edits);
    match edited.skipped.first() {
        Some((edit, reason)) => Err(refusal(places[*edit].0, places[*edit].1, reason)),
        None => Ok(edited),
    }
}
