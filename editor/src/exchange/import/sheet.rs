//! Tells from its header what a sheet holds: tags, curves, constants, actors or `AttributeMetaData`.

use std::collections::HashSet;

use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::scan::Contents;
use crate::exchange::Notes;
use crate::exchange::curve_sheet::{self, Flaw, MOST_COLUMNS, Marks, Row, Unreadable, is_number, level_text};
use crate::exchange::tag_collector::TagCollector;
use crate::report::listed;

const MOST_ROWS: usize = 100_000;
/// How far down a header is looked for, under titles and remarks.
const HEADER_ROWS: usize = 20;

/// An attribute's base value.
pub(super) struct Base {
    pub set: Option<String>,
    pub attribute: String,
    pub value: f64,
}

impl Base {
    /// `name` is `Attribute` or `Set.Attribute`.
    fn new(name: &str, value: f64) -> Self {
        let mut parts = name.rsplit('.').map(str::trim).filter(|part| !part.is_empty()).map(String::from);
        Self { attribute: parts.next().unwrap_or_default(), set: parts.next(), value }
    }
}

pub(super) fn of_text(text: &str, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let readings = [b',', b';', b'\t'].map(|separator| curve_sheet::split_at(&text, separator, MOST_ROWS));
    let divided = |rows: &Vec<Row>| rows.iter().filter(|row| row.cells.len() > 1).count();
    // The later one wins a tie, since commas are also in numbers and remarks.
    let rows = readings.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().max_by_key(divided).unwrap_or_default();
    of_rows(&rows, true, notes)
}

pub(super) fn of_json(text: &str, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let records: Vec<IndexMap<String, serde_json::Value>> = serde_json::from_str(text)?;
    let is_name = |key: &&str| ["name", "---"].contains(&&*plain(key));
    let keys = || records.iter().flat_map(IndexMap::keys).map(String::as_str);
    let columns: IndexSet<&str> = keys().filter(|key| !is_name(key)).collect();
    if records.len() > MOST_ROWS || columns.len() >= MOST_COLUMNS {
        return Err(Unreadable::TooLarge(MOST_ROWS));
    }
    let cell = |value: Option<&serde_json::Value>| match value.map(|value| value.get("TagName").unwrap_or(value)) {
        None | Some(serde_json::Value::Null) => String::new(),
        Some(value) => value.as_str().map_or_else(|| value.to_string(), String::from),
    };
    let header = Row { number: 1, cells: ["Name"].into_iter().chain(columns.iter().copied()).collect() };
    let rows = records.iter().zip(1..).map(|(record, number)| {
        let name = record.iter().find(|(key, _)| is_name(&key.as_str())).map(|(_, name)| name);
        Row { number, cells: [name].into_iter().chain(columns.iter().map(|key| record.get(*key))).map(cell).collect() }
    });
    of_rows(
        &[header].into_iter().chain(rows.filter(|row| row.filled().next().is_some())).collect::<Vec<_>>(),
        false,
        notes,
    )
}

/// A header in one spelling, whatever its case and spaces.
fn plain(header: &str) -> String {
    header.replace([' ', '_'], "").to_lowercase()
}

fn column_of(header: &Row, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.filled().find(|(_, text)| plain(text) == *name)).map(|(column, _)| column)
}

fn is_level(header: &str) -> bool {
    is_number(level_text(header))
}

