//! Tells from its header what a sheet holds: tags, curves, constants, actors or `AttributeMetaData`.

mod attribute_name;
mod layout;
mod totals;

use std::collections::HashSet;

use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::scan::Contents;
use crate::Notes;
use crate::curve_sheet::headers::*;
use crate::curve_sheet::{self, Flaw, MOST_COLUMNS, Marks, Row, Unreadable, is_number, transposed};
use crate::tag_collector::TagCollector;

pub(super) use attribute_name::Base;
use gasworks_analysis::report::listed;
use layout::{Layout, first_column};

const MOST_ROWS: usize = 100_000;
/// How far down a header is looked for, under titles and remarks.
const HEADER_ROWS: usize = 20;

/// The name of each row, and its values.
pub(super) type ActorRows = Vec<(String, Vec<Base>)>;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Commas,
    SemicolonsOrTabs,
    Json,
}

impl Source {
    /// Where decimals follow a comma, spreadsheets put something else between cells.
    fn marks<'a>(self, cells: impl Iterator<Item = &'a str>) -> Marks {
        Marks::used_in(cells).presuming_point(self != Self::SemicolonsOrTabs)
    }
}

pub(super) fn of_text(text: &str, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The later one wins a tie, since commas are also in numbers and remarks.
    let delimiter = [b',', b';', b'\t'].into_iter().max_by_key(|mark| curve_sheet::divided_rows(&text, *mark));
    let delimiter = delimiter.unwrap_or(b',');
    let source = if delimiter == b',' { Source::Commas } else { Source::SemicolonsOrTabs };
    of_rows(&curve_sheet::split_at(&text, delimiter, MOST_ROWS)?, source, notes)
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
        Some(serde_json::Value::Number(number)) => number.as_f64().map(curve_sheet::unmistakable).unwrap_or_default(),
        Some(value) => value.as_str().map_or_else(|| value.to_string(), String::from),
    };
    let header = Row::new(1, ["Name"].into_iter().chain(columns.iter().copied()).collect());
    let rows = records.iter().zip(1..).map(|(record, number)| {
        let name = record.iter().find(|(key, _)| is_name(&key.as_str())).map(|(_, name)| name);
        Row::new(number, [name].into_iter().chain(columns.iter().map(|key| record.get(*key))).map(cell).collect())
    });
    of_rows(
        &[header].into_iter().chain(rows.filter(|row| row.filled().next().is_some())).collect::<Vec<_>>(),
        Source::Json,
        notes,
    )
}

fn column_of(header: &Row, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.filled().find(|(_, text)| plain(text) == *name)).map(|(column, _)| column)
}

fn of_rows(rows: &[Row], source: Source, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let left = first_column(rows);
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
            return meta_data(header, under, first_column(&rows[index..]), base, source, notes);
        }
    }

    let layout = Layout::of(&rows[titles..], source, notes)?;
    let Layout { header, rows, names, values, marks, .. } = &layout;
    let corner = header.cell(*names);
    let value_column = values.iter().find(|column| is_over_values(header.cell(**column)));
    if layout.has_levels_down {
        let turned = transposed(header, rows, *names)?;
        curve_sheet::curves(&turned.header, &turned.rows, turned.names, *marks).map(Contents::Curves)
    } else if values.iter().any(|column| is_level(header.cell(*column))) {
        levels_across(&layout, source, notes)
    } else if let Some(column) = value_column.filter(|_| values.len() == 1 || is_over_stats(corner)) {
        for other in values.iter().filter(|other| *other != column) {
            notes.left_out(format!("the column `{}`, since a constant has one value", header.cell(*other)));
        }
        constants(&layout, *column).map(Contents::Curves)
    } else if is_over_stats(corner) && values.len() > 1 && source != Source::Json {
        let turned = transposed(header, rows, *names)?;
        actors(&turned.header, &turned.rows, turned.names, *marks).map(Contents::Actors)
    } else if values.len() > 1 || is_over_actors(corner) || layout.has_other_columns && !is_over_stats(corner) {
        actors(header, rows, *names, *marks).map(Contents::Actors)
    } else if is_over_stats(corner) {
        constants(&layout, values[0]).map(Contents::Curves)
    } else {
        Ok(Contents::ConstantsOrActors(constants(&layout, values[0])?, actors(header, rows, *names, *marks)?))
    }
}

