//! A sheet of any file, how it is to be read, and how it was.

mod attribute_name;
mod grid;
mod header;
mod layout;
mod outline;
mod reader;
mod reading;
mod totals;

use std::collections::BTreeSet;

use gasworks_core::authoring::Kind;

use super::scan::Contents;
use crate::Notes;
use crate::curve_sheet::table_titles::TableTitles;
use crate::curve_sheet::{Row, Unreadable, exact, unmistakable};

pub(super) use attribute_name::Base;
pub(super) use grid::{Grid, Source};
pub use outline::{CellRole, Outline};
use reader::Reader;
use reading::Landmark;
pub(super) use reading::Reading;
pub use reading::{Choice, Holds};

/// The name of each row, and its values.
pub(super) type ActorRows = Vec<(String, Vec<Base>)>;

/// A table of effects, abilities or actors, as it is exported.
pub(super) struct AssetRows {
    pub kind: Kind,
    pub header: Row,
    pub rows: Vec<Row>,
    /// The column that holds them.
    pub names: usize,
    pub source: Source,
}

/// What is made of a sheet when the user has not said what it holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expectation {
    /// It was given by itself, so having no tags or numbers is a failure.
    Wanted,
    /// It came along with others, and may be about something else.
    Found,
    /// It is skipped, for this reason.
    Unwanted(&'static str),
}

pub struct Sheet {
    grid: Grid,
    expectation: Expectation,
    pub(super) reading: Reading,
    outline: Outline,
    pub(super) is_linked: bool,
}

impl Sheet {
    pub(super) fn new(grid: Grid, expectation: Expectation) -> Self {
        Self { grid, expectation, reading: Reading::default(), outline: Outline::default(), is_linked: false }
    }

    pub(super) fn read(&mut self) -> (Result<Contents, String>, Notes) {
        let (mut notes, mut outline) = (Notes::default(), Outline::default());
        let reason = match (self.reading.holds, self.expectation) {
            (Some(Holds::Nothing), _) => "as chosen",
            (None, Expectation::Unwanted(reason)) if !self.is_linked => reason,
            _ => {
                let reader =
                    Reader { grid: &self.grid, reading: &self.reading, notes: &mut notes, outline: &mut outline };
                let contents = reader.read();
                if let Err(Unreadable::Cell { row, column, .. }) = contents {
                    outline.fault = Some((row, column - 1));
                }
                let is_optional = self.expectation == Expectation::Found && !self.is_chosen() && !self.is_linked;
                if !(is_optional && matches!(contents, Err(Unreadable::NoNumbers))) {
                    self.outline = outline;
                    return (contents.map_err(|error| self.grid.source.describe(&error)), notes);
                }
                "which has no tags or numbers in it"
            }
        };
        (self.outline, notes) = (Outline { holds: Some(Holds::Nothing), ..Outline::default() }, Notes::default());
        notes.left_out(format!("this sheet, {reason}"));
        (Ok(Contents::Nothing), notes)
    }

    pub(super) fn titles(&self) -> TableTitles {
        TableTitles::read(&self.grid.rows)
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Whether the user has chosen anything about its reading.
    pub fn is_chosen(&self) -> bool {
        self.reading != Reading::default()
    }

    pub fn is_linked(&self) -> bool {
        self.is_linked
    }

    /// The numbers of the rows that have anything in them.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.grid.rows.iter().map(|row| row.number)
    }

    /// The same for the columns.
    pub fn columns(&self) -> Vec<usize> {
        let filled = self.grid.rows.iter().flat_map(Row::filled).map(|(column, _)| column);
        Vec::from_iter(BTreeSet::from_iter(filled))
    }

    /// As a spreadsheet shows it.
    pub fn cell(&self, row: usize, column: usize) -> String {
        let text = self.grid.row(row).map_or("", |row| row.cell(column));
        match text.parse() {
            Ok(number) if unmistakable(number) == text && self.grid.source == Source::Workbook => exact(number),
            _ => text.to_owned(),
        }
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        self.is_linked &= choice != Choice::Holds(Holds::Nothing);
        let (grid, reading, names) = (&self.grid, &mut self.reading, self.outline.names);
        let no_header = Row::new(0, csv::StringRecord::new());
        let header = self.outline.header.and_then(|number| grid.row(number)).unwrap_or(&no_header);
        match choice {
            Choice::Holds(holds) => (reading.holds, reading.names_across) = (Some(holds), None),
            Choice::NamesAcross(is_across) => {
                // One column that could be constants has a direction only once it is taken for actors.
                let has_curves = self.outline.holds == Some(Holds::Curves);
                reading.holds = Some(if has_curves { Holds::Curves } else { Holds::Actors });
                reading.names_across = Some(is_across);
            }
            Choice::Header(row) => {
                reading.header = grid.row(row).map(|row| Landmark::of_row(row, None));
                reading.rows.retain(|(held, _)| held.row_among(&grid.rows) != Some(row));
            }
            Choice::Names(column) => {
                reading.names = Some(Landmark::at(header, column));
                reading.columns.retain(|(held, _)| held.column_under(header) != Some(column));
            }
            Choice::Row { row, is_read } => {
                let place = |landmark: &Landmark| landmark.row_among(&grid.rows);
                if reading.end.take_if(|end| is_read && place(end).is_some_and(|end| end <= row)).is_none()
                    && let Some(cells) = grid.row(row)
                {
                    toggle(&mut reading.rows, Landmark::of_row(cells, names), is_read, place);
                }
            }
            Choice::Column { column, is_read } => {
                toggle(&mut reading.columns, Landmark::at(header, column), is_read, |held| held.column_under(header));
                reading.names.take_if(|names| names.column_under(header) == Some(column));
            }
            Choice::End(row) => reading.end = grid.row(row).map(|row| Landmark::of_row(row, names)),
            Choice::Automatic => *reading = Reading::default(),
        }
    }
}

/// A choice that undoes an earlier one leaves neither.
fn toggle(
    chosen: &mut Vec<(Landmark, bool)>,
    new: Landmark,
    is_read: bool,
    place: impl Fn(&Landmark) -> Option<usize>,
) {
    match chosen.iter().position(|(held, _)| place(held) == place(&new)) {
        Some(earlier) if chosen[earlier].1 != is_read => _ = chosen.remove(earlier),
        Some(_) => {}
        None => chosen.push((new, is_read)),
    }
}