fn of_rows(rows: &[Row], is_positional: bool, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let left = rows.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
    let is_wide = rows.iter().any(|row| row.filled().any(|(column, _)| column > left + 1));
    let is_title = |row: &&Row| {
        let is_lone_header = |(column, text)| column > left && (is_level(text) || !is_wide);
        row.filled().count() == 1 && !row.filled().any(is_lone_header)
    };
    let titles = rows.iter().take_while(is_title).count();
    for (index, header) in rows.iter().enumerate().take(HEADER_ROWS) {
        let (comment, under) = (column_of(header, &["devcomment"]), &rows[index + 1..]);
        let is_small = (index == titles || titles == rows.len()) && header.filled().count() <= 3;
        let has_no_values =
            || !under.iter().any(|row| row.filled().any(|(column, text)| column > left && is_number(text)));
        if let Some(tag) = column_of(header, &["tag"]).filter(|_| comment.is_some() || is_small && has_no_values()) {
            return Ok(tags(under, tag, comment.or(column_of(header, &["comment", "description"])), notes));
        } else if let Some(base) = column_of(header, &["basevalue"]).filter(|base| *base > left) {
            return meta_data(header, under, left, base, notes);
        }
    }

    let (header, rows) = rows[titles..].split_first().ok_or(Unreadable::NoNumbers)?;
    let has_numbers = |column: usize| rows.iter().any(|row| is_number(row.cell(column)));
    let (columns, of_text): (Vec<_>, Vec<_>) = header
        .filled()
        .filter(|(column, _)| *column > left)
        .partition(|(column, name)| is_level(name) || has_numbers(*column));
    let remarks = of_text.iter().filter(|(column, _)| rows.iter().any(|row| !row.cell(*column).is_empty()));
    for (_, name) in remarks {
        notes.left_out(format!("the column `{name}`, which has no numbers"));
    }
    let numbers_of = |row: &Row| {
        let is_text = |column: usize| of_text.iter().any(|(text, _)| *text == column);
        let cells = row.cells.iter().enumerate().map(|(column, text)| if is_text(column) { "" } else { text });
        Row { number: row.number, cells: cells.collect() }
    };
    let (rows, empty): (Vec<Row>, Vec<Row>) =
        rows.iter().map(numbers_of).partition(|row| row.filled().any(|(column, _)| column > left));
    for row in empty.iter().filter(|row| !row.cell(left).is_empty()) {
        notes.left_out(format!("row {}, `{}`, which has no numbers", row.number, row.cell(left)));
    }

    match columns[..] {
        [] => Err(Unreadable::NoNumbers),
        [(column, name)] if !is_level(name) && (of_text.is_empty() || plain(name) == "value") => {
            let cells = (0..=column).map(|place| if place == column { "1" } else { "" }).collect();
            curve_sheet::curves(&Row { number: header.number, cells }, &rows, left, true).map(Contents::Curves)
        }
        [.., (last, _)] if columns.iter().any(|(_, name)| is_level(name)) => {
            for row in rows.iter().filter(|row| is_positional && row.cell(last).is_empty()) {
                let (number, name) = (row.number, row.cell(left));
                notes.approximated(format!("row {number}, `{name}`, is short: Unreal's export moves such a row's values left, so check its levels"));
            }
            curve_sheet::curves(&numbers_of(header), &rows, left, true).map(Contents::Curves)
        }
        _ => actors(header, &rows, left, &columns).map(Contents::Actors),
    }
}

fn tags(rows: &[Row], tag: usize, comment: Option<usize>, notes: &mut Notes) -> Contents {
    let mut tags = TagCollector::default();
    for row in rows {
        let comment = comment.map_or("", |comment| row.cell(comment));
        tags.declare(row.cell(tag), comment, &format!("row {}", row.number), notes);
    }
    Contents::Tags(tags.finish(notes))
}

fn meta_data(header: &Row, rows: &[Row], left: usize, base: usize, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let others = header.filled().filter(|(column, _)| ![left, base].contains(column));
    let others = listed(others.map(|(_, name)| format!("`{name}`")), "and");
    if !others.is_empty() {
        notes.left_out(format!("{others}; Unreal itself uses only the base value"));
    }
    let marks = Marks::used_in(rows.iter().flat_map(|row| row.cells.iter().skip(left + 1)));
    let (mut bases, mut seen) = (Vec::new(), HashSet::new());
    for row in rows {
        if row.cell(base).is_empty() {
            notes.left_out(format!("row {}, `{}`, which has no base value", row.number, row.cell(left)));
            continue;
        }
        let name = unique_name(row, left, &mut seen)?;
        bases.push(Base::new(name, marks.read(row.cell(base)).map_err(|flaw| row.refuse(base, flaw))?));
    }
    if bases.is_empty() { Err(Unreadable::NoNumbers) } else { Ok(Contents::MetaData(bases)) }
}

fn unique_name<'r>(row: &'r Row, column: usize, seen: &mut HashSet<String>) -> Result<&'r str, Unreadable> {
    match row.cell(column) {
        "" => Err(row.refuse(row.filled().next().map_or(column, |(first, _)| first), Flaw::Nameless)),
        name if seen.insert(fold(name)) => Ok(name),
        _ => Err(row.refuse(column, Flaw::Repeated)),
    }
}

fn actors(
    header: &Row,
    rows: &[Row],
    left: usize,
    columns: &[(usize, &str)],
) -> Result<Vec<(String, Vec<Base>)>, Unreadable> {
    let marks = Marks::used_in(rows.iter().flat_map(|row| row.cells.iter().skip(left + 1)));
    let (mut attributes, mut names) = (HashSet::new(), HashSet::new());
    columns.iter().try_for_each(|(column, _)| unique_name(header, *column, &mut attributes).map(drop))?;
    let actor = |row: &Row| {
        let base = |(column, text)| match header.cell(column) {
            "" => Err(row.refuse(column, Flaw::UnderNoName)),
            name => Ok(Base::new(name, marks.read(text).map_err(|flaw| row.refuse(column, flaw))?)),
        };
        let name = unique_name(row, left, &mut names)?.to_owned();
        Ok((name, row.filled().filter(|(column, _)| *column > left).map(base).collect::<Result<_, _>>()?))
    };
    rows.iter().map(actor).collect()
}