fn levels_across(layout: &Layout, source: Source, notes: &mut Notes) -> Result<Contents, Unreadable> {
    let Layout { header, rows, names, values, marks, .. } = layout;
    let corner = header.cell(*names);
    if !is_corner(corner) {
        if !counts_levels(header, *names) {
            return Err(header.refuse(*names, Flaw::NoHeader));
        }
        notes.approximated(format!("row {}, `{corner}`, is taken for the levels, and not for a curve", header.number));
    }
    // A second table under the first has levels of its own.
    if let Some(row) = rows.iter().find(|row| !corner.is_empty() && plain(row.cell(*names)) == plain(corner)) {
        return Err(row.refuse(*names, Flaw::Repeated));
    }
    let is_short = |row: &&Row| source != Source::Json && values.last().is_some_and(|last| row.cell(*last).is_empty());
    for row in rows.iter().filter(is_short) {
        let (number, name) = (row.number, row.cell(*names));
        notes.approximated(format!(
            "row {number}, `{name}`, is short: Unreal's export moves such a row's values left, so check its levels"
        ));
    }
    curve_sheet::curves(header, rows, *names, *marks).map(Contents::Curves)
}

/// Curves with one key, at level 1.
fn constants(
    Layout { header, rows, names, marks, .. }: &Layout,
    column: usize,
) -> Result<curve_sheet::Curves, Unreadable> {
    let levels = Row::new(header.number, (0..=column).map(|place| if place == column { "1" } else { "" }).collect());
    let rows = rows.iter().filter(|row| !row.cell(column).is_empty());
    let rows: Vec<Row> = rows.map(|row| row.keeping(|place| place == column || place == *names)).collect();
    curve_sheet::curves(&levels, &rows, *names, marks.among(rows.iter().map(|row| row.cell(column))))
}

fn tags(rows: &[Row], tag: usize, comment: Option<usize>, notes: &mut Notes) -> Contents {
    let mut tags = TagCollector::default();
    for row in rows {
        let comment = comment.map_or("", |comment| row.cell(comment));
        tags.declare(row.cell(tag), comment, &format!("row {}", row.number), notes);
    }
    Contents::Tags(tags.finish(notes))
}

fn meta_data(
    header: &Row,
    rows: &[Row],
    left: usize,
    base: usize,
    source: Source,
    notes: &mut Notes,
) -> Result<Contents, Unreadable> {
    let others = header.filled().filter(|(column, _)| ![left, base].contains(column));
    let others = listed(others.map(|(_, name)| format!("`{name}`")), "and");
    if !others.is_empty() {
        notes.left_out(format!("{others}; Unreal itself uses only the base value"));
    }
    let marks = source.marks(rows.iter().flat_map(|row| row.cells.iter().skip(left + 1)));
    let marks = marks.among(rows.iter().map(|row| row.cell(base)));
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

fn actors(header: &Row, rows: &[Row], names: usize, marks: Marks) -> Result<ActorRows, Unreadable> {
    let mut columns: IndexMap<usize, (Base, Marks)> = IndexMap::new();
    for (column, title) in header.filled().filter(|(column, _)| *column != names) {
        let base = Base::new(title, 0.0);
        let is_same = |(held, _): &(Base, Marks)| {
            let sets = held.set.as_deref().zip(base.set.as_deref());
            plain(&held.attribute) == plain(&base.attribute) && sets.is_none_or(|(one, other)| fold(one) == fold(other))
        };
        if columns.values().any(is_same) {
            return Err(header.refuse(column, Flaw::Repeated));
        }
        columns.insert(column, (base, marks.among(rows.iter().map(|row| row.cell(column)))));
    }
    let (mut actors, mut seen) = (Vec::new(), HashSet::new());
    for row in rows {
        let (name, mut bases) = (unique_name(row, names, &mut seen)?, Vec::new());
        for (column, text) in row.filled().filter(|(column, _)| *column != names) {
            let (base, marks) = columns.get(&column).ok_or_else(|| row.refuse(column, Flaw::UnderNoName))?;
            bases.push(Base { value: marks.read(text).map_err(|flaw| row.refuse(column, flaw))?, ..base.clone() });
        }
        actors.push((name.to_owned(), bases));
    }
    if actors.is_empty() { Err(Unreadable::NoNumbers) } else { Ok(actors) }
}
