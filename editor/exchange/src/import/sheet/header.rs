//! Finds a sheet's header under its titles, and tells the sheets that are known by their header alone.

use gasworks_core::authoring::Kind;

use super::Holds;
use crate::curve_sheet::headers::*;
use crate::curve_sheet::{Row, is_number};

/// How far down a header is looked for, under titles and remarks.
const HEADER_ROWS: usize = 20;
/// The headers, as [`plain`] gives them, that together mark an exported table of assets.
const TABLES: [(Kind, [&str; 4]); 3] = [
    (Kind::Effect, ["name", "duration", "attribute1", "magnitude1"]),
    (Kind::Ability, ["name", "cost", "paidin", "cooldown"]),
    (Kind::Actor, ["name", "parent", "team", "grows"]),
];

pub(super) fn first_column(rows: &[Row]) -> usize {
    rows.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0)
}

pub(super) fn column_of(header: &Row, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.filled().find(|(_, text)| plain(text) == *name)).map(|(column, _)| column)
}

pub(super) fn count_titles(rows: &[Row]) -> usize {
    let left = first_column(rows);
    let is_wide = rows.iter().any(|row| row.filled().any(|(column, _)| column > left + 1));
    let is_title = |row: &&Row| {
        let is_lone_header = |(column, text)| column > left && (is_level(text) || !is_wide);
        row.filled().count() == 1 && !row.filled().any(is_lone_header)
    };
    rows.iter().take_while(is_title).count()
}

/// The place of a header that says what its sheet holds. `is_first` says that only the first row can be the header.
pub(super) fn telling(rows: &[Row], is_first: bool) -> Option<(usize, Holds)> {
    let (left, titles) = (first_column(rows), if is_first { 0 } else { count_titles(rows) });
    for (index, header) in rows.iter().enumerate().take(if is_first { 1 } else { HEADER_ROWS }) {
        let has = |name: &str| column_of(header, &[name]).is_some();
        let is_small = (index == titles || titles == rows.len()) && header.filled().count() <= 3;
        let has_values = |row: &Row| row.filled().any(|(column, text)| column > left && is_number(text));
        if has("tag") && (has("devcomment") || is_small && !rows[index + 1..].iter().any(has_values)) {
            return Some((index, Holds::Tags));
        } else if column_of(header, &["basevalue"]).is_some_and(|base| base > left) {
            return Some((index, Holds::BaseValues));
        } else if let Some((kind, _)) = TABLES.iter().find(|(_, names)| names.iter().all(|name| has(name))) {
            return Some((index, Holds::Table(*kind)));
        }
    }
    None
}

/// A list of tags may have no header.
pub(super) fn over_tags(rows: &[Row]) -> Option<usize> {
    let is_header = |row: &Row| row.filled().any(|(_, text)| is_among(text, "tag gameplaytag tagname name"));
    rows.iter().take(HEADER_ROWS).position(is_header)
}

/// A header may have narrower rows above it, such as a date, or titles for groups of columns. `rows` start after the
/// titles.
pub(super) fn over_numbers(rows: &[Row]) -> usize {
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
